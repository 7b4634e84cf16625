"""The methods frl, sfrl, efrl and esfrl. test_poisson.py has more on the method poisson."""

import pytest
from harness import (
    ADULT,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    check_separately,
    joint_with_output,
    needs_shared,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)

OBSERVED = f"{SEX_BY_JOB} --access observed"


def test_sfrl_is_the_optimum_at_zero_leakage():
    frl, sfrl, optimal = (
        run_json(f"design {OBSERVED} --epsilon 0 --method {method} -o {method}.json")
        for method in ["frl", "sfrl", "optimal"]
    )
    assert frl["information_bits"] < sfrl["information_bits"]
    assert sfrl["information_bits"] == pytest.approx(optimal["information_bits"], abs=1e-9)
    assert sfrl["details"]["excess_bits"] <= sfrl["details"]["excess_bound_bits"]
    assert frl["leakage"]["lift"] < 1e-9


def test_frl_is_released_like_any_other():
    run(f"release {OBSERVED} --epsilon 0 --method frl -o out.csv")
    assert len(read_table("out.csv")) == len(read_table(STAFF))


@pytest.mark.parametrize("criterion", ["mi", "weighted-l1"])
@pytest.mark.parametrize("method", ["efrl", "esfrl"])
def test_the_stated_share_of_secrets_is_published(method, criterion):
    line = f"design {OBSERVED} --criterion {criterion} --epsilon 0.1 --method {method} -o m.json"
    warned = run(line).stderr
    groups = joint_with_output(STAFF, read_json("m.json"), "sex").values()
    exposed = sum(rows.total() for rows in groups if len(rows) == 1) / len(read_table(STAFF))
    assert exposed > 0
    assert f"PUBLISHES THE SECRET OUTRIGHT for {100 * float(exposed):.3g}% of the rows" in warned


def test_the_weighted_form_records_its_own_cap():
    line = f"design {OBSERVED} --criterion weighted-l1 --epsilon 0.1 --method efrl -o m.json"
    assert "records that cap" in run(line).stderr
    mechanism = read_json("m.json")
    jobs = {row["job"] for row in read_table(STAFF)}
    assert mechanism["criterion"]["max_outputs"] == len(mechanism["outputs"]) > len(jobs)


def test_a_priority_publishes_only_the_other_secret():
    rows = [(a, b, (a + b * k) % 3) for a in range(4) for b in range(2) for k in range(a + 2)]
    write_table("t.csv", [("a", "b", "y"), *rows])
    run(
        "design t.csv --secret a,b --priority a --useful y --access observed --criterion mi "
        "--epsilon 0.3 --method esfrl -o m.json"
    )
    mechanism = read_json("m.json")
    assert all(len(seen) == 4 for seen in joint_with_output("t.csv", mechanism, "a").values())
    assert any(len(seen) == 1 for seen in joint_with_output("t.csv", mechanism, "b").values())


@pytest.mark.parametrize(
    ("flags", "assumption"),
    [
        ("--method frl", "--access observed"),
        ("--method sfrl --access observed --target job", "not a target"),
        ("--method poisson", "--access observed"),
        ("--method poisson --access observed --target job", "not a target"),
        ("--method efrl --access observed", "mi or weighted-l1"),
        ("--method esfrl --access observed --criterion mi --as-values", "groups as its outputs"),
        ("--method efrl --access observed --criterion weighted-l1 --max-outputs 3", "cap of 3"),
    ],
)
def test_refusals(flags, assumption):
    assert_refused(f"design {SEX_BY_JOB} --epsilon 0.1 {flags} -o m.json", assumption, "optimal")


@needs_shared
@pytest.mark.parametrize(
    "flags",
    [
        "--method frl --epsilon 0",
        "--method sfrl --criterion ldp --epsilon 0.1",
        "--method poisson --epsilon 0",
        "--method efrl --criterion mi --epsilon 0.02",
        "--method esfrl --criterion weighted-l1 --epsilon 0.1",
    ],
)
def test_on_adult_the_independent_checker_agrees(flags):
    run(f"design {ADULT} --secret race --useful occupation --access observed {flags} -o m.json")
    check_separately(ADULT)
