"""The files of Stata, SPSS and SAS."""

import datetime as dt
import os
import subprocess
from collections import Counter
from decimal import Decimal
from pathlib import Path

import leakbound
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from harness import STAFF, read_table
from leakbound import InputError
from leakbound.formats import _files, _package_file
from sas_files import write_catalog, write_sas7bdat
from stored_tables import SEX_BY_JOB, everything, write_parquet, write_pip_command

pytestmark = pytest.mark.filterwarnings("ignore::leakbound.LeakboundWarning")

PEOPLE = {
    ("F", "clerk"): 14,
    ("F", "driver"): 13,
    ("F", "nurse"): 32,
    ("M", "clerk"): 15,
    ("M", "driver"): 30,
    ("M", "nurse"): 16,
}
WRITE = {"dta": pyreadstat.write_dta, "sav": pyreadstat.write_sav, "xpt": pyreadstat.write_xport}
READ = {"dta": pyreadstat.read_dta, "sav": pyreadstat.read_sav, "zsav": pyreadstat.read_sav}
JOBS = {1: "clerk", 2: "driver", 3: "nurse", 4: "UNUSED job"}


def counted(path, *columns, **options):
    leakbound.count(path, columns=columns, output="counted.csv", **options)
    rows = [tuple(row.values()) for row in read_table("counted.csv")]
    return {row[0] if len(columns) == 1 else row[:-1]: int(row[-1]) for row in rows}


def people():
    return pd.DataFrame(Counter(PEOPLE).elements(), columns=["sex", "job"])


def write_survey(ending, jobs=JOBS):
    rows = people()
    frame = pd.DataFrame(
        {
            "sex": rows["sex"].map({"F": 1, "M": 2}),
            "job": rows["job"].map({"clerk": 1, "driver": 2, "nurse": 3}),
            "site": [10, 20] * 60,
            "illness": [1, 2, 2] * 40,
        }
    ).astype("int32")
    WRITE[ending](
        frame,
        f"survey.{ending}",
        file_label="HIDDEN title",
        column_labels=["HIDDEN sex", "Main job", "Place of work", "HIDDEN illness"],
        variable_value_labels={
            "sex": {1: "HIDDEN woman", 2: "HIDDEN man"},
            "job": jobs,
            "site": {10: "Zürich", 20: "Bern", 30: "UNUSED site"},
            "illness": {1: "HIDDEN yes", 2: "HIDDEN no"},
        },
    )
    return f"survey.{ending}"


@pytest.mark.parametrize("ending", WRITE)
@pytest.mark.parametrize("cells", [14, 80, 1000])
def test_people_are_read_in_chunks_whatever_the_name(monkeypatch, ending, cells):
    monkeypatch.setattr(_package_file, "_CHUNK_CELLS", cells)
    WRITE[ending](people(), "people")
    assert counted("people", "sex", "job") == PEOPLE


@pytest.mark.parametrize("how", [{"compress": True}, {"row_compress": True}])
def test_compressed_spss_is_read_in_chunks(monkeypatch, how):
    monkeypatch.setattr(_package_file, "_CHUNK_CELLS", 50)
    pyreadstat.write_sav(people(), "t.sav", **how)
    assert counted("t.sav", "sex", "job") == PEOPLE


def test_an_old_stata_file_is_read():
    people().to_stata("t.dta", version=114, write_index=False)
    assert counted("t.dta", "sex", "job") == PEOPLE


def test_sas_has_dates_missing_codes_and_the_labels_of_its_catalog(monkeypatch):
    monkeypatch.setattr(_package_file, "_CHUNK_CELLS", 3)
    columns = {"job": [1, 2, 2, "R"], "day": [0, 21915, 21915, "A"]}
    write_sas7bdat("t.sas7bdat", columns, {"job": "JOB", "day": "YYMMDD10"})
    assert counted("t.sas7bdat", "job") == {"1": 1, "2": 2, "": 1}
    assert counted("t.sas7bdat", "day") == {"1960-01-01": 1, "2020-01-01": 2, "": 1}
    write_catalog("formats.sas7bcat", "JOB", {1: "clerk", 2: "nurse"})
    assert counted("t.sas7bdat", "job") == {"clerk": 1, "nurse": 2, "": 1}


def test_codes_are_read_as_their_labels_and_stay_apart():
    frame = pd.DataFrame({"y": [1, 2, 3, 4, 5], "t": ["F", "M", "M", "", "X"]})
    labels = {"y": {1: "Low", 2: "Other", 3: "Other", 4: "5"}, "t": {"F": "Woman", "M": "Man"}}
    pyreadstat.write_sav(frame, "t.sav", variable_value_labels=labels)
    assert set(counted("t.sav", "y")) == {"Low", "Other (2)", "Other (3)", "5 (4)", "5"}
    assert counted("t.sav", "t") == {"Woman": 1, "Man": 2, "": 1, "X": 1}


def test_declared_missing_codes_of_spss_are_no_numbers():
    pyreadstat.write_sav(
        pd.DataFrame({"age": [20, 30, 70, 90, -1, 998, 999], "t": [*"aaaaab", "NR"]}),
        "t.sav",
        variable_value_labels={"age": {90: "90 or over", 999: "Refused"}},
        missing_ranges={"age": [-1, {"lo": 998, "hi": 999}], "t": ["NR"]},
    )
    binned = counted("t.sav", "age", bins={"age": [65]})
    assert binned == {"(-inf, 65)": 2, "[65, inf)": 2, "(missing)": 3}
    assert counted("t.sav", "t") == {"a": 5, "b": 1, "": 1}


def test_the_missing_codes_of_stata_are_no_numbers():
    pyreadstat.write_dta(
        pd.DataFrame({"y": pd.Series([1.0, 1.0, "a"], dtype=object)}),
        "t.dta",
        variable_value_labels={"y": {1: "Yes", "a": "Refused"}},
        missing_user_values={"y": ["a"]},
    )
    assert counted("t.dta", "y") == {"Yes": 2, "": 1}


@pytest.mark.parametrize(
    ("ending", "display", "number", "cell"),
    [
        ("dta", "%tdnn/dd/CCYY", 21915, "2020-01-01"),
        ("dta", "%tc", 86400500, "1960-01-02 00:00:00.500000"),
        ("dta", "%tm", 721, "2020-02"),
        ("dta", "%tq", -1, "1959Q4"),
        ("sav", "EDATE10", 141428 * 86400, "1970-01-01"),
        ("sav", "TIME8", 90000, "25:00:00"),
        ("xpt", "DATETIME20", 61, "1960-01-01 00:01:01.000000"),
    ],
)
def test_a_display_format_tells_a_date(ending, display, number, cell):
    WRITE[ending](pd.DataFrame({"y": [float(number)]}), "t", variable_format={"y": display})
    assert counted("t", "y") == {cell: 1}


@pytest.mark.parametrize("ending", WRITE)
def test_a_file_that_is_cut_short_is_refused(ending):
    WRITE[ending](people(), "t")
    os.truncate("t", os.path.getsize("t") - 250)
    with pytest.raises(InputError, match="damaged or cut short"):
        counted("t", "sex", "job")


def test_a_transport_file_may_be_windows_1252_but_not_hold_two_tables():
    pyreadstat.write_xport(pd.DataFrame({"y": ["Zo?"]}), "t.xpt")
    data = Path("t.xpt").read_bytes()
    Path("t.xpt").write_bytes(data.replace(b"Zo?", b"Zo\xeb"))
    assert counted("t.xpt", "y") == {"Zoë": 1}
    Path("t.xpt").write_bytes(data + data[240:])
    with pytest.raises(InputError, match="holds 2 tables"):
        counted("t.xpt", "y")


@pytest.mark.parametrize(
    ("source", "ending"), [("sav", "sav"), ("sav", "dta"), ("dta", "dta"), ("dta", "zsav")]
)
def test_a_release_has_its_own_labels_and_no_others(source, ending):
    survey = write_survey(source)
    mechanism = leakbound.design(survey, **SEX_BY_JOB, keep="site")
    leakbound.release(survey, mechanism=mechanism, output=f"out.{ending}")
    codes, about = READ[ending](f"out.{ending}")
    assert about.column_names_to_labels["job"] == "Main job"
    assert about.variable_value_labels["site"] == {10: "Zürich", 20: "Bern"}
    assert list(codes["site"]) == [10, 20] * 60
    jobs = about.variable_value_labels["job"]
    assert set(jobs) == set(codes["job"])
    assert any("|" in label for label in jobs.values())
    assert all(code > 4 if "|" in label else JOBS[code] == label for code, label in jobs.items())
    data = Path(f"out.{ending}").read_bytes()
    assert b"HIDDEN" not in data
    assert b"UNUSED" not in data
    assert counted(f"out.{ending}", "job") == Counter(codes["job"].map(jobs))


def test_the_command_protects_a_survey_from_a_pipe(tmp_path):
    flags = "--secret sex --useful job --epsilon 0.1 --keep site --shuffle -o out.sav"
    command = [write_pip_command(tmp_path), "protect", "-", *flags.split()]
    subprocess.run(command, input=Path(write_survey("sav")).read_bytes(), check=True)
    frame, about = pyreadstat.read_sav("out.sav", apply_value_formats=True)
    assert len(frame) == 120
    assert about.column_names_to_labels["job"] == "Main job"
    assert set(frame["site"]) == {"Zürich", "Bern"}
    assert set("|".join(frame["job"]).split("|")) == {"clerk", "driver", "nurse"}


def test_labels_that_are_too_long_for_spss_are_written_as_text():
    jobs = {code: label * 20 for code, label in JOBS.items() if code < 4}
    jobs[1] = "é" * 150
    survey = write_survey("dta", jobs)
    leakbound.count(survey, columns="job", output="out.sav")
    frame, about = pyreadstat.read_sav("out.sav")
    assert set(frame["job"]) == set(jobs.values())
    assert not about.variable_value_labels


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_types_come_back_and_no_value_is_rounded(ending):
    day, moment = dt.date(2024, 2, 29), dt.datetime(9999, 12, 31, 1, 2, 3)
    columns = {
        "small": (pa.array([7, None], pa.int8()), 7),
        "large": (pa.array([2**40, None]), 2**40),
        "huge": (pa.array([2**60 + 1, None]), str(2**60 + 1)),
        "single": (pa.array([0.1, None], pa.float32()), 0.1),
        "money": (pa.array([Decimal("1.10"), None]), 1.1),
        "flag": (pa.array([True, None]), 1),
        "day": (pa.array([day, None]), day),
        "moment": (pa.array([moment, None]), moment),
        "clock": (pa.array([dt.time(9, 30), None]), dt.time(9, 30)),
        "code": (pa.array(["007", None]), "007"),
        "essay": (pa.array(["x" * 3000, None]), "x" * 3000),
    }
    write_parquet("t.parquet", {name: array for name, (array, _) in columns.items()})
    leakbound.count("t.parquet", columns=list(columns), output=f"out.{ending}")
    cells, _ = READ[ending](f"out.{ending}", output_format="dict")
    for name, (_, value) in columns.items():
        assert set(cells[name]) - {None, ""} == {value}


def test_an_amount_keeps_its_few_labels_and_its_display():
    pyreadstat.write_sav(
        pd.DataFrame({"age": [20.0, 30.0, 90.0]}),
        "t.sav",
        variable_value_labels={"age": {90: "90 or over", 999: "Refused"}},
        variable_format={"age": "F3.0"},
    )
    for ending in ("dta", "sav"):
        leakbound.count("t.sav", columns="age", output=f"out.{ending}")
        frame, about = READ[ending](f"out.{ending}")
        assert list(frame["age"]) == [20, 30, 90]
        assert about.variable_value_labels == {"age": {90: "90 or over"}}
    assert about.original_variable_types["age"] == "F3.0"


@pytest.mark.parametrize(
    ("ending", "name"), [("dta", "my job"), ("dta", "if"), ("sav", "WITH"), ("sav", "Group")]
)
def test_a_name_that_is_not_allowed_leaves_the_old_files(ending, name):
    pd.read_csv(STAFF).rename(columns={"site": name}).to_csv("t.csv", index=False)
    Path(f"out.{ending}").write_text("old")
    before = everything()
    with pytest.raises(InputError, match="does not allow a column to be named.*`rename`"):
        leakbound.release(
            "t.csv", **SEX_BY_JOB, keep=name, output=f"out.{ending}", save_mechanism="m.json"
        )
    assert everything() == before


def write_coded(path, codes, labels):
    frame = pd.DataFrame({"sex": ["F", "M"] * 20 * len(codes), "a": sorted(codes * 40)})
    WRITE[path[-3:]](frame, path, variable_value_labels={"a": labels})


@pytest.mark.parametrize("path", ["t.dta", "t.sav"])
def test_bins_and_missing_values_go_by_the_codes(path):
    write_coded(path, [-9, 0, 3], {-9: "Refused", 0: "None", 3: "Many"})
    binned = counted(path, "a", bins={"a": [1]}, missing={"a": [-9]})
    assert binned == {"(missing)": 40, "(-inf, 1)": 40, "[1, inf)": 40}
    assert counted(path, "a", missing=[-9]) == {"(missing)": 40, "None": 40, "Many": 40}


def test_a_mechanism_reads_a_later_file_as_it_read_its_own():
    labels = {1: "Low", 4: "Mid", 7: "High"}
    write_coded("first.sav", [1, 2, 3, 4, 5, 6, 7], labels)
    write_coded("later.sav", [1, 2, 4, 7], labels)
    mechanism = leakbound.design("first.sav", secret="sex", useful="a", epsilon=0.1)
    assert leakbound.audit("later.sav", mechanism=mechanism).holds


@pytest.mark.parametrize("secret", ["group", "access", "roles"])
@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_a_secret_lends_no_label_to_a_column_that_leakbound_adds(secret, ending):
    options = {"secret": secret, "useful": "job", "keep": "site", "epsilon": 0.1}
    outputs = {"output": f"out.{ending}", "codebook": f"book.{ending}"}
    frame, about = pyreadstat.read_sav(write_survey("sav"))
    pyreadstat.write_sav(
        frame.rename(columns={"sex": secret}),
        "named.sav",
        column_labels=about.column_labels,
        variable_value_labels={secret: about.variable_value_labels["sex"]},
    )
    leakbound.release("named.sav", **options, **outputs)
    for path in outputs.values():
        written, about = READ[ending](path)
        labels = {name: label for name, label in about.column_names_to_labels.items() if label}
        assert labels == {"job": "Main job", "site": "Place of work"}
        assert written["group"].str.fullmatch(r"g\d+").all()


def test_counts_have_the_labels_of_the_columns_that_were_renamed():
    leakbound.count(write_survey("sav"), "sex", rename={1: "old", 2: "sex"}, output="counts.sav")
    assert pyreadstat.read_sav("counts.sav")[1].column_labels == ["Main job", None]


def write_in_windows_1250(ending):
    options = {"version": 12} if ending == "dta" else {}
    WRITE[ending](pd.DataFrame({"y": ["????"]}), "t", **options)
    Path("t").write_bytes(Path("t").read_bytes().replace(b"????", "Łódź".encode("windows-1250")))


@pytest.mark.parametrize("ending", WRITE)
def test_a_file_is_opened_in_the_encoding_that_is_given(ending):
    write_in_windows_1250(ending)
    (batch,) = _files.open_table("t", {"encoding": ["windows-1250"]}).read([0])
    assert batch.to_pydict() == {"y": ["Łódź"]}
    with pytest.raises(InputError, match="not in 'no-such'; give the right one.*`encoding`"):
        list(_files.open_table("t", {"encoding": ["no-such"]}).read([0]))


@pytest.mark.parametrize("ending", WRITE)
def test_a_command_takes_the_encoding_of_an_old_file(ending):
    write_in_windows_1250(ending)
    assert counted("t", "y", encoding="windows-1250") == {"Łódź": 1}


def test_text_in_another_encoding_than_the_file_names_is_refused():
    write_in_windows_1250("sav")
    with pytest.raises(InputError, match="not in the encoding that it names.*`encoding`"):
        counted("t", "y")
