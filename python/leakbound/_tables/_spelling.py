"""Hands the batches of a source to the core, in types that it can read."""

from __future__ import annotations

import re
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from leakbound._tables._protocols import Source

_READ_BY_THE_CORE = (
    pa.types.is_null,
    pa.types.is_boolean,
    pa.types.is_integer,
    pa.types.is_float32,
    pa.types.is_float64,
    pa.types.is_date,
    pa.types.is_binary,
    pa.types.is_large_binary,
    pa.types.is_binary_view,
    # The core refuses these, and can name the column.
    pa.types.is_nested,
)


def is_text(kind: pa.DataType) -> bool:
    """Whether this is one of Arrow's three types of text."""
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def in_style(batch: pa.RecordBatch, library: str) -> pa.RecordBatch:
    """Have the core write floats and booleans as `library` does in a CSV file."""
    fields = [field.with_metadata({"leakbound.style": library}) for field in batch.schema]
    return pa.RecordBatch.from_arrays(batch.columns, schema=pa.schema(fields))


def _uuid_text(array: pa.Array) -> pa.Array:
    whole = array.fill_null(bytes(16))
    digits = whole.buffers()[1].slice(16 * whole.offset, 16 * len(whole)).hex().lower()
    cells = pa.Array.from_buffers(pa.binary(32), len(whole), [None, pa.py_buffer(digits)])
    text = pc.replace_substring_regex(
        cells.cast(pa.large_string()), "(.{8})(.{4})(.{4})(.{4})(.{12})", r"\1-\2-\3-\4-\5"
    )
    return pc.if_else(array.is_valid(), text, None)


def _text_at_offset(times: pa.Array) -> pa.Array:
    """Old versions of pyarrow, such as 18, cannot write times whose zone is like ``+05:30``."""
    offset, unit = times.type.tz.replace(":", ""), times.type.unit
    seconds = int(offset[0] + "60") * (60 * int(offset[1:3]) + int(offset[3:]))
    local = pc.add_checked(times.cast(pa.timestamp(unit)), pa.scalar(seconds, pa.duration("s")))
    return pc.replace_substring_regex(local.cast(pa.large_string()), "^(.+)$", rf"\1{offset}")


def readable(array: pa.Array) -> pa.Array:
    """Give `array` itself if the core reads its type, and else the text that pyarrow writes."""
    kind = array.type
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name == "arrow.uuid":
            return _uuid_text(array.storage)
        is_boolean = kind.extension_name == "arrow.bool8"
        return array.storage.cast(pa.bool_()) if is_boolean else readable(array.storage)
    if pa.types.is_dictionary(kind):
        values = readable(array.dictionary)
        if values.type == kind.value_type:
            return array
        return pa.DictionaryArray.from_arrays(array.indices, values, safe=False)
    if pa.types.is_run_end_encoded(kind):
        return readable(pc.run_end_decode(array))
    if is_text(kind) or any(matches(kind) for matches in _READ_BY_THE_CORE):
        return array
    if pa.types.is_timestamp(kind) and re.fullmatch(r"[+-]\d\d:?\d\d", kind.tz or ""):
        return _text_at_offset(array)
    if pa.types.is_fixed_size_binary(kind):
        return array.cast(pa.large_binary())
    try:
        return array.cast(pa.large_string())
    except pa.ArrowNotImplementedError:
        return array


class Batches:
    """One reading of a source. The native module calls it, and passes on what it raises."""

    def __init__(self, source: Source, positions: Sequence[int]) -> None:
        self._batches = iter(source.read(positions))
        self._schema: pa.Schema | None = None
        self._first = self._next()
        if self._first is None:
            self._schema = pa.schema([("", pa.null())] * len(positions))

    def _next(self) -> pa.RecordBatch | None:
        batch = next(self._batches, None)
        if batch is None:
            return None
        columns = [readable(column) for column in batch.columns]
        if self._schema is None:
            fields = zip(batch.schema, columns, strict=True)
            self._schema = pa.schema([field.with_type(column.type) for field, column in fields])
        # This casts a column whose type has changed, which the core would otherwise misread.
        return pa.RecordBatch.from_arrays(columns, schema=self._schema)

    def export_schema(self, address: int) -> None:
        """Fill the ArrowSchema at `address`."""
        pa.schema(self._schema)._export_to_c(address)

    def export_next(self, address: int) -> None:
        """Fill the ArrowArray at `address`, unless the rows have ended."""
        batch = self._next() if self._first is None else self._first
        self._first = None
        if batch is not None:
            batch._export_to_c(address)
