"""A Mechanism as a Python object."""

import copy
import json
import math
import pickle
import pydoc
import stat
from pathlib import Path

import leakbound
import pandas as pd
import pytest
from harness import DENOMINATOR, STAFF
from leakbound import Mechanism


@pytest.fixture
def mechanism():
    return leakbound.design(STAFF, secret="sex", useful="job", epsilon=0.1)


def overclaimed(mechanism):
    document = json.loads(mechanism.to_json())
    document["criterion"]["epsilon"] = 0.05
    return json.dumps(document)


def test_a_loaded_one_has_its_certificate_but_no_search(mechanism):
    mechanism.save(Path("m.json"))
    assert stat.S_IMODE(Path("m.json").stat().st_mode) == 0o600
    assert Path("m.json").read_text() == mechanism.to_json()
    for loaded in (leakbound.load("m.json"), Mechanism.from_json(mechanism.to_json())):
        assert loaded == mechanism
        assert hash(loaded) == hash(mechanism)
        assert loaded.to_dict().items() <= mechanism.to_dict().items()
        assert loaded.information_bits == mechanism.information_bits
        assert (loaded.status, loaded.upper_bound_bits) == (None, None)
    assert mechanism != leakbound.design(STAFF, secret="sex", useful="job", epsilon=0.2)
    assert mechanism != mechanism.to_json()


def test_a_coded_one_loads_with_the_same_figures():
    options = {"bins": {"grade": [3, 5]}, "keep": "stayed", "epsilon": 0.2}
    mechanism = leakbound.design(STAFF, secret="sex", useful="grade", **options)
    loaded = Mechanism.from_json(mechanism.to_json())
    assert (loaded["before"], loaded.whole_row) == (mechanism["before"], mechanism.whole_row)


@pytest.mark.parametrize("protocol", [0, 2, pickle.HIGHEST_PROTOCOL])
def test_a_pickle_keeps_the_design(mechanism, protocol):
    again = pickle.loads(pickle.dumps(mechanism, protocol))
    assert again == mechanism
    assert (again.to_dict(), str(again)) == (mechanism.to_dict(), str(mechanism))
    assert len(again.release(STAFF)) == len(pd.read_csv(STAFF))
    assert copy.deepcopy([mechanism])[0].status == "optimal"


def stored_pickle(text):
    """A pickle as this version writes it. Every later version must open it."""
    state = {"file": text, "fields": {"status": "optimal", "warnings": []}, "summary": "Designed."}
    return b"\x80\x02cleakbound\nMechanism\n)\x81" + pickle.dumps(state, 2)[2:-1] + b"b."


def test_a_stored_pickle_opens(mechanism):
    assert pickle.dumps(mechanism, 2).startswith(b"\x80\x02cleakbound\nMechanism\n")
    again = pickle.loads(stored_pickle(mechanism.to_json()))
    assert (again, again.status, again.leakage) == (mechanism, "optimal", mechanism.leakage)


def test_no_way_in_skips_the_certificate(mechanism):
    text = overclaimed(mechanism)
    Path("m.json").write_text(text)
    for way in (
        lambda: leakbound.load("m.json"),
        lambda: Mechanism.from_json(text),
        lambda: pickle.loads(stored_pickle(text)),
        lambda: leakbound.release(STAFF, mechanism="m.json", accept_excess=True),
    ):
        with pytest.raises(leakbound.BoundError, match="breaks its bound"):
            way()
    with pytest.raises(TypeError, match="comes from design"):
        Mechanism(text)


def test_a_malformed_text(mechanism):
    with pytest.raises(leakbound.InputError, match="not complete, valid JSON"):
        Mechanism.from_json(mechanism.to_json()[:-9])
    document = json.loads(mechanism.to_json())
    del document["certificate"]
    with pytest.raises(leakbound.InputError, match="stores no counts"):
        Mechanism.from_json(json.dumps(document))


def test_it_cannot_be_changed(mechanism):
    before = mechanism.to_dict()
    for target, name in [(mechanism, "secret"), (mechanism.criterion, "epsilon"), (mechanism, "x")]:
        with pytest.raises(AttributeError, match="cannot be changed"):
            setattr(target, name, 1)
    mechanism.secret.append("age")
    mechanism.leakage.clear()
    mechanism.beliefs[0].secret.clear()
    mechanism["criterion"].clear()
    mechanism.to_dict()["before"].clear()
    assert mechanism.to_dict() == before
    assert not hasattr(mechanism, "information_bit")


def test_what_is_about_the_call_is_no_attribute(mechanism):
    assert (mechanism["output"], mechanism["cut_short"]) == (None, False)
    assert not {"output", "cut_short", "before", "details", "detected"} & set(dir(mechanism))
    with pytest.raises(AttributeError, match=r"that field is \['cut_short'\]"):
        _ = mechanism.cut_short


def test_the_kernel_gives_the_figures(mechanism):
    assert (mechanism.reads, mechanism.columns) == (["job"], ["group", "job"])
    prior = pd.read_csv(STAFF).job.value_counts(normalize=True)
    assert all(sum(row.weights) == DENOMINATOR for row in mechanism.kernel)
    entries = [
        (prior[row.input[0]], u, chance)
        for row in mechanism.kernel
        for u, chance in zip(row.outputs, row.probabilities, strict=True)
    ]
    shares = [sum(p * c for p, v, c in entries if v == u) for u in range(len(mechanism.outputs))]
    bits = sum(p * chance * math.log2(chance / shares[u]) for p, u, chance in entries)
    assert bits == pytest.approx(mechanism.information_bits, abs=1e-12)


def test_a_notebook_shows_the_summary_with_text_as_text():
    name = "<script>&"
    frame = pd.read_csv(STAFF).rename(columns={"job": name})
    mechanism = leakbound.design(frame, secret="sex", useful=name, epsilon=0.1)
    assert name in str(mechanism)
    page = mechanism._repr_html_()
    assert "&lt;script&gt;&amp;" in page
    assert page.count("<") == 2
    assert "lift within 0.1" in repr(mechanism)


def test_results_pickle():
    result = leakbound.release(STAFF, secret="sex", useful="job", epsilon=0.1)
    again = pickle.loads(pickle.dumps(result))
    assert (again, again.table, again.mechanism) == (result, result.table, result.mechanism)


def test_help_shows_every_name():
    manual = pydoc.render_doc(leakbound, renderer=pydoc.plaintext)
    assert all(name.strip("_") in manual.lower() or name in manual for name in leakbound.__all__)
    assert "as_values=False" in pydoc.render_doc(leakbound.design, renderer=pydoc.plaintext)
