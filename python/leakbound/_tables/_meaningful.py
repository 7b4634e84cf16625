"""Spells the types whose plain text would hide their meaning, such as the month 600.

A mechanism that was saved with the plain text goes on getting it, and so does a column of ids,
since a key must draw for each row as it did before.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from leakbound._base._errors import InputError
from leakbound._base._paths import cause_of, quoted
from leakbound._tables._column_uses import ColumnUses
from leakbound._tables._durations import DurationText
from leakbound._tables._marked import PERIOD, RANGE, Marked, as_marked, marked_text, marked_type
from leakbound._tables._protocols import Source

Spell = Callable[[pa.Array], pa.Array]

_INTEGER = re.compile(r"-?\d+")
_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")
# A yearly period is stored as the years since 1970, and spelled with four digits.
_YEARS_SINCE_1970 = re.compile(r"-\d+(\.\d*)?|\d{1,3}(\.\d*)?")
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f]")
# Arrow writes a decimal with more places than this as 1E-7, if it is small enough.
_MOST_PLAIN_PLACES = 6


class Meaningful:
    """A `Source` with the rows of `source`, and all its other attributes."""

    def __init__(self, source: Source, uses: ColumnUses) -> None:
        self._source = source
        self._uses = uses
        self._spells: dict[int, Spell | None] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._source, name)

    def read(self, positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
        """Every row, with text in place of those types."""
        for batch in self._source.read(positions):
            for at, (position, field) in enumerate(zip(positions, batch.schema, strict=True)):
                if position not in self._spells:
                    self._spells[position] = self._spell_for(position, marked_type(field))
                if spell := self._spells[position]:
                    array = as_marked(batch.column(at), marked_type(field))
                    text = self._spelled(position, spell, array)
                    batch = batch.set_column(at, pa.field(field.name, text.type), text)
            yield batch

    def _spelled(self, position: int, spell: Spell, array: pa.Array) -> pa.Array:
        try:
            if pa.types.is_dictionary(array.type):
                return spell(array.dictionary).take(array.indices)
            return spell(array)
        except (ValueError, LookupError, TypeError, OverflowError) as error:
            raise InputError(
                f"cannot read the column {quoted(self._source.columns[position])} as the type "
                f"that it claims to have ({cause_of(error)}); save it as text"
            ) from None

    def _spell_for(self, position: int, kind: pa.DataType) -> Spell | None:
        name = self._uses.name_of(position, self._source.columns[position])
        return spell_for(name, kind, self._uses, self._values(position))

    def _values(self, position: int) -> Iterator[pa.Array]:
        for batch in self._source.read([position]):
            array = batch.column(0)
            yield array.dictionary if pa.types.is_dictionary(array.type) else array


def spell_for(
    name: str, kind: pa.DataType, uses: ColumnUses, values: Iterable[pa.Array]
) -> Spell | None:
    """What spells a column, or None to leave it as it is. It can be pickled.

    The column's `values` are read only if it holds durations.
    """
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if uses.is_id(name):
        return None
    if pa.types.is_decimal(kind) and kind.scale > _MOST_PLAIN_PLACES:
        return None if any("E-" in cell for cell in uses.values(name)) else _decimal_text
    if pa.types.is_duration(kind):
        known = uses.values(name)
        if uses.is_amount(name) or any(map(_INTEGER.fullmatch, known)):
            return None
        return DurationText(values, known)
    if isinstance(kind, Marked) and not _was_saved_as_stored(name, kind, uses):
        return marked_text
    return None


def _was_saved_as_stored(name: str, kind: Marked, uses: ColumnUses) -> bool:
    known = [*uses.values(name), *uses.edges(name)]
    if kind.meaning == PERIOD:
        is_yearly = re.search(r'"\d*[AY](-\w+)?"', kind.details)
        return any(map((_YEARS_SINCE_1970 if is_yearly else _NUMBER).fullmatch, known))
    return kind.meaning != RANGE and any(map(_CONTROL_CHARACTER.search, known))


def _decimal_text(array: pa.Array) -> pa.Array:
    """Arrow's text, but with no exponent."""
    text = array.cast(pa.large_string())
    has_exponent = pc.match_substring(text, "E").fill_null(False)
    small = array.filter(has_exponent).dictionary_encode()
    plain = pa.array([f"{number:f}" for number in small.dictionary.to_pylist()], text.type)
    return pc.replace_with_mask(text, has_exponent, plain.take(small.indices))
