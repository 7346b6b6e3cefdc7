"""Makes the pictures of docs/playing.md from the real window: python -m tools.pictures.playing"""

import tempfile
from pathlib import Path

import numpy as np
from arcade import MOUSE_BUTTON_RIGHT, key
from PIL import Image

from roadsim.mapfile.bundled import DEFAULT_MAP, find_map
from roadsim.mapfile.grid import center_of
from roadsim.runtime.plan import read_plan
from roadsim.sim.vehicles import POLICE_MODEL
from tests.ui.player import open_player, world_of

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def main():
    with open_player() as player:
        save(window(player), "playing-window.png")
        player.resize(960, 600)
        save(side_by_side(distances(player), congestion(player)), "playing-overlays.png")
        save(broken_map(player), "playing-reload.png")


def save(image, name):
    image = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE)
    image.save(IMAGES / name, optimize=True)


def opened(player, source, **flags):
    player.window.notices.clear()
    return player.open(read_plan(source, **flags))


def send_by_minimap(player, screen, x_m, y_m):
    player.click(*screen.hud.side_panel.minimap.camera.to_screen(x_m, y_m), MOUSE_BUTTON_RIGHT)


def window(player):
    screen = opened(player, DEFAULT_MAP)
    player.wait(20)
    x_m, y_m = screen.sight.place_of(world_of(screen).car(1))
    send_by_minimap(player, screen, x_m + 30, y_m - 30)
    player.wait(25)
    send_by_minimap(player, screen, *center_of((8, 8)))
    player.press(key.KEY_3)
    send_by_minimap(player, screen, x_m + 95, y_m - 35)
    player.wait(8)
    screen.camera.look_at(*np.add(screen.sight.place_of(world_of(screen).car(3)), (20, -15)))
    cars = world_of(screen).cars_within(*np.add(screen.camera.visible_m, (50, 10, -15, -25)))
    civilians = cars[cars["model"] != POLICE_MODEL]
    if len(civilians):
        player.click(*screen.sight.on_screen(civilians[civilians["waits_for"].argmax()]))
    player.leave()
    return player.screenshot()


def map_of(player, screen):
    player.leave()
    view = screen.camera.viewport
    return player.screenshot().crop((0, 0, view.w, view.h))


def distances(player):
    screen = opened(player, "classic")
    player.press(key.KEY_0)
    player.press(key.SPACE)
    player.press(key.B)
    send_by_minimap(player, screen, *center_of((12, 8)))
    player.wait(1.5)
    return map_of(player, screen)


def congestion(player):
    screen = opened(player, "classic", cars=150)
    for symbol in (key.KEY_0, key.C, key.L, key.L):
        player.press(symbol)
    send_by_minimap(player, screen, *screen.sight.place_of(world_of(screen).car(1)))
    player.wait(40)
    player.draw()
    player.wait(2)
    return map_of(player, screen)


def broken_map(player):
    with tempfile.TemporaryDirectory() as folder:
        path, text = Path(folder) / "town.map", find_map("classic").read_text(encoding="utf-8")
        path.write_text(text, encoding="utf-8")
        screen = opened(player, path)
        path.write_text(text.replace("╬", "x", 1), encoding="utf-8")
        player.wait(13)
        screen.camera.look_at(*center_of((10, 5)))
        return map_of(player, screen).crop((0, 0, screen.camera.viewport.w, 400))


def side_by_side(left, right):
    both = Image.new("RGB", (left.width + 8 + right.width, left.height), "white")
    both.paste(left)
    both.paste(right, (left.width + 8, 0))
    return both


if __name__ == "__main__":
    main()
