"""Secrets of many values: what is kept and proven, against a recomputation from the rows."""

import csv
import math
from collections import Counter, defaultdict

import pytest
from harness import ADULT, DENOMINATOR, needs_shared, read_json, run_json, write_table


def measured(people, mechanism):
    """I(Y;U) in bits, and for each output its lifts. `people` counts pairs of a secret and a Y."""
    kernel = {tuple(row["input"]): row for row in mechanism["kernel"]}
    secrets, useful = Counter(), Counter()
    by_secret, by_useful = defaultdict(Counter), defaultdict(Counter)
    for (secret, value), number in people.items():
        secrets[secret] += number
        useful[value] += number
        row = kernel[value]
        assert sum(row["weights"]) == DENOMINATOR
        for output, weight in zip(row["outputs"], row["weights"], strict=True):
            by_secret[output][secret] += number * weight
            by_useful[output][value] += number * weight
    rows = people.total()
    bits, lifts = 0.0, []
    for output, masses in by_useful.items():
        total = masses.total()
        for value, mass in masses.items():
            bits += mass / (rows * DENOMINATOR) * math.log2(mass * rows / (total * useful[value]))
        lifts.append([by_secret[output][s] * rows / (total * n) for s, n in secrets.items()])
    return bits, lifts


@needs_shared
@pytest.mark.parametrize(
    ("secret", "least_bits", "widest_gap"), [("age", 2.75, 0.18), ("native-country", 2.80, 0.165)]
)
def test_adult_keeps_much_with_a_narrow_gap(secret, least_bits, widest_gap):
    found = run_json(
        f"design {ADULT} --secret {secret} --useful education,occupation --epsilon 0.1 -o m.json"
    )
    mechanism = read_json("m.json")
    with ADULT.open(newline="", encoding="utf-8") as file:
        people = Counter(
            (row[secret], tuple(row[name] for name in mechanism["reads"]))
            for row in csv.DictReader(file, delimiter=";")
        )
    bits, lifts = measured(people, mechanism)
    assert max(abs(math.log(lift)) for output in lifts for lift in output) <= 0.1
    assert found["information_bits"] == pytest.approx(bits, abs=1e-9)
    assert least_bits <= bits < found["upper_bound_bits"] <= bits / (1 - widest_gap)
    assert found["status"] == "feasible"
    # A useful value can go to few of the outputs, which keeps the file small.
    entries = sum(len(row["outputs"]) for row in mechanism["kernel"])
    assert entries < len(mechanism["kernel"]) * len(mechanism["outputs"]) / 2


@pytest.mark.parametrize("values", [12, 16])
def test_textbook_ldp_reaches_the_known_optimum(values):
    write_table("t.csv", [["s", "y"], *([f"v{value}"] * 2 for value in range(values))])
    found = run_json("design t.csv --secret s --useful y --criterion ldp --epsilon 1 -o m.json")
    people = Counter((f"v{value}", (f"v{value}",)) for value in range(values))
    bits, lifts = measured(people, read_json("m.json"))
    assert all(max(output) <= math.e * min(output) for output in lifts)

    # With equally common values, it is best to release a set of some fixed size.
    def nats_with_sets_of(size):
        total = size * math.e + values - size
        return size * math.e / total + math.log(values / total)

    optimum = max(map(nats_with_sets_of, range(1, values))) / math.log(2)
    assert bits == pytest.approx(optimum, abs=1e-6)
    assert found["upper_bound_bits"] >= optimum - 1e-12
    assert found["status"] == "optimal"
