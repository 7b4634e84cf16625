"""What a grouped release guarantees, checked from its files."""

import random
import re
import stat
from collections import Counter
from pathlib import Path

import pytest
from harness import assert_refused, read_table, run, run_json, write_rows, write_table
from wide_tables import OUTPUTS, SURVEY, WIDE, check_groups, groups_of, shares, write_households

GROUPED = f"release {WIDE} --group-size 10 {OUTPUTS}"
OWN = f"release t.csv --secret s --epsilon 0.1 --group-size 10 {OUTPUTS}"


def contents(table):
    return sorted(sorted(tuple(row.values()) for row in true) for true, _ in groups_of(table))


def test_every_other_column_is_permuted_within_balanced_groups():
    result = run_json(GROUPED)
    groups = check_groups(SURVEY, ["sex"])
    columns = [name for name in read_table(SURVEY)[0] if name not in ("id", "sex", "comment")]
    assert list(read_table("out.csv")[0]) == columns == result["useful"]
    sizes = [len(true) for true, _ in groups]
    assert (result["groups"], result["smallest_group_rows"], result["largest_group_rows"]) == (
        len(sizes),
        min(sizes),
        max(sizes),
    )
    assert result["holds"]
    assert stat.S_IMODE(Path("groups.csv").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "criterion", ["max-lift", "ldp", "l1", "chi2", "alpha-lift", "t-closeness", "beta-likeness"]
)
def test_every_criterion_that_bounds_each_output_holds_within_kept_values(criterion):
    order = "--alpha 2" if criterion == "alpha-lift" else ""
    roles = "--secret sex,union --useful age,job,pay --keep region"
    run(
        f"release {SURVEY} {roles} --criterion {criterion} {order} "
        f"--epsilon 0.23 --group-size 7 {OUTPUTS}"
    )
    groups = check_groups(SURVEY, ["sex", "union"], 7, criterion, 0.23, ["region"])
    assert len(groups) > 50
    assert list(read_table("out.csv")[0]) == ["age", "region", "job", "pay"]


def random_table(draw):
    """Tiny, constant, duplicated and many-secret tables."""
    rows, secrets = draw.choice([3, 5, 11, 40, 300]), draw.choice([1, 2, 2, 3, 30])
    makers = [
        lambda: "same",
        lambda: draw.choice("ab"),
        lambda: draw.choice(["", "NA", draw.random()]),
        lambda: f"2020-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
    ]
    columns = draw.choices(makers, k=draw.randint(1, 4))
    table = [
        {"s": draw.randrange(secrets)} | {f"c{n}": make() for n, make in enumerate(columns)}
        for _ in range(rows)
    ]
    return table * draw.choice([1, 1, 4])


@pytest.mark.parametrize("seed", range(40))
def test_odd_tables_are_certified_or_refused_with_a_reason(seed):
    draw = random.Random(seed)
    rows = random_table(draw)
    write_rows(rows)
    size, epsilon = draw.choice([2, 3, 10]), draw.choice([0, 0.11, 0.7])
    criterion = draw.choice(["lift", "l1", "max-lift", "chi2"])
    line = f"release t.csv --secret s --criterion {criterion} --group-size {size} {OUTPUTS}"
    line += " --allow-small-values"
    result = run(f"{line} --epsilon {epsilon}", status=(0, 2))
    if result.returncode == 0:
        check_groups("t.csv", ["s"], size, criterion, epsilon)
    elif len(rows) < size:
        assert "too few for a group" in result.stderr
    elif least := re.search(r"is --epsilon ([\d.e-]+):", result.stderr):
        assert float(least[1]) > epsilon
        run(f"{line} --epsilon {least[1]}")
        assert len(check_groups("t.csv", ["s"], size, criterion, float(least[1]))) > 1
    else:
        assert "No bound under lift would do: 1 of the" in result.stderr


def test_cells_are_written_as_they_were_spelled():
    cells = [
        "007",
        "1.50",
        "1.5",
        "+3",
        "1e3",
        "",
        "NA",
        'a "b", c',
        "x\ny",
        "Clerk",
        "clerk",
        "e\u0301",
        " p, q ",
    ]
    draw = random.Random(1)
    write_table(
        "t.csv",
        [["s", "y", "z"], *([draw.choice("ab"), *draw.choices(cells, k=2)] for _ in range(400))],
    )
    run(OWN)
    check_groups("t.csv", ["s"])


def test_similar_numbers_and_dates_share_groups():
    draw = random.Random(2)
    days = [
        (draw.randint(1, 28), draw.randint(1, 12), draw.randint(1990, 2019)) for _ in range(1200)
    ]
    for cell in ("{0:02}/{1:02}/{2}", "{2}-{1:02}-{0:02}", "{2},{1:02}"):
        write_rows(
            [{"s": draw.choice("ab"), "y": cell.format(*day), "year": day[2]} for day in days]
        )
        run(f"{OWN} --useful y")
        spans = [
            max(years) - min(years)
            for true, _ in groups_of("t.csv")
            for years in [[int(row["year"]) for row in true]]
        ]
        # Groups that were formed at random would span about 25 years.
        assert sum(spans) / len(spans) < 2


def test_the_groups_depend_on_neither_order_nor_threads_but_the_draw_is_fresh():
    rows = [{"s": row["sex"], "job": row["job"], "age": row["age"]} for row in read_table(SURVEY)]
    write_rows(rows)
    run(f"{OWN} --threads 1")
    first, groups, released = contents("t.csv"), read_table("groups.csv"), read_table("out.csv")
    run(f"{OWN} --threads 3")
    assert read_table("groups.csv") == groups
    assert read_table("out.csv") != released
    write_rows(rows[::-1])
    run(OWN)
    assert contents("t.csv") == first


def test_identical_rows_are_not_dealt_by_their_position():
    draw = random.Random(3)
    write_rows([{"s": draw.choice("ab"), "y": "same"} for _ in range(2000)])
    run(OWN)
    positions = {}
    for position, row in enumerate(read_table("groups.csv")):
        positions.setdefault(row["group"], []).append(position)
    spans = [max(each) - min(each) for each in positions.values()]
    # Ten positions that are drawn at random span nine elevenths of the table.
    assert 1550 < sum(spans) / len(spans) < 1720


def pairs(path, first, second):
    return Counter((row[first], row[second]) for row in read_table(path))


def test_a_code_and_its_label_move_together_and_so_do_named_columns():
    assert run_json(GROUPED)["together"] == [["education", "level"]]
    assert pairs("out.csv", "education", "level") == pairs(SURVEY, "education", "level")
    assert pairs("out.csv", "pay", "hours") != pairs(SURVEY, "pay", "hours")
    result = run_json(f"{GROUPED} --together PAY,hours --together job,level")
    assert result["together"] == [["education", "level", "job"], ["hours", "pay"]]
    assert pairs("out.csv", "pay", "hours") == pairs(SURVEY, "pay", "hours")
    assert pairs("out.csv", "education", "job") == pairs(SURVEY, "education", "job")


def test_a_missing_label_does_not_untie_its_code():
    rows = read_table(SURVEY)
    rows[5]["education"] = ""
    write_rows(rows)
    assert run_json(GROUPED.replace(SURVEY, "t.csv"))["together"] == [["education", "level"]]


def test_a_bound_that_no_epsilon_meets_is_not_blamed_on_epsilon():
    draw = random.Random(1)
    write_rows([{"s": draw.randrange(10**4), "y": draw.random()} for _ in range(200)])
    error = run(OWN, status=2).stderr
    assert "--quantiles s=4" in error
    assert "larger --epsilon" not in error


def test_unique_amounts_tie_nothing():
    draw = random.Random(4)
    write_rows(
        [{"s": draw.choice("ab"), "x": draw.random(), "y": draw.random()} for _ in range(300)]
    )
    result = run_json(OWN)
    assert result["together"] == []
    assert result["republished_records"] < 60 < result["unique_records"]


@pytest.mark.parametrize("home", [lambda home: f"h{home}", lambda home: home * 7])
def test_small_values_that_cluster_the_secret_are_refused(home):
    line = f"release t.csv --secret status --epsilon 0.1 --group-size 10 {OUTPUTS}"
    write_households(shared=True, home=home)
    assert_refused(line, "small values of 'home' cluster the secret", "--allow-small-values")
    run(f"{line} --drop home")
    forced = run_json(f"{line} --allow-small-values")
    assert (
        forced["readers"]["file"]["bound"] == forced["readers"]["repeated"]["bound"] == "not given"
    )
    write_households(shared=False, home=home)
    assert run_json(line)["readers"]["file"]["bound"] == "proven"


def test_a_weight_that_households_share_is_refused_too():
    write_households(shared=True, weight=lambda home: random.Random(home).random())
    assert_refused(
        f"release t.csv --secret status --epsilon 0.1 --group-size 10 {OUTPUTS}", "'weight' cluster"
    )


def test_a_weight_that_was_computed_from_the_secret_and_wide_classes_is_released():
    draw = random.Random(9)
    people = [(draw.choice("ab"), draw.choice("xyz"), draw.randrange(60)) for _ in range(2000)]
    weights = {person: draw.random() for person in people}
    write_rows([{"s": each[0], "y": each[1], "weight": weights[each]} for each in people])
    assert run_json(OWN)["survey_weight"] == "weight"
    assert_refused(f"{OWN} --rename 3=class", "'class' cluster the secret")


def test_amounts_that_follow_the_secret_are_no_cluster():
    draw = random.Random(6)
    secrets = draw.choices([0, 1], k=3000)
    write_rows([{"s": s, "pay": round(draw.gauss(600 * s, 150))} for s in secrets])
    run(OWN)
    check_groups("t.csv", ["s"])


def test_a_rare_secret_forces_large_groups_and_says_what_would_help():
    draw = random.Random(7)
    secrets = ["rare"] * 10 + ["a", "b"] * 495
    write_rows([{"s": s, "y": draw.random()} for s in draw.sample(secrets, len(secrets))])
    (warning,) = [text for text in run_json(OWN)["warnings"] if "on average" in text]
    for part in (
        "100 rows on average, not 10",
        "10 of the 1,000 rows have 'rare'",
        "--pool-below s=",
        "t-closeness",
    ):
        assert part in warning
    assert run_json(f"{OWN} --criterion t-closeness")["groups"] > 90


def test_ranges_are_true_of_every_row_and_alike_in_a_group():
    run(f"{GROUPED} --as-ranges")
    for true, drawn in groups_of(SURVEY):
        assert len(shares(drawn, list(drawn[0]))) == 1
        assert drawn[0]["job"] == "|".join(sorted({row["job"] for row in true}))
        days = sorted(row["started"] for row in true)
        assert drawn[0]["started"] == f"[{days[0]}, {days[-1]}]"
        pay = sorted({int(row["pay"]) for row in true if row["pay"]})
        parts = [""] * any(not row["pay"] for row in true)
        parts += [f"[{pay[0]}, {pay[-1]}]"] if len(pay) > 1 else list(map(str, pay))
        assert drawn[0]["pay"] == "|".join(parts)


def test_dates_of_doubtful_order_become_sets_and_not_ranges():
    draw = random.Random(8)
    write_rows(
        [
            {"s": draw.choice("ab"), "y": f"{draw.randint(1, 12):02}/{draw.randint(1, 12):02}/2020"}
            for _ in range(300)
        ]
    )
    run(f"{OWN} --as-ranges")
    assert not any("[" in row["y"] for row in read_table("out.csv"))
    run(f"{OWN} --as-ranges --date-order dmy")
    assert any("[" in row["y"] for row in read_table("out.csv"))


def test_bins_and_pools_apply_before_the_groups():
    run(f"{GROUPED} --bins age=30,50 --pool-below education=150")
    rows = read_table("out.csv")
    assert {row["age"] for row in rows} == {"(-inf, 30)", "[30, 50)", "[50, inf)"}
    assert {row["education"] for row in rows} == {"School", "College", "Degree", "(other)"}


def test_a_shuffle_moves_whole_rows_and_their_ids():
    result = run_json(
        f"release {SURVEY} --secret sex --useful age --keep region --epsilon 0.1 --group-size 10 "
        f"--id id --publish-id --shuffle {OUTPUTS}"
    )
    true, rows = read_table(SURVEY), read_table("out.csv")
    assert [row["id"] for row in rows] != [row["id"] for row in true]
    assert pairs("out.csv", "id", "region") == pairs(SURVEY, "id", "region")
    assert result["readers"]["file"]["bound"] == "not given"


@pytest.mark.parametrize("column", ["sex", "started"])
def test_an_order_that_follows_a_column_voids_the_proof_for_the_file(column):
    write_rows(sorted(read_table(SURVEY), key=lambda row: row[column]))
    line = GROUPED.replace(SURVEY, "t.csv")
    result = run_json(line)
    assert column in result["grouped_by"]
    assert result["readers"]["file"]["bound"] == "not given"
    assert run_json(f"{line} --shuffle")["readers"]["file"]["bound"] == "proven"


def test_a_search_that_is_stopped_is_certified_but_not_repeatable():
    result = run_json(f"{GROUPED} --effort 1000 --time-limit 0.01")
    check_groups(SURVEY, ["sex"])
    assert result["cut_short"]
    assert result["readers"]["repeated"]["bound"] == "not given"


@pytest.mark.parametrize(
    ("more", "part"),
    [
        ("--criterion mi", "bounds only an average"),
        ("--confidence 0.9", "--confidence"),
        ("--save-mechanism m.json", "--save-mechanism"),
        ("--as-values", "--as-values"),
        ("--draw exact", "exact counts already"),
        ("--key k --id id", "the same groups"),
        ("--useful age", "--drop cannot be combined with --useful"),
        ("--together age", "two columns or more"),
        ("--together age,sex", "not a useful column"),
        ("--together age,pay --as-ranges", "moves no cell"),
        ("--keep pay", "too few for a group of 10"),
        ("--weight hours", "a row for each"),
        ("--survey-weight id", "not among them"),
        ("--report groups.csv", "groups.csv"),
    ],
)
def test_what_groups_cannot_do_is_refused(more, part):
    assert_refused(f"{GROUPED} {more}", part)


def test_the_options_of_groups_need_a_size_and_ids_need_naming():
    assert_refused(f"release {WIDE} -o out.csv", "--drop", "--group-size")
    assert_refused(f"release {WIDE} --group-size 1 -o out.csv", "2 or more")
    line = f"release {SURVEY} --secret sex --epsilon 0.1 --group-size 10 -o out.csv"
    assert_refused(line, "'id' would be released, though it looks like an id")
    assert "'id' is released, though it looks like an id" in run(f"{line} --useful id,age").stderr
