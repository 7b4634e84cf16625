"""Libraries that are too old are refused by name, and the oldest that are not are tested."""

import subprocess
import sys
import tomllib

import leakbound
import pytest
from frame_kinds import LIBRARIES, typed_table
from harness import ROOT
from leakbound._base._versions import OLDEST, is_older


@pytest.mark.parametrize(
    ("kind", "module", "old", "oldest"),
    [
        ("pandas", "pandas", "2.1.4", "2.2"),
        ("Polars", "polars", "1.9.0", "1.20"),
        ("DuckDB", "duckdb", "1.3.2", "1.4"),
        ("Table", "pyarrow", "17.0.0", "18"),
    ],
)
def test_an_old_library_is_refused(kind, module, old, oldest, monkeypatch):
    frame = LIBRARIES[kind].make(typed_table("integer"))
    monkeypatch.setattr(f"{module}.__version__", old)
    with pytest.raises(leakbound.Error, match=f"{module} {oldest} or later, and this is {old}"):
        leakbound.count(frame, "job")


@pytest.mark.parametrize("module", ["pyspark.sql", "pyspark.sql.connect.dataframe"])
def test_spark_3_is_refused(module, monkeypatch):
    library = type(sys)("pyspark")
    library.__version__, library.DataFrame = "3.5.6", type("DataFrame", (), {})
    monkeypatch.setitem(sys.modules, "pyspark", library)
    monkeypatch.setitem(sys.modules, module, library)
    with pytest.raises(leakbound.Error, match="pyspark 4 or later, and this is 3.5.6"):
        leakbound.count(library.DataFrame(), "job")


def test_an_old_scikit_learn_is_refused():
    code = (
        "import sys; old = sys.modules['sklearn'] = type(sys)('sklearn'); "
        "old.__version__ = '1.5.2'; import leakbound.sklearn"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError: leakbound needs scikit-learn 1.6 or later, and this is 1.5.2" in (
        result.stderr
    )


@pytest.mark.parametrize("version", ["1.20.0", "1.100.1", "2.0.0rc1", "1.21.0.dev3+g12", ""])
def test_versions_are_compared_as_numbers(version):
    assert not is_older(version, "1.20")


def test_the_oldest_versions_are_those_that_are_declared_and_tested():
    lines = (ROOT / "scripts/requirements-oldest.txt").read_text().split()
    pins = dict(line.split("==") for line in lines)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = sum(project["optional-dependencies"].values(), project["dependencies"])
    for package, oldest in OLDEST.values():
        assert package == "pyspark" or pins[package].startswith(f"{oldest}.")
    for module in ("pyarrow", "sklearn"):
        assert ">=".join(OLDEST[module]) in declared
