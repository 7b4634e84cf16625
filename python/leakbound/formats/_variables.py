"""What Stata, SPSS and SAS say about a column, and how its codes become cells."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from leakbound._tables._column_uses import ColumnUses
from leakbound.formats._packages import Package

Code = float | str


@dataclass(frozen=True)
class Variable:
    """The description of one column. The default is that of a column from any other format."""

    package: Package | None = None
    label: str | None = None
    display: str | None = None
    """The format in which the package shows its numbers, such as ``F8.2``."""
    measure: str | None = None
    """In SPSS: nominal, ordinal or scale."""
    value_labels: Mapping[Code, str] = field(default_factory=dict)
    cells: Mapping[Code, str] = field(default_factory=dict)
    """The text of each labelled code. It is empty if the column is read as its codes."""


def code_text(code: Code) -> str:
    """A code as a cell."""
    return code if isinstance(code, str) else repr(code).removesuffix(".0")


def plain(text: str) -> str:
    """Text without the differences that the core may tidy away."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def cells_for(value_labels: Mapping[Code, str], used: Set[Code]) -> dict[Code, str]:
    """The text of each labelled code, or nothing if most of the `used` codes have no label.

    Such a column holds amounts, as an age does whose only label is "90 or over".
    """
    unlabelled = used - value_labels.keys()
    if 2 * len(unlabelled) > len(used):
        return {}
    texts = [*value_labels.values(), *map(code_text, unlabelled)]
    times = Counter(plain(text).casefold() for text in texts)
    # Two codes must not become one value.
    return {
        code: label if times[plain(label).casefold()] == 1 else f"{label} ({code_text(code)})"
        for code, label in value_labels.items()
    }


def cells_as_used(variable: Variable, name: str, uses: ColumnUses) -> dict[Code, str]:
    """`variable.cells`, unless the command or its mechanism expects others of the column."""
    if not variable.value_labels or uses.is_amount(name):
        return {}
    cells, known, missing = variable.cells, uses.values(name), uses.missing(name)
    labelled = cells_for(variable.value_labels, set())
    if known & set(map(plain, labelled.values())):
        cells = cells or labelled
    elif known & set(map(code_text, labelled)):
        cells = {}
    return {code: text for code, text in cells.items() if code_text(code) not in missing}
