"""Hands the keywords of one call to the core, and holds the tables that it will ask for."""

import difflib
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from leakbound import _core
from leakbound._base import _values
from leakbound._calls._cells import cost_table, named_values
from leakbound._calls._keywords import Keyword, all_keywords
from leakbound._core import Takes
from leakbound._results._classes import HoldsMechanism, Result
from leakbound._tables._column_uses import ColumnUses
from leakbound._tables._protocols import Sink, Source
from leakbound.formats import _files
from leakbound.frames import _kinds

_FRAME_NAMES = {
    "table": "<the frame>",
    "released": "<the released frame>",
    "codebook": "<the codebook>",
    "costs": "<the table of costs>",
}
_FILES = {Takes.TABLE, Takes.MATRIX, Takes.MECHANISM, Takes.PATH, Takes.OUTPUT}
_NO_SEED = (
    "There is no seed, since whoever guessed it could undo the noise; `key` and `id` make the "
    "draws of a release repeat."
)
_ADVICE = {"seed": _NO_SEED, "random_state": _NO_SEED, "rng": _NO_SEED}


@dataclass(frozen=True)
class Memory:
    """An output that is kept in memory. `suffix` stands for the end of a file's name."""

    suffix: str = ""


def or_memory(output: object) -> object:
    """An output that the caller gave no path for is kept in memory."""
    return Memory() if output is None else output


def _unknown(function: str, keyword: str, known: list[str]) -> TypeError:
    nearest = [name for name in known if name.startswith(keyword.lower())]
    nearest = nearest or difflib.get_close_matches(keyword.lower(), known, n=1)
    advice = f"Did you mean {nearest[0]!r}?" if nearest else "help() lists those that it takes."
    advice = _ADVICE.get(keyword, advice)
    return TypeError(f"{function}() got an unexpected keyword argument {keyword!r}. {advice}")


def require_known(function: str, options: Mapping[str, object], known: list[str]) -> None:
    """Raise TypeError, as Python does for a keyword that a function does not have."""
    for keyword in options:
        if keyword not in known:
            raise _unknown(function, keyword, known)


class Request:
    """One call of a command. The core asks it for every table, as it would ask `_files`."""

    def __init__(self, command: str, options: Mapping[str, object]) -> None:
        declared = all_keywords()[command]
        require_known(command, options, list(declared))
        self.call = _core.Call(command)
        self.outputs: dict[str, str] = {}
        """By keyword, the name of each output in memory."""
        self.sinks: dict[str, Any] = {}
        self.main_source: Source | None = None
        self._command = command
        self._options = options
        self._sources: dict[str, Source] = {}
        self._mechanisms: list[_core.Mechanism] = []
        self._mechanism_paths: list[str] = []
        self._by_column: dict[str, list[str]] = {}
        for keyword, value in options.items():
            if value is not None:
                self._add(keyword, declared[keyword], value)
        for column, values in named_values(options).items():
            self.call.know(column, values)

    def cancel(self) -> None:
        """End the command, and any query that it is waiting for."""
        self.call.cancel()
        for source in self._sources.values():
            if hasattr(source, "cancel"):
                source.cancel()

    def open_table(self, name: str, given: dict[str, list[str]]) -> object:
        """A frame's source, or what `_files` makes of a path."""
        if name in self._sources and "sheet" in given:
            raise TypeError("`sheet` applies only to an xlsx file, not to a frame")
        options = {**given, **self._by_column} if given else {}
        opened: Any = self._sources.get(name) or _files.open_table(name, options)
        if given and hasattr(opened, "schema"):
            self.main_source = opened
        uses = ColumnUses({**options, "mechanism": self._mechanism_paths}, self._mechanisms)
        return _files.for_the_core(opened, uses)

    def open_sink(self, name: str, private: bool, given: dict[str, list[str]]) -> Sink | None:
        """The sink of an output in memory, or what `_files` makes of a path."""
        if name not in self.outputs.values():
            return _files.open_sink(name, private, given, self.main_source)

        from leakbound._tables._small_tables import TableSink

        is_release = self._command in ("release", "protect") and name == self.outputs.get("output")
        sink: Sink = _kinds.FrameSink(self.main_source) if is_release else TableSink()
        self.sinks[name] = sink
        return sink

    def _add(self, keyword: str, option: Keyword, value: object) -> None:
        if option.takes == Takes.NOTHING:
            if not _values.is_bool(value):
                raise _values.refuse(keyword, value, "True or False")
            texts = ["true"] if value else []
        elif option.takes in _FILES:
            texts = self._names(keyword, option, value)
        elif option.takes == Takes.BY_COLUMN:
            self._add_by_column(keyword, option, value)
            return
        elif option.takes == Takes.COLUMN_SETS:
            given = _values.items_of(keyword, value)
            sets = given if all(map(_values.is_list, given)) else [given]
            texts = [_values.list_text(self._texts(keyword, names)) for names in sets]
        elif option.takes == Takes.COLUMNS or (
            option.placeholder != "COL" and _values.is_list(value)
        ):
            items = self._texts(keyword, value)
            is_series = option.takes == Takes.COLUMNS and type(value).__name__ == "Series"
            if is_series and len(set(items)) < len(items):
                raise TypeError(f"`{keyword}` takes the names of columns, not a column's values")
            texts = [_values.list_text(items)] if items or option.takes != Takes.COLUMNS else []
        else:
            texts = [_values.scalar_text(keyword, value)]
        for text in texts:
            self.call.add(option.name, text)

    def _texts(self, keyword: str, value: object) -> list[str]:
        """The items, with the rows of a matrix one after another."""
        rows = _values.items_of(keyword, value)
        items = [item for row in rows for item in _values.items_of(keyword, row)]
        return [_values.scalar_text(keyword, item) for item in items]

    def _add_by_column(self, keyword: str, option: Keyword, value: object) -> None:
        column_is_optional = option.placeholder.startswith("[")
        if not isinstance(value, Mapping) and not column_is_optional:
            raise _values.refuse(keyword, value, "a dict by column, such as {'age': ...}")
        for column, setting in value.items() if isinstance(value, Mapping) else [(None, value)]:
            if keyword == "bins" and isinstance(setting, numbers.Integral):
                # pandas and NumPy take it for the number of bins, and the command for one edge.
                raise TypeError(
                    f"`bins` takes a list of edges for each column: [{setting}] cuts at {setting}. "
                    "For a number of bins, give `quantiles` or `bin_width`"
                )
            if "," in option.placeholder:
                cells = [_values.cell_text(keyword, x) for x in _values.items_of(keyword, setting)]
                text = _values.list_text(cells)
            else:
                text = _values.scalar_text(keyword, setting)
            is_for_all = column is None and column_is_optional
            name = None if is_for_all else _values.scalar_text(keyword, column)
            self.call.add_by_column(option.name, name, text)
            self._by_column.setdefault(option.name, []).append(f"{name or ''}={text}")

    def _names(self, keyword: str, option: Keyword, value: object) -> list[str]:
        if option.repeatable and isinstance(value, list | tuple):
            return [
                self._name(keyword, option, item, f"<{keyword} {number}>")
                for number, item in enumerate(value, 1)
            ]
        return [self._name(keyword, option, value, f"<the {keyword}>")]

    def _name(self, keyword: str, option: Keyword, value: object, name: str) -> str:
        """The path, or else `name`, under which the core will find the object."""
        if _values.is_path(value):
            path = _values.path_text(keyword, value)
            if option.takes == Takes.MECHANISM:
                self._mechanism_paths.append(path)
            return path
        if isinstance(value, Memory):
            name = f"<{keyword}>{value.suffix}"
            self.outputs[keyword + (value.suffix if option.repeatable else "")] = name
        elif option.takes == Takes.MECHANISM:
            if not isinstance(value, HoldsMechanism):
                raise _values.refuse(keyword, value, "a Mechanism or a path")
            self.call.hold_mechanism(name, value._native)
            self._mechanisms.append(value._native)
        elif option.takes == Takes.MATRIX:
            from leakbound._calls._matrix import read_matrix

            self.call.hold_matrix(name, *read_matrix(value))
        elif option.takes == Takes.TABLE:
            name = _FRAME_NAMES[keyword]
            self._sources[name] = self._source(keyword, value, name)
        else:
            raise _values.refuse(keyword, value, "a path")
        self.call.hold(name)
        return name

    def _source(self, keyword: str, value: object, name: str) -> Source:
        if isinstance(value, Result) and hasattr(value, "table"):
            raise TypeError(
                f"{_values.refuse(keyword, value, 'a frame or a path')}; give its `table`"
            )
        if keyword == "costs" and isinstance(value, Mapping):
            value = cost_table(value, self._options)
        if keyword == "table" and not _kinds.is_frame(value) and _values.is_list(value):
            takes_matrix = "matrix" in all_keywords()[self._command] and not hasattr(value, "read")
            advice = "; give a joint distribution as `matrix`" if takes_matrix else ""
            raise TypeError(f"{_values.refuse(keyword, value, 'a frame or a path')}{advice}")
        return _kinds.source_of(value, name)
