"""Seeded awkward tables, each with a few related problems whose answers must agree."""

import itertools
import random
from dataclasses import dataclass, field, replace

from harness import DENOMINATOR, write_json, write_table

POLYTOPE = ("lift", "max-lift", "l1", "ldp")
CRITERIA = (*POLYTOPE, "alpha-lift", "chi2", "weighted-l1", "mi", "parity")
PAPERS_CRITERIA = CRITERIA[:-1]
METHOD_CRITERIA = {
    "singular-vector": ("chi2",),
    "linear-program": ("l1", "weighted-l1"),
    "watchdog": ("alpha-lift", "max-lift", "lift"),
    "subset-merging": (*POLYTOPE, "alpha-lift", "chi2"),
    "frl": PAPERS_CRITERIA,
    "sfrl": PAPERS_CRITERIA,
    "poisson": PAPERS_CRITERIA,
    "efrl": ("mi", "weighted-l1"),
    "esfrl": ("mi", "weighted-l1"),
}
TARGET_METHODS = ("singular-vector", "watchdog", "subset-merging")
MOST_COUNT = 10**12
PROBLEMS_PER_SEED = 4


@dataclass(frozen=True)
class Problem:
    criterion: str
    epsilon: float
    access: str
    utility: str
    method: str = "optimal"
    effort: float = 1
    # Flags that narrow the choice of mechanisms further.
    demands: tuple = ()


@dataclass
class Case:
    # {(kept, secret, useful, target): count}, with the values numbered from 0.
    counts: dict
    alpha: float
    has_keep: bool
    has_target: bool
    # The secret is given as two columns, so that one can have priority.
    split_secret: bool
    # The loss of each allowed move; the unlisted are forbidden. None counts the changes.
    costs: dict | None
    # The reader knows the column that could be kept, which is then not published.
    has_given: bool = False
    separately: bool = False
    # The chance that an earlier release replaced the useful value by a coin, if there was one.
    earlier_noise: float | None = None
    problems: list = field(default_factory=list)

    @property
    def has_several_bounds(self):
        return self.has_given or self.separately or self.earlier_noise is not None

    @property
    def criteria(self):
        return [name for name in CRITERIA if name != "weighted-l1" or self.earlier_noise is None]

    def values(self, role, kept=None):
        index = ("kept", "secret", "useful", "target").index(role)
        return {key[index] for key in self.counts if kept in (None, key[0])}


def draw_counts(rng, secrets, usefuls):
    """A list of counts by secret value, for each useful value."""
    low, high = rng.choice(
        [(0, 0.7), (0, 2), (0, 3), (2, 4), (0, 6), (0, 12), (0, 12), (5, 9), (11, 12)]
    )
    zeros = rng.choice([0, 0, 0.1, 0.3, 0.6])
    ends_only = rng.random() < 0.08

    def count():
        power = rng.choice([low, high]) if ends_only else rng.uniform(low, high)
        return 0 if rng.random() < zeros else round(10**power)

    columns = [[count() for _ in range(secrets)] for _ in range(usefuls)]
    copies = rng.choice([0, 0, 0.3, 0.3, 1])
    for y in range(1, usefuls):
        if rng.random() >= copies:
            continue
        first, second = columns[rng.randrange(y)], columns[rng.randrange(y)]
        # A duplicate or a multiple of an earlier column, or a sum of two; then perhaps nudged.
        times = rng.choice([1, 1, 2, 7, 10 ** rng.randint(1, 11)])
        times = max(1, min(times, MOST_COUNT // max(*first, 1)))
        plus = rng.random() < 0.25
        column = [a * times + b * plus for a, b in zip(first, second, strict=True)]
        if rng.random() < 0.6:
            column[rng.randrange(secrets)] += rng.choice([-1, 1, 3])
        columns[y] = [min(max(n, 0), MOST_COUNT) for n in column]
    return columns


def draw_table(rng, strata, targets):
    size = rng.random()
    if size < 0.92:
        secrets, usefuls = rng.choice([2, 2, 2, 3, 3, 4, 5]), rng.randint(2, 8)
    elif size < 0.98:
        secrets, usefuls = rng.randint(2, 7), rng.randint(9, 18)
    else:
        secrets, usefuls = rng.randint(2, 4), rng.randint(19, 60)
    counts = {}
    for kept in range(strata):
        for y, column in enumerate(draw_counts(rng, secrets, usefuls)):
            for s, count in enumerate(column):
                first = rng.choice([count, rng.randint(0, count)])
                counts[kept, s, y, rng.randrange(targets)] = count - first
                key = (kept, s, y, rng.randrange(targets))
                counts[key] = counts.get(key, 0) + first
    return {key: count for key, count in counts.items() if count}


def draw_epsilon(rng):
    low, high = rng.choices(
        [(None, None), (-12, -9), (-9, -4), (-4, -2), (-2, 0.3), (0.3, 1.7), (1.7, 3), (3, 308)],
        [8, 8, 14, 12, 42, 10, 3, 3],
    )[0]
    if low is None:
        return 0.0
    return float(f"{10 ** rng.choice([low, *[rng.uniform(low, high)] * 5]):.3g}")


def draw_costs(rng, values):
    kind = rng.choice(["changed"] * 4 + ["all", "some", "near"])
    if kind == "changed":
        return None
    return {
        (a, b): abs(a - b) if kind == "near" else float(f"{10 ** rng.uniform(-2, 2):.2g}")
        for a, b in itertools.permutations(sorted(values), 2)
        if kind == "all" or (abs(a - b) <= 2 if kind == "near" else rng.random() < 0.7)
    }


def should_close(case, problem):
    """Whether the manual says that the default effort proves this problem's optimum."""
    if problem.method != "optimal" or set(problem.demands) - {"--keep-distribution"}:
        return False
    if case.has_keep and problem.criterion == "mi":
        return False
    if case.has_several_bounds or problem.criterion == "parity":
        return False
    if problem.utility == "accuracy":
        return True
    if len(case.values("secret")) == 2:
        return problem.criterion not in ("mi", "weighted-l1")
    return problem.criterion in POLYTOPE and len(case.values("useful")) <= 18


def draw_demands(rng, case, problem):
    if problem.utility == "accuracy" and rng.random() < 0.3:
        return ("--keep-distribution",)
    if rng.random() < (0.25 if problem.criterion == "weighted-l1" else 0.08):
        # Each value of a kept column needs an output.
        return (f"--max-outputs={rng.randint(1, 9) + 2 * case.has_keep}",)
    can_rank = problem.criterion == "mi" and case.split_secret and not case.has_several_bounds
    if problem.utility == "information" and can_rank:
        return ("--priority=s",)
    rarer = ["--survey-weight=w"]
    rarer += ["--confidence=0.9"] * (problem.criterion in POLYTOPE and case.earlier_noise is None)
    rarer += ["--as-values"] * (problem.utility == "information")
    return (rng.choice(rarer),) if rng.random() < 0.08 else ()


def by_a_method(rng, case, problem):
    """The problem as near as one of the published methods can pose it, if any can."""
    methods = [name for name, fit in METHOD_CRITERIA.items() if problem.criterion in fit]
    if case.has_target:
        methods = [name for name in methods if name in TARGET_METHODS]
    if not methods or case.has_several_bounds:
        return problem
    method = rng.choice(methods)
    access = "observed" if method.endswith(("frl", "poisson")) else "hidden"
    return Problem(problem.criterion, problem.epsilon, access, "information", method, 0.05)


def relative(rng, case, problem):
    """Differs in one respect, so that one of the two can test the other's bound."""
    way = rng.choices(
        ["epsilon", "access", "criterion", "utility", "effort", "method"], [6, 4, 5, 2, 1, 3]
    )[0]
    if way == "method":
        return by_a_method(rng, case, problem)
    if way == "effort":
        return replace(problem, effort=problem.effort * rng.choice([0.01, 4]))
    if way == "epsilon":
        smaller = problem.epsilon * rng.choice([1 - 1e-6, 0.999, 0.5, 1e-3])
        return replace(problem, epsilon=smaller or draw_epsilon(rng))
    if way == "access":
        problem = replace(problem, access="hidden" if problem.access == "observed" else "observed")
    elif way == "utility" and not case.has_target:
        other = "accuracy" if problem.utility == "information" else "information"
        problem = replace(problem, utility=other)
    else:
        problem = replace(problem, criterion=rng.choice(case.criteria))
    return settled(rng, case, problem)


def settled(rng, case, problem):
    problem = replace(problem, demands=draw_demands(rng, case, problem))
    # A search that cannot end in a proof spends all that it is given.
    effort = 1 if should_close(case, problem) else rng.choices([0.002, 0.05, 1], [3, 6, 1])[0]
    return replace(problem, effort=effort)


def draw_case(seed):
    rng = random.Random(seed)
    utility = rng.choices(["information", "accuracy"], [3, 2])[0]
    has_keep = rng.random() < 0.12
    has_given = not has_keep and rng.random() < 0.12
    separately = rng.random() < 0.1
    has_target = utility == "information" and rng.random() < 0.25
    counts = {}
    while not counts:
        counts = draw_table(
            rng,
            rng.randint(2, 3) if has_keep or has_given else 1,
            rng.randint(2, 4) if has_target else 1,
        )
    case = Case(
        counts,
        alpha=rng.choice([1.001, 1.5, 2, 3, 10, 1000]),
        has_keep=has_keep,
        has_target=has_target,
        split_secret=separately or rng.random() < 0.15,
        has_given=has_given,
        separately=separately,
        earlier_noise=rng.choice([1, 0.999, 0.97, 0.75]) if rng.random() < 0.1 else None,
        costs=draw_costs(rng, {key[2] for key in counts}),
    )
    access = rng.choice(["hidden", "observed"])
    first = settled(
        rng, case, Problem(rng.choice(case.criteria), draw_epsilon(rng), access, utility)
    )
    case.problems.append(first)
    while len(case.problems) < PROBLEMS_PER_SEED:
        if (problem := relative(rng, case, first)) not in case.problems:
            case.problems.append(problem)
    return case


def cells(key):
    kept, secret, useful, target = key
    halves = {"s": f"s{secret % 2}", "r": f"r{secret // 2}"}
    return {"k": f"k{kept}", "x": f"x{secret}", **halves, "y": f"y{useful}", "t": f"t{target}"}


def write_case(case):
    rows = [[*cells(key).values(), n, 1 + (n + sum(key)) % 5] for key, n in case.counts.items()]
    write_table("table.csv", [list("kxsrytnw"), *rows])
    moves = [[f"y{a}", f"y{b}", cost] for (a, b), cost in (case.costs or {}).items()]
    write_table("costs.csv", [["from", "to", "cost"], *moves])
    if case.earlier_noise is not None:
        write_json("earlier.json", earlier_release(case))


def earlier_release(case):
    """It tells whether the useful value is odd or even, or else tosses a coin."""
    wrong = round(DENOMINATOR * case.earlier_noise / 2)
    mechanism = {"format": "leakbound-mechanism", "version": 1, **roles(case)}
    mechanism |= {"keep": [], "target": [], "reads": ["y"], "columns": ["parity"]}
    mechanism |= {"criterion": {"name": "l1", "epsilon": 2}, "outputs": [["even"], ["odd"]]}
    mechanism["kernel"] = [
        {"input": [f"y{y}"], "outputs": [y % 2, 1 - y % 2], "weights": [DENOMINATOR - wrong, wrong]}
        for y in sorted(case.values("useful"))
    ]
    return mechanism


def roles(case):
    return {
        "secret": ["s", "r"] if case.split_secret else ["x"],
        "useful": ["y"],
        "keep": ["k"] * case.has_keep,
        "target": ["t"] * case.has_target,
    }


def flags(case, problem):
    words = ["design", "table.csv", "--weight=n", "--threads=1", *problem.demands]
    words += [f"--{role}={','.join(names)}" for role, names in roles(case).items() if names]
    words += [f"--{name}={value}" for name, value in vars(problem).items() if name != "demands"]
    words += [f"--alpha={case.alpha}"] * (problem.criterion == "alpha-lift")
    words += ["--given=k"] * case.has_given + ["--separately"] * case.separately
    words += ["--after=earlier.json"] * (case.earlier_noise is not None)
    return words + ["--costs=costs.csv"] * bool(problem.utility == "accuracy" and case.costs)
