"""The optimal method with a prioritised secret."""

import math
from collections import Counter

import pytest
from harness import STAFF, joint_with_output, read_json, run, run_json, write_json

PROBLEM = f"{STAFF} --secret sex,stayed --useful job --criterion mi --epsilon 0.05 --effort 0.02"


def leaked_bits(column):
    joint = joint_with_output(STAFF, read_json("m.json"), column)
    prior = sum(joint.values(), Counter())
    total = prior.total()
    return sum(
        mass / total * math.log2(mass * total / (rows.total() * prior[value]))
        for rows in joint.values()
        for value, mass in rows.items()
    )


@pytest.mark.parametrize("access", ["hidden", "observed"])
def test_the_prioritised_part_leaks_no_more_than_the_rest(access):
    result = run_json(f"design {PROBLEM} --priority stayed --access {access} -o m.json")
    assert 0 < leaked_bits("stayed") <= leaked_bits("sex") + 1e-12
    assert result["priority"]["priority_bits"] == pytest.approx(leaked_bits("stayed"))
    assert result["leakage"]["mi"] <= 0.05
    run(f"audit {STAFF} --mechanism m.json")


def test_audit_fails_a_priority_that_was_only_written_in():
    run(f"design {PROBLEM} -o m.json")
    assert leaked_bits("stayed") > leaked_bits("sex") + 0.001
    write_json("m.json", {**read_json("m.json"), "priority": ["stayed"]})
    run(f"audit {STAFF} --mechanism m.json", status=1)
