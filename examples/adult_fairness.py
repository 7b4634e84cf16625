"""What hiding sex costs a classifier of income on UCI Adult, and what it takes from an attacker.

    python examples/adult_fairness.py adult.data

The table is UCI's adult.data, which has no header, or any CSV file with one. Every figure is
measured on rows that neither the mechanism nor the models were fitted on.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import leakbound
import numpy as np
import pandas as pd
from leakbound.sklearn import Releaser
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

UCI_COLUMNS = (
    "age,workclass,fnlwgt,education,education-num,marital-status,occupation,relationship,race,sex,"
    "capital-gain,capital-loss,hours-per-week,native-country,salary-class"
)
HELD_OUT_SHARE = 0.3


class Scores(NamedTuple):
    """Shares, on held-out rows."""

    accuracy: float
    parity_gap: float
    """The most that two secret values differ in how often they get any one prediction."""
    attack: float
    balanced_attack: float
    """The attacker's mean success over the secret values, when it treats them as equally likely."""


def read_table(path: Path) -> pd.DataFrame:
    """Reads every cell as text."""
    with path.open(encoding="utf-8") as file:
        first_line = file.readline()
    names = UCI_COLUMNS.split(",") if first_line.split(",")[0].isdigit() else None
    return pd.read_csv(
        path,
        sep=";" if ";" in first_line else ",",
        names=names,
        dtype=str,
        keep_default_na=False,
        skipinitialspace=True,
    )


def only(columns: list[str]) -> Any:
    """A step that passes these columns on as they are."""
    return FunctionTransformer(lambda rows: rows[columns])


def first_steps(options: argparse.Namespace) -> Iterator[tuple[str, Any]]:
    """Each way of preparing the rows, with its name."""
    yield "Secret included", only([*options.useful, options.secret])
    yield "Secret dropped", only(options.useful)
    for access in ("hidden", "observed"):
        for epsilon in options.epsilons:
            releaser = Releaser(
                options.secret,
                options.useful,
                epsilon=epsilon,
                access=access,
                supervised=True,
                unseen="random",
                # Many combinations are rare, so a steward would be refused. This only measures.
                allow_small_values=True,
            )
            yield f"ε = {epsilon:g}, {access}", releaser
    yield "Majority guess", FunctionTransformer(lambda rows: np.zeros((len(rows), 1)))


def evaluate(step: Any, train: pd.DataFrame, test: pd.DataFrame, secret: str, label: str) -> Scores:
    """Fits `step`, then a classifier and two attackers on what it gives out."""
    features = make_pipeline(step, OneHotEncoder(handle_unknown="ignore"))
    # Each row is released once, and the attacker sees just what the classifier sees.
    seen = features.fit_transform(train.drop(columns=label), train[label])
    held_out = features.transform(test.drop(columns=label))

    def guess(column: str, class_weight: str | None = None) -> Any:
        model = LogisticRegression(max_iter=1000, class_weight=class_weight)
        return model.fit(seen, train[column]).predict(held_out)

    predicted = guess(label)
    rates = pd.crosstab(test[secret].to_numpy(), predicted, normalize="index")
    return Scores(
        accuracy=accuracy_score(test[label], predicted),
        parity_gap=(rates.max() - rates.min()).max(),
        attack=accuracy_score(test[secret], guess(secret)),
        balanced_attack=balanced_accuracy_score(test[secret], guess(secret, "balanced")),
    )


def parse_arguments() -> argparse.Namespace:
    """The command line. The defaults are for Adult."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", type=Path)
    parser.add_argument("--secret", default="sex")
    parser.add_argument(
        "--useful", nargs="+", default=["education", "marital-status", "occupation"]
    )
    parser.add_argument("--label", default="salary-class")
    parser.add_argument("--epsilons", nargs="+", type=float, default=[0.5, 0.25, 0.1, 0])
    parser.add_argument("--splits", type=int, default=5)
    return parser.parse_args()


def main() -> None:
    """Prints a Markdown table of means over the splits, with their standard deviations."""
    options = parse_arguments()
    table = read_table(options.table)
    for name in (options.secret, options.label, *options.useful):
        if name not in table:
            raise SystemExit(f"{options.table} has no column {name!r}; --help shows the flags")
    splits = ShuffleSplit(options.splits, test_size=HELD_OUT_SHARE, random_state=0)
    parts = [(table.iloc[train], table.iloc[test]) for train, test in splits.split(table)]

    # Held-out rows exceed a bound that was designed on other rows, and some have unseen values.
    # This script publishes none of them, and measures what those warnings are about.
    warnings.simplefilter("ignore", leakbound.LeakboundWarning)
    print("| features | accuracy, % | parity gap, points | attacker, % | attacker, balanced, % |")
    print("|---|---|---|---|---|")
    for name, step in first_steps(options):
        runs = 100 * np.array(
            [evaluate(step, train, test, options.secret, options.label) for train, test in parts]
        )
        cells = [f"{column.mean():.1f} ± {column.std():.1f}" for column in runs.T]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
