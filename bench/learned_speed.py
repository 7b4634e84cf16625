"""The time and the memory of learning a mechanism on Adult, and of applying it to later rows.

    python3 bench/learned_speed.py adult.data 1000000

A larger table is Adult resampled, with noise that keeps its rows unique.
"""

import multiprocessing
import tempfile
from pathlib import Path

from common import Run, parser, print_header, print_row, run
from groups import write_adult

USEFUL = (
    "age,workclass,education,education-num,marital-status,occupation,relationship,race,"
    "capital-gain,capital-loss,hours-per-week,native-country"
)


def print_run(work: str, rows: int, done: Run) -> None:
    """One row of the table."""
    seconds = (f"{time:.2f}" for time in (done.wall_seconds, done.cpu_seconds))
    print_row(work, f"{rows:,}", *seconds, f"{done.peak_mb:.0f} MB")


def main() -> None:
    """Prints one Markdown table."""
    flags = parser(__doc__)
    flags.add_argument("adult", type=Path, help="adult.data, as UCI publishes it")
    flags.add_argument("rows", type=int, nargs="*")
    given = flags.parse_args()
    problem = ["--secret", "sex", "--useful", USEFUL, "--target", "income", "--learn"]
    problem += ["--criterion", "parity", "--epsilon", "0.05"]
    print_header("work", "rows", "seconds", "CPU seconds", "memory")
    with tempfile.TemporaryDirectory() as folder:
        table, output = Path(folder, "table.csv"), Path(folder, "features.csv")
        for rows in [0, *given.rows]:
            # In another process, since a child's peak never reads below its parent's.
            maker = multiprocessing.Process(target=write_adult, args=(given.adult, table, rows))
            maker.start()
            maker.join()
            learned = run("design", table, *problem, "-o", Path(folder, f"{rows}.json"))
            mechanism = ["--mechanism", Path(folder, "0.json"), "--accept-excess"]
            applied = run("release", table, *mechanism, "-o", output)
            print_run("Learn", applied.result["rows"], learned)
            print_run("Apply Adult's mechanism", applied.result["rows"], applied)


if __name__ == "__main__":
    main()
