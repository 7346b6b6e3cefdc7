"""The art that ships."""

import numpy as np
import pytest
from PIL import Image

from roadsim.art.color import ramps
from roadsim.art.color.colors import PAINT_REMAPS, bundled_palette
from roadsim.art.color.palette import read_palette
from roadsim.art.tiles.tileset import check_tileset
from roadsim.base import assets
from roadsim.sim.vehicles import MODELS, PAINTS
from tiles.painter.gallery import all_images
from tiles.painter.palettes import SEASONS


def test_the_files_are_8_bit_pcx_and_what_the_painter_paints():
    painted = all_images()
    files = [path for path in assets.TILES.rglob("*.pcx") if path.parent.name != "mazes"]
    assert {path.relative_to(assets.TILES).as_posix() for path in files} == set(painted)
    for name, pixels in painted.items():
        with Image.open(assets.TILES / name) as image:
            assert image.mode == "P"
            assert image.size == (
                (120, 120) if "streets/" in name else (40, 40)
            ) or name.startswith("sprites/")
            assert image.getpalette() == bundled_palette().ravel().tolist()
            # Another platform's sines and cosines may round a stray pixel the other way.
            assert (np.asarray(image) != pixels).mean() < 0.01, name


@pytest.mark.parametrize("season", SEASONS)
def test_the_palettes_are_what_the_painter_mixes(season):
    assert (read_palette(assets.PALETTES / f"{season}.pal") == SEASONS[season]).all()


def test_the_list_uses_every_tile():
    assert check_tileset(assets.TILES).warnings == []


def test_base_tiles_are_opaque(tileset):
    bases = [layer for layers in tileset.layers for layer in layers if not layer.is_overlay]
    for number in {number for layer in bases for number in layer.variants}:
        assert (tileset.images[number].cover == 255).all()


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_a_vehicle_is_drawn_as_large_as_it_collides(tileset, model):
    is_solid = tileset.sprites.image(model.name) != ramps.CLEAR
    length_m, width_m = tileset.sprites.size_m(model.name)
    assert is_solid.any(axis=0).mean() * length_m == pytest.approx(model.length_m, abs=0.16)
    assert np.median(is_solid.mean(axis=0)) * width_m == pytest.approx(model.width_m, abs=0.16)


def test_every_paint_has_a_remap():
    assert [len(remap) for remap in PAINT_REMAPS] == [len(ramps.PAINT)] * PAINTS
