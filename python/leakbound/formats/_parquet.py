"""Reads and writes one Parquet file. pyarrow gets open files, never a path to take for a URI."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from leakbound._tables._marked import PARQUET_INTERVAL, Marked

NAME = "Parquet"

_BATCH_ROWS = 1 << 16
_BATCH_BYTES = 1 << 23
_BUFFER_BYTES = 1 << 18
# Text that takes fewer bytes a row than this, before compression, has few distinct values.
_DICTIONARY_BYTES_A_ROW = 2.5
# pyarrow cannot decode these as dictionaries.
_DELTA_ENCODINGS = {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}
# In pyarrow's default, nanoseconds, a timestamp of Spark's outside 1678 to 2261 becomes another.
_INT96_UNIT = "us"


def describe(file: pa.NativeFile) -> tuple[pa.Schema, int | None]:
    """The columns and the number of rows."""
    parquet = pq.ParquetFile(file, coerce_int96_timestamp_unit=_INT96_UNIT)
    intervals = {leaf.path for leaf in parquet.schema if leaf.converted_type == "INTERVAL"}
    schema = pa.schema(
        field.with_type(Marked(field.type, PARQUET_INTERVAL))
        if field.name in intervals and field.type == pa.binary(12)
        else field
        for field in parquet.schema_arrow
    )
    return schema, parquet.metadata.num_rows


def read(file: pa.NativeFile, positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
    """The columns at `positions`, decoded a batch at a time."""
    footer = pq.ParquetFile(file)
    names = footer.schema_arrow.names
    wanted = list(dict.fromkeys(names[position] for position in positions))
    metadata = footer.metadata
    leaves = [at for at in range(metadata.num_columns) if metadata.schema.column(at).path in wanted]
    repetitive = _repetitive_columns(metadata, leaves)
    rows = _batch_rows(file, metadata, [leaf for leaf in leaves if leaf not in repetitive])
    parquet = _reader(file, metadata, repetitive)
    for batch in parquet.iter_batches(rows, columns=wanted, use_threads=False):
        # A name brings every column that has it.
        yield batch.select(
            [
                batch.schema.get_all_field_indices(names[at])[names[:at].count(names[at])]
                for at in positions
            ]
        )


def writer(file: pa.NativeFile, schema: pa.Schema) -> Any:
    """Something with `write_batch`, which makes a row group, and `close`."""
    return pq.ParquetWriter(file, schema, data_page_version="1.0", write_page_checksum=True)


def _reader(
    file: pa.NativeFile, metadata: pq.FileMetaData, as_dictionaries: Sequence[int]
) -> pq.ParquetFile:
    return pq.ParquetFile(
        file,
        metadata=metadata,
        read_dictionary=as_dictionaries,
        buffer_size=_BUFFER_BYTES,
        pre_buffer=False,
        coerce_int96_timestamp_unit=_INT96_UNIT,
        page_checksum_verification=True,
    )


def _batch_rows(file: pa.NativeFile, metadata: pq.FileMetaData, leaves: Sequence[int]) -> int:
    """Few where cells are long, since a small file can hold any number of those."""
    texts = [leaf for leaf in leaves if metadata.schema.column(leaf).physical_type == "BYTE_ARRAY"]
    parquet = _reader(file, metadata, texts)
    row_bytes = max(
        (
            sum(_cell_bytes(parquet, group, leaf) for leaf in texts)
            for group in range(metadata.num_row_groups)
        ),
        default=0,
    )
    return max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(row_bytes, 1)))


def _cell_bytes(parquet: pq.ParquetFile, group: int, leaf: int) -> int:
    """The mean size in one row group, or that of the longest entry of its dictionary if more."""
    chunk = parquet.metadata.row_group(group).column(leaf)
    mean: int = chunk.total_uncompressed_size // max(chunk.num_values, 1)
    if (
        not chunk.has_dictionary_page
        or chunk.total_uncompressed_size * chunk.num_values <= _BATCH_BYTES
    ):
        return mean
    # The first row brings the whole dictionary with it.
    first = next(parquet.iter_batches(1, [group], [chunk.path_in_schema], use_threads=False))
    return max(mean, *map(_longest_entry, first.columns))


def _longest_entry(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or len(column.dictionary) == 0:
        return 0
    return int(pc.max(pc.binary_length(column.dictionary)).as_py())


def _repetitive_columns(metadata: pq.FileMetaData, leaves: Sequence[int]) -> list[int]:
    """Those that are faster to read as dictionaries. One of ids would grow with the rows."""
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    return [
        leaf
        for leaf in leaves
        if metadata.schema.column(leaf).logical_type.type == "STRING"
        and all(_DELTA_ENCODINGS.isdisjoint(group.column(leaf).encodings) for group in groups)
        and sum(group.column(leaf).total_uncompressed_size for group in groups)
        < _DICTIONARY_BYTES_A_ROW * metadata.num_rows
    ]
