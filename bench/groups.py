"""The time and the memory of a grouped release of Adult, and of that table resampled with noise.

    python3 bench/groups.py adult.data 1000000 10000000

Ten million rows need 2.5 GB in TMPDIR.
"""

import csv
import multiprocessing
import random
import tempfile
from pathlib import Path

from common import parser, print_header, print_row, read_uci_adult, run


def write_adult(adult: Path, table: Path, rows: int) -> None:
    """Adult itself for 0 rows. Noise on three of its numbers keeps a larger table's rows unique."""
    people = read_uci_adult(adult)
    draw = random.Random(1)
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(people[0]))
        writer.writeheader()
        writer.writerows([] if rows else people)
        for _ in range(rows):
            person = dict(draw.choice(people))
            for name, spread in (("age", 2), ("hours-per-week", 3), ("capital-gain", 500)):
                person[name] = f"{int(person[name]) + draw.uniform(0, spread):.2f}"
            writer.writerow(person)


def main() -> None:
    """Prints one Markdown table."""
    flags = parser(__doc__)
    flags.add_argument("adult", type=Path, help="adult.data, as UCI publishes it")
    flags.add_argument("rows", type=int, nargs="*")
    given = flags.parse_args()
    print_header("rows", "groups", "seconds", "CPU seconds", "memory")
    for rows in [0, *given.rows]:
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "table.csv")
            # In another process, since a child's peak never reads below its parent's.
            maker = multiprocessing.Process(target=write_adult, args=(given.adult, table, rows))
            maker.start()
            maker.join()
            done = run("protect", table, "--secret", "sex", "-o", Path(folder, "public.csv"))
        counts = (f"{done.result[name]:,}" for name in ("rows", "groups"))
        print_row(
            *counts, f"{done.wall_seconds:.1f}", f"{done.cpu_seconds:.1f}", f"{done.peak_mb:.0f} MB"
        )


if __name__ == "__main__":
    main()
