"""The cards of barriers and zones: for the next that is placed, or for one that is there."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from roadsim.city.city import City
from roadsim.city.settings import BarrierKind, BarrierSetting
from roadsim.mapfile.building.regulations import Barrier, Zone
from roadsim.ui.city.building.cards.parts import GAP, ROW_H, frame, limit_steps, speed_text
from roadsim.ui.city.state.commands import Build, ChooseBarrier, ChooseLimit, ChooseZone, Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

BARRIERS: Final = {BarrierKind.BOLLARDS: "Bollards", BarrierKind.BUS_GATE: "Bus gate"}
_LETS_THROUGH: Final = {
    BarrierKind.BOLLARDS: "Cars turn back on both sides",
    BarrierKind.BUS_GATE: "Buses go through, and cars turn back",
}


def draw_barrier_kinds(canvas: Canvas, column: Rect, chosen: BarrierKind) -> Rect:
    (row,), column = frame(canvas, column, "Barrier", _LETS_THROUGH[chosen], [ROW_H], Tool.SELECT)
    for (kind, label), cell in zip(BARRIERS.items(), row.columns(2, GAP), strict=True):
        widgets.choice(canvas, cell, label, ChooseBarrier(kind), kind is chosen)
    return column


def draw_barrier(canvas: Canvas, column: Rect, city: City, now: BarrierSetting) -> Rect:
    name = city.name_at(now.tile)
    title = f"Barrier on {name}" if name else "Barrier at {},{}".format(*now.tile)
    (row,), column = frame(canvas, column, title, _LETS_THROUGH[now.kind], [ROW_H])
    *cells, last = row.columns(3, GAP)
    for (kind, label), cell in zip(BARRIERS.items(), cells, strict=True):
        widgets.choice(canvas, cell, label, Build(Barrier(now.tile, kind)), kind is now.kind)
    widgets.choice(canvas, last, "Remove", Build(Barrier(now.tile, None)), False)
    return column


def draw_zone(canvas: Canvas, column: Rect, state: ScreenState) -> Rect:
    settings = state.frame.city.settings
    if now := next((each for each in settings.zones if each.corners == state.choices.zone), None):
        title, below = (
            "Zone {},{} to {},{}".format(*sum(now.corners, ())),
            "Drag a corner to move it",
        )
        (row, last), column = frame(canvas, column, title, below, [ROW_H] * 2, ChooseZone(None))
        limit_mps = now.limit_mps
        steps = limit_steps(
            settings, limit_mps, lambda mps: Build(Zone(replace(now, limit_mps=mps), now))
        )
        widgets.choice(canvas, last, "Remove", Build(Zone(None, now)), False)
    else:
        below = "For every street that its box touches"
        (row, last), column = frame(canvas, column, "New zone", below, [ROW_H, 16], Tool.SELECT)
        limit_mps = state.choices.zone_limit_in(settings)
        steps = limit_steps(settings, limit_mps, ChooseLimit)
        words = "Drag a box" + ", or click a zone to change it" * bool(settings.zones)
        canvas.text(words, last.x, last.center[1], theme.SMALL, theme.FAINT)
    widgets.stepper(canvas, row, "Speed limit", speed_text(settings, limit_mps), *steps)
    return column
