"""What a mechanism file leaks and keeps, worked out again from the definitions.

This shares nothing with the library. It knows the bounds that ../shared/check-mechanism does not:
given columns, secrets taken separately, earlier releases, parity and a cap on the outputs. Masses
are whole numbers, and only the last step of each measure is in floating point.
"""

import csv
import itertools
import math
from collections import Counter, defaultdict
from fractions import Fraction

MEASURES = ("lift", "max-lift", "alpha-lift", "chi2", "l1", "weighted-l1", "ldp", "parity", "mi")


def count_rows(path, weights=(), sep=","):
    """Pairs of a row, as a dictionary, and the product of its whole `weights`."""
    with open(path, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter=sep))
    return [(row, math.prod(int(row[name]) for name in weights)) for row in rows]


def pick(row, columns):
    return tuple(row[name] for name in columns)


def chances_of(mechanism):
    """{cells that are read: [(cells that are released, weight)]}"""
    return {
        tuple(row["input"]): [
            (tuple(mechanism["outputs"][index]), weight)
            for index, weight in zip(row["outputs"], row["weights"], strict=True)
        ]
        for row in mechanism["kernel"]
    }


def masses(rows, releases, known, subject):
    """{known cells: {what all the releases show: {cells of `subject`: mass}}}"""
    people = Counter()
    for row, number in rows:
        reads = tuple(pick(row, release["reads"]) for release in releases)
        people[pick(row, known), reads, pick(row, subject)] += number
    kernels = [chances_of(release) for release in releases]
    strata = defaultdict(lambda: defaultdict(Counter))
    for (stratum, reads, value), number in (+people).items():
        draws = [kernel[read] for kernel, read in zip(kernels, reads, strict=True)]
        for draw in itertools.product(*draws):
            shown, weights = zip(*draw, strict=True)
            strata[stratum][shown][value] += number * math.prod(weights)
    return strata


def information_bits(outputs):
    prior = sum(outputs.values(), Counter())
    total = prior.total()
    return sum(
        mass / total * math.log2(mass * total / (by_value.total() * prior[value]))
        for by_value in outputs.values()
        for value, mass in by_value.items()
    )


def measures_of_output(by_value, prior, alpha):
    total, mass = prior.total(), by_value.total()
    lifts = {value: by_value[value] * total / (mass * prior[value]) for value in prior}

    def mean(function):
        return sum(prior[value] / total * function(lift) for value, lift in lifts.items())

    most, least = max(lifts.values()), min(lifts.values())
    rise, fall = math.log(most), -math.log(least) if least else math.inf
    distance = mean(lambda lift: abs(lift - 1))
    return {
        "lift": max(rise, fall),
        "max-lift": rise,
        "ldp": rise + fall,
        "alpha-lift": rise + math.log(mean(lambda lift: (lift / most) ** alpha)) / alpha,
        "chi2": math.sqrt(mean(lambda lift: (lift - 1) ** 2)),
        "l1": distance,
        "weighted-l1": distance * mass / total,
    }


def parity_gap(outputs, prior):
    def gap(a, b):
        apart = sum(abs(it[a] * prior[b] - it[b] * prior[a]) for it in outputs.values())
        return float(Fraction(apart, 2 * prior[a] * prior[b]))

    return max(itertools.starmap(gap, itertools.combinations(prior, 2)), default=0.0)


def leakage_of(strata, alpha):
    """Mutual information is the mean over the strata, and each other measure is the worst."""
    leakage = dict.fromkeys(MEASURES, 0.0)
    priors = {stratum: sum(outputs.values(), Counter()) for stratum, outputs in strata.items()}
    total = sum(prior.total() for prior in priors.values())
    for stratum, outputs in strata.items():
        prior = priors[stratum]
        leakage["mi"] += prior.total() / total * information_bits(outputs)
        leakage["parity"] = max(leakage["parity"], parity_gap(outputs, prior))
        for by_value in outputs.values():
            for name, value in measures_of_output(by_value, prior, alpha).items():
                leakage[name] = max(leakage[name], value)
    return leakage


def recompute(rows, mechanism, earlier=()):
    """`earlier` are the files that it was designed to follow, and not its own copies of them."""
    criterion, secret = mechanism["criterion"], mechanism["secret"]
    releases = [mechanism, *earlier]
    known = [*mechanism.get("given", []), *(name for it in releases for name in it["keep"])]
    holds, leakage_by_secret = True, {}
    for columns in [[name] for name in secret] if mechanism.get("separately") else [secret]:
        leakage = leakage_of(masses(rows, releases, known, columns), criterion.get("alpha", 2))
        leakage_by_secret[",".join(columns)] = leakage
        epsilon = criterion.get("epsilon_of", {}).get(columns[0], criterion["epsilon"])
        # A bound of zero is met to 1e-9, and 1e-13 allows for the rounding here.
        holds &= leakage[criterion["name"]] <= max(epsilon + 1e-13, 1e-9)
    strata = masses(
        rows, [mechanism], mechanism["keep"], mechanism["target"] or mechanism["useful"]
    )
    outputs = {(kept, shown): it for kept, own in strata.items() for shown, it in own.items()}
    return {
        "holds": holds and len(mechanism["outputs"]) <= criterion.get("max_outputs", math.inf),
        "information_bits": information_bits(outputs),
        "leakage": {
            name: max(leakage[name] for leakage in leakage_by_secret.values()) for name in MEASURES
        },
        "leakage_of": leakage_by_secret,
    }
