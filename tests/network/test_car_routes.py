from itertools import pairwise, permutations

import pytest

from roadsim.mapfile.reader import parse_city
from roadsim.network.car_routes import car_route
from roadsim.network.routes import shortest_route
from tests.mapfile.drawings import EVERY_STREET, blocks


def moves(lines, start, goal, grid=None):
    route = car_route(parse_city(f"{lines}\n{grid or blocks()}"), start, goal)
    if route:
        assert (route[0], route[-1]) == (start, goal)
        assert all(abs(x - u) + abs(y - v) == 1 for (x, y), (u, v) in pairwise(route))
    return route and len(route) - 1


@pytest.mark.parametrize(
    ("lines", "goal", "expected"),
    [
        ("lanes 10,10 east: left | straight", (20, 6), 9),
        ("lanes 10,10 east: straight right", (20, 6), 51),
        ("barrier 10,10: bollards", (5, 10), 50),
        ("barrier 10,10: bus gate", (5, 10), 50),
        ("barrier 10,10: bollards", (10, 10), None),
        ("lanes 30,10 east: bus", (30, 10), 55),
        ("lanes 30,10 east: any | bus", (30, 10), 15),
    ],
)
def test_a_route_obeys_bans_barriers_and_bus_lanes(lines, goal, expected):
    assert moves(lines, (15, 10), goal) == expected


def test_it_turns_back_at_a_dead_end_for_a_turn_that_is_banned():
    assert moves("lanes 1,1 east: straight", (0, 1), (3, 0), "...|\n---+--") == 8


def test_where_nothing_is_banned_it_is_as_short_as_any():
    plain = parse_city("street 9,6: closed" + EVERY_STREET)
    marked = parse_city("lanes 0,3: 2\n" + plain.text)
    places = [(0, 1), (7, 4), (3, 4), (6, 0), (12, 2), (9, 6), (16, 4)]
    for ends in permutations(places, 2):
        assert len(car_route(marked, *ends) or ()) == len(shortest_route(plain, *ends) or ())
