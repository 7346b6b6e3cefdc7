"""Makes the pictures of docs/mazes.md from the real window: python -m tools.pictures.mazes"""

import os
import tempfile

from arcade import key
from PIL import Image

from roadsim.games.mazes.solutions import letter_keys, prize_keys, room_keys
from roadsim.ui.mazes.car_park import STRIPS
from roadsim.ui.mazes.openers import open_cube, open_maze_run, open_prize, open_rooms
from tests.ui.player import open_player
from tools.pictures.playing import IMAGES


def main():
    with tempfile.TemporaryDirectory() as no_scores, open_player() as player:
        os.environ["ROADSIM_DATA"] = no_scores
        for name, scene in {"run": run, "prize": prize, "cube": cube, "rooms": rooms}.items():
            scene(player)
            save(settled(player), name)
        titles = Image.new("RGB", (1280, 720))
        for place, opener in enumerate((open_maze_run, open_prize, open_cube, open_rooms)):
            player.show(opener(player.window))
            player.frames(20, dt_s=0.1)
            titles.paste(settled(player).reduce(2), (place % 2 * 640, place // 2 * 360))
        save(titles, "titles")


def save(image, name):
    image.save(IMAGES / f"mazes-{name}.jpg", quality=80, subsampling=0, optimize=True)


def settled(player):
    player.wait(0.2)
    player.frames(STRIPS + 1, dt_s=0)
    return player.screenshot()


def started(player, title):
    player.show(title)
    player.press(key.ENTER)
    return player.window.top


def walk(player, keys, dt_s=0.15):
    for step in keys:
        player.type(step)
        player.send("on_update", dt_s)


def run(player):
    screen = started(player, open_maze_run(player.window, seed=7))
    player.press(key.SPACE)
    player.wait(2.5)
    walk(player, letter_keys(screen.game)[:75])


def prize(player):
    screen = started(player, open_prize(player.window))
    walk(player, prize_keys(screen.maze)[:60])


def cube(player):
    screen = started(player, open_cube(player.window, seed=1))
    walk(player, screen.cube.way_out(screen.cube.start)[:5] + "*")
    player.wait(20)


def rooms(player):
    screen = started(player, open_rooms(player.window))
    walk(player, room_keys(screen.building, screen.game.position)[:118])


if __name__ == "__main__":
    main()
