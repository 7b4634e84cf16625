"""The commands, as functions."""

from collections.abc import Sequence
from typing import Any, Unpack, cast, overload

from leakbound._base._errors import InputError
from leakbound._base._values import PathLike
from leakbound._calls._options import (
    AuditOptions,
    BoundsOptions,
    CountOptions,
    CurveOptions,
    DesignOptions,
    EstimateOptions,
    EvaluateOptions,
    InspectOptions,
    ProtectOptions,
    ReleaseOptions,
    ReportOptions,
)
from leakbound._calls._request import Memory, or_memory
from leakbound._calls._run import Notice, best_of, issue_warnings, run
from leakbound._calls._types import Columns, TableLike
from leakbound._help import with_keywords
from leakbound._mechanism import Mechanism, Release, make_report, release_rows
from leakbound._results._classes import (
    Audit,
    Bounds,
    Count,
    Curve,
    Estimate,
    Evaluation,
    Figures,
    GroupedRelease,
    Inspection,
    Key,
    Protection,
    Report,
)
from leakbound.frames._kinds import pairing_warnings


@with_keywords("protect")
def protect(
    table: TableLike, *, output: PathLike | None = None, **options: Unpack[ProtectOptions]
) -> Protection:
    """Publish a whole table without its secret, with safe settings.

    It leaves out columns that look like names, ids or free text, and chooses between the optimal
    mechanism and groups of 10.

    >>> result = leakbound.protect(frame, secret="sex")
    >>> result.table, result.omitted, result.command

    Parameters
    ----------
    table
        A frame, or a path.
    output
        A path to write the rows to. By default they are the result's `table`.
    """
    outcome = run("protect", {"table": table, "output": or_memory(output), **options})
    return Protection(outcome.fields, outcome.summary, outcome.outputs.get("output"))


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
    given = {"table": table, "columns": columns, "output": or_memory(output)}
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
    outcome = run("design", {"table": table, "output": or_memory(output), **options})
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


@overload
def release(
    table: TableLike,
    *,
    mechanism: Mechanism | PathLike | None = None,
    output: PathLike | None = None,
    group_size: None = None,
    **options: Unpack[ReleaseOptions],
) -> Release: ...


@overload
def release(
    table: TableLike,
    *,
    output: PathLike | None = None,
    group_size: int,
    **options: Unpack[ReleaseOptions],
) -> GroupedRelease: ...


@with_keywords("release")
def release(
    table: TableLike,
    *,
    mechanism: Mechanism | PathLike | None = None,
    output: PathLike | None = None,
    group_size: int | None = None,
    **options: Unpack[ReleaseOptions],
) -> Release | GroupedRelease:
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
    group_size
        In place of a mechanism: form groups of at least so many similar rows, and permute each
        column within them. Without `useful`, every column is released but those in `drop`.

    Raises
    ------
    BoundError
        If the bound of `mechanism` does not hold on this table, unless `accept_excess`.
    """
    if group_size is None:
        return release_rows(table, mechanism, output, dict(options))
    given = {"table": table, "mechanism": mechanism, "output": or_memory(output)}
    outcome = run("release", {**given, "group_size": group_size, **options})
    return GroupedRelease(outcome.fields, outcome.summary, outcome.outputs.get("output"))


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
    return Audit(*_run_on_pairs("audit", {"table": table, "mechanism": mechanism, **options}))


@with_keywords("evaluate")
def evaluate(
    table: TableLike, released: TableLike, **options: Unpack[EvaluateOptions]
) -> Evaluation:
    """Attack a release with boosted trees, and measure what it is still good for.

    An attack is a floor, and no proof.

    >>> leakbound.evaluate(frame, released, secret="sex", target="stayed").linked_auc

    Parameters
    ----------
    table
        The true table: a frame, or a path.
    released
        What any tool released of it, with the rows in the same order.
    """
    return Evaluation(*_run_on_pairs("evaluate", {"table": table, "released": released, **options}))


def _run_on_pairs(command: str, given: dict[str, object]) -> tuple[dict[str, Any], str]:
    """The fields and the summary of a command that pairs the rows of two tables by position."""
    doubts = pairing_warnings(given["table"], given.get("released"))
    outcome = run(
        command, given, warn=lambda notices: issue_warnings([*map(Notice, doubts), *notices])
    )
    return {**outcome.fields, "warnings": [*doubts, *outcome.fields["warnings"]]}, outcome.summary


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
    given = {"released": released, "mechanism": mechanism, "output": or_memory(output)}
    outcome = run("estimate", {**given, **options})
    return Estimate(outcome.fields, outcome.summary, outcome.frame())


@with_keywords("curve")
def curve(
    table: TableLike = None,
    *,
    output: PathLike | Sequence[PathLike] | None = None,
    **options: Unpack[CurveOptions],
) -> Curve:
    """Find what each epsilon costs, to help choose one.

    >>> found = leakbound.curve(frame, secret="sex", useful="job")
    >>> [(point.epsilon, point.information_bits) for point in found.points]
    >>> found.save("curve.svg")

    Parameters
    ----------
    table
        A frame (pandas, Polars, pyarrow, DuckDB) or a path. `matrix` can take its place.
    output
        A path, or several, ending in .csv, .svg or .html. `Curve.save` can write them later.
    """
    if isinstance(cast(object, options.get("epsilon")), list | tuple):
        raise TypeError("epsilon is one number, which is marked; give several as epsilons")
    paths = list(output) if isinstance(output, list | tuple) else [] if output is None else [output]
    endings = [".csv", ".svg", ".html"]
    outputs = [*paths, Memory(), *map(Memory, endings)]
    outcome = run("curve", {"table": table, "output": outputs, **options})
    texts = {ending: outcome.outputs["output" + ending] for ending in endings}
    return Curve(outcome.fields, outcome.summary, outcome.frame(), texts)._made_from(outcome.inputs)


@with_keywords("report")
def report(
    table: TableLike = None,
    mechanism: Mechanism | PathLike | None = None,
    *,
    output: PathLike | None = None,
    **options: Unpack[ReportOptions],
) -> Report:
    """Make a page for whoever signs off a release: the verdict, the risks and the certificate.

    A bound that fails raises nothing: the page says so, and the result's `passes` is False.

    >>> leakbound.report(frame, mechanism).save("report.html")

    Parameters
    ----------
    table
        A frame, or a path, to check the mechanism on. By default, the counts that it stores.
    mechanism
        A Mechanism or its file. A Mechanism may also be the only argument.
    output
        A path to save the page to as well.
    """
    if isinstance(table, Mechanism) and not isinstance(mechanism, Mechanism):
        table, mechanism = mechanism, table
    if mechanism is None:
        raise InputError(
            "report needs a mechanism. To design one and report on it, type: "
            "leakbound.design(table, secret=..., useful=..., epsilon=...).report(table)"
        )
    return make_report(table, mechanism, output, **options)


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
