"""What differs under Spark Connect. One file, so that every test shares one server."""

import os
import signal
import threading
import time
from collections import Counter

import leakbound
import pyarrow.csv
import pytest
from google.protobuf.text_encoding import CEscape
from harness import ROOT, STAFF
from spark_cluster import connect_server, rows_of, watch_secrets

pytestmark = pytest.mark.filterwarnings(
    "ignore::leakbound.LeakboundWarning", "ignore:PySpark does not yet fully support pandas"
)

PROBLEM = {"secret": "sex", "useful": "job", "epsilon": 0.1}
TABLE = pyarrow.csv.read_csv(ROOT / STAFF).rename_columns({"stayed": "Group"})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("connect")


@pytest.fixture(scope="module")
def spark(folder):
    with connect_server(folder) as session:
        yield session


@pytest.fixture(scope="module")
def staff(spark):
    return spark.createDataFrame(TABLE)


def rows_in(table):
    return [tuple(row.values()) for row in table.to_pylist()]


def test_a_keyed_release_is_that_of_one_machine_and_logs_no_secret(staff, folder, monkeypatch):
    secrets = watch_secrets(monkeypatch)
    leakbound.key("key")
    mechanism = leakbound.design(staff, **PROBLEM, keep="Group")
    assert mechanism.to_json() == leakbound.design(TABLE, **PROBLEM, keep="Group").to_json()
    options = {"mechanism": mechanism, "key": "key", "id": "id", "publish_id": True}
    with pytest.warns(leakbound.LeakboundWarning, match="column 'group' is called 'group_2'"):
        there = leakbound.release(staff, **options, shuffle=True)
    here = leakbound.release(TABLE, **options)
    named = there.table.select("id", "Group", "group_2", "job")
    assert sorted(rows_of(named)) == sorted(rows_in(here.table))

    logs = [log.read_bytes() for log in (folder / "server.log", *folder.glob("events/*/events*"))]
    assert any(b"python_udf" in log for log in logs)
    assert len(secrets) == 2
    for secret in secrets:
        escaped = CEscape(secret, as_utf8=False).encode()
        forms = [secret, secret.hex().encode(), escaped, escaped.replace(b"\\", b"\\\\")]
        assert not any(form in log for form in forms for log in logs)


def test_every_action_gives_the_rows_that_were_checked(staff, tmp_path):
    flag = tmp_path / "changed"

    def changing(batches):
        yield from (batch for batch in batches if not flag.exists())

    nobody = staff.coalesce(1).where("length(job) > 99")
    frame = nobody.union(staff).union(nobody).mapInArrow(changing, staff.schema)
    released = leakbound.release(frame, **PROBLEM, as_values=True, draw="exact").table
    rows = rows_of(released)
    assert Counter(rows) == Counter(rows_in(TABLE.select(["job"])))
    flag.touch()
    assert rows_of(released.union(released).coalesce(1)) == rows + rows


def test_the_executors_find_the_groups_of_one_machine(staff, monkeypatch):
    options = {"secret": "sex", "useful": ["job", "grade"], "group_size": 10, "epsilon": 0.5}
    options |= {"as_ranges": True}
    here = leakbound.release(TABLE, **options)
    monkeypatch.delattr(leakbound._core, "solve_part")
    assert rows_of(leakbound.release(staff, **options).table) == rows_in(here.table)


def test_an_old_server_is_refused(spark, staff, monkeypatch):
    monkeypatch.setattr(spark, "version", "3.5.6")
    with pytest.raises(leakbound.Error, match="Spark 4 or later, and the server runs 3.5.6"):
        leakbound.design(staff, **PROBLEM)


def test_ctrl_c_cancels_the_job(staff):
    client = os.getpid()

    def stuck(batches):
        os.kill(client, signal.SIGINT)
        time.sleep(300)
        yield from batches

    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        leakbound.design(staff.coalesce(1).mapInArrow(stuck, staff.schema), **PROBLEM)
    # The thread that waits for the job ends only when the job does.
    for thread in threading.enumerate():
        if thread.name == "leakbound":
            thread.join()
    assert time.monotonic() - start < 200
