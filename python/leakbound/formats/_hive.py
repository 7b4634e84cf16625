"""Folders of files, whose names, such as ``site=North``, can hold columns."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from leakbound._base._errors import InputError
from leakbound._base._paths import cause_of, quoted
from leakbound.formats._table_logs import committed_files, require_no_deleted_rows

Keys = dict[str, str | None]

_NULL = "__HIVE_DEFAULT_PARTITION__"
# Letters beyond ASCII stay, since Spark would take each escaped byte of one for a character.
_UNSAFE = re.compile(r"[^A-Za-z0-9_.\-\u00a0-\U0010ffff]")


def folder_name(column: str, cell: str) -> str:
    """The name for the rows that have `cell`. It is one plain name, whatever they both hold."""
    # Readers skip names that begin with _ or a full stop, and take some words for a null.
    key = _escaped(column, first_too=column.startswith(("_", ".")))
    # DuckDB decodes only the values, and spaces are common in the names of columns.
    key = key.replace("%20", " ")
    value = _escaped(cell, first_too=cell == _NULL or cell.upper() == "NULL")
    return f"{key}={value or _NULL}"


def files_in(folder: str) -> Iterator[tuple[str, Keys]]:
    """The path of each file of data, with the cells that its folders give, in a fixed order."""
    try:
        yield from _walk(folder, {}, [], None)
    except OSError as error:
        raise InputError(f"cannot read {quoted(error.filename)}: {cause_of(error)}") from None


def _escaped(text: str, first_too: bool) -> str:
    if first_too:
        return f"%{ord(text[0]):02X}{_escaped(text[1:], first_too=False)}"
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), text)


def _walk(
    folder: str, keys: Keys, above: list[os.stat_result], committed: set[str] | None
) -> Iterator[tuple[str, Keys]]:
    status = os.stat(folder)
    if any(os.path.samestat(status, other) for other in above):
        raise InputError(f"cannot read {quoted(folder)}: it is a link to a folder that holds it")
    require_no_deleted_rows(folder)
    # A log is read once, for the highest folder that it describes.
    if committed is None:
        committed = committed_files(folder)
    for name in sorted(os.listdir(folder), key=_place):
        path = os.path.join(folder, name)
        if _is_hidden(name):
            continue
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            yield from _walk(path, _with_key(keys, path), [*above, status], committed)
        elif not stat.S_ISREG(mode):
            raise InputError(f"cannot read {quoted(path)}: it is a pipe or a device")
        elif not name.startswith("_") and (
            committed is None or os.path.realpath(path) in committed
        ):
            yield path, keys


def _place(name: str) -> tuple[list[bytes | int], bytes]:
    """Puts part-2 before part-10, as they were written."""
    pieces = re.split(rb"(\d+)", os.fsencode(name))
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], os.fsencode(name)


def _is_hidden(name: str) -> bool:
    return (
        name.startswith(".")
        or (name.startswith("_") and "=" not in name)
        or name.endswith("_$folder$")
    )


def _with_key(keys: Keys, path: str) -> Keys:
    key, is_key, value = os.fsencode(os.path.basename(path)).partition(b"=")
    if not is_key or not key:
        return keys
    try:
        column = unquote_to_bytes(key).decode()
        cell = None if value == _NULL.encode() else unquote_to_bytes(value).decode()
    except UnicodeDecodeError:
        raise InputError(f"the name of the folder {quoted(path)} is not UTF-8; rename it") from None
    if keys.get(column, cell) != cell:
        raise InputError(f"the folder {quoted(path)} has two values of {quoted(column)}")
    return {**keys, column: cell}
