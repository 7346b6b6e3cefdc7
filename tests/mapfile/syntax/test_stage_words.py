"""The stages on a junction's line, and those that a junction cannot have."""

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.analysis.movements import movements_at
from roadsim.city.grid import EAST, NORTH, WEST, Turn
from roadsim.city.stages import EVERY_MOVEMENT, USUAL_STAGES, movements
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.settings.stage_words import read_stage, write_lights

CROSS = "...|...\n...|...\n---J---\n...|...\n...|..."
TEE = "...|...\n...|...\n---J---"
ONE_WAY_NORTH = "+--+--+\n|..^..|\n+--J--+\n|..^..|\n+--+--+"
AVENUES = "+--++--+\n|..v^..|\n+-<J+<-+\n+->++>-+\n|..v^..|\n+--++--+"
STAGGERED = "...|....\n...|....\n---J+---\n....|...\n....|..."


def city_with(words, grid=CROSS, more=""):
    return parse_city(f"{more}\njunction J: lights {words}\n\n{grid}")


def lights(*given):
    return city_with(*given).settings.junctions[0]


@pytest.mark.parametrize(
    "words",
    [
        "east-west left 10 s, east-west 25 s, north-south 20 s, walk 8 s offset 5 s",
        "east, west + north right, north-south",
        "east + east left, east-west straight + east-west right, west, north-south",
        "north-south 27 s, east-west 20 s",
        "27 s 20 s",
    ],
)
@pytest.mark.parametrize("grid", [CROSS, AVENUES, STAGGERED])
def test_stages_are_written_as_they_were_read(words, grid):
    assert write_lights(lights(words, grid)) == f"lights {words}"


@pytest.mark.parametrize(
    "words",
    [
        "east-west 27, north-south 20",
        "West-East 27s,north \u2013 south  20 sec, ; the usual",
        "east+west 27 s, south + north 20, offset 0",
        "27, 20",
    ],
)
def test_two_greens_mean_the_usual_stages_however_they_are_typed(words):
    assert lights(words) == lights("27 20") and lights(words).stages == USUAL_STAGES


@pytest.mark.parametrize(
    ("words", "grid", "more", "said"),
    [
        ("east + north 20, west + south 20", CROSS, "", "cross or merge. Give them separate"),
        ("east left + west, east, north-south", CROSS, "", "name no turn"),
        ("east + north right, west, north-south", CROSS, "", '"east straight" and "north right"'),
        ("east, west + north right, north-south", CROSS, "drive: left", "conflict"),
        ("east-west + east-west right, north-south", CROSS, "drive: left", "conflict"),
        ("east-west left 10, east-west 20", CROSS, "", 'Add "north-south"'),
        ("east-west straight, north-south", CROSS, "", 'green to "east right"'),
        ("east-west, north", TEE, "", "heading north, only east or south or west"),
        ("west left, east-west, south", TEE, "", "only go straight or right"),
        ("east-west, north, south", ONE_WAY_NORTH, "", "heading south"),
        ("east 10, west, north-south 10", CROSS, "", '"west" has no seconds'),
        ("east, west, north-south offset 5", CROSS, "", "offset needs fixed times"),
        ("east 10 west 10", CROSS, "", "comma"),
        ("east 10,5, west 10", CROSS, "", "point in decimals"),
        ("east lfet, west", CROSS, "", 'Did you mean "left"'),
        ("east left right, west", CROSS, "", "one turn"),
        ("east +, west", CROSS, "", "a heading"),
        ("east + walk, west", CROSS, "", "by itself"),
        ("east -5, west 5", CROSS, "", "from 2 s"),
        ("east-west", CROSS, "", "from 2 to 8 stages"),
        ("east, " * 9, CROSS, "", "up to 8 stages"),
    ],
)
def test_wrong_stages_are_refused_with_the_remedy(words, grid, more, said):
    with pytest.raises(RoadsimError, match=said) as refused:
        city_with(words, grid, more)
    assert refused.value.line == 2


@pytest.mark.parametrize(
    ("words", "grid", "more"),
    [
        ("west, east + north left, north-south", CROSS, "drive: left"),
        ("east-west left + south right, east-west, south", TEE, ""),
        ("east + east left + south right, west, south", TEE, ""),
    ],
)
def test_only_the_movements_that_a_junction_has_can_conflict(words, grid, more):
    assert len(lights(words, grid, more).stages) == 3


@pytest.mark.parametrize(("more", "across"), [("", Turn.LEFT), ("drive: left", Turn.RIGHT)])
def test_a_turn_gives_way_only_if_it_meets_oncoming_traffic(more, across):
    junction = movements_at(city_with("", CROSS, more), (3, 2))
    assert junction.giving_way(read_stage("east-west")) == movements(EAST, WEST, turn=across)
    assert junction.giving_way(read_stage("east")) == 0
    assert junction.giving_way(read_stage(f"east-west {across.name}")) == 0


def test_what_no_stage_has_goes_with_its_approach():
    junction = movements_at(city_with(""), (3, 2))
    names = "east straight + east right", "west left", "west", "north-south", "walk"
    east, west_left, *others, walk = junction.greens([*map(read_stage, names)])
    assert east == movements(EAST) and walk == 0
    assert west_left == movements(WEST, turn=Turn.LEFT) | movements(WEST, turn=Turn.BACK)
    assert east + sum(others) == EVERY_MOVEMENT and not others[0] & movements(NORTH)
