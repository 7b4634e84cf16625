"""Compare leakbound with dit at the same bound on I(S;U), and print a Markdown table.

    python3 bench/beside_dit.py FILE     the UCI Adult table, with ARX's column names

Needs bench/requirements.txt. Times are CPU seconds, with the clock's in brackets.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import dit
import numpy as np
from beside import Array, Comparison, Problem
from common import timed
from dit.algorithms import BaseAuxVarOptimizer

CASES = [
    ("sex", "occupation", "hidden", (0.001, 0.01, 0.05)),
    ("race", "occupation", "hidden", (0.001,)),
    ("marital-status", "occupation", "hidden", (0.01,)),
    ("occupation", "race", "hidden", (0.005,)),
    ("sex", "marital-status", "observed", (0.01,)),
]
# dit's default is one hop for each output, and each takes seconds.
HOPS = 5
# Slopes are infinite where a chance is zero, and there SLSQP gives up: take them just inside.
FLOOR = 1e-6
# dit numbers the given variables, then one to condition on, then those that it adds.
S, Y, U = {0}, {1}, {3}


class Funnel(BaseAuxVarOptimizer):  # type: ignore[misc]
    """The most I(Y;U) with I(S;U) at most epsilon, built as dit builds its own optimisers."""

    def __init__(self, joint: Array, epsilon: float, access: str) -> None:
        super().__init__(dit.Distribution.from_ndarray(joint), rvs=[[0], [1]], crvs=[])
        is_hidden = access == "hidden"
        # An optimum needs no more outputs than one for each input and one for the bound.
        outputs = 1 + (joint.shape[1] if is_hidden else joint.size)
        self._construct_auxvars([(Y if is_hidden else S | Y, outputs)])
        leakage, slope = self._mutual_information(S, U), self._mutual_information_grad(S, U)

        # As a share of the bound, so that the optimiser's tolerance suits a small one too.
        def slack(x: Array) -> Any:
            return 1 - leakage(self.construct_joint(x)) / epsilon

        def slack_slope(x: Array) -> Any:
            inside = x.clip(FLOOR)
            return self._construct_joint_vjp(inside, -slope(self.construct_joint(inside)) / epsilon)

        self.constraints = [{"type": "ineq", "fun": slack, "jac": slack_slope}]

    def _jacobian(self, x: Array) -> Any:
        return super()._jacobian(x.clip(FLOOR))

    def _objective(self) -> Callable[[Any, Array], float]:
        kept = self._mutual_information(Y, U)
        return lambda self, x: -kept(self.construct_joint(x))

    def _objective_gradient(self) -> Callable[[Array], Array]:
        slope = self._mutual_information_grad(Y, U)
        return lambda joint: -slope(joint)


def solve(joint: Array, epsilon: float, access: str) -> Array:
    funnel = Funnel(joint, epsilon, access)
    funnel.optimize(niter=HOPS, maxiter=200, rng=np.random.default_rng(1))
    # Axes 2 to 4 are dit's own renumbered copies of the variables.
    masses: Array = funnel.construct_full_joint(funnel._optima).sum(axis=(2, 3, 4))
    assert np.allclose(masses.sum(axis=2), joint), "dit has put the values in another order"
    return masses / np.where(joint > 0, joint, 1)[:, :, np.newaxis]


def main() -> None:
    comparison = Comparison("dit")
    table = comparison.start(__doc__)
    for secret, useful, access, bounds in CASES:
        problem = Problem(table, secret, [useful])
        for epsilon in bounds:
            theirs = timed(partial(solve, problem.joint, epsilon, access))
            bound = f"{epsilon}, {access}"
            comparison.add(problem, bound, theirs, "mi", epsilon, f"--access {access}")
    comparison.finish()


if __name__ == "__main__":
    main()
