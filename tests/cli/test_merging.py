"""The deterministic methods, watchdog and subset-merging, and each value's risk."""

import math
from collections import Counter

import pytest
from harness import (
    ADULT,
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    check_separately,
    needs_shared,
    read_json,
    read_table,
    run,
    run_json,
)

METHODS = ["watchdog", "subset-merging"]


@pytest.mark.parametrize("method", METHODS)
def test_the_published_groups_themselves_meet_the_bound(method):
    run(f"release {SEX_BY_JOB} --epsilon 0.3 --method {method} -o out.csv")
    sexes = [row["sex"] for row in read_table(STAFF)]
    groups = [row["group"] for row in read_table("out.csv")]
    cells = Counter(zip(sexes, groups, strict=True))
    assert len(set(groups)) > 1
    for sex, with_sex in Counter(sexes).items():
        for group, in_group in Counter(groups).items():
            assert abs(math.log(cells[sex, group] * len(sexes) / with_sex / in_group)) <= 0.3


def test_each_method_keeps_at_least_as_much_as_the_one_before():
    results = [run_json(f"design {PROBLEM} --method {m} -o m.json") for m in [*METHODS, "optimal"]]
    kept = [result["information_bits"] for result in results]
    assert kept[0] < kept[1] < kept[2]
    entropy = run_json(f"inspect {SEX_BY_JOB}")["useful_bits"]
    for result in results[:2]:
        assert result["details"]["nmil"] == pytest.approx(1 - result["information_bits"] / entropy)
        assert result["details"]["sibson_bits"] <= 0.1 / math.log(2)


@pytest.mark.parametrize(
    ("flags", "assumption"),
    [
        ("--method watchdog --criterion chi2", "alpha-lift, max-lift or lift"),
        ("--method watchdog --access observed", "hidden access"),
        ("--method subset-merging --access observed", "hidden access"),
        ("--method subset-merging --criterion mi", "each output"),
        ("--method subset-merging --criterion weighted-l1", "each output"),
    ],
)
def test_names_the_assumption(flags, assumption):
    assert_refused(f"design {PROBLEM} {flags} -o m.json", assumption, "--method optimal")


def test_inspect_lists_the_riskiest_values_first():
    line = f"inspect {STAFF} --secret sex --useful job,grade --alpha 3"
    result = run_json(line)
    risks = [entry["leakage"]["alpha-lift"] for entry in result["value_risks"]]
    assert risks == sorted(risks, reverse=True)
    assert len(risks) == result["useful_values"]
    assert risks[0] == pytest.approx(result["leakage"]["alpha-lift"])
    assert result["max_sibson_bits"] == pytest.approx(1.5 * risks[0] / math.log(2))
    text = run(line).stdout
    assert result["value_risks"][0]["value"][0] in text
    assert f"Left off: {len(risks) - 15} values" in text


@needs_shared
@pytest.mark.parametrize(
    "flags",
    [
        "--method watchdog --criterion alpha-lift --alpha 2 --epsilon 0.05",
        "--method watchdog --criterion max-lift --epsilon 0.3",
        "--method subset-merging --criterion lift --epsilon 0.1",
        "--method subset-merging --criterion t-closeness --epsilon 0.05",
        "--method subset-merging --criterion ldp --epsilon 0.2 --target salary-class",
    ],
)
def test_a_separate_checker_agrees_on_a_real_table(flags):
    problem = f"--secret sex --useful occupation,education {flags} --effort 0.05"
    result = run_json(f"design {problem} -o m.json", ADULT)
    checked = check_separately(ADULT)
    assert result["information_bits"] == pytest.approx(checked["information_bits"], abs=1e-9)
    assert result["information_bits"] > 0
    assert all(len(row["outputs"]) == 1 for row in read_json("m.json")["kernel"])
