"""Spark frames, on real PySpark. One file, so that every test shares one cluster."""

import datetime
import json
import os
import random
import re
import signal
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

import leakbound
import leakbound.spark
import pyarrow as pa
import pyarrow.csv
import pytest
from harness import ROOT, STAFF, read_table, run, run_json, write_table
from leakbound.formats import _files
from leakbound.spark._source import SparkSource
from learned import USEFUL, people
from manual import blocks_in
from pyspark import TaskContext
from pyspark.errors import PythonException
from pyspark.sql import functions as sql
from pyspark.sql.classic.dataframe import DataFrame
from spark_cluster import cluster, rows_of, watch_secrets

pytestmark = pytest.mark.filterwarnings(
    "ignore::leakbound.LeakboundWarning", "ignore:PySpark does not yet fully support pandas"
)

PROBLEM = {"secret": "sex", "useful": "job", "epsilon": 0.1}
STAFF_ROWS = read_table(ROOT / STAFF)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("spark")


@pytest.fixture(scope="module")
def spark(folder):
    with cluster(folder) as session:
        yield session


@pytest.fixture(scope="module")
def mechanism():
    return leakbound.design(ROOT / STAFF, **PROBLEM)


@pytest.fixture(scope="module")
def staff(spark):
    return frame_of(spark, STAFF_ROWS)


def frame_of(spark, rows):
    """Two partitions, of the first half of the rows and of the second."""
    table = rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows)
    return spark.createDataFrame(table)


def test_the_manual_runs(spark, folder):
    names = {}
    for block in blocks_in((ROOT / "docs/spark.md").read_text(), "python"):
        exec(block, names)
    assert names["spark"] is spark
    assert spark.read.parquet(str(folder / "released")).count() == len(STAFF_ROWS)


def test_only_counts_reach_the_driver_and_the_executors_draw(staff, mechanism, monkeypatch):
    fetched = []
    fetch = DataFrame._collect_as_arrow

    def watch(*arguments, **options):
        batches = fetch(*arguments, **options)
        fetched.append(sum(batch.num_rows for batch in batches))
        return batches

    monkeypatch.setattr(DataFrame, "_collect_as_arrow", watch)
    monkeypatch.delattr(leakbound._core, "PartitionDraw")
    result = leakbound.release(staff, **PROBLEM, report="report.html")
    assert "2,000" in Path("report.html").read_text()
    assert result.mechanism.to_json() == mechanism.to_json()
    assert len(fetched) == 2
    assert max(fetched) < 100
    assert (result.rows, result.holds, result.warnings) == (2000, True, [])
    assert result.left_out == ["id", "sex", "age", "site", "grade", "stayed"]

    program = sql.reflect(*map(sql.lit, ["java.lang.System", "getProperty", "sun.java.command"]))
    rows = result.table.withColumn("program", program).collect()
    executors = {re.search(r"--executor-id (\d+)", row.program)[1] for row in rows}
    assert executors == {"0", "1"}

    # The rows keep their order, and the figures of the rehearsal are those of these very rows.
    pairs = list(zip(STAFF_ROWS, rows, strict=True))
    assert all(person["job"] in row.job.split("|") for person, row in pairs)
    drawn = pa.table({"sex": [p["sex"] for p, _ in pairs], "group": [r.group for _, r in pairs]})
    measured = leakbound.inspect(drawn, secret="sex", useful="group")
    assert result.realised.leakage["lift"] == pytest.approx(measured.leakage["lift"])


@pytest.mark.parametrize("options", [{"id": "id"}, {"id": "id", "publish_id": True}, {}])
def test_an_exact_draw_keeps_the_true_counts_across_partitions(staff, options):
    shuffle = not options
    result = leakbound.release(
        staff, **PROBLEM, **options, as_values=True, draw="exact", shuffle=shuffle
    )
    assert result.table.columns == ["id"] * ("publish_id" in options) + ["job"]
    jobs = [row.job for row in result.table.collect()]
    assert Counter(jobs) == Counter(row["job"] for row in STAFF_ROWS)
    assert jobs == [row.job for row in result.table.collect()]
    if not shuffle:
        drawn = pa.table({"sex": [row["sex"] for row in STAFF_ROWS], "job": jobs})
        measured = leakbound.inspect(drawn, secret="sex", useful="job")
        assert result.realised.leakage["lift"] == pytest.approx(measured.leakage["lift"])


def test_the_other_commands_agree_with_one_machine(staff, mechanism):
    three = staff.select("sex", "job", "site")
    local = three.toArrow()
    for command in (
        lambda table: leakbound.inspect(table, secret="sex").columns,
        lambda table: leakbound.audit(table, mechanism=mechanism).leakage,
        lambda table: leakbound.bounds(table, **PROBLEM).bounds,
        lambda table: leakbound.curve(table, secret="sex", useful="job").to_dict()["points"],
        lambda table: leakbound.report(table, mechanism=mechanism).to_dict(),
    ):
        assert command(three) == command(local)


def test_typed_values_and_awkward_names(spark):
    chance = random.Random(1)

    def column(*values, kind=None):
        return pa.array(chance.choices(values, k=1500), kind)

    noon = datetime.datetime(2024, 2, 29, 12, tzinfo=datetime.UTC)
    table = pa.table(
        {
            "a.b": column(True, False, None),
            "`day`": column(noon.date(), None),
            "id": column(7, -1),
            "line ${x}": column(0.0, -0.0, 2e23, float("nan")),
            "at": column(noon, noon.replace(hour=0)),
            "name": column("Zoë", " Zoë", "zoë"),
            "person": [float(number) for number in range(1500)],
        }
    )
    frame = frame_of(spark, table).withColumn("name", sql.collate("name", "UTF8_LCASE"))
    problem = {"secret": ["a.b"], "useful": ["id", "line ${x}", "at"], "keep": ["`day`", "name"]}
    problem |= {"epsilon": 0.05, "utility": "accuracy", "spellings": "keep"}
    local = leakbound.design(table, **problem)
    assert leakbound.design(frame, **problem).to_json() == local.to_json()

    run("key -o key")
    options = {"key": "key", "id": "person", "publish_id": True, "spellings": "keep"}
    released = local.release(frame, **options).toArrow()
    expected = local.release(table, **options)
    assert released.schema.types == expected.schema.types
    assert list(map(repr, released.to_pylist())) == list(map(repr, expected.to_pylist()))


@pytest.mark.parametrize(
    ("is_old", "cells"),
    [(False, {"1 days 00:00:00", "0.0000000000"}), (True, {"86400000000", "0E-10"})],
)
def test_durations_and_decimals_are_spelled_as_in_any_frame(spark, monkeypatch, is_old, cells):
    # Only the second partition has a duration that is not whole days.
    hours = [24, 48] * 75 + [24, 1] * 25
    table = pa.table(
        {
            "id": pa.array(map(Decimal, range(200)), pa.decimal128(38, 10)),
            "s": random.Random(1).choices("ab", k=200),
            "span": [datetime.timedelta(hours=count) for count in hours],
            "rate": pa.array([Decimal(0)] * 100 + [Decimal("1e-9")] * 100, pa.decimal128(38, 10)),
        }
    )
    frame = frame_of(spark, table)
    problem = {"secret": "s", "useful": "span", "keep": "rate", "utility": "accuracy"}
    with monkeypatch.context() as as_stored:
        if is_old:
            as_stored.setattr(_files, "for_the_core", lambda table, _: table)
        mechanism = leakbound.design(table, **problem, epsilon=0.02)
    counts = json.loads(mechanism.to_json())["certificate"]["counts"]
    assert any(cells <= set(row["cells"]) for row in counts)
    run("key -o key")
    expected = mechanism.release(table, key="key", id="id")
    assert (
        mechanism.release(frame, key="key", id="id").toArrow().to_pylist() == expected.to_pylist()
    )
    if not is_old:
        assert leakbound.design(frame, **problem, epsilon=0.02).to_json() == mechanism.to_json()
        grouped = {"secret": "s", "useful": ["span", "rate"], "group_size": 10, "epsilon": 0.5}
        there, here = (leakbound.release(t, **grouped, as_ranges=True) for t in (frame, table))
        assert there.table.toArrow().to_pylist() == here.table.to_pylist()


@pytest.mark.parametrize(
    "weights",
    [
        pa.array([2**62 + 1, 2**62 + 2, 0, 2**62, 5, 1]),
        pa.array([0.1, 0.2, 2.0**-44, 1e6, 1e-20, 0.0]),
        pa.array([Decimal("99999999.000000000000000000000000000001")] * 6, pa.decimal128(38, 30)),
    ],
    ids=["whole", "double", "decimal"],
)
def test_weights_are_summed_exactly(spark, weights):
    table = pa.table({"s": list("aaabbb"), "y": list("xxxxyy"), "w": weights})
    problem = {"secret": "s", "useful": "y", "weight": "w", "epsilon": 0.1}
    local = leakbound.design(table, **problem)
    assert leakbound.design(frame_of(spark, table), **problem).to_json() == local.to_json()


def test_a_table_of_counts_is_released_as_counts(spark, staff, mechanism):
    counts = leakbound.count(staff, columns=["sex", "job"]).table
    assert isinstance(counts, DataFrame)
    released = mechanism.release(counts, weight="count")
    assert released.dtypes == [("group", "string"), ("job", "string"), ("count", "bigint")]
    assert sum(row[2] for row in rows_of(released)) == 2000

    for weights, cause in (([-1, 5], "'-1' is negative"), ([0.5, 0.5], "not a whole number")):
        bad = frame_of(spark, pa.table({"job": ["Nurse"] * 2, "w": weights}))
        with pytest.raises(leakbound.InputError, match=cause):
            mechanism.release(bad, weight="w")


def test_a_key_gives_the_rows_of_the_command(spark, mechanism, folder):
    rows = [*STAFF_ROWS, {**STAFF_ROWS[0], "id": " P0001 "}, {**STAFF_ROWS[1], "job": "Pilot"}]
    write_table("people.csv", [list(rows[0]), *(row.values() for row in rows)])
    mechanism.save("m.json")
    run("key -o key")
    result = leakbound.release(
        frame_of(spark, rows).repartition(3, "id"),
        mechanism=mechanism,
        key="key",
        id="id",
        publish_id=True,
        shuffle=True,
        unseen="random",
        accept_excess=True,
    )
    assert Path("key.used").exists()
    native = run_json(
        "release people.csv --mechanism m.json --key key --id id --publish-id --unseen random "
        "--accept-excess -o out.csv"
    )
    expected = [tuple(row.values()) for row in read_table("out.csv")]
    assert sorted(rows_of(result.table)) == sorted(expected)
    assert (result.repeated_id_rows, result.unseen_rows) == (2, 1)
    for field in ("rows", "leakage", "realised", "warnings", "release_notes"):
        assert result.to_dict()[field] == native[field]


def test_a_column_keeps_its_name_beside_the_counts(staff):
    with pytest.warns(leakbound.LeakboundWarning, match="column 'count' is called 'count_2'"):
        counts = leakbound.count(staff.withColumnRenamed("sex", "Count"), "Count").table
    sexes = Counter(row["sex"] for row in STAFF_ROWS)
    assert dict(rows_of(counts.select("Count", "count_2"))) == sexes


def test_a_key_warns_of_ids_that_are_typed_as_decimals(spark, mechanism):
    run("key -o key")
    people = frame_of(spark, [row | {"id": number} for number, row in enumerate(STAFF_ROWS)])
    for kind, warnings in (("decimal(38,10)", 1), ("decimal(38,0)", 0)):
        typed = people.withColumn("id", sql.col("id").cast(kind))
        result = leakbound.release(typed, mechanism=mechanism, key="key", id="id")
        assert sum("not written as integers" in text for text in result.warnings) == warnings


def test_neither_seed_nor_key_is_in_a_plan_or_a_log(staff, mechanism, folder, monkeypatch):
    secrets = watch_secrets(monkeypatch)
    run("key -o key")
    released = mechanism.release(staff, key="key", id="id")
    assert len(released.collect()) == 2000
    query = released._jdf.queryExecution()
    shown = [query.toString().encode(), query.analyzed().toJSON().encode()]
    logs = [*folder.glob("events/*/events*"), *folder.glob("home/work/*/*/std*")]
    shown += [log.read_bytes() for log in logs]
    assert sum(b"MapInArrow" in text for text in shown) >= 3
    assert len(secrets) == 2
    for secret in (*secrets, Path("key").read_bytes()):
        forms = [secret, secret.hex().encode(), str(list(secret))[1:-1].encode()]
        assert not any(form in text for form in forms for text in shown)


def test_a_failed_task_draws_the_same_rows_again(staff, mechanism, tmp_path):
    def backwards_when_retried(batches):
        rows = pa.Table.from_batches(batches)
        task = TaskContext.get()
        if task.attemptNumber() > 0 and task.partitionId() == 1:
            rows = rows.take(list(reversed(range(len(rows)))))
        yield from rows.to_batches()

    def fail_once(batches):
        rows = pa.Table.from_batches(batches)
        task = TaskContext.get()
        if task.attemptNumber() == 0:
            (tmp_path / f"lost-{task.partitionId()}").write_text(
                json.dumps(rows["group"].to_pylist())
            )
            raise RuntimeError("the first attempt fails")
        yield from rows.to_batches()

    released = mechanism.release(staff.mapInArrow(backwards_when_retried, staff.schema))
    retried = [row.group for row in released.mapInArrow(fail_once, released.schema).collect()]
    first, second = (json.loads((tmp_path / f"lost-{part}").read_text()) for part in (0, 1))
    assert retried[: len(first)] == first
    assert retried[len(first) :] != second
    assert Counter(retried[len(first) :]) == Counter(second)


def test_partitions_draw_apart_and_later_plans_change_nothing(spark, staff, mechanism):
    # Two partitions of the very same rows.
    released = mechanism.release(staff.coalesce(1).union(staff.coalesce(1)))
    rows = rows_of(released)
    assert rows[:2000] != rows[2000:]
    assert rows_of(released.union(released).coalesce(1)) == rows + rows
    assert rows_of(released.limit(10)) == rows[:10]

    adaptive = mechanism.release(staff.repartition("id"))
    before = Counter(rows_of(adaptive))
    spark.conf.set("spark.sql.shuffle.partitions", 2)
    spark.conf.set("spark.sql.adaptive.enabled", False)
    try:
        assert Counter(rows_of(adaptive)) == before
    finally:
        spark.conf.set("spark.sql.shuffle.partitions", 3)
        spark.conf.unset("spark.sql.adaptive.enabled")


def test_rows_that_change_are_not_released(staff, mechanism, tmp_path):
    flag = tmp_path / "changed"

    def changing(batches):
        for batch in batches:
            yield batch.slice(1) if flag.exists() else batch

    frame = staff.mapInArrow(changing, staff.schema)
    released = mechanism.release(frame)
    flag.touch()
    with pytest.raises(PythonException, match="no longer holds the rows that were checked"):
        released.limit(1).collect()

    flag.unlink()
    rehearse = SparkSource.rehearse
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SparkSource, "rehearse", lambda *rest: flag.touch() or rehearse(*rest))
        with pytest.raises(leakbound.InputError, match="gave other rows when it was read again"):
            mechanism.release(frame)


@pytest.mark.parametrize("shuffle", [False, True])
def test_a_partition_that_loses_all_its_rows_fails(spark, mechanism, tmp_path, shuffle):
    flag = tmp_path / "emptied"

    def emptying(batches):
        yield from (batch for batch in batches if not flag.exists())

    # The first and the last are empty from the start, which is no fault.
    parts = spark.sparkContext.parallelize([[], STAFF_ROWS[:900], STAFF_ROWS[900:], []], 4)
    whole = spark.createDataFrame(parts.flatMap(list), "sex string, job string")
    frame = whole.mapInArrow(emptying, whole.schema)
    result = leakbound.release(frame, mechanism=mechanism, shuffle=shuffle)
    assert result.table.count() == result.rows == 2000
    flag.touch()
    with pytest.raises(PythonException, match="no longer holds the rows that were checked"):
        result.table.collect()


def test_partitions_and_order_are_checked_and_a_shuffle_hides_both(spark, staff):
    sexes = [[row for row in STAFF_ROWS if row["sex"] == sex][:800] for sex in ("Female", "Male")]
    apart = frame_of(spark, sexes[0] + sexes[1])
    with pytest.warns(leakbound.LeakboundWarning, match="partitions"):
        result = leakbound.release(apart, **PROBLEM)
    assert (result.partitioned_by, result.grouped_by) == (["sex", "job"], [])

    result = leakbound.release(staff.sortWithinPartitions("sex", "id"), **PROBLEM)
    assert (result.partitioned_by, result.grouped_by) == ([], ["sex", "job"])

    # Under so loose a bound each row shows its job, and the jobs are sorted.
    by_job = frame_of(spark, sorted(STAFF_ROWS, key=lambda row: row["job"]))
    result = leakbound.release(by_job, **PROBLEM | {"epsilon": 5}, shuffle=True)
    assert (result.partitioned_by, result.grouped_by, result.warnings) == ([], [], [])
    assert rows_of(result.table) == rows_of(result.table)
    jobs = [row.job for row in result.table.repartition(1).collect()]
    assert Counter(jobs) == Counter(row["job"] for row in STAFF_ROWS)
    alike = sum(rows**2 for rows in Counter(jobs).values()) / 2000
    assert sum(a == b for a, b in zip(jobs, jobs[1:], strict=False)) < alike + 120


def test_the_guards_refuse_before_a_frame_is_returned(spark, staff, mechanism, monkeypatch):
    run("key -o key")
    pilot = frame_of(spark, [{**STAFF_ROWS[0], "job": "Pilot"}, *STAFF_ROWS])
    with pytest.raises(leakbound.InputError, match="^the frame: .*'Pilot'.*unseen"):
        mechanism.release(pilot)
    with pytest.raises(leakbound.BoundError, match="does not hold on the frame"):
        mechanism.release(staff.where("sex = 'Male' or job = 'Nurse'"))
    with pytest.raises(leakbound.InputError, match="allow.small.values"):
        leakbound.release(staff, **PROBLEM | {"useful": "id"})
    with pytest.raises(leakbound.InputError, match="allow.revealing"):
        leakbound.release(staff, **PROBLEM, criterion="weighted-l1")
    nameless = frame_of(spark, [*STAFF_ROWS[1:], {**STAFF_ROWS[0], "id": None}])
    with pytest.raises(leakbound.InputError, match="partition 1 .*the id is empty"):
        mechanism.release(nameless, key="key", id="id")
    assert not Path("key.used").exists()

    with pytest.raises(leakbound.InputError, match=r"\.write"):
        leakbound.release(staff, mechanism=mechanism, output="out.csv")
    assert not Path("out.csv").exists()
    with pytest.raises(leakbound.InputError, match="'job'.*array<string>"):
        leakbound.design(staff.withColumn("job", sql.array("job")), **PROBLEM)
    with pytest.raises(leakbound.InputError, match="streaming"):
        leakbound.design(spark.readStream.format("rate").load(), **PROBLEM)

    monkeypatch.setattr(leakbound.spark, "MAX_COMBINATIONS", 15)
    monkeypatch.delattr(DataFrame, "toArrow")
    with pytest.raises(leakbound.InputError, match="16 combinations"):
        leakbound.design(staff, **PROBLEM)


def test_the_executors_find_the_same_groups_as_one_machine(spark, monkeypatch):
    table = pyarrow.csv.read_csv(ROOT / "examples/survey.csv")
    options = {"secret": "sex", "drop": ["id", "comment"], "keep": "region", "group_size": 10}
    options |= {"epsilon_lower": 0.2, "epsilon_upper": 0.1, "as_ranges": True}
    here = leakbound.release(table, **options)
    monkeypatch.delattr(leakbound._core, "solve_part")
    sent = []
    solve = SparkSource.solve_parts
    monkeypatch.setattr(
        SparkSource, "solve_parts", lambda *given: sent.extend(given[1]) or solve(*given)
    )
    there = leakbound.release(frame_of(spark, table), **options)
    assert len(sent) == len(table["region"].unique()) > 1
    assert rows_of(there.table) == [tuple(row.values()) for row in here.table.to_pylist()]
    assert there.to_dict() == here.to_dict()


def test_protect_takes_a_spark_frame_either_way(spark, staff, monkeypatch):
    survey = frame_of(spark, pyarrow.csv.read_csv(ROOT / "examples/survey.csv"))
    result = leakbound.protect(survey, secret="sex")
    assert (result.way, result.left_out) == ("groups", ["id", "sex", "comment"])
    assert result.table.dtypes == survey.drop(*result.left_out).dtypes
    assert rows_of(result.table) == rows_of(result.table)
    assert Counter(rows_of(result.table.select("pay"))) == Counter(rows_of(survey.select("pay")))
    assert leakbound.protect(staff, secret="sex", useful="job").way == "kernel"

    with pytest.raises(leakbound.InputError, match="sorted or bunched"):
        leakbound.protect(survey.sort("sex"), secret="sex")
    with pytest.raises(leakbound.InputError, match="time_limit"):
        leakbound.release(staff, **PROBLEM, group_size=10, time_limit=1)
    monkeypatch.setattr(leakbound.spark, "MAX_GROUPED_ROWS", 1999)
    with pytest.raises(leakbound.InputError, match="2,000 rows.*MAX_GROUPED_ROWS"):
        leakbound.protect(survey, secret="sex")


def test_a_learned_mechanism_gives_the_same_rows_as_on_one_machine(spark, monkeypatch):
    problem = {"secret": "sex", "useful": USEFUL.split(","), "target": "label", "epsilon": 0.4}
    train = people(2000, 1)
    mechanism = leakbound.design(frame_of(spark, train), **problem, learn=True)
    assert mechanism == leakbound.design(pa.Table.from_pylist(train), **problem, learn=True)
    new = pa.Table.from_pylist([{"id": n} | row for n, row in enumerate(people(1500, 2))])
    run("key -o key")
    here = leakbound.release(new, mechanism=mechanism, key="key", id="id")
    monkeypatch.delattr(leakbound._core, "CellFinder")
    there = leakbound.release(frame_of(spark, new), mechanism=mechanism, key="key", id="id")
    assert there.table.dtypes == [("group", "bigint"), ("score", "double")]
    assert rows_of(there.table) == [tuple(row.values()) for row in here.table.to_pylist()]
    assert (there.leakage, there.left_out) == (here.leakage, here.left_out)
    assert leakbound.audit(frame_of(spark, new), mechanism=mechanism).leakage == here.leakage


def test_ctrl_c_cancels_the_job(staff, tmp_path):
    driver = os.getpid()

    def stuck(batches):
        if TaskContext.get().partitionId() == 0:
            os.kill(driver, signal.SIGINT)
        time.sleep(300)
        (tmp_path / "finished").touch()
        yield from batches

    with pytest.raises(KeyboardInterrupt):
        leakbound.design(staff.mapInArrow(stuck, staff.schema), **PROBLEM)
    # This needs an executor that is free again.
    assert staff.count() == 2000
    assert not (tmp_path / "finished").exists()
