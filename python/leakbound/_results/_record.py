"""The base of every result, which shows the fields of a command's JSON as attributes."""

import copy
import sys
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Any, NoReturn, get_args, get_origin


@cache
def declared_fields(kind: type) -> dict[str, tuple[str, Any]]:
    """By name, each field's annotation and the module in which that has its meaning."""
    return {
        name: (base.__module__, annotation)
        for base in reversed(kind.__mro__)
        for name, annotation in vars(base).get("__annotations__", {}).items()
        if not name.startswith("_")
    }


@cache
def _nested_kind(kind: type, name: str) -> type:
    """What an object in that field becomes: a dict, or some Record."""
    module, hint = declared_fields(kind).get(name, (__name__, Record))
    try:
        hint = eval(hint, vars(sys.modules[module])) if isinstance(hint, str) else hint
    except NameError:
        return Record
    while get_origin(hint) in (list, UnionType):
        hint = get_args(hint)[0]
    return hint if isinstance(hint, type) and issubclass(hint, Record) else dict


def _view(value: Any, kind: type) -> Any:
    """A copy or an immutable view, so that no caller can change a result."""
    if isinstance(value, list):
        return [_view(item, kind) for item in value]
    if isinstance(value, dict):
        return copy.deepcopy(value) if kind is dict else kind(value)
    return value


class Record:
    """Immutable fields, as attributes and by ``record["name"]``.

    A field that a class declares, but that does not apply to this record, is None.
    """

    _fields: dict[str, Any]

    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self)["_fields"] = fields

    def to_dict(self) -> dict[str, Any]:
        """The fields as the command's JSON has them, but with infinity as a float."""
        return copy.deepcopy(self._fields)

    def __getitem__(self, name: str) -> Any:
        return copy.deepcopy(self._fields[name])

    def _attributes(self) -> set[str]:
        """The fields that are attributes too."""
        kind: type = type(self)
        return {*self._fields, *declared_fields(kind)}

    # Hidden from type checkers, which would otherwise accept any misspelt attribute.
    if not TYPE_CHECKING:
        __iter__ = None

        def __getattr__(self, name: str) -> Any:
            is_public = not name.startswith("_")
            if is_public and name in self._attributes():
                return _view(self._fields.get(name), _nested_kind(type(self), name))
            message = f"{type(self).__name__!r} object has no attribute {name!r}"
            if is_public and name in self._fields:
                message += f"; that field is [{name!r}]"
            raise AttributeError(message, name=name, obj=self)

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __setattr__(self, name: str, value: NoReturn) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._attributes()})

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or type(other) is not type(self):
            return NotImplemented
        return self._fields == other._fields

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._fields.items())
        return f"{type(self).__name__}({fields})"
