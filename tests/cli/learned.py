"""Tables to learn from, and a reading of a learned mechanism that shares no code with leakbound."""

import bisect
import datetime
import math
import random
from collections import Counter, defaultdict

from harness import DENOMINATOR, write_rows

USEFUL = "job,hours,pay,started"
LEARN = f"design t.csv --secret sex --useful {USEFUL} --target label --learn -o m.json"
JOBS = ["Carer", "Clerk", "Driver", "Builder", "Teacher", "Engineer"]


def people(rows, seed, secrets=("f", "m"), weights=(2, 3)):
    """The job gives the secret away in part. The label follows the job, the pay and the start."""
    draw = random.Random(seed)
    table = []
    for _ in range(rows):
        (secret,) = draw.choices(range(len(secrets)), weights)
        (job,) = draw.choices(
            range(6), [4 if job % len(secrets) == secret else 1 for job in range(6)]
        )
        skill, years = draw.gauss(0, 1), draw.uniform(0, 20)
        merit = 2 * skill + years / 8 + job % 2 - 2 + draw.gauss(0, 0.7)
        started = datetime.date(2024, 1, 1) - datetime.timedelta(years * 365)
        pay = "" if draw.random() < 0.05 else f"{30_000 * math.exp(skill / 3):.2f}"
        table.append(
            {"sex": secrets[secret], "job": JOBS[job], "hours": draw.randint(30, 40) + secret}
            | {"pay": pay, "started": started.isoformat(), "label": "yes" if merit > 0 else "no"}
            | {"band": "abc"[(merit > -1) + (merit > 1)], "merit": f"{merit:.3f}"}
        )
    return table


def write_people(rows=4000, seed=1, path="t.csv", **options):
    table = people(rows, seed, **options)
    write_rows(table, path)
    return table


def code_of(column, cell):
    """For the cells that `people` writes."""
    categories = column["categories"]
    if cell.lower() in categories:
        return 1 + categories.index(cell.lower())
    if "kind" not in column or not cell:
        return 0
    is_date = column["kind"] == "date"
    amount = (
        (datetime.date.fromisoformat(cell) - datetime.date(1970, 1, 1)).days
        if is_date
        else float(cell)
    )
    return 1 + len(categories) + bisect.bisect_right(column["edges"], amount)


def cell_of(encoder, row):
    codes = [code_of(column, str(row[column["name"]])) for column in encoder["columns"]]
    scores = [0] * encoder["scores"]
    for forest in encoder["forests"]:
        places = [
            of[code] if of else code for of, code in zip(forest["places"], codes, strict=True)
        ]
        for columns, thresholds, leaves in forest["trees"]:
            node = 0
            while node < 15:
                node = 2 * node + 1 + (places[columns[node]] > thresholds[node])
            scores[forest["score"]] += leaves[node - 15] - 128
    step = 0 if encoder["splits"] else -1
    while step >= 0:
        split = encoder["splits"][step]
        step = split["above" if scores[split["score"]] > split["threshold"] else "below"]
    return f"c{-step}"


def output_chances(mechanism, rows):
    """{secret: {output: P(u|s)}} for a mechanism that reads only the cell."""
    kernel = {row["input"][0]: row for row in mechanism["kernel"]}
    sizes = Counter(row["sex"] for row in rows)
    chances = defaultdict(Counter)
    for row in rows:
        own = kernel[cell_of(mechanism["encoder"], row)]
        for output, weight in zip(own["outputs"], own["weights"], strict=True):
            chances[row["sex"]][output] += weight / DENOMINATOR / sizes[row["sex"]]
    return chances


def auc_of(scores, labels):
    others = sorted(score for score, label in zip(scores, labels, strict=True) if not label)
    wins = [
        (bisect.bisect_left(others, score) + bisect.bisect_right(others, score)) / 2
        for score, label in zip(scores, labels, strict=True)
        if label
    ]
    return sum(wins) / len(wins) / len(others)
