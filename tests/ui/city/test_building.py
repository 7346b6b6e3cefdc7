"""Build mode, by real mouse events."""

import pytest
from arcade import MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT, key

from roadsim.city.grid import ACROSS, EAST, ISLAND, SHOPS, TREES, UPRIGHT, WATER, Form
from roadsim.city.settings import JunctionControl
from roadsim.mapfile.building.works import sense_in
from roadsim.mapfile.edit.edits import junction_setting_at, street_setting_at
from roadsim.mapfile.reader import load_city
from roadsim.ui.city import watcher
from roadsim.ui.city.screen import CityScreen
from roadsim.ui.kit.questions import Question
from roadsim.ui.unsaved import offer_lost_work
from tests.ui.city.town import COMMUTER_TOWN, TOWN, drag, middle_of
from tests.ui.player import game_of, world_of

LINK = (9, 11), (9, 18)


@pytest.fixture
def building(player, screen):
    player.click_on("Build")
    screen.camera.fit()
    return screen


def test_more_land_keeps_the_traffic_and_the_view_and_can_be_undone(player, building):
    def seen():
        state = building.state
        return {int(car["id"]): state.on_screen(car) for car in state.frame.cars}

    player.wait(2)
    player.press(key.SPACE)
    player.frames(2)
    text, before = building.city.text, seen()
    player.click_on("More land to the west")
    player.frames(2)
    assert building.city.width == game_of(building).city.width == 40
    assert seen() == {car: pytest.approx(place, abs=1) for car, place in before.items()}
    player.press(key.Z)
    player.frames(2)
    assert building.city.text == text and seen().keys() == before.keys()


def build_the_link(player):
    player.press(key.KEY_1)
    drag(player, *LINK)


def test_a_town_is_built_from_an_empty_map_saved_and_read_back(
    player, screen, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    player.press(key.ESCAPE)
    player.click_on("New map")
    player.frames()
    assert player.sees("Drag a road to begin")
    town = player.window.top
    # A hand that slips by a tile still draws along the grid.
    for start, end in ((12, 4), (34, 5)), ((34, 4), (34, 20)), ((34, 20), (12, 20)):
        drag(player, start, end)
    drag(player, (12, 20), (12, 4))
    drag(player, (22, 4), (22, 20))
    drag(player, (12, 12), (34, 12), key.MOD_SHIFT)
    for tool, start, end in (
        ("One-way", (28, 12), (28, 4)),
        ("Avenue", (17, 12), (17, 20)),
        ("Road", (26, 20), (31, 12)),
        ("Roundabout", (22, 4), (22, 4)),
        ("Paint", (13, 5), (19, 5)),
        ("Trees", (13, 8), (20, 10)),
        ("Water", (36, 2), (38, 22)),
        ("Bulldoze", (14, 9), (15, 9)),
    ):
        player.click_on(tool)
        drag(player, start, end)
    player.click_on("Paint")
    player.click_on("Shops")
    drag(player, (23, 21), (33, 21))
    player.wait_until(lambda: town.state.frame.trips and town.state.frame.trips.arrived, 120, 0.25)
    player.click_on("Save")

    built, read = game_of(town).city, load_city(tmp_path / "my-town.map")
    assert (
        read.has_grid_of(built) and read.has_grid_of(town.city) and read.settings == built.settings
    )
    assert read.upper_arms[12, 22] == ACROSS and (read.forms == Form.DIAGONAL).any()
    assert sense_in(read, ((28, 8), 3)) == sense_in(read, ((17, 16), 1)) == 1
    places = [(22, 4), (13, 8), (14, 9), (37, 5), (30, 21)]
    assert [read.tiles[y, x] for x, y in places] == [ISLAND, TREES, 0, WATER, SHOPS]


def test_a_preview_shows_the_result_or_the_reason_and_esc_cancels_it(player, building):
    player.press(key.KEY_1)
    place = [round(each) for each in middle_of(building, (9, 15))]
    grass = player.screenshot().getpixel((place[0] + 5, place[1]))
    start, end = (player.in_window(*middle_of(building, tile)) for tile in LINK)
    player.send("on_mouse_press", *start, MOUSE_BUTTON_LEFT, 0)
    player.send("on_mouse_drag", *end, 0, 0, MOUSE_BUTTON_LEFT, 0)
    red, green, _ = player.screenshot().getpixel((place[0] + 5, place[1]))
    assert grass[1] - grass[0] > 25 > green - red
    player.press(key.ESCAPE)
    player.send("on_mouse_release", *end, MOUSE_BUTTON_LEFT, 0)
    assert not game_of(building).city.is_road((9, 15))
    player.press(key.KEY_4)
    player.move(*middle_of(building, (0, 6)))
    player.frames()
    assert player.sees("would run off the map")
    player.click(*middle_of(building, (10, 6)), MOUSE_BUTTON_RIGHT)
    player.frames()
    assert player.sees("Change this street")


def test_a_click_that_is_quicker_than_its_preview_lays_one_scenery(player, building, monkeypatch):
    player.press(key.KEY_6)
    laid, lay = [], watcher.lay_scenery
    monkeypatch.setattr(watcher, "lay_scenery", lambda *given: laid.append(1) or lay(*given))
    point, player.waits = player.in_window(*middle_of(building, (5, 3))), False
    player.send("on_mouse_press", *point, MOUSE_BUTTON_LEFT, 0)
    player.send("on_update", 0)
    player.send("on_mouse_release", *point, MOUSE_BUTTON_LEFT, 0)
    player.waits = True
    player.wait_until(lambda: building.city.tiles[3, 5] == TREES)
    assert len(laid) == 1


def test_cars_elsewhere_carry_on_and_undo_and_redo_work(player, building):
    player.press(key.SPACE)
    before = {car["id"]: (car["x"], car["y"]) for car in world_of(building).cars}
    build_the_link(player)
    after = {car["id"]: (car["x"], car["y"]) for car in world_of(building).cars}
    assert building.city.is_road((9, 15)) and len(before.items() & after.items()) >= len(before) - 2
    player.press(key.Z, key.MOD_CTRL)
    player.frames(2)
    assert building.city.text == TOWN and not building.has_unsaved_map
    player.click_on("Redo")
    player.frames(2)
    assert building.city.is_road((9, 15))


def test_a_junctions_card_sets_its_control_and_its_greens(player, building):
    player.click(*middle_of(building, (17, 6)))
    player.click_on("All stop")
    assert junction_setting_at(game_of(building).city, (17, 6)).control is JunctionControl.STOP
    for name in ("Lights", "Fixed times", "Green plus", "Offset plus"):
        player.click_on(name)
    assert "junction 17,6: lights 22 s 20 s offset 2 s\n" in game_of(building).city.text


def test_a_flyovers_card_swaps_the_road_on_top(player, building):
    player.press(key.KEY_1)
    drag(player, (17, 4), (17, 8), key.MOD_SHIFT)
    player.press(key.Q)
    player.click(*middle_of(building, (17, 6)))
    for name, arms in (("East–west", ACROSS), ("North–south", UPRIGHT)):
        player.click_on(name)
        player.frames(2)
        assert building.city.upper_arms[6, 17] == arms


def test_pointing_at_a_cards_button_says_if_it_would_be_refused(player, open_city, town_file):
    town_file.write_text("+-+-+\n|.|.|\n+-+-+\n", encoding="utf-8")
    screen = open_city()
    player.press(key.G)
    player.click(*middle_of(screen, (2, 0)))
    below_all_stop = player.find("All stop").moved(0, 30)
    player.move(*below_all_stop.center)
    player.frames(2)
    assert player.sees("would run off the map")


def test_a_streets_card_names_limits_turns_and_closes_it(player, building):
    player.click(*middle_of(building, (13, 6)))
    player.click_on("Name…")
    player.type("Wall; Gate")
    player.press(key.ENTER)
    for name in ("Speed limit minus", "Close it", "One way"):
        player.click_on(name)
    sense = sense_in(game_of(building).city, ((13, 6), EAST))
    player.click_on("Turn round")
    city = game_of(building).city
    street = street_setting_at(city, (13, 6))
    assert (street.name, round(street.limit_mps * 3.6), street.closed) == ("Wall; Gate", 40, True)
    assert sense_in(city, ((13, 6), EAST)) == -sense != 0


def test_its_own_save_keeps_the_undo_history_and_an_editors_is_still_followed(
    player, building, town_file
):
    build_the_link(player)
    player.press(key.S, key.MOD_CTRL)
    player.wait(1)
    assert not player.sees("Reloaded") and building.state.game_view.draft.can_undo
    town_file.write_text(TOWN.replace("Testville", "Elsewhere"), encoding="utf-8")
    player.wait_until(lambda: building.city.name == "Elsewhere")
    build_the_link(player)
    town_file.write_text(TOWN, encoding="utf-8")
    player.wait(1)
    assert player.sees("you have unsaved work") and building.city.is_road((9, 15))
    player.click_on("Save")
    assert player.sees("town-2.map") and town_file.read_text(encoding="utf-8") == TOWN
    assert not player.sees("Not reloaded")


@pytest.mark.parametrize("way", ["Quit", "Free play", "New map", "on_close"])
def test_leaving_with_unsaved_work_asks_first(player, building, town_file, way):
    build_the_link(player)
    player.press(key.ESCAPE)
    player.send(way) if way == "on_close" else player.click_on(way)
    assert isinstance(player.window.top, Question)
    player.click_on("Cancel")
    assert building.has_unsaved_map and town_file.read_text(encoding="utf-8") == TOWN


@pytest.mark.parametrize("answer", ["Save", "Don't save"])
def test_either_answer_leaves_and_no_work_is_offered_later(player, building, town_file, answer):
    build_the_link(player)
    player.press(key.ESCAPE)
    player.click_on("Free play")
    player.click_on(answer)
    offer_lost_work(player.window)
    player.frames()
    top = player.window.top
    assert isinstance(top, CityScreen) and top is not building
    assert top.city.is_road((9, 15)) == load_city(town_file).is_road((9, 15)) == (answer == "Save")


def test_work_that_was_cut_off_is_offered_at_the_next_start(player, building, town_file):
    build_the_link(player)
    player.reset()
    player.open(town_file)
    player.click_on("Bring back")
    player.frames()
    player.click_on("Save")
    assert load_city(town_file).is_road((9, 15))


def test_a_copy_is_edited_and_the_original_stays(player, screen, town_file, monkeypatch):
    monkeypatch.chdir(town_file.parent)
    player.press(key.ESCAPE)
    player.click_on("Edit a copy")
    player.window.top.camera.fit()
    build_the_link(player)
    player.click_on("Save")
    assert load_city("my-testville.map").is_road((9, 15))
    assert town_file.read_text(encoding="utf-8") == TOWN


def test_a_shift_has_no_build_mode(player, open_city):
    screen = open_city(mode="dispatch")
    player.press(key.G)
    assert player.sees("fixed during a shift") and screen.play.choices.tool is None


def test_the_graph_the_overlay_and_the_comparison_show_what_an_edit_did(
    player, open_city, town_file
):
    town_file.write_text(COMMUTER_TOWN, encoding="utf-8")
    screen = open_city()
    for symbol in (key.G, key.BRACKETRIGHT, key.BRACKETRIGHT, key.BRACKETRIGHT, key.C):
        player.press(symbol)
    player.wait(8, dt_s=0.125)
    player.click_on("Flow")
    busy, quiet = (
        sum(player.screenshot().getpixel(tuple(map(round, middle_of(screen, tile)))))
        for tile in ((13, 4), (6, 6))
    )
    assert player.sees("Flow over the last 1:0") and busy > quiet + 100
    assert all(map(player.sees, ("Trip time", "Arrivals a minute", "Cars on the road")))
    player.click(*middle_of(screen, (9, 4)))
    for name in ("Fixed times", "Stage 2", *["Green plus"] * 3):
        player.click_on(name)
    assert list(screen.play.hud.history.edits_s)[-1] == pytest.approx(64, abs=1)
    player.click_on("Close")
    player.click_on("Compare")
    assert player.sees("Slower Drivers: ")
    player.click_on("Time lost")
    assert any("Street at " in text for text in player.texts())


def test_a_roundabout_that_is_placed_is_not_then_refused(player, building):
    player.press(key.KEY_4)
    drag(player, (9, 6), (9, 6))
    player.frames(2)
    assert building.city.tiles[6, 9] == ISLAND
    assert not building.play.workshop.refusal and player.sees("Change this roundabout")
