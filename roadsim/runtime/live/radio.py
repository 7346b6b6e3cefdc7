"""Turns what the player wants into orders, and decides which cars go.

The player chose from a frame that is some steps old, so a car may have been wrecked since.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import Tile
from roadsim.games.dispatch.offers import Offer, best_offer
from roadsim.sim.duty import Task
from roadsim.sim.limits import MAX_CARS, MAX_DEMAND_PERCENT
from roadsim.sim.orders import Block, Chase, Goto, Patrol, Post, SetDemand, SetTraffic, Stop, Then

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

_TRAFFIC_CHANGE: Final = 0.2
_LEAST_TRAFFIC_CHANGE: Final = 5
_DEMAND_PERCENTS: Final = (0, 25, 50, 75, 100, 125, 150, 200, 300, 500, MAX_DEMAND_PERCENT)


def send(game: Game, chosen: Sequence[int], tile: Tile, queue: bool) -> list[int]:
    """Send the chosen cars, or else the nearest. Returns those that have a route."""
    order = Then if queue else Goto
    return [car for car in _cars_for(game, chosen, tile) if game.give(order(car, tile))]


def chase(game: Game, chosen: Sequence[int], suspect: int) -> list[int]:
    car = game.world.car(suspect)
    if car is None:
        raise RoadsimError(f"Car {suspect} has gone.")
    cars = _cars_for(game, chosen, game.world.city.tile_under(car.x, car.y))
    return [police for police in cars if game.give(Chase(police, suspect))]


def offer_for(game: Game, chosen: Sequence[int], task: Task, tile: Tile) -> Offer | None:
    """Who would take on a task. For a new beat, a car that has none yet comes first."""
    world, shift = game.world, game.shift
    idle = [car for car in world.police_ids if world.duty(car).idle and task != Task.BLOCK]
    return best_offer(world, shift.calls if shift else [], tile, chosen or idle or world.police_ids)


def deploy(game: Game, chosen: Sequence[int], task: Task, tiles: tuple[Tile, ...]) -> list[int]:
    """A patrol grows by a waypoint at a time, and keeps the car that has the earlier ones."""
    world = game.world
    if not world.police_ids:
        raise RoadsimError("There is no police car to send.")
    beats = ((car, world.duty(car)) for car in chosen or world.police_ids)
    cars = [car for car, duty in beats if duty.has_beat and {*duty.targets} == {*tiles[:-1]}][:1]
    if not cars and (offer := offer_for(game, chosen, task, tiles[0])):
        cars = [offer.unit]
    if task == Task.BLOCK:
        return [car for car in cars if game.give(Block(car, tiles[0]))]
    return [
        car for car in cars if game.give(Patrol(car, tiles) if tiles[1:] else Post(car, tiles[0]))
    ]


def stop(game: Game, chosen: Sequence[int]) -> None:
    """Stop the chosen cars, or with none chosen, every car that is on its way."""
    for car in game.world.police_ids:
        if (car in chosen or not chosen) and not game.world.duty(car).idle:
            game.give(Stop(car))


def change_traffic(game: Game, direction: int) -> int:
    """Returns how many civilians there will be."""
    now = game.world.civilians_wanted
    change = max(_LEAST_TRAFFIC_CHANGE, round(now * _TRAFFIC_CHANGE))
    game.give(SetTraffic(max(0, min(MAX_CARS, now + direction * change))))
    return game.world.civilians_wanted


def change_demand(game: Game, direction: int) -> int:
    """Returns the percentage of the map's trips that will fall due."""
    now = game.world.demand_percent
    further = (step for step in _DEMAND_PERCENTS[::direction] if (step - now) * direction > 0)
    game.give(SetDemand(next(further, now)))
    return game.world.demand_percent


def _cars_for(game: Game, chosen: Sequence[int], tile: Tile) -> list[int]:
    world, living = game.world, set(game.world.police_ids)
    if not living:
        raise RoadsimError("There is no police car to send.")
    if cars := [car for car in chosen if car in living]:
        return cars
    nearest = world.nearest_police(tile) or world.nearest_police(tile, free_only=False)
    return [nearest] if nearest else []
