"""A confidence in a mechanism file is believed only once it has been certified again."""

from pathlib import Path

import pytest
from harness import (
    DENOMINATOR,
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    coin_mechanism,
    read_json,
    run,
    run_json,
    write_json,
    write_table,
)


def write_claim(path, stores_counts, **changes):
    mechanism = {**read_json(path), **changes}
    if not stores_counts:
        del mechanism["certificate"]
    write_json("claim.json", mechanism)


@pytest.mark.parametrize("stores_counts", [True, False])
def test_a_confidence_added_by_hand_fails(stores_counts):
    run(f"design {PROBLEM} -o m.json")
    write_claim("m.json", stores_counts, confidence=0.95)
    alone = f"audit {STAFF} --mechanism claim.json"
    together = run_json(f"{alone} m.json", status=1)
    assert not together["holds"]
    assert together["mechanisms"][1]["holds"]
    for result in (run_json(alone, status=1), together["mechanisms"][0]):
        assert (result["holds"], result["within_sampling_noise"]) == (False, False)
        assert (result["guarantee"], result["uncertified_confidence"]) == ("table", 0.95)
        assert "confidence" not in result
    for line in (alone, f"{alone} m.json", f"{alone} --epsilon 5"):
        text = run(line, status=1).stdout
        assert "not certified for the population" in text.splitlines()[0]
        assert ": certified" not in text
        assert "The bound is for the population" not in text
    line = f"release {STAFF} --mechanism claim.json -o out.csv"
    assert_refused(line, "cannot be certified for the population", status=1)


@pytest.mark.parametrize("stores_counts", [True, False])
def test_a_true_confidence_passes_and_says_on_what(stores_counts):
    run(f"design {SEX_BY_JOB} --epsilon 0.5 --confidence 0.9 --effort 0.1 -o m.json")
    write_claim("m.json", stores_counts)
    line = f"audit {STAFF} --mechanism claim.json"
    result = run_json(line)
    assert (result["holds"], result["guarantee"], result["confidence"]) == (True, "population", 0.9)
    assert ("2,000 rows that the file stores" in run(line).stdout) == stores_counts
    write_claim("m.json", stores_counts, confidence=0.999999)
    run(line, status=1)


def test_it_excuses_no_excess_as_noise():
    rows = [["0", "a"], ["1", "b"]] * 6 + [["0", "b"], ["1", "a"]] * 4
    write_table("t.csv", [["s", "y"], *rows])
    write_table("out.csv", [["y"], *([y] for _, y in rows)])
    same = [{"input": [y], "outputs": [u], "weights": [DENOMINATOR]} for u, y in enumerate("ab")]
    write_json("m.json", {**coin_mechanism(0.2), "kernel": same, "confidence": 0.95})
    for more in ("", "--released out.csv"):
        result = run_json(f"audit t.csv --mechanism m.json {more}", status=1)
        assert not result["within_sampling_noise"]


def test_a_criterion_that_allows_no_confidence_has_none():
    run(f"design {PROBLEM} --criterion chi2 -o m.json")
    write_claim("m.json", True, confidence=0.95)
    assert "not for 'chi2'" in run(f"audit {STAFF} --mechanism claim.json", status=1).stdout


@pytest.mark.parametrize("confidence", ["0.9999999", "0.999999999999999"])
def test_no_confidence_is_shown_as_certainty(confidence):
    flags = f"--epsilon 2 --confidence {confidence} --effort 0.05"
    text = run(f"design {SEX_BY_JOB} {flags} -o m.json --public-report p.html").stdout
    text += run(f"audit {STAFF} --mechanism m.json").stdout + Path("p.html").read_text()
    assert "99.99999" in text
    assert "100% confidence" not in text
