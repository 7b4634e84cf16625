"""Measure utility, gap, time and memory of `leakbound design`, and print Markdown tables.

    python3 bench/design.py scale          generated tables, each alphabet growing tenfold
    python3 bench/design.py threads        large generated tables, on one thread and on two
    python3 bench/design.py adult FILE     problems on the UCI Adult table, with ARX's column names
    python3 bench/design.py several FILE   problems on that table with several bounds at once
    python3 bench/design.py many FILE      secrets of many values, from that table and generated
    python3 bench/design.py ldp            textbook local differential privacy, at 1

Each figure is one run of the whole command. Flags after these go to it, such as --criterion.
"""

import random
import tempfile
from collections.abc import Sequence
from pathlib import Path

from common import Run, parser, print_header, print_row, run

MEASURES = ["kept (bits)", "upper bound", "gap", "time (s)", "memory (MB)"]
GENERATED_ROLES = ["--secret", "s", "--useful", "y", "--weight", "count"]
SIZES_FOR_THREADS = [(10, 100), (10, 1_000), (100, 100)]
SIZES = {2: (100, 1_000, 10_000, 100_000), 10: (10, 100, 1_000, 10_000)}
ADULT_PROBLEMS = [
    ("sex", "occupation"),
    ("marital-status", "occupation"),
    ("sex", "age,race,marital-status,education,native-country,workclass,occupation"),
    ("race", "education,occupation"),
    ("race", "workclass,education,occupation"),
    ("sex,race", "education,occupation"),
]
SEVERAL_BOUNDS = [
    ("sex", "occupation", "--given salary-class"),
    ("sex,race", "education,occupation", "--separately"),
    ("sex", "education", "--epsilon 0.25 --after first.json"),
    ("sex", "occupation", "--max-outputs 4"),
    ("sex", "occupation", "--criterion parity --epsilon 0.05"),
]
MANY_VALUED_SECRETS = ["age", "native-country"]
SIZES_OF_MANY_SECRETS = [(30, 300), (100, 100), (100, 1_000)]
SIZES_FOR_LDP = [12, 16, 20, 40]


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


def design(table: Path, flags: Sequence[str], folder: Path) -> Run:
    """One run of the command, at a bound of 0.1 unless `flags` give another."""
    bound = [] if "--epsilon" in flags else ["--epsilon", "0.1"]
    return run("design", table, *flags, *bound, "-o", folder / "mechanism.json")


def measures(found: Run) -> list[str]:
    """The cells under MEASURES."""
    kept, most = found.result["information_bits"], found.result["upper_bound_bits"]
    gap = "optimal" if found.result["status"] == "optimal" else f"{1 - kept / most:.2%}"
    return [f"{kept:.4f}", f"{most:.4f}", gap, f"{found.wall_seconds:.2f}", f"{found.peak_mb:.0f}"]


def print_adult(file: Path, flags: Sequence[str], folder: Path) -> None:
    """Real problems, from the table's rows."""
    print_header("secret", "useful", *MEASURES)
    for secret, useful in ADULT_PROBLEMS:
        found = design(file, ["--secret", secret, "--useful", useful, *flags], folder)
        print_row(secret, useful, *measures(found))


def print_several(file: Path, flags: Sequence[str], folder: Path) -> None:
    """The earlier release, first.json, is that of occupation against sex."""
    design(file, ["--secret", "sex", "--useful", "occupation"], folder)
    first = (folder / "mechanism.json").rename(folder / "first.json")
    print_header("secret", "useful", "flags", *MEASURES)
    for secret, useful, own in SEVERAL_BOUNDS:
        words = [str(first) if word == first.name else word for word in own.split()]
        found = design(file, ["--secret", secret, "--useful", useful, *words, *flags], folder)
        print_row(secret, useful, f"`{own}`", *measures(found))


def print_scale(flags: Sequence[str], folder: Path) -> None:
    """How the measures grow with the alphabets."""
    print_header("secret", "useful", *MEASURES)
    for secrets, sizes in SIZES.items():
        for size in sizes:
            write_counts(folder / "counts.csv", secrets, size)
            found = design(folder / "counts.csv", [*GENERATED_ROLES, *flags], folder)
            print_row(secrets, f"{size:,}", *measures(found))


def print_many(file: Path, flags: Sequence[str], folder: Path) -> None:
    """Problems for the search that moves all outputs at once, and for the semidefinite bound."""
    print_header("secret", "useful", *MEASURES)
    useful = "education,occupation"
    for secret in MANY_VALUED_SECRETS:
        found = design(file, ["--secret", secret, "--useful", useful, *flags], folder)
        print_row(secret, useful, *measures(found))
    for secrets, size in SIZES_OF_MANY_SECRETS:
        write_counts(folder / "counts.csv", secrets, size)
        found = design(folder / "counts.csv", [*GENERATED_ROLES, *flags], folder)
        print_row(secrets, f"{size:,}", *measures(found))


def print_ldp(flags: Sequence[str], folder: Path) -> None:
    """The secret is a copy of the useful column, whose values are equally common."""
    print_header("values", *MEASURES)
    bound = ["--criterion", "ldp", *([] if "--epsilon" in flags else ["--epsilon", "1"])]
    for size in SIZES_FOR_LDP:
        rows = "".join(f"v{value},v{value},100\n" for value in range(size))
        (folder / "counts.csv").write_text(f"s,y,count\n{rows}", encoding="utf-8")
        found = design(folder / "counts.csv", [*GENERATED_ROLES, *bound, *flags], folder)
        print_row(size, *measures(found))


def print_threads(flags: Sequence[str], folder: Path) -> None:
    """What a second thread gains. Stops if it changes the mechanism."""
    print_header("secret", "useful", "1 thread (s)", "2 threads (s)", "ratio")
    for secrets, size in SIZES_FOR_THREADS:
        write_counts(folder / "counts.csv", secrets, size)
        seconds, mechanisms = [], set()
        for threads in ("1", "2"):
            words = [*GENERATED_ROLES, *flags, "--threads", threads]
            seconds.append(design(folder / "counts.csv", words, folder).wall_seconds)
            mechanisms.add((folder / "mechanism.json").read_bytes())
        if len(mechanisms) > 1:
            raise SystemExit("The mechanism depends on the number of threads.")
        one, two = seconds
        print_row(secrets, f"{size:,}", f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}×")


def main() -> None:
    """Prints the table that the command line names."""
    options = parser(__doc__)
    suites = options.add_subparsers(dest="suite", required=True)
    suites.add_parser("scale")
    suites.add_parser("threads")
    suites.add_parser("ldp")
    suites.add_parser("adult").add_argument("file", type=Path)
    suites.add_parser("several").add_argument("file", type=Path)
    suites.add_parser("many").add_argument("file", type=Path)
    arguments, flags = options.parse_known_args()
    with tempfile.TemporaryDirectory() as name:
        if arguments.suite == "adult":
            print_adult(arguments.file, flags, Path(name))
        elif arguments.suite == "several":
            print_several(arguments.file, flags, Path(name))
        elif arguments.suite == "many":
            print_many(arguments.file, flags, Path(name))
        elif arguments.suite == "ldp":
            print_ldp(flags, Path(name))
        elif arguments.suite == "scale":
            print_scale(flags, Path(name))
        else:
            print_threads(flags, Path(name))


if __name__ == "__main__":
    main()
