import pytest


@pytest.fixture(autouse=True)
def user_data(tmp_path_factory, monkeypatch):
    """Keep every test's scores and saves apart, and out of the real user's folder."""
    folder = tmp_path_factory.mktemp("user-data")
    monkeypatch.setenv("ROADSIM_DATA", str(folder))
    return folder
