"""The keywords that name values of a column: `costs`, `order` and `missing`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from leakbound._base._values import cell_text, items_of, scalar_text

Options = Mapping[str, object]


def _columns(options: Options, *keywords: str) -> list[str]:
    return [
        scalar_text(keyword, name)
        for keyword in keywords
        if options.get(keyword) is not None
        for name in items_of(keyword, options[keyword])
    ]


def _useful(options: Options) -> list[str]:
    return _columns(options, "useful") or ["Y"]


def _cells_of_move(move: object, useful: list[str]) -> list[object]:
    ends = [items_of("costs", end) for end in items_of("costs", move)]
    if [len(end) for end in ends] != [len(useful)] * 2:
        raise TypeError(
            "each key of `costs` must be a pair (from, to), whose sides have a value for each "
            f"useful column; one is {move!r}"
        )
    return ends[0] + ends[1]


def cost_table(costs: Mapping[Any, object], options: Options) -> Any:
    """The table that a file of these costs would hold."""
    import pyarrow as pa

    useful = _useful(options)
    names = [side + name for side in ("from_", "to_") for name in useful] + ["cost"]
    rows = [
        [cell_text("costs", cell) for cell in _cells_of_move(move, useful)]
        + [scalar_text("costs", cost)]
        for move, cost in costs.items()
    ]
    columns = [pa.array([row[c] for row in rows], pa.string()) for c in range(len(names))]
    return pa.table(columns, names)


def _named(options: Options) -> Iterator[tuple[str, object]]:
    used = _columns(options, "secret", "useful", "keep", "given", "target", "columns")
    for keyword in ("order", "missing"):
        given = options.get(keyword)
        for column, cells in given.items() if isinstance(given, Mapping) else [(None, given)]:
            for name in used if column is None else [scalar_text(keyword, column)]:
                yield from ((name, cell) for cell in items_of(keyword, cells))
    if isinstance(costs := options.get("costs"), Mapping):
        useful = _useful(options)
        for move in costs:
            yield from zip(useful * 2, _cells_of_move(move, useful), strict=True)


def named_values(options: Options) -> dict[str, list[str]]:
    """By column, the values that are given as objects, and so have no spelling of their own.

    A table may write -99 as -99.0, or True as true. A string means exactly its text.
    """
    if "keep" in (options.get("numbers"), options.get("spellings")):
        return {}
    texts = defaultdict(set)
    for column, cell in _named(options):
        if not isinstance(cell, str) and (text := cell_text("missing", cell)):
            texts[column].add(text)
    return {column: sorted(values) for column, values in texts.items()}
