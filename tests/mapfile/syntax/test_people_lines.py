"""The lines for walks, crossings and buses."""

import pytest

from roadsim.city.settings import BusLine, CrossingKind, CrossingSetting, Flow
from roadsim.mapfile.bus_ways import BusWays
from roadsim.mapfile.checks.shifting import with_places_moved
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.syntax.layout import lay_out
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import EVERY_STREET, blocks

NAMED = "street 10,10: Every Lane; Two\nstreet 20,5: High Street\n"
MARKED = blocks({(3, 10): "A", (30, 10): "B"})
STREET = "\n" + "-" * 30


def test_the_lines_are_read_and_written_back():
    city = parse_city(
        "walks: 2000 an hour\nwalks A to B: 120 people/h from 0 s to 20 min\ncrossing B: Zebra\n"
        'crossing "High Street": lights\nbus N1: B A every minute to 1 h\n'
        f"bus 7: A 20,5 B 20,5 A every 5 min from 30 s ; there and back\n{NAMED}{MARKED}"
    )
    a, b, between = (3, 10), (30, 10), (20, 5)
    assert city.settings.walks == (Flow(2000), Flow(120, (a, b), 0, 1200))
    assert not city.settings.flows
    assert [(each.tile, each.kind) for each in city.settings.crossings] == [
        (between, CrossingKind.LIGHTS),
        (b, CrossingKind.ZEBRA),
    ]
    assert city.settings.buses == (
        BusLine("7", (a, between, b, between, a), 300, 30),
        BusLine("N1", (b, a), 60, to_s=3600),
    )
    assert parse_city(city_text(city)).settings == city.settings


@pytest.mark.parametrize(
    "line",
    [
        "bus A: 3,10, 10,10, 20,10 every 5 min",
        "BUS A : 3, 10 -> 10,10 → 20,10,  Every 300",
        'bus A = from 3,10 via "every lane; two" to “High Street” at "Every Lane; Two" every 5min',
    ],
)
def test_a_bus_is_read_as_people_type_it_and_its_name_is_no_marker(line):
    (bus,) = parse_city(f"{line}\n{NAMED}{blocks()}").settings.buses
    assert bus == BusLine("A", ((3, 10), (10, 10), (20, 10)), 300)


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ("crossing 0,4: zebra", 10, "is a junction, where people cross anyway"),
        ("crossing 7,4: zebra", 10, "is a flyover"),
        ("crossing 6,1: zebra", 10, "on a roundabout's ring"),
        ("crossing 2,2: zebra", 10, "no road"),
        ("crossing 2,6: zebar", 15, 'Did you mean "zebra"?'),
        ("crossing 2,6: zebra\ncrossing 2,6: lights", 10, "same crossing as on line 1"),
        ("bus: 2,6 4,6 every 5 min", 4, "needs a name of 1 to 3"),
        ("bus Blue: 2,6 4,6 every 5 min", 5, "needs a name of 1 to 3"),
        ("bus é: 2,6 4,6 every 5 min", 5, "needs a name of 1 to 3"),
        ("bus 7: 2,6 2,2 every 5 min", 12, "Put the stop on a tile of the street"),
        ("bus 7: 2,6 Q every 5 min", 12, 'marker "Q" is not in the grid'),
        ('bus 7: 2,6 "Mil Lane" every 5 min', 12, 'Did you mean "Mill Lane"?'),
        ("bus 7: 2,6 Mill Lane every 5 min", 8, '"Mill" is no place'),
        ("bus 7: 2,6 every 5 min", 8, "from 2 to 80 stops"),
        (f"bus 7: {'2,6 4,6 ' * 41}every 5 min", 8, "from 2 to 80 stops"),
        ("bus 7: 2,6 4,6", 8, "and then an interval"),
        ("bus 7: 2,6 4,6 every 5", 8, "from 20 s to 24 h"),
        ("bus 7: 2,6 4,6 every 5 min from 7:30", 8, "not on its clock"),
        ("bus 7: 2,6 4,6 every 5 min from 2 h to 1 h", 8, "buses stop before they begin"),
        ("bus 7a: 2,6 4,6 every 60\nbus 7A: 2,6 4,6 every 60", 5, "the bus on line 1"),
        ("bus 7 2,6 4,6 every 5 min", 1, 'Write "bus 7: 2,6 4,6 every 5 min"'),
        ("walks: many", 8, "walks takes a rate"),
        ("walks: 2000000\ntrips: 9\nwalks: 1", 8, "walks add up to over"),
    ],
)
def test_a_mistake_is_named_at_its_place(line, column, words):
    with pytest.raises(MapError) as refusal:
        parse_city(line + EVERY_STREET)
    first = refusal.value.problems[0]
    assert words in first.message and first.column == column


def test_a_crossing_is_refused_at_a_dead_end():
    with pytest.raises(MapError, match="is a dead end"):
        parse_city("crossing 0,0: zebra" + STREET)


def test_a_crossing_by_name_wins_over_one_on_its_tile():
    city = parse_city(f'crossing "High Street": lights\ncrossing 20,5: zebra\n{NAMED}{blocks()}')
    (crossing,) = city.settings.crossings
    assert crossing == CrossingSetting((20, 5), CrossingKind.LIGHTS, named=crossing.named)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("walks: 50" + STREET, "these walks run between buildings"),
        ("walks 1,0 to 1,0: 50" + STREET, "these walks begin and end at the same place"),
        ("bus 1: 1,0 5,0 5,0 every 60" + STREET, "same as the one before"),
        ("bus 1: 1,0 25,0 every 60\nbarrier 9,0: bollards" + STREET, "no bus can reach"),
        ("bus 1: 1,0 25,0 every 60\nstreet 9,0: closed" + STREET, "no bus can reach"),
        ("bus 1: 8,0 2,0 every 60\n--->------", "no bus can reach"),
        ("bus 1: 1,0 25,0 1,0 every 60\nbarrier 9,0: bus gate" + STREET, ""),
        ("street 3,0: zebra crossing" + STREET, '"crossing X,Y: zebra"'),
        ("street 3,0: bus stop" + STREET, '"bus 7: A B C every 5 min"'),
    ],
)
def test_a_line_that_cannot_work_earns_a_warning(text, words):
    said = [each.message for each in parse_map(text).warnings if each.line == 1]
    assert len(said) == bool(words) and words in "".join(said)


def test_a_bus_does_not_turn_round_at_a_stop_and_leaves_out_one_that_it_cannot_reach():
    ways = BusWays(parse_city("-------\n\n---"))
    out, missed, back = ways.legs([(1, 0), (4, 0), (1, 2), (2, 0)])
    assert [x for x, _ in out] == [1, 2, 3, 4] and not missed
    assert [x for x, _ in back] == [4, 5, 6, 5, 4, 3, 2]


def test_stops_and_crossings_follow_a_town_that_has_moved():
    lines = (
        "bus 12: 3,10 20,5 5,20 0,4 every 2 min ; 1,1\ncrossing 5,0: zebra\ncrossing 40,3: zebra"
    )
    text = f"{lines}\ntt\n" + "\n".join(f"t{row}" for row in blocks().splitlines())
    with pytest.raises(MapError, match="the town has moved") as refusal:
        parse_city(text)
    moved = with_places_moved(lay_out(text, None), refusal.value.problems[0].shift)
    assert moved.startswith("bus 12: 4,11 21,6 6,21 1,5 every 2 min ; 1,1\ncrossing 6,1: zebra")
