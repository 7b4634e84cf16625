"""Refuses, before a table is read, to partition an output by a column that it cannot have."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from leakbound._base._errors import Option, refusal
from leakbound._base._paths import quoted


def _stem(name: str) -> str:
    """Without what can differ between an option and the output: form, case and an ending of _2."""
    return re.sub(r"(_\d+)+$", "", unicodedata.normalize("NFKC", name).strip().casefold())


def require_possible_keys(options: Mapping[str, Sequence[str]]) -> None:
    """The exact columns are known only after the search, and `FolderSink` checks them then."""
    chosen = options.get("useful") or options.get("columns")
    if not chosen or "mechanism" in options:
        return
    named = [*options.get("keep", ()), *chosen]
    if "publish-id" in options:
        named += options.get("id", ())
    # A position can stand for any name.
    if "rename" in options and any(name.isdigit() for name in named):
        return
    possible = set(map(_stem, [*named, *options.get("weight", ()), "group", "count"]))
    for key in options["partition-by"]:
        if _stem(key) not in possible:
            raise refusal(
                Option("partition-by"),
                f" names {quoted(key)}, which is not released, and folder names would publish "
                f"it. The released columns include {', '.join(map(quoted, named))}",
            )
