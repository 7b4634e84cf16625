"""Measures what one Spark task spends in leakbound: CPU time and peak memory for each row.

The batches are handed over directly, so Spark's own reading, shuffling and writing are left out.

Usage: PYTHONPATH=build/python python3 bench/spark_task.py [ROWS]
"""

import multiprocessing
import resource
import sys
import time
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import leakbound
import numpy as np
import pyarrow as pa
from common import print_header, print_row
from leakbound import _core
from leakbound.spark._tasks import Drawer, Rehearser, Releaser

BATCH_ROWS = 10_000
CASES = {
    "plain": (False, False),
    "shuffled": (False, True),
    "with published ids": (True, False),
    "with published ids, shuffled": (True, True),
}


def batches(rows: int, ids: bool) -> Iterator[pa.RecordBatch]:
    random = np.random.default_rng(1)
    sex = random.integers(2, size=BATCH_ROWS)
    job = random.integers(10, size=BATCH_ROWS) + 4 * sex
    cells = {
        "job": pa.array([f"Job {number}" for number in range(14)]).take(job),
        "sex": pa.array(["Female", "Male"]).take(sex),
    }
    for start in range(0, rows, BATCH_ROWS):
        people = {"id": np.arange(start, start + BATCH_ROWS)} if ids else {}
        yield pa.record_batch(cells | people | {"partition": np.zeros(BATCH_ROWS, np.int32)})


def measure(name: str, rows: int) -> None:
    ids, shuffle = CASES[name]
    sample = next(batches(1, False))
    text = leakbound.design(sample, secret="sex", useful="job", epsilon=0.1).to_json()
    rules: Any = _core.DrawRules.__new__(_core.DrawRules)
    columns = ["job", "sex", "id"][: 2 + ids]
    table: tuple[object, ...] = (False, None, None, {})
    rules.__setstate__((columns, ids, ids, shuffle, _core.Unseen.STOP, *table, [0] * 32, None))
    shared: Any = SimpleNamespace(value=text)
    drawer = Drawer(shared, rules)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    start = time.process_time()
    found = Rehearser(drawer, 1, 1)(batches(rows, ids))
    content, sequence = next(found)["second"][:2].to_pylist()
    for _ in found:
        pass
    rehearsed = time.process_time()
    drawn = sum(map(len, Releaser(drawer, {0: (content, sequence)})(batches(rows, ids))))
    end = time.process_time()
    peak = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024
    per_row = [(rehearsed - start) * 1e9, (end - rehearsed) * 1e9, peak]
    print_row(name, *(f"{total / drawn:.0f}" for total in per_row))


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000
    print_header("release", "rehearsal, ns a row", "draw, ns a row", "peak bytes a row")
    for name in CASES:
        process = multiprocessing.get_context("spawn").Process(target=measure, args=(name, rows))
        process.start()
        process.join()


if __name__ == "__main__":
    main()
