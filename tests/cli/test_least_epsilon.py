import pytest
from harness import PROBLEM, SEX_BY_JOB, assert_refused, read_json, run, run_json

DESIGN = f"design {SEX_BY_JOB} -o m.json"


def test_inverts_a_design_for_information():
    bits = run_json(f"design {PROBLEM} -o m.json")["information_bits"]
    result = run_json(f"{DESIGN} --min-information {bits}")
    assert result["information_bits"] >= bits - 1e-9
    epsilon = result["criterion"]["epsilon"]
    assert epsilon == read_json("m.json")["criterion"]["epsilon"] == pytest.approx(0.1, abs=1e-3)
    assert 0 < result["epsilon_lower_bound"] <= min(epsilon, 0.1)
    assert (
        f"the least epsilon found is {epsilon}" in run(f"{DESIGN} --min-information {bits}").stdout
    )


@pytest.mark.parametrize("criterion", ["t-closeness", "beta-likeness"])
def test_the_proven_limit_is_on_the_scale_of_the_epsilon_found(criterion):
    result = run_json(f"{DESIGN} --criterion {criterion} --min-information 2.7")
    epsilon = result["criterion"]["epsilon"]
    assert 0.999 * epsilon < result["epsilon_lower_bound"] <= epsilon


def test_a_goal_that_is_free_names_no_limit():
    assert "the least epsilon found is 0\n" in run(f"{DESIGN} --min-information 0").stdout


def test_a_share_unchanged_is_one_less_the_loss():
    by_share = run_json(f"{DESIGN} --utility accuracy --min-unchanged 0.875")
    assert 0.875 - 1e-9 <= by_share["unchanged"] < 0.876
    assert by_share == run_json(f"{DESIGN} --utility accuracy --max-loss 0.125")


def test_a_goal_out_of_reach_is_refused():
    assert_refused(f"{DESIGN} --min-information 5", "bits")
