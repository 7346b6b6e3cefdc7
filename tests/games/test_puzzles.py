from dataclasses import replace

import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, SOUTH, Turn
from roadsim.city.settings import (
    BarrierKind,
    CrossingKind,
    JunctionControl,
    JunctionSetting,
    StreetSetting,
)
from roadsim.experiments.verdicts import PUZZLE_SEEDS, attempt_at, attempt_of, trial_of
from roadsim.games.puzzles.bundled import PUZZLES
from roadsim.games.puzzles.puzzle import WithinTerms
from roadsim.mapfile.building.carriageways import Carriageway, carriageways_at
from roadsim.mapfile.building.lights import Lights, lights_at
from roadsim.mapfile.building.regulations import Barrier, LaneChange, LightsChange
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import (
    Bulldoze,
    Direction,
    JunctionRules,
    Road,
    StreetRules,
)
from roadsim.mapfile.building.transit import AddStop, Crossing, Interval
from roadsim.mapfile.reader import read_map


def road(start, end, **options):
    return Road(RoadKind.TWO_WAY, start, end, **options)


def lights(tile):
    return JunctionRules(JunctionSetting(tile, JunctionControl.LIGHTS))


def city_of(name):
    return BY_NAME[name].city


def eastbound(name, tile, how, *given):
    (way,) = (way for way in carriageways_at(city_of(name), tile) if way.heading == EAST)
    return LaneChange(tile, way, how, given)


BY_NAME = {puzzle.name: puzzle for puzzle in PUZZLES}
BUS = [AddStop("1", (36, 12), first=(4, 12)), Interval("1", 120)]
SOLUTIONS = {
    "first-fix": [lights((8, 4)), road((14, 4), (22, 4))],
    "green-light": [lights((9, 6)), lights((19, 6))],
    "wrong-way": [
        Direction(link, 0) for link in (((9, 6), EAST), ((16, 6), EAST), ((12, 3), SOUTH))
    ],
    "second-bridge": [road((8, 10), (22, 10))],
    "crosstown": [
        road((14, 6), (14, 10), flies_over=True),
        road((12, 8), (14, 10)),
    ],
    "school-run": [Crossing((14, 5), CrossingKind.LIGHTS)],
    "left-behind": [eastbound("left-behind", (6, 6), Carriageway.with_lane, -1)],
    "rat-run": [Barrier((14, 7), BarrierKind.BOLLARDS)],
    "round-the-block": [eastbound("round-the-block", (5, 6), Carriageway.with_turn, 0, Turn.LEFT)],
    "long-walk": [Barrier((20, 12), BarrierKind.BUS_GATE), *BUS],
}
# With the most stars that each earns.
OBVIOUS_FIXES = {
    "school-run": ([Crossing((14, 5), CrossingKind.ZEBRA)], 0),
    "left-behind": (
        [
            LightsChange(
                lights_at(city_of("left-behind"), (14, 6)), Lights.with_arrows, ("east-west",)
            )
        ],
        1,
    ),
    "rat-run": ([lights((10, 7))], 1),
    "round-the-block": ([lights((11, 6))], 0),
    "long-walk": (BUS, 2),
}


def attempt_after(puzzle, sketches, seeds=PUZZLE_SEEDS):
    city = puzzle.city
    for sketch in sketches:
        city = WithinTerms(sketch, puzzle).applied_to(city)
    experiment = attempt_at(puzzle, city)
    return attempt_of(experiment, [trial_of(experiment, index, True) for index in range(seeds)])


def stars_after(puzzle, sketches, seeds=PUZZLE_SEEDS):
    return puzzle.stars_for(attempt_after(puzzle, sketches, seeds).score_s(puzzle))


@pytest.mark.parametrize("name", BY_NAME)
def test_each_is_solved_within_its_budget_and_doing_nothing_fails(name):
    assert not read_map(BY_NAME[name].path).warnings
    assert stars_after(BY_NAME[name], [], seeds=1) == 0
    assert stars_after(BY_NAME[name], SOLUTIONS[name]) == 3


@pytest.mark.parametrize("name", OBVIOUS_FIXES)
def test_the_obvious_fix_falls_short(name):
    sketches, most = OBVIOUS_FIXES[name]
    assert stars_after(BY_NAME[name], sketches) <= most


def test_a_jam_leaves_one_star_whatever_the_mean_and_is_named():
    lenient = replace(BY_NAME["green-light"], targets_s=(300, 200, 100))
    attempt = attempt_after(lenient, [lights((9, 6))], seeds=1)
    assert attempt.mean_s < 100 and lenient.stars_for(attempt.score_s(lenient)) == 1
    assert (22, 6) in attempt.queue.by_tile


def test_cutting_trips_off_wins_nothing():
    cut = [road((14, 4), (22, 4)), Bulldoze((8, 3), (8, 3)), Bulldoze((8, 5), (8, 5))]
    assert stars_after(PUZZLES[0], cut, seeds=1) == 0


@pytest.mark.parametrize(
    ("name", "sketch", "reason"),
    [
        ("second-bridge", road((8, 12), (22, 12)), "90 over the budget"),
        ("second-bridge", StreetRules(StreetSetting((14, 2), limit_mps=30)), "limits stay"),
        ("long-walk", Barrier((20, 12), None), "can change, but not go"),
    ],
)
def test_what_breaks_the_terms_is_refused(name, sketch, reason):
    with pytest.raises(RoadsimError, match=reason):
        WithinTerms(sketch, BY_NAME[name]).applied_to(city_of(name))
