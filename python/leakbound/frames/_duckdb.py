"""DuckDB relations."""

from __future__ import annotations

import collections
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import duckdb
import pyarrow as pa

from leakbound._tables._protocols import FrameSource
from leakbound._tables._spelling import in_style

_BATCH_ROWS = 128 * 1024
_WHOLE = ("tinyint", "smallint", "integer", "bigint")
_NESTED = ("list", "array", "struct", "map", "union")
# Every other type is cast to the text that COPY writes.
_LEFT_TO_THE_CORE = {
    *("varchar", "enum", "boolean", "double", "float", "date"),
    *_WHOLE,
    *(f"u{name}" for name in _WHOLE),
    *_NESTED,
}


def _connection_of(relation: duckdb.DuckDBPyRelation) -> Any:
    """DuckDB has no public way to ask. The module stands for the default connection."""
    return getattr(relation, "_con", duckdb)


class _Result:
    """The batches of some columns of a relation.

    A connection runs one call and streams one result at a time. So when an audit reads two
    relations in step, the rest of the first is fetched before the second starts.
    """

    _lock: ClassVar = threading.RLock()
    _open: ClassVar[weakref.WeakSet[_Result]] = weakref.WeakSet()

    def __init__(self, relation: duckdb.DuckDBPyRelation, columns: str) -> None:
        self._connection = _connection_of(relation)
        self._fetched: collections.deque[pa.RecordBatch | Exception] = collections.deque()
        with self._lock:
            for other in list(self._open):
                if other._connection is self._connection:
                    other._fetch_the_rest()
            self._batches = iter(relation.project(columns).to_arrow_reader(_BATCH_ROWS))
            self._open.add(self)

    def _fetch_the_rest(self) -> None:
        self._open.discard(self)
        try:
            self._fetched.extend(self._batches)
        except Exception as error:  # It belongs to whoever reads this result.
            self._fetched.append(error)
        self._batches = iter(())

    def __iter__(self) -> _Result:
        return self

    def __next__(self) -> pa.RecordBatch:
        with self._lock:
            batch = self._fetched.popleft() if self._fetched else next(self._batches)
        if isinstance(batch, Exception):
            raise batch
        return batch


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote


class DuckdbSource(FrameSource):
    """A relation, whose query runs for each pass."""

    def __init__(self, relation: duckdb.DuckDBPyRelation, name: str) -> None:
        self.name = name
        self.columns = relation.columns
        self._relation = relation
        self._types = [kind.id for kind in relation.types]

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Stream the columns."""
        columns = ", ".join(
            f"#{p + 1}{'' if self._types[p] in _LEFT_TO_THE_CORE else '::VARCHAR'} AS c{p}"
            for p in positions
        )
        return (in_style(batch, "duckdb") for batch in _Result(self._relation, columns))

    def cancel(self) -> None:
        """Stop a query that is slow to give its next batch."""
        _connection_of(self._relation).interrupt()

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """Give the types that the columns have in Arrow. An ENUM has an order."""
        columns = ", ".join(f"#{position + 1} AS c{position}" for position in positions)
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
        columns = []
        for position, (name, column) in enumerate(
            zip(table.column_names, table.columns, strict=True)
        ):
            cast = ""
            is_enum = pa.types.is_dictionary(column.type) and column.type.ordered
            if labels := column.chunk(0).dictionary.to_pylist() if is_enum else []:
                cast = "::ENUM({})".format(", ".join(_quoted(label, "'") for label in labels))
            columns.append(f"#{position + 1}{cast} AS " + _quoted(name or f"v{position}", '"'))
        rows: duckdb.DuckDBPyRelation = _connection_of(self._relation).from_arrow(table)
        return rows.project(", ".join(columns))
