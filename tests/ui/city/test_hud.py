import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from arcade import key
from PIL import Image

from roadsim.city.grid import center_of
from roadsim.mapfile.bundled import bundled_maps
from roadsim.sim.vehicles import POLICE_MODEL
from roadsim.ui.city import hud, keys
from roadsim.ui.city.layers import markers
from roadsim.ui.city.screen import CityScreen
from roadsim.ui.kit import theme
from tests.ui.city.town import TOWN, a_civilian, point_of, point_on, targets
from tests.ui.player import game_of, world_of

CONTROLS_PAGE = Path(__file__).parents[3] / "docs" / "playing.md"


def test_a_clicked_car_shows_its_speed_driver_and_doings(player, screen):
    player.wait(4)
    car = a_civilian(screen)
    player.click(*point_on(screen, car))
    said = " ".join(player.texts())
    assert f"{abs(world_of(screen).car(car)['speed']) * 3.6:.0f} km/h" in said
    assert re.search(r"(Careful|Slow|Delivery) driver", said)
    assert world_of(screen).describe(car)[1:12] in said
    assert targets(screen) == {}
    player.click_on("Chase")
    assert car in [world_of(screen).duty(police).suspect for police in world_of(screen).police_ids]
    player.click_on("Close")
    assert not player.sees(" driver")


def test_a_police_card_counts_down_to_its_target(player, screen):
    def shown_s():
        texts = player.texts()
        minutes, seconds = texts[texts.index("Going to 20,18") - 1].split(":")
        return 60 * int(minutes) + int(seconds)

    player.click(*point_of(screen, (20, 18)))
    at_first = shown_s()
    player.wait(15)
    assert 0 < shown_s() < at_first


def test_the_wheel_reaches_the_cards_that_do_not_fit(player, open_city):
    screen = open_city(police=20)
    player.scroll(*player.find("Police 1").center, -50)
    player.click_on("Police 20")
    assert list(screen.play.choices.selected) == [20]


def test_the_distance_field_spreads_from_the_target_with_its_numbers(player, screen):
    def numbers():
        texts = player.texts()
        return {int(text) for text in texts[: texts.index("Moves to tile 13,6")] if text.isdigit()}

    player.press(key.SPACE)
    player.press(key.B)
    assert player.sees("Send a police car to see its field")
    player.click(*point_of(screen, (13, 6)))
    player.wait(0.3)
    assert 0 in numbers()
    assert max(numbers()) <= 3
    player.wait(3)
    assert numbers() >= set(range(8))
    player.click_on("BFS")
    assert not player.sees("Moves to")


def test_congestion_is_brighter_where_cars_stand(player, open_city):
    screen = open_city(cars=130)
    player.press(key.KEY_0)
    player.click_on("Jams")
    player.wait(15)
    picture, cars = player.screenshot().convert("L"), world_of(screen).cars
    counts = np.zeros(screen.city.tiles.shape, int)
    standing = cars[abs(cars["speed"]) < 1]
    np.add.at(counts, (standing["y"].astype(int) // 12, standing["x"].astype(int) // 12), 1)

    def brightness(tiles):
        corners = [screen.camera.to_screen(x * 12 + 1, y * 12 + 1) for y, x in np.argwhere(tiles)]
        return np.mean([picture.getpixel(corner) for corner in corners])

    assert brightness(counts >= 2) > brightness((counts == 0) & (screen.city.arms > 0)) + 15


def test_the_minimap_shows_police_cars_and_traffic(player, open_city):
    def minimap():
        rect = player.find("Minimap")
        return np.asarray(player.screenshot().crop((rect.x, rect.y, rect.right, rect.bottom)))

    open_city(cars=0)
    empty = minimap()
    screen = open_city(cars=40)
    assert (minimap() != empty).any(axis=2).sum() > 80
    place = screen.play.hud.side_panel.minimap.camera.to_screen(
        *screen.state.place_of(world_of(screen).car(3))
    )
    assert player.screenshot().getpixel(place) == theme.POLICE[:3]


def test_cars_too_many_for_sprites_are_still_shown(player, screen, monkeypatch):
    monkeypatch.setattr(hud, "_MOST_SPRITE_CARS", 1)
    player.press(key.KEY_0)
    car = world_of(screen).car(a_civilian(screen))
    x, y = screen.camera.to_screen(car["x"], car["y"])
    assert player.screenshot().convert("L").crop((x - 2, y - 2, x + 2, y + 2)).getextrema()[1] > 230


def test_the_tile_under_the_cursor_is_given_by_line_and_column(player, screen, town_file):
    player.move(*point_of(screen, (5, 5)))
    line, column = map(
        int, re.search(r"line (\d+), column (\d+)", " ".join(player.texts())).groups()
    )
    assert town_file.read_text(encoding="utf-8").split("\n")[line - 1][column - 1] == "P"


def test_a_map_with_no_road_opens_as_scenery_and_says_so(player, open_city, tmp_path):
    (tmp_path / "tree.map").write_text("t")
    open_city(tmp_path / "tree.map")
    for symbol in (key.B, key.C, key.E, key.K):
        player.press(symbol)
        player.click(500, 200)
        player.frames()
    assert player.sees("only scenery")


@pytest.mark.parametrize("size", [(960, 600), (1920, 1080), (700, 1000)])
def test_every_button_is_whole_and_clear_of_the_others_at_any_size(player, open_city, size):
    player.resize(*size)
    screen = open_city(police=9)
    player.click(*point_on(screen, 1))
    player.press(key.B)
    player.draw()
    canvas = player.window.surface
    buttons = [spot for spot in canvas.hotspots.all if spot.action or spot.grab]
    assert {"Minimap", "Police 3", "Pause", "Menu", "Follow car"} <= {b.name for b in buttons}
    for button in buttons:
        assert button.rect.overlap(canvas.rect) == pytest.approx(button.rect)
    for one, other in itertools.combinations(buttons, 2):
        shared = one.rect.overlap(other.rect)
        assert shared.w * shared.h == 0, (one.name, other.name)


def test_on_hidpi_clicks_land_where_things_are_drawn(player, screen, monkeypatch):
    player.resize(1920, 1200)
    monkeypatch.setattr(player.window, "get_size", lambda: (960, 600))
    player.frames()
    small = screen.play.hud.side_panel.minimap.camera
    x, y = small.to_screen(*screen.state.place_of(world_of(screen).car(3)))
    assert player.screenshot().getpixel((2 * x, 2 * y)) == theme.POLICE[:3]
    x, y = point_of(screen, (13, 6))
    for event in ("on_mouse_press", "on_mouse_release"):
        player.send(event, x, 599 - y, 1, 0)
    assert list(targets(screen).values()) == [((13, 6),)]


@pytest.mark.parametrize("symbol", [key.F1, key.H])
def test_help_holds_the_city_still_and_closes_again(player, screen, symbol):
    player.press(symbol)
    steps = world_of(screen).steps
    player.wait(1)
    assert player.sees("Queue a waypoint")
    assert world_of(screen).steps == steps
    player.press(key.ESCAPE)
    assert player.window.top is screen


def test_the_controls_page_matches_the_help_screen(player, screen):
    page = CONTROLS_PAGE.read_text(encoding="utf-8").split("## Controls")[1].split("\n## ")[0]
    rows = [(name.strip("`"), does) for name, does in re.findall(r"\| (.+?) \| (.+?) \|", page)]
    rows = [row for row in rows if row[1] != "Does"]
    player.press(key.F1)
    assert rows == [control[:2] for control in player.window.top.listed]
    assert set(itertools.chain(*rows)) <= set(player.texts())
    building = CONTROLS_PAGE.with_name("building.md").read_text(encoding="utf-8")
    rows += (
        (name.strip("`"), does) for name, does in re.findall(r"\| (.+?) \| (.+?) \|", building)
    )
    assert {control[:2] for control in keys.BUILDING_CONTROLS} <= set(rows)


def test_the_menu_opens_over_the_living_city(player, screen):
    player.press(key.ESCAPE)
    steps, before = world_of(screen).steps, screen.camera.visible_m
    player.hold(key.D, 1)
    assert world_of(screen).steps > steps
    assert screen.camera.visible_m == before
    assert {bundled.title for bundled in bundled_maps()} <= set(player.texts())
    player.click_on("Resume")
    assert player.window.top is screen


def test_the_menu_changes_map_and_game_by_mouse_and_keys(player, screen):
    player.click_on("Menu")
    player.click_on("Classic")
    assert [shown.city.name for shown in player.window.screens] == ["Classic"]
    player.press(key.ESCAPE)
    player.draw()
    for symbol in (key.DOWN, key.DOWN, key.DOWN, key.ENTER):
        player.press(symbol)
    player.click_on("Normal")
    shift = player.window.top
    assert isinstance(shift, CityScreen)
    assert game_of(shift).shift is not None
    assert shift.city.name == "Classic"
    player.press(key.ESCAPE)
    player.wait(1)
    assert world_of(shift).steps == 0, "a shift's clock stops for the menu"


def test_the_siren_sounds_only_while_a_car_responds_and_m_mutes(player, screen):
    assert player.window.siren_loudness == 0
    player.click(*point_of(screen, (13, 6)))
    screen.camera.look_at(*center_of((5, 6)))
    player.wait(1)
    assert player.window.siren_loudness > 0.3
    player.press(key.SPACE)
    player.frames()
    assert player.window.siren_loudness == 0
    player.press(key.M)
    assert player.window.sounds.muted
    assert player.sees("Muted")
    for name in ("Menu", "Unmute", "Resume"):
        player.click_on(name)
    assert not player.window.sounds.muted


def test_screenshots_never_overwrite_each_other(player, screen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = player.screenshot()
    player.press(key.F12)
    player.press(key.F12)
    saved = sorted(tmp_path.glob("*.png"))
    assert len(saved) == 2
    with Image.open(saved[1]) as picture:
        assert picture.tobytes() == shown.tobytes()


def test_fullscreen_fills_the_display_and_comes_back(player, screen):
    window, place = player.window, (screen.camera.x, screen.camera.y)
    player.press(key.F11)
    player.settle()
    player.wait(1)
    assert (screen.camera.x, screen.camera.y) == place
    assert window.get_framebuffer_size() == (window.screen.width, window.screen.height)
    assert player.screenshot().getpixel((window.screen.width - 3, 300)) == theme.PANEL[:3]
    player.press(key.F11)
    player.settle()
    assert window.get_size() == (1280, 720)


@pytest.mark.parametrize("clicks", [["Free play"], ["Dispatch", "Normal"]])
def test_a_game_from_the_menu_keeps_the_traffic_asked_for_in_this_city(player, open_city, clicks):
    open_city(cars=7, police=5, reckless=0.5)
    player.click_on("Menu")
    for name in clicks:
        player.click_on(name)
    world = world_of(player.window.top)
    assert (world.civilians_wanted, world.police_count, world.reckless) == (7, 5, 0.5)


def test_a_shift_from_the_menu_has_police_even_if_free_play_had_none(player, open_city):
    open_city(police=0)
    player.click_on("Menu")
    player.click_on("Dispatch")
    player.click_on("Easy")
    assert world_of(player.window.top).police_count == 3


def test_a_map_in_mph_shows_mph(player, open_city, town_file):
    town_file.write_text(TOWN.replace("cars: 12", "speed limit: 30 mph\ncars: 12"), "utf-8")
    open_city()
    player.wait(4)
    player.press(key.F5)
    player.reset()
    player.window.quick_load()
    player.catch_up()
    screen = player.window.top
    car = a_civilian(screen)
    player.click(*point_on(screen, car))
    assert player.sees(f" {abs(world_of(screen).car(car)['speed']) / 0.44704:.0f} mph")
    assert "mph" in player.texts() and not player.sees("km/h")


@pytest.mark.parametrize("zoom", [1, 2, 4])
def test_police_badges_hide_no_passing_car_and_take_no_click_from_one(
    player, open_city, monkeypatch, zoom
):
    screen, passed = open_city(cars=40, police=6), 0
    screen.camera.zoom = zoom
    for _ in range(12):
        player.wait(1.5, dt_s=0.25)
        state = screen.state
        for unit in state.roster.living:
            x_m, y_m = state.place_of(unit.car)
            near = state.frame.cars_within(x_m - 5, y_m - 5, x_m + 5, y_m + 5)
            for car in near[near["model"] != POLICE_MODEL][:1]:
                screen.camera.look_at(x_m, y_m)
                point, passed = state.on_screen(car), passed + 1
                with monkeypatch.context() as patch:
                    patch.setattr(markers, "_MOST_BADGES", 0)
                    bare = player.screenshot().getpixel(point)
                assert player.screenshot().getpixel(point) == bare
                player.click(*point)
                assert screen.play.choices.inspected == car["id"]
                player.press(key.Q)
                player.leave()
    assert passed >= 3


def test_a_click_on_a_badge_selects_its_car(player, open_city):
    screen = open_city(cars=0)
    point_on(screen, 2)
    player.click(*screen.state.badge_place(world_of(screen).car(2)))
    assert screen.play.choices.selected == (2,)


def test_the_edge_of_the_map_fades_into_its_surroundings(player, screen):
    screen.camera.zoom = 0.4
    screen.camera.look_at(*center_of((15, 10)))
    city, picture = screen.camera.city_rect, np.asarray(player.screenshot()).astype(float)
    top, edge = round(city.y), round(city.x)
    greens = picture[top + 20 : top + 200, : edge + 16, 1].mean(axis=0)
    by_tile = greens[len(greens) % 16 :].reshape(-1, 16).mean(axis=1)
    assert by_tile[-2] > 0.8 * by_tile[-1] and by_tile[0] < 0.5 * by_tile[-1]
    assert np.diff(by_tile).max() < 0.25 * by_tile[-1]
    assert by_tile[0] > 1.5 * theme.BACKDROP[1], "land, and not black"


def test_the_first_hint_goes_away_by_itself(player, screen):
    player.wait(8, dt_s=0.25)
    assert player.sees("Click a road")
    player.wait(5, dt_s=0.25)
    assert not player.sees("Click a road")
