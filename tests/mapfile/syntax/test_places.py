"""Settings that are about one street or junction."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsim.city.settings import JunctionControl, JunctionSetting, Settings, StreetSetting
from roadsim.mapfile.reader import parse_city
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import seeded

GRID = """
.............
+----+---o---
|.1..|...|...
+----x---++++
|....|...++++
+----+...|...
"""
STREET, JUNCTION = (2, 1), (5, 1)


def read(lines):
    return parse_city(lines + GRID).settings


@pytest.mark.parametrize(
    ("value", "name", "limit_kmh", "closed"),
    [
        ("Mill  Lane, 30 km/h ; for now", "Mill Lane", 30, False),
        ("CLOSED,5 m/s,Rue de l'Été", "Rue de l'Été", 18, True),
        ("20", "", 20, False),
        ("5th Avenue", "5th Avenue", None, False),
        ('"Smith, ""Jr"" ; Way", 25mph', 'Smith, "Jr" ; Way', 40.2336, False),
        ('"66"', "66", None, False),
        ('"closed", closed', "closed", None, True),
    ],
)
def test_a_street_reads_as_people_write_it(value, name, limit_kmh, closed):
    limit_mps = limit_kmh and pytest.approx(limit_kmh / 3.6)
    assert read(f"Street 2, 1 = {value}").streets == (
        StreetSetting(STREET, name, limit_mps, closed),
    )


def test_a_bare_limit_is_in_the_unit_of_the_maps_own():
    (street,) = read("street 2,1: 20\nspeed limit: 30 mph").streets
    assert street.limit_mps == pytest.approx(8.9408)


@pytest.mark.parametrize(
    ("value", "fields"),
    [
        ("lights", (JunctionControl.LIGHTS,)),
        ("lights 27 20", (JunctionControl.LIGHTS, (27, 20))),
        ("Lights 27 s, 1 min, offset 10s ; a wave", (JunctionControl.LIGHTS, (27, 60), 10)),
        ("lights 27 20 offset 10", (JunctionControl.LIGHTS, (27, 20), 10)),
        ("lights,2.7e1,+20. sec,offset10", (JunctionControl.LIGHTS, (27, 20), 10)),
        ("STOP", (JunctionControl.STOP,)),
        ("main  north-south", (JunctionControl.MAIN_NORTH_SOUTH,)),
        ("none", (JunctionControl.NONE,)),
    ],
)
def test_a_junction_reads_as_people_write_it(value, fields):
    assert read(f"junction 5,1: {value}").junctions == (JunctionSetting(JUNCTION, *fields),)


def test_a_marker_is_a_road_that_stays_put_when_rows_are_added():
    city = parse_city("street a: Mill Lane\njunction É: stop\n11111\n-A-é-\n   |")
    assert city.rows[1] == "╞══╦╡"
    assert (city.settings.streets[0].tile, city.settings.junctions[0].tile) == ((1, 1), (3, 1))


def test_a_row_of_markers_and_trees_is_no_title():
    assert parse_city("street A: a\nstreet B: b\ngAttBg\n.|..|").rows[0] == "g╥tt╥g"


@pytest.mark.parametrize(
    ("lines", "place", "cause"),
    [
        ("street 2,2: 30", (1, 8), "2,2, on line 4, column 3, is no road"),
        ("street 5,1: 30", (1, 8), "is a junction, so it is on more than one street"),
        ("street 5,3: 30", (1, 8), "is a flyover"),
        ("street 9,1: 30", (1, 8), "is a roundabout's island"),
        ("junction 2,1: stop", (1, 10), "is a street. Point at a junction"),
        ("junction 8,1: stop", (1, 10), "roundabout"),
        ("street 13,0: 30", (1, 8), "off the map. Give a tile from 0,0 at the top left to 12,5"),
        ("street -1,0: 30", (1, 8), "off the map"),
        ("street A: 30", (1, 8), 'the marker "A" is not in the grid'),
        ("street X: 30", (1, 8), "cannot be a marker"),
        ("street: Mill Lane", (1, 7), "needs a place"),
        ("street Mill Lane: 30", (1, 8), "needs a place"),
        ("stret 2,1: 30", (1, 1), 'Did you mean "street"?'),
        ("speed limit 2,1: 30", (1, 1), "for the whole map"),
        ("street 2,1: A\nstreet 0,2: B", (2, 8), "the same street as on line 1"),
        ("junction 5,1: stop\njunction 5,1: none", (2, 10), "the same junction as on line 1"),
        ("street 2,1: ; soon", (1, 13), "no value"),
        ("street 2,1: 300", (1, 13), "from 5 km/h to 200 km/h"),
        ("street 2,1: 30 kmph", (1, 13), "from 5 km/h to 200 km/h"),
        ("street 2,1: Smith, Jones Way", (1, 13), "double quotes"),
        ('street 2,1: "Mill Lane', (1, 13), 'must end with "'),
        ("street 2,1: " + "a" * 41, (1, 13), "up to 40 printable"),
        ("street 2,1: \x1b[2J", (1, 13), "printable"),
        ("junction 5,1: yield", (1, 15), "lights, stop, main east-west"),
        ("junction 5,1: lights 27", (1, 15), "two greens"),
        ("junction 5,1: lights 0 27", (1, 15), "from 2 s to 10 min"),
        ("junction 5,1: lights 9 9 offset -1", (1, 15), "from 0 s to 60 min"),
        ("drive: middle", (1, 8), "left or right"),
    ],
)
def test_a_bad_setting_is_named_once_at_its_place(lines, place, cause):
    with pytest.raises(MapError) as raised:
        read(lines)
    (error,) = (problem for problem in raised.value.problems if problem.severity == "error")
    assert (error.line, error.column) == place
    assert cause in error.message


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("street A: a\n-A-a-", (2, 4), "already stands on line 2, column 2"),
        ("stret A: a\n-A-", (1, 1), "unknown setting"),
        ("junction A: stop\n+++++\n+A+++", (1, 10), "more than 4 junction tiles"),
        ("junction A: stop\njunction B: stop\n-A-\n-B-", (2, 10), "the same junction"),
    ],
)
def test_a_marker_earns_one_message(text, place, cause):
    with pytest.raises(MapError) as raised:
        parse_city(text)
    (error,) = raised.value.problems
    assert (error.line, error.column) == place
    assert cause in error.message


names = st.text('a3é,;". ', max_size=9).map(lambda name: " ".join(name.split()))
greens = st.floats(2, 600)


@seeded
@given(
    st.builds(
        StreetSetting,
        st.just(STREET),
        names | st.sampled_from(["Closed", "30 mph", "1e3"]),
        st.none() | st.floats(2, 55),
        st.booleans(),
    ),
    st.builds(JunctionSetting, st.just(JUNCTION), st.sampled_from(JunctionControl))
    | st.builds(
        JunctionSetting,
        st.just(JUNCTION),
        st.just(JunctionControl.LIGHTS),
        st.tuples(greens, greens),
        greens,
    ),
    st.booleans(),
)
def test_they_are_written_to_read_back_exactly(street, junction, in_mph):
    settings = replace(read("speed limit: 30 mph") if in_mph else Settings(), keep_left=True)
    settings = replace(settings, streets=(street,), junctions=(junction,))
    assert parse_city(city_text(replace(parse_city(GRID), settings=settings))).settings == settings
