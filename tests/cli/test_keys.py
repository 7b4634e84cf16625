import base64
import hashlib
import os
from itertools import accumulate
from pathlib import Path

import pytest
from harness import (
    DENOMINATOR,
    PROBLEM,
    SEX_BY_JOB,
    STAFF,
    assert_refused,
    read_json,
    read_table,
    run,
    run_json,
    write_rows,
)

KEYED = "--mechanism m.json --key k --id id -o out.csv"


@pytest.fixture
def saved():
    run("key -o k")
    run(f"design {PROBLEM} -o m.json")


def documented_draws(key, mechanism, people):
    """The derivation as docs/release.md gives it. `people` are pairs of id and input."""

    def num(number):
        return number.to_bytes(8, "little")

    def text(value):
        value = value.encode() if isinstance(value, str) else value
        return num(len(value)) + value

    def cells(values):
        return num(len(values)) + b"".join(map(text, values))

    def digest(message, key=b""):
        return hashlib.blake2b(message, digest_size=32, key=key).digest()

    rows = {
        tuple(row["input"]): sorted(
            (mechanism["outputs"][output], weight)
            for output, weight in zip(row["outputs"], row["weights"], strict=True)
        )
        for row in mechanism["kernel"]
    }
    message = text("leakbound mechanism 1") + cells(mechanism["reads"])
    message += cells(mechanism["columns"]) + num(len(rows))
    for read, outputs in sorted(rows.items()):
        message += cells(read) + num(len(outputs))
        message += b"".join(text(digest(cells(output))) + num(weight) for output, weight in outputs)
    start = text("leakbound draw 1") + text(digest(message))
    for person, read in people:
        bits = digest(start + text(person) + cells(read), digest(key))[:8]
        r = int.from_bytes(bits, "little") % DENOMINATOR
        ends = accumulate(weight for _, weight in rows[read])
        yield next(output for (output, _), end in zip(rows[read], ends, strict=True) if end > r)


def test_a_key_is_private_new_and_never_replaces_a_file():
    assert run_json("key -o k")["output"] == "k"
    run("key -o other")
    assert len(Path("k").read_bytes()) == 32
    assert Path("k").read_bytes() != Path("other").read_bytes()
    assert Path("k").stat().st_mode & 0o777 == 0o600
    Path("link").symlink_to("nowhere")
    for name in ("k", "link"):
        assert_refused(f"key -o {name}", "never replaces")
    assert_refused("key -o -", "standard output")
    assert_refused("key -o no/k", "folder does not exist")


def test_draws_are_the_documented_ones():
    run("key -o k")
    run(f"design {PROBLEM} --keep site -o m.json")
    run(f"release {STAFF} {KEYED}")
    mechanism = read_json("m.json")
    people = [
        (row["id"], tuple(row[name] for name in mechanism["reads"])) for row in read_table(STAFF)
    ]
    expected = documented_draws(Path("k").read_bytes(), mechanism, people)
    assert [[row["group"], row["job"]] for row in read_table("out.csv")] == list(expected)


def test_a_person_keeps_their_output_in_any_order_and_any_company(saved):
    assert run_json(f"release {STAFF} {KEYED}")["warnings"] == []
    people = read_table(STAFF)
    first = {
        person["id"]: {"id": person["id"], **row}
        for person, row in zip(people, read_table("out.csv"), strict=True)
    }
    write_rows([{"job": row["job"], "id": row["id"]} for row in people[::-3]])
    run(f"release t.csv {KEYED} --publish-id --shuffle")
    again = read_table("out.csv")
    assert len(again) == 667
    assert all(row == first[row["id"]] for row in again)


def test_ids_are_the_same_however_the_file_is_saved_and_are_never_merged(saved):
    rows = [row | {"id": "éÉ"[n % 2] + str(n // 2)} for n, row in enumerate(read_table(STAFF))]
    write_rows(rows)
    run(f"release t.csv {KEYED}")
    first = Path("out.csv").read_bytes()
    lines = ["JOB;ID", *(f"{row['job']}; {row['id']} " for row in rows)]
    for encoding in ("utf-16", "cp1252"):
        Path("t.csv").write_text("\r\n".join(lines), encoding=encoding)
        result = run_json(f"release t.csv {KEYED}")
        assert (result["repeated_id_rows"], result["left_out"]) == (0, ["ID"])
        assert Path("out.csv").read_bytes() == first
    write_rows(rows)
    line = "release t.csv --secret sex --useful job --epsilon 0.1 --id id --publish-id -o out.csv"
    run(f"{line} --spellings merge")
    assert [row["id"] for row in read_table("out.csv")] == [row["id"] for row in rows]


def test_the_key_appears_in_no_output(saved):
    line = f"release {STAFF} {KEYED} --codebook c.csv --save-mechanism again.json"
    shown = "".join(r.stdout + r.stderr for r in (run(line), run(line, "--json"))).encode()
    for name in ("out.csv", "c.csv", "again.json", "k.used"):
        shown += Path(name).read_bytes()
    key = Path("k").read_bytes()
    for secret in (key, hashlib.blake2b(key, digest_size=32).digest()):
        for form in (secret, secret.hex().encode(), base64.b64encode(secret)):
            assert form[:12] not in shown


def test_a_second_mechanism_or_a_changed_key_gets_a_warning(saved):
    for _ in range(2):
        assert run_json(f"release {STAFF} {KEYED}")["warnings"] == []
    assert Path("k.used").stat().st_mode & 0o777 == 0o600
    assert Path("k.used").read_text().count("\n") == 1
    run(f"design {SEX_BY_JOB} --epsilon 0.2 -o m.json")
    Path("link").symlink_to("k")
    for key in ("link", "k"):
        line = f"release {STAFF} --mechanism m.json --key {key} --id id -o out.csv"
        (warning,) = run_json(line)["warnings"]
        assert "another mechanism" in warning
    Path("k").write_bytes(Path("k").read_bytes() + b"\n")
    (warning,) = run_json(f"release {STAFF} {KEYED}")["warnings"]
    assert "has changed" in warning


def test_a_record_that_cannot_be_kept_does_not_stop_a_release(saved):
    Path("k.used").write_text("my notes\n")
    (warning,) = run_json(f"release {STAFF} {KEYED}")["warnings"]
    assert "could not be noted" in warning
    assert Path("k.used").read_text() == "my notes\n"
    first = Path("out.csv").read_bytes()

    # A name that cannot be created, even by a user whom a read-only folder does not stop.
    long_name = "k" * 253
    Path("k").rename(long_name)
    line = f"release {STAFF} --mechanism m.json --id id -o out.csv --key"
    assert "could not be noted" in run(line, long_name).stderr

    reader, writer = os.pipe()
    os.write(writer, Path(long_name).read_bytes())
    os.close(writer)
    assert "is a pipe" in run(line, f"/dev/fd/{reader}", pass_fds=[reader]).stderr
    os.close(reader)
    assert Path("out.csv").read_bytes() == first


def test_a_careless_key_is_remarked_on(saved):
    Path("k").write_bytes(bytes(32))
    Path("k").chmod(0o644)
    shown = run(f"release {STAFF} {KEYED}")
    assert "does not look random" in shown.stderr
    assert "Others can read" in shown.stdout


def test_repeated_ids_get_a_warning_and_empty_ones_an_error(saved):
    rows = read_table(STAFF)
    write_rows([*rows[:-1], rows[-1] | {"id": " "}])
    assert_refused(f"release t.csv {KEYED}", "line 2001", "column 'id', the id is empty")
    write_rows(rows * 2)
    result = run_json(f"release t.csv {KEYED}")
    assert result["repeated_id_rows"] == 2000
    assert "repeats" in result["warnings"][0]
    released = read_table("out.csv")
    assert released[:2000] == released[2000:]


def test_a_first_release_may_save_its_mechanism_but_not_replace_one():
    run("key -o k")
    flags = "--key k --id id -o out.csv"
    assert_refused(f"release {PROBLEM} {flags}", "needs a saved mechanism")
    flags += " --save-mechanism m.json"
    run(f"release {PROBLEM} {flags}")
    first = Path("out.csv").read_bytes()
    run(f"release {PROBLEM} {flags}")
    assert Path("out.csv").read_bytes() == first
    assert_refused(f"release {SEX_BY_JOB} --epsilon 0.2 {flags}", "holds another mechanism")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--key k", "--key needs --id"),
        ("--publish-id", "--publish-id needs --id"),
        ("--key short --id id", "31 of the 32 bytes"),
        ("--key absent --id id", "does not exist"),
        ("--key examples --id id", "a folder"),
        ("--key k --id idd", "no column 'idd'"),
        ("--publish-id --id sex", "'sex' is one that the mechanism names"),
        ("--key k --id job", "'job' is one that the mechanism names"),
        ("--key k --id id --weight age", "not one person"),
        ("--key k --id id --codebook k", "would overwrite"),
    ],
)
def test_bad_usage(saved, flags, message):
    Path("short").write_bytes(os.urandom(31))
    assert_refused(f"release {STAFF} --mechanism m.json -o out.csv {flags}", message)
