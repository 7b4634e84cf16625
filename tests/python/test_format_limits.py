"""The limits of docs/limits.md in frames, Parquet and workbooks."""

import os
import subprocess
import sys
import zipfile

import harness
import leakbound
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import assert_refused, run
from leakbound import InputError
from leakbound.formats import _workbook
from memory_cap import MIB, capped
from stored_tables import write_pip_command, write_workbook

COUNT = "count t --columns s,y --threads 2 -o counts.csv"


@pytest.fixture
def pip_command(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(harness, "BINARY", write_pip_command(tmp_path_factory.mktemp("bin")))
    # Both would otherwise set aside memory by the number of cores, or by the gigabyte.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setenv("ARROW_DEFAULT_MEMORY_POOL", "system")


def coded(values, indices):
    return pa.DictionaryArray.from_arrays(pa.array(indices, pa.int32()), pa.array(values))


def test_a_cell():
    def counted(size):
        frame = pa.table({"s": ["a", "b"], "y": ["c", "x" * size]})
        return leakbound.count(frame, columns=["s", "y"], output="counts.csv")

    assert counted(8 * MIB).combinations == 2
    with pytest.raises(InputError, match=r"row 2 of .*column 'y'.* limit of 8388608 bytes"):
        counted(8 * MIB + 1)


def test_columns():
    def counted(width):
        frame = pa.table([pa.array([1])] * width, names=list(map(str, range(width))))
        return leakbound.count(frame, columns="7", output="counts.csv")

    assert counted(100_000).combinations == 1
    with pytest.raises(InputError, match="has 100001 columns, and the limit is 100000"):
        counted(100_001)


def test_a_long_entry_of_a_large_dictionary_is_not_copied_for_each_row():
    values = ["x" * 70_000, *map(str, range(9000))]
    frame = pa.table({"y": coded(values, [0] * 8192)})
    assert leakbound.count(frame, columns="y", output="counts.csv").total == 8192


def test_long_cells_of_parquet_come_in_small_batches(pip_command):
    rows = [0, 1] * 3000
    table = pa.table({"s": coded(["a", "b"], rows), "y": coded(["x" * 10**5, "y" * 10**5], rows)})
    pq.write_table(table, "t", store_schema=False, write_statistics=False)
    assert "6,000 rows in 2 combinations" in run(COUNT, **capped(500)).stdout


def test_parquet_that_does_not_fit_is_not_called_damaged(monkeypatch):
    def fail(*_, **__):
        raise pa.ArrowMemoryError("realloc failed")

    pq.write_table(pa.table({"y": [1, 2]}), "t")
    monkeypatch.setattr(pq.ParquetFile, "iter_batches", fail)
    with pytest.raises(MemoryError):
        leakbound.count("t", columns="y", output="counts.csv")


def test_the_expansion_of_a_workbook(monkeypatch):
    write_workbook("t", {"Sheet": [["s", "y"], ["a", "b"]]})
    with zipfile.ZipFile("t", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(4 * MIB))
        size = sum(part.file_size for part in archive.infolist())
    monkeypatch.setattr(_workbook, "_MOST_FREELY_UNPACKED_BYTES", size)
    assert leakbound.count("t", columns="y", output="counts.csv").total == 1
    monkeypatch.setattr(_workbook, "_MOST_FREELY_UNPACKED_BYTES", size - 1)
    with pytest.raises(InputError, match=r"'t' unpacks to more than .* 100 times its size"):
        leakbound.count("t", columns="y", output="counts.csv")


def test_a_sheet_under_a_cap(pip_command):
    rows = [["s", "y"], ["a", "b"]]
    write_workbook("t", {"Sheet": rows})
    assert "1 row" in run(COUNT, **capped(200)).stdout
    write_workbook("t", {"Sheet": [*rows, *[[]] * 5000, [*[None] * 5000, "stray"]]})
    assert_refused(COUNT, "out of memory", status=3, **capped(200))


def test_a_sheet_that_fits_the_cap_but_not_beside_the_programs_own_data():
    write_workbook("t", {"Sheet": [["s", "y"], *[[]] * 2000, [*[None] * 4000, "stray"]]})
    program = (
        "import leakbound; held = bytes(500 << 20); leakbound.count('t', columns='s', output='c')"
    )
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "OPENBLAS_NUM_THREADS": "1",
    }
    ended = subprocess.run(
        [sys.executable, "-c", program],
        env=environment,
        capture_output=True,
        check=False,
        **capped(700),
    )
    assert (ended.returncode, b"MemoryError: the sheet" in ended.stderr) == (1, True), ended.stderr
