"""Counts and releases rows resampled from Adult, beside Polars, pyarrow and DuckDB.

    python bench/table_peers.py adult.csv

leakbound is timed as a whole process, and the others inside this one, after their imports. They are
told the separator and the types, and read only the columns that they need. To release, they replace
each occupation by the cells of its likeliest output, with no draw and no check.
"""

import csv
import json
import os
import statistics
import tempfile
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from common import Timed, parser, print_header, print_row, run, timed
from large_tables import SEPARATOR, Shape, plain, quoted, resample, wide

COUNTED = ["sex", "occupation"]
EDGES = [20_000, 40_000, 80_000]
BINS = ["(-inf, 20000)", "[20000, 40000)", "[40000, 80000)", "[80000, inf)"]
Engine = Literal["streaming", "in-memory"]
Counts = dict[tuple[str, str], int]
#: For each released column, the cell that each occupation becomes.
Recoding = dict[str, dict[str, str]]


def polars_count(engine: Engine, table: Path) -> Counts:
    """Text is faster here than an Enum or a Categorical."""
    scan = pl.scan_csv(table, separator=SEPARATOR, infer_schema=False)
    groups = scan.group_by(COUNTED).len().collect(engine=engine)
    return {(sex, job): rows for sex, job, rows in groups.rows()}


def polars_release(table: Path, recoding: Recoding, output: Path) -> None:
    """Streams from file to file. An Enum is faster here than text or a Categorical."""
    types = {"occupation": pl.Enum(list(recoding["occupation"]))}
    rows = pl.scan_csv(table, separator=SEPARATOR, schema_overrides=types)
    job = pl.col("occupation")
    cells = {name: job.replace_strict(cell) for name, cell in recoding.items()}
    rows.select(**cells).sink_csv(output)


def polars_bins(table: Path) -> pl.LazyFrame:
    """The table, with its incomes cut at EDGES."""
    rows = pl.scan_csv(table, separator=SEPARATOR)
    return rows.with_columns(pl.col("income").cut(EDGES, labels=BINS, left_closed=True))


def polars_count_bins(engine: Engine, table: Path) -> Counts:
    """Counts the bins by sex."""
    groups = polars_bins(table).group_by("sex", "income").len().collect(engine=engine)
    return {(sex, income): rows for sex, income, rows in groups.rows()}


def polars_release_bins(table: Path, recoding: Recoding, output: Path) -> None:
    """Cuts, and then replaces each bin."""
    income = pl.col("income")
    cells = {name: income.replace_strict(cell) for name, cell in recoding.items()}
    polars_bins(table).select(**cells).sink_csv(output)


def arrow_read(table: Path, columns: list[str]) -> Any:
    """Some columns, as dictionaries."""
    types = dict.fromkeys(columns, pa.dictionary(pa.int32(), pa.string()))
    return pyarrow.csv.read_csv(
        table,
        parse_options=pyarrow.csv.ParseOptions(delimiter=SEPARATOR),
        convert_options=pyarrow.csv.ConvertOptions(include_columns=columns, column_types=types),
    ).unify_dictionaries()


def arrow_count(table: Path) -> Counts:
    """Groups the dictionaries' codes."""
    groups = arrow_read(table, COUNTED).group_by(COUNTED).aggregate([([], "count_all")])
    return {(row["sex"], row["occupation"]): row["count_all"] for row in groups.to_pylist()}


def arrow_release(table: Path, recoding: Recoding, output: Path) -> None:
    """Recodes the dictionary, and not each row."""
    jobs = arrow_read(table, ["occupation"])["occupation"]
    codes = pa.chunked_array([chunk.indices for chunk in jobs.chunks])
    values = jobs.chunks[0].dictionary.to_pylist()
    cells = {name: pc.take([cell[job] for job in values], codes) for name, cell in recoding.items()}
    pyarrow.csv.write_csv(pa.table(cells), output, pyarrow.csv.WriteOptions(quoting_style="none"))


def duckdb_scan(table: Path) -> duckdb.DuckDBPyRelation:
    """Every column as text."""
    return duckdb.read_csv(str(table), sep=SEPARATOR, header=True, all_varchar=True)


def duckdb_count(table: Path) -> Counts:
    """One grouped query."""
    groups = duckdb_scan(table).aggregate("sex, occupation, count(*)")
    return {(sex, job): rows for sex, job, rows in groups.fetchall()}


def duckdb_release(table: Path, recoding: Recoding, output: Path) -> None:
    """Joins with a small table, which is faster than a CASE, and need not keep the rows' order."""
    jobs = list(recoding["occupation"])
    cells = {f"new_{name}": [cell[job] for job in jobs] for name, cell in recoding.items()}
    lookup = duckdb.from_arrow(pa.table({"occupation": jobs, **cells}))
    duckdb_scan(table).join(lookup, "occupation").select(*cells).write_csv(str(output))


COUNTERS: dict[str, list[Callable[[Path], Counts]]] = {
    "Polars": [partial(polars_count, "streaming"), partial(polars_count, "in-memory")],
    "pyarrow": [arrow_count],
    "DuckDB": [duckdb_count],
}
Releasers = dict[str, Callable[[Path, Recoding, Path], None]]
RELEASERS: Releasers = {
    "Polars": polars_release,
    "pyarrow": arrow_release,
    "DuckDB": duckdb_release,
}


Trials = dict[str, list[Timed[Any]]]


def describe(trials: list[Timed[Any]]) -> str:
    """The median on the clock, its range, and the median of CPU seconds."""
    wall = [trial.wall_seconds for trial in trials]
    cpu = statistics.median(trial.cpu_seconds for trial in trials)
    return f"{statistics.median(wall):.2f} ({min(wall):.2f}–{max(wall):.2f}), {cpu:.1f} CPU"


def print_times(work: str, trials: Trials) -> None:
    """Each one's times, and how many times faster leakbound is than the fastest other."""
    ours, *others = (statistics.median(t.wall_seconds for t in own) for own in trials.values())
    cells = [describe(trials[name]) if name in trials else "" for name in ("leakbound", *COUNTERS)]
    print_row(work, *cells, f"{min(others) / ours:.1f}×" if others else "")


def compare_counts(
    work: str,
    table: Path,
    repeats: int,
    counters: dict[str, list[Callable[[Path], Counts]]],
    flags: list[str],
) -> None:
    """Takes turns, so that a slow spell of the machine falls on all alike."""
    output = table.with_name("counts.csv")
    seconds: Trials = {name: [] for name in ("leakbound", *counters)}
    for _ in range(repeats):
        seconds["leakbound"].append(run("count", table, *flags, "-o", output))
        with output.open(newline="", encoding="utf-8") as file:
            counts = {(sex, job): int(rows) for sex, job, rows in list(csv.reader(file))[1:]}
        for name, ways in counters.items():
            trials = [timed(partial(way, table)) for way in ways]
            if any(trial.result != counts for trial in trials):
                raise SystemExit(f"{name} and leakbound count {table} differently")
            seconds[name].append(min(trials, key=lambda trial: trial.wall_seconds))
    print_times(work, seconds)


def likeliest_cells(mechanism: Path) -> Recoding:
    """The deterministic recoding nearest to a mechanism, whose output is about as long."""
    spec = json.loads(mechanism.read_text(encoding="utf-8"))
    chosen = {
        row["input"][0]: spec["outputs"][max(zip(row["weights"], row["outputs"], strict=True))[1]]
        for row in spec["kernel"]
    }
    return {
        name: {job: cells[i] for job, cells in chosen.items()}
        for i, name in enumerate(spec["columns"])
    }


def count_lines(path: Path) -> int:
    """The header is one of them."""
    with path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b""))


def discard(output: Path, lines: int) -> None:
    """Checks an output's length, and removes it, so that the next run does not pay for that."""
    if count_lines(output) != lines:
        raise SystemExit(f"{output} does not have {lines} lines")
    output.unlink()
    os.sync()


def compare_releases(
    work: str, table: Path, output: Path, options: Namespace, releasers: Releasers, flags: list[str]
) -> None:
    """The others wait for the disk too. Without any, leakbound draws with a key and without."""
    mechanism, key = table.with_name("mechanism.json"), table.with_name("key")
    run("design", table, "--secret", "sex", *flags, "-o", mechanism)
    recoding = likeliest_cells(mechanism)
    ours = partial(run, "release", table, "--mechanism", mechanism, "-o", output)
    works: dict[str, Callable[[], Timed[Any]]] = {"leakbound": ours}
    for name, release in releasers.items():
        works[name] = partial(timed, partial(synced, release, table, recoding, output))
    if not releasers:
        run("key", "-o", key)
        works["keyed"] = partial(ours, "--key", key, "--id", "id")
    rows = count_lines(table)
    seconds: Trials = {name: [] for name in works}
    for _ in range(options.repeats):
        for name, action in works.items():
            seconds[name].append(action())
            discard(output, rows)
    keyed = seconds.pop("keyed", None)
    print_times(work, seconds)
    if keyed:
        print_times("The same, with `--key`", {"leakbound": keyed})


def synced(
    release: Callable[[Path, Recoding, Path], None], table: Path, recoding: Recoding, output: Path
) -> None:
    """Releases, and waits until the file is on the disk, as leakbound always does."""
    release(table, recoding, output)
    with output.open("rb") as file:
        os.fsync(file.fileno())


def main() -> None:
    """Prints one Markdown table of seconds."""
    flags = parser(__doc__)
    flags.add_argument("adult", type=Path)
    flags.add_argument("--rows", type=int, default=10_000_000)
    flags.add_argument("--repeats", type=int, default=5)
    flags.add_argument("--memory", type=Path, default=Path("/dev/shm"), help="a folder in memory")
    options = flags.parse_args()
    shapes: list[tuple[str, Shape, int]] = [
        ("", plain, options.rows),
        (", every cell quoted", quoted, options.rows),
        (", 119 columns", wide, options.rows // 4),
    ]
    print_header("work", "leakbound", *COUNTERS, "against the fastest")
    with (
        tempfile.TemporaryDirectory() as disk,
        tempfile.TemporaryDirectory(dir=options.memory) as memory,
    ):
        table = Path(disk, "table.csv")
        in_memory, on_disk = Path(memory, "released.csv"), Path(disk, "released.csv")
        jobs = ["--useful", "occupation", "--epsilon", "0.1"]
        for name, shape, rows in shapes:
            resample(options.adult, table, rows, shape)
            os.sync()
            columns = ["--columns", ",".join(COUNTED)]
            compare_counts(f"Count{name}", table, options.repeats, COUNTERS, columns)
            compare_releases(
                f"Release{name}, to memory", table, in_memory, options, RELEASERS, jobs
            )
            if shape is plain:
                compare_releases("Release, to disk", table, on_disk, options, RELEASERS, jobs)

        resample(options.adult, table, options.rows, first="income")
        os.sync()
        bins = ["--bins", "income=" + ",".join(map(str, EDGES))]
        cutters: list[Callable[[Path], Counts]] = [
            partial(polars_count_bins, engine) for engine in get_args(Engine)
        ]
        columns = ["--columns", "sex,income", *bins]
        compare_counts(
            "Count incomes in bins", table, options.repeats, {"Polars": cutters}, columns
        )
        incomes = ["--useful", "income", "--epsilon", "0.0001", *bins]
        polars: Releasers = {"Polars": polars_release_bins}
        compare_releases("Release them, to memory", table, in_memory, options, polars, incomes)

        resample(options.adult, table, options.rows, first="id")
        os.sync()
        compare_releases("Release a table with ids, to memory", table, in_memory, options, {}, jobs)


if __name__ == "__main__":
    main()
