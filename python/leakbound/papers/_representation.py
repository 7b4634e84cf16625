"""The trade-off paper's functional representations."""

import dataclasses
from typing import Unpack, cast

import numpy as np
from numpy.typing import ArrayLike

from leakbound._calls._compute import Computed, Floats, Indices, SearchOptions, compute


class Representation(Computed):
    """A variable U that, together with S, determines Y.

    It names a function from S to Y, drawn independently of S, and a coin may make it say more.
    """

    functions: Indices
    """functions[u, s] is the useful value that u gives s."""
    weights: Floats
    """The chance of each function."""
    secret_share: float = 0
    """The chance that U also shows shown[s]."""
    shown: Indices = dataclasses.field(default_factory=lambda: np.empty(0, np.int64))
    """For each secret value, a number that stands for it or for a part of it."""
    useful_share: float = 0
    """The chance that U is Y itself, in place of all that."""


class RepresentationMeasures(Computed):
    """What a representation keeps and leaks."""

    outputs: int
    information_bits: float
    """I(Y;U)"""
    leakage_bits: float
    """I(S;U)"""
    excess_bits: float
    """I(S;U|Y)"""
    entropy_bits: float
    """H(U)"""
    l1: float
    """The largest leakage of any output, as "l1" measures it."""
    weighted_l1: float
    """The same for "weighted-l1"."""


class RepresentationBounds(Computed):
    """What Lemmas 1 to 4, Remark 7 and Lemmas 15 and 16 promise of U.

    The fields are its most outputs, its most I(S;U|Y), and the range of H(U) after `extended`.
    """

    frl_outputs: int
    sfrl_outputs: int
    efrl_outputs: int
    esfrl_outputs: int
    sfrl_excess_bits: float
    refined_excess_bits: float
    esfrl_excess_bits: float
    most_entropy_bits: float
    least_entropy_bits: float


def interval_representation(joint: ArrayLike) -> Representation:
    """Lemma 1, by cutting the unit interval. What it keeps depends on the order of the columns."""
    return cast(Representation, compute("interval_representation", joint=joint))


def peeled_representation(joint: ArrayLike) -> Representation:
    """Lemma 1, by peeling off functions that give as many secrets as they can the same value."""
    return cast(Representation, compute("peeled_representation", joint=joint))


def strong_representation(joint: ArrayLike, **options: Unpack[SearchOptions]) -> Representation:
    """Lemma 2, checked against that lemma's bounds. It keeps h0 wherever the solver finds h0."""
    return cast(Representation, compute("strong_representation", joint=joint, options=options))


def extended(joint: ArrayLike, base: Representation, epsilon_bits: float) -> Representation:
    """Lemmas 3 and 4: `base`, with S published outright in a share epsilon / H(S) of the rows.

    `base` must leak nothing, and `epsilon_bits` be zero or below I(S;Y).
    """
    result = compute("extended", joint=joint, base=base, epsilon_bits=epsilon_bits)
    return cast(Representation, result)


def extended_with_priority(
    joint: ArrayLike, other_values: int, base: Representation, epsilon_bits: float
) -> Representation:
    """Theorem 8: `base`, with S2 published in a share epsilon / H(S2) of the rows, or in all.

    S2 has `other_values` values, and row s1 * other_values + s2 of `joint` is (s1, s2).
    """
    result = compute(
        "extended_with_priority",
        joint=joint,
        other_values=other_values,
        base=base,
        epsilon_bits=epsilon_bits,
    )
    return cast(Representation, result)


def time_shared(joint: ArrayLike, base: Representation, epsilon_bits: float) -> Representation:
    """Publishes Y in a share epsilon / I(S;Y), which never keeps less than `extended`."""
    result = compute("time_shared", joint=joint, base=base, epsilon_bits=epsilon_bits)
    return cast(Representation, result)


def measure_representation(
    joint: ArrayLike, representation: Representation
) -> RepresentationMeasures:
    """What `representation` keeps and leaks. It must be one of `joint`, to within 1e-9."""
    result = compute("measure_representation", joint=joint, representation=representation)
    return cast(RepresentationMeasures, result)


def representation_bounds(joint: ArrayLike, epsilon_bits: float = 0) -> RepresentationBounds:
    """What the lemmas promise of U. `epsilon_bits` must be zero, or below I(S;Y)."""
    result = compute("representation_bounds", joint=joint, epsilon_bits=epsilon_bits)
    return cast(RepresentationBounds, result)
