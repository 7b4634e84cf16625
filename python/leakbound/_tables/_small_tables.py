"""Turns the core's small tables of results, which it holds as text, into Arrow."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from leakbound._tables._protocols import Sink

Column = tuple[str, str, list[str]]
"""A name, a kind, and the cells."""

_KINDS: dict[str, tuple[pa.DataType, Callable[[str], object]]] = {
    "whole": (pa.int64(), int),
    "real": (pa.float64(), float),
    "boolean": (pa.bool_(), "true".__eq__),
}


def _array(kind: str, cells: list[str]) -> pa.Array:
    if kind == "text":
        return pa.array(cells, pa.string())
    arrow_type, parse = _KINDS[kind]
    return pa.array([parse(cell) if cell else None for cell in cells], arrow_type)


def batch_of(columns: Sequence[Column]) -> pa.RecordBatch:
    """The columns, each in the type of its kind."""
    arrays = [_array(kind, cells) for _, kind, cells in columns]
    return pa.RecordBatch.from_arrays(arrays, [name for name, _, _ in columns])


def send(sink: Sink, columns: Sequence[Column], confidential: bool) -> None:
    """Write the table in full. The caller commits the sink or abandons it."""
    batch = batch_of(columns)
    sink.begin(batch.schema, confidential)
    sink.write(batch)
    sink.finish()


class TableSink:
    """A sink that keeps its rows, as `frame`."""

    def __init__(self) -> None:
        self._batches: list[pa.RecordBatch] = []
        self.frame: pa.Table | None = None

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        """Start."""

    def write(self, batch: pa.RecordBatch) -> None:
        """Take the next rows."""
        self._batches.append(batch)

    def finish(self) -> None:
        """Nothing can fail."""

    def commit(self) -> None:
        """Make the table."""
        self.frame = pa.Table.from_batches(self._batches)

    def abandon(self) -> None:
        """Drop the rows."""
        self._batches.clear()
