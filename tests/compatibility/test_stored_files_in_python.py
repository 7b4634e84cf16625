"""The package reads the stored mechanisms too, and gives a frame the outputs of its CSV file."""

import json
from pathlib import Path

import leakbound
import pyarrow as pa
import pytest
from harness import read_json, read_table
from stored import RELEASES

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")


def keywords(flags):
    result = {}
    for flag, following in zip(flags, [*flags[1:], "--"], strict=True):
        if flag.startswith("--"):
            result[flag[2:].replace("-", "_")] = following.startswith("--") or following
    return result


def is_loadable(stored):
    """A file without counts is certified on a table, which `load` has not got."""
    return "certificate" in read_json(stored.mechanism)


@pytest.mark.parametrize("stored", list(filter(is_loadable, RELEASES)), ids=str)
def test_a_frame_gets_the_stored_release(stored):
    mechanism = leakbound.load(stored.mechanism)
    assert json.loads(mechanism.to_json()) == read_json(stored.mechanism)
    options = keywords(stored.flags) | {"key": stored.copy_of_key()}
    rows = read_table(stored.table)
    if options.pop("no_header", False):
        rows = [{name: name for name in rows[0]}, *rows]
        rows = [{str(n): cell for n, cell in enumerate(row.values(), 1)} for row in rows]
    frame = pa.Table.from_pylist(rows)

    mechanism.release(frame, output="released.csv", **options)
    stored.assert_is(Path("released.csv").read_bytes())

    in_batches = pa.Table.from_batches(frame.to_batches(max_chunksize=7))
    released = mechanism.release(in_batches, threads=2, **options).to_pylist()
    cells = [{name: "" if cell is None else cell for name, cell in row.items()} for row in released]
    # A learned mechanism gives a frame numbers.
    read = float if mechanism.method == "learned" else str
    written = read_table("released.csv")
    assert cells == [{name: read(cell) for name, cell in row.items()} for row in written]
