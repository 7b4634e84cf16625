import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture(autouse=True)
def in_empty_folder(request, tmp_path, monkeypatch):
    """Each test runs in a folder of its own, with a copy of the example table."""
    table = (request.config.rootpath / "examples/staff.csv").read_bytes()
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/staff.csv").write_bytes(table)
    monkeypatch.chdir(tmp_path)
