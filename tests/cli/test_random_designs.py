"""A few of the seeded random designs, and proof that their driver sees a false claim."""

import json

import pytest
import random_designs
from harness import DENOMINATOR, read_json, write_json
from random_designs import run_seed
from random_problems import CRITERIA, METHOD_CRITERIA, draw_case

SEEDS = range(60)


def faults(seed):
    return [fault for record in run_seed(seed) for fault in record["faults"]]


# With given columns an input can lower a row of the proof's program. These two seeds show it.
@pytest.mark.parametrize("seed", [*SEEDS, 961, 1537])
def test_no_claim_is_refuted(seed):
    assert faults(seed) == []


def test_the_seeds_cover_every_kind_of_problem():
    cases = [draw_case(seed) for seed in SEEDS]
    problems = [problem for case in cases for problem in case.problems]
    kinds = {(problem.criterion, problem.utility) for problem in problems}
    assert len(kinds) == 2 * len(CRITERIA)
    assert len({problem.method for problem in problems}) > len(METHOD_CRITERIA) / 2
    assert {problem.access for problem in problems} == {"hidden", "observed"}
    assert any(case.has_keep for case in cases)
    assert any(case.has_target for case in cases)
    assert any(case.has_given for case in cases)
    assert any(case.separately for case in cases)
    assert any(case.earlier_noise for case in cases)
    assert any("--max-outputs" in "".join(problem.demands) for problem in problems)


def lower_the_bound(done, path):
    """To just what was kept, so that only another mechanism can refute it."""
    result = json.loads(done.stdout)
    done.stdout = json.dumps(result | {"upper_bound_bits": result["information_bits"]})


def raise_the_least_loss(done, path):
    result = json.loads(done.stdout)
    if "loss" in result:
        done.stdout = json.dumps(result | {"loss_lower_bound": result["loss"] + 1e-7})


def shift_a_weight(done, path):
    mechanism = read_json(path)
    for row in mechanism["kernel"]:
        if len(row["weights"]) > 1 and row["weights"][0] > DENOMINATOR // 10**6:
            row["weights"][0] -= DENOMINATOR // 10**6
            row["weights"][1] += DENOMINATOR // 10**6
    write_json(path, mechanism)


def crash(done, path):
    done.returncode = -11


def refuse(done, path):
    done.returncode, done.stderr = 2, "leakbound: no mechanism meets lift"


@pytest.mark.parametrize(
    ("plant", "sign"),
    [
        (lower_the_bound, "reachable: "),
        (raise_the_least_loss, "reachable: a loss"),
        (shift_a_weight, "bound: it leaks"),
        (crash, "exit -11"),
        (refuse, "exit 2"),
    ],
)
def test_a_planted_fault_is_seen(monkeypatch, plant, sign):
    honest = random_designs.command

    def faulty(*words):
        done, seconds = honest(*words)
        if words[0] == "design" and done.returncode == 0:
            plant(done, words[-1].removeprefix("--output="))
        return done, seconds

    monkeypatch.setattr(random_designs, "command", faulty)
    assert any(fault.startswith(sign) for seed in SEEDS for fault in faults(seed))
