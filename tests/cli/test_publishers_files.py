"""Files as statistical offices, survey tools and other packages write them."""

import gzip
from collections import Counter
from pathlib import Path

import pytest
from harness import assert_refused, read_table, run, run_json, write_table

PEOPLE = [["FM"[n % 2], ["clerk", "driver", "nurse"][n % 3]] for n in range(60)]
COUNT = "count t.csv -o counts.csv --columns"


def counted(line, *more):
    warnings = run_json(f"{COUNT} {line}", *more)["warnings"]
    rows = [list(row.values()) for row in read_table("counts.csv")]
    return {tuple(row[:-1]): int(row[-1]) for row in rows}, " ".join(warnings)


def write_lines(*lines):
    Path("t.csv").write_text("".join(f"{line}\n" for line in lines))


def lines_of(separator):
    return [separator.join(row) for row in [["sex", "job"], *PEOPLE]]


EVERYONE = Counter(map(tuple, PEOPLE))


@pytest.mark.parametrize(
    ("quote", "separator", "written", "meant"),
    [
        ("backslash", ",", r'"said \"no\", twice"', 'said "no", twice'),
        ("backslash", ";", r'"\"C:\\\" or D:\x"', r'"C:\" or D:\x'),
        ("none", "\t", '"Big" Jim', '"Big" Jim'),
        ("none", "\t", '"unclosed', '"unclosed'),
    ],
)
def test_other_quoting_is_read_under_the_flag_that_the_refusal_names(
    quote, separator, written, meant
):
    header, *rows = lines_of(separator)
    notes = ["note", *["ok"] * 30, written, *["ok"] * 29]
    write_lines(*map(separator.join, zip([header, *rows], notes, strict=True)))
    assert_refused(f"{COUNT} sex", "line 32", f"--quote {quote}")
    assert counted(f"note --quote {quote}") == ({("ok",): 59, (meant,): 1}, "")
    assert counted(f"sex,job --quote {quote}") == (EVERYONE, "")


@pytest.mark.parametrize("labels", [1, 2, 3])
@pytest.mark.parametrize("has_numbers", [True, False])
def test_the_warning_counts_the_rows_of_labels(labels, has_numbers):
    rows = [
        ["sex", "job", "age"],
        *([f"Sex {n}?", f"Job {n}?", f"Age {n}?"] for n in range(labels)),
    ]
    rows += [[*person, 20 + n] for n, person in enumerate(PEOPLE)]
    write_table("t.csv", [row[: 2 + has_numbers] for row in rows])
    assert f"--skip-after-header {labels}" in counted("sex,job")[1]
    assert counted(f"sex,job --skip-after-header {labels}") == (EVERYONE, "")


def test_the_notes_below_a_table_are_counted_for_the_user():
    write_lines(*lines_of("\t"), "---", "", *(f"Note {n}." for n in range(20)))
    assert_refused(f"{COUNT} sex", "--skip-last 21")
    assert counted("sex,job --skip-last 21") == (EVERYONE, "")
    warning = counted("sex,job --skip-last 25")[1]
    assert "4 full rows" in warning
    assert "give --skip-last 21" in warning


def test_two_separators_are_named():
    write_lines("unit,sex,geo\t2018\t2017", *(f"NR,{sex},A\t3\t4" for sex, _ in PEOPLE))
    assert_refused(f"{COUNT} sex", "two separators")
    assert_refused(f"{COUNT} sex --sep tab", "two separators")


@pytest.mark.parametrize("zeros", [1, 512, 600_000])
def test_gzip_may_be_padded_with_zeros(zeros):
    packed = gzip.compress("\n".join(lines_of(",")).encode()) + bytes(zeros)
    Path("t.csv").write_bytes(packed)
    assert counted("sex,job") == (EVERYONE, "")
    Path("t.csv").write_bytes(packed + b"more")
    assert_refused(f"{COUNT} sex", "damaged gzip")


@pytest.mark.parametrize(
    ("low", "high"), [("<1", "90+"), ("Under 18", "65 and over"), ("<= 5", "≥70")]
)
def test_an_open_end_joins_the_bin_that_holds_all_of_it(low, high):
    write_table("t.csv", [["age"], *([age] for age in [low, low, 7, 30, 64, 70, high])])
    expected = {("(-inf, 18)",): 3, ("[18, 65)",): 2, ("[65, inf)",): 2}
    assert counted("age --bins age=18,65") == (expected, "")
    assert_refused(f"{COUNT} age --bins age=18,95", high, "either side of the edge 95")
    assert_refused(f"{COUNT} age --bins age=0.5,65", low, "either side of the edge 0.5")


@pytest.mark.parametrize(
    ("codes", "named"), [([8888, 9999], "8888,9999"), ([-9, 998], "-9,998"), ([88, 99], "")]
)
def test_codes_for_no_value_are_pointed_out(codes, named):
    write_table("t.csv", [["age"], *([age] for age in [*range(18, 86), *codes])])
    warning = counted("age --bins age=40")[1]
    if named:
        assert f"age={named}" in warning
        assert counted(f"age --bins age=40 --missing age={named}")[1] == ""
    else:
        assert warning == ""


@pytest.mark.parametrize(
    "cells",
    [
        ("31OCT2020:23:34:32", "01JAN2021:00:00:00.5"),
        ("2020m12", "2021m1"),
        ("2020M12", "2021M01"),
        ("2020h2", "2021-S1"),
    ],
)
def test_the_dates_of_statistical_packages_are_binned(cells):
    write_table("t.csv", [["when"], [cells[0]], [cells[1]], [cells[1]]])
    expected = {("(-inf, 2021-01-01)",): 1, ("[2021-01-01, inf)",): 2}
    assert counted("when --bin-width when=1y")[0] == expected


@pytest.mark.parametrize("name", ["out.xpt", "out.JSON", "out.csv.zip", "out.rds.gz", "out.xls"])
def test_no_table_is_written_under_the_name_of_another_format(name):
    write_lines(*lines_of(","))
    run(f"count t.csv --columns sex -o {name}", status=2)
    assert not Path(name).exists()


def test_a_width_puts_no_edge_inside_an_open_end():
    write_table("t.csv", [["age"], *([age] for age in [7, 12, 35, "under 15", "25 or over"])])
    assert counted("age --bin-width age=10")[0] == {("(-inf, 20)",): 3, ("[20, inf)",): 2}


def test_ordinary_tables_are_not_doubted():
    write_table("t.csv", [["degrees"], *([degrees] for degrees in range(-5, 31))])
    assert counted("degrees --bins degrees=10")[1] == ""
    write_table("t.csv", [["sex", "job"], ["X", "cook"], *PEOPLE])
    assert counted("sex,job")[1] == ""


def test_inches_open_no_quotes():
    write_lines("height,path", *[r"5'10" + r'",c\\d'] * 3)
    assert counted("path --quote backslash")[0] == {(r"c\\d",): 3}
