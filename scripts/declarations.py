"""What the scripts that write files from the declarations in src/app have in common."""

from pathlib import Path
from typing import Any, NamedTuple

from leakbound import _core

ROOT = Path(__file__).parents[1]


class Field(NamedTuple):
    """One field of an object in a result."""

    name: str
    annotation: str
    """Its type, as Python writes it."""
    help: str
    is_optional: bool
    inner: "Schema | None"
    """The kind of object that it holds, alone or in a list."""


class Schema(NamedTuple):
    """One kind of object in a result. It has the fields of its bases too."""

    name: str
    help: str
    bases: list["Schema"]
    fields: list[Field]


def schema_of(declared: dict[str, Any]) -> Schema:
    """The typed form of a schema that the compiled module gives."""
    fields = [
        Field(name, annotation, text, is_optional, schema_of(inner) if inner else None)
        for name, annotation, text, is_optional, inner in declared["fields"]
    ]
    bases = [schema_of(base) for base in declared["bases"]]
    return Schema(declared["name"], declared["help"], bases, fields)


def result_schemas() -> list[Schema]:
    """The fields that end every result, and then those of each command."""
    return [schema_of(declared) for declared in _core.result_schemas()]


def notice(script: str) -> str:
    """The sentence that tells the reader of a file which script to run, in place of editing it."""
    return f"scripts/{Path(script).name} writes this file from the declarations in src/app."


def write(files: dict[Path, str]) -> None:
    """Give each file its text."""
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
