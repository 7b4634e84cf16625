"""Tells the files of Stata, SPSS and SAS by their first bytes."""

import enum
import re

#: So many of a file's first bytes are enough for `package_of`.
START_BYTES = 32


class Package(enum.Enum):
    """A statistical package's format. The value is its name in messages."""

    STATA = "Stata"
    SPSS = "SPSS"
    SAS = "SAS"
    SAS_TRANSPORT = "SAS transport"


_SIGNATURES = {
    # Before Stata 13, a file began with its version, its byte order and the number 1.
    Package.STATA: rb"<stata_dta><header>|[\x68-\x73][\x01\x02]\x01",
    Package.SPSS: rb"\$FL[23]@\(#\)",
    Package.SAS: rb"\x00{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf",
    Package.SAS_TRANSPORT: rb"HEADER RECORD\*{7}LIB",
}


def package_of(start: bytes) -> Package | None:
    """The format of a file that begins so, if it is one of these."""
    return next((package for package, mark in _SIGNATURES.items() if re.match(mark, start)), None)
