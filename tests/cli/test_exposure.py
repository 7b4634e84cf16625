"""Tables whose release would name people's secrets, although the bound holds for each row."""

import random
from pathlib import Path

import pytest
from harness import (
    ADULT,
    STAFF,
    assert_refused,
    needs_shared,
    read_table,
    run,
    run_json,
    write_rows,
    write_table,
)
from pages import Page

DESIGN = "t.csv --secret status --useful place --epsilon 0.1"


def write_places(places):
    """`places` gives the statuses of the people at each place."""
    rows = [(f"p{number}", status) for number, people in enumerate(places) for status in people]
    random.Random(1).shuffle(rows)
    write_table("t.csv", [("place", "status"), *rows])


def statuses(chance, people, share):
    return ["pos" if chance.random() < share else "neg" for _ in range(people)]


SPARSE = {
    "households": lambda chance: [statuses(chance, 1, 0.1) * 6 for _ in range(200)],
    "large households": lambda chance: [statuses(chance, 1, 0.1) * 20 for _ in range(100)],
    "a long tail": lambda chance: [statuses(chance, n, 0.1) for n in [200] * 12 + [1] * 100],
    "streets": lambda chance: [statuses(chance, chance.randint(5, 12), 0.05) for _ in range(200)],
}


@pytest.mark.parametrize("kind", SPARSE)
@pytest.mark.parametrize("form", ["", "--as-values --draw exact", "--method subset-merging"])
def test_a_sparse_table_is_refused_in_every_form(kind, form):
    write_places(SPARSE[kind](random.Random(2)))
    line = f"release {DESIGN} {form} --shuffle -o out.csv"
    assert_refused(line, "are exposed", "--pool-below", "--allow-small-values")


def test_a_design_warns_and_its_saved_mechanism_is_refused_until_the_flag_is_given():
    write_places(SPARSE["households"](random.Random(2)))
    assert "1,200 of the design's 1,200 people" in run(f"design {DESIGN} -o m.json").stderr
    line = "release t.csv --mechanism m.json -o out.csv"
    assert_refused(line, "are exposed")
    assert run(f"{line} --allow-small-values").stderr.count("are exposed") == 1

    # The labels are the design's, so they expose its people whatever rows they are put on.
    write_table("t.csv", [["place"], *[["p1"]] * 100])
    assert_refused(line, "are exposed")


def test_a_column_that_already_meets_the_bound_exposes_no_one():
    write_places([["pos", "neg"] * 3] * 50)
    assert "are exposed" not in run(f"release {DESIGN} --as-values -o out.csv").stderr
    assert [row["place"] for row in read_table("out.csv")] == [
        row["place"] for row in read_table("t.csv")
    ]


def test_group_numbers_do_not_rank_the_values_of_such_a_column_by_their_secrets():
    def groups(places):
        write_places(places)
        run("release t.csv --secret status --useful place --epsilon 2 -o out.csv")
        return {row["place"]: row["group"] for row in read_table("out.csv")}

    places = [["pos"] * n + ["neg"] * (8 - n) for n in (2, 6, 3, 5, 4, 2, 6)]
    assert groups(places) == groups(places[::-1])


def test_a_forced_release_counts_the_records_that_it_publishes_whole():
    write_places(SPARSE["a long tail"](random.Random(2)))
    result = run(f"release {DESIGN} --as-values --allow-small-values -o out.csv")
    unique = {f"p{number}" for number in range(12, 112)}
    whole = unique & {row["place"] for row in read_table("out.csv")}
    assert f"{len(whole)} of the 100 records that only one person has" in result.stderr


@needs_shared
@pytest.mark.parametrize("useful", ["occupation", "education,occupation"])
def test_a_table_of_large_values_goes_through(useful):
    run(f"release {ADULT} --secret sex --useful {useful} --epsilon 0.1 -o out.csv")
    assert Path("out.csv").exists()


def test_fractional_weights_in_the_design_do_not_switch_the_rule_off():
    write_places(SPARSE["households"](random.Random(2)))
    people = [(row["place"], row["status"]) for row in read_table("t.csv")]
    write_table("w.csv", [("place", "status", "w"), *((*person, 0.25) for person in people)])
    run(f"design {DESIGN.replace('t.csv', 'w.csv')} --weight w -o m.json")
    line = "release t.csv --mechanism m.json --shuffle -o out.csv"
    assert_refused(line, "1,200 of the table's 1,200 people")
    forced = run(f"{line} --allow-small-values --report r.html --curve-points 0")
    assert "Exposed   1,200 of the table's 1,200 people" in forced.stdout
    assert "1,200 of the table's 1,200 people" in Page("r.html").text("verdict")

    write_table("t.csv", [["place"], *([place] for place, _ in people)])
    assert "nothing shows whether values that few rows hold expose anyone" in run(line).stderr


@pytest.mark.parametrize(
    ("places", "told"),
    [
        ([["pos"] * 30] * 4 + [["neg"] * 30] * 6, "120 of the 120"),
        ([["pos"] * 9 + ["neg"] * 3] * 10 + [["neg"] * 100] * 10, "90 of the 90"),
    ],
)
def test_large_values_that_name_a_secret_get_a_warning_unless_the_file_hides_them(places, told):
    write_places(places)
    line = f"release {DESIGN} --shuffle -o out.csv"
    assert f"{told} people with 'pos' in 'status' hold a value that all but" in run(line).stderr
    run(f"{line} --report r.html --curve-points 0")
    assert "hold a value that all but names" in Path("r.html").read_text()
    assert "all but names" not in run(f"{line} --as-values --draw exact").stderr


def test_a_mechanism_that_is_designed_on_repeated_ids_is_saved_without_its_confidence():
    rows = read_table(STAFF)
    problem = "t.csv --secret sex --useful job --epsilon 0.3 --confidence 0.95"
    for repeats, guarantee in ((0, "population"), (5, "table")):
        write_rows(rows + rows[:repeats])
        run(f"release {problem} --id id --save-mechanism m.json -o out.csv")
        assert run_json("audit t.csv --mechanism m.json")["guarantee"] == guarantee
