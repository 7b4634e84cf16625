import contextlib
import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import PROBLEM, files, run, run_json, words, write_table

# At this effort the search would run for far longer than any test.
LONG_SEARCH = "t.csv --weight n --secret s --useful y --epsilon 0.05 --effort 1e6"


@pytest.fixture
def hard_table():
    rng = random.Random(3)
    cells = [[s, y, int(1000 * rng.random() ** 3)] for s in range(20) for y in range(400)]
    write_table("t.csv", [["s", "y", "n"], *cells])


@contextlib.contextmanager
def started(line):
    pipe = subprocess.PIPE
    with subprocess.Popen(words(line), stdout=pipe, stderr=pipe, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_progress(process):
    # A slow machine may have spent no effort yet, and then the line gives only the stage.
    assert " s: " in process.stderr.readline()


@pytest.mark.usefixtures("hard_table")
def test_ctrl_c_ends_the_search_with_a_certified_mechanism():
    with started(f"design {LONG_SEARCH} -o m.json --json") as process:
        wait_for_progress(process)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=600)[0])
    assert process.returncode == 0
    assert (result["cut_short"], result["status"]) == (True, "feasible")
    assert result["upper_bound_bits"] > result["information_bits"]
    assert run_json("audit t.csv --weight n --mechanism m.json")["holds"]


@pytest.mark.usefixtures("hard_table")
def test_a_second_ctrl_c_ends_the_process():
    # Nobody reads the pipe, so the command cannot finish before the second signal.
    os.mkfifo("m.json")
    with started(f"design {LONG_SEARCH} -o m.json") as process:
        wait_for_progress(process)
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.2)
        assert "Ctrl-C again quits" in process.stderr.read()
    assert process.returncode == -signal.SIGINT


@pytest.mark.usefixtures("hard_table")
def test_a_time_limit_says_that_it_cut_the_search_short():
    text = run(f"design {LONG_SEARCH} --time-limit 0.01 -o m.json").stdout
    for part in ("cut short", "not proven optimal", "a gap of", "where that limit comes from"):
        assert part in text


def has_written_an_unnamed_file(process):
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            status = link.stat()
            if status.st_nlink == 0 and status.st_size > 0:
                return True
    return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_during_the_release_leaves_the_old_files_and_no_others(number):
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        pytest.skip("this file system has no unnamed files")
    Path("m.json").write_text("old")
    before = files()
    # Nobody reads the pipe, so the command waits there with its mechanism written.
    os.mkfifo("out.csv")
    with started(f"release {PROBLEM} -o out.csv --save-mechanism m.json") as process:
        while not has_written_an_unnamed_file(process):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(timeout=600) == -number
    assert files() == before
