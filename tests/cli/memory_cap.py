"""Runs the command with little memory, on files that unpack to much at no cost in making them."""

import functools
import os
import resource
import struct
import subprocess

import harness

MIB = 2**20
_BLOCK = 128 * 1024


@functools.cache
def _is_sanitized(binary):
    listing = subprocess.run(
        [binary, "--version"],
        env={**os.environ, "ASAN_OPTIONS": "help=1", "TSAN_OPTIONS": "help=1"},
        capture_output=True,
    )
    return b"Sanitizer" in listing.stderr


def is_sanitized():
    return _is_sanitized(harness.BINARY)


def capped(mebibytes):
    """Options for harness.run. A sanitizer's shadow memory fits no cap, so it gets none.

    No file may pass 256 MiB either, which shows that an archive was not unpacked whole.
    """
    caps = {resource.RLIMIT_FSIZE: 256 * MIB, resource.RLIMIT_CORE: 0}
    if not is_sanitized():
        caps[resource.RLIMIT_DATA] = mebibytes * MIB

    def apply():
        for kind, cap in caps.items():
            resource.setrlimit(kind, (cap, cap))

    return {"preexec_fn": apply}


def zstd_frame(*parts, window_log=20, declares_size=False):
    """A part is some bytes, or a pair of one byte and how often it comes (RFC 8878)."""
    blocks = []
    for part in parts:
        if isinstance(part, bytes):
            pieces = [part[at : at + _BLOCK] for at in range(0, len(part), _BLOCK)]
            blocks += [(0, len(piece), piece) for piece in pieces]
        else:
            byte, times = part
            blocks += [(1, min(_BLOCK, times - at), byte) for at in range(0, times, _BLOCK)]
    frame = [b"\x28\xb5\x2f\xfd", bytes([0xC0 if declares_size else 0, (window_log - 10) << 3])]
    if declares_size:
        frame.append(struct.pack("<Q", sum(size for _, size, _ in blocks)))
    for number, (kind, size, content) in enumerate(blocks, 1):
        header = size << 3 | kind << 1 | (number == len(blocks))
        frame.append(header.to_bytes(3, "little") + content)
    return b"".join(frame)


def plain(*parts):
    return b"".join(part if isinstance(part, bytes) else part[0] * part[1] for part in parts)
