"""Writes a pickle of each kind of object that a user can get, for later versions to open.

    PYTHONPATH=build/python python tests/compatibility/stored_pickles.py NEW.pickle.gz

A file in `pickles` is never written again. When a class is added or moves, add another file.
It gets only the kinds of object that no file has yet.
"""

import contextlib
import gzip
import pickle
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import leakbound
import numpy as np
import pyarrow as pa

HERE = Path(__file__).resolve().parent
JOINT = [[0.3, 0.1, 0.1], [0.1, 0.1, 0.3]]
_PROPERTIES = ("html", "svg", "table", "mechanism", "kernel", "outputs", "mechanism_", "errno")


def described(value):
    """What a user can see of an object, as plain data that names no class by its module."""
    if isinstance(value, list | tuple):
        return [described(item) for item in value]
    if isinstance(value, dict):
        return {name: described(item) for name, item in value.items()}
    if isinstance(value, pa.Table):
        return value.to_pydict()
    if isinstance(value, np.ndarray):
        return value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if callable(value):
        return value.__name__
    seen = {name: getattr(value, name, None) for name in _PROPERTIES}
    if hasattr(value, "to_dict"):
        seen["fields"] = value.to_dict()
    if hasattr(value, "get_params"):
        seen["parameters"] = value.get_params()
    else:
        seen["text"] = str(value)
    return {"class": type(value).__name__, **described(seen)}


def _records_in(record):
    for name in record.to_dict():
        value = getattr(record, name, None)
        for part in value if isinstance(value, list) else [value]:
            if hasattr(part, "to_dict"):
                yield part
                yield from _records_in(part)


def _objects():
    from leakbound.sklearn import Releaser
    from pyarrow import csv

    table = shutil.copy(HERE.parents[1] / "examples/staff.csv", "staff.csv")
    Path("semicolons.csv").write_text(Path(table).read_text().replace(",", ";"))
    problem = {"secret": "sex", "useful": "stayed"}
    mechanism = leakbound.design(table, **problem, epsilon=0.1)
    release = leakbound.release(table, mechanism=mechanism)
    survey = csv.read_csv(HERE.parents[1] / "examples/survey.csv")
    narrow = survey.select(["sex", "job", "hours", "pay"]).slice(0, 200)
    results = [
        mechanism,
        release,
        leakbound.inspect("semicolons.csv", secret="sex"),
        leakbound.inspect(table, **problem),
        leakbound.count(table, ["sex", "stayed"]),
        leakbound.audit(table, mechanism=[mechanism, mechanism]),
        leakbound.estimate(release.table, mechanism=mechanism),
        leakbound.bounds(matrix=JOINT, criterion="l1", epsilon=0.05),
        leakbound.curve(table, **problem, points=3, show_methods=True),
        leakbound.report(table, mechanism, curve_points=0),
        leakbound.protect(narrow, secret="sex"),
        leakbound.release(narrow, secret="sex", epsilon=0.1, group_size=10, survey_weight="hours"),
        leakbound.evaluate(narrow, narrow.select(["job"]), secret="sex"),
        leakbound.key("staff.key"),
        leakbound.figures("figures"),
        leakbound.design(
            table,
            secret=["sex", "site"],
            useful="stayed",
            priority="sex",
            criterion="mi",
            epsilon=0.01,
        ),
    ]
    records = {type(part): part for result in results for part in _records_in(result)}
    public = [getattr(leakbound, name) for name in leakbound.__all__]
    errors = [kind for kind in public if isinstance(kind, type) and issubclass(kind, Exception)]
    return [
        *results,
        *records.values(),
        *(kind("a message") for kind in errors),
        *filter(callable, public),
        mechanism.kernel[0],
        Releaser(**problem, epsilon=0.1).fit(csv.read_csv(table)),
        leakbound.matrices.measure_kernel(JOINT, np.eye(3)),
        leakbound.papers.chi2_spectrum([[0.3, 0.2], [0.1, 0.4]]),
    ]


def all_stored():
    """Each pickle, and what could be seen of its object."""
    files = sorted(HERE.glob("pickles/*.pickle.gz"))
    return [pair for file in files for pair in pickle.loads(gzip.decompress(file.read_bytes()))]


def kind_of(seen):
    return seen if isinstance(seen, str) else f"a {seen['class']}"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        stored = [(pickle.dumps(value), described(value)) for value in _objects()]
    known = {kind_of(seen) for _, seen in all_stored()}
    stored = [pair for pair in stored if kind_of(pair[1]) not in known]
    with open(sys.argv[1], "xb") as file:
        file.write(gzip.compress(pickle.dumps(stored), mtime=0))
