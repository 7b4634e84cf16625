"""What the comparisons with other packages share: one measure, and leakbound's side of a row.

Neither side's own figures are used. Both hand over a kernel, which is measured here in NumPy.
"""

import json
import math
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import Timed, adult_parser, print_header, print_row, read_adult, run
from numpy.typing import NDArray

Array = NDArray[np.float64]
# The gap that leakbound allows a result that it calls optimal.
TIE = 1e-6


class Problem:
    """One secret column of Adult against some useful ones. A kernel is P(u|s,y), in that order."""

    def __init__(self, table: Path, secret: str, useful: Sequence[str]) -> None:
        self.table, self.secret, self.useful = table, secret, list(useful)
        self.rows = read_adult(table)
        secrets = [row[secret] for row in self.rows]
        values = [tuple(row[name] for name in useful) for row in self.rows]
        self.secrets = {cell: s for s, cell in enumerate(sorted(set(secrets)))}
        self.values = {cells: y for y, cells in enumerate(sorted(set(values)))}
        self.secret_of_row = np.array([self.secrets[cell] for cell in secrets])
        self.value_of_row = np.array([self.values[cells] for cells in values])
        self.joint = np.zeros((len(self.secrets), len(self.values)))
        np.add.at(self.joint, (self.secret_of_row, self.value_of_row), 1 / len(self.rows))

    def leakage(self, kernel: Array, criterion: str) -> float:
        masses = np.einsum("sy,syu->su", self.joint, kernel)
        masses = masses[:, masses.sum(axis=0) > 0]
        if criterion == "mi":
            return information(masses)
        prior, outputs = self.joint.sum(axis=1, keepdims=True), masses.sum(axis=0)
        distances = abs(masses / outputs - prior).sum(axis=0)
        with np.errstate(divide="ignore"):
            log_lifts = np.log(masses / outputs / prior)
        by_criterion = {
            "lift": abs(log_lifts),
            "max-lift": log_lifts,
            "l1": distances,
            "weighted-l1": outputs * distances,
        }
        return float(by_criterion[criterion].max())

    def utility(self, kernel: Array, name: str) -> float:
        """I(Y;U) in bits, or for accuracy the share unchanged, where output y is value y."""
        masses = np.einsum("sy,syu->yu", self.joint, kernel)
        return float(masses.trace()) if name == "accuracy" else information(masses)

    def design(self, criterion: str, epsilon: float, utility: str, flags: str) -> Timed[Array]:
        """leakbound's kernel, from a whole process that reads the table and proves the bound."""
        roles = ["--secret", self.secret, "--useful", ",".join(self.useful), "--utility", utility]
        bound = ["--criterion", criterion, "--epsilon", epsilon, *flags.split()]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "mechanism.json")
            spent = run("design", self.table, *roles, *bound, "-o", path)
            mechanism = json.loads(path.read_text(encoding="utf-8"))
        outputs = [*range(len(mechanism["outputs"]))]
        if utility == "accuracy":
            outputs = [self.values[tuple(cells)] for cells in mechanism["outputs"]]
        kernel = np.zeros((*self.joint.shape, max(len(outputs), len(self.values))))
        for row in mechanism["kernel"]:
            cells = dict(zip(mechanism["reads"], row["input"], strict=True))
            s = self.secrets[cells[self.secret]] if self.secret in cells else slice(None)
            y = self.values[tuple(cells[name] for name in self.useful)]
            for output, weight in zip(row["outputs"], row["weights"], strict=True):
                kernel[s, y, outputs[output]] = weight / 2**52
        if self.leakage(kernel, criterion) > epsilon + 1e-9:
            raise SystemExit(f"leakbound exceeds {criterion} {epsilon}")
        return Timed(kernel, spent.wall_seconds, spent.cpu_seconds)


def information(masses: Array) -> float:
    """Between the rows and the columns, in bits."""
    independent = np.outer(masses.sum(axis=1), masses.sum(axis=0))
    held = masses > 0
    return max(0.0, float(masses[held] @ np.log2(masses[held] / independent[held])))


@dataclass
class Comparison:
    """A Markdown table of one peer beside leakbound."""

    peer: str
    utility: str = "information"
    losses: int = 0

    def start(self, description: str | None) -> Path:
        """Reads the command line, prints the header, and returns the table's path."""
        table: Path = adult_parser(description).parse_args().file
        kept = [f"{self.peer} keeps", "leakbound keeps", f"at {self.peer}'s leakage"]
        seconds = [f"{self.peer} (s)", "leakbound (s)"]
        print_header("secret", "useful", "bound", f"{self.peer} leaks", *kept, *seconds)
        return table

    def add(
        self,
        problem: Problem,
        bound: str,
        theirs: Timed[Array],
        criterion: str,
        epsilon: float,
        flags: str = "",
    ) -> None:
        """Runs leakbound at the bound that the peer was given, and at the leakage it reached."""
        reached = problem.leakage(theirs.result, criterion)
        ours = problem.design(criterion, epsilon, self.utility, flags)
        kernels = [theirs.result, ours.result]
        if math.isfinite(reached):
            kernels.append(problem.design(criterion, reached, self.utility, flags).result)
        peer, *own = (problem.utility(kernel, self.utility) for kernel in kernels)
        # A peer that exceeds the bound is to be beaten at its own leakage alone.
        rivals = own[1:] if reached > epsilon else own
        self.losses += any(kept < peer - TIE for kept in rivals)

        form = "{:.3%}" if self.utility == "accuracy" else "{:.4f}"
        shown = [*map(form.format, (peer, *own)), ""][:3]
        leaks = f"{reached / epsilon:.2f} ε" if math.isfinite(reached) else "∞"
        times = (f"{side.cpu_seconds:.3f} ({side.wall_seconds:.3f})" for side in (theirs, ours))
        print_row(problem.secret, ", ".join(problem.useful), bound, leaks, *shown, *times)

    def finish(self) -> None:
        """Exits with 1 if leakbound ever kept less."""
        if self.losses:
            raise SystemExit(f"leakbound keeps less than {self.peer} in {self.losses} of the rows")
