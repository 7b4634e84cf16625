"""What summaries, results and both reports say of each of the four readers."""

import random
from collections import Counter
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    read_table,
    run,
    run_json,
    write_rows,
    write_staff,
    write_table,
)
from pages import Page

PROVEN, MEASURED, NOT_GIVEN = "proven", "measured", "not given"
READERS = {
    "row": "a reader of one row",
    "file": "a reader of the whole file",
    "informed": "a reader who knows some true values",
    "repeated": "a reader of two releases",
}
SAFEST = "--as-values --draw exact --shuffle"
KEYED = "--key k.key --id id --save-mechanism m.json"
OUTPUTS = "-o out.csv --report r.html --public-report p.html --curve-points 0"
OWN_PROBLEM = "t.csv --secret sex --useful job --epsilon 0.1"
CONFIDENT = "--secret sex --useful job --epsilon 0.3 --confidence 0.95"
PLAIN = "This file equals the table without its secret"


@pytest.fixture
def key():
    run("key -o k.key")


def bounds(result):
    return tuple(result["readers"][reader]["bound"] for reader in READERS)


def reason(result, reader):
    return result["readers"][reader]["reason"]


def opening(reader, bound):
    return f"{'measured, not proven,' if bound == MEASURED else bound} for {READERS[reader]}"


def assert_summary_says(summary, expected):
    """Each reader has one line, and the four lines follow each other."""
    lines = summary.splitlines()
    (first,) = [number for number, line in enumerate(lines) if line.startswith("  Row ")]
    for line, reader, bound in zip(lines[first : first + 4], READERS, expected, strict=True):
        label, text = line.split(maxsplit=1)
        assert label == reader.capitalize()
        assert text.startswith(opening(reader, bound))


def assert_reports_say(expected, paths=("r.html", "p.html")):
    for path in paths:
        for reader, bound in zip(READERS, expected, strict=True):
            assert opening(reader, bound).capitalize() in Page(path).text("readers"), path


def assert_all_say(line, expected):
    """Runs a command for its summary and reports, and again for its result, which it returns."""
    assert_summary_says(run(line).stdout, expected)
    assert_reports_say(expected)
    result = run_json(line)
    assert bounds(result) == expected
    return result


def write_jobs(jobs):
    """`jobs` gives the sexes of the people in each job, as letters."""
    rows = [(f"j{number}", sex) for number, people in enumerate(jobs) for sex in people]
    random.Random(1).shuffle(rows)
    write_table("t.csv", [("id", "job", "sex"), *((n, *row) for n, row in enumerate(rows))])


def write_small_jobs():
    write_jobs(["M" * 6] * 10 + ["F" * 6] * 40)


def write_new_sample():
    staff = read_table(STAFF)
    sample = random.Random(3).choices(staff, k=len(staff))
    write_rows([{"sex": row["sex"], "job": row["job"]} for row in sample])


@pytest.mark.parametrize(
    ("flags", "for_file", "why"),
    [
        (SAFEST, PROVEN, "the mechanism and the counts"),
        ("--utility accuracy --keep-distribution --draw exact --shuffle", PROVEN, "the counts"),
        ("--method subset-merging --shuffle", PROVEN, "the counts"),
        ("--as-values --shuffle", MEASURED, "group sizes can show who went where"),
        ("--as-values --draw exact", PROVEN, "if the order of the rows says nothing"),
        ("--draw exact --shuffle", MEASURED, "could not be fixed"),
        ("--confidence 0.95 --shuffle", MEASURED, "the design saw these very rows"),
        (f"{SAFEST} --id id --publish-id", NOT_GIVEN, "published ids"),
    ],
)
def test_the_whole_file_is_proven_only_with_fixed_sizes(flags, for_file, why):
    expected = (PROVEN, for_file, NOT_GIVEN, NOT_GIVEN)
    result = assert_all_say(f"release {PROBLEM} {flags} {OUTPUTS}", expected)
    assert why in reason(result, "file")
    assert result["draw"] == ("exact" if "exact" in flags else "independent")
    assert f"Draws{result['draw']}" in Page("p.html").text("certificate")


def test_a_table_of_counts_needs_no_shuffle():
    run(f"count {STAFF} --columns sex,job -o t.csv")
    line = f"release {OWN_PROBLEM} --weight count --as-values --draw exact {OUTPUTS}"
    assert_all_say(line, (PROVEN, PROVEN, NOT_GIVEN, NOT_GIVEN))
    assert "Releasedjob, count" in Page("p.html").text("certificate")


def test_kept_columns_prove_the_bound_for_a_reader_who_knows_only_them():
    line = f"release {PROBLEM} --keep site {SAFEST} {OUTPUTS}"
    result = assert_all_say(line, (PROVEN, PROVEN, PROVEN, NOT_GIVEN))
    assert "only if all they know is site" in reason(result, "informed")
    for reader in ("row", "file"):
        assert "beyond what is shown by site" in reason(result, reader)


def test_a_bound_on_an_average_says_so():
    result = run_json(f"release {SEX_BY_JOB} --criterion mi --epsilon 0.02 {SAFEST} -o out.csv")
    for reader in ("row", "file"):
        assert "only on average" in reason(result, reader)


@pytest.mark.usefixtures("key")
def test_a_key_proves_the_bound_for_two_releases_until_it_meets_a_second_mechanism():
    line = f"release {PROBLEM} --shuffle {KEYED} {OUTPUTS}"
    assert_all_say(line, (PROVEN, MEASURED, NOT_GIVEN, PROVEN))
    Path("m.json").unlink()
    line = f"release {SEX_BY_JOB} --epsilon 0.2 --shuffle {KEYED} {OUTPUTS}"
    result = assert_all_say(line, (PROVEN, MEASURED, NOT_GIVEN, NOT_GIVEN))
    assert "an earlier release drew everyone differently" in reason(result, "repeated")


@pytest.mark.usefixtures("key")
def test_a_key_proves_nothing_when_one_file_already_gives_secrets_away():
    write_small_jobs()
    line = f"release {OWN_PROBLEM} --allow-small-values --shuffle {KEYED} {OUTPUTS}"
    assert_all_say(line, (PROVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN))


def test_a_confidence_proves_the_whole_file_of_new_rows_on_its_conditions():
    run(f"design {STAFF} {CONFIDENT} -o m.json")
    write_new_sample()
    line = f"release t.csv --mechanism m.json --shuffle {OUTPUTS}"
    result = assert_all_say(line, (PROVEN, PROVEN, NOT_GIVEN, NOT_GIVEN))
    assert "at 95% confidence, if its rows are new draws" in reason(result, "file")
    assert "lacks their counts" in reason(result, "file")


def test_the_table_of_the_design_less_one_row_is_not_taken_for_new_rows():
    run(f"design {STAFF} {CONFIDENT} -o m.json")
    write_rows(read_table(STAFF)[1:])
    result = run_json("release t.csv --mechanism m.json --shuffle -o out.csv")
    assert bounds(result) == (PROVEN, MEASURED, NOT_GIVEN, NOT_GIVEN)


@pytest.mark.usefixtures("key")
def test_each_proof_on_a_table_without_the_secret_rests_on_the_confidence():
    run(f"design {STAFF} --keep site {CONFIDENT} -o m.json")
    write_staff(["id", "site", "job"])
    result = run_json("release t.csv --mechanism m.json --key k.key --id id --shuffle -o out.csv")
    for reader in ("row", "informed", "repeated"):
        assert result["readers"][reader]["bound"] == PROVEN
        assert "95% confidence" in reason(result, reader)


@pytest.mark.parametrize(
    ("columns", "why"), [(["job"], "could not be checked"), (["sex", "job"], "does not hold")]
)
def test_nothing_is_given_when_the_bound_is_unchecked_or_fails(columns, why):
    run(f"design {PROBLEM} -o m.json")
    write_staff(columns, lambda row: (row["sex"], row["job"]) != ("Male", "Nurse"))
    line = f"release t.csv --mechanism m.json --accept-excess --shuffle {OUTPUTS}"
    result = assert_all_say(line, (NOT_GIVEN,) * 4)
    assert all(why in reason(result, reader) for reader in READERS)


def test_rows_with_unseen_values_are_outside_every_proof():
    run(f"design {PROBLEM} --method subset-merging -o m.json")
    write_staff(["sex", "job"], more=[["Male", "Pilot"]] * 20)
    line = f"release t.csv --mechanism m.json --unseen blank --shuffle {OUTPUTS}"
    result = assert_all_say(line, (PROVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN))
    assert "except for rows with unseen values" in reason(result, "row")


def test_the_public_report_withholds_a_reason_that_tells_of_the_people():
    write_rows(sorted(read_table(STAFF), key=lambda row: row["sex"]))
    line = f"release {OWN_PROBLEM} --as-values --draw exact {OUTPUTS}"
    assert_all_say(line, (PROVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN))
    assert "the order of the rows follows" in Page("r.html").text("readers")
    assert "the order of the rows follows" not in Page("p.html").source
    assert "the confidential form of this report says why" in Page("p.html").text("readers")


def test_a_mechanism_alone_is_proven_for_one_row():
    expected = (PROVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN)
    reports = OUTPUTS.replace("out.csv", "m.json")
    assert "how the rows are released" in reason(
        assert_all_say(f"design {PROBLEM} {reports}", expected), "file"
    )
    for line in (
        f"bounds {PROBLEM}",
        f"audit {STAFF} --mechanism m.json",
        f"report {STAFF} --mechanism m.json --curve-points 0 -o again.html",
    ):
        assert_summary_says(run(line).stdout, expected)
        assert bounds(run_json(line)) == expected


@pytest.mark.parametrize(
    ("bound", "status", "together"),
    [("", 0, MEASURED), ("--epsilon 5", 0, PROVEN), ("--epsilon 0.1", 1, NOT_GIVEN)],
)
def test_an_audit_of_two_mechanisms_judges_them_together(bound, status, together):
    run(f"design {PROBLEM} -o job.json")
    run(f"design {STAFF} --secret sex --useful grade --epsilon 0.1 -o grade.json")
    line = f"audit {STAFF} --mechanism job.json --mechanism grade.json {bound}"
    expected = (PROVEN, NOT_GIVEN, NOT_GIVEN, together)
    assert_summary_says(run(line, status=status).stdout, expected)
    assert bounds(run_json(line, status=status)) == expected


def test_an_audit_of_a_released_file_only_measures():
    run(f"release {PROBLEM} --as-values --draw exact -o out.csv")
    line = f"audit {STAFF} --secret sex --released out.csv --epsilon 0.1"
    expected = (MEASURED, MEASURED, NOT_GIVEN, NOT_GIVEN)
    assert_summary_says(run(line).stdout, expected)
    assert bounds(run_json(line)) == expected


@pytest.mark.parametrize(
    ("flags", "is_plain"),
    [
        (SAFEST, True),
        ("--as-values --shuffle", False),
        ("--as-values --draw exact", False),
        ("--utility accuracy --draw exact --shuffle", False),
        (f"{SAFEST} --keep site", False),
        (f"{SAFEST} --id id --publish-id", False),
    ],
)
def test_a_release_says_when_it_equals_the_table_without_its_secret(flags, is_plain):
    line = f"release {PROBLEM} {flags} {OUTPUTS}"
    assert (PLAIN in run(line).stdout) == is_plain
    for path in ("r.html", "p.html"):
        assert (PLAIN in Page(path).text("certificate")) == is_plain
    assert run_json(line)["equals_table_without_secret"] is is_plain
    if is_plain:
        jobs = [sorted(row["job"] for row in read_table(path)) for path in (STAFF, "out.csv")]
        assert jobs[0] == jobs[1]


def test_the_exposed_people_are_counted_even_when_they_are_few():
    write_staff(["sex", "job"], more=[["Male", "Pilot"]] * 7)
    line = f"release {OWN_PROBLEM} --shuffle {OUTPUTS}"
    assert "Exposed   7 of the design's 2,007 people" in run(line).stdout
    assert "7 of the design's 2,007 people" in Page("r.html").text("certificate")
    assert "2,007" not in Page("p.html").source
    assert run_json(line)["exposed_rows"] == 7
    assert run_json(f"design {OWN_PROBLEM} -o m.json")["exposed_rows"] == 7
    assert run_json("audit t.csv --mechanism m.json")["exposed_rows"] == 7


def test_probabilities_count_no_exposed_people():
    line = "design --matrix examples/joint.csv --epsilon 0.1 -o m.json"
    assert "Exposed   not known" in run(line).stdout
    assert run_json(line)["exposed_rows"] is None


def test_a_forced_release_says_how_many_unique_records_it_publishes_whole():
    write_jobs(["M" * 40 + "F" * 10, "M" * 10 + "F" * 40] + ["M", "F"] * 30)
    line = f"release {OWN_PROBLEM} --as-values --shuffle --allow-small-values {OUTPUTS}"
    held = Counter(row["job"] for row in read_table("t.csv"))

    def count_whole():
        return len({row["job"] for row in read_table("out.csv") if held[row["job"]] == 1})

    result = run_json(line)
    assert (result["unique_records"], result["republished_records"]) == (60, count_whole())
    assert bounds(result) == (PROVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN)

    summary = run(line).stdout
    sentence = f"{count_whole()} of the 60 records that only one person has are published whole"
    assert sentence in summary
    assert sentence in Page("r.html").text("verdict")
    assert "looks people up in the file can do far better" in Page("r.html").source
    assert "only one person has" not in Page("p.html").source


def test_the_public_report_does_not_vouch_for_the_counts_of_small_values():
    write_small_jobs()
    assert PLAIN in run(f"release {OWN_PROBLEM} {SAFEST} --allow-small-values {OUTPUTS}").stdout
    assert "300 of the design's 300 people (100%) are exposed" in Page("r.html").text("verdict")
    assert PLAIN not in Page("p.html").source


@pytest.mark.parametrize("repeats", [0, 5])
def test_repeated_ids_void_a_confidence(repeats):
    rows = read_table(STAFF)
    write_rows(rows + rows[:repeats])
    line = f"release t.csv {CONFIDENT} --id id --shuffle {OUTPUTS}"
    printed = run(line)
    assert ("The confidence assumes independent rows" in printed.stderr) == bool(repeats)
    for text in (printed.stdout, Page("r.html").source, Page("p.html").source):
        assert ("95% confidence" in text) == (not repeats)
    result = run_json(line)
    assert result["repeated_id_rows"] == repeats
    assert result["guarantee"] == ("table" if repeats else "population")
    assert bounds(result) == (PROVEN, NOT_GIVEN if repeats else MEASURED, NOT_GIVEN, NOT_GIVEN)


@pytest.mark.parametrize("flags", ["", "--survey-weight grade"])
def test_both_reports_state_the_assumption_on_the_largest_survey_weight(flags):
    run(f"release {STAFF} {CONFIDENT} {flags} {OUTPUTS}")
    for path in ("r.html", "p.html"):
        assert ("a larger survey weight" in Page(path).text("protection")) == bool(flags)


def test_the_public_report_names_every_released_column():
    run(f"release {PROBLEM} --keep site --id id --publish-id {OUTPUTS}")
    columns = ", ".join(read_table("out.csv")[0])
    assert columns == "id, site, group, job"
    assert f"Released{columns}" in Page("p.html").text("certificate")


@pytest.mark.parametrize(
    "line",
    [
        "inspect t.csv --secret sex",
        "inspect t.csv --secret sex --useful job",
        f"design {OWN_PROBLEM} -o new.json",
        f"release {OWN_PROBLEM} -o out.csv",
        "release t.csv --mechanism m.json -o out.csv",
        "audit t.csv --mechanism m.json",
    ],
)
def test_a_secret_with_one_value_gets_one_warning(line):
    run(f"design {PROBLEM} -o m.json")
    write_staff(["sex", "job"], lambda row: row["sex"] == "Male")
    assert run(line).stderr.count("has the same secret") == 1
    assert sum("has the same secret" in warning for warning in run_json(line)["warnings"]) == 1
