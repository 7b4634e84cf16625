"""Runs the built command, and reads what it writes."""

import csv
import json
import os
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
BINARY = Path(os.environ.get("LEAKBOUND_BINARY", ROOT / "build/bin/leakbound")).resolve()
ADULT = SHARED / "data/adult.csv"
DENOMINATOR = 2**52

# Relative to the folder that each test runs in.
STAFF = "examples/staff.csv"
SEX_BY_JOB = f"{STAFF} --secret sex --useful job"
PROBLEM = f"{SEX_BY_JOB} --epsilon 0.1"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the folder ../shared is absent")


def words(line, *more):
    return [BINARY, *shlex.split(line), *more]


def run(line, *more, status=0, **options):
    """Runs `line`, split as a shell would, then `more` as it is. Asserts the exit status."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    result = subprocess.run(words(line, *more), encoding="utf-8", timeout=900, **options)
    assert result.returncode in (status if isinstance(status, tuple) else [status]), result.stderr
    return result


def run_json(line, *more, status=0):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(run(line, *more, "--json", status=status).stdout, parse_constant=refuse)


def check_separately(table, mechanism="m.json", sep=";"):
    """What the shared checker finds, in exact arithmetic. Asserts that the bound holds."""
    checker = [sys.executable, SHARED / "check-mechanism", table, mechanism, "--sep", sep]
    result = subprocess.run(checker, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


def files():
    """The name and bytes of everything in the test's folder, hidden files too."""
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused(line, *parts, status=2, **options):
    """One line on stderr holds all the `parts`, and no file has changed."""
    before = files()
    result = run(line, status=status, **options)
    assert not result.stdout
    assert result.stderr.startswith("leakbound: ")
    assert result.stderr.count("\n") == 1, result.stderr
    for part in parts:
        assert part in result.stderr
    assert files() == before


def write_table(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_rows(rows, path="t.csv"):
    """`rows` are dictionaries, as read_table gives them."""
    write_table(path, [rows[0].keys(), *(row.values() for row in rows)])


def write_staff(columns, keep=lambda row: True, more=()):
    """Writes t.csv: some columns and rows of the example table, then `more` rows."""
    rows = [[row[name] for name in columns] for row in read_table(STAFF) if keep(row)]
    write_table("t.csv", [columns, *rows, *more])


def read_table(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def write_json(path, value):
    Path(path).write_text(json.dumps(value), encoding="utf-8")


def joint_with_output(table, mechanism, column):
    """{released cells: {value of `column`: exact expected number of rows}}"""
    kernel = {tuple(row["input"]): row for row in mechanism["kernel"]}
    people = Counter(
        (tuple(row[name] for name in mechanism["reads"]), row[column]) for row in read_table(table)
    )
    joint = defaultdict(Counter)
    for (read, value), number in people.items():
        for index, weight in zip(kernel[read]["outputs"], kernel[read]["weights"], strict=True):
            joint[tuple(mechanism["outputs"][index])][value] += Fraction(
                number * weight, DENOMINATOR
            )
    return joint


def posteriors(table, mechanism, column, value):
    """The exact chance that `column` is `value`, after each output."""
    joint = joint_with_output(table, mechanism, column)
    return [rows[value] / rows.total() for rows in joint.values()]


def coin_mechanism(epsilon=0.7):
    """Has only the fields that every tool writes. It keeps y, a or b, three times in four."""
    weights = [3 * DENOMINATOR // 4, DENOMINATOR // 4]
    return {
        "format": "leakbound-mechanism",
        "version": 1,
        "secret": ["s"],
        "useful": ["y"],
        "keep": [],
        "target": [],
        "criterion": {"name": "lift", "epsilon": epsilon},
        "reads": ["y"],
        "columns": ["y"],
        "outputs": [["a"], ["b"]],
        "kernel": [
            {"input": ["a"], "outputs": [0, 1], "weights": weights},
            {"input": ["b"], "outputs": [1, 0], "weights": weights},
        ],
    }
