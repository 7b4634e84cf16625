"""pyarrow's own kinds of table, and any other Arrow stream."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from leakbound._tables._protocols import FrameSource


class TableSource(FrameSource):
    """A Table, a RecordBatch or a stream. A stream may not come twice, so its batches are held."""

    def __init__(self, data: Any, name: str) -> None:
        self.name = name
        self._kind = type(data)
        if isinstance(data, pa.Table | pa.RecordBatch):
            self._table = pa.table(data)
        elif isinstance(data, pa.RecordBatchReader):
            self._table = data.read_all()
        else:
            try:
                reader = pa.RecordBatchReader.from_stream(data)
            except pa.ArrowInvalid as error:
                raise TypeError(
                    f"a table must have columns, but this {type(data).__name__} is a single one"
                ) from error
            self._table = reader.read_all()
        self.columns = self._table.column_names

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Give the columns without a copy."""
        return self._table.select(positions).to_batches()  # type: ignore[no-any-return]

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """Give the columns' own types."""
        return self._table.select(positions).schema

    def frame_of(self, table: pa.Table, origins: Sequence[int | None], in_order: bool) -> Any:
        """Make a RecordBatch or a reader if one came in, and else a Table."""
        if issubclass(self._kind, pa.RecordBatch):
            columns = [column.combine_chunks() for column in table.columns]
            return pa.record_batch(columns, schema=table.schema)
        return table.to_reader() if issubclass(self._kind, pa.RecordBatchReader) else table


class DatasetSource(FrameSource):
    """A Dataset, which is scanned anew for each pass."""

    def __init__(self, dataset: Any, name: str) -> None:
        self.name = name
        self.columns = dataset.schema.names
        self._dataset = dataset

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Scan the columns, reading little ahead."""
        names = [self.columns[position] for position in positions]
        yield from self._dataset.to_batches(columns=names, batch_readahead=2, fragment_readahead=1)

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """Give the columns' own types."""
        return pa.schema([self._dataset.schema.field(position) for position in positions])

    def parts(self) -> list[tuple[int, int]]:
        """The rows and the folder of each file, which can follow the secret as row order can."""
        try:
            files = [file for file in self._dataset.get_fragments() if hasattr(file, "path")]
        except ValueError:
            return []  # A filtered dataset does not tell. The order of its rows is still checked.
        folders: dict[str, int] = {}
        return [
            (file.count_rows(), folders.setdefault(posixpath.dirname(file.path), len(folders)))
            for file in files
        ]

    def frame_of(self, table: pa.Table, origins: Sequence[int | None], in_order: bool) -> Any:
        """Make a Dataset in memory."""
        import pyarrow.dataset

        return pyarrow.dataset.dataset(table)
