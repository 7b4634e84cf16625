"""leakbound.curve, beside the command."""

import pickle
from pathlib import Path

import leakbound
import pandas as pd
import pyarrow as pa
import pytest
from harness import SEX_BY_JOB, STAFF, run, run_json

ROLES = {"secret": "sex", "useful": "job"}


def test_the_points_are_the_commands():
    found = leakbound.curve(pd.read_csv(STAFF), **ROLES, epsilons=[0, 0.1, 1], show_methods=True)
    expected = run_json(f"curve {SEX_BY_JOB} --epsilons 0,0.1,1 --show-methods")
    for point, printed in zip(found.points, expected["points"], strict=True):
        assert point.information_bits == printed["information_bits"]
        assert point.beliefs[0].highest == printed["beliefs"][0]["highest"]
        assert point.loss is None
    assert [overlay.bits for overlay in found.overlays] == [o["bits"] for o in expected["overlays"]]
    assert isinstance(found.table, pd.DataFrame)
    assert found.table["epsilon"].dtype == float
    assert list(found.table["information_bits"]) == [p.information_bits for p in found.points]
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize("ending", ["csv", "svg", "html"])
def test_it_writes_the_commands_files(ending):
    found = leakbound.curve(STAFF, **ROLES, points=4, output=f"direct.{ending}")
    found.save(Path(f"later.{ending}"))
    run(f"curve {SEX_BY_JOB} --points 4 -o native.{ending}")
    assert found.files == [f"direct.{ending}"]
    for name in ["direct", "later"]:
        assert Path(f"{name}.{ending}").read_bytes() == Path(f"native.{ending}").read_bytes()
        assert Path(f"{name}.{ending}").stat().st_mode == Path(f"native.{ending}").stat().st_mode
    if ending != "csv":
        assert getattr(found, ending) == Path(f"native.{ending}").read_text()


def test_several_epsilons_are_pointed_to_their_keyword():
    with pytest.raises(TypeError, match="several as epsilons"):
        leakbound.curve(STAFF, **ROLES, epsilon=[0, 0.1])


def test_an_unknown_ending_is_refused():
    with pytest.raises(leakbound.InputError, match="must end in"):
        leakbound.curve(STAFF, **ROLES, output="curve.png")
    with pytest.raises(leakbound.InputError, match="must end in"):
        leakbound.curve(STAFF, **ROLES, points=2).save("curve.png")
    assert not Path("curve.png").exists()


def test_a_point_without_a_mechanism_is_null_in_the_frame():
    found = leakbound.curve(
        matrix=[[6, 4], [4, 6]], utility="accuracy", costs={("1", "1"): 0}, points=2
    )
    assert [point.status for point in found.points] == ["none", "optimal"]
    assert found.points[0].reason
    assert isinstance(found.table, pa.Table)
    assert found.table["loss"].to_pylist() == [None, 0.0]


def test_a_notebook_shows_the_chart_with_names_as_text():
    frame = pd.read_csv(STAFF).rename(columns={"job": '"><b>'})
    shown = leakbound.curve(frame, secret="sex", useful='"><b>', points=3)._repr_html_()
    assert shown.startswith("<iframe")
    assert "&lt;svg" in shown
    assert "<b>" not in shown


def test_the_marked_mechanism_can_be_loaded():
    found = leakbound.curve(STAFF, **ROLES, points=2, epsilon=0.1, save_mechanism="m.json")
    assert leakbound.load("m.json").information_bits == found.points[1].information_bits


def test_save_never_replaces_the_table():
    before = Path(STAFF).read_bytes()
    Path("own.csv").write_bytes(before)
    with pytest.raises(leakbound.InputError, match="also an input"):
        leakbound.curve("own.csv", **ROLES, points=2).save("own.csv")
    assert Path("own.csv").read_bytes() == before
