"""Measures how often `audit --released` raises an alarm, and how often `estimate` covers the truth.

    python3 bench/audit.py FILE     the UCI Adult table, with ARX's column names

The releases are drawn here, from a seed, so the figures repeat.
"""

import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from common import adult_parser, print_header, print_row, read_adult, run

BOUNDS = [("lift", 0.1), ("l1", 0.1), ("mi", 0.01)]
FACTORS = [1, 1.5, 2, 3]


class Trials:
    def __init__(self, table: Path, folder: Path) -> None:
        self.table = table
        self.mechanism, self.released = folder / "mechanism.json", folder / "released.csv"
        self.random = random.Random(1)
        self.values = [row["occupation"] for row in read_adult(table)]

    def design(self, criterion: str, epsilon: float) -> None:
        problem = f"--secret sex --useful occupation --criterion {criterion} --epsilon {epsilon}"
        run("design", self.table, *problem.split(), "-o", self.mechanism)

    def release(self) -> None:
        mechanism = json.loads(self.mechanism.read_text(encoding="utf-8"))
        sizes = Counter(self.values)
        draws = {}
        for row in mechanism["kernel"]:
            codes = [mechanism["outputs"][output][0] for output in row["outputs"]]
            (value,) = row["input"]
            draws[value] = self.random.choices(codes, row["weights"], k=sizes[value])
        lines = ["group", *(draws[value].pop() for value in self.values)]
        self.released.write_text("\n".join(lines) + "\n", encoding="utf-8")

    def raises_alarm(self, criterion: str, epsilon: float) -> bool:
        self.release()
        bound = f"--secret sex --criterion {criterion} --epsilon {epsilon}"
        words = ["audit", self.table, "--released", self.released, *bound.split()]
        found = run(*words, statuses=(0, 1)).result
        return not (found["holds"] or found["within_sampling_noise"])

    def covered_values(self) -> list[str]:
        self.release()
        truth = {value: rows / len(self.values) for value, rows in Counter(self.values).items()}
        found = run("estimate", self.released, "--mechanism", self.mechanism).result
        return [
            each["value"][0]
            for each in found["frequencies"]
            if each["lower"] <= truth[each["value"][0]] <= each["upper"]
        ]


def main() -> None:
    parser = adult_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    arguments = parser.parse_args()
    rounds = arguments.rounds
    with tempfile.TemporaryDirectory() as folder:
        trials = Trials(arguments.file, Path(folder))
        print_header("bound", *(f"alarms at {factor} times it" for factor in FACTORS))
        for criterion, epsilon in BOUNDS:
            rates = []
            for factor in FACTORS:
                trials.design(criterion, epsilon * factor)
                rates.append(sum(trials.raises_alarm(criterion, epsilon) for _ in range(rounds)))
            print_row(f"`{criterion}` {epsilon}", *(f"{rate / rounds:.0%}" for rate in rates))
        print()
        print_header("`lift`", "95% intervals that cover", "for the worst value")
        for epsilon in (0.5, 0.1, 0):
            trials.design("lift", epsilon)
            times = Counter(value for _ in range(rounds) for value in trials.covered_values())
            shares = [times[value] / rounds for value in set(trials.values)]
            print_row(epsilon, f"{sum(shares) / len(shares):.1%}", f"{min(shares):.0%}")


if __name__ == "__main__":
    main()
