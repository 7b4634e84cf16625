"""The commands, as functions."""

from collections.abc import Sequence
from typing import Unpack

from leakbound._frames import pairing_warnings
from leakbound._help import with_keywords
from leakbound._mechanism import Mechanism
from leakbound._options import (
    AuditOptions,
    BoundsOptions,
    Columns,
    CountOptions,
    DesignOptions,
    EstimateOptions,
    InspectOptions,
    PathLike,
    ReleaseOptions,
    TableLike,
)
from leakbound._results import Audit, Bounds, Count, Estimate, Figures, Inspection, Key, Release
from leakbound._run import Memory, best_of, issue_warnings, run


def _or_memory(output: PathLike | None) -> PathLike | Memory:
    return Memory() if output is None else output


@with_keywords("inspect")
def inspect(table: TableLike = None, **options: Unpack[InspectOptions]) -> Inspection:
    """Measure what columns reveal about a secret as they stand.

    >>> leakbound.inspect(frame, secret="sex", useful="job").leakage["lift"]

    Parameters
    ----------
    table
        A frame, or a path. Without `useful`, each of its other columns is measured on its own.
    """
    outcome = run("inspect", {"table": table, **options})
    return Inspection(outcome.fields, outcome.summary)


@with_keywords("count")
def count(
    table: TableLike,
    columns: Columns,
    *,
    output: PathLike | None = None,
    **options: Unpack[CountOptions],
) -> Count:
    """Count the combinations of some columns, to stand in for a large table.

    >>> counts = leakbound.count(frame, ["sex", "job"]).table
    >>> leakbound.design(counts, weight="count", secret="sex", useful="job", epsilon=0.1)

    Parameters
    ----------
    table
        A frame, or a path.
    columns
        The columns to count.
    output
        A path to write the counts to. By default they are the result's `table`.
    """
    given = {"table": table, "columns": columns, "output": _or_memory(output)}
    outcome = run("count", {**given, **options})
    return Count(outcome.fields, outcome.summary, outcome.frame())


@with_keywords("design")
def design(
    table: TableLike = None, *, output: PathLike | None = None, **options: Unpack[DesignOptions]
) -> Mechanism:
    """Find and certify the mechanism that keeps the most within a bound.

    >>> mechanism = leakbound.design(frame, secret=["sex"], useful=["job"], epsilon=0.1)
    >>> released = mechanism.release(frame)

    Parameters
    ----------
    table
        A frame (pandas, Polars, pyarrow, DuckDB) or a path. `matrix` can take its place.
    output
        A path to write the mechanism file to, as `Mechanism.save` would.
    """
    outcome = run("design", {"table": table, "output": _or_memory(output), **options})
    assert outcome.mechanism is not None
    return Mechanism(outcome.mechanism, outcome.fields, outcome.summary)._made_from(outcome.inputs)


def best_so_far(interrupt: BaseException) -> Mechanism | None:
    """The best mechanism that a search had found when Ctrl-C ended it.

    This waits until that mechanism is certified. It is None if there was none yet.

    >>> try:
    ...     mechanism = leakbound.design(frame, secret="sex", useful="job", epsilon=0.1)
    ... except KeyboardInterrupt as interrupt:
    ...     mechanism = leakbound.best_so_far(interrupt)
    """
    best = best_of(interrupt)
    return None if best is None else Mechanism(best[0])._made_from(best[1])


@with_keywords("release")
def release(
    table: TableLike,
    *,
    mechanism: Mechanism | PathLike | None = None,
    output: PathLike | None = None,
    **options: Unpack[ReleaseOptions],
) -> Release:
    """Replace the useful columns by outputs that reveal no more than the bound.

    >>> result = leakbound.release(frame, secret="sex", useful="job", epsilon=0.1)
    >>> result.table, result.mechanism, result.realised.leakage

    Parameters
    ----------
    table
        A frame, or a path.
    mechanism
        A Mechanism or its file. Without one, the keywords of `design` say what to design.
    output
        A path to write the rows to. By default they are the result's `table`.

    Raises
    ------
    BoundError
        If the bound of `mechanism` does not hold on this table, unless `accept_excess`.
    """
    return release_rows(table, mechanism, output, dict(options), warn=True)


def release_rows(
    table: TableLike,
    mechanism: Mechanism | PathLike | None,
    output: PathLike | None,
    options: dict[str, object],
    *,
    warn: bool,
) -> Release:
    """As `release`. Without `warn`, the warnings are only in the result."""
    given = {"table": table, "mechanism": mechanism, "output": _or_memory(output)}
    outcome = run("release", {**given, **options}, warn=warn)
    if not isinstance(mechanism, Mechanism):
        assert outcome.mechanism is not None
        mechanism = Mechanism(outcome.mechanism, outcome.fields)._made_from(outcome.inputs)
    return Release(outcome.fields, outcome.summary, outcome.outputs.get("output"), mechanism)


@with_keywords("audit")
def audit(
    table: TableLike = None,
    *,
    mechanism: Mechanism | PathLike | Sequence[Mechanism | PathLike] | None = None,
    **options: Unpack[AuditOptions],
) -> Audit:
    """Measure what mechanisms, or a released table, leak.

    A bound that fails raises nothing: the result's `holds` is False.

    >>> leakbound.audit(new_rows, mechanism=mechanism).holds
    >>> leakbound.audit(frame, released=released, secret="sex").leakage

    Parameters
    ----------
    table
        A frame, or a path, with the secret and the columns as they stand.
    mechanism
        A Mechanism or its file, or a list of them to check alone and together.
    """
    doubts = pairing_warnings(table, options.get("released"))
    outcome = run("audit", {"table": table, "mechanism": mechanism, **options}, warn=False)
    warnings = [*doubts, *outcome.fields["warnings"]]
    issue_warnings(warnings)
    return Audit({**outcome.fields, "warnings": warnings}, outcome.summary)


@with_keywords("estimate")
def estimate(
    released: TableLike,
    *,
    mechanism: Mechanism | PathLike | None = None,
    output: PathLike | None = None,
    **options: Unpack[EstimateOptions],
) -> Estimate:
    """Recover the true values' frequencies from a release, with intervals.

    >>> leakbound.estimate(released, mechanism=mechanism).table

    Parameters
    ----------
    released
        The released rows or counts: a frame, or a path.
    mechanism
        The Mechanism that made them, or its file. `codebook` can take its place.
    output
        A path to write the frequencies to. By default they are the result's `table`.
    """
    given = {"released": released, "mechanism": mechanism, "output": _or_memory(output)}
    outcome = run("estimate", {**given, **options})
    return Estimate(outcome.fields, outcome.summary, outcome.frame())


@with_keywords("bounds")
def bounds(table: TableLike = None, **options: Unpack[BoundsOptions]) -> Bounds:
    """Show the papers' bounds beside what a design achieves.

    >>> leakbound.bounds(matrix=[[0.3, 0.2], [0.1, 0.4]], criterion="l1", epsilon=0.05).bounds

    Parameters
    ----------
    table
        A frame, or a path. `matrix` can take its place.
    """
    outcome = run("bounds", {"table": table, **options})
    return Bounds(outcome.fields, outcome.summary)


def key(output: PathLike) -> Key:
    """Write a secret key to `output`, so that releases can be repeated without being averaged.

    A key is always a file, since the record of the mechanisms that it has met lies beside it. An
    existing file is never replaced.

    >>> leakbound.key("staff.key")
    >>> mechanism.release(frame, key="staff.key", id="id")
    """
    outcome = run("key", {"output": output})
    return Key(outcome.fields, outcome.summary)


def figures(output: PathLike) -> Figures:
    """Write every figure of the three papers into the folder `output`."""
    outcome = run("figures", {"output": output})
    return Figures(outcome.fields, outcome.summary)
