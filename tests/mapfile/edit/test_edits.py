import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.settings import JunctionControl
from roadsim.mapfile.edit.edits import street_setting_at, with_closure, with_setting, with_typed
from roadsim.mapfile.reader import parse_city

TEXT = """\
; My town
name: Ashby
street A: Mill Lane, 30 km/h   ; by the school
junction B: stop

  +--A--+-----+
  |11111|22222|
  +-----B-----+
  |11111|22222|
  +-----+-----+
"""
CITY = parse_city(TEXT)


def test_typing_changes_those_characters_and_no_others():
    edited = with_typed(CITY, ((8, 1), "t t"))
    assert edited.text == TEXT.replace("|11111|22222|", "|11111|2t.t2|", 1)
    assert edited.rows[1][8:11] == "tgt" and edited.settings == CITY.settings


def test_a_setting_outlives_a_marker_that_is_typed_over():
    edited = with_typed(CITY, ((2, 0), "->-"))
    assert edited.name_at((1, 0)) == "Mill Lane" and "street 3,0: Mill Lane" in edited.text


def rules_at(city, tile):
    setting = street_setting_at(city, tile)
    return setting.name, setting.limit_mps, setting.closed


LONG = "street A: Mill Lane, 80 km/h, closed\n" + "\n".join(
    ["." * 15] * 2 + ["--A" + "-" * 12] + ["." * 15] * 2
)


@pytest.mark.parametrize(
    "edits",
    [
        [((7, 2), "+"), ((7, 3), "|")],
        [((7, 3), "|"), ((7, 2), "+")],
        [((2, 3), "|")],  # at the marker itself
        [((7, 2), ".")],
        [((7, 2), "o")],
        [((3, 2), "o")],  # whose ring covers the marker
        [((1, 2), "..")],
    ],
)
def test_each_part_of_a_street_keeps_what_the_whole_had(edits):
    city = whole = parse_city(LONG)
    for run in edits:
        city = with_typed(city, run)
    for tile in filter(city.is_road, [(0, 2), (14, 2)]):
        assert rules_at(city, tile) == rules_at(whole, (0, 2))


def test_streets_that_are_joined_take_the_line_of_the_longer():
    text = "street 0,0: Short\nstreet 8,0: Long, 30\njunction 2,0: stop\n--+------\n..|......"
    city = with_typed(parse_city(text), ((2, 1), "."))
    assert rules_at(city, (0, 0)) == ("Long", pytest.approx(30 / 3.6), False)
    assert not city.settings.junctions


def test_a_side_road_that_comes_and_goes_leaves_one_line():
    city = with_typed(parse_city(LONG), ((7, 2), "+"), ((7, 3), "|"))
    assert rules_at(city, (7, 3)) == ("", None, False)
    again = with_typed(city, ((7, 2), "-"), ((7, 3), "."))
    assert rules_at(again, (0, 2)) == rules_at(city, (0, 2)) and len(again.settings.streets) == 1


@pytest.mark.parametrize("space", "\t\xa0\u2009\u202f\u3000")
def test_an_odd_space_in_a_setting_is_a_space(space):
    line = "junction B: lights 20 10"
    assert with_setting(CITY, line.replace(" ", space)).text == with_setting(CITY, line).text


@pytest.mark.parametrize("place", ["B", "6,2"])
def test_a_setting_takes_the_place_of_the_one_about_the_same_thing(place):
    edited = with_setting(CITY, f"junction {place}: lights 20 10")
    assert edited.text == TEXT.replace("stop", "lights 20 10")
    assert edited.settings.junctions[0].control == JunctionControl.LIGHTS


def test_a_setting_can_be_added_and_deleted():
    added = with_setting(CITY, "drive: left")
    assert added.settings.keep_left and with_setting(added, "drive:").text == TEXT
    bare = with_setting(CITY, "junction B:")
    assert not bare.settings.junctions and bare.rows == CITY.rows


@pytest.mark.parametrize("tile", [(1, 0), (9, 2)])
def test_closing_a_street_and_opening_it_gives_the_text_back(tile):
    closed = with_closure(CITY, tile, True)
    assert closed.is_closed.any() and closed.name_at((1, 0)) == "Mill Lane"
    assert with_closure(closed, tile, False).text == TEXT


@pytest.mark.parametrize(
    ("edit", "arguments", "words"),
    [
        (with_typed, (((11, 0), "---"),), "run off the map"),
        (with_typed, (((0, 9), "-"),), "off the map"),
        (with_typed, (((0, 0), "-;"),), "not a tile"),
        (with_typed, (((0, 0), ""),), "from 1 to"),
        (with_typed, (((7, 0), "><"),), "would be wrong"),
        (with_setting, ("cars: 3\npolice: 9",), "one line"),
        (with_setting, ("junction 2,1: stop",), "Point at a junction"),
        (with_setting, ("palette: /etc/passwd",), "not set by an order"),
        (with_closure, ((6, 2), True), "a junction"),
    ],
)
def test_a_wrong_edit_is_refused_with_its_cause(edit, arguments, words):
    with pytest.raises(RoadsimError, match=words):
        edit(CITY, *arguments)
