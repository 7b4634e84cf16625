"""`design --learn`, and what the other commands do with its mechanism."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from harness import assert_refused, read_json, read_table, run, run_json, write_json, write_rows
from learned import LEARN, USEFUL, auc_of, cell_of, output_chances, people, write_people
from pages import Page

PARITY = f"{LEARN} --criterion parity --epsilon 0.15 --effort 0.3"
RELEASE = "release new.csv --mechanism m.json -o out.csv"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    write_people(path=folder / "t.csv")
    write_people(3000, 2, folder / "new.csv")
    run(PARITY, cwd=folder)
    return folder


@pytest.fixture
def mechanism(made):
    shutil.copytree(made, ".", dirs_exist_ok=True)
    return read_json("m.json")


def test_new_rows_get_a_group_and_a_score_that_predicts_the_label(mechanism):
    result = run_json(RELEASE)
    rows, true = read_table("out.csv"), read_table("new.csv")
    assert (mechanism["version"], list(rows[0]), result["useful"]) == (
        2,
        ["group", "score"],
        USEFUL.split(","),
    )
    assert (result["unseen_rows"], result["guarantee"], result["warnings"]) == (0, "population", [])
    assert result["left_out"] == ["sex", "label", "band", "merit"]
    scores, labels = [float(row["score"]) for row in rows], [row["label"] == "yes" for row in true]
    assert auc_of(scores, labels) > 0.9
    assert sum(scores) == pytest.approx(sum(labels), rel=0.06)
    assert run_json(f"{RELEASE} --shuffle")["readers"]["file"]["bound"] == "proven"


def test_a_separate_reading_of_the_file_finds_the_same_cells_and_parity(mechanism):
    whole = Counter((row["sex"], cell_of(mechanism["encoder"], row)) for row in read_table("t.csv"))
    assert whole == {
        tuple(row["cells"]): int(row["count"]) for row in mechanism["learned_from"]["counts"]
    }
    assert sum(int(row["count"]) for row in mechanism["certificate"]["counts"]) == 1600
    women, men = output_chances(mechanism, read_table("new.csv")).values()
    parity = sum(abs(women[output] - men[output]) for output in women | men) / 2
    assert run_json("audit new.csv --mechanism m.json")["leakage"]["parity"] == pytest.approx(
        parity
    )
    assert parity < 0.15


def test_the_same_table_gives_the_same_file_on_any_threads(mechanism):
    for threads in (1, 3):
        run(f"{PARITY} --threads {threads}")
        assert read_json("m.json") == mechanism


def test_the_trees_owe_nothing_to_the_held_out_rows(mechanism):
    """Changing a row either changes the trees, or changes only the counts that were held out."""
    rows, seen = read_table("t.csv"), set()
    for position in range(5):
        changed = [dict(row) for row in rows]
        changed[position] |= {
            "job": "Pilot",
            "pay": "1.5",
            "label": "no" if rows[position]["label"] == "yes" else "yes",
        }
        write_rows(changed)
        run(PARITY)
        again = read_json("m.json")
        seen.add(again["encoder"] == mechanism["encoder"])
        assert again["certificate"] != mechanism["certificate"]
    assert seen == {True, False}


@pytest.mark.parametrize("access", ["hidden", "observed"])
@pytest.mark.parametrize("criterion", ["lift", "max-lift", "ldp", "l1", "parity"])
def test_each_criterion_holds_on_many_new_rows_of_three_secrets(criterion, access):
    three = {"secrets": "abc", "weights": (3, 2, 1)}
    write_people(**three)
    write_people(20_000, 3, "new.csv", **three)
    result = run_json(
        f"{LEARN} --criterion {criterion} --epsilon 0.4 --access {access} "
        "--effort 0.2 --max-outputs 3"
    )
    assert 2 <= result["outputs"] <= 3
    assert result["details"]["held_out_auc"] > 0.8
    assert run_json("audit new.csv --mechanism m.json")["leakage"][criterion] < 0.4


@pytest.mark.parametrize(
    ("target", "scores"), [("band", ["score_a", "score_b", "score_c"]), ("merit", ["score"])]
)
def test_many_classes_get_a_column_each_and_an_amount_gets_its_mean(target, scores):
    write_people()
    true = write_people(2000, 2, "new.csv")
    run(PARITY.replace("label", target))
    run(RELEASE)
    rows = read_table("out.csv")
    assert list(rows[0]) == ["group", *scores]
    pairs = [(float(row[scores[-1]]), person) for row, person in zip(rows, true, strict=True)]
    if target == "band":
        assert auc_of([score for score, _ in pairs], [row["band"] == "c" for row in true]) > 0.85
    else:
        # The amounts have a variance of about 5.
        assert sum((score - float(person["merit"])) ** 2 for score, person in pairs) / 2000 < 1.8


def test_no_row_is_unseen_and_other_spellings_get_the_same_cells(mechanism):
    run("key -o k")
    rows = [{"id": number} | row for number, row in enumerate(read_table("new.csv"))]
    write_rows(rows, "new.csv")
    run(f"{RELEASE} --key k --id id")
    first = read_table("out.csv")
    write_rows(
        [
            row
            | {"job": row["job"].upper(), "hours": f"{row['hours']}.0", "pay": row["pay"] or "NA"}
            for row in rows[::-1]
        ],
        "new.csv",
    )
    run(f"{RELEASE} --key k --id id")
    assert read_table("out.csv") == first[::-1]
    write_rows([{"job": "Pilot", "hours": "many", "pay": "-1e300", "started": ""}], "new.csv")
    assert run_json(RELEASE)["unseen_rows"] == 0


def test_rows_from_another_population_get_a_warning_and_an_excess_is_refused(mechanism):
    rows = read_table("new.csv")
    write_rows(
        [{name: row[name] for name in USEFUL.split(",")} | {"pay": "?"} for row in rows], "new.csv"
    )
    assert "unlike those that the mechanism was certified on" in run(RELEASE).stderr
    write_rows([row | {"sex": "f" if row["label"] == "yes" else "m"} for row in rows], "new.csv")
    assert_refused(RELEASE, "beyond sampling noise", status=1)
    assert not run_json("audit new.csv --mechanism m.json", status=1)["within_sampling_noise"]


def test_the_table_that_it_learned_from_gets_no_confidence(mechanism):
    line = "release t.csv --mechanism m.json --shuffle --accept-excess -o out.csv"
    for result in (run_json(line), run_json("audit t.csv --mechanism m.json", status=(0, 1))):
        assert result["guarantee"] == "table"
        assert "learned from these very rows" in " ".join(result["warnings"])
    assert run_json(line)["readers"]["file"]["bound"] != "proven"


@pytest.mark.parametrize("has_secret", [True, False])
def test_an_excess_on_that_table_is_refused_with_or_without_its_secret(mechanism, has_secret):
    rows = read_table("t.csv")
    # The file's record of that table is made to say that each cell holds only one secret.
    kernel = {row["input"][0]: row["outputs"][0] for row in mechanism["kernel"]}
    cells = [cell_of(mechanism["encoder"], row) for row in rows]
    secrets = ["f" if kernel[cell] == 0 else "m" for cell in cells]
    counts = Counter(zip(secrets, cells, strict=True))
    mechanism["learned_from"]["counts"] = [
        {"cells": list(key), "count": str(size)} for key, size in counts.items()
    ]
    write_json("m.json", mechanism)
    write_rows(
        [
            {name: row[name] for name in USEFUL.split(",")} | ({"sex": sex} if has_secret else {})
            for row, sex in zip(rows, secrets, strict=True)
        ]
    )
    assert_refused(
        "release t.csv --mechanism m.json -o out.csv", "learned from these very rows", status=1
    )


@pytest.mark.parametrize("rows", [2, 12, 60, 400])
def test_too_few_rows_give_a_safe_mechanism_and_say_how_many_would_do(rows):
    write_people(rows)
    write_people(20_000, 3, "new.csv")
    result = run_json(f"{LEARN} --epsilon 0.1")
    assert result["details"]["rows_needed"] >= 2000
    assert "like these would do better" in " ".join(result["warnings"])
    if len(result["beliefs"]) == 2:
        assert run_json("audit new.csv --mechanism m.json")["leakage"]["lift"] <= 0.1


def test_a_secret_value_that_was_not_held_out_is_covered_all_the_same():
    rows = people(3000, 1)
    for position in range(3):
        write_rows([row | {"sex": "x"} if at == position else row for at, row in enumerate(rows)])
        run(f"{LEARN} --criterion parity --epsilon 0.1 --effort 0.1")
        write_rows(
            [row | {"sex": "x"} if row["label"] == "yes" else row for row in rows], "new.csv"
        )
        assert (
            run_json("audit new.csv --mechanism m.json", status=(0, 1))["leakage"]["parity"] < 0.15
        )


def test_one_row_of_each_person_is_tested():
    write_rows([{"id": number} | row for number, row in enumerate(people(1000, 1))] * 4)
    details = run_json(f"{PARITY} --id id")["details"]
    assert (details["held_out_rows"], details["design_rows"]) == (400, 2400)


@pytest.mark.parametrize(
    ("edit", "status", "part"),
    [
        (lambda file: file.update(confidence=1 - 1e-12), 1, "held-out rows do not rule out"),
        (lambda file: file["encoder"]["splits"][0].update(threshold=0), 2, "not the one"),
        (lambda file: file["encoder"]["splits"][0].update(below=0), 2, "no later split"),
        (
            lambda file: file["encoder"]["forests"][0]["trees"][0][0].__setitem__(0, 9),
            2,
            "unknown column",
        ),
        (lambda file: file["encoder"]["forests"][0]["places"][0].pop(), 2, "do not fit"),
        (lambda file: file["encoder"]["columns"][0].update(scale=2), 2, "unknown field"),
        (lambda file: file.pop("certificate"), 2, "certificate is missing"),
        (lambda file: file.update(version=1), 2, "reads must name"),
    ],
)
def test_a_file_that_was_edited_is_never_applied(mechanism, edit, status, part):
    edit(mechanism)
    write_json("m.json", mechanism)
    assert_refused(RELEASE, part, status=status)


def test_the_reports_name_the_real_columns_and_the_public_one_no_tree(mechanism):
    run(f"{RELEASE} --report r.html --public-report p.html")
    assert "Trees put each row in one of" in Page("r.html").text("cost")
    assert "job, hours, pay" in Path("p.html").read_text()
    assert mechanism["reads"][0] not in Path("p.html").read_text()
    assert run_json("report --mechanism m.json -o r.html")["passes"]


def test_the_curve_is_an_estimate_that_the_design_bears_out(mechanism):
    line = PARITY.replace("design", "curve").replace("-o m.json", "--epsilons 0.02,0.5")
    result = run_json(line)
    low, marked, high = (point["information_bits"] for point in result["points"])
    assert result["is_estimate"]
    assert low < marked <= high + 0.01
    assert marked == pytest.approx(run_json(PARITY)["information_bits"], rel=0.15)
    assert "none of its points is certified" in run(line).stdout
    assert_refused(f"{line} --save-mechanism x.json", "--learn")


@pytest.mark.parametrize(
    ("line", "part"),
    [
        (f"{PARITY} --keep band", "--keep cannot"),
        (f"{PARITY} --weight hours", "a row for each"),
        (f"{PARITY} --bins hours=35", "as they are"),
        (f"{PARITY} --max-outputs 13", "from 1 to 12"),
        (f"{PARITY} --useful label", "from itself"),
        (f"{PARITY} --id job", "another role"),
        (f"{LEARN} --criterion mi --epsilon 0.1", "no held-out test for 'mi'"),
        (PARITY.replace("--target label", ""), "needs one --target"),
        (PARITY.replace("--learn", "--confidence 0.9"), "only held-out rows can test it"),
    ],
)
def test_what_cannot_be_learned_is_refused(line, part):
    write_people(50)
    assert_refused(line, part)


def test_rows_of_another_population_get_no_confidence_and_no_excuse(mechanism):
    rows = read_table("new.csv")
    write_rows([row | {"pay": row["pay"] and f"{row['pay']} EUR?"} for row in rows], "new.csv")
    released = run_json(f"{RELEASE} --accept-excess")
    assert "some cells of 'pay', such as" in " ".join(released["warnings"])
    for result in (released, run_json("audit new.csv --mechanism m.json", status=(0, 1))):
        assert (result["guarantee"], result["within_sampling_noise"]) == ("table", False)


def test_a_single_new_row_is_never_taken_for_another_population(mechanism):
    for row in people(20, 5):
        write_rows([row], "new.csv")
        assert "unlike" not in run(RELEASE).stderr


def test_an_empty_target_is_no_class():
    rows = people(3000, 1)
    write_rows([row | {"label": ""} if at % 9 == 0 else row for at, row in enumerate(rows)])
    assert run_json(PARITY)["details"]["held_out_auc"] > 0.85
    assert read_json("m.json")["columns"] == ["group", "score"]


def test_it_has_no_codebook_and_errors_name_only_the_files_columns(mechanism):
    assert_refused(f"{RELEASE} --codebook c.csv", "has no codebook")
    run(RELEASE)
    assert_refused("estimate out.csv --mechanism m.json", "has no codebook")
    write_rows([{name: row[name] for name in USEFUL.split(",")} for row in people(9, 2)], "new.csv")
    assert "learned cell" not in run("audit new.csv --mechanism m.json", status=2).stderr
