"""Keys that finish each game, found by search."""

from functools import partial

from roadsim.games.mazes.game import keys_to, ways_from
from roadsim.games.mazes.grid_game import steps_on


def tour(start, steps, goals):
    """Keys that take in every goal, nearest first. A goal is a set of places to pick from."""
    keys, goals = "", [goal for goal in goals if start not in goal]
    while goals:
        ways = ways_from(start, steps)
        start = next(place for place in ways if any(place in goal for goal in goals))
        keys += keys_to(start, ways)
        goals = [goal for goal in goals if start not in goal]
    return keys, start


def letter_keys(game):
    return tour(game.position, partial(steps_on, game.floor), [{t} for t in game.remaining])[0]


def prize_keys(maze):
    """Every prize, and then the exit."""
    steps = partial(steps_on, maze.floor - {maze.exit})
    keys, last = tour(maze.start, steps, [{tile} for tile in maze.prizes])
    return keys + tour(last, partial(steps_on, maze.floor), [{maze.exit}])[0]


def room_keys(building, start):
    insides = {room: set() for room in building.rooms}
    for spot in building.room_at:
        if room := building.entered(spot):
            insides[room].add(spot)
    return tour(start, building.steps, list(insides.values()))[0]
