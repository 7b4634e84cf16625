"""What a reader who knows people's true values learns of a secret from the grouping itself.

    python3 bench/groups_informed.py adult.data

The secret is drawn at random, for a tenth of the people, so the true values say nothing of it. The
reader has every true row beside its released one, and trains boosted trees on the secrets of other
people. Each figure is an AUC, the mean of three draws of the secret. It needs pandas and
scikit-learn.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import parser, print_header, print_row, read_uci_adult, run
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

SHARE = 0.1
DRAWS = 3


def features(true: pd.DataFrame, released: pd.DataFrame, homes: pd.Series) -> pd.DataFrame:
    """How far each row moved, how far its household's did, and how widely they were scattered."""
    found: dict[str, object] = {}
    for name in released:
        codes = pd.factorize(pd.concat([true[name], released[name]]), sort=True)[0]
        before, after = codes[: len(true)], codes[len(true) :]
        found |= {f"true {name}": before, f"moved {name}": np.abs(after - before)}
        found[f"in the home {name}"] = released[name].groupby(homes).transform("nunique")
        if "home" in released:
            beside = released[name].groupby(released["home"]).nunique()
            found[f"beside the home {name}"] = homes.map(beside)
    changed = (true[list(released)] != released).sum(axis=1)
    by_home = changed.groupby(homes)
    return pd.DataFrame(
        found
        | {"cells": changed, "mean": by_home.transform("mean"), "size": by_home.transform("size")}
    )


def auc(table: pd.DataFrame, by_home: bool, dropped: list[str], seed: int) -> float:
    """Releases the table with a fresh secret, and tells how well the reader recovers it."""
    homes = table["home"]
    chances = np.random.default_rng(seed).random(len(table))
    secret = (chances[homes] if by_home else chances) < SHARE
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "table.csv"), Path(folder, "public.csv")
        true = table.assign(home=homes.map("home {}".format)).drop(columns=dropped)
        true.assign(secret=secret).to_csv(source, index=False)
        problem = ["--secret", "secret", "--useful", ",".join(true), "--epsilon", 0.1]
        run("release", source, *problem, "--group-size", 10, "--allow-small-values", "-o", output)
        seen = features(pd.read_csv(source), pd.read_csv(output), homes.map("home {}".format))
    model = HistGradientBoostingClassifier(max_iter=60, max_leaf_nodes=12, early_stopping=False)
    guessed = cross_val_predict(
        model, seen, secret, groups=homes, cv=GroupKFold(3), method="predict_proba"
    )
    return float(roc_auc_score(secret, guessed[:, 1]))


def main() -> None:
    """Prints one Markdown table."""
    flags = parser(__doc__)
    flags.add_argument("adult", type=Path, help="adult.data, as UCI publishes it")
    adult = pd.DataFrame(read_uci_adult(flags.parse_args().adult)).drop(columns="sex")
    draw = np.random.default_rng(0)
    # Invented households of three, with ten of them to a street.
    adult["home"] = draw.permutation(len(adult)) // 3
    adult["street"] = "street " + (
        draw.permutation(len(adult) // 3 + 1)[adult["home"]] // 10
    ).astype(str).astype(object)
    others = [name for name in adult if name not in ("home", "street", "age", "education")]
    print_header("released columns", "secret by person", "secret by household")
    for title, dropped in {
        "Adult's 13": ["home", "street"],
        "Those and the street": ["home"],
        "Age, education and the street": [*others, "home"],
        "Those and the home": others,
        "Only the street and the home": [*others, "age", "education"],
    }.items():
        means = [
            np.mean([auc(adult, by_home, dropped, seed) for seed in range(DRAWS)])
            for by_home in (False, True)
        ]
        print_row(title, *(f"{mean:.2f}" for mean in means))


if __name__ == "__main__":
    main()
