"""Durations as the text that pandas writes, such as ``1 days 02:30:00``, and back."""

import re
from collections.abc import Iterable

import pyarrow as pa

from leakbound._base._slow_import import load_pandas

_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_DAY_SECONDS = 86_400
_STEPS = [_DAY_SECONDS * 10**9, *_NANOSECONDS.values()]
_TEXT = re.compile(r"(-?\d+) days(?: \+?(\d\d):(\d\d):(\d\d)(?:\.(\d{1,9}))?)?")


def nanoseconds_of(cell: str) -> int | None:
    """The length of the duration that `cell` spells, if it does."""
    found = _TEXT.fullmatch(cell)
    if found is None:
        return None
    days, hours, minutes, seconds = (int(part or 0) for part in found.groups()[:4])
    seconds += days * _DAY_SECONDS + hours * 3600 + minutes * 60
    return seconds * 10**9 + int((found[5] or "").ljust(9, "0"))


def finest_step(column: Iterable[pa.Array]) -> int:
    """In nanoseconds, the longest of a day, a second and its parts that divides every value."""
    finest = _STEPS[0]
    for array in column:
        unit = _NANOSECONDS[array.type.unit]
        ticks = array.drop_null().cast(pa.int64()).to_numpy()
        while finest > unit and (ticks % (finest // unit)).any():
            finest = _STEPS[_STEPS.index(finest) + 1]
    return finest


class DurationText:
    """Spells each batch of a column as pandas would spell the whole of it.

    Args:
        column: All its values. pandas shows as much of each as the finest of them needs.
        known: Cells whose spelling comes first, as those of a saved mechanism do.
    """

    def __init__(self, column: Iterable[pa.Array], known: Iterable[str] = ()) -> None:
        self._known = {nanoseconds_of(cell): cell for cell in sorted(known)}
        self._finest = finest_step(column)

    def __call__(self, array: pa.Array) -> pa.Array:
        """The text of each value."""
        unit = _NANOSECONDS[array.type.unit]
        coded = array.cast(pa.int64()).dictionary_encode()
        ticks = coded.dictionary.to_pylist()
        with_finest = pa.array([*ticks, self._finest // unit], pa.int64()).cast(array.type)
        texts = load_pandas().TimedeltaIndex(with_finest.to_numpy()).astype(str)[:-1]
        cells = [
            self._known.get(count * unit, text) for count, text in zip(ticks, texts, strict=True)
        ]
        return pa.array(cells, pa.large_string()).take(coded.indices)


def parse_durations(text: pa.Array, kind: pa.DataType) -> pa.Array:
    """Read such text back. Raise ArrowInvalid unless each is exactly a value of that type."""
    unit = _NANOSECONDS[kind.unit]

    def ticks_of(cell: str) -> int:
        nanoseconds = nanoseconds_of(cell)
        if nanoseconds is None or nanoseconds % unit or abs(nanoseconds // unit) >= 2**63:
            raise pa.ArrowInvalid("a label is no duration")
        return nanoseconds // unit

    cells = [None if cell is None else ticks_of(cell) for cell in text.to_pylist()]
    return pa.array(cells, pa.int64()).cast(kind)
