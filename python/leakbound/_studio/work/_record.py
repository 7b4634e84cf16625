"""Writes down how a release was made: as a command, and as a section of its reports."""

import html
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from leakbound._base._values import list_text
from leakbound._calls._keywords import all_keywords


class Override(TypedDict):
    """Something that the user did against leakbound's advice."""

    text: str
    confidential: str
    """A further sentence, which the public form of the report leaves out."""


def _value_text(value: object) -> str:
    return list_text(value) if isinstance(value, list) else str(value)


def command_line(command: str, options: Mapping[str, Any]) -> str:
    """The line for a shell that does what a call with these keywords does."""
    words = ["leakbound", command, options["table"]]
    for keyword, value in options.items():
        if keyword == "table" or value is False or value in (None, []):
            continue
        flag = "--" + all_keywords()[command][keyword].name
        if value is True:
            words.append(flag)
            continue
        for column, item in value.items() if isinstance(value, dict) else [(None, value)]:
            text = _value_text(item) if column is None else f"{column}={_value_text(item)}"
            # As a word of its own, a value that begins with a dash would be taken for a flag.
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)


def _section(overrides: list[Override], command: str | None) -> str:
    """`command` is None for the public form."""
    sentences = [
        f"{override['text']} {override['confidential'] if command else ''}".strip()
        for override in overrides
    ]
    items = "".join(f"<li>{html.escape(sentence)}</li>" for sentence in sentences)
    return (
        '<section id="studio"><h2>Choices made in the studio</h2>'
        + (
            f"<p>These choices overrode leakbound's advice.</p><ul>{items}</ul>"
            if overrides
            else "<p>Nothing was overridden.</p>"
        )
        + (f"<pre><code>{html.escape(command)}</code></pre>" if command else "")
        + "</section>"
    )


def record_in(report: str, overrides: list[Override], command: str | None) -> None:
    """Add the overrides and the command to a report, ahead of the place where it is signed."""
    page = Path(report).read_text(encoding="utf-8")
    # A report escapes all of the table's text, so these can only be its own tags.
    place = page.find('<section id="sign-off">')
    if place < 0:
        place = page.rindex("</section>") + len("</section>")
    added = page[:place] + _section(overrides, command) + page[place:]
    Path(report).write_text(added, encoding="utf-8")
