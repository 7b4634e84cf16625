"""What runs on Spark's executors. Each class is a function for `mapInArrow`."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

import numpy as np
import pyarrow as pa

from leakbound import _core
from leakbound._base._errors import Error, InputError
from leakbound._base._waiting import waiting_for
from leakbound._tables._durations import finest_step
from leakbound._tables._meaningful import Spell

if TYPE_CHECKING:
    from numpy.typing import NDArray

T_co = TypeVar("T_co", covariant=True)
#: By a column's position, what turns it into text.
Spells = Mapping[int, Spell]
Step = Callable[[Iterable[pa.RecordBatch]], Iterator[pa.RecordBatch]]

#: Labels can be long, and Spark holds each batch whole.
_BATCH_ROWS = 10_000

OBSERVATIONS = pa.schema(
    [(name, pa.int64()) for name in ("what", "first", "second", "rows")] + [("error", pa.string())]
)
TAGS = ("tag_1", "tag_2")


class Shared(Protocol[T_co]):
    """What every task needs, such as a broadcast variable."""

    @property
    def value(self) -> T_co:
        """The thing itself."""


@dataclass(frozen=True)
class Enclosed(Generic[T_co]):
    """A Shared value that travels inside the task's function."""

    value: T_co


@dataclass(frozen=True)
class Batches:
    """A Source of batches that are at hand. Those of an iterator can be read only once."""

    name: str
    columns: Sequence[str]
    batches: Iterable[pa.RecordBatch]
    spells: Spells = field(default_factory=dict)

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Give those columns of every batch."""
        for whole in self.batches:
            batch = _in_utc(whole.select(positions))
            for at, position in enumerate(positions):
                if spell := self.spells.get(position):
                    batch = batch.set_column(at, batch.schema.names[at], spell(batch.column(at)))
            yield batch


def _in_utc(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Executors get times in the session's zone, and the driver gets them in UTC."""
    for position, kind in enumerate(batch.schema.types):
        if pa.types.is_timestamp(kind) and kind.tz is not None:
            times = batch.column(position).cast(pa.timestamp(kind.unit, "UTC"))
            batch = batch.set_column(position, batch.schema.names[position], times)
    return batch


def find_finest_step(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Replace a column of durations by the `nanoseconds` of their `finest_step`."""
    yield pa.record_batch({"nanoseconds": [finest_step(batch.column(0) for batch in batches)]})


def pack(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Replace each batch by one row, whose `stream` holds it compressed."""
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    for batch in batches:
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, batch.schema, options=options) as writer:
            writer.write(batch)
        yield pa.record_batch({"stream": [stream.getvalue().to_pybytes()]})


@dataclass(frozen=True)
class Unpacker:
    """Runs `step` on a partition's packed batches, each with the partition's number added."""

    step: Step
    #: The partitions that must have rows.
    filled: Set[int]

    def __call__(self, packed: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Take `partition` and `stream`, which may be null, and give what `step` does."""
        return self.step(self._unpacked(packed))

    def _unpacked(self, packed: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        number, rows = None, 0
        for streams in (streams for streams in packed if streams.num_rows > 0):
            number = streams["partition"][0].as_py()
            for stream in streams["stream"].drop_null():
                for batch in pa.ipc.open_stream(stream.as_buffer()):
                    rows += batch.num_rows
                    yield batch.append_column("partition", pa.repeat(number, batch.num_rows))
        if rows == 0 and number in self.filled:
            raise _changed(f"partition {number}")


@dataclass(frozen=True)
class WeightSplitter:
    """Replaces the last column by runs of its digits, which Spark can add exactly."""

    decimal_mark: str | None
    whole_only: bool

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Give the other columns, then `exponent`, `digits` and `invalid`."""
        for batch in batches:
            last = batch.num_columns - 1
            weights = Batches("<the weights>", ["weight"], [batch.select([last])])
            rows, exponents, digits, invalid = _core.weight_digits(
                weights, self.decimal_mark, self.whole_only
            )
            if invalid is not None:
                rows = exponents = digits = np.zeros(1, np.int64)
            yield (
                batch.remove_column(last)
                .take(rows)
                .append_column("exponent", pa.array(exponents))
                .append_column("digits", pa.array(digits))
                .append_column("invalid", pa.repeat(pa.scalar(invalid, pa.string()), len(rows)))
            )


def require_version(of_driver: str) -> None:
    """What the driver sends is meant for its own version alone."""
    if of_driver != _core.version:
        raise Error(
            f"the driver has leakbound {of_driver} and an executor has {_core.version}; "
            "install one version on both"
        )


@functools.lru_cache(maxsize=2)
def _certified(text: str) -> _core.Mechanism:
    """Each worker process certifies a mechanism for itself, and once."""
    return waiting_for(lambda: _core.Mechanism.from_text(text))


@dataclass(frozen=True)
class Drawer:
    """Draws partitions, whose batches have the rules' columns and then the partition's number."""

    mechanism: Shared[str]
    rules: _core.DrawRules
    version: str = _core.version
    spells: Spells = field(default_factory=dict)

    def draw(self, batches: Iterable[pa.RecordBatch]) -> tuple[int, _core.PartitionDraw] | None:
        """The partition's number and its draws, or None if it has no rows."""
        require_version(self.version)
        filled = (batch for batch in batches if batch.num_rows > 0)
        first = next(filled, None)
        if first is None:
            return None
        number = first.columns[-1][0].as_py()
        every = itertools.chain([first], filled)
        rows = Batches(f"<partition {number}>", self.rules.columns, every, self.spells)
        return number, _core.PartitionDraw(
            _certified(self.mechanism.value), self.rules, number, rows
        )


@dataclass(frozen=True)
class Rehearser:
    """Draws a partition, and gives only what the checks need to know of it."""

    drawer: Drawer
    partitions: int
    most_groups: int

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Give OBSERVATIONS. A refusal is one of them, so Spark neither retries nor logs it."""
        try:
            partition = self.drawer.draw(batches)
        except InputError as error:
            refusal = {"what": -1, "first": 0, "second": 0, "rows": 0, "error": str(error)}
            yield pa.RecordBatch.from_pylist([refusal], OBSERVATIONS)
            return
        if partition is not None:
            found = partition[1].observations(self.partitions, self.most_groups).reshape(-1, 4)
            for start in range(0, len(found), _BATCH_ROWS):
                part = found[start : start + _BATCH_ROWS]
                yield pa.record_batch([*part.T, pa.nulls(len(part), pa.string())], OBSERVATIONS)


@dataclass(frozen=True)
class Releaser:
    """Draws a partition again, if it is the one that was checked."""

    drawer: Drawer
    #: By partition: the digests of the rehearsal's rows, in any order and in theirs. Only
    #: partitions that had rows are here.
    digests: Mapping[int, tuple[int, int]]
    #: For an exact draw: what the partitions deal out. Each row begins with a partition's number.
    allotments: Shared[NDArray[np.uint64]] | None = None

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Give `id` if it is published, `line`, and TAGS if the rows are to be shuffled."""
        partition = self.drawer.draw(batches)
        if partition is None:
            return
        number, draw = partition
        content, sequence = draw.digests()
        checked = self.digests.get(number)
        if checked is None or checked[0] != content:
            raise _changed(f"partition {number}")
        if self.allotments is not None:
            allotments = self.allotments.value
            draw.deal(allotments[allotments[:, 0] == number])
        columns = {"id": _ids_of(draw)} if self.drawer.rules.publish_id else {}
        rows = pa.table(columns | {"line": draw.lines()})
        if self.drawer.rules.shuffle or checked[1] != sequence:
            for name, tags in zip(TAGS, draw.shuffle_tags().reshape(-1, 2).T, strict=True):
                rows = rows.append_column(name, pa.array(tags))
            if not self.drawer.rules.shuffle:
                # This order was never checked, and beside the other it would tell rows apart.
                rows = rows.sort_by([(name, "ascending") for name in TAGS]).drop_columns(TAGS)
        for batch in rows.to_batches(_BATCH_ROWS):
            yield batch.set_column(0, "id", _narrow(batch["id"])) if columns else batch


def _changed(partition: str) -> InputError:
    return InputError(
        f"{partition} of the frame no longer holds the rows that were checked, so it is not "
        "released. Write the frame to storage, or checkpoint() it, and release that"
    )


def _narrow(text: pa.Array) -> pa.Array:
    """Through a copy, since a slice keeps offsets that may not fit 32 bits."""
    return pa.concat_arrays([text]).cast(pa.string())


def _ids_of(draw: _core.PartitionDraw) -> pa.Array:
    offsets, text = draw.ids()
    return pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text)
    )


@dataclass(frozen=True)
class Labeller:
    """Turns lines into their cells."""

    #: A row for each line. The first column only gives the type of the ids, if they are published.
    cells: Shared[pa.RecordBatch]
    #: What gives the lines, if it runs in the same task.
    releaser: Releaser | None = None

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Give `id` if it is there, and the cells."""
        for batch in self.releaser(batches) if self.releaser else batches:
            rows = self.cells.value.take(batch["line"])
            if "id" in batch.column_names:
                rows = rows.set_column(0, rows.field(0), batch["id"].cast(rows.field(0).type))
            yield rows
