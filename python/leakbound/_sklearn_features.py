"""Turns what scikit-learn passes around, frames and arrays, into tables with named columns."""

import sys
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.utils import check_array

from leakbound._base._errors import InputError
from leakbound.frames._kinds import is_frame, is_of, source_of


def is_table(data: object) -> bool:
    """Whether it is a frame with a known number of rows and columns."""
    return is_frame(data) and len(getattr(data, "shape", ())) == 2


def checked(data: Any) -> Any:
    """A frame as it is, and anything else as an array. A query cannot be split into folds."""
    # A Series is an Arrow stream only since pandas 3.
    if not is_frame(data) and not is_of(data, "pandas", "Series"):
        return checked_array(data)
    if isinstance(data, pa.RecordBatch):
        return pa.table(data)  # scikit-learn finds no names in a batch.
    if (
        is_of(data, "pandas", "DataFrame")
        or is_of(data, "polars", "DataFrame")
        or isinstance(data, pa.Table)
    ):
        return data
    raise TypeError(
        "X must be an array, or a table in memory of pandas, Polars or pyarrow, not "
        f"{type(data).__name__}; make one with its collect(), df(), to_frame() or to_table()"
    )


def has_names(data: Any) -> bool:
    """Whether it is a frame whose columns have names, as scikit-learn counts them."""
    return is_table(data) and not (
        is_of(data, "pandas", "DataFrame")
        and not all(isinstance(name, str) for name in data.columns)
    )


def checked_array(data: object, *, ensure_2d: bool = True) -> Any:
    """An array of any type, where NaN and None are values like the rest."""
    # NumPy would turn the numbers of a mixed list into text, and its None into "None".
    dtype = object if isinstance(data, list | tuple) else None
    return check_array(data, dtype=dtype, ensure_all_finite=False, ensure_2d=ensure_2d)


def _column(values: Any) -> pa.Array:
    try:
        column = pa.array(values, from_pandas=True)
        if not pa.types.is_nested(column.type):
            return column
    except (pa.ArrowException, OverflowError):
        pass
    is_missing = np.frompyfunc(lambda cell: cell is None or cell != cell, 1, 1)(values)
    return pa.array(values.astype(str), mask=is_missing.astype(bool))


def named(data: Any, names: Sequence[str]) -> Any:
    """A table of the columns of an array or a frame, in order, under these names."""
    if is_of(data, "pandas", "DataFrame"):
        return data.set_axis(names, axis="columns")
    if is_of(data, "polars", "DataFrame"):
        return data.rename(dict(zip(data.columns, names, strict=True)))
    if is_table(data):
        return pa.table(data).rename_columns(names)
    return pa.table([_column(values) for values in data.T], names=names)


def with_labels(table: Any, y: object, called: str = "y") -> tuple[Any, list[str]]:
    """`table` with a column for each of y's, matched by position, and those columns' names."""
    labels = checked_array(y, ensure_2d=False)
    if len(labels) != table.shape[0]:
        raise InputError(f"X has {table.shape[0]} rows, but y has {len(labels)}")
    labels = labels.reshape(len(labels), -1)
    is_pandas, is_polars = is_of(table, "pandas", "DataFrame"), is_of(table, "polars", "DataFrame")
    if not is_pandas and not is_polars:
        table = pa.table(table)
    taken = set(table.columns if is_pandas or is_polars else table.column_names)
    taken |= set(table.index.names if is_pandas else ())
    names = []
    for position, values in enumerate(labels.T):
        name = called if labels.shape[1] == 1 else f"{called}{position}"
        while name in taken:
            name += "_"
        names.append(name)
        if is_pandas:
            table = table.assign(**{name: values})
        elif is_polars:
            table = table.with_columns(sys.modules["polars"].Series(name, _column(values)))
        else:
            table = table.append_column(name, _column(values))
    return table, names


def pandas_source(table: Any) -> Any:
    """The source of a pandas frame, and None for any other table."""
    return source_of(table) if is_of(table, "pandas", "DataFrame") else None


def own_copy(index: Any) -> Any:
    """A pandas index that holds no label but those of its rows, as a view or a category can."""
    pd = sys.modules["pandas"]
    if isinstance(index, pd.MultiIndex):
        levels = [own_copy(index.get_level_values(level)) for level in range(index.nlevels)]
        return pd.MultiIndex.from_arrays(levels)
    is_categorical = isinstance(index, pd.CategoricalIndex)
    return (index.remove_unused_categories() if is_categorical else index).copy(deep=True)


def array_of(table: pa.Table) -> Any:
    """A matrix of numbers if every column has them, and else of objects."""
    columns = [column.to_numpy() for column in table.columns]
    is_numeric = all(column.dtype.kind in "biuf" for column in columns)
    return np.column_stack(columns if is_numeric else [c.astype(object) for c in columns])


def by_name(columns: Any, names: Sequence[str]) -> Any:
    """A column, a list of them or a dict by column, with names in place of positions."""
    if isinstance(columns, Mapping):
        return {by_name(column, names): setting for column, setting in columns.items()}
    if isinstance(columns, bool | np.bool_):
        raise InputError("columns are given by name or by position, not by True and False")
    if isinstance(columns, Integral):
        if not -len(names) <= int(columns) < len(names):
            raise InputError(
                f"X has {len(names)} feature(s), so it has no column {columns}; positions count "
                "from 0"
            )
        return names[int(columns)]
    if columns is None or isinstance(columns, str):
        return columns
    return [by_name(column, names) for column in columns]
