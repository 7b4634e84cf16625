"""What the summary, the fields and the reports of a grouped release say."""

import datetime
import hashlib
import math
import random
from collections import Counter
from pathlib import Path

import pytest
from harness import PROBLEM, read_table, run, run_json, write_rows, write_table
from pages import HOSTILE, Page, share
from wide_tables import SURVEY, WIDE

GROUPED = f"release {WIDE} --group-size 10 -o out.csv"


def same_cells(true, released, columns):
    pairs = list(zip(true, released, strict=True))
    return sum(a[name] == b[name] for a, b in pairs for name in columns) / len(pairs) / len(columns)


def cramers_v(rows, first, second):
    firsts, seconds = (Counter(row[name] for row in rows) for name in (first, second))
    both = Counter((row[first], row[second]) for row in rows)
    phi = sum(n * n / firsts[a] / seconds[b] for (a, b), n in both.items()) - 1
    return math.sqrt(phi / (min(len(firsts), len(seconds)) - 1))


def test_the_figures_are_those_of_the_file():
    result = run_json(f"{GROUPED} --report r.html")
    true, released, columns = read_table(SURVEY), read_table("out.csv"), result["useful"]
    assert result["unchanged"] == pytest.approx(same_cells(true, released, columns))
    shown = Page("r.html").table("Each column")
    for column in result["columns"]:
        assert column["unchanged"] == pytest.approx(same_cells(true, released, [column["name"]]))
        assert share(shown[column["name"]][0]) == pytest.approx(column["unchanged"], abs=6e-4)
        assert ("near" in column) == (column["name"] in ("age", "hours", "pay", "started"))
    for each in result["changed_by_secret"]:
        own = [
            pair for pair in zip(true, released, strict=True) if [pair[0]["sex"]] == each["secret"]
        ]
        assert each["changed"] == pytest.approx(1 - same_cells(*zip(*own, strict=True), columns))


def test_associations_and_whole_records_are_counted_as_a_recipient_would():
    # The uniform and the badge are associated only through the secret, so hiding it parts them.
    draw = random.Random(1)
    true = [
        {
            "sex": row["sex"],
            **{name: row[name] for name in ("region", "education", "job")},
            **{
                name: row["sex"] if draw.random() < 0.8 else draw.choice("ABCD")
                for name in ("uniform", "badge")
            },
        }
        for row in read_table(SURVEY)
    ]
    write_rows(true)
    columns = list(true[0])[1:]
    result = run_json("release t.csv --secret sex --epsilon 0.1 --group-size 10 -o out.csv")
    released = read_table("out.csv")
    assert result["weakened"]
    for pair in result["weakened"]:
        assert pair["before"] == pytest.approx(cramers_v(true, pair["first"], pair["second"]))
        assert pair["after"] == pytest.approx(cramers_v(released, pair["first"], pair["second"]))
    records = Counter(tuple(row[name] for name in columns) for row in true)
    unique = {record for record, rows in records.items() if rows == 1}
    assert result["unique_records"] == len(unique) > 0
    assert result["republished_records"] == len(unique & {tuple(row.values()) for row in released})


@pytest.mark.parametrize(("name", "more"), [("weight", ""), ("factor", "--survey-weight factor")])
def test_weighted_shares_are_shown_for_a_survey_weight(name, more):
    draw = random.Random(1)
    write_rows(
        [
            {"sex": row["sex"], "job": row["job"], name: draw.uniform(0.2, 5)}
            for row in read_table(SURVEY)
        ]
    )
    result = run_json(
        f"release t.csv --secret sex --epsilon 0.1 --group-size 10 {more} "
        "-o out.csv --report r.html"
    )
    (shift,) = result["weighted_shares"]
    for path, field in (("t.csv", "before"), ("out.csv", "after")):
        weights = [(float(row[name]), row["job"] == shift["value"]) for row in read_table(path)]
        assert shift[field] == pytest.approx(
            sum(w * has for w, has in weights) / sum(w for w, _ in weights)
        )
    assert Page("r.html").table(f"weighted by {name}")["job"][0] == shift["value"]
    assert any("not for the population weighted" in text for text in result["warnings"]) == bool(
        more
    )


def test_rare_categories_and_extremes_get_a_warning_that_its_advice_ends():
    rows = [{"sex": row["sex"], "job": row["job"], "pay": row["pay"]} for row in read_table(SURVEY)]
    for number in range(6):
        rows[100 * number]["job"] = f"Rare {number}"
    write_rows(rows)
    line = "release t.csv --secret sex --epsilon 0.1 --group-size 10 -o out.csv"
    (warning,) = run_json(line)["warnings"]
    assert "rare categories of job, which --pool-below 5" in warning
    assert "extreme values of pay, which --bins or --quantiles" in warning
    assert run_json(f"{line} --pool-below job=5 --quantiles pay=20")["warnings"] == []


@pytest.mark.parametrize(
    "line", [f"release {WIDE} --group-size 10", f"release {PROBLEM} --curve-points 0"]
)
@pytest.mark.parametrize("output", ["out.csv", "out.csv.gz"])
def test_a_report_has_the_date_the_checksum_and_room_to_sign(line, output):
    days = [datetime.datetime.now(datetime.UTC).date().isoformat()]
    run(f"{line} -o {output} --report r.html --public-report p.html")
    days.append(datetime.datetime.now(datetime.UTC).date().isoformat())
    checksum = hashlib.sha256(Path(output).read_bytes()).hexdigest()
    text = Page("r.html").text("sign-off")
    assert all(part in text for part in (checksum, "Purpose", "Recipient", "Approver"))
    assert any(day in text and day in Page("p.html").text("certificate") for day in days)
    assert checksum not in Page("p.html").source


def test_the_public_form_names_the_columns_and_nothing_of_the_people():
    run(f"{GROUPED} --public-report p.html")
    page = Page("p.html")
    assert "age, region, education, level, job, hours, pay, started, union" in page.text(
        "certificate"
    )
    assert "of at least 10 rows" in page.text("certificate")
    assert "Proven for a reader of the whole file" in page.text("readers")
    for confidential in ("Female", "Carer", "2,000", "survey.csv"):
        assert confidential not in page.source


def test_a_warning_is_a_caution_in_both_forms():
    write_rows(sorted(read_table(SURVEY), key=lambda row: row["sex"]))
    run(f"{GROUPED.replace(SURVEY, 't.csv')} --report r.html --public-report p.html")
    assert "The order of the rows follows" in Page("r.html").text("verdict")
    assert "cautions that cannot be shown here" in Page("p.html").text("verdict")


def test_hostile_text_stays_text():
    draw = random.Random(2)
    header = [HOSTILE[0], HOSTILE[1], HOSTILE[2], "weight"]
    write_table(
        "t.csv",
        [
            header,
            *(
                [*draw.choices(HOSTILE[:3], k=2), draw.choice([*HOSTILE, "=1+1"]), draw.random()]
                for _ in range(600)
            ),
        ],
    )
    result = run(
        "release t.csv --epsilon 0.3 --group-size 10 -o out.csv "
        "--report r.html --public-report p.html --secret",
        HOSTILE[0],
    )
    assert "runs as formulas" in result.stderr
    assert "\x07" not in result.stdout
    for page in (Page("r.html"), Page("p.html")):
        assert not [each for each in page.root.iter() if each.tag in ("script", "img")]
        assert HOSTILE[0] in page.text("certificate")
