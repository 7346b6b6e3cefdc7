"""Lanes, stages, barriers and zones, by real mouse events."""

import pytest
from arcade import key

from roadsim.city.settings import BarrierKind
from roadsim.games.puzzles.bundled import PUZZLES
from roadsim.mapfile.reader import load_city
from roadsim.ui.city.modes.solving import plan_for
from roadsim.ui.city.state.commands import Tool
from roadsim.ui.window import LEAST_CANVAS
from tests.ui.city.town import drag, middle_of
from tests.ui.player import game_of

CROSSING = """\
police: 0
trips: 600 an hour
street 13,7: High Street

..............................
.+---------------+----------+.
.|1111111...11111|2222...111|.
.|...............|..........|.
.|...............|..........|.
.|...............|..........|.
.|111.....1111111|4444...111|.
.+---------------+----------+.
.|1111.....111111|22222..111|.
.|...............|..........|.
.|...............|..........|.
.|11111.....11111|111....111|.
.+---------------+----------+.
"""
STREET, JUNCTION = (13, 7), (17, 7)


@pytest.fixture
def build(player, open_city, town_file):
    def build(*lines):
        town_file.write_text("\n".join([*lines, CROSSING]), encoding="utf-8")
        player.resize(*LEAST_CANVAS)
        screen = open_city()
        player.press(key.G)
        screen.camera.fit()
        return screen

    return build


def click_on(player, *names):
    for name in names:
        player.click_on(name)
        player.frames(dt_s=0)


def test_lanes_are_changed_in_their_picture_saved_and_undone(player, build, town_file):
    screen = build()
    player.click(*middle_of(screen, STREET))
    player.move(*player.find("West lane 1 left").center)
    player.frames(2)
    assert player.sees("Ban turning left")
    click_on(player, "West lane 1 left", "East add left", "East limit minus", "East lane 2 left")
    assert player.sees("40–50 km/h")
    click_on(player, "East lane 1 right")
    assert player.sees("would cross the next lane's")
    click_on(player, "Save")
    saved = load_city(town_file).text
    assert "lanes 13,7 west: right\nlanes 13,7 east: left | left straight right\n" in saved
    assert "street 13,7 east: 40 km/h\n" in saved
    click_on(player, *["Undo"] * 4)
    assert game_of(screen).city.text == CROSSING
    click_on(player, *["Redo"] * 4)
    assert game_of(screen).city.text == saved


def test_stages_are_added_changed_timed_moved_and_removed(player, build):
    screen = build()
    player.click(*middle_of(screen, JUNCTION))
    click_on(player, "E–W left")
    player.frames(3)
    assert not player.sees("already"), "the click would seem to have failed"
    player.move(*player.find("E–W left").moved(3, 0).center)
    player.frames(3)
    assert player.sees("A stage protects those left turns already")
    click_on(player, "Walk", "Stage 2", "East left", "North straight")
    assert player.sees("Stage 2 of 4") and player.sees("cross or merge")
    click_on(player, "Fixed times", "Green plus", "Stage earlier", "Stage 4", "Stage remove")
    stages = "west + east straight + east right 12 s, east-west left 10 s, north-south 20 s"
    assert f"junction 17,7: lights {stages}\n" in game_of(screen).city.text


def test_the_stage_that_has_green_is_lit_on_the_card_of_play_too(player, build):
    screen = build("junction 17,7: lights east 4, west 4, north-south 4")
    player.press(key.G)
    player.move(*middle_of(screen, JUNCTION))
    player.press(key.V)
    player.wait(15)
    assert screen.state.frame.signals["stage"].tolist() == [2]
    picture, card = player.screenshot(), player.find("Close")
    lamps = [picture.getpixel((x, round(card.y) + 109))[1] > 200 for x in (32, 114, 196)]
    assert lamps == [False, False, True]


def test_the_largest_card_and_the_toolbar_fit_the_smallest_window(player, build):
    screen = build("credit: Someone")
    player.click(*middle_of(screen, JUNCTION))
    click_on(player, "Fixed times", *["Other"] * 7, "Jams")
    assert player.sees("Stage 8 of 8") and player.sees("8 stages at most")
    offset, tab = player.find("Offset plus"), player.find("Flow")
    assert offset.h == 26 and offset.right < tab.x
    assert player.find("Bulldoze").right < player.find("Jams").x < player.find("Done").right <= 960


def test_a_barrier_is_placed_moved_changed_and_removed(player, build):
    screen = build()

    def barriers():
        return [(each.tile, each.kind) for each in game_of(screen).city.settings.barriers]

    click_on(player, "Barrier")
    player.click(*middle_of(screen, JUNCTION))
    assert player.sees("between its junctions") and not barriers()
    for tile in ((10, 7), STREET):
        player.click(*middle_of(screen, tile))
        assert barriers() == [(tile, BarrierKind.BOLLARDS)]
    click_on(player, "Select", "Barrier at 13,7", "Bus gate")
    assert barriers() == [(STREET, BarrierKind.BUS_GATE)]
    click_on(player, "Remove", "Undo", "Bulldoze")
    assert barriers()
    player.click(*middle_of(screen, STREET))
    assert game_of(screen).city.text == CROSSING


def test_a_zone_is_dragged_rules_its_streets_and_is_changed_and_removed(player, build):
    screen = build()
    click_on(player, "Zone", "Speed limit minus")
    drag(player, (15, 9), (12, 5))
    assert "zone 12,5 to 15,9: 20 km/h\n" in game_of(screen).city.text
    drag(player, (15, 5), (22, 4))
    click_on(player, "Select")
    player.click(*middle_of(screen, (25, 7)))
    click_on(player, "Speed limit plus")
    assert player.sees("20 km/h") and player.sees("Its zone sets this street's limit")
    click_on(player, "In a zone…", "Speed limit plus")
    assert "zone 12,4 to 22,9: 30 km/h\n" in game_of(screen).city.text
    click_on(player, "Remove")
    assert game_of(screen).city.text == CROSSING


def test_a_line_that_uses_a_name_is_shown_and_changed_as_a_whole(player, build):
    screen = build('street "High Street": 40 km/h', "zone 12,5 to 15,9: 20 km/h")
    player.click(*middle_of(screen, STREET))
    assert player.sees("40 km/h") and player.sees("Limit: for all of High Street")
    click_on(player, "East limit minus")
    assert player.sees("one limit for both directions")
    click_on(player, "Speed limit plus")
    assert 'street "High Street": 50 km/h\n' in game_of(screen).city.text


def test_a_puzzle_charges_for_stages_and_offers_every_tool(player):
    screen = player.open(plan_for(PUZZLES[0]))
    player.click(*middle_of(screen, (8, 4)))
    click_on(player, "Lights", "E–W left")
    assert player.sees("100 of 120 left")
    player.click(*middle_of(screen, (11, 4)))
    assert player.sees("Two-way") and player.sees("Bus")
    player.press(key.KEY_9)
    assert screen.play.choices.tool is Tool.BARRIER
