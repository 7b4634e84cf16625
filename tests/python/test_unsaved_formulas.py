"""A formula whose result was never saved is not read as an empty cell, nor as 0."""

import zipfile

import leakbound
import pytest
import xlsxwriter
from harness import read_table
from leakbound import InputError
from stored_tables import ods_cell, write_ods

UNSAVED = "formula with no saved result"


def counted(columns, **options):
    leakbound.count("book", columns=columns, output="counted.csv", **options)
    return [tuple(row.values()) for row in read_table("counted.csv")]


def write_formulas(results, corner=(0, 0), total=False):
    """The sheet People, whose column s has formulas. A result of 0 is XlsxWriter's default."""
    top, left = corner
    with xlsxwriter.Workbook("book") as workbook:
        workbook.add_worksheet("Empty")
        sheet = workbook.add_worksheet("People")
        sheet.write_row(top, left, ["y", "s", "n"])
        for row, result in enumerate(results, top + 1):
            sheet.write(row, left, "a")
            sheet.write_formula(row, left + 1, "=1+1", None, result)
            sheet.write_formula(row, left + 2, "=0+1", None, 1)
        if total:
            sheet.write_row(top + 1 + len(results), left, ["Total", "=SUM(1)", 2])


def rewrite(*changes):
    """Replaces text in the workbook's parts, to give it the form of another writer's."""
    with zipfile.ZipFile("book") as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in changes:
        assert any(old in text for text in parts.values())
        parts = {name: text.replace(old, new) for name, text in parts.items()}
    with zipfile.ZipFile("book", "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)


SAVED_BY_A_SPREADSHEET = (' fullCalcOnLoad="1"', "")


@pytest.mark.parametrize("missing", ["", "<v/>"])
def test_one_formula_without_a_result_is_refused(missing):
    write_formulas([5, 0, 5], corner=(2, 27))
    rewrite(("<v>0</v>", missing), SAVED_BY_A_SPREADSHEET)
    with pytest.raises(InputError, match=f"line 5: .*'s'.*{UNSAVED}.*recalculate"):
        counted("s")


def test_zeros_that_wait_for_a_recalculation_are_refused():
    write_formulas([0, 0])
    with pytest.raises(InputError, match=f"line 2: .*{UNSAVED}"):
        counted("s", sheet="People")
    with pytest.raises(InputError, match=UNSAVED):
        counted("y", weight="s")


def test_parts_and_cells_may_be_named_as_other_writers_do():
    write_formulas([0, 0])
    rewrite(('Target="worksheets', 'Target="/xl/worksheets'), (' r="B2"', ""), (' r="B3"', ""))
    with pytest.raises(InputError, match=f"line 2: .*{UNSAVED}"):
        counted("s")


def test_saved_results_are_read_even_if_they_are_zero_or_empty():
    write_formulas([0, 1])
    assert counted("s") == [("0", "1"), ("1", "1")]
    write_formulas([0, 0])
    rewrite(SAVED_BY_A_SPREADSHEET)
    assert counted("s") == [("0", "2")]
    write_formulas(["x", "x"])
    rewrite(("<v>x</v>", "<v></v>"), SAVED_BY_A_SPREADSHEET)
    assert counted("s") == [("", "2")]


def test_formulas_that_a_command_does_not_use_stop_nothing():
    write_formulas([0, 0])
    assert counted(["y", "n"]) == [("a", "1", "2")]
    write_formulas([5, 5], total=True)
    rewrite(("<v>0</v>", ""))
    assert counted("s", skip_last=1) == [("5", "2")]


def test_rows_and_sheets_of_nothing_but_such_formulas_are_not_lost():
    for first, row in (("s", 2), ('="s"', 1)):
        with xlsxwriter.Workbook("book") as workbook:
            workbook.add_worksheet("A").write_column(0, 0, [first, "=1+1"])
        rewrite(("<v>0</v>", ""))
        for options in ({}, {"sheet": "A"}):
            with pytest.raises(InputError, match=f"row {row} of the sheet 'A' .* {UNSAVED}"):
                counted("s", **options)


def test_an_ods_formula_without_a_result_is_refused():
    formula = '<table:table-cell table:formula="of:=1+1"/>'
    write_ods("book", [ods_cell("y") + ods_cell("s"), ods_cell("a") + formula])
    assert counted("y") == [("a", "1")]
    with pytest.raises(InputError, match=f"line 2: .*{UNSAVED}"):
        counted("s")
