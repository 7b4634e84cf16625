"""--matrix: a joint distribution in place of a table."""

from pathlib import Path

import pytest
from harness import STAFF, assert_refused, read_json, run, run_json

DESIGN = "design --matrix p.txt --epsilon 0.1 -o m.json"
NUMBERED = (["1", "2"], ["1", "2", "3"])
NAMED = (["f", "m"], ["a", "b", "c"])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("0.3,0.1,0\n0.1,0.2,0.3\n", NUMBERED),
        ("# P(S,Y)\n 3e-1   1e-1 0\r\n\r\n .1 .2 .3", NUMBERED),
        ("\ufeff0,3;0,1;0\n0,1;0,2;0,3\n", NUMBERED),
        (",a,b,c\nf,0.3,0.1,0\nm,0.1,0.2,0.3\n", NAMED),
        ('"s"\t"a"\t"b"\t"c"\n"f"\t0.3\t0.1\t0\n"m"\t0.1\t0.2\t0.3\n', NAMED),
        ("a b c\nf 0.3 0.1 0\nm 0.1 0.2 0.3\n", NAMED),
        ("f,0.3,0.1,0\nm,0.1,0.2,0.3\n", (NAMED[0], NUMBERED[1])),
        ("a,b,c\n0.3,0.1,0\n0.1,0.2,0.3\n", (NUMBERED[0], NAMED[1])),
        (",7,8,9\n0,0.3,0.1,0\n1,0.1,0.2,0.3\n", (["0", "1"], ["7", "8", "9"])),
        ("S,7,8,9\n0,0.3,0.1,0\n1,0.1,0.2,0.3\n", (["0", "1"], ["7", "8", "9"])),
        ("S,7,8,9\nf,0.3,0.1,0\nm,0.1,0.2,0.3\n", (NAMED[0], ["7", "8", "9"])),
    ],
)
def test_reads_each_layout(text, labels):
    Path("p.txt").write_text(text, encoding="utf-8", newline="")
    assert (
        run(DESIGN).stderr
        == "leakbound: the matrix was read as 2 secret values by 3 useful values\n"
    )
    (f, m), (a, b, c) = labels
    counts = {
        tuple(row["cells"]): row["count"] for row in read_json("m.json")["certificate"]["counts"]
    }
    assert counts == {(f, a): "0.3", (f, b): "0.1", (m, a): "0.1", (m, b): "0.2", (m, c): "0.3"}


def test_gives_what_the_same_table_gives():
    Path("p.txt").write_text(",a,b\nf,30,10\nm,20,40\n")
    Path("t.csv").write_text("sex,job,n\nf,a,30\nf,b,10\nm,a,20\nm,b,40\n")
    run(f"{DESIGN} --secret sex --useful job")
    run("design t.csv --weight n --secret sex --useful job --epsilon 0.1 -o t.json")
    assert Path("m.json").read_bytes() == Path("t.json").read_bytes()


def test_a_secret_of_two_columns_has_two_labels_a_row():
    Path("p.txt").write_text("a,b,x,y\n0,0,1,2\n0,1,3,4\n1,0,5,6\n")
    beliefs = run_json(f"{DESIGN} --secret a,b")["beliefs"]
    assert [belief["secret"] for belief in beliefs] == [["0", "0"], ["0", "1"], ["1", "0"]]
    assert beliefs[2]["prior"] == pytest.approx(11 / 21)


def test_a_conditional_distribution_gets_a_warning():
    Path("p.txt").write_text("0.25,0.4\n0.75,0.6\n")
    assert "not a conditional one" in run(DESIGN).stderr


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", "", "no rows"),
        ("a,b\n", "", "no entries"),
        ("0,0\n0,0\n", "", "no positive entry"),
        ("1,2\n3,-4\n", "", "line 2, cell 2 is '-4'"),
        ("1,2\n3,nan\n", "", "line 2, cell 2 is 'nan'"),
        ("1,2\nnan,4\n5,6\n", "", "line 2, cell 1 is 'nan'"),
        ("1,2,3\n4,5,6\n7,8\n", "", "line 3 has 2 cells"),
        ("1,2\n3,4,5\n6,7\n", "", "line 3 has 2 cells"),
        (",a,a\nf,1,2\n", "", "two columns have the label 'a'"),
        ("f,5,2\nf,3,4\n", "", "two rows have the label 'f'"),
        ("sex,a,b\n0,10,20\n1,30,5\n", "", "first column could be labels or entries"),
        ("sex,7,8\n0,10,20\n1,30,5\n", "", "first column could be labels or entries"),
        ("x,1,2\nwell,30,8\nill,4,10\n", "", "first line could be labels or entries"),
        ("7,8,9\nx,1,2\ny,3,4\n", "", "first line could be labels or entries"),
        ("30,,8\n4,10,12\n5,5,5\n", "", "line 1, cell 2 is ''"),
        ("well,30,2O,8\nill,4,10,12\n", "", "line 1, cell 3 is '2O'"),
        (",a,b\n#1,30,8\n#1,4,10\n", "", "two rows have the label '#1'"),
        ("1,2\n3,4\n", "--target t", "not 't'"),
        ("1,2\n3,4\n", "--useful a,b", "one useful column"),
        ("1,2\n3,4\n", STAFF, "TABLE"),
    ],
)
def test_names_what_is_wrong(text, flags, message):
    Path("p.txt").write_text(text)
    assert_refused(f"{DESIGN} {flags}", message)
