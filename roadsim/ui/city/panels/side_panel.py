"""The side panel: minimap, figures, a card for each police car, and the event feed."""

from __future__ import annotations

from typing import Final

from arcade.gl import Context

from roadsim.art.color.daylight import Daylight, daylight_at
from roadsim.sim.duty import Task
from roadsim.sim.vehicles import Activity
from roadsim.ui.city import tactics
from roadsim.ui.city.dispatch.markers import draw_dot
from roadsim.ui.city.feed import Feed
from roadsim.ui.city.layers import bus_marks, markers, trip_marks
from roadsim.ui.city.layers.specks import Specks
from roadsim.ui.city.panels import figures, messages
from roadsim.ui.city.panels.figures import Figures
from roadsim.ui.city.panels.troubles import Troubles
from roadsim.ui.city.state.commands import CallUnit, StandDown, Verb
from roadsim.ui.city.state.roster import RosterCar
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.minimap import Minimap
from roadsim.ui.kit.theme import Color

WIDTH: Final = 276
_GAP: Final = 10
_CARD_H: Final = 28
_CARD_GAP: Final = 3
_LEAST_CARDS: Final = 3
_LEAST_FEED_H: Final = 90
_LEAST_REST_H: Final = 297  # for the title, the fewest cards and one event
_MINIMAP_CARS: Final = 2500  # more would hide the city
_TASK_WORDS: Final = {  # on the way, and once there
    Task.ATTEND: ("On the scene", "On the scene"),
    Task.BLOCK: ("Going to block a street", "Blocking the street"),
    Task.PATROL: ("On patrol, free", "On patrol, free"),
    Task.POST: ("Going to its post, free", "At its post, free"),
}


class SidePanel:
    def __init__(self, ctx: Context, view: MapView) -> None:
        self.minimap = Minimap(view)
        self.figures = Figures()
        self.feed = Feed()
        self.troubles = Troubles()
        self._specks = Specks(ctx)
        self._first_card = 0.0
        self._cards_fitting = _LEAST_CARDS

    def scroll_cards(self, amount: float) -> None:
        self._first_card -= amount

    @property
    def slots_shown(self) -> slice:
        first = max(0, round(self._first_card))
        return slice(first, first + self._cards_fitting)

    def reveal_card(self, number: int) -> None:
        self._first_card = clamp(self._first_card, number - self._cards_fitting, number - 1)

    def draw(self, canvas: Canvas, rect: Rect, state: ScreenState) -> Rect:
        """Returns the room that it leaves to build mode."""
        city = state.city
        canvas.fill(rect, theme.PANEL)
        canvas.box(rect._replace(w=1), theme.LINE)
        canvas.hotspot(rect)
        header, room = rect.inset(12, 8).cut_top(26, gap=6)
        clock_w = _draw_clock(canvas, header, state)
        name_font = theme.BOLD.sized(17)
        is_unsaved = state.game_view.draft is not None and state.game_view.draft.is_unsaved
        name = city.name + " *" * is_unsaved
        canvas.text(name, header.x, header.center[1], name_font, width=header.w - clock_w - 8)

        rest_h = self.troubles.height + figures.height_for(state) + _LEAST_REST_H
        most_h = min(room.w, rect.h * 0.3, rect.h - rest_h)
        minimap_h = clamp(room.w * city.height / city.width, 90, most_h)
        place, room = room.cut_top(round(minimap_h), _GAP)
        self._draw_minimap(canvas, place, state)
        room = self.troubles.draw(canvas, room)
        if not state.choices.tool:
            place, below = room.cut_top(figures.height_for(state), _GAP)
            self.figures.draw(canvas, place, state)
            if state.roster.slots:
                below = self._draw_cards(canvas, below, state)
            self.feed.draw(canvas, below, state)
        return room

    def _draw_minimap(self, canvas: Canvas, rect: Rect, state: ScreenState) -> None:
        small = self.minimap.draw(canvas, rect, state.camera)
        with canvas.clipped(rect):
            self._specks.draw(canvas, small, state.frame, _MINIMAP_CARS)
            trip_marks.draw_on_minimap(canvas, small, state)
            bus_marks.draw_calls(canvas, small, state, 2.5)
            markers.draw_on_minimap(canvas, small, state, self.feed.lines)
            self.troubles.draw_on_minimap(canvas, small)
            messages.mark_problems(canvas, small, state.problems)
            for call in state.calls:
                draw_dot(canvas, call, small, state.now_s)

    def _draw_cards(self, canvas: Canvas, room: Rect, state: ScreenState) -> Rect:
        """Returns the room that is left. Cards that do not fit are reached by the wheel."""
        slots = state.roster.slots
        top, room = room.cut_top(18, gap=5)
        buttons, room = room.cut_top(tactics.BUTTONS_H, gap=5)
        fitting = max(_LEAST_CARDS, int((room.h - _LEAST_FEED_H) // (_CARD_H + _CARD_GAP)))
        self._cards_fitting = fitting
        self._first_card = clamp(self._first_card, 0, max(0, len(slots) - fitting))
        first, shown = self.slots_shown.start, slots[self.slots_shown]
        title = "Police"
        if len(shown) < len(slots):
            title += f" {first + 1}–{first + len(shown)} of {len(slots):,}"
        if state.choices.selected:
            corner, top = top.cut_right(78, gap=4)
            hovered = canvas.hotspot(corner, Verb.DESELECT, "Deselect")
            color = theme.TEXT if hovered else theme.MUTED
            canvas.text("Deselect", corner.right - 24, top.center[1], theme.SMALL, color, "right")
            widgets.keycap(canvas, "Q", corner.right, top.center[1], "right")
        widgets.heading(canvas, title, top)
        for number, unit in enumerate(shown, first + 1):
            rect, room = room.cut_top(_CARD_H, _CARD_GAP)
            _draw_card(canvas, rect, state, number, unit)
        tactics.draw_buttons(canvas, buttons, state)
        return room.cut_top(_GAP - _CARD_GAP)[1]


def _draw_clock(canvas: Canvas, rect: Rect, state: ScreenState) -> float:
    """At the right. Returns its width."""
    frame, middle = state.frame, rect.center[1]
    time = state.time_text(frame.time_s)
    if frame.city.settings.clock_s is None:
        return canvas.text(time, rect.right, middle, theme.MONO, theme.MUTED, "right")
    w = canvas.text(time, rect.right, middle, theme.MONO.sized(15), align="right") + 21
    is_night = daylight_at(frame.city, frame.time_s) is Daylight.NIGHT
    canvas.icon("moon" if is_night else "sun", rect.right - w + 8, middle, theme.ACCENT, 15)
    return w


def _draw_card(
    canvas: Canvas, rect: Rect, state: ScreenState, number: int, unit: RosterCar | None
) -> None:
    selected = unit is not None and unit.id in state.choices.selected
    edge = theme.WHITE if selected else None
    widgets.card(canvas, rect, CallUnit(number), f"Police {number}", edge)
    status, color, eta_s = _status(state, unit)
    middle = rect.center[1]
    badge = widgets.badge(canvas, str(number), rect.x + 17, middle, selected, color is theme.DANGER)
    if unit and state.frame.duty(unit.id).task in tactics.LOOKS:
        cross, rect = rect.cut_right(_CARD_H - 4)
        hovered = canvas.hotspot(cross, StandDown(unit.id), f"Stand down {number}")
        canvas.icon("close", cross.x + 10, middle, theme.TEXT if hovered else theme.MUTED, 12)
    eta = "" if eta_s is None else widgets.clock_text(eta_s + 0.99)
    eta_w = canvas.text(eta, rect.right - 9, middle, theme.MONO, theme.POLICE, "right")
    left = badge.right + 8
    font = theme.BODY.sized(13)
    canvas.text(status, left, middle, font, color, width=rect.right - left - eta_w - 14)


def _status(state: ScreenState, unit: RosterCar | None) -> tuple[str, Color, float | None]:
    if unit is None:
        return "Being replaced", theme.DANGER, None
    activity = unit.car.activity
    if activity == Activity.WRECKED:
        return "Wrecked", theme.DANGER, None
    duty = state.frame.duty(unit.id)
    if duty.idle:
        return "Parked, free" if activity == Activity.PARKED else "Free", theme.MUTED, None
    route = state.game_view.routes.get(unit.id)
    eta_s = route.eta_s if route else None
    if duty.suspect:
        return f"Chasing car {duty.suspect}", theme.TEXT, eta_s
    if duty.task != Task.RESPOND:
        return _TASK_WORDS[duty.task][duty.is_there], theme.GOOD if duty.free else theme.TEXT, eta_s
    (x, y), more = duty.targets[0], len(duty.targets) - 1
    words = f"To {name}" if (name := state.city.name_at((x, y))) else f"Going to {x},{y}"
    return words + (f" + {more} more" if more else ""), theme.TEXT, eta_s
