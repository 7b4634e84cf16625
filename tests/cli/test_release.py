import math
import os
from collections import Counter
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    STAFF,
    assert_refused,
    coin_mechanism,
    joint_with_output,
    read_json,
    read_table,
    run,
    run_json,
    write_json,
    write_staff,
    write_table,
)


def test_one_step_writes_the_mechanisms_columns_and_nothing_else():
    result = run_json(f"release {PROBLEM} -o out.csv --save-mechanism m.json --codebook c.csv")
    assert result["rows"] == 2000
    assert result["left_out"] == ["id", "sex", "age", "site", "grade", "stayed"]
    assert sorted(os.listdir()) == ["c.csv", "examples", "m.json", "out.csv"]

    designed = run_json(f"design {PROBLEM} -o designed.json")
    assert Path("m.json").read_bytes() == Path("designed.json").read_bytes()
    # A release knows more than a design of what its readers will see.
    del designed["output"], designed["readers"]
    assert {name: result[name] for name in designed} == designed

    for true, released in zip(read_table(STAFF), read_table("out.csv"), strict=True):
        assert list(released) == ["group", "job"]
        assert true["job"] in released["job"].split("|")


def test_the_summary_names_what_is_left_out_and_what_is_private():
    text = run(f"release {PROBLEM} -o out.csv --save-mechanism m.json --codebook c.csv").stdout
    assert "Released 2,000 rows to 'out.csv'" in text
    assert "id, sex, age, site, grade, stayed" in text
    assert "Keep the mechanism file and the codebook private" in text
    assert "private" not in run(f"release {PROBLEM} -o out.csv").stdout


def test_the_codebook_is_the_chance_of_each_true_value():
    run(f"release {PROBLEM} -o out.csv --save-mechanism m.json --codebook c.csv")
    joint = joint_with_output(STAFF, read_json("m.json"), "job")
    expected = {
        (output[0], job): float(number / jobs.total())
        for output, jobs in joint.items()
        for job, number in jobs.items()
    }
    written = {(row["group"], row["job"]): float(row["probability"]) for row in read_table("c.csv")}
    assert written == expected
    assert {Path(name).stat().st_mode & 0o777 for name in ("c.csv", "m.json")} == {0o600}


def test_counts_are_released_as_counts():
    run(f"count {STAFF} --columns sex,job -o counts.csv")
    line = "release counts.csv --secret sex --useful job --epsilon 0.1 -o out.csv"
    assert_refused(line, "give --weight count")
    run(f"{line} --weight count")
    assert sum(int(row["count"]) for row in read_table("out.csv")) == 2000


@pytest.mark.parametrize(
    "line",
    [
        "inspect counts.csv --secret sex",
        "inspect counts.csv --secret sex --useful job",
        "count counts.csv --columns sex -o out.csv",
        "design counts.csv --secret sex --useful job --epsilon 0.1 -o m.json",
        "release counts.csv --secret sex --useful job --epsilon 0.1 -o o.csv --allow-small-values",
    ],
)
def test_a_table_of_counts_read_as_rows_gets_a_warning(line):
    run(f"count {STAFF} --columns sex,job -o counts.csv")
    assert "give --weight count" in run_json(line)["warnings"][0]
    assert run_json(f"{line} --weight count")["warnings"] == []


@pytest.mark.parametrize(("order", "told"), [("sex", "sex"), ("site sex", "sex"), ("job", "job")])
def test_an_order_that_gives_rows_away_gets_a_warning(order, told):
    assert run_json(f"release {PROBLEM} -o out.csv --save-mechanism m.json")["warnings"] == []
    rows = sorted(read_table(STAFF), key=lambda row: [row[name] for name in order.split()])
    write_table("t.csv", [rows[0].keys(), *(row.values() for row in rows)])
    (warning,) = run_json("release t.csv --mechanism m.json -o out.csv")["warnings"]
    assert "the order of the rows follows" in warning
    assert f"'{told}'" in warning
    assert "--shuffle" in warning
    assert run_json("release t.csv --mechanism m.json --shuffle -o out.csv")["warnings"] == []


def test_a_table_without_the_secret_is_released_with_a_warning():
    run(f"design {PROBLEM} -o m.json")
    write_staff(["job", "site"])
    line = "release t.csv --mechanism m.json -o out.csv"
    shown = run(line)
    assert "could not be checked" in shown.stdout
    assert "could not be checked" in shown.stderr
    result = run_json(line)
    assert (result["checked_on_table"], result["holds"]) == (False, None)


def test_a_table_that_exceeds_the_bound_needs_an_explicit_flag():
    run(f"release {PROBLEM} -o out.csv --save-mechanism m.json --codebook c.csv")
    write_staff(["sex", "job"], lambda row: row["site"] == "North")
    line = "release t.csv --mechanism m.json -o out.csv --codebook new.csv"
    assert_refused(line, "does not hold", "--accept-excess", status=1)

    shown = run(f"{line} --accept-excess")
    assert "DOES NOT HOLD" in shown.stdout
    assert "The bound is for" not in shown.stdout
    assert "does not hold" in shown.stderr
    assert run_json(f"{line} --accept-excess")["holds"] is False
    assert "designed on other counts" in run("audit t.csv --mechanism m.json", status=1).stdout


def tighten_epsilon(mechanism):
    mechanism["criterion"]["epsilon"] = 0.099


def give_away_a_job(mechanism):
    mechanism["outputs"].append(["extra", "Engineer"])
    row = next(row for row in mechanism["kernel"] if row["input"] == ["Engineer"])
    row["outputs"].append(len(mechanism["outputs"]) - 1)
    row["weights"][0] -= 1
    row["weights"].append(1)


@pytest.mark.parametrize("edit", [tighten_epsilon, give_away_a_job])
def test_an_edited_file_fails_its_audit_and_is_never_applied(edit):
    run(f"design {PROBLEM} -o m.json")
    mechanism = read_json("m.json")
    edit(mechanism)
    write_json("m.json", mechanism)

    result = run_json(f"audit {STAFF} --mechanism m.json", status=1)
    assert not result["holds"]
    assert result["failing_outputs"] > 0
    assert "does not hold" in run(f"audit {STAFF} --mechanism m.json", status=1).stdout
    write_staff(["job"])
    line = "release t.csv --mechanism m.json -o out.csv --accept-excess"
    assert_refused(line, "'m.json' cannot be certified", status=1)


def test_a_file_without_counts_is_certified_on_the_table():
    write_json("m.json", coin_mechanism())
    write_table("t.csv", [["s", "y"], *[[0, "a"], [1, "b"]] * 5000])
    audit = run_json("audit t.csv --mechanism m.json")
    assert audit["leakage"]["lift"] == pytest.approx(math.log(2), abs=1e-15)
    assert audit["unchanged"] == 0.75

    run("release t.csv --mechanism m.json -o out.csv --save-mechanism certified.json")
    kept = Counter(
        a["y"] == b["y"] for a, b in zip(read_table("t.csv"), read_table("out.csv"), strict=True)
    )
    assert abs(kept[True] - 7500) < 350  # Eight standard deviations.

    Path("bare.csv").write_text("y\na\n")
    assert_refused("release bare.csv --mechanism m.json -o out.csv", "lacks the secret column 's'")
    run("release bare.csv --mechanism certified.json -o out.csv")
    write_json("m.json", coin_mechanism(epsilon=0.69))
    assert_refused("release t.csv --mechanism m.json -o out.csv", "on this table", status=1)


def test_a_table_without_the_target_can_still_be_audited():
    write_json("m.json", coin_mechanism() | {"target": ["t"]})
    Path("t.csv").write_text("s,y\n0,a\n1,b\n")
    result = run_json("audit t.csv --mechanism m.json")
    assert (result["holds"], result["target"]) == (True, [])
    assert "lacks the target" in result["warnings"][0]


def test_the_summary_stays_out_of_a_release_sent_to_standard_output():
    result = run(f"release {PROBLEM} -o /dev/stdout")
    assert len(result.stdout.splitlines()) == 2001
    assert "Released 2,000 rows" in result.stderr
    for flags in ("--json", "--codebook /dev/stdout"):
        assert_refused(f"release {PROBLEM} -o /dev/stdout {flags}", "can take only one file")


def test_a_link_is_written_through():
    Path("m.json").symlink_to("examples/real.json")
    run(f"release {PROBLEM} -o out.csv --save-mechanism m.json")
    assert Path("m.json").is_symlink()
    assert read_json("examples/real.json")["secret"] == ["sex"]
