"""The stages of a junction's lights, as small diagrams with north at the top."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Final

from roadsim.city.analysis.movements import JunctionMovements
from roadsim.city.grid import LEFT_TO_RIGHT, Turn
from roadsim.city.stages import WALK, StageSetting, each_movement, movements
from roadsim.mapfile.building.lights import Lights
from roadsim.sim.frame import Frame
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

PROTECTED: Final = theme.GOOD
GIVING_WAY: Final = theme.ACCENT  # and dashed, so that nothing rests on the color
_MOST_ACROSS: Final = 5
_GAP: Final = 4
_CAPTION_H: Final = 14
# From the center line, in halves of the diagram: of the turn across, straight on, and the other.
_KEEP: Final = 0.14, 0.42, 0.68
_STEPS: Final = 9  # of a turn's line


def height_for(lights: Lights) -> float:
    count = len(lights.setting.stages)
    return 70 if count < _MOST_ACROSS else math.ceil(count / _MOST_ACROSS) * (56 + _GAP) - _GAP


def cells_in(room: Rect, lights: Lights) -> list[Rect]:
    count = len(lights.setting.stages)
    rows = room.rows(math.ceil(count / _MOST_ACROSS), _GAP)
    return [cell for row in rows for cell in row.columns(min(count, _MOST_ACROSS), _GAP)][:count]


def draw_stage(canvas: Canvas, cell: Rect, frame: Frame, lights: Lights, nth: int) -> None:
    """With its seconds, on a lit strip while it has green or amber."""
    setting, controls = lights.setting, frame.city.controls
    caption, above = cell.cut_bottom(_CAPTION_H)
    side = min(above.w, above.h) - 8
    draw_diagram(canvas, above.centered(side, side), lights.junction, setting.stages[nth])
    words, color = f"{setting.greens_s[nth]:g} s" if setting.greens_s else "", theme.MUTED
    if frame.signals is not None:
        signal = frame.signals[controls.signal[controls.index_of(setting.tile)]]
        if signal["stage"] == nth:
            name, lamp = ("amber", theme.ACCENT) if signal["amber"] else ("green", theme.GOOD)
            canvas.box(caption.inset(3, 1).moved(0, -2), lamp, 4)
            words, color = words or name, theme.INK
    x, y = caption.center
    canvas.text(words or str(nth + 1), x, y - 2, theme.LABEL, color, "center")


def draw_diagram(
    canvas: Canvas, rect: Rect, junction: JunctionMovements, stage: StageSetting
) -> None:
    if stage == WALK:
        canvas.icon("walker", *rect.center, theme.TEXT, rect.h * 0.8)
        return
    giving_way, middle = junction.giving_way(stage), complex(*rect.center)
    for heading, turn in each_movement(stage.movements & junction.allowed):
        points = [middle + at * rect.w / 2 * 1j**heading for at in _line(turn, junction.side)]
        draw_movement(canvas, points, bool(giving_way & movements(heading, turn=turn)))


def draw_movement(canvas: Canvas, points: Sequence[complex], gives_way: bool) -> None:
    widgets.arrow(canvas, points, GIVING_WAY if gives_way else PROTECTED, 1.6, gives_way)


def _line(turn: Turn, side: int) -> list[complex]:
    """Of traffic that heads east through a square from -1 to 1."""
    keep = _KEEP[::side][LEFT_TO_RIGHT.index(turn)] * side * 1j
    start, end = keep - 1, (keep + 1) * 1j**turn
    if turn == Turn.STRAIGHT:
        return [start, end]
    corner, shares = complex(end.real, start.imag), (step / _STEPS for step in range(_STEPS + 1))
    return [start * (1 - t) ** 2 + 2 * corner * t * (1 - t) + end * t**2 for t in shares]
