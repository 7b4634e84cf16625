"""What the core reads tables from, and writes them to, besides CSV files."""

from __future__ import annotations

import abc
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import pyarrow as pa


class Source(Protocol):
    """Rows that can be read again and again, for some columns only. Any thread may call it.

    It may also have `parts()`, the rows and the folder of each file that it is stored as, and
    `cancel()`, which stops a slow `read` from another thread.
    """

    name: str
    """For messages: a file's path, or words in angle brackets, such as ``<the frame>``."""
    columns: Sequence[str]
    """The names of the columns. They need not differ."""

    @abc.abstractmethod
    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Give every row, always in the same order, with just the columns at `positions`.

        The positions ascend. The columns may have any type: the core turns them into text.
        """

    @abc.abstractmethod
    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """The types that these columns should get back when they are written."""


class FrameSource(Source):
    """A source that can also make a frame of its own kind, so that a result matches its input."""

    @abc.abstractmethod
    def frame_of(self, table: pa.Table, origins: Sequence[int | None], in_order: bool) -> Any:
        """Make a frame of this kind.

        Args:
            table: Its columns, already typed.
            origins: For each, the position of the column here whose values it holds, or None.
            in_order: Whether each row stands where it does here.
        """

    def rows_by_index(self) -> Source | None:
        """The rows in the order of an index that `frame_of` keeps, unless they are so already."""
        return None


class Sink(Protocol):
    """Receives a table: `begin`, `write` at least once, `finish`, `commit`.

    When a call or a check fails, `abandon` comes in place of the rest. Batches arrive before
    the checks on them have ended, so nothing may be shown before `commit`. Any thread may call it.

    The core gives labels as dictionaries of text, which can hold labels that no row has. Put
    `_typed.TypedSink` between the core and any sink that publishes.

    One that publishes an index also has `rows_by_index()`, as in src/release/staging.h.
    """

    def begin(self, schema: pa.Schema, confidential: bool) -> None:
        """Start. A file that is `confidential` should be readable only by its owner."""

    def write(self, batch: pa.RecordBatch) -> None:
        """Take the next rows, of which there may be none."""

    def finish(self) -> None:
        """Do all that can fail, so that several outputs can be committed together."""

    def commit(self) -> None:
        """Make the table visible."""

    def abandon(self) -> None:
        """Leave no trace of the table."""
