"""Scripts rely on the flags and the JSON fields that command.toml lists. More may be added."""

import json
import re
import subprocess
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from harness import SEX_BY_JOB, STAFF, run, words

PROMISED = tomllib.loads(Path(__file__).with_name("command.toml").read_text())


def flags_of(command):
    """Those that start a line of the help, and so are not merely mentioned."""
    starts = re.findall(r"(?m)^ {1,6}((?:-\w, ?)?--[a-z-]+)", run(f"{command} --help").stdout)
    return {flag for start in starts for flag in re.split(", ?", start)}


def gather(value, path, fields):
    if isinstance(value, list):
        for item in value:
            gather(item, path, fields)
    elif isinstance(value, dict):
        for name, item in value.items():
            fields[".".join(path) or "top"].add(name)
            gather(item, [*path, name], fields)


def fields_of(command):
    """By the path of each object, the fields that any of the command's runs gives it."""
    fields = defaultdict(set)
    for line in PROMISED[command]["runs"]:
        line = line.replace("ROLES", SEX_BY_JOB).replace("STAFF", STAFF)
        result = subprocess.run(words(line, "--json"), capture_output=True, text=True)
        assert result.returncode in (0, 1), result.stderr
        if line.startswith(command):
            gather(json.loads(result.stdout), [], fields)
    return fields


@pytest.mark.parametrize("command", PROMISED)
def test_no_flag_is_lost(command):
    assert set(PROMISED[command]["flags"].split()) - flags_of(command) == set()


@pytest.mark.parametrize("command", PROMISED)
def test_no_field_is_lost(command):
    Path("semicolons.csv").write_text(Path(STAFF).read_text().replace(",", ";"))
    found = fields_of(command)
    promised = PROMISED[command]["fields"]
    lost = [
        f"{path}: {name}"
        for path, names in promised.items()
        for name in names.split()
        if name not in found[path]
    ]
    assert lost == []
