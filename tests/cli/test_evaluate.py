import random

import pytest
from harness import assert_refused, read_table, run, run_json, write_rows
from learned import USEFUL, auc_of, write_people
from wide_tables import SURVEY

EVALUATE = "evaluate t.csv --released out.csv --secret sex"


def write_release(rows, names=USEFUL):
    write_rows([{name: row[name] for name in names.split(",")} for row in rows], "out.csv")


def test_dropping_the_secret_is_found_to_hide_nothing():
    rows = write_people()
    write_release(rows)
    found = run_json(f"{EVALUATE} --target label")
    best = auc_of(
        [
            (row["job"] in ("Clerk", "Builder", "Engineer"))
            + (row["hours"] == 41) * 2
            - (row["hours"] == 30) * 2
            for row in rows
        ],
        [row["sex"] == "m" for row in rows],
    )
    assert found["linked_auc"] == found["raw_auc"] == pytest.approx(best, abs=0.02)
    assert found["target_auc"] == found["raw_target_auc"] > 0.93
    assert (found["unchanged"], found["margin_error"], found["pair_error"], found["verbatim"]) == (
        1,
        0,
        0,
        1,
    )
    low, high = found["intervals"]["linked_auc"]
    assert low < found["linked_auc"] < high < low + 0.04
    assert "a floor, and no proof" in run(EVALUATE).stdout


def test_a_shuffled_file_is_flagged_and_a_lookup_still_finds_its_people():
    rows = write_people()
    write_release(random.Random(1).sample(rows, len(rows)))
    found = run_json(f"{EVALUATE} --known pay,started")
    assert "If the release was shuffled" in found["warnings"][0]
    for name in ("linked_auc", "known_auc"):
        assert found[name] == pytest.approx(0.5, abs=0.03)
    assert found["lookup_auc"] > 0.78


def test_tables_are_compared_as_a_recipient_would():
    true = [{"sex": "fm"[n % 2], "a": "xy"[n % 4 // 2], "b": "pq"[n % 4 // 2]} for n in range(400)]
    write_rows(true)
    write_release([row | {"b": "p"} for row in true], "a,b")
    found = run_json(EVALUATE)
    assert [found[name] for name in ("unchanged", "margin_error", "pair_error", "verbatim")] == [
        0.75,
        0.5,
        0.5,
        None,
    ]


def test_a_release_of_a_few_groups_is_attacked_and_an_amount_is_predicted():
    rows = write_people()
    write_release([{"group": f"{row['sex']}{float(row['merit']) > 0}"} for row in rows], "group")
    found = run_json(f"{EVALUATE} --target merit --useful {USEFUL}")
    assert (found["linked_auc"], found["unchanged"], found["target_auc"]) == (1, None, None)
    assert 0.55 < found["target_r_squared"] < 0.7 < found["raw_target_r_squared"]


def test_the_parity_gap_is_that_of_the_predictions():
    rows = write_people()
    write_release([{"copy": row["label"]} for row in rows], "copy")
    shares = [
        sum(row["label"] == "yes" for row in own) / len(own)
        for sex in "fm"
        for own in [[row for row in rows if row["sex"] == sex]]
    ]
    found = run_json(f"{EVALUATE} --target label")
    assert found["target_accuracy"] == 1
    assert found["parity_gap"] == pytest.approx(abs(shares[0] - shares[1]))


@pytest.mark.parametrize("more", ["", "--useful job"])
def test_protect_shows_what_evaluate_finds(more):
    shown = run_json(f"protect {SURVEY} --secret sex {more} -o out.csv")["evaluation"]
    found = run_json(f"evaluate {SURVEY} --released out.csv --secret sex")
    assert shown["raw_auc"] == pytest.approx(found["raw_auc"], abs=0.02)
    assert shown["raw_auc"] > 0.75 > 0.58 > max(shown["linked_auc"], found["linked_auc"])
    assert shown["pair_error"] == found["pair_error"]


def test_files_that_cannot_be_paired_are_refused_and_a_published_secret_is_flagged():
    rows = write_people(200)
    write_release(rows[1:])
    assert_refused(EVALUATE, "has 199 rows", "has 200")
    write_release(rows, "sex,job")
    assert "the secret is published" in run(EVALUATE).stderr
    assert_refused(f"{EVALUATE} --known sex", "no other role")
    write_rows([row | {"sex": "f"} for row in read_table("t.csv")])
    assert_refused(EVALUATE, "nothing to guess")


def test_codes_of_a_few_rows_that_share_a_secret_are_found():
    rows = sorted(write_people(), key=lambda row: row["sex"])
    names = random.Random(1).sample(range(len(rows)), len(rows))
    write_rows(rows)
    write_rows([{"code": f"k{names[at // 8]}"} for at in range(len(rows))], "out.csv")
    assert run_json(EVALUATE)["linked_auc"] > 0.99


def test_a_published_id_is_not_taken_for_the_true_columns():
    rows = [{"id": f"p{at}"} | row for at, row in enumerate(write_people(1000))]
    write_rows(rows)
    write_rows([{"id": row["id"], "group": row["band"]} for row in rows], "out.csv")
    found = run_json(EVALUATE)
    assert "id" not in found["useful"]
    assert found["raw_auc"] > 0.7
