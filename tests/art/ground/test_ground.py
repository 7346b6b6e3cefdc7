import numpy as np
import pytest

from roadsim.art.color import ramps
from roadsim.art.ground import tiling
from roadsim.art.ground.tiling import lay_ground, mosaic
from roadsim.city.city import City
from roadsim.city.grid import CROSSROADS, EAST, NORTH, SOUTH, WEST
from roadsim.mapfile.generators import generate
from roadsim.mapfile.reader import parse_city

EDGES = {EAST: np.s_[:, -1], SOUTH: np.s_[-1], WEST: np.s_[:, 0], NORTH: np.s_[0]}


def tile_of(text, x, y, tileset):
    laid = lay_ground(parse_city(text), tileset)
    return laid.tiles[laid.cells[y, x]]


def brightness(pixels, tileset):
    return tileset.colors.table()[0, pixels, :3].mean(axis=-1)


@pytest.mark.parametrize("arms", range(1, CROSSROADS + 1))
def test_asphalt_reaches_the_edge_on_each_arm_and_nowhere_else(tileset, arms):
    laid = lay_ground(City(np.full((1, 1), arms, np.uint8)), tileset)
    colors = tileset.colors.table()[0, laid.tiles[0], :3].astype(int)
    is_asphalt = (colors.max(axis=-1) < 95) & (np.ptp(colors, axis=-1) < 15)
    for side, edge in EDGES.items():
        across = is_asphalt[edge]
        assert not across[:6].any() and not across[34:].any()
        assert across.sum() >= 14 if arms & 1 << side else not across.any()


@pytest.mark.parametrize("row", [character * 16 for character in "g123457t~-"])
def test_a_field_of_one_character_shows_no_wallpaper(tileset, row):
    cells = lay_ground(parse_city("\n".join([row] * 16)), tileset).cells[1:-1, 1:-1]
    assert len(np.unique(cells)) >= 8
    assert (cells[:, 1:] != cells[:, :-1]).all() and (cells[1:] != cells[:-1]).all()
    for period in range(2, 7):
        assert (cells[:, period:] == cells[:, :-period]).mean() < 0.4


def test_water_has_a_beach_only_where_it_meets_land(tileset):
    water = tile_of("ggg\n~~~\n~~~", 1, 1, tileset)
    is_sand = np.isin(water, ramps.SAND)
    assert is_sand[:12].any(axis=0).all()
    assert not is_sand[16:].any()


def test_open_water_runs_off_the_map_with_no_shore(tileset):
    assert np.isin(tile_of("~", 0, 0, tileset), [*ramps.WATER, *ramps.RIPPLE]).all()


def test_offices_shade_the_south_and_east_only(tileset):
    def light(text):
        laid = lay_ground(parse_city(text), tileset)
        return brightness(laid.tiles[laid.cells], tileset).mean(axis=(2, 3))

    is_darker = light("ggg\ng2g\nggg") < light("ggg\nggg\nggg")
    is_darker[1, 1] = False
    assert np.argwhere(is_darker).tolist() == [[1, 2], [2, 1], [2, 2]]


@pytest.mark.parametrize(
    ("side", "text"),
    [
        (NORTH, "---\ng1g\nggg"),
        (SOUTH, "ggg\ng1g\n---"),
        (WEST, "|gg\n|1g\n|gg"),
        (EAST, "gg|\ng1|\ngg|"),
    ],
)
def test_a_house_has_its_drive_on_the_street(tileset, side, text):
    is_paved = np.isin(tile_of(text, 1, 1, tileset), [*ramps.STONE, *ramps.SAND])
    assert [way for way, edge in EDGES.items() if is_paved[edge].sum() >= 4] == [side]


def test_an_edit_changes_only_the_tiles_near_it(tileset):
    city = generate("city", 30, 30)
    edited = city.tiles.copy()
    edited[15, 15] = 19 if edited[15, 15] != 19 else 0
    before, after = (lay_ground(each, tileset) for each in (city, City(edited, forms=city.forms)))
    changed = (before.tiles[before.cells] != after.tiles[after.cells]).any(axis=(2, 3))
    assert changed[15, 15]
    assert (abs(np.argwhere(changed) - 15) <= 1).all()


def test_strips_leave_no_seams(tileset, monkeypatch):
    city = generate("city", 33, 31)
    whole = lay_ground(city, tileset)
    monkeypatch.setattr(tiling, "STRIP_TILES", 100)
    in_strips = lay_ground(city, tileset)
    assert (mosaic(whole.tiles, whole.cells) == mosaic(in_strips.tiles, in_strips.cells)).all()


def test_a_jumbled_map_is_drawn_plainer_to_fit_the_texture(tileset, monkeypatch):
    jumble = City(np.random.default_rng(1).choice(np.uint8([0, 16, 17, 18, 19]), (64, 64)))
    monkeypatch.setattr(tiling, "MAX_SHEET_PX", 32 * 40)
    laid = lay_ground(jumble, tileset)
    assert max(laid.sheet().shape) <= 32 * 40
    assert np.isin(laid.tiles[laid.cells[jumble.tiles == 19], 20, 20], ramps.GRASS).mean() < 0.1


def test_the_sheet_holds_each_tile_at_its_number(tileset):
    laid = lay_ground(generate("city", 12, 12), tileset)
    sheet = laid.sheet()
    for number, tile in enumerate(laid.tiles):
        row, column = divmod(number, laid.columns)
        assert (sheet[row * 40 :, column * 40 :][:40, :40] == tile).all()


@pytest.mark.parametrize("pond", ["g~g", "g~~g", "gg~~~g", "g~g\ng~g", "g~~g\ngg~g\ngg~~g"])
def test_the_waterline_has_no_jogs_where_its_pieces_meet(tileset, pond):
    laid = lay_ground(parse_city(f"g\n{pond}\ng"), tileset)
    is_wet = np.isin(mosaic(laid.tiles, laid.cells), [*ramps.WATER, *ramps.RIPPLE, *ramps.FOAM])
    for lines in (is_wet, is_wet.T):
        assert (lines[19:-1:20] != lines[20::20]).sum(axis=1).max() <= 2
