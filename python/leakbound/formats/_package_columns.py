"""Gives a released column a type that Stata or SPSS has, and its codes and value labels back.

Only the labels of values that the column holds are given. Any other could name a value that was
pooled, or belong to a column that shares its list of labels and was left out.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from leakbound._tables._spelling import readable
from leakbound.formats._packages import Package
from leakbound.formats._variables import Code, Variable, code_text, plain

# Stata takes the integers above this for missing codes.
_LARGEST_INTEGER = 2_147_483_620
_MOST_LABEL_BYTES = {Package.STATA: 32_000, Package.SPSS: 120}
_MOST_LABELS = 65_536


class Column(NamedTuple):
    """Values as int32, double, text, a date or a time, and the labels of some of them."""

    values: pa.Array
    value_labels: Mapping[Code, str]
    is_as_read: bool
    """Whether its numbers are the input's own, so that the input's display format suits them."""


def column_for(package: Package, cells: pa.Array, variable: Variable) -> Column:
    """What to store for `cells`, which came from the column that `variable` describes."""
    if variable.cells and cells.type == pa.string():
        return _coded(package, cells, variable) or Column(cells.fill_null(""), {}, False)
    values = _storable(cells)
    labels = {
        code: variable.value_labels[code]
        for code in (values.unique().to_pylist() if variable.value_labels else ())
        if code in variable.value_labels and _can_label(package, code, variable.value_labels[code])
    }
    return Column(values, labels, values.type in (pa.int32(), pa.float64()))


def _coded(package: Package, cells: pa.Array, variable: Variable) -> Column | None:
    """None if the package cannot hold the labels, which are then better stored as text."""
    known = {plain(text): code for code, text in variable.cells.items()}
    has_text_codes = any(isinstance(code, str) for code in variable.cells)
    texts = sorted(cells.unique().drop_null().to_pylist())
    codes: dict[str, Code] = {}
    labels: dict[Code, str] = {}
    for text in texts:
        if (code := known.get(plain(text))) is not None:
            labels[code] = variable.value_labels[code]
        elif (code := text if has_text_codes else _number(text)) in variable.cells:
            continue
        if code is not None:
            codes[text] = code
    # A new value, such as a group of values, gets a code that means nothing in the input.
    new = [text for text in texts if text not in codes]
    if new and has_text_codes:
        return None
    if new:
        last = math.floor(max(map(float, [*variable.cells, *codes.values()])))
        for number, text in enumerate(new, last + 1):
            codes[text], labels[number] = number, text
    if (
        len(set(codes.values())) < len(codes)
        or len(labels) > _MOST_LABELS
        or not all(_can_label(package, code, label) for code, label in labels.items())
    ):
        return None
    stored = pa.array([codes[text] for text in texts], pa.string() if has_text_codes else "double")
    values = stored.take(pc.index_in(cells, pa.array(texts, pa.string())))
    if has_text_codes:
        return Column(values.fill_null(""), labels, False)
    with contextlib.suppress(pa.ArrowInvalid):
        values = _as_integers(values)
    return Column(values, labels, not new)


def _number(text: str) -> float | None:
    """The code without a label that `text` stands for, if any."""
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) and code_text(number) == text else None


def _can_label(package: Package, code: Code, label: str) -> bool:
    is_integer = not isinstance(code, str) and code % 1 == 0 and abs(code) <= _LARGEST_INTEGER
    fits = len(label.encode()) <= _MOST_LABEL_BYTES[package]
    return fits and (is_integer or package != Package.STATA)


def _as_integers(cells: pa.Array) -> pa.Array:
    integers = cells.cast(pa.int32())
    if (pc.max(pc.abs_checked(integers)).as_py() or 0) > _LARGEST_INTEGER:
        raise pa.ArrowInvalid("an integer is too large")
    return integers


def _storable(cells: pa.Array) -> pa.Array:
    """The same values in a type that both packages have, or else as text. No value is rounded."""
    kind = cells.type
    with contextlib.suppress(pa.ArrowInvalid):
        if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
            with contextlib.suppress(pa.ArrowInvalid):
                return _as_integers(cells)
            return cells.cast(pa.float64())
        if pa.types.is_floating(kind):
            # By way of text, the 32-bit 0.1 does not gain the digits of a double.
            doubles = cells if kind == pa.float64() else cells.cast(pa.string()).cast(pa.float64())
            if not pc.any(pc.is_inf(doubles)).as_py():
                return doubles
        elif pa.types.is_decimal(kind):
            distinct = cells.unique().drop_null().to_pylist()
            if all(Decimal(repr(float(number))) == number for number in distinct):
                return cells.cast(pa.string()).cast(pa.float64())
        elif pa.types.is_date(kind):
            return cells.cast(pa.date32())
        elif pa.types.is_time(kind):
            return cells.cast(pa.time32("ms"))
        elif pa.types.is_timestamp(kind) and kind.tz is None:
            return cells.cast(pa.timestamp("ms"))
    return readable(cells).cast(pa.string()).fill_null("")
