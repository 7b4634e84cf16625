"""What needs the connection of a DuckDB relation, which DuckDB has no public way to ask for."""

from __future__ import annotations

import collections
import contextlib
import threading
import uuid
import warnings
import weakref
from typing import Any, ClassVar, cast

import duckdb
import pyarrow as pa

from leakbound._base._errors import LeakboundWarning

_BATCH_ROWS = 128 * 1024


class Connection:
    """Stands for the connection of a relation. Those that are one share `lock` and `results`."""

    _known: ClassVar[weakref.WeakSet[Connection]] = weakref.WeakSet()
    _known_lock: ClassVar = threading.Lock()

    def __init__(self, relation: duckdb.DuckDBPyRelation) -> None:
        self._relation = relation.limit(0).project("1 AS one")
        with self._known_lock:
            same = next((other for other in list(self._known) if self._is_that_of(other)), None)
            self.lock: threading.RLock = same.lock if same else threading.RLock()
            self.results: weakref.WeakSet[Result] = same.results if same else weakref.WeakSet()
            self._known.add(self)

    def _is_that_of(self, other: Connection) -> bool:
        """DuckDB refuses to combine relations of two connections, without running either."""
        try:
            self._relation.union(other._relation)
        except duckdb.Error as error:
            return "different connections" not in str(error)
        return True

    def relation_of(self, table: pa.Table) -> duckdb.DuckDBPyRelation:
        """Make a relation that holds the table, and leave nothing in the connection's catalog."""
        view = f"leakbound_{uuid.uuid4().hex}"
        # DuckDB looks among the caller's variables for a table that its catalog does not have.
        leakbound_released_rows = table  # noqa: F841
        with self.lock:
            try:
                rows = self._relation.query(view, "FROM leakbound_released_rows")
                # It would have its input's alias, and then the two could not be joined.
                return cast("duckdb.DuckDBPyRelation", rows).set_alias(view)
            except (duckdb.CatalogException, duckdb.InvalidInputException):
                warnings.warn(
                    "the result is on DuckDB's default connection, since the relation's own is "
                    "read-only or may not read Python's objects. To move it there, call "
                    "connection.from_arrow(result.to_arrow_table())",
                    LeakboundWarning,
                    stacklevel=1,
                )
                return duckdb.from_arrow(table)
            finally:
                # DuckDB 1 leaves the view behind, unless the database is read-only.
                with contextlib.suppress(duckdb.InvalidInputException):
                    self._relation.query(view, f"DROP VIEW IF EXISTS {view}")


class Result:
    """The batches of a relation.

    A connection runs one call and streams one result at a time. So when an audit reads two
    relations in step, the rest of the first is fetched before the second starts.
    """

    def __init__(self, connection: Connection, relation: Any, columns: str) -> None:
        self._connection = connection
        self._fetched: collections.deque[pa.RecordBatch | Exception] = collections.deque()
        with connection.lock:
            for other in list(connection.results):
                other._fetch_the_rest()
            rows = relation.project(columns)
            # DuckDB 1.5 renamed the method.
            is_renamed = hasattr(type(rows), "to_arrow_reader")
            read = rows.to_arrow_reader if is_renamed else rows.fetch_arrow_reader
            self._batches = iter(read(_BATCH_ROWS))
            connection.results.add(self)

    def _fetch_the_rest(self) -> None:
        self._connection.results.discard(self)
        try:
            self._fetched.extend(self._batches)
        except Exception as error:  # It belongs to whoever reads this result.
            self._fetched.append(error)
        self._batches = iter(())

    def __iter__(self) -> Result:
        return self

    def __next__(self) -> pa.RecordBatch:
        with self._connection.lock:
            batch = self._fetched.popleft() if self._fetched else next(self._batches)
        if isinstance(batch, Exception):
            raise batch
        return batch
