"""How often a learned mechanism certifies a bound that its population does not meet.

    python3 bench/learned_coverage.py 600

Each design has a seeded population of its own, whose every row and chance is known, so the true
leakage is found by auditing the mechanism on that population. It exits with 1 if false bounds are
commoner than a confidence allows.
"""

import csv
import itertools
import math
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import parser, print_header, print_row, run

COLUMNS = ["s", "a", "b", "c", "t"]
#: The shares of the secret values, and how many values each of the three columns has.
KINDS = {
    "even": ([0.5, 0.5], 9),
    "a rare secret": ([0.95, 0.05], 9),
    "four secrets, one very rare": ([0.5, 0.3, 0.19, 0.01], 9),
    "many duplicates": ([0.7, 0.3], 2),
}
ROWS = [40, 400, 2500, 8000]
CRITERIA = ["parity", "lift", "max-lift", "ldp", "l1"]
Row = tuple[int, ...]


@dataclass(frozen=True)
class Trial:
    """One design, and how it did on its population."""

    kind: str
    rows: int
    confidence: float
    share_of_bound: float
    is_informative: bool


def population(kind: str, draw: random.Random) -> dict[Row, float]:
    """The target follows the secret strongly, so the bound is what limits each design."""
    shares, values = KINDS[kind]
    slopes = [[draw.gauss(0, 1.5) for _ in range(3)] for _ in shares]
    chances = {}
    for secret, share in enumerate(shares):
        cells = list(itertools.product(range(values), repeat=3))
        places = [[2 * value / (values - 1) - 1 for value in cell] for cell in cells]
        weights = [
            math.exp(sum(map(math.prod, zip(slopes[secret], at, strict=True)))) for at in places
        ]
        total = sum(weights)
        for cell, at, weight in zip(cells, places, weights, strict=True):
            high = 1 / (1 + math.exp(-3 * at[0] - 2 * at[1] - 2 * secret / len(shares)))
            for target, chance in enumerate((1 - high, high)):
                chances[(secret, *cell, target)] = share * weight / total * chance
    return chances


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A plain CSV file."""
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def trial(seed: int) -> Trial:
    """Samples a population, learns on the sample, and audits on the population."""
    draw = random.Random(seed)
    kind, rows, criterion = draw.choice(list(KINDS)), draw.choice(ROWS), draw.choice(CRITERIA)
    epsilon, confidence = draw.choice([0.1, 0.3]), draw.choice([0.6, 0.95])
    chances = population(kind, draw)
    sample = draw.choices(list(chances), list(chances.values()), k=rows)
    # The promise is for the secret values that the sample showed.
    shown = {row[0] for row in sample}
    with tempfile.TemporaryDirectory() as folder:
        table, whole, mechanism = (Path(folder, name) for name in ("t.csv", "p.csv", "m.json"))
        write(table, COLUMNS, sample)
        write(
            whole,
            [*COLUMNS, "p"],
            ([*row, f"{chance:.15f}"] for row, chance in chances.items() if row[0] in shown),
        )
        roles = [
            "--secret",
            "s",
            "--useful",
            "a,b,c",
            "--target",
            "t",
            "--access",
            draw.choice(["hidden", "observed"]),
        ]
        bound = ["--criterion", criterion, "--epsilon", epsilon, "--confidence", confidence]
        run("design", table, "--learn", *roles, *bound, "--threads", 1, "-o", mechanism)
        found = run(
            "audit", whole, "--weight", "p", "--mechanism", mechanism, statuses=(0, 1)
        ).result
    return Trial(
        kind,
        rows,
        confidence,
        float(found["leakage"][criterion]) / epsilon,
        found["information_bits"] > 0.01,
    )


def main() -> None:
    """Prints one Markdown table."""
    flags = parser(__doc__)
    flags.add_argument("designs", type=int)
    with ThreadPoolExecutor(2) as threads:
        trials = list(threads.map(trial, range(flags.parse_args().designs)))
    by_title = defaultdict(list)
    for title_of in (
        lambda it: f"Confidence {it.confidence}",
        lambda it: it.kind.capitalize(),
        lambda it: f"{it.rows:,} rows",
    ):
        for each in sorted(trials, key=lambda it: it.rows):
            by_title[title_of(each)].append(each)
    print_header(
        "designs",
        "number",
        "keep over 0.01 bits",
        "false bounds",
        "allowed",
        "greatest share of the bound",
    )
    is_sound = True
    for title, own in by_title.items():
        false, allowed = (
            sum(it.share_of_bound > 1 for it in own),
            sum(1 - it.confidence for it in own),
        )
        print_row(
            title,
            len(own),
            sum(it.is_informative for it in own),
            false,
            f"{allowed:.0f}",
            f"{max(it.share_of_bound for it in own):.2f}",
        )
        is_sound = is_sound and false <= allowed
    sys.exit(0 if is_sound else 1)


if __name__ == "__main__":
    main()
