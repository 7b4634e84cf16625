"""Compare leakbound with anjana at the same bound, and print a Markdown table.

    python3 bench/beside_anjana.py FILE     the UCI Adult table, with ARX's column names

Needs bench/requirements-anjana.txt. Times are CPU seconds, with the clock's in brackets.
"""

import contextlib
import io
import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from anjana import anonymity
from beside import Array, Comparison, Problem
from common import Timed, timed

# anjana's function, and the criterion and epsilon that its threshold comes to.
RULES: dict[str, tuple[Callable[..., pd.DataFrame], str, Callable[[float], float]]] = {
    "t": (anonymity.t_closeness, "l1", lambda t: 2 * t),
    "β": (anonymity.basic_beta_likeness, "max-lift", math.log1p),
    "δ": (anonymity.delta_disclosure, "lift", lambda delta: delta),
}
CASES = [
    ("sex", "occupation", [("t", 0.1), ("t", 0.3), ("β", 0.6), ("δ", 1.5)]),
    ("race", "education,occupation", [("t", 0.1), ("β", 1), ("δ", 1)]),
    ("sex", "age,education", [("t", 0.1), ("β", 0.3), ("δ", 0.5)]),
]
# It suppresses only to reach a least group size, which can spare it a level of a hierarchy.
GROUP_SIZES = (1, 20, 200)
MOST_SUPPRESSED_PERCENT = 10

# From the finest level up. Each group lists the members that it has in the level below.
GROUPS = {
    "occupation": [
        {
            "Managers and professionals": "Exec-managerial,Prof-specialty",
            "Office and sales": "Adm-clerical,Sales,Tech-support",
            "Trades": "Craft-repair,Machine-op-inspct,Transport-moving",
            "Labour": "Farming-fishing,Handlers-cleaners",
            "Personal service": "Other-service,Priv-house-serv",
            "Protection": "Armed-Forces,Protective-serv",
        },
        {
            "White collar": "Managers and professionals,Office and sales",
            "Blue collar": "Trades,Labour",
            "Service": "Personal service,Protection",
        },
        {"Not manual": "White collar", "Manual": "Blue collar,Service"},
    ],
    "education": [
        {
            "Primary": "Preschool,1st-4th,5th-6th,7th-8th",
            "Some secondary": "9th,10th,11th,12th",
            "Secondary": "HS-grad",
            "Some college": "Some-college,Assoc-acdm,Assoc-voc",
            "First degree": "Bachelors",
            "Higher degree": "Masters,Prof-school,Doctorate",
        },
        {
            "No diploma": "Primary,Some secondary",
            "Diploma": "Secondary,Some college",
            "Degree": "First degree,Higher degree",
        },
        {"No degree": "No diploma,Diploma", "Any degree": "Degree"},
    ],
}
AGE_BANDS = (5, 10, 20, 40)


def hierarchy(column: str, values: list[str]) -> dict[int, list[str]]:
    levels = [values]
    if column == "age":
        levels += [[f"{int(age) // band * band}+{band}" for age in values] for band in AGE_BANDS]
    else:
        for groups in GROUPS[column]:
            parent = {member: name for name in groups for member in groups[name].split(",")}
            levels.append([parent[value] for value in levels[-1]])
    return dict(enumerate([*levels, ["*"] * len(values)]))


def kernel_of(problem: Problem, released: pd.DataFrame) -> Array:
    """Output 0 is suppression: whoever misses a person in the release has learnt that much."""
    outputs = np.zeros(len(problem.rows), dtype=int)
    if len(released):
        outputs[released["row"]] = 1 + released.groupby(problem.useful).ngroup()
    counts = np.zeros((*problem.joint.shape, outputs.max() + 1))
    np.add.at(counts, (problem.secret_of_row, problem.value_of_row, outputs), 1)
    kernel: Array = counts / counts.sum(axis=2, keepdims=True).clip(1)
    return kernel


def best_release(problem: Problem, rule: str, threshold: float) -> Timed[Array]:
    """Of all the group sizes, the release that keeps the most; within the bound, if any is."""
    function, criterion, to_epsilon = RULES[rule]
    frame = pd.DataFrame(problem.rows)[[problem.secret, *problem.useful]].reset_index(names="row")
    hierarchies = {name: hierarchy(name, sorted(set(frame[name]))) for name in problem.useful}
    anonymise = partial(function, frame, [], problem.useful, problem.secret)
    releases = []
    for size in GROUP_SIZES:
        with contextlib.redirect_stdout(io.StringIO()):
            spent = timed(partial(anonymise, size, threshold, MOST_SUPPRESSED_PERCENT, hierarchies))
        kernel = kernel_of(problem, spent.result)
        releases.append(Timed(kernel, spent.wall_seconds, spent.cpu_seconds))

    def merit(release: Timed[Array]) -> tuple[bool, float]:
        holds = problem.leakage(release.result, criterion) <= to_epsilon(threshold)
        return holds, problem.utility(release.result, "information")

    return max(releases, key=merit)


def main() -> None:
    comparison = Comparison("anjana")
    table = comparison.start(__doc__)
    for secret, useful, bounds in CASES:
        problem = Problem(table, secret, useful.split(","))
        for rule, threshold in bounds:
            _, criterion, to_epsilon = RULES[rule]
            theirs = best_release(problem, rule, threshold)
            comparison.add(problem, f"{rule} {threshold}", theirs, criterion, to_epsilon(threshold))
    comparison.finish()


if __name__ == "__main__":
    main()
