"""Tables whose release would name people's secrets, although the bound holds for each row."""

import random
from pathlib import Path

import pytest
from harness import ADULT, assert_refused, needs_shared, read_table, run, write_table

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
