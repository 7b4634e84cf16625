"""A pandas column as Arrow, and back in the dtype that it had."""

from __future__ import annotations

import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from leakbound._tables._spelling import is_text

_OBJECT_TYPES = {
    str: pa.large_string(),
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    datetime.date: pa.date32(),
}


def _from_objects(values: Any) -> pa.Array:
    """Objects of one simple type keep it. Any others become text, as in `to_csv`."""
    if pd.api.types.infer_dtype(values) == "string":
        return pa.array(values, pa.large_string(), from_pandas=True)
    missing = pd.isna(values)
    kinds = set(map(type, values[~missing])) or {str}
    if len(kinds) == 1 and (kind := _OBJECT_TYPES.get(kinds.pop())) is not None:
        try:
            return pa.array(values, kind, mask=missing)
        except OverflowError:
            pass
    return pa.array(np.frompyfunc(str, 1, 1)(values), pa.large_string(), mask=missing)


def _is_plain(dtype: Any) -> bool:
    """Whether the core spells it as `to_csv` does."""
    if isinstance(dtype, pd.ArrowDtype):
        return pa.types.is_date(dtype.pyarrow_dtype) or not pa.types.is_temporal(
            dtype.pyarrow_dtype
        )
    is_number = dtype.kind in "biu" or (dtype.kind == "f" and dtype.itemsize in (4, 8))
    return is_number or isinstance(dtype, pd.StringDtype)


def to_arrow(column: Any) -> Any:
    """Convert a Series or an Index, to an Array or a ChunkedArray."""
    dtype = column.dtype
    if isinstance(dtype, pd.SparseDtype):
        return to_arrow(pd.Series(column.to_numpy()))
    if isinstance(dtype, pd.CategoricalDtype):
        codes, values = column.array.codes, to_arrow(dtype.categories)
    elif _is_plain(dtype):
        is_swapped = isinstance(dtype, np.dtype) and not dtype.isnative
        return pa.array(column.astype(dtype.newbyteorder("=")) if is_swapped else column)
    elif pd.api.types.is_object_dtype(dtype):
        return _from_objects(column.to_numpy())
    elif dtype == np.float16:
        text = column.to_numpy().astype(str).astype(object)
        return pa.array(text, pa.large_string(), mask=np.asarray(pd.isna(column)))
    else:
        # Times, periods and the like. pandas spells them by looking at all of them together.
        codes, uniques = pd.factorize(column)
        # In pandas 2, astype(str) spells Arrow's times in another way than to_csv does.
        text = map(str, uniques) if isinstance(dtype, pd.ArrowDtype) else uniques.astype(str)
        values = pa.array(list(text), pa.large_string())
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    is_ordered = bool(getattr(dtype, "ordered", False))
    return pa.DictionaryArray.from_arrays(codes, values, mask=codes < 0, ordered=is_ordered)


def to_objects(column: pa.ChunkedArray, own: Any, own_in_arrow: Any) -> Any:
    """Objects that went out as text are looked up in `own`, and come back if all are found."""
    is_lost = is_text(own_in_arrow.type) and pd.api.types.infer_dtype(own) != "string"
    places = pc.index_in(column, own_in_arrow) if is_lost else None
    if places is not None and pc.all(pc.or_(places.is_valid(), column.is_null())).as_py():
        values = own.to_numpy()[places.fill_null(0).to_numpy()]
    else:
        values = column.to_pandas(integer_object_nulls=True).to_numpy(dtype=object, copy=True)
    values[column.is_null().to_numpy()] = None
    return pd.Series(values, dtype=object)


def _to_categorical(column: pa.ChunkedArray, dtype: Any) -> Any:
    codes, labels = column.chunk(0).indices, column.chunk(0).dictionary
    own = to_arrow(pd.Series(pd.Categorical([], dtype=dtype))).dictionary
    places = pc.index_in(labels, own) if own.type == labels.type else pa.nulls(1)
    # The source's own objects, such as intervals, where each label is the text of one.
    categories = labels.to_pandas() if places.null_count else dtype.categories[places.to_numpy()]
    whole = codes.cast(pa.int32()).fill_null(-1).to_numpy()
    return pd.Series(pd.Categorical.from_codes(whole, categories, ordered=column.type.ordered))


def _from_text(column: pa.ChunkedArray, dtype: Any) -> Any:
    """Read back the periods and durations that went out as text, if that is exact."""
    text = column.to_pandas()
    try:
        values = text.astype(dtype)
    except (TypeError, ValueError):
        return text
    # pandas 2 spells a null "NaT".
    again = values.astype(str).where(values.notna(), "")
    return values if again.equals(text.fillna("")) else text


def to_pandas(column: pa.ChunkedArray, dtype: Any, kind: pa.DataType) -> Any:
    """Give a column the `dtype` of its origin, if it has that origin's Arrow type, `kind`."""
    if pa.types.is_dictionary(column.type) and isinstance(dtype, pd.CategoricalDtype):
        return _to_categorical(column, dtype)
    if isinstance(dtype, pd.ArrowDtype):
        return pd.Series(pd.arrays.ArrowExtensionArray(column))
    if column.type != kind:
        return column.to_pandas()
    if is_text(kind) and not isinstance(dtype, pd.StringDtype):
        return _from_text(column, dtype)
    if hasattr(dtype, "__from_arrow__"):
        return pd.Series(dtype.__from_arrow__(column))
    if column.null_count > 0 and dtype.kind in "biu":
        # NumPy has no null for them.
        return pd.Series(pd.array(np.empty(0, dtype.type)).dtype.__from_arrow__(column))
    return column.to_pandas().astype(dtype)
