"""A tile set: the user's own images and list, if any, over the bundled ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from roadsim.art.color.colors import BUNDLED_PALETTE, Colors
from roadsim.art.color.palette import find_palette, read_palette
from roadsim.art.sprites.sheet import METERS_PER_PIXEL, Sprite, SpriteSheet
from roadsim.art.tiles.features import BRIDGES, FEATURES, RETIRED, SPAN_TILES
from roadsim.art.tiles.folder import Folder, TileImage, stamps_in
from roadsim.art.tiles.tile_list import LIST_NAME, MAX_TESTS, Condition, TileLine, read_tile_list
from roadsim.base import assets
from roadsim.base.errors import RoadsimError
from roadsim.base.text import printable, suggestion
from roadsim.city.city import City
from roadsim.city.grid import ACROSS, UPRIGHT, WATER
from roadsim.mapfile.syntax.legend import GLYPHS

BUNDLED_TILE_PX: Final = 40
MAX_IMAGES: Final = 1500  # tiles in use, counting each rotation
MAX_VARIANTS: Final = 48
MAX_FEATURE_VARIANTS: Final = 12
NAMES_SHOWN: Final = 3


class Layer(NamedTuple):
    """Images of which one is drawn wherever the condition holds."""

    is_overlay: bool
    condition: Condition
    variants: tuple[int, ...]  # indices in TileSet.images


@dataclass(frozen=True, eq=False)
class TileSet:
    tile_px: int
    images: list[TileImage]
    layers: list[list[Layer]]  # by tile code, in the list's order
    features: dict[str, list[TileImage]]  # the variants of each, at any size
    sprites: SpriteSheet
    colors: Colors
    files: list[Path]  # a change to any of these calls for loading again
    warnings: list[str]
    own_images: int  # how many came from the user's folder

    @property
    def has_bridges(self) -> bool:
        return all(self.features[name] for name in BRIDGES)


class _Source(NamedTuple):
    folder: Folder
    name: str
    quarter_turns: int


def tileset_for(city: City, tiles: Path | None = None, palette: Path | None = None) -> TileSet:
    """The art that a city's settings ask for, unless the arguments name other."""
    return load_tileset(tiles or city.settings.tiles, palette or city.settings.palette)


def check_tileset(folder: Path, palette: Path | None = None) -> TileSet:
    """Load a tile set named by its folder or by its list."""
    is_list = folder.name.lower() == LIST_NAME and folder.is_file()
    return load_tileset(folder.parent if is_list else folder, palette)


def load_tileset(tiles: Path | None = None, palette: Path | None = None) -> TileSet:
    if tiles or palette:
        return _read(tiles, find_palette(palette) if palette else BUNDLED_PALETTE)
    return _bundled(stamps_in(assets.TILES, BUNDLED_PALETTE))


@lru_cache(maxsize=1)
def _bundled(_stamps: object) -> TileSet:
    """Shared, so that each picture finds the stock that the former ones made."""
    return _read(None, BUNDLED_PALETTE)


def _read(tiles: Path | None, palette: Path) -> TileSet:
    colors = Colors(read_palette(palette))
    bundled = Folder(assets.TILES, colors, is_bundled=True)
    own = _own_folder(tiles, colors) if tiles else None
    sources: dict[_Source, int] = {}
    bundled_list = read_tile_list(bundled.path / LIST_NAME)
    own_list = read_tile_list(own.files[LIST_NAME]) if own and LIST_NAME in own.files else []
    layers = _layers(own, bundled, own_list, bundled_list, sources)
    originals = {name: folder.tile(name) for folder, name in {source[:2] for source in sources}}
    tile_px = _tile_size(own or bundled)
    images = [fitted(originals[name], tile_px, turns) for _, name, turns in sources]
    features = _features(own, bundled, own_list, bundled_list)
    sprites = _sprites(own, bundled)
    watched = own or bundled
    files = [palette, watched.path, *watched.files.values()]
    files += {path.parent for path in watched.files.values()} - {watched.path}
    warnings, own_images = (_warnings(own), len(own.read)) if own else ([], 0)
    return TileSet(tile_px, images, layers, features, sprites, colors, files, warnings, own_images)


def _own_folder(path: Path, colors: Colors) -> Folder:
    folder = Folder(path, colors)
    if LIST_NAME not in folder.files and not any(name.endswith(".pcx") for name in folder.files):
        raise RoadsimError(
            f"this folder holds no PCX files and no {LIST_NAME}. "
            "`roadsim tiles FOLDER` copies out a set to start from.",
            path,
        )
    return folder


def _layers(
    own: Folder | None,
    bundled: Folder,
    own_list: list[TileLine],
    bundled_list: list[TileLine],
    sources: dict[_Source, int],
) -> list[list[Layer]]:
    """Each tile code's layers. Every image that they need is given a number in `sources`."""
    replaced = _replaced(own_list)
    layers: list[list[Layer]] = [[] for _ in GLYPHS]

    def add(entry: TileLine, codes: frozenset[int], names: list[str]) -> None:
        needed = [_Source(_holder(name, own, bundled), name, entry.quarter_turns) for name in names]
        variants = tuple(sources.setdefault(source, len(sources)) for source in needed)
        for code in codes:
            layers[code].append(Layer(entry.is_overlay, entry.condition, variants))

    for entry in bundled_list:
        if codes := entry.codes - replaced:
            add(entry, codes, _with_added(entry, own, bundled))
    if own:
        if len(sources) > MAX_IMAGES:
            raise _too_many_images(own.path)
        for entry in (entry for entry in own_list if not entry.feature):
            add(entry, entry.codes, _names(entry, own, bundled))
            _require_within_limits(len(sources), layers, entry, own.files[LIST_NAME])
    for glyph, its_layers in zip(GLYPHS, layers, strict=True):
        if not any(map(_is_fallback, its_layers)):
            problem = f"nothing draws {glyph}. Give it a line with no conditions."
            raise RoadsimError(problem, bundled.path / LIST_NAME)
    return layers


def _features(
    own: Folder | None, bundled: Folder, own_list: list[TileLine], bundled_list: list[TileLine]
) -> dict[str, list[TileImage]]:
    dropped = {entry.feature for entry in own_list}
    # Bridges might not suit water or straights of the user's own, which keep their causeways.
    if dropped.isdisjoint(BRIDGES) and _replaced(own_list) & {WATER, ACROSS, UPRIGHT}:
        dropped.update(BRIDGES)
    kept = [entry for entry in bundled_list if entry.feature and entry.feature not in dropped]
    lines = [(entry, _with_added(entry, own, bundled)) for entry in kept]
    if own:
        lines += [(entry, _names(entry, own, bundled)) for entry in own_list if entry.feature]
    features: dict[str, list[TileImage]] = {name: [] for name in FEATURES}
    for entry, names in lines:
        for name in names[: MAX_FEATURE_VARIANTS - len(features[entry.feature])]:
            folder = _holder(name, own, bundled)
            image = folder.tile(name, SPAN_TILES)
            height, width = image.pixels.shape
            if height != width:
                problem = f"this image is {width}x{height} pixels, but a feature's must be square."
                raise RoadsimError(f"{problem} Resize it.", folder.files[name])
            features[entry.feature].append(fitted(image, height, entry.quarter_turns))
    if missing := [name for name in FEATURES if not features[name] and name not in dropped]:
        raise RoadsimError(f"nothing draws {missing[0]}. Give it a line.", bundled.path / LIST_NAME)
    return features


def _with_added(entry: TileLine, own: Folder | None, bundled: Folder) -> list[str]:
    """The files of a bundled line, with those of the user's that fit its pattern."""
    return sorted({*_names(entry, bundled, bundled), *(own.matching(entry.pattern) if own else [])})


def _replaced(own_list: list[TileLine]) -> set[int]:
    """A character that the user draws everywhere is theirs alone, with no shores or shadows."""
    return {code for entry in own_list if _is_fallback(entry) for code in entry.codes}


def _is_fallback(entry: TileLine | Layer) -> bool:
    return not entry.is_overlay and not entry.condition.strictness


def _holder(name: str, own: Folder | None, bundled: Folder) -> Folder:
    return own if own and name in own.files else bundled


def _names(entry: TileLine, own: Folder, bundled: Folder) -> list[str]:
    if names := own.matching(entry.pattern) or bundled.matching(entry.pattern):
        return names
    hint = suggestion(entry.pattern.lower(), [*own.files, *bundled.files])
    raise RoadsimError(
        printable(f'there is no "{entry.pattern}" in this folder or among the bundled tiles.')
        + (hint or " Add the file or mend the name."),
        own.files[LIST_NAME],
        entry.line,
        entry.column,
    )


def _require_within_limits(
    images: int, layers: list[list[Layer]], entry: TileLine, path: Path
) -> None:
    if images > MAX_IMAGES:
        raise _too_many_images(path, entry.line)
    for code in entry.codes:
        tests = {test for layer in layers[code] for test in layer.condition.tests}
        if max(len(tests), sum(layer.is_overlay for layer in layers[code])) > MAX_TESTS:
            raise RoadsimError(
                f"{GLYPHS[code]} has more than {MAX_TESTS} different conditions or overlays. "
                "Use fewer.",
                path,
                entry.line,
            )


def _too_many_images(path: Path, line: int | None = None) -> RoadsimError:
    problem = f"this set needs more than {MAX_IMAGES:,} tiles, counting each rotation."
    return RoadsimError(f"{problem} Use fewer variants.", path, line)


def _tile_size(folder: Folder) -> int:
    """The one size of the tiles read from this folder."""
    shapes = {name: image.pixels.shape[:2] for name, image in sorted(folder.read.items())}
    if not shapes:
        return BUNDLED_TILE_PX
    heights = [height for height, _ in shapes.values()]
    usual = max(heights, key=heights.count)
    for name, (height, width) in shapes.items():
        if (height, width) != (usual, usual):
            rule = "must be square" if width != height else f"in this folder are {usual}x{usual}"
            raise RoadsimError(
                f"this tile is {width}x{height} pixels, but tiles {rule}. Resize it.",
                folder.files[name],
            )
    return int(usual)


def fitted(image: TileImage, side_px: int, quarter_turns: int) -> TileImage:
    if len(image.pixels) != side_px:
        picks = ((np.arange(side_px) + 0.5) * len(image.pixels) / side_px).astype(int)
        image = TileImage(*(plane[picks][:, picks] for plane in image))
    return TileImage(*(np.rot90(plane, -quarter_turns) for plane in image))


def _sprites(own: Folder | None, bundled: Folder) -> SpriteSheet:
    """A user's sprite is drawn as large as the bundled one, whatever its own size in pixels."""
    sprites = {}
    for name in bundled.matching("mazes/*.pcx") + bundled.matching("sprites/*.pcx"):
        height, width = bundled.sprite(name).shape
        sprites[name.removeprefix("sprites/").removesuffix(".pcx")] = Sprite(
            _holder(name, own, bundled).sprite(name),
            width * METERS_PER_PIXEL,
            height * METERS_PER_PIXEL,
        )
    return SpriteSheet(sprites)


def _warnings(own: Folder) -> list[str]:
    unused = [
        path
        for name, path in own.files.items()
        if name.endswith(".pcx") and name not in own.read and not RETIRED.fullmatch(name)
    ]
    remarks = (
        (sorted(own.matched), "not in the palette's colors, so matched to the nearest ones"),
        (unused, f"unused, being neither in {LIST_NAME} nor named like a bundled image"),
    )
    return [printable(f"{_listed(paths)}: {remark}.") for paths, remark in remarks if paths]


def _listed(paths: list[Path]) -> str:
    names = ", ".join([str(paths[0]), *(path.name for path in paths[1:NAMES_SHOWN])])
    return names + (f" and {len(paths) - NAMES_SHOWN} more" if len(paths) > NAMES_SHOWN else "")
