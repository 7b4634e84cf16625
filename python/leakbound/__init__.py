"""Publish a table's useful columns with a certified bound on what they reveal of a secret.

>>> public = leakbound.protect(frame, secret="sex").table

>>> mechanism = leakbound.design(frame, secret=["sex"], useful=["job"], epsilon=0.1)
>>> mechanism.information_bits
>>> released = mechanism.release(frame)
>>> mechanism.save("mechanism.json")

Each function is the command of the same name: its keywords are the command's flags, its result's
attributes are the fields of its JSON, and ``str(result)`` is the summary.
"""

import importlib
from typing import TYPE_CHECKING

from leakbound import _old_pickles
from leakbound._base._errors import (
    BoundError,
    Error,
    ExcessWarning,
    InputError,
    LeakboundWarning,
    MissingFileError,
)
from leakbound._core import version as __version__

if TYPE_CHECKING:
    from leakbound import matrices as matrices
    from leakbound import papers as papers
    from leakbound._commands import (
        audit,
        best_so_far,
        bounds,
        count,
        curve,
        design,
        estimate,
        evaluate,
        figures,
        inspect,
        key,
        protect,
        release,
        report,
    )
    from leakbound._mechanism import Mechanism, Release, load
    from leakbound._results._classes import (
        Audit,
        Bounds,
        Count,
        Curve,
        Estimate,
        Evaluation,
        Figures,
        GroupedRelease,
        Inspection,
        Key,
        Protection,
        Report,
    )

__all__ = [
    "Audit",
    "BoundError",
    "Bounds",
    "Count",
    "Curve",
    "Error",
    "Estimate",
    "Evaluation",
    "ExcessWarning",
    "Figures",
    "GroupedRelease",
    "InputError",
    "Inspection",
    "Key",
    "LeakboundWarning",
    "Mechanism",
    "MissingFileError",
    "Protection",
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
    "evaluate",
    "figures",
    "inspect",
    "key",
    "load",
    "protect",
    "release",
    "report",
]

# Imported on first use, so that the command starts at once. A name of __all__ comes from the first
# of these modules that has it.
_MODULES = ["_mechanism", "_commands"]
_SUBMODULES = ["matrices", "papers", "sklearn", "spark"]

_old_pickles.register()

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
