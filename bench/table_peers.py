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
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from common import parser, print_header, print_row, run, timed
from large_tables import SEPARATOR, Shape, plain, quoted, resample, wide

COUNTED = ["sex", "occupation"]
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
RELEASERS = {"Polars": polars_release, "pyarrow": arrow_release, "DuckDB": duckdb_release}


def print_times(work: str, seconds: dict[str, list[float]]) -> None:
    """The medians, and how many times faster leakbound is than the fastest other."""
    ours, *others = (statistics.median(times) for times in seconds.values())
    print_row(work, *(f"{time:.2f}" for time in (ours, *others)), f"{min(others) / ours:.1f}×")


def compare_counts(work: str, table: Path, repeats: int) -> None:
    """Takes turns, so that a slow spell of the machine falls on all alike."""
    output = table.with_name("counts.csv")
    seconds: dict[str, list[float]] = {name: [] for name in ("leakbound", *COUNTERS)}
    for _ in range(repeats):
        ours = run("count", table, "--columns", ",".join(COUNTED), "-o", output)
        seconds["leakbound"].append(ours.wall_seconds)
        with output.open(newline="", encoding="utf-8") as file:
            counts = {(r["sex"], r["occupation"]): int(r["count"]) for r in csv.DictReader(file)}
        for name, ways in COUNTERS.items():
            trials = [timed(partial(way, table)) for way in ways]
            if any(trial.result != counts for trial in trials):
                raise SystemExit(f"{name} and leakbound count {table} differently")
            seconds[name].append(min(trial.wall_seconds for trial in trials))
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


def discard(output: Path, rows: int) -> None:
    """Checks an output's length, and removes it, so that the next run does not pay for that."""
    with output.open("rb") as file:
        lines = sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b""))
    if lines != rows + 1:
        raise SystemExit(f"{output} has {lines} lines, and not {rows + 1}")
    output.unlink()
    os.sync()


def sync(path: Path) -> None:
    """Waits until the file is on the disk, as leakbound always does."""
    with path.open("rb") as file:
        os.fsync(file.fileno())


def compare_releases(
    work: str, table: Path, rows: int, output: Path, repeats: int, on_disk: bool = False
) -> None:
    """On a disk, the others are shown both with and without waiting for it."""
    mechanism = table.with_name("mechanism.json")
    problem = ["--secret", "sex", "--useful", "occupation", "--epsilon", "0.1"]
    run("design", table, *problem, "-o", mechanism)
    recoding = likeliest_cells(mechanism)
    written: dict[str, list[float]] = {name: [] for name in ("leakbound", *RELEASERS)}
    synced = {name: [] if name in RELEASERS else times for name, times in written.items()}
    for _ in range(repeats):
        ours = run("release", table, "--mechanism", mechanism, "-o", output)
        written["leakbound"].append(ours.wall_seconds)
        discard(output, rows)
        for name, release in RELEASERS.items():
            written[name].append(timed(partial(release, table, recoding, output)).wall_seconds)
            synced[name].append(written[name][-1] + timed(partial(sync, output)).wall_seconds)
            discard(output, rows)
    print_times(work, synced)
    if on_disk:
        print_times("The same, the others not waiting for the disk", written)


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
        for name, shape, rows in shapes:
            resample(options.adult, table, rows, shape)
            sync(table)
            compare_counts(f"Count{name}", table, options.repeats)
            in_memory, on_disk = Path(memory, "released.csv"), Path(disk, "released.csv")
            compare_releases(f"Release{name}, to memory", table, rows, in_memory, options.repeats)
            if shape is plain:
                compare_releases("Release, to disk", table, rows, on_disk, options.repeats, True)


if __name__ == "__main__":
    main()
