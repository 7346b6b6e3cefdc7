"""The one thing that each of the career's shifts teaches, said when it is of use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np

from roadsim.games.dispatch.calls import CallKind
from roadsim.runtime.live.game_view import Standing
from roadsim.sim.duty import Duty, Task
from roadsim.sim.frame import Frame
from roadsim.ui.city.state.screen_state import ScreenState

_OPENING_S: Final = 100.0  # after which a player has the idea
_JAM_CARS: Final = 3


def advice(state: ScreenState) -> str:
    shift = state.game_view.shift
    if shift is None or shift.report or not shift.assignment:
        return ""
    duties = {unit: state.frame.duty(unit) for unit in state.frame.police_ids}
    on_calls = {unit for call in shift.calls for unit in call.units}
    for unit, duty in duties.items():
        if duty.task == Task.BLOCK and duty.is_there and unit not in on_calls:
            is_jam = _cars_waiting_for(state.frame, unit) >= _JAM_CARS
            what = "is causing a jam" if is_jam else "is no longer needed as a roadblock"
            return f"{state.roster.name_of(unit)} {what}. Click × on its card"
    is_early = state.frame.time_s < _OPENING_S
    return _LESSONS[shift.assignment.name](shift, list(duties.values()), is_early)


def _cars_waiting_for(frame: Frame, unit: int) -> int:
    """Those that stand at it, and those that stand behind them."""
    standing = frame.cars[frame.cars["stopped_s"] > 0]
    standing, count = standing[standing["id"] != unit], 0
    queue = np.array([unit])
    while len(queue := standing["id"][np.isin(standing["waits_for"], queue)]):
        count += len(queue)
    return count


def _answering(shift: Standing, duties: list[Duty], is_early: bool) -> str:
    waiting, answered = (
        [call.worth for call in shift.calls if bool(call.units) == has_car] for has_car in (0, 1)
    )
    if (
        waiting
        and answered
        and max(waiting) > 2 * min(answered)
        and not any(d.free for d in duties)
    ):
        return "All cars are busy, and one call pays far more. A click takes a car off its work"
    if shift.score > 0 or not shift.calls:
        return ""
    if any(call.is_attended for call in shift.calls):
        return "The car must stay until the blue bar is full"
    if any(call.units for call in shift.calls):
        return "The sooner it gets there, the more the call pays"
    return "Click a call in the list, and the car that it names will go"


def _posting(shift: Standing, duties: list[Duty], is_early: bool) -> str:
    if is_early and len(shift.beats) < 2 and any(duty.idle for duty in duties):
        return "Spread out: click Post, then a road far from the other cars"
    return ""


def _patrolling(shift: Standing, duties: list[Duty], is_early: bool) -> str:
    if is_early and not shift.beats and any(duty.idle for duty in duties):
        return "Click Patrol, then two or more places on the long roads"
    return ""


def _blocking(shift: Standing, duties: list[Duty], is_early: bool) -> str:
    is_blocking = any(duty.task == Task.BLOCK for duty in duties)
    for call in shift.calls:
        if call.way_out and not is_blocking:
            return "Click Block, then a street far along the dotted line"
        if call.way_out and len(call.units) == 1 and is_early:
            return "It may get past. Click its row to send a car after it"
    return ""


def _making_safe(shift: Standing, duties: list[Duty], is_early: bool) -> str:
    if any(call.kind is CallKind.CRASH and not call.units for call in shift.calls):
        return "Click Block, then the street beside the wreck, for more points"
    return ""


def _choosing(shift: Standing, duties: list[Duty], is_early: bool) -> str:
    offers = ((call, shift.outlooks.get(call.id)) for call in shift.calls if not call.units)
    if is_early and any(o and o.offer and o.offer.eta_s > call.left_s for call, o in offers):
        return "Let a call go if its car would be too late"
    return ""


_LESSONS: Final[dict[str, Callable[[Standing, list[Duty], bool], str]]] = {
    "first-shift": _answering,
    "posts": _posting,
    "patrols": _patrolling,
    "roadblocks": _blocking,
    "crashes": _making_safe,
    "rush-hour": _choosing,
}
