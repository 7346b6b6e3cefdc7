import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsim.city.grid import (
    APARTMENTS,
    FACTORY,
    HOUSES,
    ISLAND,
    OFFICES,
    SCHOOL,
    SHOPS,
    SQUARE,
    STATION,
    STEP_X,
    STEP_Y,
    TREES,
    WATER,
    Form,
)
from roadsim.city.joining import road_networks
from roadsim.mapfile.bundled import DEFAULT_MAP, bundled_maps
from roadsim.mapfile.generators import USUAL_SIZES, MapKind, generate, generate_text
from roadsim.mapfile.reader import parse_map, read_map
from roadsim.sim.world import Simulation
from tests.mapfile.drawings import seeded

seeds = st.integers(0, 2**63)


@pytest.mark.parametrize("kind", MapKind)
@seeded
@given(width=st.integers(4, 110), height=st.integers(4, 110), seed=seeds)
def test_a_generated_map_is_connected_and_has_a_station(kind, width, height, seed):
    reading = parse_map(generate_text(kind, width, height, seed))
    assert reading.city.tiles.shape == (height, width)
    assert reading.warnings == []
    assert STATION in reading.city.tiles


@pytest.mark.parametrize("kind", MapKind)
@pytest.mark.parametrize("size", [(1, 1), (2, 2), (1, 9), (4096, 1), (3, 4096), (14, 700)])
def test_any_size_can_be_made(kind, size):
    city = parse_map(generate_text(kind, *size, 1)).city
    assert (city.width, city.height) == size
    assert road_networks(city.arms).max() <= 1


@pytest.mark.parametrize("kind", MapKind)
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


@pytest.mark.parametrize("seed", range(12))
def test_a_city_can_be_driven_from_anywhere_to_anywhere(seed):
    city = generate("city", 30 + 9 * seed, 120 - 8 * seed, seed)
    start = tuple(np.argwhere(city.arms)[0])
    for sense in (1, -1):
        reached, waiting = set(), [(start, range(4))]
        while waiting:
            (y, x), ways = waiting.pop()
            for way in ways:
                there = y + STEP_Y[way], x + STEP_X[way]
                if not city.arms[y, x] >> way & 1 or (there, way) in reached:
                    continue
                if city.ways[y, x] >> way & 1 if sense > 0 else city.ways[there] >> (way ^ 2) & 1:
                    reached.add((there, way))
                    waiting.append(
                        (there, [way] if city.forms[there] == Form.FLYOVER else range(4))
                    )
        assert len({tile for tile, _ in reached}) == np.count_nonzero(city.arms)


def test_a_city_has_the_streets_and_buildings_of_a_real_one():
    city = generate("city", 128, 96, 1)
    assert set(np.unique(city.forms)) == set(Form)
    assert {ISLAND, APARTMENTS, SHOPS, FACTORY, SCHOOL, SQUARE} < set(np.unique(city.tiles))
    written = parse_map(generate_text(MapKind.CITY, 128, 96, 1)).city
    assert (written.rows, written.settings) == (city.rows, city.settings)
    assert len(city.settings.streets) >= 5
    assert city.settings.walks and len(city.settings.crossings) >= 5
    assert [bus.stops[0] == bus.stops[-1] for bus in city.settings.buses] == [True, True]
    assert not generate("city", 513, 512).settings.walks


def test_the_bundled_maps_are_sound_and_described():
    bundled = bundled_maps()
    assert len(bundled) >= 6
    assert bundled[0].name == DEFAULT_MAP
    for entry in bundled:
        reading = read_map(entry.name)
        assert reading.warnings == [], entry.name
        assert (entry.width, entry.height) == (reading.city.width, reading.city.height)
        assert entry.title and entry.description.endswith("."), entry.name


@pytest.mark.parametrize("kind", [MapKind.BLANK, MapKind.CITY])
def test_a_new_town_has_trips_that_keep_it_busy_and_flowing(kind):
    world = Simulation(parse_map(generate_text(kind, *USUAL_SIZES[kind], 1)).city, reckless=0)
    assert world.trip_counts.under_way > 3
    world.step(4000)
    counts = world.trip_counts
    assert counts.arrived > counts.under_way + counts.waiting and counts.no_route == 0


def test_the_default_city_has_every_kind_of_street_and_opens_busy_and_brisk():
    city = read_map(DEFAULT_MAP).city
    assert set(np.unique(city.forms)) == set(Form) and (city.tiles == ISLAND).any()
    world = Simulation(city)
    assert world.trip_counts.under_way > 100 and np.mean(world.cars["speed"] > 2) > 0.6
