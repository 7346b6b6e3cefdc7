"""A junction's card: who goes first, and the stages of its lights."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import Tile
from roadsim.city.settings import JunctionControl, JunctionSetting
from roadsim.city.stages import cycle_s
from roadsim.mapfile.building.lights import lights_at
from roadsim.mapfile.building.sketches import JunctionRules, Roundabout
from roadsim.mapfile.edit.edits import junction_setting_at
from roadsim.ui.city.building.cards.parts import GAP, ROW_H, frame
from roadsim.ui.city.building.cards.stages import StageRows
from roadsim.ui.city.state.commands import Build
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

_CONTROLS: Final = {
    "No signs": JunctionControl.NONE,
    "Lights": JunctionControl.LIGHTS,
    "All stop": JunctionControl.STOP,
    "Main E–W": JunctionControl.MAIN_EAST_WEST,
    "Main N–S": JunctionControl.MAIN_NORTH_SOUTH,
}


def draw_junction(canvas: Canvas, column: Rect, state: ScreenState, tile: Tile) -> Rect:
    city = state.frame.city
    now, title = junction_setting_at(city, tile), city.name_at(tile)
    is_lit = now.control is JunctionControl.LIGHTS
    stages = StageRows(canvas, state, lights_at(city, tile)).rows if is_lit else []
    heights = [ROW_H, ROW_H, *(height for height, _ in stages)]
    title = title or "Junction at {},{}".format(*tile)
    below = "Click a stage to change it" if is_lit else "Who goes first"
    below += f" · {cycle_s(now.greens_s):g} s cycle" if now.greens_s else ""
    rows, column = frame(canvas, column, title, below, heights)
    *cells, last = (cell for row in rows[:2] for cell in row.columns(3, GAP))
    for (label, control), cell in zip(_CONTROLS.items(), cells, strict=True):
        is_chosen = control is now.control
        command = None if is_chosen else Build(JunctionRules(JunctionSetting(now.tile, control)))
        widgets.choice(canvas, cell, label, command, is_chosen)
    widgets.choice(canvas, last, "Roundabout", Build(Roundabout(tile)), False)
    for (_, draw), row in zip(stages, rows[2:], strict=True):
        draw(row)
    return column
