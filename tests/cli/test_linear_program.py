"""The linear-program method, for l1 and weighted-l1."""

import pytest
from harness import (
    ADULT,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    check_separately,
    needs_shared,
    posteriors,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)

METHOD = "--method linear-program"


def test_release_keeps_every_posterior_within_the_bound():
    problem = f"{SEX_BY_JOB} --criterion l1 --epsilon 0.05"
    result = run_json(f"design {problem} {METHOD} -o m.json")
    best = run_json(f"design {problem} -o best.json")
    assert 0 < result["information_bits"] <= best["information_bits"] + 1e-6
    rows = read_table(STAFF)
    prior = sum(row["sex"] == "Male" for row in rows) / len(rows)
    moves = [abs(p - prior) for p in posteriors(STAFF, read_json("m.json"), "sex", "Male")]
    assert 0.0249 < max(moves) <= 0.025
    run(f"release {STAFF} --mechanism m.json -o out.csv")
    assert len(read_table("out.csv")) == len(rows)


def test_a_degenerate_source_gets_a_warning():
    write_table("p.csv", [[1, 1, 2, 2, 3, 3], [2, 3, 1, 3, 1, 2], [3, 2, 3, 1, 2, 1]])
    result = run(f"design --matrix p.csv --criterion l1 --epsilon 0.01 {METHOD} -o m.json")
    assert "degenerate" in result.stderr


@pytest.mark.parametrize(
    ("flags", "assumption"),
    [
        ("--useful job --criterion lift", "criterion l1 or weighted-l1"),
        ("--useful job --criterion l1 --access observed", "hidden access"),
        ("--useful job --criterion l1 --target stayed", "no target"),
        ("--useful job --criterion weighted-l1 --as-values", "to release groups"),
        ("--useful stayed --criterion l1", "more useful values than secret values"),
        ("--useful job,site --criterion weighted-l1", "multisets"),
    ],
)
def test_refusals_name_the_assumption(flags, assumption):
    line = f"design {STAFF} --secret sex {flags} --epsilon 0.05 {METHOD} -o m.json"
    assert_refused(line, assumption, "--method optimal")


@needs_shared
@pytest.mark.parametrize(
    "flags", ["--useful occupation --criterion l1", "--useful workclass --criterion weighted-l1"]
)
def test_adult_passes_the_separate_checker(flags):
    result = run_json(f"design {ADULT} --secret sex {flags} --epsilon 0.02 {METHOD} -o m.json")
    assert result["information_bits"] > 1
    check_separately(ADULT)
