"""A frame and its CSV file give one mechanism, and any mechanism applies to any kind."""

import random

import harness
import leakbound
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from frame_kinds import COLUMNS, KINDS, LIBRARIES, ROWS, typed_table

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")
# The columns follow one another, so together they have three values, as each has.
PROBLEM = {"secret": "secret", "useful": list(COLUMNS), "epsilon": 0.1}


@pytest.mark.parametrize("name", KINDS)
def test_a_frame_gives_the_mechanism_of_the_file_that_its_library_writes(name):
    kind = KINDS[name]
    kind.write_csv(kind.make(typed_table()), "table.csv")
    from_frame = leakbound.design(kind.make(typed_table()), **PROBLEM)
    assert from_frame.to_json() == leakbound.design("table.csv", **PROBLEM).to_json()


def floats_in_frame_and_file(name, width):
    rng = random.Random(1)
    # DuckDB gives some large singles more digits than they need.
    most = 7 if (name, width) == ("DuckDB", pa.float32()) else 23
    numbers = [m * 10.0**e for e in range(-12, most) for m in (1, -1.5, rng.uniform(1, 9))]
    table = pa.table({"x": pa.array([*numbers, 0, float("inf"), float("nan")], width)})
    by_secret = [table.append_column("s", pa.repeat(secret, len(table))) for secret in "fm"]
    frame = LIBRARIES[name].make(pa.concat_tables(by_secret))
    LIBRARIES[name].write_csv(frame, "table.csv")
    return frame


def has_old_spelling(name, width):
    """Labels follow a library's current version, so that an upgrade changes no mechanism."""
    if name == "Polars":
        return "+" not in pl.DataFrame({"x": [1e16]}).write_csv()
    return (name, width) == ("pandas", pa.float32()) and "e" not in str(np.float32(1e6))


@pytest.mark.parametrize("name", ["pandas", "Polars", "Table", "DuckDB"])
@pytest.mark.parametrize("width", [pa.float64(), pa.float32()])
def test_floats_of_every_size_are_spelled_as_the_library_does(name, width):
    frame = floats_in_frame_and_file(name, width)
    if has_old_spelling(name, width):
        # The labels differ, so each table's mechanism must find all its values in the other.
        for one, other in ((frame, "table.csv"), ("table.csv", frame)):
            mechanism = leakbound.design(one, secret="s", useful="x", epsilon=9)
            audit = leakbound.audit(other, mechanism=mechanism)
            assert audit.information_bits == pytest.approx(mechanism.information_bits)
        return
    leakbound.count(frame, "x", output="frame.csv")
    harness.run("count table.csv --columns x -o file.csv")
    assert harness.read_table("frame.csv") == harness.read_table("file.csv")


@pytest.mark.parametrize("name", LIBRARIES)
def test_every_mechanism_draws_alike_on_every_frame_and_file(name):
    mechanism = leakbound.design(LIBRARIES[name].make(typed_table()), **PROBLEM)
    assert any(len(row.outputs) > 1 for row in mechanism.kernel)
    leakbound.key("key")
    tables = [kind.make(typed_table()) for kind in KINDS.values()]
    for other, kind in LIBRARIES.items():
        kind.write_csv(kind.make(typed_table()), f"{other}.csv")
        tables.append(f"{other}.csv")
    tables.append(typed_table().to_pandas().astype({"id": float}))
    releases = []
    for table in tables:
        leakbound.release(table, mechanism=mechanism, key="key", id="id", output="out.csv")
        releases.append(harness.read_table("out.csv"))
    assert len(releases[0]) == ROWS
    assert all(release == releases[0] for release in releases)


ODD_ROWS = ["TRUE,yes,007,1.50,3,2024-02-29", "FALSE,no,012,2.25,NA,2024-03-01"]


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_file_and_the_frame_read_from_it_share_their_mechanisms(name):
    rows = [f"{'fm'[i % 2]},{ODD_ROWS[i % 7 % 2]}\n" for i in range(70)]
    with open("odd.csv", "w") as file:
        file.writelines(["secret,truth,answer,code,price,gaps,day\n", *rows])
    useful = ["truth", "answer", "code", "price", "gaps", "day"]
    tables = ["odd.csv", LIBRARIES[name].read_csv("odd.csv")]
    for designed_on, applied_to in (tables, reversed(tables)):
        mechanism = leakbound.design(designed_on, secret="secret", useful=useful, epsilon=0.1)
        audit = leakbound.audit(applied_to, mechanism=mechanism)
        assert audit.holds
        assert audit.information_bits == pytest.approx(mechanism.information_bits)


@pytest.mark.parametrize("name", ["pandas", "Polars", "Table"])
def test_the_frame_read_from_a_plain_file_gives_its_mechanism(name):
    problem = {"secret": "sex", "useful": ["job", "grade"], "keep": "stayed", "epsilon": 0.1}
    from_frame = leakbound.design(LIBRARIES[name].read_csv(harness.STAFF), **problem)
    assert from_frame.to_json() == leakbound.design(harness.STAFF, **problem).to_json()


def test_floats_fall_in_the_right_bins_of_a_mechanism_with_a_decimal_comma():
    with open("comma.csv", "w") as file:
        file.write("s;x\n" + "f;1,5\nm;1,5\nf;2000,5\nm;2000,5\n" * 5)
    mechanism = leakbound.design("comma.csv", secret="s", useful="x", bins={"x": [10]}, epsilon=1)
    released = mechanism.release(pd.DataFrame({"x": [1.125, 1.5, 2000.5]}))["group"]
    assert released[0] == released[1] != released[2]


def test_a_population_guarantee_finds_its_secrets_in_another_spelling():
    table = pa.table({"s": [True, False] * 500, "y": ["a", "a", "b", "b"] * 250})
    problem = {"secret": "s", "useful": "y", "epsilon": 0.5, "confidence": 0.9}
    mechanism = leakbound.design(table.to_pandas(), **problem)
    assert leakbound.release(table, mechanism=mechanism).unseen_rows == 0
    assert leakbound.audit(table, mechanism=mechanism).holds


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_released_frame_can_be_audited_and_estimated_from(name):
    kind = LIBRARIES[name]
    table = typed_table("boolean", "integer or null")
    problem = {"useful": "boolean", "keep": "integer or null", "utility": "accuracy"}
    with open("table.csv", "w") as file:
        file.write(table.to_pandas().to_csv(index=False).upper().replace("SECRET", "secret"))
    mechanism = leakbound.design("table.csv", secret="secret", epsilon=0.1, **problem)
    frame = kind.make(table)
    released = mechanism.release(frame)
    assert leakbound.audit(frame, released=released, mechanism=mechanism).mismatched_rows == 0
    shares = kind.to_arrow(leakbound.estimate(released, mechanism=mechanism).table).to_pydict()
    assert dict(zip(shares["boolean"], shares["share"], strict=True)) == pytest.approx(
        {False: 1 / 3, True: 2 / 3}
    )
