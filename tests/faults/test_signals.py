"""No signal leaves part of an output under its name, and only a kill leaves a hidden file."""

import signal

import pytest
from sweep import FAT, LOCAL, NFS, assert_all_or_nothing_after_a_signal, visible
from writers import prepare_keyed_release, sweep_of


@pytest.fixture(autouse=True)
def keyed_release():
    prepare_keyed_release()


@pytest.mark.parametrize(("name", "lacks"), [("release", LOCAL), ("release", NFS), ("curve", FAT)])
def test_a_signal_at_any_step_leaves_all_the_old_files_or_all_the_new(name, lacks):
    assert_all_or_nothing_after_a_signal(sweep_of(name, lacks), signal.SIGTERM)


def test_the_handler_runs_cleanly_beside_the_threads():
    """For ThreadSanitizer, which delays a handler, so that the command may finish first."""
    sweep = sweep_of("release", NFS)
    statuses = {sweep.signalled_at(step, signal.SIGTERM).status for step in sweep.writing_steps()}
    assert statuses - {0} == {-signal.SIGTERM}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
def test_other_signals_delete_the_hidden_file_too(number):
    sweep = sweep_of("count", NFS)
    default = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    ending = sweep.signalled_at(sweep.steps.index("sync"), number, **default)
    assert (ending.status, ending.files) == (-number, sweep.old)


def test_a_signal_that_is_ignored_stays_so():
    sweep = sweep_of("count", NFS)
    nohup = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
    ending = sweep.signalled_at(sweep.steps.index("sync"), signal.SIGHUP, **nohup)
    assert (ending.status, ending.files) == (0, sweep.new)


@pytest.mark.parametrize("lacks", [LOCAL, NFS])
def test_a_kill_at_any_step_leaves_each_file_whole_and_names_the_release_last(lacks):
    sweep = sweep_of("release", lacks)
    for step in sweep.writing_steps():
        ending = sweep.signalled_at(step, signal.SIGKILL)
        assert ending.status == -signal.SIGKILL
        for name in sweep.new:
            assert ending.files.get(name) in (sweep.old.get(name), sweep.new[name]), (step, name)
        if ending.files["released.csv"] == sweep.new["released.csv"]:
            assert visible(ending.files) == sweep.new
        else:
            kept = [data for name, data in ending.files.items() if not name.endswith(".tmp")]
            assert all(data in kept for data in sweep.old.values()), step
        if lacks == LOCAL and step <= sweep.steps.index("link"):
            assert ending.files == sweep.old
