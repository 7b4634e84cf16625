"""leakbound.sklearn.Releaser."""

import pickle
import subprocess
import sys
import warnings

import duckdb
import leakbound
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import STAFF
from leakbound import BoundError, ExcessWarning, InputError, LeakboundWarning
from leakbound.sklearn import Releaser
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")

KINDS = {
    "pandas": lambda frame: frame,
    "polars": pl.from_pandas,
    "pyarrow": pa.Table.from_pandas,
    "numpy": pd.DataFrame.to_numpy,
}
ID, SEX, SITE, JOB, GRADE = 0, 1, 3, 4, 5


@pytest.fixture
def staff():
    return pd.read_csv(STAFF)


@pytest.fixture
def keyed():
    leakbound.key("staff.key")
    return {"key": "staff.key", "id": ID}


def cells(data):
    return np.asarray(data.to_pandas() if hasattr(data, "to_pandas") else data).tolist()


def warned(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        call()
    return [(warning.category, str(warning.message)) for warning in caught]


@pytest.mark.parametrize("kind", KINDS)
def test_fit_designs_and_transform_releases(staff, keyed, kind):
    rows = KINDS[kind](staff)
    releaser = Releaser(SEX, [JOB], epsilon=0.1, keep=SITE, **keyed)
    released = releaser.fit_transform(rows)
    assert type(released) is type(rows)
    assert releaser.n_features_in_ == 7

    names = [f"x{i}" for i in range(7)] if kind == "numpy" else list(staff)
    staff.columns = names
    roles = {"secret": names[SEX], "useful": names[JOB], "keep": names[SITE]}
    mechanism = leakbound.design(staff, epsilon=0.1, **roles)
    assert releaser.mechanism_ == mechanism
    assert cells(released) == cells(mechanism.release(staff, key="staff.key", id=names[ID]))
    assert releaser.get_feature_names_out().tolist() == [names[SITE], "group", names[JOB]]
    assert list(getattr(releaser, "feature_names_in_", [])) == ([] if kind == "numpy" else names)


@pytest.mark.parametrize("kind", ["pandas", "polars", "numpy"])
@pytest.mark.parametrize(("output", "frame"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame)])
def test_set_output(staff, keyed, kind, output, frame):
    rows = KINDS[kind](staff)
    releaser = Releaser(SEX, JOB, epsilon=0.1, **keyed).fit(rows)
    plain = releaser.transform(rows)
    released = releaser.set_output(transform=output).transform(rows)
    assert type(released) is frame
    assert list(released.columns) == releaser.get_feature_names_out().tolist()
    assert cells(released) == cells(plain)


def test_the_secret_never_comes_out(staff):
    releaser = Releaser("sex", "job", epsilon=0.1, access="observed").set_output(transform="pandas")
    for rows in (staff, staff.set_index("sex"), staff.set_index(["sex", "id"], drop=False)):
        released = releaser.fit_transform(rows)
        assert list(released) == ["group", "job"]
        assert released.index.equals(staff.index)
    for roles in ({"useful": ["job", SEX]}, {"useful": "job", "keep": "sex"}):
        with pytest.raises(InputError, match="'sex' is both"):
            Releaser("sex", epsilon=0.1, **roles).fit(staff)


def test_numbers_stay_numbers(staff):
    numbers = np.column_stack([staff["sex"] == "Male", staff["grade"]])
    releaser = Releaser(0, -1, epsilon=0.05, utility="accuracy")
    released = releaser.fit_transform(numbers)
    assert (released.dtype, released.shape) == (numbers.dtype, (2000, 1))
    unchanged = (released[:, 0] == staff["grade"]).mean()
    assert unchanged == pytest.approx(releaser.mechanism_.unchanged, abs=0.06)
    assert releaser.get_feature_names_out(["sex", "grade"]).tolist() == ["grade"]
    assert releaser.fit(pd.DataFrame(numbers)).transform(numbers.tolist()).dtype == numbers.dtype


def test_bins_are_fitted_once_and_take_new_numbers(staff):
    numbers = np.column_stack([staff["sex"] == "Male", staff["grade"]]).astype(float)
    releaser = Releaser(0, 1, epsilon=9, bins={1: [3]}, utility="accuracy").fit(numbers)
    assert releaser.transform([[0, 2.5], [1, 99]]).tolist() == [["(-inf, 3)"], ["[3, inf)"]]


@pytest.mark.parametrize("kind", KINDS)
def test_y_is_the_target_only_when_asked(staff, kind):
    expected = leakbound.design(staff, secret="sex", useful="job", target="stayed", epsilon=0.05)
    # y is matched by position, and a column that already has its name is left alone.
    labels = staff.pop("stayed").set_axis(staff.index[::-1])
    rows = KINDS[kind](staff.rename(columns={"age": "y"}))
    releaser = Releaser(SEX, JOB, epsilon=0.05)
    assert releaser.fit(rows, labels).mechanism_.target == []
    released = releaser.set_params(supervised=True).fit_transform(rows, labels)
    assert releaser.mechanism_.information_bits == pytest.approx(expected.information_bits)
    assert released.shape == (2000, 2)
    assert rows.shape == (2000, 6)
    with pytest.raises(ValueError, match="requires y"):
        releaser.fit(rows)
    with pytest.raises(InputError, match="2000 rows, but y has 5"):
        releaser.fit(rows, labels[:5])
    with pytest.raises(NotFittedError):
        releaser.transform(rows)


def test_new_rows_warn_where_release_refuses(staff):
    old, new = staff[:1000], staff[1000:]
    releaser = Releaser("sex", "job", epsilon=0.1)
    assert warned(lambda: releaser.fit_transform(old)) == []
    with pytest.raises(BoundError):
        releaser.mechanism_.release(new)
    with pytest.warns(ExcessWarning, match="does not hold"):
        assert releaser.transform(new).index.equals(new.index)

    releaser.set_params(confidence=0.95, epsilon=0.3).fit(old)
    assert warned(lambda: releaser.transform(new)) == []


def test_new_rows_may_lack_the_secret(staff):
    releaser = Releaser("sex", "job", epsilon=0.1).fit(staff)
    with pytest.warns(LeakboundWarning, match="lacks the secret"):
        assert releaser.transform(staff[["grade", "job"]]).shape == (2000, 2)
    with pytest.raises(InputError, match="job"):
        releaser.transform(staff[["sex"]])
    with pytest.raises(InputError, match="sex"):
        releaser.set_params(access="observed").fit(staff).transform(staff[["job"]])


def test_sorted_rows_get_advice_that_a_transformer_can_follow(staff):
    with pytest.warns(LeakboundWarning, match="order of the rows follows.*Shuffle X"):
        Releaser("sex", "job", epsilon=0.1).fit_transform(staff.sort_values("sex"))


def test_an_array_holds_a_place_for_the_secret(staff):
    rows = staff.to_numpy()
    releaser = Releaser(SEX, JOB, epsilon=0.1).fit(rows)
    with pytest.raises(ValueError, match="expecting 7 features"):
        releaser.transform(np.delete(rows, SEX, axis=1))
    rows[:, SEX] = None
    with pytest.warns(LeakboundWarning, match="lacks the secret"):
        assert releaser.transform(rows).shape == (2000, 2)


@pytest.mark.parametrize("kind", KINDS)
def test_a_small_batch_gets_what_it_would_in_a_large_one(staff, keyed, kind):
    releaser = Releaser(SEX, [JOB, GRADE], epsilon=0.1, **keyed)
    whole = cells(releaser.fit_transform(KINDS[kind](staff)))
    for chosen in ([7], [1999, 3, 40]):
        batch = KINDS[kind](staff.iloc[chosen].reset_index(drop=True))
        assert cells(releaser.transform(batch)) == [whole[row] for row in chosen]


def test_unseen_values_are_never_passed_on(staff):
    releaser = Releaser("sex", "job", epsilon=0.1).fit(staff)
    new = staff[:3].assign(job=["Nurse", "Astronaut", "Nurse"])
    with pytest.raises(InputError, match="Astronaut.*unseen"):
        releaser.transform(new)
    with pytest.warns(LeakboundWarning, match="does not cover 1 of the 3"):
        blank = releaser.set_params(unseen="blank").transform(new)
    assert blank["job"].isna().tolist() == [False, True, False]
    drawn = releaser.set_params(unseen="random").transform(new)
    assert tuple(drawn.iloc[1]) in releaser.mechanism_.outputs


def test_what_release_refuses_for_other_reasons_is_refused(staff):
    rare = Releaser("sex", "id", epsilon=0.1)
    with pytest.raises(InputError, match="allow_small_values"):
        rare.fit_transform(staff[:40])
    assert len(rare.set_params(allow_small_values=True).transform(staff[:40])) == 40
    revealing = Releaser("sex", "site", epsilon=0.01, criterion="weighted-l1")
    with pytest.raises(InputError, match="allow_revealing"):
        revealing.fit_transform(staff)
    assert len(revealing.set_params(allow_revealing=True).transform(staff)) == 2000


def test_rare_values_are_warned_of_once(staff):
    staff.loc[:2, "job"] = "Astronaut"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        releaser = Releaser("sex", "job", epsilon=0.1).fit(staff)
        releaser.transform(staff)
        releaser.transform(staff[:1000])
    assert sum("fewer than 5 rows" in str(warning.message) for warning in caught) == 1


def test_draws_are_fresh_whatever_the_seed_and_after_pickling(staff):
    releaser = Releaser("sex", "job", epsilon=0.1).fit(staff)
    draws = []
    for _ in range(2):
        np.random.seed(0)
        restored = pickle.loads(pickle.dumps(releaser))
        assert restored.mechanism_ == releaser.mechanism_
        draws.append(restored.transform(staff))
    assert not draws[0].equals(draws[1])


def test_design_options_reach_the_design(staff):
    releaser = Releaser("sex", "job", design_options={"min_information": 2.4})
    assert clone(releaser).fit(staff).mechanism_.information_bits == pytest.approx(2.4, abs=1e-3)


@pytest.mark.parametrize(
    ("parameters", "error", "cause"),
    [
        ({"epsilon": None}, InputError, "epsilon"),
        ({"secret": "sx"}, InputError, "'sex'"),
        ({"secret": 7}, InputError, "no column 7"),
        ({"useful": [True, False]}, InputError, "by name or by position"),
        ({"design_options": {"epsilon": 5}}, InputError, "parameter of Releaser"),
        ({"design_options": {"weight": "grade"}}, TypeError, "weight"),
        ({"key": "staff.key"}, InputError, "id"),
    ],
)
def test_bad_parameters_are_named(staff, parameters, error, cause):
    releaser = Releaser("sex", "job", epsilon=0.1).set_params(**parameters)
    with pytest.raises(error, match=cause):
        releaser.fit_transform(staff)


def test_a_grid_search_over_epsilon(staff):
    model = make_pipeline(
        Releaser("sex", "job"), OneHotEncoder(handle_unknown="ignore"), LogisticRegression()
    )
    # The label is the secret, so the score is an attacker's.
    grid = {"releaser__epsilon": np.array([0, 2.0])}
    search = GridSearchCV(model, grid, scoring="roc_auc", cv=2, error_score="raise")
    hidden, shown = search.fit(staff, staff["sex"]).cv_results_["mean_test_score"]
    assert hidden < 0.6 < 0.7 < shown
    assert search.best_estimator_[0].mechanism_.criterion.epsilon == 2
    assert search.best_estimator_[:-1].get_feature_names_out()[0].startswith("group_g")


def test_in_a_column_transformer(staff):
    rows = staff.sample(frac=0.9, random_state=0)
    columns = make_column_transformer((Releaser(0, 1, epsilon=0.1), ["sex", "job"]))
    released = columns.set_output(transform="pandas").fit_transform(rows)
    assert list(released) == ["releaser__group", "releaser__job"]
    assert released.index.equals(rows.index)


INDEXES = {
    "named": lambda rows: rows.rename_axis("row"),
    "text": lambda rows: rows.set_axis(rows["id"].to_numpy()),
    "id": lambda rows: rows.set_index("id"),
    "levels": lambda rows: rows.set_index(["site", "id"]),
    "repeated": lambda rows: rows.set_index("site"),
}


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("configured", ["set_output", "globally"])
def test_branches_line_up_under_any_index(staff, index, configured):
    rows = INDEXES[index](staff.sample(frac=1, random_state=0))
    columns = make_column_transformer(
        (Releaser("sex", "job", epsilon=9, utility="accuracy"), ["sex", "job"]),
        ("passthrough", ["job"]),
    )
    if configured == "set_output":
        columns.set_output(transform="pandas")
    with config_context(transform_output="pandas" if configured == "globally" else "default"):
        joined = columns.fit_transform(rows)
    pd.testing.assert_index_equal(joined.index, rows.index)
    assert joined["releaser__job"].tolist() == joined["passthrough__job"].tolist()


def test_an_index_stays_only_for_pandas_output_and_is_checked(staff):
    leakbound.key("k")
    releaser = Releaser("sex", "job", epsilon=0.1, key="k", id="id").fit(staff)
    plain = releaser.transform(staff.set_index("id"))
    assert plain.index.equals(staff.index)
    releaser.set_output(transform="pandas")
    pd.testing.assert_frame_equal(
        releaser.transform(staff.set_index("id")), plain.set_index(staff["id"])
    )
    with pytest.warns(LeakboundWarning, match="the index of the frame follows .*'sex'.*its index$"):
        releaser.transform(staff.set_index(staff["sex"].rename("gender")))
    with pytest.warns(LeakboundWarning, match="the index of X holds 'job'"):
        assert releaser.transform(staff.set_index("job")).index.equals(staff.index)
    few = releaser.transform(staff.set_index(["site", "id"]).iloc[:3])
    assert list(few.index.levels[1]) == list(staff["id"][:3])


@pytest.mark.parametrize("kind", [pa.table, pa.RecordBatch.from_pandas])
def test_pandas_output_of_pyarrow(staff, kind):
    releaser = Releaser("sex", "job", epsilon=9, utility="accuracy").set_output(transform="pandas")
    pd.testing.assert_frame_equal(releaser.fit_transform(kind(staff)), staff[["job"]])


@pytest.mark.parametrize("kind", [duckdb.from_df, pl.LazyFrame, lambda rows: rows["job"]])
def test_what_is_no_table_in_memory_is_refused(staff, kind):
    releaser = Releaser("sex", "job", epsilon=0.1).fit(staff)
    for call in (releaser.transform, releaser.fit):
        with pytest.raises(TypeError, match="a table in memory"):
            call(kind(staff))


def test_without_scikit_learn_the_import_names_the_fix():
    code = "import sys; sys.modules['sklearn'] = None; import leakbound.sklearn"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install --upgrade scikit-learn" in result.stderr
