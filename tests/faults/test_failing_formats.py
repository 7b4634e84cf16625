"""The same faults, in the files and folders that only the pip command writes and reads."""

import os
import signal
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
import pytest
from harness import STAFF
from sweep import (
    LOCAL,
    NFS,
    PIP,
    Sweep,
    assert_all_or_nothing_after_a_signal,
    assert_all_or_nothing_when_space_runs_out,
    visible,
)
from writers import KEYED, prepare_keyed_release

OLD_FOLDER = {"f": None, "f/sex=a": None, "f/sex=a/part-leakbound.parquet": b""}


@pytest.fixture(autouse=True)
def keyed_release():
    prepare_keyed_release()


def folder_sweep(lacks):
    line = f"count {STAFF} --columns sex,job --threads 1 -o out/f --partition-by sex"
    return Sweep(line, OLD_FOLDER, lacks, PIP)


def files_sweep(lacks):
    line = f"release {STAFF} {KEYED} -o out/r.parquet --codebook out/c.arrow"
    return Sweep(line, {"r.parquet": b"", "c.arrow": b""}, lacks, PIP)


@pytest.mark.parametrize(("sweep_of", "lacks"), [(files_sweep, LOCAL), (folder_sweep, NFS)])
def test_a_full_disk_at_any_step_leaves_all_the_old_files(sweep_of, lacks):
    assert_all_or_nothing_when_space_runs_out(sweep_of(lacks))


@pytest.mark.parametrize(("sweep_of", "lacks"), [(files_sweep, NFS), (folder_sweep, LOCAL)])
def test_ctrl_c_at_any_step_leaves_nothing_hidden(sweep_of, lacks):
    assert_all_or_nothing_after_a_signal(sweep_of(lacks), signal.SIGINT)


def test_a_kill_leaves_the_old_folder_or_the_new():
    sweep = folder_sweep(LOCAL)
    exchange = sweep.steps.index("rename")
    for step, expected in ((exchange - 1, sweep.old), (exchange, sweep.old), (-1, sweep.new)):
        ending = sweep.signalled_at(step % len(sweep.steps), signal.SIGKILL)
        assert visible(ending.files) == expected


def test_a_parquet_file_that_is_edited_in_place_is_refused():
    table, rows = Path("t.parquet"), pyarrow.csv.read_csv(STAFF)

    def write():
        pyarrow.parquet.write_table(rows, table, compression="none")

    def edit():
        old, data = table.stat(), table.read_bytes()
        table.write_bytes(data.replace(b"Nurse", b"Nerse"))
        os.utime(table, ns=(old.st_atime_ns, old.st_mtime_ns))

    problem = "t.parquet --secret sex --useful job --epsilon 2"
    line = f"release {problem} --save-mechanism out/m.json -o out/r.csv"
    sweep = Sweep(line, {}, command=PIP, prepare=write)
    # The mechanism is written between the two passes.
    ending = sweep.paused_at(sweep.steps.index("write"), edit)
    assert (ending.status, ending.files) == (2, {})
    assert "changed while it was being read" in ending.stderr
