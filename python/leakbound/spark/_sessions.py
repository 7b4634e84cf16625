"""What differs between a classic session and one of Spark Connect, which has no SparkContext."""

from __future__ import annotations

from typing import TypeVar

from pyspark.sql import SparkSession

from leakbound._base._errors import Error
from leakbound._base._versions import OLDEST, is_older
from leakbound.spark._tasks import Enclosed, Shared

T = TypeVar("T")

#: Spark Connect does not say how many cores it has.
_CONNECT_TASKS = 256


def is_connect(session: SparkSession) -> bool:
    """Whether the session is a client of a Spark Connect server."""
    return ".connect." in type(session).__module__


def require_recent_server(session: SparkSession) -> None:
    """A Spark Connect server can be older than its client."""
    oldest = OLDEST["pyspark"][1]
    if is_older(version := session.version, oldest):
        raise Error(
            f"leakbound needs Spark {oldest} or later, and the server runs {version}. Use a newer "
            "cluster, or save the table and give its path"
        )


def shared(session: SparkSession, value: T) -> Shared[T]:
    """Make a value available to tasks."""
    return Enclosed(value) if is_connect(session) else session.sparkContext.broadcast(value)


def most_tasks(session: SparkSession) -> int:
    """Several tasks for each core, which even out work of different sizes."""
    return _CONNECT_TASKS if is_connect(session) else 4 * session.sparkContext.defaultParallelism
