"""The command that pip installs, as a process."""

import gzip
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import harness
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import PROBLEM, ROOT, STAFF, assert_refused, run, run_json
from manual import EXAMPLE
from stored_tables import (
    everything,
    staff,
    staff_rows,
    write_ipc,
    write_parquet,
    write_pip_command,
    write_workbook,
)

NATIVE = harness.BINARY
SEX_BY_JOB = "--secret sex --useful job --epsilon 0.1"


@pytest.fixture(autouse=True)
def pip_command(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(harness, "BINARY", write_pip_command(tmp_path_factory.mktemp("bin")))


def test_the_native_commands_own_tests_pass():
    tests = ["interrupt", "saved_files", "bad_input"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "-p", "no:cacheprovider", "--basetemp=inner"]
        + [ROOT / f"tests/cli/test_{name}.py" for name in tests],
        env=os.environ | {"LEAKBOUND_BINARY": str(harness.BINARY)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    "line",
    ["", "--version", "release --help", f"design {PROBLEM} -o caf\udce9.json", "count \udcff"],
)
def test_it_prints_what_the_native_command_prints(line):
    def outcome(*program):
        result = subprocess.run([*program, *line.split()], capture_output=True)
        return result.returncode, result.stdout, result.stderr

    assert outcome(sys.executable, "-m", "leakbound") == outcome(NATIVE)


def test_csv_needs_no_heavy_import():
    with open(STAFF) as table:
        result = run(
            f"release - {SEX_BY_JOB} -o out.csv",
            stdin=table,
            env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
        )
    assert "leakbound.formats._files" in result.stderr
    for heavy in ("pyarrow", "numpy", "pandas", "calamine"):
        assert heavy not in result.stderr


def test_parquet_needs_no_pandas():
    result = run(f"release {PROBLEM} -o out.parquet", env=os.environ | {"PYTHONVERBOSE": "1"})
    assert "pyarrow.lib" in result.stderr
    assert "pandas.core" not in result.stderr


@pytest.mark.parametrize("output", ["out.parquet", "out --partition-by group"])
def test_ctrl_c_while_rows_are_written_leaves_nothing(output):
    write_parquet("t", staff())
    before = everything()
    interrupt_at_the_first_rows = (
        "import os, signal; from leakbound import __main__\n"
        "from leakbound.formats import _file_sink\n"
        "_file_sink.TypedByName.write = lambda *_: os.kill(os.getpid(), signal.SIGINT)\n"
        "__main__.main()"
    )
    words = f"release t {SEX_BY_JOB} -o {output}".split()
    result = subprocess.run(
        [sys.executable, "-c", interrupt_at_the_first_rows, *words], capture_output=True
    )
    assert (result.returncode, result.stderr) == (-signal.SIGINT, b"")
    assert everything() == before


def test_the_examples_of_the_page_run():
    examples = EXAMPLE.findall((ROOT / "docs/formats.md").read_text())
    assert examples
    for command, _ in examples:
        assert run(command).stdout


def test_audit_and_estimate_read_other_formats():
    write_workbook("staff.xlsx", {"Notes": [["x"]], "Staff": staff_rows()})
    table = "staff.xlsx --sheet Staff"
    run(f"release {table} {SEX_BY_JOB} -o out.parquet --save-mechanism m.json --codebook c.arrow")
    assert os.stat("c.arrow").st_mode & 0o777 == 0o600
    assert "leakage" in run_json(f"audit {table} --released out.parquet --secret sex")
    pq.write_to_dataset(pq.read_table("out.parquet"), "folder", partition_cols=["group"])
    run("estimate folder --mechanism m.json -o shares.parquet")
    assert pq.read_metadata("shares.parquet").num_rows == 8


@pytest.mark.parametrize("form", ["parquet", "stream", "workbook"])
def test_a_pipe_may_bring_any_format(form):
    if form == "workbook":
        write_workbook("t", {"Staff": staff_rows()})
    else:
        write_parquet("t", staff()) if form == "parquet" else write_ipc(
            "t", staff(), pa.ipc.new_stream
        )
    line = harness.words(f"release - {SEX_BY_JOB} -o -")
    result = subprocess.run(line, input=Path("t").read_bytes(), capture_output=True, check=True)
    assert result.stdout.count(b"\n") == 2001


def test_bad_files_get_one_line():
    write_parquet("caf\udce9", staff())
    Path("packed").write_bytes(gzip.compress(Path("caf\udce9").read_bytes()))
    assert_refused("inspect packed --secret sex", "Parquet", "decompress it first")
    os.truncate("caf\udce9", 5000)
    assert_refused("inspect caf\udce9 --secret sex", r"'caf\xe9'", "cut short")


@pytest.mark.parametrize("output", ["out.parquet", "out --partition-by group"])
def test_a_full_disk_gets_one_line_and_leaves_the_old_output(output):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    run(f"release {PROBLEM} -o {output}")
    before = everything()
    assert_refused(f"release {PROBLEM} -o {output}", "'out", status=3, preexec_fn=fill_the_disk)
    assert everything() == before


@pytest.mark.parametrize("name", ["parquet", "file", "stream", "folder", "hive", "workbook"])
def test_the_native_command_names_the_fix_for_an_input(monkeypatch, name):
    monkeypatch.setattr(harness, "BINARY", NATIVE)
    for path in ("parquet", "folder/0.parquet", "hive/k=1/0"):
        write_parquet(path, staff()[:5])
    write_ipc("file", staff()[:5])
    write_ipc("stream", staff()[:5], pa.ipc.new_stream)
    write_workbook("workbook", {"A": [["sex"]]})
    assert_refused(f"inspect {name} --secret sex", "pip install .", "export the table as CSV")


@pytest.mark.parametrize(
    ("output", "fix"),
    [
        ("out.parquet", "pip install ."),
        ("out.Feather", "pip install ."),
        ("out.csv --codebook c.arrow", "pip install ."),
        ("out --partition-by group", "pip install ."),
        ("out.xlsx", ".csv"),
    ],
)
def test_the_native_command_names_the_fix_for_an_output(monkeypatch, output, fix):
    monkeypatch.setattr(harness, "BINARY", NATIVE)
    assert_refused(f"release {PROBLEM} -o {output}", fix)


def test_a_name_that_promises_what_would_not_be_written_is_refused():
    assert_refused(f"design {PROBLEM} -o m.parquet", "end the name in .json")
    assert_refused(f"release {PROBLEM} -o r.csv --save-mechanism m.arrow", "end the name in .json")
    assert_refused(f"release {PROBLEM} -o released/", "give --partition-by")
