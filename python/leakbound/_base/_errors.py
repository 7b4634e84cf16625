"""The exceptions and the warnings."""

import errno
from typing import NamedTuple


class Error(Exception):
    """The base of every error. Raised as itself when the cause is not the input, as a full disk."""

    __module__ = "leakbound"


class InputError(Error, ValueError):
    """A table, a mechanism or an option cannot be used. The message names the cause."""

    __module__ = "leakbound"


class MissingFileError(InputError, FileNotFoundError):
    """An input does not exist, or the folder of an output does not."""

    __module__ = "leakbound"

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.errno = errno.ENOENT


class BoundError(Error):
    """A mechanism leaks more than its criterion allows, so it was not applied or loaded."""

    __module__ = "leakbound"


class LeakboundWarning(UserWarning):
    """Something may be misread, or may undo the guarantee."""

    __module__ = "leakbound"


class ExcessWarning(LeakboundWarning):
    """Rows were released although the bound does not hold on them, as `accept_excess` allows."""

    __module__ = "leakbound"


class Option(NamedTuple):
    """An option that a message names, such as ``partition-by``."""

    name: str


def keyword_of(name: str) -> str:
    """``as_values`` for the option ``as-values``."""
    return name.replace("-", "_").lower()


def refusal(*parts: str | Option) -> InputError:
    """An error that names options. It says them as keywords, and the command says them as flags."""
    words = (part if isinstance(part, str) else f"`{keyword_of(part.name)}`" for part in parts)
    error = InputError("".join(words))
    vars(error)["_parts"] = parts
    return error
