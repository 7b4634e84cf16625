"""Local files, and the errors that name them."""

from __future__ import annotations

import contextlib
import errno
import os
from collections.abc import Iterator
from typing import BinaryIO

from leakbound import _core
from leakbound._base._errors import Error, InputError, MissingFileError

STANDARD_STREAM = "-"
_BAD_NAMES = (
    errno.ENOTDIR,
    errno.EISDIR,
    errno.ENAMETOOLONG,
    errno.ELOOP,
    errno.EACCES,
    errno.EROFS,
)


def quoted(text: str) -> str:
    """A name or a cell as the core shows it in a message."""
    return _core.quote_bytes(text.encode("utf-8", "surrogateescape"))


def input_name(path: str) -> str:
    """The same for the path of an input."""
    return "standard input" if path == STANDARD_STREAM else quoted(path)


def cause_of(error: BaseException) -> str:
    """What another library said, on one line that is safe to print."""
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno)
    first_line = str(error).strip().partition("\n")[0].rstrip(". ")
    return quoted(first_line or type(error).__name__)[1:-1]


@contextlib.contextmanager
def writing(path: str) -> Iterator[None]:
    """Report a failure of the system as the core does: a bad name is the user's to mend."""
    try:
        yield
    except OSError as error:
        if isinstance(error, Error):
            raise
        refusal = f"cannot write {quoted(path)}"
        if error.errno == errno.ENOENT:
            raise MissingFileError(f"{refusal}: its folder does not exist") from None
        kind = InputError if error.errno in _BAD_NAMES else Error
        raise kind(f"{refusal}: {cause_of(error)}") from None


@contextlib.contextmanager
def temporary_copy(path: str) -> Iterator[BinaryIO]:
    """Give a file to fill in place of `path`, and leave it open and rewound.

    It holds secrets, so it has no name and only its owner may read it.
    """
    import tempfile

    folder = os.environ.get("TMPDIR") or "/tmp"
    try:
        with contextlib.ExitStack() as on_failure:
            file = on_failure.enter_context(tempfile.TemporaryFile(dir=folder))
            yield file
            file.seek(0)
            on_failure.pop_all()
    except OSError as error:
        raise Error(
            f"cannot keep a temporary copy of {input_name(path)} in {quoted(folder)}: "
            f"{cause_of(error)}; set TMPDIR to another folder"
        ) from None


def save_text(path: str, text: str, *, confidential: bool) -> None:
    """Write a file, whole or not at all."""
    file = _core.OutputFile(os.fsencode(path), confidential)
    file.write(text.encode())
    file.commit()


def kind_of_file(path: str) -> _core.FileKind:
    """The format of a regular file, by its first bytes."""
    with open(path, "rb", buffering=0) as file:
        return _core.kind_of_data(file.read(8))
