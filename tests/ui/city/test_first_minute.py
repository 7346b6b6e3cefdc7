"""The whole main job, as a newcomer does it."""

import math

import numpy as np
from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.city.grid import center_of
from roadsim.sim.vehicles import Activity
from tests.ui.city.town import a_civilian, point_of, point_on, targets, tile_of
from tests.ui.player import world_of


def fire_pixels(picture, x, y):
    patch = np.asarray(picture.crop((x - 60, y - 60, x + 60, y + 60))).astype(int)
    red, green, blue = patch.transpose(2, 0, 1)
    return int(((red > 230) & (green > 110) & (blue < red - 60)).sum())


def test_select_send_arrive_move_by_minimap_and_nuke(player, screen):
    assert player.sees("Click a road to send a police car")
    player.click(*point_on(screen, 2))
    assert list(screen.choices.selected) == [2]

    player.click(*point_of(screen, (13, 1)), MOUSE_BUTTON_RIGHT)
    assert targets(screen) == {2: ((13, 1),)}
    assert player.sees("Going to 13,1")
    assert not player.sees("Click a road to send a police car")
    player.wait_until(lambda: world_of(screen).duty(2).free, 90)
    assert math.dist(tile_of(screen, 2), (13, 1)) <= 1
    assert player.sees("Police 2 arrived")

    player.click(*screen.hud.side_panel.minimap.camera.to_screen(*center_of((18, 12))))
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
