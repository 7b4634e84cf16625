"""Folders in which a log says which files belong to the table."""

import json
import os
from pathlib import Path
from urllib.parse import quote

import leakbound
import pytest
from harness import read_table
from leakbound import InputError
from stored_tables import write_parquet


def counted(path):
    leakbound.count(path, columns="y", output="counted.csv")
    return {row["y"] for row in read_table("counted.csv")}


def log(batch, *names):
    entries = [{"path": f"s3a://old/place/{quote(name)}", "action": "add"} for name in names]
    Path("t/_spark_metadata").mkdir(exist_ok=True)
    Path(f"t/_spark_metadata/{batch}").write_text("\n".join(["v1", *map(json.dumps, entries)]))


@pytest.fixture
def stream():
    for name in ("k=a b%2F/1", "k=a b%2F/2", "k=c/3", "k=c/4"):
        write_parquet(f"t/{name}", {"y": [name[-1]]})
    Path("t/k=c/half-written").touch()
    log("8", "k=c/expired")
    log("9.compact", "k=a b%2F/1")
    log("10", "k=c/3")
    log(".11.tmp", "k=c/4")


def test_only_the_committed_files_of_a_stream_are_read(stream):
    assert counted("t") == {"1", "3"}
    assert counted("t/k=c") == {"3"}
    os.mkdir("all")
    os.rename("t", "all/moved")
    assert counted("all") == {"1", "3"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda: os.remove("t/k=c/3"), "lacks 'k=c/3'"),
        (lambda: log("12"), "batch 11 is missing"),
        (lambda: Path("t/_spark_metadata/10").write_text("v1\n{"), "read the folder with Spark"),
    ],
)
def test_a_stream_that_is_not_whole_is_refused(stream, damage, message):
    damage()
    with pytest.raises(InputError, match=message):
        counted("t")


@pytest.mark.parametrize("name", ["_delta_log", ".hoodie"])
@pytest.mark.parametrize("path", ["t/a=1", "t/a=1/b=2/", "t/a=1/b=2/part", "link", "links"])
def test_no_part_of_a_table_with_deleted_rows_is_read(name, path):
    write_parquet("t/a=1/b=2/part", {"y": [1]})
    os.mkdir(f"t/{name}")
    os.symlink("t/a=1", "link")
    os.mkdir("links")
    os.symlink("../t/a=1", "links/a=1")
    with pytest.raises(InputError, match="is part of .* table, whose files can hold deleted rows"):
        counted(path)


@pytest.mark.parametrize(
    "version",
    ["v1.metadata.json", "00003-9c12d441-03fe-4693-9a96-a0705ddf69c1.gz.metadata.json"],
)
@pytest.mark.parametrize("path", ["t", "t/data", "t/data/a=1", "t/data/a=1/part"])
def test_no_part_of_an_iceberg_table_is_read(version, path):
    write_parquet("t/data/a=1/part", {"y": [1]})
    os.mkdir("t/metadata")
    Path("t/metadata/survey.metadata.json").touch()
    assert counted("t/data") == {"1"}
    Path("t/metadata", version).touch()
    with pytest.raises(InputError, match="an Iceberg table, whose files can hold deleted rows"):
        counted(path)
