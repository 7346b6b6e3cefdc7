"""In a shift, a car that leaves its post or patrol for a call goes back to it afterwards."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roadsim.games.dispatch.calls import ShiftState
from roadsim.sim.orders import Order, Patrol, PoliceOrder

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation


def note_order(world: Simulation, state: ShiftState, order: Order) -> None:
    """After it has been carried out, and the calls know who is on them."""
    if not isinstance(order, PoliceOrder):
        return
    duty, car = world.duty(order.car), int(order.car)
    if duty.has_beat:
        state.beats[car] = list(duty.targets)
    elif not any(car in call.units for call in state.calls):
        state.beats.pop(car, None)


def resume_beats(world: Simulation, state: ShiftState) -> None:
    """A patrol goes on from its nearest waypoint, and leaves out those that it has no way to."""
    living = world.police_ids
    state.beats = {unit: tiles for unit, tiles in state.beats.items() if unit in living}
    for unit, tiles in state.beats.items():
        if world.duty(unit).idle and all(map(world.city.is_road, tiles)):
            ways = [world.way_to(unit, tile) for tile in tiles]
            if reached := [(way, tile) for way, tile in zip(ways, tiles, strict=True) if way]:
                first = min(range(len(reached)), key=lambda index: reached[index][0].eta_s)
                beat = tuple(tile for _, tile in reached[first:] + reached[:first])
                world.apply(Patrol(unit, beat))
