"""Large CSV files resampled from Adult, in the shapes that the table benchmarks read."""

import csv
import itertools
import random
from collections.abc import Callable
from pathlib import Path

SEPARATOR = ";"
WIDE_COLUMNS = 119
ROWS_AT_ONCE = 100_000

Shape = Callable[[list[str], random.Random | None], list[str]]


def plain(cells: list[str], _: random.Random | None) -> list[str]:
    """Adult's nine columns as they are."""
    return cells


def quoted(cells: list[str], _: random.Random | None) -> list[str]:
    """Every cell in quotes."""
    return [f'"{cell}"' for cell in cells]


def wide(cells: list[str], chance: random.Random | None) -> list[str]:
    """A survey's one-digit answers before Adult's columns. The header has no `chance`."""
    answers = range(WIDE_COLUMNS - len(cells))
    return [str(chance.randrange(9)) if chance else f"q{i}" for i in answers] + cells


#: Columns in which nearly every row has a value of its own.
UNIQUE_CELLS: dict[str, Callable[[int, random.Random], str]] = {
    "id": lambda row, _: str(row),
    "income": lambda _, chance: f"{chance.lognormvariate(10.5, 0.8):.2f}",
}


def resample(
    adult: Path, output: Path, rows: int, shape: Shape = plain, first: str | None = None
) -> None:
    """Draws rows with replacement, seeded. `first` names one of UNIQUE_CELLS to put first."""
    chance = random.Random(1)
    with adult.open(newline="", encoding="utf-8") as source:
        table = csv.reader(source, delimiter=SEPARATOR)
        header = SEPARATOR.join(([first] if first else []) + shape(next(table), None)) + "\r\n"
        lines = [SEPARATOR.join(shape(row, chance)) + "\r\n" for row in table]
    ids = itertools.count()
    with output.open("w", newline="", encoding="utf-8") as file:
        file.write(header)
        for start in range(0, rows, ROWS_AT_ONCE):
            drawn = chance.choices(lines, k=min(ROWS_AT_ONCE, rows - start))
            if first:
                drawn = [
                    f"{UNIQUE_CELLS[first](next(ids), chance)}{SEPARATOR}{line}" for line in drawn
                ]
            file.write("".join(drawn))
