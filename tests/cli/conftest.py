import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture(autouse=True)
def in_empty_folder(request, tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with a copy of the example tables."""
    (tmp_path / "examples").mkdir()
    for table in (request.config.rootpath / "examples").glob("*.csv"):
        (tmp_path / "examples" / table.name).write_bytes(table.read_bytes())
    monkeypatch.chdir(tmp_path)
