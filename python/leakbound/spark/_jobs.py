"""Running Spark jobs for the core, which calls from a thread of its own."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar, cast

from pyspark import inheritable_thread_target
from pyspark.errors import PythonException
from pyspark.sql import SparkSession

from leakbound import _core
from leakbound._base._errors import Error
from leakbound.spark._sessions import is_connect

T = TypeVar("T")
Interrupted = Callable[[], bool]

_POLL_SECONDS = 0.1


class Jobs:
    """Runs work with the job group, tags and pool of the thread that made it."""

    def __init__(self, session: SparkSession) -> None:
        self._add_tag: Callable[[str], object]
        self._cancel: Callable[[str], object]
        if is_connect(session):
            self._add_tag, self._cancel = session.addTag, session.interruptTag
        else:
            context = session.sparkContext
            self._add_tag, self._cancel = context.addJobTag, context.cancelJobsWithTag
        self._inheriting = inheritable_thread_target(session)(self._tagged)

    def run(self, work: Callable[[], T], interrupted: Interrupted) -> T:
        """Wait for `work`, and cancel its jobs once `interrupted` says so."""
        tag = f"leakbound-{uuid.uuid4()}"
        with ThreadPoolExecutor(1) as thread:
            result = thread.submit(self._inheriting, work, tag)
            while not wait([result], _POLL_SECONDS).done:
                if interrupted():
                    self._cancel(tag)
        try:
            return cast("T", result.result())
        except PythonException as error:
            if "No module named 'leakbound.spark." in str(error):
                raise Error(
                    f"the driver has leakbound {_core.version} and an executor has an older one; "
                    "install one version on both"
                ) from error
            if "No module named 'leakbound'" not in str(error):
                raise
            raise Error(
                "the executors cannot import leakbound; install it in the Python that they run"
            ) from error

    def _tagged(self, work: Callable[[], object], tag: str) -> object:
        self._add_tag(tag)
        return work()
