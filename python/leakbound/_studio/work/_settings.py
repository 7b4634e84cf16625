"""The options that the page may set, as the library declares them."""

import csv
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, TypedDict

from leakbound._calls._keywords import Keyword, all_keywords
from leakbound._core import Takes


class Setting(TypedDict):
    """One use of an option."""

    name: str
    """The option's keyword, such as ``pool_below``."""
    column: str | None
    """The column that it is for, if the option is set column by column."""
    value: str
    """What would follow the flag on a command line. It is empty for a switch."""


# The previews compare rows, so a table of counts cannot be opened. Threads change no result.
_NOT_OFFERED = {"weight", "weight_decimal", "threads"}
# No option that names a file is offered, so the page cannot make the studio read one.
_KINDS_OFFERED = {Takes.NOTHING, Takes.TEXT, Takes.WHOLE, Takes.COLUMN, Takes.BY_COLUMN}


def _group_of(command: str, member: str) -> dict[str, Keyword]:
    """The options that the command's help lists together with `member`."""
    declared = all_keywords()[command]
    return {
        name: option
        for name, option in declared.items()
        if option.group == declared[member].group
        and option.takes in _KINDS_OFFERED
        and name not in _NOT_OFFERED
    }


@cache
def offered() -> dict[str, dict[str, Keyword]]:
    """The options for reading a file, for coding its cells, and for applying a mechanism."""
    return {
        "reading": _group_of("protect", "sep"),
        "coding": _group_of("protect", "bins"),
        "applying": _group_of("release", "accept_excess"),
    }


def is_override(name: str) -> bool:
    """Whether the option lets through what leakbound would otherwise refuse."""
    return name.startswith("allow_") or name in offered()["applying"]


def declaration_of(name: str) -> Keyword:
    """What the library declares about an option that is offered."""
    return next(group[name] for group in offered().values() if name in group)


def coding_of(settings: Iterable[Setting], columns: Collection[str]) -> list[Setting]:
    """The settings that code one of `columns`. A command refuses those for any other column."""
    return [
        setting
        for setting in settings
        if setting["name"] in offered()["coding"]
        and (setting["column"] is None or setting["column"] in columns)
    ]


def reading_of(settings: Iterable[Setting]) -> list[Setting]:
    """The settings that say how the file is read."""
    return [setting for setting in settings if setting["name"] in offered()["reading"]]


def keywords_of(settings: Iterable[Setting]) -> dict[str, Any]:
    """The settings, as the keywords of a call."""
    keywords: dict[str, Any] = {}
    for setting in settings:
        name, value = setting["name"], setting["value"]
        option = declaration_of(name)
        if option.takes == Takes.BY_COLUMN:
            is_list = "," in option.placeholder
            by_column = keywords.setdefault(name, {})
            by_column[setting["column"]] = next(csv.reader([value])) if is_list else value
        else:
            keywords[name] = True if option.takes == Takes.NOTHING else value
    return keywords
