"""Finds the formulas of a sheet whose results were never saved.

A program that writes a workbook seldom works out its formulas. It leaves the result out, or saves
0 and asks the spreadsheet to recalculate. python-calamine gives only results, and so shows such a
cell as empty or as 0. The formulas are therefore looked for in the workbook's XML.
"""

from __future__ import annotations

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element, iterparse, parse

#: A row and a column, both counted from 0.
Place = tuple[int, int]

_CHUNK_BYTES = 1 << 20
_XLSX_FORMULA = re.compile(rb"f(?<=[<:]f)[\s/>]")
_ODS_FORMULA = re.compile(rb":formula\s?=")
ODS_CONTENT = "content.xml"
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def unsaved_formulas(file: BinaryIO, sheet: str) -> set[Place]:
    """Where the sheet of an xlsx or ods workbook has them. The binary formats give none."""
    if not zipfile.is_zipfile(file):
        return set()
    with zipfile.ZipFile(file) as archive:
        if ODS_CONTENT in archive.namelist():
            return set(_in_ods(archive, sheet))
        return set(_in_xlsx(archive, sheet))


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[Place]:
    # Writers differ in the case and the slashes of the names that they give to parts.
    parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    book_part = next((part for part in parts if posixpath.basename(part) == "workbook.xml"), None)
    if book_part is None:
        return
    folder = posixpath.dirname(book_part)
    book = _read_xml(archive, parts[book_part])
    links = _read_xml(archive, parts[posixpath.join(folder, "_rels/workbook.xml.rels")])
    about = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    link = next(value for key, value in about.items() if key.endswith("}id"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    part = parts[posixpath.normpath(posixpath.join("/", folder, target.lower())).lstrip("/")]
    if not holds(archive, part, _XLSX_FORMULA):
        return

    asks_to_recalculate = any(
        entry.get("fullCalcOnLoad") in ("1", "true") for entry in book.iterfind("{*}calcPr")
    )
    # A writer that asks may have been given the results, and a result may well be 0. So zeros are
    # taken for missing results only in a column where no formula has any other.
    zeros: defaultdict[int, list[Place]] = defaultdict(list)
    worked_out = set()
    for place, result in _xlsx_results(archive, part):
        if result is None:
            yield place
        elif asks_to_recalculate and result in ("0", ""):
            zeros[place[1]].append(place)
        else:
            worked_out.add(place[1])
    for column in zeros.keys() - worked_out:
        yield from zeros[column]


def _xlsx_results(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[Place, str | None]]:
    """Each formula's place, and its saved result. A row or a cell need not give its number."""
    row = -1
    with archive.open(part) as xml:
        for _, element in iterparse(xml):
            if element.tag.rpartition("}")[2] != "row":
                continue
            namespace = element.tag.removesuffix("row")
            row = int(element.get("r", row + 2)) - 1
            column = -1
            for cell in element.iterfind(namespace + "c"):
                column = _column_of(cell.attrib["r"]) if "r" in cell.attrib else column + 1
                if cell.find(namespace + "f") is not None:
                    yield (row, column), _result_of(cell, namespace)
            element.clear()


def _result_of(cell: Element, namespace: str) -> str | None:
    if (inline := cell.find(namespace + "is")) is not None:
        return "".join(inline.itertext())
    result = cell.findtext(namespace + "v")
    # Only a result of the type text can be empty.
    return result if result or cell.get("t") == "str" else None


def _column_of(address: str) -> int:
    number = 0
    for letter in address.rstrip("0123456789").upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1


def _in_ods(archive: zipfile.ZipFile, sheet: str) -> Iterator[Place]:
    """Of a run of rows or cells that are saved as one, the first stands for all."""
    if not holds(archive, ODS_CONTENT, _ODS_FORMULA):
        return
    row = 0
    places = []
    with archive.open(ODS_CONTENT) as xml:
        for _, element in iterparse(xml):
            if element.tag == ODS_TABLE + "table-row":
                column = 0
                for cell in element:
                    # A result of empty text has no type, but it has a paragraph.
                    has_result = _ODS_VALUE_TYPE in cell.attrib or len(cell) > 0
                    if ODS_TABLE + "formula" in cell.attrib and not has_result:
                        places.append((row, column))
                    column += int(cell.get(ODS_TABLE + "number-columns-repeated", 1))
                row += int(element.get(ODS_TABLE + "number-rows-repeated", 1))
                element.clear()
            elif element.tag == ODS_TABLE + "table":
                if element.get(ODS_TABLE + "name") == sheet:
                    yield from places
                    return
                row, places = 0, []


def _read_xml(archive: zipfile.ZipFile, part: str) -> Element:
    with archive.open(part) as xml:
        return parse(xml).getroot()


def holds(archive: zipfile.ZipFile, part: str, sign: re.Pattern[bytes]) -> bool:
    """Whether the part has that sign. Most do not, and this is many times faster than parsing."""
    overlap = b""
    with archive.open(part) as xml:
        while chunk := xml.read(_CHUNK_BYTES):
            if sign.search(overlap + chunk):
                return True
            overlap = chunk[-len(sign.pattern) :]
    return False
