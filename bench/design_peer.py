"""Time small designs beside listing every vertex in NumPy and solving with SciPy's HiGHS.

    python3 bench/design_peer.py adult.csv

The table is UCI Adult, with ARX's column names. Both sides are whole processes that start from the
same file of counts, and they take turns. Only `leakbound design` also certifies its mechanism and
syncs it to disk. The benchmark stops unless both reach the same optimum.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from common import Run, parser, print_header, print_row, run

PEER = (sys.executable, Path(__file__).with_name("vertex_listing.py"))
PROBLEMS = [
    ("marital-status", "occupation", 0.1),
    ("workclass", "occupation", 0.5),
    ("race", "education", 0.1),
    ("sex", "occupation", 0.1),
]
OUR_RUNS_PER_TURN = 10
# The gap, in bits, within which the command calls a design optimal.
SAME_OPTIMUM = 1e-6


def take_turns(
    counts: Path, secret: str, useful: str, epsilon: float, turns: int
) -> tuple[list[Run], list[Run]]:
    """Our runs and the peer's."""
    problem = ["--secret", secret, "--useful", useful, "--epsilon", epsilon]
    files = [counts, "--weight", "count", "-o", counts.with_name("mechanism.json")]
    ours: list[Run] = []
    peers: list[Run] = []
    for _ in range(turns):
        peers.append(run(counts, *problem, program=PEER))
        ours += [run("design", *files, *problem) for _ in range(OUR_RUNS_PER_TURN)]
    optimum = peers[0].result["information_bits"]
    for result in (each.result for each in ours):
        kept, most = result["information_bits"], result["upper_bound_bits"]
        if result["status"] != "optimal" or abs(kept - optimum) > SAME_OPTIMUM:
            raise SystemExit(f"The peer keeps {optimum} bits; we keep {kept} of at most {most}.")
    return ours, peers


def main() -> None:
    """Prints one row for each problem."""
    options = parser(__doc__)
    options.add_argument("file", type=Path)
    options.add_argument("--turns", type=int, default=9, help="runs of the peer on each problem")
    arguments = options.parse_args()
    # These would hold the peer's BLAS to another processor's kernels.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    # Its matrices are too small to share out, and idle threads of OpenBLAS spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"

    problem = ["secret", "useful", "ε", "vertices", "kept (bits)"]
    times = ["leakbound (ms)", "peer (ms)", "ratio", "peer without imports (ms)", "ratio"]
    print_header(*problem, *times)
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts.csv")
        for secret, useful, epsilon in PROBLEMS:
            run("count", arguments.file, "--columns", f"{secret},{useful}", "-o", counts)
            ours, peers = take_turns(counts, secret, useful, epsilon, arguments.turns)
            seconds = statistics.median(each.wall_seconds for each in ours)
            whole = statistics.median(each.wall_seconds for each in peers)
            inner = statistics.median(each.result["seconds"] for each in peers)
            cells = [secret, useful, epsilon, f"{peers[0].result['vertices']:,}"]
            cells += [f"{ours[0].result['information_bits']:.4f}", f"{1e3 * seconds:.1f}"]
            for peer in (whole, inner):
                cells += [
                    f"{1e3 * peer:.0f}",
                    f"{peer / seconds:.{0 if peer > 10 * seconds else 1}f}×",
                ]
            print_row(*cells)


if __name__ == "__main__":
    main()
