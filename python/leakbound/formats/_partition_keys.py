"""Refuses, before a table is read, to partition an output by a column that it cannot have."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from leakbound._base._errors import InputError
from leakbound._base._paths import quoted


def _stem(name: str) -> str:
    """Without what can differ between the flag and the output: form, case, and an ending of _2."""
    return re.sub(r"(_\d+)+$", "", unicodedata.normalize("NFKC", name).strip().casefold())


def require_possible_keys(flags: Mapping[str, Sequence[str]]) -> None:
    """The exact columns are known only after the search, and `FolderSink` checks them then."""
    chosen = flags.get("--useful") or flags.get("--columns")
    if not chosen or "--mechanism" in flags:
        return
    named = [*flags.get("--keep", ()), *chosen]
    if "--publish-id" in flags:
        named += flags.get("--id", ())
    # A position can stand for any name.
    if "--rename" in flags and any(name.isdigit() for name in named):
        return
    possible = set(map(_stem, [*named, *flags.get("--weight", ()), "group", "count"]))
    for key in flags["--partition-by"]:
        if _stem(key) not in possible:
            raise InputError(
                f"--partition-by names {quoted(key)}, which is not released, and folder names "
                f"would publish it. The released columns include {', '.join(map(quoted, named))}"
            )
