import random
import shlex
from collections import Counter

import pytest
from harness import (
    SHARED,
    STAFF,
    assert_refused,
    needs_shared,
    read_table,
    run,
    run_json,
    write_rows,
    write_staff,
)
from wide_tables import SURVEY, WIDE, write_households


def run_equivalent(result):
    program, *words = shlex.split(result["command"])
    assert program == "leakbound"
    return run_json("", *words)


def records(path, columns):
    return Counter(tuple(row[name] for name in columns) for row in read_table(path))


def test_a_wide_table_goes_in_groups_of_ten_without_its_ids_and_free_text():
    result = run_json(f"protect {SURVEY} --secret sex -o out.csv")
    assert (result["way"], result["group_size"], result["criterion"]["epsilon"]) == (
        "groups",
        10,
        0.1,
    )
    assert {each["column"]: each["reason"] for each in result["omitted"]} == {
        "id": "it looks like an id",
        "comment": "it looks like free text",
    }
    assert list(read_table("out.csv")[0]) == result["useful"]
    for name in result["useful"]:
        assert records("out.csv", [name]) == records(SURVEY, [name])
    assert [reader["bound"] for reader in result["readers"].values()] == [
        "proven",
        "proven",
        "not given",
        "proven",
    ]


def test_the_summary_fits_a_screen_and_ends_with_the_command():
    lines = run(f"protect {SURVEY} --secret sex -o out.csv --report r.html").stdout.splitlines()
    assert len(lines) <= 24
    assert (
        lines[-1].split()
        == f"leakbound release {WIDE} --group-size 10 --report r.html -o out.csv".split()
    )


def test_a_narrow_table_gets_the_optimal_kernel_and_an_exact_draw():
    line = f"protect {STAFF} --secret sex --useful job,site -o out.csv"
    result = run_json(line)
    assert (result["way"], result["draw"], result["status"]) == ("kernel", "exact", "optimal")
    assert records("out.csv", ["site", "job"]) == records(STAFF, ["site", "job"])
    assert result["readers"]["file"]["bound"] == "proven"
    summary = run(line).stdout
    assert "this file holds exactly the true records" in summary
    assert "protects only the link from a row to its person" in summary


@pytest.mark.parametrize(
    "more",
    [
        "",
        "--useful job --shuffle --epsilon 0.2",
        "--useful job,union --keep region --criterion t-closeness --epsilon 0.03",
        "--drop union --bins age=30,50 --quantiles started=4 --missing pay=-,x --pool-below 3",
        "--useful job --spellings merge --missing=-,x",
        """--rename '3=a, b' --drop '"a, b"' --criterion alpha-lift --alpha 3""",
    ],
)
def test_the_command_that_it_prints_does_the_same(more):
    first = run_json(f"protect {SURVEY} --secret sex {more} --output='-odd name.csv'")
    again = run_equivalent(first)
    for field in (
        "output",
        "useful",
        "keep",
        "criterion",
        "leakage",
        "beliefs",
        "readers",
        "left_out",
    ):
        assert again[field] == first[field]
    assert again.get("groups") == first.get("groups")


def test_it_tells_what_says_who_a_row_is_from_amounts_and_categories():
    draw = random.Random(1)
    letters = "abcdefghijklmnopqrstuvwxyz"
    omitted = {
        "": lambda n: n,
        "RespId": lambda n: draw.randrange(10**6),
        "household_id": lambda n: draw.randrange(200),
        "First Name": lambda n: draw.choice(letters[:5]),
        "serial_like": lambda n: 1000 + 3 * n,
        "x1": lambda n: 5000 - n,
        "x2": lambda n: "".join(draw.choices(letters, k=8)),
        "x3": lambda n: f"{draw.choice(letters)}@example.org",
        "x4": lambda n: draw.randrange(10**9, 10**10),
    }
    released = {
        "pay": lambda n: draw.randrange(10**4, 10**7),
        "score": lambda n: draw.random(),
        "born": lambda n: f"{1940 + n % 60}-{1 + n % 11:02}-{draw.randint(1, 28):02}",
        "paid": lambda n: draw.randrange(300),
        "site_id": lambda n: draw.randrange(12),
        "country_name": lambda n: draw.choice(letters),
        "has_phone": lambda n: draw.choice(["yes", "no"]),
    }
    columns = omitted | released | {"s": lambda n: draw.choice("ab")}
    write_rows([{name: make(n) for name, make in columns.items()} for n in range(600)])
    result = run_json("protect t.csv --secret s -o out.csv")
    assert {each["column"] for each in result["omitted"]} == set(omitted)
    assert run_equivalent(result)["useful"] == list(released)


def test_a_column_that_clusters_the_secret_is_left_out_with_the_reason():
    write_households(shared=True, home=lambda home: f"h{home}")
    result = run("protect t.csv --secret status -o out.csv")
    assert (
        "home, since the few people who share a value of it often share their secret"
        in result.stdout
    )
    assert list(read_table("out.csv")[0]) == ["street", "age", "pay"]
    assert_refused("protect t.csv --secret status --useful home -o out.csv", "no column is safe")


@pytest.mark.parametrize("useful", ["--useful job", ""])
def test_rows_sorted_by_the_secret_need_a_shuffle(useful):
    write_rows(sorted(read_table(SURVEY), key=lambda row: row["sex"]))
    assert_refused(f"protect t.csv --secret sex {useful} -o out.csv", "sorted", "--shuffle")
    assert run_json(f"protect t.csv --secret sex {useful} --shuffle -o out.csv")["grouped_by"] == []


def test_a_secret_of_one_value_is_refused():
    write_staff(["sex", "job"], lambda row: row["sex"] == "Male")
    assert_refused("protect t.csv --secret sex -o out.csv", "every row has 'Male'")


def test_a_table_of_counts_gets_a_kernel_or_a_refusal():
    run(f"count {SURVEY} --columns sex,job -o t.csv")
    assert run_json("protect t.csv --weight count --secret sex -o out.csv")["way"] == "kernel"
    run(f"count {SURVEY} --columns sex,job,age,hours -o t.csv")
    assert_refused("protect t.csv --weight count --secret sex -o out.csv", "a row for each person")


@pytest.mark.parametrize("useful", ["--useful job", ""])
def test_a_table_may_come_and_go_by_pipes(useful):
    with open(SURVEY) as table:
        result = run(f"protect - --secret sex {useful} -o -", input=table.read())
    assert len(result.stdout.splitlines()) == 2001
    assert "leakbound release - --secret sex" in result.stderr


@needs_shared
@pytest.mark.parametrize(
    ("name", "secret", "rows", "left_out"),
    [
        ("nonvoters.csv", "race", 5836, ["RespId", "race"]),
        ("bank.csv", "marital", 4521, ["marital"]),
        ("bank.csv", "y", 4521, ["y"]),
    ],
)
def test_real_tables_go_through_whole(name, secret, rows, left_out):
    result = run_json(f"protect {SHARED}/data/{name} --secret {secret} -o out.csv")
    assert (result["rows"], result["left_out"], result["holds"]) == (rows, left_out, True)


def write_patients(patients, visits, name="patient_id", label=lambda patient: patient):
    draw = random.Random(2)
    secrets = draw.choices(["pos", "neg"], [1, 4], k=patients)
    rows = [
        {
            name: label(patient),
            "s": secrets[patient],
            "town": f"t{patient % 7}",
            "pay": draw.random(),
        }
        for patient in [*range(patients)] * visits
    ]
    write_rows(draw.sample(rows, len(rows)))


@pytest.mark.parametrize("more", ["", "--drop pay"])
def test_people_with_several_rows_void_the_proof_for_the_file(more):
    write_patients(400, 3)
    result = run_json(f"protect t.csv --secret s {more} -o out.csv")
    for each in (result, run_equivalent(result)):
        assert (each["repeated_id_rows"], each["readers"]["file"]["bound"]) == (800, "not given")


@pytest.mark.parametrize("label", [lambda place: f"P{place}", lambda place: place * 3])
def test_places_of_forty_that_share_a_secret_are_left_out(label):
    write_patients(100, 40, "place", label)
    assert run_json("protect t.csv --secret s -o out.csv")["useful"] == ["town", "pay"]


@pytest.mark.parametrize(
    ("name", "first", "step"), [("x", 1, 1), ("x", 4 * 10**9, 7919), ("patient_no", 10**5, 7919)]
)
def test_an_id_is_one_though_two_rows_are_doubled(name, first, step):
    write_patients(600, 1, name, lambda patient: first + step * min(patient, 597))
    assert run_json("protect t.csv --secret s -o out.csv")["useful"] == ["town", "pay"]


def test_it_warns_of_exact_birthdays_and_of_a_copy_of_the_secret():
    draw = random.Random(3)
    write_rows(
        [
            {
                "s": s,
                "load": 1000 * s + draw.randrange(500) + 0.5,
                "dob": f"{draw.randint(1930, 2000)}-03-{draw.randint(10, 28)}",
            }
            | {
                "time": f"{draw.randrange(24)}:{draw.randint(10, 59)}:07",
                "height": draw.randint(150, 199),
                "weight": draw.randint(50, 99),
            }
            for s in draw.choices([0, 1], k=800)
        ]
    )
    result = run_json("protect t.csv --secret s -o out.csv")
    assert (result["omitted"], result.get("survey_weight")) == ([], None)
    warnings = " ".join(result["warnings"])
    assert "dates of birth are published in dob," in warnings
    assert "read from the true values of load." in warnings
