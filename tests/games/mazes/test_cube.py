import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsim.games.mazes.building import FloorCell, Part
from roadsim.games.mazes.cube import CELLS, OPPOSITE, Cube, CubeGame, beyond
from roadsim.games.mazes.cube_plan import CubePlan, middle_of
from roadsim.games.mazes.game import MAX_SEED


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, MAX_SEED))
def test_every_cube_has_two_sided_doors_and_one_distant_exit_within_reach(seed):
    cube = Cube(seed)
    assert len(cube.doors) == 125
    doors = [(cell, side) for cell in CELLS for side in cube.doors[cell]]
    outward = [(cell, side) for cell, side in doors if beyond(cell, side) not in cube.doors]
    assert outward == [(cube.exit, cube.exit_side)]
    for cell, side in set(doors) - set(outward):
        assert OPPOSITE[side] in cube.doors[beyond(cell, side)]

    within_four_moves = {cube.start}
    for _ in range(4):
        within_four_moves |= {beyond(c, side) for c in within_four_moves for side in cube.doors[c]}
    assert cube.exit not in within_four_moves

    game, keys = CubeGame(cube), cube.way_out(cube.start)
    game.play(keys[:-1])
    assert (game.finished, game.position) == (False, cube.exit)
    game.play(keys[-1])
    assert (game.finished, game.moves) == (True, len(keys))


def game_in_a_room_with(doors):
    cube = Cube(1)
    cube.start = (3, 3, 3)
    cube.doors[cube.start] = doors
    return CubeGame(cube)


@pytest.mark.parametrize(
    ("key", "position"),
    {
        "E": (4, 3, 3),
        "W": (2, 3, 3),
        "N": (3, 4, 3),
        "S": (3, 2, 3),
        "U": (3, 3, 4),
        "D": (3, 3, 2),
    }.items(),
)
def test_a_door_lets_the_player_through_and_a_wall_gets_a_remark(key, position):
    game = game_in_a_room_with(key.lower())
    game.play(key)
    assert (game.position, game.facing, game.remark) == (position, "n", "")
    game = game_in_a_room_with("")
    game.play(key)
    assert (game.position, game.moves) == ((3, 3, 3), 0)
    assert game.remark


@pytest.mark.parametrize(
    ("keys", "facing", "position"),
    [
        ("FE", "e", (3, 3, 3)),
        ("FSE", "s", (4, 3, 3)),
        ("FU", "n", (3, 3, 3)),
        ("FFE", "n", (4, 3, 3)),
    ],
)
def test_f_and_a_compass_point_turns_without_moving(keys, facing, position):
    game = game_in_a_room_with("neswud")
    game.play(keys)
    assert (game.facing, game.position) == (facing, position)


def test_the_coordinates_toggle_separately():
    game = CubeGame(Cube(1))
    game.play("*")
    assert (game.shows_position, game.shows_exit) == (True, False)
    game.play("?*")
    assert (game.shows_position, game.shows_exit) == (False, True)


def test_getting_out_gives_minutes_and_seconds():
    game = CubeGame(Cube(1))
    game.tick(61_000)
    for key in game.cube.way_out(game.position):
        game.press(key)
    assert game.summary.startswith("Out in 1 minute and 1 second,")


def test_the_map_has_the_cubes_doors_with_north_at_the_top():
    cube = Cube(2)
    plan = CubePlan(cube)
    to_wall = {"n": (0, -3), "e": (3, 0), "s": (0, 3), "w": (-3, 0)}
    for cell in CELLS:
        floor, x, y = middle_of(cell)
        shown = {
            side
            for side, (dx, dy) in to_wall.items()
            if plan.building.parts[FloorCell(floor, x + dx, y + dy)] is Part.DOOR
        }
        parts = {plan.building.parts[FloorCell(floor, *tile)] for tile in plan.rooms[cell].inside}
        stairs = {"u": Part.STAIRS_UP, "d": Part.STAIRS_DOWN}
        shown |= {side for side, part in stairs.items() if part in parts}
        assert shown == set(cube.doors[cell])
