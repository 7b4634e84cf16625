"""The types of what a keyword can be given."""

from collections.abc import Sequence
from typing import Any, TypeAlias

TableLike: TypeAlias = Any
"""A path, or a frame: pandas, Polars, pyarrow, DuckDB, or whatever gives an Arrow stream."""
MatrixLike: TypeAlias = Any
"""A path, nested lists, a NumPy array, or a pandas frame with its labels."""
Mechanisms: TypeAlias = Any
"""A Mechanism or the path of one, or a list of those."""
Column: TypeAlias = str | int
Columns: TypeAlias = Column | Sequence[Column]
"""One name or several. A string is always one name, commas and all."""
Cell: TypeAlias = Any
"""A value of a column: a text, a number, a truth value, a date, or None for the empty cell."""
