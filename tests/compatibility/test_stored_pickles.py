"""The pickles that released versions made still load, with all that they held."""

import pickle
import subprocess
import sys

import leakbound
import pytest
from stored_pickles import all_stored, described, kind_of

STORED = [pytest.param(data, seen, id=kind_of(seen)) for data, seen in all_stored()]


def only_fields_of(then, now):
    if not isinstance(then, dict):
        return now
    return {name: only_fields_of(part, now[name]) for name, part in then.items()}


def without_newer_fields(now, then):
    """A mechanism is certified again when it loads, and so gains the fields of this version."""
    if not isinstance(now, dict) or not isinstance(then, dict):
        return now
    kept = {name: without_newer_fields(part, then.get(name)) for name, part in now.items()}
    if now.get("class") == "Mechanism":
        kept["fields"] = only_fields_of(then["fields"], kept["fields"])
    if now.get("class") == "Releaser":
        kept["parameters"] = {name: kept["parameters"][name] for name in then["parameters"]}
    return kept


def test_each_public_name_has_a_stored_pickle():
    assert {case.id for case in STORED} >= set(leakbound.__all__) - {"__version__"}


@pytest.mark.parametrize(("data", "seen"), STORED)
def test_a_stored_pickle_loads_whole(data, seen):
    loaded = pickle.loads(data)
    assert without_newer_fields(described(loaded), seen) == seen
    assert described(pickle.loads(pickle.dumps(loaded))) == described(loaded)


def test_a_former_module_is_found_before_the_package_is_imported():
    data = next(case.values[0] for case in STORED if case.id == "a Belief")
    script = "import pickle, sys; pickle.load(sys.stdin.buffer).prior"
    subprocess.run([sys.executable, "-c", script], input=data, check=True)


@pytest.mark.parametrize("name", ["Drawer", "Labeller", "Rehearser", "Releaser", "WeightSplitter"])
def test_an_executor_finds_what_an_older_driver_sends(name):
    assert pickle.loads(f"cleakbound._spark_tasks\n{name}\n.".encode()).__name__ == name
