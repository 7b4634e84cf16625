"""Measures the time and the peak memory of a release by the pip command, in each format.

Usage: PYTHONPATH=build/python python3 bench/formats.py [ROWS...]
"""

import multiprocessing
import sys
import tempfile

from common import print_header, print_row, run

CASES = [
    ("CSV", "CSV", "t.csv -o out.csv"),
    ("Parquet", "Parquet", "t.parquet -o out.parquet"),
    ("Parquet, 20 partitions", "Parquet", "folder -o out.parquet"),
    ("Parquet", "Parquet, 20 partitions", "t.parquet -o out --partition-by site"),
    ("Arrow IPC", "Arrow IPC", "t.arrow -o out.arrow"),
]
PROBLEM = "--secret sex --useful job --keep site --epsilon 0.1"


def write_tables(folder: str, rows: int) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet as pq

    random = np.random.default_rng(1)
    sex = random.integers(2, size=rows, dtype=np.int8)
    job = random.integers(10, size=rows, dtype=np.int8) + 4 * sex
    table = pa.table(
        {
            "id": np.arange(rows),
            "sex": pa.array(["Female", "Male"]).take(sex),
            "job": pa.array([f"Job {number}" for number in range(14)]).take(job),
            "site": random.integers(20, size=rows, dtype=np.int8),
        }
    )
    pyarrow.csv.write_csv(table, f"{folder}/t.csv")
    pq.write_table(table, f"{folder}/t.parquet")
    pq.write_to_dataset(table, f"{folder}/folder", partition_cols=["site"])
    with pa.ipc.new_file(f"{folder}/t.arrow", table.schema) as writer:
        writer.write_table(table, max_chunksize=1 << 16)


def measure(folder: str, words: str) -> str:
    table, _, output, *flags = words.split()
    line = ["release", f"{folder}/{table}", "-o", f"{folder}/{output}", *flags, *PROBLEM.split()]
    spent = run(*line, program=[sys.executable, "-m", "leakbound"])
    return f"{spent.cpu_seconds:.1f} s, {spent.peak_mb:.0f} MB"


def main() -> None:
    sizes = [int(word) for word in sys.argv[1:]] or [3_000_000, 15_000_000]
    columns = []
    for rows in sizes:
        with tempfile.TemporaryDirectory() as folder:
            # A child starts with its parent's peak memory, so this process must stay small.
            writer = multiprocessing.Process(target=write_tables, args=(folder, rows))
            writer.start()
            writer.join()
            columns.append([measure(folder, words) for _, _, words in CASES])
    print_header("from", "to", *(f"{rows:,} rows" for rows in sizes))
    for (source, output, _), *figures in zip(CASES, *columns, strict=True):
        print_row(source, output, *figures)


if __name__ == "__main__":
    main()
