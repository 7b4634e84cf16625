"""A table of Stata, SPSS or SAS, with value labels in place of codes and dates in place of days."""

from __future__ import annotations

import dataclasses
import os
import threading
import weakref
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import pyarrow as pa

from leakbound._base._errors import InputError
from leakbound._base._paths import cause_of, input_name, quoted, temporary_copy
from leakbound._tables._column_uses import ColumnUses
from leakbound.formats._package_dates import conversion_for
from leakbound.formats._package_file import PackageFile
from leakbound.formats._packages import Package
from leakbound.formats._variables import Code, Variable, cells_as_used, cells_for, code_text

_BATCH_ROWS = 1 << 16


class _Decoded:
    """Some columns, kept in a nameless file, since decoding is slow and a command makes passes."""

    def __init__(self, path: str, file: PackageFile, positions: Sequence[int]) -> None:
        self.positions = list(positions)
        self._schema = pa.schema(map(file.schema.field, positions))
        self._extents: list[tuple[int, int]] = []
        variables = [file.variable(position) for position in positions]
        used: list[set[Code]] = [set() for _ in positions]
        with temporary_copy(path) as self._copy:
            for chunk in file.read(positions):
                for variable, codes, array in zip(variables, used, chunk.columns, strict=True):
                    # Beyond so many codes, it is certain that most of them have no label.
                    enough = 2 * len(variable.value_labels) + 1
                    if variable.value_labels and len(codes) < enough:
                        codes.update(array.unique().drop_null()[:enough].to_pylist())
                for first in range(0, chunk.num_rows, _BATCH_ROWS):
                    data = chunk.slice(first, _BATCH_ROWS).serialize()
                    self._extents.append((len(data), self._copy.tell()))
                    self._copy.write(data)
        weakref.finalize(self, self._copy.close)
        self.variables = {
            position: dataclasses.replace(variable, cells=cells_for(variable.value_labels, codes))
            for position, variable, codes in zip(positions, variables, used, strict=True)
        }

    def read(self, positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
        """The stored values of some of its columns."""
        for extent in self._extents:
            data = pa.py_buffer(os.pread(self._copy.fileno(), *extent))
            batch = pa.ipc.read_record_batch(data, self._schema)
            yield batch.select([self.positions.index(position) for position in positions])


class PackageTable:
    """A `Source` for the file at `path`, or else for the `copy` of it, which this takes over."""

    def __init__(
        self, path: str, package: Package, copy: BinaryIO | None, encoding: str | None
    ) -> None:
        self.name = path
        #: The one that the command was given, which the core must then not refuse.
        self.encoding = encoding
        self._package = package
        self._file = PackageFile(path, package, copy, encoding)
        self._decoded: list[_Decoded] = []
        self._lock = threading.Lock()
        self.columns: Sequence[str] = self._file.schema.names
        #: What the command expects decides between codes and labels.
        self.uses = ColumnUses({})

    def variables(self, positions: Sequence[int]) -> list[Variable]:
        """What a file of these columns should say about them."""
        if not positions:
            return []
        decoded = self._holding(positions)
        variables = []
        for position in positions:
            name = self.uses.name_of(position, self.columns[position])
            cells = cells_as_used(decoded.variables[position], name, self.uses)
            variables.append(dataclasses.replace(decoded.variables[position], cells=cells))
        return variables

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """The types of the cells. Value labels are text."""
        fields = []
        for position, variable in zip(positions, self.variables(positions), strict=True):
            field = self._file.schema.field(position)
            kind = self._cells(position, variable, pa.array([], field.type)).type
            fields.append(field.with_type(getattr(kind, "value_type", kind)))
        return pa.schema(fields)

    def read(self, positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
        """Every row."""
        variables = self.variables(positions)
        # With no column to read, the first one says how many rows there are.
        for batch in self._holding(positions or [0]).read(positions):
            arrays = list(map(self._cells, positions, variables, batch.columns))
            yield pa.record_batch(arrays, names=batch.schema.names) if arrays else batch

    def _holding(self, positions: Sequence[int]) -> _Decoded:
        with self._lock:
            for decoded in self._decoded:
                if set(positions) <= set(decoded.positions):
                    return decoded
            self._decoded.append(_Decoded(self.name, self._file, sorted(set(positions))))
            return self._decoded[-1]

    def _cells(self, position: int, variable: Variable, stored: pa.Array) -> pa.Array:
        convert = conversion_for(self._package, variable.display or "")
        if convert is not None and stored.type != pa.string():
            try:
                return convert(stored.cast(pa.float64()))
            except (pa.ArrowInvalid, OverflowError, ValueError) as error:
                raise InputError(
                    f"the column {quoted(self.columns[position])} of {input_name(self.name)} has "
                    f"the format of a date, and a value that is none ({cause_of(error)})"
                ) from None
        if not variable.cells:
            return stored
        coded = stored.dictionary_encode()
        texts = [
            variable.cells.get(code) or code_text(code) for code in coded.dictionary.to_pylist()
        ]
        return pa.DictionaryArray.from_arrays(coded.indices, pa.array(texts, pa.string()))
