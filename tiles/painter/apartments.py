"""Apartment houses: warm walls, balconies and chimneys. The largest stand round a garden."""

from collections.abc import Iterator

from roadsim.art.color import ramps
from roadsim.art.color.ramps import (
    BRICK,
    GLASS,
    GRASS,
    GRAY,
    LEAF,
    PLUM,
    SAND,
    SLATE,
    STONE,
    TEAL,
)
from tiles.painter import rooftops
from tiles.painter.canvas import TILE, Canvas, Rect, rim, sunny_edge
from tiles.painter.greenery import tree
from tiles.painter.houses import pitched_roof, terrace
from tiles.painter.offices import SETBACK, plaza, stand
from tiles.painter.plots import plots

STORY = 4
WALLS = ((SAND, 6), (BRICK, 8), (GRAY, 13), (BRICK, 5), (SAND, 5), (BRICK, 9), (STONE, 10))
ROOFS = ((BRICK, 5), (SLATE, 4.5), (BRICK, 6), None, (BRICK, 4), (SLATE, 5.5), None, (STONE, 4))
PANES = (*ramps.WINDOW[:3], ramps.WINDOW[1], GLASS[2], GLASS[2])
WING = 17


def paint() -> Iterator[Canvas]:
    yield from plots("apartments-one", "one", 16, house)
    yield from plots("apartments-wide", "wide", 6, house)
    yield from plots("apartments-deep", "deep", 6, house)
    yield from plots("apartments-block", "block", 6, court)


def house(c: Canvas, number: int) -> None:
    plot = ground(c)
    if c.width > TILE and number % 2:  # a terrace of three
        for third in range(3):
            building(c, plot._replace(x=plot.x + 25 * third, w=25 + third // 2), number + 2 * third)
    else:
        building(c, plot, number + c.height // TILE)


def ground(c: Canvas) -> Rect:
    plaza(c)
    plot = Rect(0, 0, c.width, c.height).inset(SETBACK)
    c.cast(c.box(*plot), 8)
    c.shadow(c.box(*plot.inset(-1)))
    return plot


def building(c: Canvas, plot: Rect, number: int) -> None:
    roof = plot._replace(h=plot.h - STORY * (3 + (number % 3 == 0)) - 1)
    finish = c.dice.choice(WALLS)
    front(c, Rect(plot.x, roof.bottom, plot.w, plot.bottom - roof.bottom), *finish)
    if tiles := ROOFS[number % len(ROOFS)]:
        pitched_roof(c, [roof], *tiles, is_hipped=number % 2 == 0 or roof.h > roof.w)
        roof_details(c, roof)
    else:
        roof_garden(c, roof, *finish)


def front(c: Canvas, wall: Rect, ramp: range, shade: int, has_door: bool = True) -> None:
    c.fill(c.box(*wall), ramp, shade - (c.row == wall.y) * 2 - (c.column == wall.right - 1))
    count = (wall.w - 2) // 4
    left = wall.x + (wall.w - count * 4) // 2 + 1
    rail = c.dice.choice((GRAY[15], SLATE[3], TEAL[4]))
    for y in range(wall.y + 1, wall.bottom - 2, STORY):
        is_lowest = y + STORY >= wall.bottom - 2
        for bay in range(count):
            x = left + 4 * bay
            c.fill(c.box(x, y, 2, 2), c.dice.choice(PANES))
            if min(bay, count - 1 - bay) % 4 in (1, 2) and not is_lowest:
                c.fill(c.box(x - 1, y + 2, 4, 1), rail)
                c.lighten(c.box(x, y + 3, 4, 1), -2)
                if c.dice.random() < 0.3:
                    c.fill(c.dot(x, y + 2), c.dice.choice((LEAF[7], ramps.RED[4], PLUM[4])))
    c.fill(c.box(wall.x, wall.bottom - 1, wall.w, 1), STONE[4])
    if has_door:
        x = wall.x + wall.w // 2 - 3
        c.fill(c.box(x, wall.bottom - 4, 6, 4), STONE[10])
        c.fill(c.box(x + 1, wall.bottom - 3, 4, 3), ramps.WOOD[2])
        c.fill(c.box(x + 2, wall.bottom - 3, 2, 1), ramps.WINDOW[2])


def roof_details(c: Canvas, roof: Rect) -> None:
    """Chimney stacks on the ridge, and dormers below it."""
    x, y = (int(at) for at in roof.center)
    if roof.w >= roof.h:
        for at in range(roof.x + 7, roof.right - 6, max(9, roof.w - 16) if roof.w < TILE else 30):
            chimney(c, Rect(at, y - 4, 2, 5))
        for at in range(roof.x + roof.w % 8 // 2 + 6, roof.right - 7, 8):
            c.block(c.box(at, roof.bottom - 5, 4, 4), GRAY, 13)
            c.fill(c.box(at + 1, roof.bottom - 4, 2, 2), c.dice.choice(PANES))
    else:
        for at in range(roof.y + 12, roof.bottom - 10, 12):
            chimney(c, Rect(x - 3, at, 5, 2))
            for side in (roof.x + 3, roof.right - 6):
                c.fill(c.box(side, at + 4, 3, 4), GRAY[11])
                c.fill(c.box(side, at + 5, 3, 2), c.dice.choice(PANES))


def chimney(c: Canvas, rect: Rect) -> None:
    c.block(c.box(*rect), SAND, 4, height=2)
    c.fill(c.box(*rect) & (c.row % 2 == rect.y % 2) & ((c.column - rect.x) % 2 == 1), GRAY[3])


def roof_garden(c: Canvas, roof: Rect, ramp: range, shade: int) -> None:
    deck = c.box(*roof.inset(1))
    c.fill(deck, SAND, 2.6 + c.grain() * 0.9)
    c.shadow(sunny_edge(deck), 1)
    c.fill(rim(c.box(*roof)), ramp, shade + 1)
    taken = ~deck
    for _ in range(max(1, roof.w * roof.h // 700)):
        stand(c, taken, rooftops.garden, 13, 11)
        stand(c, taken, terrace, 9, 9)
        stand(c, taken, rooftops.stairhead, 6, 6)


def court(c: Canvas, number: int) -> None:
    plot, finish = ground(c), c.dice.choice(WALLS)
    height = 3 * STORY + 1
    roof = plot._replace(h=plot.h - height)
    front(c, Rect(plot.x, roof.bottom, plot.w, height), *finish)
    well = Rect(roof.x + WING, roof.y + WING - 2, roof.w - 2 * WING, roof.h - 2 * WING + 4)
    garden = Rect(well.x, well.y + 9, well.w, well.h - 9)
    c.fill(c.box(*garden), GRASS, 6.5 + c.grain() * 2)
    c.fill(c.box(*garden) & ((abs(c.x - 40) < 2) | (c.y < garden.y + 2)), SAND, 4 + c.grain())
    front(c, well._replace(h=9), *finish)
    tree(c, garden.x + 11, garden.y + 14, 7, tone=0.7)
    tree(c, garden.right - 9, garden.y + 12, 6.5, PLUM if number % 3 == 0 else LEAF, tone=0.9)
    c.shadow(c.box(*garden) & (c.x < garden.x + 5))
    north, south = roof._replace(h=WING - 2), roof._replace(y=well.bottom, h=WING - 2)
    wings = [north, south, roof._replace(w=WING), roof._replace(x=well.right, w=WING)]
    pitched_roof(c, wings, *[tiles for tiles in ROOFS if tiles][number - 1], is_hipped=True)
    for wing in (north, south):
        roof_details(c, wing)
    for x in (roof.x, well.right):
        chimney(c, Rect(x + 6, well.y + 14, 5, 2))
