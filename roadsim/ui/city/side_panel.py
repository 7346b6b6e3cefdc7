"""The side panel: minimap, figures, a card for each police car, and the event feed."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.sim.vehicles import Activity
from roadsim.ui.city import figures
from roadsim.ui.city.roster import Unit
from roadsim.ui.city.specks import Specks
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.minimap import Minimap
from roadsim.ui.kit.theme import Color

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

WIDTH: Final = 276
_GAP: Final = 10
_CARD_H: Final = 28
_CARD_GAP: Final = 3
_LEAST_CARDS: Final = 3
_LEAST_FEED_H: Final = 90
_MINIMAP_CARS: Final = 2500  # more would hide the city


class SidePanel:
    def __init__(self, screen: CityScreen) -> None:
        self._screen = screen
        self.minimap = Minimap(screen.view, self._let_go_of_car, self._send_to)
        self._specks = Specks(screen.window.ctx)
        self._first_card = 0.0
        self._cards_fitting = _LEAST_CARDS

    def scroll_cards(self, amount: float) -> None:
        self._first_card -= amount

    def reveal_card(self, number: int) -> None:
        self._first_card = clamp(self._first_card, number - self._cards_fitting, number - 1)

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        screen, city = self._screen, self._screen.game.city
        canvas.fill(rect, theme.PANEL)
        canvas.box(rect._replace(w=1), theme.LINE)
        canvas.hotspot(rect)
        header, room = rect.inset(12, 8).cut_top(26, gap=6)
        clock = widgets.clock_text(screen.world.time_s)
        clock_w = canvas.text(
            clock, header.right, header.center[1], theme.MONO, theme.MUTED, "right"
        )
        name_font = theme.BOLD.sized(17)
        canvas.text(city.name, header.x, header.center[1], name_font, width=header.w - clock_w - 8)

        minimap_h = clamp(room.w * city.height / city.width, 90, min(room.w, rect.h * 0.3))
        place, room = room.cut_top(round(minimap_h), _GAP)
        self._draw_minimap(canvas, place)
        place, room = room.cut_top(figures.HEIGHT, _GAP)
        screen.figures.draw(canvas, place)
        if screen.roster.slots:
            room = self._draw_cards(canvas, room)
        if not screen.mode.draw_panel(canvas, room):
            screen.feed.draw(canvas, room, screen.visit)

    def _draw_minimap(self, canvas: Canvas, rect: Rect) -> None:
        screen = self._screen
        small = self.minimap.draw(canvas, rect, screen.camera)
        with canvas.clipped(rect):
            self._specks.draw(canvas, small, screen.world, _MINIMAP_CARS)
            screen.markers.draw_on_minimap(canvas, small)
            screen.mode.draw_minimap(canvas, small)

    def _let_go_of_car(self, x_m: float, y_m: float) -> None:
        self._screen.navigator.following = None

    def _send_to(self, x_m: float, y_m: float) -> None:
        screen = self._screen
        shift = bool(screen.window.modifiers & key.MOD_SHIFT)
        if not screen.mode.on_map_click(x_m, y_m, MOUSE_BUTTON_RIGHT):
            screen.mouse.carry_out(screen.mouse.road_intent(x_m, y_m, shift), shift)

    def _draw_cards(self, canvas: Canvas, room: Rect) -> Rect:
        """Returns the room that is left. Cards that do not fit are reached by the wheel."""
        screen, slots = self._screen, self._screen.roster.slots
        top, room = room.cut_top(18, gap=5)
        fitting = max(_LEAST_CARDS, int((room.h - _LEAST_FEED_H) // (_CARD_H + _CARD_GAP)))
        self._cards_fitting = fitting
        self._first_card = clamp(self._first_card, 0, max(0, len(slots) - fitting))
        first = round(self._first_card)
        shown = slots[first : first + fitting]
        title = "Police"
        if len(shown) < len(slots):
            title += f" {first + 1}–{first + len(shown)} of {len(slots):,}"
        if screen.selection.cars:
            corner, top = top.cut_right(78, gap=4)
            hovered = canvas.hotspot(corner, screen.selection.clear, "Deselect")
            color = theme.TEXT if hovered else theme.MUTED
            canvas.text("Deselect", corner.right - 24, top.center[1], theme.SMALL, color, "right")
            widgets.keycap(canvas, "Q", corner.right, top.center[1], "right")
        widgets.heading(canvas, title, top)
        for number, unit in enumerate(shown, first + 1):
            rect, room = room.cut_top(_CARD_H, _CARD_GAP)
            self._draw_card(canvas, rect, number, unit)
        return room.cut_top(_GAP - _CARD_GAP)[1]

    def _draw_card(self, canvas: Canvas, rect: Rect, number: int, unit: Unit | None) -> None:
        screen = self._screen
        selected = unit is not None and unit.id in screen.selection.cars
        edge = theme.WHITE if selected else None
        widgets.card(canvas, rect, partial(screen.call_unit, number), f"Police {number}", edge)
        state, color, eta_s = self._state(unit)
        middle = rect.center[1]
        badge = widgets.badge(
            canvas, str(number), rect.x + 17, middle, selected, color is theme.DANGER
        )
        eta = "" if eta_s is None else widgets.clock_text(eta_s + 0.99)
        eta_w = canvas.text(eta, rect.right - 9, middle, theme.MONO, theme.POLICE, "right")
        left = badge.right + 8
        font = theme.BODY.sized(13)
        canvas.text(state, left, middle, font, color, width=rect.right - left - eta_w - 14)

    def _state(self, unit: Unit | None) -> tuple[str, Color, float | None]:
        if unit is None:
            return "Being replaced", theme.DANGER, None
        activity, world = unit.car.activity, self._screen.world
        if activity == Activity.WRECKED:
            return "Wrecked", theme.DANGER, None
        duty = world.duty(unit.id)
        if duty.free:
            return "Parked, free" if activity == Activity.PARKED else "Free", theme.MUTED, None
        eta_s = self._screen.roster.errand(world, unit).eta_s
        if duty.suspect:
            return f"Chasing car {duty.suspect}", theme.TEXT, eta_s
        (x, y), more = duty.targets[0], len(duty.targets) - 1
        return f"Going to {x},{y}" + (f" + {more} more" if more else ""), theme.TEXT, eta_s
