"""Chooses how each path is read or written. A format's libraries load only when it is met."""

import os
import select
import stat
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO

from leakbound import _core
from leakbound._base._errors import InputError, Option, refusal
from leakbound._base._paths import (
    STANDARD_STREAM,
    cause_of,
    input_name,
    quoted,
    temporary_copy,
)
from leakbound._core import FileKind
from leakbound._tables._column_uses import ColumnUses
from leakbound._tables._protocols import Sink, Source
from leakbound.formats._packages import START_BYTES, package_of

Options = Mapping[str, Sequence[str]]

_COPY_BYTES = 1 << 18
_WRITTEN_WHOLE = (".dta", ".sav", ".zsav", ".xlsx")
_NEVER_WRITTEN = (".sas7bdat", ".sas7bcat", ".xpt", ".por", ".xls", ".xlsm", ".xlsb", ".ods")
_COMPRESSED = (".gz", ".zst")


def open_table(path: str, options: Options) -> Source | BinaryIO | None:
    """Open a table by what it holds, whatever its name.

    The answer is a source, or a file of CSV text that stands in for `path`, or None when the core
    should open `path` itself, if only to say why it cannot. `options` are the command's, by name,
    or none for a table that they do not describe, such as the released file of an audit.
    """
    copy = None
    start = b""
    try:
        mode = stat.S_IFIFO if path in (STANDARD_STREAM, "/dev/stdin") else os.stat(path).st_mode
        if stat.S_ISREG(mode):
            with open(path, "rb", buffering=0) as file:
                start = file.read(START_BYTES)
        elif stat.S_ISFIFO(mode):
            copy = _saved_stream(path)
            start = os.pread(copy.fileno(), START_BYTES, 0)
        elif not stat.S_ISDIR(mode):
            return None
    except OSError:
        return None

    kind = FileKind.PARQUET if stat.S_ISDIR(mode) else _core.kind_of_data(start)
    if kind == FileKind.WORKBOOK:
        from leakbound.formats._workbook import sheet_as_csv

        with copy or open(path, "rb") as workbook:
            return sheet_as_csv(workbook, path, options)
    if options.get("sheet"):
        raise refusal(Option("sheet"), f" is for a workbook, and {input_name(path)} is not one")
    if package := package_of(start):
        from leakbound.formats._package_table import PackageTable

        return PackageTable(path, package, copy, next(iter(options.get("encoding", ())), None))
    if kind == FileKind.TEXT:
        return copy

    from leakbound.formats._stored import StoredTable

    if stat.S_ISDIR(mode):
        return StoredTable.of_folder(path)
    return StoredTable.of_file(path, kind, copy)


def open_sink(
    path: str, private: bool, options: Options, like: Source | None = None
) -> Sink | None:
    """Choose an output's format by its name, and check the name. Nothing is created yet.

    None leaves it to the core, which writes CSV and refuses a name that promises anything else.
    Columns get back the types that they have in `like`.
    """
    kind = _core.kind_of_name(os.fsencode(path))
    stem, ending = os.path.splitext(path.rstrip("/").lower())
    if keys := options.get("partition-by"):
        of_files = (".csv", ".tsv", ".txt", *_COMPRESSED, *_WRITTEN_WHOLE, *_NEVER_WRITTEN)
        if path == STANDARD_STREAM or not (
            kind == FileKind.PARQUET or (kind == FileKind.TEXT and ending not in of_files)
        ):
            raise refusal(
                Option("partition-by"),
                f" writes a folder of Parquet files, which {quoted(path)} does not name; end "
                "the name in .parquet, or give it no ending",
            )

        from leakbound.formats._file_sink import TypedByName
        from leakbound.formats._folder_sink import FolderSink
        from leakbound.formats._partition_keys import require_possible_keys

        require_possible_keys(options)
        return TypedByName(FolderSink(path, keys, like), like)
    if path.endswith("/"):
        raise refusal(
            f"{quoted(path)} names a folder; to write a folder of Parquet files give ",
            Option("partition-by"),
            ", or else name one file",
        )
    inner = os.path.splitext(stem)[1] if ending in _COMPRESSED else ending
    if inner in _NEVER_WRITTEN:
        raise InputError(
            f"cannot write {quoted(path)}: {inner} files are not written. End the name in .csv, "
            ".xlsx, .dta, .sav or .parquet"
        )
    if inner in _WRITTEN_WHOLE:
        if inner != ending:
            raise InputError(
                f"cannot write {quoted(path)}: only CSV is compressed as a whole. Leave "
                f"{quoted(ending)} off the name"
            )

        from leakbound.formats._whole_file_sink import whole_file_sink

        return whole_file_sink(path, private, like)
    if kind not in (FileKind.PARQUET, FileKind.ARROW_FILE, FileKind.ARROW_STREAM):
        return None

    from leakbound.formats._file_sink import file_sink

    return file_sink(path, kind, private, like)


def for_the_core(table: Any, uses: ColumnUses) -> Any:
    """An open table, with its durations, periods and the like spelled as the command needs them."""
    if table is None or hasattr(table, "fileno"):
        return table
    if hasattr(table, "variables") or hasattr(table, "grouped"):
        table.uses = uses
    if hasattr(table, "grouped"):
        return table  # Spark's rows do not pass through this process, so it spells them itself.

    from leakbound._tables._meaningful import Meaningful

    return Meaningful(table, uses)


class Files:
    """The files of one run of the command, whose outputs take their types from its table."""

    def __init__(self) -> None:
        self._sources: dict[str, Source] = {}
        self._mechanisms: Options = {}

    def open_table(self, path: str, options: Options) -> object:
        """As the function of this name."""
        table = open_table(path, options)
        if table is not None and not hasattr(table, "fileno"):
            self._sources[path] = table
        if "mechanism" in options:
            self._mechanisms = {"mechanism": options["mechanism"]}
        return for_the_core(table, ColumnUses(options or self._mechanisms))

    def open_sink(self, path: str, private: bool, options: Options) -> Sink | None:
        """As the function of this name."""
        table = next(iter(options.get("TABLE") or options.get("RELEASED", ())), "")
        return open_sink(path, private, options, self._sources.get(table))


def _saved_stream(path: str) -> BinaryIO:
    """A pipe shows its first bytes only once, and most formats are read from their end."""
    number = os.dup(0) if path in (STANDARD_STREAM, "/dev/stdin") else os.open(path, os.O_RDONLY)
    try:
        with temporary_copy(path) as copy:
            copy.writelines(_chunks(number, path))
        return copy
    finally:
        os.close(number)


def _chunks(number: int, path: str) -> Iterator[bytes]:
    while True:
        try:
            chunk = os.read(number, _COPY_BYTES)
        except BlockingIOError:
            select.select([number], [], [])
            continue
        except OSError as error:
            raise InputError(f"cannot read {input_name(path)}: {cause_of(error)}") from None
        if not chunk:
            return
        yield chunk
