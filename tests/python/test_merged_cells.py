import leakbound
import pytest
import xlsxwriter
from harness import read_table
from stored_tables import ods_cell, write_ods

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
    rows = [
        ods_cell("sex") + ods_cell("job"),
        ods_cell("F", 'table:number-rows-spanned="2"') + ods_cell("nurse"),
        "<table:covered-table-cell/>" + ods_cell("clerk"),
    ]
    write_ods("book", rows)
    assert counted("sex") == {("F", "2")}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("n", {"weight": "n"}),
        ("Head count", {"weight": "head_count"}),
        (2020, {"weight": "2020"}),
        ("n", {"weight": "w", "rename": {2: "w"}}),
        ("n", {"weight": "2", "rename": {1: "job"}, "no_header": True, "skip": 3}),
    ],
)
def test_a_weight_that_is_merged_down_a_column_is_refused(name, options):
    write([["job", name], ["nurse", 50], ["clerk", None], ["driver", 10]], [(1, 1, 2, 1)], 2, 3)
    with pytest.raises(leakbound.InputError, match="line 5: the weight is merged"):
        counted("job", **options)


def test_a_merged_number_that_is_no_weight_belongs_to_each_row():
    write([["year", "n"], [2020, 50], [None, 30]], [(1, 0, 2, 0)])
    assert counted("year", weight="n") == {("2020", "80")}


def test_the_weight_of_a_tall_row_counts_once():
    rows = [["job", "n2"], ["title", None], ["nurse", 50], [], ["clerk", 30]]
    write(rows, [(0, 1, 1, 1), (2, 0, 3, 0), (2, 1, 3, 1)])
    assert counted("job", weight="n2", skip_after_header=1) == {("nurse", "50"), ("clerk", "30")}


def test_a_weight_that_is_text_may_have_decimals_or_thousands():
    write([["job", "n"], ["nurse", "1.500"], ["nurse", "2"]], [])
    with pytest.raises(leakbound.InputError, match="line 2: .*'1.500'.*weight_decimal"):
        counted("job", weight="n")
    assert counted("job", weight="n", weight_decimal="comma") == {("nurse", "1502")}
    assert counted("job", weight="n", weight_decimal="point") == {("nurse", "3.5")}
    for weights, total in ((["1.500", "0.25"], "1.75"), ([1.125, 2], "3.125")):
        write([["job", "n"], *(["nurse", weight] for weight in weights)], [])
        assert counted("job", weight="n") == {("nurse", total)}
