"""Several bounds at once, as Python asks for them."""

import json
import pickle

import leakbound
import pandas as pd
import pytest
from harness import STAFF
from leakbound.sklearn import Releaser
from recompute import count_rows, recompute


def as_file(mechanism):
    return json.loads(mechanism.to_json())


@pytest.fixture
def staff():
    return pd.read_csv(STAFF)


def test_an_earlier_release_is_a_mechanism_or_a_path_or_a_list(staff):
    first = leakbound.design(staff, secret="sex", useful="job", epsilon=0.03)
    first.save("first.json")
    second, *others = (
        leakbound.design(staff, secret="sex", useful="grade", epsilon=0.06, after=after)
        for after in (first, "first.json", [first])
    )
    assert others == [second, second]
    assert recompute(count_rows(STAFF), as_file(second), [as_file(first)])["holds"]
    assert pickle.loads(pickle.dumps(second)).earlier_releases == 1


def test_each_secret_has_its_own_bound_and_leakage(staff):
    bounds = {"separately": True, "epsilon": 0.05, "epsilon_of": {"sex": 0.3}}
    mechanism = leakbound.design(staff, secret=["sex", "age"], useful="job", **bounds)
    loaded = leakbound.Mechanism.from_json(mechanism.to_json())
    assert loaded.leakage_of["sex"] == pytest.approx(0.3)
    assert loaded.leakage_of["age"] == pytest.approx(0.05)


def test_a_transformer_takes_a_given_column_and_does_not_return_it(staff):
    options = {"given": "stayed"}
    releaser = Releaser(secret="sex", useful="job", epsilon=0.1, design_options=options)
    assert list(releaser.fit_transform(staff).columns) == ["group", "job"]
    assert releaser.mechanism_.given == ["stayed"]
    assert recompute(count_rows(STAFF), as_file(releaser.mechanism_))["holds"]
