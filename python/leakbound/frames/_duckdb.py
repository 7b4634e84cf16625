"""DuckDB relations."""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterable, Sequence

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from leakbound._base._result_names import told_apart
from leakbound._base._waiting import unless_cancelled
from leakbound._tables._protocols import FrameSource
from leakbound._tables._spelling import in_style, is_text
from leakbound.frames._duckdb_connection import Connection, Result

_WHOLE = ("tinyint", "smallint", "integer", "bigint")
_NESTED = ("list", "array", "struct", "map", "union")
# Every other type is cast to the text that COPY writes.
_LEFT_TO_THE_CORE = {
    *("varchar", "enum", "boolean", "double", "float", "date"),
    *_WHOLE,
    *(f"u{name}" for name in _WHOLE),
    *_NESTED,
}
# The text of a BLOB: printable ASCII, and an escape for any other byte.
_ESCAPED_BYTES = r"^([ -\[\]-~]|\\x[0-9A-Fa-f]{2})*$"
_STILL_RUNNING = (
    "DuckDB's query is still running, since a relation cannot be interrupted without its "
    "connection. Until it gives its next batch, the connection is busy and Python waits to exit. "
    "To stop it, call connection.interrupt()"
)


def _spells_bytes(column: pa.ChunkedArray) -> bool:
    """A label need not, if the mechanism was designed on another kind of table."""
    if not is_text(column.type):
        return False
    return bool(pc.all(pc.match_substring_regex(column, _ESCAPED_BYTES), min_count=0).as_py())


def _folded(name: str) -> bytes:
    """DuckDB ignores the case of ASCII letters alone."""
    return name.encode().lower()


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote


class DuckdbSource(FrameSource):
    """A relation, whose query runs for each pass."""

    def __init__(self, relation: duckdb.DuckDBPyRelation, name: str) -> None:
        self.name = name
        self.columns = relation.columns
        self._relation = relation
        self._connection = Connection(relation)
        self._cancelled = threading.Event()
        self._types = [kind.id for kind in relation.types]

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Stream the columns."""
        columns = ", ".join(
            f"#{p + 1}{'' if self._types[p] in _LEFT_TO_THE_CORE else '::VARCHAR'} AS c{p}"
            for p in positions
        )
        start = functools.partial(Result, self._connection, self._relation, columns)
        batches = unless_cancelled(start, self._cancelled, _STILL_RUNNING)
        fetch = functools.partial(next, batches, None)
        while (batch := unless_cancelled(fetch, self._cancelled, _STILL_RUNNING)) is not None:
            yield in_style(batch, "duckdb")

    def cancel(self) -> None:
        """Stop waiting for the query. Only on the default connection can it be stopped too."""
        self._cancelled.set()
        duckdb.interrupt()

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """Give the types in Arrow. An ENUM has an order, and a BLOB is its escaped text."""
        columns = ", ".join(
            f"#{p + 1}{'::VARCHAR' if self._types[p] == 'blob' else ''} AS c{p}" for p in positions
        )
        schema = self._relation.project(columns).limit(0).to_arrow_table().schema
        return pa.schema(
            field.with_type(pa.dictionary(field.type.index_type, pa.string(), ordered=True))
            if pa.types.is_dictionary(field.type)
            else field
            for field in schema
        )

    def frame_of(
        self, table: pa.Table, origins: Sequence[int | None], in_order: bool
    ) -> duckdb.DuckDBPyRelation:
        """Make a relation of the same connection. An ENUM has only the released values."""
        given = [name or f"v{position}" for position, name in enumerate(table.column_names)]
        names = told_apart(given, origins, "DuckDB", _folded)
        columns = []
        for position, (column, origin) in enumerate(zip(table.columns, origins, strict=True)):
            cast = ""
            is_enum = pa.types.is_dictionary(column.type) and column.type.ordered
            if labels := column.chunk(0).dictionary.to_pylist() if is_enum else []:
                cast = "::ENUM({})".format(", ".join(_quoted(label, "'") for label in labels))
            elif origin is not None and self._types[origin] == "blob" and _spells_bytes(column):
                cast = "::BLOB"
            columns.append(f"#{position + 1}{cast} AS " + _quoted(names[position], '"'))
        rows = self._connection.relation_of(table.rename_columns(names))
        return rows.project(", ".join(columns))
