"""Times the refusal of input past each limit, under a cap on memory.

The tables are packed with the zstd command, so that none needs its full size on disk beforehand.
"""

import itertools
import os
import resource
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import common

MIB = 2**20
TOP = b"s,y\n" + b"a,b\n" * 30
COUNT = ("count", "input", "--columns", "s,y", "--threads", "2", "-o", "counts.csv")
AUDIT = ("audit", "table.csv", "--mechanism", "input")
MATRIX = ("inspect", "--matrix", "input")


def packed(parts: Iterable[bytes]) -> bytes:
    """One zstd frame, which does not declare its size."""
    with tempfile.TemporaryFile() as file:
        with subprocess.Popen(["zstd", "-1"], stdin=subprocess.PIPE, stdout=file) as zstd:
            assert zstd.stdin is not None
            zstd.stdin.writelines(parts)
        file.seek(0)
        return file.read()


def endless(start: bytes, unit: bytes) -> list[bytes]:
    """Frames that unpack to `start`, and then 64 GiB of `unit`."""
    return [packed([start]), *[packed([unit * (MIB // len(unit))] * 16)] * 4096]


def ids(rows: int) -> Iterator[bytes]:
    """A table in which every row differs."""
    yield TOP
    for first in range(0, rows, 10_000):
        yield "".join(f"a,{row}\n" for row in range(first, first + 10_000)).encode()


def cases() -> Iterator[tuple[str, tuple[str, ...], Iterable[bytes]]]:
    """A title, a command, and the pieces of its input."""
    yield "A row of 64 GiB, zstd", COUNT, endless(TOP, b"x")
    yield "An open quote before 64 GiB of rows, zstd", COUNT, endless(TOP + b'a,"', b"a,b\n")
    yield "64 GiB of blank lines, zstd", COUNT, endless(b"\n", b"\n")
    yield "64 GiB of sound rows, zstd", COUNT, endless(TOP, b"a,b\n")
    yield "A million columns", COUNT, [b"s,y", b",c" * 999_998]
    yield "11 million ids", COUNT, ids(11_000_000)
    cells = (b"a,%d%s\n" % (row, b"x" * MIB) for row in range(600))
    yield "600 different cells of 1 MiB, zstd", COUNT, [packed(itertools.chain([TOP], cells))]
    yield "JSON a million levels deep", AUDIT, [b"[" * 10**6]
    yield "A JSON string of 256 MiB", AUDIT, [b'"', *[b"x" * MIB] * 256]
    yield "50 million JSON numbers", AUDIT, [b"[", *[b"0," * 10**5] * 500]
    yield "A matrix of 64 GiB, zstd", MATRIX, endless(b"1,2\n", b"1,2\n")
    yield "A matrix with a label of 1 MiB on 10,000 entries", MATRIX, [b"x" * MIB, b",1" * 10**4]


def refuse(words: Iterable[str], cap: int) -> tuple[int, resource.struct_rusage, str]:
    """The exit status, what was used, and the message."""
    with subprocess.Popen(
        [common.COMMAND, *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
    ) as child:
        assert child.stderr is not None
        message = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, usage, message


def main() -> None:
    """Prints a row for each case, and stops at one that is not refused for a limit."""
    parser = common.parser(__doc__)
    parser.add_argument("--cap-mib", type=int, default=3072)
    cap = parser.parse_args().cap_mib * MIB
    common.print_header("input", "processor seconds", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("table.csv").write_bytes(TOP)
        for title, words, parts in cases():
            with open("input", "wb") as file:
                file.writelines(parts)
            status, usage, message = refuse(words, cap)
            if status != 2 or "limit" not in message:
                raise SystemExit(f"{title}: exit status {status}: {message}")
            seconds = usage.ru_utime + usage.ru_stime
            common.print_row(title, f"{seconds:.2f}", f"{usage.ru_maxrss / 1024:,.0f}")


if __name__ == "__main__":
    main()
