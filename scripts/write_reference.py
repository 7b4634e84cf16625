"""Writes docs/reference.md, with every command's flags and the fields of its JSON result.

Run it after changing an option or a field in src/app, once scripts/test has built the module:

    PYTHONPATH=build/python build/venv/bin/python scripts/write_reference.py
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from declarations import ROOT, Field, Schema, notice, result_schemas, write
from leakbound._calls._keywords import Keyword, all_keywords

INTRODUCTION = """\
This page lists every command's flags and the fields of its JSON result. [Commands](commands.md)
says what each command is for, and gives [the conventions](commands.md#json) of the results. Every
command also takes `--help` and `--json`. An optional field is absent or `null` where it does not
apply."""

# The group that holds a command's own flags. They are always listed under that command.
OWN_GROUP = "Options"
JSON_TYPES = {"str": "text", "int": "integer", "float": "number", "bool": "boolean", "Any": "any"}


def link(heading: str) -> str:
    """A link to a heading of this page."""
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{heading}](#{anchor})"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    """A Markdown table. A cell may hold line ends and bars."""
    cells = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *cells])


def flag(option: Keyword) -> str:
    """An option as it is typed. The main input has a name in capitals, and no flag."""
    return option.name if option.name.isupper() else f"--{option.name}"


def flags_table(options: Iterable[Keyword]) -> str:
    """The help names other options by their Python keywords, so those are turned into flags."""
    flags = {k: flag(option) for own in all_keywords().values() for k, option in own.items()}
    rows = []
    for option in options:
        usage = option.name if option.name.isupper() else f"{flag(option)} {option.placeholder}"
        text = re.sub(r"`(\w+)(?:=True)?`", lambda named: f"`{flags[named[1]]}`", option.help)
        rows.append([f"`{usage.strip()}`", text, "yes" if option.repeatable else ""])
    return table(["flag", "meaning", "may be repeated"], rows)


def by_group(options: Iterable[Keyword]) -> dict[str, list[Keyword]]:
    """The different options under each heading of the help, in their order."""
    groups: dict[str, list[Keyword]] = {}
    for option in options:
        if option not in groups.setdefault(option.group, []):
            groups[option.group].append(option)
    return groups


def shared_flags() -> dict[str, list[Keyword]]:
    """By group, the options that several commands declare alike."""
    every = [option for own in all_keywords().values() for option in own.values()]
    return by_group(o for o in every if o.group != OWN_GROUP and every.count(o) > 1)


def command_flags(command: str, shared: dict[str, list[Keyword]]) -> Iterator[str]:
    """A command's own flags, and then links to those that it shares."""
    links = []
    for group, options in by_group(all_keywords()[command].values()).items():
        common = shared.get(group, [])
        if own := [option for option in options if option not in common]:
            if group != OWN_GROUP:
                yield f"**{group}**"
            yield flags_table(own)
        taken = [f"`{flag(option)}`" for option in common if option in options]
        lacking = [f"`{flag(option)}`" for option in common if option not in options]
        if taken and not lacking:
            links.append(f"- {link(group)}")
        elif len(lacking) < len(taken):
            links.append(f"- {link(group)}, except {', '.join(lacking)}")
        elif taken:
            links.append(f"- {link(group)}, only {', '.join(taken)}")
    if links:
        yield "It also takes these shared flags:"
        yield "\n".join(links)


def json_type(annotation: str) -> str:
    """A Python annotation in the words of JSON."""
    outer, _, inner = annotation.removesuffix("]").partition("[")
    if outer == "list":
        return f"list of {json_type(inner)}"
    if outer == "dict":
        return f"{json_type(inner.removeprefix('str, '))} by name"
    if outer == "Literal":
        return " or ".join(f"`{value}`" for value in json.loads(f"[{inner}]"))
    if outer.endswith(" | None"):
        return f"{json_type(outer.removesuffix(' | None'))} or `null`"
    return JSON_TYPES.get(outer) or link(outer)


def with_parts(schemas: Iterable[Schema]) -> dict[str, Schema]:
    """By name, these schemas and all that they extend or hold."""
    found: dict[str, Schema] = {}
    for schema in schemas:
        inner = [field.inner for field in schema.fields if field.inner]
        found |= {schema.name: schema} | with_parts(schema.bases + inner)
    return found


def shared_objects(results: list[Schema]) -> dict[str, Schema]:
    """By name, the schemas that get a heading: those that a field holds, or that several extend."""
    schemas = with_parts(results)
    held = {f.inner.name for schema in schemas.values() for f in schema.fields if f.inner}
    extended = Counter(base.name for schema in schemas.values() for base in schema.bases)
    return {name: schemas[name] for name in sorted(schemas) if name in held or extended[name] > 1}


def ancestors(schema: Schema) -> list[str]:
    """The names of a schema's bases, and of theirs."""
    return [name for base in schema.bases for name in [base.name, *ancestors(base)]]


def own_fields(schema: Schema, shared: dict[str, Schema]) -> list[Field]:
    """A schema's fields, with those of the bases that have no heading to link to."""
    unlinked = [base for base in schema.bases if base.name not in shared]
    return [field for base in unlinked for field in own_fields(base, shared)] + schema.fields


def object_fields(schema: Schema, shared: dict[str, Schema]) -> Iterator[str]:
    """What an object is, and its fields. A field that is declared twice is listed once."""
    links = [link(name) for name in ancestors(schema) if name in shared]
    yield schema.help + (f" It also has the fields of {', '.join(links)}." if links else "")
    rows: dict[str, list[str]] = {}
    for field in own_fields(schema, shared):
        kind = json_type(field.annotation) + (", optional" if field.is_optional else "")
        text = re.sub(r"\bNone\b", "`null`", field.help)
        rows.setdefault(field.name, [f"`{field.name}`", kind, text])
    yield table(["field", "type", "meaning"], rows.values())


def blocks() -> Iterator[str]:
    """The page's headings, paragraphs and tables."""
    results = result_schemas()
    flags, objects = shared_flags(), shared_objects(results)
    yield from [f"<!-- {notice(__file__)} -->", "# Reference", INTRODUCTION]
    yield ", ".join(link(command) for command in all_keywords())
    for command in all_keywords():
        yield f"## {command}"
        yield from command_flags(command, flags)
        # A command may have two results, as ReleaseFields and GroupedReleaseFields.
        for schema in results:
            if schema.name.endswith(f"{command.title()}Fields"):
                yield "**JSON result**"
                yield from object_fields(schema, objects)
    yield "## Shared flags"
    for group, options in flags.items():
        yield from [f"### {group}", flags_table(options)]
    yield "## Fields of every result"
    for schema in results:
        if not schema.name.endswith("Fields"):
            yield from object_fields(schema, objects)
    yield "## Objects in results"
    for name, schema in objects.items():
        yield f"### {name}"
        yield from object_fields(schema, objects)


def generated() -> dict[Path, str]:
    """By path, what each file should hold."""
    return {ROOT / "docs/reference.md": "\n\n".join(blocks()) + "\n"}


if __name__ == "__main__":
    write(generated())
