"""Turns a sheet into CSV text, so that the core finds its titles and header as in any CSV file."""

from __future__ import annotations

import contextlib
import datetime
import os
import re
import resource
import signal
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from leakbound import _core
from leakbound._base._errors import InputError, Option, refusal
from leakbound._base._paths import cause_of, input_name, quoted, temporary_copy
from leakbound._tables._column_uses import ColumnUses
from leakbound.formats._formulas import Place, unsaved_formulas
from leakbound.formats._merged import Range, ranges_in_ods, unmerged
from leakbound.formats._sheet_weights import SheetWeights

# Text with any separator is quoted, so that only the comma can be taken for the sheet's.
_NEEDS_QUOTES = re.compile(r'[\x00-\x20",;|:~^\ufeff]|^sep=')
_MOST_NAMES_SHOWN = 12
# A workbook may unpack to this size, or to _MOST_EXPANSION times its own if that is more.
_MOST_FREELY_UNPACKED_BYTES = 1 << 28
_MOST_EXPANSION = 100
_CAPS = (resource.RLIMIT_AS, resource.RLIMIT_DATA)
_TRIAL = """
import resource, sys
sys.path[:] = sys.argv[3:]
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
from leakbound.formats._workbook import _leave_room, _load
_leave_room(*map(int, sys.argv[2].split()))
_load(sys.stdin.buffer, "", sys.argv[1] or None, False)
"""


def sheet_as_csv(file: BinaryIO, path: str, options: Mapping[str, Sequence[str]]) -> BinaryIO:
    """The sheet that the command's `options` choose, or else the only one that is not empty.

    Line N of the text is row N of the sheet, as long as no cell above it holds a line break.
    """
    wanted = next(iter(options.get("sheet", ())), None)
    weights = SheetWeights(path, options) if ColumnUses(options).has_weights else None
    _check_expansion(file, path)
    _check_memory(file, wanted)
    sheet = _load(file, path, wanted, takes_option=bool(options))
    unsaved = _unsaved_in(file, path, sheet)
    with _reading(path):
        merged = sheet.merged_cell_ranges or ranges_in_ods(file, sheet.name)
    with temporary_copy(path) as text:
        text.writelines(_lines(sheet, path, unsaved, merged, weights))
    return text


def _load(file: BinaryIO, path: str, wanted: str | None, takes_option: bool) -> CalamineSheet:
    file.seek(0)
    with _reading(path), CalamineWorkbook.from_filelike(file) as workbook:
        if wanted is None:
            return _only_sheet(file, workbook, path, takes_option)
        return _sheet(file, workbook, path, wanted)


def _unsaved_in(file: BinaryIO, path: str, sheet: CalamineSheet) -> set[Place]:
    """The formulas with no saved result, which the core refuses where it uses them.

    Any that lie beyond the cells with values are refused here, since they may be whole rows.
    """
    with _reading(path):
        places = unsaved_formulas(file, sheet.name)
    (top, left), (bottom, right) = sheet.start or (0, 0), sheet.end or (-1, -1)
    if beyond := [
        row for row, col in places if not (top <= row <= bottom and left <= col <= right)
    ]:
        raise InputError(
            f"row {min(beyond) + 1} of the sheet {quoted(sheet.name)} of {input_name(path)} has a "
            "formula with no saved result; open the workbook in a spreadsheet program, recalculate "
            "it and save it"
        )
    return places


def _check_expansion(file: BinaryIO, path: str) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return  # An xls file is no archive, and the reader names any damage.
    if size > max(_MOST_FREELY_UNPACKED_BYTES, _MOST_EXPANSION * file.seek(0, os.SEEK_END)):
        raise InputError(
            f"{input_name(path)} unpacks to more than {_MOST_FREELY_UNPACKED_BYTES} bytes and more "
            f"than {_MOST_EXPANSION} times its size, which is the limit; save the table as CSV"
        )


def _bytes_in_use() -> tuple[int, int]:
    """What counts against each of _CAPS."""
    pages = Path("/proc/self/statm").read_text(encoding="ascii").split()
    return int(pages[0]) * resource.getpagesize(), int(pages[5]) * resource.getpagesize()


def _leave_room(*parent_uses: int) -> None:
    """Lowers the caps until this process has no more room under them than its parent."""
    for kind, theirs, ours in zip(_CAPS, parent_uses, _bytes_in_use(), strict=True):
        cap, most = resource.getrlimit(kind)
        if cap != resource.RLIM_INFINITY and theirs > ours:
            resource.setrlimit(kind, (max(cap - theirs, 0) + ours, most))


def _check_memory(file: BinaryIO, wanted: str | None) -> None:
    """The reader aborts its process when memory is refused, so under a cap another tries first."""
    caps = [resource.getrlimit(kind)[0] for kind in _CAPS]
    if caps.count(resource.RLIM_INFINITY) == len(caps) or not sys.executable:
        return
    in_use = " ".join(map(str, _bytes_in_use()))
    # The child moves the offset that the two share.
    offset = os.lseek(file.fileno(), 0, os.SEEK_CUR)
    trial = subprocess.run(
        [sys.executable, "-I", "-c", _TRIAL, wanted or "", in_use, *sys.path],
        stdin=file,
        stderr=subprocess.DEVNULL,
        check=False,
    )
    os.lseek(file.fileno(), offset, os.SEEK_SET)
    if trial.returncode == -signal.SIGABRT:
        raise MemoryError("the sheet does not fit in memory; save the table as CSV")


@contextlib.contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    except PasswordError:
        raise InputError(f"{input_name(path)} has a password; save it without one") from None
    except BaseException as error:  # A panic in the reader is no Exception.
        if "Cell limit" in str(error):
            raise InputError(
                f"a sheet of {input_name(path)} spans too many cells for the limit of 100000000; "
                "delete any stray cell far from the table, or save the table as CSV"
            ) from None
        raise InputError(
            f"{input_name(path)} is a damaged spreadsheet, or an archive that is none "
            f"({cause_of(error)}); unpack it, or save the table again"
        ) from None


def _listed(names: list[str]) -> str:
    more = ", ..." if len(names) > _MOST_NAMES_SHOWN else ""
    return ", ".join(map(quoted, names[:_MOST_NAMES_SHOWN])) + more


def _sheet(file: BinaryIO, workbook: CalamineWorkbook, path: str, wanted: str) -> CalamineSheet:
    names = workbook.sheet_names
    # A name comes before a number, since sheets are often named for years.
    answers = {str(number): name for number, name in enumerate(names, 1)}
    answers |= {name.casefold(): name for name in names}
    name = wanted if wanted in names else answers.get(wanted.casefold())
    if name is None:
        raise InputError(
            f"{input_name(path)} has no sheet {quoted(wanted)}; its sheets are {_listed(names)}"
        )
    sheet = workbook.get_sheet_by_name(name)
    if sheet.start is None:
        _unsaved_in(file, path, sheet)
        raise InputError(f"the sheet {quoted(name)} of {input_name(path)} is empty")
    return sheet


def _only_sheet(
    file: BinaryIO, workbook: CalamineWorkbook, path: str, takes_option: bool
) -> CalamineSheet:
    first = None
    filled = []
    empty = []
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name)
            if sheet.start is not None:
                first = first or sheet
                filled.append(about.name)
            else:
                empty.append(sheet)
    if first is None:
        for sheet in empty:
            _unsaved_in(file, path, sheet)
        raise InputError(f"{input_name(path)} is empty")
    if len(filled) > 1:
        way_out: tuple[str | Option, ...] = ("Save the table's sheet on its own",)
        if takes_option:
            way_out = ("Choose one with ", Option("sheet"))
        raise refusal(
            f"{input_name(path)} has {len(filled)} sheets that are not empty: {_listed(filled)}. ",
            *way_out,
        )
    return first


def _lines(
    sheet: CalamineSheet,
    path: str,
    unsaved: set[Place],
    merged: Sequence[Range],
    weights: SheetWeights | None,
) -> Iterator[bytes]:
    with _reading(path):
        top, left = sheet.start or (0, 0)
        rows = _rows(sheet, left, unsaved)
        filled = unmerged(rows, merged, left) if merged else ((row, set[int]()) for row in rows)
        for number, (row, repeated) in enumerate(filled):
            if weights is not None and number >= top:
                weights.check(number + 1, row, repeated)
            yield b"\n" if number < top else (",".join(map(_cell_text, row)) + "\n").encode()
    if weights is not None:
        weights.finish()


def _rows(sheet: CalamineSheet, left: int, unsaved: set[Place]) -> Iterator[list[object]]:
    for number, row in enumerate(sheet.iter_rows()):
        if not unsaved:
            yield list(row)
            continue
        yield [
            _core.unsaved_formula if (number, column) in unsaved else cell
            for column, cell in enumerate(row, left)
        ]


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits, which hides the noise of arithmetic. An id may have 16.
        return str(int(cell)) if cell.is_integer() and abs(cell) <= 2**53 else f"{cell:.15g}"
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' if cell.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
