"""What the cards of a car, a person and a bus stop are made of."""

from __future__ import annotations

from typing import Final

from PIL import Image

from roadsim.art.caching import cached_by_first
from roadsim.art.color.colors import paint_row
from roadsim.art.picture import sprite_picture
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import Tile, center_of
from roadsim.ui.city.layers import trip_marks
from roadsim.ui.city.state import addresses
from roadsim.ui.city.state.commands import Inspect, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command

ROW_H: Final = 20
JOURNEY_H: Final = 3 * ROW_H + 8
_PORTRAIT_SIZE: Final = 84, 42


@cached_by_first
def portrait(art: TileSet, name: str, paint: int, nth: int = 0, cells: int = 1) -> Image.Image:
    """Of a sprite, or of one of the cells that it holds side by side."""
    image = sprite_picture(art, name, paint_row(paint))
    left, right = (image.width * edge // cells for edge in (nth, nth + 1))
    return image.crop((left, 0, max(right, left + 1), image.height))


def draw_head(canvas: Canvas, rect: Rect, image: Image.Image, title: str, below: str) -> Rect:
    """With the panel itself. Returns the room that is left in it."""
    widgets.panel(canvas, rect)
    top, room = rect.inset(12, 10).cut_top(_PORTRAIT_SIZE[1], gap=6)
    frame, top = top.cut_left(_PORTRAIT_SIZE[0], gap=10)
    canvas.box(frame, theme.LINE, 6)
    size = min(2, frame.w / image.width, frame.h / image.height)
    canvas.image(image, frame.centered(image.width * size, image.height * size))
    canvas.text(title, top.x, top.y + 12, theme.BOLD.sized(16), width=top.w - 16)
    canvas.text(below, top.x, top.y + 31, theme.SMALL, theme.MUTED, width=top.w)
    widgets.close_button(canvas, rect, Inspect())
    return room


def draw_doing(canvas: Canvas, room: Rect, doing: str, street: str) -> None:
    """On two lines, or on one over its street's name."""
    font = theme.BODY.sized(13)
    lines = canvas.wrap(doing[:1].upper() + doing[1:], room.w, font)[:2]
    street = street if len(lines) < 2 else ""
    room = room.centered(room.w, (len(lines) + bool(street)) * 18 + 3)
    canvas.paragraph("\n".join(lines), room, font)
    if street:
        canvas.text(street, room.x, room.y + 27, theme.SMALL, theme.MUTED, width=room.w)


def draw_ends(canvas: Canvas, rect: Rect, state: ScreenState, ends: tuple[Tile, Tile]) -> Rect:
    """Of a trip or a walk. Returns the row below them."""
    *rows, last = rect.inset(8, 4).rows(3)
    for row, tile, label in zip(rows, ends, ("From", "To"), strict=True):
        visit = Visit(center_of(tile), trip_marks.COLOR)
        draw_end(canvas, row, label, addresses.address_of(state.frame.city, tile), visit)
    return last


def draw_end(canvas: Canvas, row: Rect, label: str, address: str, command: Command) -> None:
    if canvas.hotspot(row, command, label):
        canvas.box(row.inset(-4, 0), theme.CARD_HOVER, 4)
    y = row.center[1]
    trip_marks.draw_end(canvas, (row.x + 5, y), 4.5, label == "To")
    canvas.text(label, row.x + 16, y, theme.SMALL, theme.MUTED)
    canvas.text(address, row.x + 50, y, theme.SMALL, width=row.w - 50)


def draw_totals(canvas: Canvas, row: Rect, left: str, right: str) -> None:
    canvas.text(left, row.x, row.center[1], theme.SMALL, theme.MUTED)
    canvas.text(right, row.right, row.center[1], theme.BOLD.sized(12), align="right")
