"""Tags mean what OpenStreetMap's documentation says."""

import pytest

from roadsim.city.settings import BarrierKind, CrossingKind, LanesSetting, Settings
from roadsim.mapfile.osm.data.lanes import lanes_of
from roadsim.mapfile.osm.data.limits import Law
from roadsim.mapfile.osm.data.roads import is_street, sense_of
from roadsim.mapfile.osm.rules.barriers import barrier_of
from roadsim.mapfile.osm.rules.crossings import crossing_of
from roadsim.mapfile.osm.rules.routes import interval_s
from roadsim.mapfile.syntax.settings.lanes_value import LanesValue


def tags(text, highway="residential"):
    pairs = (tag.replace("~", " ").split("=") for tag in text.split())
    return {"highway": highway, **dict(pairs)}


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("access=no motor_vehicle=yes", 0),
        ("access=private vehicle=no motorcar=destination", 0),
        ("motor_vehicle=agricultural;~destination", 0),
        ("vehicle=no", None),
        ("access=yes motorcar=private", None),
        ("motor_vehicle=agricultural;forestry", None),
        ("access=no bus=yes", None),
        ("motor_vehicle:backward=no", 1),
        ("access=no vehicle:backward=yes", -1),
        ("oneway=yes motorcar:forward=no", None),
        ("oneway:motor_vehicle=yes", 1),
        ("oneway:vehicle=yes oneway:motorcar=-1", -1),
        ("oneway=yes oneway:motorcar=no", 0),
        ("oneway=yes oneway:bicycle=no oneway:bus=no", 1),
        ("oneway=alternating", 0),
        ("oneway=reversible", None),
        ("junction=circular", 1),
        ("highway=motorway_link", 1),
        ("highway=motorway oneway=no", 0),
    ],
)
def test_the_most_specific_tag_says_which_ways_cars_may_go(text, sense):
    assert (sense_of(tags(text)) if is_street(tags(text)) else None) == sense


@pytest.mark.parametrize(
    ("text", "ahead", "back"),
    [
        ("maxspeed=RU:urban", "60 km/h", "60 km/h"),
        ("maxspeed=BE-VLG:rural maxspeed:backward=BE-WAL:rural", "70 km/h", "90 km/h"),
        ("maxspeed=40 maxspeed:forward=25~mph", "25 mph", "40 km/h"),
        ("maxspeed:backward=20", "50 km/h", "20 km/h"),
        ("maxspeed=70 source:maxspeed=DE:urban", "70 km/h", "70 km/h"),
        ("maxspeed=signals source:maxspeed=DE:zone30", "30 km/h", "30 km/h"),
        ("zone:maxspeed=FR:20", "20 km/h", "20 km/h"),
        ("maxspeed:type=GB:nsl_single", "60 mph", "60 mph"),
        ("maxspeed:type=GB:zone20", "20 mph", "20 mph"),
        ("maxspeed=walk", "10 km/h", "10 km/h"),
        ("maxspeed=0 source:maxspeed=2019~survey", "50 km/h", "50 km/h"),
        ("highway=living_street", "20 km/h", "20 km/h"),
        ("highway=motorway maxspeed=none", "130 km/h", "130 km/h"),
    ],
)
def test_a_limit_is_read_by_number_code_direction_or_kind(text, ahead, back):
    limits = (Law().limit_of(tags(text), is_forward) for is_forward in (True, False))
    assert [f"{limit.number:g} {limit.unit}" for limit in limits] == [ahead, back]


@pytest.mark.parametrize(
    ("others", "limit"),
    [
        ("maxspeed=100", (50, "km/h")),
        ("maxspeed=RU:rural", (60, "km/h")),
        ("maxspeed=40~mph", (30, "mph")),
    ],
)
def test_a_street_with_no_limit_has_that_of_its_country(others, limit):
    assert Law.of([tags(others)]).limit_of(tags("")) == limit


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *((f"barrier={kind}", BarrierKind.BOLLARDS) for kind in ("bollard", "block", "planter")),
        *((f"barrier={kind}", None) for kind in ("toll_booth", "cattle_grid", "lift_gate")),
        ("barrier=gate access=private", BarrierKind.BOLLARDS),
        ("barrier=gate locked=yes", BarrierKind.BOLLARDS),
        ("barrier=bollard access=no motorcar=yes", None),
        ("barrier=bus_trap", BarrierKind.BUS_GATE),
        ("barrier=lift_gate motor_vehicle=no psv=yes", BarrierKind.BUS_GATE),
    ],
)
def test_a_barrier_goes_by_its_access_tags_and_then_its_kind(text, kind):
    assert barrier_of(tags(text)) is kind


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("crossing=uncontrolled", CrossingKind.ZEBRA),
        ("crossing=marked crossing:signals=yes", CrossingKind.LIGHTS),
        ("crossing=traffic_signals crossing:markings=no", CrossingKind.LIGHTS),
        ("highway=traffic_signals traffic_signals=pedestrian_crossing", CrossingKind.LIGHTS),
        ("crossing=unmarked", None),
        ("highway=traffic_signals crossing=no", None),
    ],
)
def test_a_crossing_has_lights_or_stripes_or_neither(text, kind):
    assert crossing_of(tags(text, "crossing")) is kind


@pytest.mark.parametrize(
    ("text", "ahead", "back"),
    [
        ("lanes=4", "2", "2"),
        ("lanes=3 lanes:backward=1", "2", "1"),
        ("lanes=5 lanes:both_ways=1", "2", "2"),
        ("turn:lanes:backward=left||merge_to_left", "0", "left | straight | straight"),
        ("lanes=4 busway=lane", "any | bus", "any | bus"),
        ("lanes=3 lanes:forward=1 busway:left=lane", "1", "any | bus"),
        ("lanes=3 lanes:forward=2 lanes:psv:forward=1", "any | bus", "1"),
        ("oneway=yes lanes=3 lanes:bus=1", "any | any | bus", None),
        ("oneway=yes lanes=2 busway:left=lane", "bus | any", None),
        ("oneway=yes lanes=2 busway:left=lane oneway:bus=no", "2", None),
        ("oneway=yes psv:lanes=designated| turn:lanes=|right", "bus | right", None),
        ("oneway=yes vehicle:lanes=yes|no|yes bicycle:lanes=|designated|", "2", None),
        ("oneway=-1 turn:lanes=sharp_left|through;right", None, "left | straight right"),
        ("lanes=many turn:lanes=left|right", "0", "0"),
    ],
)
def test_lanes_are_read_for_each_direction(text, ahead, back):
    for is_forward, words in ((True, ahead), (False, back)):
        line = LanesSetting((0, 0), lanes_of(tags(text), is_forward, keep_left=False))
        written = LanesValue().write(line, Settings(), str)[1] or "0"
        assert words in (written, None)


def test_a_bus_lane_is_at_the_curb_where_traffic_keeps_left():
    bus, car = lanes_of(tags("oneway=yes lanes=2 lanes:psv=1"), True, keep_left=True)
    assert (bus.use.name, car.use.name) == ("BUS", "TRAFFIC")


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *((text, 5400) for text in ("90", "01:30", "1:30:00", "1.5 h", "90 min", "90-120")),
        ("00:07:30", 450),
        *((text, None) for text in ("", "0", "irregular")),
    ],
)
def test_an_interval_is_read_in_each_form(text, seconds):
    assert interval_s({"interval": text}) == seconds
