"""Tables for grouped releases, and a check on such a release that shares no code with it."""

import math
import random
from collections import Counter, defaultdict
from fractions import Fraction

from harness import read_table, write_rows

SURVEY = "examples/survey.csv"
WIDE = f"{SURVEY} --secret sex --drop id,comment --epsilon 0.1"
OUTPUTS = "-o out.csv --save-groups groups.csv"


def leakage(criterion, posterior, prior):
    """What one group reveals, on the scale of epsilon."""
    lifts = {secret: posterior.get(secret, 0) / chance for secret, chance in prior.items()}
    logs = [math.log(lift) if lift else -math.inf for lift in lifts.values()]
    distance = sum(prior[s] * abs(lift - 1) for s, lift in lifts.items())
    return {
        "lift": max(map(abs, logs)),
        "max-lift": max(logs),
        "beta-likeness": max(lifts.values()) - 1,
        "ldp": max(logs) - min(logs),
        "l1": distance,
        "t-closeness": distance / 2,
        "chi2": math.sqrt(sum(prior[s] * (lift - 1) ** 2 for s, lift in lifts.items())),
        "alpha-lift": math.log(sum(prior[s] * lift**2 for s, lift in lifts.items())) / 2,
    }[criterion]


def shares(rows, columns):
    counts = Counter(tuple(row[name] for name in columns) for row in rows)
    return {cells: Fraction(count, len(rows)) for cells, count in counts.items()}


def groups_of(table, released="out.csv"):
    """For each group in groups.csv, its true rows and its released ones."""
    groups = defaultdict(lambda: ([], []))
    rows = zip(read_table(table), read_table(released), read_table("groups.csv"), strict=True)
    for true, drawn, saved in rows:
        groups[saved["group"]][0].append(true)
        groups[saved["group"]][1].append(drawn)
    return list(groups.values())


def check_groups(table, secret, size=10, criterion="lift", epsilon=0.1, keep=()):
    """Asserts all that the certificate claims of out.csv, and returns the groups."""
    strata = defaultdict(list)
    for row in read_table(table):
        strata[tuple(row[name] for name in keep)].append(row)
    priors = {kept: shares(rows, secret) for kept, rows in strata.items()}
    groups = groups_of(table)
    for true, drawn in groups:
        assert len(true) >= size
        (kept,) = shares(true, keep)
        assert leakage(criterion, shares(true, secret), priors[kept]) <= max(epsilon, 1e-9)
        for name in drawn[0]:
            assert sorted(row[name] for row in true) == sorted(row[name] for row in drawn)
    return groups


def write_households(shared, path="t.csv", **more):
    """900 homes of 2 to 4 people, on 60 streets. Each of `more` makes a column from a home."""
    draw = random.Random(5)
    rows = []
    for home in range(900):
        street, status = draw.randrange(60), draw.random() < 0.1
        for _ in range(draw.randint(2, 4)):
            is_positive = status if shared else draw.random() < 0.1
            rows.append(
                {"status": "pos" if is_positive else "neg", "street": f"street {street}"}
                | {"age": draw.randint(1, 90), "pay": round(draw.uniform(0, 9e4), 2)}
                | {name: make(home) for name, make in more.items()}
            )
    draw.shuffle(rows)
    write_rows(rows, path)
