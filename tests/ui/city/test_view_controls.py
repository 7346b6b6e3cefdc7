import math

import numpy as np
import pytest
from arcade import MOUSE_BUTTON_MIDDLE, MOUSE_BUTTON_RIGHT, key

from roadsim.city.grid import center_of
from roadsim.ui.city.panels import inspector
from roadsim.ui.city.state.commands import Fire
from tests.ui.city.town import a_civilian, middle_of, point_on, targets
from tests.ui.player import world_of


@pytest.fixture
def screen(screen):
    screen.camera.look_at(*center_of((15, 10)))
    return screen


def center(screen):
    return np.array([screen.camera.x, screen.camera.y])


def in_the_middle(screen, place_m):
    return screen.camera.viewport.centered(12, 12).contains(*screen.camera.to_screen(*place_m))


def test_the_view_slides_a_street_out_from_under_its_card_and_back(player, screen):
    player.press(key.G)
    player.press(key.HOME)
    assert middle_of(screen, (1, 3))[0] < inspector.WIDTH
    player.click(*middle_of(screen, (1, 3)))
    player.wait(1)
    assert player.sees("Speed limit") and middle_of(screen, (1, 3))[0] > inspector.WIDTH + 40
    player.press(key.ESCAPE)
    player.wait(1)
    assert screen.camera.viewport.contains(*middle_of(screen, (27, 3)))


def test_arrows_and_wasd_scroll_while_held(player, screen):
    ways = [(-1, 0), (1, 0), (0, -1), (0, 1)] * 2
    symbols = [key.LEFT, key.RIGHT, key.UP, key.DOWN, key.A, key.D, key.W, key.S]
    for symbol, way in zip(symbols, ways, strict=True):
        before = center(screen)
        player.hold(symbol, 0.1)
        after = center(screen)
        assert tuple(np.sign(after - before)) == way
        player.wait(0.1)
        assert (center(screen) == after).all()


def test_each_edge_scrolls_until_the_pointer_leaves(player, screen):
    edges = {(0, 300): (-1, 0), (1279, 300): (1, 0), (500, 0): (0, -1), (500, 719): (0, 1)}
    for point, way in edges.items():
        before = center(screen)
        player.move(*point)
        player.wait(0.25)
        after = center(screen)
        assert tuple(np.sign(after - before)) == way
        player.leave()
        player.wait(0.25)
        assert (center(screen) == after).all()


def test_a_key_held_as_the_window_loses_focus_does_not_scroll_for_ever(player, screen):
    before = center(screen)
    player.send("on_key_press", key.LEFT, 0)
    player.send("on_deactivate")
    player.wait(0.2)
    assert (center(screen) == before).all()


@pytest.mark.parametrize("button", [MOUSE_BUTTON_RIGHT, MOUSE_BUTTON_MIDDLE])
def test_dragging_carries_the_map_and_gives_no_order(player, screen, button):
    grabbed = screen.camera.to_world(400, 300)
    player.drag(400, 300, 520, 220, button)
    assert screen.camera.to_world(520, 220) == pytest.approx(grabbed)
    assert targets(screen) == {}


@pytest.mark.parametrize("amount", [1, -1, 0.3])
def test_the_wheel_zooms_at_the_cursor(player, screen, amount):
    place, zoom = screen.camera.to_world(700, 200), screen.camera.zoom
    player.scroll(700, 200, amount)
    player.wait(0.5)
    assert np.sign(screen.camera.zoom - zoom) == np.sign(amount)
    assert screen.camera.to_world(700, 200) == pytest.approx(place)


def test_zoom_keys_go_out_and_back_and_stop_at_the_limits(player, screen):
    def zoom_after(symbol, times):
        for _ in range(times):
            player.press(symbol)
        player.wait(0.6)
        return screen.camera.zoom

    assert zoom_after(key.MINUS, 2) == pytest.approx(1)
    assert zoom_after(key.EQUAL, 2) == pytest.approx(2)
    assert zoom_after(key.EQUAL, 30) == pytest.approx(8)
    assert zoom_after(key.MINUS, 30) > 0.8 * screen.camera.fitting_zoom


def test_zero_shows_the_whole_city_and_comes_back(player, screen):
    before = screen.camera.visible_m
    player.press(key.KEY_0)
    city = screen.camera.city_rect
    assert city.overlap(screen.camera.viewport) == pytest.approx(city)
    player.press(key.KEY_0)
    assert screen.camera.visible_m == before


def test_dragging_on_the_minimap_moves_the_view_even_past_its_edge(player, screen):
    small = screen.play.hud.side_panel.minimap.camera
    player.drag(*small.to_screen(*center_of((8, 6))), *small.to_screen(*center_of((20, 12))))
    assert in_the_middle(screen, center_of((20, 12)))
    player.drag(*small.viewport.center, 200, 600)
    assert screen.camera.visible_m[0] < 0
    assert targets(screen) == {}


def test_a_double_tap_jumps_to_the_car_and_slow_taps_do_not(player, screen):
    player.press(key.SPACE)
    screen.camera.look_at(*center_of((22, 15)))
    before = center(screen)
    for _ in range(2):
        player.press(key.KEY_2)
        player.wait(1)
    assert (center(screen) == before).all()
    player.press(key.KEY_2)
    player.press(key.KEY_2)
    player.wait(1)
    assert screen.camera.viewport.inset(150).contains(
        *screen.state.on_screen(world_of(screen).car(2))
    )


def test_follow_keeps_a_car_in_the_middle_until_the_player_scrolls(player, screen):
    screen.camera.zoom = 8
    player.press(key.KEY_1)
    player.click(
        *screen.play.hud.side_panel.minimap.camera.to_screen(*center_of((20, 6))),
        MOUSE_BUTTON_RIGHT,
    )
    start = screen.state.place_of(world_of(screen).car(1))
    player.press(key.F)
    player.wait(12)
    place = screen.state.place_of(world_of(screen).car(1))
    assert math.dist(start, place) > 10
    assert in_the_middle(screen, place)
    player.hold(key.UP, 0.1)
    left_at = center(screen)
    player.wait(1)
    assert (center(screen) == left_at).all()


@pytest.mark.parametrize("way", ["Tab", "click"])
def test_going_to_the_latest_event(player, screen, way):
    victim = a_civilian(screen)
    player.press(key.SPACE)
    player.press(key.N)
    player.click(*point_on(screen, victim))
    screen.camera.zoom = 8
    screen.camera.look_at(*center_of((15, 17)))
    if way == "Tab":
        player.press(key.TAB)
    else:
        player.click_on(f"Car {victim} was nuked at {world_of(screen).time_s:.2f}")
    player.wait(1)
    assert screen.camera.viewport.inset(100).contains(
        *screen.state.on_screen(world_of(screen).car(victim))
    )


def test_day_dusk_and_night_each_darken_the_city(player, screen):
    brightness = []
    for _ in range(4):
        brightness.append(np.asarray(player.screenshot().crop((0, 0, 900, 500))).mean())
        player.press(key.L)
    day, dusk, night, day_again = brightness
    assert day > dusk > night
    assert day_again == day


def test_a_nuke_shakes_the_view_briefly_and_leaves_it_where_it_was(player, screen):
    point = point_on(screen, car := a_civilian(screen))
    place_m = screen.camera.to_world(*point)
    screen.do(Fire(car, False))
    player.catch_up()
    assert 0 < math.dist(screen.camera.to_screen(*place_m), point) < 10
    player.wait(0.7)
    assert screen.camera.to_screen(*place_m) == pytest.approx(point)
