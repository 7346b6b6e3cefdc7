import pytest

from roadsim.art.tiles.tileset import load_tileset
from roadsim.runtime.plan import read_plan
from tests.ui.city.town import TOWN


@pytest.fixture(scope="session")
def art():
    return load_tileset()


@pytest.fixture
def town_file(tmp_path):
    path = tmp_path / "town.map"
    path.write_text(TOWN, encoding="utf-8")
    return path


@pytest.fixture
def open_city(player, art, town_file):
    def open_city(source=town_file, **flags):
        return player.watch(read_plan(source, **flags).start(), art)

    return open_city


@pytest.fixture
def screen(open_city):
    return open_city()
