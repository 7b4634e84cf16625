"""Measures of distributions and kernels that are held as NumPy matrices.

`joint` is P(S,Y) at any scale, with a row for each secret value and a column for each useful one.
A channel P(A|B), such as a `kernel` or a `target`, has a column for each value of B. Bad input
raises `leakbound.InputError`. These work in floating point and certify nothing.
"""

from typing import Any, Unpack, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from leakbound._base._errors import InputError
from leakbound._base._values import PathLike, items_of
from leakbound._calls._compute import Computed, Floats, as_array, as_floats, compute
from leakbound._calls._counted import CountingOptions, counted
from leakbound._calls._types import Columns, TableLike
from leakbound._mechanism import Mechanism

__all__ = [
    "KernelMeasures",
    "LabelledMatrix",
    "counts_of",
    "entropy_bits",
    "joint_of",
    "kernel_of",
    "leakage_of",
    "measure_kernel",
    "mutual_information_bits",
    "read_matrix",
]


class KernelMeasures(Computed):
    """What a kernel leaks and keeps."""

    leakage: dict[str, float]
    """By criterion name, each on the scale of its epsilon."""
    information_bits: float
    """I(Y;U), or I(T;U) with a target."""
    raw_information_bits: float
    """What publishing Y would keep: H(Y), or I(T;Y) with a target."""
    output_probabilities: Floats
    secret_joint: Floats
    """P(S,U)"""
    useful_joint: Floats
    """P(Y,U)"""


class LabelledMatrix(Computed):
    """A matrix, and the cells that its rows and columns stand for. NumPy takes it as an array."""

    values: Floats
    rows: list[tuple[str, ...]]
    columns: list[tuple[str, ...]]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)


def entropy_bits(masses: ArrayLike) -> float:
    """The entropy of a distribution, given as a vector at any scale."""
    return cast(float, compute("entropy_bits", masses=as_array(masses, "masses", 1)))


def mutual_information_bits(joint: ArrayLike) -> float:
    """The mutual information of the rows and the columns."""
    return cast(float, compute("mutual_information_bits", joint=joint))


def leakage_of(joint: ArrayLike, *, alpha: float = 2) -> dict[str, float]:
    """What the columns reveal about the rows: by criterion, each on the scale of its epsilon.

    `alpha` is the order of "alpha-lift". A value may be infinite.
    """
    return cast(dict[str, float], compute("leakage_of", joint=joint, alpha=alpha))


def measure_kernel(
    joint: ArrayLike, kernel: ArrayLike, *, target: ArrayLike | None = None, alpha: float = 2
) -> KernelMeasures:
    """What a kernel leaks under every criterion, and the information that it keeps.

    Parameters
    ----------
    joint
        P(S,Y).
    kernel
        P(U|Y), as ``kernel[u, y]``. For observed access it is P(U|S,Y), as ``kernel[u, s, y]`` or
        with those last two axes joined. An input of probability zero may have all zeros.
    target
        P(T|Y), to measure the information about T, which depends on S only through Y.
    alpha
        The order of "alpha-lift".
    """
    joint, kernel = as_array(joint, "joint", 2), as_floats(kernel, "kernel")
    if kernel.ndim == 3:
        if kernel.shape[1:] != joint.shape:
            raise InputError(
                f"kernel has the shape {kernel.shape}; one that reads the secret must have the "
                f"shape (outputs, {joint.shape[0]}, {joint.shape[1]})"
            )
        kernel = kernel.reshape(len(kernel), joint.size)
    result = compute("measure_kernel", joint=joint, kernel=kernel, target=target, alpha=alpha)
    return cast(KernelMeasures, result)


def kernel_of(mechanism: Mechanism) -> LabelledMatrix:
    """A mechanism's exact probabilities, with a row for each output and a column for each input.

    A column is named by the secret's cells if they are read, then the kept cells, then the useful
    ones. With observed access every secret is paired with every other value, and a pair that the
    table lacked has all zeros.
    """
    if not isinstance(mechanism, Mechanism):
        raise InputError("mechanism must be a Mechanism, from design() or load()")
    return cast(LabelledMatrix, compute("kernel_of", mechanism=mechanism._native))


def joint_of(
    table: TableLike, secret: Columns, useful: Columns, **options: Unpack[CountingOptions]
) -> LabelledMatrix:
    """P(S,Y) of a frame or a file, with the values in byte order.

    `options` are those of `leakbound.count`, such as `weight` and `bins`.
    """
    result = compute("labelled_joint_of", **counted(table, secret, useful, options))
    return cast(LabelledMatrix, result)


def counts_of(joint: ArrayLike) -> Any:
    """A pyarrow table with the columns "S", "Y" and "count", and a row for each positive entry.

    Values are numbered from 1, and padded with zeros so that byte order is the matrix's order.
    """
    import pyarrow as pa

    columns, rows, weights = compute("counts_of", joint=joint)
    is_whole = all(weight.isdigit() for weight in weights)
    counts = pa.array(weights).cast(pa.uint64() if is_whole else pa.float64())
    return pa.table([*map(pa.array, zip(*rows, strict=True)), counts], [*columns, "count"])


def read_matrix(path: PathLike, *, secret: Columns = "S", useful: Columns = "Y") -> LabelledMatrix:
    """P(S,Y) from a text file, with or without labels, with the values in byte order.

    A labelled row has one label for each of `secret`.
    """
    roles = {"secret": items_of("secret", secret), "useful": items_of("useful", useful)}
    return cast(LabelledMatrix, compute("read_matrix", path=path, **roles))
