"""Trips and the day clock, as a player meets them."""

import numpy as np
import pytest
from arcade import MOUSE_BUTTON_RIGHT, key

from roadsim.art.color.daylight import Daylight
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import Activity
from roadsim.ui.kit import theme
from tests.ui.city.town import COMMUTER_TOWN, point_of, point_on, targets
from tests.ui.player import world_of

MILL_LANE = (5, 4)


@pytest.fixture
def screen(open_city, town_file):
    town_file.write_text(COMMUTER_TOWN, encoding="utf-8")
    return open_city()


def a_commuter(player, screen):
    """Its id and its trip, once one has set out from a building."""

    def found():
        world = world_of(screen)
        cars = world.cars[(world.cars["trip"] > 0) & (world.cars["activity"] == Activity.DRIVING)]
        trips = ((car.id, world.progress(car.id).trip) for car in cars)
        return next(((id, trip) for id, trip in trips if trip.from_x), None)

    player.wait_until(found, 60, dt_s=0.25)
    return found()


def marked_pixels(player, screen):
    view = screen.camera.viewport
    picture = np.asarray(player.screenshot().crop((280, 0, view.right, view.bottom)))
    return int((picture[..., :3] == theme.GOOD[:3]).all(axis=-1).sum())


def test_a_clicked_car_shows_its_trip_and_may_be_followed_to_its_end(player, screen):
    car, _ = a_commuter(player, screen)
    player.click(*point_on(screen, car))
    player.leave()
    player.frames(2)
    assert {"From", "To"} < set(player.texts())
    assert player.sees("House, ") and player.sees("Delay 0:") and player.sees(" m to go")
    assert marked_pixels(player, screen) > 100
    player.press(key.F)
    player.wait_until(lambda: screen.play.choices.inspected is None, 120, dt_s=0.25)
    assert player.sees(f"Car {car} arrived after")
    assert screen.play.navigator.following is None and not player.sees("Delay")


def test_a_chase_ends_well_whether_or_not_its_car_gets_home_first(player, screen):
    car, _ = a_commuter(player, screen)
    player.click(*point_on(screen, car), MOUSE_BUTTON_RIGHT)
    assert world_of(screen).duty(1).suspect == car
    player.press(key.B)
    player.wait_until(lambda: world_of(screen).duty(1).free, 120, dt_s=0.25)


def test_a_clicked_building_lists_its_trips_and_sends_no_one(player, screen):
    _, trip = a_commuter(player, screen)
    player.click(*point_of(screen, (trip.from_x, trip.from_y)))
    player.frames(2)
    assert not targets(screen) and player.sees("To ")
    assert trip.outcome == Outcome.UNDER_WAY
    player.click_on(f"Trip {trip.id}")
    assert screen.play.choices.inspected == trip.car


def test_a_clicked_road_gets_a_police_car_and_shows_its_flow_only_when_inspected(player, screen):
    player.wait(40, dt_s=0.25)
    player.click(*point_of(screen, (13, 1)))
    player.frames(2)
    assert not player.sees("cars an hour")
    player.click_on("Inspect")
    player.click(*point_of(screen, MILL_LANE))
    player.frames(2)
    assert targets(screen) == {1: ((13, 1),)}
    assert player.sees("{Mill} 100% Lane") and player.sees("cars an hour")
    assert screen.state.place.use.cars_an_hour > 100
    player.click_on("Close")
    player.frames(2)
    assert not player.sees("cars an hour")


def test_looking_sends_no_car_and_an_order_opens_no_card(player, screen):
    player.move(*point_of(screen, MILL_LANE))
    player.press(key.V)
    player.frames(2)
    assert player.sees("cars an hour") and not targets(screen)
    player.press(key.KEY_1)
    player.click(*point_of(screen, (13, 3)))
    player.frames(2)
    assert targets(screen) and screen.play.choices.place is None


def test_more_and_less_traffic_change_the_demand(player, screen):
    assert player.sees("under way") and player.sees("mean trip")
    player.press(key.K)
    assert player.sees("Demand: 125% of the usual trips")
    for _ in range(7):
        player.press(key.J)
    assert player.sees("Demand: 0%")
    due = world_of(screen).trip_counts.due
    player.wait(15, dt_s=0.25)
    assert world_of(screen).trip_counts.due == due


def test_the_light_follows_the_clock_until_the_player_holds_it(player, screen):
    assert player.sees("18:00") and screen.view.daylight is Daylight.DAY
    player.wait(16, dt_s=0.25)
    assert player.sees("18:32") and screen.view.daylight is Daylight.DUSK
    for held in (Daylight.NIGHT, Daylight.DAY, Daylight.DUSK):
        player.press(key.L)
        player.frames(2)
        assert screen.view.daylight is held and player.sees(f"The light stays at {held.value}")
    player.press(key.L)
    assert player.sees("The light follows the clock") and screen.play.choices.light is None


def test_a_gateways_card_gives_its_rate(player, open_city, town_file):
    town_file.write_text("gateway 2,1: 400\n111111111\n..-----..\n222222222", encoding="utf-8")
    screen = open_city()
    player.press(key.SPACE)
    player.move(*point_of(screen, (2, 1)))
    player.press(key.V)
    player.wait_until(lambda: player.sees("Gateway for 400 an hour each way"))
