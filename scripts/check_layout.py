"""Checks that the dependencies of the project in this folder point one way.

    check_layout.py BUILD

The library must have been built in BUILD. docs/architecture.md gives the rules.
"""

import ast
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

PACKAGE = Path("python/leakbound")
INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*["<](.+?)[">]')
# Comments, numbers and characters are matched too, since a quote in one starts no string.
CPP_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\b\d[\w']*|'(?:\\.|[^'\\])*'"""
    r"""|R"(?P<mark>\w*)\((?P<raw>.*?)\)(?P=mark)"|"(?P<plain>(?:\\.|[^"\\])*)\"""",
    re.DOTALL,
)
# The two dashes count without a name too, since one may be joined to them.
FLAG = re.compile(r"(?:(?<![\w!-])|(?<=\\[nt]))--(?:[a-z{][\w{}-]*|$)")
UNNAMED_NAMESPACE = re.compile(r"(?ms)^namespace \{$(.*?)^\}  // namespace$")
FUNCTION = re.compile(r"(?m)^(?:\[\[\w+\]\] )?\w[^\n(=]* (\w+)\(")
NOT_FLAGS = {
    # The studio is a front end. It has two flags of its own, and writes a command line to offer.
    "python/leakbound/_studio/_command.py": r"^--(port|no-browser)$",
    "python/leakbound/_studio/work/_record.py": r"^--$",
    "python/leakbound/sklearn.py": r"pip install --upgrade",
    "src/base/message.cpp": r"^--$",
    "src/io/compression.cpp": r"zstd -d --long=31",
    "src/present/html/style.h": r"var\(--\w+\)|--\w+:#",
}

# A file, and one that it includes or imports.
Use = tuple[Path, Path]


def cpp_files(*folders: str) -> list[Path]:
    return sorted(
        file for top in folders for file in Path(top).rglob("*") if file.suffix in {".cpp", ".h"}
    )


def includes() -> Iterator[Use]:
    """Each include of a private header."""
    for file in cpp_files("src", "cli", "python/native"):
        for name in INCLUDE.findall(file.read_text(encoding="utf-8")):
            places = (file.parent, "src", "cli", "python/native")
            if found := [Path(place, name) for place in places if Path(place, name).is_file()]:
                yield file, found[0].resolve().relative_to(Path.cwd())


def imports() -> Iterator[Use]:
    """Each import of one of the package's modules by another, wherever it stands in the file."""
    for file in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            base = PACKAGE.parent
            if isinstance(node, ast.ImportFrom):
                base = file.parents[node.level - 1] if node.level else base
                base = base.joinpath(*(node.module or "").split("."))
            for alias in node.names:
                named = base.joinpath(*alias.name.split("."))
                # The name is a module's, or else that of something in the module before it.
                places = [named / "__init__.py", named.with_suffix(".py")]
                places += [base / "__init__.py", base.with_suffix(".py")]
                found = [place for place in places if place.is_file()]
                if found and named != PACKAGE / "_core":
                    yield file, found[0]


def cycles(kind: str, steps: dict[Use, Use]) -> Iterator[str]:
    """One cycle among the keys of `steps`, if there is any, told by the files in its values."""
    graph: TopologicalSorter[Path] = TopologicalSorter()
    for user, used in steps:
        if user != used:
            graph.add(used, user)
    try:
        graph.prepare()
    except CycleError as error:
        uses = ["{} uses {}".format(*steps[step]) for step in pairwise(error.args[1])]
        yield f"{kind} depend on each other: {', '.join(uses)}"


def folder_cycles(uses: list[Use]) -> Iterator[str]:
    """At each depth, the folders below it count as part of the one that holds them."""
    for depth in range(1, max((len(file.parts) for use in uses for file in use), default=0)):
        steps = {
            (Path(*user.parent.parts[:depth]), Path(*used.parent.parts[:depth])): (user, used)
            for user, used in uses
        }
        yield from cycles("Folders", steps)


def private_headers_in_cli(uses: list[Use]) -> Iterator[str]:
    for user, used in uses:
        if user.parts[0] == "cli" and not used.as_posix().startswith(
            ("cli/", "src/app/", "src/base/")
        ):
            yield f"{user} includes {used}, which is private to the library"


def forbidden_symbols(build: Path) -> Iterator[str]:
    """Finds the calls that go through a public header, which every layer can include."""
    commands = [
        each["command"] for each in json.loads((build / "compile_commands.json").read_text())
    ]
    needed: dict[str, set[str]] = defaultdict(set)
    defining_layers: dict[str, set[str]] = defaultdict(set)
    for layer in sorted({file.parts[1] for file in cpp_files("src") if file.suffix == ".cpp"}):
        objects = re.findall(rf" -o (\S+/leakbound_{layer}\.dir/\S+)", "\n".join(commands))
        if not objects:
            yield f"src/{layer} is not built as a layer"
            continue
        listing = subprocess.check_output(["nm", "-gC", *objects], cwd=build, text=True)
        for kind, symbol in re.findall(r"(?m)^[0-9a-f ]+ (\w) (.*leakbound::.*)$", listing):
            if kind == "U":
                needed[layer].add(symbol)
            else:
                defining_layers[symbol].add(layer)
    for layer, symbols in needed.items():
        allowed = {link.name for link in (build / f"visible/leakbound_{layer}/src").iterdir()}
        for symbol in sorted(symbols):
            if (layers := defining_layers[symbol]) and layers.isdisjoint(allowed):
                yield f"src/{layer} may not use src/{min(layers)}, but needs {symbol}"


def string_literals() -> Iterator[tuple[Path, int, str]]:
    """Those of the code that must leave the spelling of an option to a front end."""
    for file in cpp_files("src", "include"):
        if not file.is_relative_to("src/app"):
            text = file.read_text(encoding="utf-8")
            for token in CPP_TOKEN.finditer(text):
                if literal := token["raw"] or token["plain"]:
                    yield file, text.count("\n", 0, token.start()) + 1, literal
    for file in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield file, node.lineno, node.value


def spelt_flags() -> Iterator[str]:
    for file, line, literal in string_literals():
        for flag in FLAG.findall(re.sub(NOT_FLAGS.get(file.as_posix(), ""), "", literal)):
            yield f"{file}:{line} spells the flag {flag}"


def shared_local_names() -> Iterator[str]:
    """A layer is compiled as one unit, in which such functions would overload each other unseen."""
    first_in: dict[tuple[str, str], Path] = {}
    for file in cpp_files("src"):
        local_code = "".join(UNNAMED_NAMESPACE.findall(file.read_text(encoding="utf-8")))
        for name in FUNCTION.findall(local_code):
            if (first := first_in.setdefault((file.parts[1], name), file)) != file:
                yield f"{first} and {file} both have a local function {name}"


def main(build: Path) -> None:
    """Prints each fault, and fails if there is one."""
    included, imported = list(includes()), list(imports())
    faults = [
        *folder_cycles(included),
        *forbidden_symbols(build),
        *cycles("Modules", {use: use for use in imported}),
        *folder_cycles(imported),
        *private_headers_in_cli(included),
        *spelt_flags(),
        *shared_local_names(),
    ]
    if faults:
        sys.exit("\n".join(dict.fromkeys(faults)))
    print(f"layout: {len(included)} includes and {len(imported)} imports point one way")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
