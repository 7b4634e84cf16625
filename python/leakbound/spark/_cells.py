"""The cells of a learned mechanism, worked out on the executors as one more column."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from leakbound import _core
from leakbound.spark._tasks import Batches, Spells, require_version


@dataclass(frozen=True)
class CellAdder:
    """Replaces the last columns of each batch, which the encoder reads, by the rows' cells."""

    encoder: str
    #: The positions in the frame of the columns that it reads.
    inputs: Sequence[int]
    exact_text: bool
    name: str
    version: str = _core.version
    #: By their place among `inputs`.
    spells: Spells = field(default_factory=dict)

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Give the other columns, and then the cells."""
        require_version(self.version)
        finder = _core.CellFinder(self.encoder, self.exact_text)
        for batch in (batch for batch in batches if batch.num_rows > 0):
            others = batch.num_columns - len(self.inputs)
            read = batch.select(range(others, batch.num_columns))
            source = Batches("<the frame>", finder.columns, [read], self.spells)
            labels, rows = finder.cells_in(source)
            columns = [*batch.columns[:others], pa.array(labels).take(rows)]
            yield pa.record_batch(columns, [*batch.schema.names[:others], self.name])
