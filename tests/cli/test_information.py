"""Observed access, a target, and real values in place of groups."""

from collections import Counter

import pytest
from harness import (
    PROBLEM,
    STAFF,
    assert_refused,
    joint_with_output,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)


def test_observed_access_keeps_more_and_says_what_it_costs():
    hidden = run_json(f"design {PROBLEM} -o m.json")
    line = f"design {PROBLEM} --access observed -o m.json"
    observed = run_json(line)
    assert observed["information_bits"] > hidden["information_bits"]
    assert hidden["extra_leakage_given_useful_bits"] == 0
    extra = observed["extra_leakage_given_useful_bits"]
    assert extra > 0
    assert f"true job learns I(S;U|Y) = {extra:.4g} bits" in run(line).stdout

    assert run_json(f"release {STAFF} --mechanism m.json -o out.csv")["holds"]
    write_table("t.csv", [["job"], ["Nurse"]])
    assert_refused("release t.csv --mechanism m.json -o out.csv", "'sex'")


def test_a_target_is_what_the_information_is_about():
    line = f"release {PROBLEM} --target stayed -o out.csv"
    result = run_json(line)
    raw = run_json(f"inspect {STAFF} --secret stayed --useful job")["leakage"]["mi"]
    assert result["raw_information_bits"] == pytest.approx(raw, abs=1e-12)
    assert 0 < result["information_bits"] <= raw
    assert "stayed" in result["left_out"]
    assert "bits about stayed" in run(line).stdout


def test_reading_the_secret_can_tell_more_of_a_target_than_the_true_values_do():
    # t is s xor y: independent of each, and known from both.
    write_table("t.csv", [["s", "y", "t"], *([s, y, s ^ y] for s in (0, 1) for y in (0, 1))])
    line = "design t.csv --secret s --useful y --target t --access observed --epsilon 0.1 -o m.json"
    assert "1 bits about t; the true values hold 0," in run(line).stdout


def test_as_values_releases_real_values_at_their_real_frequencies():
    run(f"release {PROBLEM} --as-values -o out.csv --save-mechanism m.json --codebook c.csv")
    assert list(read_table("out.csv")[0]) == ["job"]
    assert list(read_table("c.csv")[0])[:3] == ["released_job", "job", "probability"]
    joint = joint_with_output(STAFF, read_json("m.json"), "job")
    expected = {output[0]: float(jobs.total()) for output, jobs in joint.items()}
    assert expected == pytest.approx(Counter(row["job"] for row in read_table(STAFF)), abs=1e-6)
