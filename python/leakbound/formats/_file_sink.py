"""Writes a table as one Parquet or Arrow IPC file, whole or not at all."""

import contextlib
import itertools
import os
import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa

from leakbound import _core
from leakbound._base._errors import InputError, Option, refusal
from leakbound._base._paths import quoted
from leakbound._core import FileKind
from leakbound._tables._column_uses import ColumnUses
from leakbound._tables._protocols import Sink, Source
from leakbound._tables._typed import TypedSink
from leakbound.formats import _ipc, _parquet
from leakbound.formats._regrouped import Regrouped

_WRITERS = {
    FileKind.PARQUET: _parquet.writer,
    FileKind.ARROW_FILE: _ipc.file_writer,
    FileKind.ARROW_STREAM: _ipc.stream_writer,
}


def require_one_file(path: str, private: bool) -> None:
    """Refuse a name under which no regular file can be written."""
    if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
        raise InputError(
            f"cannot write {quoted(path)}: it is a pipe or a device, and only CSV can be sent there"
        )
    if path.endswith("/") or os.path.isdir(path):
        raise refusal(
            f"cannot write {quoted(path)} as one file: it is a directory's name. Choose "
            "another, or give ",
            Option("partition-by"),
            " to write a Parquet folder",
        )
    # This one is dropped at once. It refuses a name that cannot be written.
    _core.OutputFile(os.fsencode(path), private)


def file_sink(path: str, kind: FileKind, private: bool, like: Source | None) -> Sink:
    """A sink for `path`, whose columns get back the types that they have in `like`."""
    require_one_file(path, private)
    file = _FileSink(path, _WRITERS[kind], private)
    # An IPC file cannot change a dictionary from one batch to the next.
    typed = Regrouped(TypedSink(file, like, categoricals=kind != FileKind.ARROW_FILE))
    return _OneFile(typed, like, file)


class TypedByName:
    """A `Sink` that lets a table of results, such as counts, get types as a release does.

    It comes as one batch of plain text, and only its names tie it to the columns of `like`.
    """

    def __init__(self, sink: Sink, like: Source | None) -> None:
        self._sink = sink
        uses = getattr(like, "uses", None) or ColumnUses({})
        self._names = list(itertools.starmap(uses.name_of, enumerate(like.columns if like else ())))
        self._schema: pa.Schema | None = None
        self._confidential = False
        self.finish, self.commit, self.abandon = sink.finish, sink.commit, sink.abandon

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        """Start the sink for a release. For results, that waits for their batch."""
        self._confidential = confidential
        self._schema = None
        if any(map(pa.types.is_dictionary, schema.types)):
            self._start(schema)

    def write(self, batch: pa.RecordBatch) -> None:
        """Pass the rows on."""
        if (schema := self._schema) is None:
            schema = pa.schema(map(self._as_labels, batch.schema, _are_of_the_table(batch)))
            self._start(schema)
        arrays = [
            array if array.type == wanted else array.dictionary_encode()
            for array, wanted in zip(batch.columns, schema.types, strict=True)
        ]
        self._sink.write(pa.record_batch(arrays, schema=schema))

    def _start(self, schema: pa.Schema) -> None:
        self._schema = schema
        self._sink.begin(schema, self._confidential)

    def _as_labels(self, field: pa.Field, is_of_the_table: bool) -> pa.Field:
        if not is_of_the_table or field.type != pa.string() or field.name not in self._names:
            return field
        origin = {"leakbound.origin": str(self._names.index(field.name))}
        return pa.field(field.name, pa.dictionary(pa.int32(), pa.string()), metadata=origin)


def _are_of_the_table(results: pa.RecordBatch) -> list[bool]:
    """Whether each column can hold values of the input.

    A codebook's own columns, such as ``group``, may have the name of one that is not published.
    Its last column lists the roles of the first ones.
    """
    is_named = re.fullmatch(r"roles(_\d+)?", results.schema.names[-1]) and results.num_rows > 0
    roles = str(results.columns[-1][0].as_py()).split() if is_named else []
    if "released" not in roles:
        return [True] * results.num_columns
    return [role != "released" for role in roles] + [False] * (results.num_columns - len(roles))


class _OneFile(TypedByName):
    """Also lets the core read the file before it is committed, for a report's checksum."""

    def __init__(self, sink: Sink, like: Source | None, file: "_FileSink") -> None:
        super().__init__(sink, like)
        self.staged_file = file.staged_file


class _Stream:
    """The core's output file, as pyarrow expects a file to be."""

    def __init__(self, path: str, confidential: bool) -> None:
        self.file: _core.OutputFile | None = _core.OutputFile(os.fsencode(path), confidential)
        self.closed = False

    def write(self, data: bytes) -> None:
        if self.file is not None:
            self.file.write(bytes(data))

    def close(self) -> None:
        self.closed = True


class _FileSink:
    def __init__(self, path: str, writer: Callable[[Any, pa.Schema], Any], private: bool) -> None:
        self._path = path
        self._new_writer = writer
        self._private = private
        self._stream: _Stream | None = None
        self._writer: Any = None

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        self._stream = _Stream(self._path, self._private or confidential)
        # Metadata of the input can hold anything, such as a query or the shares of the secret.
        self._schema = pa.schema(zip(schema.names, schema.types, strict=True))
        self._writer = self._new_writer(pa.PythonFile(self._stream, mode="w"), self._schema)

    def write(self, batch: pa.RecordBatch) -> None:
        if batch.num_rows > 0:
            self._writer.write_batch(pa.record_batch(batch.columns, schema=self._schema))

    def finish(self) -> None:
        self._writer.close()
        self.staged_file().finish()

    def commit(self) -> None:
        self.staged_file().commit()

    def abandon(self) -> None:
        if self._stream is not None:
            self._stream.file = None
        if self._writer is not None:
            with contextlib.suppress(Exception):
                self._writer.close()

    def staged_file(self) -> _core.OutputFile:
        assert self._stream is not None
        assert self._stream.file is not None
        return self._stream.file
