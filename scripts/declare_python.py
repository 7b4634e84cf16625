"""Writes the types of Python's keywords and results from what the C++ library declares.

Run it after changing an option or a field in src/app, once scripts/test has built the module:

    PYTHONPATH=build/python build/venv/bin/python scripts/declare_python.py
"""

import json
import subprocess
import sys
from pathlib import Path

from declarations import ROOT, Schema, notice, result_schemas, write
from leakbound._calls._keywords import Keyword, all_keywords
from leakbound._core import Takes

NOTICE = notice(__file__)

TYPES = {
    Takes.TEXT: "str",
    Takes.WHOLE: "int",
    Takes.NUMBER: "float",
    Takes.NUMBERS: "Sequence[float]",
    Takes.COLUMN: "Column",
    Takes.COLUMNS: "Columns",
    Takes.COLUMN_SETS: "Sequence[Column] | Sequence[Sequence[Column]]",
    Takes.TABLE: "TableLike",
    Takes.MATRIX: "MatrixLike",
    Takes.MECHANISM: "Mechanisms",
    Takes.PATH: "PathLike",
    Takes.OUTPUT: "PathLike",
}
# For a setting by column, by the form that it has on the command line.
SETTING_TYPES = {
    "COL=a,b,c": "Mapping[Any, Sequence[Cell]]",
    "COL=W": "Mapping[Any, float | str]",
    "COL=N": "Mapping[Any, int]",
    "COL=E": "Mapping[Any, float]",
    "N=NAME": "Mapping[int, str]",
    "[COL=]N": "int | Mapping[Any, int]",
    "[COL=]a,b": "str | float | Sequence[Cell] | Mapping[Any, Cell]",
}
# Where Python takes more than the command line can.
WIDER_TYPES = {
    "costs": "Mapping[tuple[Cell, Cell], float] | TableLike",
    "reverse_channel": "Sequence[Sequence[float]] | MatrixLike",
}
NAMED_CHOICES = {"criterion": "CriterionName", "method": "MethodName"}
# Each function has these as parameters of its own, and takes the rest as **options.
PARAMETERS = {
    "count": {"columns"},
    "estimate": {"released"},
    "evaluate": {"released"},
    "release": {"group_size"},
}
COMMON_PARAMETERS = {"table", "output", "mechanism"}


def type_of(keyword: str, option: Keyword) -> str:
    """The annotation of a keyword. None is the default of all but a switch."""
    if option.takes == Takes.NOTHING:
        return "bool"
    if option.takes == Takes.BY_COLUMN:
        return f"{SETTING_TYPES[option.placeholder]} | None"
    if option.choices:
        return NAMED_CHOICES.get(keyword, f"Literal{json.dumps(option.choices)}") + " | None"
    return f"{WIDER_TYPES.get(keyword) or TYPES[option.takes]} | None"


def keywords_of(command: str, groups: tuple[str, ...] = ("",)) -> dict[str, str]:
    """The annotations of a command's **options, in the groups whose titles begin so."""
    return {
        keyword: type_of(keyword, option)
        for keyword, option in all_keywords()[command].items()
        if keyword not in COMMON_PARAMETERS | PARAMETERS.get(command, set())
        and option.group.startswith(groups)
    }


def options_module() -> str:
    """A TypedDict for each command, and for the sets of keywords that the package also needs."""
    problem_groups = ("The problem", "Bins", "With", "The search")
    problem = keywords_of("design", problem_groups)
    made_anew = problem | keywords_of("release", ("In groups",))
    shared = {
        "TableOptions": keywords_of("count", ("Reading",)),
        "CodingOptions": keywords_of("count", ("Bins",)),
        "BoundedOptions": keywords_of("curve", problem_groups),
        "ProblemOptions": problem,
        "ApplyOptions": {k: v for k, v in keywords_of("release").items() if k not in made_anew},
    }
    own = {f"{command.title()}Options": keywords_of(command) for command in all_keywords()}
    lines = [
        f'"""The type of each keyword.\n\n{NOTICE}\n"""',
        "from collections.abc import Mapping, Sequence",
        "from typing import Any, Literal, TypeAlias, TypedDict\n",
        "from leakbound._base._values import PathLike",
        "from leakbound._calls._types import (",
        "    Cell, Column, Columns, MatrixLike, Mechanisms, TableLike",
        ")\n",
    ]
    for keyword, name in NAMED_CHOICES.items():
        choices = json.dumps(all_keywords()["design"][keyword].choices)
        lines.append(f"{name}: TypeAlias = Literal{choices}")
    written: list[str] = []
    for name, keywords in (shared | own).items():
        left, bases = dict(keywords), []
        for base in reversed(written):
            if base in shared and shared[base].items() <= left.items():
                bases.append(base)
                left = {k: v for k, v in left.items() if k not in shared[base]}
        if keywords:
            lines.append(f"class {name}({', '.join(bases) or 'TypedDict'}, total=False):")
            lines += [f"    {k}: {v}" for k, v in left.items()] or ["    pass"]
            written.append(name)
    return "\n".join(lines)


def add_class(schema: Schema, classes: dict[str, str], texts: set[str]) -> set[str]:
    """Add the class of a schema after those that it needs, and return the names of its fields."""
    known = set().union(*(add_class(base, classes, texts) for base in schema.bases))
    bases = ", ".join(base.name for base in schema.bases) or "Record"
    lines = [f"class {schema.name}({bases}):", f'    """{schema.help}"""\n']
    for name, annotation, text, is_optional, inner in schema.fields:
        if inner:
            add_class(inner, classes, texts)
        if annotation == "str":
            texts.add(name)
        # The attribute `mechanism` of a release is the Mechanism itself, and not its path.
        if name not in known and name != "mechanism":
            lines.append(f"    {name}: {annotation}{' | None' if is_optional else ''}")
            lines += [f'    """{text}"""'] if text else []
            known.add(name)
    classes.setdefault(schema.name, "\n".join(lines))
    return known


def fields_module() -> str:
    """A class for each kind of object in a result."""
    classes: dict[str, str] = {}
    texts: set[str] = set()
    for schema in result_schemas():
        add_class(schema, classes, texts)
    head = [
        f'"""The fields of each result.\n\n{NOTICE}\n"""',
        "from typing import Any, Literal\n",
        "from leakbound._results._record import Record\n",
        '# The fields that hold text, in which "inf" is no number.',
        f"TEXT_FIELDS = {{{json.dumps(sorted(texts))[1:-1]}}}",
    ]
    return "\n".join([*head, *classes.values()])


def generated() -> dict[Path, str]:
    """By path, what each file should hold."""
    modules = {"_calls/_options.py": options_module(), "_results/_fields.py": fields_module()}
    formatter = [sys.executable, "-m", "ruff", "format", "-"]
    return {
        ROOT / "python/leakbound" / name: subprocess.check_output(
            formatter, input=text, text=True, cwd=ROOT
        )
        for name, text in modules.items()
    }


if __name__ == "__main__":
    write(generated())
