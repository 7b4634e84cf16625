import datetime as dt
import zipfile
from pathlib import Path

import leakbound
import pytest
import xlsxwriter
from harness import STAFF, read_table
from leakbound import InputError
from leakbound.formats import _files
from stored_tables import SEX_BY_JOB, staff_rows, write_workbook

ROWS = [["s", "y"], ["a", 1], ["b", 2]]


def counted(columns, **options):
    leakbound.count("t.xlsx", columns=columns, output="counted.csv", **options)
    return [tuple(row.values()) for row in read_table("counted.csv")]


def test_a_sheet_with_titles_and_margins_gives_the_mechanism_of_the_csv():
    rows = [["Staff; all sites"], [], *staff_rows()]
    write_workbook("book", {"Empty": [], "Staff": rows}, corner=(1, 2))
    made = leakbound.design("book", **SEX_BY_JOB)
    assert made.to_json() == leakbound.design(STAFF, **SEX_BY_JOB).to_json()


def test_cells_read_as_an_export_shows_them():
    shown = [
        (7, "7"),
        (-0.0, "0"),
        (0.1 + 0.2, "0.3"),
        (1234567890123456, "1234567890123456"),
        ("007", "007"),
        (True, "TRUE"),
        (dt.date(2024, 2, 29), "2024-02-29"),
        (dt.datetime(2024, 2, 29, 13, 5), "2024-02-29 13:05:00"),
        (dt.time(9, 30), "09:30:00"),
        ('say "hi", Zoë;\nbye', 'say "hi", Zoë;\nbye'),
        (None, ""),
    ]
    write_workbook("t.xlsx", {"A": [["n", "y"], *([n, cell] for n, (cell, _) in enumerate(shown))]})
    found = {int(n): cell for n, cell, _ in counted(["n", "y"])}
    assert found == {n: text for n, (_, text) in enumerate(shown)}


def test_a_duration_counts_its_hours():
    with xlsxwriter.Workbook("t.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["y", 1.5], workbook.add_format({"num_format": "[h]:mm"}))
    assert counted("y") == [("36:00:00", "1")]


def test_separators_in_a_lone_column_are_text():
    write_workbook("t.xlsx", {"A": [["a;b"], ["c;d"], ["e;f"]]})
    assert counted("a;b") == [("c;d", "1"), ("e;f", "1")]


def test_the_layout_flags_count_the_sheets_rows():
    write_workbook("t.xlsx", {"A": [["x", "z"], *ROWS, ["Total", 3]]}, corner=(2, 0))
    both = [("a", "1"), ("b", "1")]
    assert counted("s", skip=3, skip_last=1) == both
    assert counted("1", skip=4, skip_last=1, no_header=True) == both
    with pytest.raises(InputError, match=r"'t.xlsx', line 5"):
        counted("y", skip=3, weight="s")


def test_one_of_several_sheets_must_be_chosen():
    write_workbook("t.xlsx", {"Notes": ROWS[:2], "1": [ROWS[0], ROWS[2]], "Blank": [], "B": ROWS})
    with pytest.raises(InputError, match=r"3 sheets .* 'Notes', '1', 'B'. Choose one with `sheet`"):
        counted("s")
    assert counted("s", sheet="notes") == [("a", "1")]
    assert counted("s", sheet="1") == [("b", "1")]
    assert len(counted("s", sheet=4)) == 2
    with pytest.raises(InputError, match="no sheet '5'; its sheets are 'Notes'"):
        counted("s", sheet=5)
    with pytest.raises(InputError, match=r"'Blank' of 't.xlsx' is empty"):
        counted("s", sheet="Blank")
    with pytest.raises(InputError, match="`sheet` is for a workbook"):
        leakbound.count(STAFF, columns="sex", sheet="A", output="counted.csv")


def test_the_text_of_a_sheet_is_nameless_and_private(monkeypatch, tmp_path):
    write_workbook("t.xlsx", {"A": ROWS})
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with _files.open_table("t.xlsx", {}) as text:
        status = Path(f"/dev/fd/{text.fileno()}").stat()
    assert (status.st_nlink, status.st_mode & 0o777) == (0, 0o600)


def test_what_is_no_whole_workbook_is_refused():
    write_workbook("t.xlsx", {"A": ROWS})
    Path("t.xlsx").write_bytes(Path("t.xlsx").read_bytes()[:-200])
    with pytest.raises(InputError, match="damaged spreadsheet"):
        counted("s")
    with zipfile.ZipFile("t.xlsx", "w") as archive:
        archive.write(STAFF)
    with pytest.raises(InputError, match="unpack it"):
        counted("s")
    write_workbook("t.xlsx", {"A": []})
    with pytest.raises(InputError, match="is empty"):
        counted("s")
    with xlsxwriter.Workbook("t.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "s")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="stray cell"):
        counted("s")
