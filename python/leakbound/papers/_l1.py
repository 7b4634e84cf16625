"""The trade-off paper's results for "l1" and "weighted-l1".

`joint` may have no row or column of zeros. `epsilon` is an l1 distance: twice the total variation.
"""

from typing import Unpack, cast

from numpy.typing import ArrayLike

from leakbound._calls._compute import Computed, Floats, Indices, SearchOptions, compute


class L1Basis(Computed):
    """|S| useful values that can be mixed, in only one way, into an output that reveals nothing."""

    useful: Indices
    """Ω, as columns of the joint distribution."""
    posterior: Floats
    """That output's posterior on those values."""
    sensitivity: float
    """The largest singular value of H: the most that the posterior moves as P(S|u) does."""


class L1Geometry(Computed):
    """The bases of a source."""

    bases: list[L1Basis]
    """Ω¹, in lexicographic order."""
    degenerate: bool
    """Whether fewer than |S| values can make such an output. The margins then bound nothing."""
    epsilon2: float
    """ε2 of Proposition 11. Below it, every basis keeps a positive posterior."""


class L1Mechanism(Computed):
    """The solution of one of the linear programs."""

    kernel: Floats
    """P(U|Y)"""
    approximation_bits: float
    """H(Y) less the program's minimum. It is never above `information_bits`."""
    information_bits: float
    """I(Y;U), the lower bound of Lemma 13 or 14."""


class L1Margin(Computed):
    """Below `epsilon_limit`, the hidden "l1" optimum is at most the approximation plus `bits`."""

    epsilon_limit: float
    bits: float


class L1Margins(Computed):
    """The error margins of a source that is not degenerate."""

    first: L1Margin
    """Proposition 11, which gives U¹ of Corollary 7 and Theorem 7."""
    second: L1Margin
    """Its stronger form, which gives U²."""
    sharp: L1Margin
    """Not in the paper: it shrinks as the square of epsilon."""


def l1_geometry(joint: ArrayLike) -> L1Geometry:
    """Lists the bases. Needs |S| < |Y|, P(S|Y) of full rank, and few enough sets of |S| values."""
    return cast(L1Geometry, compute("l1_geometry", joint=joint))


def l1_linear_program(
    joint: ArrayLike, epsilon: float, **options: Unpack[SearchOptions]
) -> L1Mechanism:
    """Lemma 14: the linear program that approximates the optimum for "l1", with hidden access."""
    result = compute("l1_linear_program", joint=joint, epsilon=epsilon, options=options)
    return cast(L1Mechanism, result)


def weighted_l1_linear_program(
    joint: ArrayLike,
    epsilon: float,
    *,
    max_outputs: int | None = None,
    **options: Unpack[SearchOptions],
) -> L1Mechanism:
    """Proposition 10: the same for "weighted-l1", with at most `max_outputs`, by default |Y|.

    Its optima can tie, at different `information_bits`.
    """
    result = compute(
        "weighted_l1_linear_program",
        joint=joint,
        epsilon=epsilon,
        max_outputs=max_outputs,
        options=options,
    )
    return cast(L1Mechanism, result)


def l1_margins(geometry: L1Geometry, epsilon: float) -> L1Margins:
    """Proposition 11: how far the optimum can lie above the approximation."""
    return cast(L1Margins, compute("l1_margins", geometry=geometry, epsilon=epsilon))


def l1_upper_bound_bits(joint: ArrayLike, epsilon: float) -> float:
    """Theorem 7: no mechanism within "l1" keeps more, whatever it reads."""
    return cast(float, compute("l1_upper_bound_bits", joint=joint, epsilon=epsilon))


def weighted_l1_upper_bound_bits(
    joint: ArrayLike, epsilon: float, *, max_outputs: int | None = None
) -> float:
    """Theorem 6: the same for "weighted-l1", with at most `max_outputs`, by default |Y|."""
    result = compute(
        "weighted_l1_upper_bound_bits", joint=joint, epsilon=epsilon, max_outputs=max_outputs
    )
    return cast(float, result)


def mean_l1_implied_by_weighted_l1(epsilon: float, outputs: int) -> float:
    """Proposition 3: the mean l1 distance, given "weighted-l1" on this many outputs."""
    return cast(float, compute("mean_l1_implied_by_weighted_l1", epsilon=epsilon, outputs=outputs))


def weighted_l1_implied_by_mi(leakage_bits: float) -> float:
    """Proposition 4: the "weighted-l1" bound that follows from I(S;U) <= `leakage_bits`."""
    return cast(float, compute("weighted_l1_implied_by_mi", leakage_bits=leakage_bits))


def mi_bits_implied_by_l1(joint: ArrayLike, epsilon: float) -> float:
    """Proposition 5: the bound on I(S;U) that follows from "l1"."""
    return cast(float, compute("mi_bits_implied_by_l1", joint=joint, epsilon=epsilon))


def l1_sufficient_for_mi(joint: ArrayLike, leakage_bits: float) -> float:
    """Its inverse: an "l1" bound that ensures I(S;U) <= `leakage_bits`."""
    return cast(float, compute("l1_sufficient_for_mi", joint=joint, leakage_bits=leakage_bits))
