"""Features that meet: merges, coding, kept columns, weights, keys and the population."""

from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    STAFF,
    assert_refused,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)

ROLES = "--secret s --useful y --epsilon 5"


def test_a_merge_keeps_the_commonest_form_and_finds_the_markers():
    cells = ["Nurse", "Nurse", "nurse.", "NA", "na", "na", "Cook", "1.0", "1.0", "1", "-1"]
    write_table("t.csv", [("k", "s", "y"), *[("U.S.", s, y) for s in "fm" for y in cells * 3]])
    flags = "--keep k --spellings merge --numbers merge --missing NA,-1.0 --as-values --shuffle"
    run(f"release t.csv {ROLES} {flags} -o out.csv --save-mechanism m.json")
    released = {(row["k"], row["y"]) for row in read_table("out.csv")}
    assert released == {("U.S.", y) for y in ["Nurse", "(missing)", "Cook", "1.0"]}

    write_table("new.csv", [("k", "y"), ("u.s", "COOK"), ("U.S.", "1.00"), ("U.S.", "cook")])
    run("release new.csv --mechanism m.json -o out.csv")
    assert [row["y"] for row in read_table("out.csv")] == ["Cook", "1.0", "Cook"]


def test_flags_may_name_a_column_in_another_case():
    flags = "--secret sex --useful grade --epsilon 0.1 --utility accuracy -o"
    run(f"design {STAFF} --bins grade=3,5 --pool-below grade=9 --loss distance {flags} a.json")
    run(f"design {STAFF} --bins GRADE=3,5 --pool-below Grade=9 --loss distance {flags} b.json")
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()
    run(f"design {STAFF} --order GRADE=1,2,3,4,5,6,7 {flags} c.json")


def test_bins_that_hold_everything_in_one_get_a_warning():
    result = run(
        f"design {STAFF} --secret sex --useful grade --bins grade=0,9 --epsilon 1 -o m.json"
    )
    assert "every row falls in one bin" in result.stderr


def test_survey_weights_are_read_as_weights_are():
    def save(name, large):
        rows = [("f", "a", "990"), ("f", "b", large), ("m", "a", large), ("m", "b", "990")] * 5
        Path(name).write_text("s;y;w\n" + "".join(";".join(row) + "\n" for row in rows))

    save("grouped.csv", "2.620")
    save("plain.csv", "2620")
    flags = "--secret s --useful y --epsilon 0.1 --survey-weight w"
    assert_refused(f"design grouped.csv {flags} -o a.json", "line 3", "--weight-decimal")
    run(f"design grouped.csv {flags} --weight-decimal comma -o a.json")
    run(f"design plain.csv {flags} -o b.json")
    assert read_json("a.json") == read_json("b.json")
    assert_refused("audit grouped.csv --mechanism a.json", "--weight-decimal")


def test_kept_columns_that_give_the_secret_away_get_a_warning():
    rows = [("x", "f", y) for y in "ab"] + [("z", s, y) for s in "fm" for y in "abc"]
    write_table("t.csv", [("k", "s", "y"), *rows * 5])
    first = run(f"release t.csv {ROLES} --keep k --shuffle -o out.csv --save-mechanism m.json")
    again = run("release t.csv --mechanism m.json --shuffle -o out.csv")
    for result in (first, again):
        assert result.stderr.count("GIVE THE SECRET AWAY for 25% of the rows") == 1
        assert "nothing to hide" not in result.stdout


def test_a_table_of_one_secret_value_is_no_check():
    run(f"design {PROBLEM} -o m.json")
    women = [(row["sex"], row["job"]) for row in read_table(STAFF) if row["sex"] == "Female"]
    write_table("t.csv", [("sex", "job"), *women])
    assert "the same secret" in run("release t.csv --mechanism m.json -o out.csv").stderr


def test_a_population_guarantee_leaves_out_a_secret_value_that_it_never_saw():
    run(f"design {STAFF} --secret sex --useful job --epsilon 0.4 --confidence 0.9 -o m.json")
    rows = [(row["sex"], row["job"]) for row in read_table(STAFF)]
    write_table("t.csv", [("sex", "job"), *rows, *[("X", "Nurse")] * 3])
    line = "release t.csv --mechanism m.json -o out.csv"
    assert_refused(line, "does not cover 'X'", "--unseen")
    run("audit t.csv --mechanism m.json", status=1)
    result = run_json(f"{line} --unseen blank")
    assert (result["unseen_rows"], result["holds"]) == (3, True)
    # Were these rows blank, that would show their secret.
    assert all(row["job"] for row in read_table("out.csv"))


@pytest.mark.parametrize(("table", "key"), [(STAFF, STAFF), (STAFF, "./m.json"), ("-", "-")])
def test_an_input_is_no_key(table, key):
    run(f"design {PROBLEM} -o m.json")
    line = f"release {table} --mechanism m.json --key {key} --id id -o out.csv"
    assert_refused(line, "is also an input", input="")


def test_an_output_that_makes_the_secret_certain_is_named():
    write_table("t.csv", [("s", "y"), *[("f", "a"), ("f", "b"), ("m", "b")] * 5])
    line = "design t.csv --secret s --useful y --epsilon 0.7 -o m.json"
    assert "makes f certain" in run(f"{line} --criterion max-lift").stdout
    assert "certain" not in run(line).stdout


def test_a_published_weight_may_be_zero():
    rows = [(s, y, w) for w in "012" for s in "fm" for y in ("a", "b", s)]
    write_table("t.csv", [("s", "y", "w"), *rows])
    flags = "--secret s --useful y --epsilon 0.1 --keep w --survey-weight w"
    result = run_json(f"design t.csv {flags} -o m.json")
    assert float(result["weighted"]["leakage"]["lift"]) <= 0.1
