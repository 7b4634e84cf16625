"""Runs seeded random designs, and tries to refute what each one claims.

    random_designs.py 0 2500 --log designs.jsonl

Each seed is one table and four related problems. Every mechanism is measured by
recompute.py, and also by ../shared/check-mechanism where that is present and knows the bound. It
then counts as a reachable value for every problem of its table whose demands it is measured to
meet, and so does the table itself.
"""

import argparse
import contextlib
import functools
import io
import json
import re
import resource
import runpy
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

from harness import BINARY, DENOMINATOR, SHARED, read_json, write_json
from random_problems import Problem, cells, draw_case, flags, roles, should_close, write_case
from recompute import count_rows, recompute

HANG_CPU_SECONDS = 300
# The rounding of a sum of logarithms, in the checker and in the command.
ROUNDING = 1e-9
# The other methods assume nothing about the table.
METHOD_REFUSAL = re.compile(r"method (singular-vector|linear-program) needs ")
SURVEY = "--survey-weight=w"
CONFLICT = re.compile(r"no mechanism (meets|was found)")


def command(*words):
    """The finished process, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    limited = ["prlimit", f"--cpu={HANG_CPU_SECONDS}", BINARY, *words, "--json"]
    try:
        done = subprocess.run(limited, capture_output=True, text=True, timeout=3600)
    except subprocess.TimeoutExpired:
        done = subprocess.CompletedProcess(limited, -1, "", "it never ended")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@functools.cache
def checker():
    return runpy.run_path(str(SHARED / "check-mechanism"))["main"]


def recomputed(case, mechanism, weights=("n",)):
    # The bounds are those that were asked for, whatever the file says of them.
    mechanism = mechanism | {"given": ["k"] * case.has_given, "separately": case.separately}
    earlier = [] if case.earlier_noise is None else [read_json("earlier.json")]
    return recompute(count_rows("table.csv", weights), mechanism, earlier)


def measure(case, path):
    mechanism = read_json(path)
    measured = recomputed(case, mechanism)
    is_plain = not case.has_several_bounds and mechanism["criterion"]["name"] != "parity"
    if SHARED.is_dir() and is_plain:
        with (
            mock.patch.object(sys, "argv", ["check-mechanism", "table.csv", "--weight=n", path]),
            contextlib.redirect_stdout(io.StringIO()) as printed,
        ):
            checker()()
        second_opinion = json.loads(printed.getvalue())
        assert abs(second_opinion["information_bits"] - measured["information_bits"]) < ROUNDING
        measured["holds"] &= second_opinion["holds"]
    return measured


class Witness:
    """A mechanism, and what it is measured to do."""

    def __init__(self, case, problem, path):
        self.case, self.problem = case, problem
        self.measured = measure(case, path)
        self.mechanism = read_json(path)
        kernel = {tuple(row["input"]): row for row in self.mechanism["kernel"]}
        self.outputs, self.moved, self.loss = defaultdict(set), Counter(), 0.0
        total = sum(case.counts.values()) * DENOMINATOR
        for key, count in case.counts.items():
            row = kernel[tuple(cells(key)[name] for name in self.mechanism["reads"])]
            for index, weight in zip(row["outputs"], row["weights"], strict=True):
                kept = key[0] if case.has_keep else None
                self.outputs[kept].add(index)
                if problem.utility == "accuracy":
                    to = int(self.mechanism["outputs"][index][0][1:])
                    self.add_move(kept, key[2], to, count * weight / total)

    def add_move(self, kept, source, to, share):
        self.moved[kept, source] -= share
        self.moved[kept, to] += share
        if source != to:
            costs = self.case.costs
            self.loss += share * (costs.get((source, to), float("inf")) if costs else 1)

    @functools.cached_property
    def weighted(self):
        return recomputed(self.case, self.mechanism, ("n", "w"))

    def is_within(self, problem):
        own = self.problem
        is_tighter = (
            own.criterion == problem.criterion and ROUNDING < own.epsilon <= problem.epsilon
        )
        needs_weighing = SURVEY in problem.demands and not (is_tighter and SURVEY in own.demands)
        if needs_weighing and not self.is_small(self.weighted["leakage"], problem):
            return False
        return is_tighter or self.is_small(self.measured["leakage"], problem)

    def is_small(self, leakage, problem):
        own = self.problem
        if problem.criterion == "alpha-lift" != own.criterion and self.case.alpha != 2:
            return float(leakage["max-lift"]) + 1e-14 <= problem.epsilon
        # Small counts leave no room between independence and a rounding of it.
        if sum(self.case.counts.values()) < 300 and float(leakage["l1"]) < 1e-14:
            return float(leakage["lift"]) < 1e-13
        return float(leakage[problem.criterion]) * (1 + 1e-12) + 1e-14 <= problem.epsilon

    def meets(self, problem):
        """Whether this is among the mechanisms that the bound for `problem` speaks of."""
        demands = dict(demand.partition("=")[::2] for demand in problem.demands)
        if problem.criterion == "weighted-l1" and any(
            len(outputs) > int(demands.get("--max-outputs", len(self.case.values("useful", kept))))
            for kept, outputs in self.outputs.items()
        ):
            return False
        if sum(map(len, self.outputs.values())) > int(demands.get("--max-outputs", 10**9)):
            return False
        return (
            self.is_within(problem)
            and "--priority" not in demands
            and (problem.access == "observed" or self.problem.access == "hidden")
            and (problem.utility == "information" or self.problem.utility == "accuracy")
            and ("--keep-distribution" not in demands or self.shift() < 1e-15)
        )

    def utility(self, problem):
        return -self.loss if problem.utility == "accuracy" else self.measured["information_bits"]

    def shift(self):
        return max(map(abs, self.moved.values()))


def unchanged_table(case):
    reads = ["k"] * case.has_keep + ["y"]
    values = sorted({cells(key)["y"] for key in case.counts})
    inputs = sorted({tuple(cells(key)[name] for name in reads) for key in case.counts})
    mechanism = {"format": "leakbound-mechanism", "version": 1, **roles(case)}
    mechanism |= {"criterion": {"name": "l1", "epsilon": 2}, "reads": reads, "columns": ["y"]}
    mechanism["outputs"] = [[value] for value in values]
    mechanism["kernel"] = [
        {"input": read, "outputs": [values.index(read[-1])], "weights": [DENOMINATOR]}
        for read in inputs
    ]
    write_json("unchanged.json", mechanism)
    return Witness(case, Problem("l1", 2, "hidden", "accuracy"), "unchanged.json")


def faults_of_design(problem, result, own, rivals):
    """Yields each claim in `result` that is false."""
    criterion, bits = own.mechanism["criterion"], own.measured["information_bits"]
    if (criterion["name"], criterion["epsilon"]) != (problem.criterion, problem.epsilon):
        yield f"bound: the file claims {criterion}"
    if not own.measured["holds"]:
        yield f"bound: it leaks {own.measured['leakage'][problem.criterion]}"
    if SURVEY in problem.demands and not own.weighted["holds"]:
        yield f"bound: the weighted rows leak {own.weighted['leakage'][problem.criterion]}"
    if abs(bits - result["information_bits"]) > ROUNDING:
        yield f"utility: it keeps {bits} bits, not {result['information_bits']}"
    gap, unit = result["upper_bound_bits"] - bits, 1
    if problem.utility == "accuracy":
        unit = max([1, *(own.case.costs or {}).values()])
        gap = own.loss - result["loss_lower_bound"]
        if abs(own.loss - result["loss"]) > ROUNDING:
            yield f"utility: it loses {own.loss}, not {result['loss']}"
        if "--keep-distribution" in problem.demands and own.shift() > ROUNDING:
            yield f"distribution: a share moves by {own.shift()}"
        if (least := min(w.loss for w in [own, *rivals])) < result["loss_lower_bound"] - ROUNDING:
            yield f"reachable: a loss of {least}, below the bound of {result['loss_lower_bound']}"
    most = max(witness.measured["information_bits"] for witness in [own, *rivals])
    if most > result["upper_bound_bits"] + ROUNDING:
        yield f"reachable: {most} bits, above the bound of {result['upper_bound_bits']}"
    if result["status"] == "optimal" and gap > 1e-6 * unit + ROUNDING:
        yield f"status: optimal with a gap of {gap}"


def silence_holds(case, problem):
    """Whether the earlier release leaves room for a mechanism of one output."""
    criterion = {"name": problem.criterion, "epsilon": problem.epsilon, "alpha": case.alpha}
    silence = {**roles(case), "criterion": criterion, "reads": [], "outputs": [["u"]]}
    silence["kernel"] = [{"input": [], "outputs": [0], "weights": [DENOMINATOR]}]
    weightings = [("n",), ("n", "w")] if SURVEY in problem.demands else [("n",)]
    return all(recomputed(case, silence, weights)["holds"] for weights in weightings)


def is_right_refusal(case, problem, done, rivals):
    if done.returncode != 2:
        return False
    if problem.method != "optimal":
        return bool(METHOD_REFUSAL.search(done.stderr))
    if "not even one that says nothing" in done.stderr:
        return not silence_holds(case, problem)
    # One output for all meets any bound, unless a demand rules that out.
    values = len(case.values("useful"))
    forbidding = case.costs and len(case.costs) < values * (values - 1)
    can_conflict = problem.utility == "accuracy" and forbidding
    # The rivals are not measured on the populations that the rows could come from.
    for_population = any(flag.startswith("--confidence") for flag in problem.demands)
    return bool(can_conflict and CONFLICT.search(done.stderr) and (for_population or not rivals))


def run_seed(seed):
    """One record for each of the seed's problems. Works in the current folder."""
    case = draw_case(seed)
    write_case(case)
    runs, witnesses = [], [unchanged_table(case)]
    for index, problem in enumerate(case.problems):
        done, seconds = command(*flags(case, problem), f"--output=m{index}.json")
        own = Witness(case, problem, f"m{index}.json") if done.returncode == 0 else None
        runs.append((problem, done, seconds, own))
        witnesses += [own] if own and own.measured["holds"] else []
    records = []
    for problem, done, seconds, own in runs:
        rivals = [w for w in witnesses if w is not own and w.meets(problem)]
        record = {"seed": seed, "command": " ".join(flags(case, problem)), "seconds": seconds}
        record |= {"rivals": len(rivals), "faults": []}
        if own:
            result = json.loads(done.stdout)
            record["outcome"] = result["status"]
            record["faults"] = list(faults_of_design(problem, result, own, rivals))
            record["should_close"] = problem.effort >= 1 and should_close(case, problem)
            best = max(witness.utility(problem) for witness in [own, *rivals])
            bound = -result["loss_lower_bound"] if "loss" in result else result["upper_bound_bits"]
            record["gap"] = bound - own.utility(problem)
            record["shortfall"] = best - own.utility(problem)
        else:
            record |= {"outcome": "refused", "message": done.stderr.strip()}
            if not is_right_refusal(case, problem, done, rivals):
                record["faults"] = [f"exit {done.returncode}: {record['message']}"]
        records.append(record)
    return records


def summary(records):
    outcomes = Counter("FAILED" if record["faults"] else record["outcome"] for record in records)
    closing = [record for record in records if record.get("should_close")]
    gaps = [record["gap"] for record in closing if record["outcome"] != "optimal"]
    slowest = max(records, key=lambda record: record["seconds"])
    return (
        f"{len(records)} designs in {sum(record['seconds'] for record in records):.0f} CPU "
        f"seconds: {', '.join(f'{n} {name}' for name, n in outcomes.most_common())}\n"
        f"{sum(record['rivals'] > 0 for record in records)} were tested against another mechanism\n"
        f"{len(gaps)} of {len(closing)} gaps that should close stayed open, "
        f"{sum(gap > 1e-3 for gap in gaps)} by more than 1e-3; "
        f"in {sum(record['shortfall'] > 1e-3 for record in closing)} a rival did that much better\n"
        f"slowest, {slowest['seconds']:.1f} s: seed {slowest['seed']}: {slowest['command']}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("end", type=int, help="one past the last seed")
    parser.add_argument("--log", type=Path, help="a line per seed; those in it are not run again")
    parser.add_argument("--folder", type=Path, help="keeps the last seed's files here")
    args = parser.parse_args()
    lines = args.log.read_text().splitlines() if args.log and args.log.exists() else []
    finished = {records[0]["seed"]: records for records in map(json.loads, lines)}
    seeds = range(args.first, args.end)
    for seed in seeds:
        if seed not in finished:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(args.folder or folder):
                finished[seed] = run_seed(seed)
            if args.log:
                with args.log.open("a") as log:
                    print(json.dumps(finished[seed]), file=log)
        for record in finished[seed]:
            for fault in record["faults"]:
                print(f"seed {seed}: {fault}\n    {record['command']}", flush=True)
    records = [record for seed in seeds for record in finished[seed]]
    print(summary(records))
    return int(any(record["faults"] for record in records))


if __name__ == "__main__":
    sys.exit(main())
