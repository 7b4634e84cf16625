"""The second and third steps: what the columns reveal, and what each bound would cost.

No file of rows is written here, and no mechanism is learned. A trial release is made of the sample,
in memory, and only a few of its rows are shown.
"""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from leakbound._base._errors import InputError
from leakbound._calls._request import Memory
from leakbound._studio.work._calling import (
    AS_WRITTEN,
    Progress,
    call,
    count,
    counts_in,
    messages_of,
)
from leakbound._studio.work._messages import summary_of
from leakbound._studio.work._settings import Setting, coding_of, keywords_of

_ROWS_SHOWN = 6
_VALUES_SHOWN = 8
# The sample's cells were read already. These options still apply to them.
_FOR_CELLS = ("spellings", "numbers", "exact_text")

Edges = Mapping[str, list[str]]
"""By column, the edges of the bins in which it is shown."""


def _options_for(settings: list[Setting], columns: list[str]) -> dict[str, Any]:
    for_cells = [setting for setting in settings if setting["name"] in _FOR_CELLS]
    return keywords_of([*for_cells, *coding_of(settings, columns)])


def _read(sample: str) -> pa.Table:
    with pa.ipc.open_file(sample) as reader:
        return reader.read_all()


@contextlib.contextmanager
def _speaking_of_the_table() -> Iterator[None]:
    """A refusal calls the sample a frame, and gives a row's place in it. The user knows neither."""
    try:
        yield
    except InputError as error:
        raise InputError(re.sub(r"^(row \d+ of )?the frame", "the table", str(error))) from None


@_speaking_of_the_table()
def rank(
    progress: Progress, *, sample: str, secret: list[str], settings: list[Setting], edges: Edges
) -> dict[str, Any]:
    """What each column reveals about the secret, and the columns that `protect` would leave out."""
    rows = _read(sample)
    options = _options_for(settings, rows.column_names)
    progress("Measuring what each column reveals")
    coded = {setting["column"] for setting in settings} | set(secret)
    bins = {name: cuts for name, cuts in edges.items() if name not in coded}
    measured = {**options, "bins": {**bins, **options.get("bins", {})}}
    inspection, warnings = call("inspect", {**measured, "table": rows, "secret": secret})

    progress("Looking for ids and free text")
    # Only its choice of columns is wanted, so it gets a bound that every release meets.
    anything = {"criterion": "t-closeness", "epsilon": 1, "shuffle": True, "output": Memory()}
    chosen, _ = call(
        "protect", {**AS_WRITTEN, **options, **anything, "table": rows, "secret": secret}
    )
    return {
        "columns": [
            {
                "name": column["column"],
                "share": None
                if column["identifies_rows"] or not column["secret_bits"]
                else column["leakage"]["mi"] / column["secret_bits"],
                "belief": _most_moved(column.get("beliefs") or []),
            }
            for column in inspection.fields["columns"]
        ],
        "omitted": [[each["column"], each["reason"]] for each in chosen.fields["omitted"]],
        "warnings": messages_of(warnings),
    }


def _most_moved(beliefs: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The secret value whose chance has the widest range. Rounding makes two values tie."""
    return max(beliefs, key=lambda it: round(it["highest"] - it["lowest"], 9), default=None)


def _shares(table: pa.Table, name: str, options: dict[str, Any]) -> dict[str, float]:
    counted = counts_in(count(table, [name], {**AS_WRITTEN, **options}))
    return {value: rows / table.num_rows for value, rows in counted}


def _distribution(
    true: pa.Table, released: pa.Table, name: str, settings: list[Setting], edges: Edges
) -> dict[str, Any]:
    """The shares of a column's commonest values, or of its bins, before and after."""
    # The user's own bins and pools give labels, which cannot be cut again.
    is_binned = name in edges and set(released[name].to_pylist()) <= set(true[name].to_pylist())
    bins = {"bins": {name: edges[name]}} if is_binned else {}
    before = _shares(true, name, bins or _options_for(settings, [name]))
    after = _shares(released, name, bins)
    values = sorted(before | after, key=lambda value: -before.get(value, 0))
    if is_binned:
        starts = ["(-inf,", *(f"[{edge}," for edge in edges[name])]
        places = {start: place for place, start in enumerate(starts)}
        values.sort(key=lambda value: places.get(value.partition(" ")[0], len(places)))
    shown = values if is_binned else values[:_VALUES_SHOWN]
    return {
        "name": name,
        "values": [[value, before.get(value, 0), after.get(value, 0)] for value in shown],
        "more_values": len(values) - len(shown),
    }


@_speaking_of_the_table()
def try_release(
    progress: Progress,
    *,
    sample: str,
    problem: dict[str, Any],
    settings: list[Setting],
    edges: Edges,
) -> dict[str, Any]:
    """Release the sample, and say what that promised and changed."""
    progress(f"Trying ε = {problem['epsilon']:g}")
    true = _read(sample)
    options = {**_options_for(settings, true.column_names), **problem}
    outcome, warnings = call("protect", {**options, "table": true, "output": Memory()})
    drawn = outcome.outputs["output"]
    names = drawn.column_names
    # An empty cell comes back as a null, and the sample has it as empty text.
    released = pa.table([cells.cast(pa.string()).fill_null("") for cells in drawn.columns], names)
    first_true, first_released = (table.slice(0, _ROWS_SHOWN) for table in (true, released))
    return {
        "way": outcome.fields["way"],
        "kept": outcome.fields["unchanged"],
        "belief": _most_moved(outcome.fields["beliefs"]),
        "summary": summary_of(outcome.summary),
        "warnings": messages_of(warnings),
        "rows": [
            [name, first_true[name].to_pylist(), first_released[name].to_pylist()] for name in names
        ],
        "distributions": [_distribution(true, released, name, settings, edges) for name in names],
    }


def estimate_curve(
    progress: Progress,
    *,
    table: str,
    problem: dict[str, Any],
    settings: list[Setting],
    epsilons: list[float],
) -> dict[str, Any]:
    """What a learned mechanism would keep at each bound.

    It is given the whole table, so that it holds out the very rows that the design will.
    """
    progress("Growing trees, and estimating what each ε keeps")
    options = keywords_of(settings)
    asked = {"table": table, "epsilons": epsilons, "output": [Memory(".svg")]}
    outcome, warnings = call("curve", {**options, **problem, **asked})
    raw_bits = outcome.fields["raw_information_bits"]
    return {
        "chart": outcome.outputs["output.svg"],
        "points": [
            {
                "epsilon": point["epsilon"],
                "kept": (point.get("information_bits") or 0) / raw_bits if raw_bits else 0,
                "groups": point.get("outputs"),
                "belief": _most_moved(point.get("beliefs") or []),
                "reason": point.get("reason"),
            }
            for point in outcome.fields["points"]
        ],
        "warnings": messages_of(warnings),
    }
