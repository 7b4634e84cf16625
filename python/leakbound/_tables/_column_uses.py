"""What a command's options and its saved mechanisms expect of the cells of each column."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_TAKE_AMOUNTS = ("bins", "bin-width", "quantiles")
_NAME_AMOUNTS = ("weight", "survey-weight")


def _key(name: str) -> str:
    """An option may give a name in another case."""
    return name.strip().casefold()


def _loose_key(name: str) -> str:
    """The core also finds a name with other marks between its words."""
    words = unicodedata.normalize("NFC", name).replace("_", " ").replace("-", " ").split()
    return " ".join(words).casefold().removesuffix(".")


class ColumnUses:
    """The answers come from the command's own options, which the core checks.

    Args:
        options: By name, as the command line spells them.
        held: The core's mechanisms that the command was given in place of files.
    """

    def __init__(self, options: Mapping[str, Sequence[str]], held: Sequence[Any] = ()) -> None:
        self._options = options
        self._held = held

    def name_of(self, position: int, own_name: str) -> str:
        """The name under which the command knows a column of its table."""
        renamed = (text.partition("=") for text in self._options.get("rename", ()))
        return next((name for at, _, name in renamed if at.strip() == str(position + 1)), own_name)

    def is_id(self, name: str) -> bool:
        """Whether a key draws from its text."""
        return _key(name) in map(_key, self._options.get("id", ()))

    @property
    def has_weights(self) -> bool:
        """Whether the command weighs rows by some column."""
        return any(map(self._options.get, _NAME_AMOUNTS))

    def is_weight(self, name: str) -> bool:
        """Whether the command could mean it by the name of a weight."""
        names = (text for option in _NAME_AMOUNTS for text in self._options.get(option, ()))
        return _loose_key(name) in map(_loose_key, names)

    def is_amount(self, name: str) -> bool:
        """Whether the command, or a mechanism, bins it as numbers or weighs rows by it."""
        names = [
            text.rpartition("=")[0]
            for option in _TAKE_AMOUNTS
            for text in self._options.get(option, ())
        ]
        names += [text for option in _NAME_AMOUNTS for text in self._options.get(option, ())]
        return _key(name) in map(_key, names) or bool(self.edges(name))

    def edges(self, name: str) -> list[str]:
        """The numbers at which the mechanisms cut it."""
        rules = (rule for rule in self._rules(name) if rule.get("kind") == "number")
        return [str(edge) for rule in rules for edge in rule.get("edges", ())]

    def values(self, name: str) -> set[str]:
        """The cells of it that the mechanisms were designed on."""
        values: set[str] = set()
        for rule in self._rules(name):
            values.update(rule.get("pooled", ()), rule.get("categories", ()))
        return values

    def missing(self, name: str) -> set[str]:
        """The cells of it that the command, or a mechanism, takes for no value."""
        cells = {cell for rule in self._rules(name) for cell in rule.get("missing", ())}
        for text in self._options.get("missing", ()):
            column, _, markers = text.rpartition("=")
            if not column or _key(column) == _key(name):
                cells.update(marker.strip() for marker in markers.split(","))
        return cells

    def _rules(self, name: str) -> list[dict[str, Any]]:
        return [rule for column, rule in self._known if _key(column) == _key(name)]

    @functools.cached_property
    def _known(self) -> list[tuple[str, dict[str, Any]]]:
        known = []
        for text in self._texts():
            # The core refuses a damaged mechanism, and says why.
            with contextlib.suppress(
                ValueError, LookupError, TypeError, AttributeError, RecursionError
            ):
                known += list(_columns_of(json.loads(text)))
        return known

    def _texts(self) -> Iterator[str | bytes]:
        yield from (mechanism.text() for mechanism in self._held)
        # A pipe can be read only once, and that is for the core to do.
        for path in filter(os.path.isfile, self._options.get("mechanism", ())):
            with contextlib.suppress(OSError), open(path, "rb") as file:
                yield file.read()


def _columns_of(mechanism: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each place where a mechanism file says something of a column."""
    yield from ((name, dict(rule)) for name, rule in mechanism.get("coding", {}).items())
    yield from ((rule["name"], rule) for rule in mechanism.get("encoder", {}).get("columns", ()))
    counts = mechanism["certificate"]["counts"]
    for at, name in enumerate(mechanism["certificate"]["columns"]):
        yield name, {"categories": {row["cells"][at] for row in counts}}
