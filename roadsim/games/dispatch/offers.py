"""What the player is told before a click: which car would go, and how soon it would be there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from roadsim.city.grid import Tile, center_of
from roadsim.games.dispatch.calls import Incident
from roadsim.sim.duty import Task

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

MOST_WEIGHED: Final = 4  # of the nearest cars as the crow flies


class Offer(NamedTuple):
    unit: int
    tiles: list[Tile]
    eta_s: float  # to where a suspect is now
    is_busy: bool  # with something else, which it would leave


class Outlook(NamedTuple):
    arrival_s: float | None  # of the first of the cars that are on their way
    offer: Offer | None


def outlook_for(
    world: Simulation, calls: Sequence[Incident], call: Incident, chosen: Sequence[int]
) -> Outlook:
    arrivals = (_arrival_s(world, call, unit) for unit in call.units[:MOST_WEIGHED])
    arrival_s = min((each for each in arrivals if each is not None), default=None)
    others = [unit for unit in chosen or world.police_ids if unit not in call.units]
    is_wanted = call.wants_a_car or chosen
    return Outlook(arrival_s, best_offer(world, calls, call.tile, others) if is_wanted else None)


def best_offer(
    world: Simulation, calls: Sequence[Incident], tile: Tile, units: Sequence[int]
) -> Offer | None:
    """The quickest among those of these cars that have the least else to do."""
    on_calls, cars = {unit for call in calls for unit in call.units}, world.frame.police

    def engagement(unit: int) -> int:
        duty = world.duty(unit)
        return (not duty.free) + (unit in on_calls) * (1 + duty.is_there)

    def away_m(unit: int) -> float:
        return math.dist((cars[unit].x, cars[unit].y), center_of(tile))

    wanted = set(units)
    levels = {unit: engagement(unit) for unit in world.frame.police_ids if unit in wanted}
    for level in sorted(set(levels.values())):
        nearest = sorted((unit for unit in levels if levels[unit] == level), key=away_m)
        ways = ((unit, world.way_to(unit, tile)) for unit in nearest[:MOST_WEIGHED])
        if offers := [Offer(unit, *way, level > 0) for unit, way in ways if way]:
            return min(offers, key=lambda offer: offer.eta_s)
    return None


def _arrival_s(world: Simulation, call: Incident, unit: int) -> float | None:
    """A car may have other calls queued after this one."""
    duty = world.duty(unit)
    if duty.task == Task.RESPOND and duty.targets[1:] and call.is_at(duty.targets[0]):
        way = world.way_to(unit, call.tile)
        return way.eta_s if way else None
    return world.eta_s(unit)
