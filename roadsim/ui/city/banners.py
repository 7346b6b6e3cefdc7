"""What the city screen says over the map: the first hint, the speed, and a broken file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Final

from roadsim.errors import RoadsimError
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

HINT_H: Final = 40
_MOST_ERROR_LINES: Final = 9


def hint_for(screen: CityScreen) -> str:
    if screen.mouse.nuke_armed:
        return "Click a car to nuke it"
    if not screen.has_roads:
        return "This map has no roads, so it is only scenery"
    wanted = screen.roster.living and not screen.game.replaying and not screen.game.shift
    return "Click a road to send a police car" if wanted and not screen.radio.last_sent else ""


def draw_hint(canvas: Canvas, area: Rect, hint: str, armed: bool) -> None:
    font, color = theme.BOLD.sized(16), theme.DANGER if armed else theme.ACCENT
    rect = area.centered(canvas.measure(hint, font) + 62, HINT_H)
    widgets.shadow(canvas, rect)
    canvas.box(rect, theme.faded(theme.INK, 0.92), HINT_H / 2)
    canvas.box(rect, color, HINT_H / 2, stroke=1.5)
    canvas.icon("nuke" if armed else "pointer", rect.x + 25, rect.center[1], color, 17)
    canvas.text(hint, rect.x + 42, rect.center[1], font)


def draw_status(canvas: Canvas, view: Rect, screen: CityScreen) -> None:
    pace, states = screen.pace, []
    if pace.paused:
        states.append(("pause", "Paused", theme.ACCENT))
    elif pace.lagging_speed is not None:
        words = f"Too much to simulate: slowed to {pace.lagging_speed:.2g}×"
        states.append(("warning", words, theme.ACCENT))
    if pace.speed != 1:
        states.append(("faster" if pace.speed > 1 else "slower", f"{pace.speed:g}×", theme.TEXT))
    if screen.game.replaying:
        states.append(("play", "Replay", theme.POLICE))
    elif screen.game.recorder:
        states.append(("record", "Recording", theme.DANGER))
    for row, (icon, words, color) in enumerate(states):
        w = canvas.measure(words, theme.BOLD) + 44
        rect = Rect(view.right - w - 10, view.y + 10 + 32 * row, w, 28)
        canvas.box(rect, theme.faded(theme.INK, 0.88), 14)
        canvas.icon(icon, rect.x + 18, rect.center[1], color, 13)
        canvas.text(words, rect.x + 31, rect.center[1], theme.BOLD)


def draw_error(canvas: Canvas, view: Rect, error: RoadsimError) -> None:
    w, line_h = min(760, view.w - 40), 18
    text = str(error)[:2000]
    if error.file:
        text = text.replace(str(error.file), Path(error.file).name)
    lines = canvas.wrap(text, w - 32, theme.MONO)[:_MOST_ERROR_LINES]
    rect = Rect(view.center[0] - w / 2, view.y + 52, w, 54 + line_h * len(lines))
    widgets.panel(canvas, rect, theme.DANGER)
    canvas.icon("warning", rect.x + 24, rect.y + 22, theme.DANGER)
    title = "Not reloaded. The last good city runs until you save again."
    canvas.text(title, rect.x + 40, rect.y + 22, theme.BOLD)
    for row, line in enumerate(lines):
        canvas.text(line, rect.x + 16, rect.y + 50 + row * line_h, theme.MONO, theme.MUTED)
