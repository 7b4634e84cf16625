"""Does the tasks that are wanted, one at a time, and keeps their answers."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from leakbound._studio._worker import Answer, Task, Worker


class Queue:
    """Asks `wanted` what to do next. Hold `lock` to use it, or to change what `wanted` says."""

    def __init__(self, scratch: Path, wanted: Callable[[], list[Task]]) -> None:
        self.lock = threading.Condition()
        self.answers: dict[Task, Answer] = {}
        self.is_paused = False
        """Whether the user has cancelled. Nothing more is then done until they ask for it."""
        self._scratch = scratch
        self._wanted = wanted
        # It loads the library while the user looks for a table.
        self._worker = Worker(scratch)
        self._running: Task | None = None
        self._stage = ""
        self._start = 0.0
        self._is_closed = False
        threading.Thread(target=self._work, name="leakbound-studio", daemon=True).start()

    def waiting(self) -> list[Task]:
        """The tasks that are wanted, and have no answer yet."""
        return [task for task in self._wanted() if task not in self.answers]

    def progress(self) -> dict[str, Any] | None:
        """What is being done, and for how long, or None if nothing is."""
        if self.is_paused or not self.waiting():
            return None
        if self._running is None:
            return {"stage": "Starting", "seconds": 0}
        return {"stage": self._stage, "seconds": int(time.monotonic() - self._start)}

    def go_on(self) -> None:
        """Take up what is wanted now, and drop a task that no longer is."""
        self.is_paused = False
        if self._running not in self._wanted():
            self._stop()
        self.lock.notify()

    def pause(self) -> None:
        """End the task that is running, and start no other."""
        self.is_paused = True
        self._stop()

    def close(self) -> None:
        """End all work, for good."""
        self._is_closed = True
        self._worker.end()
        self.lock.notify()

    def _stop(self) -> None:
        if self._running:
            self._worker.end()
        self._running = None

    def _set_stage(self, stage: str) -> None:
        self._stage = stage

    def _work(self) -> None:
        while True:
            with self.lock:
                self.lock.wait_for(
                    lambda: self._is_closed or (not self.is_paused and self.waiting())
                )
                if self._is_closed:
                    return
                if not self._worker.is_alive:
                    self._worker = Worker(self._scratch)
                worker, task = self._worker, self.waiting()[0]
                self._running, self._stage, self._start = task, "Starting", time.monotonic()
            answer = worker.do(task, self._set_stage)
            with self.lock:
                if self._running is task:
                    self.answers[task] = answer
                self._running = None
