"""leakbound.papers, on the papers' own examples."""

import dataclasses
import inspect
import itertools
import math
import pickle
import re

import leakbound
import numpy as np
import pandas as pd
import pytest
from harness import ROOT, STAFF, run_json
from leakbound import InputError, matrices, papers
from pytest import approx  # noqa: PT013

HEADERS = ["chi2_disclosure", "tradeoff", "representation", "l1_tradeoff", "watchdog"]
LN2 = math.log(2)
# Example 1 of the χ² paper, as P(S|Y) times P(Y).
EXAMPLE_1 = np.array([[0.25, 0.4], [0.75, 0.6]]) * [0.25, 0.75]
# The two sources of the trade-off paper's part IV-B.
FIRST = [[0.693, 0.027, 0.108, 0.072], [0.006, 0.085, 0.004, 0.005]]
SECOND = [[0.35, 0.025, 0.085, 0.04], [0.025, 0.425, 0.035, 0.015]]
# Each value triples the odds of one secret, so all four are risky, yet pairs reveal nothing.
PAIRED = [[4, 1, 4, 1], [1, 4, 1, 4]]


def entropy(*chances):
    return -sum(p * math.log2(p) for p in chances)


def symmetric(theta):
    return np.array([[1 - theta, theta], [theta, 1 - theta]]) / 2


def header(name):
    return re.sub(r"//.*", "", (ROOT / f"include/leakbound/{name}.h").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [*HEADERS, "matrix", "measures"])
def test_each_function_and_struct_of_a_header_is_in_python(name):
    module = papers if name in HEADERS else matrices
    functions = dict(re.findall(r"^[\w:<>, ]+ (\w+)\((.*?)\);", header(name), re.M | re.S))
    functions.pop("labelled_joint_of", None)  # Python's joint_of has the labels.
    assert functions
    renamed = {"counts": "table", "spec": "mechanism"}
    for function, declared in functions.items():
        assert function in module.__all__
        assert getattr(module, function).__doc__
        expected = re.findall(r"(\w+)(?: = [^,]+)?(?:,|$)", declared)
        expected = [renamed.get(word, word) for word in expected if word != "criterion"]
        found = inspect.signature(getattr(module, function)).parameters
        assert [word for word in found if word in expected] == expected, function
    for struct, body in re.findall(r"struct (\w+) \{(.*?)\n\};", header(name), re.S):
        members = re.findall(r"(\w+)(?: = \w+|\{\}|\(\) const \{.*)?;", body)
        assert [field.name for field in dataclasses.fields(getattr(module, struct))] == members


def test_chi2_example_1():
    spectrum = papers.chi2_spectrum(EXAMPLE_1)
    assert spectrum.w == approx(np.array([[-4.8166, 4.2583], [3.4761, -1.5366]]), abs=5e-5)
    assert spectrum.singular_values == approx([7.4012, 1], abs=5e-5)
    assert spectrum.direction == approx([0.7984, -0.6021], abs=5e-5)
    assert spectrum.useful_shift == approx([-3.2048, 3.2048], abs=5e-5)
    assert spectrum.largest_epsilon == approx(0.078, abs=5e-5)
    assert papers.approximate_information_nats(spectrum, 1) == approx(27.39, abs=5e-3)

    built = papers.singular_vector_mechanism(EXAMPLE_1, 0.05)
    assert built.divergences == approx([0.05**2] * 2)
    assert built.output_probabilities == approx([0.5, 0.5])
    assert built.secret_joint == approx(EXAMPLE_1 @ built.kernel.T)
    assert papers.measure_chi2(EXAMPLE_1, built.kernel) == built
    best = papers.two_value_chi2_optimum(EXAMPLE_1, 0.05)
    assert best.information_nats == approx(built.information_nats)
    with pytest.raises(InputError, match=r"needs epsilon at most 0\.078"):
        papers.singular_vector_mechanism(EXAMPLE_1, 0.1)


def test_chi2_measures():
    component = 1 / papers.chi2_spectrum(EXAMPLE_1).sigma ** 2
    assert papers.principal_inertia_components(EXAMPLE_1) == approx([component])
    assert papers.chi2_information(EXAMPLE_1) == approx(component)
    assert papers.chi2_information_bound(EXAMPLE_1, 0.05) == approx(0.05**2 / component)
    assert papers.chi2_divergences(symmetric(0.1)) == approx([0.64, 0.64])
    assert papers.error_probability(symmetric(0.1)) == approx(0.1)
    assert papers.conditional_mmse(symmetric(0.1)) == approx([0.09, 0.09])


def test_chi2_with_an_adversary_and_with_a_target():
    reverse = np.array([[0.9, 0.2], [0.1, 0.8]])
    behind = papers.adversary_mechanism(EXAMPLE_1, reverse, 0.02)
    assert behind.inverse_channel == approx(np.linalg.inv(reverse))
    assert behind.adversary_divergences == approx([0.02**2] * 2)
    assert behind.output_epsilons**2 == approx(behind.mechanism.divergences)

    target = 2 * symmetric(0.1)
    built = papers.singular_vector_mechanism(EXAMPLE_1, 0.05, target=target)
    measured = matrices.measure_kernel(EXAMPLE_1, built.kernel, target=target)
    assert measured.information_bits == approx(built.information_nats / LN2)
    assert measured.information_bits < measured.raw_information_bits < entropy(0.25, 0.75)


@pytest.mark.parametrize("theta", [0.1, 0.3])
def test_tradeoff_example_3(theta):
    joint, noise = symmetric(theta), entropy(theta, 1 - theta)
    assert dataclasses.astuple(papers.entropies_of(joint)) == approx(
        (1, 1, 1 - noise, noise, noise)
    )
    h0 = papers.observed_optimum(joint, effort=0.5, threads=1, time_limit=None)
    assert h0.is_exact
    assert h0.lower_bits == approx(2 * theta, abs=1e-6)
    assert papers.hidden_optimum(joint).upper_bits == approx(0, abs=1e-6)
    assert papers.zero_leakage_bounds(joint).u2_bits == approx(2 * theta)
    excess = papers.excess_functional_information(joint)
    assert excess.lower_bits == approx(noise - 2 * theta, abs=1e-6)
    bracket = papers.five_bit_bracket(joint)
    assert bracket.lower_bits <= 2 * theta <= bracket.upper_bits

    bounds = papers.tradeoff_bounds(joint, 0.05)
    assert (bounds.alpha, bounds.l1_bits) == approx((0.05, 0.05))
    assert bounds.upper_bits == approx(noise + 0.05)
    assert bounds.l3_bits <= papers.hidden_optimum(joint, 0.05).upper_bits + 1e-9
    assert papers.weighted_lower_bounds(joint, 0.1).leakage_bits == approx(0.005 / LN2)


def test_common_information():
    common = papers.common_information([[1, 3, 0], [0, 0, 4]])
    assert common == papers.CommonInformation(approx(1), True, True)
    assert papers.common_information(symmetric(0.1)).equals_mutual is False


@pytest.mark.parametrize("kind", ["interval", "peeled", "strong"])
def test_representations_leak_what_they_are_given(kind):
    joint = symmetric(0.1)
    base = getattr(papers, f"{kind}_representation")(joint)
    assert base.functions.dtype == np.int64
    for s, y in itertools.product(range(2), repeat=2):
        assert base.weights[base.functions[:, s] == y].sum() == approx(2 * joint[s, y])
    plain = papers.measure_representation(joint, base)
    assert (plain.information_bits, plain.leakage_bits) == approx((0.2, 0), abs=1e-6)
    assert plain.outputs <= papers.representation_bounds(joint).frl_outputs == 3

    extended = papers.measure_representation(joint, papers.extended(joint, base, 0.05))
    assert (extended.information_bits, extended.leakage_bits) == approx((0.24, 0.05), abs=1e-6)
    shared = papers.measure_representation(joint, papers.time_shared(joint, base, 0.05))
    assert shared.leakage_bits == approx(0.05)
    assert shared.information_bits > extended.information_bits


def test_a_representation_can_be_written_by_hand():
    one_time_pad = papers.Representation(functions=[[0, 1], [1, 0]], weights=[0.5, 0.5])
    assert papers.measure_representation(np.ones((2, 2)), one_time_pad).excess_bits == approx(1)


def test_a_priority_publishes_only_the_second_part():
    joint = [[5, 1], [1, 5], [4, 2], [2, 4]]
    built = papers.extended_with_priority(joint, 2, papers.interval_representation(joint), 0.2)
    assert built.shown.tolist() == [0, 1, 0, 1]
    bounds = papers.priority_bounds(joint, np.int64(2), 0.2)
    assert built.secret_share == bounds.alpha == approx(0.2)
    assert (
        bounds.l1_bits
        <= papers.measure_representation(joint, built).information_bits
        <= bounds.upper_bits
    )


@pytest.mark.parametrize(("joint", "epsilon2"), [(FIRST, 0.0341), (SECOND, 0.1994)])
def test_l1_examples(joint, epsilon2):
    geometry = papers.l1_geometry(joint)
    assert [basis.useful.tolist() for basis in geometry.bases] == [[0, 1], [1, 2], [1, 3]]
    assert geometry.epsilon2 == approx(epsilon2, abs=5e-5)
    margins = papers.l1_margins(geometry, 0.01)
    assert margins.first == papers.L1Margin(geometry.epsilon2 / 2, approx(0.75 / LN2))

    program = papers.l1_linear_program(joint, 0.01)
    measured = matrices.measure_kernel(joint, program.kernel)
    assert measured.leakage["l1"] == approx(0.01)
    assert measured.information_bits == approx(program.information_bits)
    best = leakbound.design(matrix=joint, criterion="l1", epsilon=0.01).information_bits
    assert program.approximation_bits <= program.information_bits <= best
    assert best <= program.approximation_bits + margins.sharp.bits
    assert best <= papers.l1_upper_bound_bits(joint, 0.01)

    weighted = papers.weighted_l1_linear_program(joint, 0.01, max_outputs=3)
    assert weighted.kernel.shape == (3, 4)
    assert matrices.measure_kernel(joint, weighted.kernel).leakage["weighted-l1"] <= 0.01
    assert weighted.information_bits <= papers.weighted_l1_upper_bound_bits(
        joint, 0.01, max_outputs=3
    )


def test_implications_between_criteria():
    assert papers.mean_l1_implied_by_weighted_l1(0.1, 4) == approx(0.4)
    assert papers.weighted_l1_implied_by_mi(0.02 / LN2) == approx(0.2)
    assert papers.mi_bits_implied_by_l1(FIRST, 0.1) == approx(0.1 / LN2)
    assert papers.l1_sufficient_for_mi(FIRST, 0.1 / LN2) == approx(0.1)


def test_watchdog_measures():
    joint = np.array([[9, 8, 33], [1, 2, 47]])
    lifts = joint / joint.sum(axis=0) / 0.5
    assert papers.lift_matrix(joint) == approx(lifts)
    assert papers.alpha_lifts(joint, math.inf) == approx(lifts.max(axis=0))
    means = np.sqrt((lifts**2).mean(axis=0))
    assert papers.sibson_information_nats(joint, 2) == approx(2 * math.log(means @ [0.1, 0.1, 0.8]))
    assert papers.max_sibson_information_nats(joint, 2) == approx(2 * math.log(means[0]))
    assert papers.sibson_bound_nats(2, 0.1) == approx(0.2)
    assert papers.risk_order(joint[:, ::-1], 2).tolist() == [2, 1, 0]

    partition = papers.watchdog_partition(joint, 2, 0.1)
    assert (partition.high_risk.tolist(), partition.groups) == ([0, 1], [[2], [0, 1]])
    assert partition.merging == papers.measure_merging(joint, partition.groups, 2)
    steps = papers.watchdog_sweep(joint, 2)
    assert [step.merged_values for step in steps] == [0, 1, 2, 3]
    assert (steps[0].epsilon, steps[-1].epsilon) == (approx(math.log(means[0])), None)


def test_several_groups_keep_what_the_watchdog_loses():
    bound = {"criterion": "alpha-lift", "alpha": 2, "epsilon": 0.1}
    assert papers.watchdog_groups(PAIRED, **bound) == [[0, 1, 2, 3]]
    groups = papers.subset_merging_groups(PAIRED, **bound)
    assert papers.measure_merging(PAIRED, groups, 2).information_nats == approx(LN2)
    assert len(papers.watchdog_groups(PAIRED, epsilon=1)) == 4
    assert len(papers.watchdog_groups(PAIRED, epsilon=1, epsilon_upper=0.1)) == 1


def test_value_risks_are_the_commands():
    risks = papers.value_risks(pd.read_csv(STAFF), "sex", ["job"], 2)
    printed = run_json(f"inspect {STAFF} --secret sex --useful job")
    assert [list(risk.value) for risk in risks.values] == [
        risk["value"] for risk in printed["value_risks"]
    ]
    assert risks.sibson_nats / LN2 == approx(printed["sibson_bits"])


def test_results_are_frozen_and_show_their_fields():
    geometry = papers.l1_geometry(FIRST)
    assert pickle.loads(pickle.dumps(geometry)) == geometry != papers.l1_geometry(SECOND)
    with pytest.raises(dataclasses.FrozenInstanceError):
        geometry.epsilon2 = 1
    assert "useful=array([0, 1])" in repr(geometry)
    assert repr(papers.L1Margin(0.5, 1.0)) == "L1Margin(epsilon_limit=0.5, bits=1.0)"
    assert "... and 92 more" in repr(papers.l1_geometry([range(1, 21), range(20, 0, -1)]))


def test_what_each_result_is_annotated_with_is_what_it_holds():
    joint = symmetric(0.1)
    results = [
        papers.adversary_mechanism(EXAMPLE_1, np.eye(2), 0.01),
        papers.chi2_spectrum(joint),
        papers.weighted_lower_bounds(joint, 0.1),
        papers.tradeoff_bounds(joint, 0.1),
        papers.representation_bounds(joint),
        papers.interval_representation(joint),
        papers.l1_geometry(FIRST).bases[0],
    ]
    for result in results:
        for field in dataclasses.fields(result):
            value = getattr(result, field.name)
            is_array = isinstance(value, np.ndarray)
            assert field.type == (np.typing.NDArray[value.dtype.type] if is_array else type(value))
