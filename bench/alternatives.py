"""Compare leakbound with randomised response and with generalisation, and print a Markdown table.

    python3 bench/alternatives.py FILE     the UCI Adult table, with ARX's column names

Each alternative is tuned to the same bound on the secret, and measured by `leakbound audit`.
"""

import json
import math
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from common import adult_parser, print_header, print_row, read_adult, run

USEFUL = "occupation"
EPSILON = 0.1
DENOMINATOR = 2**52

# For each useful value, the rows that it has of each secret value.
Joint = dict[str, Counter[str]]
# For each useful value, the integer weight of each output.
Kernel = dict[str, dict[str, int]]


def read_joint(table: Path, secret: str) -> Joint:
    joint: Joint = {}
    for row in read_adult(table):
        joint.setdefault(row[USEFUL], Counter())[row[secret]] += 1
    return joint


def meets_bound(masses: Counter[str], prior: Counter[str]) -> bool:
    """Whether an output with these masses on the secret's values is within the lift bound."""
    lifts = [masses[s] * prior.total() / (masses.total() * prior[s]) for s in prior]
    return math.exp(-EPSILON) <= min(lifts) and max(lifts) <= math.exp(EPSILON)


def randomised_response(joint: Joint, prior: Counter[str]) -> Kernel:
    """With the least noise that meets the bound: a lie is any other value, evenly."""

    def is_enough(lie: int) -> bool:
        truth = DENOMINATOR - (len(joint) - 1) * lie
        return all(
            meets_bound(Counter({s: (truth - lie) * own[s] + lie * prior[s] for s in prior}), prior)
            for own in joint.values()
        )

    too_little, lie = 0, DENOMINATOR // len(joint)
    while lie - too_little > DENOMINATOR // 10**9:
        middle = (too_little + lie) // 2
        too_little, lie = (too_little, middle) if is_enough(middle) else (middle, lie)
    # A step further, so that the exact check agrees with this one in floating point.
    lie += DENOMINATOR // 10**9
    truth = DENOMINATOR - (len(joint) - 1) * lie
    return {y: {u: truth if u == y else lie for u in joint} for y in joint}


def best_merging(joint: Joint, prior: Counter[str]) -> Kernel:
    """The best of every way to put the values into groups, and so of every hierarchy over them."""
    values = sorted(joint)

    def members(subset: int) -> list[str]:
        return [value for place, value in enumerate(values) if subset >> place & 1]

    entropy_of_allowed = {}
    for subset in range(1, 2 ** len(values)):
        masses = sum((joint[value] for value in members(subset)), Counter[str]())
        if meets_bound(masses, prior):
            share = masses.total() / prior.total()
            entropy_of_allowed[subset] = -share * math.log2(share)

    best: dict[int, tuple[float, list[int]]] = {0: (0, [])}
    # A union of allowed groups is allowed, so no other subset has a partition.
    for subset in entropy_of_allowed:
        best[subset] = max(
            (entropy + best[subset ^ group][0], [group, *best[subset ^ group][1]])
            for group, entropy in entropy_of_allowed.items()
            if group & subset == group and subset ^ group in best
        )
    groups = [members(group) for group in best[2 ** len(values) - 1][1]]
    return {value: {"|".join(group): DENOMINATOR} for group in groups for value in group}


def mechanism_file(secret: str, kernel: Kernel) -> dict[str, Any]:
    outputs = sorted({output for row in kernel.values() for output in row})
    return {
        "format": "leakbound-mechanism",
        "version": 1,
        "secret": [secret],
        "useful": [USEFUL],
        "keep": [],
        "target": [],
        "criterion": {"name": "lift", "epsilon": EPSILON},
        "reads": [USEFUL],
        "columns": [USEFUL],
        "outputs": [[output] for output in outputs],
        "kernel": [
            {"input": [y], "outputs": [outputs.index(u) for u in row], "weights": [*row.values()]}
            for y, row in kernel.items()
        ],
    }


def local_dp(mechanism: dict[str, Any]) -> str:
    """The epsilon of local differential privacy that the kernel gives the useful column."""
    rows = [dict(zip(row["outputs"], row["weights"], strict=True)) for row in mechanism["kernel"]]
    columns = [[row.get(u, 0) for row in rows] for u in range(len(mechanism["outputs"]))]
    if any(min(column) == 0 for column in columns):
        return "none"
    return f"{max(math.log(max(column) / min(column)) for column in columns):.2f}"


def compare(table: Path, secret: str, path: Path) -> None:
    def measure(name: str, has_real_values: bool) -> None:
        audit = run("audit", table, "--mechanism", path).result
        unchanged = f"{audit['unchanged']:.1%}" if has_real_values else ""
        protection = local_dp(json.loads(path.read_text(encoding="utf-8")))
        print_row(secret, name, f"{audit['information_bits']:.3f}", unchanged, protection)

    joint = read_joint(table, secret)
    prior = sum(joint.values(), Counter[str]())
    path.write_text(json.dumps(mechanism_file(secret, randomised_response(joint, prior))))
    measure("Randomised response", has_real_values=True)
    path.write_text(json.dumps(mechanism_file(secret, best_merging(joint, prior))))
    measure("The best grouping", has_real_values=False)
    problem = ["--secret", secret, "--useful", USEFUL, "--epsilon", EPSILON]
    for utility in ("information", "accuracy"):
        run("design", table, *problem, "--utility", utility, "-o", path)
        measure(f"leakbound, for {utility}", has_real_values=utility == "accuracy")


def main() -> None:
    table = adult_parser(__doc__).parse_args().file

    print_header("secret", "mechanism", "kept (bits)", "unchanged", f"local DP of {USEFUL} (ε)")
    with tempfile.TemporaryDirectory() as folder:
        for secret in ("sex", "race", "marital-status"):
            compare(table, secret, Path(folder) / "mechanism.json")


if __name__ == "__main__":
    main()
