import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsim.mapfile.bundled import DEFAULT_MAP, bundled_maps
from roadsim.mapfile.generators import Kind, generate, generate_text
from roadsim.mapfile.grid import HOUSES, OFFICES, STATION, TREES, WATER
from roadsim.mapfile.joining import road_networks
from roadsim.mapfile.reader import parse_map, read_map
from tests.mapfile.drawings import seeded

seeds = st.integers(0, 2**63)


@pytest.mark.parametrize("kind", Kind)
@seeded
@given(width=st.integers(4, 110), height=st.integers(4, 110), seed=seeds)
def test_a_generated_map_is_connected_and_has_a_station(kind, width, height, seed):
    reading = parse_map(generate_text(kind, width, height, seed))
    assert reading.city.tiles.shape == (height, width)
    assert reading.warnings == []
    assert STATION in reading.city.tiles


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("size", [(1, 1), (2, 2), (1, 9), (4096, 1), (3, 4096), (14, 700)])
def test_any_size_can_be_made(kind, size):
    city = parse_map(generate_text(kind, *size, 1)).city
    assert (city.width, city.height) == size
    assert road_networks(city.arms).max() <= 1


@pytest.mark.parametrize("kind", Kind)
def test_the_seed_decides_the_map(kind):
    first, again, other = (generate(kind, 40, 30, seed).rows for seed in (5, 5, 6))
    assert first == again != other


@pytest.mark.parametrize("size", [(21, 15), (301, 141)])
def test_a_maze_reaches_every_cell_by_exactly_one_way(size):
    arms = generate("maze", *size, 3).arms
    assert arms[1::2, 1::2].all()
    assert road_networks(arms).max() == 1
    assert np.bitwise_count(arms).sum() // 2 == np.count_nonzero(arms) - 1


@pytest.mark.parametrize("seed", range(10))
def test_a_city_has_offices_inside_its_suburbs(seed):
    tiles = generate("city", 64, 48, seed).tiles
    from_middle = np.hypot(*(np.indices(tiles.shape) - [[[24]], [[32]]]))
    assert from_middle[tiles == OFFICES].mean() < 0.7 * from_middle[tiles == HOUSES].mean()
    assert min((tiles == code).mean() for code in (OFFICES, HOUSES, TREES, WATER)) > 0.02


def test_the_bundled_maps_are_sound_and_described():
    bundled = bundled_maps()
    assert len(bundled) >= 6
    assert bundled[0].name == DEFAULT_MAP
    for entry in bundled:
        reading = read_map(entry.name)
        assert reading.warnings == [], entry.name
        assert (entry.width, entry.height) == (reading.city.width, reading.city.height)
        assert entry.title and entry.description.endswith("."), entry.name
