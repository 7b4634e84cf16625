"""The results of "α-Information-theoretic Privacy Watchdog and Optimal Privatization Scheme".

`alpha` is above 1, and may be `math.inf`. Groups are lists of columns of `joint`.
"""

from collections.abc import Iterable
from typing import Unpack, cast

from numpy.typing import ArrayLike

from leakbound._calls._compute import Computed, Floats, Indices, SearchOptions, compute
from leakbound._calls._counted import CountingOptions, counted
from leakbound._calls._types import Columns, TableLike


class Merging(Computed):
    """What releasing each value's group leaks and keeps."""

    log_alpha_lifts: Floats
    """One for each group."""
    sibson_nats: float
    max_sibson_nats: float
    information_nats: float
    """I(Y;U)"""
    nmil: float
    """The normalised mutual information loss, 1 - I(Y;U) / H(Y), or 0 when H(Y) is."""


class WatchdogPartition(Computed):
    """The paper's scheme. The merged output need not meet the bound."""

    high_risk: Indices
    """The values whose α-lift is above e^epsilon."""
    groups: list[list[int]]
    """Every other value alone, then the high-risk ones together."""
    merging: Merging


class WatchdogStep(Computed):
    """The paper's scheme when the first `merged_values` of `risk_order` are the high-risk ones."""

    merged_values: int
    epsilon: float | None
    """The least epsilon that selects them. None when they are all the values."""
    nmil: float
    sibson_nats: float
    max_sibson_nats: float


class ValueRisk(Computed):
    """What one useful value reveals when it is published as it stands."""

    value: tuple[str, ...]
    probability: float
    log_alpha_lift: float
    log_max_lift: float
    log_min_lift: float
    """-inf when the value rules a secret out."""
    raised_secret: tuple[str, ...]
    """The secret value of the greatest lift. `prior` and `posterior` are its chances."""
    prior: float
    posterior: float


class ValueRisks(Computed):
    """The risk of each useful value, and of all together."""

    values: list[ValueRisk]
    """By decreasing α-lift, and then by decreasing probability."""
    sibson_nats: float
    max_sibson_nats: float


def lift_matrix(joint: ArrayLike) -> Floats:
    """P(s|y) / P(s), in the shape of `joint`. It is 1 where s or y has probability zero."""
    return cast(Floats, compute("lift_matrix", joint=joint))


def alpha_lifts(joint: ArrayLike, alpha: float) -> Floats:
    """For each y, (Σ P(s) lift^α)^(1/α), which at infinity is the largest lift."""
    return cast(Floats, compute("alpha_lifts", joint=joint, alpha=alpha))


def sibson_information_nats(joint: ArrayLike, alpha: float) -> float:
    """α / (α - 1) times the logarithm of the mean α-lift."""
    return cast(float, compute("sibson_information_nats", joint=joint, alpha=alpha))


def max_sibson_information_nats(joint: ArrayLike, alpha: float) -> float:
    """α / (α - 1) times the logarithm of the largest α-lift."""
    return cast(float, compute("max_sibson_information_nats", joint=joint, alpha=alpha))


def sibson_bound_nats(alpha: float, epsilon: float) -> float:
    """The most that either Sibson information can be when no α-lift is above e^epsilon."""
    return cast(float, compute("sibson_bound_nats", alpha=alpha, epsilon=epsilon))


def measure_merging(joint: ArrayLike, groups: Iterable[Iterable[int]], alpha: float) -> Merging:
    """What is leaked and kept when each value is released as its group."""
    return cast(Merging, compute("measure_merging", joint=joint, groups=groups, alpha=alpha))


def risk_order(joint: ArrayLike, alpha: float) -> Indices:
    """The columns by decreasing α-lift."""
    return cast(Indices, compute("risk_order", joint=joint, alpha=alpha))


def watchdog_partition(joint: ArrayLike, alpha: float, epsilon: float) -> WatchdogPartition:
    """The paper's scheme: the values whose α-lift is above e^epsilon are merged into one."""
    result = compute("watchdog_partition", joint=joint, alpha=alpha, epsilon=epsilon)
    return cast(WatchdogPartition, result)


def watchdog_sweep(joint: ArrayLike, alpha: float) -> list[WatchdogStep]:
    """From merging none to merging all. Values of equal α-lift join in one step."""
    return cast(list[WatchdogStep], compute("watchdog_sweep", joint=joint, alpha=alpha))


def watchdog_groups(
    joint: ArrayLike,
    *,
    epsilon: float,
    criterion: str = "lift",
    alpha: float | None = None,
    epsilon_lower: float | None = None,
    epsilon_upper: float | None = None,
) -> list[list[int]]:
    """The paper's partition, with the next riskiest values merged too until the bound holds.

    For "alpha-lift", "max-lift" and "lift". Under "lift", one side may have a tighter bound.
    """
    bound = _bound(criterion, epsilon, alpha, epsilon_lower, epsilon_upper)
    return cast(list[list[int]], compute("watchdog_groups", joint=joint, criterion=bound))


def subset_merging_groups(
    joint: ArrayLike,
    *,
    epsilon: float,
    criterion: str = "lift",
    alpha: float | None = None,
    epsilon_lower: float | None = None,
    epsilon_upper: float | None = None,
    **options: Unpack[SearchOptions],
) -> list[list[int]]:
    """Several groups that each meet the bound, and keep at least as much as `watchdog_groups`.

    For any criterion but "mi" and "weighted-l1".
    """
    bound = _bound(criterion, epsilon, alpha, epsilon_lower, epsilon_upper)
    result = compute("subset_merging_groups", joint=joint, criterion=bound, options=options)
    return cast(list[list[int]], result)


def value_risks(
    table: TableLike,
    secret: Columns,
    useful: Columns,
    alpha: float,
    **options: Unpack[CountingOptions],
) -> ValueRisks:
    """What each value of the `useful` columns of a table reveals, riskiest first.

    `options` are those of `leakbound.count`, such as `weight` and `bins`.
    """
    result = compute("value_risks", **counted(table, secret, useful, options), alpha=alpha)
    return cast(ValueRisks, result)


def _bound(
    name: str, epsilon: float, alpha: float | None, lower: float | None, upper: float | None
) -> dict[str, object]:
    return {
        "criterion": name,
        "epsilon": epsilon,
        "alpha": alpha,
        "epsilon_lower": lower,
        "epsilon_upper": upper,
    }
