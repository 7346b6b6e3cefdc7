"""Lanes and barriers are painted where they lie."""

import numpy as np
import pytest

from roadsim.art.color import ramps
from roadsim.art.color.colors import bundled_palette
from roadsim.art.ground.tiling import lay_ground, mosaic
from roadsim.art.tiles.tileset import load_tileset
from roadsim.city.lanes.strips import SET_BACK_M
from roadsim.mapfile.reader import parse_city
from tests.art.pcx_files import write_pcx
from tests.art.scenes import CROSSROADS, slope

WHITE = [ramps.GRAY[13], *ramps.STONE[5:]]  # with the half tones of its edges
LINE = 14 * 12.0  # where the west arm meets the junction
ALONG = np.arange(40, 100, 0.3)  # a part of that arm with no arrows
ONE_WAY = "\n".join(["." * 20] * 5 + ["->" + "-" * 18])
SIDES = pytest.mark.parametrize(("drive", "side"), [("right", 1), ("left", -1)])


class Street:
    """A painted city, whose places are in meters east, and south of the middle of row 5."""

    def __init__(self, tileset, lines, grid=CROSSROADS):
        self.city = parse_city(f"{lines}\n\n{grid}")
        ground = lay_ground(self.city, tileset).painted()
        self._pixels = tileset.colors.unlit[mosaic(ground.tiles, ground.cells)]
        self._px_per_m = tileset.tile_px / 12

    def under(self, points_m):
        at = np.asarray(points_m) * self._px_per_m
        return self._pixels[at.imag.astype(int), at.real.astype(int)]

    def share(self, colors, east_m, south_m):
        return np.isin(self.under(np.add.outer(east_m, 1j * np.add(south_m, 66))), colors).mean()


@SIDES
def test_a_third_lane_moves_the_center_line_over(tileset, drive, side):
    street = Street(tileset, f"drive: {drive}\ntrips 0,5 to 20,5: 9 an hour\nlanes 5,5 east: 2")
    assert street.share(WHITE, ALONG, -1.4 * side) == 1
    assert 0.3 < street.share(WHITE, ALONG, 1.4 * side) < 0.5
    assert street.share(WHITE, ALONG, np.arange(-1, 1.1, 0.3)) == 0
    assert street.share(WHITE, np.arange(0, 12, 0.3), -1.4 * side) == 1  # and on past the gateway


@SIDES
def test_the_stop_line_of_three_lanes_is_set_back_and_spares_those_who_leave(tileset, drive, side):
    street = Street(tileset, f"drive: {drive}\nlanes 5,5 east: 2")
    entering, leaving = side * np.arange(-1, 3.6, 0.3), side * np.arange(-3.6, -1.8, 0.3)
    assert street.share(WHITE, LINE - SET_BACK_M + 0.15, entering) > 0.9
    assert street.share(WHITE, LINE - SET_BACK_M + 0.15, leaving) == 0
    assert street.share(WHITE, LINE + 0.15, entering) == 0


@pytest.mark.parametrize(("drive", "middles_m"), [("right", (0, 2.8)), ("left", (-2.8, 0))])
def test_each_lanes_arrow_points_the_way_that_it_turns(tileset, drive, middles_m):
    street = Street(tileset, f"drive: {drive}\nlanes 5,5 east: left | right")
    east_m, south_m = np.arange(LINE - 18, LINE - 6, 0.3), np.arange(-1.05, 1.1, 0.3)
    for middle_m, toward in zip(middles_m, (-1, 1), strict=True):
        is_white = np.isin(street.under(east_m + 1j * (66 + middle_m + south_m[:, None])), WHITE)
        shaft_m = south_m[is_white.sum(axis=1).argmax()]
        rows, columns = np.nonzero(is_white)
        is_head = (south_m[rows] - shaft_m) * toward > 0.7
        assert is_head.sum() > 5 and columns[is_head].min() > columns.mean()


def test_a_taper_hatches_the_wedge_that_it_opens(tileset):
    street = Street(tileset, "lanes 5,5 east: 2")  # from a dead end, where cars need the road
    assert 0.1 < street.share(WHITE, np.arange(20, 24, 0.3), np.arange(-0.6, 0.7, 0.3)) < 0.5
    assert street.share(WHITE, np.arange(12, 15, 0.3), (-1.4, 1.4)) == 0


@SIDES
def test_a_single_one_way_lane_leaves_a_hatched_shoulder(tileset, drive, side):
    street = Street(tileset, f"drive: {drive}\nlanes 5,5: 1", ONE_WAY)
    assert 0.08 < street.share(WHITE, ALONG, -side * np.arange(0.6, 3.3, 0.3)) < 0.4
    assert street.share(WHITE, ALONG, side * np.array([0.7, 3.3])) == 0


@pytest.mark.parametrize("rise", [0.3, 0.6])
def test_a_bus_lane_follows_an_eased_road_whose_own_dashes_are_gone(tileset, rise):
    street = Street(tileset, "lanes 3,4: any | any | bus", slope(rise).replace("---", "->-", 1))
    parts = street.city.alignment.parts
    at, facings = parts.poses(np.arange(len(parts.start)), parts.length_m / 2)
    ahead = 1j * facings * np.sign(facings.real)
    assert np.isin(street.under(at + 2.8 * ahead), ramps.BRICK).mean() > 0.8
    assert not np.isin(street.under(at - 2.8 * ahead), ramps.BRICK).any()
    middle = at + np.outer(np.arange(-2, 2, 0.3), facings)
    assert np.isin(street.under(middle), WHITE).mean() < 0.15  # which are arrows


@pytest.mark.parametrize("on_top", ["east-west", "north-south"])
def test_lanes_show_on_a_flyover_and_not_through_it(tileset, on_top):
    lines = f"lanes 5,5: any | bus\njunction 14,5: over {on_top}"
    street = Street(tileset, lines, CROSSROADS.replace("+", "x").replace("---", "->-", 1))
    red = street.share(ramps.BRICK, np.arange(LINE, LINE + 12, 0.3), 3.2)
    assert red == (on_top == "east-west")


@pytest.mark.parametrize(
    ("kind", "surface"), [("bollards", ramps.STONE), ("bus gate", ramps.BRICK)]
)
def test_a_barrier_has_its_own_surface_and_a_turning_circle_on_each_side(tileset, kind, surface):
    plain, street = Street(tileset, "name: Plain"), Street(tileset, f"barrier 6,5: {kind}")
    assert street.share(surface, np.arange(72, 73.5, 0.3), np.arange(-3, 3, 0.3)) == 1
    assert street.share(ramps.YELLOW, np.arange(72, 84, 0.3), np.arange(-4, 4, 0.3)) > 0.01
    for middle_m in (66, 90):
        assert plain.share(ramps.STONE, middle_m, (-4.9, 4.9)) > 0.4
        assert street.share(ramps.GRAY, middle_m, (-4.9, 4.9)) == 1


@pytest.mark.parametrize("line", ["zone 0,0 to 19,5: 100 km/h", "street 5,5 east: 100 km/h"])
def test_any_line_that_makes_a_one_way_road_fast_makes_it_a_motorway(tileset, line):
    assert Street(tileset, line, ONE_WAY).share(ramps.GRAY, ALONG, 4.8) > 0.9


@pytest.mark.parametrize("px", [16, 64])
def test_a_set_with_its_own_straight_keeps_that_and_shows_the_lanes(tmp_path, px):
    road = np.full((px, px), ramps.BLUE[2], np.uint8)
    road[px // 2] = ramps.YELLOW[3]
    write_pcx(tmp_path / "mine.pcx", road, bundled_palette())
    (tmp_path / "map.lst").write_text("═ mine.pcx", encoding="utf-8")
    street, across_m = Street(load_tileset(tmp_path), "lanes 5,5 east: 2"), np.arange(-4, 4, 0.1)
    assert street.share(ramps.YELLOW, ALONG, across_m) == 0
    assert street.share(ramps.BLUE, ALONG, across_m) > 0.75
    for line_m in (-1.4, 1.4):
        assert street.share(WHITE, ALONG, line_m + np.arange(-0.6, 0.7, 0.1)) > 0.05
