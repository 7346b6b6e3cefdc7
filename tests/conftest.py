import gc
import itertools

import pytest

gc.set_threshold(50_000)  # numba leaves so many objects that each full collection is slow


def pytest_collection_finish():
    gc.freeze()  # all that the tests have imported, so that no collection goes through it again


def pytest_unconfigure():
    gc.freeze()  # nor the one at exit


@pytest.fixture(scope="session")
def new_folders(tmp_path_factory):
    """`mktemp` would list all the former ones to number each."""
    root = tmp_path_factory.mktemp("user-data")
    return (root / str(number) for number in itertools.count())


@pytest.fixture(autouse=True)
def user_data(new_folders, monkeypatch):
    """Keep every test's scores and saves apart, and out of the real user's folder."""
    (folder := next(new_folders)).mkdir()
    monkeypatch.setenv("ROADSIM_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch):
    """An example in the docs must never reach them. A test of downloading names its mock."""
    for name in ("ROADSIM_NOMINATIM", "ROADSIM_OVERPASS"):
        monkeypatch.setenv(name, "not an address")
