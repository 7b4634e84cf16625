"""Does the studio's two jobs in headless Chromium, from a file to its downloads."""

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import leakbound
import pandas as pd
import pytest
from harness import STAFF
from headless import chromium
from pages import HOSTILE
from playwright.sync_api import expect
from running_studio import running
from wide_tables import SURVEY

# Only a test that is about to fail waits for so long.
PATIENCE_MILLISECONDS = 120_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def studio(tmp_path):
    with running(tmp_path / "scratch") as started:
        yield started


@pytest.fixture
def page(browser, studio):
    """The studio's page. Afterwards, fails on any error, dialog, or request to anywhere else."""
    opened = browser.new_page()
    opened.set_default_timeout(PATIENCE_MILLISECONDS)
    faults, requests = [], []
    opened.on("console", lambda message: faults.append(message.text))
    opened.on("pageerror", lambda error: faults.append(str(error)))
    opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    opened.on("request", lambda request: requests.append(request.url))
    opened.goto(studio.address)
    yield opened
    opened.close()
    # Chromium logs each request that the studio refuses, and the page shows why.
    assert [fault for fault in faults if "status of 400" not in fault] == []
    assert all(url.startswith(studio.origin + "/") and studio.token in url for url in requests)


def read(path):
    reader = pd.read_excel if str(path).endswith(".xlsx") else pd.read_csv
    engine = {"engine": "calamine"} if reader is pd.read_excel else {}
    return reader(path, dtype=str, keep_default_na=False, **engine)


def write(frame, path):
    (frame.to_excel if path.endswith(".xlsx") else frame.to_csv)(path, index=False)
    return path


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def go_on(page, heading):
    button(page, "Continue").click()
    expect(page.get_by_role("heading", name=heading, exact=True)).to_be_focused()


def role(page, column, label):
    return page.get_by_role("radiogroup", name=column, exact=True).get_by_label(label)


def open_and_mark(page, table, secret="sex"):
    page.locator("#file").set_input_files(table)
    mark(page, secret)


def mark(page, secret="sex"):
    go_on(page, "Mark the secret")
    page.get_by_label("The column that must not be learned").select_option(label=secret)
    button(page, "Mark as secret").click()


def choose_publishing(page):
    go_on(page, "Say what it is for")
    page.get_by_label("Publish this table").check()


def choose_features(page, target):
    go_on(page, "Say what it is for")
    page.get_by_label("Features for rows that come later").check()
    page.get_by_label("The target to predict").select_option(label=target)


def skip_to(step, page, studio, **choices):
    """Makes choices without the page, and so without the previews of the steps between."""
    studio.choose(step=step, **choices)
    page.reload()
    expect(page.locator(f"#step-{step}")).to_be_visible()


def download_all(page, part, folder):
    """Saves a release's files: its output, two reports and command. Checks how each is marked."""
    items = page.locator(f"{part} .downloads li")
    expect(items).to_have_count(4)
    paths = []
    for item in items.all():
        with page.expect_download() as download:
            item.get_by_role("link").click()
        name = download.value.suggested_filename
        assert name == item.get_by_role("link").text_content()
        assert (".confidential." in name) == (item.locator(".badge").count() == 1)
        paths.append(Path(folder, name))
        download.value.save_as(paths[-1])
    assert [".confidential." in path.name for path in paths[1:]] == [True, False, True]
    return paths


def run_script(path):
    """Runs a downloaded command in a shell, beside the table."""
    define = 'python=$1; leakbound() { "$python" -m leakbound "$@"; }; . "./$2"'
    ended = subprocess.run(
        ["bash", "-c", define, "bash", sys.executable, path], capture_output=True
    )
    assert ended.returncode == 0, ended.stderr


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_publishing_a_table(page, studio, ending):
    table = write(pd.read_csv(SURVEY).head(400), "survey" + ending)
    page.locator("#file").set_input_files(table)
    expect(page.get_by_role("heading", name="400 rows and 12 columns")).to_be_visible()
    expect(page.get_by_role("row", name="started")).to_contain_text("dates")
    mark(page)
    expect(page.locator("#ranking tbody th")).to_contain_text(["job", "region"])
    for column in ["id", "comment"]:
        expect(role(page, column, "Leave out")).to_be_checked()
    role(page, "union", "Keep").check()
    role(page, "started", "Leave out").check()
    choose_publishing(page)
    page.get_by_label("Move ε along the curve").press("ArrowRight")
    expect(page.locator("#epsilon")).to_have_value("0.2")
    expect(page.locator("#curve circle")).to_have_count(6)
    expect(page.locator("#meaning")).to_contain_text("among people whose kept cells are")
    expect(page.locator("#meaning")).to_contain_text("Nothing bounds what the kept cells reveal")
    expect(page.locator("#meaning")).to_contain_text("This trial is no guarantee")
    expect(page.locator(".pairs tbody tr")).to_have_count(6)
    expect(page.locator(".distributions figure")).to_have_count(8)
    # The trials have left no release.
    assert sorted(path.suffix for path in studio.files()) == sorted([ending, ".sample"])

    page.reload()
    expect(page.locator("#epsilon")).to_have_value("0.2")
    go_on(page, "Release")
    page.get_by_label("Write the rows in a random order").uncheck()
    button(page, "Release the table").click()
    output, report, public, script = download_all(page, "#release-made", "saved")

    true, released = read(table), read(output)
    assert output.name == "survey-released" + ending
    assert list(released) == [c for c in true if c not in ("id", "sex", "started", "comment")]
    assert all(sorted(released[name]) == sorted(true[name]) for name in released)
    assert released["union"].equals(true["union"])
    assert not released["job"].equals(true["job"])
    assert hashlib.sha256(output.read_bytes()).hexdigest() in report.read_text()
    assert "lift at most 0.2: certified" in report.read_text()
    assert "Nothing was overridden." in public.read_text()
    assert "leakbound release" not in public.read_text()
    run_script(script)
    assert list(read(output.name)) == list(released)
    if ending != ".csv":
        return

    page.reload()
    assert download_all(page, "#release-made", "again")[0].read_bytes() == output.read_bytes()
    page.get_by_text("Read the confidential report here").click()
    expect(page.frame_locator("iframe").get_by_role("heading", name="Sign-off")).to_be_visible()


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_features_for_later_rows(page, studio, ending):
    survey = pd.read_csv(SURVEY)
    table = write(survey.head(1200), "survey" + ending)
    later = write(survey.tail(400).drop(columns=["sex", "pay"]), "later" + ending)
    open_and_mark(page, table)
    choose_features(page, "pay")
    page.locator("#epsilon").fill("0.3")
    page.locator("#epsilon").press("Enter")
    expect(page.locator("#curve")).to_contain_text("Estimated, and not certified")
    expect(page.locator("#meaning")).to_contain_text("of what the columns tell about pay")
    expect(page.locator("#meaning")).to_contain_text("These estimates are no guarantee")
    assert sorted(path.suffix for path in studio.files()) == sorted([ending, ".sample"])
    go_on(page, "Release")
    button(page, "Learn and certify").click()
    saved, report, _, script = download_all(page, "#release-made", "saved")

    mechanism = leakbound.load(saved)
    assert saved.name == "survey-mechanism.confidential.json"
    assert (mechanism.secret, mechanism.target, mechanism.confidence) == (["sex"], ["pay"], 0.95)
    assert (mechanism.criterion.name, mechanism.criterion.epsilon) == ("parity", 0.3)
    assert "Nothing was overridden." in report.read_text()
    run_script(script)
    assert leakbound.load(saved.name) == mechanism

    page.get_by_label("A table of later rows").set_input_files(later)
    output, _, _, script = download_all(page, "#features-made", "saved")
    features = read(output)
    assert (list(features), len(features)) == (["group", "score"], 400)
    assert (
        features["score"].astype(float).corr(survey["pay"].tail(400).reset_index(drop=True)) > 0.3
    )
    run_script(script)
    assert len(read(output.name)) == 400
    if ending != ".csv":
        return

    page.get_by_label("Write the features in a random order").check()
    page.get_by_label("A table of later rows").set_input_files(later)
    expect(page.locator("#later-refusal")).to_contain_text("have been released already")
    expect(page.locator("#features-made article")).to_have_count(1)
    button(page, "Draw them again…").click()
    button(page, "Override, and record it").click()
    expect(page.get_by_role("link", name="later-features-2.csv")).to_be_visible()
    expect(page.locator("#features-made")).to_contain_text("These rows were released before")


def test_each_refusal_stands_beside_its_cause_and_offers_its_way_out(page):
    staff = pd.read_csv(STAFF)[["sex", "job"]].sort_values("sex").reset_index(drop=True)
    staff.loc[0, "job"] = staff.loc[0, "job"].upper()
    with pd.ExcelWriter("staff.xlsx") as workbook:
        staff.head().to_excel(workbook, sheet_name="Old", index=False)
        staff.to_excel(workbook, sheet_name="New", index=False)
    page.locator("#file").set_input_files("staff.xlsx")
    expect(page.locator("#reading").get_by_role("alert")).to_contain_text("has 2 sheets")
    expect(button(page, "Continue")).to_be_disabled()
    button(page, "Set sheet…").click()
    page.get_by_role("textbox", name="Value").fill("New")
    button(page, "Use it").click()
    expect(page.locator("#reading")).to_contain_text("differs only in case")
    button(page, "Use spellings: merge").click()
    expect(button(page, "Remove spellings: merge")).to_be_visible()
    mark(page)
    choose_publishing(page)

    page.get_by_label("measured by").select_option("mi")
    button(page, "Use criterion: lift").click()
    expect(page.get_by_label("measured by")).to_have_value("lift")
    page.get_by_label("measured by").select_option("alpha-lift")
    page.get_by_label("of order α").fill("3")
    page.get_by_label("of order α").press("Enter")
    expect(page.locator("#meaning")).to_contain_text("swap their released values")
    button(page, "Bin or pool values…").click()
    page.get_by_role("combobox", name="Setting").select_option(label="pool below")
    page.get_by_role("textbox", name="Value").fill("2")
    button(page, "Use it").click()
    expect(page.locator("#coding")).to_contain_text("pool below: 2")
    go_on(page, "Release")
    page.get_by_label("Write the rows in a random order").uncheck()
    button(page, "Release the table").click()
    expect(page.locator("#release-refusal")).to_contain_text("sorted or bunched by 'sex'")
    expect(page.get_by_role("link")).to_have_count(0)
    button(page, "Write the rows in a random order").click()
    expect(page.get_by_label("Write the rows in a random order")).to_be_checked()
    button(page, "Release the table").click()
    output, _, _, script = download_all(page, "#release-made", "saved")
    assert sorted(read(output)["job"]) == sorted(read(STAFF)["job"])
    assert all(
        part in script.read_text() for part in ["--sheet New", "--pool-below 2", "--alpha 3"]
    )

    # A file that is no table takes nothing away.
    page.get_by_role("button", name="1 Table").click()
    Path("empty.csv").touch()
    page.locator("#file").set_input_files("empty.csv")
    expect(page.locator("#reading").get_by_role("alert")).to_contain_text("'empty.csv' is empty")
    button(page, "Go back to staff.xlsx").click()
    page.get_by_role("button", name="4 Release").click()
    expect(page.get_by_role("link", name=output.name)).to_be_visible()


def test_an_override_is_asked_about_and_recorded(page, studio):
    open_and_mark(page, write(pd.read_csv(SURVEY).head(300), "survey.csv"))
    role(page, "id", "Release").click()
    expect(page.get_by_role("dialog")).to_contain_text("id is left out since it looks like an id")
    page.keyboard.press("Enter")
    expect(role(page, "id", "Leave out")).to_be_checked()
    role(page, "id", "Release").click()
    button(page, "Override, and record it").click()
    expect(page.locator("#tally")).to_contain_text("10 columns to release")
    skip_to(4, page, studio, purpose="publish")
    studio.choose(epsilon=0.5)
    button(page, "Release the table").click()
    expect(page.locator("#alert")).to_contain_text("changed in another window")
    expect(page.locator("#request")).to_contain_text("lift at most 0.5")
    button(page, "Release the table").click()
    output, report, public, _ = download_all(page, "#release-made", "first")
    assert "id" in read(output)
    for text in (report.read_text(), public.read_text()):
        assert re.search("The column .*id.* was chosen, though leakbound had left it out", text)
    assert report.read_text().index("overrode") < report.read_text().index("<h2>Sign-off")

    page.locator("#ending").select_option(".parquet")
    button(page, "Release the table").click()
    button(page, "Override, and record it").click()
    expect(page.locator("#earlier article")).to_have_count(1)
    output, report, _, _ = download_all(page, "#release-made", "second")
    assert output.name == "survey-released-2.parquet"
    assert len(pd.read_parquet(output)) == 300
    assert "This is release 2 of this table" in report.read_text()


def test_a_batch_that_breaks_the_bound_needs_an_override(page, studio):
    survey = pd.read_csv(SURVEY)
    studio.upload(SURVEY)
    bins = {"name": "bins", "column": "age", "value": "40"}
    learning = {"purpose": "features", "target": "pay", "criterion": "parity", "epsilon": 0.3}
    skip_to(4, page, studio, secret=["sex"], settings=[bins], **learning)
    expect(page.locator("#request")).to_contain_text("bins (age): 40")
    button(page, "Learn and certify").click()
    button(page, "Do without bins (age): 40").click()
    expect(page.locator("#request")).not_to_contain_text("bins")
    button(page, "Learn and certify").click()
    expect(page.locator("#later")).to_be_visible()
    later = survey.assign(sex=(survey["pay"] > 30_000).map({True: "Male", False: "Female"}))
    page.get_by_label("A table of later rows").set_input_files(write(later, "later.csv"))
    page.locator("#later-refusal").get_by_role("button", name="Use accept excess").click()
    expect(page.locator("#features-made article")).to_have_count(0)
    button(page, "Override, and record it").click()
    _, report, _, script = download_all(page, "#features-made", "saved")
    assert "The setting accept-excess was used." in report.read_text()
    assert "--accept-excess" in script.read_text()

    page.get_by_label("A table of later rows").set_input_files(write(later[1:], "next.csv"))
    expect(page.locator("#later-refusal").get_by_role("alert")).to_be_visible()
    expect(page.locator("#features-made article")).to_have_count(1)


def test_work_shows_progress_and_can_be_cancelled(page, studio):
    page.locator("#file").set_input_files(write(pd.read_csv(STAFF)[["sex", "job"]], "staff.csv"))
    expect(button(page, "Continue")).to_be_enabled()

    def hold_the_work():
        """The next task then lasts until it is cancelled, however fast the machine is."""
        studio.settled()
        (worker,) = studio.workers()
        os.kill(worker, signal.SIGSTOP)
        return worker

    worker = hold_the_work()
    mark(page)
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.locator("#stage")).to_have_text("The work was cancelled.")
    assert worker not in studio.workers()
    button(page, "Go on").click()
    expect(button(page, "Continue")).to_be_enabled()
    skip_to(4, page, studio, purpose="publish")

    hold_the_work()
    button(page, "Release the table").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.reload()
    page.locator("#ending").select_option(".xlsx")
    expect(page.locator("#alert")).to_contain_text("A release is being made")
    expect(page.locator("#ending")).to_have_value(".csv")
    button(page, "Cancel").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    assert studio.settled()["orders"] == []
    button(page, "Release the table").click()
    expect(page.get_by_role("link", name="staff-released.csv")).to_be_visible()


def test_it_works_from_the_keyboard(page):
    def tab_to(control):
        expect(control).to_be_enabled()
        for _ in range(40):
            if control.evaluate("control => control === document.activeElement"):
                return
            page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    def press(control, key):
        tab_to(control)
        page.keyboard.press(key)

    def continue_to(heading):
        press(button(page, "Continue"), "Enter")
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_focused()

    with page.expect_file_chooser() as chooser:
        press(page.locator("#file"), "Space")
    chooser.value.set_files(write(pd.read_csv(STAFF)[["sex", "job", "grade"]], "staff.csv"))
    continue_to("Mark the secret")
    press(page.locator("#secret"), "ArrowDown")
    press(button(page, "Mark as secret"), "Enter")
    press(role(page, "grade", "Release"), "ArrowLeft")
    expect(page.locator("#tally")).to_contain_text("1 column to release, 0 to keep and 1 to leave")
    expect(role(page, "grade", "Leave out")).to_be_focused()
    continue_to("Say what it is for")
    press(page.get_by_label("Publish this table"), "Space")
    expect(page.locator("#slider")).to_be_visible()
    press(page.locator("#slider"), "ArrowLeft")
    expect(page.locator("#epsilon")).to_have_value("0.05")
    continue_to("Release")
    press(button(page, "Release the table"), "Enter")
    with page.expect_download() as download:
        press(page.get_by_role("link", name="staff-released.csv"), "Enter")
    assert list(read(download.value.path())) == ["job"]


def test_names_and_cells_stay_text_in_every_step_and_in_the_command(page):
    staff = pd.read_csv(STAFF)
    jobs = {job: HOSTILE[number % 3] for number, job in enumerate(staff["job"].unique())}
    secret, useful, target = "<b>sex</b>", HOSTILE[1], "$(touch run) 'a', <h1>"
    columns = {
        secret: staff["sex"].map({"Male": HOSTILE[0], "Female": HOSTILE[2]}),
        useful: staff["job"].map(jobs),
        target: staff["grade"],
    }
    table = write(pd.DataFrame(columns), "a'<img src=x> $(touch run).csv")

    def assert_shows(part, text):
        expect(page.locator(part)).to_contain_text(text)
        assert page.locator("body img, body script").count() == 0
        assert page.locator("h1").count() == 4

    page.locator("#file").set_input_files(table)
    assert_shows("#columns", HOSTILE[0])
    mark(page, secret)
    assert_shows("#ranking", useful)
    choose_publishing(page)
    assert_shows(".distributions", HOSTILE[2])
    go_on(page, "Release")
    button(page, "Release the table").click()
    assert_shows("#release-made", useful)
    output, report, _, script = download_all(page, "#release-made", "saved")
    assert set(read(output)[useful]) == set(HOSTILE[:3])
    assert "<img" not in report.read_text()
    run_script(script)

    button(page, "Back").click()
    page.get_by_label("Features for rows that come later").check()
    page.get_by_label("The target to predict").select_option(label=target)
    assert_shows("#curve", secret)
    go_on(page, "Release")
    button(page, "Learn and certify").click()
    button(page, "Override, and record it").click()
    expect(page.locator("#later")).to_be_visible()
    _, report, _, script = download_all(page, "#release-made", "saved")
    assert "<img" not in report.read_text()
    run_script(script)
    assert not Path("run").exists()


def test_a_table_of_119_columns_fits_the_page_and_can_be_searched(page):
    survey = pd.read_csv(SURVEY).head(200)
    answers = {
        f"q{number}": survey["level"].sample(frac=1, random_state=number).to_numpy()
        for number in range(118)
    }
    open_and_mark(page, write(pd.DataFrame({"sex": survey["sex"], **answers}), "wide.csv"))
    expect(page.locator("#ranking tbody tr")).to_have_count(118)
    page.get_by_label("Find a column").fill("q11")
    expect(page.locator("#ranking tbody tr")).to_have_count(9)
    button(page, "Leave out those shown").click()
    expect(page.locator("#tally")).to_contain_text("109 columns to release")
    choose_publishing(page)
    expect(page.locator(".distributions figure")).to_have_count(109)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
