"""Method singular-vector, its two extensions and its refusals."""

import math

import pytest
from harness import (
    ADULT,
    SEX_BY_JOB,
    assert_refused,
    check_separately,
    needs_shared,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)

METHOD = "--criterion chi2 --method singular-vector"
EXAMPLE = f"one.csv --weight n --secret s --useful y {METHOD}"


@pytest.fixture(autouse=True)
def example_1(in_empty_folder):
    rows = [["a", "c", 25], ["b", "c", 75], ["a", "d", 120], ["b", "d", 180]]
    write_table("one.csv", [["s", "y", "n"], *rows])


def test_gives_the_approximation_beside_the_exact_utility():
    result = run_json(f"design {EXAMPLE} --epsilon 0.05 -o m.json")
    details = result["details"]
    assert result["information_bits"] * math.log(2) == pytest.approx(0.07287184, abs=1e-8)
    assert details["approximate_information_bits"] * math.log(2) == pytest.approx(0.06847222)
    assert details["sigma"] == pytest.approx(7.4012011)
    assert 0.0499999 < result["leakage"]["chi2"] <= 0.05
    run(f"design {EXAMPLE} --epsilon {details['largest_epsilon']} -o limit.json")


def test_the_file_carries_the_leakage_of_what_is_released():
    line = f"design {EXAMPLE} --epsilon 0.02 --reverse-channel .9,.2,.1,.8 -o m.json"
    result = run(line)
    text = " ".join(result.stdout.split())
    assert "[0.818182 0.111111; 0.181818 0.888889]" in text
    assert "chi2 at most 0.02" in text
    assert "What is released is U" in result.stderr
    assert read_json("m.json")["criterion"]["epsilon"] == pytest.approx(0.02 * 11 / 7)
    run("audit one.csv --weight n --mechanism m.json")


def test_releases_two_groups():
    problem = f"examples/staff.csv --secret sex --useful stayed {METHOD} --epsilon 0.001"
    run(f"release {problem} -o out.csv")
    assert {row["group"] for row in read_table("out.csv")} == {"g01", "g02"}


@pytest.mark.parametrize(
    ("problem", "assumption"),
    [
        (f"{EXAMPLE} --epsilon 0.1", "epsilon at most 0.0780076"),
        (f"{EXAMPLE} --epsilon 0.07 --reverse-channel .9,.2,.1,.8", "epsilon at most"),
        (f"{EXAMPLE} --epsilon 0.01 --access observed", "hidden access"),
        (f"{SEX_BY_JOB} {METHOD} --epsilon 0.01", "square"),
        (f"{SEX_BY_JOB} --method singular-vector --epsilon 0.01", "criterion chi2, not lift"),
        (f"flat.csv --secret s --useful y {METHOD} --epsilon 0.01", "singular"),
    ],
)
def test_names_the_assumption(problem, assumption):
    write_table("flat.csv", ["sy", "ac", "ad", "bc", "bd"])
    assert_refused(f"design {problem} -o m.json", assumption, "--method optimal")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (".9,.1,.2,.8", "sums to 1.1"),
        (".5,.5,.5,.5", "invertible"),
        (".9,.2,.1,.8 --as-values", "as-values"),
    ],
)
def test_refuses_a_bad_reverse_channel(flags, cause):
    assert_refused(f"design {EXAMPLE} --epsilon 0.01 -o m.json --reverse-channel {flags}", cause)


@needs_shared
@pytest.mark.parametrize("more", ["", "--target occupation", "--reverse-channel .1,.7,.9,.3"])
def test_a_separate_checker_agrees_on_a_real_table(more):
    problem = f"--secret sex --useful salary-class {METHOD} --epsilon 0.04 {more}"
    result = run_json(f"design {problem} -o m.json", ADULT)
    checked = check_separately(ADULT)
    assert result["information_bits"] == pytest.approx(checked["information_bits"], abs=1e-9)
    assert result["information_bits"] == pytest.approx(
        result["details"]["approximate_information_bits"], rel=0.05
    )
    assert checked["leakage"]["chi2"] == pytest.approx(read_json("m.json")["criterion"]["epsilon"])
