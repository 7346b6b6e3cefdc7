"""The whole main job, as a newcomer does it."""

import math

import numpy as np
from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.city.grid import UPRIGHT, center_of
from roadsim.sim.vehicles import Activity
from roadsim.ui.city import toolbar
from roadsim.ui.city.state.commands import Tool
from roadsim.ui.menu import Menu
from tests.ui.city.town import a_civilian, drag, middle_of, point_of, point_on, targets, tile_of
from tests.ui.player import world_of


def fire_pixels(picture, x, y):
    patch = np.asarray(picture.crop((x - 60, y - 60, x + 60, y + 60))).astype(int)
    red, green, blue = patch.transpose(2, 0, 1)
    return int(((red > 230) & (green > 110) & (blue < red - 60)).sum())


def test_select_send_arrive_move_by_minimap_and_nuke(player, screen):
    assert player.sees("Click a road to send a police car")
    player.click(*point_on(screen, 2))
    assert list(screen.play.choices.selected) == [2]

    player.click(*point_of(screen, (13, 1)), MOUSE_BUTTON_RIGHT)
    assert targets(screen) == {2: ((13, 1),)}
    assert player.sees("Going to 13,1")
    assert not player.sees("Click a road to send a police car")
    player.wait_until(lambda: world_of(screen).duty(2).free, 90)
    assert math.dist(tile_of(screen, 2), (13, 1)) <= 1
    assert player.sees("Police 2 arrived")

    player.click(*screen.play.hud.side_panel.minimap.camera.to_screen(*center_of((18, 12))))
    assert math.dist((screen.camera.x, screen.camera.y), center_of((18, 12))) < 2

    victim = a_civilian(screen)
    player.press(key.N)
    point = point_on(screen, victim)
    calm = fire_pixels(player.screenshot(), *point)
    player.click(*point)
    player.leave()
    player.wait(0.3)
    assert fire_pixels(player.screenshot(), *point) > calm + 300
    player.wait(10)
    assert world_of(screen).car(victim)["activity"] == Activity.WRECKED
    assert player.sees(f"Car {victim} was nuked")


def bar_of(player):
    player.draw()
    canvas = player.window.surface
    low = [spot for spot in canvas.hotspots.all if spot.rect.y > canvas.rect.h - toolbar.HEIGHT]
    return [spot.name for spot in low if spot.action]


def test_the_bar_is_short_and_a_click_beside_a_tray_only_closes_it(player, screen):
    assert bar_of(player) == ["Pause", "Time", "Police", "Traffic", "Build", "Help", "Menu"]
    player.click_on("Faster")
    player.click_on("Faster")
    assert screen.play.choices.speed == 4 and player.sees("Rewind")
    player.click(*point_of(screen, (13, 6)))
    assert not targets(screen) and not player.sees("Rewind")


def test_escape_closes_one_thing_at_a_time_before_the_menu(player, screen):
    player.click(*point_on(screen, a_civilian(screen)))
    player.click_on("Police")
    for words in ("distance field", " driver"):
        assert player.sees(words)
        player.press(key.ESCAPE)
        assert not player.sees(words) and player.window.top is screen
    player.press(key.G)
    screen.camera.fit()
    player.click(*middle_of(screen, (9, 6)))
    for words in ("Lights", "Apartments"):
        assert player.sees(words)
        player.press(key.ESCAPE)
        assert not player.sees(words) and screen.play.choices.tool is Tool.SELECT
        player.press(key.KEY_5 if words == "Lights" else key.ESCAPE)
    assert isinstance(player.window.top, Menu)


def test_a_flyover_has_a_button(player, screen):
    player.click_on("Build")
    assert len(bar_of(player)) == 10
    screen.camera.fit()
    player.click_on("Flyover")
    drag(player, (9, 3), (9, 9))
    assert screen.city.upper_arms[6, 9] == UPRIGHT
