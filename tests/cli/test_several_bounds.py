"""Given columns, secrets taken separately, earlier releases, parity and a cap on the outputs."""

import math
from pathlib import Path

import pytest
from harness import (
    ADULT,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    needs_shared,
    read_json,
    read_table,
    run,
    run_json,
    write_json,
    write_rows,
    write_staff,
    write_table,
)
from learned import cell_of, people, write_people
from recompute import count_rows, recompute

SETTINGS = {
    "given": f"{SEX_BY_JOB} --given stayed",
    "separately": f"{STAFF} --secret sex,age --useful job --separately",
    "after": f"{STAFF} --secret sex --useful grade --after first.json",
    "cap": f"{SEX_BY_JOB} --max-outputs 3",
}


@pytest.fixture
def first():
    run(f"design {SEX_BY_JOB} --epsilon 0.03 -o first.json")
    return read_json("first.json")


def design_and_recompute(line, rows=None, earlier=()):
    """Asserts that the bound holds, and that the figures are those that the command gave."""
    result = run_json(f"design {line} -o m.json")
    measured = recompute(rows or count_rows(STAFF), read_json("m.json"), earlier)
    assert measured["holds"]
    assert result["information_bits"] == pytest.approx(measured["information_bits"], abs=1e-9)
    assert result["information_bits"] <= result["upper_bound_bits"]
    for name, leakage in measured["leakage"].items():
        assert float(result["leakage"][name]) == pytest.approx(leakage, abs=1e-8), name
    return result, measured


@needs_shared
@pytest.mark.parametrize(
    ("flags", "least_bits"),
    [
        ("--secret sex --useful occupation --given salary-class --epsilon 0.1", 2.474),
        ("--secret sex,race --useful education,occupation --separately --epsilon 0.1", 4.76),
        ("--secret sex --useful education --after first.json --epsilon 0.25", 2.1),
        ("--secret sex --useful occupation --max-outputs 4 --epsilon 0.1", 1.966),
    ],
)
def test_what_adult_keeps(flags, least_bits):
    run(f"design {ADULT} --secret sex --useful occupation --epsilon 0.1 -o first.json")
    earlier = [read_json("first.json")] * ("--after" in flags)
    _, measured = design_and_recompute(f"{ADULT} {flags}", count_rows(ADULT, sep=";"), earlier)
    assert measured["information_bits"] >= least_bits


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("utility", ["information", "accuracy"])
@pytest.mark.parametrize("access", ["hidden", "observed"])
@pytest.mark.parametrize("criterion", ["lift", "chi2", "parity"])
def test_each_setting_holds_with_each_kind_of_problem(first, setting, utility, access, criterion):
    kind = f"--utility {utility} --access {access} --criterion {criterion} --effort 0.02"
    line = f"{SETTINGS[setting]} {kind} --epsilon 0.06"
    result, _ = design_and_recompute(line, earlier=[first] * (setting == "after"))
    assert result["information_bits"] > 0.1
    assert run_json(f"audit {STAFF} --mechanism m.json")["leakage"] == result["leakage"]


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_curve_and_a_report_are_of_the_same_problem(first, setting):
    result = run_json(f"design {SETTINGS[setting]} --epsilon 0.1 -o m.json")
    (point,) = run_json(f"curve {SETTINGS[setting]} --epsilons 0.1")["points"]
    assert point["information_bits"] == pytest.approx(result["information_bits"], abs=0.01)
    run(f"report {STAFF} --mechanism m.json -o report.html")
    words = {
        "given": "stayed",
        "separately": "Combinations of the secret columns are not protected",
        "after": "earlier release",
        "cap": "at most 3 outputs",
    }
    assert words[setting] in Path("report.html").read_text()


@pytest.mark.parametrize(
    "claim",
    [{"given": ["stayed"]}, {"given": ["site"]}, {"secret": ["sex", "age"], "separately": True}],
)
def test_a_bound_that_was_only_written_in_fails_its_audit(first, claim):
    del first["certificate"]
    write_json("m.json", first | claim | {"version": 2})
    assert not recompute(count_rows(STAFF), read_json("m.json"))["holds"]
    run(f"audit {STAFF} --mechanism m.json", status=1)


@pytest.mark.parametrize("criterion", ["lift", "chi2", "parity"])
def test_a_hurried_search_claims_no_bound_that_a_patient_one_beats(criterion):
    line = f"design {STAFF} --secret age --useful job --given stayed --criterion {criterion}"
    hurried, patient = (
        run_json(f"{line} --epsilon 0.02 --effort {effort} -o m.json") for effort in (0.0005, 0.02)
    )
    assert hurried["upper_bound_bits"] >= patient["information_bits"]


def test_a_given_column_is_neither_read_nor_published():
    run(f"design {SETTINGS['given']} --epsilon 0.1 -o m.json")
    assert read_json("m.json")["reads"] == ["job"]
    run(f"release {STAFF} --mechanism m.json -o released.csv")
    assert list(read_table("released.csv")[0]) == ["group", "job"]
    write_staff(["job"])
    run("release t.csv --mechanism m.json -o new.csv")
    assert len(read_table("new.csv")) == len(read_table(STAFF))


def test_each_secret_can_have_its_own_bound():
    line = f"{SETTINGS['separately']} --epsilon 0.05 --epsilon-of sex=0.3"
    result, measured = design_and_recompute(line)
    for column, epsilon in [("sex", 0.3), ("age", 0.05)]:
        assert measured["leakage_of"][column]["lift"] == pytest.approx(epsilon, abs=1e-6)
        assert result["leakage_of"][column] == pytest.approx(epsilon, abs=1e-6)


def test_separate_bounds_keep_more_than_one_on_the_pair_and_say_what_they_leave_out():
    pair = run_json(f"design {STAFF} --secret sex,age --useful job --epsilon 0.1 -o m.json")
    apart = run_json(f"design {SETTINGS['separately']} --epsilon 0.1 -o m.json")
    assert apart["information_bits"] > pair["information_bits"] + 0.01
    assert "for each secret column alone" in apart["readers"]["row"]["reason"]
    assert "combinations are not protected" in run(f"audit {STAFF} --mechanism m.json").stdout


def test_two_plain_releases_can_give_away_what_a_following_one_does_not():
    """The secret is the sum of two coins, each of which says nothing alone."""
    rows = [[a, b, (a + b) % 2] for a in (0, 1) for b in (0, 1)] * 50
    write_table("t.csv", [["a", "b", "s"], *rows])
    run("design t.csv --secret s --useful a --epsilon 0.1 -o first.json")
    run("design t.csv --secret s --useful b --epsilon 0.1 -o plain.json")
    table, earlier = count_rows("t.csv"), [read_json("first.json")]
    assert recompute(table, read_json("plain.json"), earlier)["leakage"]["lift"] == math.inf
    line = "t.csv --secret s --useful b --epsilon 0.1 --after first.json"
    result, _ = design_and_recompute(line, table, earlier)
    # The best is to flip the coin, with a chance of exp(-0.1) / 2.
    flip = math.exp(-0.1) / 2
    best = 1 + flip * math.log2(flip) + (1 - flip) * math.log2(1 - flip)
    assert result["information_bits"] == pytest.approx(best, abs=1e-6)


def test_a_third_release_counts_the_first_without_naming_it(first):
    run(f"design {SETTINGS['after']} --epsilon 0.1 -o second.json")
    line = f"{STAFF} --secret sex --useful site --epsilon 0.12 --after second.json"
    result, _ = design_and_recompute(line, earlier=[first, read_json("second.json")])
    assert result["earlier_releases"] == 2


def test_what_only_the_earlier_release_covered_is_named():
    run(f"design {SETTINGS['given']} --epsilon 0.03 -o first.json")

    def warnings(flags):
        line = f"design {STAFF} --useful grade --after first.json --epsilon 2 -o m.json {flags}"
        return " ".join(run_json(line)["warnings"])

    assert "an earlier release protected 'sex', and this one does not" in warnings("--secret age")
    assert "for a reader who knows 'stayed'" in warnings("--secret sex")
    assert "earlier release" not in warnings("--secret sex --given stayed")


def test_a_secret_of_any_earlier_release_that_loses_its_cover_is_named(first):
    pair = f"{STAFF} --secret age,stayed --useful site"
    run(f"design {pair} --after first.json --epsilon 2 -o second.json")
    line = f"design {STAFF} --secret age,stayed --separately --useful grade --after second.json"
    warnings = " ".join(run_json(f"{line} --epsilon 2 -o m.json")["warnings"])
    assert "an earlier release protected 'sex'" in warnings
    assert "protected the combinations of ('age', 'stayed')" in warnings


def test_a_column_that_has_changed_since_its_release_is_not_taken_for_the_old_one(first):
    rows = read_table(STAFF)
    write_rows([row | {"job": other["job"]} for row, other in zip(rows, rows[::-1], strict=True)])
    line = "design t.csv --secret sex --after first.json --epsilon 0.5 -o m.json"
    assert_refused(f"{line} --useful job", "other counts", "another name")
    assert any("other counts" in text for text in run_json(f"{line} --useful grade")["warnings"])
    again = run_json(f"design {SEX_BY_JOB} --after first.json --epsilon 0.5 -o m.json")
    assert not any("other counts" in text for text in again["warnings"])
    write_staff(["sex", "grade"])
    assert_refused(f"{line} --useful grade", "an earlier release read 'job'")


def test_a_column_that_was_published_unchanged_cannot_pass_for_protected():
    run(f"design {STAFF} --secret sex --useful grade --keep job --epsilon 0.1 -o first.json")
    line = f"release {SEX_BY_JOB} --after first.json --epsilon 0.15 -o out.csv"
    assert_refused(line, "published 'job' unchanged")


def test_a_guessable_key_voids_the_proof_for_several_releases(first):
    run(f"design {SETTINGS['after']} --epsilon 0.1 -o m.json")
    line = f"release {STAFF} --mechanism m.json -o out.csv"
    assert run_json(line)["readers"]["repeated"]["bound"] == "proven"
    Path("weak.key").write_bytes(b"a" * 32)
    Path("weak.key").chmod(0o600)
    assert run_json(f"{line} --key weak.key --id id")["readers"]["repeated"]["bound"] == "not given"


def test_an_audit_says_when_it_leaves_out_an_earlier_release(first):
    run(f"release {SETTINGS['after']} --epsilon 0.1 -o out.csv --save-mechanism m.json")
    line = f"audit {STAFF} --mechanism m.json"
    assert "not named here" in run(f"{line} --epsilon 1").stderr
    assert "not named here" not in run(f"{line} first.json --epsilon 1").stderr
    assert "only this file is measured" in run(f"{line} --released out.csv").stderr


def test_a_bound_that_is_empty_for_everyone_stops_a_release():
    line = f"release {SEX_BY_JOB} --given id --epsilon 0.1 -o out.csv"
    assert_refused(line, "THE BOUND IS EMPTY for 100%", "--allow-small-values")
    assert run_json(f"{line} --allow-small-values")["readers"]["file"]["bound"] == "not given"


def test_a_population_bound_stays_within_the_given_values_and_the_sampled_secrets():
    summary = run(f"design {SETTINGS['given']} --epsilon 0.5 --confidence 0.9 -o m.json").stdout
    (line,) = [line for line in summary.splitlines() if "New rows" in line]
    assert line.endswith("within each value of stayed")
    write_staff(["sex", "job"], more=[["Other", "Nurse"]])
    assert_refused("release t.csv --mechanism m.json -o out.csv", "does not cover 'Other'")
    write_staff(["sex", "job"])
    assert "also about 'stayed'" in run("release t.csv --mechanism m.json -o out.csv").stderr


def test_a_bound_that_earlier_releases_have_used_up_is_refused(first):
    line = f"design {SETTINGS['after']} --epsilon 0.02 -o m.json"
    assert_refused(line, "not even one that says nothing", "lift is 0.03", "raise --epsilon")


def test_strata_that_hold_one_secret_are_said_to_leave_the_bound_empty():
    rows = [["f", "a", "one"], ["m", "b", "one"], ["f", "b", "one"], ["f", "a", "two"]] * 25
    write_table("t.csv", [["s", "y", "g"], *rows])
    result = run_json("design t.csv --secret s --useful y --given g --epsilon 0.1 -o m.json")
    assert any("THE BOUND IS EMPTY for 25% of the rows" in text for text in result["warnings"])


def test_a_learned_mechanism_meets_equalised_odds_on_new_rows():
    write_people(8000)
    problem = "--secret sex --useful job,hours,pay,started --target label --given label"
    run(f"design t.csv {problem} --learn --criterion parity --epsilon 0.2 -o m.json")
    mechanism = read_json("m.json")
    (cell,) = mechanism["reads"]
    fresh = [(row | {cell: cell_of(mechanism["encoder"], row)}, 1) for row in people(6000, seed=2)]
    measured = recompute(fresh, mechanism)
    assert measured["holds"]
    assert measured["information_bits"] > 0.2


@pytest.mark.parametrize(
    ("flags", "parts"),
    [
        ("--given sex", ["'sex'"]),
        ("--given job", ["'job'"]),
        ("--epsilon-of sex=0.2", ["--separately"]),
        ("--given stayed --method watchdog", ["--given", "one bound"]),
        ("--after first.json --confidence 0.9", ["--after", "--confidence", "do not cover"]),
        ("--max-outputs 0", ["0"]),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_reason(first, flags, parts):
    assert_refused(f"design {SEX_BY_JOB} --epsilon 0.1 {flags} -o m.json", *parts)
