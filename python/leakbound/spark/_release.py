"""Releasing a Spark frame: a rehearsal for the checks, then a frame that draws the same rows.

With ids, a row's output depends on its id, its cells, the mechanism, and the key or else the
release's seed. Without ids, or with an exact draw, it depends on the seed, the partition's number
and counts, and the row's place among those with the same cells. Each partition has its own ChaCha20
stream. For an exact draw, the driver deals each partition its share of the outputs.

The rehearsal takes two digests of each partition, one of its rows and one of their order. A task
compares both before it gives out a row. Other rows fail the task, and the same rows in another
order are given in one fixed random order. To shuffle, each row gets a random 128-bit tag, which
chooses its partition and its place there.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, functions
from pyspark.sql.pandas.types import from_arrow_schema

from leakbound import _core
from leakbound._base._errors import InputError
from leakbound.spark._pinning import pinned
from leakbound.spark._sessions import shared
from leakbound.spark._tasks import (
    OBSERVATIONS,
    TAGS,
    Drawer,
    Labeller,
    Rehearser,
    Releaser,
    Shared,
    Spells,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Rehearsal:
    """A release that the executors have drawn once, sending back only counts."""

    def __init__(
        self,
        rows: DataFrame,
        mechanism: str,
        rules: _core.DrawRules,
        most_groups: int,
        spells: Spells,
    ) -> None:
        """Run the job. `rows` has the rules' columns."""
        self._pinned = pinned(rows)
        if rules.is_exact and self._pinned.partitions > most_groups:
            raise InputError(
                "an exact draw brings the counts of each partition to the driver, and those of "
                f"{self._pinned.partitions:,} partitions are too many. Call "
                f"coalesce({most_groups}) on the frame first, or coarsen its columns"
            )
        self._session = rows.sparkSession
        self._allotments: Shared[NDArray[np.uint64]] | None = None
        self._drawer = Drawer(shared(self._session, mechanism), rules, spells=spells)
        found = _add_up(
            self._pinned.map(
                Rehearser(self._drawer, self._pinned.partitions, most_groups),
                from_arrow_schema(OBSERVATIONS),
            )
        ).toArrow()
        if error := pc.min(found["error"]).as_py():
            raise InputError(error)
        self._found = np.column_stack([column.to_numpy() for column in found.columns[:4]])

    def observations(self) -> NDArray[np.uint64]:
        """What the partitions found, as the core takes it."""
        return self._found.view(np.uint64)

    def allot(self, allotments: bytes) -> None:
        """Send the executors the core's allotments for an exact draw, four numbers to each."""
        rows = np.frombuffer(allotments, np.uint64).reshape(-1, 4)
        self._allotments = shared(self._session, rows)

    def released(self, cells: pa.Table) -> DataFrame:
        """The rows, lazily: for each, the row of `cells` for its line, with its id if published."""
        content, sequence = (
            dict(self._found[self._found[:, 0] == topic.value, 1:3].tolist())
            for topic in (_core.Topic.CONTENT, _core.Topic.SEQUENCE)
        )
        releaser = Releaser(
            self._drawer,
            {part: (content[part], sequence[part]) for part in content},
            self._allotments,
        )
        rules = self._drawer.rules
        # The users' names could be anything, so they are given only at the end.
        names = [f"cell_{position}" for position in range(cells.num_columns)]
        lines = cells.rename_columns(names).combine_chunks().to_batches()[0]
        labels = shared(self._session, lines)
        schema = from_arrow_schema(lines.schema, prefer_timestamp_ntz=True)
        if not rules.shuffle:
            return self._pinned.map(Labeller(labels, releaser), schema, set(content))
        tagged = ["id string"] * rules.publish_id + ["line int"] + [f"{tag} long" for tag in TAGS]
        # Spark drops a sort, and the exchange below it, that a later repartition() seems to make
        # pointless. It cannot see through the last step, which therefore protects both.
        return (
            self._pinned.map(releaser, ", ".join(tagged), set(content))
            .repartition(self._pinned.partitions, TAGS[0])
            .sortWithinPartitions(*TAGS)
            .drop(*TAGS)
            .mapInArrow(Labeller(labels), schema)
        )


def _add_up(observations: DataFrame) -> DataFrame:
    """Sums the rows of like observations, and turns those of ids into one count of repeats."""

    def summed(frame: DataFrame) -> DataFrame:
        return frame.groupBy("what", "first", "second").agg(
            functions.sum("rows").alias("rows"), functions.min("error").alias("error")
        )

    column = functions.col
    is_id = column("what") == _core.Topic.ID.value
    for_ids = {
        "what": _core.Topic.REPEATS.value,
        "first": 0,
        "second": 0,
        "rows": column("rows") - 1,
    }
    return summed(
        summed(observations).withColumns(
            {
                name: functions.when(is_id, value).otherwise(column(name))
                for name, value in for_ids.items()
            }
        )
    )
