"""Each function gives what its command gives."""

import inspect
import json
import math
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
import leakbound
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pytest
from harness import PROBLEM, STAFF
from leakbound import _core
from leakbound._calls._keywords import all_keywords
from leakbound._help import option_types
from leakbound._results._record import Record, declared_fields

SEX_BY_JOB = {"secret": "sex", "useful": "job"}
JOINT = [[0.30, 0.20, 0.08, 0.02], [0.04, 0.10, 0.12, 0.14]]


@pytest.fixture
def frame():
    return pd.read_csv(STAFF)


@pytest.fixture
def mechanism(frame):
    return leakbound.design(frame, **SEX_BY_JOB, epsilon=0.1)


def assert_declared(record):
    """Each field is a typed attribute, at every depth."""
    names = set(record.to_dict())
    if isinstance(record, leakbound.Mechanism):
        names -= {"output", "outputs", "holds", "before", "cut_short", "details", "detected"}
    assert names - {"mechanism"} <= set(declared_fields(type(record)))
    for name in names:
        value = getattr(record, name)
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, Record):
                assert_declared(part)


def assert_as_command(result, line, status=0):
    native = harness.run_json(line, status=status)
    ours = json.loads(json.dumps(result.to_dict()).replace("Infinity", '"inf"'))
    for fields in (native, ours):
        fields.pop("output", None)
        for each in fields.get("mechanisms", []):
            del each["file"]
    assert ours == native
    assert_declared(result)


def test_design_release_and_save(frame):
    mechanism = leakbound.design(frame, secret=["sex"], useful=["job"], epsilon=0.1)
    released = mechanism.release(frame)
    assert os.listdir() == ["examples"]
    mechanism.save("mechanism.json")

    assert_as_command(mechanism, f"design {PROBLEM} -o native.json")
    assert Path("mechanism.json").read_bytes() == Path("native.json").read_bytes()
    assert 0 < mechanism.information_bits <= mechanism.upper_bound_bits
    assert isinstance(released, pd.DataFrame)
    assert len(released) == len(frame)
    assert set(released.itertuples(index=False, name=None)) <= set(mechanism.outputs)
    assert all(job in label.split("|") for job, label in zip(frame.job, released.job, strict=True))


@pytest.mark.parametrize("command", all_keywords())
def test_every_flag_has_a_keyword(command):
    function = getattr(leakbound, command)
    annotations = dict(function.__annotations__)
    if "options" in annotations:
        del annotations["options"]
        annotations |= option_types(function)
    keywords = set(annotations) - {"return"}
    assert keywords >= set(all_keywords()[command])
    assert set(inspect.signature(function).parameters) == keywords
    for keyword in all_keywords()[command]:
        assert keyword in function.__doc__


def test_the_table_of_commands_is_the_native_one():
    for command, flags in _core.command_table().items():
        usage = harness.run(f"{command} --help").stdout
        assert all(name in usage for name, *_ in flags)


def test_inspect(frame):
    assert_as_command(leakbound.inspect(frame, secret="sex"), f"inspect {STAFF} --secret sex")
    result = leakbound.inspect(frame, secret="sex", useful=["job", "grade"], alpha=math.inf)
    line = f"inspect {STAFF} --secret sex --useful job,grade --alpha inf"
    assert_as_command(result, line)
    assert result.alpha == math.inf
    assert result.columns is None


def test_counts_stand_in_for_the_table(frame, mechanism):
    result = leakbound.count(frame, ["sex", "job"])
    assert_as_command(result, f"count {STAFF} --columns sex,job -o counts.csv")
    assert result.table.to_dict("list") == pd.read_csv("counts.csv").to_dict("list")
    assert leakbound.design(result.table, weight="count", **SEX_BY_JOB, epsilon=0.1) == mechanism
    assert mechanism.release(result.table, weight="count")["count"].sum() == len(frame)

    written = leakbound.count(STAFF, ["sex", "job"], output=Path("ours.csv"))
    assert (written.table, written.output) == (None, "ours.csv")
    assert Path("ours.csv").read_bytes() == Path("counts.csv").read_bytes()


def test_counts_lose_no_digit():
    weights = ["0.12345678901234567891", "0.5"]
    table = pa.table({"s": ["a", "b"], "w": weights})
    counts = leakbound.count(table, "s", weight="w").table
    assert [str(weight) for weight in counts["count"].to_pylist()] == weights


def test_release_gives_its_figures_beside_the_frame(frame, mechanism):
    result = leakbound.release(frame, **SEX_BY_JOB, epsilon=0.1, codebook="codebook.csv")
    assert_declared(result)
    assert (result.rows, result.holds, result.output) == (len(frame), True, None)
    assert result.realised.groups == result.table["group"].nunique()
    assert result.mechanism == mechanism
    assert result.mechanism.status == result.status == "optimal"
    assert str(result).startswith(f"Released {len(frame):,} rows.\n")
    assert mechanism.codebook().equals(pyarrow.csv.read_csv("codebook.csv"))


def test_a_keyed_release_is_the_commands(frame, mechanism):
    assert leakbound.key("staff.key").output == "staff.key"
    mechanism.save("m.json")
    harness.run(f"release {STAFF} --mechanism m.json --key staff.key --id id -o native.csv")
    released = mechanism.release(frame, key=Path("staff.key"), id="id")
    assert released.to_dict("list") == pd.read_csv("native.csv").to_dict("list")

    result = mechanism.release(STAFF, key="staff.key", id="id", output="ours.csv")
    assert result.rows == len(frame)
    assert Path("ours.csv").read_bytes() == Path("native.csv").read_bytes()
    from_file = leakbound.release(STAFF, mechanism="m.json", key="staff.key", id="id")
    assert from_file.mechanism == mechanism
    assert from_file.table.to_pydict() == released.to_dict("list")


def test_audit(frame, mechanism):
    mechanism.save("m.json")
    one = leakbound.audit(frame, mechanism=mechanism)
    assert_as_command(one, f"audit {STAFF} --mechanism m.json")
    assert one.holds is True
    assert one

    both = leakbound.audit(frame, mechanism=[mechanism, "m.json"], epsilon=0.1)
    assert_as_command(both, f"audit {STAFF} --mechanism m.json m.json --epsilon 0.1", status=1)
    assert (both.holds, both.joint_holds, both.mechanisms[0].holds) == (False, False, True)
    assert not both

    released = mechanism.release(frame)
    released.to_csv("released.csv", index=False)
    result = leakbound.audit(frame, released=released, mechanism=mechanism)
    assert_as_command(result, f"audit {STAFF} --released released.csv --mechanism m.json", 0)


def test_estimate(frame, mechanism):
    mechanism.save("m.json")
    released = mechanism.release(frame)
    released.to_csv("released.csv", index=False)
    result = leakbound.estimate(released, mechanism=mechanism)
    assert_as_command(result, "estimate released.csv --mechanism m.json -o native.csv")
    native = pyarrow.csv.read_csv("native.csv").to_pandas()
    assert result.table.to_dict("list") == native.to_dict("list")
    by_codebook = leakbound.estimate(released, codebook=mechanism.codebook())
    assert by_codebook.table["share"].tolist() == pytest.approx(native["share"].tolist())


@pytest.mark.parametrize("matrix", [JOINT, np.array(JOINT), np.array(JOINT, dtype=np.float32)])
def test_a_matrix(matrix):
    harness.write_table("joint.csv", JOINT)
    result = leakbound.bounds(matrix=matrix, criterion="l1", epsilon=0.05)
    assert_as_command(result, "bounds --matrix joint.csv --criterion l1 --epsilon 0.05")


def test_a_labelled_matrix_gives_its_tables_mechanism(frame, mechanism):
    joint = pd.crosstab(frame.sex, frame.job)
    assert leakbound.design(matrix=joint, **SEX_BY_JOB, epsilon=0.1) == mechanism
    assert leakbound.audit(matrix=joint, mechanism=mechanism).holds


@pytest.mark.parametrize(
    ("matrix", "part"),
    [
        ([[1, 2], [3]], "all of one length"),
        ([1, 2], "two dimensions"),
        ([["a", "b"]], "numbers"),
        ([[1j, 1]], "numbers"),
        ([[1, -1], [1, 1]], "row 1, column 2"),
        ([[1, math.nan], [1, 1]], "finite"),
        (np.zeros((2, 2)), "no positive entry"),
        (pd.DataFrame(JOINT, index=["a", "a"]), "same label"),
    ],
)
def test_a_bad_matrix(matrix, part):
    with pytest.raises(leakbound.InputError, match=part):
        leakbound.design(matrix=matrix, epsilon=0.1)


def test_threads_do_not_meet(frame):
    """Every frame has the same name in the core, and the files have different layouts."""
    frame.to_csv("semicolons.csv", sep=";", index=False)
    tables = [frame.head(1500), frame.tail(1500), "semicolons.csv", STAFF] * 3
    barrier = threading.Barrier(len(tables))

    def design(table, together=True):
        if together:
            barrier.wait()
        return leakbound.design(table, **SEX_BY_JOB, epsilon=0.1).to_dict()

    with ThreadPoolExecutor(len(tables)) as pool:
        results = list(pool.map(design, tables))
    assert results == [design(table, together=False) for table in tables]
    assert ["detected" in result for result in results[:4]] == [False, False, True, False]


def test_nothing_is_printed_or_imported_and_signals_are_left_alone():
    Path("semicolons.csv").write_text(Path(STAFF).read_text().replace(",", ";"))
    script = """if True:
        import signal, sys, leakbound
        mechanism = leakbound.design("semicolons.csv", secret="sex", useful="job", epsilon=0.1)
        mechanism.release("semicolons.csv", output="-")
        assert not {"numpy", "pandas", "pyarrow"} & set(sys.modules)
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            sys.exit(7)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (7, "", "")
    assert Path("-").read_text().startswith("group,job\n")
