"""The criteria beyond lift, max-lift, l1, chi2 and mi, and the two sides of lift."""

import math

import pytest
from harness import SEX_BY_JOB, STAFF, read_json, run, run_json

DESIGN = f"design {SEX_BY_JOB} -o m.json"


@pytest.mark.parametrize(("name", "flags"), [("ldp", ""), ("alpha-lift", "--alpha 2.5")])
def test_uses_the_whole_bound(name, flags):
    result = run_json(f"{DESIGN} --criterion {name} {flags} --epsilon 0.05")
    assert result["status"] == "optimal"
    assert 0.05 - 1e-6 < result["leakage"][name] <= 0.05
    assert run_json(f"audit {STAFF} --mechanism m.json")["leakage"] == result["leakage"]


@pytest.mark.parametrize(
    ("flags", "lower", "upper"),
    [
        ("--epsilon-lower 0.3 --epsilon-upper 0.1", 0.3, 0.1),
        ("--epsilon 0.1 --epsilon-upper 0.12", 0.1, 0.12),
        ("--epsilon 0.2 --epsilon-lower 0.05", 0.05, 0.2),
    ],
)
def test_bounds_each_side_of_lift(flags, lower, upper):
    assert f"lift at most {lower} downwards and {upper} upwards" in run(f"{DESIGN} {flags}").stdout
    assert read_json("m.json")["criterion"]["epsilon"] == max(lower, upper)
    beliefs = run_json(f"audit {STAFF} --mechanism m.json")["beliefs"]
    fall = max(math.log(belief["prior"] / belief["lowest"]) for belief in beliefs)
    rise = max(math.log(belief["highest"] / belief["prior"]) for belief in beliefs)
    assert max(fall - lower, rise - upper) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "equal", "epsilon"),
    [("t-closeness", "l1", 0.2), ("beta-likeness", "max-lift", math.log(1.1))],
)
def test_a_familiar_name_becomes_the_equal_bound(name, equal, epsilon):
    assert "in expectation" in run(f"{DESIGN} --criterion {name} --epsilon 0.1").stdout
    assert read_json("m.json")["criterion"] == {"name": equal, "epsilon": pytest.approx(epsilon)}
