"""Each maze game, played through the real window."""

from pathlib import Path

import numpy as np
import pytest
from arcade import key

from roadsim.city.grid import center_of
from roadsim.games.mazes.cube import beyond, turned
from roadsim.games.mazes.prize_file import parse_prize_maze
from roadsim.games.mazes.solutions import letter_keys, room_keys
from roadsim.games.scores import TopTen
from roadsim.ui.kit import theme
from roadsim.ui.mazes.openers import open_cube, open_maze_run, open_prize, open_rooms
from roadsim.ui.mazes.title import TitleScreen

ARROWS = {"w": key.UP, "a": key.LEFT, "s": key.DOWN, "d": key.RIGHT}
LANE = parse_prize_maze(
    "################\n#*P $          #\n############## #\n#X      D      #\n################",
    Path("lane.txt"),
)
LANE_KEYS = "d" * 13 + "ss" + "a" * 13


def started(player, title):
    player.window.show(title)
    player.press(key.ENTER)
    return player.window.top


def walk(player, keys, dt_s=0.1):
    for step in keys:
        player.send("on_update", dt_s)
        player.type(step)


def sign(player, screen, name):
    """Wait for the result, give a name, and read back what was stored."""
    player.wait(1)
    player.type(name)
    player.press(key.ENTER)
    return [(entry.name, entry.score) for entry in TopTen(screen.board).entries]


def color_at(player, camera, tile):
    return player.screenshot().getpixel(tuple(map(int, camera.to_screen(*center_of(tile)))))


@pytest.mark.parametrize(
    ("title", "rule", "command"),
    [
        ("Maze Run", "At 1,000 the game is over", "Skip the building"),
        ("Prize maze", "You start with 100 points", "Move one cell"),
        ("The cube", "turns you to face", "Show or hide the exit's coordinates"),
        ("Rooms", "Find every room", "Choose the floor"),
    ],
)
def test_the_menu_opens_each_game_on_its_title_and_f8_leads_back(player, title, rule, command):
    player.window.open_menu()
    assert not player.sees(title), "the mazes share one entry"
    player.click_on("Mazes")
    player.paints = True  # the cube shows a still picture again
    player.click_on(title)
    player.wait(3)
    assert player.sees(rule)
    illustration = np.array(player.screenshot())[:250].reshape(-1, 3)
    assert len(np.unique(illustration[::50], axis=0)) > 40
    player.click_on("Play")
    player.press(key.F1)
    assert player.sees(command)
    player.press(key.ESCAPE)
    player.press(key.F8)
    assert player.sees("Shifts of calls")


def test_maze_run_is_built_and_signaled_and_won_and_played_again(player):
    screen = started(player, open_maze_run(player.window, seed=7))
    keys, start = letter_keys(screen.game), screen.game.position
    player.wait(0.5, dt_s=0.25)
    assert 20 < np.count_nonzero(screen.scene.view.city.arms) < 50
    player.press(key.SPACE)
    assert screen.scene.view.city.has_grid_of(screen.maze.city())
    player.type(keys[0])
    player.wait(1)
    assert (screen.game.position, screen.game.seconds) == (start, 0)
    player.wait(0.5)
    assert player.sees("Go!")

    walk(player, keys[:-1])
    assert len(screen.game.found) == 6
    assert player.sees(f"{screen.game.tenths:.1f}")
    walk(player, keys[-1])
    assert sign(player, screen, "Ren") == [("Ren", pytest.approx(len(keys) / 10, abs=0.2))]

    player.press(key.R)
    assert (screen.maze.seed, screen.game.position, screen.game.found) == (7, start, "")
    player.wait(1002, dt_s=0.25)
    player.wait(1)
    assert player.sees("Time is up")
    player.press(key.N)
    assert screen.is_building
    assert len(TopTen(screen.board).entries) == 1


def test_the_prize_maze_keeps_score_and_shows_the_top_ten_before_and_after(player):
    screen = started(player, open_prize(player.window, LANE))
    walk(player, LANE_KEYS[:3], dt_s=0.25)
    player.wait(1.5)
    assert {"173", "0:02", "2/3"} <= set(player.texts())
    for step in LANE_KEYS[3:]:
        player.press(ARROWS[step])
    player.wait(5)
    assert player.sees("273 points")
    assert sign(player, screen, "Zoë") == [("Zoë", 273)]
    assert player.sees("Zoë")
    player.show(open_prize(player.window, LANE))
    assert {"Zoë", "273"} <= set(player.texts())


@pytest.mark.parametrize("hasty", [key.F4, key.F8, key.ESCAPE])
def test_leaving_in_haste_does_not_lose_a_score(player, hasty):
    screen = started(player, open_prize(player.window, LANE))
    player.type(LANE_KEYS)
    player.press(hasty)
    player.press(hasty)
    assert [(e.name, e.score) for e in TopTen(screen.board).entries] == [("Anonymous", 275)]


def test_a_key_moves_at_once_and_the_piece_slides_and_holding_repeats(player):
    screen = started(player, open_prize(player.window, LANE))
    player.hold(key.RIGHT, 0.05)
    assert screen.game.position == (2, 1)
    assert center_of((1, 1)) < screen.scene.walker.place_m < center_of((2, 1))
    player.wait(0.5)
    assert screen.scene.walker.place_m == center_of((2, 1))
    player.hold(key.D, 1)
    player.wait(1)
    assert screen.game.position == (11, 1)


def test_the_clock_stops_for_the_help_and_f4_restarts(player):
    screen = started(player, open_prize(player.window, LANE))
    player.type("dh")
    player.wait(5)
    player.press(key.ESCAPE)
    assert screen.game.score == 125
    player.press(key.F4)
    assert (screen.game.score, screen.game.position) == (100, (1, 1))


def test_fog_hides_what_has_not_been_seen(player):
    player.window.show(open_prize(player.window, LANE))
    player.press(key.G)
    screen = started(player, player.window.top)
    assert not player.sees("EXIT")
    assert color_at(player, screen.camera, (12, 3)) == theme.BACKDROP[:3]
    walk(player, LANE_KEYS[:15])
    player.wait(0.2)
    assert player.sees("EXIT")
    assert color_at(player, screen.camera, (12, 3)) != theme.BACKDROP[:3]


def test_the_camera_follows_in_a_large_maze_and_the_minimap_looks_elsewhere(player):
    player.window.show(open_prize(player.window))
    player.click_on("Palace")
    assert isinstance(player.window.top, TitleScreen)
    screen = started(player, player.window.top)

    def sees_the_player():
        player.draw()
        player.wait(1)
        place = screen.camera.to_screen(*center_of(screen.game.position))
        return screen.camera.viewport.contains(*place)

    assert sees_the_player()
    minimap = player.find("Minimap")
    player.click(minimap.x + 2, minimap.y + 2)
    assert not sees_the_player()
    player.press(key.LEFT)
    player.wait(0.05)
    assert sees_the_player()


def test_the_cube_is_explored_and_left(player):
    screen = started(player, open_cube(player.window, seed=2))
    game, cube = screen.game, screen.cube
    here, there = ("east {}, north {}, up {}".format(*cell) for cell in (cube.start, cube.exit))
    player.type("*?*")
    assert (player.sees(here), player.sees(there)) == (False, True)
    player.type(next(side for side in "nesw" if side not in cube.doors[cube.start]))
    assert player.sees("solid concrete")

    keys = cube.way_out(cube.start)
    player.type("f")
    player.hold(ord(keys[0]), 1)
    assert (game.facing, game.position) == (keys[0], cube.start)
    player.type(keys[0])
    player.press(key.F4)
    assert screen.game.position == cube.start
    player.wait(61, dt_s=0.25)
    player.type(keys[:2])
    path = [cube.start, second := beyond(cube.start, keys[0]), beyond(second, keys[1])]
    zones = {room.name for room in screen.plan.rooms.values()}
    assert zones & set(player.texts()) == {screen.plan.rooms[cell].name for cell in path}
    player.type(keys[2:])
    assert sign(player, screen, "Kit") == [("Kit", 61)]
    assert player.sees("Out in 1 minute and 1 second")


@pytest.mark.parametrize(
    ("quarters", "share_across"), [(0, 0.5), (-1, 0.91), (1, 0.09)], ids=["ahead", "right", "left"]
)
def test_the_exit_is_seen_on_the_side_where_it_lies(player, quarters, share_across):
    screen = started(player, open_cube(player.window, seed=2))
    cube = screen.cube
    player.type(cube.way_out(cube.start)[:-1] + "f" + turned(cube.exit_side, quarters))
    player.wait(0.5)
    red, green, blue = np.array(player.screenshot(), int)[64:688, :886].transpose(2, 0, 1)
    _, columns = np.nonzero((green > 200) & (green > red + 100) & (green > blue + 30))
    assert np.median(columns) / 886 == pytest.approx(share_across, abs=0.08)


def test_rooms_appear_on_the_map_floor_by_floor_until_all_are_found(player):
    screen = started(player, open_rooms(player.window))
    names = {room.name for room in screen.building.rooms}
    assert names & set(player.texts()) == {"Front desk"}
    assert player.sees("Please ring the bell")

    keys = list(room_keys(screen.building, screen.game.position))
    while screen.game.position.floor == 1:
        walk(player, keys.pop(0))
    assert names & set(player.texts()) == {"Landing"}
    player.press(key.PAGEDOWN)
    assert {"Front desk", "Main hall"} <= set(player.texts())
    player.click_on("Floor 3")
    assert player.sees("You have not been to this floor")
    player.press(key.KEY_1)
    assert player.sees("Main hall")

    walk(player, keys)
    assert [name for name, _ in sign(player, screen, "Sam")] == ["Sam"]
    assert player.sees("Found 21 of 21 rooms")


def test_a_score_is_stored_before_the_result_is_shown(player):
    screen = started(player, open_prize(player.window, LANE))
    player.type(LANE_KEYS)
    player.frames()
    assert player.window.top is screen and len(TopTen(screen.board).entries) == 1
    assert sign(player, screen, "Bo") == [("Bo", 275)]
