"""A table that changes under a command gives an error, or the outputs of the table as it was."""

import gzip
import os
from pathlib import Path

import pytest
from harness import STAFF
from sweep import Sweep
from writers import KEYED, prepare_keyed_release

TABLE = Path("t.csv")


def grow():
    with TABLE.open("ab") as file:
        file.write(Path(STAFF).read_bytes().splitlines(keepends=True)[-1])


def truncate():
    """At the end of a row, so that what is left is a table."""
    data = TABLE.read_bytes()
    os.truncate(TABLE, data.rindex(b"\n", 0, len(data) - 100) + 1)


def edited():
    """Of the same size, and the same for far more than its first 4 KiB."""
    start, _, end = TABLE.read_bytes().rpartition(b"Nurse")
    return start + b"Clerk" + end


def keeping_times(path, data):
    old = TABLE.stat()
    with open(path, "r+b" if path.exists() else "wb") as file:
        file.write(data)
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))


def edit_in_place():
    keeping_times(TABLE, edited())


def replace():
    keeping_times(Path("other.csv"), edited())
    os.replace("other.csv", TABLE)


CHANGES = [grow, truncate, edit_in_place, replace]


def write(data):
    TABLE.unlink(missing_ok=True)
    TABLE.write_bytes(data)


def sweep_of(line, data=None):
    prepare_keyed_release()
    data = data or Path(STAFF).read_bytes()
    return Sweep(line, {"released.csv": b""}, prepare=lambda: write(data))


def assert_refused_or_unaffected(sweep, change):
    refusals = 0
    for step, name in enumerate(sweep.steps):
        ending = sweep.paused_at(step, change)
        where = f"step {step}, {name}: {ending.stderr}"
        if ending.status == 0:
            assert ending.files == sweep.new, where
            assert ending.stdout == sweep.clean.stdout, where
        else:
            refusals += 1
            assert (ending.status, ending.files) == (2, sweep.old), where
            assert "'t.csv' changed while it was being read" in ending.stderr, where
            assert sweep.clean.stdout.startswith(ending.stdout), where
    assert refusals > 0


@pytest.mark.parametrize("change", CHANGES)
def test_between_the_count_and_the_release(change):
    """The excess that an edit makes must not be what stops it, so the bound is loose."""
    problem = "t.csv --secret sex --useful job --epsilon 2 --threads 1"
    line = f"release {problem} --save-mechanism out/m.json -o out/released.csv"
    assert_refused_or_unaffected(sweep_of(line), change)


@pytest.mark.parametrize("change", CHANGES)
def test_between_the_check_and_the_rows_that_go_down_a_pipe(change):
    assert_refused_or_unaffected(sweep_of(f"release t.csv {KEYED} --accept-excess -o -"), change)


@pytest.mark.parametrize(
    "line",
    [
        f"release t.csv {KEYED} --accept-excess -o out/released.csv --report out/r.html",
        "design t.csv --secret sex --useful job --epsilon 0.1 -o out/m.json --report out/r.html",
    ],
)
def test_a_report_describes_the_table_that_was_read(line):
    assert_refused_or_unaffected(sweep_of(line + " --curve-points 0"), edit_in_place)


def test_an_archive_that_grows():
    def add_member():
        with TABLE.open("ab") as file:
            file.write(gzip.compress(Path(STAFF).read_bytes().splitlines(keepends=True)[-1]))

    line = f"release t.csv {KEYED} --accept-excess -o out/released.csv"
    assert_refused_or_unaffected(
        sweep_of(line, gzip.compress(Path(STAFF).read_bytes())), add_member
    )
