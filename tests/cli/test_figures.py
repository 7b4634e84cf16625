"""What the papers' figures show."""

import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import read_table, run_json

# P(Y) in Example 3, and in the two examples of IV-B.
FIRST, SECOND = [0.699, 0.112, 0.112, 0.077], [0.375, 0.45, 0.12, 0.055]
USEFUL_LAWS = {2: [0.5, 0.5], 3: FIRST, 4: FIRST, 5: SECOND, 6: SECOND}


def panels_of(name):
    """For each panel, the heights in pixels of each curve, by its name in the legend."""
    panels = []
    for panel in ElementTree.parse(f"out/{name}.svg").getroot().findall("{*}g/{*}g"):
        # A curve has the colour of its key.
        curves = {path.get("stroke"): path.get("d") for path in panel.findall("{*}path")}
        # Nothing reaches up into the panel before.
        assert not any("-" in path for path in curves.values())
        keys = [key for key in panel.findall("{*}g") if key.find("{*}path") is not None]
        panels.append(
            {
                key.findtext("{*}text"): [
                    float(y)
                    for y in re.findall(r" ([\d.]+)", curves[key.find("{*}path").get("stroke")])
                ]
                for key in keys
            }
        )
    return panels


def assert_titles_name_the_papers(figures):
    titles = [ElementTree.parse(f"out/{it['chart']}").findtext("{*}title") for it in figures]
    names = [title.split(". ")[0] for title in titles]
    assert len(set(names)) == len(names)
    assert {name for name in names if name.endswith("Figure 3")} == {
        "χ²-Private Data Disclosure, Figure 3",
        "Privacy-Utility Trade-off, Figure 3",
    }
    page = Path("out/figures.html").read_text(encoding="utf-8")
    assert all(f"<figcaption>{title}<" in page for title in titles)


def assert_shows_the_entropy_and_the_optimum(number, law):
    name = f"tradeoff-figure-{number}"
    entropy = -sum(p * math.log2(p) for p in law)
    for row in read_table(f"out/{name}.csv"):
        assert float(row["useful_entropy_bits"]) == pytest.approx(entropy)
    panels = panels_of(name)
    assert "H(Y), all there is to keep" in panels[0]
    best_name, best = next(iter(panels[-1].items()))
    assert best_name.startswith(("Optimum", "Best mechanism"))
    # No bound flattens it: it rises by over a quarter of the panel, which is 270 pixels high.
    assert best[0] - best[-1] > 270 / 4


def test_each_figure_is_named_and_shows_its_curves_apart():
    """One test, since the figures take seconds to compute."""
    assert_titles_name_the_papers(run_json("figures -o out")["figures"])
    for number, law in USEFUL_LAWS.items():
        assert_shows_the_entropy_and_the_optimum(number, law)
    orders = [f"α = {alpha}" for alpha in [1.5, 2, 10, 100, "∞"]]
    assert [list(panel) for panel in panels_of("alpha-watchdog-figure-1")] == [orders, orders]
