"""The peak memory and the time of counting and releasing, as the rows grow.

    python3 bench/table_memory.py adult.csv 10000000 100000000

Resident memory holds the heap, so it bounds it. A hundred million rows need 20 GB in TMPDIR.
"""

import multiprocessing
import tempfile
from pathlib import Path

from common import parser, print_header, print_row, run
from large_tables import plain, resample

PROBLEM = ["--secret", "sex", "--useful", "occupation", "--epsilon", "0.1"]


def make_table(adult: Path, table: Path, rows: int, first: str) -> None:
    """In another process, since a child's peak never reads below its parent's."""
    maker = multiprocessing.Process(target=resample, args=(adult, table, rows, plain, first))
    maker.start()
    maker.join()


def measure_each(works: dict[str, list[object]], output: Path) -> dict[str, str]:
    """Runs each command once."""
    measured = {}
    for name, words in works.items():
        done = run(*words, "-o", output)
        measured[name] = f"{done.peak_mb:.0f} MB, {done.wall_seconds:.1f} s"
        output.unlink()
    return measured


def measure(adult: Path, rows: int) -> dict[str, str]:
    """Megabytes and seconds, by kind of work."""
    with tempfile.TemporaryDirectory() as folder:
        table, mechanism, key, output = (
            Path(folder, name) for name in ("table.csv", "m.json", "key", "output.csv")
        )
        make_table(adult, table, rows, "id")
        run("design", table, *PROBLEM, "-o", mechanism)
        run("key", "-o", key)
        release: list[object] = ["release", table, "--mechanism", mechanism]
        keyed = [*release, "--key", key, "--id", "id"]
        works: dict[str, list[object]] = {
            "Count": ["count", table, "--columns", "sex,occupation"],
            "Release": release,
            "Release, `--shuffle`": [*release, "--shuffle"],
            "Release, `--key`": keyed,
            "Release, `--key --publish-id --shuffle`": [*keyed, "--publish-id", "--shuffle"],
        }
        measured = measure_each(works, output)
        make_table(adult, table, rows, "income")
        count: list[object] = ["count", table, "--columns", "sex,income"]
        edges = ["--bins", "income=20000,40000,80000"]
        problem = ["--secret", "sex", "--useful", "income", "--epsilon", "0.0001", *edges]
        works = {
            "Count incomes, `--bins`": [*count, *edges],
            "Count incomes, `--quantiles`": [*count, "--quantiles", "income=10"],
            "Design and release incomes, `--bins`": ["release", table, *problem],
        }
        return measured | measure_each(works, output)


def main() -> None:
    """Prints one Markdown table."""
    flags = parser(__doc__)
    flags.add_argument("adult", type=Path)
    flags.add_argument("rows", type=int, nargs="+")
    options = flags.parse_args()
    columns = [measure(options.adult, rows) for rows in options.rows]
    print_header("work", *(f"{rows:,} rows" for rows in options.rows))
    for work in columns[0]:
        print_row(work, *(column[work] for column in columns))


if __name__ == "__main__":
    main()
