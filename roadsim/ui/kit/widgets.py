"""The parts that screens are built from, so that they all look alike."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import ALIGN_SHARE, Align, Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.hotspots import Click
from roadsim.ui.kit.theme import Color

RADIUS: Final = 6
KEYCAP_H: Final = 18


def shadow(canvas: Canvas, rect: Rect) -> None:
    canvas.box(rect.moved(0, 3).inset(-2), theme.faded(theme.INK, 0.45), 12, blur=12)


def panel(canvas: Canvas, rect: Rect, edge: Color = theme.LINE) -> None:
    """A floating panel, which clicks do not pass through."""
    shadow(canvas, rect)
    canvas.box(rect, theme.PANEL, RADIUS + 3)
    canvas.box(rect, edge, RADIUS + 3, stroke=1)
    canvas.hotspot(rect)


def dialog(
    canvas: Canvas,
    w: float,
    h: float,
    title: str = "",
    dimming: float = 0.6,
    on_outside: Click | None = None,
) -> Rect:
    """Dim the screen and put a panel in its middle. Returns the room inside."""
    canvas.box(canvas.rect, theme.faded(theme.INK, dimming))
    canvas.hotspot(canvas.rect, on_outside)
    rect = canvas.rect.centered(w, h)
    panel(canvas, rect)
    inside = rect.inset(24, 20)
    if title:
        top, inside = inside.cut_top(28, gap=14)
        canvas.text(title, top.x, top.center[1], theme.HEADING, width=top.w)
    return inside


def keycap_width(canvas: Canvas, key: str) -> float:
    return max(KEYCAP_H, canvas.measure(key, theme.LABEL) + 10)


def keycap(canvas: Canvas, key: str, x: float, y: float, align: Align = "left") -> float:
    """A key's name on a little key, with its middle at height `y`. Returns its width."""
    w = keycap_width(canvas, key)
    rect = Rect(x - w * ALIGN_SHARE[align], y - KEYCAP_H / 2, w, KEYCAP_H)
    canvas.box(rect, theme.BACKDROP, 4)
    canvas.box(rect, theme.LINE, 4, stroke=1)
    canvas.text(key, *rect.center, theme.LABEL, theme.ACCENT, "center")
    return w


def card(
    canvas: Canvas, rect: Rect, action: Click | None, name: str = "", edge: Color | None = None
) -> bool:
    """The face of something to click, with an `edge` when it is chosen. True when pointed at."""
    hovered = canvas.hotspot(rect, action, name) and action is not None
    face = theme.CARD_HOVER if hovered else theme.CARD
    canvas.box(rect, theme.mixed(face, edge, 0.16) if edge else face, RADIUS)
    if edge:
        canvas.box(rect, edge, RADIUS, stroke=1)
    return hovered


def button(
    canvas: Canvas,
    rect: Rect,
    label: str,
    action: Click | None,
    key: str = "",
    active: bool = False,
    primary: bool = False,
) -> None:
    """A button that shows its `key`. With no action it is grayed out."""
    hovered = card(canvas, rect, action, label, theme.ACCENT if active else None)
    color = theme.FAINT if action is None else theme.TEXT
    if primary:
        canvas.box(rect, theme.mixed(theme.ACCENT, theme.WHITE, 0.3 * hovered), RADIUS)
        color = theme.INK
    inside, middle = rect.inset(10, 0), rect.center[1]
    if key:
        key_w = keycap(canvas, key, inside.right, middle, "right")
        canvas.text(label, inside.x + 2, middle, theme.BOLD, color, width=inside.w - key_w - 6)
    else:
        canvas.text(label, *rect.center, theme.BOLD, color, "center", width=inside.w + 8)


def choice(
    canvas: Canvas, rect: Rect, label: str, action: Click | None, chosen: bool, name: str = ""
) -> None:
    """A small button, among others of which one is chosen."""
    card(canvas, rect, action, name or label, theme.ACCENT if chosen else None)
    color = theme.ACCENT if chosen else theme.TEXT if action else theme.FAINT
    canvas.text(label, *rect.center, theme.BOLD.sized(12), color, "center", rect.w - 4)


def icon_button(
    canvas: Canvas,
    rect: Rect,
    icon: str,
    action: Click | None,
    name: str,
    size: float = 12,
    quarters: int = 0,
) -> None:
    card(canvas, rect, action, name)
    canvas.icon(icon, *rect.center, theme.TEXT if action else theme.LINE, size, quarters)


def arrow(
    canvas: Canvas, points: Sequence[complex], color: Color, width: float, is_dashed: bool = False
) -> None:
    """Along a line of points, with its head at the last."""
    tip, back = points[-1], points[-2] - points[-1]
    barbs = (back / abs(back) * (2 + 1.5 * width) * complex(0.8, side) for side in (-0.7, 0.7))
    shaft = list(pairwise(points))[:: -2 if is_dashed else -1]
    for start, end in (*shaft, *((tip, tip + barb) for barb in barbs)):
        canvas.line(start.real, start.imag, end.real, end.imag, color, width)


def stepper(
    canvas: Canvas, row: Rect, label: str, value: str, less: Click | None, more: Click | None
) -> None:
    """A labeled value between a minus and a plus."""
    right, row = row.cut_right(row.h)
    middle, row = row.cut_right(min(80, row.w - row.h))
    left, row = row.cut_right(row.h)
    if row.w > 0:
        canvas.text(label, row.x, row.center[1], theme.SMALL, theme.MUTED, width=row.w)
    canvas.text(value, *middle.center, theme.BOLD.sized(13), align="center")
    icon_button(canvas, left, "minus", less, f"{label} minus")
    icon_button(canvas, right, "plus", more, f"{label} plus")


def stars(canvas: Canvas, x: float, y: float, count: int, size: float, out_of: int = 3) -> None:
    """From `x` rightward."""
    for place in range(out_of):
        color = theme.ACCENT if place < count else theme.LINE
        canvas.icon("star", x + (place + 0.5) * size * 1.1, y, color, size)


def heading(canvas: Canvas, text: str, rect: Rect) -> None:
    """A small title, with a rule that runs on to the right."""
    middle = rect.center[1]
    w = canvas.text(text.upper(), rect.x, middle, theme.LABEL, theme.FAINT, width=rect.w) + 8
    canvas.box(Rect(rect.x + w, middle, rect.w - w, 1), theme.CARD_HOVER)


def figure(canvas: Canvas, value: str, label: str, rect: Rect) -> None:
    """A number over its name."""
    x, y = rect.center
    canvas.text(value, x, y - 7, theme.BOLD.sized(16), align="center")
    canvas.text(label, x, y + 10, theme.SMALL.sized(11), theme.FAINT, "center")


def close_button(canvas: Canvas, panel: Rect, action: Click) -> None:
    rect = Rect(panel.right - 28, panel.y + 4, 24, 24)
    hovered = canvas.hotspot(rect, action, "Close")
    canvas.icon("close", *rect.center, theme.TEXT if hovered else theme.FAINT, 13)


def meter(canvas: Canvas, rect: Rect, share: float, color: Color = theme.ACCENT) -> None:
    canvas.box(rect, theme.INK, rect.h / 2)
    canvas.box(rect._replace(w=rect.w * clamp(share, 0, 1)), color, rect.h / 2)


def pill(
    canvas: Canvas, text: str, x: float, y: float, color: Color = theme.TEXT, opacity: float = 1
) -> Rect:
    """A short note on a dark ground, centered on (x, y), that reads over any part of the map."""
    rect = Rect.around((x, y), canvas.measure(text, theme.LABEL) + 14, 20)
    canvas.box(rect, theme.faded(theme.INK, 0.85 * opacity), 10)
    canvas.text(text, x, y, theme.LABEL, theme.faded(color, opacity), "center")
    return rect


def badge(canvas: Canvas, number: str, x: float, y: float, lit: bool, dim: bool = False) -> Rect:
    """A police car's number, centered on (x, y)."""
    rect = Rect.around((x, y), max(17, canvas.measure(number, theme.LABEL) + 8), 17)
    canvas.box(rect.inset(-1), theme.faded(theme.INK, 0.7), 6)
    canvas.box(rect, theme.FAINT if dim else theme.WHITE if lit else theme.POLICE, 5)
    canvas.text(number, x, y, theme.BOLD.sized(12), theme.INK, "center")
    return rect


def logo(canvas: Canvas, x: float, y: float, size: float, align: Align = "center") -> None:
    font = theme.TITLE.sized(size)
    x -= canvas.measure("roadsim", font) * ALIGN_SHARE[align]
    x += canvas.text("road", x, y, font)
    canvas.text("sim", x, y, font, theme.ACCENT)


def clock_text(seconds: float) -> str:
    minutes, whole = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{whole:02}" if hours else f"{minutes}:{whole:02}"


def progress_road(canvas: Canvas, road: Rect, waited_s: float, usual_s: float) -> None:
    """A progress bar: a police car that lights up the center line as it passes."""
    progress = 1 - math.exp(-2.2 * waited_s / usual_s)
    canvas.box(road.inset(-3), theme.LINE, 10)
    canvas.box(road, theme.CARD, 8)
    car = Rect.around((road.x + 24 + (road.w - 48) * progress, road.y + road.h * 0.75), 32, 14)
    for dash in road.inset(12, road.h / 2 - 1).columns(int(road.w // 28), gap=12):
        canvas.box(dash, theme.ACCENT if dash.x < car.x else theme.LINE)
    beacon = theme.POLICE if waited_s % 0.6 < 0.3 else theme.DANGER
    canvas.box(car.centered(22, 22), theme.faded(beacon, 0.5), 11, blur=14)
    canvas.box(car, theme.TEXT, 4)
    canvas.box(car.centered(17, 11).moved(-1, 0), theme.INK, 3)
    canvas.box(car.centered(9, 11).moved(-2, 0), theme.TEXT)
    canvas.box(car.centered(3, 11).moved(-2, 0), beacon)
