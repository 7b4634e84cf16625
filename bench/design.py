"""Measure utility, gap, time and memory of `leakbound design`, and print Markdown tables.

    python3 bench/design.py scale          generated tables, each alphabet growing tenfold
    python3 bench/design.py adult FILE     problems on the UCI Adult table, with ARX's column names

Each figure is one run of the whole command. Flags after these go to it, such as --criterion.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

COMMAND = Path(__file__).resolve().parent.parent / "build" / "bin" / "leakbound"
MEASURES = ["kept (bits)", "upper bound", "gap", "time (s)", "memory (MB)"]
SIZES = {2: (100, 1_000, 10_000, 100_000), 10: (10, 100, 1_000, 10_000), 100: (100, 1_000)}
ADULT_PROBLEMS = [
    ("sex", "occupation"),
    ("marital-status", "occupation"),
    ("sex", "age,race,marital-status,education,native-country,workclass,occupation"),
    ("race", "education,occupation"),
    ("race", "workclass,education,occupation"),
    ("sex,race", "education,occupation"),
]


def write_counts(path: Path, secrets: int, useful: int) -> None:
    """Counts in the hundreds, so that hardly any two values pool: the solver's hard case."""
    generator = random.Random(1)
    with path.open("w", encoding="utf-8") as file:
        file.write("s,y,count\n")
        for y in range(useful):
            size = 300 * generator.lognormvariate(0, 1)
            for s in range(secrets):
                count = size * generator.gammavariate(2, 1) / (s + 1) ** 0.7
                file.write(f"s{s},y{y},{int(count)}\n")


def measure(table: Path, flags: Sequence[str], folder: Path) -> list[str]:
    bound = [] if "--epsilon" in flags else ["--epsilon", "0.1"]
    line = [str(COMMAND), "design", str(table), *flags, *bound, "--json"]
    with (folder / "result").open("w+") as result, (folder / "errors").open("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen([*line, "-o", folder / "m.json"], stdout=result, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit((folder / "errors").read_text())
    found = json.loads((folder / "result").read_text())
    kept, most = found["information_bits"], found["upper_bound_bits"]
    gap = "optimal" if found["status"] == "optimal" else f"{1 - kept / most:.2%}"
    return [f"{kept:.4f}", f"{most:.4f}", gap, f"{seconds:.2f}", f"{usage.ru_maxrss / 1024:.0f}"]


def print_row(cells: Sequence[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    suites = parser.add_subparsers(dest="suite", required=True)
    suites.add_parser("scale")
    suites.add_parser("adult").add_argument("file", type=Path)
    arguments, flags = parser.parse_known_args()

    print_row(["secret", "useful", *MEASURES])
    print("|---" * (2 + len(MEASURES)) + "|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.suite == "adult":
            for secret, useful in ADULT_PROBLEMS:
                roles = ["--secret", secret, "--useful", useful]
                print_row([secret, useful, *measure(arguments.file, roles + flags, folder)])
            return
        roles = ["--secret", "s", "--useful", "y", "--weight", "count"]
        for secrets, sizes in SIZES.items():
            for size in sizes:
                write_counts(folder / "counts.csv", secrets, size)
                figures = measure(folder / "counts.csv", roles + flags, folder)
                print_row([str(secrets), f"{size:,}", *figures])


if __name__ == "__main__":
    main()
