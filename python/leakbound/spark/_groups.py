"""A release in groups: the driver holds the table, and the executors search for its groups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pyarrow as pa

from leakbound import _core
from leakbound.spark._tasks import Batches, Spells, pack, require_version

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@dataclass(frozen=True)
class FetchedRows:
    """A Source of some columns of a frame, which it keeps compressed."""

    name: str
    columns: Sequence[str]
    #: Which of the frame's columns it has.
    positions: Sequence[int]
    #: An Arrow stream for each batch of rows.
    streams: Sequence[bytes]
    #: By their place among `positions`.
    spells: Spells

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Give those columns of every batch."""
        batches = (batch for stream in self.streams for batch in pa.ipc.open_stream(stream))
        return Batches(self.name, self.columns, batches, self.spells).read(
            [self.positions.index(position) for position in positions]
        )


def fetch_streams(rows: DataFrame) -> list[bytes]:
    """The rows in order. They come a partition at a time, so that the JVM never holds them all."""
    streams = rows.mapInArrow(pack, "stream binary")
    return [bytes(row.stream) for row in streams.toLocalIterator(prefetchPartitions=True)]


@dataclass(frozen=True)
class PartSolver:
    """Replaces each packed part of a table by its groups."""

    version: str = _core.version

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Give `number` as it came, and `packed`."""
        require_version(self.version)
        for batch in batches:
            solved = [_core.solve_part(part) for part in batch["packed"].to_pylist()]
            yield batch.set_column(1, "packed", pa.array(solved, pa.binary()))


def solve_on_executors(
    session: SparkSession, parts: Sequence[bytes], most_tasks: int
) -> list[bytes]:
    """The groups of each part, in the parts' order."""
    numbered = session.createDataFrame(pa.table({"number": range(len(parts)), "packed": parts}))
    tasks = min(len(parts), most_tasks)
    solved = numbered.repartition(tasks).mapInArrow(PartSolver(), numbered.schema).collect()
    return [bytes(row.packed) for row in sorted(solved, key=lambda row: row.number)]
