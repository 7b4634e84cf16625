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
    write_rows,
)

EXACT = "--draw exact -o out.csv"
SAVED = f"release t.csv --mechanism m.json {EXACT}"
KEEPING = ["--as-values", "--as-values --access observed", "--utility accuracy --keep-distribution"]


def counts_of(path, *columns):
    return Counter(tuple(row[name] for name in columns) for row in read_table(path))


@pytest.mark.parametrize("form", KEEPING)
@pytest.mark.parametrize("kept", [[], ["site"]])
def test_a_kept_distribution_gives_the_true_counts(form, kept):
    keep = f"--keep {kept[0]}" if kept else ""
    result = run_json(f"release {PROBLEM} {form} {keep} {EXACT}")
    assert not any("whole file" in warning for warning in result["warnings"])
    assert counts_of("out.csv", *kept, "job") == counts_of(STAFF, *kept, "job")
    assert [row["job"] for row in read_table("out.csv")] != [r["job"] for r in read_table(STAFF)]


@pytest.mark.parametrize("form", ["", *KEEPING])
def test_each_secret_is_within_one_person_of_its_certified_share(form):
    run(f"release {PROBLEM} {form} --save-mechanism m.json {EXACT}")
    pairs = zip(read_table("out.csv"), read_table(STAFF), strict=True)
    drawn = Counter((tuple(row.values()), person["sex"]) for row, person in pairs)
    for cells, expected in joint_with_output(STAFF, read_json("m.json"), "sex").items():
        assert all(abs(drawn[cells, sex] - rows) < 1 for sex, rows in expected.items())
        assert abs(drawn[cells, "Female"] + drawn[cells, "Male"] - expected.total()) < 1


@pytest.mark.parametrize("more", ["--shuffle", "--id id --publish-id", "--threads 1"])
def test_a_table_of_many_chunks_keeps_its_counts_down_a_pipe(more):
    rows = read_table(STAFF) * 40
    write_rows([row | {"id": number} for number, row in enumerate(rows)])
    line = f"release t.csv --secret sex --useful job --epsilon 0.1 --as-values {more}"
    lines = run(f"{line} --draw exact -o -").stdout.splitlines()[1:]
    assert Counter(line.split(",")[-1] for line in lines) == Counter(row["job"] for row in rows)


def test_a_table_of_counts_keeps_them():
    run(f"count {STAFF} --columns sex,job -o t.csv")
    run(f"release t.csv --weight count --secret sex --useful job --epsilon 0.1 --as-values {EXACT}")
    released = {(row["job"],): int(row["count"]) for row in read_table("out.csv")}
    assert released == counts_of(STAFF, "job")


def test_survey_weights_are_dealt_apart():
    write_rows([row | {"w": 1 + int(row["grade"]) % 3} for row in read_table(STAFF)])
    line = "release t.csv --secret sex --useful job --epsilon 0.1 --survey-weight w"
    run(f"{line} --save-mechanism m.json {EXACT}")
    pairs = zip(read_table("out.csv"), read_table("t.csv"), strict=True)
    drawn = Counter((tuple(row.values()), person["sex"]) for row, person in pairs)
    for cells, expected in joint_with_output("t.csv", read_json("m.json"), "sex").items():
        assert all(abs(drawn[cells, sex] - rows) < 1 for sex, rows in expected.items())


def test_a_key_and_a_population_guarantee_are_refused_with_the_reason():
    run("key -o k")
    run(f"design {PROBLEM} -o m.json")
    keyed = f"release {STAFF} --mechanism m.json --key k --id id {EXACT}"
    assert_refused(keyed, "--key", "depends on all rows")
    assert_refused(f"release {PROBLEM} --confidence 0.9 {EXACT}", "--confidence", "independently")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda rows: rows[1:], "has other counts"),
        (lambda rows: rows * 2, "has more rows with"),
        (lambda rows: [*rows[1:], rows[0] | {"job": "Pilot"}], "'Pilot'"),
        (lambda rows: [{"job": row["job"]} for row in rows], "lacks the column 'sex'"),
    ],
)
@pytest.mark.parametrize("more", ["", "--unseen random --accept-excess"])
def test_another_table_is_refused(change, reason, more):
    run(f"design {PROBLEM} --as-values -o m.json")
    write_rows(change(read_table(STAFF)))
    assert_refused(f"{SAVED} {more}", "was designed on", reason)
    write_rows(read_table(STAFF)[::-1])
    run(SAVED)
