"""Refuses the weights of a sheet that would be misread once it has become CSV text."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence, Set

from leakbound._base._errors import Option, refusal
from leakbound._base._paths import input_name, quoted
from leakbound._tables._column_uses import ColumnUses

_REMEMBERED_CELLS = 4096
_DIGIT = re.compile(r"\d")
_MARK = re.compile(r"\d[.,]\d")
_DECIMALS_OR_THOUSANDS = re.compile(r"\+?[1-9]\d{0,2}\.\d{3}")


def _name(cell: object) -> str:
    """A header such as the year 2020 is a float."""
    return cell if isinstance(cell, str) else str(cell).removesuffix(".0")


class SheetWeights:
    """Follows a sheet's rows. The core finds the header, so any cell may be a weight's name.

    Args:
        path: The workbook's.
        options: The command's, by name.
    """

    def __init__(self, path: str, options: Mapping[str, Sequence[str]]) -> None:
        self._path = path
        self._uses = uses = ColumnUses(options)
        self._has_mark = "weight-decimal" in options
        self._has_header = "no-header" not in options
        self._is_started = False
        self._columns: set[int] = set()
        self._is_weight = functools.lru_cache(_REMEMBERED_CELLS)(uses.is_weight)
        self._doubtful: dict[int, tuple[int, str]] = {}
        self._settled: set[int] = set()

    def check(self, number: int, row: Sequence[object], repeated: Set[int]) -> None:
        """Take row `number`, from 1, whose `repeated` cells belong to merged ones above."""
        if not self._is_started:
            self._is_started = True
            for at in range(len(row)):
                if self._is_weight(self._uses.name_of(at, "" if self._has_header else str(at + 1))):
                    self._columns.add(at)
        if self._has_header:
            self._columns.update(
                at for at, cell in enumerate(row) if cell != "" and self._is_weight(_name(cell))
            )
        for at in self._columns:
            cell = row[at]
            if at in repeated and _DIGIT.search(str(cell)) and not self._is_weight(_name(cell)):
                raise refusal(
                    f"{input_name(self._path)}, line {number}: the weight is merged with the cell "
                    "above it, so it may be each row's or their total. Unmerge it, and give each "
                    "row its own"
                )
            if isinstance(cell, str) and _DECIMALS_OR_THOUSANDS.fullmatch(cell.strip()):
                self._doubtful.setdefault(at, (number, cell))
            elif isinstance(cell, str) and _MARK.search(cell):
                self._settled.add(at)

    def finish(self) -> None:
        """The core takes a point between commas for a decimal one, but a sheet has no commas."""
        for at, (number, cell) in self._doubtful.items():
            if at not in self._settled and not self._has_mark:
                raise refusal(
                    f"{input_name(self._path)}, line {number}: the weight {quoted(cell)} is text, "
                    "and may have decimals or thousands; say whether its decimal mark is a point "
                    "or a comma with ",
                    Option("weight-decimal"),
                )
