"""What the core reads tables from, and writes them to, besides CSV files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    import pyarrow as pa


class Source(Protocol):
    """Rows that can be read again and again, for some columns only. Any thread may call it.

    It may also have `parts()`, the rows and the folder of each file that it is stored as, and
    `cancel()`, which stops a slow `read` from another thread.
    """

    @property
    def name(self) -> str:
        """For messages: a file's path, or words in angle brackets, such as ``<the frame>``."""

    @property
    def columns(self) -> Sequence[str]:
        """The names of the columns. They need not differ."""

    def read(self, positions: Sequence[int]) -> Iterable[pa.RecordBatch]:
        """Give every row, always in the same order, with just the columns at `positions`.

        The positions ascend. The columns may have any type: the core turns them into text.
        """

    def schema(self, positions: Sequence[int]) -> pa.Schema:
        """The types that these columns should get back when they are written."""


class Sink(Protocol):
    """Receives a table: `begin`, `write` at least once, `finish`, `commit`.

    When a call or a check fails, `abandon` comes in place of the rest. Batches arrive before
    the checks on them have ended, so nothing may be shown before `commit`. Any thread may call it.

    The core gives labels as dictionaries of text, which can hold labels that no row has. Put
    `leakbound._typed.TypedSink` between the core and any sink that publishes.

    One that publishes an index also has `rows_by_index()`, as in src/release/indexed_sink.h.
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
