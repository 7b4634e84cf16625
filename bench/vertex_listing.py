"""The exact design under a `lift` bound by the published method: the peer of design_peer.py.

It lists every vertex of the polytope of allowed posteriors, then mixes them into the prior at the
least entropy with one linear program.
"""

import argparse
import csv
import json
import time
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.special import entr

Array = NDArray[np.float64]
TOLERANCE = 1e-10


def read_joint(path: Path, secret: str, useful: str) -> Array:
    """P(s, y), from a file of counts."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    s, y = (
        np.unique([row[name] for row in rows], return_inverse=True)[1] for name in (secret, useful)
    )
    joint = np.zeros((s.max() + 1, y.max() + 1))
    joint[s, y] = [float(row["count"]) for row in rows]
    return joint / float(joint.sum())


def vertices_of_size(lifts: Array, size: int, least: float, most: float) -> Iterator[Array]:
    """Batches of the vertices with `size` non-zero entries, where `size` - 1 lifts are at an end.

    Each system is inverted once, for all choices of ends, and all supports go in one batch.
    """
    secrets, values = lifts.shape
    supports = np.array(list(combinations(range(values), size)))
    on_support = lifts[:, supports].transpose(1, 0, 2)
    ends = np.array([(1, *choice) for choice in product((least, most), repeat=size - 1)]).T
    systems = np.ones((len(supports), size, size))
    for tight in combinations(range(secrets), size - 1):
        systems[:, 1:] = on_support[:, list(tight)]
        regular = np.flatnonzero(np.abs(np.linalg.det(systems)) > 1e-14)
        inverses = np.linalg.inv(systems[regular])
        points = (inverses.reshape(-1, size) @ ends).reshape(len(regular), size, ends.shape[1])
        system, choice = np.nonzero((points > TOLERANCE).all(axis=1))
        batch = np.zeros((len(system), values))
        np.put_along_axis(batch, supports[regular[system]], points[system, :, choice], axis=1)
        reached = batch @ lifts.T
        yield batch[((reached > least - TOLERANCE) & (reached < most + TOLERANCE)).all(axis=1)]


def design(joint: Array, epsilon: float) -> tuple[float, int]:
    """The most information about the useful column, in bits, and the number of vertices."""
    prior = joint.sum(axis=0)
    lifts = joint / np.outer(joint.sum(axis=1), prior)
    vertices = np.vstack(
        [
            batch
            for size in range(1, min(joint.shape) + 1)
            for batch in vertices_of_size(lifts, size, np.exp(-epsilon), np.exp(epsilon))
        ]
    )
    # Presolving takes longer than solving, for a program this wide.
    best = linprog(
        entr(vertices).sum(axis=1), A_eq=vertices.T, b_eq=prior, options={"presolve": False}
    )
    if not best.success:
        raise SystemExit(best.message)
    return float((entr(prior).sum() - best.fun) / np.log(2)), len(vertices)


def main() -> None:
    """Prints the optimum, and the time that it took once everything was imported."""
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("counts", type=Path)
    options.add_argument("--secret", required=True)
    options.add_argument("--useful", required=True)
    options.add_argument("--epsilon", type=float, required=True)
    options.add_argument("--json", action="store_true", help="as the command takes it; always on")
    arguments = options.parse_args()

    start = time.perf_counter()
    joint = read_joint(arguments.counts, arguments.secret, arguments.useful)
    bits, vertices = design(joint, arguments.epsilon)
    seconds = time.perf_counter() - start
    print(json.dumps({"information_bits": bits, "vertices": vertices, "seconds": seconds}))


if __name__ == "__main__":
    main()
