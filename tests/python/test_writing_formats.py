"""Parquet and Arrow IPC as output."""

import os
from pathlib import Path

import duckdb
import leakbound
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import STAFF, read_table
from leakbound import InputError, _core
from leakbound.formats import _folder_sink, _regrouped
from stored_tables import SEX_BY_JOB, everything, staff, write_parquet, write_pieces

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")

READERS = {
    "out.parquet": pq.read_table,
    "out.PQ": pq.read_table,
    "out.arrow": lambda path: pa.ipc.open_file(path).read_all(),
    "out.feather": lambda path: pl.read_ipc(path).to_arrow(),
    "out.arrows": lambda path: pa.ipc.open_stream(path).read_all(),
}


@pytest.fixture
def keyed():
    """Releases that repeat, with the site kept."""
    Path("key").write_bytes(bytes(range(32)))
    mechanism = leakbound.design(STAFF, keep="site", **SEX_BY_JOB)

    def release(table, output, **options):
        options = {"mechanism": mechanism, "key": "key", "id": "id", **options}
        return leakbound.release(table, output=output, **options)

    return release


@pytest.fixture
def small_groups(monkeypatch):
    monkeypatch.setattr(_regrouped, "_MOST_ROWS", 256)
    monkeypatch.setattr(_folder_sink, "_SORTED_ROWS", 500)


def in_any_order(rows):
    return sorted(sorted(row.items()) for row in rows)


def files_of(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*.parquet")
    }


@pytest.mark.parametrize("name", READERS)
def test_an_exact_draw_keeps_the_true_counts_in_each_format(name):
    write_pieces("t", staff(), 3)
    leakbound.release("t", output=name, as_values=True, draw="exact", **SEX_BY_JOB)
    assert sorted(READERS[name](name)["job"].to_pylist()) == sorted(staff()["job"].to_pylist())


@pytest.mark.usefixtures("small_groups")
@pytest.mark.parametrize("name", READERS)
def test_each_format_holds_what_the_csv_would(keyed, name):
    write_pieces("t", staff(), 3)
    keyed(STAFF, "out.csv", publish_id=True)
    keyed("t", name, publish_id=True)
    assert READERS[name](name).to_pylist() == read_table("out.csv")


@pytest.mark.parametrize("name", ["out.parquet", "out.arrow"])
def test_real_values_and_counts_keep_their_types(name):
    write_parquet("t", staff())
    leakbound.count("t", columns=["sex", "grade"], output=name)
    assert READERS[name](name).schema.types == [pa.string(), pa.int16(), pa.int64()]
    os.rename(name, "counts")
    problem = SEX_BY_JOB | {"useful": "grade", "utility": "accuracy"}
    leakbound.release("counts", weight="count", output=name, **problem)
    released = READERS[name](name)
    assert released.schema.types == [pa.int16(), pa.int64()]
    assert sum(released["count"].to_pylist()) == 2000


@pytest.mark.usefixtures("small_groups")
@pytest.mark.parametrize("name", ["out.parquet", "out.arrow", "out.arrows"])
def test_the_bytes_show_nothing_of_how_the_input_was_stored(keyed, name):
    table = staff().sort_by("sex")
    table = table.set_column(3, "site", table["site"].dictionary_encode())
    write_parquet("plain", table)
    fields = [field.with_metadata({"note": "Female: 58%"}) for field in table.schema]
    table = table.cast(pa.schema(fields, metadata={"query": "order by sex"}))
    women = table["sex"].to_pylist().count("Female")
    write_parquet("split/sex=Female/0", table[:women].drop_columns("sex"), row_group_size=77)
    write_pieces("split/sex=Male", table[women:].drop_columns("sex"), 3)

    keyed("plain", name)
    plain = Path(name).read_bytes()
    keyed("split", name)
    assert Path(name).read_bytes() == plain
    keyed("plain", "a", partition_by="group")
    keyed("split", "b", partition_by="group")
    assert files_of("a") == files_of("b") != {}


def test_long_labels_make_small_row_groups(keyed, monkeypatch):
    monkeypatch.setattr(_regrouped, "_MOST_LABEL_BYTES", 10_000)
    keyed(STAFF, "out.parquet")
    footer = pq.read_metadata("out.parquet")
    assert footer.num_rows == 2000
    assert footer.row_group(0).num_rows < 500


@pytest.mark.usefixtures("small_groups")
def test_other_programs_read_a_partitioned_folder(keyed):
    write_pieces("t", staff(), 9)
    keyed(STAFF, "out.csv")
    keyed("t", "out", partition_by=["site", "group"])
    expected = in_any_order(read_table("out.csv"))
    assert in_any_order(pq.read_table("out").to_pylist()) == expected
    assert in_any_order(pl.scan_parquet("out").collect().to_dicts()) == expected
    assert in_any_order(duckdb.sql("from 'out/*/*/*.parquet'").pl().to_dicts()) == expected


def test_any_label_makes_one_plain_folder_and_reads_back():
    labels = ["..", "../../up", "a/b", "a=b", "50%", "%41", "Köln", "two\nlines", "", "null"]
    labels += ["__HIVE_DEFAULT_PARTITION__", "a b", "c:\\d", "*"]
    write_parquet("t", {"s": ["x", "y"] * 70, "y": ["u"] * 140, "_k/": sorted(labels * 10)})
    before = set(everything())
    problem = {"secret": "s", "useful": "y", "keep": "_k/", "epsilon": 1}
    leakbound.release("t", output="out", partition_by="_k/", **problem)
    made = [path for path in everything() if path not in before and path.is_file()]
    assert [(path.parts[0], len(path.parts)) for path in made] == [("out", 3)] * len(labels)
    leakbound.count("out", columns="_k/", output="counted.csv")
    assert [row["_k/"] for row in read_table("counted.csv")] == sorted(labels)
    by_duckdb = {row[-1] for row in duckdb.sql("from 'out/*/*.parquet'").fetchall()}
    assert by_duckdb == {label or None for label in labels}


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("out", {"partition_by": "sex"}, "'sex', which is not released"),
        ("out", {"partition_by": "id"}, "'id', which is not released"),
        ("out", {"partition_by": ["site", "group", "job"]}, "every released column"),
        ("out.csv", {"partition_by": "site"}, "end the name in .parquet"),
        ("out.arrow", {"partition_by": "site"}, "end the name in .parquet"),
        ("examples", {"partition_by": "site"}, "no part of an earlier release"),
        ("t", {"partition_by": "site"}, "would overwrite"),
        ("t/out", {"partition_by": "site"}, "inside"),
        ("t/out.parquet", {}, "inside"),
        ("link/out.csv", {}, "inside"),
        ("key", {"partition_by": "site"}, "would overwrite"),
        ("old.parquet", {"partition_by": "site"}, "a file has that name"),
        ("none/out", {"partition_by": "site"}, "its folder does not exist"),
        ("none/out.parquet", {}, "its folder does not exist"),
        ("out.parquet/", {}, "names a folder.*give `partition_by`"),
        ("pipe.parquet", {}, "a pipe or a device"),
        ("out.xls", {}, ".xls files are not written"),
        ("out.SAS7BDAT", {}, ".sas7bdat files are not written"),
        ("out.xpt.gz", {}, ".xpt files are not written"),
        ("out.dta.gz", {}, "Leave '.gz' off"),
        ("out.sav", {"partition_by": "site"}, "writes a folder of Parquet files"),
        ("t/out.sav", {}, "inside"),
        ("out.parquet.gz", {}, "Leave '.gz' off"),
    ],
)
def test_a_refused_output_changes_nothing(keyed, output, options, message):
    write_pieces("t", staff(), 2)
    os.symlink("t", "link")
    os.mkfifo("pipe.parquet")
    Path("old.parquet").write_text("old")
    before = everything()
    with pytest.raises(InputError, match=message):
        keyed("t", output, **options)
    assert everything() == before


def test_too_many_folders_and_too_long_a_name_are_refused(keyed, monkeypatch):
    monkeypatch.setattr(_folder_sink, "MOST_PARTITIONS", 100)
    with pytest.raises(InputError, match="more than 100 folders"):
        keyed(STAFF, "out", partition_by="id", publish_id=True)
    write_parquet("t", {"s": ["x", "y"] * 10, "y": ["u" * 300] * 20})
    with pytest.raises(InputError, match="too long for a folder's name"):
        leakbound.release("t", secret="s", useful="y", epsilon=1, output="out", partition_by="y")
    assert not list(Path().glob("*out*")) + list(Path().glob(".leakbound*"))


@pytest.mark.usefixtures("small_groups")
@pytest.mark.parametrize("options", [{}, {"partition_by": "site"}])
def test_a_release_that_fails_late_leaves_the_old_one_whole(keyed, options):
    keyed(STAFF, "out.parquet", **options)
    write_parquet("t", staff().sort_by("sex")[700:])
    before = everything()
    with pytest.raises(leakbound.BoundError):
        keyed("t", "out.parquet", **options)
    assert everything() == before


@pytest.mark.parametrize("can_exchange", [True, False])
def test_an_earlier_folder_is_replaced_and_keeps_its_permissions(keyed, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(_core, "exchange_paths", lambda *_: False)
    keyed(STAFF, "out", partition_by="site")
    os.chmod("out", 0o750)
    os.symlink("out", "latest")
    keyed(STAFF, "latest", partition_by="group")
    assert {name.partition("=")[0] for name in os.listdir("out")} == {"group"}
    assert os.stat("out").st_mode & 0o777 == 0o750
    assert not list(Path().glob(".leakbound*"))


def test_a_folder_of_anyone_elses_parquet_is_never_replaced(keyed):
    keyed(STAFF, "out", partition_by="site")
    write_parquet("out/site=North/part-0.parquet", staff())
    before = everything()
    with pytest.raises(InputError, match=r"'site=North/part-0.parquet', which is no part"):
        keyed(STAFF, "out", partition_by="site")
    assert everything() == before


def test_no_other_file_of_the_command_may_lie_in_the_folder_that_is_replaced(keyed):
    keyed(STAFF, "out", partition_by="site")
    before = everything()
    with pytest.raises(InputError, match="inside"):
        keyed(STAFF, "out", partition_by="site", codebook="out/codebook.csv")
    with pytest.raises(InputError, match="holds"):
        keyed("out/site=North/part-leakbound.parquet", "out", partition_by="site")
    assert everything() == before
