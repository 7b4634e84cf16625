"""The results of "A Design Framework for Strongly χ²-Private Data Disclosure"."""

from typing import cast

from numpy.typing import ArrayLike

from leakbound._calls._compute import Computed, Floats, compute


class Chi2Spectrum(Computed):
    """The quantities of Theorems 1 and 2."""

    w: Floats
    """W, or W1 W2 with a target."""
    singular_values: Floats
    """Those of `w`, largest first."""
    root_prior: Floats
    """sqrt(P(S)), along which no output can move."""
    direction: Floats
    """L*, the best unit vector orthogonal to `root_prior`. Its first non-zero entry is positive."""
    sigma: float
    """The singular value of `direction`."""
    useful_shift: Floats
    """How P(Y|u) moves for each unit of epsilon."""
    target_shift: Floats
    """The same for P(T|u)."""
    largest_epsilon: float
    """The mechanism exists exactly up to this epsilon."""
    leakage_series_epsilon: float
    """Below this, the series for I(S;U) converges (Proposition 2)."""
    utility_series_epsilon: float
    """Below this, the series for I(Y;U) converges (Proposition 3)."""


class Chi2Mechanism(Computed):
    """A kernel and its exact measures."""

    kernel: Floats
    """P(U|Y)"""
    output_probabilities: Floats
    secret_joint: Floats
    """P(S,U)"""
    target_joint: Floats
    """P(T,U)"""
    divergences: Floats
    """χ²(P(S|u) ‖ P(S)), for each output."""
    information_nats: float
    """I(T;U)"""
    leakage_nats: float
    """I(S;U)"""


class AdversaryMechanism(Computed):
    """Part V-A: the adversary sees only U', and epsilon bounds that. U itself leaks more."""

    mechanism: Chi2Mechanism
    inverse_channel: Floats
    """The inverse of P(U|U')."""
    forward_channel: Floats
    """P(U'|U), behind which the adversary's bound holds."""
    adversary_divergences: Floats
    """χ²(P(S|u') ‖ P(S)), for each u'."""
    output_epsilons: Floats
    """The bound that each output of U meets: Proposition 9, corrected."""
    approximate_information_nats: float
    """Corollary 4"""
    largest_epsilon: float


def chi2_divergences(joint: ArrayLike) -> Floats:
    """For each column of `joint`, the χ² divergence of its posterior from the prior."""
    return cast(Floats, compute("chi2_divergences", joint=joint))


def chi2_information(joint: ArrayLike) -> float:
    """The mean of `chi2_divergences`."""
    return cast(float, compute("chi2_information", joint=joint))


def principal_inertia_components(joint: ArrayLike) -> Floats:
    """The squared singular values of P(s,y) / sqrt(P(s) P(y)), largest first, without the 1."""
    return cast(Floats, compute("principal_inertia_components", joint=joint))


def chi2_information_bound(joint: ArrayLike, epsilon: float) -> float:
    """Proposition 5: the most χ²-information about Y that an output within the bound can carry."""
    return cast(float, compute("chi2_information_bound", joint=joint, epsilon=epsilon))


def chi2_spectrum(joint: ArrayLike, *, target: ArrayLike | None = None) -> Chi2Spectrum:
    """Theorems 1 and 2. P(S|Y) must be square and invertible. `target` is P(T|Y)."""
    return cast(Chi2Spectrum, compute("chi2_spectrum", joint=joint, target=target))


def approximate_information_nats(spectrum: Chi2Spectrum, epsilon: float) -> float:
    """Corollaries 2 and 6: ½ epsilon² sigma². It bounds the optimum on neither side."""
    return cast(float, compute("approximate_information_nats", spectrum=spectrum, epsilon=epsilon))


def measure_chi2(
    joint: ArrayLike, kernel: ArrayLike, *, target: ArrayLike | None = None
) -> Chi2Mechanism:
    """The measures of any `kernel` P(U|Y). `target` is P(T|Y)."""
    return cast(Chi2Mechanism, compute("measure_chi2", joint=joint, kernel=kernel, target=target))


def singular_vector_mechanism(
    joint: ArrayLike, epsilon: float, *, target: ArrayLike | None = None
) -> Chi2Mechanism:
    """Two equally likely outputs, with the posteriors P(Y) ± epsilon · useful_shift."""
    result = compute("singular_vector_mechanism", joint=joint, epsilon=epsilon, target=target)
    return cast(Chi2Mechanism, result)


def two_value_chi2_optimum(
    joint: ArrayLike, epsilon: float, *, target: ArrayLike | None = None
) -> Chi2Mechanism:
    """The exact optimum at any epsilon, for two useful values and a secret of any size."""
    result = compute("two_value_chi2_optimum", joint=joint, epsilon=epsilon, target=target)
    return cast(Chi2Mechanism, result)


def adversary_mechanism(
    joint: ArrayLike, reverse_channel: ArrayLike, epsilon: float, *, target: ArrayLike | None = None
) -> AdversaryMechanism:
    """Part V-A. `reverse_channel` is P(U|U'), 2 by 2 and invertible."""
    result = compute(
        "adversary_mechanism",
        joint=joint,
        reverse_channel=reverse_channel,
        epsilon=epsilon,
        target=target,
    )
    return cast(AdversaryMechanism, result)


def error_probability(joint: ArrayLike) -> float:
    """Example 2: the chance that row and column differ, for a square matrix such as P(Y,U)."""
    return cast(float, compute("error_probability", joint=joint))


def conditional_mmse(joint: ArrayLike) -> Floats:
    """Example 2: for each column, the least mean squared error in estimating the row's number."""
    return cast(Floats, compute("conditional_mmse", joint=joint))
