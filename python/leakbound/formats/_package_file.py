"""Reads one file of Stata, SPSS or SAS through pyreadstat, as the values that it stores."""

from __future__ import annotations

import contextlib
import os
import re
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyreadstat

from leakbound._base._errors import InputError, Option, refusal
from leakbound._base._paths import cause_of, input_name, quoted
from leakbound.formats._packages import Package
from leakbound.formats._variables import Code, Variable

_READERS: dict[Package, Callable[..., Any]] = {
    Package.STATA: pyreadstat.read_dta,
    Package.SPSS: pyreadstat.read_sav,
    Package.SAS: pyreadstat.read_sas7bdat,
    Package.SAS_TRANSPORT: pyreadstat.read_xport,
}
_TYPES = {
    "string": pa.string(),
    "int8": pa.int8(),
    "int16": pa.int16(),
    "int32": pa.int32(),
    "float": pa.float32(),
    "double": pa.float64(),
}
# pyreadstat makes an object of each cell. It also goes through a compressed file from the start
# for each chunk, so chunks should not be small.
_CHUNK_CELLS = 1 << 21
_ABOUT_TEXT = re.compile("encoding|character set")
_TRANSPORT_RECORD_BYTES = 80
_TRANSPORT_TABLE = b"HEADER RECORD*******MEMB"


class PackageFile:
    """The file at `path`, or else the `copy` of it, which this takes over.

    An `encoding`, by its name in iconv, takes the place of the one that the file names.
    """

    def __init__(
        self, path: str, package: Package, copy: BinaryIO | None, encoding: str | None
    ) -> None:
        self._path = path
        self._package = package
        self._given_encoding = self._encoding = encoding
        with self._reading():
            self._file = copy or open(path, "rb")  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            self._version = self._current_version()
            if package == Package.SAS_TRANSPORT:
                self._check_transport()
            _, self._about = self._call(metadataonly=True)
            types = self._about.readstat_variable_types
            self.schema = pa.schema(
                (name, _TYPES[types[name]]) for name in self._about.column_names
            )
        self._catalog = self._read_catalog() if package == Package.SAS and copy is None else {}

    def variable(self, position: int) -> Variable:
        """What the file says about a column."""
        about, (name, kind) = self._about, self._column(position)
        labels: dict[Code, str] = about.variable_value_labels.get(name) or self._catalog.get(
            about.variable_to_label.get(name), {}
        )
        return Variable(
            package=self._package,
            label=about.column_names_to_labels.get(name),
            display=about.original_variable_types.get(name),
            measure=about.variable_measure.get(name),
            # The labels of missing codes such as .a come with a letter in place of a number.
            value_labels={
                code: label
                for code, label in labels.items()
                if isinstance(code, str) == (kind == pa.string()) and code != "" and label.strip()
            },
        )

    def read(self, positions: Sequence[int]) -> Iterator[pa.RecordBatch]:
        """Chunks of rows. Every code that is declared missing is a null, as is empty text."""
        columns = [self._column(position) for position in positions]
        names = [name for name, _ in columns]
        size = max(1, _CHUNK_CELLS // len(names))
        # A transport file does not say how many rows it has, nor does every file of SPSS.
        promised = self._about.number_rows
        is_known = promised is not None and promised >= 0
        rows = 0
        with self._reading():
            while not is_known or rows < promised:
                cells, _ = self._call(usecols=names, row_offset=rows, row_limit=size)
                arrays = [
                    pa.array([cell or None for cell in cells[name]], kind)
                    if kind == pa.string()
                    else pa.array(cells[name], kind, from_pandas=True)
                    for name, kind in columns
                ]
                del cells
                rows += len(arrays[0])
                yield pa.record_batch(arrays, names=names)
                if len(arrays[0]) < size:
                    break
            if is_known and rows != promised:
                raise ValueError(f"it has {rows} rows, and says that it has {promised}")

    def _column(self, position: int) -> tuple[str, pa.DataType]:
        field = self.schema.field(position)
        return field.name, field.type

    def _call(self, **options: object) -> Any:
        try:
            answer = _READERS[self._package](
                f"/dev/fd/{self._file.fileno()}",
                output_format="dict",
                disable_datetime_conversion=True,
                encoding=self._encoding,
                **options,
            )
        except UnicodeDecodeError:
            # A transport file does not name its encoding, and this is the usual one of SAS.
            if self._package != Package.SAS_TRANSPORT or self._encoding is not None:
                raise
            self._encoding = "WINDOWS-1252"
            return self._call(**options)
        if self._current_version() != self._version:
            raise InputError(f"{input_name(self._path)} changed while it was being read")
        return answer

    def _current_version(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns

    def _check_transport(self) -> None:
        """pyreadstat would take a cut file for a shorter one, and a second table for rows."""
        tables = 0
        self._file.seek(0)
        while chunk := self._file.read(_TRANSPORT_RECORD_BYTES << 12):
            tables += chunk.count(_TRANSPORT_TABLE)
        if self._file.tell() % _TRANSPORT_RECORD_BYTES:
            raise ValueError("its last record is not whole")
        if tables > 1:
            raise InputError(
                f"{input_name(self._path)} holds {tables} tables; export the one that you want "
                "to a file of its own"
            )

    def _read_catalog(self) -> dict[str, Any]:
        """SAS keeps value labels in a file of their own, by the name of their format."""
        own = os.path.splitext(self._path)[0] + ".sas7bcat"
        shared = os.path.join(os.path.dirname(self._path), "formats.sas7bcat")
        for path in filter(os.path.isfile, (own, shared)):
            try:
                _, about = pyreadstat.read_sas7bcat(
                    os.path.abspath(path), output_format="dict", encoding=self._given_encoding
                )
            except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
                raise InputError(
                    f"cannot read the value labels in {quoted(path)} ({cause_of(error)}); move "
                    f"that file away to read {quoted(self._path)} without them"
                ) from None
            return dict(about.value_labels)
        return {}

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        name = input_name(self._path)
        try:
            yield
        except (InputError, MemoryError):
            raise
        except OSError as error:
            raise InputError(f"cannot read {name}: {cause_of(error)}") from None
        except Exception as error:
            problem = f"cannot read {name} as a file of {self._package.value} ({cause_of(error)}). "
            if not isinstance(error, UnicodeError) and not _ABOUT_TEXT.search(str(error)):
                raise InputError(
                    problem + "It may be damaged or cut short; copy or export it again"
                ) from None
            given = self._given_encoding
            raise refusal(
                problem + "Its text is not in ",
                "the encoding that it names" if given is None else quoted(given),
                "; give the right one, such as windows-1250, with ",
                Option("encoding"),
            ) from None
