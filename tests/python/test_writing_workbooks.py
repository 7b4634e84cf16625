import datetime as dt
import json
import zipfile
from pathlib import Path

import leakbound
import pandas as pd
import pyreadstat
import pytest
from harness import STAFF, read_table
from leakbound import InputError
from leakbound.formats import _workbook_writer
from python_calamine import CalamineWorkbook
from stored_tables import SEX_BY_JOB, everything, write_parquet

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")


def rows_of(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def xml_of(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode()


def test_text_is_never_a_formula_a_link_or_markup():
    cells = ["=1+1", "{=A1}", "@x", "007", "mailto:a", "<r><t>x</t></r>", "<r>&</r>"]
    write_parquet("t.parquet", {"=y": cells})
    leakbound.count("t.parquet", columns="=y", output="out.xlsx")
    assert [row[0] for row in rows_of("out.xlsx")] == ["=y", *sorted(cells)]
    assert "<f" not in xml_of("out.xlsx").partition("<sheetData>")[2].partition("</sheetData>")[0]
    assert "<hyperlink" not in xml_of("out.xlsx")


def test_types_come_back_unless_a_sheet_would_change_the_value():
    day, moment = dt.date(2024, 2, 29), dt.datetime(2024, 2, 29, 13, 5)
    kept = {"a": 7, "b": 0.25, "c": True, "d": day, "e": moment}
    spelled = {"f": 2**60 + 1, "g": dt.date(1850, 1, 1), "h": float("inf")}
    write_parquet("t.parquet", {name: [cell] for name, cell in (kept | spelled).items()})
    leakbound.count("t.parquet", columns=[*kept, *spelled], output="out.xlsx")
    assert rows_of("out.xlsx")[1] == [*kept.values(), *map(str, spelled.values()), 1]


def test_value_labels_are_the_cells_and_a_variable_label_is_a_note():
    pyreadstat.write_sav(
        pd.DataFrame({"s": [1], "y": [1]}),
        "t.sav",
        column_labels=["HIDDEN", "Main job"],
        variable_value_labels={"s": {1: "HIDDEN"}, "y": {1: "nurse", 2: "HIDDEN"}},
    )
    leakbound.count("t.sav", columns="y", output="out.xlsx")
    assert rows_of("out.xlsx") == [["y", "count"], ["nurse", 1]]
    assert "Main job" in xml_of("out.xlsx")
    assert "HIDDEN" not in xml_of("out.xlsx")


def test_a_release_reads_back_and_too_many_rows_leave_the_old_file(monkeypatch):
    mechanism = leakbound.design(STAFF, **SEX_BY_JOB)
    leakbound.release(STAFF, mechanism=mechanism, output="out.xlsx")
    header, *rows = rows_of("out.xlsx")
    assert header == ["group", "job"]
    assert len(rows) == len(read_table(STAFF))
    assert all(row in json.loads(mechanism.to_json())["outputs"] for row in rows)
    monkeypatch.setattr(_workbook_writer, "MOST_ROWS", 100)
    before = everything()
    with pytest.raises(InputError, match="a sheet holds at most 100 rows"):
        leakbound.release(STAFF, mechanism=mechanism, output="out.xlsx")
    assert everything() == before


def test_a_cell_is_never_cut_short():
    write_parquet("t.parquet", {"y": ["x" * 40_000]})
    with pytest.raises(InputError, match="more than 32767 characters"):
        leakbound.count("t.parquet", columns="y", output="out.xlsx")
    assert not Path("out.xlsx").exists()
