"""Cuts rows into groups of one size, so that no boundary of the input shows in an output."""

import pyarrow as pa

from leakbound._tables._protocols import Sink

_MOST_ROWS = 1 << 17
_MOST_LABEL_BYTES = 1 << 25


class CodedRows:
    """Holds batches of the core's labels as their numbers. Its dictionaries never change."""

    def __init__(self, first: pa.RecordBatch) -> None:
        self._schema = first.schema
        self._labels = [getattr(array, "dictionary", None) for array in first.columns]

    def numbers(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """The batch without its dictionaries."""
        arrays = [getattr(array, "indices", array) for array in batch.columns]
        return pa.record_batch(arrays, names=batch.schema.names)

    def labelled(self, numbers: pa.RecordBatch) -> pa.RecordBatch:
        """The batch with them again."""
        arrays = [
            array if labels is None else pa.DictionaryArray.from_arrays(array, labels)
            for array, labels in zip(numbers.columns, self._labels, strict=True)
        ]
        return pa.record_batch(arrays, schema=self._schema)

    def most_bytes_a_row(self) -> int:
        """The longest text that the labels of one row can make."""
        import pyarrow.compute as pc

        known = [labels for labels in self._labels if labels is not None]
        return sum(pc.max(pc.binary_length(labels)).as_py() or 0 for labels in known)


class Regrouped:
    """A `Sink` that gives `sink` the same batches, however the rows came."""

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._coded: CodedRows | None = None
        self._group_rows = _MOST_ROWS
        self._held: list[pa.RecordBatch] = []
        self._held_rows = 0
        self._has_written = False
        self.begin, self.commit, self.abandon = sink.begin, sink.commit, sink.abandon

    def write(self, batch: pa.RecordBatch) -> None:
        """Pass on each group that is full."""
        if self._coded is None:
            self._coded = CodedRows(batch)
            # A label can list thousands of values, and each row is spelled out when it is written.
            fitting = _MOST_LABEL_BYTES // (self._coded.most_bytes_a_row() + 1)
            self._group_rows = max(1, min(_MOST_ROWS, fitting))
        rest = self._coded.numbers(batch)
        while self._held_rows + rest.num_rows >= self._group_rows:
            room = self._group_rows - self._held_rows
            self._held.append(rest.slice(0, room))
            rest = rest.slice(room)
            self._pass_on(self._coded)
        self._held.append(rest)
        self._held_rows += rest.num_rows

    def finish(self) -> None:
        """Pass on the last rows."""
        if self._coded is not None and (self._held_rows > 0 or not self._has_written):
            self._pass_on(self._coded)
        self._sink.finish()

    def _pass_on(self, coded: CodedRows) -> None:
        columns = zip(*(batch.columns for batch in self._held), strict=True)
        names = self._held[0].schema.names
        group = pa.record_batch([pa.concat_arrays(arrays) for arrays in columns], names=names)
        self._held, self._held_rows, self._has_written = [], 0, True
        self._sink.write(coded.labelled(group))
