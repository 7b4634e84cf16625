import re
import subprocess
import sys

import pytest
from harness import ROOT, assert_refused, run
from manual import examples_in

COMMANDS = [
    "protect",
    "evaluate",
    "inspect",
    "count",
    "design",
    "release",
    "key",
    "audit",
    "report",
    "estimate",
    "curve",
    "bounds",
    "figures",
]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_each_help_shows_examples_that_run(command):
    examples = examples_in(run(f"{command} --help").stdout)
    assert any(example.startswith(command) for example in examples)
    for example in examples:
        assert run(example).stdout


def test_the_page_of_commands_has_an_example_of_each():
    examples = examples_in((ROOT / "docs/commands.md").read_text())
    assert {example.split()[0] for example in examples} == set(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_names_every_flag(command):
    flags = set(re.findall(r"--[a-z-]+", run(f"{command} --help").stdout))
    documented = set(re.findall(r"--[a-z-]+", (ROOT / "docs/reference.md").read_text()))
    assert flags - documented == set()


def test_version():
    assert re.fullmatch(r"leakbound \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "a command is required"),
        ("relase t.csv", "did you mean release?"),
        ("inspect --secret s", "TABLE is required"),
        ("inspect t.csv", "--secret is required"),
        ("inspect t.csv --secret", "--secret"),
        ("inspect t.csv --secret a b", "'b' is one too many"),
        ("inspect t.csv --secrte s", "did you mean --secret?"),
        ("inspect t.csv --secret s --sep , --sep ';'", "--sep is given more than once"),
        ("inspect t.csv --secret s --json=false", "json"),
        ("count t.csv --columns a -o --json", "--output needs a value"),
        ("count t.csv --columns a", "--output is required"),
        ("audit t.csv", "--mechanism is required"),
        ("release t.csv -o out.csv", "needs --mechanism, or else --secret"),
    ],
)
def test_bad_usage(line, message):
    assert_refused(line, message)


def test_the_example_table_is_what_its_generator_prints():
    printed = subprocess.check_output([sys.executable, ROOT / "examples/make_staff.py"])
    assert printed == (ROOT / "examples/staff.csv").read_bytes()
