"""Makes the pictures of docs/building.md from the real window: python -m tools.pictures.building"""

import os
import tempfile

from arcade import MOUSE_BUTTON_LEFT, key

from roadsim.city.grid import center_of
from roadsim.games.puzzles.bundled import PUZZLES
from roadsim.mapfile.reader import parse_city
from roadsim.runtime.plan import Plan
from roadsim.ui.city.modes.solving import plan_for
from tests.ui.city.test_engineering import CROSSING, JUNCTION, STREET, click_on
from tests.ui.city.town import drag, middle_of
from tests.ui.player import open_player
from tools.pictures.playing import save, side_by_side


def main():
    with tempfile.TemporaryDirectory() as folder, open_player((960, 600)) as player:
        os.environ["ROADSIM_DATA"] = folder
        save(puzzle(player), "building-puzzle.png")
        save(side_by_side(*cards(player)), "building-cards.png")
        save(bus_line(player), "building-bus.png")
        screen = player.open(Plan(PUZZLES[3].city, builds=True))
        screen.camera.fit()
        save(road(player, screen), "building-road.png")
        save(verdict(player), "building-compare.png")


def puzzle(player):
    screen = player.open(plan_for(PUZZLES[0]))
    player.wait(50)
    player.click(*middle_of(screen, (8, 4)))
    player.click_on("Lights")
    player.click_on("Road")
    player.wait(3.5)
    player.leave()
    return player.screenshot()


def road(player, screen):
    player.wait(100)
    player.click_on("Road")
    start, end = (player.in_window(*middle_of(screen, tile)) for tile in ((8, 12), (17, 12)))
    player.send("on_mouse_press", *start, MOUSE_BUTTON_LEFT, 0)
    player.send("on_mouse_drag", *end, 0, 0, MOUSE_BUTTON_LEFT, 0)
    player.frames(2)
    picture = player.screenshot()
    player.press(key.ESCAPE)
    return picture


def verdict(player):
    drag(player, (8, 12), (22, 12))
    player.wait(130)
    player.click_on("Compare")
    player.leave()
    return player.screenshot()


def bus_line(player):
    lines = "walks: 900 an hour\ncrossing 9,7: zebra\nbus 1: 5,7 21,7 28,4 22,1 every 2 min\n"
    screen = player.open(Plan(parse_city(lines + CROSSING, None), builds=True))
    player.wait(30)
    screen.camera.fit()
    player.click_on("Bus line")
    for tile in ((4, 12), (13, 12), (24, 12)):
        player.click(*middle_of(screen, tile))
    player.move(*middle_of(screen, (14, 1)))
    player.frames(3)
    picture = player.screenshot()
    screen.abandon_map()
    return picture


def cards(player):
    screen = player.open(Plan(parse_city(CROSSING.replace("600 an", "2400 an"), None), builds=True))
    x_m, y_m = center_of(JUNCTION)
    screen.camera.zoom = 1.8
    screen.camera.look_at(x_m - 32, y_m)
    for tile, names in (
        ((JUNCTION[0] - 2, STREET[1]), ["East add left", "West lane 1 left"]),
        (JUNCTION, ["E–W left", "Walk", "Fixed times", "Stage 2"]),
    ):
        player.click(*middle_of(screen, tile))
        click_on(player, *names)
        player.wait(30)
        player.leave()
        yield player.screenshot().crop((0, 0, 684, 460))
    player.window.top.abandon_map()


if __name__ == "__main__":
    main()
