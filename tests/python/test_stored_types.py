"""Types and encodings whose stored form is not their value."""

import datetime as dt
import json
import subprocess
from decimal import Decimal
from pathlib import Path

import duckdb
import leakbound
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import read_table
from leakbound.formats import _files
from stored_tables import write_ipc, write_parquet, write_pip_command

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")

PROBLEM = {"secret": "s", "useful": "y", "epsilon": 0.3}
SECRETS = [*"aab"] * 20 + [*"abb"] * 10 + [*"bba"] * 10
PLACES = [0, 1, 2] * 40


def counted(table, **options):
    leakbound.count(table, columns="y", output="counted.csv", **options)
    return {row["y"]: int(row["count"]) for row in read_table("counted.csv")}


def frame_of(values):
    return pd.DataFrame({"id": range(120), "s": SECRETS, "y": values.take(PLACES)})


def test_the_far_timestamps_of_spark_keep_their_day():
    days = [dt.datetime(9999, 12, 31), dt.datetime(2024, 1, 1), dt.datetime(1, 1, 1)]
    write_parquet("t", {"y": days * 60}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert counted("t") == {f"{day}.000000": 60 for day in days}


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
@pytest.mark.parametrize("cells", [["F", "M"], ["x" * 300, "y" * 300]])
def test_text_may_have_a_delta_encoding(encoding, cells):
    write_parquet("t", {"y": cells * 600}, use_dictionary=False, column_encoding=encoding)
    assert counted("t") == dict.fromkeys(cells, 600)


SPANS = {
    "months": pd.PeriodIndex(["2020-01", "2021-03", None], freq="M"),
    "years": pd.PeriodIndex(["2020", "2021", "1960"], freq="Y"),
    "quarters": pd.PeriodIndex(["2020Q1", "2020Q2", "2021Q4"], freq="Q-MAR"),
    "ranges": pd.IntervalIndex.from_breaks([0, 18, 65, 120], closed="left"),
    "gaps": pd.IntervalIndex.from_tuples([(0, 0.5), (0.5, 2), None]),
    "durations": pd.to_timedelta(["1 day", "-90 min", None]).as_unit("s"),
    "fractions": pd.to_timedelta(["1 day", "1.5 s", "1 ns"]),
    "days": pd.to_timedelta(["1 day", "-2 days", "0 days"]).as_unit("ms"),
}


@pytest.mark.parametrize("kind", SPANS)
def test_a_frame_and_its_own_files_give_one_mechanism(kind):
    frame = frame_of(SPANS[kind])
    frame.to_parquet("t.parquet")
    write_ipc("t.arrow", pa.table(frame))
    expected = leakbound.design(frame, **PROBLEM).to_json()
    for table in ("t.parquet", "t.arrow", pa.table(frame)):
        assert leakbound.design(table, **PROBLEM).to_json() == expected


@pytest.mark.parametrize(("kind", "cell"), [("months", "2021-03"), ("ranges", "[18, 65)")])
def test_the_command_reads_the_types_of_pandas(tmp_path, kind, cell):
    frame_of(SPANS[kind]).to_parquet("t")
    subprocess.run(
        [write_pip_command(tmp_path), *["count", "t", "--columns", "y", "-o", "c.csv"]], check=True
    )
    assert {"y": cell, "count": "40"} in read_table("c.csv")


def test_a_folder_may_mix_units_and_frequencies():
    write_parquet("t/a", {"y": pa.array([60], pa.duration("s"))})
    write_parquet("t/b", {"y": pa.array([60, 60_000], pa.duration("ms"))})
    found = {pd.Timedelta(cell): rows for cell, rows in counted("t").items()}
    assert found == {pd.Timedelta("1 min"): 2, pd.Timedelta("60 ms"): 1}
    for name, frequency in (("a", "M"), ("b", "D")):
        pd.DataFrame({"y": [pd.Period(ordinal=1, freq=frequency)]}).to_parquet(f"t/{name}")
    assert counted("t") == {"1970-02": 1, "1970-01-02": 1}


def test_durations_come_back_as_durations_and_are_binned_in_their_unit():
    frame = frame_of(SPANS["durations"])
    frame.to_parquet("t")
    leakbound.count("t", columns="y", output="out.parquet")
    assert set(pq.read_table("out.parquet")["y"].to_pylist()) == {
        dt.timedelta(days=1),
        dt.timedelta(minutes=-90),
        None,
    }
    assert counted(pl.read_parquet("t")) == counted(frame)
    assert counted("t", bins={"y": [0]}) == {"(-inf, 0)": 40, "[0, inf)": 40, "(missing)": 40}


def test_a_mechanism_applies_to_durations_of_any_unit_and_precision():
    frame = frame_of(pd.to_timedelta(["1 day", "2 days", "1.5 s"]))
    mechanism = leakbound.design(frame, **PROBLEM)
    days = frame[frame["y"].dt.days > 0].astype({"y": "timedelta64[s]"})
    days.to_parquet("t")
    assert counted("t") == {"1 days": 40, "2 days": 40}
    leakbound.release("t", mechanism=mechanism, output="out.csv", accept_excess=True)
    assert len(read_table("out.csv")) == 80


def write_intervals(texts):
    rows = pa.table({"id": range(120), "s": SECRETS, "y": [texts[at] for at in PLACES]})
    duckdb.from_arrow(rows).project("id, s, y::interval as y").write_parquet("t")


@pytest.mark.parametrize(
    "texts",
    [["1 day", "1 month", "00:00:00"], ["2 years 1 month 3 days 04:05:06.5", "30:00:10", "1 year"]],
)
def test_a_parquet_interval_is_spelled_as_duckdb_does(texts):
    write_intervals(texts)
    assert counted("t") == dict.fromkeys(texts, 40)


DECIMALS = pa.array([Decimal(0), Decimal("-1e-9"), Decimal("1.5")], pa.decimal128(38, 10))


def test_a_small_decimal_has_no_exponent():
    write_parquet("t", {"y": pa.concat_arrays([DECIMALS, pa.nulls(1, DECIMALS.type)])})
    assert set(counted("t")) == {"0.0000000000", "-0.0000000010", "1.5000000000", ""}


def write_decimals():
    ids = pa.array(map(Decimal, range(120)), DECIMALS.type)
    write_parquet("t", {"id": ids, "s": SECRETS, "y": DECIMALS.take(PLACES)})


@pytest.mark.parametrize(
    ("write", "options", "cell"),
    [
        (lambda: frame_of(SPANS["months"]).to_parquet("t"), {}, "600"),
        (lambda: frame_of(SPANS["years"]).to_parquet("t"), {}, "50"),
        (lambda: frame_of(SPANS["years"]).to_parquet("t"), {"bins": {"y": [51]}}, "[51, inf)"),
        (lambda: frame_of(SPANS["durations"]).to_parquet("t"), {}, "86400"),
        (lambda: frame_of(SPANS["durations"]).to_parquet("t"), {"bins": {"y": [0]}}, "[0, inf)"),
        (lambda: write_intervals(["1 day", "2 months", "3 days"]), {}, None),
        (write_decimals, {}, "0E-10"),
    ],
)
def test_a_mechanism_with_the_stored_spelling_gives_the_same_keyed_release(
    monkeypatch, tmp_path, write, options, cell
):
    write()
    Path("key").write_bytes(bytes(range(32)))
    keyed = {"key": "key", "id": "id"}
    with monkeypatch.context() as as_stored:
        as_stored.setattr(_files, "for_the_core", lambda table, _: table)
        mechanism = leakbound.design("t", **PROBLEM, **options)
        mechanism.save("m.json")
        leakbound.release("t", mechanism=mechanism, **keyed, output="before.csv")
    counts = json.loads(mechanism.to_json())["certificate"]["counts"]
    assert cell is None or any(cell in row["cells"] for row in counts)
    leakbound.release("t", mechanism=mechanism, **keyed, output="held.csv")
    leakbound.release("t", mechanism="m.json", **keyed, output="saved.csv")
    flags = "release t --mechanism m.json --key key --id id -o command.csv"
    subprocess.run([write_pip_command(tmp_path), *flags.split()], check=True)
    for name in ("held.csv", "saved.csv", "command.csv"):
        assert Path(name).read_bytes() == Path("before.csv").read_bytes()
