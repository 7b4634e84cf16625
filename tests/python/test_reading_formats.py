"""Parquet and Arrow IPC as input."""

import os
import random
from pathlib import Path

import duckdb
import leakbound
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import STAFF, read_table
from leakbound import InputError
from leakbound.formats import _files
from stored_tables import SEX_BY_JOB, staff, write_ipc, write_parquet, write_pieces


def counted(path, columns, **options):
    leakbound.count(path, columns=columns, output="counted.csv", **options)
    return [tuple(row.values()) for row in read_table("counted.csv")]


def by_duckdb(path):
    duckdb.sql(f"copy (from '{STAFF}') to '{path}' (format parquet, partition_by (sex, site))")


def ipc_pieces(path):
    os.mkdir(path)
    write_ipc(f"{path}/a", staff()[:900])
    write_ipc(f"{path}/b", staff()[900:], pa.ipc.new_stream)


WRITERS = {
    "parquet": lambda path: write_parquet(path, staff(), row_group_size=700),
    "parquet without dictionaries": lambda path: write_parquet(path, staff(), use_dictionary=False),
    "parquet by polars": lambda path: pl.read_csv(STAFF).write_parquet(path),
    "ipc file": lambda path: write_ipc(path, staff(), compression="zstd"),
    "ipc stream": lambda path: write_ipc(path, staff(), pa.ipc.new_stream),
    "ipc by polars": lambda path: pl.read_csv(STAFF).cast({"job": pl.Categorical}).write_ipc(path),
    "folder": lambda path: write_pieces(path, staff(), 12),
    "folder of ipc": ipc_pieces,
    "hive": lambda path: pq.write_to_dataset(staff(), path, partition_cols=["sex", "grade"]),
    "hive by polars": lambda path: pl.read_csv(STAFF).write_parquet(path, partition_by="job"),
    "hive by duckdb": by_duckdb,
}


@pytest.mark.parametrize("form", WRITERS)
def test_each_format_gives_the_mechanism_of_the_csv_whatever_its_name(form):
    WRITERS[form]("table.csv")
    problem = SEX_BY_JOB | {"useful": ["job", "grade"]}
    made = leakbound.design("table.csv", **problem)
    assert made.to_json() == leakbound.design(STAFF, **problem).to_json()


def test_text_under_another_formats_name_is_read_as_text():
    Path("t.parquet").write_text("PAR1,ARROW1\na,b\n")
    assert counted("t.parquet", "PAR1") == [("a", "1")]


def test_folder_names_are_text_as_written():
    for folder in ("01", "1.50", "a%2Fb%3Dc", "K%C3%B6ln", "a+b", "__HIVE_DEFAULT_PARTITION__"):
        write_parquet(f"t/_zip%20code={folder}/plain/0.parquet", {"y": [1]})
    cells = [row[0] for row in counted("t", "_zip code")]
    assert cells == ["", "01", "1.50", "Köln", "a+b", "a/b=c"]


def test_markers_and_hidden_files_are_skipped():
    write_parquet("t/a.parquet", {"y": [1]})
    for hidden in ("_temporary/0/b.parquet", ".staging/b.parquet", "_metadata", ".a.parquet.crc"):
        write_parquet(f"t/{hidden}", {"y": [2]})
    Path("t/_SUCCESS").touch()
    Path("t/x=1_$folder$").touch()
    assert counted("t", "y") == [("1", "1")]


def test_files_are_read_in_the_order_of_their_numbers():
    write_pieces("t", staff(), 12)
    source = _files.open_table("t", {})
    assert pa.Table.from_batches(source.read([0]))["id"].to_pylist() == staff()["id"].to_pylist()


def test_files_may_differ_in_order_types_and_unused_columns():
    write_parquet("t/0", {"s": ["a"], "y": pa.array([7], pa.int8()), "z": [0.5]})
    write_parquet("t/1", {"y": [300], "extra": [[1]], "s": pa.array(["b"]).dictionary_encode()})
    write_parquet("t/2", {"y": [None], "s": [5]})
    write_parquet("t/3", pa.table({"other": pa.nulls(0)}))
    assert counted("t", ["s", "y"]) == [("5", "", "1"), ("a", "7", "1"), ("b", "300", "1")]
    with pytest.raises(InputError, match="'t/1' lacks the column 'z'"):
        counted("t", "z")


def test_columns_with_one_name_or_a_dotted_name_are_told_apart():
    columns = [["first"], [{"b": "inner"}], ["second"], ["dotted"]]
    write_parquet("t", pa.table(columns, names=["x", "a", "x", "a.b"]))
    assert counted("t", ["y", "a.b"], rename={3: "y"}) == [("second", "dotted", "1")]


@pytest.mark.parametrize("form", ["parquet", "ipc file"])
def test_only_the_needed_columns_are_read(form):
    table = pa.table({"y": ["a", "b"] * 50, "notes": [f"MARK{row}" for row in range(100)]})
    if form == "parquet":
        write_parquet("t", table, compression="none", write_page_checksum=True)
    else:
        write_ipc("t", table)
    Path("t").write_bytes(Path("t").read_bytes().replace(b"MARK50", b"\xff" * 6))
    assert counted("t", "y") == [("a", "50"), ("b", "50")]
    with pytest.raises(InputError, match="damaged"):
        counted("t", "notes")


@pytest.mark.parametrize("name", ["file:t", "mock:t", "a*b", "%41", "caf\udce9"])
def test_a_path_is_only_ever_a_local_name(name):
    write_parquet(name, staff())
    leakbound.count(name, columns="sex", output=f"{name}.parquet")
    assert len(counted(f"{name}.parquet", "sex", weight="count")) == 2


@pytest.mark.parametrize("form", ["parquet", "ipc file", "ipc stream"])
def test_a_file_that_is_cut_short_is_refused(form):
    WRITERS[form]("whole")
    whole = Path("whole").read_bytes()
    # The last cut leaves a stream that ends between two batches.
    for size in (8, 9, 100, len(whole) // 2, len(whole) - 1, len(whole) - 8):
        Path("t").write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"^cannot read 't' as .* cut short; [^\n]*$"):
            counted("t", "job")


@pytest.mark.parametrize("form", ["parquet", "ipc stream", "ipc by polars"])
def test_damage_anywhere_gives_an_answer_or_an_input_error(form):
    WRITERS[form]("whole")
    rng = random.Random(1)
    refusals = []
    for _ in range(60):
        data = bytearray(Path("whole").read_bytes())
        for place in (rng.randrange(len(data)), rng.randrange(-600, 600)):
            data[place] = rng.randrange(256)
        Path("t").write_bytes(data)
        try:
            counted("t", ["job", "sex"], spellings="keep")
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert all(refusal.isprintable() for refusal in refusals)


def test_a_file_that_changes_between_passes_is_refused():
    write_parquet("t", staff())
    source = _files.open_table("t", {})
    write_parquet("t", staff()[:5])
    with pytest.raises(InputError, match="changed while it was being read"):
        list(source.read([0]))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: Path("t/notes.txt").write_text("hello"), "'t/notes.txt' in it is neither"),
        (lambda: Path("t/b.parquet").touch(), "'t/b.parquet' in it is neither"),
        (lambda: os.mkdir("t/_delta_log"), "Delta Lake table"),
        (lambda: os.symlink(".", "t/loop"), "a link to a folder that holds it"),
        (lambda: os.symlink("gone", "t/b.parquet"), "'t/b.parquet': No such file"),
        (lambda: os.mkfifo("t/pipe"), "a pipe or a device"),
        (lambda: os.mkdir("t/k=%FF"), "is not UTF-8"),
        (lambda: os.makedirs("t/k=1/k=2"), "two values of 'k'"),
        (lambda: os.remove("t/a.parquet"), "no Parquet file in it"),
    ],
)
def test_a_folder_that_may_be_misread_is_refused(spoil, message):
    write_parquet("t/a.parquet", {"y": [1]})
    spoil()
    with pytest.raises(InputError, match=message):
        counted("t", "y")


def test_a_table_without_rows_is_refused():
    write_parquet("t", staff()[:0])
    with pytest.raises(InputError, match="no rows"):
        counted("t", "job")
