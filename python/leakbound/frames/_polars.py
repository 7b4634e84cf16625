"""Polars frames, eager and lazy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import polars as pl
import pyarrow as pa

from leakbound._tables._protocols import FrameSource
from leakbound._tables._spelling import in_style

_DECIMALS = {"ms": 3, "us": 6, "ns": 9}
# Arrow has no integers as wide as these. Polars has had the second since 1.34.
_WIDE = (pl.Int128, getattr(pl, "UInt128", pl.Int128))


def _as_written(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Turn what the core does not spell into the text of `write_csv`."""
    if isinstance(dtype, pl.Datetime):
        zone = "" if dtype.time_zone is None else "%z"
        return column.dt.to_string(f"%FT%T%.{_DECIMALS[dtype.time_unit]}f{zone}")
    if isinstance(dtype, pl.Time):
        return column.dt.to_string("%T%.9f")
    if isinstance(dtype, pl.Object):
        return column.map_elements(str, return_dtype=pl.String)
    return _in_arrow(column, dtype)


def _in_arrow(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    return column.cast(pl.String) if isinstance(dtype, _WIDE) else column


def _pieces(frame: pl.DataFrame | pl.LazyFrame) -> Iterable[pl.DataFrame]:
    """Before 1.34, Polars can give the result of a query only as a whole."""
    if isinstance(frame, pl.DataFrame):
        return [frame]
    return frame.collect_batches() if hasattr(frame, "collect_batches") else [frame.collect()]


class PolarsSource(FrameSource):
    """A DataFrame, or a LazyFrame, whose query runs for each pass."""

    def __init__(self, frame: pl.DataFrame | pl.LazyFrame, name: str) -> None:
        schema = frame.collect_schema()
        self.name = name
        self.columns = schema.names()
        self._frame = frame
        self._dtypes = schema.dtypes()

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Select the columns. A lazy frame streams them."""
        chosen = self._frame.select(_as_written(pl.nth(p), self._dtypes[p]) for p in positions)
        for piece in _pieces(chosen):
            for batch in pa.RecordBatchReader.from_stream(piece):
                yield in_style(batch, "polars")

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """Give the types that the columns have in Arrow."""
        dtypes = [self._dtypes[position] for position in positions]
        empty = pl.DataFrame(
            pl.Series(str(i), [], pl.String if isinstance(dtype, pl.Object) else dtype)
            for i, dtype in enumerate(dtypes)
        )
        in_arrow = empty.select(_in_arrow(pl.nth(i), dtype) for i, dtype in enumerate(dtypes))
        # Old versions of Polars do not tell Arrow that an Enum has an order.
        return pa.schema(
            field.with_type(pa.dictionary(field.type.index_type, field.type.value_type, True))
            if isinstance(dtype, pl.Enum)
            else field
            for field, dtype in zip(in_arrow.to_arrow().schema, dtypes, strict=True)
        )

    def frame_of(
        self, table: pa.Table, origins: Sequence[int | None], in_order: bool
    ) -> pl.DataFrame | pl.LazyFrame:
        """Make a frame that is as lazy as this one. An Enum has only the released categories."""
        columns = []
        for name, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_dictionary(column.type) and column.type.ordered:
                labels = column.chunk(0).dictionary.to_pylist()
                codes = pl.Series(column.chunk(0).indices)
                series = pl.Series(labels, dtype=pl.Enum(labels)).gather(codes)
            else:
                series = pl.Series(column)
            columns.append(series.alias(name))
        frame = pl.DataFrame(columns)
        return frame.lazy() if isinstance(self._frame, pl.LazyFrame) else frame
