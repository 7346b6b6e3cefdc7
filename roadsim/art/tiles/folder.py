"""The PCX files of a tile folder, read as indices of the palette in use."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.color import ramps
from roadsim.art.color.colors import Colors, bundled_palette
from roadsim.art.color.matching import alike, nearest
from roadsim.art.pcx import Pcx, read_pcx
from roadsim.base.errors import RoadsimError

MAX_IMAGE_PX: Final = 256
MAGENTA: Final = np.array([255, 0, 255], np.uint8)  # transparent, in an image of other colors

# A tile's `cover`: values between these two are strengths of shadow, counted from 1.
UNCOVERED: Final = 0
OPAQUE: Final = 255


class TileImage(NamedTuple):
    pixels: NDArray[np.uint8]
    cover: NDArray[np.uint8]  # what each pixel does to the tile beneath, when laid over one


class Folder:
    """Finds files whatever their letter case, since tile sets come from DOS and Windows too."""

    def __init__(self, path: Path, colors: Colors, *, is_bundled: bool = False) -> None:
        self.path = path
        self.colors = colors
        self.is_bundled = is_bundled
        self.files = {name: Path(file) for name, file in _paths_in(path).items()}
        self.read: dict[str, Pcx] = {}
        self.matched: list[Path] = []  # the images that were not in the palette's colors

    def matching(self, pattern: str) -> list[str]:
        pattern = pattern.lower()
        if "*" not in pattern:
            return [pattern] if pattern in self.files else []
        # A * stays within one folder.
        fits = re.compile("[^/]*".join(map(re.escape, pattern.split("*")))).fullmatch
        return list(filter(fits, self.files))

    def tile(self, name: str, span_tiles: int = 1) -> TileImage:
        image, colors = self._image(name, span_tiles * MAX_IMAGE_PX), self.colors
        if colors.is_foreign and not self.is_bundled:
            if _is_drawn_in(image, colors.palette):
                return TileImage(image.pixels, _cover(image.pixels != 0))
            if not _is_drawn_in(image, bundled_palette()):
                self.matched.append(self.files[name])
                pixels = _matched(image, colors.palette, colors.surfaces)
                return TileImage(pixels, _cover(~alike(image.rgb, MAGENTA)))
        pixels = self._in_layout(name, ramps.SURFACES)
        cover = _cover(pixels != ramps.CLEAR)
        shaded = (ramps.SHADOW.start <= pixels) & (pixels < ramps.SHADOW.stop)
        cover[shaded] = pixels[shaded] - ramps.SHADOW.start + 1
        return TileImage(colors.to_ground[pixels], cover)

    def sprite(self, name: str) -> NDArray[np.uint8]:
        image, colors = self._image(name), self.colors
        if colors.is_foreign and not self.is_bundled and _is_drawn_in(image, colors.palette):
            pixels = _matched(image, colors.in_layout, ramps.SURFACES)
            return np.where(image.pixels == 0, np.uint8(ramps.CLEAR), pixels)
        return self._in_layout(name, range(ramps.SURFACES.start, ramps.SIGNALS.stop))

    def _image(self, name: str, limit_px: int = MAX_IMAGE_PX) -> Pcx:
        if name not in self.read:
            path = self.files[name]
            image = _read_once(path, _stamp(path)) if self.is_bundled else read_pcx(path)
            height, width = image.pixels.shape[:2]
            if max(width, height) > limit_px:
                raise RoadsimError(
                    f"this image is {width}x{height} pixels, and the limit "
                    f"is {limit_px} each way. Scale it down.",
                    self.files[name],
                )
            self.read[name] = image
        return self.read[name]

    def _in_layout(self, name: str, among: range) -> NDArray[np.uint8]:
        """The image in the indices of `ramps`. Pixels of other colors are matched `among` those."""
        image, palettes = self.read[name], (bundled_palette(), self.colors.in_layout)
        if self.is_bundled or any(_is_drawn_in(image, palette) for palette in palettes):
            return image.pixels
        self.matched.append(self.files[name])
        pixels = _matched(image, self.colors.in_layout, among)
        pixels[alike(image.rgb, MAGENTA)] = ramps.CLEAR
        # One new color must not cost an edited tile its lamplight, ripples and shadows.
        for palette in palettes if image.indexed else ():
            np.copyto(pixels, image.pixels, where=alike(image.rgb, palette[image.pixels]))
        return pixels


@lru_cache(maxsize=2048)
def _read_once(path: Path, _stamp: int) -> Pcx:
    """Keeps live reload from decoding the whole bundled set at each save."""
    return read_pcx(path)


def _stamp(path: Path | str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0  # reading it will say what is wrong


def _matched(image: Pcx, palette: NDArray[np.uint8], among: range) -> NDArray[np.uint8]:
    return np.stack([nearest(row, palette, among) for row in image.rgb])


def _cover(is_solid: NDArray[np.bool_]) -> NDArray[np.uint8]:
    return is_solid * np.uint8(OPAQUE)


def _is_drawn_in(image: Pcx, palette: NDArray[np.uint8]) -> bool:
    """Whether each index that the image uses has the color that `palette` gives it."""
    if image.palette is None or image.pixels.max() >= len(palette):
        return False
    used = np.unique(image.pixels)
    return not image.has_palette or bool(alike(image.palette[used], palette[used]).all())


def stamps_in(folder: Path, *others: Path) -> tuple[tuple[str, int], ...]:
    """They differ once any file of the folder, or any of the others, has changed."""
    paths = [*_paths_in(folder).values(), *map(str, others)]
    return tuple((path, _stamp(path)) for path in paths)


def _paths_in(folder: Path) -> dict[str, str]:
    """The files in a folder and in its subfolders, one level down, by name in lower case."""

    def listed(path: Path | str) -> list[os.DirEntry[str]]:
        shown = (entry for entry in os.scandir(path) if not entry.name.startswith("."))
        return sorted(shown, key=lambda entry: os.path.normcase(entry.name))

    paths: dict[str, str] = {}
    try:
        for entry in listed(folder):
            is_folder = entry.is_dir() and os.access(entry, os.R_OK)
            prefix, inside = (f"{entry.name}/", listed(entry.path)) if is_folder else ("", [entry])
            paths |= {(prefix + each.name).lower(): each.path for each in inside if each.is_file()}
    except OSError as error:
        raise RoadsimError(
            f"cannot open this tile folder: {error.strerror}. Name a folder of PCX files, or make "
            "one with `roadsim tiles FOLDER`.",
            folder,
        ) from None
    return paths
