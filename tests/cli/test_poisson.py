"""The method poisson, measured from the integer weights that it saves."""

import math
import random
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from harness import read_json, run_json, write_table


def design(counts, flags="--epsilon 0", method="poisson"):
    """`counts` has a row for each secret value."""
    cells = [(s, y, n) for s, row in enumerate(counts) for y, n in enumerate(row) if n]
    write_table("t.csv", [("s", "y", "n"), *cells])
    roles = "--secret s --useful y --weight n --access observed"
    return run_json(f"design t.csv {roles} --method {method} {flags} -o m.json")


def random_counts(secrets, values, seed):
    generator = random.Random(seed)
    return [
        [generator.randint(1, 99) * (y == 0 or generator.random() < 0.85) for y in range(values)]
        for _ in range(secrets)
    ]


def entropy(masses):
    total = sum(masses)
    return -sum(mass / total * math.log2(mass / total) for mass in masses if mass)


def useful_entropy(counts):
    return entropy([sum(column) for column in zip(*counts, strict=True)])


def saved_outputs(counts):
    """For each output of the saved mechanism, its mass on each pair (s, y)."""
    mechanism = read_json("m.json")
    outputs = defaultdict(dict)
    for row in mechanism["kernel"]:
        read = dict(zip(mechanism["reads"], map(int, row["input"]), strict=True))
        s, y = read["s"], read["y"]
        for output, weight in zip(row["outputs"], row["weights"], strict=True):
            outputs[output][s, y] = counts[s][y] * weight / sum(row["weights"])
    return list(outputs.values())


def assert_meets_lemma_2(counts, result):
    outputs, prior = saved_outputs(counts), [sum(row) for row in counts]
    total, left = sum(prior), 0
    for masses in outputs:
        # Each secret value has one useful value, and its share of the output is its prior.
        assert sorted(s for s, _ in masses) == list(range(len(counts)))
        chance, image = sum(masses.values()) / total, Counter()
        for (s, y), mass in masses.items():
            assert abs(mass / chance / prior[s] - 1) < 2e-9
            image[y] += mass
        left += chance * entropy(image.values())
    mutual = entropy(prior) + useful_entropy(counts) - entropy([n for row in counts for n in row])
    assert len(outputs) <= len(counts) * (len(counts[0]) - 1) + 2
    assert left - mutual <= math.log2(mutual + 1) + 4
    assert result["details"]["excess_bits"] == pytest.approx(left - mutual, abs=1e-6)
    assert result["information_bits"] == pytest.approx(useful_entropy(counts) - left, abs=1e-9)


@pytest.mark.parametrize("shape", [(2, 2), (2, 7), (3, 3), (4, 4), (7, 2), (5, 6)], ids=str)
def test_it_meets_the_lemma_and_lies_between_the_intervals_and_the_optimum(shape):
    for seed in range(3):
        counts = random_counts(*shape, seed)
        result = design(counts)
        assert_meets_lemma_2(counts, result)
        least = design(counts, method="frl")["information_bits"]
        most = design(counts, method="sfrl")["upper_bound_bits"]
        assert max(least, most - 0.02) - 1e-9 <= result["information_bits"] <= most + 1e-9


def test_with_two_useful_values_it_is_proven_optimal():
    assert design(random_counts(9, 2, seed=1))["status"] == "optimal"


def test_the_races_follow_the_law_of_the_poisson_construction():
    """Two secret values agree on y with the chance 1 / sum over z of max(p(z)/p(y), q(z)/q(y))."""
    counts = [[50, 30, 15, 5], [10, 20, 30, 60]]
    pairs = list(zip(*counts, strict=True))
    agree = sum(1 / sum(max(a / p, b / q) for a, b in pairs) for p, q in pairs)
    exact = useful_entropy(counts) - (1 - agree) * entropy([sum(row) for row in counts])
    result = design(counts)
    assert result["details"]["race_estimate_bits"] == pytest.approx(exact, abs=0.015)
    assert result["information_bits"] > exact


def test_it_meets_the_lemma_where_the_intervals_drift_apart():
    """The table is too large for the linear program, so the races alone do this."""
    size = 48
    counts = [[s * size] + [2 * size - s] * size for s in range(size)]
    result = design(counts, "--epsilon 0 --effort 0.1")
    assert result["details"]["excess_bits"] < 0.6
    assert not any("greedy peeling" in note for note in result["notes"])
    assert design(counts, method="frl")["details"]["excess_bits"] > 2


def test_without_the_work_to_finish_the_races_it_says_so_and_still_meets_the_lemma():
    counts = random_counts(6, 30, seed=2)
    result = design(counts, "--epsilon 0 --effort 0.000005")
    assert any("greedy peeling stood in" in note for note in result["notes"])
    assert_meets_lemma_2(counts, result)


@pytest.mark.parametrize("counts", [[[1, 2]], [[1], [2]], [[1, 2], [2, 4]], [[1, 0], [0, 1]]])
def test_a_degenerate_source_keeps_all_that_the_secret_leaves_open(counts):
    given_secret = entropy([n for row in counts for n in row]) - entropy(list(map(sum, counts)))
    assert design(counts)["information_bits"] == pytest.approx(given_secret, abs=1e-12)


@pytest.mark.parametrize("criterion", ["ldp", "chi2", "l1", "weighted-l1", "mi"])
def test_it_meets_any_criterion_by_leaking_nothing(criterion):
    result = design(random_counts(3, 4, seed=3), f"--criterion {criterion} --epsilon 0.1")
    assert result["holds"]
    assert result["leakage"]["lift"] < 1e-9


def test_the_mechanism_repeats_on_any_number_of_threads():
    counts = random_counts(5, 8, seed=4)
    design(counts, "--epsilon 0 --threads 1")
    first = Path("m.json").read_text()
    design(counts, "--epsilon 0 --threads 3")
    assert Path("m.json").read_text() == first
