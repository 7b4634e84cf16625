"""Columns whose stored numbers or bytes stand for something else: periods and intervals."""

from __future__ import annotations

import json
import struct

import pyarrow as pa

from leakbound._base._slow_import import load_pandas

PERIOD = "pandas.period"
RANGE = "pandas.interval"
PARQUET_INTERVAL = "parquet.interval"


class Marked(pa.ExtensionType):  # type: ignore[misc]
    """One type for them all. pyarrow knows those of pandas only once pandas has registered them.

    Args:
        storage: The type of what is stored.
        meaning: One of the names above.
        details: JSON, as pandas saves it with its type.
    """

    def __init__(self, storage: pa.DataType, meaning: str, details: str = "{}") -> None:
        self.meaning = meaning
        self.details = details
        super().__init__(storage, "leakbound.marked")

    def __arrow_ext_serialize__(self) -> bytes:
        return json.dumps([self.meaning, self.details]).encode()

    @classmethod
    def __arrow_ext_deserialize__(cls, storage: pa.DataType, serialized: bytes) -> Marked:
        return cls(storage, *json.loads(serialized))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Marked) and self._key() == other._key()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        return self.storage_type, self.meaning, self.details


def marked_type(field: pa.Field) -> pa.DataType:
    """The type of `field`, which is `Marked` if it is a period or an interval of pandas."""
    kind, metadata = field.type, field.metadata or {}
    if getattr(kind, "extension_name", None) in (PERIOD, RANGE):
        details = kind.__arrow_ext_serialize__().decode()
        return Marked(kind.storage_type, kind.extension_name, details)
    name = metadata.get(b"ARROW:extension:name", b"").decode(errors="replace")
    if name in (PERIOD, RANGE) and not isinstance(kind, Marked):
        details = metadata.get(b"ARROW:extension:metadata", b"").decode(errors="replace")
        return Marked(kind, name, details)
    return kind


def as_marked(array: pa.Array, kind: pa.DataType) -> pa.Array:
    """Give `array` the type `kind`, if that is `Marked`."""
    if not isinstance(kind, Marked):
        return array
    return pa.ExtensionArray.from_storage(kind, getattr(array, "storage", array))


def marked_text(array: pa.Array) -> pa.Array:
    """The text that pandas writes for its own types, and that DuckDB writes for an INTERVAL."""
    kind, stored = array.type, array.storage
    if kind.meaning == RANGE:
        pd = load_pandas()
        ends = [pd.Index(end.to_pandas()) for end in stored.drop_null().flatten()]
        ranges = pd.IntervalIndex.from_arrays(*ends, closed=json.loads(kind.details)["closed"])
        texts = iter(map(str, ranges))
        cells = [next(texts) if is_valid else None for is_valid in stored.is_valid().to_pylist()]
        return pa.array(cells, pa.large_string())
    coded = stored.dictionary_encode()
    distinct = coded.dictionary.to_pylist()
    if kind.meaning == PERIOD:
        period, frequency = load_pandas().Period, json.loads(kind.details)["freq"]
        cells = [str(period(ordinal=ordinal, freq=frequency)) for ordinal in distinct]
    else:
        cells = list(map(_interval_text, distinct))
    return pa.array(cells, pa.large_string()).take(coded.indices)


def _interval_text(stored: bytes) -> str:
    months, days, milliseconds = struct.unpack("<3I", stored)
    amounts = {"year": months // 12, "month": months % 12, "day": days}
    words = [f"{count} {unit}{'s' * (count != 1)}" for unit, count in amounts.items() if count]
    if milliseconds or not words:
        seconds, rest = divmod(milliseconds, 1000)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        words.append(clock + f".{rest:03}".rstrip("0").rstrip("."))
    return " ".join(words)
