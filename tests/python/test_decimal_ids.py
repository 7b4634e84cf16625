"""A key draws from the text of an id, so a whole number in another spelling gets a warning."""

from decimal import Decimal
from pathlib import Path

import leakbound
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import ROOT, STAFF, read_table, run_json, write_rows

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")

PEOPLE = [{"sex": row["sex"], "job": row["job"]} for row in read_table(ROOT / STAFF)]
NUMBERS = range(len(PEOPLE))
WARNING = "not written as integers"


@pytest.fixture
def release():
    Path("key").write_bytes(bytes(range(32)))
    mechanism = leakbound.design(STAFF, secret="sex", useful="job", epsilon=0.1)
    mechanism.save("m.json")
    return lambda table: leakbound.release(table, mechanism=mechanism, key="key", id="id")


def with_ids(ids):
    return pa.Table.from_pylist(PEOPLE).append_column("id", ids)


def warned(warnings):
    return sum(WARNING in warning for warning in warnings)


def release_file(last_id, options="--key key"):
    write_rows([row | {"id": f"P{n}" if n else last_id} for n, row in enumerate(PEOPLE)][::-1])
    return run_json(f"release t.csv --mechanism m.json {options} --id id -o out.csv")["warnings"]


@pytest.mark.usefixtures("release")
def test_one_id_of_a_file_is_enough():
    for spelled in ("7.0", "-7.00", "7,0", "1e+05", "1.23457E+11", "0E-10", "1,234,567"):
        assert warned(release_file(spelled)) == 1, spelled
    for spelled in ("7", "007", "7.5", "12e4", "10.0.0.1", "+4420794600", "a.0"):
        assert warned(release_file(spelled)) == 0, spelled


@pytest.mark.usefixtures("release")
def test_the_spelling_matters_only_to_a_key():
    assert warned(release_file("7.0", "--publish-id")) == 0


def test_decimals_are_drawn_as_their_text_is_and_get_the_warning(release):
    decimals = with_ids(pa.array(map(Decimal, NUMBERS), pa.decimal128(38, 10)))
    text = with_ids(pa.array([f"{n}.0000000000" if n else "0E-10" for n in NUMBERS]))
    result = release(decimals)
    assert result.table == release(text).table
    assert warned(result.warnings) == 1
    assert warned(release(pl.from_arrow(decimals)).warnings) == 1


def test_a_pandas_column_that_mixes_floats_and_integers_gets_the_warning(release):
    mixed = pd.Series([float(n) if n % 2 else n for n in NUMBERS], dtype=object)
    assert warned(release(pd.DataFrame(PEOPLE).assign(id=mixed)).warnings) == 1


@pytest.mark.parametrize("kind", [pa.float64(), pa.decimal128(38, 0), pa.string()])
def test_types_that_draw_as_integers_do_get_no_warning(release, kind):
    integers = pa.array(NUMBERS)
    result = release(with_ids(integers.cast(kind)))
    assert result.table == release(with_ids(integers)).table
    assert warned(result.warnings) == 0
