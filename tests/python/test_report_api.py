"""leakbound.report and Mechanism.report."""

import hashlib
import os
import pickle
from pathlib import Path

import leakbound
import pandas as pd
import pytest
from harness import PROBLEM, STAFF, run
from pages import Page


@pytest.fixture
def mechanism():
    return leakbound.design(STAFF, secret="sex", useful="job", epsilon=0.1)


@pytest.mark.parametrize("public", [False, True])
def test_it_is_the_commands_page(public):
    run(f"design {PROBLEM} -o m.json")
    run(f"report {STAFF} --mechanism m.json -o native.html {'--public' * public}")
    report = leakbound.report(STAFF, mechanism="m.json", public=public, output="ours.html")
    assert (report.passes, report.public, report.output) == (True, public, "ours.html")
    assert Path("ours.html").read_bytes() == Path("native.html").read_bytes()
    assert os.stat("ours.html").st_mode == os.stat("native.html").st_mode
    assert pickle.loads(pickle.dumps(report)) == report


def test_objects_in_memory_have_checksums_that_say_what_they_are(mechanism):
    mechanism.report(pd.read_csv(STAFF), curve_points=0).save("frame.html")
    mechanism.report(curve_points=0).save("own.html")
    counts = pd.read_csv(STAFF).groupby(["sex", "job"]).size().rename("count")
    text = counts.to_csv(quoting=1, lineterminator="\n")
    for path in ("frame.html", "own.html"):
        certificate = Page(path).text("certificate")
        assert "not of a file" + hashlib.sha256(text.encode()).hexdigest() in certificate
        assert hashlib.sha256(mechanism.to_json().encode()).hexdigest() in certificate
        assert "The mechanism is in no file" in certificate
    assert "holds on the table that it was designed on" in Page("own.html").text("verdict")


def test_a_parquet_file_has_the_checksum_of_its_bytes(mechanism):
    pd.read_csv(STAFF).to_parquet("staff.parquet")
    report = mechanism.report("staff.parquet", curve_points=0)
    assert hashlib.sha256(Path("staff.parquet").read_bytes()).hexdigest() in report.html


def test_a_bound_that_fails_raises_nothing(mechanism):
    report = mechanism.report(pd.read_csv(STAFF).query("site == 'North'"))
    assert not report.passes
    assert str(report).startswith("The bound does not hold on this table.")


def test_design_and_release_write_reports():
    frame = pd.read_csv(STAFF)
    mechanism = leakbound.design(frame, secret="sex", useful="job", epsilon=0.1, report="r.html")
    assert mechanism["report_file"] == "r.html"
    assert "Proven optimal" in Page("r.html").text("cost")
    mechanism.release(frame, shuffle=True, report="r.html", public_report="p.html")
    assert "2,000 rows, not in the table's order" in Page("r.html").text("certificate")
    assert "Public form" in Page("p.html").source


def test_an_input_is_never_replaced(mechanism):
    before = Path(STAFF).read_bytes()
    with pytest.raises(leakbound.InputError, match="also an input"):
        mechanism.report(STAFF, output=f"./{STAFF}")
    mechanism.save("m.json")
    for path in (STAFF, "m.json"):
        with pytest.raises(leakbound.InputError, match="also an input"):
            leakbound.report(STAFF, mechanism="m.json", public=True).save(path)
    assert Path(STAFF).read_bytes() == before


def test_the_natural_calls_work_or_say_what_to_type(mechanism):
    frame = pd.read_csv(STAFF)
    expected = mechanism.report(frame, public=True)
    assert leakbound.report(frame, mechanism, public=True) == expected
    assert leakbound.report(mechanism, frame, public=True) == expected
    assert leakbound.report(mechanism, public=True) == mechanism.report(public=True)
    assert expected.cautions == []
    with pytest.raises(leakbound.InputError, match=r"leakbound\.design\(table"):
        leakbound.report(frame, secret="sex", useful="job", epsilon=0.1)
    with pytest.raises(leakbound.InputError, match=r"must end in \.html"):
        expected.save("r.pdf")
    assert not Path("r.pdf").exists()
