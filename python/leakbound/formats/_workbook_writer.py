"""Writes a table as the one sheet of an xlsx workbook. No cell is ever a formula or a link."""

from __future__ import annotations

import datetime
import io
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa
import xlsxwriter

from leakbound._base._errors import InputError
from leakbound._base._paths import quoted
from leakbound._tables._spelling import readable
from leakbound.formats._variables import Variable

#: A sheet has one row more, which the header takes.
MOST_ROWS = 1_048_575
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_MOST_DIGITS = 15
# Spreadsheet programs disagree about the days before this one.
_FIRST_DAY = datetime.date(1900, 3, 1)
_DISPLAYS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
}


def save(
    path: str, table: pa.Table, variables: Sequence[Variable], write: Callable[[bytes], None]
) -> None:
    """Give `write` the bytes of the workbook. A variable's label is a note on its header."""
    if table.num_rows > MOST_ROWS or table.num_columns > _MOST_COLUMNS:
        raise InputError(
            f"cannot write {quoted(path)}: a sheet holds at most {MOST_ROWS} rows and "
            f"{_MOST_COLUMNS} columns. End the name in .csv or .parquet"
        )
    data = io.BytesIO()
    # Otherwise the library keeps the rows in named files, which a kill would leave behind.
    workbook = xlsxwriter.Workbook(data, {"in_memory": True})
    displays = {kind: workbook.add_format({"num_format": text}) for kind, text in _DISPLAYS.items()}
    sheet = workbook.add_worksheet()
    for column, (name, variable) in enumerate(zip(table.column_names, variables, strict=True)):
        for row, cell in enumerate([name, *_cells_of(table.column(column).combine_chunks())]):
            if isinstance(cell, str):
                if len(cell) > _MOST_CHARACTERS:
                    raise InputError(
                        f"cannot write {quoted(path)}: the column {quoted(name)} has a cell of "
                        f"more than {_MOST_CHARACTERS} characters, which is the most that a sheet "
                        "holds. End the name in .csv or .parquet"
                    )
                _write_text(sheet, row, column, cell)
            elif isinstance(cell, bool):
                sheet.write_boolean(row, column, cell)
            elif type(cell) in displays:
                sheet.write_datetime(row, column, cell, displays[type(cell)])
            elif cell is not None:
                sheet.write_number(row, column, cell)
        if table.column(column).type in (pa.date32(), pa.date64()):
            sheet.set_column(column, column, len(_DISPLAYS[datetime.date]) + 1)
        elif pa.types.is_timestamp(table.column(column).type):
            sheet.set_column(column, column, len(_DISPLAYS[datetime.datetime]) + 1)
        if variable.label:
            sheet.write_comment(0, column, variable.label)
    workbook.close()
    write(data.getvalue())


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # The library would copy this into the file as XML. In pieces, it is escaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _cells_of(values: pa.Array) -> list[Any]:
    """The values if a sheet can hold every one of them, and otherwise their text."""
    kind = values.type
    try:
        if pa.types.is_timestamp(kind) and kind.tz is None:
            cells = values.cast(pa.timestamp("s")).to_pylist()
        elif pa.types.is_time(kind):
            cells = values.cast(pa.time32("s")).to_pylist()
        else:
            cells = values.to_pylist()
        if all(map(_fits, set(cells))):
            return list(cells)
    except (OverflowError, ValueError):
        pass
    return list(readable(values).cast(pa.string()).to_pylist())


def _fits(cell: object) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    if isinstance(cell, int | Decimal):
        return Decimal(f"{float(cell):.{_MOST_DIGITS}g}") == cell
    if isinstance(cell, datetime.datetime):
        return cell.tzinfo is None and cell.date() >= _FIRST_DAY
    if isinstance(cell, datetime.date):
        return cell >= _FIRST_DAY
    return cell is None or isinstance(cell, str | datetime.time)
