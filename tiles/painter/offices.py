"""Office blocks of one, two and four tiles, and the shadows that they throw on their neighbors."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from roadsim.art.color import ramps
from roadsim.art.color.ramps import BRICK, GLASS, GRAY, SAND, SLATE, STONE, TEAL
from tiles.painter import rooftops
from tiles.painter.canvas import TILE, Canvas, Mask, Rect, rim, shady_edge, sunny_edge
from tiles.painter.houses import pitched_roof
from tiles.painter.plots import plots

SETBACK = 2
STORY = 3
SHADOW = 8


class Style(NamedTuple):
    wall: range
    wall_shade: int
    roof: range
    roof_shade: float
    window_width: int

    @property
    def coping(self) -> tuple[range, int]:
        return (STONE, 9) if self.wall == BRICK else (self.wall, self.wall_shade + 2)


STYLES = (
    Style(STONE, 8, STONE, 3, 2),
    Style(BRICK, 5, GRAY, 8, 2),
    Style(SLATE, 6, SLATE, 5, 5),
    Style(SAND, 4, SAND, 2.1, 2),
    Style(GRAY, 11, GRAY, 10, 3),
    Style(BRICK, 4, STONE, 4, 2),
    Style(TEAL, 3, SLATE, 6, 5),
    Style(SAND, 5, STONE, 9, 3),
)
# By the name of their files: the shape, and how many variants it has.
SIZES = {"office": ("one", 48), "wide": ("wide", 12), "deep": ("deep", 12), "tower": ("block", 12)}


def paint() -> Iterator[Canvas]:
    for offset, (name, (shape, variants)) in enumerate(SIZES.items()):
        yield from plots(name, shape, variants, partial(office, first_style=3 * offset))
    yield from shadows()


def office(c: Canvas, number: int, first_style: int) -> None:
    style = STYLES[(number + first_style) % len(STYLES)]
    plaza(c)
    plot = Rect(0, 0, c.width, c.height).inset(SETBACK)
    is_large = min(plot.w, plot.h) > TILE
    roof = building(c, plot, style, stories=3 if is_large else 2 + number % 2)
    if number % 3 or is_large:
        shop_fronts(c, plot)
    taken = ~c.box(*roof.inset(1))
    if number % 6 == 5:
        old_town_roof(c, roof, number)
        return
    if is_large and number % 6 == 0:
        courtyard(c, Rect(roof.x + 19, roof.y + 17, roof.w - 38, roof.h - 35), style)
        taken |= c.box(roof.x + 17, roof.y + 15, roof.w - 35, roof.h - 32)
    elif is_large or (plot.w != plot.h and number % 4 == 3):
        upper_floors(c, roof, style, taken, has_helipad=is_large and number % 6 == 1)
    furnish(c, taken, c.width * c.height // TILE**2 * 2, feature=number + c.width + c.height // 8)


def plaza(c: Canvas) -> None:
    c.fill(c.everywhere, STONE, 7 - ((c.column % 8 == 4) | (c.row % 8 == 4)))


def building(c: Canvas, plot: Rect, style: Style, stories: int) -> Rect:
    """A flat roof above a south wall. Gives the roof."""
    wall_height = stories * STORY + 1
    roof = plot._replace(h=plot.h - wall_height)
    c.cast(c.box(*plot), wall_height - 2)
    c.shadow(c.box(*plot.inset(-1)))
    facade(c, Rect(plot.x, roof.bottom, plot.w, wall_height), style)
    deck, parapet = c.box(*roof.inset(1)), rim(c.box(*roof))
    c.fill(deck, style.roof, style.roof_shade + c.grain() * 0.75 + c.clouds(6) * 0.6)
    c.lighten(deck & ((c.column - roof.x) % 9 == 0) & (c.grain() > -0.25), -1)
    c.shadow(sunny_edge(deck), 1)
    c.fill(parapet, *style.coping)
    c.lighten(sunny_edge(c.box(*roof)), 1)
    return roof


def facade(c: Canvas, wall: Rect, style: Style) -> None:
    c.fill(c.box(*wall), style.wall, style.wall_shade - 1 - (c.row == wall.bottom - 1))
    pitch = style.window_width + 1 + (style.window_width == 2)
    count = (wall.w - 2) // pitch
    left = wall.x + (wall.w - count * pitch + pitch - style.window_width) // 2
    for y in range(wall.y + 1, wall.bottom - 1, STORY):
        for x in range(left, left + count * pitch, pitch):
            pane = c.dice.choice((*ramps.WINDOW, ramps.WINDOW[2], GLASS[2], GLASS[2], GLASS[1]))
            c.fill(c.box(x, y, style.window_width, 2), pane)


def shop_fronts(c: Canvas, plot: Rect) -> None:
    for x in range(plot.x + 3, plot.right - 12, 19):
        if c.dice.random() < 0.6:
            cloth = c.dice.choice((ramps.RED[3], TEAL[4], ramps.ORANGE[3], ramps.RED[2]))
            awning = c.box(x, plot.bottom - 2, 11, 3)
            c.fill(awning, [cloth, GRAY[14]], (c.column - x) % 2)
            c.lighten(shady_edge(awning), -1)


def upper_floors(c: Canvas, roof: Rect, style: Style, taken: Mask, has_helipad: bool) -> None:
    w, h = (max(20, round(side * c.dice.uniform(0.52, 0.66))) for side in (roof.w, roof.h))
    x, y = c.dice.randint(3, max(3, roof.w - w - 10)), c.dice.randint(2, max(2, roof.h - h - 10))
    plot = Rect(roof.x + x, roof.y + y, w, h)
    top = building(c, plot, style._replace(roof_shade=style.roof_shade + 1), 1 + h // 30)
    if has_helipad:
        side = min(top.w, top.h) // 2 * 2 - 4
        rooftops.helipad(c, Rect(top.x + (top.w - side) // 2, top.y + 2, side, side))
    else:
        furnish(c, ~c.box(*top.inset(1)), 2, feature=c.dice.randrange(6))
    taken |= c.box(plot.x - 1, plot.y - 1, plot.w + 5, plot.h + 5)


def old_town_roof(c: Canvas, roof: Rect, number: int) -> None:
    """Pitched, and built round a light well if there is room for one."""
    ramp, shade = ((BRICK, 4), (SLATE, 5), (TEAL, 3), (ramps.WOOD, 4))[number // 6 % 4]
    wings = [roof]
    if min(roof.w, roof.h) > TILE:
        x, y, w, h = roof
        wings = [Rect(x, y, w, 20), Rect(x, y + h - 20, w, 20)]
        wings += [Rect(x, y, 20, h), Rect(x + w - 20, y, 20, h)]
        courtyard(c, roof.inset(20), STYLES[3])
    pitched_roof(c, wings, ramp, shade, is_hipped=True)
    for x in range(roof.x + 8, roof.right - 9, 8):
        c.block(c.box(x, roof.bottom - 6, 4, 4), GRAY, 12)
        c.fill(c.box(x + 1, roof.bottom - 5, 2, 2), c.dice.choice(ramps.WINDOW[:3]))


def courtyard(c: Canvas, well: Rect, style: Style) -> None:
    c.fill(c.box(*well.inset(-1)), style.wall, style.wall_shade + 2)
    floor = Rect(well.x, well.y + 7, well.w, well.h - 7)
    rooftops.garden(c, floor)
    facade(c, well._replace(h=7), style)
    c.shadow(c.box(*floor) & ((c.x < floor.x + 6) | (c.y < floor.y + 4)))


def furnish(c: Canvas, taken: Mask, count: int, feature: int) -> None:
    """Stand one large fitting and some small ones wherever there is room."""
    fittings = [rooftops.FEATURES[feature % len(rooftops.FEATURES)]]
    fittings += c.dice.sample(rooftops.SMALL, count)
    for fitting, w, h in fittings:
        stand(c, taken, fitting, w, h)


def stand(c: Canvas, taken: Mask, fitting: Callable[[Canvas, Rect], None], w: int, h: int) -> None:
    for _ in range(200):
        rect = Rect(c.dice.randrange(c.width), c.dice.randrange(c.height), w, h)
        with_shadow = c.box(rect.x - 1, rect.y - 1, w + 3, h + 3)
        if not (taken & with_shadow).any():
            fitting(c, rect)
            taken |= with_shadow
            return


def shadows() -> Iterator[Canvas]:
    """Named for the neighbor that casts them. They meet along the diagonal and never overlap."""
    for name in ("n", "w", "nw-top", "nw-left"):
        c = Canvas(f"shadow-{name}")
        upper, lower = (c.x > c.y) & (c.y < SHADOW), (c.x <= c.y) & (c.x < SHADOW)
        corner = c.box(0, 0, SHADOW, SHADOW)
        c.shadow(
            {"n": upper, "w": lower, "nw-top": upper & corner, "nw-left": lower & corner}[name]
        )
        yield c
