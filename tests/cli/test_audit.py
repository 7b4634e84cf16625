import itertools
import math
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from harness import (
    DENOMINATOR,
    PROBLEM,
    STAFF,
    assert_refused,
    coin_mechanism,
    read_json,
    read_table,
    run,
    run_json,
    write_json,
    write_table,
)


def joint_lift(paths, given=()):
    """The lift of sex, from the chance of every combination of outputs for every row."""
    mechanisms = [read_json(path) for path in paths]
    kernels = [{tuple(row["input"]): row for row in m["kernel"]} for m in mechanisms]
    rows = read_table(STAFF)
    priors, joint = defaultdict(Counter), defaultdict(Counter)
    for row in rows:
        known = tuple(row[name] for name in given)
        priors[known][row["sex"]] += 1
        draws = []
        for mechanism, kernel in zip(mechanisms, kernels, strict=True):
            entry = kernel[tuple(row[name] for name in mechanism["reads"])]
            draws.append(zip(entry["outputs"], entry["weights"], strict=True))
        for ways in itertools.product(*draws):
            outputs, weights = zip(*ways, strict=True)
            joint[known, outputs][row["sex"]] += math.prod(w / DENOMINATOR for w in weights)
    return max(
        abs(math.log(group[sex] / group.total() * priors[known].total() / number))
        if group[sex]
        else math.inf
        for (known, _), group in joint.items()
        for sex, number in priors[known].items()
    )


@pytest.mark.parametrize(
    ("second", "given"),
    [
        ("--useful grade", ()),
        ("--useful age --access observed", ()),
        ("--useful grade --keep site", ("site",)),
    ],
)
def test_two_mechanisms_leak_what_their_product_does(second, given):
    first = run_json(f"design {PROBLEM} -o a.json")
    run(f"design {STAFF} --secret sex --epsilon 0.1 {second} -o b.json")
    result = run_json(f"audit {STAFF} --mechanism a.json --mechanism b.json")
    assert float(result["leakage"]["lift"]) == pytest.approx(
        joint_lift(["a.json", "b.json"], given)
    )
    assert result["leakage"].keys() == first["leakage"].keys()
    assert result["holds"]
    assert [each["file"] for each in result["mechanisms"]] == ["a.json", "b.json"]
    assert result["mechanisms"][0]["leakage"] == first["leakage"]
    assert ("whole_row" in result) == bool(given)


def test_each_mechanism_codes_the_table_in_its_own_way():
    base = f"design {STAFF} --secret sex --useful grade --epsilon 5"
    run(f"{base} --bins grade=3 -o a.json")
    run(f"{base} --bins grade=5 -o b.json")
    both = run_json(f"{base} --bins grade=3,5 -o c.json")
    result = run_json(f"audit {STAFF} --mechanism a.json b.json")
    assert result["leakage"] == pytest.approx(both["leakage"])


def test_a_secret_that_is_binned_in_two_ways_has_the_bins_of_both():
    base = f"design {STAFF} --secret grade --useful job --epsilon 0.2"
    run(f"{base} --bins grade=3 -o a.json")
    run(f"{base} --bins grade=5 -o b.json")
    assert len(run_json(f"audit {STAFF} --mechanism a.json b.json")["beliefs"]) == 3


@pytest.mark.parametrize(
    "line",
    [
        "t.csv --mechanism m.json m.json",
        "--mechanism m.json m.json t.csv",
        "--mechanism=m.json m.json --sep , t.csv",
        "--mechanism m.json t.csv --mechanism m.json",
    ],
)
def test_one_file_twice_is_two_releases(line):
    write_json("m.json", coin_mechanism())
    Path("t.csv").write_text("s,y\n0,a\n1,b\n")
    assert run_json(f"audit {line}")["leakage"]["lift"] == pytest.approx(math.log(5))


def test_a_bound_can_be_put_on_the_mechanisms_together():
    write_json("m.json", coin_mechanism())
    write_json("tight.json", coin_mechanism(0.5))
    Path("t.csv").write_text("s,y\n0,a\n1,b\n")
    line = "audit t.csv --mechanism m.json m.json"
    assert "Each bound holds alone. Together, lift is 1.609." in run(line).stdout
    assert run_json(f"{line} --epsilon 1.61")["joint_holds"]
    assert not run_json(f"{line} --epsilon 1.6", status=1)["holds"]
    assert run_json(f"{line} --criterion t-closeness --epsilon 0.4")["holds"]
    assert "1 of 3 bounds does not hold" in run(f"{line} tight.json", status=1).stdout
    assert_refused(line + " m.json" * 15, "17 mechanisms", "16")


def test_a_mechanism_can_be_measured_for_another_secret():
    run(f"design {STAFF} --secret sex --useful job --epsilon 9 --criterion max-lift -o m.json")
    raw = run_json(f"inspect {STAFF} --secret stayed --useful job")["leakage"]
    result = run_json(f"audit {STAFF} --mechanism m.json --secret stayed")
    assert result["leakage"] == pytest.approx(raw)


def test_a_matrix_takes_the_names_of_the_mechanism():
    Path("p.txt").write_text("0.3 0.2\n0.1 0.4\n")
    made = run_json("design --matrix p.txt --secret '\"a, b\"' --epsilon 0.1 -o m.json")
    assert run_json("audit --matrix p.txt --mechanism m.json")["leakage"] == made["leakage"]
    assert run_json("audit --matrix p.txt --mechanism m.json m.json")["leakage"]["lift"] > 0.1


def test_mechanisms_may_spell_a_column_in_different_cases():
    def joint(secret, useful):
        run(f"design {STAFF} --secret {secret} --useful {useful} --epsilon 0.1 -o b.json")
        return run_json(f"audit {STAFF} --mechanism a.json b.json")

    run(f"design {PROBLEM} -o a.json")
    result = joint("SEX", "Job")
    assert result["secret"] == ["sex"]
    assert result["leakage"] == joint("sex", "job")["leakage"]
    assert "releases job, which is" in run(f"audit {STAFF} --mechanism a.json --secret JOB").stdout


def test_rows_with_unseen_values_are_counted():
    write_json("m.json", coin_mechanism())
    Path("t.csv").write_text("s,y\n0,a\n1,b\n1,c\n0,c\n1,d\n")
    assert_refused("audit t.csv --mechanism m.json", "'c'", "3 rows (60.0%)", "--skip-unseen")
    result = run_json("audit t.csv --mechanism m.json --skip-unseen")
    assert result["unseen_rows"] == 3
    assert result["leakage"]["lift"] == pytest.approx(math.log(2))
    assert "3 rows" in result["warnings"][0]


def test_mechanisms_with_different_survey_weights_are_not_checked_together():
    for weight in "vw":
        write_json(f"{weight}.json", coin_mechanism() | {"survey_weight": weight})
    Path("t.csv").write_text("s;y;v;w\n0;a;1.250;1\n1;b;1250;1\n")
    line = "audit t.csv --weight-decimal , --mechanism v.json"
    run(line)
    assert_refused(f"{line} w.json", "different survey weights", "audit each by itself")


def test_a_table_without_the_survey_weight_is_checked_on_its_rows():
    write_json("m.json", coin_mechanism() | {"survey_weight": "w"})
    Path("t.csv").write_text("s,y,w\n0,a,1\n1,b,3\n")
    result = run_json("audit t.csv --mechanism m.json", status=1)
    assert result["weighted"]["leakage"]["lift"] == pytest.approx(math.log(2.5))
    twice = run_json("audit t.csv --mechanism m.json m.json", status=1)
    assert twice["weighted"]["leakage"]["lift"] == pytest.approx(math.log(7))
    Path("t.csv").write_text("s,y\n0,a\n1,b\n")
    result = run_json("audit t.csv --mechanism m.json")
    assert "lacks the survey weight" in result["warnings"][0]


def test_a_population_guarantee_fails_only_beyond_sampling_noise():
    def table(same, other):
        rows = [(0, "a", same), (0, "b", other), (1, "a", other), (1, "b", same)]
        write_table("t.csv", [("s", "y", "n"), *rows])

    table(60_000, 40_000)
    run("design t.csv --weight n --secret s --useful y --epsilon 0.1 --confidence 0.95 -o m.json")
    line = "audit t.csv --weight n --mechanism m.json"
    table(13, 7)
    result = run_json(line)
    assert (result["holds"], result["within_sampling_noise"]) == (False, True)
    assert "within sampling noise" in run(line).stdout
    table(13_000, 7_000)
    assert not run_json(line, status=1)["within_sampling_noise"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--mechanism m.json --keep y", "--keep needs --released"),
        ("--mechanism m.json --criterion l1", "--criterion needs --epsilon"),
        ("--mechanism m.json --criterion l2 --epsilon 1", "'l2' is unknown"),
        ("--mechanism m.json --bins s=1", "--bins cannot be combined with --mechanism"),
        ("--released t.csv", "--secret is required"),
        ("--released t.csv --mechanism m.json m.json", "takes one --mechanism"),
        ("--released t.csv --secret s --strict", "--strict needs a bound"),
        ("--released t.csv --secret s --confidence 95", "such as 0.95"),
        ("--released t.csv --secret s --columns z", "'z'"),
        ("--released t.csv --secret s --keep s", "both kept and secret"),
        ("--released t.csv --secret y --weight s", "a table of counts"),
        ("--released nowhere.csv --secret s", "'nowhere.csv'"),
    ],
)
def test_bad_usage(flags, message):
    write_json("m.json", coin_mechanism())
    Path("t.csv").write_text("s,y\n0,a\n1,b\n")
    assert_refused(f"audit t.csv {flags}", message)
