"""The card that compares the city with its saved map, where there are people."""

from arcade import key

from roadsim.experiments.verdicts import against_saved
from roadsim.games.setup import Setup
from roadsim.mapfile.reader import parse_city
from roadsim.sim.frame import Frame
from tests.experiments.test_compare import BEFORE
from tests.experiments.test_walks import BUSY_STREET
from tests.ui.city.town import middle_of


def test_the_card_gives_people_s_times_beside_drivers(player, open_city, town_file):
    town_file.write_text(BUSY_STREET, encoding="utf-8")
    screen = open_city()
    player.press(key.G)
    player.click_on("Crossing")
    player.click(*middle_of(screen, (10, 1)))
    player.click_on("Compare")
    assert player.sees("People gain, drivers lose Mean trip")
    assert player.sees("trips Mean walk") and player.sees(" walks")


def test_people_who_were_added_since_the_save_walk_on_both_maps():
    saved, built = (parse_city(lines + BEFORE) for lines in ("", "walks: 700 an hour\n"))
    assert against_saved(saved, Frame(built), Setup()).walks == 700
