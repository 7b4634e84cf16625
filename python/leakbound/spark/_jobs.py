"""Running Spark jobs for the core, which calls from a thread of its own."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar, cast

from pyspark import inheritable_thread_target
from pyspark.errors import PythonException
from pyspark.sql import DataFrame, SparkSession

from leakbound import _core
from leakbound._base._errors import Error

T = TypeVar("T")
Interrupted = Callable[[], bool]

_POLL_SECONDS = 0.1


class Jobs:
    """Runs work with the job group, tags and pool of the thread that made it."""

    def __init__(self, session: SparkSession) -> None:
        self._context = session.sparkContext
        self._inheriting = inheritable_thread_target(session)(self._tagged)

    def run(self, work: Callable[[], T], interrupted: Interrupted) -> T:
        """Wait for `work`, and cancel its jobs once `interrupted` says so."""
        tag = f"leakbound-{uuid.uuid4()}"
        with ThreadPoolExecutor(1) as thread:
            result = thread.submit(self._inheriting, work, tag)
            while not wait([result], _POLL_SECONDS).done:
                if interrupted():
                    self._context.cancelJobsWithTag(tag)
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
        self._context.addJobTag(tag)
        return work()


class Pinned:
    """A frame's rows, in partitions that no later query can plan in another way.

    Spark plans a frame afresh for each action. Its RDD is planned once, and keeps the outputs of
    its shuffles; unlike a cache or a checkpoint, it stores nothing more and can be recomputed.
    The way there and back stays in the JVM.
    """

    def __init__(self, frame: DataFrame) -> None:
        rows = frame._jdf.toDF()
        self._session = frame.sparkSession
        self._rdd, self._schema = rows.rdd(), rows.schema()
        self.partitions: int = self._rdd.getNumPartitions()

    def frame(self, only: Sequence[int] | None = None) -> DataFrame:
        """The rows of every partition, or of `only` these, which are then numbered from 0."""
        rdd = self._rdd
        if only is not None and len(only) < self.partitions:
            java: Any = self._session._jvm
            # A Scala set is also the function that says whether it has a number.
            is_wanted = java.PythonUtils.toSeq(list(only)).toSet()
            rdd = java.org.apache.spark.rdd.PartitionPruningRDD.create(rdd, is_wanted)
        rows = self._session._jsparkSession.createDataFrame(rdd, self._schema)
        return DataFrame(rows, self._session)
