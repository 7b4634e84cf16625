"""Calls the core's functions of a matrix, and builds their results."""

import dataclasses
from typing import Any, ClassVar, TypeAlias, TypedDict, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leakbound import _core
from leakbound._base._errors import InputError
from leakbound._base._waiting import Task
from leakbound._calls._matrix import refuse_totals
from leakbound._calls._request import require_known

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

_MATRIX_PARAMETERS = ("joint", "kernel", "target", "reverse_channel")


class SearchOptions(TypedDict, total=False):
    """The limits of a search, as `leakbound.design` takes them."""

    effort: float | None
    time_limit: float | None
    threads: int | None


@dataclass_transform(frozen_default=True)
class Computed:
    """A frozen dataclass whose fields may be arrays."""

    _by_name: ClassVar[dict[str, type["Computed"]]] = {}

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(cls, frozen=True, eq=False, repr=False)
        Computed._by_name.setdefault(cls.__name__, cls)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            np.array_equal(mine, theirs)
            if isinstance(mine, np.ndarray) or isinstance(theirs, np.ndarray)
            else mine == theirs
            for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
        )

    def __repr__(self) -> str:
        fields = [_shown(name, value) for name, value in vars(self).items()]
        line = f"{type(self).__name__}({', '.join(fields)})"
        if len(line) <= 100 and "\n" not in line:
            return line
        lines = "".join(f"\n{field}," for field in fields).replace("\n", "\n    ")
        return f"{type(self).__name__}({lines}\n)"


def _shown(name: str, value: object) -> str:
    """`name=value`, with long lists cut short as NumPy cuts arrays."""
    most = 8
    text = repr(value)
    if isinstance(value, list) and value:
        items = [repr(item) for item in value[:most]]
        items += [f"... and {len(value) - most:,} more"] if len(value) > most else []
        separator = ",\n" if isinstance(value[0], Computed) else ", "
        text = "[" + separator.join(items).replace("\n", "\n ") + "]"
    indent = "" if isinstance(value, Computed) else " " * (len(name) + 1)
    return f"{name}=" + text.replace("\n", "\n" + indent)


def as_floats(value: ArrayLike, name: str) -> Floats:
    """`value` as an array of real numbers, of any shape."""
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries; fill them first")
    refuse_totals(value, name)
    if hasattr(value, "toarray"):
        raise InputError(f"{name} is sparse; pass {name}.toarray()")
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    if array.dtype.kind in "biufO":
        try:
            return np.asarray(array, dtype=np.float64, order="C")
        except (TypeError, ValueError, OverflowError):
            pass
    raise InputError(f"{name} must hold real numbers, but holds {array.dtype.name}")


def as_array(value: ArrayLike, name: str, dimensions: int) -> Floats:
    """`value` as a vector or a matrix with some entries. The core checks those."""
    array = as_floats(value, name)
    if array.ndim != dimensions or array.size == 0:
        kind = "a vector" if dimensions == 1 else "a matrix"
        raise InputError(f"{name} has the shape {array.shape}; it must be {kind}, and not empty")
    return array


def compute(function: str, /, **arguments: Any) -> Any:
    """Calls the C++ function of that name. The arguments are in the order of its parameters."""
    for name in arguments.keys() & _MATRIX_PARAMETERS:
        if name != "target" or arguments[name] is not None:
            arguments[name] = as_array(arguments[name], name, 2)
    require_known(function, arguments.get("options", {}), list(SearchOptions.__annotations__))
    cancellation = _core.Cancellation()
    task = Task(lambda: _core.compute(function, arguments, cancellation), cancellation.ask)
    return _built(task.run())


def _built(value: Any) -> Any:
    """`value`, with a dataclass in place of each dict that names one."""
    if isinstance(value, list):
        return [_built(item) for item in value]
    if isinstance(value, dict) and "" in value:
        kind = Computed._by_name[value.pop("")]
        return kind(**{name: _built(field) for name, field in value.items()})
    return value
