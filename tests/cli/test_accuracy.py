from collections import Counter
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    STAFF,
    assert_refused,
    joint_with_output,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)

ACCURACY = "--utility accuracy -o m.json"
# Each value of y gives s away, so an l1 of 0.5 means swapping a quarter of each, or an equal trade.
COIN = f"design t.csv --secret s --useful y --criterion l1 --epsilon 0.5 {ACCURACY}"


@pytest.fixture
def coin():
    Path("t.csv").write_text("s,y,z\n0,10,k\n1,14,k\n")


def moves(column):
    joint = joint_with_output(STAFF, read_json("m.json"), column)
    return {(true, output[0]): n for output, trues in joint.items() for true, n in trues.items()}


def test_releases_a_drop_in_column():
    line = f"release {PROBLEM} --utility accuracy -o out.csv --save-mechanism m.json"
    result = run_json(line)
    assert result["status"] == "optimal"
    kept = sum(n for (true, released), n in moves("job").items() if true == released) / 2000
    assert result["unchanged"] == float(kept)
    assert result["loss"] == pytest.approx(1 - kept, abs=1e-9)
    assert {tuple(row) for row in read_table("out.csv")} == {("job",)}
    assert f"{result['unchanged']:.1%} of rows are expected to stay unchanged" in run(line).stdout


@pytest.mark.usefixtures("coin")
@pytest.mark.parametrize(
    ("flags", "loss"),
    [("", 0.25), ("--loss distance", 1), ("--order y=10,between,14", 0.5)],
)
def test_each_loss_on_a_table_worked_by_hand(flags, loss):
    assert run_json(f"{COIN} {flags}")["loss"] == pytest.approx(loss, abs=1e-6)
    unit = " per row" if flags else ", the expected share of cells"
    assert f"{loss}{unit}" in run(f"{COIN} {flags}").stdout


@pytest.mark.usefixtures("coin")
@pytest.mark.parametrize("back", ["", "14,10,forbidden\n", "14,10,inf\n"])
def test_a_forbidden_move_is_never_made(back):
    Path("costs.csv").write_text(f"from,to,cost\n10,14,3\n{back}")
    # Nothing else can become 10, so 10 would give s away, and must always move.
    result = run_json(f"{COIN} --costs costs.csv")
    assert (result["loss"], result["unchanged"]) == pytest.approx((1.5, 0.5), abs=1e-6)


@pytest.mark.usefixtures("coin")
def test_costs_for_several_columns():
    header = ["cost", "from_y", "from_z", "to_y", "to_z"]
    write_table("costs.csv", [header, [2, 10, "k", 14, "k"], [2, 14, "k", 10, "k"]])
    assert run_json(f"{COIN} --useful z --costs costs.csv")["loss"] == pytest.approx(0.5, abs=1e-6)


@pytest.mark.usefixtures("coin")
def test_an_infeasible_request_is_refused():
    Path("costs.csv").write_text("from,to,cost\n10,14,forbidden\n")
    assert_refused(f"{COIN} --costs costs.csv", "epsilon")


def test_can_keep_the_distribution():
    run(f"design {PROBLEM} {ACCURACY} --keep-distribution")
    released = Counter()
    for (_, job), number in moves("job").items():
        released[job] += float(number)
    assert released == pytest.approx(Counter(row["job"] for row in read_table(STAFF)), abs=1e-4)
