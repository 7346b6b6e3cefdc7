"""Every image that the painter makes."""

from tiles.painter import blasts, greenery, houses, lamps, offices, roads, station, vehicles, water
from tiles.painter.canvas import Pixels


def all_images() -> dict[str, Pixels]:
    """Palette indices by file name, relative to the tile folder."""
    folders = {
        "": (roads, greenery, water, houses, offices, station),
        "sprites/": (vehicles, lamps, blasts),
    }
    return {
        f"{folder}{canvas.name}.pcx": canvas.pixels
        for folder, subjects in folders.items()
        for subject in subjects
        for canvas in subject.paint()
    }
