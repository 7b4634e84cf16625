"""Tables as people save them give the results of a clean file."""

import gzip
import os
from pathlib import Path

import pytest
from harness import STAFF, assert_refused, read_table, run, run_json

PROBLEM = "--secret sex --useful job --epsilon 0.1"


def staff():
    return Path(STAFF).read_text(encoding="utf-8")


def as_a_spreadsheet_saves(text):
    header, *rows = text.replace(",", ";").splitlines()
    lines = ["Staff für 2024;;;;;;", ";;;;;;", header.upper(), *rows[:9], ";;;;;;", *rows[9:]]
    return "".join(f"{line};\r\n" for line in lines)


@pytest.mark.parametrize(
    ("save", "notes"),
    [
        (lambda text: as_a_spreadsheet_saves(text).encode("cp1252"), ["1252", "1 empty row"]),
        (lambda text: as_a_spreadsheet_saves(text).encode("utf-16"), ["UTF-16", "2 lines"]),
        (lambda text: gzip.compress(text.replace(",", " , ").encode()), ["gzip", "trimmed"]),
    ],
)
def test_the_same_mechanism_and_a_word_of_what_was_detected(save, notes):
    assert not run(f"design {STAFF} {PROBLEM} -o clean.json").stderr
    Path("t.csv").write_bytes(save(staff()))
    said = run(f"design t.csv {PROBLEM} -o saved.json").stderr
    assert Path("saved.json").read_text() == Path("clean.json").read_text()
    (detected,) = run_json("audit t.csv --mechanism clean.json")["detected"]
    for note in notes:
        assert note in said
        assert note in " ".join(detected["notes"])


def test_a_plain_file_has_nothing_detected():
    assert "detected" not in run_json(f"inspect {STAFF} --secret sex --useful job")


def test_a_release_from_standard_input_to_standard_output():
    result = run(f"release - {PROBLEM} -o -", input=staff())
    assert len(result.stdout.splitlines()) == 2001
    assert result.stdout.startswith("group,job\n")
    assert "2,000" in result.stderr


def test_a_pipe_serves_many_passes_and_leaves_no_file():
    os.mkdir("temporary")
    env = os.environ | {"TMPDIR": "temporary"}
    piped = run("inspect /dev/stdin --secret sex", input=staff(), env=env)
    assert piped.stdout == run(f"inspect {STAFF} --secret sex").stdout
    assert not os.listdir("temporary")


def test_faults_of_standard_input():
    line = "count - --columns a -o out.csv"
    assert_refused(line, "standard input is empty", input="")
    assert_refused(line, "standard input, line 3", input="a,b\n1,2\n3\n")
    assert_refused(line, "TMPDIR", status=3, input="a\n1\n", env={"TMPDIR": "missing"})


def test_a_redirection_does_not_hide_that_the_output_is_the_input():
    Path("t.csv").write_text("a\n1\n")
    with open("t.csv") as table:
        assert_refused("count - --columns a -o t.csv", "overwrite standard input", stdin=table)
    with open("t.csv", "a") as table:
        assert_refused("count t.csv --columns a -o -", "would overwrite", stdout=table)


def test_an_output_is_compressed_as_its_name_says():
    plain = run(f"count {STAFF} --columns sex -o -").stdout
    run(f"count {STAFF} --columns sex -o c.csv.gz")
    assert gzip.decompress(Path("c.csv.gz").read_bytes()).decode() == plain
    run(f"count {STAFF} --columns sex -o c.csv.zst")
    again = run("count c.csv.zst --columns sex --weight count -o -")
    assert again.stdout == plain
    assert "zstd" in again.stderr


def test_a_totals_row():
    Path("t.csv").write_text("job,n\nNurse,3\nCook,4\nTotal,7\n")
    line = "count t.csv --columns job --weight n -o out.csv"
    assert "--skip-last 1" in run_json(line)["warnings"][0]
    result = run_json(line + " --skip-last 1")
    assert (result["total"], result["warnings"]) == (7, [])


def test_lookalikes_stop_a_command_only_where_they_are_used():
    Path("t.csv").write_text(staff().replace(",Nurse,", ",nurse,", 1))
    assert_refused(f"release t.csv {PROBLEM} -o out.csv", "line 2", "'nurse' beside 'Nurse'")
    run("count t.csv --columns sex -o out.csv")
    survey = run_json("inspect t.csv --secret sex")
    assert "--spellings" in survey["warnings"][0]
    assert len(survey["columns"]) == 6


def test_a_merged_mechanism_applies_to_another_spelling():
    run(f"design {STAFF} {PROBLEM} --spellings merge -o m.json")
    Path("t.csv").write_text(staff().upper())
    run("release t.csv --mechanism m.json -o out.csv")
    assert len(read_table("out.csv")) == 2000


def test_duplicate_names():
    Path("t.csv").write_text("a,a\nx,y\n")
    assert_refused("count t.csv --columns a -o out.csv", "--rename")
    assert run("count t.csv --columns a --rename 1=b -o -").stdout == "a,count\ny,1\n"
