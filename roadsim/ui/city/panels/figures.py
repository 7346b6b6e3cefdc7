"""The live figures of the side panel."""

from __future__ import annotations

from bisect import bisect
from typing import Final

import numpy as np

from roadsim.sim.events import Event, EventKind
from roadsim.sim.trips import TripCounts
from roadsim.sim.vehicles import POLICE_MODEL, Activity
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

_ROW_H: Final = 38
_PADDING: Final = 3
_REFRESH_S: Final = 0.4  # slow enough to read
_SAMPLE_CARS: Final = 5000
_STANDING_MPS: Final = 0.5
_OFF_THE_STREET: Final = (Activity.WRECKED, Activity.DEPARTING)
_COLUMNS: Final = 4


def height_for(state: ScreenState) -> float:
    rows = 1 + sum(counts is not None for counts in (state.frame.trips, state.frame.walks))
    return _ROW_H * rows + 2 * _PADDING


class Figures:
    def __init__(self) -> None:
        self.shown: dict[str, str] = {}
        self._crashes_s: list[float] = []
        self._due_s = 0.0

    def hear(self, events: list[Event]) -> None:
        self._crashes_s += (event.time_s for event in events if event.kind == EventKind.CRASH)

    def forget_after(self, time_s: float) -> None:
        del self._crashes_s[bisect(self._crashes_s, time_s) :]

    def _refresh(self, state: ScreenState) -> None:
        self._due_s = state.now_s + _REFRESH_S
        frame, settings = state.frame, state.city.settings
        sample = frame.cars[:: len(frame.cars) // _SAMPLE_CARS + 1]
        counted = (sample["model"] != POLICE_MODEL) & ~np.isin(sample["activity"], _OFF_THE_STREET)
        speeds = abs(sample["speed"][counted])
        self.shown = {} if frame.trips is None else _of_trips(frame.trips)
        self.shown |= {} if frame.walks is None else _of_walks(frame.walks, len(frame.people))
        if frame.trips is None:
            self.shown["cars"] = _short(len(frame.cars) - sum(map(bool, frame.units)))
        else:
            self.shown["demand"] = f"{frame.demand_percent}%"
        self.shown |= {
            settings.speed_unit: f"{settings.shown_speed(speeds.mean()):.0f}"
            if len(speeds)
            else "–",
            "standing": f"{(speeds < _STANDING_MPS).mean():.0%}" if len(speeds) else "–",
            "crashes": f"{bisect(self._crashes_s, frame.time_s):,}",
        }

    def draw(self, canvas: Canvas, rect: Rect, state: ScreenState) -> None:
        rows = rect.inset(0, _PADDING).rows(round(rect.h / _ROW_H))
        cells = [cell for row in rows for cell in row.columns(_COLUMNS)]
        if state.now_s >= self._due_s or len(cells) != len(self.shown):
            self._refresh(state)
        canvas.box(rect, theme.BACKDROP, 6)
        for (label, value), cell in zip(self.shown.items(), cells, strict=True):
            widgets.figure(canvas, value, label, cell)


def _of_trips(trips: TripCounts) -> dict[str, str]:
    return {
        "under way": _short(trips.under_way),
        "waiting": _short(trips.waiting),
        "arrived": _short(trips.arrived),
        "mean trip": _mean(trips),
    }


def _of_walks(walks: TripCounts, on_foot: int) -> dict[str, str]:
    return {
        "on foot": _short(on_foot),
        "on buses": _short(max(0, walks.under_way - on_foot)),
        "walked": _short(walks.arrived),
        "mean walk": _mean(walks),
    }


def _mean(counts: TripCounts) -> str:
    return "–" if counts.mean_trip_s is None else widgets.clock_text(counts.mean_trip_s)


def _short(count: int) -> str:
    return f"{count:,}" if count < 100_000 else f"{count / 1000:,.0f}k"
