"""What an earlier leakbound wrote still loads, and still gives each person the same output."""

import shutil
from pathlib import Path

import pytest
from harness import (
    assert_refused,
    read_json,
    read_table,
    run,
    run_json,
    write_json,
    write_table,
)
from stored import MECHANISMS, RELEASES, VERSIONS, each_release, each_version

LIFT = VERSIONS[0] / "mechanisms/lift.json"
PEOPLE = VERSIONS[0] / "people.csv"


def release(stored, *more, table=None):
    files = [table or stored.table, "--mechanism", stored.mechanism, "--key", stored.copy_of_key()]
    run("release -o released.csv", *files, *stored.flags, *more)
    return Path("released.csv").read_bytes()


def stored_release(name):
    return next(stored for stored in RELEASES if stored.mechanism.stem == name)


def test_every_mechanism_has_a_release():
    assert sorted({stored.mechanism for stored in RELEASES}) == MECHANISMS
    assert MECHANISMS


@each_release
def test_a_keyed_release_is_the_same(stored):
    stored.assert_is(release(stored, "--save-mechanism", "saved.json"))
    original = read_json(stored.mechanism)
    if "certificate" in original:
        assert read_json("saved.json") == original


@pytest.mark.parametrize("name", ["lift", "observed", "keep", "dates"])
def test_each_person_has_the_same_output_in_any_order_and_on_any_threads(name):
    stored = stored_release(name)
    stored.assert_is(release(stored))
    people = read_table(stored.table)
    outputs = zip(people, read_table("released.csv"), strict=True)
    expected = [{"id": person["id"], **output} for person, output in outputs]
    # The padding spreads the rows over many chunks.
    padded = [[*person.values(), "x" * 10_000] for person in reversed(people)]
    write_table("reversed.csv", [[*people[0], "padding"], *padded])
    for threads in ("1", "2"):
        release(stored, "--publish-id", "--threads", threads, table="reversed.csv")
        assert read_table("released.csv") == expected[::-1]
    release(stored, "--publish-id", "--shuffle")
    assert sorted(read_table("released.csv"), key=str) == sorted(expected, key=str)


def test_a_shuffle_without_ids_has_the_same_rows():
    stored = stored_release("keep")
    in_order = release(stored).splitlines()
    shuffled = release(stored, "--shuffle").splitlines()
    assert shuffled != in_order
    assert sorted(shuffled) == sorted(in_order)


def test_a_table_of_counts_is_still_released():
    """It has no ids, and so no keyed draw."""
    run("count --columns sex,job -o counts.csv", PEOPLE)
    run("release counts.csv --weight count -o released.csv --mechanism", LIFT)
    released = read_table("released.csv")
    assert sum(int(row["count"]) for row in released) == len(read_table(PEOPLE))
    assert all([row["group"], row["job"]] in read_json(LIFT)["outputs"] for row in released)


@each_version
def test_a_keys_record_is_still_understood(folder):
    shutil.copy(folder / "test.key", ".")
    record = Path(shutil.copy(folder / "test.key.used", "."))

    def warnings(name):
        mechanism = folder / "mechanisms" / name
        line = "release --key test.key --id id -o released.csv --mechanism"
        return " ".join(run_json(line, mechanism, folder / "people.csv")["warnings"])

    assert "drawn again" not in warnings("lift.json")
    assert record.read_bytes() == (folder / "test.key.used").read_bytes()
    assert "has also been used with another mechanism" in warnings("l1.json")


@each_version
def test_a_codebook_still_gives_the_mechanisms_estimate(folder):
    def estimate(flag, name):
        run("estimate -o estimate.csv", folder / "released.csv", flag, folder / name)
        return {row["job"]: float(row["share"]) for row in read_table("estimate.csv")}

    expected = estimate("--mechanism", "mechanisms/lift.json")
    assert estimate("--codebook", "codebook.csv") == pytest.approx(expected, abs=1e-6)


def test_a_newer_version_is_refused_before_any_other_field_is_read():
    newer = len(VERSIONS) + 1
    write_json("new.json", {"kernel": "new", "format": "leakbound-mechanism", "version": newer})
    for command in ("release -o released.csv", "audit", "report -o report.html"):
        assert_refused(
            f"{command} examples/staff.csv --mechanism new.json",
            f"format version {newer}",
            "use a newer leakbound",
        )


def test_a_field_that_a_later_version_adds_changes_no_draw():
    mechanism = read_json(LIFT)
    for place in (mechanism, mechanism["kernel"][0], mechanism["certificate"]):
        place["note"] = {"any": ["value", 1.5, None]}
    write_json("noted.json", mechanism)
    stored = stored_release("lift")
    files = [stored.table, "--key", stored.copy_of_key()]
    run("release -o released.csv --mechanism noted.json", *files, *stored.flags)
    stored.assert_is(Path("released.csv").read_bytes())


@pytest.mark.parametrize(
    "place", [lambda file: file["criterion"], lambda file: file["coding"]["joined"]]
)
def test_a_claim_or_a_rule_that_is_not_known_is_refused(place):
    mechanism = read_json(VERSIONS[0] / "mechanisms/dates.json")
    place(mechanism)["later"] = 1
    write_json("new.json", mechanism)
    assert_refused("audit examples/staff.csv --mechanism new.json", "unknown field 'later'")
