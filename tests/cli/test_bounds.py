"""The bounds and figures commands."""

import random
import re
from pathlib import Path

import pytest
from harness import SEX_BY_JOB, assert_refused, read_table, run, run_json

MI = f"bounds {SEX_BY_JOB} --criterion mi --epsilon 0.05 --access observed"
SHAPES = [(2, 2), (2, 4), (3, 3), (3, 2), (3, 5)]


def write_random_matrix(generator, secrets, values):
    rows = [
        [generator.choice([0, 1, 1, 1]) * generator.randint(1, 99) for _ in range(values)]
        for _ in range(secrets)
    ]
    rows[0][0] += 1
    Path("p.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize("access", ["hidden", "observed"])
@pytest.mark.parametrize("criterion", ["mi", "chi2", "l1", "weighted-l1", "max-lift"])
def test_the_optimum_lies_between_the_bounds_that_speak_of_it(criterion, access):
    generator = random.Random(criterion + access)
    for shape in SHAPES:
        write_random_matrix(generator, *shape)
        epsilon = generator.choice([0, 0.003, 0.03, 0.3])
        flags = f"--criterion {criterion} --access {access} --epsilon {epsilon} --effort 0.05"
        result = run_json(f"bounds --matrix p.csv {flags}")
        assert result["holds"]
        for row in result["bounds"]:
            assert (row["value"] is None) == bool(row.get("reason")), row
            if row["about_optimum"] and row["kind"] == "lower":
                assert row["value"] <= result["upper_bound_bits"] + 1e-6, (row, flags)
            if row["about_optimum"] and row["kind"] == "upper":
                assert row["value"] >= result["information_bits"] - 1e-6, (row, flags)


def test_every_problem_gets_the_same_rows_from_all_three_papers():
    rows = run_json(MI)["bounds"]
    names = [row["name"] for row in rows]
    assert len(set(names)) == len(names)
    assert {row["paper"] for row in rows} == {"chi2-disclosure", "tradeoff", "alpha-watchdog"}
    assert {row["kind"] for row in rows if row["about_optimum"]} >= {"lower", "upper"}
    other = run_json("bounds --matrix examples/joint.csv --epsilon 0.1")["bounds"]
    assert [row["name"] for row in other] == names


def test_the_full_summary_shows_the_optimum_and_each_row_or_its_reason():
    text, result = run(f"{MI} --show-all").stdout, run_json(MI)
    assert run_json(f"{MI} --show-all") == result
    assert "--show-all" not in text
    assert f"{result['information_bits']:.4g} of" in text
    for row in result["bounds"]:
        name = re.escape(row["name"])
        if row["value"] is None:
            assert re.search(rf" {name}(, .*)?\n    {re.escape(row['reason'])}\n", text), row
        else:
            assert re.search(rf"\n  {name} +{row['kind']} .*{row['unit']}", text), row


@pytest.mark.parametrize(
    ("flags", "shown", "hidden"),
    [
        ("--criterion l1", "l1-lp-lower l1-margin-1 mi-from-l1", "chi2-sigma mi-upper h0-u2"),
        ("--criterion chi2", "chi2-upper chi2-sigma", "adversary-information l1-bases"),
        ("--criterion lift", "watchdog-nmil sibson-information", "chi2-information frl-outputs"),
        ("--criterion mi --access observed", "mi-l1 mi-upper", "priority-l1 watchdog-nmil"),
        ("--access observed --method frl", "frl-outputs h0-lower", "sfrl-outputs efrl-outputs"),
    ],
)
def test_the_summary_has_only_the_rows_about_the_problem(flags, shown, hidden):
    line = f"bounds --matrix examples/joint.csv --epsilon 0.05 {flags}"
    text, rows = run(line).stdout, run_json(line)["bounds"]
    names = {row["name"] for row in rows}
    first_cells = re.findall(r"^  ([\w-]+(?:, [\w-]+)*)(?:  |$)", text, re.MULTILINE)
    printed = {name for cell in first_cells for name in cell.split(", ")} & names
    assert printed == {row["name"] for row in rows if row["about_problem"]}
    assert printed >= {*shown.split(), *(row["name"] for row in rows if row["about_optimum"])}
    assert names - printed >= set(hidden.split())
    assert f"--show-all shows {len(names - printed)} more rows" in text


@pytest.mark.parametrize("flags", ["--keep site", "--utility accuracy"])
def test_no_bound_is_said_to_speak_of_a_problem_that_the_papers_do_not_pose(flags):
    line = f"bounds {SEX_BY_JOB} --epsilon 0.05 {flags}"
    assert not any(row["about_optimum"] or row["about_problem"] for row in run_json(line)["bounds"])
    assert "No result of the papers is about this problem" in run(line).stdout


def test_no_bound_is_about_the_optimum_when_a_reverse_channel_raises_epsilon():
    Path("p.csv").write_text("275,225\n100,400\n")
    flags = "--criterion chi2 --epsilon 0.02 --method singular-vector --reverse-channel .9,.2,.1,.8"
    rows = run_json(f"bounds --matrix p.csv {flags}")["bounds"]
    assert "adversary-information" in {row["name"] for row in rows if row["about_problem"]}
    assert not any(row["about_optimum"] for row in rows)


def test_the_linear_program_reports_its_own_margin_as_the_gap():
    line = "design --matrix examples/joint.csv --criterion l1 --epsilon 0.005 -o m.json"
    best, method = run_json(line), run_json(f"{line} --method linear-program")
    assert 0 <= method["upper_bound_bits"] - best["information_bits"] < 0.01


def test_alpha_lift_of_infinite_order_is_max_lift():
    line = f"design {SEX_BY_JOB} --epsilon 0.1 -o m.json --criterion"
    assert run_json(f"{line} alpha-lift --alpha inf") == run_json(f"{line} max-lift")


def test_figures_writes_a_table_for_each_figure():
    figures = run_json("figures -o out/data")["figures"]
    assert {figure["file"].split("-")[0] for figure in figures} == {"chi2", "tradeoff", "alpha"}
    for figure in figures:
        rows = read_table(Path("out/data", figure["file"]))
        assert list(rows[0]) == figure["columns"]
        for column in figure["columns"]:
            assert len([float(row[column]) for row in rows if row[column]]) > 1, (figure, column)


def test_figures_needs_a_folder():
    Path("taken").write_text("")
    assert_refused("figures -o taken", "cannot make the folder 'taken'")
