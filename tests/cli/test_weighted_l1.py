import pytest
from harness import SEX_BY_JOB, STAFF, read_json, run, run_json


@pytest.mark.parametrize(("flags", "cap"), [("", 8), ("--max-outputs 3", 3)])
def test_stays_within_the_cap(flags, cap):
    line = f"design {SEX_BY_JOB} --criterion weighted-l1 --epsilon 0.01 {flags} -o m.json"
    text = run(line).stdout
    assert f"with at most {cap} outputs" in text
    assert "one output may reveal much more" in text
    mechanism = read_json("m.json")
    assert len(mechanism["outputs"]) <= mechanism["criterion"]["max_outputs"] == cap
    audit = run_json(f"audit {STAFF} --mechanism m.json")
    assert audit["leakage"]["weighted-l1"] <= 0.01
    assert audit["information_bits"] > 1


def test_real_values_are_proven_best_within_each_kept_value():
    result = run_json(
        f"design {SEX_BY_JOB} --keep site --criterion weighted-l1 --epsilon 0.01 "
        "--utility accuracy -o m.json"
    )
    assert result["status"] == "optimal"
    assert result["loss_lower_bound"] > 0
