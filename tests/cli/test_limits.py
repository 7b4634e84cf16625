"""The limits of docs/limits.md, from both sides, and running out of memory."""

import gzip
import json
import os
import subprocess
from pathlib import Path

import pytest
from harness import PROBLEM, STAFF, assert_refused, coin_mechanism, run, run_json, words
from memory_cap import MIB, capped, is_sanitized, plain, zstd_frame

COUNT = "count t --columns s,y --threads 2 -o counts.csv"
AUDIT = "audit table.csv --mechanism t --threads 2"
INSPECT = "inspect --matrix t"
ENDLESS = 16 * 2**30
FORMS = {
    "plain": plain,
    "gzip": lambda *parts: gzip.compress(plain(*parts), 1),
    "zstd": zstd_frame,
}


@pytest.fixture(params=FORMS)
def write(request):
    return lambda *parts: Path("t").write_bytes(FORMS[request.param](*parts))


def accepted(line, cap=200):
    return run(line, **capped(cap))


def refused(line, *parts, cap=200, **options):
    assert_refused(line, *parts, **capped(cap), **options)


def test_a_row(write):
    rows = b"s,y,z\n" + b"a,b,c\n" * 30
    write(rows, b"a,b,", (b"x", 8 * MIB - 4), b"\n")
    assert "31 rows" in accepted(COUNT).stdout
    write(rows, b"a,b,", (b"x", 8 * MIB - 3), b"\n")
    refused(COUNT, "'t', line 32", "limit of 8388608 bytes", "shorten")


def test_columns(write):
    write(b"s,y", b",c" * 99_998, b"\na,b", b",1" * 99_998)
    assert "1 row" in accepted(COUNT).stdout
    write(b"s,y", b",c" * 99_999, b"\na,b", b",1" * 99_999)
    refused(COUNT, "'t' has 100001 columns, and the limit is 100000", "save only")


def test_columns_to_rank():
    Path("t").write_text(",".join(f"c{at}" for at in range(5001)) + "\n" + "1," * 5000 + "1\n")
    refused("inspect t --secret c0", "5001 columns", "limit on ranking is 5000", "--useful")
    accepted("inspect t --secret c0 --useful c1")


@pytest.mark.parametrize(
    ("start", "byte", "message"),
    [
        (b"s,y\n" + b"a,b\n" * 30, b"x", "line 32: the row is longer than the limit"),
        (b"s,y\n" + b"a,b\n" * 30 + b'a,"', b"\n", "line 32: a quote opens here and is not closed"),
        (b"s,y\n" + b"a,b\n" * 30 + b"a\n", b"\n", "line 32: the row has 1 cell"),
        (b"", b"\n", "no row within its first 16777216 bytes"),
        ("s,y\na,b\n".encode("utf-16"), b"x", "line 3: the row is longer than the limit"),
    ],
    ids=["row", "quote", "ragged", "blank", "UTF-16"],
)
def test_an_archive_is_refused_at_its_fault_and_not_unpacked_whole(start, byte, message):
    Path("t").write_bytes(zstd_frame(start, (byte, ENDLESS)))
    refused(COUNT, "'t'", message)


def test_so_is_one_on_standard_input():
    Path("t").write_bytes(zstd_frame(b"s,y\n" + b"a,b\n" * 30, (b"x", ENDLESS)))
    with open("t", "rb") as file:
        refused(COUNT.replace(" t ", " - "), "standard input, line 32", stdin=file)


@pytest.mark.parametrize(("more", "rows"), [("", 801), ("--skip-last 1", 800)])
def test_the_start_of_a_sound_archive_may_end_inside_quotes(more, rows):
    row = [b'a,b,"', (b"x", 10), (b"\n", 20), (b"x", 100_000), (b"\n", 20), b'"\n']
    Path("t").write_bytes(zstd_frame(b"s,y,z\n", *row * 800, b"a,b,c\n"))
    assert f"{rows} rows" in accepted(f"{COUNT} {more}").stdout


def test_an_archive_that_declares_too_much():
    row = [b"a,b,", (b"x", 4 * MIB), b"\n"]
    top = b"s,y,z\n" + b"a,b,c\n" * 30
    Path("t").write_bytes(zstd_frame(top, *row * 1024, declares_size=True))
    refused(COUNT, "more than 4294967296 bytes and more than 1000 times", "unpack it first")
    Path("t").write_bytes(zstd_frame(top, *row * 18, declares_size=True))
    assert "48 rows" in accepted(COUNT).stdout


def test_the_window_of_zstd():
    Path("t").write_bytes(zstd_frame(b"s,y\na,b\n", window_log=27))
    accepted(COUNT)
    Path("t").write_bytes(zstd_frame(b"s,y\na,b\n", window_log=28))
    refused(COUNT, "window above the limit of 134217728 bytes", "zstd -d --long=31")


def write_mechanism(extra):
    Path("table.csv").write_text("s,y\nf,a\nf,b\nm,a\nm,b\n")
    Path("t").write_text(json.dumps(coin_mechanism())[:-1] + ', "extra":' + extra + "}")


def test_the_depth_of_json():
    write_mechanism("[" * 31 + "]" * 31)
    accepted(AUDIT)
    write_mechanism("[" * 32 + "]" * 32)
    refused(AUDIT, "file 't'", "more than 32 levels deep")


def test_a_zero_byte_does_not_end_json():
    write_mechanism("1")
    size = Path("t").stat().st_size
    Path("t").write_bytes(Path("t").read_bytes() + b"\0junk{")
    refused(AUDIT, "file 't'", f"byte {size + 1} is zero")


def test_a_token_of_json():
    write_mechanism(" " * (64 * MIB - 5) + "null")
    accepted(AUDIT, cap=300)
    write_mechanism(" " * (64 * MIB - 1) + "null")
    refused(AUDIT, "file 't'", "after byte", "limit of 67108864 bytes", cap=300)


def test_the_size_of_a_mechanism_file():
    Path("large").mkdir()
    Path("large/m.json").touch()
    os.truncate("large/m.json", 2**32)
    refused(f"audit {STAFF} --mechanism large/m.json", "valid JSON")
    os.truncate("large/m.json", 2**32 + 1)
    refused(f"audit {STAFF} --mechanism large/m.json", "limit of 4294967296 bytes")


def test_a_kernel_of_junk_is_not_held():
    write_mechanism("0")
    Path("t").write_text(
        Path("t").read_text().replace('"kernel": [', '"kernel": [' + "{}," * 10**6)
    )
    refused(AUDIT, "kernel[0].input is missing", cap=40)


def test_the_columns_of_a_mechanism():
    write_mechanism("0")
    Path("t").write_text(json.dumps(coin_mechanism() | {"keep": list(map(str, range(100_001)))}))
    refused(AUDIT, "keep names 100001 columns, and the limit is 100000")


def test_a_matrix_is_compressed_and_encoded_as_a_table_is(write):
    for encoding in ("utf-8", "utf-16", "cp1252"):
        write(";a;b\nZoë;0,1;0,4\nm;0,4;0,1\n".encode(encoding))
        result = run_json("design --matrix t --epsilon 0.1 -o m.json")
        assert [belief["secret"] for belief in result["beliefs"]] == [["Zoë"], ["m"]]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([b"1,2\n", b"0," * 100_000, b"1\n"], "line 2 has 100001 cells, and the limit is 100000"),
        ([b"1,2\n3,", (b"4", 8 * MIB - 1)], "line 2 is longer than the limit of 8388608 bytes"),
        ([b"1\n" * 1_000_001], "line 1000001 is past the limit of 1000000 rows"),
        ([b"0," * 99_999 + b"1\n"] * 2 + [b"1,1\n" * 499], "501 by 100000 is past the limit"),
    ],
    ids=["columns", "line", "rows", "cells"],
)
def test_a_matrix_past_a_limit(parts, message):
    Path("t").write_bytes(zstd_frame(*parts))
    refused(INSPECT, "the matrix 't'", message)


def test_a_matrix_whose_labels_would_be_copied_without_end():
    Path("t").write_bytes(plain((b"x", 4 * MIB), b",1" * 10_000))
    refused(INSPECT, "at line 1", "536870912 bytes", cap=700)


def test_a_matrix_as_wide_as_may_be():
    Path("t").write_bytes(b"0," * 99_998 + b"1,2\n" + b"0," * 99_998 + b"2,1\n")
    assert "2 secret values by 2 useful values" in accepted(INSPECT).stderr


@pytest.mark.skipif(is_sanitized(), reason="a sanitizer cannot run under a cap on memory")
class TestOutOfMemory:
    @pytest.mark.parametrize("threads", [1, 4])
    def test_in_a_pass(self, threads):
        Path("t").write_text("s,y\n" + "".join(f"a,{row}\n" for row in range(600_000)))
        Path("counts.csv").write_text("old")
        refused(COUNT.replace("2", str(threads)), "out of memory", status=3, cap=60)

    def test_in_json(self):
        write_mechanism("[" + "{}," * 10**6 + "0]")
        refused(AUDIT, "out of memory", status=3, cap=40)

    def test_at_any_point_of_a_release(self):
        # Of several chunks, so that it starts threads.
        header, *rows = Path(STAFF).read_text().splitlines(keepends=True)
        Path("t").write_text("".join([header, *rows * 20]))
        line = f"release {PROBLEM.replace(STAFF, 't')} --threads 2 -o released.csv.zst"
        statuses = set()
        for cap in (*range(1, 30), 200):
            result = subprocess.run(words(line), capture_output=True, text=True, **capped(cap))
            statuses.add(result.returncode)
            assert result.returncode == 0 or "out of memory" in result.stderr, (cap, result.stderr)
            written = set(os.listdir()) - {"examples", "t"}
            assert written == (set() if result.returncode else {"released.csv.zst"}), cap
            Path("released.csv.zst").unlink(missing_ok=True)
        assert statuses == {0, 3}
