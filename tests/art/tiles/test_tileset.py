"""Users' own tiles and palettes."""

import shutil

import numpy as np
import pytest
from PIL import Image

from roadsim.art.color import ramps
from roadsim.art.color.colors import bundled_palette
from roadsim.art.ground.tiling import lay_ground
from roadsim.art.pcx import read_pcx
from roadsim.art.picture import picture
from roadsim.art.tiles.tileset import load_tileset, tileset_for
from roadsim.base import assets
from roadsim.base.errors import RoadsimError
from roadsim.mapfile.reader import load_city, parse_city
from tests.art.pcx_files import write_pcx

SUMMER = bundled_palette()
RED, BLUE = ramps.RED[3], ramps.BLUE[3]
TOWN = parse_city("╔╗1P\n╚╝~g")


def flat(path, index=RED, size=(40, 40), palette=SUMMER):
    path.parent.mkdir(exist_ok=True)
    write_pcx(path, np.full(size, index, np.uint8), palette)


def write_palette(path, colors):
    path.write_text("\n".join(f"#{bytes(color).hex()}" for color in np.uint8(colors)))
    return path


def shown(tileset, city=TOWN):
    laid = lay_ground(city, tileset)
    return laid.tiles[laid.cells]


def test_one_corner_image_serves_all_four(tmp_path):
    corner = np.full((8, 8), BLUE, np.uint8)
    corner[0, 0] = RED
    write_pcx(tmp_path / "BEND.PCX", corner, SUMMER)
    lines = [f"{glyph} bend.pcx {turn * 90}" for turn, glyph in enumerate("╔╗╝╚")]
    (tmp_path / "MAP.LST").write_text("\n".join(lines), "cp437")
    block = np.block([list(row) for row in shown(load_tileset(tmp_path))[:, :2]])
    assert np.argwhere(block == RED).tolist() == [[0, 0], [0, 15], [15, 0], [15, 15]]


def test_a_single_file_replaces_its_namesake_and_the_rest_fall_back(tmp_path, tileset):
    flat(tmp_path / "station.pcx")
    own = load_tileset(tmp_path)
    assert own.warnings == []
    assert (shown(own)[0, 3] == RED).all()
    assert np.argwhere((shown(own) != shown(tileset)).any(axis=(2, 3))).tolist() == [[0, 3]]


def test_a_new_file_that_fits_a_pattern_becomes_a_variant(tmp_path):
    flat(tmp_path / "water-mine.pcx")
    sea = shown(load_tileset(tmp_path), parse_city("\n".join(["~" * 12] * 12)))
    assert 0.03 < (sea == RED).mean() < 0.3


def test_a_character_that_the_list_draws_loses_the_bundled_overlays(tmp_path):
    flat(tmp_path / "sea.pcx", BLUE)
    (tmp_path / "map.lst").write_text("~ sea.pcx 0")
    assert (shown(load_tileset(tmp_path))[1, 2] == BLUE).all()


def test_a_conditional_line_adds_to_the_bundled_ones(tmp_path, tileset):
    flat(tmp_path / "mud.pcx")
    (tmp_path / "map.lst").write_text("g mud.pcx 0 w=~")
    city = parse_city("~gg")
    own = shown(load_tileset(tmp_path), city)
    assert (own[0, 1] == RED).all()
    assert (own[0, 2] == shown(tileset, city)[0, 2]).all()


@pytest.mark.parametrize("side", [1, 16, 33, 128])
def test_any_square_size_works(tmp_path, side):
    flat(tmp_path / "station.pcx", size=(side, side))
    own = load_tileset(tmp_path)
    assert shown(own).shape == (2, 4, side, side)
    assert picture(TOWN, zoom=1, tileset=own).getpixel((140, 20)) == tuple(SUMMER[RED])


@pytest.mark.parametrize(
    ("size", "words"),
    [((40, 32), "must be square"), ((32, 32), "are 40x40"), ((300, 300), "limit")],
)
def test_a_tile_of_the_wrong_size_is_refused_by_name(tmp_path, size, words):
    flat(tmp_path / "grass-01.pcx")
    flat(tmp_path / "grass-02.pcx")
    flat(tmp_path / "station.pcx", size=size)
    with pytest.raises(RoadsimError, match=rf"station\.pcx.*{words}"):
        load_tileset(tmp_path)


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_a_tile_in_other_colors_is_matched_with_a_warning(tmp_path, mode):
    image = Image.new("RGB", (40, 40), (200, 40, 46))
    (image.quantize() if mode == "P" else image).save(tmp_path / "station.pcx")
    own = load_tileset(tmp_path)
    assert (shown(own)[0, 3] == RED).all()
    (warning,) = own.warnings
    assert "station.pcx" in warning and "matched" in warning


def test_one_new_color_leaves_the_rest_of_a_tile_alone(tmp_path):
    pixels, palette = read_pcx(assets.TILES / "station.pcx").pixels.copy(), SUMMER.copy()
    pixels[0, 0], palette[ramps.PLUM[0]] = ramps.PLUM[0], (200, 40, 46)
    write_pcx(tmp_path / "station.pcx", pixels, palette)
    pixels[0, 0] = RED
    assert (shown(load_tileset(tmp_path))[0, 3] == pixels).all()


def test_a_sprite_of_any_size_is_drawn_as_large_as_ours_with_magenta_clear(tmp_path, tileset):
    image = Image.new("RGB", (100, 40), (255, 0, 255))
    image.paste((200, 40, 46), (50, 0, 100, 40))
    (tmp_path / "sprites").mkdir()
    image.save(tmp_path / "sprites" / "taxi.pcx")
    sprites = load_tileset(tmp_path).sprites
    assert sprites.size_m("taxi") == tileset.sprites.size_m("taxi")
    assert sprites.image("taxi")[0, [0, 99]].tolist() == [ramps.CLEAR, RED]


def test_an_edited_palette_recolors_every_pixel(tmp_path, tileset):
    inverted = load_tileset(palette=write_palette(tmp_path / "inverted.hex", 255 - SUMMER))
    before, after = (np.asarray(picture(TOWN, tileset=each)) for each in (tileset, inverted))
    assert (after == 255 - before).all()


def test_with_a_foreign_palette_own_tiles_are_exact_and_ours_are_matched(tmp_path):
    colors = np.uint8([(0, 0, 0), (90, 90, 90), (60, 140, 60), (30, 80, 150), (250, 120, 250)])
    flat(tmp_path / "station.pcx", 4, palette=colors)
    own = load_tileset(tmp_path, write_palette(tmp_path / "five.hex", colors))
    image = picture(TOWN, tileset=own)
    assert own.warnings == []
    assert {color for _, color in image.getcolors()} <= set(map(tuple, colors))
    for place, index in (((140, 20), 4), ((140, 60), 2), ((105, 65), 3)):
        assert image.getpixel(place) == tuple(colors[index])


def test_a_map_names_its_art_and_flags_overrule_it(tmp_path):
    flat(tmp_path / "art" / "station.pcx", size=(16, 16))
    flat(tmp_path / "other" / "station.pcx", size=(24, 24))
    (tmp_path / "town.map").write_text("tiles: art\npalette: winter\n\n--P")
    city = load_city(tmp_path / "town.map")
    assert tileset_for(city).tile_px == 16
    assert tileset_for(city, tmp_path / "other").tile_px == 24
    assert tileset_for(city).colors.palette[ramps.GRASS[6]].min() > 200


def test_a_missing_file_is_named_with_its_line_and_a_guess(tmp_path):
    flat(tmp_path / "meadow.pcx")
    (tmp_path / "map.lst").write_text("; mine\ng medow.pcx 0")
    with pytest.raises(RoadsimError, match=r"map\.lst:2:3: .*medow.*meadow"):
        load_tileset(tmp_path)


def test_a_list_cannot_name_files_outside_its_folder(tmp_path):
    flat(tmp_path / "outside.pcx")
    (tmp_path / "art").mkdir()
    (tmp_path / "art" / "map.lst").write_text("g ../outside.pcx 0")
    with pytest.raises(RoadsimError, match="there is no"):
        load_tileset(tmp_path / "art")


def test_a_misnamed_file_earns_a_warning(tmp_path):
    flat(tmp_path / "statoin.pcx")
    (warning,) = load_tileset(tmp_path).warnings
    assert "statoin.pcx" in warning and "unused" in warning


@pytest.mark.parametrize("name", ["", "missing"])
def test_an_empty_or_missing_folder_is_refused(tmp_path, name):
    with pytest.raises(RoadsimError, match="roadsim tiles"):
        load_tileset(tmp_path / name)


@pytest.mark.parametrize(
    ("lines", "words"),
    [(None, "no such tile list"), ("g gone-*.pcx", "there is no"), ("g a.pcx", "nothing draws")],
)
def test_a_half_edited_bundled_set_is_refused(tmp_path, monkeypatch, lines, words):
    flat(tmp_path / "a.pcx")
    if lines:
        (tmp_path / "map.lst").write_text(lines)
    monkeypatch.setattr(assets, "TILES", tmp_path)
    with pytest.raises(RoadsimError, match=words):
        load_tileset()


def test_the_bundled_set_is_read_again_only_when_a_file_of_it_changes(tmp_path, monkeypatch):
    assert load_tileset() is load_tileset()
    monkeypatch.setattr(assets, "TILES", shutil.copytree(assets.TILES, tmp_path / "tiles"))
    before = load_tileset().sprites.image("halo")
    flat(assets.TILES / "sprites" / "halo.pcx")
    assert not np.array_equal(load_tileset().sprites.image("halo"), before)


def test_too_many_conditions_are_refused(tmp_path):
    lines = [f"g grass-01.pcx 0 {side}={glyph}" for side in "nesw" for glyph in "═║╔╗╚╝╠╣╦╩╬"]
    (tmp_path / "map.lst").write_text("\n".join(lines), "utf-8")
    with pytest.raises(RoadsimError, match="different conditions"):
        load_tileset(tmp_path)


def test_live_reload_watches_the_folder_its_files_and_the_palette(tmp_path):
    flat(tmp_path / "station.pcx")
    palette = write_palette(tmp_path / "mine.hex", SUMMER)
    assert {tmp_path, tmp_path / "station.pcx", palette} <= set(
        load_tileset(tmp_path, palette).files
    )
