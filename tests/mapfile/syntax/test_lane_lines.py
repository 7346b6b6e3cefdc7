import pytest

from roadsim.city.grid import EAST, Turn
from roadsim.city.lanes.strips import turns_of
from roadsim.city.settings import BarrierKind, LaneUse, Use
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import EVERY_STREET, blocks

GRID = blocks({(36, 0): ">"})
POCKET = LaneUse(turns_of(Turn.LEFT)), LaneUse(turns_of(Turn.STRAIGHT, Turn.RIGHT))


def read(lines, grid=GRID):
    return parse_city(f"{lines}\n{grid}").settings


@pytest.mark.parametrize(
    "line",
    [
        "lanes 10,10 east: left | straight right",
        "LANES  10, 10  East =LEFT|Straight Right ; a pocket",
        "lanes 10,10, eastbound: left only | straight+right",
        "lanes 10,10 east-bound: left turn | through, right",
        "lanes 10,10 heading east: left | ahead or right",
        "lanes 10,10 east: left|through;right",
        "lanes 10,10 east: left-turn lane │ straight on / right",
    ],
)
def test_lanes_read_as_people_write_them(line):
    (setting,) = read(line).lanes
    assert (setting.tile, setting.heading, setting.lanes) == ((10, 10), EAST, POCKET)


@pytest.mark.parametrize(
    ("value", "lanes"),
    [
        ("3", (LaneUse(),) * 3),
        ("One lane", (LaneUse(),)),
        ("any | buses only", (LaneUse(), LaneUse(use=Use.BUS))),
        ("straight, right", (POCKET[1],)),
    ],
)
def test_a_one_way_street_needs_no_heading(value, lanes):
    grid = blocks({(5, 10): ">"})
    assert read(f"lanes 10,10: {value}", grid).lanes[0].lanes == lanes


def test_barriers_and_zones_read_as_people_write_them():
    settings = read("Barrier 10,10: Bus-Gate\nspeed limit: 30 mph\nzone from 9,8 to 2,20: 20")
    assert settings.barriers[0].kind == BarrierKind.BUS_GATE
    assert settings.zones[0].corners == ((2, 8), (9, 20))
    assert settings.zones[0].limit_mps == pytest.approx(8.9408)


def test_what_is_written_reads_back():
    city = parse_city(
        "lanes 10,10 east: left | any\nlanes 36,0: any | bus\nlanes 10,10 west: 1\n"
        "barrier 20,5: bollards\nzone 1,1 to 9,9: 30\nstreet 10,10 west: 20 mph\n" + GRID
    )
    assert parse_city(city_text(city)).settings == city.settings


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("lanes 10,10 east: 3", "three at most, and the oncoming"),
        ("lanes 36,0: 4", "three at most"),
        ("lanes 36,0: 0", "1, 2 or 3"),
        ("lanes 10,10: 2", "Add the heading after the place: east or west"),
        ("lanes 10,10 north: 2", "goes east or west"),
        ("lanes 36,0 west: 2", "one-way street whose traffic goes east"),
        ("lanes 10,10 est: 2", "north, east, south or west"),
        ("lanes 10,10 east: right | left", "would cross"),
        ("lanes 10,10 east: left | stright", 'Did you mean "straight"'),
        ("lanes 10,10 east: left, straight right", "Use |"),
        ("lanes 10,10 east: any, bus", "Put | between lanes"),
        ("lanes 10,10 east: left |", "is empty"),
        ("lanes 10,10 east: no left turn", "list the others"),
        ("lanes 10,10 east: u-turn | straight", "turning back"),
        ("lanes 10,0 east: left | straight", "has only straight and right"),
        ("lanes 20,10 east: 2", "is a junction"),
        ("lanes 10,10 east: 2\nlanes 12,10 east: 1", "same direction as on line 1"),
        ("lanes 10,10 east left | straight", '"lanes 10,10 east: left | straight"'),
        ("lane 10,10 east: 2", 'Did you mean "lanes"'),
        ("street 10,10 north: 30", "goes east or west"),
        ("street 36,0 west: 30", "one-way"),
        ("street 10,10 east: closed", "takes just a limit"),
        ("street 10,10 east: 30\nstreet 11,10 east: 40", "same street as on line 1"),
        ("barrier 10,10: bolards", 'Did you mean "bollards"'),
        ("barrier 20,10: bollards", "is a junction"),
        ("barrier 30,0: bollards", "one-way"),
        ("barrier 5,5: bollards", "no road"),
        ("barrier 10,10 east: bollards", "needs a place"),
        ("barrier 5,10: bollards\nbarrier 15,10: bus gate", "same street as on line 1"),
        ("zone 1,1: 30", "two places"),
        ("zone 1,1 to 99,1: 30", "off the map"),
        ("zone 1,1 to 5,5: slow", "5 km/h to 200 km/h"),
    ],
)
def test_a_mistake_has_one_message_with_its_remedy(lines, words):
    with pytest.raises(MapError) as raised:
        read(lines)
    (error,) = (each for each in raised.value.problems if each.severity == "error")
    assert words in error.message and error.line == lines.count("\n") + 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("barrier 7,4: bollards" + EVERY_STREET, "flyover"),
        ("barrier 6,0: bollards" + EVERY_STREET, "ring"),
        ("lanes 6,0: 2" + EVERY_STREET, "ring"),
        ("barrier 0,0: bollards\ntrips 0,0 to 8,0: 9\n---------", "gateway"),
        ("barrier 1,0: bollards\n---------", "too near the end"),
    ],
)
def test_some_places_take_no_barrier_or_lanes(text, words):
    with pytest.raises(MapError, match=words):
        parse_city(text)
