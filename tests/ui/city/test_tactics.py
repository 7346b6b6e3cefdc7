import math

import pytest
from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.games.dispatch.calls import CallKind
from roadsim.sim.duty import Task
from tests.games.towns import FAR_CORNER
from tests.ui.city.town import ISLAND, middle_of, point_of
from tests.ui.dispatch.test_shift_in_window import show_calls
from tests.ui.player import world_of


def on_task(screen, task):
    duties = world_of(screen).frame.duties
    return {unit: duty.targets for unit, duty in duties.items() if duty.task == task}


def test_a_street_is_blocked_by_the_car_that_the_cursor_names_and_opened_from_its_card(
    player, open_city
):
    screen = open_city()
    player.click_on("Block")
    assert player.sees("Click a street to block it")
    player.move(*point_of(screen, (13, 6)))
    player.frames(2)
    (words,) = (text for text in player.texts() if "blocks this in 0:" in text)
    player.click(*point_of(screen, (13, 6)))
    unit = int(words.split()[1])
    assert on_task(screen, Task.BLOCK) == {unit: ((13, 6),)}
    player.wait_until(lambda: world_of(screen).duty(unit).is_there, 60, 0.25)
    assert player.sees("Blocking the street") and not screen.play.choices.tactic
    player.click_on(f"Stand down {unit}")
    assert world_of(screen).duty(unit).idle


@pytest.mark.parametrize("ending", ["right-click", "first waypoint", "Esc"])
def test_a_patrol_is_laid_out_click_by_click(player, open_city, ending):
    screen, waypoints = open_city(), ((13, 1), (21, 6), (13, 11))
    player.press(key.P)
    for tile in waypoints:
        player.click(*point_of(screen, tile))
    if ending == "Esc":
        player.press(key.ESCAPE)
    elif ending == "right-click":
        player.click(*point_of(screen, (5, 6)), MOUSE_BUTTON_RIGHT)
    else:
        player.click(*point_of(screen, waypoints[0]))
    assert list(on_task(screen, Task.PATROL).values()) == [waypoints]
    assert len(world_of(screen).frame.duties) == 1 and not screen.play.choices.tactic
    assert player.window.top is screen and player.sees("On patrol")


def test_each_new_post_takes_a_car_that_has_none(player, open_city):
    screen, tiles = open_city(), [(13, 6), (15, 6), (17, 9)]
    for tile in tiles:
        player.click_on("Post")
        player.click(*point_of(screen, tile))
    assert sorted(on_task(screen, Task.POST).values()) == [(tile,) for tile in tiles]


@pytest.mark.parametrize(("symbol", "task"), [(key.O, Task.BLOCK), (key.Y, Task.POST)])
def test_the_selected_car_takes_the_order_and_is_then_left_alone(player, open_city, symbol, task):
    screen = open_city()
    player.press(key.KEY_3)
    player.press(symbol)
    player.click(*point_of(screen, (13, 6)))
    assert on_task(screen, task) == {3: ((13, 6),)} and not screen.play.choices.selected


def test_an_order_that_no_car_can_reach_says_so(player, open_city):
    screen = open_city()
    player.press(key.Y)
    player.click(*point_of(screen, ISLAND))
    assert player.sees("No route") and not world_of(screen).frame.duties


def test_a_patrol_goes_on_without_a_waypoint_that_no_car_can_reach(player, open_city):
    screen = open_city()
    player.press(key.P)
    for tile in ((13, 1), ISLAND, (13, 11)):
        player.click(*point_of(screen, tile))
    assert list(on_task(screen, Task.PATROL).values()) == [((13, 1), (13, 11))]


def test_the_cursor_says_whether_a_roadblock_would_beat_the_getaway_car(player):
    screen, (call,) = show_calls(player, (CallKind.GETAWAY, FAR_CORNER))
    assert player.sees("Hideout")
    player.press(key.O)
    for tile, words in ((call.way_out[2], "too late"), (call.way_out[-2], "before the getaway")):
        player.move(*middle_of(screen, tile))
        player.frames(2)
        assert any("blocks this" in text and words in text for text in player.texts())


@pytest.mark.parametrize("tile", [(13, 6), (9, 3)])
def test_a_roadblocks_sign_is_clear_of_its_cars_number(player, open_city, monkeypatch, tile):
    screen, icons = open_city(cars=0), {}
    player.press(key.O)
    player.click(*point_of(screen, tile))
    (unit,) = on_task(screen, Task.BLOCK)
    player.wait_until(lambda: world_of(screen).duty(unit).is_there, 60, 0.25)

    def note(name, x, y, *_):
        if screen.camera.viewport.contains(x, y):
            icons[name] = x, y

    monkeypatch.setattr(player.window.surface, "icon", note)
    for screen.camera.zoom in (0.5, 1, 3):
        screen.camera.look_at(*screen.city.middle_of(tile))
        player.draw()
        badge = screen.state.badge_place(world_of(screen).car(unit))
        assert 24 < math.dist(icons["barrier"], badge) < 40
