"""Compare each published method with the optimum at the same bound, and print a Markdown table.

    python3 bench/methods.py FILE     the UCI Adult table, with ARX's column names

The optimum solves the method's own problem: the same columns, criterion, epsilon and access.
"""

import tempfile
from pathlib import Path
from typing import Any

from common import adult_parser, print_header, print_row, run

OBSERVED = "--access observed"
# The singular-vector method needs as many useful values as secret ones.
CASES = [
    ("singular-vector", "sex", "salary-class", "--criterion chi2 --epsilon 0.1"),
    ("singular-vector", "marital-status", "workclass", "--criterion chi2 --epsilon 0.00004"),
    ("linear-program", "sex", "occupation", "--criterion l1 --epsilon 0.1"),
    ("linear-program", "race", "occupation", "--criterion l1 --epsilon 0.02"),
    ("watchdog", "sex", "occupation", "--criterion lift --epsilon 0.1"),
    ("watchdog", "sex", "occupation", "--criterion max-lift --epsilon 0.3"),
    ("watchdog", "race", "occupation", "--criterion alpha-lift --alpha 2 --epsilon 0.01"),
    ("subset-merging", "sex", "occupation", "--criterion lift --epsilon 0.1"),
    ("subset-merging", "race", "education,occupation", "--criterion lift --epsilon 0.1"),
    ("frl", "sex", "occupation", f"--criterion mi --epsilon 0 {OBSERVED}"),
    ("sfrl", "sex", "occupation", f"--criterion mi --epsilon 0 {OBSERVED}"),
    ("frl", "race", "occupation", f"--criterion mi --epsilon 0 {OBSERVED}"),
    ("sfrl", "race", "occupation", f"--criterion mi --epsilon 0 {OBSERVED}"),
    ("poisson", "race", "occupation", f"--criterion mi --epsilon 0 {OBSERVED}"),
    ("efrl", "sex", "occupation", f"--criterion mi --epsilon 0.05 {OBSERVED}"),
    ("esfrl", "sex", "occupation", f"--criterion mi --epsilon 0.05 {OBSERVED}"),
]


def design(table: Path, flags: list[str]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        return run("design", table, *flags, "-o", Path(folder, "mechanism.json")).result


def main() -> None:
    table = adult_parser(__doc__).parse_args().file

    print_header("method", "secret", "useful", "bound", "method (bits)", "`optimal` (bits)", "gain")
    for method, secret, useful, bound in CASES:
        flags = ["--secret", secret, "--useful", useful, *bound.split()]
        published = design(table, [*flags, "--method", method])["information_bits"]
        best = design(table, flags)
        kept = best["information_bits"]
        unproven = (
            "" if best["status"] == "optimal" else f" (at most {best['upper_bound_bits']:.4f})"
        )
        gain = f"{kept / published - 1:z.1%}" if published > 0 else "all"
        shown = " ".join(word for word in bound.split() if not word.startswith("--"))
        figures = [f"{published:.4f}", f"{kept:.4f}{unproven}", gain]
        print_row(f"`{method}`", secret, useful, shown, *figures)


if __name__ == "__main__":
    main()
