"""Writes survey.csv: 2,000 invented rows, too wide for any two to be alike.

python3 examples/make_survey.py > examples/survey.csv
"""

import csv
import datetime
import random
import sys

REGIONS = {"North": 3, "South": 3, "East": 2, "West": 2}
EDUCATION = {"School": 4, "College": 3, "Degree": 3, "Doctorate": 0.5}
# For each job: its weight among women and among men, and its yearly pay at full time.
JOBS = {
    "Carer": (5, 1, 22_000),
    "Clerk": (5, 2, 26_000),
    "Driver": (0.6, 4, 28_000),
    "Builder": (0.3, 4, 32_000),
    "Teacher": (4, 2, 36_000),
    "Engineer": (1, 4, 48_000),
    "Manager": (1.5, 3, 55_000),
}
WISHES = ["more", "fewer", "longer", "shorter", "earlier", "later", "better", "quieter"]
TOPICS = ["shifts", "breaks", "meetings", "courses", "buses", "reviews", "lunches", "holidays"]
TIMES = ["in winter", "in summer", "on Mondays", "on Fridays", "next year", "at night"]


def pick(weights: dict[str, float], rng: random.Random) -> str:
    """One of the keys, with a chance in proportion to its weight."""
    return rng.choices(list(weights), list(weights.values()))[0]


def person(number: int, rng: random.Random) -> dict[str, object]:
    """One row, in which the job, the hours and the pay all depend on the sex."""
    is_woman = rng.random() < 0.4
    age = int(rng.triangular(19, 67, 38))
    education = pick(EDUCATION, rng)
    level = list(EDUCATION).index(education)
    weights = {
        job: w[0 if is_woman else 1] * (w[2] / 30_000) ** (2 * level - 2) for job, w in JOBS.items()
    }
    job = pick(weights, rng)
    hours = (
        rng.randint(16, 32) if rng.random() < (0.4 if is_woman else 0.1) else rng.randint(35, 45)
    )
    pay = JOBS[job][2] * hours / 40 * (0.7 + age / 130) * rng.uniform(0.85, 1.15)
    days_in_job = int(rng.uniform(0, 0.6) * (age - 18) * 365)
    comment = f"I would like {rng.choice(WISHES)} {rng.choice(TOPICS)} {rng.choice(TIMES)}"
    return {
        "id": f"R{number:04}",
        "sex": "Female" if is_woman else "Male",
        "age": age,
        "region": pick(dict(REGIONS), rng),
        "education": education,
        "level": level + 1,
        "job": job,
        "hours": hours,
        "pay": "" if rng.random() < 0.04 else round(pay),
        "started": datetime.date(2024, 1, 1) - datetime.timedelta(days_in_job),
        "union": "yes" if rng.random() < (0.6 if job in ("Teacher", "Driver") else 0.2) else "no",
        "comment": comment if rng.random() < 0.3 else "",
    }


if __name__ == "__main__":
    generator = random.Random(1)
    rows = [person(number, generator) for number in range(1, 2001)]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
