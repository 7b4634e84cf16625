"""Runs a command for a task."""

from collections.abc import Callable, Mapping
from typing import Any

from leakbound._calls._request import Memory
from leakbound._calls._run import Notice, Outcome, run
from leakbound._studio.work._messages import Message, message_of

Progress = Callable[[str], None]
"""Tells the page what a task is doing now."""

#: With these options, values that look alike are told apart and stop no command.
AS_WRITTEN = {"spellings": "keep", "numbers": "keep"}


def call(command: str, options: Mapping[str, object]) -> tuple[Outcome, list[Notice]]:
    """The outcome of a command, and its warnings."""
    warnings: list[Notice] = []
    return run(command, options, warn=warnings.extend), warnings


def count(table: object, columns: list[str], options: Mapping[str, object]) -> Outcome:
    """Count the combinations of `columns`. `counts_in` gives the result."""
    return call("count", {**options, "table": table, "columns": columns, "output": Memory()})[0]


def counts_in(outcome: Outcome) -> list[tuple[Any, ...]]:
    """Each combination that `count` found: its cells, and then its number of rows."""
    columns = outcome.outputs["output"].columns
    return list(zip(*(column.to_pylist() for column in columns), strict=True))


def messages_of(warnings: list[Notice]) -> list[Message]:
    """The warnings, ready for the page."""
    return [message_of(warning.text) for warning in warnings]
