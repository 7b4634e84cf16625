"""The studio's tasks, called without a server."""

import gzip
import shlex
from pathlib import Path

import leakbound
import pandas as pd
import pyarrow as pa
import pytest
from harness import read_table, run
from leakbound._studio.work import _thinning
from leakbound._studio.work._messages import message_of
from leakbound._studio.work._opening import open_table
from leakbound._studio.work._previews import try_release
from leakbound._studio.work._record import command_line
from leakbound._studio.work._releases import make_release
from wide_tables import SURVEY


def opened(table, **settings):
    given = [{"name": name, "column": None, "value": value} for name, value in settings.items()]
    found = open_table(lambda stage: None, table=table, settings=given, sample="sample")
    return found, pa.ipc.open_file("sample").read_all().to_pylist()


def write_text(path, text, encoding="utf-8"):
    data = text.encode(encoding)
    Path(path).write_bytes(gzip.compress(data) if path.endswith(".gz") else data)


@pytest.mark.parametrize(
    ("name", "write", "settings"),
    [
        ("t.csv", lambda frame, path: frame.to_csv(path, index=False), {}),
        ("t.csv.gz", lambda frame, path: write_text(path, frame.to_csv(index=False), "utf-16"), {}),
        (
            "t.txt",
            lambda frame, path: write_text(
                path, f'A "title\n\n{frame.to_csv(index=False, sep=";")}Total;1\n'
            ),
            {"skip_last": "1"},
        ),
        ("t.parquet", lambda frame, path: frame.to_parquet(path), {}),
        ("t.dta", lambda frame, path: frame.to_stata(path, write_index=False), {}),
    ],
    ids=["csv", "gzip of UTF-16", "title and total", "parquet", "stata"],
)
def test_the_sample_of_a_long_table_is_whole_rows_from_all_of_it(
    monkeypatch, name, write, settings
):
    monkeypatch.setattr(_thinning, "_MOST_ROWS", 300)
    frame = pd.read_csv(SURVEY, dtype=str, keep_default_na=False)
    frame["comment"] = 'It is "so".\n\nIt is, ' + frame["id"]
    write(frame, name)
    found, sample = opened(name, **settings)
    assert found["rows"] == 2000
    assert [column["name"] for column in found["columns"]] == list(frame.columns)
    assert 300 <= found["sample_rows"] == len(sample) <= 500
    by_id = {row["id"]: row for row in frame.to_dict("records")}
    assert all(row == by_id[row["id"]] for row in sample)
    assert sum(row["id"] > "R1500" for row in sample) > 40


def test_a_short_table_is_its_own_sample_and_each_column_has_its_kind():
    Path("t.csv").write_bytes(Path(SURVEY).read_bytes())
    found, sample = opened("t.csv")
    assert sorted(sample, key=lambda row: row["id"]) == read_table(SURVEY)
    kinds = {column["name"]: column["kind"] for column in found["columns"]}
    assert [kinds[name] for name in ["job", "pay", "started"]] == ["text", "numbers", "dates"]


def test_a_trial_shows_the_bins_that_were_asked_for_and_a_refusal_names_the_table():
    Path("t.csv").write_bytes(Path(SURVEY).read_bytes())
    opened("t.csv")

    def trial(*settings, **problem):
        return try_release(
            lambda stage: None,
            sample="sample",
            problem={"secret": ["sex"], "epsilon": 0.1, **problem},
            settings=settings,
            edges={"age": ["30", "50"], "pay": ["30000"]},
        )

    bins = {"name": "bins", "column": "age", "value": "40"}
    age, pay = trial(bins, useful=["age", "pay"])["distributions"]
    assert {value for value, _, _ in age["values"]} == {"(-inf, 40)", "[40, inf)"}
    assert [value for value, _, _ in pay["values"]] == [
        "(-inf, 30000)",
        "[30000, inf)",
        "(missing)",
    ]
    assert all(before == after for _, before, after in age["values"] + pay["values"])
    with pytest.raises(leakbound.InputError, match="^the table has no column left"):
        trial(drop=[name for name in read_table(SURVEY)[0] if name != "sex"])


def test_a_table_of_one_column_is_refused():
    Path("t.csv").write_text("a\n1\n2\n")
    with pytest.raises(leakbound.InputError, match="only one column"):
        opened("t.csv")


def test_a_message_gives_its_options_but_a_cell_that_looks_like_one_stays_text():
    text = "a row's '`shuffle=True`' is odd; give `bins={\"age\": [18,40]}`, `sheet` or `other`"
    assert message_of(text) == [
        "a row's '`shuffle=True`' is odd; give ",
        {"name": "bins", "column": "age", "value": "18,40"},
        ", ",
        {"name": "sheet", "column": None, "value": None},
        " or `other`",
    ]
    assert message_of('`missing={"a": ["1,5", "-"]}`')[1]["value"] == '"1,5",-'
    assert message_of("`bins={[1]: 2}`")[1]["value"] is None


def test_the_command_line_carries_any_name():
    names = ["-a", "b, \"c\" $(d) 'e'"]
    pd.DataFrame({names[0]: [1, 5, 9], names[1]: ["x", "y", "x"]}).to_csv("a b.csv", index=False)
    options = {"columns": names, "bins": {"-a": ["2", "6"]}, "exact_text": True, "sep": None}
    line = command_line("count", {"table": "a b.csv", **options, "output": "line.csv"})
    run("count", *shlex.split(line)[2:])
    leakbound.count("a b.csv", output="call.csv", **options)
    assert Path("line.csv").read_text() == Path("call.csv").read_text()


def test_a_chosen_column_that_the_whole_table_leaves_out_gets_a_warning():
    pd.read_csv(SURVEY)[["id", "sex", "job"]].head(300).to_csv("t.csv", index=False)
    made = make_release(
        lambda stage: None,
        command="protect",
        options={"table": "t.csv", "secret": ["sex"], "shuffle": True},
        columns=["id", "job"],
        settings=[],
        stem="out",
        ending=".csv",
        overrides=[],
    )
    assert "'id' is not in the file, though you chose it" in made["warnings"][0][0]
