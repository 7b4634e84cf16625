"""Compare leakbound with AIF360's OptimPreproc at the same bound, and print a Markdown table.

    python3 bench/beside_aif360.py FILE     the UCI Adult table, with ARX's column names

Needs bench/requirements.txt. Times are CPU seconds, with the clock's in brackets.
"""

import contextlib
import io
import logging
import warnings
from functools import partial

import numpy as np
import pandas as pd
from aif360.algorithms.preprocessing import OptimPreproc
from aif360.algorithms.preprocessing.optim_preproc_helpers.opt_tools import OptTools
from aif360.datasets import StructuredDataset
from beside import Array, Comparison, Problem
from common import Timed, timed

CASES = [
    ("sex", "salary-class", (0.01, 0.1)),
    ("sex", "occupation", (0.01, 0.1)),
    ("salary-class", "education", (0.01, 0.05)),
]
HALVINGS = 20


def fit(dataset: StructuredDataset, gap: float, cap: float) -> Array | None:
    """The kernel that changes no label with a chance above `cap`, if it keeps the distribution."""
    options = {
        "distortion_fun": lambda old, new: float(old != new),
        "clist": [1],
        "dlist": [cap],
        "epsilon": gap,
    }
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            found = OptimPreproc(OptTools, options).fit(dataset).OpT
    except RuntimeError:  # Nothing meets both bounds.
        return None
    if found.optimum > 1e-8:
        return None
    rows = found.dfP.sort_index().sort_index(axis=1).to_numpy().clip(0)
    kernel: Array = rows / rows.sum(axis=1, keepdims=True)
    return kernel.reshape(-1, rows.shape[1], rows.shape[1])


def best_fit(problem: Problem, gap: float) -> Timed[Array]:
    """It caps changes and does not minimise them, so search for the cap. One fit is timed."""
    frame = pd.DataFrame({"secret": problem.secret_of_row, "label": problem.value_of_row})
    dataset = StructuredDataset(frame, ["label"], ["secret"])
    fits, too_low, enough = [], 0.0, 1.0
    for _ in range(HALVINGS):
        cap = (too_low + enough) / 2
        spent = timed(partial(fit, dataset, gap, cap))
        if spent.result is None:
            too_low = cap
        else:
            enough = cap
            fits.append(Timed(spent.result, spent.wall_seconds, spent.cpu_seconds))
    return max(fits, key=lambda each: problem.utility(each.result, "accuracy"))


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    comparison = Comparison("AIF360", utility="accuracy")
    table = comparison.start(__doc__)
    for secret, useful, gaps in CASES:
        problem = Problem(table, secret, [useful])
        for gap in gaps:
            # With two secret values, weighted-l1 is 2 P(s) P(s') |P(u|s) - P(u|s')|.
            epsilon = 2 * float(np.prod(problem.joint.sum(axis=1))) * gap
            flags = "--access observed --keep-distribution"
            comparison.add(problem, str(gap), best_fit(problem, gap), "weighted-l1", epsilon, flags)
    comparison.finish()


if __name__ == "__main__":
    main()
