"""What only DuckDB has: connections, BLOBs, and names that are one whatever their case."""

import gc
import os
import signal
import threading
import time
import warnings

import duckdb
import leakbound
import pyarrow as pa
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")
AS_IT_IS = {"secret": "secret", "useful": "job", "utility": "accuracy", "epsilon": 5}
PEOPLE = "SELECT range AS id, range % 2 AS secret, range // 2 % 5 AS job FROM range({})"
WITH_IDS = {"id": "id", "publish_id": True}


def test_a_release_is_on_its_inputs_connection_and_leaves_nothing_there():
    with duckdb.connect("people.db") as connection:
        connection.sql(PEOPLE.format(60)).create("people")
        people = connection.table("people")
        released = leakbound.release(people, **AS_IT_IS, **WITH_IDS).table
        counts = leakbound.count(people, "secret").table
        gc.collect()
        assert released.join(people, "id, job").count("*").fetchall() == [(60,)]
        assert counts.join(people, "secret").sum("count").fetchall() == [(1800,)]
        assert connection.sql("SHOW TABLES").fetchall() == [("people",)]


def test_a_read_only_database_is_released():
    with duckdb.connect("people.db") as connection:
        connection.sql(PEOPLE.format(60)).create("people")
    with duckdb.connect("people.db", read_only=True) as connection:
        people = connection.table("people")
        released = leakbound.release(people, **AS_IT_IS).table
        assert released.fetchall() == people.select("job").fetchall()


def test_a_connection_that_may_not_see_python_still_gets_its_release():
    connection = duckdb.connect()
    connection.execute("SET python_enable_replacements = false")
    people = connection.sql(PEOPLE.format(60))
    with pytest.warns(leakbound.LeakboundWarning, match="on DuckDB's default connection"):
        released = leakbound.release(people, **AS_IT_IS).table
    assert released.fetchall() == people.select("job").fetchall()


@pytest.mark.parametrize("is_shared", [False, True])
def test_two_relations_are_read_in_step(is_shared):
    rows = 300_000
    first = duckdb.connect()
    second = first if is_shared else duckdb.connect()
    released = second.sql(PEOPLE.format(rows)).select("job")
    audit = leakbound.audit(first.sql(PEOPLE.format(rows)), released=released, secret="secret")
    assert (audit.rows, audit.leakage["lift"]) == (rows, 0)


def blobs():
    values = [b"\x00\xff", b"\\x41'\"", "é".encode(), b"plain", None]
    return duckdb.from_arrow(
        pa.table(
            {
                "id": [bytes([200, row]) for row in range(60)],
                "secret": [0, 1] * 30,
                "job": values * 12,
            }
        )
    )


def test_a_blob_comes_back_as_its_bytes():
    released = leakbound.release(blobs(), **AS_IT_IS, **WITH_IDS, exact_text=True).table
    assert list(map(str, released.types)) == ["BLOB", "BLOB"]
    assert released.fetchall() == blobs().select("id, job").fetchall()


def test_a_blob_is_labelled_and_keyed_as_in_duckdbs_csv_file():
    blobs().write_csv("blobs.csv")
    mechanism = leakbound.design(blobs(), **AS_IT_IS)
    assert r"\\x00\\xFF" in mechanism.to_json()
    assert mechanism.to_json() == leakbound.design("blobs.csv", **AS_IT_IS).to_json()


def test_a_label_that_is_not_the_text_of_a_blob_stays_text():
    table = pa.table({"secret": [0, 0, 1, 1] * 15, "job": ["a", "é"] * 30})
    mechanism = leakbound.design(table, **AS_IT_IS)
    relation = duckdb.sql("SELECT 'b'::BLOB AS job FROM range(200)")
    assert set(mechanism.release(relation, unseen="random").fetchall()) == {("a",), ("é",)}


def test_a_kept_column_keeps_its_name_beside_the_outputs_group():
    relation = duckdb.sql(PEOPLE.format(600)).select("""*, 'k' || id // 300 AS "Group" """)
    table = relation.to_arrow_table()
    mechanism = leakbound.design(table, secret="secret", useful="job", keep="Group", epsilon=0.1)
    leakbound.key("key")
    expected = mechanism.release(table, key="key", id="id")
    with pytest.warns(leakbound.LeakboundWarning, match="column 'group' is called 'group_2'"):
        released = mechanism.release(relation, key="key", id="id")
    assert released.columns == ["Group", "group_2", "job"]
    for here, there in zip(released.columns, expected.columns, strict=True):
        assert [row[0] for row in released.select(f'"{here}"').fetchall()] == there.to_pylist()
    as_designed = released.to_arrow_table().rename_columns({"group_2": "group"})
    assert leakbound.audit(relation, released=as_designed, mechanism=mechanism).mismatched_rows == 0


def test_a_column_keeps_its_name_beside_the_counts():
    relation = duckdb.sql("""SELECT 'a' AS "COUNT", 'b' AS "Count_2", 'c' AS "É", 'd' AS "é" """)
    counts = leakbound.count(relation, relation.columns).table
    assert counts.columns == [*relation.columns, "count_3"]
    assert counts.fetchall() == [("a", "b", "c", "d", 1)]


def threads_named(start):
    return [thread for thread in threading.enumerate() if thread.name.startswith(start)]


@pytest.mark.parametrize("is_default", [True, False])
def test_ctrl_c_ends_a_call_whose_query_gives_no_batch(is_default):
    connection = duckdb.default_connection() if is_default else duckdb.connect()
    endless = connection.sql("SELECT sum(hash(range)) % 2 AS job FROM range(100000000000000)")

    def press_ctrl_c():
        while not threads_named("leakbound-query"):
            time.sleep(0.01)
        time.sleep(0.3)
        os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=press_ctrl_c, daemon=True).start()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            with pytest.raises(KeyboardInterrupt) as interrupt:
                leakbound.count(endless, "job", output="counts.csv")
            # This waits for the command's own thread, which must not wait for the query.
            assert leakbound.best_so_far(interrupt.value) is None
        if is_default:
            for thread in threads_named("leakbound-query"):
                thread.join(60)
            assert not threads_named("leakbound-query")
        else:
            assert ["connection.interrupt()" in str(each.message) for each in caught] == [True]
        assert os.listdir() == ["examples"]
    finally:
        signal.signal(signal.SIGINT, before)
        connection.interrupt()
    for thread in threads_named("leakbound"):
        thread.join()
    counts = leakbound.count(connection.sql(PEOPLE.format(60)), "secret").table
    assert counts.fetchall() == [(0, 30), (1, 30)]
