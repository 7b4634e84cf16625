import os
import resource
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    coin_mechanism,
    read_json,
    run,
    write_json,
    write_table,
)

OUTPUTS = "-o out.csv --save-mechanism m.json --codebook c.csv"


@pytest.fixture(autouse=True)
def old_files(in_empty_folder):
    """Every refusal must leave these whole."""
    for name in ("out.csv", "m.json", "c.csv"):
        Path(name).write_text(f"the old {name}")


@pytest.mark.parametrize("epsilon", ["-1", "-1e-3", "nan", "inf", "1e999", "0,1", "0.1x", "''"])
def test_a_bad_epsilon(epsilon):
    shown = epsilon.strip("'")
    assert_refused(f"release {SEX_BY_JOB} --epsilon {epsilon} {OUTPUTS}", f"--epsilon is '{shown}'")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--secret sex --useful jbo --epsilon 1", "did you mean 'job'?"),
        ("--secret sex --useful job,sex --epsilon 1", "'sex' is both secret and useful"),
        ("--secret sex --useful job,job --epsilon 1", "--useful names column 'job' twice"),
        ("--secret sex --useful '\"job' --epsilon 1", "--useful is '\"job'"),
        ("--secret '' --useful job --epsilon 1", "--secret is ''"),
        ("--secret sex --epsilon 1", "--useful is required"),
        ("--secret sex --useful job", "--epsilon is required"),
    ],
)
def test_bad_columns(flags, message):
    assert_refused(f"release {STAFF} {flags} {OUTPUTS}", message)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--criterion lfit", "'lfit'"),
        ("--criterion alpha-lift", "needs alpha"),
        ("--criterion alpha-lift --alpha 1", "alpha is 1"),
        ("--alpha 2", "alpha-lift"),
        ("--criterion l1 --epsilon-upper 0.1", "only to --criterion lift"),
        ("--criterion weighted-l1 --max-outputs 0", "max_outputs is 0"),
        ("--criterion weighted-l1 --max-outputs -1", "--max-outputs is '-1'"),
        ("--access open", "must be hidden or observed"),
        ("--utility speed", "must be information or accuracy"),
        ("--method guess", "unknown method 'guess'"),
        ("--effort 0", "--effort is '0'"),
        ("--time-limit soon", "--time-limit is 'soon'"),
        ("--threads 1.5", "--threads is '1.5'"),
        ("--threads 99999999999", "at most 1024"),
        ("--sep ab", "--sep is 'ab'"),
        ("--encoding klingon", "no encoding 'klingon'"),
        ("--encoding utf-16//IGNORE", "no encoding"),
        ("--skip -1", "--skip is '-1'"),
        ("--skip 9999", "nothing but the lines"),
        ("--skip-last 9999", "nothing but the lines"),
        ("--rename job", "as in 3=job"),
        ("--rename 99=x", "no column 99 to rename"),
        ("--spellings fold", "must be merge or keep"),
        ("--weight wieght", "'wieght'"),
        ("--keep-distribution", "needs --utility accuracy"),
        ("--utility accuracy --as-values", "needs --utility information"),
        ("--utility accuracy --order site=a,b", "must be a useful column"),
        ("--utility accuracy --order job=a --order job=b", "twice for column 'job'"),
        ("--utility accuracy --order job=a --loss changed", "needs --loss distance"),
        ("--utility accuracy --costs c.csv --loss changed", "cannot be combined"),
        ("--min-information 1", "cannot be combined with --epsilon"),
        ("--accept-excess", "needs --mechanism"),
    ],
)
def test_a_bad_option(flags, message):
    assert_refused(f"release {PROBLEM} {flags} {OUTPUTS}", message)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--epsilon-lower 0.1", "for the side that has no bound"),
        ("--utility accuracy --min-unchanged 80", "a share from 0 to 1"),
        ("--utility accuracy --min-unchanged 0.8 --loss distance", "needs --loss changed"),
        ("--utility accuracy --min-unchanged 0.8 --max-loss 1", "cannot be combined"),
        ("--mechanism other.json", "--secret cannot be combined with --mechanism"),
    ],
)
def test_a_bad_substitute_for_epsilon(flags, message):
    assert_refused(f"release {SEX_BY_JOB} {flags} {OUTPUTS}", message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,cost\na,b,1\na,b,1\n", "from 'a' to 'b' is listed twice"),
        ("from,to,cost\na,b,1\na,b,2\n", "from 'a' to 'b' is listed twice"),
        ("from,to,cost\na,b,-1\n", "costs '-1'"),
        ("from,to,cost\na,b,nan\n", "costs 'nan'"),
        ("from,to,price\na,b,1\n", "no column 'cost'"),
    ],
)
def test_a_bad_cost_table(text, message):
    Path("costs.csv").write_text(text)
    line = f"release {PROBLEM} --utility accuracy --costs costs.csv {OUTPUTS}"
    assert_refused(line, "'costs.csv'", message)


@pytest.mark.parametrize(
    "command",
    [
        "inspect --secret s --useful y",
        "inspect --secret s",
        "count --columns s,y -o out.csv",
        "design --secret s --useful y --epsilon 1 -o m.json",
        f"release --secret s --useful y --epsilon 1 {OUTPUTS}",
        "audit --mechanism coin.json",
    ],
)
@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("", ["is empty"]),
        ("s,y,n\n", ["no rows"]),
        ("s,y,n\n0,a,1\n1,b,1\n1,a\n", ["line 4", "2 cells"]),
        ('s,y,n\n0,a,1\n1,"b,1\n1,a,1\n', ["line 3", "quote"]),
        ("s,y,n\n0,a,1\n1,b,-2\n", ["line 3", "'-2'"]),
        ("s,y,n\n0,a,1\n1,b,many\n", ["line 3", "'many'"]),
        (None, ["No such file"]),
    ],
)
def test_a_bad_table(command, text, parts):
    write_json("coin.json", coin_mechanism())
    if text is not None:
        Path("t.csv").write_text(text)
    assert_refused(f"{command} t.csv --weight n", "'t.csv'", *parts)


def test_fractional_weights_cannot_be_released():
    Path("t.csv").write_text("s,y,p\n0,a,0.5\n1,b,0.5\n")
    line = f"release t.csv --weight p --secret s --useful y --epsilon 1 {OUTPUTS}"
    assert_refused(line, "'0.5' is not a whole number")


def test_a_value_that_the_mechanism_has_never_seen():
    run(f"design {PROBLEM} -o saved.json")
    Path("t.csv").write_text("sex,job\nMale,Nurse\nMale,Pilot\n")
    assert_refused(f"release t.csv --mechanism saved.json {OUTPUTS}", "'Pilot'", "line 3")
    assert_refused("audit t.csv --mechanism saved.json", "never seen 'Pilot'")


@pytest.mark.parametrize("command", ["audit", "release -o out.csv"])
def test_a_bad_mechanism_file(command):
    line = f"{command} {STAFF} --mechanism bad.json"
    assert_refused(line, "'bad.json'", "No such file")
    Path("bad.json").write_text('{"format": "leakbound-mechanism", ')
    assert_refused(line, "'bad.json'", "JSON")
    write_json("bad.json", coin_mechanism() | {"version": 7})
    assert_refused(line, "version 7", "version 1")


@pytest.mark.parametrize(
    "outputs",
    [
        "-o t.csv",
        "-o ./examples/../t.csv",
        "-o hard.csv",
        "-o soft.csv",
        "-o out.csv --codebook t.csv",
        "-o out.csv --save-mechanism out.csv",
        "-o new.csv --codebook ./new.csv",
        "-o out.csv --codebook new --save-mechanism new",
        "-o costs.csv --utility accuracy --costs costs.csv",
    ],
)
def test_an_output_may_not_be_an_input_or_another_output(outputs):
    # The ragged row shows that the refusal comes before the table is read.
    Path("t.csv").write_text("s,y\n0\n")
    Path("costs.csv").write_text("from,to,cost\na,b,1\n")
    os.link("t.csv", "hard.csv")
    os.symlink("t.csv", "soft.csv")
    assert_refused(f"release t.csv --secret s --useful y --epsilon 1 {outputs}", "would overwrite")


def test_no_command_overwrites_what_it_reads():
    assert_refused(f"count {STAFF} --columns sex -o {STAFF}", "would overwrite")
    assert_refused(f"design {PROBLEM} -o {STAFF}", "would overwrite")
    assert_refused(f"release {STAFF} --mechanism m.json -o m.json", "would overwrite")


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ("-o missing/out.csv", "folder does not exist"),
        ("-o out.csv --codebook missing/c.csv", "folder does not exist"),
        ("-o out.csv --save-mechanism examples", "directory"),
        ("-o ''", "is empty"),
        ("-o - --codebook -", "only one file"),
        ("-o - --json", "none with --json"),
    ],
)
def test_an_output_that_cannot_be_created(outputs, message):
    Path("t.csv").write_text("s,y\n0\n")
    assert_refused(f"release t.csv --secret s --useful y --epsilon 1 {outputs}", message)


def room_for(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_no_room_for_the_release_keeps_the_old_mechanism_too():
    assert_refused(f"release {PROBLEM} {OUTPUTS}", "'out.csv'", status=3, **room_for(10_000))
    run(f"release {PROBLEM} {OUTPUTS}", **room_for(100_000))
    assert read_json("m.json")["useful"] == ["job"]


def test_no_room_for_the_mechanism_keeps_the_old_release_too():
    write_table("t.csv", [["s", "y"], *[[0, "a"], [1, "b"]] * 5])
    line = f"release t.csv --secret s --useful y --epsilon 1 --allow-small-values {OUTPUTS}"
    assert_refused(line, "cannot write 'm.json'", status=3, **room_for(200))


@pytest.mark.parametrize(
    "line",
    [
        f"count {STAFF} --columns sex -o /dev/full",
        f"design {PROBLEM} -o /dev/full",
        f"release {PROBLEM} -o /dev/full --save-mechanism m.json",
        f"release {PROBLEM} -o out.csv --save-mechanism m.json --codebook /dev/full",
    ],
)
def test_a_full_disk(line):
    assert_refused(line, "No space left", status=3)


@pytest.mark.parametrize(
    "line", ["--help", f"inspect {SEX_BY_JOB}", f"inspect {SEX_BY_JOB} --json"]
)
def test_a_failing_standard_output(line):
    with open("/dev/full", "w") as full:
        assert_refused(line, "standard output", status=3, stdout=full)
    reader, writer = os.pipe()
    os.close(reader)
    assert_refused(line, "standard output", status=3, stdout=writer)
    os.close(writer)
