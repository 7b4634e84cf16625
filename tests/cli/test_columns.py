import random
import re
from bisect import bisect_right
from collections import Counter
from math import exp
from pathlib import Path

import pytest
from harness import (
    ROOT,
    SHARED,
    STAFF,
    assert_refused,
    coin_mechanism,
    needs_shared,
    posteriors,
    read_json,
    read_table,
    run,
    run_json,
    write_json,
    write_table,
)

PAY = "pay.csv --secret sex --useful pay --epsilon 0.1"


def write_pay(path="pay.csv", style=str, order=list, couples=200):
    """Pay runs from 500 to 3,000 in halves, and women's is lower."""
    draw = random.Random(1)
    rows = []
    for sex in "FM" * couples:
        pay = draw.randrange(1000, 5000 if sex == "F" else 6000) / 2
        rows.append([sex, style(pay) if draw.random() > 0.05 else "NA"])
    write_table(path, [["sex", "pay"], *order(rows)])


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def test_the_bound_holds_on_bins_that_are_made_separately():
    write_pay()
    run(f"design {PAY} --bin-width pay=500 -o m.json")
    mechanism = read_json("m.json")
    coding = mechanism["coding"]["pay"]
    assert coding["edges"] == ["1000", "1500", "2000", "2500"]
    edges = [float(edge) for edge in coding["edges"]]
    rows = [["sex", "pay"]]
    for sex, pay in map(dict.values, read_table("pay.csv")):
        label = "(missing)" if pay == "NA" else coding["labels"][bisect_right(edges, float(pay))]
        rows.append([sex, label])
    write_table("binned.csv", rows)
    chances = posteriors("binned.csv", mechanism, "sex", "F")
    assert min(chances) >= exp(-0.1) / 2
    assert min(chances) == pytest.approx(exp(-0.1) / 2)
    for table in ("pay.csv", "binned.csv"):
        assert run_json(f"audit {table} --mechanism m.json")["holds"]


def test_neither_row_order_nor_notation_changes_the_mechanism():
    write_pay()
    run(f"design {PAY} --quantiles pay=4 -o plain.json")
    write_pay(style=german, order=reversed)
    assert "decimal comma" in run(f"design {PAY} --quantiles pay=4 -o german.json").stdout
    expected = read_json("plain.json")
    expected["coding"]["pay"]["decimal_mark"] = ","
    assert read_json("german.json") == expected


def test_a_saved_mechanism_bins_a_later_table():
    write_pay(style=german)
    run("design pay.csv --secret sex --useful pay --epsilon 5 --bins pay=900,1100 -o m.json")
    write_table("later.csv", [["pay"], *[["-5"], ["1.000"], ["9.999.999,5"], [""]] * 5, ["900"]])
    run("release later.csv --mechanism m.json -o out.csv --allow-small-values")
    released = [row["pay"] for row in read_table("out.csv")]
    assert released[:4] == ["(-inf, 900)", "[900, 1100)", "[1100, inf)", "(missing)"]
    write_table("later.csv", [["pay"], ["1.5"]])
    assert_refused("release later.csv --mechanism m.json -o out.csv", "'pay'", "'1.5'", "comma")


def test_groups_list_their_bins_in_order():
    write_table("t.csv", [["s", "y"], *[["a", "25"], ["b", "150"]] * 5])
    run("design t.csv --secret s --useful y --bins y=20,100 --epsilon 0 -o m.json")
    assert read_json("m.json")["outputs"] == [["g01", "[20, 100)|[100, inf)"]]


def test_distance_knows_the_order_of_bins():
    # Moving the a's at 95 and the b's at 105 together costs one step; in byte order they lie apart.
    rows = [["a", "95"], ["b", "105"], ["a", "205"], ["b", "205"]] * 5
    write_table("t.csv", [["s", "y"], *rows])
    result = run_json(
        "design t.csv --secret s --useful y --bins y=90,100,200 --epsilon 0 --utility accuracy "
        "--loss distance -o m.json"
    )
    assert result["loss"] == pytest.approx(0.25)


def test_the_suggested_flags_work_and_silence_the_warnings():
    write_pay(couples=600)
    warnings = run(f"design {PAY} -o m.json").stderr
    assert "fewer than 5 rows" in warnings
    suggested = re.findall(r"--[a-z-]+ pay=\d+", warnings)
    assert len(suggested) == 2
    for flag in suggested:
        assert run(f"design {PAY} {flag} -o m.json").stderr == ""


def test_a_binned_secret_is_said_to_be_protected_only_as_binned():
    write_pay()
    problem = "design pay.csv --secret pay --useful sex --epsilon 0.1 -o m.json"
    assert_refused(problem, "256", "--quantiles pay=10")
    assert run(f"{problem} --bins pay=2000").stdout.count("only as binned") == 1
    assert run("audit pay.csv --mechanism m.json").stdout.count("only as binned") == 1


def test_a_secret_is_pooled_only_by_name():
    rows = [["a", "x"], ["b", "x"]] * 5 + [["c", "y"], ["d", "z"]]
    write_table("t.csv", [["s", "y"], *rows])
    problem = "design t.csv --secret s --useful y --epsilon 1 -o m.json"
    run(f"{problem} --pool-below 5")
    assert read_json("m.json")["coding"] == {"y": {"pooled": ["y", "z"], "pooled_label": "(other)"}}
    assert "only as pooled" in run(f"{problem} --pool-below s=5").stdout


def test_kept_and_target_columns_are_coded():
    problem = f"{STAFF} --secret sex --useful job --epsilon 0.2 --bins grade=4"
    run(f"release {problem} --keep grade -o out.csv --allow-small-values")
    grades = [int(row["grade"]) for row in read_table(STAFF)]
    expected = ["[4, inf)" if grade >= 4 else "(-inf, 4)" for grade in grades]
    assert [row["grade"] for row in read_table("out.csv")] == expected
    assert 0 < run_json(f"design {problem} --target grade -o m.json")["information_bits"] < 1


def test_inspect_measures_the_categories():
    write_pay()
    together = "inspect pay.csv --secret sex --useful pay"
    assert "--quantiles pay=10" in run(together).stderr
    assert "--quantiles pay=10" in run("inspect pay.csv --secret pay").stderr
    measured = run_json(f"{together} --quantiles pay=4")
    assert measured["useful_values"] == 5
    (surveyed,) = run_json("inspect pay.csv --secret sex --quantiles pay=4")["columns"]
    assert surveyed["leakage"] == measured["leakage"]


def test_the_least_epsilon_keeps_the_coding():
    write_pay()
    run("design pay.csv --secret sex --useful pay --min-information 1 --bins pay=2000 -o m.json")
    assert read_json("m.json")["coding"]["pay"]["edges"] == ["2000"]


def test_a_marker_can_be_for_one_column():
    write_table("t.csv", [["age", "party"], ["99", "99"]])
    run("count t.csv --columns age,party --missing party=99 -o c.csv")
    assert read_table("c.csv") == [{"age": "99", "party": "(missing)", "count": "1"}]


def test_count_writes_the_categories():
    write_table("t.csv", [["day", "y"], ["01/02/2024", "?"], ["02/01/2024", ""], ["", "a"]])
    line = "count t.csv --columns day,y --bin-width day=1m --missing ? -o c.csv"
    assert_refused(line, "'01/02/2024'", "--date-order")
    assert run_json(f"{line} --date-order dmy")["edges"] == {"day": ["2024-02-01"]}
    assert [list(row.values()) for row in read_table("c.csv")] == [
        ["(-inf, 2024-02-01)", "(missing)", "1"],
        ["(missing)", "a", "1"],
        ["[2024-02-01, inf)", "(missing)", "1"],
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--bins 1,2", "--bins age=18,40,65"),
        ("--bins pya=1", "not one of the columns in use"),
        ("--bins pay=1,000", "must rise"),
        ("--bins pay=1 --quantiles pay=2", "has bins already"),
        ("--quantiles pay=many", "whole number"),
        ("--bin-width pay=-1", "above 0"),
        ("--bin-width sex=1", "'F', which is not a number"),
        ("--pool-below 1", "2 or more"),
        ("--pool-below 5 --pool-below 6", "given already"),
        ("--missing pya=0", "not one of the columns in use"),
        ("--decimal-mark ';'", "point or comma"),
        ("--date-order dym", "dmy or mdy"),
        ("--survey-weight w --keep w --bins w=1", "survey weights"),
    ],
)
def test_bad_flags(flags, message):
    write_pay()
    assert_refused(f"design {PAY} {flags} -o m.json", message)


def test_the_page_has_an_example_that_runs_and_a_coding_that_loads():
    page = (ROOT / "docs/columns.md").read_text()
    assert "in 3 bins" in run(re.search(r"^    leakbound (.*)$", page, re.MULTILINE)[1]).stdout
    Path("shown.json").write_text(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    mechanism = coin_mechanism() | read_json("shown.json")
    write_json("m.json", mechanism)
    write_table("t.csv", [["s", "y"], ["a", "a"], ["b", "b"]])
    assert run_json("audit t.csv --mechanism m.json")["holds"]
    mechanism["coding"]["job"]["round"] = 2
    write_json("m.json", mechanism)
    assert_refused("audit t.csv --mechanism m.json", "unknown field 'round'")


@needs_shared
def test_deciles_of_real_balances_are_even():
    run(f"count {SHARED}/data/bank.csv --columns balance --quantiles balance=10 -o c.csv")
    sizes = Counter({row["balance"]: int(row["count"]) for row in read_table("c.csv")})
    assert len(sizes) == 10
    assert sizes.total() == 4521
    assert sum(abs(size - 452) < 10 for size in sizes.values()) >= 8
