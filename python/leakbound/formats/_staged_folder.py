"""A folder that appears under its name, complete, or not at all."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import stat

from leakbound import _core
from leakbound._base._errors import InputError
from leakbound._base._paths import quoted, writing

# No other program gives a file this name, so it tells an earlier output from anyone's data.
FILE_NAME = "part-leakbound.parquet"


class StagedFolder:
    """Fill what `create` returns, with files named `FILE_NAME`; then `commit` or `abandon`."""

    def __init__(self, path: str) -> None:
        if not path:
            raise InputError("the name of the output folder is empty")
        self._path = path
        self._destination = os.path.realpath(path)
        self.parent = os.path.dirname(self._destination)
        # The core deletes what has such a name: when it is dropped, or a signal ends the command.
        self._staged: _core.Temporary | None = None
        with writing(path):
            os.stat(self.parent)
            self._require_replaceable()
            _require_writable(self.parent)

    def create(self, confidential: bool) -> str:
        """A new hidden folder, beside the old one and open to no more readers than that."""
        self._staged = _core.Temporary(os.fsencode(self._destination))
        staged = os.fsdecode(self._staged.path)
        with writing(self._path):
            replaces = os.path.exists(self._destination)
            os.mkdir(staged, 0o700 if confidential or replaces else 0o777)
            if replaces and not confidential:
                _take_permissions(staged, self._destination)
        return staged

    def commit(self) -> None:
        """Give the new folder its name, and delete the earlier output."""
        assert self._staged is not None
        staged = self._staged.path
        with writing(self._path):
            self._require_replaceable()
            for folder, _, _ in os.walk(staged):
                _try_to_sync(folder)
            if not os.path.exists(self._destination):
                os.rename(staged, self._destination)
            elif not _core.exchange_paths(staged, os.fsencode(self._destination)):
                self._replace_in_two_steps(staged)
        _try_to_sync(os.fsencode(self.parent))
        self.abandon()

    def abandon(self) -> None:
        """Delete whatever has the hidden name."""
        self._staged = None

    def _replace_in_two_steps(self, staged: bytes) -> None:
        # No Temporary, which would delete the old folder even if it could not be put back.
        old = staged + b".old"
        os.rename(self._destination, old)
        try:
            os.rename(staged, self._destination)
        except OSError:
            os.rename(old, self._destination)
            raise
        shutil.rmtree(old, ignore_errors=True)

    def _require_replaceable(self) -> None:
        try:
            mode = os.stat(self._destination).st_mode
        except FileNotFoundError:
            return
        if not stat.S_ISDIR(mode):
            raise InputError(
                f"cannot write the folder {quoted(self._path)}: a file has that name; delete it, "
                "or choose another name"
            )
        if os.path.samefile(self._destination, "."):
            raise InputError(
                f"cannot replace {quoted(self._path)}: it is the working folder; name one inside it"
            )
        if stranger := _first_stranger(self._destination):
            raise InputError(
                f"cannot replace the folder {quoted(self._path)}: it holds "
                f"{quoted(os.path.relpath(stranger, self._destination))}, which is no part of an "
                "earlier release. Choose another name, or delete the folder yourself"
            )
        _require_writable(self._destination)


def _first_stranger(folder: str) -> str | None:
    with os.scandir(folder) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False) and "=" in entry.name:
            if stranger := _first_stranger(entry.path):
                return stranger
        elif entry.name != FILE_NAME or not entry.is_file(follow_symlinks=False):
            return entry.path
    return None


def _try_to_sync(folder: bytes) -> None:
    """Make its names survive a power cut, where the file system can."""
    with contextlib.suppress(OSError):
        number = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(number)
        finally:
            os.close(number)


def _require_writable(folder: str) -> None:
    if not os.access(folder, os.W_OK | os.X_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))


def _take_permissions(folder: str, old: str) -> None:
    number = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        _core.copy_permissions(os.fsencode(old), number)
    finally:
        os.close(number)
