"""Fixes the partitions of a frame, so that every action on a release draws the same rows."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from pyspark.sql import DataFrame, functions

from leakbound.spark._sessions import is_connect


def pinned(frame: DataFrame) -> _PinnedRdd | _Checkpoint:
    """Fix them in the way that the frame's session allows."""
    return _Checkpoint(frame) if is_connect(frame.sparkSession) else _PinnedRdd(frame)


class _PinnedRdd:
    """A frame's rows, in partitions that no later query can plan in another way.

    Spark plans a frame afresh for each action. Its RDD is planned once, and keeps the outputs of
    its shuffles; unlike a cache or a checkpoint, it stores nothing more and can be recomputed.
    The way there and back stays in the JVM.
    """

    #: Whether `frame` can leave out partitions.
    prunes = True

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


class _Checkpoint:
    """A frame's rows, stored on the executors, since Spark Connect has no RDDs.

    They are never computed again, so a partition that is lost fails its task and cannot change.
    """

    prunes = False

    def __init__(self, frame: DataFrame) -> None:
        self._rows = frame.localCheckpoint()

    @functools.cached_property
    def partitions(self) -> int:
        """How many there are, up to the last that has rows."""
        numbers = self._rows.select(functions.spark_partition_id().alias("number"))
        return int(numbers.agg(functions.max("number")).collect()[0][0] or 0) + 1

    def frame(self, only: Sequence[int] | None = None) -> DataFrame:
        """The rows of every partition."""
        return self._rows
