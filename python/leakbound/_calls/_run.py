"""Runs one of the commands in this process."""

import json
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

from leakbound import _core
from leakbound._base._errors import ExcessWarning, LeakboundWarning
from leakbound._base._inputs import Inputs, spare_dataset
from leakbound._base._waiting import Task
from leakbound._calls._request import Request
from leakbound._results._fields import TEXT_FIELDS
from leakbound._tables._protocols import Source
from leakbound.frames._kinds import frame_like


class Notice(NamedTuple):
    """A warning, with the code that says what kind it is."""

    text: str
    code: str = ""


@dataclass(frozen=True)
class Outcome:
    """All that a command produced."""

    fields: dict[str, Any]
    """The fields of its JSON, with infinity as a float."""
    summary: str
    outputs: dict[str, Any]
    """Each `Memory`: a text, a table or a mechanism. By keyword, and suffix if it can repeat."""
    mechanism: _core.Mechanism | None
    """The one that was designed or applied."""
    source: Source | None
    """The main table, unless it was CSV."""
    inputs: Inputs

    def frame(self) -> Any:
        """The small table that was kept in memory, if any, as a frame of the kind that went in."""
        table = self.outputs.get("output")
        return None if table is None else frame_like(table, self.source)


def read_fields(text: str) -> dict[str, Any]:
    """Parse a command's JSON, which has infinity as a string."""

    def with_numbers(fields: dict[str, Any]) -> dict[str, Any]:
        for name, value in fields.items():
            if value in ("inf", "-inf", "nan") and name not in TEXT_FIELDS:
                fields[name] = float(value)
        return fields

    parsed: dict[str, Any] = json.loads(text, object_hook=with_numbers)
    return parsed


def issue_warnings(notices: Iterable[Notice]) -> None:
    """Warn, pointing at the line that called the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "leakbound":
        frame = frame.f_back
        level += 1
    for text, code in notices:
        kind = ExcessWarning if code == _core.EXCESS_CODE else LeakboundWarning
        warnings.warn(text, kind, stacklevel=level)


def best_of(interrupt: BaseException) -> tuple[_core.Mechanism, Inputs] | None:
    """What the search that `interrupt` ended had found, once it is certified, and from what."""
    if (interrupted := getattr(interrupt, "_leakbound_call", None)) is None:
        return None
    task, call, inputs = interrupted
    task.join()
    best: _core.Mechanism | None = call.best()
    return None if best is None else (best, inputs)


def run(
    command: str,
    options: Mapping[str, object],
    *,
    warn: Callable[[list[Notice]], None] = issue_warnings,
) -> Outcome:
    """Run `command`, with a keyword in `options` for each option; None is as good as absent.

    `warn` is given the warnings, which are in the field ``warnings`` too.
    """
    request = Request(command, options)
    call = request.call
    spare_dataset(options)
    inputs = Inputs.of(command, options)
    task = Task(lambda: call.run(request), request.cancel)
    try:
        text, summary, codes = task.run()
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["_leakbound_call"] = (task, call, inputs)
        raise

    fields = read_fields(text)
    outputs = {}
    for keyword, name in request.outputs.items():
        sink = request.sinks.get(name)
        outputs[keyword] = call.output(name) if sink is None else sink.frame
    warn([Notice(*pair) for pair in zip(fields["warnings"], codes, strict=True)])
    return Outcome(fields, summary, outputs, call.best(), request.main_source, inputs)
