"""Problems on a real table that were solved separately, and a checker that shares no code."""

import pytest
from harness import ADULT, SHARED, check_separately, needs_shared, read_json, run_json


def cases():
    if not SHARED.is_dir():
        return [None]
    return [
        pytest.param(case, id="-".join(map(str, [case["group"], *case["options"].values()])))
        for case in read_json(SHARED / "reference/optima.json")
    ]


@needs_shared
@pytest.mark.parametrize("case", cases())
def test_reaches_the_known_value(case):
    flags = [f"--{name}={value}" for name, value in case["options"].items()]
    result = run_json("design -o m.json", ADULT, *flags)
    checked = check_separately(ADULT)

    achieved = checked[case["measure"]]
    assert result[case["measure"]] == pytest.approx(achieved, abs=1e-9)
    for name, leakage in checked["leakage"].items():
        assert float(result["leakage"][name]) == pytest.approx(leakage, abs=1e-9)
    if case["optimum"]:
        assert achieved == pytest.approx(case["value"], abs=1e-5)
    else:
        assert achieved >= case["value"] - 1e-3

    bound = result["upper_bound_bits"]
    assert bound >= result["information_bits"]
    if case["measure"] == "information_bits":
        assert bound >= case["value"] - 1e-7  # The values are rounded to seven decimals.
    if case["group"] == "large":
        assert bound - achieved <= 0.1 * bound
