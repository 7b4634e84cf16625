"""What the benchmarks share: running the command, timing, and printing Markdown tables.

The command is build/bin/leakbound, unless LEAKBOUND_BINARY names another.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

ROOT = Path(__file__).resolve().parent.parent
COMMAND = Path(os.environ.get("LEAKBOUND_BINARY", ROOT / "build/bin/leakbound"))

Result = TypeVar("Result")


@dataclass(frozen=True)
class Timed(Generic[Result]):
    """A result, with the time that it took on the clock and on all processors."""

    result: Result
    wall_seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Run(Timed[dict[str, Any]]):
    """A whole process. Its peak resident memory never reads below that of its parent."""

    peak_mb: float


def timed(action: Callable[[], Result]) -> Timed[Result]:
    """Calls `action` once, in this process."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = action()
    return Timed(result, time.perf_counter() - wall, time.process_time() - cpu)


def run(
    *words: object, program: Sequence[object] = (COMMAND,), statuses: Container[int] = (0,)
) -> Run:
    """Runs the command with --json. An exit status outside `statuses` ends the benchmark."""
    line = [str(word) for word in (*program, *words, "--json")]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(line, stdout=output, stderr=errors)
        # Popen.wait() would lose the child's own use of time and memory.
        _, status, usage = os.wait4(child.pid, 0)
        wall_seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode not in statuses:
            raise SystemExit(f"{errors.read()}{' '.join(line)}: exit status {child.returncode}")
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Run(json.load(output), wall_seconds, cpu_seconds, usage.ru_maxrss / 1024)


def parser(description: str | None) -> argparse.ArgumentParser:
    """A parser whose help is a script's docstring, as it is written."""
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )


def adult_parser(description: str | None) -> argparse.ArgumentParser:
    """The same, for a script that is given the Adult table as `file`."""
    arguments = parser(description)
    arguments.add_argument("file", type=Path, help="UCI Adult, with ARX's column names")
    return arguments


def read_adult(path: Path) -> list[dict[str, str]]:
    """The rows of UCI Adult as the ARX project saves it, with semicolons."""
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=";"))


def read_uci_adult(path: Path) -> list[dict[str, str]]:
    """The rows of adult.data as UCI publishes it, without the survey weight."""
    names = ["age", "workclass", "fnlwgt", "education", "education-num", "marital-status"]
    names += ["occupation", "relationship", "race", "sex", "capital-gain", "capital-loss"]
    names += ["hours-per-week", "native-country", "income"]
    with path.open(newline="", encoding="utf-8") as file:
        rows = csv.DictReader(file, names, skipinitialspace=True)
        return [{name: row[name] for name in names if name != "fnlwgt"} for row in rows]


def print_row(*cells: object) -> None:
    """One row of a Markdown table, at once, since the next may take minutes."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*titles: object) -> None:
    """The first two lines of a Markdown table."""
    print_row(*titles)
    print("|---" * len(titles) + "|", flush=True)
