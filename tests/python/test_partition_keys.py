"""The names of `partition_by` are checked before any row is read."""

from pathlib import Path

import leakbound
import pytest
from harness import STAFF

PROBLEM = {"secret": "sex", "useful": "job", "epsilon": 0.1}


@pytest.mark.parametrize(
    ("function", "options", "key"),
    [
        (leakbound.release, PROBLEM, "sex"),
        (leakbound.release, PROBLEM | {"keep": "site"}, "stie"),
        (leakbound.count, {"columns": ["sex", "job"]}, "site"),
    ],
)
def test_a_wrong_name_is_refused_before_the_rows(function, options, key):
    lines = Path(STAFF).read_text().splitlines(keepends=True)
    Path("ragged.csv").write_text("".join([*lines * 20, "one cell\n", *lines[1:] * 20]))
    with pytest.raises(leakbound.InputError, match=f"'{key}', which is not released.*'job'"):
        function("ragged.csv", output="out", partition_by=key, **options)
    with pytest.raises(leakbound.InputError, match="line 40021"):
        function("ragged.csv", output="out", partition_by="job", **options)


@pytest.mark.parametrize(("key", "folder"), [("group_2", "group_2"), ("Group", "group")])
def test_the_names_that_a_release_makes_are_allowed(key, folder):
    options = {"rename": {4: "group"}, "keep": "group", "partition_by": key}
    leakbound.release(STAFF, output="out", **PROBLEM, **options)
    assert {path.name.partition("=")[0] for path in Path("out").iterdir()} == {folder}
