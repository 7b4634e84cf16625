"""Each threaded part gives one result on any number of threads. ThreadSanitizer runs these too."""

import os
import random
from pathlib import Path

import pytest
from harness import BINARY, PROBLEM, STAFF, run, write_table
from learned import LEARN, write_people

THREADS = 3


def on_threads(line, threads, **options):
    """What the command prints and writes, and how many threads it starts."""
    log, output = Path("threads.log"), Path("out.csv" if "out.csv" in line else "out.json")
    log.write_text("")
    output.write_text("")
    environment = {
        **os.environ,
        "LD_PRELOAD": str(BINARY.parent / "libthread_log.so"),
        "THREAD_LOG": str(log),
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }
    result = run(f"{line} --threads {threads}", env=environment, **options)
    return result, output.read_bytes(), log.stat().st_size


def assert_same_on_more_threads(line, part=lambda written: written, **options):
    alone, expected, fewest = on_threads(line, 1, **options)
    result, written, started = on_threads(line, THREADS, **options)
    assert started > fewest, "this no longer reaches the threaded code"
    assert part(written) == part(expected)
    return alone, result


@pytest.fixture
def many_chunks():
    """Quoted line ends cross the chunks' edges, and late rows bring new spellings of a value."""
    header, *rows = Path(STAFF).read_text().splitlines()
    with open("t.csv", "w") as table:
        table.write(f"person,{header},note,n\n")
        for number in range(20 * len(rows)):
            row = rows[number % len(rows)].replace("Nurse", "Nurse" + " " * (number // 9000))
            table.write(f'{number},{row},"a\nb\nc",2\n')
    run(f"design {PROBLEM} -o m.json")
    run("key -o k")


KEYED = "release t.csv --mechanism m.json --key k --id person"


@pytest.mark.usefixtures("many_chunks")
@pytest.mark.parametrize(
    "line",
    [
        "count t.csv --columns sex,job,grade -o out.csv",
        "count t.csv --columns person --weight n -o out.csv",
        f"{KEYED} -o out.csv",
        f"{KEYED} --publish-id -o out.csv",
        f"{KEYED} -o -",
        "audit t.csv --mechanism m.json",
    ],
)
def test_passes_over_csv(line):
    alone, result = assert_same_on_more_threads(line)
    assert result.stdout == alone.stdout


@pytest.mark.usefixtures("many_chunks")
@pytest.mark.parametrize(
    ("line", "part"),
    [
        (f"{KEYED} --shuffle", sorted),
        (f"{KEYED} --shuffle --publish-id", sorted),
        ("release t.csv --mechanism m.json", len),
    ],
)
def test_releases_that_differ_by_chance(line, part):
    assert_same_on_more_threads(f"{line} -o out.csv", lambda rows: part(rows.splitlines()))


def test_a_table_of_one_chunk_starts_no_thread():
    line = f"count {STAFF} --columns sex,job -o out.csv"
    assert on_threads(line, THREADS)[2] == on_threads(line, 1)[2]


@pytest.mark.usefixtures("many_chunks")
def test_a_pass_that_fails_in_several_chunks():
    text = Path("t.csv").read_text()
    Path("t.csv").write_text(text.replace("Nurse  ", "Pilot"))
    alone, result = assert_same_on_more_threads(f"{KEYED} -o out.csv", status=2)
    assert "'Pilot'" in result.stderr
    assert result.stderr == alone.stderr


@pytest.mark.usefixtures("many_chunks")
def test_two_files_read_in_step():
    run(f"{KEYED} -o released.csv")
    line = "audit t.csv --released released.csv --secret sex"
    result, _, started = on_threads(line, 1)
    assert started > 0
    assert "40,000" in result.stdout
    # Either reader may be the one that stops early.
    for name in ("t.csv", "released.csv"):
        whole = Path(name).read_text()
        header, rest = whole.split("\n", 1)
        Path(name).write_text(f'{header}\n"x"{rest}')
        assert name in on_threads(line, THREADS, status=2)[0].stderr
        Path(name).write_text(whole)


def write_matrix(secrets, values):
    """A matrix takes no pass, so every thread is the solver's."""
    rng = random.Random(secrets)
    cells = [[1 + int(1000 * rng.random() ** 2) for _ in range(values)] for _ in range(secrets)]
    write_table("joint.csv", cells)


SEARCHES = {
    "local search": (6, 60, "--epsilon 0.1 --effort 0.02"),
    "local search of a ball": (5, 40, "--criterion chi2 --epsilon 0.1 --effort 0.02"),
    "local search with observed access": (16, 12, "--access observed --epsilon 0.1 --effort 0.02"),
    "branching": (5, 22, "--epsilon 0.1 --effort 0.1"),
    "blocks": (4, 700, "--epsilon 0.1 --effort 0.02"),
    "pairs": (2, 12_000, "--epsilon 0.1 --effort 0.02"),
}


@pytest.mark.parametrize("name", SEARCHES)
def test_searches(name):
    secrets, values, flags = SEARCHES[name]
    write_matrix(secrets, values)
    assert_same_on_more_threads(f"design --matrix joint.csv {flags} -o out.json")


def test_a_curve():
    write_matrix(4, 700)
    assert_same_on_more_threads(
        "curve --matrix joint.csv --epsilons 0.05,0.1 --effort 0.02 -o out.csv"
    )


def test_the_blocks_of_a_survey():
    rng = random.Random(1)
    rows = [[rng.randrange(2), rng.randrange(130), rng.randint(1, 3)] for _ in range(3000)]
    write_table("t.csv", [["s", "y", "w"], *rows])
    line = "design t.csv --secret s --useful y --survey-weight w --epsilon 0.1 --effort 0.02"
    assert_same_on_more_threads(f"{line} -o out.json")


@pytest.mark.parametrize("keep", ["", "--keep region"])
def test_groups_of_one_part_and_of_several(keep):
    roles = f"examples/survey.csv --secret sex --useful age,job,pay {keep}"
    assert_same_on_more_threads(
        f"release {roles} --epsilon 0.1 --group-size 10 --as-ranges --effort 0.1 -o out.csv"
    )


def test_learning_and_the_cells_of_later_rows():
    write_people(6000)
    assert_same_on_more_threads(
        f"{LEARN.replace('m.json', 'out.json')} --epsilon 0.5 --effort 0.05 --max-outputs 2"
    )
    Path("out.json").rename("m.json")
    alone, result = assert_same_on_more_threads("audit t.csv --mechanism m.json", status=(0, 1))
    assert result.stdout == alone.stdout
