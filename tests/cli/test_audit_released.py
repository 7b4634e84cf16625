import gzip
import json
import math
import random
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    STAFF,
    assert_refused,
    coin_mechanism,
    read_table,
    run,
    run_json,
    write_json,
    write_table,
)

AUDIT = f"audit {STAFF} --released out.csv"
# The product's own draws cannot be seeded.
SURE = "--confidence 0.999999"


def copy_columns(*names):
    write_table("out.csv", [names, *([row[name] for name in names] for row in read_table(STAFF))])


def test_true_columns_leak_what_inspect_says():
    copy_columns("job", "site")
    result = run_json(f"{AUDIT} --secret sex")
    raw = run_json(f"inspect {STAFF} --secret sex --useful job,site")
    assert result["leakage"] == raw["leakage"]
    assert result["groups"] == raw["useful_values"]
    assert "holds" not in result
    for name, limit in result["leakage_lower_limits"].items():
        assert 0 < limit < float(result["leakage"][name])
    text = run(f"{AUDIT} --secret sex --epsilon 0.1", status=1).stdout
    assert text.startswith("The excess is real, beyond sampling noise")
    assert "shuffled" in text
    assert run_json(f"{AUDIT} --secret sex --criterion l1 --epsilon 2")["holds"]


@pytest.mark.parametrize("more", ["", "--keep grade --bins grade=4", "--access observed"])
def test_our_own_release_passes_and_shows_what_release_printed(more):
    made = run_json(f"release {PROBLEM} {more} -o out.csv --save-mechanism m.json")
    result = run_json(f"{AUDIT} --mechanism m.json {SURE}")
    assert result["holds"] or result["within_sampling_noise"]
    assert result["mismatched_rows"] == 0
    assert result["leakage"] == pytest.approx(made["realised"]["leakage"])


def test_noise_is_named_and_strict_allows_none():
    write_json("m.json", coin_mechanism())
    write_table("t.csv", [("s", "y"), *[(0, "a")] * 100, *[(1, "b")] * 100])
    write_table("out.csv", ["y", *"a" * 78, *"b" * 100, *"a" * 22])
    line = "audit t.csv --released out.csv --mechanism m.json"
    assert run(line).stdout.startswith("The excess is within sampling noise")
    assert run(f"{line} --strict", status=1).stdout.startswith("The groups as published exceed")
    assert run(f"{line} --epsilon 0.9").stdout.startswith("The groups as published meet")


def test_a_kernel_that_draws_nothing_has_no_noise():
    kernel = [{"input": [y], "outputs": [u], "weights": [2**52]} for u, y in enumerate("ab")]
    write_json("m.json", coin_mechanism(0.1) | {"kernel": kernel})
    Path("t.csv").write_text("s,y\n0,a\n0,a\n1,a\n0,b\n1,b\n1,b\n")
    line = "audit t.csv --released t.csv"
    assert run_json(f"{line} --secret s --columns y --epsilon 0.1")["within_sampling_noise"]
    assert run_json(f"{line} --mechanism m.json", status=1)["strict"]


def test_a_shuffled_file_is_not_passed():
    run(f"release {PROBLEM} --shuffle -o out.csv --save-mechanism m.json")
    assert_refused(f"{AUDIT} --mechanism m.json {SURE}", "shuffled")
    rows = [(row["site"], row["job"]) for row in read_table(STAFF)]
    random.Random(1).shuffle(rows)
    write_table("out.csv", [("site", "job"), *rows])
    assert "shuffled" in run_json(f"{AUDIT} --secret sex --keep site")["warnings"][0]


@pytest.mark.parametrize(
    "text",
    [
        "u\nx\n\nx\n\n",
        'u\nx\n""\nx\n""\n',
        "u,v\nx,y\n,\nx,y\n,\n",
        "u;v\r\n;\r\nx;y\r\n;\r\nx;y\r\n",
        "u\nx\nX\nx\nX\n",
        "u\n1\n1.0\n1\n1.0\n",
        "u,v\nx,y\nx,y \nx,y\nx,y \n",
    ],
)
def test_blank_cells_and_spellings_are_values(text):
    Path("t.csv").write_text("s\n0\n1\n0\n1\n")
    Path("out.csv").write_text(text)
    result = run_json("audit t.csv --released out.csv --secret s")
    assert (result["groups"], result["empty_cells"]) == (2, 2)
    assert result["leakage"]["lift"] == "inf"
    assert result["leakage"]["max-lift"] == pytest.approx(math.log(2))


@pytest.mark.parametrize("columns", [("site", "job"), ("job",)])
def test_kept_columns_come_from_either_file(columns):
    copy_columns(*columns)
    result = run_json(f"{AUDIT} --secret sex --keep site")
    assert result["columns"] == ["job"]
    whole = run_json(f"inspect {STAFF} --secret sex --useful site,job")["leakage"]
    site = run_json(f"inspect {STAFF} --secret sex --useful site")["leakage"]
    assert result["whole_row"]["leakage"] == pytest.approx(whole)
    assert result["leakage"]["mi"] == pytest.approx(whole["mi"] - site["mi"])


def test_a_kept_column_is_taken_as_it_was_published():
    rows = [("high" if row["grade"] > "3" else "low", row["job"]) for row in read_table(STAFF)]
    write_table("out.csv", [("grade", "job"), *rows])
    result = run_json(f"{AUDIT} --secret sex --keep grade")
    assert {belief["given"][0] for belief in result["beliefs"]} == {"high", "low"}
    assert result["mismatched_rows"] == 0


def test_the_secret_can_be_binned():
    copy_columns("job")
    result = run_json(f"{AUDIT} --secret grade --bins grade=4")
    run(f"count {STAFF} --columns grade,job --bins grade=4 -o counts.csv")
    raw = run_json("inspect counts.csv --weight count --secret grade --useful job")
    assert result["beliefs"] == raw["beliefs"]
    assert len(result["beliefs"]) == 2


def test_an_id_or_the_secret_among_the_columns_is_pointed_out():
    copy_columns("id", "sex", "job")
    small, secret = run_json(f"{AUDIT} --secret sex")["warnings"]
    assert "100% of the rows are in groups of fewer than 10" in small
    assert "--columns" in secret
    result = run_json(f"{AUDIT} --secret sex --columns job")
    assert result["left_out"] == ["id", "sex"]
    assert "also has id, sex" in result["warnings"][0]


def test_groups_too_small_to_show_a_leak_never_pass():
    line = f"audit {STAFF} --released {STAFF} --secret sex --epsilon 0.1"
    assert run_json(line, status=1)["copied_secret"] == ["sex"]
    assert run(line, status=1).stdout.startswith("The file publishes the secret, sex")
    assert_refused(f"{line} --columns id,job", "cannot be told", "--columns", "--strict")
    run(f"{line} --columns id,job --strict", status=1)


def test_rows_that_were_blanked_as_unseen_can_be_left_out():
    write_json("m.json", coin_mechanism())
    write_table("t.csv", [("s", "y"), *[(0, "a")] * 4, *[(1, "b")] * 4, (1, "c")])
    write_table("out.csv", ["y", *"aaabbbba", [""]])
    line = "audit t.csv --released out.csv --mechanism m.json"
    assert run_json(line)["leakage"]["lift"] == "inf"
    result = run_json(f"{line} --skip-unseen")
    assert (result["holds"], result["rows"], result["unseen_rows"]) == (True, 8, 1)


def test_a_release_can_come_down_a_pipe_or_compressed():
    copy_columns("job", "site")
    expected = run_json(f"{AUDIT} --secret sex")["leakage"]
    text = Path("out.csv").read_text()
    piped = run(f"audit {STAFF} --released - --secret sex --json", input=text)
    assert json.loads(piped.stdout)["leakage"] == expected
    Path("out.csv").write_bytes(gzip.compress(text.encode("utf-16")))
    assert run_json(f"{AUDIT} --secret sex")["leakage"] == expected


def test_unequal_numbers_of_rows_are_refused():
    write_table("out.csv", [[row["job"], "x"] for row in read_table(STAFF)])
    assert_refused(f"{AUDIT} --secret sex", "has 1999 rows", "has 2000", "--released-no-header")
    result = run_json(f"{AUDIT} --secret sex --released-no-header --released-sep comma")
    assert result["columns"] == ["1", "2"]
