"""Compare `leakbound curve` with separate designs, and print a Markdown table.

    python3 bench/curve.py FILE            problems on the UCI Adult table, with ARX's column names
    python3 bench/curve.py FILE --every 4  design at every fourth point, and scale the time up

Times are CPU seconds of the whole commands, on one thread. The table is counted beforehand.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from common import adult_parser, print_header, print_row, run

HEADER = ["secret", "useful", "flags", "curve (s)", "designs (s)", "most lost", "widest gap"]
PROBLEMS = [
    ("marital-status", "occupation", ""),
    ("marital-status", "occupation", "--criterion chi2"),
    ("race", "education", "--access observed --criterion ldp"),
    ("race", "education,occupation", ""),
    ("race", "education,occupation", "--criterion mi"),
    ("race", "education,occupation", "--utility accuracy"),
    ("race", "age,education,occupation", "--criterion l1"),
    ("sex", "age,race,marital-status,education,native-country,workclass,occupation", ""),
]


def utility_and_bound(result: dict[str, Any]) -> tuple[float, float]:
    """In bits, or as the share of cells that stay."""
    if "loss" in result:
        return 1 - result["loss"], 1 - result["loss_lower_bound"]
    return result["information_bits"], result["upper_bound_bits"]


def widest_gap(results: Sequence[dict[str, Any]]) -> str:
    if all(result["status"] == "optimal" for result in results):
        return "optimal"
    return f"{max(1 - kept / most for kept, most in map(utility_and_bound, results)):.2%}"


def measure(problem: Sequence[str | Path], every: int, folder: Path) -> list[str]:
    whole = run("curve", *problem, "--threads", 1)
    curve = whole.result
    points = curve["points"][every // 2 :: every]
    design_at = ["design", *problem, "--threads", 1, "-o", folder / "m.json", "--epsilon"]
    runs = [run(*design_at, point["epsilon"]) for point in points]
    seconds = sum(each.cpu_seconds for each in runs) * len(curve["points"]) / len(points)
    designs = [each.result for each in runs]
    lost = max(
        1 - utility_and_bound(point)[0] / utility_and_bound(design)[0]
        for point, design in zip(points, designs, strict=True)
    )
    return [
        f"{whole.cpu_seconds:.2f}",
        f"{seconds:.2f}",
        "none" if lost < 1e-7 else f"{lost:.4%}",
        f"{widest_gap(points)} ({widest_gap(designs)})",
    ]


def main() -> None:
    parser = adult_parser(__doc__)
    parser.add_argument("--every", type=int, default=1)
    arguments = parser.parse_args()

    print_header(*HEADER)
    with tempfile.TemporaryDirectory() as name:
        counts = Path(name, "counts.csv")
        for secret, useful, flags in PROBLEMS:
            run("count", arguments.file, "--columns", f"{secret},{useful}", "-o", counts)
            roles = ["--weight", "count", "--secret", secret, "--useful", useful, *flags.split()]
            figures = measure([counts, *roles], arguments.every, Path(name))
            print_row(secret, useful, f"`{flags}`" if flags else "", *figures)


if __name__ == "__main__":
    main()
