"""Saves what is painted."""

from pathlib import Path

from PIL import Image

from tiles.painter.canvas import Pixels


def write_pcx(path: Path, indices: Pixels, palette: Pixels) -> None:
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes())
    image.save(path, "PCX")
