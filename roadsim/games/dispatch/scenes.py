"""Who is on each call: on the way, in pursuit, at the scene, or blocking a street for it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from roadsim.city.grid import TILE_M, center_of
from roadsim.games.dispatch.calls import ON_SCENE_M, CallKind, Incident
from roadsim.sim.duty import Duty, Task
from roadsim.sim.orders import Stop

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

CORDON_M: Final = 3.1 * TILE_M  # within which a roadblock's officers walk over to a wreck or a car


def is_on(call: Incident, duty: Duty) -> bool:
    if duty.task == Task.BLOCK:
        return duty.targets[0] in call.way_out or guards(call, duty)
    if call.suspect:
        return duty.suspect == call.suspect
    return not duty.has_beat and any(map(call.is_at, duty.targets))


def guards(call: Incident, duty: Duty) -> bool:
    """Whether it is to block a street close to a wreck or a stopped suspect."""
    is_scene = duty.task == Task.BLOCK and call.kind is not CallKind.BREAK_IN and not call.suspect
    return is_scene and math.dist(center_of(duty.targets[0]), (call.x, call.y)) < CORDON_M


def keep_attended(world: Simulation, call: Incident) -> bool:
    """Whether a car is at work there. One that is near stops for it, if it is free or was sent."""
    duties = {unit: world.duty(unit) for unit in world.police_ids}
    for duty in duties.values():
        if duty.is_there and (_attends(call, duty) or guards(call, duty)):
            return True
    near = world.police_within(*world.city.middle_of(call.tile), ON_SCENE_M)
    for unit in near:
        duty = duties[unit]
        is_sent = duty.task == Task.RESPOND and not (duty.idle or duty.suspect)
        if duty.free or (is_sent and call.is_at(duty.targets[0])):
            world.attend(unit, (call.tile, *duty.targets[1:] * is_sent))
            return True
    return False


def call_over(world: Simulation, call: Incident, unit: int) -> None:
    """Put a car to work that has just ended its drive or its chase, wherever that was."""
    duty = world.duty(unit)
    if unit in world.police_ids and (duty.free or duty.task == Task.RESPOND) and not duty.suspect:
        world.attend(unit, (call.tile, *duty.targets * (not duty.free)))


def stand_down(world: Simulation, call: Incident) -> None:
    """Free the cars that have nothing else to do. A roadblock stays until its next order."""
    for unit in world.police_ids:
        duty = world.duty(unit)
        if _attends(call, duty):
            world.release(unit)
        elif (
            duty.task != Task.BLOCK and is_on(call, duty) and (duty.suspect or not duty.targets[1:])
        ):
            world.apply(Stop(unit))


def _attends(call: Incident, duty: Duty) -> bool:
    return duty.task == Task.ATTEND and duty.targets[0] == call.tile and not call.suspect
