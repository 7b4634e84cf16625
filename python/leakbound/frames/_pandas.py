"""pandas frames, and what becomes of their index."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from leakbound._base._errors import InputError
from leakbound._tables._protocols import FrameSource
from leakbound._tables._spelling import in_style
from leakbound.frames._pandas_columns import to_arrow, to_objects, to_pandas


def _keeps_index(frame: pd.DataFrame) -> bool:
    index = frame.index
    return index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"


def _index_labels(frame: pd.DataFrame) -> list[Any]:
    """What `reset_index` would call the levels of an index that counts as columns."""
    names = [] if _keeps_index(frame) else frame.index.names
    unnamed = "index" if len(names) == 1 else "level_{}"
    return [unnamed.format(level) if name is None else name for level, name in enumerate(names)]


def pairing_warnings(table: pd.DataFrame, released: pd.DataFrame) -> list[str]:
    """Check that two frames' rows are in one order, as far as their indexes tell.

    An audit pairs rows by position, and rows that are paired wrongly seem to leak nothing.
    """
    ours, theirs = table.index, released.index
    is_comparable = len(ours) == len(theirs) and ours.nlevels == theirs.nlevels
    if not is_comparable or ours.equals(theirs):
        return []
    if not (theirs.isin(ours).all() and ours.isin(theirs).all()):
        return []
    cause = (
        "the frame and the released frame have the same index in different orders. Rows are "
        "paired by position, and wrong pairs seem to leak nothing. "
    )
    advice = "Give `released.loc[frame.index]` to pair them by index, or reset both indexes"
    # 0, 1, 2... may only say that the release was read from a file.
    if theirs.equals(pd.RangeIndex(len(theirs))):
        return [cause + advice]
    raise InputError(cause + advice)


class PandasSource(FrameSource):
    """A DataFrame. An index that is not just unnamed integers counts as its last columns.

    Args:
        frame: The rows.
        name: For messages.
        order: The positions of the rows in the order to read them, if not their own.
    """

    def __init__(self, frame: pd.DataFrame, name: str, order: Any = None) -> None:
        self.name = name
        self._frame = frame
        self._order = order
        self._labels: list[Any] = list(frame.columns)
        self._levels: list[int] = []
        for level, label in enumerate(_index_labels(frame)):
            # set_index(drop=False) leaves a column of that name, which is then the one meant.
            if label not in self._labels:
                self._labels.append(label)
                self._levels.append(level)
        self.columns = [str(label) for label in self._labels]
        self._converted: dict[int, Any] = {}

    def _column(self, position: int) -> Any:
        width = self._frame.shape[1]
        if position < width:
            return self._frame.iloc[:, position]
        return self._frame.index.get_level_values(self._levels[position - width])

    def _in_arrow(self, position: int) -> Any:
        if position not in self._converted:
            self._converted[position] = to_arrow(self._column(position))
        return self._converted[position]

    def _type(self, position: int) -> pa.DataType:
        dtype = self._column(position).dtype
        if isinstance(dtype, pd.ArrowDtype):
            return dtype.pyarrow_dtype
        if dtype.kind == "M":
            return pa.array(self._column(position).array[:0]).type
        kind = self._in_arrow(position).type
        is_factorized = pa.types.is_dictionary(kind) and not isinstance(dtype, pd.CategoricalDtype)
        return kind.value_type if is_factorized else kind

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Convert the columns, each once. Numbers and text that Arrow holds are not copied."""
        table = pa.table([self._in_arrow(p) for p in positions], names=list(map(str, positions)))
        table = table if self._order is None else table.take(self._order)
        return [in_style(batch, "pandas") for batch in table.to_batches()]

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """Give the types that the columns have in Arrow."""
        return pa.schema([(str(position), self._type(position)) for position in positions])

    def rows_by_index(self) -> PandasSource | None:
        """The rows in the order of an index that will be kept, unless they are so already."""
        index = self._frame.index
        if not _keeps_index(self._frame) or index.is_monotonic_increasing:
            return None
        source = PandasSource(self._frame, self.name, index.argsort(kind="stable"))
        source._converted = self._converted
        return source

    @property
    def index_columns(self) -> list[str]:
        """The names under which the levels of the index, or columns of their names, are read."""
        return [str(label) for label in _index_labels(self._frame)]

    def with_ranked_index(self) -> pd.DataFrame:
        """The same columns, and integers in the order of the index, which a release checks."""
        try:
            ranks = pd.factorize(self._frame.index, sort=True)[0]
        except TypeError:
            ranks = pd.factorize(self._frame.index)[0]
        ranked = self._frame.set_axis(ranks)
        for position in range(self._frame.shape[1], len(self._labels)):
            ranked[self._labels[position]] = self._column(position).array
        return ranked

    def frame_of(
        self, table: pa.Table, origins: Sequence[int | None], in_order: bool
    ) -> pd.DataFrame:
        """Make a DataFrame. Rows that have moved get a new index: the old would put them back."""
        columns = {}
        for name, column, origin in zip(table.column_names, table.columns, origins, strict=True):
            if origin is None:
                columns[name] = column.to_pandas()
                continue
            label = self._labels[origin]
            is_same = name == self.columns[origin] and not isinstance(label, tuple)
            own = self._column(origin)
            columns[label if is_same else name] = (
                to_objects(column, own, self._in_arrow(origin))
                if pd.api.types.is_object_dtype(own.dtype)
                else to_pandas(column, own.dtype, self._type(origin))
            )
        frame = pd.DataFrame(columns, copy=False)
        if in_order and _keeps_index(self._frame):
            # A view, as a slice's index is, would hold on to the rows that were cut off.
            frame.index = self._frame.index.copy(deep=True)
        return frame
