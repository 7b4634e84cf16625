"""Reads the keyword `matrix`."""

from typing import Any

import numpy as np

from leakbound._base._errors import InputError
from leakbound._base._values import cell_text


def _labels(axis: str, labels: Any) -> list[list[str]]:
    texts = [
        [cell_text("matrix", part) for part in (label if isinstance(label, tuple) else [label])]
        for label in labels
    ]
    if len(set(map(tuple, texts))) < len(texts):
        raise InputError(f"two {axis} of the matrix have the same label")
    return texts


def refuse_totals(matrix: Any, name: str) -> None:
    """The margins of a crosstab or a pivot table would be read as one more value."""
    if not (hasattr(matrix, "index") and hasattr(matrix, "columns")):
        return
    try:
        entries = np.asarray(matrix, dtype=float)
    except (TypeError, ValueError):
        return
    for kind, labels, lines in (
        ("row", matrix.index, entries),
        ("column", matrix.columns, entries.T),
    ):
        if len(labels) < 3:
            continue
        last = labels[-1][0] if isinstance(labels[-1], tuple) else labels[-1]
        is_named = str(last).lower() in ("all", "total", "sum")
        if is_named and np.allclose(lines[:-1].sum(axis=0), lines[-1], rtol=1e-6, atol=0):
            raise InputError(
                f"the last {kind} of {name}, {last!r}, holds the totals of the others; leave the "
                "margins out"
            )


def read_matrix(matrix: Any) -> tuple[list[list[float]], list[list[str]], list[str]]:
    """The entries, and for a pandas frame the labels of its rows and of its columns."""
    if np.ma.is_masked(matrix):
        raise InputError("`matrix` has masked entries; fill them first")
    refuse_totals(matrix, "`matrix`")
    try:
        array = np.asarray(matrix)
        if array.dtype.kind == "O":
            array = array.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"`matrix` must be rows of numbers, all of one length: {error}") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(
            "`matrix` must be numbers in two dimensions, with a row for each secret value; it has "
            f"the shape {array.shape} and the type {array.dtype}"
        )
    # Through its shortest text, float32's 0.1 is 0.1 too.
    is_narrow = array.dtype.kind == "f" and array.dtype.itemsize < 8
    entries = (array.astype(str) if is_narrow else array).astype(float)
    if not (hasattr(matrix, "index") and hasattr(matrix, "columns")):
        return entries.tolist(), [], []
    columns = _labels("columns", matrix.columns)
    if any(len(label) > 1 for label in columns):
        raise InputError("a matrix has one useful column; for more, give a table of counts")
    return entries.tolist(), _labels("rows", matrix.index), [label[0] for label in columns]
