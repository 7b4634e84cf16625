"""Stata, SPSS and SAS store a date as a number, which only its display format tells from others.

pyreadstat knows only some of those formats, and takes 25 hours for one o'clock.
"""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from leakbound.formats._packages import Package

Conversion = Callable[[pa.Array], pa.Array]

# These are microseconds, and the epochs are days before 1970.
_MILLISECOND = 1000
_SECOND = 1000 * _MILLISECOND
_DAY = 86400 * _SECOND
_SINCE_1960 = 3653
_SINCE_1582 = 141428


def _dates(unit: int, epoch: int) -> Conversion:
    def convert(numbers: pa.Array) -> pa.Array:
        days = pc.floor(pc.divide(numbers, _DAY / unit))
        return pc.subtract(days, epoch).cast(pa.int32()).cast(pa.date32())

    return convert


def _moments(unit: int, epoch: int) -> Conversion:
    def convert(numbers: pa.Array) -> pa.Array:
        since_1970 = pc.subtract(numbers, epoch * _DAY / unit)
        whole = pc.floor(since_1970)
        rest = pc.round(pc.multiply(pc.subtract(since_1970, whole), unit)).cast(pa.int64())
        ticks = pc.add_checked(pc.multiply_checked(whole.cast(pa.int64()), unit), rest)
        return ticks.cast(pa.timestamp("us"))

    return convert


def _clock(unit: int) -> Conversion:
    """The result is text, since such a column can also hold spans of more than a day."""

    def spell(number: float) -> str:
        seconds, rest = divmod(round(abs(number) * unit), _SECOND)
        whole = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return "-" * (number < 0) + whole + f".{rest:06}".rstrip("0").rstrip(".")

    return _each(spell)


def _periods(in_a_year: int, pattern: str) -> Conversion:
    def spell(number: float) -> str:
        years, period = divmod(int(number // 1), in_a_year)
        return pattern.format(1960 + years, period + 1)

    return _each(spell)


def _each(spell: Callable[[float], str]) -> Conversion:
    def convert(numbers: pa.Array) -> pa.Array:
        coded = numbers.dictionary_encode()
        return pa.array(map(spell, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)

    return convert


_SAS = {
    r"(?i)(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|NLDATM[A-Z]*|EURDFDT"
    r"|(E|B|IS)8601D[NTZ])[\d.]*": _moments(_SECOND, _SINCE_1960),
    r"(?i)(DATE|(DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|YYQ)[BCDNPS]?|(WEEK|WORD)DAT[EX]|MONYY|YYMON|JULIAN"
    r"|YEAR|NLDATE[A-Z]*|EURDF(DD|DE|MY|WDX|WKX)|(E|B|IS)8601DA)[\d.]*": _dates(_DAY, _SINCE_1960),
    r"(?i)(TIME|TIMEAMPM|HHMM|TOD|(E|B|IS)8601TM)[\d.]*": _clock(_SECOND),
}
_FORMATS = {
    Package.STATA: {
        r"%-?t?d.*": _dates(_DAY, _SINCE_1960),
        r"%-?tc[Hh]+:MM(:SS)?": _clock(_MILLISECOND),
        r"%-?t[cC].*": _moments(_MILLISECOND, _SINCE_1960),
        r"%-?tw.*": _periods(52, "{}w{:02}"),
        r"%-?tm.*": _periods(12, "{}-{:02}"),
        r"%-?tq.*": _periods(4, "{}Q{}"),
        r"%-?th.*": _periods(2, "{}H{}"),
    },
    Package.SPSS: {
        r"(DATETIME|YMDHMS)[\d.]*": _moments(_SECOND, _SINCE_1582),
        r"([AEJS]?DATE|QYR|MOYR|WKYR)[\d.]*": _dates(_SECOND, _SINCE_1582),
        r"[DM]?TIME[\d.]*": _clock(_SECOND),
    },
    Package.SAS: _SAS,
    Package.SAS_TRANSPORT: _SAS,
}


def conversion_for(package: Package, display: str) -> Conversion | None:
    """What turns doubles into the dates or times that they stand for, if they do."""
    formats = _FORMATS[package]
    return next((formats[known] for known in formats if re.fullmatch(known, display)), None)
