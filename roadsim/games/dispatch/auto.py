"""Who goes to a call, and the automatic dispatcher that a player has to beat."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roadsim.games.dispatch.calls import Incident
from roadsim.sim.orders import Chase, Goto, Order

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation


def order_for(call: Incident, car: int) -> Order:
    return Chase(car, call.suspect) if call.suspect else Goto(car, call.tile)


def unit_for(world: Simulation, call: Incident) -> int | None:
    """The nearest free car. With none free, whoever is going already, or else the nearest."""
    return (
        world.nearest_police(call.tile)
        or next(iter(call.units), None)
        or world.nearest_police(call.tile, free_only=False)
    )


def send_nearest_free_units(world: Simulation, calls: list[Incident]) -> None:
    """Answer the calls in the order they came, and never turn a car back."""
    for call in calls:
        if not call.units:
            car = world.nearest_police(call.tile)
            if car is None:
                return
            if world.apply(order_for(call, car)):
                call.units = [car]
