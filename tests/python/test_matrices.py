"""leakbound.matrices, NumPy matrices in design and bounds, and what all those functions refuse."""

import inspect
import math
import os
import signal
import threading
from fractions import Fraction
from pathlib import Path

import leakbound
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from harness import STAFF, run_json
from leakbound import InputError, matrices, papers
from pytest import approx  # noqa: PT013

JOINT = np.array([[30, 0, 12, 8], [6, 25, 4, 15]])


def information(joint):
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return (joint * np.log2(joint / independent)).sum()


@pytest.mark.parametrize("observed", [False, True])
def test_measures_are_their_definitions(observed):
    random = np.random.default_rng(1)
    joint = random.dirichlet(np.ones(12)).reshape(3, 4)
    kernel = random.random((5, 3, 4) if observed else (5, 4))
    kernel /= kernel.sum(axis=0)
    masses = (kernel if observed else kernel[:, None, :]) * joint
    with_secret = masses.sum(axis=2).T
    prior, chances = joint.sum(axis=1)[:, None], with_secret.sum(axis=0)
    lifts = with_secret / chances / prior
    distances = (prior * abs(lifts - 1)).sum(axis=0)
    given = with_secret / prior

    measured = matrices.measure_kernel(1000 * joint, kernel, alpha=3)
    assert measured.leakage == approx(
        {
            "lift": abs(np.log(lifts)).max(),
            "max-lift": np.log(lifts).max(),
            "alpha-lift": np.log((prior * lifts**3).sum(axis=0)).max() / 3,
            "chi2": np.sqrt((prior * (lifts - 1) ** 2).sum(axis=0)).max(),
            "l1": distances.max(),
            "weighted-l1": (chances * distances).max(),
            "ldp": np.log(lifts.max(axis=0) / lifts.min(axis=0)).max(),
            "mi": information(with_secret),
            "parity": abs(given[:, None] - given).sum(axis=2).max() / 2,
        }
    )
    assert measured.information_bits == approx(information(masses.sum(axis=1)))
    assert measured.raw_information_bits == approx(information(np.diag(joint.sum(axis=0)) + 1e-300))
    assert measured.secret_joint == approx(with_secret)
    assert measured.output_probabilities == approx(chances)
    assert matrices.mutual_information_bits(joint) == approx(information(joint))


def test_zeros_count():
    assert matrices.leakage_of(JOINT)["lift"] == math.inf
    assert matrices.leakage_of([[1, 0, 2], [0, 0, 0], [3, 0, 6]])["lift"] == 0
    assert matrices.entropy_bits([2, 1, 0, 1]) == approx(1.5)


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        pd.DataFrame,
        pl.DataFrame,
        lambda joint: joint.astype(">f4"),
        lambda joint: np.repeat(joint, 2, axis=1)[:, ::2],
        lambda joint: np.frombuffer(joint.astype(float).tobytes()).reshape(2, 4),
        lambda joint: [[Fraction(int(count), 100) for count in row] for row in joint],
    ],
)
def test_any_array_like_is_a_matrix(convert):
    assert papers.lift_matrix(convert(JOINT)) == approx(2 * JOINT / JOINT.sum(axis=0))


def test_a_tables_joint_distribution_has_its_labels():
    staff = pd.read_csv(STAFF)
    crossed = pd.crosstab(staff["sex"], staff["job"], normalize=True)
    joint = matrices.joint_of(staff, "sex", "job")
    assert np.asarray(joint) == approx(crossed.to_numpy())
    assert joint.rows == [("Female",), ("Male",)]
    assert joint.columns == [(job,) for job in crossed.columns]
    assert joint == matrices.joint_of(STAFF, ["sex"], ["job"])
    binned = matrices.joint_of(STAFF, "sex", "grade", bins={"grade": [3]})
    assert binned.columns == [("(-inf, 3)",), ("[3, inf)",)]
    with pytest.raises(InputError, match="both secret and useful"):
        matrices.joint_of(staff, "sex", ["sex", "job"])


def test_cells_keep_the_spelling_that_a_mechanism_gives_them():
    frame = pd.DataFrame({"count": [True, False, True], "y": [1.0, None, 2.5]})
    with pytest.warns(leakbound.LeakboundWarning, match="table of counts"):
        joint = matrices.joint_of(frame, "count", "y")
    with pytest.warns(leakbound.LeakboundWarning):
        mechanism = leakbound.design(frame, secret="count", useful="y", epsilon=0.1)
    assert joint.columns == matrices.kernel_of(mechanism).columns


@pytest.mark.parametrize("scale", [1, 0.01])
def test_counts_and_matrices_go_both_ways(scale):
    counts = matrices.counts_of(JOINT * scale)
    assert counts.to_pylist()[0] == {"S": "1", "Y": "1", "count": 30 * scale}
    assert matrices.joint_of(counts, "S", "Y", weight="count").values == approx(JOINT / 100)


def test_a_matrix_is_read_from_a_file():
    Path("joint.txt").write_text(",b,a\nx,1,3\nw,2,4\n")
    joint = matrices.read_matrix(Path("joint.txt"))
    assert (joint.rows, joint.columns) == ([("w",), ("x",)], [("a",), ("b",)])
    assert joint.values == approx(np.array([[0.4, 0.2], [0.3, 0.1]]))
    with pytest.raises(InputError, match="absent.txt"):
        matrices.read_matrix("absent.txt")


@pytest.mark.parametrize(
    "problem",
    [
        {},
        {"access": "observed"},
        {"utility": "accuracy"},
        {"method": "subset-merging"},
        {"method": "linear-program", "criterion": "l1"},
        {"method": "frl", "access": "observed"},
    ],
)
def test_a_designs_kernel_measures_as_its_certificate_says(problem):
    mechanism = leakbound.design(matrix=JOINT, epsilon=0.1, **problem)
    kernel = matrices.kernel_of(mechanism)
    assert kernel.rows == [tuple(output) for output in mechanism.outputs]
    measured = matrices.measure_kernel(JOINT, kernel)
    assert measured.information_bits == approx(mechanism.information_bits)
    assert measured.leakage == approx(dict(mechanism.leakage), abs=1e-12)


def test_design_and_bounds_of_an_array_are_those_of_its_file():
    joint = matrices.read_matrix("examples/joint.csv")
    printed = run_json("bounds --matrix examples/joint.csv --criterion l1 --epsilon 0.05")
    bounds = leakbound.bounds(matrix=joint, criterion="l1", epsilon=0.05)
    values = {bound.name: bound.value for bound in bounds.bounds}
    assert values == approx({row["name"]: row["value"] for row in printed["bounds"]}, abs=1e-6)
    assert values["l1-upper"] == approx(papers.l1_upper_bound_bits(joint, 0.05))

    square = JOINT[:, [0, 3]]
    built = leakbound.design(matrix=square, criterion="chi2", epsilon=0.1, method="singular-vector")
    nats = papers.singular_vector_mechanism(square, 0.1).information_nats
    assert built.information_bits == approx(nats / math.log(2))


BAD_MATRICES = [
    ([1, 2], r"shape \(2,\)"),
    (np.ones((2, 2, 2)), "shape"),
    (np.ones((2, 0)), "not empty"),
    (None, "shape"),
    ([[1, 2], [3]], "differ in length"),
    ([["1", "2"]], "real numbers"),
    ([[1j, 2]], "real numbers"),
    ([[1, {}]], "real numbers"),
    ([[1, math.nan], [1, 1]], "row 1, column 2 .* is nan"),
    ([[1, 1], [math.inf, 1]], "row 2, column 1 .* is inf"),
    ([[1, 1], [1, -2]], "row 2, column 2 .* is -2"),
    (np.zeros((2, 2)), "sums to 0|no positive entry"),
    (np.ma.masked_equal(JOINT, 0), "masked"),
    (scipy.sparse.csr_array(JOINT), "toarray"),
]


def functions_of_a_joint():
    functions = [getattr(module, name) for module in (matrices, papers) for name in module.__all__]
    return [f for f in functions if "joint" in inspect.signature(f).parameters]


@pytest.mark.parametrize("function", functions_of_a_joint())
def test_each_function_refuses_each_bad_matrix(function):
    base = papers.interval_representation(np.ones((2, 2)))
    good = {"kernel": np.eye(2), "reverse_channel": np.eye(2), "alpha": 2, "other_values": 1}
    good |= {"epsilon": 0, "epsilon_bits": 0, "base": base, "representation": base}
    good |= {"groups": [[0, 1]], "leakage_bits": 0}
    parameters = inspect.signature(function).parameters.values()
    others = {p.name: good[p.name] for p in parameters if p.name in good and p.default is p.empty}
    for matrix, cause in BAD_MATRICES:
        with pytest.raises(InputError, match=cause):
            function(matrix, **others)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: matrices.entropy_bits(JOINT), "must be a vector"),
        (lambda: matrices.entropy_bits([1, -1]), "is -1"),
        (lambda: matrices.measure_kernel(JOINT, np.eye(3)), "3 columns, but needs 4"),
        (lambda: matrices.measure_kernel(JOINT, np.ones((1, 4, 2))), r"\(outputs, 2, 4\)"),
        (lambda: matrices.measure_kernel(JOINT, np.ones((2, 4))), "must sum to 1"),
        (lambda: matrices.measure_kernel(JOINT, np.eye(4), target=np.eye(3)), "target"),
        (lambda: matrices.leakage_of(JOINT, alpha=1), "alpha is 1"),
        (lambda: matrices.kernel_of("mechanism.json"), "or load"),
        (lambda: papers.l1_upper_bound_bits(JOINT, "0.1"), "epsilon is '0.1'; it must be a number"),
        (lambda: papers.l1_upper_bound_bits(JOINT, math.nan), "epsilon is nan"),
        (lambda: papers.priority_bounds(JOINT, -1, 0), "other_values is -1"),
        (lambda: papers.priority_bounds(JOINT, 1.5, 0), "whole number"),
        (lambda: papers.measure_merging(JOINT, [0, 1], 2), "an entry of groups is 0"),
        (lambda: papers.measure_representation(JOINT, JOINT), "must be a Representation"),
        (
            lambda: papers.measure_representation(JOINT, papers.Representation([[0, 9]], [1])),
            "entries below 4",
        ),
        (lambda: papers.hidden_optimum(JOINT, effort=-1), "effort"),
        (lambda: papers.watchdog_groups(JOINT, epsilon=0.1, criterion="lft"), "lft"),
    ],
)
def test_other_bad_arguments_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_misspelt_option_is_a_type_error():
    with pytest.raises(TypeError, match="hidden_optimum.*'efort'"):
        papers.hidden_optimum(JOINT, efort=2)


def test_a_search_lets_other_threads_run_and_answers_ctrl_c():
    joint = np.random.default_rng(0).random((12, 3000))
    # The timer's thread needs the GIL to send its signal, and only that can end this search.
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            papers.hidden_optimum(joint, 0.001, effort=1000)
    finally:
        timer.cancel()
    for thread in threading.enumerate():
        if thread.name == "leakbound":
            thread.join(60)
            assert not thread.is_alive()
