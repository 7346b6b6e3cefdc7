"""What the cards of build mode are put together from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from roadsim.city.settings import Settings
from roadsim.ui.city.state.commands import Look
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command

ROW_H: Final = 26
GAP: Final = 4
ASPHALT: Final = (62, 66, 76, 255)
_TITLE_H: Final = 44
_LIMIT_STEP: Final = {"km/h": 10, "mph": 5}
_MOST_LIMIT_MPS: Final = 36.2


def frame(
    canvas: Canvas,
    column: Rect,
    title: str,
    below: str,
    heights: Sequence[float],
    close: Command | None = None,
) -> tuple[list[Rect], Rect]:
    """A card with rows of these heights. Returns those, and what is left of the column."""
    rect, column = column.cut_top(_TITLE_H + sum(heights) + len(heights) * GAP + 16, gap=8)
    widgets.panel(canvas, rect)
    widgets.close_button(canvas, rect, close or Look(None))
    top, room = rect.inset(12, 9).cut_top(_TITLE_H)
    font = canvas.fitting(title, theme.BOLD.sized(16), top.w - 16)
    canvas.text(title, top.x, top.y + 10, font, width=top.w - 16)
    canvas.text(below, top.x, top.y + 29, theme.SMALL, theme.MUTED, width=top.w)
    rows = []
    for height in heights:
        row, room = room.cut_top(height, GAP)
        rows.append(row)
    return rows, column


def limit_steps(
    settings: Settings, limit_mps: float, command_for: Callable[[float], Command]
) -> list[Command | None]:
    """To the next round limit down, and up."""
    step, shown = _LIMIT_STEP[settings.speed_unit], settings.shown_speed(limit_mps)
    limits = (round(shown / step + way * 0.6) * step for way in (-1, 1))
    limits_mps = (limit / settings.shown_speed(1) for limit in limits)
    return [command_for(each) if 0 < each <= _MOST_LIMIT_MPS else None for each in limits_mps]


def speed_text(settings: Settings, *limits_mps: float) -> str:
    shown = dict.fromkeys(f"{settings.shown_speed(each):.0f}" for each in sorted(limits_mps))
    return f"{'–'.join(shown)} {settings.speed_unit}"
