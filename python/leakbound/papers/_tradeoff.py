"""The trade-off paper's bounds on I(Y;U) when the leakage is I(S;U).

g is the optimum with hidden access, and h with observed access. A lower bound is its formula's
value, which is often negative.
"""

from typing import Unpack, cast

from numpy.typing import ArrayLike

from leakbound._calls._compute import Computed, SearchOptions, compute


class Entropies(Computed):
    """H(S), H(Y), I(S;Y), H(Y|S) and H(S|Y)."""

    secret_bits: float
    useful_bits: float
    mutual_bits: float
    useful_given_secret_bits: float
    secret_given_useful_bits: float


class InformationRange(Computed):
    """Where a value is proven to lie."""

    lower_bits: float
    upper_bits: float
    is_exact: bool
    """Whether the ends are within 1e-6 bits."""


class ZeroLeakageBounds(Computed):
    """Theorem 4's bounds on h0, and Lemma 7."""

    l1_bits: float
    l2_bits: float
    u1_bits: float
    u2_bits: float
    """At most `u1_bits`. It equals h0 when Y has two values."""
    least_excess_bits: float
    """The excess functional information is at least this."""


class TradeoffBounds(Computed):
    """Theorems 1 and 2, and Lemma 5."""

    alpha: float
    """epsilon / H(S): the share of rows whose secret is published to reach L1 and L2."""
    l1_bits: float
    l2_bits: float
    l3_bits: float
    """The one lower bound that holds for g too."""
    upper_bits: float
    """H(Y|S) + epsilon"""
    may_exceed_epsilon: bool
    """Theorem 1's necessary condition for h > epsilon."""
    must_exceed_epsilon: bool
    """Its sufficient condition."""


class CommonInformation(Computed):
    """Gács and Körner's common information, and what follows from it."""

    bits: float
    equals_mutual: bool
    """Whether it is I(S;Y). Then g = h = H(Y|S) + epsilon (Corollary 6)."""
    secret_is_function: bool
    """Whether S is a function of Y, which is when L1 is tight (Theorem 2)."""


class WeightedLowerBounds(Computed):
    """Proposition 7. Each bound needs a cap of at least the outputs beside it."""

    leakage_bits: float
    """What they spend of I(S;U): epsilon² / 2 nats."""
    alpha: float
    l1_bits: float
    l1_outputs: int
    l2_bits: float
    l2_outputs: int


class PriorityBounds(Computed):
    """Theorem 8, for a secret (S1, S2) whose first part is the more private."""

    alpha: float
    """The share of rows whose S2 is published."""
    l1_bits: float
    l2_bits: float
    l3_bits: float
    upper_bits: float


def entropies_of(joint: ArrayLike) -> Entropies:
    """The entropies of S and Y, and their mutual information."""
    return cast(Entropies, compute("entropies_of", joint=joint))


def hidden_optimum(
    joint: ArrayLike, epsilon_bits: float = 0, **options: Unpack[SearchOptions]
) -> InformationRange:
    """g, from the solver. At zero leakage it is the perfect-privacy optimum g0."""
    result = compute("hidden_optimum", joint=joint, epsilon_bits=epsilon_bits, options=options)
    return cast(InformationRange, result)


def observed_optimum(
    joint: ArrayLike, epsilon_bits: float = 0, **options: Unpack[SearchOptions]
) -> InformationRange:
    """h, from the solver. At zero leakage it is h0."""
    result = compute("observed_optimum", joint=joint, epsilon_bits=epsilon_bits, options=options)
    return cast(InformationRange, result)


def excess_functional_information(
    joint: ArrayLike, **options: Unpack[SearchOptions]
) -> InformationRange:
    """The least I(S;U|Y) over all U that are independent of S and, with S, determine Y."""
    result = compute("excess_functional_information", joint=joint, options=options)
    return cast(InformationRange, result)


def zero_leakage_bounds(joint: ArrayLike) -> ZeroLeakageBounds:
    """Theorem 4's bounds on h0, and Lemma 7."""
    return cast(ZeroLeakageBounds, compute("zero_leakage_bounds", joint=joint))


def five_bit_bracket(joint: ArrayLike, **options: Unpack[SearchOptions]) -> InformationRange | None:
    """Lemma 9's bracket on h0, five bits wide. None unless the lemma's premise is proven."""
    return cast(InformationRange | None, compute("five_bit_bracket", joint=joint, options=options))


def tradeoff_bounds(
    joint: ArrayLike, epsilon_bits: float, **options: Unpack[SearchOptions]
) -> TradeoffBounds:
    """Theorems 1 and 2, and Lemma 5. `epsilon_bits` must be zero, or below I(S;Y)."""
    result = compute("tradeoff_bounds", joint=joint, epsilon_bits=epsilon_bits, options=options)
    return cast(TradeoffBounds, result)


def common_information(joint: ArrayLike) -> CommonInformation:
    """The entropy of the finest variable that is a function of S and also of Y."""
    return cast(CommonInformation, compute("common_information", joint=joint))


def weighted_lower_bounds(joint: ArrayLike, epsilon: float) -> WeightedLowerBounds:
    """Proposition 7: what Lemmas 10 and 11 keep under "weighted-l1", with observed access.

    `epsilon` must be zero, or have epsilon² / 2 below I(S;Y) in nats.
    """
    return cast(WeightedLowerBounds, compute("weighted_lower_bounds", joint=joint, epsilon=epsilon))


def priority_bounds(joint: ArrayLike, other_values: int, epsilon_bits: float) -> PriorityBounds:
    """Theorem 8. S2 has `other_values` values, and row s1 * other_values + s2 is (s1, s2)."""
    result = compute(
        "priority_bounds", joint=joint, other_values=other_values, epsilon_bits=epsilon_bits
    )
    return cast(PriorityBounds, result)
