import pytest
from arcade import MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT, key
from PIL import ImageChops

from roadsim.city.grid import center_of
from roadsim.sim.vehicles import Activity
from roadsim.ui.kit import theme
from tests.ui.city.town import ISLAND, a_civilian, point_of, point_on, targets
from tests.ui.player import world_of


def is_wreck(screen, car):
    return world_of(screen).car(car)["activity"] == Activity.WRECKED


@pytest.mark.parametrize("button", [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT])
def test_either_button_sends_the_selected_car(player, screen, button):
    player.press(key.KEY_3)
    player.click(*point_of(screen, (13, 6)), button)
    assert targets(screen) == {3: ((13, 6),)}


def test_with_nothing_selected_each_click_sends_the_nearest_free_car(player, screen):
    nearest = world_of(screen).nearest_police((13, 6))
    player.click(*point_of(screen, (13, 6)))
    assert targets(screen) == {nearest: ((13, 6),)}
    for tile in [(14, 6), (15, 6)]:
        player.click(*point_of(screen, tile))
    assert sorted(targets(screen).values()) == [((13, 6),), ((14, 6),), ((15, 6),)]
    player.click(*point_of(screen, (12, 6)))
    assert ((12, 6),) in targets(screen).values(), "with none free, a busy one goes"


def test_a_click_off_the_road_snaps_to_the_nearest_road(player, screen):
    player.click(*point_of(screen, (13, 7)))
    assert list(targets(screen).values()) == [((13, 6),)]


def test_an_order_works_while_paused_and_shows_its_route_at_once(player, screen):
    player.press(key.SPACE)
    player.press(key.KEY_1)
    point = point_of(screen, (9, 3))
    before, steps = player.screenshot(), world_of(screen).steps
    player.click(*point)
    player.leave()
    player.wait(1)
    after = player.screenshot()
    assert world_of(screen).steps == steps
    for tile in [(9, 4), (9, 5)]:
        x, y = screen.camera.to_screen(*center_of(tile))
        assert after.getpixel((x, y)) == theme.POLICE[:3] != before.getpixel((x, y))
    x, y = screen.camera.to_screen(*center_of((9, 3)))
    assert ImageChops.difference(before, after).crop((x - 9, y - 24, x + 9, y - 8)).getbbox()


@pytest.mark.parametrize("selecting", [key.Q, key.KEY_1])
def test_an_unreachable_target_says_so(player, screen, selecting):
    player.press(selecting)
    player.click(*point_of(screen, ISLAND))
    assert player.sees("No route")
    assert targets(screen) == {}


@pytest.mark.parametrize("selecting", [key.Q, key.KEY_1])
def test_shift_queues_waypoints_for_one_car(player, screen, selecting):
    player.press(selecting)
    player.click(*point_of(screen, (13, 6)))
    player.click(*point_of(screen, (9, 3)), modifiers=key.MOD_SHIFT)
    assert list(targets(screen).values()) == [((13, 6), (9, 3))]
    assert player.sees("Going to 13,6 + 1 more")


def test_shift_adds_to_the_selection_and_takes_away(player, screen):
    player.click(*point_on(screen, 1))
    player.click(*point_on(screen, 2), modifiers=key.MOD_SHIFT)
    player.press(key.KEY_3, key.MOD_SHIFT)
    assert list(screen.play.choices.selected) == [1, 2, 3]
    player.click_on("Police 1", modifiers=key.MOD_SHIFT)
    assert list(screen.play.choices.selected) == [2, 3]
    player.click(*point_of(screen, (13, 6)))
    assert sorted(targets(screen)) == [2, 3]


def test_a_box_selects_the_police_inside_and_gives_no_order(player, screen):
    x, y = point_on(screen, 2)
    player.drag(x - 8, y - 8, x + 8, y + 8)
    assert list(screen.play.choices.selected) == [2]
    x, y = point_on(screen, 3)
    player.drag(x + 8, y - 8, x - 8, y + 8, modifiers=key.MOD_SHIFT)
    assert list(screen.play.choices.selected) == [2, 3]
    player.drag(20, 20, 60, 60)
    assert list(screen.play.choices.selected) == []
    assert targets(screen) == {}


def test_a_shaky_click_is_still_a_click(player, screen):
    x, y = point_of(screen, (13, 6))
    player.drag(x, y, x - 3, y - 3)
    assert list(targets(screen).values()) == [((13, 6),)]


@pytest.mark.parametrize("keys", [(key.E, 0), (key.A, key.MOD_CTRL)])
def test_select_all_and_nothing(player, screen, keys):
    player.press(*keys)
    assert list(screen.play.choices.selected) == [1, 2, 3]
    player.press(key.Q)
    assert list(screen.play.choices.selected) == []


def test_stop_holds_the_selected_cars_or_else_all(player, screen):
    player.click_on("All")
    player.click(*point_of(screen, (13, 6)))
    player.press(key.KEY_2)
    player.press(key.X)
    assert sorted(targets(screen)) == [1, 3]
    player.click_on("Deselect")
    player.click_on("Stop")
    assert targets(screen) == {}


@pytest.mark.parametrize("click", [(MOUSE_BUTTON_RIGHT, 0), (MOUSE_BUTTON_LEFT, key.MOD_CTRL)])
def test_right_click_chases_a_civilian(player, screen, click):
    suspect = a_civilian(screen)
    player.press(key.KEY_2)
    player.click(*point_on(screen, suspect), *click)
    assert world_of(screen).duty(2).suspect == suspect
    assert player.sees(f"Chasing car {suspect}")


def test_right_click_on_the_minimap_sends_a_car_and_leaves_the_view(player, screen):
    view = screen.camera.visible_m
    player.click(
        *screen.play.hud.side_panel.minimap.camera.to_screen(*center_of((20, 18))),
        MOUSE_BUTTON_RIGHT,
    )
    assert list(targets(screen).values()) == [((20, 18),)]
    assert screen.camera.visible_m == view


def test_the_nuke_fires_once_and_survives_a_miss(player, screen):
    victim = a_civilian(screen)
    player.click_on("Nuke")
    player.click(*point_of(screen, (5, 3)))
    assert player.sees("No car there")
    player.click(*point_on(screen, victim))
    assert is_wreck(screen, victim)
    player.click(*point_on(screen, 1))
    assert not is_wreck(screen, 1)


@pytest.mark.parametrize("way", ["N", "Esc", "right click"])
def test_the_nuke_can_be_disarmed(player, screen, way):
    player.press(key.N)
    if way == "right click":
        player.click(*point_on(screen, 1), MOUSE_BUTTON_RIGHT)
    else:
        player.press(key.N if way == "N" else key.ESCAPE)
    player.click(*point_on(screen, 1))
    assert list(screen.play.choices.selected) == [1]
    assert not is_wreck(screen, 1)


def test_a_replacement_takes_over_the_number_key(player, open_city):
    screen = open_city(cars=0, police=1)
    player.press(key.KEY_1)
    player.press(key.N)
    player.click(*point_on(screen, 1))
    assert list(screen.play.choices.selected) == []
    assert player.sees("Wrecked")
    player.wait_until(lambda: world_of(screen).police_ids, 150, dt_s=0.25)
    player.press(key.KEY_1)
    assert list(screen.play.choices.selected) == world_of(screen).police_ids != [1]


def test_without_police_clicks_and_keys_say_why_nothing_happens(player, open_city):
    screen = open_city(police=0)
    assert not player.sees("Click a road")
    player.click(*point_of(screen, (13, 6)))
    assert player.sees("no police car to send")
    player.press(key.KEY_4)
    assert player.sees("Police 4 does not exist")


def test_the_cursor_says_what_a_click_will_do(player, screen):
    def says(point):
        player.move(*point)
        return player.texts()

    civilian = a_civilian(screen)
    assert "Send nearest car" in says(point_of(screen, (13, 6)))
    assert "Select Police 2" in says(point_on(screen, 2))
    assert "Inspect · right-click to chase" in says(point_on(screen, civilian))
    player.press(key.KEY_2)
    assert "Send Police 2" in says(point_of(screen, (13, 6)))
    player.send("on_key_press", key.LSHIFT, 0)
    assert "Add a waypoint" in says(point_of(screen, (13, 6)))
    player.press(key.N)
    assert f"Nuke car {civilian}" in says(point_on(screen, civilian))


def test_clicks_on_the_hud_do_not_reach_the_map(player, screen):
    player.click(*point_on(screen, a_civilian(screen)))
    button = player.find("Follow car")
    for point in [(button.x, button.y - 30), (1200, 640), (3, 690)]:
        player.click(*point)
    assert targets(screen) == {}
