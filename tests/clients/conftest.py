import signal
import sys
from pathlib import Path

import pytest

# The benchmarks have the independent reader of .tbk books.
sys.path.append(str(Path(__file__).resolve().parents[2] / "benches"))


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test runs in its own folder, with no lines of the user's."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABIYA_HOME", str(tmp_path / "home"))


def pytest_sessionstart():
    # A shell starts background jobs with SIGINT ignored, and the programs that we interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
