"""The `gateway` and `origin` lines."""

import pytest

from roadsim.city.origin import Origin
from roadsim.mapfile.checks.shifting import with_places_moved
from roadsim.mapfile.reader import parse_city, parse_map
from roadsim.mapfile.syntax.layout import lay_out
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.writer import city_text

STREET = ".........\n..-----..\n........."


@pytest.mark.parametrize("rate", ["1200", "1,200 an hour ; counted", "1200 cars/h"])
def test_a_gateway_may_be_at_any_dead_end(rate):
    city = parse_city(f"gateway 6,1: {rate}\nGateway 2,1: 0\n{STREET}")
    assert city.gateways == {(2, 1), (6, 1)}
    assert [each.per_hour for each in city.settings.gateways] == [0, 1200]
    assert parse_city(city_text(city)).settings == city.settings


def test_a_name_stands_for_its_streets_dead_ends_and_wins_over_a_tile():
    lines = 'street 4,1: A6\ngateway "A6": 300\ngateway 2,1: 50'
    assert [each.per_hour for each in parse_city(f"{lines}\n{STREET}").settings.gateways] == [
        300
    ] * 2


def test_a_dead_end_that_only_trips_name_is_no_gateway():
    assert not parse_city(f"trips 2,1 to 6,1: 60\n{STREET}").gateways


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"gateway 4,1: 9\n{STREET}", "part way along a street"),
        (f"gateway 0,0: 9\n{STREET}", "no road"),
        ("gateway 2,1: 9\n....|\n---.|\n....|", "road in its way, at 4,1"),
        ("gateway 2,2: 9\ngateway 3,1: 9\n...|\n...|\n---.\n....", "points at the same tile"),
        (f"gateway 2,1: 9\ngateway 2,1: 8\n{STREET}", "same gateway as on line 1"),
        (f"gateway 2,1: many\n{STREET}", "takes a rate"),
        (f"gateway 2,1: -5\n{STREET}", "takes a rate"),
        (f"gateway: 9\n{STREET}", "needs a place"),
        (f"gateway 2,1: 2e6\ngateway 6,1: 1\n{STREET}", "gateways add up"),
        (f"origin: 60.5,26.9\n{STREET}", "a tile and perhaps a turn"),
        (f"origin: 126.9,60.5 at 1,1\n{STREET}", "latitude between"),
    ],
)
def test_a_faulty_line_is_told_what_is_wrong(text, words):
    with pytest.raises(MapError, match=words):
        parse_city(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("gateway 0,0: 300\ngateway 4,0: 300\n>--->", []),
        ("gateway 0,0: 300\ngateway 4,0: 100\n>--->", ["only 100 cars an hour can enter"]),
        ("gateway 0,0: 0\ngateway 4,0: 100\n>--->", ["no car can leave"]),
        ("gateway 0,0: 100\nstreet 1,0: closed\n-----\n11111", ["no car can enter"]),
    ],
)
def test_a_gateway_that_cannot_have_its_rate_earns_a_warning(text, words):
    messages = [warning.message for warning in parse_map(text).warnings]
    assert [message.partition(" by ")[0] for message in messages] == words


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        (
            "60.529968,26.949918 at 121,122 turned 24.5",
            Origin((121, 122), 26.949918 + 60.529968j, 24.5),
        ),
        ("-33.9, -70.65 AT 4, 1 ; a guess", Origin((4, 1), -70.65 - 33.9j)),
    ],
)
def test_the_origin_reads_as_it_is_written(text, origin):
    city = parse_city(f"origin: {text}\n{STREET}")
    assert city.settings.origin == parse_city(city_text(city)).settings.origin == origin


def test_the_origin_and_the_gateways_move_after_the_town():
    lines = ["origin: 60,26 at 3,4 turned 5", *(f"gateway 4,{y}: 9" for y in (0, 1, 3, 6, 7))]
    rows = ("+----.." if y in (0, 1, 3, 6, 7) else "|......" for y in range(8))
    text = "\n".join([*lines, *["......."] * 9, *rows])
    with pytest.raises(MapError) as refusal:
        parse_city(text)
    city = parse_city(with_places_moved(lay_out(text, None), refusal.value.problems[0].shift))
    assert city.settings.origin == Origin((3, 13), 26 + 60j, 5)
    assert min(city.gateways) == (4, 9)
