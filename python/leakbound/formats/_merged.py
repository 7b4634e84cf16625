"""Gives a merged cell's value to the rows that it covers, as a reader of the sheet does."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO
from xml.etree.ElementTree import iterparse

from leakbound.formats._formulas import ODS_CONTENT, ODS_TABLE, Place, holds

#: The first and the last cell of a rectangle.
Range = tuple[Place, Place]

_SPANNED = re.compile(rb"-spanned")


def unmerged(
    rows: Iterable[list[object]], ranges: Sequence[Range], left: int
) -> Iterator[tuple[list[object], set[int]]]:
    """The rows from the sheet's first, whose cells begin at the column `left`.

    Each comes with the places of the cells that it repeats from the row above.

    Nothing is repeated sideways, since that could copy a secret into a column that is published.
    Nor is a row filled that only makes the one above it taller.
    """
    waiting = sorted(ranges, reverse=True)
    open_ranges: list[tuple[int, int, object]] = []
    above: set[int] = set()
    for number, row in enumerate(rows):
        used = {at for at, cell in enumerate(row) if cell != ""}
        open_ranges = [entry for entry in open_ranges if entry[0] >= number]
        continued = {column for _, column, _ in open_ranges}
        if not used and above <= continued:
            yield row, set()
            continue
        above = used | continued
        while waiting and waiting[-1][0][0] <= number:
            (_, first), (bottom, _) = waiting.pop()
            if first - left in used:
                open_ranges.append((bottom, first - left, row[first - left]))
        for _, column, value in open_ranges:
            row[column] = value
        yield row, continued


def ranges_in_ods(file: BinaryIO, sheet: str) -> list[Range]:
    """python-calamine gives the merged cells of xlsx and xls only."""
    if not zipfile.is_zipfile(file):
        return []
    ranges: list[Range] = []
    row = 0
    with zipfile.ZipFile(file) as archive:
        if ODS_CONTENT not in archive.namelist() or not holds(archive, ODS_CONTENT, _SPANNED):
            return []
        with archive.open(ODS_CONTENT) as xml:
            for _, element in iterparse(xml):
                if element.tag == ODS_TABLE + "table-row":
                    column = 0
                    for cell in element:
                        down = int(cell.get(ODS_TABLE + "number-rows-spanned", 1)) - 1
                        across = int(cell.get(ODS_TABLE + "number-columns-spanned", 1)) - 1
                        if down > 0 or across > 0:
                            ranges.append(((row, column), (row + down, column + across)))
                        column += int(cell.get(ODS_TABLE + "number-columns-repeated", 1))
                    row += int(element.get(ODS_TABLE + "number-rows-repeated", 1))
                    element.clear()
                elif element.tag == ODS_TABLE + "table":
                    if element.get(ODS_TABLE + "name") == sheet:
                        return ranges
                    row, ranges = 0, []
    return []
