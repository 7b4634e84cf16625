"""The warning that names the values whose counts an accuracy design changes much."""

import re
from collections import Counter

import pytest
from harness import (
    ADULT,
    joint_with_output,
    needs_shared,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)
from pages import Page

ACCURATE = "t.csv --secret sex --useful job --epsilon 0.1 --utility accuracy"
SHIFT = "will be far from the true ones"
SKEWED = {"clerk": (900, 100), "driver": (1000, 2000), "nurse": (1500, 1500)}


def write_jobs(jobs):
    """`jobs` gives each job's number of women and of men."""
    rows = [
        (sex, job)
        for job, people in jobs.items()
        for sex, number in zip("FM", people, strict=True)
        for _ in range(number)
    ]
    write_table("t.csv", [("sex", "job"), *rows])


def shift_warnings(line):
    return [warning for warning in run_json(line)["warnings"] if SHIFT in warning]


def expected_rows():
    joint = joint_with_output("t.csv", read_json("m.json"), "sex")
    return Counter({job: float(rows.total()) for (job,), rows in joint.items()})


def test_the_warning_names_just_the_values_that_shift_with_their_true_figures():
    write_jobs(SKEWED)
    (warning,) = shift_warnings(f"design {ACCURATE} -o m.json")
    assert "--keep-distribution" in warning
    after = expected_rows()
    shifted = {job for job, rows in SKEWED.items() if abs(after[job] / sum(rows) - 1) > 0.25}
    assert "clerk" in shifted
    assert set(re.findall(r"'(\w+)' in 'job'", warning)) == shifted
    for job in shifted:
        before = f"from {sum(SKEWED[job]):,} rows"
        fate = f"goes {before} to about {after[job]:,.0f}" if after[job] else f"vanishes, {before}"
        assert f"'{job}' in 'job' {fate}" in warning


def test_a_value_that_vanishes_is_named_and_only_the_full_report_repeats_it():
    write_jobs({"midwife": (40, 0), "clerk": (1000, 1000), "nurse": (1000, 1000)})
    reports = "--report r.html --public-report p.html --curve-points 0"
    result = run(f"release {ACCURATE} --shuffle -o out.csv {reports}")
    sentence = "'midwife' in 'job' vanishes, from 40 rows"
    assert result.stderr.count(sentence) == 1
    assert "midwife" not in {row["job"] for row in read_table("out.csv")}
    assert sentence in Page("r.html").text("cost")
    assert "midwife" not in Page("p.html").source


def test_a_saved_mechanism_warns_again_when_it_is_applied():
    write_jobs(SKEWED)
    (warning,) = shift_warnings(f"design {ACCURATE} -o m.json")
    assert shift_warnings("release t.csv --mechanism m.json -o out.csv") == [warning]


def test_the_three_greatest_losses_are_named_and_the_others_counted():
    rare = {f"rare{number}": (10 + number, 0) for number in range(5)}
    write_jobs({**rare, "clerk": (2000, 2000)})
    (warning,) = shift_warnings(f"design {ACCURATE} -o m.json")
    assert re.findall(r"'(\w+)' in 'job'", warning) == ["rare4", "rare3", "rare2"]
    assert "and 2 more values shift by over a quarter, 2 of them to nothing" in warning


@pytest.mark.parametrize(("midwives", "warnings"), [(9, 0), (10, 1)])
def test_a_shift_of_a_few_rows_in_a_large_table_is_passed_over(midwives, warnings):
    write_jobs({"midwife": (midwives, 0), "clerk": (2000, 2000)})
    assert len(shift_warnings(f"design {ACCURATE} -o m.json")) == warnings
    assert expected_rows()["midwife"] == 0


def test_probabilities_shift_by_shares():
    rows = [("F", "midwife", 0.04), ("F", "clerk", 0.46), ("M", "clerk", 0.5)]
    write_table("t.csv", [("sex", "job", "p"), *rows])
    (warning,) = shift_warnings(f"design {ACCURATE} --weight p -o m.json")
    assert "'midwife' in 'job' vanishes, from 4.0%" in warning


@pytest.mark.parametrize("form", ["", "--as-values", "--utility accuracy --keep-distribution"])
def test_groups_and_a_kept_distribution_get_no_warning(form):
    write_jobs(SKEWED)
    line = f"release t.csv --secret sex --useful job --epsilon 0.1 {form} --shuffle -o out.csv"
    assert not shift_warnings(f"{line} --save-mechanism m.json --report r.html --curve-points 0")
    assert SHIFT not in Page("r.html").source
    assert not shift_warnings("release t.csv --mechanism m.json -o out.csv")


@needs_shared
def test_the_combinations_of_several_columns_are_named_too():
    problem = f"{ADULT} --secret sex --useful occupation,salary-class --epsilon 0.1"
    (warning,) = shift_warnings(f"design {problem} --utility accuracy -o m.json")
    assert "'Adm-clerical' in 'occupation' goes from 3,721 rows" in warning
    assert "Among combinations, ('Adm-clerical', '<=50K') vanishes, from 3,223 rows" in warning
