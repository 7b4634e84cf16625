"""Grouped releases and `protect`, on frames and on other formats."""

import hashlib
from pathlib import Path

import leakbound
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pycanon import anonymity
from wide_tables import SURVEY

pytestmark = pytest.mark.filterwarnings("ignore:every true value still appears")
GROUPS = {"secret": "sex", "drop": ["id", "comment"], "epsilon": 0.1, "group_size": 10}


@pytest.fixture
def frame():
    return pd.read_csv(SURVEY, parse_dates=["started"], dtype={"job": "category"})


def test_a_pandas_frame_keeps_its_types_its_index_and_every_value(frame):
    frame.index += 100
    result = leakbound.protect(frame, secret="sex")
    true = frame.drop(columns=["id", "sex", "comment"])
    assert result.table.dtypes.equals(true.dtypes)
    assert result.table.index.equals(frame.index)
    assert not result.table.equals(true)
    for name in true:
        pd.testing.assert_series_equal(
            *(table[name].sort_values(ignore_index=True) for table in (result.table, true))
        )
    assert (result.way, result.holds, result.omitted[0].column) == ("groups", True, "comment")
    assert result.command.startswith("leakbound release TABLE --secret sex --drop id,comment")


def test_protect_gives_a_frame_by_the_kernel_too(frame):
    result = leakbound.protect(frame, secret="sex", useful="job")
    assert result.way == "kernel"
    assert result.table.job.value_counts().equals(frame.job.value_counts())


def test_a_polars_frame_comes_back_as_one():
    frame = pl.read_csv(SURVEY, try_parse_dates=True)
    result = leakbound.release(frame, together=[["age", "pay"], ["job", "union"]], **GROUPS)
    assert isinstance(result, leakbound.GroupedRelease)
    assert result.table.schema == frame.drop("id", "sex", "comment").schema
    assert result.together == [["age", "pay"], ["education", "level"], ["job", "union"]]
    assert (
        result.table.select("age", "pay")
        .sort("age", "pay")
        .equals(frame.select("age", "pay").sort("age", "pay"))
    )
    assert leakbound.release(frame, together=["age", "pay"], **GROUPS).together[0] == ["age", "pay"]


def test_an_index_that_follows_the_secret_is_noticed(frame):
    mixed = frame.sort_values("sex", ignore_index=True).sample(frac=1, random_state=1)
    with pytest.warns(leakbound.LeakboundWarning, match="the index of the frame follows"):
        assert leakbound.release(mixed, **GROUPS).readers.file.bound == "not given"


def test_parquet_has_its_types_and_the_report_its_checksum(frame):
    frame.to_parquet("t.parquet")
    leakbound.release(
        "t.parquet", output="out.parquet", save_groups="g.parquet", report="r.html", **GROUPS
    )
    assert pq.read_schema("out.parquet").field("age").type == pa.int64()
    assert pq.read_table("g.parquet").shape == (2000, 1)
    assert Path("g.parquet").stat().st_mode & 0o077 == 0
    assert (
        hashlib.sha256(Path("out.parquet").read_bytes()).hexdigest() in Path("r.html").read_text()
    )


def test_errors_name_keywords(frame):
    with pytest.raises(leakbound.InputError, match="give `shuffle=True`"):
        leakbound.protect(frame.sort_values("sex"), secret="sex")


def test_pycanon_finds_ranges_k_anonymous_and_t_close(frame):
    options = GROUPS | {"criterion": "t-closeness", "epsilon": 0.05, "group_size": 12}
    ranges = leakbound.release(frame, as_ranges=True, **options).table.astype(str).fillna("")
    table, columns = ranges.assign(sex=frame.sex.astype(object)), list(ranges)
    assert 12 <= anonymity.k_anonymity(table, columns) < 20
    assert 0 < anonymity.t_closeness(table, columns, ["sex"]) <= 0.05
