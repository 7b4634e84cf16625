"""The private folder that holds uploads, samples and releases until the studio ends."""

import filecmp
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import IO

from leakbound._base._errors import InputError

MOST_UPLOAD_BYTES = 2 << 30
# This leaves room in a file's name for the endings that the outputs add.
_MOST_NAME_BYTES = 160


def plain_name(name: str) -> str:
    """A file's name without its folder, and without what could be taken for a flag or a path."""
    last = re.split(r"[/\\]", name)[-1]
    shown = "".join(character if character.isprintable() else "_" for character in last)
    short = shown.encode()[-_MOST_NAME_BYTES:].decode(errors="ignore")
    return short.lstrip(" .~<-") or "table"


def new_folder(inside: Path) -> Path:
    """An empty folder that only its owner can enter."""
    return Path(tempfile.mkdtemp(dir=inside))


def link_table(path: Path, inside: Path) -> Path:
    """Give a table a plain name and a folder of its own, as an upload has, without copying it."""
    link = new_folder(inside) / plain_name(path.name)
    link.symlink_to(path)
    return link


def save_upload(stream: IO[bytes], name: str, inside: Path) -> Path:
    """Write an upload to a folder of its own, whole or not at all."""
    path = new_folder(inside) / plain_name(name)
    try:
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            shutil.copyfileobj(stream, file)
    except OSError as error:
        shutil.rmtree(path.parent)
        raise InputError(f"The file could not be stored: {error.strerror}.") from None
    return path


def is_same_file(first: Path, second: Path) -> bool:
    """Whether two tables are one, or have the same bytes. A table may be a folder."""
    return first == second or (
        first.is_file() and second.is_file() and filecmp.cmp(first, second, shallow=False)
    )
