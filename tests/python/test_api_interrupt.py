"""Ctrl-C ends a call in any phase. None of these calls would end by itself."""

import itertools
import os
import signal
import threading
import time

import leakbound
import numpy as np
import pyarrow.csv
import pytest
from harness import STAFF
from leakbound.frames import _kinds

PROBLEM = {"secret": "sex", "useful": "job", "epsilon": 0.1}


def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)


def wait_for_the_core():
    for thread in threading.enumerate():
        if thread.name == "leakbound":
            thread.join(60)
            assert not thread.is_alive()


@pytest.fixture(autouse=True)
def usual_handler():
    """A test run that was started in the background ignores the signal."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


class Endless:
    """The example's rows again and again, with Ctrl-C pressed after a few rounds."""

    name = "<the frame>"

    def __init__(self):
        self.table = pyarrow.csv.read_csv(STAFF)
        self.columns = self.table.column_names

    def schema(self, positions):
        return self.table.select(positions).schema

    def read(self, positions):
        for number in itertools.count():
            if number == 50:
                press_ctrl_c()
            yield from self.table.select(positions).to_batches()


@pytest.fixture
def endless(monkeypatch):
    monkeypatch.setattr(_kinds, "source_of", lambda table, name: table)
    return Endless()


def test_while_counting(endless):
    with pytest.raises(KeyboardInterrupt) as caught:
        leakbound.design(endless, **PROBLEM, output="m.json")
    assert leakbound.best_so_far(caught.value) is None
    assert os.listdir() == ["examples"]


@pytest.mark.parametrize("output", ["released.csv", "released.parquet"])
def test_while_releasing(endless, output):
    mechanism = leakbound.design(STAFF, **PROBLEM)
    with pytest.raises(KeyboardInterrupt):
        mechanism.release(endless, output=output, codebook="codebook.csv")
    wait_for_the_core()
    assert os.listdir() == ["examples"]


def test_while_a_source_is_waiting(endless):
    cancelled = threading.Event()

    def read(positions):
        press_ctrl_c()
        cancelled.wait()
        yield from endless.table.select(positions).to_batches()

    endless.read, endless.cancel = read, cancelled.set
    with pytest.raises(KeyboardInterrupt):
        leakbound.design(endless, **PROBLEM)
    was_cancelled = cancelled.is_set()
    cancelled.set()
    assert was_cancelled


def test_while_searching():
    joint = np.random.default_rng(1).integers(1, 1000, (12, 150))
    started = time.process_time()

    def press_once_busy():
        # This loop runs only because the search has released the GIL.
        while time.process_time() < started + 0.7:
            time.sleep(0.01)
        press_ctrl_c()

    threading.Thread(target=press_once_busy, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        leakbound.design(matrix=joint, epsilon=0.02, effort=1e6, output="m.json")
    best = leakbound.best_so_far(caught.value)
    assert best.status is None
    assert best.information_bits > 0
    assert leakbound.audit(matrix=joint, mechanism=best).holds
    assert os.listdir() == ["examples"]


def test_an_error_in_the_callers_stream_comes_out_as_it_is(endless):
    def read(positions):
        yield from endless.table.select(positions).to_batches()
        raise ZeroDivisionError("the caller's own")

    endless.read = read
    with pytest.raises(ZeroDivisionError, match="the caller's own"):
        leakbound.design(endless, **PROBLEM)


def test_another_interrupt_has_no_mechanism():
    assert leakbound.best_so_far(KeyboardInterrupt()) is None
