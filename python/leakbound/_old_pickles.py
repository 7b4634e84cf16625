"""Keeps the pickles of earlier versions loading, although their classes and functions have moved.

A pickle names the module of each class or function in it, and loading it imports that module.
Each former module therefore has a stand-in, which imports nothing until a pickle asks for a name.
"""

import importlib
import sys
from types import ModuleType

# For each former module: where its names are now. Add to this table, and never take from it.
_MOVED = {
    "_curve": {"_results._fields": "CurvePoint Overlay", "_commands": "curve"},
    "_inputs": {"_base._inputs": "Inputs"},
    "_kernel": {"_results._kernel": "KernelRow"},
    "_records": {
        "_results._fields": "Belief Criterion Disclosure Exposure Figure Frequency MechanismAudit "
        "PaperBound Priority RankedColumn Realised ValueRisk"
    },
    "_report": {"_commands": "report"},
    "_result": {"_results._record": "Record", "_results._fields": "Detected"},
    # Spark pickles these on the driver, which may be older than its executors.
    "_spark_tasks": {"spark._tasks": "Drawer Labeller Rehearser Releaser WeightSplitter"},
}


class _FormerModule(ModuleType):
    def __getattr__(self, name: str) -> object:
        for module, names in _MOVED[self.__name__.removeprefix("leakbound.")].items():
            if name in names.split():
                return getattr(importlib.import_module(f"leakbound.{module}"), name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


def register() -> None:
    """Put the stand-ins where `import` looks first."""
    for former in _MOVED:
        sys.modules[f"leakbound.{former}"] = _FormerModule(f"leakbound.{former}")
