"""The settings of trips and of the day."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsim.city.settings import Flow, Settings
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text
from tests.mapfile.drawings import seeded

GRID = "\n1...2\n-----\n"


def read(lines):
    return parse_city(lines + GRID).settings


@pytest.mark.parametrize(
    "rate", ["2000", "2,000 an hour", "2000/h", "2 000 Per Hour ; busy", "2000 cars / hour"]
)
def test_a_rate_reads_as_people_write_it(rate):
    assert read(f"trips: {rate}").flows == (Flow(2000),)


def test_trips_may_stand_many_times_with_places_and_times():
    lines = """
    trips: 5 from 1 h
    trips: 5 until 90
    Trips 0,0 to 4, 1: 600 an hour from 0 s to 20 min
    trips from 0,0 to 4,1: .5/h"""
    assert read(lines).flows == (
        Flow(5, from_s=3600),
        Flow(5, to_s=90),
        Flow(600, ((0, 0), (4, 1)), 0, 1200),
        Flow(0.5, ((0, 0), (4, 1))),
    )


def test_a_marker_at_the_edge_is_a_way_in_and_out():
    assert parse_city("trips A to C: 60\n11111\nA---C").gateways == {(0, 1), (4, 1)}


@pytest.mark.parametrize(
    ("line", "field", "seconds"),
    [
        ("clock: 7:30", "clock_s", 27_000),
        ("clock: 5:15 PM", "clock_s", 62_100),
        ("clock: 12 am", "clock_s", 0),
        ("day: 2 hours", "day_s", 7200),
        ("head start: 3 min", "head_start_s", 180),
    ],
)
def test_the_day_reads_as_people_write_it(line, field, seconds):
    assert getattr(read(line), field) == seconds


@pytest.mark.parametrize(
    ("lines", "place", "cause"),
    [
        ("trips: lots", (1, 8), "a rate from 0 to 2,000,000 an hour"),
        ("trips: 20 a day", (1, 8), "an hour"),
        ("trips: -5", (1, 8), "a rate from 0"),
        ("trips: 1e9", (1, 8), "a rate from 0"),
        ("trips: 1500000\ntrips: 1500000", (2, 8), "add up to over 2,000,000"),
        ("trips: 5 from soon", (1, 8), '"from" takes a time in s, min or h'),
        ("trips: 5 from 7:00 to 9:00", (1, 8), "not on its clock"),
        ("trips: 5 from 2 min to 60 s", (1, 8), "stop before they begin"),
        ("trips 0,0: 5", (1, 7), "no place or two"),
        ("trips 0,0 to 9,9: 5", (1, 14), "off the map"),
        ("trips 2000 an hour", (1, 1), 'Write "trips: 2000 an hour"'),
        ("trips 0,0 to 4,1 600 an hour", (1, 1), 'Write "trips 0,0 to 4,1: 600 an hour"'),
        ("clock: 24:00", (1, 8), "from 0:00 to 23:59"),
        ("day: 48", (1, 6), "from 60 s to 24 h"),
        ("head start: 1 h", (1, 13), "to 30 min"),
    ],
)
def test_a_bad_line_is_named_once_at_its_place(lines, place, cause):
    with pytest.raises(MapError) as raised:
        read(lines)
    (error,) = raised.value.problems
    assert (error.line, error.column) == place
    assert cause in error.message


LOOP = "\n+--+...\n|14|...\n+--+"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trips: 60\n-----\n1....", "fewer than two"),
        ("trips: 60\n1...4", "no road"),
        ("trips A to a: 60\nA----", "the same place"),
        ("trips B to A: 60\nA->-B", "no route"),
        ("trips 0,0 to 6,2: 60\n1......\n--..---\n......4", "no route"),
        ("trips A to 1,1: 60" + LOOP + "->A", "no route"),
        ("trips 1,1 to A: 60\nstreet 5,2: closed" + LOOP + "--+-A\n......|", "no route"),
        ("day: 10 min\n-----", "without a clock"),
    ],
)
def test_trips_that_cannot_work_earn_a_warning_at_their_line(text, cause):
    (warning,) = (warning for warning in parse_map(text).warnings if warning.line == 1)
    assert cause in warning.message


@pytest.mark.parametrize(
    "text",
    [
        "trips: 60\nclock: 8:00\nday: 10 min" + LOOP,
        "trips A to B: 60\nA->-B",
        "trips 1,1 to A: 60" + LOOP + "->A",
        "trips A to 2,1: 60" + LOOP + "-<A",
        "trips A to B: 60\ntrips C to D: 60\nA->-B\n.....\nD-<-C",
        "trips A to B: 60\ntrips C to D: 60\n..C..\nA>x-B\n..v..\n..D..",
    ],
)
def test_a_street_may_begin_or_end_at_a_gateway(text):
    assert parse_map(text).warnings == []


def test_a_one_way_street_to_the_edge_is_a_trap_unless_a_flow_names_its_end():
    (warning,) = parse_map("trips: 60" + LOOP + "->-").warnings
    assert "no way out" in warning.message


tiles = st.tuples(st.integers(0, 4), st.integers(0, 1))
flows = st.builds(
    Flow,
    st.floats(0, 500_000),
    st.none() | st.tuples(tiles, tiles),
    st.sampled_from([-math.inf, 120]) | st.floats(0, 600),
    st.sampled_from([math.inf, 7200]) | st.floats(601, 1e7),
)


@seeded
@given(
    st.builds(
        Settings,
        flows=st.lists(flows, max_size=3).map(tuple),
        clock_s=st.none() | st.integers(0, 86_399),
        day_s=st.floats(60, 86_400),
        head_start_s=st.floats(0, 1800),
    )
)
def test_they_are_written_to_read_back_exactly(settings):
    assert parse_city(city_text(replace(parse_city(GRID), settings=settings))).settings == settings
