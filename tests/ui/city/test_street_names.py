import pytest
from arcade import key

from roadsim.city.grid import center_of
from roadsim.games.dispatch.calls import Booking, CallKind
from roadsim.sim.vehicles import POLICE_MODEL
from roadsim.ui.city.state.commands import Fire, Inspect
from tests.games.towns import new_shift
from tests.ui.city.town import TOWN, point_of
from tests.ui.player import world_of

NAMES = "street 4,6: Mill Lane\nstreet 9,3: High Street\nstreet 9,18: The Long Way Round\n"


@pytest.fixture
def screen(open_city, town_file):
    town_file.write_text(NAMES + TOWN, encoding="utf-8")
    return open_city()


def look_at(screen, tile, zoom):
    screen.camera.zoom = zoom
    screen.camera.look_at(*center_of(tile))


def test_names_are_written_on_the_streets_only_when_zoomed_in(player, screen):
    look_at(screen, (13, 8), zoom=2)
    assert [player.texts().count(name) for name in ("Mill Lane", "High Street")] == [1, 2]
    assert not player.sees("The Long Way Round")
    look_at(screen, (7, 5), zoom=0.6)
    assert not player.sees("Mill Lane")


@pytest.mark.parametrize("stops", ["5,6 20,6", "20,6 5,6"])
def test_a_name_keeps_clear_of_a_shelter_on_either_side(
    player, open_city, town_file, monkeypatch, stops
):
    town_file.write_text(
        f"bus 1: {stops} every 5 min\npolice: 0\n{NAMES}" + TOWN.replace("police: 3", ""),
        encoding="utf-8",
    )
    screen, plates = open_city(), {}
    look_at(screen, (5, 6), zoom=2)
    monkeypatch.setattr(
        player.window.surface, "name_plate", lambda name, *at: plates.update({name: at})
    )
    player.draw()
    _, name_y_m = screen.camera.to_world(*plates["Mill Lane"][:2])
    stop = min(screen.state.frame.stops, key=lambda each: each["x"])
    assert abs(name_y_m - stop["y"]) > 10


def test_the_pointer_and_the_police_name_the_streets_that_meet(player, screen):
    player.click(*point_of(screen, (9, 6)))
    player.wait(0.2)
    assert player.sees("Mill Lane & High Street  ·  Tile 9,6  ·  line 16, column 10")
    assert player.sees("To Mill Lane & High Street")


def test_the_inspector_and_the_feed_say_where_a_car_is(player, screen):
    look_at(screen, (7, 5), zoom=0.6)
    cars = world_of(screen).cars
    car = int(cars["id"][(cars["model"] != POLICE_MODEL) & (cars["y"] > 13 * 12)][0])
    screen.do(Inspect(car))
    assert player.sees("The Long Way Round")
    screen.do(Fire(car, False))
    screen.do(Inspect(None))
    player.catch_up()
    player.wait(0.2)
    assert player.sees("nuked The Long Way Round")


def test_a_save_shows_new_names_and_arrows(player, screen, town_file):
    look_at(screen, (7, 5), zoom=2)
    edited = NAMES.replace("Mill", "Kiln") + TOWN.replace("╠═══════╬", "╠═══>═══╬")
    town_file.write_text(edited, encoding="utf-8")
    player.wait(0.6)
    assert player.sees("Kiln Lane")
    assert world_of(screen).city.rows[6][5] == ">"


def test_loading_a_save_brings_back_its_own_streets(player, screen, town_file):
    player.press(key.F5)
    town_file.write_text(NAMES + TOWN.replace("╠═══════╬", "╠═══>═══╬"), encoding="utf-8")
    player.wait(0.6)
    player.press(key.F9)
    player.wait(0.6)
    assert player.window.top.city.rows[6][5] == "═"


def test_a_call_gives_its_street(player):
    game = new_shift(NAMES + TOWN)
    game.shift.state.bookings = [Booking(0, CallKind.BREAK_IN, (4, 6), False)]
    look_at(player.watch(game), (7, 5), zoom=0.6)
    player.wait(0.3)
    assert player.texts().count("Mill Lane") == 2  # in its row and in the feed
