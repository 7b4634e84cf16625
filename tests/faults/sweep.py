"""Runs a command again and again, with a fault at each of its steps in turn. See fault_shim.cpp."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import BINARY

SHIM = BINARY.parent / "libfault_shim.so"
NATIVE = [BINARY]
PIP = [sys.executable, "-B", "-m", "leakbound"]

# What each kind of file system cannot do.
LOCAL, NFS, FAT = "", "unnamed,exchange", "unnamed,links,exchange"

OUT = Path("out")


def outputs():
    """Every file and folder under OUT, hidden ones too, with the bytes of each file."""
    return {
        str(path.relative_to(OUT)): path.read_bytes() if path.is_file() else None
        for path in OUT.rglob("*")
    }


def visible(files):
    return {name: data for name, data in files.items() if not name.startswith(".leakbound-")}


def put_outputs(files):
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    for name, data in sorted(files.items()):
        (OUT / name).mkdir() if data is None else (OUT / name).write_bytes(data)


@dataclass(frozen=True)
class Ending:
    status: int
    stdout: bytes
    stderr: str
    files: dict


class Sweep:
    """`line` writes under OUT, which holds the files `old` at the start of each run."""

    def __init__(self, line, old, lacks=LOCAL, command=NATIVE, prepare=lambda: None):
        self.old = old
        self._words = [*command, *shlex.split(line)]
        self._lacks = lacks
        self._prepare = prepare
        log = Path("steps.log")
        log.write_text("")
        self.clean = self._run({"FAULT_LOG": log})
        assert self.clean.status == 0, self.clean.stderr
        self.new = self.clean.files
        assert self.new == visible(self.new)
        self.steps = log.read_text().split()
        assert self.steps, "the shim was not loaded"

    def writing_steps(self):
        return [number for number, name in enumerate(self.steps) if name != "read"]

    def failing_at(self, step):
        return self._run({"FAULT_STEP": step})

    def signalled_at(self, step, number, **options):
        return self._run({"FAULT_STEP": step, "FAULT_SIGNAL": int(number)}, **options)

    def paused_at(self, step, meanwhile):
        return self.signalled_at(step, signal.SIGSTOP, meanwhile=meanwhile)

    def _run(self, fault, meanwhile=None, **options):
        put_outputs(self.old)
        self._prepare()
        environment = {
            **os.environ,
            **{name: str(value) for name, value in fault.items()},
            "FAULT_LACKS": self._lacks,
            "LD_PRELOAD": str(SHIM),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }
        # Files, since a full pipe would hold the command before its pause.
        with open("stdout", "wb") as stdout, open("stderr", "wb") as stderr:
            process = subprocess.Popen(
                self._words, env=environment, stdout=stdout, stderr=stderr, **options
            )
        self.pid = process.pid
        try:
            if meanwhile:
                state = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                assert state.si_code == os.CLD_STOPPED
                meanwhile()
                process.send_signal(signal.SIGCONT)
            status = process.wait(timeout=900)
        finally:
            process.kill()
        return Ending(status, Path("stdout").read_bytes(), Path("stderr").read_text(), outputs())


def assert_all_or_nothing_when_space_runs_out(sweep):
    failures = 0
    for step in sweep.writing_steps():
        ending = sweep.failing_at(step)
        where = f"step {step}, {sweep.steps[step]}: {ending.stderr}"
        if ending.status == 0:
            assert ending.files == sweep.new, where
        else:
            failures += 1
            assert (ending.status, ending.files) == (3, sweep.old), where
            assert "No space left on device" in ending.stderr, where
            assert "'out/" in ending.stderr, where
            assert ".leakbound-" not in ending.stderr, where
    assert failures > 0


def assert_all_or_nothing_after_a_signal(sweep, number):
    seen = []
    for step in sweep.writing_steps():
        ending = sweep.signalled_at(step, number)
        where = f"step {step}, {sweep.steps[step]}: {ending.stderr}"
        assert ending.status == -number, where
        assert ending.files in (sweep.old, sweep.new), where
        seen.append(ending.files)
    assert (seen[0], seen[-1]) == (sweep.old, sweep.new)
