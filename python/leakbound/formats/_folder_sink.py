"""Writes a table as a folder of Parquet files, one for each combination of some columns.

Rows wait in a nameless file until the release has passed its checks. Each partition is then
written in turn, so neither memory nor the number of open files grows with the partitions.
"""

import contextlib
import os
import tempfile
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from leakbound._base._errors import Error, Option, refusal
from leakbound._base._paths import quoted, writing
from leakbound._core import FileKind
from leakbound._tables._protocols import Source
from leakbound.formats import _hive
from leakbound.formats._file_sink import file_sink
from leakbound.formats._regrouped import CodedRows
from leakbound.formats._staged_folder import FILE_NAME, StagedFolder

MOST_PARTITIONS = 10_000
_MOST_NAME_BYTES = 255
_SORTED_ROWS = 1 << 18


class FolderSink:
    """A `Sink`. The cells of `keys` are in the folders' names, and not in the files."""

    def __init__(self, path: str, keys: Sequence[str], like: Source | None) -> None:
        self._path = path
        self._keys = list(dict.fromkeys(keys))
        self._like = like
        self._folder = StagedFolder(path)
        self._spool: BinaryIO | None = None
        self._coded: CodedRows | None = None
        self._held: list[pa.RecordBatch] = []
        self._held_rows = 0
        # By the folder of each partition: where its batches lie in the spool, and their sizes.
        self._places: dict[str, list[tuple[int, int]]] = {}

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        """Check the keys against the columns that are published."""
        self._keys = list(dict.fromkeys(_published(key, schema.names) for key in self._keys))
        self._others = [name for name in schema.names if name not in self._keys]
        if not self._others:
            raise refusal(
                Option("partition-by"),
                " names every released column, and the files need at least one",
            )
        self._confidential = confidential
        with writing(self._path):
            self._spool = tempfile.TemporaryFile(dir=self._folder.parent)  # noqa: SIM115

    def write(self, batch: pa.RecordBatch) -> None:
        """Hold the rows until there are enough to sort."""
        self._held.append(batch)
        self._held_rows += batch.num_rows
        if self._held_rows >= _SORTED_ROWS:
            self._spool_held()

    def finish(self) -> None:
        """Write the files, in a hidden folder."""
        self._spool_held()
        staged = self._folder.create(self._confidential)
        # Any order that came from the rows would show in the files' times.
        for folder in sorted(self._places):
            file = os.path.join(staged, folder, FILE_NAME)
            try:
                with writing(self._path):
                    os.makedirs(os.path.dirname(file))
                    self._write_file(file, self._places[folder])
            except Error as error:
                # The hidden name is gone by the time that anyone reads this.
                error.args = (str(error).replace(quoted(file), quoted(self._path)),)
                raise
        self._close_spool()

    def commit(self) -> None:
        """Put the folder in place."""
        self._folder.commit()

    def abandon(self) -> None:
        """Delete all that was written."""
        self._close_spool()
        self._folder.abandon()

    def _close_spool(self) -> None:
        if self._spool is not None:
            with contextlib.suppress(OSError):
                self._spool.close()

    def _spool_held(self) -> None:
        assert self._spool is not None
        held, rows = self._held, self._held_rows
        self._held, self._held_rows = [], 0
        if rows == 0:
            return
        self._coded = self._coded or CodedRows(held[0].select(self._others))
        numbers = [self._coded.numbers(batch.select(self._others)) for batch in held]
        others = pa.Table.from_batches(numbers).combine_chunks().to_batches()[0]
        self._spooled_schema = others.schema
        keys = [_encoded([batch.column(key) for batch in held]) for key in self._keys]
        codes = [key.indices.to_numpy() for key in keys]
        # The sort is stable, so each partition keeps the order of its rows.
        order = np.lexsort(codes)
        changes = np.logical_or.reduce([np.diff(code[order]) != 0 for code in codes])
        for rows_of_one in np.split(order, np.flatnonzero(changes) + 1):
            places = self._places_of([key[rows_of_one[0]].as_py() for key in keys])
            message = others.take(rows_of_one).serialize()
            with writing(self._path):
                places.append((self._spool.tell(), self._spool.write(message)))

    def _places_of(self, cells: Sequence[object]) -> list[tuple[int, int]]:
        names = []
        for key, cell in zip(self._keys, cells, strict=True):
            names.append(_hive.folder_name(key, str(cell)))
            if len(names[-1].encode()) > _MOST_NAME_BYTES:
                raise refusal(
                    f"the label {quoted(str(cell))} of {quoted(key)} is too long for a folder's "
                    "name; give ",
                    Option("partition-by"),
                    " a column of shorter labels, such as the group",
                )
        places = self._places.setdefault(os.path.join(*names), [])
        if len(self._places) > MOST_PARTITIONS:
            raise refusal(
                Option("partition-by"),
                f" would make more than {MOST_PARTITIONS:,} folders; give it columns of fewer "
                "values",
            )
        return places

    def _write_file(self, path: str, places: Sequence[tuple[int, int]]) -> None:
        assert self._spool is not None
        assert self._coded is not None
        sink = file_sink(path, FileKind.PARQUET, self._confidential, self._like)
        try:
            for number, (offset, size) in enumerate(places):
                self._spool.seek(offset)
                message = pa.py_buffer(self._spool.read(size))
                batch = self._coded.labelled(
                    pa.ipc.read_record_batch(message, self._spooled_schema)
                )
                if number == 0:
                    sink.begin(batch.schema, self._confidential)
                sink.write(batch)
            sink.finish()
            sink.commit()
        except BaseException:
            sink.abandon()
            raise


def _published(key: str, names: Sequence[str]) -> str:
    alike = [name for name in names if name.casefold() == key.casefold()]
    if key in names or len(alike) == 1:
        return key if key in names else alike[0]
    raise refusal(
        Option("partition-by"),
        f" names {quoted(key)}, which is not released, and folder names would publish "
        f"it. The released columns are {', '.join(map(quoted, names))}",
    )


def _encoded(arrays: Sequence[pa.Array]) -> pa.DictionaryArray:
    if isinstance(arrays[0], pa.DictionaryArray):
        indices = pa.concat_arrays([array.indices for array in arrays])
        return pa.DictionaryArray.from_arrays(indices, arrays[0].dictionary)
    return pa.concat_arrays(arrays).dictionary_encode()
