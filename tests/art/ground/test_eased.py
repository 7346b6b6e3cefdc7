"""A slanting road is painted where it is driven."""

from types import SimpleNamespace

import numpy as np
import pytest

from roadsim.art.color import ramps
from roadsim.art.color.colors import bundled_palette
from roadsim.art.ground import scenery
from roadsim.art.ground.scenery import lay_scenery
from roadsim.art.ground.tiling import lay_ground, mosaic
from roadsim.art.picture import Easel, picture
from roadsim.art.sprites.scene import Scene
from roadsim.art.tiles.tileset import load_tileset
from roadsim.mapfile.reader import parse_city
from roadsim.sim.frame import Frame
from roadsim.sim.vehicles import Activity, Light
from roadsim.sim.world import Simulation
from tests.art.pcx_files import write_pcx
from tests.art.scenes import sedans, slope

ASPHALT = ramps.GRAY[2:7]
PAVED = [*ramps.GRAY, *ramps.STONE, ramps.LAMP]
RED = ramps.RED[3]


def painted(city, tileset):
    ground = lay_ground(city, tileset).painted()
    return mosaic(ground.tiles, ground.cells)


def under(pixels, points_m, px_per_m=40 / 12):
    return pixels[(points_m.imag * px_per_m).astype(int), (points_m.real * px_per_m).astype(int)]


def beside_line(city, *asides_m):
    parts = city.alignment.parts
    rows = np.repeat(np.arange(len(parts.start)), 40)
    at, facings = parts.poses(rows, parts.length_m[rows] * np.resize(np.arange(40) / 40, len(rows)))
    return at + 1j * facings * np.array(asides_m)[:, None]


@pytest.mark.parametrize("rise", np.random.default_rng(1).uniform(0.1, 1, 5).round(2))
def test_lanes_are_asphalt_and_sidewalks_unbroken_among_buildings(tileset, rise):
    city = parse_city(slope(rise, ground="2221t3"))
    pixels = tileset.colors.unlit[painted(city, tileset)]
    assert (
        np.isin(
            under(pixels, beside_line(city, -3, -1.2, 1.2, 3)), [*ASPHALT, ramps.STONE[4]]
        ).mean()
        > 0.99
    )
    assert np.isin(under(pixels, beside_line(city, *np.arange(-5.6, 5.7, 0.4))), PAVED).all()
    assert np.isin(under(pixels, beside_line(city, -5, 5)), ramps.STONE).mean() > 0.9


def test_cars_that_turn_at_slanting_junctions_stay_on_the_road(tileset):
    city = parse_city(slope(0.4, side_streets=True))
    pixels, world = (
        tileset.colors.unlit[painted(city, tileset)],
        Simulation(city, cars=12, reckless=0),
    )
    for _ in range(200):
        world.step(10)
        assert np.isin(under(pixels, world.cars["x"] + 1j * world.cars["y"]), PAVED).all()


def test_a_building_that_the_line_would_cut_stands_whole_within_its_plot(tmp_path):
    walls = np.full((40, 40), RED, np.uint8)
    write_pcx(tmp_path / "block.pcx", walls, bundled_palette())
    (tmp_path / "map.lst").write_text("2 block.pcx")
    city = parse_city(slope(0.4, ground="2"))
    pixels, plots = painted(city, load_tileset(tmp_path)), city.plots
    corners = plots.middles + np.outer([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j], plots.half_m - 0.6)
    assert len(plots.cells) > 10 and (under(pixels, corners) == RED).all()
    assert not (under(pixels, beside_line(city, *np.arange(-5.6, 5.7, 0.4))) == RED).any()


def test_the_road_is_lit_by_night(tileset):
    city = parse_city(slope(0.4))
    light = tileset.colors.pool_of[under(painted(city, tileset), beside_line(city, -3, 3))]
    assert 0.3 < (light > 0).mean() < 1


def test_water_runs_on_under_a_bridge_that_has_parapets(tileset):
    city = parse_city(slope(0.4, ground="~"))
    pixels = painted(city, tileset)
    assert not np.isin(pixels[:, 200:-200], [*ramps.GRASS, *ramps.SAND]).any()
    assert np.isin(under(pixels, beside_line(city, -5.6, 5.6)), ramps.STONE[8:]).mean() > 0.8


@pytest.mark.parametrize("rise", [0, 0.4])
@pytest.mark.parametrize(("limit", "is_motorway"), [(60, False), (100, True)])
def test_a_fast_one_way_road_has_hard_shoulders_for_sidewalks(tileset, rise, limit, is_motorway):
    grid = slope(rise).replace("---", "->-", 1)
    city = parse_city(f"speed limit: {limit}\n\n{grid}")
    sides = beside_line(city, -4.8, 4.8) if rise else np.arange(30, 200) + 58.8j
    pixels = tileset.colors.unlit[painted(city, tileset)]
    assert (np.isin(under(pixels, sides), ramps.GRAY).mean() > 0.7) == is_motorway


def test_a_set_of_an_earlier_release_draws_it_with_its_own_straight(tmp_path):
    (tmp_path / "streets").mkdir()
    for name in ("mine.pcx", "streets/veer-on.pcx", "streets/diagonal-two-way-1.pcx"):
        write_pcx(tmp_path / name, np.full((16, 16), RED, np.uint8), bundled_palette())
    lines = "road mine.pcx\ndiagonal streets/diagonal-two-way-*.pcx\nhook-bridge streets/hook.pcx"
    (tmp_path / "map.lst").write_text(lines)
    own, city = load_tileset(tmp_path), parse_city(slope(0.4, side_streets=True))
    assert own.warnings == []
    assert (under(painted(city, own), beside_line(city, -5, 0, 5), 16 / 12) == RED).mean() > 0.98


def shown_by(laid):
    places = laid.places_on_sheet(np.s_[8:-8, 8:-8]).astype(int)
    sheet = laid.sheet.reshape(-1, 40, laid.sheet.shape[1] // 40, 40).swapaxes(1, 2)
    return np.hstack(np.hstack(sheet[places[..., 1], places[..., 0]]))


def test_the_window_shows_what_a_picture_does(tileset):
    city = parse_city(slope(0.4, ground="1.t", side_streets=True))
    pixels, inside = painted(city, tileset), np.s_[40:-40, 40:-40]
    assert (shown_by(lay_scenery(city, tileset))[inside] == pixels[inside]).mean() > 0.999


def test_a_city_too_large_for_the_sheet_is_painted_round_the_view(tileset, monkeypatch):
    city = parse_city(slope(0.4))
    whole = shown_by(lay_scenery(city, tileset))
    monkeypatch.setattr(scenery, "_MOST_PAINTED_TILES", 30)
    laid = lay_scenery(city, tileset)
    for x, y in ((10, 6), (26, 12)):
        laid, near = laid.repainted((x + 8, y + 8)), np.s_[:, 40 * (x - 2) : 40 * (x + 2)]
        shown = shown_by(laid)
        assert (shown[near] == whole[near]).all() and (shown != whole).any()


def test_a_picture_has_no_seams_between_the_parts_that_it_is_painted_in(tileset, monkeypatch):
    city = parse_city(slope(0.4))
    whole = np.asarray(picture(city, zoom=1, tileset=tileset))
    monkeypatch.setattr("roadsim.art.picture.sheet_room", lambda _: 50)
    part = picture(city, area=(9, 3, 20, 12), zoom=1, tileset=tileset)
    assert np.array_equal(part, whole[120:600, 360:1160])


def test_a_signal_stands_square_to_its_approach(tileset):
    city = parse_city(slope(0.4, side_streets=True))
    y, x = np.argwhere(np.bitwise_count(city.arms) > 2)[1]
    _, ports, facings = city.alignment.skeletons(np.array([y * city.width + x]))

    class Lit(Frame):
        def lights(self, *box):
            return np.array([[x, y, Light.RED, -1, -1, -1]])

    line, _ = Scene(tileset.sprites).instances(Lit(city), (0, 0, 999, 999), 6).upper
    assert abs(complex(line["x"], line["y"]) - ports[0, 2]) == pytest.approx(2.1, abs=0.1)
    assert line["heading"] == pytest.approx(np.angle(-facings[0, 2])) and line["heading"] > 0.2


def test_a_driveway_lies_square_to_a_slanting_street(tileset):
    city = parse_city(slope(0.4))
    middles, ports, _ = (part[len(part) // 2] for part in city.alignment.eased)
    along = next(port - middles for port in ports if port != middles)
    away = 1j * along / abs(along)
    at, pose = middles + 6 * away, dict.fromkeys(("heading", "last_heading"), np.angle(away))
    car = {"x": at.real, "y": at.imag, "activity": Activity.ARRIVING} | pose
    world = SimpleNamespace(time_s=0.0, frame=Frame(city, cars=sedans(car)))
    empty, used = (np.asarray(Easel(city, tileset, zoom=1).draw(each)) for each in (None, world))
    is_changed = (empty != used).any(axis=-1)
    ahead, beside = under(is_changed, middles + away * np.array([10, 10 + 3j]))
    assert ahead and not beside
