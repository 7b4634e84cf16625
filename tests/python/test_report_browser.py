"""Opens reports in headless Chromium."""

from pathlib import Path

import leakbound
import pytest
from harness import PROBLEM, run, write_table
from headless import chromium
from pages import HOSTILE, write_random_table

PHONE, DESKTOP = 375, 1100

# For each chart that is shown: its name, the size of its text, and the text that is cut off or that
# lies over other text.
CHARTS = """svgs => svgs.map(svg => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll('text')];
  const boxes = texts.map(text => text.getBoundingClientRect());
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right &&
                         a.top + 3 < b.bottom && b.top + 3 < a.bottom;
  const is_spoilt = box => box.left < frame.left - 2 || box.right > frame.right + 2 ||
                           box.bottom > frame.bottom + 2 || boxes.some(other => meet(box, other));
  return {
    name: svg.getAttribute('aria-label'),
    rows: svg.closest('figure').querySelectorAll('tbody tr').length,
    pixels: parseFloat(getComputedStyle(svg).fontSize) * frame.width / svg.viewBox.baseVal.width,
    spoilt: texts.filter((_, i) => is_spoilt(boxes[i])).map(text => text.textContent),
  };
})"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def show(browser):
    """Opens a file. Afterwards, fails on any message, dialog, or request for anything else."""
    page = browser.new_page()
    events, opened = [], []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: events.append(request.url))

    def open_file(path):
        opened.append(Path(path).resolve().as_uri())
        page.goto(opened[-1])
        return page

    yield open_file
    page.close()
    assert events == opened


def assert_legible(page, charts):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for width in (PHONE, DESKTOP):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        shown = page.locator("svg:visible").evaluate_all(CHARTS)
        assert len(shown) == charts
        for chart in shown:
            assert chart["name"]
            assert chart["rows"] > 0
            assert chart["pixels"] >= 12
            assert chart["spoilt"] == [], (width, chart["name"])


def test_both_forms_show_their_content(show):
    reports = "--report r.html --public-report p.html"
    run(f"release {PROBLEM} -o out.csv --save-mechanism m.json {reports}")
    page = show("r.html")
    assert page.locator("h1").inner_text() == "The bound holds on this table."
    assert page.locator("header").inner_text().endswith("CONFIDENTIAL")
    for text in ("This release", "Nurse", "Female", "With no data"):
        assert page.locator("svg:visible text", has_text=text).first.is_visible()
    assert page.locator("#command").inner_text().endswith("staff.csv --mechanism m.json")
    numbers = page.locator("#beliefs table").first
    assert not numbers.is_visible()
    page.emulate_media(media="print")
    assert numbers.evaluate("table => table.checkVisibility()")
    page.emulate_media(media="screen")
    assert_legible(page, charts=4)

    page = show("p.html")
    assert page.locator("h1").inner_text() == "The bound holds on this table."
    assert_legible(page, charts=1)


def test_thousands_of_values_stay_legible(show):
    write_random_table("t.csv", ["a", "b"], [f"value number {n}" for n in range(2500)], rows=12000)
    line = "design t.csv --secret s --useful y,k --epsilon 0.1 -o m.json"
    run(f"{line} --report r.html --curve-points 3")
    assert Path("r.html").stat().st_size < 100_000
    assert_legible(show("r.html"), charts=6)


def test_hostile_labels_stay_text(show):
    rows = [[s, y, k] for s in HOSTILE for y in HOSTILE for k in HOSTILE[:2]]
    rows += [[s, s, HOSTILE[0]] for s in HOSTILE]
    secret, useful, kept = "<b>s" + "S" * 300, "<script>alert(3)</script>", "</title><i>"
    write_table("<img src=x>.csv", [[secret, useful, kept], *rows])
    flags = "--epsilon 0.1 --effort 0.05 -o m.json --report r.html --public-report p.html"
    columns = ["--secret", secret, "--useful", useful, "--keep", kept]
    run(f"design '<img src=x>.csv' {flags} --curve-points 3 --exact-text", *columns)
    for path, charts in [("p.html", 1), ("r.html", 5)]:
        page = show(path)
        assert page.locator("script, img, i").count() == 0
        assert page.locator("h1").count() == 1
        assert useful in page.locator("#protection").inner_text()
        assert_legible(page, charts)
    cells = page.locator("#flows tbody th").all_inner_texts()
    assert {*HOSTILE[:3], HOSTILE[4], r"bell\x07 and \u202edesrever\u200f."} < set(cells)


def test_the_policy_stops_a_script_that_was_put_in_afterwards(browser):
    run(f"design {PROBLEM} -o m.json --public-report p.html")
    path = Path("p.html").resolve()
    path.write_text(path.read_text().replace("<main>", "<script>window.ran = 1</script><main>"))
    with browser.new_page() as page:
        page.goto(path.as_uri())
        assert page.evaluate("window.ran") is None


def test_a_notebook_shows_the_report_and_keeps_its_own_style(show):
    report = leakbound.design(
        "examples/staff.csv", secret="sex", useful="job", epsilon=0.1
    ).report()
    own = "<!DOCTYPE html><meta charset='utf-8'><h1>Notebook</h1>"
    style = "getComputedStyle(document.querySelector('h1')).font"
    Path("plain.html").write_text(own)
    Path("notebook.html").write_text(own + report._repr_html_(), encoding="utf-8")
    before = show("plain.html").evaluate(style)
    page = show("notebook.html")
    assert page.evaluate(style) == before
    assert page.frame_locator("iframe").locator("h1").inner_text() == report.verdict


def test_the_papers_figures_are_legible(show):
    written = leakbound.figures("figures")
    assert_legible(show(Path("figures", written.page)), len(written.figures))
