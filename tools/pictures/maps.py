"""Makes the pictures of docs/maps.md: python -m tools.pictures.maps"""

import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from roadsim.art.picture import picture
from roadsim.city.city import City
from roadsim.city.grid import STEP_X, STEP_Y
from roadsim.mapfile.bundled import bundled_maps
from roadsim.mapfile.generators import USUAL_SIZES, generate
from roadsim.mapfile.reader import load_city, parse_city
from roadsim.mapfile.syntax.legend import GLYPHS
from roadsim.sim.clock import STEP_S
from roadsim.sim.world import Simulation

DOCS = Path(__file__).parents[2] / "docs"
PAPER, INK = "#1b1f27", "#e8eaee"
CAPTION_PX = 30
GAP_PX = 10
FONT = ImageFont.load_default(17)
TOOLS = """
    lanes 4,3 east: left | straight right
    lanes 12,3 west: left | straight right
    lanes 20,3 west: any | bus
    lanes 8,6 north: straight right
    junction 8,3: lights east-west left 12, east-west 25, north-south 15
    barrier 12,8: bollards
    barrier 17,5: bus gate
    zone 9,5 to 16,8: 30 km/h
    trips 0,3 to 8,0: 250 an hour
    trips 0,3 to 23,3: 300 an hour
    trips 23,3 to 0,3: 400 an hour

    ........|...............
    ..t11t33|2244.tt.1111.t.
    ..1111t3|4444366.1111.t.
    --------+--------+------
    ..44t3..|.11t111.|.555..
    .t4433t.|.1111t1.|.555t.
    ..t..1t.|.t11111.|..tt..
    ....111.|.11t111.|.111..
    ........+--------+-----.
    ........|.1111t11.......
"""


def listings(page):
    """The page's titled code blocks, by title."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return dict(re.findall(r'```text title="(.+?)"\n(.*?)```', text, re.DOTALL))


def pictured_maps():
    """The text of each map that docs/maps.md shows a picture of."""
    names = re.findall(r"images/maps-(.+?)\.png", (DOCS / "maps.md").read_text(encoding="utf-8"))
    texts = listings("maps.md")
    return {name: texts[f"{name}.map"] for name in names if name not in ("legend", "tools")}


def main():
    for name, text in pictured_maps().items():
        city = parse_city(text)
        shown = Simulation(city, police=0) if city.settings.walks else city
        save(picture(shown, zoom=1.5 if city.settings.walks else None), f"maps-{name}.png")
    save(legend(), "maps-legend.png")
    save(tools(), "maps-tools.png")
    generated = {kind: generate(kind, *USUAL_SIZES[kind], 2) for kind in ("grid", "city", "maze")}
    save(gallery(generated, 3, (320, 240)), "maps-generated.jpg")
    bundled = {entry.name: load_city(entry.path) for entry in bundled_maps()}
    save(gallery(bundled, 3, (320, 240)), "maps-bundled.jpg")


def save(image, name):
    image.save(DOCS / "images" / name, optimize=True, quality=85)


def tools():
    world = Simulation(parse_city(TOOLS), cars=0, police=0, reckless=0)
    world.step(round(68 / STEP_S))
    return picture(world, area=(3, 1, 20, 9), zoom=1.5)


def gallery(cities, columns, size):
    pictures = []
    for city in cities.values():
        image = picture(city, zoom=0.5)
        image.thumbnail(size, Image.Resampling.LANCZOS)
        pictures.append(image)
    sheet, places = laid_out(pictures, columns, size)
    for name, place in zip(cities, places, strict=True):
        ImageDraw.Draw(sheet).text(place, name, INK, FONT, anchor="mm")
    return sheet


def legend():
    glyphs = "═║╔╗╚╝╠╣╦╩╬╞╡╥╨1234567gt~P"
    codes = [GLYPHS.index(glyph) for glyph in glyphs]
    pictures = [picture(City(np.array([[code]], np.uint8)), zoom=2) for code in codes]
    sheet, places = laid_out(pictures, 13, (80, 80))
    pen = ImageDraw.Draw(sheet)
    for glyph, code, place in zip(glyphs, codes, places, strict=True):
        if glyph.isascii():
            pen.text(place, glyph, INK, FONT, anchor="mm")
        else:
            draw_road_character(pen, code, *place)
    return sheet


def draw_road_character(pen, arms, x, y):
    """Pillow's font has no box drawing. A double line is a thick one with a thin one erased."""
    for color, half, reach in ((INK, 2, 9), (PAPER, 1, 10)):
        for way in (way for way in range(4) if arms >> way & 1):
            dx, dy = STEP_X[way] * (reach - half), STEP_Y[way] * (reach - half)
            left, top, right, bottom = min(0, dx), min(0, dy), max(0, dx), max(0, dy)
            pen.rectangle(
                (x + left - half, y + top - half, x + right + half, y + bottom + half), color
            )
    if arms.bit_count() == 1:
        dx, dy = (0, 9) if STEP_X[arms.bit_length() - 1] else (9, 0)
        back_x, back_y = (-2 * step[arms.bit_length() - 1] for step in (STEP_X, STEP_Y))
        pen.line((x + back_x - dx, y + back_y - dy, x + back_x + dx, y + back_y + dy), INK)


def laid_out(pictures, columns, size):
    """The pictures in a grid, and the middle of the caption under each."""
    width, height = size[0] + GAP_PX, size[1] + CAPTION_PX + GAP_PX
    rows = -(-len(pictures) // columns)
    sheet = Image.new("RGB", (columns * width + GAP_PX, rows * height + GAP_PX), PAPER)
    places = []
    for index, image in enumerate(pictures):
        middle = GAP_PX + index % columns * width + size[0] // 2
        bottom = GAP_PX + index // columns * height + size[1]
        sheet.paste(image, (middle - image.width // 2, bottom - (size[1] + image.height) // 2))
        places.append((middle, bottom + CAPTION_PX // 2 + 2))
    return sheet, places


if __name__ == "__main__":
    main()
