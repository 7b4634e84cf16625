"""Kept columns: the bound is on what an output adds to them."""

import math
from collections import Counter, defaultdict

import pytest
from harness import (
    DENOMINATOR,
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    read_json,
    read_table,
    run,
    run_json,
    write_json,
    write_table,
)


def masses(mechanism):
    """{(site, released cells, sex, job): expected rows}"""
    kernel = {tuple(row["input"]): row for row in mechanism["kernel"]}
    joint = Counter()
    for person in read_table(STAFF):
        row = kernel[tuple(person[name] for name in mechanism["reads"])]
        for index, weight in zip(row["outputs"], row["weights"], strict=True):
            output = tuple(mechanism["outputs"][index])
            joint[person["site"], output, person["sex"], person["job"]] += weight / DENOMINATOR
    return joint


def margin(joint, *axes):
    sums = defaultdict(float)
    for key, mass in joint.items():
        sums[tuple(key[axis] for axis in axes)] += mass
    return sums


def entropy(joint, *axes):
    shares = [mass / joint.total() for mass in margin(joint, *axes).values()]
    return -sum(share * math.log2(share) for share in shares)


def test_reports_what_the_output_adds_and_what_the_row_reveals():
    result = run_json(f"design {PROBLEM} --keep site -o m.json")
    joint = masses(read_json("m.json"))
    site, row, sex = margin(joint, 0), margin(joint, 0, 1), margin(joint, 2)
    site_sex = margin(joint, 0, 2)
    added, whole = 0, 0
    for (k, u, s), mass in margin(joint, 0, 1, 2).items():
        posterior = mass / row[k, u]
        added = max(added, abs(math.log(posterior * site[k,] / site_sex[k, s])))
        whole = max(whole, abs(math.log(posterior * joint.total() / sex[s,])))

    assert added <= 0.1 < whole
    assert result["leakage"]["lift"] == pytest.approx(added)
    assert result["whole_row"]["leakage"]["lift"] == pytest.approx(whole)
    kept = entropy(joint, 3) + entropy(joint, 0, 1) - entropy(joint, 0, 1, 3)
    assert result["information_bits"] == pytest.approx(kept)
    assert (result["status"], result["access"], result["keep"]) == ("optimal", "hidden", ["site"])


def test_the_summary_does_not_pass_the_bound_off_as_one_on_the_row():
    summary = run(f"design {PROBLEM} --keep site -o m.json").stdout
    assert "Whole row" in summary
    assert "what the released value adds to site" in summary
    assert "reads the secret" not in summary


def test_a_mechanism_designed_without_a_column_fails_beside_it():
    run(f"design {PROBLEM} -o m.json")
    mechanism = read_json("m.json")
    sites = {person["site"] for person in read_table(STAFF)}
    mechanism["kernel"] = [
        {**row, "input": [site, *row["input"]]} for site in sites for row in mechanism["kernel"]
    ]
    del mechanism["certificate"]
    write_json("m.json", {**mechanism, "keep": ["site"], "reads": ["site", "job"]})
    assert not run_json(f"audit {STAFF} --mechanism m.json", status=1)["holds"]


@pytest.mark.parametrize("utility", ["information", "accuracy"])
def test_a_stratum_that_leaks_nothing_lends_its_budget(utility):
    leaky = [("x", "f", "a", 45), ("x", "f", "b", 5), ("x", "m", "a", 5), ("x", "m", "b", 45)]
    silent = [("z", s, y, 25) for s in "fm" for y in "ab"]
    write_table("both.csv", [("k", "s", "y", "n"), *leaky, *silent])
    write_table("leaky.csv", [("k", "s", "y", "n"), *leaky])
    flags = f"--secret s --useful y --weight n --criterion mi --utility {utility} -o m.json"
    alone = run_json(f"design leaky.csv {flags} --epsilon 0.2")
    both = run_json(f"design both.csv {flags} --epsilon 0.1 --keep k")

    assert both["leakage"]["mi"] <= 0.1
    if utility == "information":
        best = (alone["information_bits"] + 1) / 2
        assert both["information_bits"] == pytest.approx(best, abs=1e-4)
        assert both["upper_bound_bits"] >= best - 1e-9
    else:
        assert both["loss"] == pytest.approx(alone["loss"] / 2, abs=1e-4)
        assert both["loss_lower_bound"] <= alone["loss"] / 2 + 1e-9

    mechanism = read_json("m.json")
    write_json("m.json", {**mechanism, "criterion": {"name": "mi", "epsilon": 0.0999}})
    run("audit both.csv --weight n --mechanism m.json", status=1)


@pytest.mark.parametrize(
    "flags",
    [
        "--criterion l1",
        "--criterion weighted-l1",
        "--criterion t-closeness",
        "--criterion beta-likeness",
        "--access observed",
        "--utility accuracy",
        "--as-values",
        "--target stayed",
        "--method subset-merging",
    ],
)
def test_works_with_every_kind_of_problem(flags):
    result = run_json(f"design {PROBLEM} --keep site {flags} --effort 0.1 -o m.json")
    assert 0 < result["information_bits"] <= result["upper_bound_bits"]
    assert run_json(f"audit {STAFF} --mechanism m.json")["leakage"] == result["leakage"]


def test_the_least_epsilon_counts_what_the_kept_column_tells():
    result = run_json(f"design {SEX_BY_JOB} --keep site --min-information 2.3 -o m.json")
    assert result["information_bits"] == pytest.approx(2.3, abs=1e-4)


def test_a_kept_column_named_group_keeps_its_name():
    write_table("t.csv", [("group", "s", "y"), *[(k, s, s + k) for k in "ab" for s in "fm"]])
    run("design t.csv --secret s --useful y --keep group --epsilon 0.1 -o m.json")
    mechanism = read_json("m.json")
    assert mechanism["columns"] == ["group_2", "y"]
    assert [output[0] for output in mechanism["outputs"]] == ["g01", "g02", "g03", "g04"]


@pytest.mark.parametrize(("column", "role"), [("sex", "secret"), ("job", "useful")])
def test_a_column_has_one_role(column, role):
    assert_refused(f"design {PROBLEM} --keep {column} -o m.json", f"both kept and {role}")
