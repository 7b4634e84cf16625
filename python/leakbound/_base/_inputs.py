"""The files that a result was made from, which its `save` must not replace."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping

from leakbound._base._errors import InputError
from leakbound._base._paths import quoted
from leakbound._base._values import is_path, path_text

_KEYWORDS = ("table", "matrix", "costs", "key")
_OUTPUT_KEYWORDS = (
    "output",
    "report",
    "public_report",
    "save_mechanism",
    "codebook",
    "save_groups",
)


def _paths_of(value: object) -> Iterator[str]:
    if is_path(value):
        yield path_text("table", value)
    elif type(value).__name__ == "FileSystemDataset":
        yield from getattr(value, "files", [])


def _is_same(first: str, second: str) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


class Inputs:
    """Paths, resolved at once so that a later change of folder does not matter."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._paths = [os.path.realpath(path) for path in paths]

    @classmethod
    def of(cls, command: str, options: Mapping[str, object]) -> Inputs:
        """What a call reads, and what the Mechanism that it is given was made from."""
        # A release gives its mechanism back, which may well be saved where it came from.
        keywords = _KEYWORDS if command == "release" else (*_KEYWORDS, "mechanism")
        paths = [path for keyword in keywords for path in _paths_of(options.get(keyword))]
        earlier = getattr(options.get("mechanism"), "_inputs", None)
        return cls(paths + (earlier._paths if isinstance(earlier, Inputs) else []))

    def output_path(self, keyword: str, value: object) -> str:
        """The path to write to, unless it is one of these or lies inside one."""
        output = path_text(keyword, value)
        target = os.path.realpath(output)
        for path in self._paths:
            if _is_same(target, path):
                raise InputError(
                    f"the output {quoted(output)} is also an input; choose another name"
                )
            if os.path.isdir(path) and os.path.commonpath([path, target]) == path:
                raise InputError(
                    f"the output {quoted(output)} would lie inside the input {quoted(path)}; "
                    "choose a name outside it"
                )
        return output

    def __deepcopy__(self, memo: dict[int, object]) -> Inputs:
        return self

    # A pickle may be handed on, and so must not name its maker's files.
    def __reduce__(self) -> tuple[type[Inputs], tuple[()]]:
        return Inputs, ()


def spare_dataset(options: Mapping[str, object]) -> None:
    """Refuse an output that is a file of a pyarrow Dataset, which the core sees only as rows."""
    table = options.get("table")
    files = Inputs([] if is_path(table) else _paths_of(table))
    for keyword in _OUTPUT_KEYWORDS:
        given = options.get(keyword)
        for path in filter(is_path, given if isinstance(given, list) else [given]):
            files.output_path(keyword, path)
