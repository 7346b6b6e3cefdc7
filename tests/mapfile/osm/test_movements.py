"""Cars can take each real way through a junction, and no other."""

import cmath

import pytest

from roadsim.mapfile.bus_ways import ways_in
from roadsim.mapfile.osm.laying.router import Laying
from tests.mapfile.osm.sketch import Sketch

WEST, EAST, NORTH, SOUTH = ARMS = -1, 1, 1j, -1j


class Crossroads(Sketch):
    """In a ring road, so that there is always a long way round."""

    def __init__(self, turn=1, **west):
        super().__init__()
        self.turn = turn
        self.street(
            *(turn * 150 * at for at in (1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j, -1j, 1 - 1j, 1))
        )
        self.arms = {
            arm: self.street(150 * arm * turn, 70 * arm * turn, 0, **(west if arm == WEST else {}))
            for arm in ARMS
        }

    def restrict(self, start, goal, **tags):
        ends = ("way", self.arms[start], "from"), ("way", self.arms[goal], "to")
        self.relation([*ends, ("node", self.node(0), "via")], **{"type": "restriction"} | tags)

    def ways_on(self, town, start):
        others = (arm for arm in ARMS if arm != start)
        return {
            arm for arm in others if is_direct(town, 30 * start * self.turn, 30 * arm * self.turn)
        }


def is_direct(town, start, goal):
    """By the map's one-way rules and bans, without turning back at another junction."""
    (leg,) = ways_in(town.city).legs([town.road_near(start), town.road_near(goal)])
    return 0 < 12 * len(leg) < 2 * abs(goal - start) + 50


@pytest.mark.parametrize(
    ("goal", "tags", "ways_on"),
    [
        (NORTH, {"restriction": "no_left_turn"}, {EAST, SOUTH}),
        (EAST, {"restriction": "only_straight_on"}, {EAST}),
        (SOUTH, {"restriction:motorcar": "only_right_turn"}, {SOUTH}),
        (EAST, {"restriction": "no_straight_on", "except": "psv;bicycle"}, {NORTH, SOUTH}),
        (NORTH, {"restriction": "no_left_turn", "except": "psv; motorcar"}, {NORTH, EAST, SOUTH}),
        (NORTH, {"restriction:hgv": "no_left_turn"}, {NORTH, EAST, SOUTH}),
        (SOUTH, {"restriction": "no_right_turn_on_red"}, {NORTH, EAST, SOUTH}),
    ],
)
def test_a_restriction_bans_its_turns_and_no_others(tmp_path, goal, tags, ways_on):
    sketch = Crossroads()
    sketch.restrict(WEST, goal, **tags)
    town = sketch.town(tmp_path)
    assert sketch.ways_on(town, WEST) == ways_on
    assert sketch.ways_on(town, SOUTH) == {WEST, NORTH, EAST}
    assert town.summary.kept["turn restriction"] == (len(ways_on) < 3)
    assert town.summary.lost == town.summary.invented == []


@pytest.mark.parametrize("keep_left", [False, True])
def test_a_ban_holds_from_a_one_way_street(tmp_path, keep_left):
    sketch = Crossroads(cmath.rect(1, 0.5), oneway="yes")
    sketch.restrict(WEST, NORTH, restriction="no_left_turn")
    assert sketch.ways_on(sketch.town(tmp_path, keep_left=keep_left), WEST) == {EAST, SOUTH}


def test_turning_back_can_be_banned_alone(tmp_path):
    sketch = Crossroads()
    sketch.restrict(WEST, WEST, restriction="no_u_turn")
    town = sketch.town(tmp_path)
    assert sketch.ways_on(town, WEST) == {NORTH, EAST, SOUTH}
    assert list(town.city.sections.allowed_turns) == [(town.road_near(0), 0)]


def test_a_ban_that_holds_only_at_times_is_listed(tmp_path):
    sketch = Crossroads()
    sketch.restrict(WEST, NORTH, restriction__conditional="no_left_turn @ (07:00-09:00)")
    town = sketch.town(tmp_path)
    assert NORTH in sketch.ways_on(town, WEST)
    assert [(each.kind, each.tile) for each in town.summary.lost] == [
        ("turn restriction", town.tile(0))
    ]


def test_a_ban_by_way_of_a_street_holds_where_nobody_else_needs_the_turn(tmp_path):
    sketch = Sketch()
    sketch.street(-100, -100 + 200j, 100 + 200j, 100, 100 - 100j, -100 - 100j, -100)
    start, via = sketch.street(-100, 0, oneway="yes"), sketch.street(0, 40j, oneway="yes")
    goal = sketch.street(40j, -100 + 200j, oneway="yes")
    sketch.street(40j, 100 + 200j, oneway="yes")
    sketch.street(0, 100, oneway="yes")
    members = [("way", start, "from"), ("way", via, "via"), ("way", goal, "to")]
    sketch.relation(members, type="restriction", restriction="no_u_turn")
    town = sketch.town(tmp_path)
    # Its last street could then not be reached at all, so the ban is lifted, and listed.
    assert is_direct(town, -40, -30 + 88j)
    assert [each.kind for each in town.summary.lost] == ["turn restriction"]

    sketch.street(100, 40j, oneway="yes")
    town = sketch.town(tmp_path)
    assert is_direct(town, 50 + 20j, -30 + 88j) and is_direct(town, -40, 30 + 88j)
    assert not is_direct(town, -40, -30 + 88j)
    assert town.summary.lost == []


def test_no_ban_cuts_a_street_off(tmp_path):
    sketch = Sketch()
    sketch.street(100, 100 + 100j, -100 + 100j, -100, oneway="yes")
    start = sketch.street(-100, 0, oneway="yes")
    sketch.street(0, 100, oneway="yes")
    members = [("way", start, "from"), ("way", sketch.street(0, -100j), "to")]
    members += [("node", sketch.node(0), "via")]
    sketch.relation(members, type="restriction", restriction="no_right_turn")
    town = sketch.town(tmp_path)
    assert is_direct(town, -30, -30j)
    assert "turn restriction" in "".join(line for line in town.summary.lines if "Lost" in line)


@pytest.mark.parametrize("plug", [(0, 20), (20, 0)])
def test_nobody_drives_through_against_a_short_one_way_part(tmp_path, plug):
    sketch = Sketch()
    sketch.street(-60, 0, 200j, 200 + 200j, 200, 260)
    sketch.street(*plug, oneway="yes")
    sketch.street(20, 200)
    town, (start, goal) = sketch.town(tmp_path), (-30, 230)[:: 1 if plug[1] else -1]
    assert is_direct(town, start, goal)
    assert not is_direct(town, goal, start)


def test_a_junction_that_tiles_merge_gains_no_turn(tmp_path):
    """Two T's lie 10 m apart, and the bit between them is one-way."""
    sketch = Sketch()
    sketch.street(
        -150, -150 + 150j, 150j, 150 + 150j, 150, 150 - 150j, 10 - 150j, -150 - 150j, -150
    )
    for line in ((-150, 0), (150j, 0), (10, 150), (10, 10 - 150j)):
        sketch.street(*line)
    sketch.street(0, 10, oneway="yes")
    town = sketch.town(tmp_path)
    assert is_direct(town, -40, 50) and is_direct(town, 40j, 10 - 40j)
    assert not (is_direct(town, 50, -40) or is_direct(town, 10 - 40j, 40j))
    assert town.summary.invented == []


def median_gap(way):
    """A side street crosses an avenue, and goes on as a one-way street."""
    sketch = Sketch()
    sketch.street(-100, 0, 100, 100 + 12j, 12j, -100 + 12j, -100, highway="primary", oneway="yes")
    sketch.street(-100j, 0, 12j)
    sketch.street(*[12j, 100j, 100 + 100j, 100 + 12j][::way], oneway="yes")
    return sketch


@pytest.mark.parametrize("way", [1, -1])
def test_a_way_that_the_first_laying_cuts_is_mended_or_listed(tmp_path, monkeypatch, way):
    monkeypatch.setattr(Laying, "_is_barred", lambda laying, edge: False)
    town = median_gap(way).town(tmp_path)
    assert town.drive_m(-40j, -40 + 14j) < 130 > town.drive_m(40 + 14j, -40j)
    assert town.summary.lost == town.summary.invented == []

    monkeypatch.setattr(Laying, "lay_apart", lambda laying, edges: None)
    summary = median_gap(way).town(tmp_path).summary
    assert {each.kind for each in summary.lost + summary.invented} & {"movement", "return lane"}
