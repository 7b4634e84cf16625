"""Has tasks done in another process, which can be ended at any moment."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Task:
    """One piece of work. Equal tasks have equal answers, so an answer can be kept for later."""

    kind: str
    line: str
    """What the process is sent."""

    @staticmethod
    def of(kind: str, folder: Path, **arguments: object) -> "Task":
        """The task of calling a function of `work` in `folder`."""
        return Task(kind, json.dumps({"kind": kind, "folder": str(folder), "arguments": arguments}))


Answer = dict[str, Any]
"""Has either a ``result`` or a ``refusal``."""


class Worker:
    """One process, which keeps its temporary files in `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._process = subprocess.Popen(
            # -P keeps Python from importing whatever lies in the current folder.
            [sys.executable, "-P", "-m", "leakbound._studio.work"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="ascii",
            env={**os.environ, "TMPDIR": str(scratch)},
            # Ctrl-C in the terminal is for the studio, which then ends this process.
            process_group=0,
        )

    @property
    def is_alive(self) -> bool:
        """Whether it can take another task."""
        return self._process.poll() is None

    def do(self, task: Task, on_stage: Callable[[str], None]) -> Answer:
        """Wait for the answer to `task`."""
        assert self._process.stdin
        assert self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            print(task.line, file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if not line.endswith("\n"):
                break
            answer: Answer = json.loads(line)
            if "stage" not in answer:
                return answer
            on_stage(answer["stage"])
        self.end()
        return {"refusal": ["The work ended before it was done, perhaps for lack of memory."]}

    def end(self) -> None:
        """End the process now. Any thread may call this."""
        self._process.kill()
        self._process.wait()
