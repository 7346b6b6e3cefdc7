import pytest

from roadsim.city.grid import ACROSS, EAST, SOUTH, UPRIGHT, WEST
from roadsim.city.settings import BarrierKind, JunctionControl
from roadsim.mapfile.edit.respell import Spelling, respelled
from roadsim.mapfile.reader import parse_city, parse_map, read_map
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import blocks, limit_kmh

NAMED = "street 10,10: Mill Lane, 50\nstreet 30,10: Mill Lane, 60\nstreet 20,5: High Street\n"


def town(lines, typed=(), named=NAMED):
    city = parse_city(f"{lines}\n{named}{blocks(typed)}")
    assert parse_city(city_text(city)).settings == city.settings
    return city


def lanes_into(city):
    return {approach: len(lanes) for approach, lanes in city.sections.lanes.items()}


def test_a_name_wins_over_a_zone_and_that_over_a_street():
    zone = "zone 0,0 to 40,20: 25\n"
    assert limit_kmh(town(zone), (30, 10), EAST) == 25
    city = town('street "Mill Lane" west: 20\nstreet "mill  lane": 40\n' + zone)
    assert [limit_kmh(city, (x, 10), way) for x in (5, 35) for way in (EAST, WEST)] == [40, 20] * 2
    assert limit_kmh(city, (20, 15), SOUTH) == 25 and city.name_at((5, 10)) == "Mill Lane"


def test_a_name_takes_in_the_streets_that_it_carries_on_to():
    city = town('street "High Street": closed')
    assert all(city.is_closed[city.streets.runs_at(20, y, SOUTH)] for y in (5, 15))
    assert not city.is_closed[city.streets.runs_at(5, 10, EAST)]


@pytest.mark.parametrize(
    "place",
    ['"Mill Lane" at "High Street"', '"HIGH STREET" & "Mill Lane"', "“Mill Lane” AT “High Street”"],
)
def test_a_named_junction_wins_over_its_own_line(place):
    city = town(f"junction {place}: stop\njunction 20,10: lights 9 9\njunction 20,0: lights 30 20")
    assert city.controls.kinds[city.controls.index_of((20, 10))] == JunctionControl.STOP
    assert [plan.greens_s for plan in city.controls.plans.values()] == [(30, 20)]


def test_a_named_flyover_wins_over_its_own_line():
    lines = 'junction 20,10: over {}\njunction "Mill Lane" at "High Street": over {}'
    for words, arms in (("north-south east-west", ACROSS), ("east-west north-south", UPRIGHT)):
        assert (
            town(
                lines.format(*words.split()),
                {(20, 10): "x"},
                NAMED.replace("street 30,10: Mill Lane, 60\n", ""),
            ).upper_arms[10, 20]
            == arms
        )


def test_lanes_go_wherever_they_fit():
    both = {((20, 10), EAST): 2, ((40, 10), EAST): 2}
    assert lanes_into(town('lanes "Mill Lane" east: 2')) == both
    # The second street ends at a tee, with no way straight on.
    assert lanes_into(town('lanes "Mill Lane" east: left | straight')) == {((20, 10), EAST): 2}
    assert len(lanes_into(town('lanes "Mill Lane": any | bus'))) == 4


def test_the_narrower_of_two_lines_has_the_approach():
    lines = 'lanes "Mill Lane" at "High Street" west: straight\nlanes "Mill Lane" west: 2\n'
    city = town(lines + "lanes 5,10 west: 1")
    assert lanes_into(city) == {((20, 10), WEST): 1, ((0, 10), WEST): 2}


def test_a_line_for_a_tile_holds_where_the_named_one_does_not_fit():
    city = town('lanes "Mill Lane" east: left | straight\nlanes 30,10 east: left')
    assert lanes_into(city) == {((20, 10), EAST): 2, ((40, 10), EAST): 1}


def test_a_heading_follows_a_slanting_road():
    rows = ["........./------", "..../----/", "----/"]
    lines = 'street "A" east: 20', "street 2,2: A", "gateway 0,2: 0", "gateway 15,0: 0"
    city = parse_city("\n".join([*lines, *rows]))
    assert (limit_kmh(city, (6, 1), EAST), limit_kmh(city, (6, 1), WEST)) == (20, 50)


@pytest.mark.parametrize("heading", ["east", "west"])
@pytest.mark.parametrize("lines", ["", "gateway 0,0: 0\ngateway 20,0: 0\nbarrier 10,0: bollards\n"])
def test_where_cars_turn_back_the_lower_limit_holds_both_ways(lines, heading):
    city = parse_city(f"{lines}street 3,0 {heading}: 20\n{'-' * 21}")
    assert limit_kmh(city, (3, 0), EAST) == limit_kmh(city, (3, 0), WEST) == 20


def test_a_barrier_stands_once_on_a_street_that_can_have_one():
    city = town('barrier "Mill Lane": bus gate\nbarrier 24,10: bollards', {(5, 10): ">"})
    assert [(each.tile, each.kind) for each in city.settings.barriers] == [
        ((30, 10), BarrierKind.BUS_GATE)
    ]


def test_trips_and_zones_take_names():
    city = town(
        'trips "High Street" to "Mill Lane" at "High Street": 60\n'
        'zone "Mill Lane" at "High Street" to 40,20: 30\nzone "High Street" to "Mill Lane": 40'
    )
    assert city.settings.flows[0].ends == ((20, 5), (20, 10))
    corners = [zone.corners for zone in city.settings.zones]
    assert corners == [((20, 10), (40, 20)), ((0, 0), (40, 20))]


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ('"The ""Old"" Road, East"', '"the ""old"" road, east"'),
        ('"A ; B: C = D"', '"A ; B: C = D"'),
        ("Éloïse-Straße", '"E\u0301LOÏSE-STRASSE"'),
        ("St Mary’s Way", '"St Mary\'s Way"'),
        ("A to B at 3", '"A to B at 3"'),
        ("North", '"North"'),
    ],
)
def test_any_name_can_be_a_place(given, used):
    city = town(f"street {used}: 20 ; slower", named=f"street 10,10: {given}\n")
    assert limit_kmh(city, (30, 10), WEST) == 20
    again = respelled(parse_map(city.text), Spelling.BOX).decode()
    assert parse_city(again).settings == city.settings


def test_a_name_with_a_semicolon_does_not_pass_for_box_drawing(tmp_path):
    text = 'street "É;x": 20\nstreet 1,0: "É;x"\n-----'
    (tmp_path / "a.map").write_bytes(text.encode("cp1252"))
    assert read_map(tmp_path / "a.map").city.name_at((1, 0)) == "É;x"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('street "Mil Lane": 30', 'Did you mean "Mill Lane"?'),
        ('street "High": 30', 'Did you mean "High Street"?'),
        ('trips "Mill Lane" to "Quay": 30', 'no street is called "Quay"'),
        ("street Mill Lane: 30", "a name in double quotes"),
        ("street 'Mill Lane': 30", "a name in double quotes"),
        ('street "Mill Lane: 30', "a name in double quotes"),
        ('street "": 30', "no street is called"),
        ('street "Mill Lane" 30', 'Write "street "Mill Lane": 30"'),
        ('street "Mill Lane": 30\nstreet "MILL LANE": 20', "same street as on line 1"),
        ('junction "Mill Lane": stop', "the names of two streets"),
        ('street 5,0: Top\njunction "Top" at "Top": stop', "the names of two streets"),
        ('street 5,0: Top\nstreet 5,20: End\njunction "Top" at "Mill Lane" east: stop', "a place"),
        ('lanes "Mill Lane" north: 2', "Give east or west"),
        ('lanes "Mill Lane" at "High Street" south: 2', 'goes south into "High Street"'),
        ('lanes "Mill Lane" east: 3', "at 10,10, has 3 lanes"),
        ('junction "Mill Lane" at "High Street": over east-west', "is a junction"),
    ],
)
def test_a_mistake_with_a_name_has_one_message(lines, words):
    with pytest.raises(MapError) as raised:
        town(lines)
    (error,) = (each for each in raised.value.problems if each.severity == "error")
    assert words in error.message and error.line == lines.count("\n") + 1


def test_streets_that_do_not_meet_have_no_junction():
    with pytest.raises(MapError, match='"A" does not meet "B"'):
        parse_city('junction "A" at "B": stop\nstreet 1,0: A\nstreet 1,1: B\n----\n----')


def test_a_roundabout_is_one_junction():
    city = town('street "Mill Lane" at "High Street" east: 20', {(20, 10): "o"})
    assert [limit_kmh(city, (x, 10), EAST) for x in (5, 35)] == [20, 60]
    with pytest.raises(MapError, match="roundabout"):
        town('junction "Mill Lane" at "High Street": stop', {(20, 10): "o"})
