"""Folders in which only a log tells the files of the table from the others."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from leakbound._base._errors import InputError
from leakbound._base._paths import cause_of, quoted

# These tables keep files of deleted rows.
_REFUSED_LOGS = {"_delta_log": "a Delta Lake", ".hoodie": "a Hudi"}
# Any folder may be called metadata, so Iceberg's is told by the names of its versions.
_ICEBERG_VERSION = re.compile(r"(v\d+|\d+-[0-9a-f-]{36})(\.gz)?\.metadata\.json(\.gz)?")
_STREAM_LOG = "_spark_metadata"
_BATCH = re.compile(r"(\d+)(\.compact)?")


def require_no_deleted_rows(path: str) -> None:
    """Refuse a Delta Lake, Hudi or Iceberg table, and any folder or file inside one."""
    own = Path(os.path.realpath(path))
    for folder in (own, *own.parents):
        if system := _system_of(folder):
            what = "is" if folder == own else f"is part of {quoted(str(folder))},"
            raise InputError(
                f"{quoted(path)} {what} {system} table, whose files can hold deleted rows; "
                "export it as plain Parquet to another folder, or read it with Spark"
            )


def _system_of(folder: Path) -> str | None:
    for log, system in _REFUSED_LOGS.items():
        if os.path.exists(folder / log):
            return system
    with contextlib.suppress(OSError):
        if any(map(_ICEBERG_VERSION.fullmatch, os.listdir(folder / "metadata"))):
            return "an Iceberg"
    return None


def committed_files(path: str) -> set[str] | None:
    """The real paths of the files under `path` that a Spark stream committed, if one wrote it.

    A task that failed, or is still running, leaves files that Spark itself does not read.
    """
    own = root = Path(os.path.realpath(path))
    while not os.path.isdir(root / _STREAM_LOG):
        if "=" not in root.name:
            return None
        root = root.parent
    try:
        files = [_located(root, uri) for uri in _logged(root / _STREAM_LOG)]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"cannot tell which files of {quoted(path)} Spark has committed, since its "
            f"{_STREAM_LOG} cannot be read ({cause_of(error)}); read the folder with Spark"
        ) from None
    files = [file for file in files if file.is_relative_to(own)]
    for file in files:
        if not os.path.isfile(file):
            raise InputError(
                f"{quoted(path)} lacks {quoted(str(file.relative_to(own)))}, which its "
                f"{_STREAM_LOG} lists; copy the folder again"
            )
    return set(map(os.path.realpath, files))


def _logged(log: Path) -> Iterator[str]:
    """A compact file lists the files of its own batch and of all earlier ones."""
    batches: dict[int, str] = {}
    first = 0
    for name in sorted(os.listdir(log)):
        if found := _BATCH.fullmatch(name):
            batches[int(found[1])] = name
            first = max(first, int(found[1])) if found[2] else first
    for number in range(first, max(batches, default=-1) + 1):
        if number not in batches:
            raise ValueError(f"batch {number} is missing")
        version, *lines = (log / batches[number]).read_text(encoding="utf-8").splitlines()
        if version != "v1":
            raise ValueError(f"batch {number} has an unknown version")
        for entry in map(json.loads, lines):
            if entry["action"] != "add":
                raise ValueError(f"batch {number} does more than add files")
            yield entry["path"]


def _located(root: Path, uri: str) -> Path:
    """The log has the place where a file was written, and the folder may have moved since."""
    *folders, name = unquote(uri).split("/")
    below = [name]
    while folders and "=" in folders[-1]:
        below.insert(0, folders.pop())
    # The name of the table's own folder may look like that of a partition too.
    first = below.index(root.name) + 1 if root.name in below else 0
    return root.joinpath(*below[first:])
