"""Writes a file of Stata or SPSS, or a workbook. Their libraries need the whole table at once."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

import pyarrow as pa

from leakbound import _core
from leakbound._tables._protocols import Sink, Source
from leakbound._tables._typed import TypedSink, origins_of
from leakbound.formats._file_sink import TypedByName, require_one_file
from leakbound.formats._variables import Variable

_Save = Callable[[str, pa.Table, Sequence[Variable], Callable[[bytes], None]], None]


def whole_file_sink(path: str, private: bool, like: Source | None) -> Sink:
    """A sink for `path`, whose columns get back the types and labels that they have in `like`."""
    require_one_file(path, private)
    if path.lower().endswith(".xlsx"):
        from leakbound.formats import _workbook_writer

        file = _WholeFile(path, private, _workbook_writer.save, _workbook_writer.MOST_ROWS)
    else:
        from leakbound.formats import _package_writer

        file = _WholeFile(path, private, _package_writer.save, None)
    return _Described(file, like)


class _Described(TypedByName):
    """Tells the file what the input says about the columns that are written, and no others."""

    def __init__(self, file: _WholeFile, like: Source | None) -> None:
        super().__init__(TypedSink(file, like, categoricals=False), like)
        self._file = file
        self._like = like
        self.staged_file = file.staged_file

    def _start(self, schema: pa.Schema) -> None:
        super()._start(schema)
        origins = origins_of(schema)
        positions = sorted({origin for origin in origins if origin is not None})
        known: dict[int | None, Variable] = {}
        if describe := getattr(self._like, "variables", None):
            known = dict(zip(positions, describe(positions), strict=True))
        self._file.variables = [known.get(origin, Variable()) for origin in origins]


class _WholeFile:
    def __init__(self, path: str, private: bool, save: _Save, most_rows: int | None) -> None:
        self.variables: Sequence[Variable] = ()
        self._path = path
        self._private = private
        self._save = save
        self._most_rows = most_rows
        self._rows = 0
        self._batches: list[pa.RecordBatch] = []
        self._file: _core.OutputFile | None = None

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        self._file = _core.OutputFile(os.fsencode(self._path), self._private or confidential)

    def write(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch)
        self._rows += batch.num_rows
        if self._most_rows is not None and self._rows > self._most_rows:
            self.finish()  # The writer refuses so many rows, so there is no use in holding more.

    def finish(self) -> None:
        table, self._batches = pa.Table.from_batches(self._batches), []
        self._save(self._path, table, self.variables, self.staged_file().write)
        self.staged_file().finish()

    def commit(self) -> None:
        self.staged_file().commit()

    def abandon(self) -> None:
        self._file, self._batches = None, []

    def staged_file(self) -> _core.OutputFile:
        assert self._file is not None
        return self._file
