"""Counts a table for the core's functions that take `Counts`."""

from collections.abc import Mapping

from leakbound._base._values import items_of, scalar_text
from leakbound._calls._options import CodingOptions, TableOptions
from leakbound._calls._request import Memory
from leakbound._calls._run import run
from leakbound._calls._types import Columns, TableLike


class CountingOptions(TableOptions, CodingOptions, total=False):
    """How a table is read, and how its cells become categories."""


def counted(
    table: TableLike, secret: Columns, useful: Columns, options: Mapping[str, object]
) -> dict[str, object]:
    """The arguments `counts`, `secret` and `useful`, as `compute` takes them."""
    roles = {
        role: [scalar_text(role, name) for name in items_of(role, names)]
        for role, names in (("secret", secret), ("useful", useful))
    }
    columns = list(dict.fromkeys(roles["secret"] + roles["useful"]))
    outcome = run("count", {**options, "table": table, "columns": columns, "output": Memory()})
    *cells, weights = (column.to_pylist() for column in outcome.outputs["output"].columns)
    return {"counts": (columns, list(zip(*cells, strict=True)), list(map(str, weights))), **roles}
