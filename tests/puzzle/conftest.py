import pytest

from vereda.puzzle import database_cache


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """No databases, on disk or in memory. Other tests share the usual cache, to build only once."""
    monkeypatch.setattr(database_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(database_cache, "_loaded", {})
    return tmp_path


@pytest.fixture(scope="session")
def korf(data):
    """Korf's fifteen-puzzles with their published lengths. The goal has the blank first."""
    lines = (data / "puzzle" / "korf100.txt").read_text().splitlines()
    rows = [[int(word) for word in line.split()] for line in lines if line[:1].isdigit()]
    return [(tuple(row[1:17]), row[17]) for row in rows]
