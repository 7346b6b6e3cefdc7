"""Arrows, roundabouts, flyovers and diagonals, as typed and as mistyped."""

import pytest
from hypothesis import given

from roadsim.city.grid import EAST, NORTH, SOUTH, WEST
from roadsim.mapfile.edit.respell import Spelling, respelled
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.syntax.encodings import grid_text
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import EVERY_STREET, seeded, sketches

UNDERSTOOD = [
    "gggggg╔═╗gggggggg",
    "╔═>═══╣o╠═══╦═══╗",
    "║34567╚╦╝ggg║ggg║",
    "^gggggg║ggg//gggv",
    "╠══════x═══/gggg║",
    "║gggggg║gggggggg║",
    "╚══════╩═══<════╝",
]


def problems(text):
    try:
        return parse_map(text).warnings
    except MapError as error:
        return error.problems


@pytest.mark.parametrize(
    "spelled", [str, str.upper, lambda text: text.translate(str.maketrans("><^v", "→←↑↓"))]
)
def test_every_new_character_reads_in_any_spelling(spelled):
    reading = parse_map(spelled(EVERY_STREET))
    assert (reading.city.rows, reading.warnings) == (UNDERSTOOD, [])


def test_an_arrow_makes_its_whole_street_one_way_round_the_bends():
    ways = parse_city("+->+\n|  |\n+--+").ways
    assert [ways[0, 0], ways[0, 3], ways[2, 3], ways[2, 0]] == [
        1 << way for way in (EAST, SOUTH, WEST, NORTH)
    ]


def test_a_ring_replaces_whatever_was_typed_there():
    assert parse_city(".1>~\n-Pox-\n.t/2").rows == ["g╔═╗g", "╞╣o╠╡", "g╚═╝g"]


def test_diagonals_side_by_side_stay_apart():
    city = parse_city("   | |\n  ////\n ////\n////\n| |")
    assert city.rows[1:4] == ["gg////", "g////g", "////gg"]
    assert len(set(city.streets.street)) == 2


def test_a_diagonal_that_stops_is_a_dead_end():
    assert parse_city(" //\n//\n|").rows == ["g/╡", "//g", "╨gg"]


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("+->--<-+\n|      |\n+------+", 1, 6, "against the > on line 1, column 3"),
        ("+->-+\n|   ^\n+---+", 2, 5, "Turn one of them round"),
        ("-o-\n |", 1, 2, "does not fit on the map"),
        ("......\n-oo---\n......", 2, 3, "overlaps another"),
        (".......\n-o-o---\n.......", 2, 4, "two tiles between"),
        ("+--x--+\n|  |  |\n+--+--+", 1, 4, "from the north. Draw it, or type +"),
        ("--- x", 1, 5, "east or south or west or north"),
        ("   /---\n  /\n /\n/", 1, 4, "Type // in each row, one column further left"),
        ("--\\\n   \\\n    \\--", 1, 3, "Type \\\\ in each row, one column further right"),
        ("+-A+\n|  |\n+--+", 1, 3, '"street A: Mill Lane"'),
        ("+--+\n|  | QQ\n+--+", 2, 6, '"Q" is not a tile'),
        ("+->-Q--+\n|      |\n+------+->-", 1, 5, '"Q" is not a tile'),
        ("--0--", 1, 3, "For a roundabout, type o"),
        ("--╱--", 1, 3, "two to a row"),
        ("Oxford\n+-+", 1, 1, '"name: Oxford"'),
        ("Old town\n+-+", 1, 1, '"name: Old town"'),
        ("// my own town\n+-+", 1, 1, "Comments start with ;"),
        ("street 1,0 Mill Lane\n+-+", 1, 1, '"street 1,0: Mill Lane"'),
        ("v==\n|", 1, 2, "type - or ═"),
    ],
)
def test_a_mistake_is_the_only_problem_named(text, line, column, cause):
    (error,) = problems(text)
    assert (error.severity, error.line, error.column) == ("error", line, column)
    assert cause in error.message


def test_a_ring_cannot_be_closed():
    (error,) = problems("street 1,0: closed\ng\n--o--\ng")
    assert error.line == 1 and "Close the streets that lead to it" in error.message


def test_letters_along_a_road_are_not_taken_for_words():
    assert [error.column for error in problems("-A-B-")] == [2, 4]


LOOP = "+--+\n|  |\n+--+"


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        (LOOP + "->--", 3, 5, "can drive in here, but there is no way out"),
        (LOOP + "-<-+\n       |\n     --+--", 3, 5, "but there is no way in"),
        ("->-", 1, 2, "no way out and no way back"),
        ("street A: closed\n" + LOOP + "-A-+-\n       |", 4, 5, "closed, the roads beyond"),
        ("street A: closed\n+--+->-+-\n|  |   |\n+--+-A-+", 4, 5, "have no way out"),
        ("  |\n+-x-+\n| ╨ |\n+---+", 2, 3, "do not meet at a flyover"),
        ("+-...\n+--o.\n.....", 1, 2, "corner"),
    ],
)
def test_a_doubtful_street_earns_one_warning(text, line, column, cause):
    (warning,) = problems(text)
    assert (warning.severity, warning.line, warning.column) == ("warning", line, column)
    assert cause in warning.message


@pytest.mark.parametrize(
    "text",
    [
        "street A: closed\n" + LOOP + "-A-",
        "street A: closed\n+-+-+\n| A |\n+-+-+",
        "/--\\\n\\--/",
        "+----+\n|....|\n+--o.|\n|....|\n+----+",
    ],
)
def test_sound_streets_earn_none(text):
    assert problems(text) == []


@pytest.mark.parametrize("spelling", Spelling)
def test_fmt_keeps_what_box_drawing_cannot_say(spelling):
    before = parse_map(EVERY_STREET.replace(">", "→"))
    text = grid_text(respelled(before, spelling), None)
    after = parse_city(text)
    assert (after.rows, after.settings) == (UNDERSTOOD, before.city.settings)
    assert text.isascii() == (spelling is Spelling.ASCII)
    assert all(text.count(letter) == EVERY_STREET.count(letter) for letter in "AB")


@seeded
@given(sketches())
def test_whatever_reads_is_written_and_redrawn_as_the_same_city(text):
    if any(problem.severity == "error" for problem in problems(text)):
        return
    reading = parse_map(text)
    assert parse_city(city_text(reading.city)).has_grid_of(reading.city)
    assert parse_city(respelled(reading, Spelling.BOX).decode()).has_grid_of(reading.city)
