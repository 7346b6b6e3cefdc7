"""The part of a junction's card in which its stages are added, changed and timed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from roadsim.city.grid import COMPASS, LEFT_TO_RIGHT
from roadsim.city.settings import JunctionSetting
from roadsim.city.stages import GREENS_S, WALK, each_movement, movements
from roadsim.mapfile.building.lights import Lights
from roadsim.mapfile.building.regulations import LightsChange
from roadsim.ui.city.building.cards.parts import GAP, ROW_H
from roadsim.ui.city.panels import stage_diagrams
from roadsim.ui.city.panels.stage_diagrams import GIVING_WAY, PROTECTED
from roadsim.ui.city.state.commands import Build, ChooseStage
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

_STEP_S: Final = 2
_EDITOR_SIDE: Final = 124
_KEY_SIDE: Final = 23  # of a movement's button
_AXES: Final = {"E–W": "east-west", "N–S": "north-south"}


class StageRows:
    def __init__(self, canvas: Canvas, state: ScreenState, lights: Lights) -> None:
        self._canvas, self._state, self._lights = canvas, state, lights
        self._now = now = lights.setting
        chosen = state.choices.stage
        # Fixed lights are mostly opened to be timed, so one of their stages is always open.
        self._is_open = chosen is not None or bool(now.greens_s)
        self._nth = min(chosen or 0, len(now.stages) - 1)

    @property
    def rows(self) -> list[tuple[float, Callable[[Rect], None]]]:
        """The height of each, and what draws it."""
        return [
            (ROW_H, self._draw_timing),
            (stage_diagrams.height_for(self._lights), self._draw_stages),
            (ROW_H, self._draw_additions),
            *[(_EDITOR_SIDE, self._draw_editor)] * self._is_open,
            *[(ROW_H, self._draw_offset)] * bool(self._now.greens_s),
        ]

    def _change(
        self,
        how: Callable[..., JunctionSetting],
        *given: object,
        tip: str = "",
        opens: int | None = None,
    ) -> Build:
        then = None if opens is None else ChooseStage(opens)
        return Build(LightsChange(self._lights, how, given), tip, then)

    def _draw_timing(self, row: Rect) -> None:
        (left, right), is_fixed = row.columns(2, GAP), bool(self._now.greens_s)
        responsive, fixed = self._change(Lights.responsive), self._change(Lights.fixed)
        widgets.choice(self._canvas, left, "Follow queues", responsive, not is_fixed)
        widgets.choice(self._canvas, right, "Fixed times", fixed, is_fixed)

    def _draw_stages(self, room: Rect) -> None:
        for nth, cell in enumerate(stage_diagrams.cells_in(room, self._lights)):
            is_chosen = self._is_open and nth == self._nth
            choose = ChooseStage(None if is_chosen and not self._now.greens_s else nth)
            edge = theme.ACCENT if is_chosen else None
            widgets.card(self._canvas, cell, choose, f"Stage {nth + 1}", edge)
            stage_diagrams.draw_stage(self._canvas, cell, self._state.frame, self._lights, nth)

    def _draw_additions(self, row: Rect) -> None:
        lights, last = self._lights, len(self._now.stages)
        word = lights.junction.turn_across.name.lower()
        buttons = {
            f"{axis} {word}": self._change(
                Lights.with_arrows,
                headings,
                tip=f"Add a stage that protects {word} turns off the {headings} road",
                opens=lights.place_for_arrows(headings) if self._is_open else None,
            )
            for axis, headings in _AXES.items()
        }
        tip = "Add a stage in which all cars wait"
        buttons["Walk"] = self._change(
            Lights.with_walk, tip=tip, opens=last if self._is_open else None
        )
        tip = "Add a stage, and choose its arrows"
        buttons["Other"] = self._change(Lights.with_one_approach, tip=tip, opens=last)
        plus, row = row.cut_left(12, gap=GAP)
        self._canvas.icon("plus", *plus.center, theme.MUTED, 11)
        wide, narrow = row.cut_left(130, gap=GAP)
        cells = *wide.columns(2, GAP), *narrow.columns(2, GAP)
        for (label, command), cell in zip(buttons.items(), cells, strict=True):
            widgets.choice(self._canvas, cell, label, command, False)

    def _draw_editor(self, rect: Rect) -> None:
        canvas, nth, count = self._canvas, self._nth, len(self._now.stages)
        picture, room = rect.cut_left(_EDITOR_SIDE, gap=8)
        self._draw_movements(picture)
        title, room = room.cut_top(20, GAP)
        canvas.text(f"Stage {nth + 1} of {count}", title.x, title.center[1], theme.BOLD.sized(13))
        order, room = room.cut_top(ROW_H, GAP)
        earlier, later, remove = order.columns(3, GAP)
        for cell, to, word, quarters in (
            (earlier, nth - 1, "earlier", 2),
            (later, nth + 1, "later", 0),
        ):
            move = self._change(Lights.with_stage_moved, nth, to, tip=f"Move it {word}", opens=to)
            action = move if 0 <= to < count else None
            widgets.icon_button(canvas, cell, "one-way", action, f"Stage {word}", 12, quarters)
        without = self._change(Lights.without_stage, nth, tip="Remove this stage")
        widgets.icon_button(canvas, remove, "close", without, "Stage remove")
        if greens_s := self._now.greens_s:
            row, room = room.cut_top(ROW_H, GAP)
            steps = (
                self._change(Lights.with_green, nth, to)
                if GREENS_S[0] <= to <= GREENS_S[1]
                else None
                for to in (greens_s[nth] - _STEP_S, greens_s[nth] + _STEP_S)
            )
            widgets.stepper(canvas, row, "Green", f"{greens_s[nth]:g} s", *steps)
        self._draw_legend(room.cut_bottom(36)[0])

    def _draw_legend(self, rect: Rect) -> None:
        if self._now.stages[self._nth] == WALK:
            self._canvas.paragraph(
                "All cars wait, and people cross", rect, theme.SMALL, theme.MUTED
            )
            return
        for row, words in zip(rect.rows(2), ("Protected", "Gives way"), strict=True):
            start = complex(row.x + 2, row.center[1])
            points = [start + 4 * step for step in range(7)]
            stage_diagrams.draw_movement(self._canvas, points, words == "Gives way")
            self._canvas.text(words, row.x + 34, row.center[1], theme.SMALL, theme.MUTED)

    def _draw_movements(self, rect: Rect) -> None:
        """The junction from above, with a button on each arm for each turn that is made from it."""
        canvas, junction, stage = self._canvas, self._lights.junction, self._now.stages[self._nth]
        canvas.box(rect, theme.BACKDROP, widgets.RADIUS)
        stage_diagrams.draw_diagram(canvas, rect.inset(_KEY_SIDE + 7), junction, stage)
        giving_way = junction.giving_way(stage)
        for heading, turn in each_movement(junction.allowed):
            one, lane = movements(heading, turn=turn), LEFT_TO_RIGHT.index(turn) - 1
            offset = complex(_KEY_SIDE / 2 + 2 - rect.w / 2, lane * (_KEY_SIDE + 1)) * 1j**heading
            key = rect.centered(_KEY_SIDE, _KEY_SIDE).moved(offset.real, offset.imag)
            name = f"{COMPASS[heading].capitalize()} {turn.name.lower()}"
            color = GIVING_WAY if one & giving_way else PROTECTED if one & stage.movements else None
            tip = f"{name}: {'make it wait' if color else 'give it green'} in this stage"
            toggle = self._change(Lights.with_movement, self._nth, heading, turn, tip=tip)
            widgets.card(canvas, key, toggle, name, color)
            icon = f"turn-{turn.name.lower()}"
            canvas.icon(icon, *key.center, color or theme.FAINT, 14, heading + 1)

    def _draw_offset(self, row: Rect) -> None:
        offset_s = self._now.offset_s
        steps = (self._change(Lights.with_offset, offset_s + step) for step in (-_STEP_S, _STEP_S))
        widgets.stepper(self._canvas, row, "Offset", f"{offset_s:g} s", *steps)
