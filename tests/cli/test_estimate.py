from collections import Counter
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    coin_mechanism,
    read_table,
    run,
    run_json,
    write_json,
    write_table,
)

OUTPUTS = "-o out.csv --codebook c.csv --save-mechanism m.json"
# The product's own draws cannot be seeded.
ESTIMATE = "estimate out.csv --confidence 0.99999999"


def assert_covers(result, rows):
    truth = Counter(tuple(row[name] for name in result["columns"]) for row in rows)
    assert result["rows"] == len(rows)
    assert result["fits"]
    assert {tuple(each["value"]) for each in result["frequencies"]} >= truth.keys()
    assert sum(each["share"] for each in result["frequencies"]) == pytest.approx(1)
    for each in result["frequencies"]:
        assert (
            each["lower"] - 1e-9 <= truth[tuple(each["value"])] / len(rows) <= each["upper"] + 1e-9
        )


@pytest.mark.parametrize(
    "more", ["", "--as-values", "--utility accuracy", "--keep site", "--access observed"]
)
def test_the_codebook_and_the_mechanism_give_the_same_true_frequencies(more):
    run(f"release {PROBLEM} {more} {OUTPUTS}")
    result = run_json(f"{ESTIMATE} --codebook c.csv")
    assert_covers(result, read_table(STAFF))
    assert run_json(f"{ESTIMATE} --mechanism m.json") == result


def test_counts_released_from_another_table():
    run(f"release {SEX_BY_JOB} --epsilon 0.5 {OUTPUTS}")
    jobs = sorted({row["job"] for row in read_table(STAFF)})
    truth = {job: 10**11 * number for number, job in enumerate(jobs)}
    write_table("t.csv", [("job", "count"), *truth.items()])
    run("release t.csv --weight count --mechanism m.json -o out.csv")
    result = run_json("estimate out.csv --codebook c.csv")
    assert "'count'" in result["warnings"][0]
    assert result["identified"]
    shares = {each["value"][0]: each["share"] for each in result["frequencies"]}
    assert shares == pytest.approx({j: n / sum(truth.values()) for j, n in truth.items()}, abs=1e-4)
    assert run_json("estimate out.csv --codebook c.csv --weight count")["warnings"] == []


def test_counts_under_another_name_are_not_taken_for_rows():
    write_json("m.json", coin_mechanism())
    Path("t.csv").write_text("s,y,n\n0,a,700\n1,a,700\n0,b,300\n1,b,300\n")
    run("release t.csv --weight n --mechanism m.json -o out.csv")
    assert_refused("estimate out.csv --mechanism m.json", "looks like counts", "--weight n")
    assert run_json("estimate out.csv --mechanism m.json --weight n")["rows"] == 2000


def test_any_kept_or_useful_columns_can_be_counted():
    run(f"release {PROBLEM} --keep site {OUTPUTS}")
    assert_covers(run_json(f"{ESTIMATE} --codebook c.csv --columns site,job"), read_table(STAFF))
    for each in run_json(f"{ESTIMATE} --codebook c.csv --columns SITE")["frequencies"]:
        assert each["lower"] == each["upper"]
    assert_refused(f"{ESTIMATE} --codebook c.csv --columns sex", "'sex'")


def test_perfect_privacy_leaves_frequencies_unidentified():
    run(f"release {SEX_BY_JOB} --epsilon 0 {OUTPUTS}")
    result = run_json(f"{ESTIMATE} --codebook c.csv")
    assert not result["identified"]
    assert result["rank"] < result["inputs"]
    assert_covers(result, read_table(STAFF))
    text = run("estimate out.csv --codebook c.csv").stdout
    assert "cannot be identified" in text
    assert "Identified range" in text


def test_observed_access_rests_on_the_design_table_unless_told_not_to():
    run(f"release {PROBLEM} --access observed {OUTPUTS}")
    assuming = run_json(f"{ESTIMATE} --codebook c.csv")
    assert (assuming["depends_on_table"], assuming["identified"]) == (True, False)
    assert "depends on the table" in assuming["warnings"][0]

    rows = [row for row in read_table(STAFF) if row["sex"] == "Male"]
    write_table("t.csv", [("sex", "job"), *((row["sex"], row["job"]) for row in rows)])
    run("release t.csv --mechanism m.json -o out.csv --accept-excess")
    result = run_json(f"{ESTIMATE} --mechanism m.json --any-table")
    assert not result["depends_on_table"]
    assert_covers(result, rows)


def test_the_frequencies_can_be_saved_but_not_over_an_input():
    run(f"release {PROBLEM} {OUTPUTS}")
    result = run_json("estimate out.csv --codebook c.csv -o f.csv")
    assert [([row["job"]], float(row["upper"])) for row in read_table("f.csv")] == [
        (each["value"], each["upper"]) for each in result["frequencies"]
    ]
    for name in ("c.csv", "out.csv"):
        assert_refused(f"estimate out.csv --codebook c.csv -o {name}", name)


def test_outputs_that_the_codebook_cannot_explain():
    write_json("m.json", coin_mechanism())
    write_table("out.csv", ["y", *"a" * 200, [""]])
    assert_refused("estimate out.csv --mechanism m.json", "1 of the 201 rows", "--skip-unseen")
    result = run_json("estimate out.csv --mechanism m.json --skip-unseen")
    assert (result["unseen_rows"], result["fits"]) == (1, False)
    assert len(result["warnings"]) == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--mechanism m.json", "RELEASED is required"),
        ("t.csv", "--codebook is required"),
        ("t.csv --codebook t.csv", "is not a codebook"),
        ("t.csv --codebook t.csv --mechanism m.json", "cannot be combined"),
        ("t.csv --codebook t.csv --any-table", "--any-table needs --mechanism"),
        ("t.csv --mechanism m.json --confidence 1", "below 1"),
        ("t.csv --mechanism m.json --weight p", "whole numbers"),
        (f"{STAFF} --mechanism m.json", "'y'"),
    ],
)
def test_bad_usage(line, message):
    write_json("m.json", coin_mechanism())
    Path("t.csv").write_text("y,p\na,0.5\nb,0.5\n")
    assert_refused(f"estimate {line}", message)
