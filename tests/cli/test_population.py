"""--confidence and --survey-weight."""

import math
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction

from harness import (
    BINARY,
    DENOMINATOR,
    ROOT,
    SEX_BY_JOB,
    SHARED,
    STAFF,
    assert_refused,
    needs_shared,
    read_json,
    read_table,
    run,
    run_json,
    write_json,
    write_table,
)

CONFIDENT = f"{SEX_BY_JOB} --epsilon 0.3 --confidence 0.95"


def lift_of(rows, mechanism, weight=None):
    """The greatest |ln lift| among the rows that share their kept cells, from exact sums."""
    kernel = {tuple(row["input"]): row for row in mechanism["kernel"]}
    people = Counter()
    for row in rows:
        cells = [
            tuple(row[name].replace(",", ".") for name in mechanism[role])
            for role in ("keep", "secret", "reads")
        ]
        people[tuple(cells)] += Fraction(row[weight].replace(",", ".")) if weight else 1
    joint, secrets, outputs, totals = Counter(), Counter(), Counter(), Counter()
    for (k, s, read), number in people.items():
        for u, share in zip(kernel[read]["outputs"], kernel[read]["weights"], strict=True):
            mass = number * Fraction(share, DENOMINATOR)
            for counter, key in ((joint, (k, s, u)), (secrets, (k, s)), (outputs, (k, u))):
                counter[key] += mass
            totals[k] += mass
    return max(
        abs(math.log(joint[k, s, u] * totals[k] / secrets[k, s] / outputs[k, u]))
        for k, s in secrets
        for kept, u in outputs
        if kept == k
    )


def write_survey(path):
    """The staff, with decimal commas in weights that depend on both sex and job."""
    rows = [
        [row["sex"], row["job"], row["site"], f"{1 + (len(row['job']) + len(row['sex'])) % 3},5"]
        for row in read_table(STAFF)
    ]
    write_table(path, [["sex", "job", "site", "w"], *rows])
    return read_table(path)


def test_a_survey_design_holds_for_the_rows_and_for_their_weights():
    rows = write_survey("survey.csv")
    line = "design survey.csv --secret sex --useful job --epsilon 0.1 -o m.json"
    run(line)
    assert lift_of(rows, read_json("m.json"), "w") > 0.15
    for more in ("", "--keep site", "--keep w", "--utility accuracy"):
        run(f"{line} --survey-weight w {more}")
        assert lift_of(rows, read_json("m.json")) <= 0.1
        assert lift_of(rows, read_json("m.json"), "w") <= 0.1


def test_a_confident_design_states_its_assumptions_and_leaves_a_margin():
    for more in ("", "--keep stayed"):
        result = run_json(f"design {CONFIDENT} {more} -o m.json")
        assert any("independent draws" in note for note in result["notes"])
        assert result["status"] == "feasible"
        assert 0.5 < result["information_bits"] < result["upper_bound_bits"]
        assert read_json("m.json")["confidence"] == 0.95
        assert lift_of(read_table(STAFF), read_json("m.json")) < 0.25


def test_a_file_cannot_claim_more_confidence_than_its_counts_give():
    run(f"design {CONFIDENT} -o m.json")
    write_json("m.json", {**read_json("m.json"), "confidence": 0.99})
    assert_refused(f"release {STAFF} --mechanism m.json -o out.csv", "population", status=1)


def test_release_refuses_only_an_excess_beyond_sampling_noise():
    run(f"design {CONFIDENT} -o m.json")
    rows = read_table(STAFF)
    few = random.Random(1).choices(rows, k=80)
    assert lift_of(few, read_json("m.json")) > 0.3
    write_table("few.csv", [["sex", "job"], *([row["sex"], row["job"]] for row in few)])
    run("release few.csv --mechanism m.json --allow-small-values -o out.csv")

    shifted = [["Male" if row["job"] == "Nurse" else row["sex"], row["job"]] for row in rows]
    write_table("shifted.csv", [["sex", "job"], *shifted])
    assert_refused("release shifted.csv --mechanism m.json -o other.csv", "lift", status=1)


def test_what_cannot_be_promised_is_refused():
    line = f"design {SEX_BY_JOB} --epsilon 0.3 -o m.json"
    assert_refused(f"{line} --confidence 95", "such as 0.95")
    assert_refused(f"{line} --confidence 0.9 --criterion chi2", "lift, max-lift, l1 and ldp")
    assert_refused(f"{line} --confidence 0.9 --pool-below 5", "pooling")
    assert_refused(f"{line} --survey-weight job", "survey weight and useful")
    assert_refused(f"{line} --survey-weight site", "'site'", "not a number")


@needs_shared
def test_nonvoters_leak_nothing_on_the_rows_either():
    table = SHARED / "data/nonvoters.csv"
    line = f"design {table} --secret race --useful educ,income_cat --epsilon 0 -o m.json"
    rows = read_table(table)
    run(f"{line} --weight weight")
    assert lift_of(rows, read_json("m.json")) > 0.05
    run(f"{line} --survey-weight weight")
    assert lift_of(rows, read_json("m.json")) <= 1e-9
    assert lift_of(rows, read_json("m.json"), "weight") <= 1e-9


@needs_shared
def test_the_simulation_on_adult_keeps_its_promise():
    script = [sys.executable, ROOT / "bench/population.py", SHARED / "data/adult.csv"]
    flags = ["--samples", "5", "--least-bits", "2.4", "--command", BINARY]
    result = subprocess.run([*script, *flags], capture_output=True, text=True, check=True)
    assert "| `--confidence 0.95` | 0 of 5 |" in result.stdout
