"""Times counting and releasing from each kind of frame, beside the same table in CSV.

Usage: PYTHONPATH=build/python build/venv/bin/python bench/frames.py [ROWS]

Each figure is the least of three runs, in seconds of processor time over all threads.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import leakbound
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.csv
from common import print_header, print_row, timed

JOBS = [f"occupation number {number}" for number in range(14)]


def make_table(rows: int) -> pa.Table:
    random = np.random.default_rng(1)
    sex = random.integers(2, size=rows)
    job = random.binomial(len(JOBS) - 1, 0.45 + 0.1 * sex)
    return pa.table(
        {"sex": pa.array(["Female", "Male"]).take(sex), "job": pa.array(JOBS).take(job)}
    )


def seconds(action: Callable[[], object]) -> float:
    return min(timed(action).cpu_seconds for _ in range(3))


def main() -> None:
    warnings.simplefilter("ignore", leakbound.LeakboundWarning)
    table = make_table(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000)
    mechanism = leakbound.design(table, secret="sex", useful="job", epsilon=0.1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        pyarrow.csv.write_csv(table, path)
        kinds: dict[str, Callable[[], object]] = {
            "CSV file": lambda: path,
            "pyarrow": lambda: table,
            "pandas": table.to_pandas,
            "pandas, categorical": lambda: table.to_pandas(strings_to_categorical=True),
            "pandas, objects": lambda: table.to_pandas().astype(object),
            "Polars": lambda: pl.DataFrame(table),
            "Polars, lazy": lambda: pl.LazyFrame(table),
            "DuckDB": lambda: duckdb.from_arrow(table),
        }
        print_header("input", "count", "release to a frame")
        for name, make in kinds.items():
            frame = make()
            counting = seconds(partial(leakbound.count, frame, ["sex", "job"]))
            releasing = seconds(partial(mechanism.release, frame))
            print_row(name, f"{counting:.2f}", f"{releasing:.2f}")


if __name__ == "__main__":
    main()
