"""Every image that the painter makes."""

from tiles.painter import (
    apartments,
    blasts,
    bridges,
    buses,
    crossings,
    driveways,
    factories,
    greenery,
    houses,
    lamps,
    lanes,
    markings,
    motorways,
    nukes,
    offices,
    one_ways,
    people,
    roads,
    roundabouts,
    schools,
    shops,
    signs,
    squares,
    station,
    vehicles,
    walk_lights,
    water,
)
from tiles.painter.canvas import Pixels


def all_images() -> dict[str, Pixels]:
    """Palette indices by file name, relative to the tile folder."""
    folders = {
        "": (roads, greenery, water, houses, offices, station),
        "buildings/": (apartments, shops, factories, schools, squares),
        "streets/": (one_ways, motorways, roundabouts, bridges, markings, lanes, crossings),
        "sprites/": (vehicles, buses, people, walk_lights, lamps, signs, blasts, nukes, driveways),
    }
    return {
        f"{folder}{canvas.name}.pcx": canvas.pixels
        for folder, subjects in folders.items()
        for subject in subjects
        for canvas in subject.paint()
    }
