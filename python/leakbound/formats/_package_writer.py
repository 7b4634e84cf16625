"""Writes a table as a file of Stata or SPSS, through pyreadstat."""

from __future__ import annotations

import functools
import os
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyreadstat

from leakbound._base._errors import Error, InputError, Option, refusal
from leakbound._base._paths import cause_of, quoted
from leakbound._base._slow_import import load_pandas
from leakbound.formats._package_columns import column_for
from leakbound.formats._packages import Package
from leakbound.formats._variables import Variable

pd = load_pandas()

_COPY_BYTES = 1 << 18
_STATA_LABEL_CHARACTERS = 80
_SPSS_LABEL_BYTES = 255
_SPSS_TEXT_BYTES = 32_767
_ERRORS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError)
# Stata 14 was the first to hold Unicode, and all later versions read its files.
_WRITERS: dict[str, tuple[Package, Callable[..., None]]] = {
    ".dta": (Package.STATA, functools.partial(pyreadstat.write_dta, version=14)),
    ".sav": (Package.SPSS, functools.partial(pyreadstat.write_sav, row_compress=True)),
    ".zsav": (Package.SPSS, functools.partial(pyreadstat.write_sav, compress=True)),
}


def save(
    path: str, table: pa.Table, variables: Sequence[Variable], write: Callable[[bytes], None]
) -> None:
    """Give `write` the bytes of a file in the format that `path` names."""
    package, writer = _WRITERS[os.path.splitext(path)[1].lower()]
    _check_names(path, package, writer, table.column_names)
    frame, options = _frame_of(path, package, table, variables)
    folder = os.environ.get("TMPDIR") or "/tmp"
    try:
        # pyreadstat writes only to a path, and the output must have no name until it is committed.
        with tempfile.TemporaryFile(dir=folder) as file:
            writer(frame, f"/dev/fd/{file.fileno()}", **options)
            while chunk := file.read(_COPY_BYTES):
                write(chunk)
    except Error:
        raise
    except (OSError, *_ERRORS) as error:
        raise Error(
            f"cannot write {quoted(path)} by way of a temporary copy in {quoted(folder)}: "
            f"{cause_of(error)}; if that folder is full, set TMPDIR to another"
        ) from None


def _check_names(
    path: str, package: Package, writer: Callable[..., None], names: Sequence[str]
) -> None:
    """pyreadstat knows each package's rules, but does not always say which name breaks them."""
    seen = set()
    for name in names:
        key = name.casefold() if package == Package.SPSS else name
        try:
            if key in seen:
                raise pyreadstat.PyreadstatError("it is the name of another column")
            writer(pd.DataFrame({name: [0.0]}), os.devnull)
        except _ERRORS as error:
            raise refusal(
                f"cannot write {quoted(path)}: {package.value} does not allow a column to be "
                f"named {quoted(name)} ({cause_of(error)}). Give it another name with ",
                Option("rename"),
                ", or write another format",
            ) from None
        seen.add(key)


def _frame_of(
    path: str, package: Package, table: pa.Table, variables: Sequence[Variable]
) -> tuple[Any, dict[str, dict[str, Any]]]:
    """The data, and the keywords of pyreadstat that describe it."""
    series, labels, value_labels, displays, measures = {}, {}, {}, {}, {}
    for name, cells, variable in zip(table.column_names, table.columns, variables, strict=True):
        column = column_for(package, cells.combine_chunks(), variable)
        kind = column.values.type
        series[name] = _series_of(path, package, name, column.values)
        if variable.label and package == Package.STATA:
            labels[name] = variable.label[:_STATA_LABEL_CHARACTERS]
        elif variable.label:
            labels[name] = variable.label.encode()[:_SPSS_LABEL_BYTES].decode(errors="ignore")
        if column.value_labels:
            value_labels[name] = {
                int(code) if kind == pa.int32() else code: label
                for code, label in column.value_labels.items()
            }
        if column.is_as_read and variable.package == package and variable.display:
            displays[name] = variable.display
        elif kind == pa.int32() and package == Package.SPSS:
            displays[name] = "F11.0"
        if column.is_as_read and variable.measure in ("nominal", "ordinal", "scale"):
            measures[name] = variable.measure
    options: dict[str, dict[str, Any]] = {
        "column_labels": labels,
        "variable_value_labels": value_labels,
        "variable_format": displays,
    }
    if package == Package.SPSS:
        options["variable_measure"] = measures
    return pd.DataFrame(series), options


def _series_of(path: str, package: Package, name: str, values: pa.Array) -> Any:
    refused = f"cannot write {quoted(path)}: the column {quoted(name)} has"
    if values.type == pa.int32():
        return pd.Series(values.to_numpy(zero_copy_only=False), dtype="Int32")
    if values.type == pa.float64():
        return pd.Series(values.to_numpy(zero_copy_only=False))
    distinct = values.unique()
    try:
        objects = distinct.to_pylist()
    except (OverflowError, ValueError):
        raise InputError(f"{refused} a date beyond the years 1 to 9999") from None
    is_limited = values.type == pa.string() and package == Package.SPSS
    if is_limited and any(len(text.encode()) > _SPSS_TEXT_BYTES for text in objects):
        raise InputError(
            f"{refused} a cell of more than {_SPSS_TEXT_BYTES} bytes, which is the most that "
            "SPSS holds; write another format"
        )
    places = pc.index_in(values, distinct).to_numpy()
    return pd.Series(objects, dtype=object).take(places).reset_index(drop=True)
