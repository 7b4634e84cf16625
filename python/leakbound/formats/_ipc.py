"""Reads and writes one Arrow IPC file or stream."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

NAME = "Arrow IPC"

_BATCH_ROWS = 1 << 16
_END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"


def describe(file: pa.NativeFile) -> tuple[pa.Schema, int | None]:
    """The columns. The number of rows is known only once they have been read."""
    return _open(file, []).schema, None


def read(file: pa.NativeFile, positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
    """The columns at `positions`, which ascend. Each of the file's batches is read whole."""
    reader = _open(file, positions)
    if isinstance(reader, pa.RecordBatchFileReader):
        reader = map(reader.get_batch, range(reader.num_record_batches))
    for batch in reader:
        # The file's bytes become arrays unchecked, and a bad offset would be followed.
        batch.validate(full=True)
        for first in range(0, batch.num_rows, _BATCH_ROWS):
            yield batch.slice(first, _BATCH_ROWS)


def file_writer(file: pa.NativeFile, schema: pa.Schema) -> Any:
    """Something with `write_batch` and `close`."""
    return pa.ipc.new_file(file, schema, options=_write_options())


def stream_writer(file: pa.NativeFile, schema: pa.Schema) -> Any:
    """The same, for the format without a footer."""
    return pa.ipc.new_stream(file, schema, options=_write_options())


def _write_options() -> pa.ipc.IpcWriteOptions:
    return pa.ipc.IpcWriteOptions(use_threads=False)


def _open(file: pa.NativeFile, positions: Sequence[int]) -> Any:
    options = pa.ipc.IpcReadOptions(use_threads=False, included_fields=list(positions))
    start = file.read_at(4, 0)
    if start == b"FEA1":
        raise ValueError("it is Feather version 1, which is obsolete")
    if start != _END_OF_STREAM[:4]:
        return pa.ipc.open_file(file, options=options)
    # A stream that was cut between two batches would otherwise pass for a shorter table.
    if file.size() < 8 or file.read_at(8, file.size() - 8) != _END_OF_STREAM:
        raise ValueError("the stream lacks its end mark")
    file.seek(0)
    return pa.ipc.open_stream(file, options=options)
