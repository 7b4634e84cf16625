"""What the user has chosen for one table, and the check on what the page sends."""

import dataclasses
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from leakbound._base._errors import InputError
from leakbound._calls._keywords import all_keywords
from leakbound._studio.work._settings import Setting, offered

ENDINGS = [".csv", ".xlsx", ".parquet", ".arrow", ".dta", ".sav"]
CRITERIA = all_keywords()["protect"]["criterion"].choices


@dataclass(frozen=True)
class Choices:
    """Every choice on the page, so that a reload can show them again."""

    step: int = 1
    settings: list[Setting] = field(default_factory=list)
    secret: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    leave: list[str] = field(default_factory=list)
    brought_back: list[str] = field(default_factory=list)
    """The columns that leakbound would leave out, but that the user has confirmed."""
    purpose: str | None = None
    criterion: str = "lift"
    epsilon: float = 0.1
    alpha: float = 2.0
    """The order of alpha-lift. No other criterion has one."""
    target: str | None = None
    person: str | None = None
    """For features: the column that says whose row it is."""
    shuffle: bool = True
    """The previews cannot see the order of the rows, so it starts as hidden."""
    ending: str = ".csv"
    later_shuffle: bool = False
    """Features keep the order of their rows at first, since nothing else says whose they are."""
    later_settings: list[Setting] = field(default_factory=list)
    """The settings for a table of later rows."""

    def changed(self, changes: object) -> "Choices":
        """These choices with the page's `changes`, which are checked first."""
        if not isinstance(changes, dict):
            raise InputError("The choices must be an object.")
        for name, value in changes.items():
            if name not in _CHECKS or not _CHECKS[name](value):
                raise InputError(f"That is not a possible choice for {name}.")
        return dataclasses.replace(self, **changes)


def _is_text(value: object) -> bool:
    """JSON can carry half of a surrogate pair, which no file could hold."""
    return isinstance(value, str) and not any("\ud800" <= each <= "\udfff" for each in value)


def _is_amount(value: object) -> bool:
    return (type(value) is int or type(value) is float) and 0 <= value <= sys.float_info.max


def _is_name_or_none(value: object) -> bool:
    return value is None or _is_text(value)


def _are_names(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _are_settings(*groups: str) -> Callable[[object], bool]:
    def is_setting(value: object) -> bool:
        return (
            isinstance(value, dict)
            and value.keys() == {"name", "column", "value"}
            and _is_text(value["name"])
            and any(value["name"] in offered()[group] for group in groups)
            and _is_name_or_none(value["column"])
            and _is_text(value["value"])
            and not {"\r", "\n"} & set(value["value"])
        )

    return lambda value: isinstance(value, list) and all(map(is_setting, value))


_CHECKS: dict[str, Callable[[Any], bool]] = {
    "step": lambda value: type(value) is int and 1 <= value <= 4,
    "settings": _are_settings("reading", "coding"),
    "secret": _are_names,
    "keep": _are_names,
    "leave": _are_names,
    "brought_back": _are_names,
    "purpose": lambda value: value in ("publish", "features"),
    "criterion": lambda value: value in CRITERIA,
    "epsilon": _is_amount,
    "alpha": _is_amount,
    "target": _is_name_or_none,
    "person": _is_name_or_none,
    "shuffle": lambda value: isinstance(value, bool),
    "ending": lambda value: value in ENDINGS,
    "later_shuffle": lambda value: isinstance(value, bool),
    "later_settings": _are_settings("reading", "applying"),
}
