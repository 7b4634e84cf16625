"""Keeps pandas, which is slow to load, out of the command until a format needs it."""

import sys
from typing import Any


class _WithoutPandas:
    """pyarrow loads pandas, if it can, only to ask whether a value is one of pandas' own."""

    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        if fullname == "pandas":
            raise ModuleNotFoundError("the command does without pandas", name=fullname)


def keep_pandas_out() -> None:
    """Make each import of pandas in this process fail, until `load_pandas` is called."""
    sys.meta_path.insert(0, _WithoutPandas())


def load_pandas() -> Any:
    """The module, whether or not it was kept out."""
    sys.meta_path[:] = [entry for entry in sys.meta_path if not isinstance(entry, _WithoutPandas)]

    import pandas

    return pandas
