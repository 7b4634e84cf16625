import math
import os
from pathlib import Path

import pytest
from harness import SEX_BY_JOB, SHARED, STAFF, needs_shared, read_table, run, run_json, write_table


def test_measures_a_table_worked_by_hand():
    Path("t.csv").write_text("s;y;n\nill;a;3\nill;b;1\nwell;a;3\nwell;b;9\n")
    line = "inspect t.csv --secret s --useful y --weight n"
    result = run_json(line)
    assert result["useful_values"] == 2
    assert result["leakage"]["max-lift"] == pytest.approx(math.log(2), abs=1e-15)
    assert result["leakage"]["lift"] == pytest.approx(math.log(2.5), abs=1e-15)
    assert result["beliefs"][0] == {"secret": ["ill"], "prior": 0.25, "lowest": 0.1, "highest": 0.5}
    assert "the chance of ill, 25.0%, anywhere from 10.0% to 50.0%" in run(line).stdout


def test_rounds_a_range_outward():
    Path("t.csv").write_text("s,y,n\nill,a,2\nwell,a,1\nill,b,2\nwell,b,2998\n")
    text = run("inspect t.csv --secret s --useful y --weight n").stdout
    assert "ill, 0.13%, anywhere from 0.066% to 66.7%" in text


def test_infinity_is_a_string():
    Path("t.csv").write_text("s,y\n0,a\n1,b\n")
    assert run_json("inspect t.csv --secret s --useful y")["leakage"]["lift"] == "inf"


def test_ranks_columns_and_sets_identifiers_apart():
    columns = run_json(f"inspect {STAFF} --secret sex")["columns"]
    assert [column["column"] for column in columns if column["identifies_rows"]] == ["id"]
    assert columns[-1]["column"] == "id"
    leakages = [column["leakage"]["mi"] for column in columns[:-1]]
    assert len(leakages) == 5
    assert leakages == sorted(leakages, reverse=True)
    assert columns[0]["leakage"] == run_json(f"inspect {SEX_BY_JOB}")["leakage"]


def test_stays_short_on_a_wide_table():
    header = ["s", *(f"q{i}" for i in range(120))]
    write_table(
        "t.csv", [header, *([r % 2, *(r % (i + 2) for i in range(120))] for r in range(600))]
    )
    text = run("inspect t.csv --secret s").stdout
    assert len(text.splitlines()) < 30
    assert "100 columns that reveal less" in text


def test_gives_up_counting_a_huge_id_column():
    write_table("t.csv", [["s", "id"], *([r % 2, r] for r in range(200_001))])
    assert run_json("inspect t.csv --secret s")["columns"] == [
        {"column": "id", "identifies_rows": True}
    ]


def test_a_table_of_probabilities_identifies_nobody():
    write_table("t.csv", [["s", "y", "p"], *([r % 2, r, 0.01] for r in range(100))])
    assert not run_json("inspect t.csv --secret s --weight p")["columns"][0]["identifies_rows"]


def test_skips_a_column_that_it_cannot_read():
    Path("t.csv").write_text("s,x,x,y\n0,1,2,3\n1,1,2,3\n")
    result = run_json("inspect t.csv --secret s")
    assert [column["column"] for column in result["columns"]] == ["y"]
    assert "'x' was skipped" in result["warnings"][0]


@needs_shared
def test_sees_through_the_id_and_the_weights_of_a_survey():
    line = "inspect --secret gender --weight weight"
    columns = run_json(line, SHARED / "data/nonvoters.csv")["columns"]
    assert len(columns) == 117
    assert [column["column"] for column in columns if column["identifies_rows"]] == ["RespId"]


def test_names_columns_by_number_or_with_a_comma():
    Path("t.csv").write_text('"a, b"\tc\td\nx\ty\tz\n')
    result = run_json("""inspect t.csv --sep tab --secret '"a, b",c' --useful d""")
    assert result["secret"] == ["a, b", "c"]
    assert (
        run_json("inspect t.csv --no-header --secret 1 --useful 2 --useful 3")["useful_values"] == 2
    )


def test_counts_stand_in_for_the_rows():
    result = run_json(f"count {STAFF} --columns sex,job -o counts.csv")
    assert (result["total"], result["combinations"]) == (2000, 16)
    assert list(read_table("counts.csv")[0]) == ["sex", "job", "count"]
    assert run_json("inspect counts.csv --weight count --secret sex --useful job") == run_json(
        f"inspect {SEX_BY_JOB}"
    )


def test_json_is_valid_whatever_the_path():
    name = os.fsdecode(b'a"\\\n\xff.csv')
    assert "\\xff" in run_json(f"count {STAFF} --columns sex -o", name)["output"]
    assert Path(name).exists()


def test_lists_each_value_s_risk_at_any_order():
    write_table(
        "t.csv", [("s", "y", "n"), ("f", "a", 9), ("m", "a", 1), ("f", "b", 11), ("m", "b", 19)]
    )
    line = "inspect t.csv --weight n --secret s --useful y --alpha inf"
    result = run_json(line)
    assert [risk["value"] for risk in result["value_risks"]] == [["a"], ["b"]]
    assert result["leakage"]["alpha-lift"] == pytest.approx(math.log(1.8))
    assert result["value_risks"][0]["leakage"]["alpha-lift"] == pytest.approx(math.log(1.8))


def test_measures_the_bins_and_what_is_added_to_kept_columns():
    rows = [(k, s, 10 * k + i) for k, s in enumerate("fm") for i in range(5)]
    write_table("t.csv", [("k", "s", "y"), *rows])
    line = "inspect t.csv --secret s --useful y"
    assert run_json(f"{line} --bins y=10")["useful_values"] == 2
    assert run_json(f"{line} --bins y=10")["leakage"]["mi"] == pytest.approx(1)
    assert run_json(f"{line} --keep k")["leakage"]["mi"] == 0
    assert "--keep needs --useful" in run("inspect t.csv --secret s --keep k", status=2).stderr
