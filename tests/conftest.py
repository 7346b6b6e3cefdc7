import gc

import pytest

gc.set_threshold(50_000)  # numba leaves so many objects that each full collection is slow


@pytest.fixture(autouse=True)
def user_data(tmp_path_factory, monkeypatch):
    """Keep every test's scores and saves apart, and out of the real user's folder."""
    folder = tmp_path_factory.mktemp("user-data")
    monkeypatch.setenv("ROADSIM_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch):
    """An example in the docs must never reach them. A test of downloading names its mock."""
    for name in ("ROADSIM_NOMINATIM", "ROADSIM_OVERPASS"):
        monkeypatch.setenv(name, "not an address")
