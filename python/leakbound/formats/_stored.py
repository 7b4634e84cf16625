"""A table that is stored as Parquet or Arrow IPC, in one file or in a folder of them."""

from __future__ import annotations

import contextlib
import os
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import pyarrow as pa

from leakbound._base._errors import InputError
from leakbound._base._paths import cause_of, input_name, kind_of_file, quoted
from leakbound._core import FileKind
from leakbound._tables._durations import DurationText
from leakbound._tables._marked import Marked, as_marked, marked_text, marked_type
from leakbound._tables._spelling import is_text, readable
from leakbound.formats import _hive, _ipc, _parquet
from leakbound.formats._table_logs import require_no_deleted_rows

# A column's name, and how many earlier columns have that name too.
_Column = tuple[str, int]
_CODED_TEXT = pa.dictionary(pa.int32(), pa.string())
_UNITS = ["s", "ms", "us", "ns"]


class _Layout:
    """The columns of a file. Most files of a folder share one."""

    def __init__(self, schema: pa.Schema) -> None:
        self.schema = schema
        self.positions: dict[_Column, int] = {}
        seen: Counter[str] = Counter()
        for position, name in enumerate(schema.names):
            self.positions[name, seen[name]] = position
            seen[name] += 1


class _File:
    """One file, which is open only while it is read."""

    def __init__(
        self, name: str, path: str, kind: FileKind, keys: _hive.Keys, known: _Layout | None = None
    ) -> None:
        self.name = name
        self.keys = keys
        self._path = path
        self._format = _parquet if kind == FileKind.PARQUET else _ipc
        self._version: tuple[int, ...] | None = None
        self.rows: int | None
        with self._opened() as file:
            schema, self.rows = self._format.describe(file)
            schema = pa.schema((field.name, marked_type(field)) for field in schema)
            self.layout = known if known and known.schema.equals(schema) else _Layout(schema)

    def type_of(self, column: _Column) -> pa.DataType | None:
        """None when it has no such column. What the file holds comes before its folder's name."""
        if column in self.layout.positions:
            return self.layout.schema.field(self.layout.positions[column]).type
        return pa.string() if column[1] == 0 and column[0] in self.keys else None

    def read(self, columns: Sequence[_Column]) -> Iterator[list[pa.Array]]:
        """The arrays of each batch."""
        held = self.layout.positions
        # With no column to read, the first one says how many rows there are.
        positions = sorted(held[column] for column in columns if column in held) or [0]
        rows = 0
        with self._opened() as file:
            for batch in self._format.read(file, positions):
                self._require_unchanged()
                rows += batch.num_rows
                yield [
                    as_marked(batch.column(positions.index(held[column])), self.type_of(column))
                    if column in held
                    else _repeated(self.keys[column[0]], batch.num_rows)
                    for column in columns
                ]
            self._require_unchanged()
            if self.rows not in (None, rows):
                raise ValueError(f"it has {rows} rows, and says that it has {self.rows}")
        self.rows = rows

    def count_rows(self) -> int:
        """Read the file, if nothing else has told."""
        if self.rows is None:
            return sum(len(arrays[0]) for arrays in self.read([next(iter(self.layout.positions))]))
        return self.rows

    @contextlib.contextmanager
    def _opened(self) -> Iterator[pa.NativeFile]:
        try:
            self._require_unchanged()
            with pa.OSFile(os.fsencode(os.path.join(".", self._path))) as file:
                self._require_unchanged()
                yield file
        except (InputError, MemoryError):
            raise
        except (OSError, ValueError, IndexError, RuntimeError, pa.ArrowException) as error:
            raise InputError(self._failure(error)) from None

    def _require_unchanged(self) -> None:
        status = os.stat(self._path)
        version = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if self._version not in (None, version):
            raise InputError(f"{input_name(self.name)} changed while it was being read")
        self._version = version

    def _failure(self, error: Exception) -> str:
        if isinstance(error, OSError) and error.errno:
            return f"cannot read {input_name(self.name)}: {cause_of(error)}"
        if isinstance(error, NotImplementedError) or "Not yet implemented" in str(error):
            return (
                f"cannot read {input_name(self.name)}: it uses a part of {self._format.NAME} that "
                f"pyarrow lacks ({cause_of(error)}). Export it again with the default settings"
            )
        return (
            f"cannot read {input_name(self.name)} as {self._format.NAME} ({cause_of(error)}). "
            "It may be damaged or cut short; copy or export it again"
        )


class StoredTable:
    """A `Source`. The files of a folder may order their columns, and type them, differently."""

    def __init__(self, name: str, files: Sequence[_File]) -> None:
        self.name = name
        # A file without rows often has no types either.
        self._files = [file for file in files if file.rows != 0] or files[:1]
        layouts = dict.fromkeys(file.layout for file in self._files)
        held = [column for layout in layouts for column in layout.positions]
        keys = [(key, 0) for file in self._files for key in file.keys]
        self._columns = list(dict.fromkeys(held + keys))
        self.columns: Sequence[str] = [name for name, _ in self._columns]

    @classmethod
    def of_file(cls, path: str, kind: FileKind, copy: BinaryIO | None) -> StoredTable:
        """Read `path`, or else the `copy` of it, which this takes over."""
        if copy is None:
            require_no_deleted_rows(path)
            return cls(path, [_File(path, path, kind, {})])
        with contextlib.ExitStack() as on_failure:
            on_failure.enter_context(copy)
            table = cls(path, [_File(path, f"/dev/fd/{copy.fileno()}", kind, {})])
            weakref.finalize(table, on_failure.pop_all().close)
        return table

    @classmethod
    def of_folder(cls, folder: str) -> StoredTable:
        """Read every file under `folder` but the hidden ones."""
        files: list[_File] = []
        for path, keys in _hive.files_in(folder):
            try:
                kind = kind_of_file(path)
            except OSError as error:
                raise InputError(f"cannot read {quoted(path)}: {cause_of(error)}") from None
            if kind not in (FileKind.PARQUET, FileKind.ARROW_FILE, FileKind.ARROW_STREAM):
                raise InputError(
                    f"{quoted(folder)} is a directory, and {quoted(path)} in it is neither Parquet "
                    "nor Arrow IPC. Name one file; or, if that one holds no rows of the table, "
                    "move it or begin its name with _"
                )
            files.append(_File(path, path, kind, keys, files[-1].layout if files else None))
        if not files:
            raise InputError(f"{quoted(folder)} is a directory with no Parquet file in it")
        return cls(folder, files)

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """The type that the files agree on, or else text. None of their metadata is in it."""
        return pa.schema(
            (self.columns[position], self._type_of(self._columns[position]))
            for position in positions
        )

    def read(self, positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
        """The rows of each file in turn."""
        columns = [self._columns[position] for position in positions]
        self._require(columns)
        names = [name for name, _ in columns]
        types = None
        for file in self._files:
            for arrays in file.read(columns):
                types = types or list(map(_type_to_read, arrays, self.schema(positions).types))
                try:
                    batch = pa.record_batch(list(map(_as_type, arrays, types)), names=names)
                except pa.ArrowException as error:
                    raise InputError(
                        f"a column of {quoted(file.name)} has another type than in other files of "
                        f"{quoted(self.name)}, and cannot be read as text ({cause_of(error)})"
                    ) from None
                yield batch

    def parts(self) -> list[tuple[int, int]]:
        """The rows of each file, and the number of its folder."""
        if len(self._files) == 1:
            return []
        folders: dict[str, int] = {}
        return [
            (file.count_rows(), folders.setdefault(os.path.dirname(file.name), len(folders)))
            for file in self._files
        ]

    def _require(self, columns: Sequence[_Column]) -> None:
        """Filling the gap with empty cells would hide a column that was only renamed."""
        for column in columns:
            for file in self._files:
                if file.type_of(column) is None:
                    raise InputError(
                        f"{quoted(file.name)} lacks the column {quoted(column[0])}, which other "
                        f"files of {quoted(self.name)} have. Add it there, empty if need be"
                    )

    def _type_of(self, column: _Column) -> pa.DataType:
        types = {file.type_of(column) for file in self._files} - {None, pa.null()}
        if len(types) <= 1:
            return next(iter(types), pa.null())
        if all(pa.types.is_integer(kind) and kind != pa.uint64() for kind in types):
            return pa.int64()
        if all(map(pa.types.is_duration, types)):
            return pa.duration(max((kind.unit for kind in types if kind), key=_UNITS.index))
        return pa.string()


def _repeated(cell: str | None, rows: int) -> pa.Array:
    zeros = pa.Array.from_buffers(pa.int32(), rows, [None, pa.py_buffer(bytes(4 * rows))])
    return pa.DictionaryArray.from_arrays(zeros, pa.array([cell or ""]), safe=False)


def _type_to_read(first: pa.Array, agreed: pa.DataType) -> pa.DataType:
    """Text that comes as a dictionary stays one, which the core counts faster."""
    return _CODED_TEXT if is_text(agreed) and pa.types.is_dictionary(first.type) else agreed


def _as_type(array: pa.Array, wanted: pa.DataType) -> pa.Array:
    if array.type == wanted:
        return array
    if array.type == pa.null():
        return pa.nulls(len(array), wanted)
    if isinstance(array.type, Marked):
        array = marked_text(array)
    elif pa.types.is_duration(array.type):
        if pa.types.is_duration(wanted):
            return array.cast(wanted)
        array = DurationText([array])(array)
    if wanted == _CODED_TEXT:
        return readable(array).cast(pa.string()).dictionary_encode()
    return readable(array).cast(wanted)
