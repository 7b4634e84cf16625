"""The studio's command, and what keeps its table on the machine."""

import json
import os
import signal
import socket
import stat
import subprocess
import time
from pathlib import Path

import pytest
from harness import STAFF
from leakbound._studio._folder import MOST_UPLOAD_BYTES, plain_name
from running_studio import COMMAND, running

PAGES = ["/", "/state", "/report.css", "/static/main.js", "/releases/0/output", "/releases/0"]
ACTIONS = ["/table", "/choices", "/release", "/later-rows", "/cancel", "/tables/0"]


@pytest.fixture(scope="module")
def released(tmp_path_factory, request):
    """A studio that has made one release."""
    table = request.config.rootpath / STAFF
    with running(tmp_path_factory.mktemp("guards") / "scratch", table) as studio:
        studio.choose(secret=["sex"], leave=["age", "site", "stayed"], purpose="publish")
        assert "result" in studio.post("/release")["orders"][0]
        yield studio


def statuses(studio, **options):
    return {
        *(studio.send("GET", path, **options)[0] for path in PAGES),
        *(studio.send("POST", path, "{}", **options)[0] for path in ACTIONS),
    }


def test_the_page_itself_is_let_in(released):
    for path in PAGES:
        status, _, headers = released.send("GET", path, headers={"Origin": None})
        assert status == 200
        assert headers["Cache-Control"] == "no-store"
        assert headers["Content-Security-Policy"].startswith("default-src 'none';")


@pytest.mark.parametrize("token", [None, "", "wrong", "é"])
def test_every_request_needs_the_token(released, token):
    assert statuses(released, token=token) == {403}


@pytest.mark.parametrize("host", ["other.invalid:{}", "localhost:{}", "127.0.0.1"])
def test_another_host_is_refused(released, host):
    assert statuses(released, headers={"Host": host.format(released.port)}) == {403}


@pytest.mark.parametrize("origin", ["http://other.invalid", "null", "http://127.0.0.1"])
def test_another_origin_is_refused(released, origin):
    assert statuses(released, headers={"Origin": origin}) == {403}


def test_a_change_must_say_its_origin(released):
    assert released.send("POST", "/cancel", headers={"Origin": None})[0] == 403


def test_it_listens_on_the_loopback_address_alone(released):
    lines = [line.split() for name in Path("/proc/net").glob("tcp*") for line in name.open()]
    listening = [line[1] for line in lines if line[3] == "0A"]
    own = [address for address in listening if address.endswith(f":{released.port:04X}")]
    assert own == [f"0100007F:{released.port:04X}"]


@pytest.mark.parametrize(
    "path", ["/static/../_desk.py", "/static/%2e%2e/_desk.py", "/releases/0/table", "/releases/1"]
)
def test_no_other_file_is_served(released, path):
    assert released.send("GET", path)[0] == 404


@pytest.mark.parametrize(
    "changes",
    [
        *(
            {choice: [{"name": name, "column": None, "value": STAFF}]}
            for choice in ["settings", "later_settings"]
            for name in ["table", "matrix", "costs", "key", "mechanism", "output"]
        ),
        {"ending": "/../other.csv"},
        {"epsilon": -1},
        {"epsilon": "0.1"},
        {"secret": "sex"},
        {"step": 5},
        {"unknown": 1},
        [],
    ],
    ids=str,
)
def test_a_choice_that_names_a_path_or_makes_no_sense_changes_nothing(released, changes):
    before = released.settled()
    assert released.send("POST", "/choices", json.dumps(changes))[0] == 400
    assert released.settled() == before


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(released):
    length = {"Content-Length": str(MOST_UPLOAD_BYTES + 1)}
    assert released.send("POST", "/table", headers=length, name="large.csv")[0] == 413
    assert [table["name"] for table in released.settled()["tables"]] == ["staff.csv"]


def test_the_same_choices_give_the_same_draw_and_others_need_confirming(released):
    drawn = released.send("GET", "/releases/0/output")[1]
    assert len(released.post("/release")["orders"]) == 1
    # Opening the file again does not forget the release.
    released.upload(STAFF)
    released.choose(epsilon=0.2)
    status, answer, _ = released.send("POST", "/release")
    assert status == 400
    assert b"released already" in answer
    assert released.send("GET", "/releases/0/output")[1] == drawn


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("../../up.csv", "up.csv"),
        ("C:\\data\\é 1.csv", "é 1.csv"),
        ("--help.csv", "help.csv"),
        ("~root", "root"),
        ("a\nb\0.csv", "a_b_.csv"),
        ("..", "table"),
        ("é" * 300 + ".csv", "é" * 78 + ".csv"),
    ],
    ids=range(7),
)
def test_an_upload_gets_a_plain_name(name, plain):
    assert plain_name(name) == plain


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_uploads_are_private_and_go_when_it_ends(tmp_path, ending):
    with running(tmp_path / "scratch") as studio:
        studio.post("/table", Path(STAFF).read_bytes(), name="../../staff.csv")
        assert "staff.csv" in [path.name for path in studio.files()]
        assert {stat.S_IMODE(path.stat().st_mode) for path in studio.scratch.rglob("*")} == {
            0o600,
            0o700,
        }
        (worker,) = studio.workers()
        studio.process.send_signal(ending)
        assert studio.process.wait() == 0
    assert list(studio.scratch.iterdir()) == []
    assert not Path(f"/proc/{worker}").exists()


def test_the_table_on_the_command_line_is_left_alone_and_no_new_column_of_it_is_released(tmp_path):
    table = Path("staff.csv")
    table.write_bytes(Path(STAFF).read_bytes())
    with running(tmp_path / "scratch", table) as studio:
        studio.choose(secret=["sex"], purpose="publish")
        edited = "".join(
            f"{line},{n % 2}\n" for n, line in enumerate(table.read_text().splitlines())
        )
        table.write_text(edited)
        (order,) = studio.post("/release")["orders"]
        assert "now has the column '0'" in order["refusal"][0]
        assert studio.send("GET", "/releases/0/output")[0] == 404
    assert table.read_text() == edited


def test_each_release_is_made_with_what_the_page_shows(tmp_path):
    later = Path("later.csv")
    later.write_text("".join(Path(STAFF).read_text().splitlines(keepends=True)[:40]))
    with running(tmp_path / "scratch", STAFF) as studio:
        left_out = ["age", "site", "job", "grade", "stayed"]
        studio.choose(secret=["sex"], leave=left_out, keep=["id"], brought_back=["id"])
        studio.choose(purpose="publish")
        (order,) = studio.post("/release")["orders"]
        assert "no column left to release" in order["refusal"][0]

        studio.choose(
            purpose="features", criterion="parity", target="age", keep=[], brought_back=[]
        )
        assert not studio.choose(leave=left_out[1:])["is_ready"]
        missing = {"name": "missing", "column": "age", "value": "unknown"}
        studio.choose(leave=[], settings=[missing], epsilon=0.3)
        first = studio.post("/release")["orders"][0]["result"]
        assert "--missing age=unknown" in first["command"]

        # Going back to the first choices shows the first mechanism again.
        studio.choose(epsilon=0.5)
        studio.post("/release-again")
        studio.choose(epsilon=0.3)
        shown, other, features = studio.upload(later, "/later-rows")["orders"]
        assert (shown["is_shown"], other["is_shown"]) == (True, False)
        assert first["files"]["output"] != other["result"]["files"]["output"]
        assert first["files"]["output"] in features["result"]["command"]
        assert studio.send("POST", "/later-rows", "{}", name=first["files"]["output"])[0] == 400

        # Rows that have features have been released, though they are now opened as a table.
        studio.upload(later)
        studio.choose(secret=["sex"], purpose="publish")
        assert b"released already" in studio.send("POST", "/release")[1]


def test_the_browser_gets_a_private_file_and_not_the_token(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > given.part && mv given.part given\n')
    browser.chmod(0o700)
    with running(tmp_path / "scratch", opens_browser=True, BROWSER=str(browser)) as studio:
        while not Path("given").exists():
            time.sleep(0.02)
        page = Path(Path("given").read_text().strip().removeprefix("file://"))
        assert studio.token not in str(page)
        assert studio.address in page.read_text()
        assert stat.S_IMODE(page.stat().st_mode) == 0o600


def test_what_cannot_start_gets_one_line():
    os.mkfifo("pipe")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for words, cause in [
            (["absent.csv"], "'absent.csv' does not exist"),
            (["pipe"], "save it as a file"),
            (["--port", "70000"], "from 0 to 65535"),
            (["--port", str(taken.getsockname()[1])], "already in use"),
        ]:
            ended = subprocess.run([*COMMAND, *words], capture_output=True, encoding="utf-8")
            assert (ended.returncode, ended.stdout) == (2, "")
            (line,) = ended.stderr.splitlines()
            assert cause in line
