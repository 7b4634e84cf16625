"""Measures how often the check on partitions warns, of randomly dealt rows and of uneven ones.

Usage: PYTHONPATH=build/python python3 bench/partitions.py [ROUNDS]

The tables are drawn from a seed, so the figures repeat.
"""

import sys

import numpy as np
from common import print_header, print_row
from leakbound import _core

# The number of partitions, the rows of each, and how far the share of one of two values lies
# above a half in every other partition, and below it in the rest.
CASES = [(2, 100, 0.2), (2, 10_000, 0.02), (20, 100, 0.1), (200, 100, 0.05), (200, 10_000, 0.005)]


def warning_rate(partitions: int, rows: int, offset: float, rounds: int) -> float:
    random = np.random.default_rng(1)
    shares = 0.5 + offset * (-1) ** np.arange(partitions)
    numbers = [*range(partitions)] * 2
    kept: list[list[str]] = [[]] * len(numbers)
    cells = [["a"]] * partitions + [["b"]] * partitions
    warnings = 0
    for _ in range(rounds):
        first = random.binomial(rows, shares)
        counts = [*first.tolist(), *(rows - first).tolist()]
        # As in a release, one more column takes its part of the false alarms.
        both = [[*cell, "useful"] for cell in cells]
        warnings += bool(_core.partitions_follow(numbers, kept, both, counts, 2))
    return warnings / rounds


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    print_header("partitions", "rows in each", "shares", "noticed", "false alarms")
    for partitions, rows, offset in CASES:
        noticed, false = (warning_rate(partitions, rows, size, rounds) for size in (offset, 0))
        shares = f"{100 * (0.5 - offset):g}% and {100 * (0.5 + offset):g}%"
        print_row(partitions, f"{rows:,}", shares, f"{noticed:.0%}", f"{false:.1%}")


if __name__ == "__main__":
    main()
