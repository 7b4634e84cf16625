"""Treat a table as a population, design on samples of it, and audit each design on the whole.

    python3 bench/population.py FILE       sex against occupation in UCI Adult, with ARX's names

Prints a Markdown table that compares plain designs with those at a confidence. Exits with 1 when
more of the latter exceed the bound than the confidence allows, or they keep less than --least-bits.
Other flags, such as --criterion, go to `leakbound design`.
"""

import csv
import json
import random
import statistics
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from common import COMMAND, adult_parser, print_header, print_row, run

Counts = Mapping[tuple[str, ...], int]


@dataclass
class Outcome:
    exceeds: bool
    leakage: float
    bits: float


def write_counts(path: Path, columns: Sequence[str], counts: Counts) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[*columns, "count"], *([*k, n] for k, n in counts.items())])


def trial(command: Path, folder: Path, population: Counts, flags: Sequence[str]) -> Outcome:
    """Designs on sample.csv, and audits on those of the population that the mechanism takes."""
    saved, covered = folder / "mechanism.json", folder / "covered.csv"
    run(
        "design", folder / "sample.csv", "--weight", "count", *flags, "-o", saved, program=[command]
    )
    mechanism = json.loads(saved.read_text(encoding="utf-8"))
    columns = mechanism["secret"] + mechanism["useful"]
    read = [columns.index(name) for name in mechanism["reads"]]
    inputs = {tuple(row["input"]) for row in mechanism["kernel"]}
    taken = {k: n for k, n in population.items() if tuple(k[i] for i in read) in inputs}
    write_counts(covered, columns, taken)
    line = ["audit", covered, "--weight", "count", "--mechanism", saved]
    found = run(*line, program=[command], statuses=(0, 1)).result
    leakage = float(found["leakage"][mechanism["criterion"]["name"]])
    return Outcome(not found["holds"], leakage, found["information_bits"])


def summarise(name: str, outcomes: Sequence[Outcome]) -> None:
    leakages = [outcome.leakage for outcome in outcomes]
    print_row(
        name,
        f"{sum(outcome.exceeds for outcome in outcomes)} of {len(outcomes)}",
        f"{statistics.median(leakages):.3f}",
        f"{max(leakages):.3f}",
        f"{statistics.mean(outcome.bits for outcome in outcomes):.3f}",
    )


def main() -> None:
    parser = adult_parser(__doc__)
    parser.add_argument("--secret", default="sex")
    parser.add_argument("--useful", default="occupation")
    parser.add_argument("--epsilon", default="0.25")
    parser.add_argument("--confidence", type=float, default=0.95)
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--rows", type=int, help="in each sample; by default as many as the table")
    parser.add_argument("--least-bits", type=float, default=0)
    parser.add_argument("--command", type=Path, default=COMMAND)
    options, flags = parser.parse_known_args()
    flags += ["--secret", options.secret, "--useful", options.useful, "--epsilon", options.epsilon]
    names = f"{options.secret},{options.useful}"

    generator = random.Random(1)
    plain, confident = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        line = ["count", options.file, "--columns", names, "-o", folder / "all.csv"]
        run(*line, program=[options.command])
        with (folder / "all.csv").open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        population = {tuple(row[:-1]): int(row[-1]) for row in rows}
        size = options.rows or sum(population.values())
        for _ in range(options.samples):
            drawn = generator.choices(list(population), list(population.values()), k=size)
            write_counts(folder / "sample.csv", header[:-1], Counter(drawn))
            plain.append(trial(options.command, folder, population, flags))
            with_confidence = [*flags, "--confidence", str(options.confidence)]
            confident.append(trial(options.command, folder, population, with_confidence))

    print_header("design", "exceed the bound", "median leakage", "greatest", "mean bits kept")
    summarise("plain", plain)
    summarise(f"`--confidence {options.confidence}`", confident)
    if statistics.mean(outcome.exceeds for outcome in confident) > 1 - options.confidence:
        raise SystemExit("too many designs exceed the bound")
    if statistics.mean(outcome.bits for outcome in confident) < options.least_bits:
        raise SystemExit(f"the designs keep less than {options.least_bits} bits")


if __name__ == "__main__":
    main()
