"""How each kind of call looks. The icons tell them apart as well as the colors do."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.games.dispatch.calls import CallKind, Incident, News
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.theme import Color

URGENT_S: Final = 10.0


class CallLook(NamedTuple):
    icon: str
    color: Color


LOOKS: Final = {
    CallKind.BREAK_IN: CallLook("house", theme.ACCENT),
    CallKind.SPEEDER: CallLook("faster", theme.GOOD),
    CallKind.GETAWAY: CallLook("follow", (236, 130, 255, 255)),
    CallKind.CRASH: CallLook("warning", theme.DANGER),
}


class Tone(NamedTuple):
    sound: str
    icon: str
    color: Color


def tone_of(news: News) -> Tone:
    if news.points:
        return (
            Tone("gain", "tick", theme.GOOD)
            if news.points > 0
            else Tone("loss", "close", theme.DANGER)
        )
    return Tone("call", "pin", theme.ACCENT)


def place_of_call(state: ScreenState, call: Incident) -> Point:
    car = state.frame.car(call.suspect)
    return (call.x, call.y) if car is None else state.place_of(car)


def draw_badge(canvas: Canvas, kind: CallKind, x: float, y: float, radius: float) -> None:
    icon, color = LOOKS[kind]
    canvas.circle(x, y, radius, color)
    canvas.icon(icon, x, y, theme.INK, radius * 1.25)


def draw_letter(canvas: Canvas, call: Incident, x: float, y: float) -> None:
    """Which ties a call's row to its pin or arrow."""
    canvas.circle(x, y, 8.5, theme.INK)
    canvas.circle(x, y, 7.2, theme.TEXT)
    canvas.text(chr(ord("A") + (call.id - 1) % 26), x, y, theme.LABEL, theme.INK, "center")


def countdown_color(call: Incident, time_s: float) -> Color:
    """Blinks as the time runs out."""
    if call.left_s > URGENT_S or call.is_attended:
        return theme.TEXT
    return theme.mixed(theme.DANGER, theme.WHITE, 0.5 + 0.5 * math.sin(3 * math.pi * time_s))


def points_text(points: int, signed: bool = False) -> str:
    return format(points, "+," if signed else ",").replace("-", "−")
