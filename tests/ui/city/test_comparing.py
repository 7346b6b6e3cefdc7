"""The card that compares the city with its saved map."""

import numpy as np
from arcade import key

from roadsim.experiments.comparison import UNCLEAR
from roadsim.experiments.verdicts import against_saved
from roadsim.games.setup import Setup
from roadsim.mapfile.building.regulations import SpeedLimit
from roadsim.mapfile.reader import parse_city
from roadsim.sim.frame import Frame
from roadsim.ui.city.state.commands import Build
from roadsim.ui.kit import theme
from tests.experiments.test_compare import BEFORE, SETTINGS
from tests.experiments.test_walks import BUSY_STREET
from tests.ui.city.town import drag, middle_of

TWO_STREETS = f"""\
trips 0,1 to 39,1: 200 an hour
trips 0,5 to 39,5: 900 an hour
walks 2,0 to 37,0: 100 an hour
walks 19,0 to 21,0: 100 an hour
bus 1: 3,1 36,1 every 1 min
slow: 0

..1{"." * 16}1.2{"." * 15}4..
{"-" * 40}
...
...
...
{"-" * 40}
"""


def test_the_card_gives_people_s_times_beside_drivers(player, open_city, town_file):
    town_file.write_text(BUSY_STREET, encoding="utf-8")
    screen = open_city()
    player.press(key.G)
    player.click_on("Crossing")
    player.click(*middle_of(screen, (10, 1)))
    player.click_on("Compare")
    assert player.sees("Walkers gain, drivers lose Drivers: ")
    assert player.sees("trips Walkers: ") and player.sees(" walks")


def test_those_who_pass_a_change_are_judged_apart_and_so_are_bus_riders(
    player, open_city, town_file
):
    town_file.write_text(TWO_STREETS, encoding="utf-8")
    screen = open_city()
    player.press(key.G)
    screen.do(Build(SpeedLimit((20, 1), None, 20 / 3.6)))
    player.catch_up()
    player.click_on("Compare")
    assert player.sees("Slower for drivers and riders Of those who pass the change")
    assert player.sees("Whole town: ")
    result = screen.play.workshop.comparing._trials.result
    groups, town = result.groups, result.town.comparison
    verdicts = {who: change.verdict for who, change in groups.items()}
    assert verdicts == {"Drivers": "slower", "Walkers": UNCLEAR, "Riders": "slower"}
    assert groups["Drivers"].change_s > 2 * town.change_s > 0
    assert groups["Walkers"].journeys + groups["Riders"].journeys == result.nearby.walks


def test_people_who_were_added_since_the_save_walk_on_both_maps():
    saved, built = (parse_city(lines + BEFORE) for lines in ("", "walks: 700 an hour\n"))
    assert against_saved(saved, Frame(built), Setup()).walks == 700


def test_the_card_and_the_map_show_where_the_cars_went_or_what_could_have_been_missed(
    player, open_city, town_file
):
    town_file.write_text(SETTINGS + BEFORE, encoding="utf-8")
    screen = open_city()
    player.press(key.G)
    player.click_on("Road")
    drag(player, (0, 5), (1, 5))
    player.click_on("Compare")
    assert player.sees("could have been missed") and player.sees("No street has clearly changed")
    drag(player, (3, 0), (6, 0))
    player.click_on("Compare")
    assert player.sees("(new)") and not player.sees("could have been missed")
    x, y = map(round, middle_of(screen, (9, 6)))
    pixels = np.array(player.screenshot().convert("RGB"), int)[y, x - 30 : x + 30]
    assert (abs(pixels - theme.GOOD[:3]).max(axis=1) < 30).sum() > 8  # the old way has fewer cars
