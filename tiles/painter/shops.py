"""Rows of small shops, supermarkets and market halls, and their awnings over each street."""

from collections.abc import Iterator

from roadsim.art.color import ramps
from roadsim.art.color.ramps import (
    BLUE,
    BRICK,
    GLASS,
    GRAY,
    LEAF,
    ORANGE,
    PLUM,
    RED,
    SAND,
    SLATE,
    STONE,
    TEAL,
    YELLOW,
)
from tiles.painter import rooftops
from tiles.painter.canvas import TILE, Canvas, Rect, rim, shady_edge, sunny_edge
from tiles.painter.houses import pitched_roof
from tiles.painter.offices import plaza, stand
from tiles.painter.plots import plots

CLOTHS = (RED[3], TEAL[4], ORANGE[3], BLUE[3], LEAF[5], PLUM[2], YELLOW[2], RED[2])
WALLS = ((SAND, 6), (BRICK, 5), (GRAY, 13), (TEAL, 5), (BRICK, 8), (SLATE, 7))
FLAT_ROOFS = ((STONE, 8), (GRAY, 9), (SAND, 3), (SLATE, 6))
TILED_ROOFS = ((BRICK, 5.5), (SLATE, 5), (ramps.WOOD, 4.4), (BRICK, 4))
TRADES = ("DELI", "BOOKS", "TOYS", "SHOES", "FRUIT", "BIKES", "CAFE", "PETS")
STORES = ("FOOD", "STORE", "SUPER", "TOOLS")
FRONT = 12


def paint() -> Iterator[Canvas]:
    yield from plots("shops-one", "one", 24, parade)
    yield from plots("shops-wide", "wide", 4, supermarket)
    yield from plots("shops-block", "block", 2, market_hall)
    yield from (street_awnings(side, number) for side in "nwe" for number in range(1, 7))


def ground(c: Canvas) -> Rect:
    plaza(c)
    plot = Rect(2, 3, c.width - 4, c.height - 6)
    c.cast(c.box(*plot), 6)
    c.shadow(c.box(*plot.inset(-1)))
    return plot


def parade(c: Canvas, number: int) -> None:
    """One shop with its name up, or two narrow ones."""
    plot = ground(c)
    if number % 3 == 0:
        roof, trade = shop(c, plot, is_tiled=False), TRADES[number // 3 - 1]
        sign(c, Rect(roof.x + 6, roof.bottom - 8, 24, 9), trade)
        fit_out(c, roof._replace(h=roof.h - 8), 2)
        return
    split = c.dice.choice((16, 18, 20))
    for unit in (plot._replace(w=split), plot._replace(x=plot.x + split, w=plot.w - split)):
        is_tiled = c.dice.random() < 0.55
        roof = shop(c, unit, is_tiled)
        if not is_tiled:
            fit_out(c, roof, 2)


def shop(c: Canvas, plot: Rect, is_tiled: bool) -> Rect:
    """Gives the roof."""
    roof, (ramp, shade) = plot._replace(h=plot.h - FRONT), c.dice.choice(WALLS)
    wall = Rect(plot.x, roof.bottom, plot.w, FRONT)
    c.fill(c.box(*wall), ramp, shade - (c.row == wall.y) * 2 - (c.column == wall.right - 1))
    for x in range(wall.x + 2 + wall.w % 4 // 2, wall.right - 3, 4):
        c.fill(c.box(x + 1, wall.y + 1, 2, 2), c.dice.choice((*ramps.WINDOW[:2], GLASS[2])))
    display(c, Rect(wall.x + 1, wall.bottom - 5, wall.w - 2, 5))
    awning(c, Rect(wall.x + 1, wall.y + 4, wall.w - 2, 4))
    if is_tiled:
        pitched_roof(c, [roof], *c.dice.choice(TILED_ROOFS), is_hipped=c.dice.random() < 0.4)
    else:
        flat_roof(c, roof, *c.dice.choice(FLAT_ROOFS))
        c.fill(rim(c.box(*roof)), ramp, shade + 1)
    for x in range(wall.x + 1, wall.x + c.dice.choice((0, 7, 10)), 3):  # wares on the pavement
        c.fill(c.box(x, wall.bottom, 2, 2), c.dice.choice((RED[4], YELLOW[3], LEAF[7], ORANGE[3])))
    return roof


def flat_roof(c: Canvas, roof: Rect, ramp: range, shade: float) -> None:
    c.fill(c.box(*roof), ramp, shade + c.grain() * 0.8 + c.clouds(5) * 0.5)
    c.shadow(sunny_edge(c.box(*roof.inset(1))), 1)


def display(c: Canvas, glass: Rect) -> None:
    c.fill(c.box(*glass), ramps.WINDOW[c.dice.choice((1, 2, 2, 3))])
    c.fill(c.box(*glass) & ((c.column - glass.x) % 6 == 5), GRAY[3])
    c.fill(c.box(glass.x, glass.bottom - 1, glass.w, 1), STONE[3])


def awning(c: Canvas, rect: Rect) -> None:
    cloth, stripe = c.dice.choice(CLOTHS), (c.column - rect.x) // 2 % 2
    canopy = c.box(*rect)
    c.fill(canopy, [cloth, GRAY[15]], stripe * (c.dice.random() < 0.75 or rect.h < 4))
    c.lighten(shady_edge(canopy), -1)


def sign(c: Canvas, board: Rect, word: str) -> None:
    c.cast(c.box(*board), 1)
    c.fill(c.box(*board), c.dice.choice((RED[2], TEAL[2], BLUE[2], PLUM[1], LEAF[3])))
    c.fill(rim(c.box(*board)), GRAY[14])
    rooftops.write(c, word, board.x + (board.w + 1) // 2, board.y + 2, ramps.SIGNAL_WHITE)


def fit_out(c: Canvas, roof: Rect, count: int) -> None:
    taken = ~c.box(*roof.inset(1))
    for fitting in c.dice.sample(rooftops.SMALL[:5], count):
        stand(c, taken, *fitting)


def supermarket(c: Canvas, number: int) -> None:
    plot, band = ground(c), (RED, BLUE, ORANGE, TEAL)[number - 1]
    roof = plot._replace(h=plot.h - 9)
    flat_roof(c, roof, GRAY, 11)
    c.fill(rim(c.box(*roof)), GRAY[14])
    c.fill(c.box(plot.x, roof.bottom, plot.w, 9), band, 3 - (c.row >= roof.bottom + 2))
    display(c, Rect(plot.x + 2, roof.bottom + 3, plot.w - 4, 6))
    for x in range(roof.x + 5, roof.right - 12, 14):
        rooftops.skylight(c, Rect(x, roof.y + 4, 10, 6))
    rooftops.air_conditioner(c, Rect(roof.x + 5, roof.y + 14, 13, 5))
    rooftops.vents(c, Rect(roof.right - 17, roof.y + 16, 10, 2))
    sign(c, Rect(26, roof.bottom - 7, 28, 9), STORES[number - 1])


def market_hall(c: Canvas, number: int) -> None:
    """Two aisles and a nave of glass."""
    plot = ground(c)
    roof = plot._replace(h=plot.h - FRONT)
    wall = Rect(plot.x, roof.bottom, plot.w, FRONT)
    c.fill(c.box(*wall), (BRICK, SAND)[number - 1], 5 - (c.row == wall.y) * 2)
    for x in range(wall.x + 2, wall.right - 10, 12):
        display(c, Rect(x + 1, wall.bottom - 5, 10, 5))
        awning(c, Rect(x + 1, wall.y + 4, 10, 4))
    pitched_roof(c, [roof], *((TEAL, 4), (SLATE, 5))[number - 1], is_hipped=True)
    nave = Rect(roof.x + 13, roof.y + 13, roof.w - 26, roof.h - 28)
    c.block(c.box(*nave), GRAY, 13, height=3)
    panes = c.box(*nave.inset(1)) & ((c.column - nave.x) % 4 > 0) & ((c.row - nave.y) % 8 > 0)
    c.fill(panes, ramps.WINDOW[2])
    c.fill(panes & (c.y < nave.y + 16), GLASS, 4 + ((c.column + c.row) % 19 < 4))
    sign(c, Rect(25, roof.bottom - 8, 30, 9), ("ARCADE", "STALLS")[number - 1])


def street_awnings(side: str, number: int) -> Canvas:
    """On a side of the shop whose wall is out of sight."""
    c = Canvas(f"awnings-{side}-{number}")
    if side == "n":
        for x in (4, 22):
            awning(c, Rect(x, 0, 14, 3))
        return c
    awning(c, Rect(6, 0 if side == "w" else TILE - 3, 20, 3))
    c.pixels = c.pixels.T
    return c
