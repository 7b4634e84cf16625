"""Copies some of a table's rows, so that previews take as long for any size of table.

No cell is read here. The copy is in the table's own form, and leakbound reads it as it would the
whole table.
"""

import csv
import io
import itertools
import random
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, cast

import pyarrow as pa

from leakbound._tables._column_uses import ColumnUses
from leakbound._tables._protocols import Source
from leakbound.formats import _files

_MOST_ROWS = 40_000
_MOST_CELLS = 750_000
# The layout of a text file is detected from its first rows, so the copy has all of those.
_FIRST_ROWS = 200
_LONGEST_CELL = 1 << 30


def _chosen_rows(rows: int, width: int) -> set[int]:
    """The positions of the rows to copy. They are the same each time."""
    wanted = max(_FIRST_ROWS, min(_MOST_ROWS, _MOST_CELLS // width))
    return set(random.Random(0).sample(range(rows), min(rows, wanted)))


def _whole_rows(lines: Iterator[str], separator: str, quote: str) -> Iterator[str]:
    """The lines, with those joined that a quoted cell runs across."""
    taken: list[str] = []

    def taking(source: Iterable[str]) -> Iterator[str]:
        for line in source:
            taken.append(line)
            yield line

    csv.field_size_limit(_LONGEST_CELL)
    escape = "\\" if quote == "backslash" else None
    for line in lines:
        if quote == "none" or '"' not in line:
            yield line
            continue
        # The reader takes lines until it has one row. Its cells are not used.
        source = taking(itertools.chain([line], lines))
        next(csv.reader(source, delimiter=separator, escapechar=escape))
        yield "".join(taken)
        taken.clear()


def _thin_text(
    file: BinaryIO, copy: Path, rows: int, detected: Mapping[str, Any], quote: str
) -> None:
    separator = detected.get("separator", ",")
    encoding = detected.get("encoding", "")
    # Latin-1 passes on every byte, and serves wherever a line ends in the bytes of ASCII.
    if not encoding.upper().startswith(("UTF-16", "UTF-32")):
        encoding = "latin-1"
    with (
        io.TextIOWrapper(file, encoding, newline="") as text,
        copy.open("w", encoding=encoding, newline="") as output,
    ):
        output.writelines(itertools.islice(text, detected.get("skipped_lines", 0)))
        table = _whole_rows(text, separator, quote)
        first = list(itertools.islice(table, _FIRST_ROWS))
        output.writelines(first)
        width = 1 + min((row.count(separator) for row in first if separator in row), default=0)
        chosen = _chosen_rows(rows, width)
        # Whatever follows the counted rows is copied too, since a setting may leave it out.
        filled = enumerate(filter(str.strip, table), sum(1 for row in first if row.strip()))
        output.writelines(row for place, row in filled if place in chosen or place >= rows)


def _thin_source(source: Source, copy: Path, rows: int) -> None:
    chosen = _chosen_rows(rows, len(source.columns))
    pieces, start = [], 0
    for batch in source.read(range(len(source.columns))):
        places = [place for place in range(batch.num_rows) if start + place in chosen]
        pieces.append(batch.take(pa.array(places, pa.int64())))
        start += batch.num_rows
    with pa.ipc.new_stream(str(copy), pieces[0].schema) as writer:
        for piece in pieces:
            writer.write_batch(piece)


def thin(
    table: str, copy: Path, rows: int, detected: Mapping[str, Any], reading: Mapping[str, Any]
) -> dict[str, Any]:
    """Write the copy of a table that has `rows` rows, and return the options that read it.

    `detected` is what leakbound found out about the file, and `reading` the options that read it.
    """
    by_format = {name: [reading[name]] for name in ("sheet", "encoding") if name in reading}
    opened = _files.for_the_core(_files.open_table(table, by_format), ColumnUses({}))
    options = {name: value for name, value in reading.items() if name != "sheet"}
    if opened is None:
        compression = detected.get("compression", "none")
        opened = pa.input_stream(table, None if compression == "none" else compression)
    elif hasattr(opened, "columns"):
        _thin_source(opened, copy, rows)
        options.pop("encoding", None)
        return options
    else:
        opened.seek(0)
    _thin_text(cast(BinaryIO, opened), copy, rows, detected, reading.get("quote", "doubled"))
    return options
