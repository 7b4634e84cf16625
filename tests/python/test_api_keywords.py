"""Values reach the core as they are, and errors and warnings come back as Python's."""

import datetime
import errno
import math
import pickle
import re
import warnings
from pathlib import Path

import harness
import leakbound
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import STAFF

PROBLEM = {"secret": "sex", "useful": "job", "epsilon": 0.1}
AWKWARD = ["a,b", 'say "x"', "--epsilon", "-o", "a=b", "inf", "it's <b>", "größe", "two\nlines"]


@pytest.fixture
def frame():
    return pd.read_csv(STAFF)


def same_as_command(mechanism, flags):
    harness.run(f"design {STAFF} {flags} -o native.json")
    return mechanism == leakbound.load("native.json")


@pytest.mark.parametrize("name", AWKWARD)
def test_any_name_survives(frame, name):
    frame = frame.rename(columns={"grade": name})
    options = {"secret": "sex", "epsilon": 0.1}
    binned = leakbound.design(frame, useful=name, bins={name: [3, 5]}, **options)
    assert binned.useful == [name]
    assert binned["before"]["useful_values"] == 3
    assert list(binned.release(frame).columns) == ["group", name]

    ordered = leakbound.design(
        frame,
        useful=[name],
        utility="accuracy",
        order={name: sorted(set(frame[name]))},
        **options,
    )
    assert ordered.loss > 0
    assert name in [column.column for column in leakbound.inspect(frame, secret="sex").columns]


@pytest.mark.parametrize("marker", AWKWARD[:-1])
def test_any_marker_survives(marker):
    frame = pd.DataFrame({marker: [marker, None, "x"], "other": [marker, None, "x"]})
    one = leakbound.count(frame, marker, missing={marker: [marker]})
    assert sorted(one.table["count"]) == [1, 2]
    assert leakbound.count(frame, [marker, "other"], missing={marker: marker}).combinations == 3
    assert leakbound.count(frame, [marker, "other"], missing=marker).combinations == 2


@pytest.mark.parametrize("epsilon", [0.1 + 0.2, 1 / 3, 1e-7, np.float64(0.7), np.int64(1), 0])
def test_a_number_survives_exactly(frame, epsilon):
    assert leakbound.design(frame, **PROBLEM | {"epsilon": epsilon}).criterion.epsilon == epsilon


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"bins": {"grade": np.array([3.0, 4.5])}}, "--bins grade=3,4.5"),
        ({"bin_width": {"grade": 2}}, "--bin-width grade=2"),
        ({"quantiles": {"grade": 2}}, "--quantiles grade=2"),
        ({"pool_below": 300}, "--pool-below 300"),
        ({"pool_below": {"grade": 300}}, "--pool-below grade=300"),
        ({"missing": [1, 2]}, "--missing 1,2"),
        ({"as_values": np.True_, "keep": [], "target": None, "exact_text": False}, "--as-values"),
        ({"keep": pd.Index(["site"]), "access": "observed"}, "--keep site --access observed"),
    ],
)
@pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")
def test_keywords_are_the_flags(frame, options, flags):
    mechanism = leakbound.design(frame, secret="sex", useful="grade", epsilon=0.1, **options)
    assert same_as_command(mechanism, f"--secret sex --useful grade --epsilon 0.1 {flags}")


def test_columns_by_number_and_new_names():
    options = {"no_header": True, "skip": 1, "epsilon": 0.1}
    mechanism = leakbound.design(STAFF, secret=2, useful="work", rename={5: "work"}, **options)
    assert (mechanism.secret, mechanism.useful) == (["2"], ["work"])


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.filterwarnings("ignore:the order of the rows")
def test_values_match_however_the_frame_writes_them(kind):
    size = [1.0, 2.0, -99.0, None, 2.0, 1.0] * 20
    frame = kind({"s": ["a", "b"] * 60, "size": size, "flag": [True, True, True, False] * 30})
    for marker in (-99, -99.0):
        assert leakbound.count(frame, "size", missing=marker).combinations == 3
    options = {"secret": "s", "epsilon": 0.1}
    result = leakbound.release(frame, useful="size", missing={"size": [-99]}, **options)
    assert result.before.useful_values == 3
    assert leakbound.release(frame, mechanism=result.mechanism).holds

    options |= {"useful": "flag", "utility": "accuracy"}
    by_order = leakbound.release(frame, order={"flag": [False, True]}, **options)
    by_costs = leakbound.design(frame, costs={(False, True): 1, (True, False): 1}, **options)
    assert by_costs.loss == pytest.approx(by_order.loss)
    assert by_costs.loss > 0
    assert pa.table(by_costs.release(frame))["flag"].type == pa.bool_()


def test_dates_as_edges():
    days = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=10).date})
    result = leakbound.count(days, "day", bins={"day": [datetime.date(2024, 1, 4)]})
    assert result.table["count"].tolist() == [3, 7]


def test_a_reverse_channel_is_a_matrix():
    joint = [[0.3, 0.2], [0.1, 0.4]]
    harness.write_table("joint.csv", joint)
    options = {"method": "singular-vector", "criterion": "chi2", "epsilon": 0.01}
    with pytest.warns(leakbound.LeakboundWarning, match="not U'"):
        ours = leakbound.design(matrix=joint, reverse_channel=[[0.9, 0.2], [0.1, 0.8]], **options)
    harness.run(
        "design --matrix joint.csv --method singular-vector --criterion chi2 --epsilon 0.01 "
        "--reverse-channel 0.9,0.2,0.1,0.8 -o native.json"
    )
    assert ours == leakbound.load("native.json")


def test_costs_as_a_mapping_a_frame_or_a_file(frame):
    grades = sorted(set(frame.grade))
    costs = {(a, b): abs(a - b) ** 1.5 for a in grades for b in grades}
    costs[grades[0], grades[-1]] = math.inf
    table = pd.DataFrame([(*move, c) for move, c in costs.items()], columns=["from", "to", "cost"])
    table.to_csv("costs.csv", index=False)
    for given in (costs, table, "costs.csv"):
        options = {"secret": "sex", "useful": "grade", "utility": "accuracy", "epsilon": 0.05}
        assert same_as_command(
            leakbound.design(frame, costs=given, **options),
            "--secret sex --useful grade --utility accuracy --epsilon 0.05 --costs costs.csv",
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"epsilom": 1},
            "design() got an unexpected keyword argument 'epsilom'. Did you mean 'eps",
        ),
        ({"json": True}, "unexpected keyword argument 'json'"),
        ({"shuffle": None}, "unexpected keyword argument 'shuffle'"),
        ({"as_values": "no"}, "`as_values` must be True or False, not str"),
        ({"epsilon": True}, "`epsilon` must be a string or a number, not bool"),
        ({"bins": [1, 2]}, "`bins` must be a dict by column"),
        ({"useful": {"job", "site"}}, "`useful` must be in an order"),
        ({"weight": ["count"]}, "`weight` must be a string or a number, not list"),
        ({"output": 3}, "`output` must be a path, not int"),
        ({"utility": "accuracy", "costs": {"a": 1}}, "must be a pair (from, to)"),
    ],
)
def test_wrong_keywords_and_types(frame, options, message):
    with pytest.raises(TypeError, match=re.escape(message)):
        leakbound.design(frame, **PROBLEM | options)


def test_a_lazy_frame_is_not_asked_for_its_size():
    class Lazy:
        shape = property(lambda self: pytest.fail("this would run the query"))

        def __arrow_c_stream__(self, requested_schema=None):
            return pa.table({"s": ["a", "b"]}).__arrow_c_stream__(requested_schema)

    assert leakbound.count(Lazy(), "s").total == 2


def test_wrong_objects(frame):
    mechanism = leakbound.design(frame, **PROBLEM)
    with pytest.raises(TypeError, match="unexpected keyword argument 'epsilon'"):
        mechanism.release(frame, epsilon=1)
    with pytest.raises(TypeError, match="`key` must be a path, not bytes$"):
        mechanism.release(frame, key=b"k" * 32, id="id")
    with pytest.raises(TypeError, match="must be a Mechanism or a path"):
        leakbound.release(frame, mechanism=[mechanism])
    with pytest.raises(TypeError, match="not ndarray; give a joint distribution as `matrix`"):
        leakbound.design(np.eye(2), epsilon=0.1)
    with pytest.raises(TypeError, match="int"):
        leakbound.design(3, **PROBLEM)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epsilon": None}, "`epsilon` is required; `help(leakbound.design)` shows an example"),
        ({"epsilon": math.nan}, "`epsilon` is 'nan'; it must be a finite number, 0 or more"),
        ({"loss": "distance"}, '`loss` needs `utility="accuracy"`'),
        ({"secret": ["--keep", "--keep"]}, "`secret` names column '--keep' twice"),
        ({"threads": 5000}, "`threads` is '5000'; it must be at most 1024"),
        ({"table": None}, "`table` is required; `help(leakbound.design)` shows an example"),
        ({"matrix": [[1]]}, "`table` cannot be combined with `matrix`"),
        (
            {"table": None, "matrix": [[1]], "threads": 5000},
            "`threads` is '5000'; it must be at most 1024",
        ),
    ],
)
def test_messages_name_keywords(frame, options, message):
    with pytest.raises(ValueError, match=f"^{re.escape(message)}$") as caught:
        leakbound.design(**{"table": frame} | PROBLEM | options)
    assert type(caught.value) is leakbound.InputError


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        ("s,y,count\na,1,2\nb,2,3\n", {}, 'give `weight="count"`'),
        ("s,y\na,1\nb,2,3\nb,1\n", {}, "leave out titles with `skip`"),
        ("s,y\na,1\nb\nb,1\n", {}, "`skip_last=...` leaves out N lines"),
        ("s,y\n" + "a,1\nb,2\n" * 5 + "Total,15\n", {}, "give `skip_last=1`"),
        ("s,y,y\na,1,2\n", {}, '`rename={3: "other"}`'),
        ("s,y\na,1\n", {"bins": {"y": []}}, 'as in `bins={"age": [18,40,65]}`'),
        ("s,y\na,1\n", {"secret": "1"}, "give `no_header=True`,"),
        ("s,y\na,1\n", {"skip_after_header": 1, "no_header": True}, "with `no_header=True`, use"),
        ("s,y\na,1\n", {"useful": "it's --skip"}, "no column 'it's --skip'"),
        (
            "s,a b\n" + "".join(f"{n % 2},{n}\n" for n in range(200)),
            {"useful": "a b"},
            '`quantiles={"a b": 10}`, `bin_width={"a b": 20}` or `bins={"a b": ...}`',
        ),
    ],
)
def test_errors_and_warnings_suggest_keywords(text, options, said):
    Path("t.csv").write_text(text)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises((leakbound.InputError, leakbound.LeakboundWarning)) as caught:
            leakbound.inspect("t.csv", **{"secret": "s", "useful": "y"} | options)
    assert said in str(caught.value)


def test_a_summary_suggests_keywords(frame):
    assert "`useful=...` measures that" in str(leakbound.inspect(frame, secret="sex"))
    many = pd.DataFrame({"s": ["a", "b"] * 20, "y": [f"v{n // 2}" for n in range(40)]})
    assert "`to_dict()` lists them all" in str(leakbound.inspect(many, secret="s", useful="y"))


def test_summaries_keep_the_users_text(frame):
    frame = frame.rename(columns={"job": "--keep"}).replace({"Female": "--shuffle"})
    assert "--keep" in str(leakbound.design(frame, **PROBLEM | {"useful": "--keep"}))
    summary = str(leakbound.inspect(frame, secret="sex"))
    assert "  --keep\n" in summary
    assert "--useful" not in summary
    assert "--shuffle" in str(leakbound.inspect(frame, secret="sex", useful="site"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: leakbound.design("absent.csv", **PROBLEM),
        lambda: leakbound.design(matrix="absent.csv", epsilon=0.1),
        lambda: leakbound.load("absent.json"),
        lambda: leakbound.audit(STAFF, mechanism="absent.json"),
        lambda: leakbound.design(STAFF, **PROBLEM).save("absent/m.json"),
        lambda: leakbound.design(STAFF, **PROBLEM).release(STAFF, key="absent.key", id="id"),
        lambda: leakbound.count(STAFF, "sex", output="absent/counts.parquet"),
    ],
)
def test_a_missing_file(call):
    with pytest.raises(FileNotFoundError, match="absent") as caught:
        call()
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, leakbound.InputError)
    assert (error.errno, str(error)) == (errno.ENOENT, str(caught.value))


def test_a_path_is_not_cut_at_a_null():
    with pytest.raises(leakbound.InputError, match="null"):
        leakbound.design(STAFF + "\0.other", **PROBLEM)


def test_an_excess_is_refused_or_has_a_warning_of_its_own(frame):
    mechanism = leakbound.design(frame, **PROBLEM)
    other = frame.head(500)
    assert leakbound.audit(other, mechanism=mechanism).holds is False
    with pytest.raises(leakbound.BoundError, match="give `accept_excess=True`"):
        mechanism.release(other, output="released.csv")
    assert not Path("released.csv").exists()

    with pytest.warns(leakbound.ExcessWarning) as caught:
        result = leakbound.release(other, mechanism=mechanism, accept_excess=True)
    assert [warning.filename for warning in caught] == [__file__]
    assert result.holds is False
    assert result.warnings == [str(caught[0].message)]


def test_other_warnings_point_at_the_caller(frame):
    mechanism = leakbound.design(frame, **PROBLEM)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        mechanism.release(frame[["job"]])
    assert [(w.category, w.filename) for w in caught] == [(leakbound.LeakboundWarning, __file__)]
    assert "lacks the secret" in str(caught[0].message)
