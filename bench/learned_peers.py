"""A learned mechanism beside fairlearn's CorrelationRemover and a fair tree, on Adult.

    pip install --no-deps fairlearn
    python bench/learned_peers.py adult.data adult.test

Each is fitted to the first file and measured on the second, with sex as the secret and income as
the target. Boosted trees are the classifier and the attacker, trained on one half of the second
file's features and judged on the other, both ways round. It needs pandas and scikit-learn.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import parser, print_header, print_row, read_uci_adult, run
from fairlearn.preprocessing import CorrelationRemover
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

BOUNDS = [("parity", 0.05), ("parity", 0.1), ("lift", 0.1), ("lift", 0.25)]
#: How much a fair tree's splits care for mixing the secret, against separating the target.
FAIRNESS = [0.5, 0.85, 0.95]
LEAVES = 8
FEWEST_LEAF_ROWS = 100


def read(path: Path) -> pd.DataFrame:
    """Either of UCI's files. The second has a stray first line, and full stops after labels."""
    frame = pd.DataFrame(read_uci_adult(path)).dropna()
    return frame.assign(income=frame["income"].str.rstrip("."))


def as_numbers(train: pd.DataFrame, test: pd.DataFrame) -> tuple[Any, Any]:
    """Numbers as they are, and a column for each category."""
    both = pd.concat([train, test]).drop(columns=["sex", "income"])
    numbers = [name for name in both if both[name].str.isdigit().all()]
    matrix = pd.get_dummies(both.astype(dict.fromkeys(numbers, float))).to_numpy(float)
    return matrix[: len(train)], matrix[len(train) :]


def best_split(x: Any, target: Any, secret: Any, fairness: float) -> tuple[float, int, float]:
    """The gain, column and threshold of the split that best lowers a fair Gini impurity."""

    def impurity(rows: Any, of_target: Any, of_secret: Any) -> Any:
        return (
            2
            * (
                (1 - fairness) * of_target * (rows - of_target)
                - fairness * of_secret * (rows - of_secret)
            )
            / rows
        )

    best, whole = (0.0, 0, 0.0), (len(x), target.sum(), secret.sum())
    for column, values in enumerate(x.T):
        levels, places = np.unique(values, return_inverse=True)
        below = [np.bincount(places, weights).cumsum()[:-1] for weights in (None, target, secret)]
        above = [total - part for total, part in zip(whole, below, strict=True)]
        gains = np.where(
            np.minimum(below[0], above[0]) >= FEWEST_LEAF_ROWS,
            impurity(*whole) - impurity(*below) - impurity(*above),
            0,
        )
        if len(gains):
            best = max(best, (gains.max(), column, levels[gains.argmax()]))
    return best


def fair_tree_leaves(x: Any, new: Any, target: Any, secret: Any, fairness: float) -> Any:
    """A tree in the manner of FARE, without its certificate. Gives the leaf of each new row."""
    own, later = np.zeros(len(x), int), np.zeros(len(new), int)
    for leaf in range(1, LEAVES):
        splits = [
            (best_split(x[own == at], target[own == at], secret[own == at], fairness), at)
            for at in range(leaf)
        ]
        (gain, column, threshold), at = max(splits)
        if gain <= 0:
            break
        own[(own == at) & (x[:, column] > threshold)] = leaf
        later[(later == at) & (new[:, column] > threshold)] = leaf
    return later[:, None]


def releases(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[tuple[str, str, Any]]:
    """Each method, what it certifies, and the features that it gives the new rows."""
    x, new = as_numbers(train, test)
    target, secret = (train["income"] == ">50K").to_numpy(), (train["sex"] == "Male").to_numpy()
    yield "The secret dropped", "nothing", new
    remover = CorrelationRemover(sensitive_feature_ids=[0]).fit(np.column_stack([secret, x]))
    yield (
        "CorrelationRemover, which reads the secret",
        "nothing",
        remover.transform(np.column_stack([test["sex"] == "Male", new])),
    )
    for fairness in FAIRNESS:
        yield (
            f"A fair tree, at a weight of {fairness}",
            "nothing",
            fair_tree_leaves(x, new, target, secret, fairness),
        )
    with tempfile.TemporaryDirectory() as folder:
        table, later, mechanism, output = (
            Path(folder, name) for name in ("t.csv", "n.csv", "m.json", "o.csv")
        )
        train.to_csv(table, index=False)
        test.to_csv(later, index=False)
        roles = [
            "--secret",
            "sex",
            "--target",
            "income",
            "--useful",
            ",".join(train.columns.drop(["sex", "income"])),
        ]
        for access in ("hidden", "observed"):
            for criterion, epsilon in BOUNDS:
                run(
                    "design",
                    table,
                    "--learn",
                    *roles,
                    "--access",
                    access,
                    "--criterion",
                    criterion,
                    "--epsilon",
                    epsilon,
                    "-o",
                    mechanism,
                )
                run("release", later, "--mechanism", mechanism, "-o", output)
                yield (
                    f"leakbound, {access} access",
                    f"`{criterion}` {epsilon}",
                    pd.read_csv(output)[["score"]].to_numpy(),
                )


def main() -> None:
    """Prints one Markdown table."""
    flags = parser(__doc__)
    for name in ("train", "test"):
        flags.add_argument(name, type=Path)
    given = flags.parse_args()
    train, test = read(given.train), read(given.test)
    target, secret = (test["income"] == ">50K").to_numpy(), (test["sex"] == "Male").to_numpy()
    model = HistGradientBoostingClassifier(max_iter=60, early_stopping=False)
    print_header("method", "certified", "AUC", "accuracy", "parity gap", "attacker's AUC")
    for method, certified, features in releases(train, test):
        chances, guesses = (
            cross_val_predict(model, features, labels, cv=2, method="predict_proba")[:, 1]
            for labels in (target, secret)
        )
        high = chances > 0.5
        gap = abs(high[secret].mean() - high[~secret].mean())
        print_row(
            method,
            certified,
            f"{roc_auc_score(target, chances):.3f}",
            f"{(high == target).mean():.1%}",
            f"{gap:.3f}",
            f"{roc_auc_score(secret, guesses):.3f}",
        )


if __name__ == "__main__":
    main()
