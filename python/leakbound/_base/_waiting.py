"""Waits for the core in a way that Ctrl-C can end."""

import contextvars
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

from leakbound._base._errors import LeakboundWarning

T = TypeVar("T")

_POLL_SECONDS = 0.05
# Time for cancelled work to tidy up. What takes longer, such as a certificate, ends by itself.
_GRACE_SECONDS = 0.5


class Task(Generic[T]):
    """Work that releases the GIL, and that ends soon after `cancel` is called.

    Python runs signal handlers only in the main thread, and only between bytecodes. So there the
    work gets a thread of its own, and the main thread waits.
    """

    def __init__(self, work: Callable[[], T], cancel: Callable[[], None]) -> None:
        self._work = work
        self._cancel = cancel
        self._results: list[T] = []
        self._errors: list[BaseException] = []
        self._started = threading.Event()
        self._done = threading.Event()

    def run(self) -> T:
        """Do the work. Whatever a signal handler raises meanwhile cancels it, and comes out."""
        if threading.current_thread() is not threading.main_thread():
            self._do_work()
        else:
            context = contextvars.copy_context()
            try:
                threading.Thread(target=context.run, args=[self._do_work], name="leakbound").start()
                self._wait()
            except BaseException:
                self._cancel()
                self._done.wait(_GRACE_SECONDS)
                raise
        if self._errors:
            raise self._errors.pop()
        return self._results.pop()

    def join(self) -> None:
        """Wait for the end of work that was cancelled."""
        if self._started.is_set():
            self._wait()

    def _wait(self) -> None:
        # A signal that another thread receives would not end a wait without a limit.
        while not self._done.wait(_POLL_SECONDS):
            pass

    def _do_work(self) -> None:
        self._started.set()
        try:
            self._results.append(self._work())
        except BaseException as error:
            self._errors.append(error)
        finally:
            self._done.set()


def waiting_for(work: Callable[[], T]) -> T:
    """For work that changes nothing, and so can be left to end by itself after Ctrl-C."""
    return Task(work, lambda: None).run()


def unless_cancelled(work: Callable[[], T], cancelled: threading.Event, warning: str) -> T:
    """For work that may not stop when it is `cancelled`. It is then left, with the `warning`.

    Raises:
        CancelledError: Once `cancelled` is set.
    """
    if cancelled.is_set():
        raise CancelledError
    # A daemon thread would not delay Python's exit, but inside DuckDB 1 it aborts the process.
    thread = ThreadPoolExecutor(1, "leakbound-query")
    result = thread.submit(work)
    thread.shutdown(wait=False)
    while not cancelled.is_set():
        if wait([result], _POLL_SECONDS).done:
            return result.result()
    if not wait([result], _GRACE_SECONDS / 2).done:
        warnings.warn(warning, LeakboundWarning, stacklevel=1)
    raise CancelledError
