"""Measures how often `audit --released` raises an alarm, and how often `estimate` covers the truth.

Usage: python3 bench/audit.py LEAKBOUND ADULT_CSV [ROUNDS]

The releases are drawn here, from a seed, so the figures repeat.
"""

import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

BOUNDS = [("lift", 0.1), ("l1", 0.1), ("mi", 0.01)]
FACTORS = [1, 1.5, 2, 3]


def run(binary: str, *words: object) -> Any:
    result = subprocess.run([binary, *map(str, words), "--json"], capture_output=True, check=False)
    if result.returncode > 1:
        sys.exit(result.stderr.decode())
    return json.loads(result.stdout)


class Trials:
    def __init__(self, binary: str, table: str, folder: Path) -> None:
        self.binary, self.table = binary, table
        self.mechanism, self.released = folder / "mechanism.json", folder / "released.csv"
        self.random = random.Random(1)
        with open(table, newline="", encoding="utf-8") as file:
            self.values = [row["occupation"] for row in csv.DictReader(file, delimiter=";")]

    def design(self, criterion: str, epsilon: float) -> None:
        problem = f"--secret sex --useful occupation --criterion {criterion} --epsilon {epsilon}"
        run(self.binary, "design", self.table, *problem.split(), "-o", self.mechanism)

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
        found = run(self.binary, "audit", self.table, "--released", self.released, *bound.split())
        return not (found["holds"] or found["within_sampling_noise"])

    def covered_values(self) -> list[str]:
        self.release()
        truth = {value: rows / len(self.values) for value, rows in Counter(self.values).items()}
        found = run(self.binary, "estimate", self.released, "--mechanism", self.mechanism)
        return [
            each["value"][0]
            for each in found["frequencies"]
            if each["lower"] <= truth[each["value"][0]] <= each["upper"]
        ]


def main() -> None:
    rounds = int(sys.argv[3]) if len(sys.argv) > 3 else 100
    with tempfile.TemporaryDirectory() as folder:
        trials = Trials(sys.argv[1], sys.argv[2], Path(folder))
        print("Alarms, when the release leaks this many times the bound:", *FACTORS)
        for criterion, epsilon in BOUNDS:
            rates = []
            for factor in FACTORS:
                trials.design(criterion, epsilon * factor)
                rates.append(sum(trials.raises_alarm(criterion, epsilon) for _ in range(rounds)))
            print(f"  {criterion} {epsilon}:", *(f"{rate / rounds:.0%}" for rate in rates))
        print("Coverage of the 95% intervals: over all values, and the least for one")
        for epsilon in (0.5, 0.1, 0):
            trials.design("lift", epsilon)
            times = Counter(value for _ in range(rounds) for value in trials.covered_values())
            shares = [times[value] / rounds for value in set(trials.values)]
            print(f"  lift {epsilon}: {sum(shares) / len(shares):.1%} {min(shares):.0%}")


if __name__ == "__main__":
    main()
