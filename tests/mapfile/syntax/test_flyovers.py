"""Which road of a flyover is on top."""

import pytest

from roadsim.city.grid import ACROSS, UPRIGHT
from roadsim.mapfile.edit.edits import with_setting, with_typed
from roadsim.mapfile.edit.respell import Spelling, respelled
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from roadsim.runtime.map_edits import edited, order_between

GRID = """
.|||.|.|.
-xxx-x-+-
.|||.|.|.
"""
OVER = "junction 2,1: Over  east-west ; a note" + GRID
MARKED = "junction F: over east-west" + GRID.replace("xxx", "xFx")


def tops(city):
    return "".join({0: ".", ACROSS: "-", UPRIGHT: "|"}[arms] for arms in city.upper_arms[1])


def test_north_south_is_on_top_unless_a_line_says_otherwise():
    usual = parse_city(GRID)
    assert tops(usual) == ".|||.|..."
    assert parse_city("junction 2,1: over north-south" + GRID).has_roads_of(usual)
    assert not parse_city(OVER).has_roads_of(usual)


@pytest.mark.parametrize("text", [OVER, MARKED, "junction 1,1: over west-east\n" + OVER])
def test_one_line_sets_the_tiles_that_touch_however_the_map_is_written(text):
    city = parse_city(text)
    for again in (text, city_text(city), respelled(parse_map(text), Spelling.BOX).decode()):
        assert tops(parse_city(again)) == ".---.|..."


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("junction 7,1: over east-west", "is a junction. Point at a flyover"),
        ("junction 4,1: over east-west", "is a street. Point at a flyover"),
        ("junction 5,1: over", "takes over east-west or over north-south"),
        ("junction 5,1: lights", 'is a flyover, whose roads do not meet. It takes "over'),
        ("junction 1,1: over east-west\njunction 3,1: over north-south", "the other way up"),
    ],
)
def test_a_mistake_is_told_once(lines, words):
    with pytest.raises(MapError) as raised:
        parse_city(lines + GRID)
    (error,) = (each for each in raised.value.problems if each.severity == "error")
    assert words in error.message


@pytest.mark.parametrize("text", [OVER, MARKED])
def test_edits_keep_the_way_up_and_are_told_to_a_recording(text):
    city = parse_city(text)
    for new, expected in (
        (with_typed(city, ((2, 1), "+")), ".-.-.|..."),
        (with_typed(city, ((1, 1), "+++")), ".....|..."),
        (with_typed(city, ((0, 0), "t")), ".---.|..."),
        (with_setting(city, "junction 3,1: over north-south"), ".|||.|..."),
        (with_setting(city, "junction 3,1:"), ".|||.|..."),
        (with_setting(city, "junction 5,1: over east-west"), ".---.-..."),
    ):
        assert tops(new) == tops(edited(city, order_between(city, new))) == expected


def test_slashes_among_four_flyovers_lead_from_one_to_the_next():
    rows = ["....|...", "..|/x-..", ".-x/\\\\..", "..\\\\/x-.", "..-x/|..", "...|...."]
    city = parse_city("\n".join(rows))
    assert city.arms[2:4, 3:5].tolist() == [[0b1100, 0b1001], [0b0110, 0b0011]]
