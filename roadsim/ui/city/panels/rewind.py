"""The timeline along the foot of the map, and the requests that show the past."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.timeline import RANKED
from roadsim.sim.clock import STEP_S
from roadsim.ui.city.feed import Line
from roadsim.ui.city.radio import Radio, Say
from roadsim.ui.city.state.commands import Replay, Seek, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.hotspots import Command

BAR_H: Final = 52
_LEAD_S: Final = 3.0  # of a replay, before its crash


class Rewinder:
    """A far step takes several requests, and meanwhile the pointer may have moved on."""

    def __init__(self, radio: Radio) -> None:
        self._radio = radio
        self._wanted: int | None = None

    @property
    def is_seeking(self) -> bool:
        return self._wanted is not None

    def do(self, command: Command, state: ScreenState) -> None:
        """`state` is from before the command."""
        match command:
            case Seek(step):
                self._seek(step)
            case Replay(time_s, visit):
                self._seek(round((time_s - _LEAD_S) / STEP_S))
                self._radio.replies.append(visit)
            case Verb.REWIND if state.choices.is_rewinding:
                self._wanted = None
                self._radio.runner.seek(2**62, lambda _: None)
            case Verb.REWIND:
                self._radio.require_a_game()
            case Verb.PLAY_ON if state.choices.is_rewinding:
                if state.game_view.span.is_past and not state.game_view.span.can_resume:
                    raise RoadsimError(RANKED)
                self._wanted = None
                self._radio.runner.edit(Draft.play_on, self._hear_of_resuming)

    def _seek(self, step: int) -> None:
        self._radio.require_a_game()
        was_seeking, self._wanted = self.is_seeking, step
        if not was_seeking:
            self._radio.runner.seek(step, partial(self._hear, step))

    def _hear(self, step: int, answer: Future[bool]) -> None:
        wanted, self._wanted = self._wanted, None
        if wanted is not None and not (answer.result() and wanted == step):
            self._seek(wanted)

    def _hear_of_resuming(self, took_edits_back: Future[bool]) -> None:
        if took_edits_back.result():
            words = "The streets are as they were then. Ctrl+Z brings your later edits back."
            self._radio.replies.append(Say(words, "rewind"))


def draw_bar(
    canvas: Canvas, rect: Rect, state: ScreenState, lines: Iterable[Line], edits_s: Iterable[float]
) -> None:
    span = state.game_view.span
    widgets.panel(canvas, rect)
    now, room = rect.inset(10).cut_right(84, gap=6)
    widgets.button(canvas, now, "Now", Verb.REWIND, "R")
    if span.can_resume:
        play_on, room = room.cut_right(128, gap=6)
        widgets.button(canvas, play_on, "Play on", Verb.PLAY_ON, "Enter", primary=span.is_past)
    step, room = room.cut_right(80, gap=8)
    widgets.button(canvas, step, "Step", Verb.STEP, "T")
    label, room = room.cut_left(50)
    ago_s = (span.last_step - state.frame.steps) * STEP_S
    words = f"−{widgets.clock_text(ago_s)}" if span.is_past else "now"
    canvas.text(words, *label.center, theme.MONO, theme.ACCENT, "center")

    track, steps = room.inset(12, 0), max(1, span.last_step - span.first_step)

    def x_of(step: float) -> float:
        return track.right - track.w * (span.last_step - step) / steps

    def seek(x: float, y: float, button: int) -> Seek:
        return Seek(span.last_step - round(steps * clamp((track.right - x) / track.w, 0, 1)))

    hovered = canvas.hotspot(room.inset(0, -8), name="Timeline", grab=seek)
    rail, knob_x = track.centered(track.w, 6), x_of(state.frame.steps)
    canvas.box(rail, theme.LINE, 3)
    canvas.box(rail._replace(w=knob_x - rail.x), theme.mixed(theme.LINE, theme.ACCENT, 0.6), 3)
    marks = [(time_s, theme.TEXT) for time_s in edits_s]
    marks += ((line.time_s, theme.DANGER) for line in lines if line.is_crash)
    for time_s, color in marks:
        if track.x <= (x := x_of(time_s / STEP_S)) <= track.right + 1:
            canvas.box(Rect(x - 1, rail.y - 10, 3, 7), color, 1)
    canvas.circle(knob_x, rail.center[1], 10, theme.PANEL)
    canvas.circle(knob_x, rail.center[1], 8, theme.WHITE if hovered else theme.ACCENT)
