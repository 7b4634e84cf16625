"""Frames in and out: kinds, types, and what must not come back."""

import gc
import uuid
from concurrent.futures import ThreadPoolExecutor, wait

import duckdb
import leakbound
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute
import pyarrow.dataset
import pytest
from frame_kinds import COLUMNS, KINDS, LIBRARIES, ROWS, typed_table
from leakbound._tables._typed import Labels
from leakbound.frames._kinds import source_of

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")
# Nothing needs hiding, so every value is released as it is.
AS_IT_IS = {"secret": "secret", "useful": "job", "utility": "accuracy", "epsilon": 5}


def counts_of(table, column):
    leakbound.count(table, column, output="counts.csv")
    with open("counts.csv", encoding="utf-8") as file:
        return file.read().splitlines()[1:]


@pytest.mark.parametrize("name", KINDS)
def test_a_frame_comes_back_as_its_kind_with_its_types(name):
    kind = KINDS[name]
    options = {"keep": list(COLUMNS), "id": "id", "publish_id": True}
    released = leakbound.release(kind.make(typed_table()), **AS_IT_IS, **options).table
    assert isinstance(released, kind.type)
    got, wanted = kind.to_arrow(released), kind.to_arrow(kind.make(typed_table()))
    assert got.column_names == ["id", *COLUMNS, "job"]
    for column in got.column_names:
        assert got[column].type == wanted[column].type, column
        assert got[column].equals(wanted[column]) or (
            got[column].to_pylist() == wanted[column].to_pylist()
        )


@pytest.mark.parametrize("name", LIBRARIES)
def test_counts_and_shuffled_rows_come_back_typed(name):
    kind = LIBRARIES[name]
    counts = leakbound.count(kind.make(typed_table()), ["secret", "job", "integer"]).table
    assert isinstance(counts, kind.type)
    released = leakbound.release(counts, weight="count", keep="integer", **AS_IT_IS).table
    shuffled = leakbound.release(kind.make(typed_table()), shuffle=True, keep="integer", **AS_IT_IS)
    released, shuffled = kind.to_arrow(released), kind.to_arrow(shuffled.table)
    assert released["integer"].type == shuffled["integer"].type == pa.int16()
    assert sum(released["count"].to_pylist()) == len(shuffled) == ROWS


@pytest.mark.parametrize("name", KINDS)
def test_a_nested_column_matters_only_when_it_is_used(name):
    table = typed_table("integer").append_column("list", pa.array([[{"a": 1}]] * ROWS))
    assert counts_of(KINDS[name].make(table), "job") == ["a,30", "b,30"]
    if name != "pandas":  # There it holds objects, which have a text.
        with pytest.raises(leakbound.InputError, match=r"column 'list' of the frame.*nested"):
            leakbound.count(KINDS[name].make(table), "list")


@pytest.mark.parametrize("name", [*LIBRARIES, "LazyFrame", "reader"])
def test_an_empty_frame_is_refused(name):
    with pytest.raises(leakbound.InputError, match="the frame has no rows"):
        leakbound.count(KINDS[name].make(typed_table().slice(0, 0)), "job")


def test_errors_name_the_row_and_the_keyword():
    mechanism = leakbound.design(typed_table(), **AS_IT_IS)
    jobs = pa.chunked_array([["a"] * 20_000, ["b", "c"]])
    with pytest.raises(leakbound.InputError, match=r"row 20002 of the frame.*'c'"):
        mechanism.release(pa.table({"job": jobs}))
    with pytest.raises(leakbound.InputError, match=r"not a CSV file, so `sep`"):
        leakbound.count(typed_table(), "job", sep=";")
    for column in (jobs, pl.Series(jobs), {"job": ["a"]}):
        with pytest.raises(TypeError):
            leakbound.count(column, "job")


def test_an_error_of_the_library_comes_out_as_it_is():
    failing = pl.LazyFrame({"a": ["x"]}).select(pl.col("a").cast(pl.Int64))
    with pytest.raises(pl.exceptions.InvalidOperationError):
        leakbound.count(failing, "a")


def test_a_slow_query_can_be_cancelled():
    source = source_of(duckdb.sql("SELECT sum(hash(range) % 2) FROM range(1000000000000)"))
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(lambda: list(source.read([0])))
        while not wait([reading], timeout=0.02).done:
            source.cancel()
    assert isinstance(reading.exception(), duckdb.InterruptException)


def test_rare_arrow_types():
    ids = [uuid.UUID(int=2**127 + 10), None]
    table = pa.table(
        {
            "uuid": pa.array([None, *(i and i.bytes for i in ids)], pa.uuid()).slice(1),
            "runs": pa.compute.run_end_encode(pa.array([5, 5])),
            "half": pa.array(np.array([1.5, 1.5], np.float16)),
            "bytes": pa.array([b"ab", b"ab"], pa.binary(2)),
            "null": pa.nulls(2),
        }
    )
    assert counts_of(table, table.column_names) == [",5,1.5,ab,,1", f"{ids[0]},5,1.5,ab,,1"]


@pytest.mark.parametrize(
    ("zone", "text"),
    [("+05:30", "2024-02-29 05:30:00.000+0530"), ("-03:00", "2024-02-28 21:00:00.000-0300")],
)
def test_a_zone_that_is_an_offset(zone, text):
    times = pa.array([1709164800000, None] * (ROWS // 2), pa.timestamp("ms", zone))
    table = typed_table("integer").append_column("at", times)
    assert counts_of(table, "at") == [",30", f"{text},30"]
    for frame in (table, table.to_pandas()):
        released = leakbound.release(frame, keep="at", **AS_IT_IS).table
        assert pa.table(released)["at"].combine_chunks().equals(times)


def test_many_batches_keep_their_order():
    rows = 300_000
    relation = duckdb.sql(
        f"SELECT range AS id, range % 2 AS secret, range // 2 % 5 AS job FROM range({rows})"
    )
    released = leakbound.release(relation, **AS_IT_IS, id="id", publish_id=True).table
    assert released.filter("job = id // 2 % 5").count("*").fetchall() == [(rows,)]
    assert released.to_arrow_table()["id"].equals(pa.chunked_array([pa.array(range(rows))]))
    # Both relations stream from one connection.
    audit = leakbound.audit(relation, released=released.select("job"), secret="secret")
    assert (audit.rows, audit.leakage["lift"]) == (rows, 0)


def test_no_metadata_or_unused_category_comes_back():
    sites = pa.DictionaryArray.from_arrays(
        [2, 2, 0] * 20, ["south", "unused", "north"], ordered=True
    )
    table = typed_table("integer").append_column(
        pa.field("site", sites.type, metadata={"a": "b"}), sites
    )
    table = table.replace_schema_metadata({"columns": "secret"})
    mechanism = leakbound.design(table, keep="site", **AS_IT_IS)
    released = mechanism.release(table)
    assert released.schema.metadata is None
    assert all(field.metadata is None for field in released.schema)
    assert released["site"].type == sites.type
    assert released["site"].chunk(0).dictionary.to_pylist() == ["south", "north"]
    # Nor does a value that only the design's table had.
    assert mechanism.release(table.slice(0, 2))["site"].chunk(0).dictionary.to_pylist() == ["north"]


def test_enums_keep_their_order_and_lose_what_is_unused():
    table = typed_table("category")
    frame = pl.DataFrame(table).cast({"category": pl.Enum(["low", "it's", "high"])})
    released = leakbound.release(frame, keep="category", **AS_IT_IS).table
    assert released.schema["category"] == pl.Enum(["low", "high"])
    assert released["category"].to_list() == frame["category"].to_list()
    relation = duckdb.from_arrow(table).select(
        "secret, job, category::ENUM('low', 'x', 'high') AS c"
    )
    released = leakbound.release(relation, keep="c", **AS_IT_IS).table
    gc.collect()
    assert str(released.types[0]) == "ENUM('low', 'high')"
    assert released.select("c").fetchall() == relation.select("c").fetchall()


def test_a_dataset_of_files_is_read_in_order():
    table = typed_table("integer")
    pyarrow.dataset.write_dataset(table, "folder", format="parquet", partitioning=["job"])
    dataset = pyarrow.dataset.dataset("folder", partitioning=["job"])
    for data in (dataset, dataset.filter(pyarrow.dataset.field("id") >= 0), dataset.scanner()):
        released = leakbound.release(data, **AS_IT_IS, id="id", publish_id=True).table
        released = released.read_all() if hasattr(released, "read_all") else released.to_table()
        assert released.to_pydict() == table.select(["id", "job"]).to_pydict()


@pytest.mark.parametrize(
    ("labels", "like"),
    [
        (["1", "1|2"], pa.int64()),
        (["1", "1.5"], pa.int64()),
        (["1", "300"], pa.int8()),
        (["0x10"], pa.int64()),
        (["1", "1.0"], pa.float64()),
        (["0.123456789"], pa.float32()),
        (["true", "maybe"], pa.bool_()),
        (["2024-01-01 12:00:00"], pa.date32()),
        (["2024-01-01 12:00:00.5"], pa.timestamp("s")),
        (["1.234"], pa.decimal128(5, 2)),
        (["a"], pa.list_(pa.string())),
    ],
)
def test_labels_stay_text_unless_all_convert_exactly(labels, like):
    typed = Labels(pa.array(labels), like)
    assert typed.type == pa.string()
    assert typed.take(pa.array([0])).to_pylist() == labels[:1]
