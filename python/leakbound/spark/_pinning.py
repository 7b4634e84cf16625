"""Fixes the partitions of a frame, so that every action on a release draws the same rows."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterator, Set

from pyspark.sql import DataFrame, functions, types

from leakbound.spark._sessions import is_connect
from leakbound.spark._tasks import Step, Unpacker, pack


def pinned(frame: DataFrame) -> _PinnedRdd | _Checkpoint:
    """Fix them in the way that the frame's session allows."""
    return _Checkpoint(frame) if is_connect(frame.sparkSession) else _PinnedRdd(frame)


@contextlib.contextmanager
def computed_once(frame: DataFrame) -> Iterator[DataFrame]:
    """The frame, kept on the executors for several actions."""
    if is_connect(frame.sparkSession):
        yield frame.localCheckpoint()
        return
    # Spark does not merge the small partitions of a cached frame's last shuffle.
    cached = frame.repartition(frame.sparkSession.sparkContext.defaultParallelism).persist()
    try:
        yield cached
    finally:
        cached.unpersist()


class _PinnedRdd:
    """A frame's rows, in partitions that no later query can plan in another way.

    Spark plans a frame afresh for each action. Its RDD is planned once, and keeps the outputs of
    its shuffles; unlike a cache or a checkpoint, it stores nothing more and can be recomputed.
    PySpark pickles each row of an RDD, so there a row is a whole batch of Arrow.
    """

    def __init__(self, frame: DataFrame) -> None:
        streams = frame.mapInArrow(pack, "stream binary").rdd
        self.partitions: int = streams.getNumPartitions()
        # The first row gives the number even of a partition that has no batch.
        numbered = streams.mapPartitionsWithIndex(
            lambda number, rows: itertools.chain(
                [(number, None)], ((number, row.stream) for row in rows)
            )
        )
        self._streams = frame.sparkSession.createDataFrame(
            numbered, "partition int, stream binary", verifySchema=False
        )

    def map(
        self, step: Step, schema: types.StructType | str, filled: Set[int] = frozenset()
    ) -> DataFrame:
        """Run `step` on each partition, whose number is the last column of its batches.

        A task fails if its partition is among those that were `filled`, and has no rows now.
        """
        return self._streams.mapInArrow(Unpacker(step, filled), schema)


class _Checkpoint:
    """A frame's rows, stored on the executors, since Spark Connect has no RDDs.

    They are never computed again, so a partition that is lost fails its task and cannot change.
    """

    def __init__(self, frame: DataFrame) -> None:
        # Unlike a task's own number, this one stays the same under a later union or coalesce.
        self._rows = frame.localCheckpoint().withColumn("partition", functions.spark_partition_id())

    @functools.cached_property
    def partitions(self) -> int:
        """How many there are, up to the last that has rows."""
        return int(self._rows.agg(functions.max("partition")).collect()[0][0] or 0) + 1

    def map(
        self, step: Step, schema: types.StructType | str, filled: Set[int] = frozenset()
    ) -> DataFrame:
        """As that of `_PinnedRdd`."""
        return self._rows.mapInArrow(step, schema)
