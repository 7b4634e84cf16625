"""The compiled core. Nothing here is public."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

version: str
EXCESS_CODE: str

def main(argv: Sequence[bytes | str], tables: object, /) -> int:
    """Run a command line as the native command does. `tables` is a `formats._files.Files`."""

def framed_page(page: str, title: str, height_pixels: int, /) -> str:
    """An HTML page in a sandboxed frame."""

class Takes(Enum):
    NOTHING = 0
    TEXT = 1
    WHOLE = 2
    NUMBER = 3
    NUMBERS = 4
    COLUMN = 5
    COLUMNS = 6
    BY_COLUMN = 7
    TABLE = 8
    MATRIX = 9
    MECHANISM = 10
    PATH = 11
    OUTPUT = 12
    COLUMN_SETS = 13

def command_table() -> dict[str, list[tuple[str, Takes, str, list[str], bool, str, str]]]:
    """By command, the fields of a `_calls._keywords.Keyword` for each of its options."""

def result_schemas() -> list[dict[str, Any]]:
    """The fields that end every result, and then those of each command."""

@final
class Mechanism:
    @staticmethod
    def from_text(text: str | bytes, /) -> Mechanism: ...
    @staticmethod
    def load(path: str, /) -> Mechanism: ...
    def save(self, path: str, /) -> None: ...
    def text(self) -> str: ...
    def describe(self) -> tuple[str, str]:
        """The certificate's figures as JSON, and a summary."""
    def unbiased_cells(self) -> bytes: ...
    def codebook(self) -> list[tuple[str, str, list[str]]]: ...

@final
class Cancellation:
    def __init__(self) -> None: ...
    def ask(self) -> None: ...

def compute(name: str, arguments: dict[str, object], cancellation: Cancellation, /) -> object:
    """Call a function of a matrix. The arguments are in order, and their names are for errors."""

@final
class Call:
    """One run of a command, which prints nothing."""

    def __init__(self, command: str, /) -> None: ...
    def add(self, name: str, value: str, /) -> None: ...
    def add_by_column(self, name: str, column: str | None, value: str, /) -> None: ...
    def know(self, column: str, values: Sequence[str], /) -> None:
        """Read a cell that equals one of these numbers or truth values as that text."""
    def hold(self, name: str, /) -> None:
        """Say that `name` is not a path."""
    def hold_mechanism(self, name: str, mechanism: Mechanism, /) -> None: ...
    def hold_matrix(
        self,
        name: str,
        entries: list[list[float]],
        row_labels: list[list[str]],
        column_labels: list[str],
        /,
    ) -> None: ...
    def run(self, tables: object, /) -> tuple[str, str, list[str]]:
        """The JSON, the summary, and the code of each warning."""
    def cancel(self) -> None: ...
    def best(self) -> Mechanism | None: ...
    def output(self, name: str, /) -> Mechanism | str | None: ...

class FileKind(Enum):
    TEXT = 0
    PARQUET = 1
    ARROW_FILE = 2
    ARROW_STREAM = 3
    WORKBOOK = 4

def kind_of_data(start: bytes, /) -> FileKind: ...
def kind_of_name(path: bytes, /) -> FileKind: ...
def quote_bytes(text: bytes, /) -> str: ...
def exchange_paths(first: bytes, second: bytes, /) -> bool:
    """Swap two names in one step, or else change nothing and answer False."""

def copy_permissions(old: bytes, replacement: int, /) -> None:
    """Give an open file or folder the group, the mode and the ACLs of the one that it replaces."""

unsaved_formula: str

def partitions_follow(
    partitions: Sequence[int],
    kept: Sequence[Sequence[str]],
    cells: Sequence[Sequence[str]],
    rows: Sequence[int],
    columns: int,
) -> list[int]:
    """The positions, among `cells`, of the columns that the partitions follow."""

@final
class Temporary:
    """A new hidden name. What has it is deleted with this object, or by a fatal signal."""

    def __init__(self, beside: bytes, /) -> None: ...
    @property
    def path(self) -> bytes: ...

@final
class OutputFile:
    """A file that appears under its name, complete, at `commit` or not at all."""

    def __init__(self, path: bytes, confidential: bool, /) -> None: ...
    def write(self, data: bytes, /) -> None: ...
    def finish(self) -> None: ...
    def commit(self) -> None: ...

class Topic(Enum):
    ID = 3
    REPEATS = 4
    CONTENT = 5
    SEQUENCE = 6

class Unseen(Enum):
    STOP = 0
    BLANK = 1
    RANDOM = 2

@final
class DrawRules:
    @property
    def columns(self) -> list[str]: ...
    @property
    def publish_id(self) -> bool: ...
    @property
    def shuffle(self) -> bool: ...
    @property
    def is_exact(self) -> bool: ...

@final
class PartitionDraw:
    def __init__(
        self, mechanism: Mechanism, rules: DrawRules, partition: int, source: object, /
    ) -> None: ...
    def deal(self, allotments: NDArray[np.uint64], /) -> None: ...
    def lines(self) -> NDArray[np.int32]: ...
    def ids(self) -> tuple[NDArray[np.int64], NDArray[np.uint8]]: ...
    def digests(self) -> tuple[int, int]: ...
    def shuffle_tags(self) -> NDArray[np.int64]: ...
    def observations(self, partitions: int, groups: int, /) -> NDArray[np.int64]: ...

class CellFinder:
    def __init__(self, encoder: str, exact_text: bool, /) -> None: ...
    @property
    def columns(self) -> list[str]: ...
    def cells_in(self, source: object, /) -> tuple[list[str], NDArray[np.int32]]: ...

def solve_part(part: bytes, /) -> bytes: ...
def weight_digits(
    source: object, decimal_mark: str | None, whole_only: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64], str | None]: ...
