"""Writes the files of SAS with the ReadStat inside pyreadstat, which has no call for that."""

import ctypes
from ctypes import c_char_p, c_double, c_long, c_size_t, c_ssize_t, c_void_p
from pathlib import Path

from pyreadstat import _readstat_writer

_LIBRARY = ctypes.CDLL(_readstat_writer.__file__)
_DOUBLE = 5


def _call(name, *arguments, gives=ctypes.c_int):
    function = getattr(_LIBRARY, f"readstat_{name}")
    function.restype = gives
    answer = function(*arguments)
    return c_void_p(answer) if gives is c_void_p else answer


def _write(path, fill):
    chunks = []

    @ctypes.CFUNCTYPE(c_ssize_t, c_void_p, c_size_t, c_void_p)
    def take(data, size, _):
        chunks.append(ctypes.string_at(data, size))
        return size

    writer = _call("writer_init", gives=c_void_p)
    _call("set_data_writer", writer, take)
    fill(writer)
    assert _call("end_writing", writer) == 0
    _call("writer_free", writer)
    Path(path).write_bytes(b"".join(chunks))


def write_sas7bdat(path, columns, formats):
    """The cells are numbers, or letters for the missing codes .A to .Z."""

    def fill(writer):
        variables = []
        for name in columns:
            variable = _call(
                "add_variable", writer, name.encode(), _DOUBLE, c_size_t(8), gives=c_void_p
            )
            if name in formats:
                _call("variable_set_format", variable, formats[name].encode())
            variables.append(variable)
        rows = list(zip(*columns.values(), strict=True))
        _call("begin_writing_sas7bdat", writer, None, c_long(len(rows)))
        for row in rows:
            _call("begin_row", writer)
            for variable, cell in zip(variables, row, strict=True):
                if isinstance(cell, str):
                    _call("insert_tagged_missing_value", writer, variable, ord(cell))
                else:
                    _call("insert_double_value", writer, variable, c_double(cell))
            _call("end_row", writer)

    _write(path, fill)


def write_catalog(path, name, labels):
    def fill(writer):
        _call("writer_set_file_format_is_64bit", writer, 0)
        labelled = _call("add_label_set", writer, _DOUBLE, name.encode(), gives=c_void_p)
        for code, label in labels.items():
            _call("label_double_value", labelled, c_double(code), c_char_p(label.encode()))
        _call("begin_writing_sas7bcat", writer, None)

    _write(path, fill)
