"""Runs one of the commands in this process."""

import json
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any

from leakbound import _core
from leakbound._base._errors import Error, ExcessWarning, LeakboundWarning
from leakbound._base._inputs import Inputs, spare_dataset
from leakbound._base._waiting import Task
from leakbound._calls._request import Request
from leakbound._calls._wording import Wording
from leakbound._tables._protocols import Source
from leakbound.frames._kinds import frame_like

# Fields that hold the user's own text, in which "inf" is no number.
_TEXT_FIELDS = {
    "codebook",
    "column",
    "file",
    "mechanism",
    "output",
    "path",
    "public_report_file",
    "report_file",
    "weight",
}
_SENTENCE_FIELDS = {"warnings", "notes", "release_notes", "reason"}


@dataclass(frozen=True)
class Outcome:
    """All that a command produced."""

    fields: dict[str, Any]
    """What ``--json`` prints, with infinity as a float."""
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
            if value in ("inf", "-inf", "nan") and name not in _TEXT_FIELDS:
                fields[name] = float(value)
        return fields

    parsed: dict[str, Any] = json.loads(text, object_hook=with_numbers)
    return parsed


def _own_texts(value: object) -> Iterator[str]:
    """The names and cells in a result."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _own_texts(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            if name not in _SENTENCE_FIELDS:
                yield from _own_texts(item)


def _reword_sentences(value: object, reword: Wording) -> None:
    if isinstance(value, list):
        for item in value:
            _reword_sentences(item, reword)
    elif isinstance(value, dict):
        for name, item in value.items():
            if name in _SENTENCE_FIELDS:
                value[name] = reword(item) if isinstance(item, str) else list(map(reword, item))
            elif name != "edges":
                _reword_sentences(item, reword)


def issue_warnings(sentences: Iterable[str]) -> None:
    """Warn, pointing at the line that called the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "leakbound":
        frame = frame.f_back
        level += 1
    for sentence in sentences:
        is_excess = sentence.startswith(_core.EXCESS_WARNING)
        warnings.warn(sentence, ExcessWarning if is_excess else LeakboundWarning, stacklevel=level)


def best_of(interrupt: BaseException) -> tuple[_core.Mechanism, Inputs] | None:
    """What the search that `interrupt` ended had found, once it is certified, and from what."""
    if (interrupted := getattr(interrupt, "_leakbound_call", None)) is None:
        return None
    task, call, inputs = interrupted
    task.join()
    best: _core.Mechanism | None = call.best()
    return None if best is None else (best, inputs)


def run(command: str, options: Mapping[str, object], *, warn: bool = True) -> Outcome:
    """Run `command`, with a keyword in `options` for each flag; None is as good as absent.

    Without `warn`, the warnings are only in the field ``warnings``.
    """
    request = Request(command, options)
    call = request.call
    spare_dataset(options)
    inputs = Inputs.of(command, options)
    task = Task(lambda: call.run(request), request.cancel)
    try:
        _, text, summary = task.run()
    except Error as error:
        error.args = (Wording(command, request.texts)(str(error)),)
        raise
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["_leakbound_call"] = (task, call, inputs)
        raise

    fields = read_fields(text)
    reword = Wording(command, [*request.texts, *_own_texts(fields)])
    _reword_sentences(fields, reword)
    outputs = {}
    for keyword, name in request.outputs.items():
        sink = request.sinks.get(name)
        outputs[keyword] = call.output(name) if sink is None else sink.frame
    if warn:
        issue_warnings(fields["warnings"])
    return Outcome(fields, reword(summary), outputs, call.best(), request.main_source, inputs)
