import math
import random
from collections import Counter
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    read_table,
    run,
    run_json,
    write_rows,
)

SAVED = "release t.csv --mechanism m.json -o out.csv"


def test_kept_columns_pass_through_and_nothing_else():
    result = run_json(f"release {PROBLEM} --keep site -o out.csv")
    assert result["left_out"] == ["id", "sex", "age", "grade", "stayed"]
    for true, released in zip(read_table(STAFF), read_table("out.csv"), strict=True):
        assert list(released) == ["site", "group", "job"]
        assert released["site"] == true["site"]
        assert true["job"] in released["job"].split("|")


def test_a_published_id_comes_first_with_a_warning():
    rows = [row | {"id": f'{row["id"]}, "the"\nname'} for row in read_table(STAFF)]
    write_rows(rows)
    line = "release t.csv --secret sex --useful job --epsilon 0.1 --id id --publish-id -o out.csv"
    result = run_json(line)
    assert "id" not in result["left_out"]
    (warning,) = result["warnings"]
    assert "'id' is published" in warning
    released = read_table("out.csv")
    assert list(released[0]) == ["id", "group", "job"]
    assert [row["id"] for row in released] == [row["id"] for row in rows]

    write_rows(sorted(rows, key=lambda row: row["sex"]))
    assert "not what the ids say" in run(f"{line} --shuffle").stderr


@pytest.mark.parametrize("more", ["", "--shuffle"])
def test_an_id_alone_is_checked_for_repeats_and_not_written(more):
    rows = read_table(STAFF)
    write_rows([row | {"id": rows[number // 2]["id"]} for number, row in enumerate(rows)])
    result = run_json(
        f"release t.csv --secret sex --useful job --epsilon 0.1 --id id -o out.csv {more}"
    )
    assert result["repeated_id_rows"] == 1000
    assert list(read_table("out.csv")[0]) == ["group", "job"]
    assert "P0" not in Path("out.csv").read_text()


@pytest.mark.parametrize(
    ("cell", "runs"),
    [(cell, True) for cell in ("=1+1", "@SUM(A1)", "+cmd", "-2+3")]
    + [(cell, False) for cell in ("-5", "+1.5e-3", "--", "a=b", "-")],
)
@pytest.mark.parametrize("column", ["job", "site", "id"])
def test_a_cell_that_a_spreadsheet_would_run_gets_a_warning(cell, runs, column):
    rows = read_table(STAFF)
    write_rows([row | {column: cell} if row[column] == rows[0][column] else row for row in rows])
    line = "release t.csv --secret sex --useful job --keep site --epsilon 0.1 --as-values"
    result = run(f"{line} --id id --publish-id --allow-small-values -o out.csv")
    assert ("as formulas" in result.stderr) == runs
    assert cell in {row[column] for row in read_table("out.csv")}


def test_a_shuffle_keeps_the_rows_and_loses_their_order():
    run("key -o k")
    run(f"design {PROBLEM} -o m.json")
    write_rows(sorted(read_table(STAFF), key=lambda row: row["job"]))
    orders = []
    for flag in ("", "--shuffle", "--shuffle"):
        run(f"{SAVED} --key k --id id {flag}")
        orders.append([row["group"] for row in read_table("out.csv")])
    assert Counter(orders[0]) == Counter(orders[1]) == Counter(orders[2])
    for other in orders[:2]:
        assert sum(a == b for a, b in zip(other, orders[2], strict=True)) < 500


def test_sorting_by_a_kept_column_gives_nothing_away():
    write_rows(sorted(read_table(STAFF), key=lambda row: row["job"]))
    line = "release t.csv --secret sex --useful site --epsilon 0.1 -o out.csv"
    assert "sex" in run_json(line)["grouped_by"]
    assert run_json(f"{line} --keep job")["grouped_by"] == []


@pytest.mark.parametrize("keep", ["", "--keep site"])
def test_the_realised_leakage_is_that_of_the_file(keep):
    result = run_json(f"release {PROBLEM} {keep} -o out.csv")
    rows = [
        (released.get("site"), released["group"], true["sex"])
        for true, released in zip(read_table(STAFF), read_table("out.csv"), strict=True)
    ]
    cells, groups = Counter(rows), Counter(row[:2] for row in rows)
    strata, secrets = Counter(row[0] for row in rows), Counter(row[::2] for row in rows)
    lift = max(n / groups[k, u] * strata[k] / secrets[k, s] for (k, u, s), n in cells.items())
    realised = result["realised"]
    assert realised["leakage"]["max-lift"] == pytest.approx(math.log(lift))
    assert realised["groups"] == len(groups)
    assert realised["smallest_group_rows"] == min(groups.values())


@pytest.mark.parametrize("policy", ["blank", "random"])
def test_unseen_values_stop_a_release_unless_a_policy_covers_them(policy):
    run(f"design {PROBLEM} -o m.json")
    rows = read_table(STAFF)
    rows.insert(10, rows[0] | {"job": "Astronaut"})
    write_rows(rows)
    assert_refused(SAVED, "line 12", "'Astronaut' in column 'job'", "--unseen")
    shown = run(f"{SAVED} --unseen {policy}")
    assert "1 row outside the guarantee" in shown.stdout
    assert "does not cover 1 of the 2001 rows" in shown.stderr
    assert "Astronaut" not in Path("out.csv").read_text()
    released = read_table("out.csv")
    assert len(released) == 2001
    assert (released[10]["group"] == "") == (policy == "blank")
    result = run_json(f"{SAVED} --unseen {policy}")
    assert (result["unseen_rows"], result["holds"]) == (1, True)


def test_weighted_l1_is_refused_before_the_table_is_read():
    problem = "--secret sex --useful job --criterion weighted-l1 --epsilon 0.01 -o out.csv"
    assert_refused(f"release absent.csv {problem}", "weighted-l1", "--allow-revealing")
    shown = run(f"release {STAFF} {problem} --allow-revealing --save-mechanism m.json")
    assert "SECRET AWAY" in shown.stderr
    assert_refused(f"release {STAFF} --mechanism m.json -o out.csv", "--allow-revealing")


def test_a_table_without_the_target_does_not_report_on_it():
    run(f"design {PROBLEM} --target stayed -o m.json")
    write_rows([{"sex": row["sex"], "job": row["job"]} for row in read_table(STAFF)])
    result = run_json(SAVED)
    assert (result["holds"], result["target"], result["lacking"]) == (True, [], ["stayed"])
    assert "lacks the target" in run(SAVED).stdout


def rare_table(rare, times=1):
    """200 rows, `rare` of which hold a value of their own, all `times` over."""
    jobs = [f"rare{i}" for i in range(rare)] + ["a", "b"] * 100
    rows = [{"job": job} for job in jobs[:200]] * times
    random.Random(1).shuffle(rows)
    return [row | {"sex": "f"} for row in rows]


def test_small_values_are_refused_above_five_percent_of_the_rows():
    line = "release t.csv --secret sex --useful job --epsilon 0.1 -o out.csv"
    write_rows(rare_table(11))
    assert_refused(f"{line} --save-mechanism m.json", "fewer than 5", "--allow-small-values")
    assert run(f"{line} --allow-small-values").stderr.count("fewer than 5") == 1
    write_rows(rare_table(10))
    assert run(line).stderr.count("fewer than 5") == 1


def test_a_value_is_small_only_if_neither_table_shows_more_holders():
    design = "design d.csv --secret sex --useful job --epsilon 0.1 -o m.json"
    write_rows(rare_table(0), "d.csv")
    run(design)
    write_rows([{"sex": "f", "job": "a"}])
    (warning,) = run_json(SAVED)["warnings"]
    assert "has the same secret" in warning

    write_rows(rare_table(20), "d.csv")
    run(design)
    assert_refused(SAVED, "--allow-small-values")
    write_rows(rare_table(20, times=5))
    assert run_json(SAVED)["warnings"] == [warning]


def staff_with_years():
    rows = [row | {"age": 20 + number * 7 % 45} for number, row in enumerate(read_table(STAFF))]
    write_rows(rows, "d.csv")
    return rows


def test_the_coding_is_applied_to_rows_and_to_counts():
    rows = staff_with_years()
    run("design d.csv --secret sex --useful job --keep age --bins age=40 --epsilon 0.1 -o m.json")
    run("release d.csv --mechanism m.json -o rows.csv")
    run("count d.csv --columns sex,job,age -o t.csv")
    run(f"{SAVED} --weight count")
    bins = Counter(row["age"] for row in read_table("rows.csv"))
    assert sorted(bins.values()) == sorted(Counter(row["age"] < 40 for row in rows).values())
    for row in read_table("out.csv"):
        bins[row["age"]] -= int(row["count"])
    assert set(bins.values()) == {0}

    write_rows([{"job": "Nurse", "age": "30"}, {"job": "Nurse", "age": "30.0"}])
    assert run_json(SAVED)["rows"] == 2
    write_rows([{"job": "Nurse", "age": "forty"}, {"job": "Nurse", "age": "150"}])
    assert_refused(SAVED, "line 2", "'forty'", "--unseen")
    assert run_json(f"{SAVED} --unseen blank")["unseen_rows"] == 1
    assert "forty" not in Path("out.csv").read_text()


def test_a_secret_that_fits_no_bin_does_not_show_in_the_output():
    rows = staff_with_years()
    run("design d.csv --secret age --useful job --bins age=40 --epsilon 0.1 -o m.json")
    write_rows([rows[0] | {"age": "forty"}, *rows])
    assert run_json(f"{SAVED} --unseen blank")["unseen_rows"] == 1
    assert rows[0]["job"] in read_table("out.csv")[0]["job"].split("|")


def test_a_population_guarantee_is_refused_only_beyond_sampling_noise():
    run(f"design {SEX_BY_JOB} --epsilon 0.5 --confidence 0.95 -o m.json")
    rows = read_table(STAFF)
    write_rows(rows[:12])
    assert run_json(SAVED)["holds"] is False
    assert "by chance" in run(SAVED).stdout
    write_rows([row | {"sex": "Male" if row["job"] == "Nurse" else "Female"} for row in rows])
    assert_refused(SAVED, "beyond sampling noise", "--confidence", "--accept-excess", status=1)
