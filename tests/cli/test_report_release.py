"""The report of a release, and the public form."""

import os
import re
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    STAFF,
    assert_refused,
    read_table,
    run,
    run_json,
    write_staff,
    write_table,
)
from pages import Page, write_random_table

BOTH = "--report r.html --public-report p.html --curve-points 0"
APPLY = f"release t.csv --mechanism m.json -o out.csv {BOTH}"


def verdicts():
    return [Page(path).text("verdict") for path in ("r.html", "p.html")]


def test_a_release_without_a_saved_mechanism_says_so():
    result = run(f"release {PROBLEM} -o out.csv {BOTH}")
    assert "'r.html' (confidential)" in result.stdout
    page = Page("r.html")
    assert "No mechanism was saved" in page.text("certificate")
    assert "2,000 rows, in the table's order" in page.text("certificate")
    assert "This release keeps it" in page.text("protection")
    umask = os.umask(0)
    os.umask(umask)
    assert os.stat("p.html").st_mode & 0o777 == 0o666 & ~umask


def test_a_key_never_appears():
    key = Path("hush-hush.key")
    run(f"key -o {key}")
    keyed = f"--key {key} --id id --publish-id --shuffle -o out.csv {BOTH}"
    run(f"release {PROBLEM} --save-mechanism first.json {keyed}")
    run(f"release {STAFF} --secret sex --useful job --epsilon 0.2 --save-mechanism m.json {keyed}")
    for page in (Page("r.html"), Page("p.html")):
        assert "hush" not in page.source
        assert key.read_bytes().hex() not in page.source
        assert "The id column id is published" in page.text("verdict")
        assert "order of the rows." not in page.text("protection")
    assert "The key of this release" in Page("r.html").text("verdict")


def test_an_excess_is_refused_with_its_report_or_accepted_in_plain_words():
    run(f"design {PROBLEM} -o m.json")
    write_staff(["sex", "job"], lambda row: row["site"] == "North")
    assert_refused(APPLY, "does not hold", status=1)
    run(f"{APPLY} --accept-excess")
    for verdict in verdicts():
        assert verdict.startswith("The bound does not hold on this table.")
        assert "The excess was accepted" in verdict


def test_an_excess_within_noise_is_not_called_a_bound_that_holds():
    write_random_table("t.csv", ["a", "b"], list("pqr"), rows=5000)
    run("design t.csv --secret s --useful y --epsilon 0.15 --confidence 0.9 -o m.json")
    rows = [["a", "p"], ["b", "q"], ["b", "r"]] * 2
    write_table("t.csv", [["s", "y"], *rows])
    result = run_json(APPLY)
    assert (result["holds"], result["within_sampling_noise"]) == (False, True)
    for verdict in verdicts():
        assert verdict.startswith("The bound is exceeded on this table, within sampling noise.")


def test_unseen_rows_and_a_missing_secret_limit_the_verdict():
    run(f"design {PROBLEM} -o m.json")
    write_staff(["sex", "job"], more=[["Male", "Astronaut"]])
    run(f"{APPLY} --unseen blank")
    assert all("holds on the rows that it covers" in verdict for verdict in verdicts())
    assert "leave out 1 of the 2,001 released rows" in verdicts()[0]
    assert "Astronaut" not in Page("p.html").source
    write_staff(["job"])
    run(APPLY)
    for verdict in verdicts():
        assert verdict.startswith("The bound could not be checked on the released table.")
    assert Page("r.html").text("command") == "leakbound audit TABLE --mechanism m.json"


@pytest.mark.parametrize(
    ("flags", "stranger", "unskipped_status"),
    [
        ("--secret sex --confidence 0.9", ["Other", "5", "Nurse"], 1),
        ("--secret grade --bins grade=4", ["Male", "refused", "Nurse"], 2),
        ("--secret sex --target grade --bins grade=4", ["Male", "refused", "Nurse"], 2),
    ],
)
def test_release_report_and_audit_leave_out_the_same_rows(flags, stranger, unskipped_status):
    run(f"design {STAFF} --useful job {flags} --epsilon 0.4 --effort 0.1 -o m.json")
    write_staff(["sex", "grade", "job"], more=[stranger] * 40)
    released = run_json(f"{APPLY} --unseen blank")
    assert (released["holds"], released["unseen_rows"]) == (True, 40)
    assert all("holds on the rows that it covers" in verdict for verdict in verdicts())

    audited = run_json(Page("r.html").text("command").removeprefix("leakbound "))
    assert (audited["leakage"], audited["unseen_rows"]) == (released["leakage"], 40)
    assert run_json("report t.csv --mechanism m.json --skip-unseen --public -o p.html")["passes"]
    run("audit t.csv --mechanism m.json", status=unskipped_status)

    write_table("t.csv", [["sex", "grade", "job"], stranger, stranger])
    assert_refused("audit t.csv --mechanism m.json --skip-unseen", "Design again")


@pytest.mark.parametrize(
    "flags",
    [
        "--epsilon 0.1",
        "--epsilon 0.1 --keep k --access observed",
        "--epsilon 0.1 --utility accuracy",
        "--epsilon 0.01 --criterion weighted-l1 --effort 0.1",
    ],
)
def test_the_public_form_is_the_same_for_tables_with_nothing_in_common(flags):
    """So no label, count, chance, path or checksum can be in its text or in its geometry."""
    pages = []
    for seed, name in enumerate(["first", "second"]):
        secrets = [f"{name}-secret-{n}" for n in range(2 + seed)]
        values = [f"{name}-value-{n}" for n in range(4 + seed)]
        write_random_table(f"{name}.csv", secrets, values, rows=700 + 900 * seed, seed=seed)
        run(f"design {name}.csv --secret s --useful y {flags} -o {name}.json")
        run(f"report {name}.csv --mechanism {name}.json --public -o p.html")
        source, steps = re.subn(r"at least \d*[05]% of", "KEPT", Page("p.html").source)
        assert steps == 1
        pages.append(source)
    assert pages[0] == pages[1]


def test_the_public_form_hides_the_digits_of_an_epsilon_that_was_searched_for():
    run(f"design {PROBLEM.replace('0.1', '0.123456')} -o m.json --public-report p.html")
    page = Page("p.html")
    assert "lift at most 0.124" in page.text("certificate")
    assert "0.1234" not in page.source


def tone(path):
    return Page(path).root.find(".//*[@id='verdict']").get("class")


def test_the_public_form_is_green_only_when_the_full_form_is():
    run(f"design {PROBLEM} -o m.json {BOTH}")
    assert tone("r.html") == tone("p.html") == "verdict good"

    rows = [[row["sex"], row["job"], row["sex"][0]] for row in read_table(STAFF)]
    write_table("titled.csv", [["sex", "job", "title"], *rows])
    write_table("men.csv", [["sex", "job", "title"], *(row for row in rows if row[0] == "Male")])
    write_table("sorted.csv", [["sex", "job", "title"], *sorted(rows)])
    run(f"count {STAFF} --columns sex,job -o counts.csv")
    problem = "--secret sex --useful job --epsilon 0.1"
    withheld = set()
    for line, caution in [
        (f"design counts.csv {problem} -o n.json", "these figures are wrong"),
        (f"design titled.csv {problem} --keep title -o n.json", "GIVE THE SECRET AWAY"),
        ("release men.csv --mechanism m.json -o out.csv", "the same secret"),
        ("release sorted.csv --mechanism m.json -o out.csv", "order of the rows follows"),
    ]:
        run(f"{line} {BOTH}")
        full, public = verdicts()
        assert tone("r.html") == tone("p.html") == "verdict wary"
        assert public.startswith("The bound holds on this table. But see the cautions.")
        assert caution in full
        assert (caution in public) == ("counts.csv" in line)
        withheld.add(public[public.index("The confidential form") :])
    assert len(withheld) == 1

    line = "report men.csv --mechanism m.json -o r.html"
    assert "CAUTION: Every row has the same secret" in run(f"{line} --curve-points 0").stdout
    assert run_json(f"{line} --public")["cautions"] == list(withheld)
