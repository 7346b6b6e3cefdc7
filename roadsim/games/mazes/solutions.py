"""Keys that finish a game, always making for the nearest goal. The title screens play these."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Set
from functools import partial

from roadsim.games.mazes.building import Building, FloorCell
from roadsim.games.mazes.game import Place, keys_to, ways_from
from roadsim.games.mazes.grid_game import steps_on
from roadsim.games.mazes.maze_run import MazeRun
from roadsim.games.mazes.prize import PrizeMaze


def letter_keys(game: MazeRun) -> str:
    return _tour(game.position, partial(steps_on, game.floor), [{t} for t in game.remaining])[0]


def prize_keys(maze: PrizeMaze) -> str:
    """Every prize, and then the exit."""
    staying_in = partial(steps_on, maze.floor - {maze.exit})
    keys, last = _tour(maze.start, staying_in, [{tile} for tile in maze.prizes])
    return keys + _tour(last, partial(steps_on, maze.floor), [{maze.exit}])[0]


def room_keys(building: Building, start: FloorCell, floors: Container[int] | None = None) -> str:
    """Every room, or every room on these floors."""
    insides = [
        {
            cell
            for tile in room.inside
            if building.entered(cell := FloorCell(room.floor, *tile)) is room
        }
        for room in building.rooms
        if floors is None or room.floor in floors
    ]
    return _tour(start, building.steps, insides)[0]


def _tour(
    here: Place, exits: Callable[[Place], Iterable[tuple[str, Place]]], goals: Iterable[Set[Place]]
) -> tuple[str, Place]:
    """The keys that reach some place of each goal, and where they end."""
    keys = ""
    while goals := [goal for goal in goals if here not in goal]:
        ways = ways_from(here, exits)
        here = next(place for place in ways if any(place in goal for goal in goals))
        keys += keys_to(here, ways)
    return keys, here
