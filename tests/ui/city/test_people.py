"""People, buses and bus stops, as a player meets them."""

import numpy as np
import pytest
from arcade import key

from roadsim.art.sprites.buses import shelter_places
from roadsim.sim.walks import Doing, Holdup
from roadsim.ui.city.state.commands import Seek
from tests.ui.city.test_trips import marked_pixels
from tests.ui.city.town import in_view, targets

TOWN = """\
name: Walkerton
police: 1
cars: 0
walks 2,1 to 37,3: 400 an hour
street 9,2: Long Road
crossing 1,2: zebra
bus 7: 4,2 20,2 35,2 every 45 s

........................................
..1.....................................
+--------------------------------------+
|11P11111111111111111111111111111111111|
+--------------------------------------+
"""


@pytest.fixture
def screen(player, open_city, town_file):
    town_file.write_text(TOWN, encoding="utf-8")
    screen = open_city()
    player.press(key.BRACKETRIGHT)
    player.press(key.BRACKETRIGHT)
    screen.camera.zoom = 2
    return screen


def somebody(player, screen, **fields):
    def found():
        people = screen.state.frame.people
        return people[np.all([people[name] == value for name, value in fields.items()], axis=0)]

    player.wait_until(lambda: len(found()), 90, dt_s=0.25)
    return found()[0]


def click(player, screen, x_m, y_m):
    player.click(*in_view(screen, x_m, y_m))
    player.leave()
    player.frames(2, dt_s=0)


def test_a_person_tells_why_they_wait_and_is_followed_by_bus_to_the_door(player, screen):
    person = somebody(player, screen, doing=Doing.QUEUING, holdup=Holdup.BUS)
    click(player, screen, person.x, person.y - 0.4)
    assert player.sees(f"Person {person.id}") and player.sees("Waiting for bus 7")
    assert player.sees("House, Long Road") and player.sees("on foot") and not targets(screen)
    player.press(key.F)
    player.wait_until(lambda: screen.state.frame.person(person.id) is None, 60, dt_s=0.25)
    player.wait_until(lambda: screen.camera.x > person.x + 60, 60, dt_s=0.25)
    assert player.sees("Riding bus 7")
    player.wait_until(lambda: screen.play.choices.person is None, 200, dt_s=0.25)
    assert (
        player.sees(f"Person {person.id} arrived after") and screen.play.navigator.following is None
    )


def test_only_a_close_click_from_close_up_is_kept_from_the_police(player, screen):
    person = somebody(player, screen, doing=Doing.CROSSING)
    click(player, screen, person.x, person.y - 0.4)
    assert player.sees("Crossing the road") and marked_pixels(player, screen) > 30
    assert not targets(screen)
    screen.camera.zoom = 1
    click(player, screen, person.x, person.y - 0.4)
    assert targets(screen)
    player.press(key.X)
    screen.camera.zoom = 2
    click(player, screen, person.x + 1.5, person.y)
    assert targets(screen)


def test_a_stop_tells_its_queue_and_leads_to_its_next_bus(player, screen):
    person = somebody(player, screen, doing=Doing.QUEUING, holdup=Holdup.BUS)
    at = shelter_places(screen.city, screen.state.frame.stops)[person.stop + 1]
    click(player, screen, at.real, at.imag)
    assert player.sees("Bus stop") and player.sees("To Long Road") and player.sees("0 waiting")
    player.wait_until(lambda: screen.state.frame.cars["riders"].any(), 60, dt_s=0.25)
    player.click_on("Line 7")
    player.frames(2, dt_s=0)
    assert player.sees("Bus 7") and player.sees("of 70 aboard") and player.sees("Every 45 s")
    bus = screen.state.frame.car(screen.play.choices.inspected)
    player.click_on("Close")
    click(player, screen, bus.x - 4 * np.cos(bus.heading), bus.y)
    assert screen.play.choices.inspected == bus.id


def test_cards_outlast_rewinding_and_an_edit_that_takes_their_line_away(player, screen, town_file):
    person = somebody(player, screen, doing=Doing.QUEUING, holdup=Holdup.BUS)
    click(player, screen, person.x, person.y - 0.4)
    player.press(key.R)
    screen.do(Seek(screen.state.frame.steps - 100))
    player.frames(3, dt_s=0)
    assert player.sees(f"Person {person.id}") and not player.sees("Waiting for bus")
    player.press(key.R)
    player.frames(3, dt_s=0)
    player.click_on("Bus stop")
    assert player.sees("waiting") and player.sees("To Long Road")
    town_file.write_text(TOWN.replace("bus 7", "; bus 7"), encoding="utf-8")
    player.wait_until(lambda: not screen.city.settings.buses, 5)
    assert not player.sees("Bus stop") and len(screen.state.frame.people)
