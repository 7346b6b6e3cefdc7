import pytest

from roadsim.art.tiles.tileset import load_tileset


@pytest.fixture(scope="session")
def tileset():
    return load_tileset()
