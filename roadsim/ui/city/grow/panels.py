"""How the town stands: a bar along the top, and lists of its troubles and its tools."""

from __future__ import annotations

from typing import Final

from roadsim.games import prices
from roadsim.games.grow.tools import GIFTS, Means
from roadsim.games.grow.town import DAY_S, GATEWAY, MOST_GIVEN_UP, Place, Town
from roadsim.ui.city.grow import marks
from roadsim.ui.city.state.addresses import BUILDING_NAMES
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

BAR_H: Final = 52
_ROW_H: Final = 28
_TOOL_H: Final = 19
_PRICES: Final = {
    Means.ROADS: f"{prices.ROAD} and {prices.ROAD + prices.BRIDGE} a tile",
    Means.CONTROLS: f"{prices.SIGNS}",
    Means.CROSSINGS: f"from {min(prices.CROSSINGS.values())}",
    Means.ROUNDABOUTS: f"{prices.ROUNDABOUT} and its road",
    Means.BUSES: f"{prices.BUS} a bus an hour",
    Means.FLYOVERS: f"{prices.FLYOVER} and its road",
    Means.LANES: f"from {prices.MARKINGS}",
    Means.CALMING: f"{prices.BARRIER}",
}


def draw_bar(canvas: Canvas, rect: Rect, town: Town, money: int) -> None:
    widgets.panel(canvas, rect)
    day, room = rect.inset(14, 6).cut_left(96, gap=8)
    ending, room = room.cut_right(150, gap=8)
    canvas.text(f"Day {town.day}", day.x, day.y + 13, theme.BOLD.sized(16))
    passed = town.age_s % DAY_S / DAY_S
    widgets.meter(canvas, Rect(day.x, day.y + 27, day.w, 7), passed, theme.POLICE)
    figures = {"money": money, "people": town.people, "arrived on time": town.on_time}
    for (label, value), cell in zip(figures.items(), room.columns(len(figures)), strict=True):
        widgets.figure(canvas, f"{value:,}", label, cell)
    gone = len(town.given_up)
    color = theme.DANGER if gone else theme.TEXT
    canvas.text(f"Given up: {gone} of {MOST_GIVEN_UP}", ending.x, ending.y + 13, theme.BOLD, color)
    for nth, pip in enumerate(Rect(ending.x, ending.y + 27, ending.w, 7).columns(MOST_GIVEN_UP, 3)):
        canvas.box(pip, theme.DANGER if nth < gone else theme.LINE, 2)


def draw_lists(canvas: Canvas, room: Rect, town: Town) -> None:
    tools, room = room.cut_bottom(22 + _TOOL_H * len(GIFTS), gap=6)
    top, room = room.cut_top(18, gap=4)
    places = [each for each in marks.troubled(town) if each.is_losing_patience]
    widgets.heading(canvas, f"Losing patience · {len(places) or 'nobody'}", top)
    for place in places[: max(0, int(room.h // (_ROW_H + 3)))]:
        row, room = room.cut_top(_ROW_H, gap=3)
        _draw_place(canvas, row, place)
    top, tools = tools.cut_top(18, gap=4)
    widgets.heading(canvas, "Tools and prices", top)
    for (means, gift), row in zip(GIFTS.items(), tools.rows(len(GIFTS)), strict=True):
        has_come, y = means.value <= town.day, row.center[1]
        color = theme.TEXT if has_come else theme.FAINT
        canvas.text(
            gift.title, row.x, y, theme.SMALL, theme.ACCENT if means.value == town.day else color
        )
        words = _PRICES[means] if has_come else f"on day {means.value}"
        canvas.text(words, row.right, y, theme.SMALL, theme.MUTED if has_come else color, "right")


def _draw_place(canvas: Canvas, row: Rect, place: Place) -> None:
    name = "Through road" if place.code == GATEWAY else BUILDING_NAMES[place.code]
    words, y = f"{name}: {'late' if place.has_road else 'no road'}", row.center[1]
    widgets.card(canvas, row, marks.visit_to(place), words)
    marks.draw_dial(canvas, place, (row.x + 16, y), 9, has_face=True)
    canvas.text(words, row.x + 34, y, theme.BODY.sized(13))
    left = widgets.clock_text(place.patience_left_s)
    canvas.text(left, row.right - 9, y, theme.MONO, marks.color_of(place), "right")
