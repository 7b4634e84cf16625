"""The measure and the verdict that the comparisons with other packages rest on."""

import importlib

import numpy as np
import pytest
from harness import BINARY, ROOT, run_json

COUNTS = {"f;a": 30, "f;b": 10, "f;c": 20, "m;a": 10, "m;b": 70, "m;c": 40}


@pytest.fixture
def beside(monkeypatch):
    monkeypatch.setenv("LEAKBOUND_BINARY", str(BINARY))
    monkeypatch.syspath_prepend(ROOT / "bench")
    return importlib.import_module("beside")


@pytest.fixture
def problem(beside, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("s;y\n" + "".join(f"{row}\n" * count for row, count in COUNTS.items()))
    return beside.Problem(table, "s", ["y"])


@pytest.mark.parametrize("access", ["hidden", "observed"])
@pytest.mark.parametrize(
    ("utility", "field"), [("information", "information_bits"), ("accuracy", "unchanged")]
)
def test_the_measure_agrees_with_the_command(problem, access, utility, field):
    flags = f"--access {access}"
    kernel = problem.design("lift", 0.2, utility, flags).result
    line = f"design --secret s --useful y --epsilon 0.2 --utility {utility} {flags} -o m.json"
    found = run_json(line, problem.table)
    assert problem.utility(kernel, utility) == pytest.approx(found[field])
    for criterion in ("lift", "max-lift", "l1", "weighted-l1", "mi"):
        assert problem.leakage(kernel, criterion) == pytest.approx(found["leakage"][criterion])


def test_only_a_peer_that_keeps_more_within_its_leakage_fails_the_run(beside, problem):
    comparison = beside.Comparison("peer")
    unprotected = beside.Timed(np.array([np.eye(3)] * 2), 0, 0)
    comparison.add(problem, "", unprotected, "lift", 0.1)
    comparison.finish()

    # Reading the secret keeps more than leakbound can without it.
    comparison.add(
        problem, "", problem.design("lift", 0.1, "information", "--access observed"), "lift", 0.1
    )
    with pytest.raises(SystemExit, match="keeps less than peer"):
        comparison.finish()
