#!/usr/bin/env python3
"""Print staff.csv, a synthetic table of an imaginary hospital's staff. No row is a real person."""

import csv
import random
import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

SEED = 2026
ROWS = 2000
HEADER = ("id", "sex", "age", "site", "job", "grade", "stayed")
AGES = {"18-29": 22, "30-44": 36, "45-59": 31, "60+": 11}
SITES = {"North": 5, "Central": 8, "Harbour": 3}

T = TypeVar("T")


class Job(NamedTuple):
    frequency: int
    female_share: float
    lowest_grade: int
    stay_rate: float


JOBS = {
    "Nurse": Job(26, 0.86, 3, 0.80),
    "Doctor": Job(13, 0.47, 5, 0.90),
    "Clerk": Job(15, 0.72, 2, 0.70),
    "Porter": Job(9, 0.14, 1, 0.55),
    "Cleaner": Job(10, 0.66, 1, 0.50),
    "Technician": Job(12, 0.38, 3, 0.82),
    "Engineer": Job(8, 0.12, 4, 0.88),
    "Pharmacist": Job(7, 0.60, 4, 0.92),
}


def draw(rng: random.Random, frequencies: Mapping[T, int]) -> T:
    # Only random() promises the same sequence in every version of Python.
    tickets = [value for value, frequency in frequencies.items() for _ in range(frequency)]
    return tickets[int(rng.random() * len(tickets))]


def staff() -> Iterator[tuple[str | int, ...]]:
    rng = random.Random(SEED)
    for number in range(1, ROWS + 1):
        name = draw(rng, {name: job.frequency for name, job in JOBS.items()})
        job = JOBS[name]
        sex = "Female" if rng.random() < job.female_share else "Male"
        age = draw(rng, AGES)
        seniority = list(AGES).index(age)
        grade = job.lowest_grade + draw(rng, {0: 5 - seniority, 1: 3, 2: 1 + seniority})
        stayed = "yes" if rng.random() < job.stay_rate else "no"
        yield f"P{number:04}", sex, age, draw(rng, SITES), name, grade, stayed


def main() -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(HEADER)
    writer.writerows(staff())


if __name__ == "__main__":
    main()
