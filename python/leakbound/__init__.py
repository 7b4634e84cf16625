"""Publish a table's useful columns with a certified bound on what they reveal of a secret.

>>> mechanism = leakbound.design(frame, secret=["sex"], useful=["job"], epsilon=0.1)
>>> mechanism.information_bits
>>> released = mechanism.release(frame)
>>> mechanism.save("mechanism.json")

Each function is the command of the same name: its keywords are the command's flags, its result's
attributes are the fields of ``--json``, and ``str(result)`` is the summary.
"""

import importlib
from typing import TYPE_CHECKING

from leakbound._core import version as __version__
from leakbound._errors import (
    BoundError,
    Error,
    ExcessWarning,
    InputError,
    LeakboundWarning,
    MissingFileError,
)

if TYPE_CHECKING:
    from leakbound import matrices as matrices
    from leakbound import papers as papers
    from leakbound._commands import (
        audit,
        best_so_far,
        bounds,
        count,
        design,
        estimate,
        figures,
        inspect,
        key,
        release,
    )
    from leakbound._curve import Curve, curve
    from leakbound._mechanism import Mechanism, load
    from leakbound._report import Report, report
    from leakbound._results import (
        Audit,
        Bounds,
        Count,
        Estimate,
        Figures,
        Inspection,
        Key,
        Release,
    )

__all__ = [
    "Audit",
    "BoundError",
    "Bounds",
    "Count",
    "Curve",
    "Error",
    "Estimate",
    "ExcessWarning",
    "Figures",
    "InputError",
    "Inspection",
    "Key",
    "LeakboundWarning",
    "Mechanism",
    "MissingFileError",
    "Release",
    "Report",
    "__version__",
    "audit",
    "best_so_far",
    "bounds",
    "count",
    "curve",
    "design",
    "estimate",
    "figures",
    "inspect",
    "key",
    "load",
    "release",
    "report",
]

# Imported on first use, so that the command starts at once. A name of __all__ comes from the first
# of these modules that defines it.
_MODULES = ["_mechanism", "_results", "_commands", "_curve", "_report"]
_SUBMODULES = ["matrices", "papers", "sklearn", "spark"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return importlib.import_module(f"{__name__}.{name}")
        for module in _MODULES if name in __all__ else []:
            defined = vars(importlib.import_module(f"{__name__}.{module}"))
            if name in defined:
                return globals().setdefault(name, defined[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
