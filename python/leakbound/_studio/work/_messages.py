"""Takes leakbound's messages and summaries apart, so that the page can lay them out."""

import ast
import re
from typing import Any, TypedDict

from leakbound._base._values import list_text
from leakbound._calls._keywords import all_keywords

# A message puts the user's own text in single quotes, and an option in backticks. The quotes are
# matched too, so that a cell which looks like an option stays text.
_QUOTED_OR_OPTION = re.compile(r"(?<!\w)'.*?'(?!\w)|`(?P<name>[a-z_]+)(?:=(?P<value>[^`]*))?`")
_FACT = re.compile(r"  (?P<label>\S.*?)  +(?P<text>.*)")


class Mention(TypedDict):
    """An option that a message names. The page offers it as a way out."""

    name: str
    column: str | None
    value: str | None
    """None when the message leaves the value to the user."""


Message = list[str | Mention]


def _text_of(value: object) -> str | None:
    if value is ...:
        return None
    if isinstance(value, list):
        return list_text(map(str, value))
    return "" if value is True else str(value)


def _mention(name: str, literal: str | None) -> Mention:
    try:
        value = ... if literal is None else ast.literal_eval(literal)
    except (ValueError, SyntaxError, TypeError):
        value = ...
    if isinstance(value, dict) and value:
        column, value = next(iter(value.items()))
        return {"name": name, "column": str(column), "value": _text_of(value)}
    return {"name": name, "column": None, "value": _text_of(value)}


def message_of(text: str) -> Message:
    """The words of a message and the options that it names, in their order."""
    parts: Message = []
    start = 0
    for found in _QUOTED_OR_OPTION.finditer(text):
        if any(found["name"] in keywords for keywords in all_keywords().values()):
            parts += [text[start : found.start()], _mention(found["name"], found["value"])]
            start = found.end()
    return [*parts, text[start:]]


def summary_of(text: str) -> dict[str, Any]:
    """The labelled facts and the notes of a command's summary."""
    facts: list[dict[str, Any]] = []
    notes: list[Message] = []
    for paragraph in text.split("\n\n"):
        lines = paragraph.splitlines()
        if paragraph.startswith("- "):
            notes += [message_of(line.removeprefix("- ")) for line in lines]
        elif _FACT.match(paragraph):
            for line in lines:
                if fact := _FACT.fullmatch(line):
                    facts.append({"label": fact["label"], "lines": []})
                facts[-1]["lines"].append(message_of(fact["text"] if fact else line.strip()))
    return {"facts": facts, "notes": notes}
