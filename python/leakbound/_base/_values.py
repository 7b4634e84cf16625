"""Writes Python values as the text that a flag takes, so that they read back exactly."""

import datetime
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from typing import Any, TypeAlias, cast

from leakbound._base._errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def refuse(keyword: str, value: object, wanted: str) -> TypeError:
    """The error for a value of the wrong type. The value itself may be large, or a secret."""
    return TypeError(f"`{keyword}` must be {wanted}, not {type(value).__name__}")


def is_bool(value: object) -> bool:
    """Python's or NumPy's."""
    kind = type(value)
    return kind is bool or (kind.__module__, kind.__name__) == ("numpy", "bool")


def is_list(value: object) -> bool:
    """Whether it has items in an order, and is not itself a text or a number."""
    # Not `shape`, which makes a lazy frame run its query.
    is_scalar = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_scalar and not isinstance(value, Mapping)


def items_of(keyword: str, value: object) -> list[object]:
    """The items of a list, or else the one value."""
    if isinstance(value, set | frozenset) and len(value) > 1:
        raise refuse(keyword, value, "in an order, as a list is")
    if isinstance(value, Iterable) and (is_list(value) or isinstance(value, Set)):
        return list(value)
    return [value]


def scalar_text(keyword: str, value: object) -> str:
    """A text as it is, and a number with every digit that it needs."""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, numbers.Real) and not is_bool(value):
        return str(int(value)) if isinstance(value, numbers.Integral) else repr(float(value))
    raise refuse(keyword, value, "a string or a number")


def cell_text(keyword: str, value: object) -> str:
    """A value of a column, as Python writes it. What stands for no value is the empty cell."""
    if type(value).__name__ == "datetime64":
        value = cast(Any, value).astype("datetime64[us]").item()
    is_absent = value is None or type(value).__name__ in ("NAType", "NaTType")
    if is_absent or (isinstance(value, numbers.Real) and math.isnan(value)):
        return ""
    if isinstance(value, datetime.date):
        return str(value).removesuffix(" 00:00:00")
    if is_bool(value) or isinstance(value, numbers.Real):
        return str(value)
    return scalar_text(keyword, value)


def list_text(items: Iterable[str]) -> str:
    """A row of CSV."""

    def quoted(item: str) -> str:
        is_plain = item and not any(character in item for character in ',"\r\n')
        return item if is_plain else '"' + item.replace('"', '""') + '"'

    return ",".join(map(quoted, items))


def is_path(value: object) -> bool:
    """Bytes are not taken for a path, since they may be the very key or table."""
    return isinstance(value, str | os.PathLike)


def path_text(keyword: str, value: object) -> str:
    """A path that the core cannot take for a standard stream, or for something in memory."""
    if not isinstance(value, str | os.PathLike):
        raise refuse(keyword, value, "a path")
    path = os.path.expanduser(os.fsdecode(value))
    if "\0" in path:
        raise InputError(f"`{keyword}` is not a path: it has a null character")
    return os.path.join(os.curdir, path) if path == "-" or path.startswith("<") else path
