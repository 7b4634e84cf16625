import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, assert_refused, run

COMMANDS = [
    "inspect",
    "count",
    "design",
    "release",
    "key",
    "audit",
    "estimate",
    "bounds",
    "figures",
]


def examples_in(text):
    return re.findall(
        r"^ +leakbound (.*examples/.*|.* (?:counts|released)\.csv .*|\w+ -o .*)$",
        text,
        re.MULTILINE,
    )


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_each_help_shows_examples_that_run(command):
    examples = examples_in(run(f"{command} --help").stdout)
    assert any(example.startswith(command) for example in examples)
    for example in examples:
        assert run(example).stdout


def test_the_reference_has_an_example_of_every_command():
    examples = examples_in((ROOT / "docs/commands.md").read_text())
    assert {example.split()[0] for example in examples} == set(COMMANDS)


@pytest.mark.parametrize(
    "page", [page.name for page in sorted(ROOT.glob("docs/*.md")) if examples_in(page.read_text())]
)
def test_the_examples_of_each_page_run(page):
    for example in examples_in((ROOT / "docs" / page).read_text()):
        assert run(example).stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_names_every_flag(command):
    flags = set(re.findall(r"--[a-z-]+", run(f"{command} --help").stdout))
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    documented = set(re.findall(r"--[a-z-]+", manual))
    assert flags - documented == set()


def test_the_documented_mechanism_file_is_one_that_leakbound_would_write():
    shown = re.search(
        r"```json\n(.*?)```", (ROOT / "docs/mechanism-file.md").read_text(), re.DOTALL
    )[1]
    Path("m.json").write_text(shown)
    Path("t.csv").write_text("ward\nEast\n")
    run("release t.csv --mechanism m.json -o out.csv --save-mechanism again.json")
    assert Path("again.json").read_text() == shown


def test_the_readme_shows_what_its_first_command_prints():
    readme = (ROOT / "README.md").read_text()
    command = re.search(r"^    scripts/run (.*)$", readme, re.MULTILINE)[1]
    shown = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1]

    def without_the_draw(text):
        return re.sub(r"As drawn .*", lambda line: re.sub(r"[\d.]+", "N", line[0]), text)

    assert without_the_draw(run(command).stdout) == without_the_draw(shown)


def test_the_library_page_quotes_the_example_program():
    shown = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)[1]
    assert " ".join(shown.split()) in " ".join((ROOT / "examples/release.cpp").read_text().split())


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
