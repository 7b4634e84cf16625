"""No full disk or closed pipe leaves part of an output under its name."""

import os
import resource
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import BINARY, STAFF, assert_refused, run
from sweep import (
    FAT,
    LOCAL,
    NFS,
    OUT,
    Sweep,
    assert_all_or_nothing_when_space_runs_out,
    outputs,
    put_outputs,
    visible,
)
from writers import COMMANDS, KEYED, RELEASE, SIDE_FILES, prepare_keyed_release, sweep_of

CASES = [*((name, LOCAL) for name in COMMANDS), ("release", NFS), ("count", FAT)]


@pytest.fixture(autouse=True)
def keyed_release():
    return prepare_keyed_release()


@pytest.mark.parametrize(("name", "lacks"), CASES)
def test_a_full_disk_at_any_step_leaves_all_the_old_files(name, lacks):
    assert_all_or_nothing_when_space_runs_out(sweep_of(name, lacks))


@pytest.mark.parametrize("lacks", [LOCAL, NFS, FAT])
def test_a_key_is_whole_or_absent_and_replaces_nothing(lacks):
    sweep = Sweep("key -o out/k", {}, lacks)
    for step in sweep.writing_steps():
        failed = sweep.failing_at(step)
        sizes = {name: len(data) for name, data in failed.files.items()}
        assert (failed.status, sizes) in ((3, {}), (0, {"k": 32}))
        killed = sweep.signalled_at(step, signal.SIGKILL)
        assert [len(data) for data in visible(killed.files).values()] in ([], [32])
    raced = sweep.paused_at(sweep.steps.index("write"), lambda: (OUT / "k").write_text("another"))
    assert (raced.status, raced.files) == (2, {"k": b"another"})


def test_the_figures_appear_together():
    sweep = Sweep("figures -o out/.", {"figures.html": b""})
    last_link = max(step for step, name in enumerate(sweep.steps) if name == "link")
    ending = sweep.failing_at(last_link)
    assert (ending.status, ending.files) == (3, sweep.old)


def size_limit(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_write_that_is_cut_short_is_a_failure(keyed_release):
    old = dict.fromkeys(["m.json", "released.csv"], b"")
    put_outputs(old)
    for size in (0, 100, len(keyed_release) - 1):
        assert "File too large" in run(RELEASE, status=3, **size_limit(size)).stderr
        assert outputs() == old
    run(RELEASE, **size_limit(len(keyed_release)))
    assert outputs()["released.csv"] == keyed_release


def test_no_room_for_the_copy_of_a_pipe_is_a_failure():
    table = Path(STAFF).read_text()
    line = f"release - {KEYED} -o released.csv"
    assert_refused(line, "temporary copy", "TMPDIR", status=3, input=table, **size_limit(1000))


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return open(writer, "wb")


@pytest.mark.parametrize(
    ("stream", "cause"),
    [(closed_pipe, "Broken pipe"), (lambda: open("/dev/full", "wb"), "No space left")],  # noqa: SIM115
)
def test_a_failing_standard_output(keyed_release, stream, cause):
    old = {"m.json": b""}
    put_outputs(old)
    with stream() as stdout:
        for files in (
            f"-o - {SIDE_FILES}",
            "-o out/r.csv --save-mechanism out/m.json --codebook -",
        ):
            failed = run(f"release {STAFF} {KEYED} {files}", status=3, stdout=stdout)
            assert f"standard output: {cause}" in failed.stderr
            assert outputs() == old
        # Here it is only the summary that is lost.
        assert cause in run(RELEASE, status=3, stdout=stdout).stderr
    assert outputs()["released.csv"] == keyed_release


@pytest.mark.parametrize("closed", [[1], [2], [0, 1, 2]])
def test_no_file_takes_the_place_of_a_closed_standard_stream(closed):
    """Progress and errors would be written into it."""
    sweep = sweep_of("release", LOCAL)
    open_streams = []

    def look():
        open_streams.extend(os.listdir(f"/proc/{sweep.pid}/fd"))

    last_write = max(step for step, name in enumerate(sweep.steps) if name == "write")
    ending = sweep.signalled_at(
        last_write, signal.SIGSTOP, meanwhile=look, preexec_fn=lambda: list(map(os.close, closed))
    )
    assert open_streams
    assert not set(map(int, open_streams)) & set(closed)
    assert ending.files == sweep.new


def test_a_keys_record_that_is_cut_short_is_mended_by_the_next_release():
    record = Path("k.used")
    whole = record.read_bytes()
    line = f"release {STAFF} {KEYED} -o /dev/null --json"
    for size in (5, 30, len(whole) - 5):
        record.unlink()
        assert "could not be noted" in run(line, **size_limit(size)).stderr
        assert record.read_bytes() in (b"", whole[:size])
        for _ in range(2):
            assert "warning" not in run(line).stderr
        assert whole in record.read_bytes().splitlines(keepends=True)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two users")
def test_another_users_file_in_a_sticky_folder_leaves_nothing_behind():
    nobody = 65534
    # Not under the test's own folder, which no other user can enter.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o1777)
        command = shutil.copy(BINARY, folder)
        (folder / "t.csv").write_bytes(Path(STAFF).read_bytes())
        (folder / "m.json").write_text("theirs")
        for path, mode in (
            (Path(command), 0o755),
            (folder / "t.csv", 0o644),
            (folder / "m.json", 0o666),
        ):
            path.chmod(mode)
        before = set(folder.iterdir())
        line = (
            "release t.csv --secret sex --useful job --epsilon 0.1 --save-mechanism m.json -o r.csv"
        )
        ended = subprocess.run(
            [command, *line.split()], cwd=folder, user=nobody, capture_output=True, check=False
        )
        assert (ended.returncode, b"cannot write 'm.json'" in ended.stderr) == (3, True), (
            ended.stderr
        )
        assert (set(folder.iterdir()), (folder / "m.json").read_text()) == (before, "theirs")
