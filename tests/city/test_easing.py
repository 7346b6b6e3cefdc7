import pickle

import numpy as np
import pytest
from scipy.spatial import KDTree

from roadsim.city.easing.alignment import centers_of
from roadsim.city.grid import CROSSROADS, CURB_OFFSET_M, TILE_M
from roadsim.mapfile.edit.edits import with_typed
from roadsim.mapfile.reader import parse_city
from tests.city.slants import arc, center_line, slanted_town, straight, typed_along
from tests.sim.towns import drawn


def pairs(points):
    return np.column_stack([points.real, points.imag])


def away_m(points, line):
    return KDTree(pairs(line * TILE_M)).query(pairs(points))[0]


@pytest.mark.parametrize("bearing_deg", range(3, 180, 7))
def test_any_slope_is_one_straight_line(bearing_deg):
    text, _, line = typed_along(straight(bearing_deg))
    city = parse_city(text)
    points, _, curvatures = center_line(city)
    assert len(points) > 30 * TILE_M and (curvatures != 0).mean() < 0.1
    assert np.median(away_m(points, line)) < 4.3  # at 45 degrees, the tiles say no more


@pytest.mark.parametrize("radius_tiles", [6, 10, 20, 40])
def test_a_typed_arc_is_a_curve_that_never_turns_back_or_tightens_much(radius_tiles):
    text, _, line = typed_along(arc(radius_tiles))
    points, _, curvatures = center_line(parse_city(text))
    assert away_m(points, line).max() < 8
    assert curvatures.min() >= 0 and curvatures.max() * radius_tiles * TILE_M < 2.2


def test_a_ring_of_diagonals_is_round():
    text, path, line = typed_along(arc(9, 359))
    city = with_typed(parse_city(text), (path[0], "-"), (path[-1], "-"))
    points, _, curvatures = center_line(city)
    assert away_m(points, line).max() < 8 and np.median(abs(curvatures)) < 1 / 60


def test_roads_without_a_diagonal_and_box_drawn_bends_keep_their_shape():
    city = parse_city(
        drawn("....|.....", "..../-----+", "./--/.....|", "-/..|.....|", "+---+-----+")
    )
    eased = {(cell % city.width, cell // city.width) for cell in city.alignment.cells.tolist()}
    assert (2, 2) in eased and not eased & {(10, 1), (10, 2), *((x, 4) for x in range(11))}


def test_a_side_street_stays_straight_and_meets_the_line_where_that_is():
    text, path, line = typed_along(straight(18))
    x, y = next((x, y) for x, y in path[20:] if text.split()[y][x] == "-")
    city = with_typed(parse_city(text), ((x, y), "+"), *(((x, y - n), "|") for n in range(1, 5)))
    middles = np.array([complex(*city.middle_of((x, y - n))) for n in range(5)])
    assert middles.real == pytest.approx((x + 0.5) * TILE_M)
    assert away_m(middles[:1], line) < 2 and not center_line(city)[2].any()


@pytest.mark.parametrize("seed", range(12))
def test_eased_roads_stay_near_their_characters_and_clear_of_each_other_and_of_buildings(seed):
    city = slanted_town(seed)
    points, cells, curvatures = center_line(city)
    typed = KDTree(pairs(centers_of(np.flatnonzero(city.arms), city.width)))
    assert len(points) > 50 and typed.query(pairs(points), p=np.inf)[0].max() < TILE_M
    assert abs(curvatures).max() < 1 / 5.9

    # Carriageways that touch are parts of one street, or cross at a flyover.
    y, x = np.divmod(cells, city.width)
    ways = city.alignment.from_arm[2 * city.alignment.rows_of(cells)]
    streets = city.streets.street[city.streets.runs_at(x, y, ways)]
    one, other = KDTree(pairs(points)).query_pairs(6.0, output_type="ndarray").T
    meetings = ((points[one] + points[other]) / 2)[streets[one] != streets[other]]
    nodes = city.alignment.skeletons(np.flatnonzero(np.bitwise_count(city.arms) > 2)).middles
    assert (KDTree(pairs(nodes)).query(pairs(meetings))[0] < 1.2 * TILE_M).all()

    solid = np.flatnonzero(city.tiles > CROSSROADS)
    middles, half_m = centers_of(solid, city.width), np.full(len(solid), TILE_M / 2)
    cut = np.searchsorted(solid, city.plots.cells)
    middles[cut], half_m[cut] = city.plots.middles, city.plots.half_m
    outside = (abs(pairs(middles)[:, None] - pairs(points)) - half_m[:, None, None]).clip(0)
    assert np.hypot(*outside.T).min() > CURB_OFFSET_M + 0.5
    assert np.count_nonzero(half_m <= 1) <= 1  # as where three roads hem one in


def test_a_building_or_a_setting_never_moves_a_road():
    text = typed_along(straight(20))[0]
    bare, built = parse_city(text), parse_city("speed limit: 90\n" + text.replace("g", "2"))
    assert np.array_equal(center_line(bare)[0], center_line(built)[0]) and len(built.plots.cells)


def test_a_city_takes_its_lines_along_to_another_process():
    city = slanted_town(1)
    points = center_line(city)[0]
    copy = pickle.loads(pickle.dumps(city))
    assert "alignment" in vars(copy) and np.array_equal(center_line(copy)[0], points)
