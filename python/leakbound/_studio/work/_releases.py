"""The last step: makes a release, with its reports and the command that repeats it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from leakbound._base._errors import InputError
from leakbound._studio.work._calling import Progress, call, messages_of
from leakbound._studio.work._messages import Message, summary_of
from leakbound._studio.work._record import Override, command_line, record_in
from leakbound._studio.work._settings import Setting, keywords_of

_STAGES = {
    "protect": "Releasing the table, and checking the bound",
    "design": "Learning the mechanism, and testing it on the held-out rows",
    "release": "Making the features",
}
_OUTPUTS = {"protect": "released", "design": "mechanism", "release": "features"}
# A download with one of these in its name would get another name than the commands and reports say.
_RENAMED_BY_BROWSERS = re.compile(r'[<>:"|?*~]')


def stem_of(table: str, command: str) -> str:
    """The start of the names of the files that `command` makes of `table`."""
    return _RENAMED_BY_BROWSERS.sub("_", table.partition(".")[0]) + "-" + _OUTPUTS[command]


def _compare(released: Sequence[str], shown: Sequence[str]) -> list[Message]:
    """Refuse a release that has a column which the page did not show, and warn of one it lacks."""
    if unseen := [name for name in released if name not in shown]:
        raise InputError(
            f"the table now has the column '{unseen[0]}', which it did not have when it was "
            "opened. Start the studio again, so that you can choose what becomes of it"
        )
    return [
        [f"the column '{name}' is not in the file, though you chose it. The summary says why"]
        for name in shown
        if name not in released
    ]


def make_release(
    progress: Progress,
    *,
    command: str,
    options: dict[str, Any],
    settings: list[Setting],
    stem: str,
    ending: str,
    overrides: list[Override],
    columns: Sequence[str] = (),
) -> dict[str, Any]:
    """Run `command` in the current folder, with outputs whose names begin with `stem`.

    `columns` are those that the page showed as released.
    """
    progress(_STAGES[command])
    names = {
        "output": stem + (".confidential" if command == "design" else "") + ending,
        "report": f"{stem}-report.confidential.html",
        "public_report": f"{stem}-public-report.html",
    }
    keywords = {**options, **keywords_of(settings), **names}
    outcome, warnings = call(command, keywords)
    changes = _compare(outcome.fields["useful"], columns) if command == "protect" else []
    line = outcome.fields.get("command") or command_line(command, keywords)
    record_in(names["report"], overrides, line)
    record_in(names["public_report"], overrides, None)
    # It names files, bins, values and columns that the public form of the report leaves out.
    script = f"{stem}-command.confidential.sh"
    Path(script).write_text(line + "\n", encoding="utf-8")
    return {
        "files": {**names, "command": script},
        "command": line,
        "rows": outcome.fields.get("rows"),
        "summary": summary_of(outcome.summary),
        "warnings": changes + messages_of(warnings),
        "overrides": overrides,
    }
