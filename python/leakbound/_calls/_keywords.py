"""The options that the library declares for each command, under their keywords."""

from functools import cache
from typing import NamedTuple

from leakbound import _core
from leakbound._base._errors import keyword_of


class Keyword(NamedTuple):
    """One option of a command."""

    name: str
    """The library's name for it, such as ``as-values``, or ``TABLE`` for the main input."""
    takes: _core.Takes
    placeholder: str
    """What the command's help calls its value, such as ``COL=a,b,c``."""
    choices: list[str]
    repeatable: bool
    help: str
    group: str
    """The heading that the command's help lists it under."""


@cache
def all_keywords() -> dict[str, dict[str, Keyword]]:
    """By command, then by keyword."""
    return {
        command: {keyword_of(option[0]): Keyword(*option) for option in options}
        for command, options in _core.command_table().items()
    }
