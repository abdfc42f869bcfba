import pytest


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in its own folder, with no lines of the user's."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABIYA_HOME", str(tmp_path / "home"))
