"""The commands' flags, under the keywords that stand for them."""

from functools import cache
from typing import NamedTuple

from leakbound import _core


class Flag(NamedTuple):
    """One flag of a command."""

    name: str
    """Such as ``--as-values``, or ``TABLE`` for a positional argument."""
    value: str
    """What the command's help calls its value. Empty for a switch."""
    help: str
    repeatable: bool


def keyword_of(flag_name: str) -> str:
    """``as_values`` for ``--as-values``."""
    return flag_name.removeprefix("--").replace("-", "_").lower()


@cache
def all_flags() -> dict[str, dict[str, Flag]]:
    """By command, then by keyword. ``--json`` has none, since every result has its fields."""
    return {
        command: {keyword_of(flag[0]): Flag(*flag) for flag in flags if flag[0] != "--json"}
        for command, flags in _core.command_table().items()
    }
