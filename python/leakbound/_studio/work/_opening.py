"""The first step: reads a table, describes its columns, and keeps a sample for the previews."""

import contextlib
import random
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa

from leakbound._base._errors import InputError
from leakbound._calls._run import Notice
from leakbound._studio.work._calling import (
    AS_WRITTEN,
    Progress,
    call,
    count,
    counts_in,
)
from leakbound._studio.work._messages import message_of
from leakbound._studio.work._settings import Setting, keywords_of
from leakbound._studio.work._thinning import thin

# Every command needs the name of a column. So the first column is given this one, until its own
# is known.
_FIRST = "the first column"
_MORE_THAN_ANY_ROWS = 10**15
_BINS = 8
_EXAMPLES = 3
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _naming_the_first(reading: dict[str, Any]) -> dict[str, Any]:
    return {**reading, **AS_WRITTEN, "rename": {**reading.get("rename", {}), "1": _FIRST}}


def _names_beside(table: str, name: str, options: dict[str, Any]) -> tuple[list[str], list[Notice]]:
    """The other columns that can be read, as `inspect` ranks them, and its warnings about them."""
    pooled = {**options.get("pool_below", {}), name: _MORE_THAN_ANY_ROWS}
    outcome, warnings = call(
        "inspect", {**options, "table": table, "secret": name, "pool_below": pooled}
    )
    names = [column["column"] for column in outcome.fields["columns"]]
    return names, [warning for warning in warnings if warning.code != "constant-secret"]


def _names_in(table: str, reading: dict[str, Any]) -> tuple[list[str], list[Notice]]:
    """The names of the columns in the table's order, and the questions about their cells."""
    # When every column is pooled into one value they all tie, and keep the table's order.
    tied = {**_naming_the_first(reading), "pool_below": {None: _MORE_THAN_ANY_ROWS}}
    rest, warnings = _names_beside(table, _FIRST, tied)
    if not rest:
        cause = "".join(f": {warning.text}" for warning in warnings[:1])
        raise InputError(
            "only one column could be read, and a release needs a secret and something else"
            + (cause or ". If the table has more, give its separator as `sep`")
        )
    others, questions = _names_beside(table, rest[0], reading)
    return [name for name in others if name not in rest] + rest, questions


def _describe(sample: pa.Table, name: str) -> dict[str, Any]:
    """A column holds numbers or dates if leakbound can cut it into bins."""
    cells = Counter(sample[name].to_pylist())
    kind, edges = "text", []
    with contextlib.suppress(InputError):
        edges = count(sample, [name], {"quantiles": {name: _BINS}}).fields["edges"].get(name, [])
        # A column that is nearly constant may have no edges.
        kind = "dates" if any(map(_ISO_DATE.match, edges or cells)) else "numbers"
    empty = cells.pop("", 0)
    return {
        "name": name,
        "kind": kind if cells else "empty",
        "values": len(cells),
        "empty": empty / sample.num_rows,
        "examples": [cell for cell, _ in cells.most_common(_EXAMPLES)],
        # A column with few values is clearer without bins.
        "is_binned": bool(edges) and len(cells) > 1.5 * _BINS,
        "edges": edges,
    }


def _sample_of(table: str, names: list[str], reading: dict[str, Any]) -> pa.Table:
    """The rows, as the text that leakbound makes of them, in a fixed random order."""
    counted = counts_in(count(table, names, {**reading, **AS_WRITTEN}))
    rows = [cells for *cells, times in counted for _ in range(times)]
    random.Random(0).shuffle(rows)
    return pa.table([pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)], names)


def open_table(
    progress: Progress, *, table: str, settings: list[Setting], sample: str
) -> dict[str, Any]:
    """Describe `table`, and write its rows, or some thousands of them, to the file `sample`."""
    progress("Reading the file")
    reading = keywords_of(settings)
    whole = count(table, [_FIRST], _naming_the_first(reading)).fields
    detected: dict[str, Any] = next(iter(whole.get("detected", ())), {})

    progress("Taking rows for the previews")
    # The copy has the table's name, so that a message about it names the table.
    with tempfile.TemporaryDirectory() as folder:
        reading = thin(table, Path(folder, table), whole["total"], detected, reading)
        with contextlib.chdir(folder):
            names, questions = _names_in(table, reading)
            rows = _sample_of(table, names, reading)
    with pa.ipc.new_file(sample, rows.schema) as writer:
        writer.write_table(rows)

    columns = []
    for number, name in enumerate(names, 1):
        progress(f"Describing column {number} of {len(names)}")
        columns.append(_describe(rows, name))
    # The copy begins as the table does, so both can get the same warning.
    asked = dict.fromkeys([*whole["warnings"], *(question.text for question in questions)])
    return {
        "rows": whole["total"],
        "sample_rows": rows.num_rows,
        "columns": columns,
        "has_skipped_columns": any(question.code == "column-skipped" for question in questions),
        "detected": [message_of(note) for note in detected.get("notes", ())],
        "questions": [message_of(text) for text in asked],
    }
