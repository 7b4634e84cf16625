"""The oldest versions of other libraries that work. scripts/requirements-oldest.txt pins them."""

import re
import sys

from leakbound._base._errors import Error

#: By module: the name that pip knows, and the version.
OLDEST = {
    "duckdb": ("duckdb", "1.4"),
    "pandas": ("pandas", "2.2"),
    "polars": ("polars", "1.20"),
    "pyarrow": ("pyarrow", "18"),
    "pyspark": ("pyspark", "4"),
    "sklearn": ("scikit-learn", "1.6"),
}


def is_older(version: str, than: str) -> bool:
    """Compare the first two numbers. A build without any, as Polars can be, is taken to be new."""
    found, wanted = ([int(n) for n in re.findall(r"\d+", text)[:2]] for text in (version, than))
    return bool(found) and found < wanted


def require_recent(module: str, error: type[Exception] = Error) -> None:
    """Refuse a library that is loaded and too old, before it can fail in words of its own."""
    package, oldest = OLDEST[module]
    version = getattr(sys.modules.get(module), "__version__", "")
    if is_older(version, oldest):
        raise error(
            f"leakbound needs {package} {oldest} or later, and this is {version}. Run "
            f'pip install "{package}>={oldest}"'
            + ("" if module in ("pyarrow", "sklearn") else ", or save the table and give its path")
        )
