"""A Spark frame as the core sees it: a Source that is counted and drawn where its rows lie."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
from pyspark.sql import DataFrame, functions, types
from pyspark.sql.pandas.types import to_arrow_type

from leakbound import _core, spark
from leakbound._base._errors import InputError
from leakbound._base._result_names import told_apart
from leakbound._tables._column_uses import ColumnUses
from leakbound._tables._meaningful import Spell, spell_for
from leakbound._tables._protocols import FrameSource
from leakbound.spark._cells import CellAdder
from leakbound.spark._counts import sum_by
from leakbound.spark._groups import FetchedRows, fetch_streams, solve_on_executors
from leakbound.spark._jobs import Interrupted, Jobs
from leakbound.spark._pinning import computed_once
from leakbound.spark._release import Rehearsal
from leakbound.spark._sessions import most_tasks, require_recent_server
from leakbound.spark._tasks import Batches, Spells, WeightSplitter, find_finest_step

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_NOT_VALUES = (
    types.ArrayType,
    types.MapType,
    types.StructType,
    types.UserDefinedType,
    types.VariantType,
)


class SparkSource(FrameSource):
    """Serves one command. The core calls `grouped` for `read`, and `rehearse` to release."""

    def __init__(self, frame: DataFrame, name: str) -> None:
        require_recent_server(frame.sparkSession)
        if frame.isStreaming:
            raise InputError(
                "a streaming frame has no counts to check; release each of its batches in "
                "foreachBatch, with a saved mechanism"
            )
        self.name = name
        self.columns = frame.columns
        # Spark parses the names that it is given, so the user's are never given to it.
        self._frame = frame.toDF(*map(_name_of, range(len(self.columns))))
        self._jobs = Jobs(frame.sparkSession)
        self._last_count: tuple[tuple[object, ...], pa.Table] | None = None
        self._rehearsal: Rehearsal | None = None
        #: By position, the columns that come after the frame's own.
        self._cells: dict[int, CellAdder] = {}
        self._spells: dict[int, Spell | None] = {}
        #: What the command expects decides how durations and decimals are spelled.
        self.uses = ColumnUses({})

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Refuse."""
        raise InputError("the rows of a Spark frame stay on the executors")

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """The types that these columns have in Arrow."""
        fields = self._frame.schema
        return pa.schema((self.columns[at], _arrow_type(fields[at].dataType)) for at in positions)

    def grouped(
        self,
        positions: list[int],
        names: list[str],
        weight: int | None,
        decimal_mark: str | None,
        whole_only: bool,
        interrupted: Interrupted,
    ) -> Batches:
        """The columns' combinations and their sums, as `RemoteSource::grouped` describes them."""
        keys = sorted(positions)
        splitter = WeightSplitter(decimal_mark, whole_only and weight is not None)
        request = (keys, weight, splitter)
        # A release that designs asks twice for the same counts.
        if self._last_count is None or self._last_count[0] != request:
            counts = self._jobs.run(lambda: self._count(keys, weight, splitter), interrupted)
            self._last_count = request, counts
        counts = self._last_count[1].select([*map(keys.index, positions), len(keys)])
        spells = self._jobs.run(lambda: self._spells_of(positions), interrupted)
        return Batches(self.name, names, counts.to_batches(), spells)

    def rehearse(
        self,
        mechanism: str,
        rules: _core.DrawRules,
        positions: list[int],
        most_groups: int,
        interrupted: Interrupted,
    ) -> NDArray[np.uint64]:
        """Draw every partition, as `RemoteSource::rehearse` describes it."""
        self._rehearsal = self._jobs.run(
            lambda: Rehearsal(
                self._select(positions), mechanism, rules, most_groups, self._spells_of(positions)
            ),
            interrupted,
        )
        return self._rehearsal.observations()

    def allot(self, allotments: bytes) -> None:
        """Keep what each partition is to deal out, as `RemoteSource::allot` describes it."""
        if self._rehearsal is not None:
            self._rehearsal.allot(allotments)

    def add_cells(self, encoder: str, name: str, inputs: list[int], exact_text: bool) -> None:
        """Gain a column, as `RemoteSource::with_cells` describes it."""
        if name not in self.columns:
            position = len(self.columns)
            self._cells[position] = CellAdder(encoder, inputs, exact_text, _name_of(position))
            self.columns = [*self.columns, name]

    def fetch(self, positions: list[int], interrupted: Interrupted) -> FetchedRows:
        """Bring these columns to the driver, as `RemoteSource::fetch` describes it."""
        rows = self._jobs.run(lambda: self._select(positions), interrupted)
        if (size := self._jobs.run(rows.count, interrupted)) > spark.MAX_GROUPED_ROWS:
            raise InputError(
                f"the frame has {size:,} rows, and at most {spark.MAX_GROUPED_ROWS:,} are brought "
                "to the driver to be grouped or learned from. Take a sample; release a few columns "
                "through a mechanism, which leaves the rows on the executors; or raise "
                "leakbound.spark.MAX_GROUPED_ROWS"
            )
        streams = self._jobs.run(lambda: fetch_streams(rows), interrupted)
        spells = self._jobs.run(lambda: self._spells_of(positions), interrupted)
        return FetchedRows(self.name, self.columns, positions, streams, spells)

    def solve_parts(self, parts: list[bytes], interrupted: Interrupted) -> list[bytes]:
        """Search for groups on the executors, as `RemoteSource::solve_parts` describes it."""
        session = self._frame.sparkSession
        return self._jobs.run(
            lambda: solve_on_executors(session, parts, most_tasks(session)), interrupted
        )

    def frame_of(self, table: pa.Table, origins: Sequence[int | None], in_order: bool) -> DataFrame:
        """The command's table as a Spark frame. After a rehearsal it has a row for each line."""
        session, names = self._frame.sparkSession, table.column_names
        if str(session.conf.get("spark.sql.caseSensitive")).lower() != "true":
            names = told_apart(names, origins, "Spark", str.lower)
        if self._rehearsal is not None:
            return self._rehearsal.released(table).toDF(*names)
        unnamed = table.rename_columns(list(map(_name_of, range(table.num_columns))))
        return session.createDataFrame(unnamed).toDF(*names)

    def _spells_of(self, positions: Sequence[int]) -> Spells:
        """By their place among `positions`. A column of durations takes a job, once."""
        for at in positions:
            if at not in self._spells and at not in self._cells:
                kind = self._frame.schema[at].dataType
                if isinstance(kind, types.DecimalType | types.DayTimeIntervalType):
                    name = self.uses.name_of(at, self.columns[at])
                    steps = self._finest_steps(at)
                    self._spells[at] = spell_for(name, _arrow_type(kind), self.uses, steps)
        found = enumerate(map(self._spells.get, positions))
        return {place: spell for place, spell in found if spell is not None}

    def _finest_steps(self, position: int) -> Iterator[pa.Array]:
        """A few durations that need as many places as those of the whole column."""
        column = self._frame.select(_name_of(position))
        steps = column.mapInArrow(find_finest_step, "nanoseconds long").distinct().collect()
        yield pa.array([row.nanoseconds for row in steps], pa.duration("ns"))

    def _select(self, positions: Sequence[int]) -> DataFrame:
        adders = [self._cells[at] for at in positions if at in self._cells]
        adders = [dataclasses.replace(each, spells=self._spells_of(each.inputs)) for each in adders]
        needed = {at for at in positions if at not in self._cells}
        rows = self._select_stored(sorted(needed.union(*(adder.inputs for adder in adders))))
        wanted = list(map(_name_of, positions))
        for turn, adder in enumerate(adders):
            later = {_name_of(at) for other in adders[turn + 1 :] for at in other.inputs}
            kept = [name for name in rows.columns if name in wanted or name in later]
            read = [functions.col(_name_of(at)).alias(f"input_{at}") for at in adder.inputs]
            schema = types.StructType([rows.schema[name] for name in kept])
            rows = rows.select(*kept, *read).mapInArrow(adder, schema.add(adder.name, "string"))
        return rows.select(wanted)

    def _select_stored(self, positions: Sequence[int]) -> DataFrame:
        columns = []
        for position in positions:
            column = functions.col(_name_of(position))
            kind = self._frame.schema[position].dataType
            if isinstance(kind, _NOT_VALUES):
                raise InputError(
                    f"column {self.columns[position]!r} holds {kind.simpleString()}, which is no "
                    "single value; select a part of it, or cast it to a string"
                )
            if isinstance(kind, types.StringType) and not kind.isUTF8BinaryCollation():
                # Spark would group the spellings that the collation takes for one.
                column = functions.collate(column, "UTF8_BINARY")
            columns.append(column.alias(_name_of(position)))
        return self._frame.select(columns)

    def _count(self, keys: list[int], weight: int | None, splitter: WeightSplitter) -> pa.Table:
        sums = sum_by(
            self._select(keys if weight is None else [*keys, weight]),
            list(map(_name_of, keys)),
            None if weight is None else _name_of(weight),
            splitter,
        )
        with computed_once(sums) as groups:
            if (size := groups.count()) <= spark.MAX_COMBINATIONS:
                return groups.toArrow()
        raise InputError(
            f"the columns {', '.join(repr(self.columns[at]) for at in keys)} have {size:,} "
            f"combinations, and at most {spark.MAX_COMBINATIONS:,} are brought to the driver. "
            "Leave out identifiers and round numbers in Spark first, or raise "
            "leakbound.spark.MAX_COMBINATIONS"
        )


def _name_of(position: int) -> str:
    return f"column_{position}"


def _arrow_type(kind: types.DataType) -> pa.DataType:
    is_moment = isinstance(kind, types.TimestampType)
    return pa.timestamp("us", "UTC") if is_moment else to_arrow_type(kind)
