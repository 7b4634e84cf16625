"""Tells which kind of frame an object is, and gives results back as frames of that kind.

No library is imported to find out, since an object can only belong to one that is already loaded.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from leakbound._base._versions import require_recent
from leakbound._tables._protocols import FrameSource, Source

if TYPE_CHECKING:
    import pyarrow as pa


def is_of(data: object, module: str, *classes: str) -> bool:
    """Whether it is of one of these classes of a module, which is not imported to find out."""
    library = sys.modules.get(module)
    return library is not None and isinstance(data, tuple(getattr(library, c) for c in classes))


def _is_of_spark(data: object) -> bool:
    """Before Spark 4, a frame of Spark Connect has no base class in common with a classic one."""
    modules = ("pyspark.sql", "pyspark.sql.connect.dataframe")
    return any(is_of(data, module, "DataFrame") for module in modules)


def is_frame(data: object) -> bool:
    """Whether `source_of` takes it."""
    return (
        _is_of_spark(data)
        or is_of(data, "pandas", "DataFrame")
        or is_of(data, "polars", "DataFrame", "LazyFrame")
        or is_of(data, "duckdb", "DuckDBPyRelation")
        or is_of(data, "pyarrow.dataset", "Dataset", "Scanner")
        or hasattr(type(data), "__arrow_c_stream__")
    )


def source_of(data: Any, name: str = "<the frame>") -> Source:
    """Wrap a frame. A stream that can be read only once is read now, into memory."""
    if not is_frame(data):
        raise TypeError(
            "a table must be a file's path, or a frame of pandas, Polars, pyarrow, DuckDB, Spark "
            f"or another library with __arrow_c_stream__, and not {type(data).__name__}"
        )
    import pyarrow

    require_recent(pyarrow.__name__)
    if _is_of_spark(data):
        require_recent("pyspark")
        from leakbound.spark._source import SparkSource

        return SparkSource(data, name)
    if is_of(data, "pandas", "DataFrame"):
        require_recent("pandas")
        from leakbound.frames._pandas import PandasSource

        return PandasSource(data, name)
    if is_of(data, "polars", "DataFrame", "LazyFrame"):
        require_recent("polars")
        from leakbound.frames._polars import PolarsSource

        return PolarsSource(data, name)
    if is_of(data, "duckdb", "DuckDBPyRelation"):
        require_recent("duckdb")
        from leakbound.frames._duckdb import DuckdbSource

        return DuckdbSource(data, name)
    from leakbound.frames._arrow import DatasetSource, TableSource

    if is_of(data, "pyarrow.dataset", "Dataset"):
        return DatasetSource(data, name)
    return TableSource(
        data.to_reader() if is_of(data, "pyarrow.dataset", "Scanner") else data, name
    )


def pairing_warnings(table: object, released: object) -> list[str]:
    """Refuse, or warn of, frames whose indexes say that their rows are in different orders."""
    if not (is_of(table, "pandas", "DataFrame") and is_of(released, "pandas", "DataFrame")):
        return []
    from leakbound.frames import _pandas

    return _pandas.pairing_warnings(table, released)


class FrameSink:
    """A sink whose `frame`, once committed, is of the kind of `like`, or else a pyarrow Table."""

    def __init__(self, like: Source | None) -> None:
        self.frame: Any = None
        self._like = like
        self._origins: list[int | None] = []
        self._declared: list[pa.DataType | None] = []
        self._in_order = False
        self._batches: list[pa.RecordBatch] = []
        self._finished: Any = None

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        """Learn where the columns and the rows come from."""
        from leakbound._tables._typed import declared_types, origins_of

        self._origins = origins_of(schema)
        self._declared = declared_types(schema)
        self._in_order = (schema.metadata or {}).get(b"leakbound.in_order") == b"true"

    def write(self, batch: pa.RecordBatch) -> None:
        """Hold the rows, which take four bytes for each label."""
        self._batches.append(batch)

    def rows_by_index(self) -> Source | None:
        """Have the release check an index that the frame will keep."""
        like = self._like
        return like.rows_by_index() if self._in_order and isinstance(like, FrameSource) else None

    def finish(self) -> None:
        """Make the frame."""
        batches, self._batches = self._batches, []
        self._finished = _assemble(
            batches, self._origins, self._like, self._in_order, self._declared
        )

    def commit(self) -> None:
        """Show the frame."""
        self.frame = self._finished

    def abandon(self) -> None:
        """Drop the rows."""
        self._batches, self._finished = [], None


def _assemble(
    batches: Sequence[pa.RecordBatch],
    origins: Sequence[int | None],
    like: Source | None,
    in_order: bool,
    declared: Sequence[pa.DataType | None] = (),
) -> Any:
    import pyarrow as pa

    from leakbound._tables._typed import Typing

    typing = Typing(origins, like, declared=declared)
    columns = []
    for position in range(len(origins)):
        pieces = [batch.column(position) for batch in batches]
        if pa.types.is_dictionary(typing.column(position, pieces[0].slice(0, 0)).type):
            # A categorical has one list of categories for all its rows.
            indices = pa.concat_arrays([piece.indices for piece in pieces])
            pieces = [pa.DictionaryArray.from_arrays(indices, pieces[0].dictionary, safe=False)]
        columns.append(pa.chunked_array([typing.column(position, piece) for piece in pieces]))
    table = pa.Table.from_arrays(columns, names=batches[0].schema.names)
    return like.frame_of(table, origins, in_order) if isinstance(like, FrameSource) else table


def frame_like(table: pa.Table, like: Source | None) -> Any:
    """Make a small result a frame of the kind of `like`.

    A column of text that is named as one of the source's gets that column's type, if it can.
    """
    import pyarrow as pa

    from leakbound._tables._spelling import is_text

    names = [] if like is None else list(like.columns)
    origins: list[int | None] = []
    columns = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        has_labels = is_text(column.type)
        origins.append(names.index(name) if has_labels and name in names else None)
        whole = column.combine_chunks()
        columns.append(whole.fill_null("").dictionary_encode() if has_labels else whole)
    return _assemble([pa.record_batch(columns, names=table.column_names)], origins, like, False)
