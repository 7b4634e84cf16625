"""The example table in other formats, and the command that pip installs."""

import csv
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
from harness import ROOT, STAFF

SEX_BY_JOB = {"secret": "sex", "useful": "job", "epsilon": 0.1}


def write_pip_command(folder):
    """The script that pip makes for the entry point. Some tests clear the environment."""
    script = folder / "leakbound"
    script.write_text(
        f"#!{sys.executable}\nimport sys\nsys.path.insert(0, {str(ROOT / 'build/python')!r})\n"
        "from leakbound.__main__ import main\nsys.exit(main())\n"
    )
    script.chmod(0o755)
    return script


def staff_rows():
    with open(ROOT / STAFF, newline="") as file:
        return list(csv.reader(file))


def staff():
    header, *rows = staff_rows()
    table = pa.table(list(zip(*rows, strict=True)), names=header)
    return table.set_column(header.index("grade"), "grade", table["grade"].cast(pa.int16()))


def write_parquet(path, table, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        pq.write_table(table if isinstance(table, pa.Table) else pa.table(table), file, **options)


def write_ipc(path, table, new=pa.ipc.new_file, **options):
    with new(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(table, max_chunksize=300)


def write_pieces(folder, table, pieces):
    rows = -(-table.num_rows // pieces)
    for piece in range(pieces):
        write_parquet(f"{folder}/part-{piece}.parquet", table.slice(piece * rows, rows))


def write_workbook(path, sheets, corner=(0, 0)):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)


def ods_cell(text, more=""):
    kind = f'office:value-type="string" {more}'
    return f"<table:table-cell {kind}><text:p>{text}</text:p></table:table-cell>"


def write_ods(path, rows):
    """One sheet. Each row is the XML of its cells."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def everything():
    """The bytes of each file under the test's folder, and None for each folder."""
    return {path: path.read_bytes() if path.is_file() else None for path in Path().rglob("*")}
