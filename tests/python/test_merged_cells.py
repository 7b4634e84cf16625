import zipfile

import leakbound
import pytest
import xlsxwriter
from harness import read_table

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")


def counted(columns, **options):
    leakbound.count("book", columns=columns, output="counted.csv", **options)
    return {tuple(row.values()) for row in read_table("counted.csv")}


def write(rows, merges, top=0, left=0):
    with xlsxwriter.Workbook("book") as workbook:
        sheet = workbook.add_worksheet()
        for first_row, first, last_row, last in merges:
            sheet.merge_range(top + first_row, left + first, top + last_row, left + last, "")
        for number, row in enumerate(rows):
            sheet.write_row(top + number, left, row)


@pytest.mark.parametrize("corner", [(0, 0), (2, 3)])
def test_labels_that_are_merged_down_a_column_belong_to_each_row(corner):
    rows = [["Staff by job"], ["sex", "job", "n"]]
    rows += [["F", "nurse", 50], [None, "clerk", 30], [None, "driver", 10]]
    rows += [["M", "nurse", 10], [None, "clerk", 80], [None, "driver", 5]]
    write(rows, [(0, 0, 0, 2), (2, 0, 4, 0), (5, 0, 6, 0)], *corner)
    assert counted("sex", weight="n") == {("F", "90"), ("M", "90"), ("", "5")}


def test_a_cell_of_data_that_is_merged_sideways_stays_in_its_own_column():
    rows = [["a", "b", "c"], ["x", "y", 1], ["none", None, 2], [None, None, 3]]
    write(rows, [(2, 0, 3, 1)])
    assert counted(["a", "b"]) == {("x", "y", "1"), ("none", "", "2")}


def test_a_tall_header_or_row_is_one_row():
    rows = [["a", "b"], [], ["x", "y"], [], ["z", "y"]]
    write(rows, [(0, 0, 1, 0), (0, 1, 1, 1), (2, 0, 3, 0), (2, 1, 3, 1)])
    assert counted(["a", "b"]) == {("x", "y", "1"), ("z", "y", "1")}


def test_ods_has_merged_cells_too():
    def cell(text, more=""):
        kind = f'office:value-type="string" {more}'
        return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("sex") + cell("job"),
        cell("F", 'table:number-rows-spanned="2"') + cell("nurse"),
        "<table:covered-table-cell/>" + cell("clerk"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile("book", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert counted("sex") == {("F", "2")}
