from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import STEP_X, STEP_Y
from roadsim.games.mazes.game import MAX_SEED, ways_from
from roadsim.games.mazes.grid_game import steps_on
from roadsim.games.mazes.maze_run import HEIGHT, WIDTH, MazeRun, StreetMaze
from roadsim.games.mazes.solutions import letter_keys


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, MAX_SEED))
def test_every_maze_is_a_tree_of_streets_and_can_be_finished(seed):
    game = MazeRun(StreetMaze(seed))
    city = game.maze.city()
    assert game.position == (city.width // 2, city.height // 2)
    assert len(ways_from(game.position, partial(steps_on, game.floor))) == len(game.floor)
    arms = {
        ((x, y), (x + STEP_X[side], y + STEP_Y[side]))
        for y in range(HEIGHT)
        for x in range(WIDTH)
        for side in range(4)
        if city.arms[y, x] >> side & 1
    }
    assert arms == {(here, there) for here in game.floor for _, there in steps_on(game.floor, here)}
    assert len(arms) == 2 * (len(game.floor) - 1)
    assert sorted(game.remaining.values()) == sorted("MAZERUN")
    assert game.position not in game.remaining

    keys = letter_keys(game)
    game.play(keys[:-1])
    assert (game.finished, len(game.found)) == (False, 6)
    game.play(keys[-1] + "wasd")
    assert (game.finished, game.won, game.found) == (True, True, "MAZERUN")
    assert game.tenths == len(keys) / 5


def test_a_seed_fixes_the_maze_and_another_changes_it():
    first, again, other = (MazeRun(StreetMaze(seed)).report() for seed in (5, 5, 6))
    assert first == again
    assert first["rows"] != other["rows"]


def test_building_only_ever_extends_a_street():
    maze = StreetMaze(3)
    for built, tile in enumerate(maze.streets[1:], 1):
        assert len(list(steps_on(set(maze.streets[:built]), tile))) == 1
    assert (maze.city(40).arms > 0).sum() == 40


def test_the_game_ends_at_a_thousand_seconds():
    game = MazeRun(StreetMaze(1))
    keys = letter_keys(game)
    game.tick(999_999)
    assert not game.finished
    game.tick(5000)
    game.play(keys)
    assert (game.finished, game.won, game.tenths, game.moves) == (True, False, 1000, 0)
    assert "Time is up" in game.summary


def test_a_script_with_a_wrong_key_is_refused_before_any_move():
    game = MazeRun(StreetMaze(1))
    with pytest.raises(RoadsimError, match=r"--keys:1:6: 'x' .* W"):
        game.play("wASd x")
    assert game.elapsed_ms == 0
