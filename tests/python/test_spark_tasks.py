"""What Spark's executors run, called here without a JVM so that it can be tried many times."""

import datetime
import json
import pickle
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import leakbound
import pyarrow as pa
import pytest
from harness import DENOMINATOR, ROOT, STAFF, read_table
from leakbound import _core
from leakbound._tables._durations import DurationText
from leakbound.spark._cells import CellAdder
from leakbound.spark._tasks import Drawer, Rehearser, Releaser, Unpacker, WeightSplitter, pack

PEOPLE = [(row["job"], row["sex"], row["id"]) for row in read_table(ROOT / STAFF)]
ORDER = 2  # Topic::kOrder


@pytest.fixture(scope="module")
def mechanism():
    return leakbound.design(ROOT / STAFF, secret="sex", useful="job", epsilon=0.1).to_json()


def drawer_for(mechanism, seed=0, ids=False, shuffle=False):
    rules = _core.DrawRules.__new__(_core.DrawRules)
    columns = ["job", "sex", "id"][: 2 + ids]
    table = (False, None, None, {})
    rules.__setstate__((columns, ids, ids, shuffle, _core.Unseen.STOP, *table, [seed] * 32, None))
    return Drawer(SimpleNamespace(value=mechanism), pickle.loads(pickle.dumps(rules)))


def batches_of(drawer, people, partition=0, size=300):
    columns = [*zip(*people, strict=True)][: len(drawer.rules.columns)]
    names = [*drawer.rules.columns, "partition"]
    return pa.table([*map(list, columns), [partition] * len(people)], names).to_batches(size)


def lines_of(drawer, people, **options):
    return drawer.draw(batches_of(drawer, people, **options))[1].lines().tolist()


def released(drawer, checked, people):
    digests = drawer.draw(batches_of(drawer, checked))[1].digests()
    batches = Releaser(drawer, {0: digests})(batches_of(drawer, people))
    return [tuple(row.values()) for row in pa.Table.from_batches(batches).to_pylist()]


def test_stored_partitions_keep_their_numbers_and_may_be_empty(mechanism):
    drawer = drawer_for(mechanism)
    batches = batches_of(drawer, PEOPLE, partition=7)
    rehearsed = drawer.draw(batches)[1]
    releaser = Releaser(drawer, {7: rehearsed.digests()})
    lines = pa.Table.from_batches(releaser(batches))["line"]
    assert lines.to_pylist() == rehearsed.lines().tolist()
    assert list(releaser([])) == []
    with pytest.raises(leakbound.InputError, match="partition 2 .* no longer holds"):
        list(releaser(batches_of(drawer, PEOPLE, partition=2)))


def shuffled(people, seed):
    return random.Random(seed).sample(people, len(people))


@pytest.mark.parametrize("ids", [False, True])
def test_draws_follow_the_kernel_and_are_independent(mechanism, ids):
    row = min(json.loads(mechanism)["kernel"], key=lambda row: max(row["weights"]))
    chances = {
        line: w / DENOMINATOR for line, w in zip(row["outputs"], row["weights"], strict=True)
    }
    assert len(chances) > 1
    size = 20_000
    people = [(row["input"][0], "Male", str(number)) for number in range(2 * size)]
    first, again = (lines_of(drawer_for(mechanism, seed, ids), people[:size]) for seed in (1, 2))
    beside = lines_of(drawer_for(mechanism, 1, ids), people[size:], partition=1)

    def assert_near(hits, chance):
        assert abs(hits - size * chance) < 4.5 * (size * chance * (1 - chance)) ** 0.5

    assert set(first) == set(chances)
    for line, chance in chances.items():
        assert_near(first.count(line), chance)
    for other in (again, beside, first[1:] + first[:1]):
        alike = sum(a == b for a, b in zip(first, other, strict=True))
        assert_near(alike, sum(chance**2 for chance in chances.values()))


def test_each_tuple_gets_the_same_draws_in_any_order_and_batches(mechanism):
    drawer = drawer_for(mechanism)
    # Padding makes another tuple until the cell is tidied.
    people = [(job + " " * (number % 2), sex) for number, (job, sex, _) in enumerate(PEOPLE)]

    def draws(people, size):
        lines = lines_of(drawer, people, size=size)
        tuples = [(job.strip(), sex) for job, sex in people]
        return sorted(zip(tuples, lines, strict=True), key=lambda pair: pair[0])

    assert draws(people, 300) == draws(shuffled(people, 1), 7)


@pytest.mark.parametrize("ids", [False, True])
def test_any_order_but_the_checked_one_gives_one_shuffle(mechanism, ids):
    drawer = drawer_for(mechanism, ids=ids)
    in_order = released(drawer, PEOPLE, PEOPLE)
    assert [row[-1] for row in in_order] == lines_of(drawer, PEOPLE)
    other = released(drawer, PEOPLE, shuffled(PEOPLE, 1))
    assert other == released(drawer, PEOPLE, sorted(PEOPLE))
    assert other != in_order
    assert Counter(other) == Counter(in_order)


@pytest.mark.parametrize("ids", [False, True])
def test_a_retry_gives_a_shuffle_the_same_tagged_rows(mechanism, ids):
    drawer = drawer_for(mechanism, ids=ids, shuffle=True)
    rows = released(drawer, PEOPLE, PEOPLE)
    assert set(rows) == set(released(drawer, PEOPLE, shuffled(PEOPLE, 1)))
    assert len({row[-2] for row in rows}) == len(PEOPLE)


def test_every_order_of_a_shuffle_is_as_likely(mechanism):
    orders = Counter()
    for seed in range(240):
        rows = released(drawer_for(mechanism, seed, True, True), PEOPLE[:3], PEOPLE[:3])
        orders[tuple(row[0] for row in sorted(rows, key=lambda row: row[-2:]))] += 1
    assert len(orders) == 6
    assert sum((times - 40) ** 2 / 40 for times in orders.values()) < 25


@pytest.mark.parametrize(
    "now",
    [
        PEOPLE[1:],
        [*PEOPLE, PEOPLE[0]],
        [(PEOPLE[0][0], "Male", PEOPLE[0][2]), *PEOPLE[1:]],
        [(*PEOPLE[0][:2], PEOPLE[1][2]), (*PEOPLE[1][:2], PEOPLE[0][2]), *PEOPLE[2:]],
    ],
    ids=["fewer", "more", "another secret", "ids swapped"],
)
def test_other_rows_are_refused(mechanism, now):
    with pytest.raises(leakbound.InputError, match="partition 0 .* no longer holds"):
        released(drawer_for(mechanism, ids=True), PEOPLE, now)


def packed(batches, partition):
    streams = [None, *(batch["stream"][0].as_py() for batch in pack(batches))]
    columns = {"partition": [partition] * len(streams), "stream": pa.array(streams, pa.binary())}
    return pa.table(columns).to_batches(2)


def test_a_packed_partition_keeps_its_draws_and_may_not_lose_its_rows(mechanism):
    drawer = drawer_for(mechanism)
    assert list(Rehearser(drawer, 1, 1)([])) == []
    batches = batches_of(drawer, PEOPLE, partition=7)
    rehearsed = drawer.draw(batches)[1]
    task = Unpacker(Releaser(drawer, {7: rehearsed.digests()}), {7})
    again = task(packed([batch.drop_columns("partition") for batch in batches], 7))
    assert pa.Table.from_batches(again)["line"].to_pylist() == rehearsed.lines().tolist()
    assert list(task(packed([], 2))) == []
    with pytest.raises(leakbound.InputError, match="partition 7 .* no longer holds"):
        list(task(packed([], 7)))


def test_the_rehearsal_sees_order_and_groups_neighbours(mechanism):
    drawer = drawer_for(mechanism)

    def firsts(people, topic):
        found = Rehearser(drawer, 100, 4)(batches_of(drawer, people, partition=74))
        rows = pa.Table.from_batches(found).to_pylist()
        return {row["first"] for row in rows if row["what"] == topic}

    assert firsts(PEOPLE, ORDER) == set()
    assert 0 in firsts(sorted(PEOPLE, key=lambda person: person[1]), ORDER)
    assert firsts(PEOPLE, 0) == {2}


def test_another_version_is_refused(mechanism):
    drawer = drawer_for(mechanism)
    with pytest.raises(leakbound.Error, match="the driver has leakbound 0.0.0"):
        Drawer(drawer.mechanism, drawer.rules, "0.0.0").draw([])


def split(weights, mark=None, whole_only=False):
    batch = pa.record_batch({"row": range(len(weights)), "weight": weights})
    return pa.Table.from_batches(WeightSplitter(mark, whole_only)([batch])).to_pylist()


def test_runs_of_digits_add_up_to_the_weight():
    chance = random.Random(1)
    weights = [0.0, 1.0, 1e18, 5e-324, *(10 ** chance.uniform(-40, 19) for _ in range(500))]
    sums = Counter()
    for run in split(weights):
        sums[run["row"]] += run["digits"] * Fraction(10) ** run["exponent"]
    assert dict(sums) == {row: Fraction(Decimal(repr(w))) for row, w in enumerate(weights)}
    assert [run["digits"] for run in split(["1.000,5"], ",")] == [1000, 5 * 10**17]


@pytest.mark.parametrize(("weight", "shown"), [(-0.5, "-0.5"), (None, ""), (2.5, "2.5")])
def test_a_bad_weight_is_passed_on(weight, shown):
    assert [run["invalid"] for run in split([1.0, weight], whole_only=True)] == [shown]


def test_a_learned_mechanism_reads_durations_as_it_learned_them():
    days = [1, 2, 3, 4] * 300
    table = pa.table(
        {
            "s": random.Random(1).choices("ab", k=len(days)),
            "span": [datetime.timedelta(count) for count in days],
            "label": [count % 2 for count in days],
        }
    )
    problem = {"secret": "s", "useful": "span", "target": "label", "epsilon": 1}
    encoder = json.loads(leakbound.design(table, **problem, learn=True).to_json())["encoder"]
    spells = {0: DurationText(table["span"].chunks)}
    adder = pickle.loads(
        pickle.dumps(CellAdder(json.dumps(encoder), [0], False, "c", spells=spells))
    )
    (rows,) = adder(table.select(["label", "span"]).to_batches())
    pairs = {(row["label"], row["c"]) for row in rows.to_pylist()}
    assert len(pairs) == len({cell for _, cell in pairs}) >= 2
