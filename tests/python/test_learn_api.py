"""Learned mechanisms on frames and in scikit-learn, and `evaluate` beside the separate judge."""

import json
import pickle
import subprocess
import sys

import leakbound
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from harness import SHARED, needs_shared, run
from leakbound.sklearn import Releaser
from learned import USEFUL, write_people
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

PROBLEM = {"secret": "sex", "useful": USEFUL.split(","), "criterion": "parity", "epsilon": 0.15}


def frame_of(rows, seed):
    write_people(rows, seed)
    return pd.read_csv("t.csv", parse_dates=["started"])


def test_a_frame_and_its_file_learn_and_release_alike():
    frame = frame_of(3000, 1)
    mechanism = leakbound.design(frame, **PROBLEM, target="label", learn=True)
    assert mechanism == leakbound.design("t.csv", **PROBLEM, target="label", learn=True)
    assert pickle.loads(pickle.dumps(mechanism)) == mechanism
    assert (mechanism.method, mechanism.useful) == ("learned", PROBLEM["useful"])

    leakbound.key("k")
    new = frame_of(500, 2).assign(id=range(500))
    new.to_csv("new.csv", index=False)
    keyed = {"key": "k", "id": "id"}
    released = mechanism.release(new, **keyed)
    assert list(map(str, released.dtypes)) == ["int64", "float64"]
    assert (
        mechanism.release(pl.read_csv("new.csv", try_parse_dates=True), **keyed)
        .to_pandas()
        .equals(released)
    )
    mechanism.release("new.csv", output="out.parquet", **keyed)
    assert pq.read_table("out.parquet").to_pandas().equals(released)
    assert leakbound.evaluate(new, released, secret="sex", target="label").target_auc > 0.85


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"learn": True},
        {"supervised": True},
        {"supervised": True, "criterion": "lift", "epsilon": 0.4},
    ],
)
def test_a_releaser_feeds_a_model_from_a_wide_frame_without_bins(options):
    train, test = frame_of(3000, 1), frame_of(2000, 2)
    releaser = Releaser(**PROBLEM | options)
    model = make_pipeline(releaser, LogisticRegression()).fit(
        train.drop(columns="label"), train.label
    )
    assert list(releaser.get_feature_names_out()) == ["group", "score"]
    assert roc_auc_score(test.label, model.predict_proba(test[PROBLEM["useful"]])[:, 1]) > 0.9
    assert 0 < releaser.leakage_on_fit_["parity"] < 0.3


@pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")
def test_fit_transform_uses_cells_from_trees_that_have_not_seen_the_row():
    train, test = frame_of(1500, 1), frame_of(6000, 2)
    releaser = Releaser(**PROBLEM | {"epsilon": 1}, learn=True)
    unbiased = roc_auc_score(train.label, releaser.fit_transform(train, train.label).score)
    with pytest.warns(leakbound.LeakboundWarning, match="learned from these very rows"):
        seen = roc_auc_score(train.label, releaser.transform(train).score)
    later = roc_auc_score(test.label, releaser.transform(test).score)
    assert seen > unbiased + 0.005
    assert unbiased == pytest.approx(later, abs=0.02)


def read_adult(name, skipped=0):
    names = """age workclass fnlwgt education education-num marital-status occupation relationship
        race sex capital-gain capital-loss hours-per-week native-country income"""
    path = SHARED / "data" / name
    return pd.read_csv(path, names=names.split(), skipinitialspace=True, skiprows=skipped).drop(
        columns="fnlwgt"
    )


@needs_shared
@pytest.mark.parametrize(
    ("criterion", "epsilon", "least"), [("parity", 0.05, 0.855), ("lift", 0.25, 0.88)]
)
def test_adults_income_stays_predictable(criterion, epsilon, least):
    train, test = read_adult("adult.data"), read_adult("adult.test", 1)
    useful = list(train.columns.drop(["sex", "income"]))
    mechanism = leakbound.design(
        train,
        secret="sex",
        useful=useful,
        target="income",
        learn=True,
        criterion=criterion,
        epsilon=epsilon,
    )
    result = leakbound.release(test, mechanism=mechanism)
    assert roc_auc_score(test.income == ">50K.", result.table.score) >= least
    assert result.holds


@needs_shared
def test_the_separate_judge_finds_adult_useful_and_hidden_and_evaluate_agrees():
    read_adult("adult.data").to_csv("t.csv", index=False)
    run("protect t.csv --secret sex -o out.csv")
    assert pd.read_csv("out.csv").shape == (32561, 13)
    known = ["age", "education", "race", "native-country", "workclass"]
    judge = [sys.executable, SHARED / "judge-release", "t.csv", "out.csv", "--secret", "sex"]
    found = json.loads(subprocess.check_output([*judge, "--known", ",".join(known)]))
    assert found["unchanged"] >= 0.795
    assert found["pair_error"] <= 0.0185
    assert found["margin_error"] == 0
    assert found["linked_auc"] < 0.54
    ours = leakbound.evaluate("t.csv", "out.csv", secret="sex", known=known)
    for name, figure in found.items():
        assert ours[name] == pytest.approx(figure, abs=0.03 if name.endswith("auc") else 1e-4), name
