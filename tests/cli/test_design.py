import math
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest
from harness import (
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    posteriors,
    read_json,
    read_table,
    run,
    run_json,
    write_table,
)


def test_reports_what_an_audit_then_finds():
    result = run_json(f"design {PROBLEM} -o m.json")
    assert result["status"] == "optimal"
    assert 0 <= result["upper_bound_bits"] - result["information_bits"] <= 1e-6
    assert 0.1 - 1e-6 < result["leakage"]["lift"] <= 0.1
    assert result["before"]["leakage"]["lift"] > 1
    assert Path("m.json").stat().st_mode & 0o777 == 0o600

    audit = run_json(f"audit {STAFF} --mechanism m.json")
    assert audit["holds"]
    assert audit["leakage"] == result["leakage"]
    assert audit["information_bits"] == result["information_bits"]


def test_the_summary_states_a_range_that_is_true_and_tight():
    text = run(f"design {PROBLEM} -o m.json").stdout
    sentence = r"no released value moves the chance of Male, (.*)%, outside (.*)% to (.*)%"
    prior, lowest, highest = (Fraction(n) / 100 for n in re.search(sentence, text).groups())
    men = sum(row["sex"] == "Male" for row in read_table(STAFF))
    assert abs(prior - Fraction(men, 2000)) <= Fraction(1, 2000)
    chances = posteriors(STAFF, read_json("m.json"), "sex", "Male")
    assert 0 <= min(chances) - lowest < 0.001
    assert 0 <= highest - max(chances) < 0.001
    for words in ("Before", "proven optimal", "this table, not its population", "P(S|y)"):
        assert words in text
    assert "1e-9" not in text


@pytest.mark.parametrize("criterion", ["lift", "max-lift", "l1", "chi2", "mi"])
@pytest.mark.parametrize("epsilon", [0, 0.05])
def test_each_criterion_holds(criterion, epsilon):
    line = f"design {SEX_BY_JOB} --criterion {criterion} --epsilon {epsilon} -o m.json"
    text = run(line).stdout
    assert ("holds to 1e-9" in text) == (epsilon == 0)
    assert ("no released value moves the chance of any" in text) == (epsilon == 0)
    assert ("one output may reveal much more" in text) == (criterion == "mi")
    audit = run_json(f"audit {STAFF} --mechanism m.json")
    assert audit["leakage"][criterion] <= max(epsilon, 1e-9)
    assert audit["information_bits"] > 1.5


def test_a_column_that_reveals_nothing_is_given_no_range():
    Path("t.csv").write_text("s,y,n\nill,a,1\nwell,a,2\nill,b,2\nwell,b,4\n")
    text = run("inspect t.csv --weight n --secret s --useful y").stdout
    assert "no true value moves the chance of any secret value" in text


def test_a_chance_that_rounds_to_certainty_has_no_decimals():
    Path("t.csv").write_text("s,y,n\nill,a,1\nwell,a,1e-12\nill,b,1e-12\nwell,b,2\n")
    text = run("design t.csv --weight n --secret s --useful y --epsilon 30 -o m.json").stdout
    assert "ill, 33.3%, outside 0% to 100%" in text


def test_the_file_depends_on_neither_row_order_nor_threads():
    rows = read_table(STAFF)
    random.Random(1).shuffle(rows)
    write_table("shuffled.csv", [rows[0].keys(), *(row.values() for row in rows)])
    problem = "--secret age --useful job,site --epsilon 0.05"
    run(f"design {STAFF} {problem} --threads 1 -o a.json")
    run(f"design shuffled.csv {problem} --threads 3 -o b.json")
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()


def test_accepts_probabilities_as_weights():
    Path("t.csv").write_text("s,y,p\n0,a,0.4\n0,b,0.1\n1,a,0.1\n1,b,4e-1\n")
    table = "t.csv --weight p"
    result = run_json(
        f"design {table} --secret s --useful y --criterion l1 --epsilon 0.3 -o m.json"
    )
    # The outputs halve the distance of each posterior from the prior: P(y|u) is 3/4 or 1/4.
    best = 1 + 0.75 * math.log2(0.75) + 0.25 * math.log2(0.25)
    assert result["information_bits"] == pytest.approx(best, abs=1e-6)
    assert run_json(f"audit {table} --mechanism m.json")["holds"]


@pytest.mark.parametrize(
    ("rows", "bits"),
    [("x,a\nx,b\n", 1), ("x,a\nz,a\n", 0), ("x,a\nx,b\nz,a\nz,b\n", 1)],
    ids=["constant secret", "constant useful column", "bound already met"],
)
def test_does_the_obvious_thing_and_says_so(rows, bits):
    Path("t.csv").write_text("s,y\n" + rows * 5)
    line = "release t.csv --secret s --useful y --epsilon 0.1 -o out.csv"
    result = run_json(line)
    assert (result["status"], result["information_bits"]) == ("optimal", bits)
    assert result["notes"][0] in run(line).stdout


def test_the_summary_stays_short_with_many_secret_values():
    rng = random.Random(2)
    cells = [[f"s{s}", f"y{y}", rng.randint(20, 40)] for s in range(100) for y in range(4)]
    write_table("t.csv", [["s", "y", "n"], *cells])
    text = run("design t.csv --weight n --secret s --useful y --epsilon 0.1 -o m.json").stdout
    assert len(text.splitlines()) < 25
    factors = re.findall(
        r"over all 100 secret values, a chance is multiplied by (.*) to (.*)", text
    )
    least, most = map(float, factors[1])
    assert math.exp(-0.1) - 1e-3 < least < 1 < most < math.exp(0.1) + 1e-3


def test_text_from_the_table_cannot_drive_the_terminal():
    hostile = "\x1b]0;title\x07\x9b2J\u202e{}"
    rows = [[hostile, hostile, 1]] + [["plain", hostile, 1], ["plain", "b", 1]] * 2
    write_table("t.csv", [[f"s{hostile}", "y", hostile], *rows * 5])
    secret = ("--secret", f"s{hostile}")
    for line in (
        "inspect t.csv",
        "inspect t.csv --useful y",
        "inspect t.csv --useful missing",
        "release t.csv --useful y --epsilon 0.1 -o out.csv",
        "release t.csv --useful y --epsilon 0.1 -o out.csv --json",
    ):
        result = run(line, *secret, status=2 if "missing" in line else 0)
        assert "title" in result.stdout + result.stderr
        assert not set("\x1b\x07\x9b\u202e") & set(result.stdout + result.stderr)
