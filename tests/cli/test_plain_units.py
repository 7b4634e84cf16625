"""Parity in every summary, and the warnings on figures about a target that would mislead."""

import random
from itertools import combinations

import pytest
from harness import (
    PROBLEM,
    STAFF,
    joint_with_output,
    read_json,
    read_table,
    run,
    run_json,
    write_rows,
)


def test_parity_is_the_widest_variation_between_two_secret_values():
    result = run_json(f"design {STAFF} --secret age --useful grade --epsilon 0.2 -o m.json")
    joint = joint_with_output(STAFF, read_json("m.json"), "age").values()
    sizes = sum(joint, start=type(next(iter(joint)))())
    expected = max(
        sum(abs(rows[a] / sizes[a] - rows[b] / sizes[b]) for rows in joint) / 2
        for a, b in combinations(sizes, 2)
    )
    assert result["leakage"]["parity"] == pytest.approx(float(expected))
    line = "audit examples/staff.csv --mechanism m.json --criterion parity --epsilon"
    assert run_json(f"{line} {float(expected) + 1e-12}")["joint_holds"]
    assert not run_json(f"{line} {float(expected) - 1e-12}", status=1)["joint_holds"]


def test_a_summary_gives_the_gap_the_balanced_accuracy_and_what_the_target_reveals():
    rows = (
        [("f", "a", 0)] * 60 + [("f", "b", 1)] * 40 + [("m", "a", 0)] * 60 + [("m", "b", 1)] * 140
    )
    write_rows([{"s": s, "y": y, "t": t} for s, y, t in rows])
    summary = run("design t.csv --secret s --useful y --target t --epsilon 5 -o m.json").stdout
    assert "parity gap exceeds 30.0%, and no attacker's balanced accuracy 65.0%" in summary
    assert "has t too, which alone gives a balanced accuracy of 65.0%" in summary


@pytest.mark.parametrize(
    ("useful", "warns"), [("a,b,c,d", True), ("a", False), ("a,b,real", False)]
)
def test_information_that_noise_would_seem_to_hold_gets_a_warning(useful, warns):
    draw = random.Random(1)
    rows = [
        {name: draw.randrange(6) for name in "abcd"}
        | {"s": draw.randrange(2), "y": draw.randrange(2)}
        for _ in range(5000)
    ]
    write_rows([row | {"real": row["y"] ^ (draw.random() < 0.2)} for row in rows])
    warnings = run_json(
        f"design t.csv --secret s --useful {useful} --target y "
        "--epsilon 0.1 --effort 0.01 -o m.json"
    )["warnings"]
    assert any("overfitted" in text and "--learn" in text for text in warnings) == warns


def test_a_target_that_is_kept_is_explained():
    assert (
        "both a target and kept"
        in run(f"design {PROBLEM} --target stayed --keep stayed -o m.json").stderr
    )


def test_a_column_of_noise_that_costs_information_is_named():
    draw = random.Random(1)
    staff = read_table(STAFF)
    write_rows([row | {"noise": draw.choice("abcdef")} for row in staff])
    line = "design t.csv --secret sex --target grade --epsilon 0.3 --confidence 0.95 -o m.json"
    both, alone = (run_json(f"{line} --useful {names}") for names in ("job,noise", "job"))
    assert both["information_bits"] < alone["information_bits"]
    (advice,) = (warning for warning in both["warnings"] if "would keep" in warning)
    assert advice.startswith("job alone would keep")
