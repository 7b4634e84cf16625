"""The curve command."""

import html
import random
import re
import signal
import subprocess
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import (
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    read_json,
    read_table,
    run,
    run_json,
    words,
    write_table,
)

CURVE = f"curve {SEX_BY_JOB}"


def write_hard_table():
    """Too large for any point to be proven, or to end soon."""
    generator = random.Random(1)
    rows = [[s, y, generator.randint(1, 500)] for s in range(12) for y in range(90)]
    write_table("hard.csv", [["s", "y", "n"], *rows])
    return "hard.csv --secret s --useful y --weight n"


def test_each_printed_epsilon_gives_its_point_as_a_design():
    found = run_json(CURVE)
    points = found["points"]
    assert len(points) == 20
    assert points[0]["epsilon"] == 0
    assert all(a["information_bits"] <= b["information_bits"] for a, b in pairwise(points))
    lines = [line.split() for line in run(CURVE).stdout.splitlines() if line.endswith("optimal")]
    assert [float(line[0]) for line in lines] == [point["epsilon"] for point in points]
    for line, point in list(zip(lines, points, strict=True))[::6]:
        design = run_json(f"design {SEX_BY_JOB} --epsilon {line[0]} -o m.json")
        for field in ["information_bits", "upper_bound_bits"]:
            assert point[field] == pytest.approx(design[field], abs=1e-6)


def test_it_ends_where_the_true_values_pass():
    found = run_json(f"{CURVE} --criterion l1 --points 3")
    raw = run_json(f"inspect {SEX_BY_JOB}")
    assert raw["leakage"]["l1"] < found["raw_epsilon"] < 1.01 * raw["leakage"]["l1"]
    assert found["points"][-1]["epsilon"] == found["raw_epsilon"]
    assert found["points"][-1]["information_bits"] == pytest.approx(raw["useful_bits"])


def test_the_epsilons_can_be_chosen():
    def epsilons(flags):
        return [point["epsilon"] for point in run_json(f"{CURVE} {flags}")["points"]]

    assert epsilons("--epsilons 0.3,0.1") == [0.1, 0.3]
    assert epsilons("--max-epsilon 0.5 --points 2 --epsilon 0.123") == [0, 0.123, 0.5]


def test_each_ending_gives_its_format():
    found = run_json(f"{CURVE} --points 4 -o c.csv -o c.SVG -o c.html")
    assert found["files"] == ["c.csv", "c.SVG", "c.html"]
    for row, point in zip(read_table("c.csv"), found["points"], strict=True):
        for field in ["epsilon", "information_bits", "upper_bound_bits"]:
            assert float(row[field]) == point[field]
    assert ElementTree.parse("c.SVG").getroot().tag == "{http://www.w3.org/2000/svg}svg"
    assert "<svg" in Path("c.html").read_text()
    assert run(f"{CURVE} --points 4 -o -").stdout == Path("c.csv").read_text()


def test_the_files_that_disclose_the_table_are_private():
    Path("c.csv").touch(0o644)
    printed = run(f"{CURVE} --points 3 -o c.csv -o c.html -o c.svg").stdout
    assert "P(S|y)" in printed
    Path("usual").touch()
    modes = [Path(name).stat().st_mode & 0o777 for name in ["c.csv", "c.html", "c.svg", "usual"]]
    assert modes[:3] == [0o600, 0o600, modes[3]]


def test_the_page_says_what_the_terminal_says():
    line = f"{CURVE} --access observed --keep site --points 3"
    printed = run(f"{line} -o c.html").stdout
    page = html.unescape(Path("c.html").read_text())
    notes = [each[2:] for each in printed.splitlines() if each.startswith("- ")]
    assert notes == run_json(line)["notes"]
    for caveat in ["read the secret", "adds to site", "one epsilon only"]:
        assert any(caveat in note for note in notes)
    chances = re.findall(r"[\d.]+% to [\d.]+%", printed)
    assert chances
    assert all(text in page for text in [*notes, *chances])


def test_the_title_names_the_target():
    run(f"{CURVE} --target site --points 2 -o c.svg")
    assert "tell about site" in ElementTree.parse("c.svg").getroot().findtext("{*}title")


def test_a_far_off_bound_leaves_the_chart():
    line = f"{CURVE} --criterion l1 --points 6 --show-bounds -o c.svg"
    found = run_json(line)
    raw = found["raw_information_bits"]
    assert max(bits or 0 for each in found["overlays"] for bits in each["bits"]) > 1.5 * raw
    chart = ElementTree.parse("c.svg").getroot()
    ticks = [text for text in chart.findall(".//{*}text") if text.get("text-anchor") == "end"]
    assert raw <= max(float(tick.text) for tick in ticks) < 1.3 * raw
    top = min(float(tick.get("y")) for tick in ticks)
    lines = "".join(path.get("d") for path in chart.findall(".//{*}path"))
    assert min(float(y) for y in re.findall(r"L[\d.]+ (-?[\d.]+)", lines)) > top - 8


def test_a_name_from_the_table_stays_text():
    name = "<script>\x1b[2J"
    write_table("t.csv", [["s", name], ["a", 1], ["a", 1], ["a", 2], ["b", 1], ["b", 2], ["b", 2]])
    result = run("curve t.csv --secret s --points 3 -o c.html -o c.svg --useful", name)
    assert "\x1b" not in result.stdout
    assert "<script" not in Path("c.html").read_text() + Path("c.svg").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("curve absent.csv --secret s --useful y -o c.png", "must end in .csv, .svg or .html"),
        (f"{CURVE} -o {STAFF}", "would overwrite"),
        (f"{CURVE} -o c.csv -o c.csv", "would overwrite"),
        (f"{CURVE} --points 1", "from 2 to 1000"),
        (f"{CURVE} --epsilons 0.1,x", "--epsilons"),
        (f"{CURVE} --epsilons 0.1 --points 4", "--points"),
        (f"{CURVE} --save-mechanism m.json", "needs --epsilon"),
        (f"{CURVE} --methods", "did you mean --show-methods?"),
        (f"{CURVE} --method frl", "observed"),
    ],
)
def test_refusals(line, message):
    assert_refused(line, message)


def test_the_saved_mechanism_is_the_marked_point():
    problem = f"{write_hard_table()} --effort 0.005 --epsilons 0.05,0.1,0.2"
    plain = run_json(f"curve {problem} --threads 1")
    assert run_json(f"curve {problem} --threads 2") == plain
    marked = run_json(f"curve {problem} --epsilon 0.1 --save-mechanism m.json")
    for point, other in zip(marked["points"], plain["points"], strict=True):
        assert point["information_bits"] == pytest.approx(other["information_bits"], abs=1e-9)
    assert marked["points"][1]["status"] == "feasible"
    audit = run_json("audit hard.csv --weight n --mechanism m.json")
    assert audit["holds"]
    assert read_json("m.json")["criterion"]["epsilon"] <= 0.1
    assert audit["information_bits"] == marked["points"][1]["information_bits"]


def test_accuracy_shows_the_loss_and_where_no_mechanism_exists():
    write_table("t.csv", [["s", "y", "n"], ["a", 1, 6], ["a", 2, 4], ["b", 1, 4], ["b", 2, 6]])
    write_table("costs.csv", [["from", "to", "cost"], [1, 1, 0]])
    line = "curve t.csv --weight n --secret s --useful y --utility accuracy --points 3"
    points = run_json(line)["points"]
    assert [points[0]["loss"], points[2]["unchanged"]] == pytest.approx([0.5, 1])
    assert all(point["loss_lower_bound"] <= point["loss"] for point in points)
    stuck = run_json(f"{line} --costs costs.csv")["points"]
    assert [point["status"] for point in stuck] == ["none", "none", "optimal"]
    assert stuck[0]["information_bits"] is None
    assert "there is no mechanism" in run(f"{line} --costs costs.csv -o c.svg").stdout


def test_overlays_are_what_design_and_bounds_give():
    problem = "--matrix examples/joint.csv --criterion l1"
    line = f"curve {problem} --epsilons 0.02,0.05 --show-methods --show-bounds"
    overlays = {overlay["name"]: overlay for overlay in run_json(line)["overlays"]}
    method = run_json(f"design {problem} --epsilon 0.05 --method linear-program -o m.json")
    assert overlays["linear-program"]["bits"][1] == method["information_bits"]
    assert overlays["frl"]["bits"] == [None, None]
    assert overlays["frl"]["reason"] in run(line).stdout
    rows = run_json(f"bounds {problem} --epsilon 0.05")["bounds"]
    expected = {row["name"]: row["value"] for row in rows if row["about_optimum"]}
    shown = {name: o["bits"][1] for name, o in overlays.items() if o["kind"] != "method"}
    assert expected
    assert {name: bits for name, bits in shown.items() if bits is not None} == expected


def test_a_method_past_its_range_keeps_its_last_mechanism_and_says_why():
    write_table("t.csv", [["s", "y", "n"], ["a", 1, 6], ["a", 2, 1], ["b", 1, 4], ["b", 2, 2]])
    line = "curve t.csv --weight n --secret s --useful y --criterion chi2 --method singular-vector"
    found = run_json(f"{line} --epsilons 0.05,3")
    first, last = found["points"]
    assert last["information_bits"] == first["information_bits"] > 0
    assert last["status"] == "feasible"
    assert "At epsilon 3: method singular-vector needs" in " ".join(found["notes"])


def test_a_time_limit_gives_the_points_reached():
    found = run_json(f"curve {write_hard_table()} --time-limit 0")
    assert found["cut_short"]
    assert [point["status"] for point in found["points"]] == ["feasible"]
    assert "reached 1 of 20 points" in " ".join(found["notes"])


def test_ctrl_c_writes_the_points_reached():
    line = words(f"curve {write_hard_table()} --effort 1000 -o c.csv")
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            assert "point 1 of 20" in child.stderr.readline()
            child.send_signal(signal.SIGINT)
            assert "cut short" in child.communicate(timeout=300)[0]
        finally:
            child.kill()
    assert child.returncode == 0
    assert len(read_table("c.csv")) == 1


def test_figures_are_drawn_too():
    found = run_json("figures -o out")
    page = Path("out", found["page"]).read_text()
    for figure in found["figures"]:
        chart = ElementTree.parse(Path("out", figure["chart"])).getroot()
        assert chart.findall(".//{*}path")
        assert figure["title"] in page


def test_a_method_that_does_not_apply_names_the_kept_value_whole():
    rows = "".join(f"{s},{y},special needs\n" for s, y in ["a1", "a1", "a2", "b1", "b2", "b2"])
    Path("t.csv").write_text("s,y,k\n" + rows)
    curve = run_json("curve t.csv --secret s --useful y --keep k --points 2 --show-methods")
    reasons = {overlay["name"]: overlay.get("reason") for overlay in curve["overlays"]}
    assert reasons["singular-vector"] == (
        "where 'k' is 'special needs': method singular-vector needs criterion chi2, not lift"
    )
