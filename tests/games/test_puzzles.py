import pytest

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import EAST, SOUTH
from roadsim.city.settings import JunctionControl, JunctionSetting, StreetSetting
from roadsim.experiments.verdicts import attempt_at, attempt_of, trial_of
from roadsim.games.puzzles.bundled import PUZZLES
from roadsim.games.puzzles.puzzle import WithinTerms
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import (
    Bulldoze,
    Direction,
    JunctionRules,
    Road,
    StreetRules,
)
from roadsim.mapfile.reader import read_map


def road(start, end, **options):
    return Road(RoadKind.TWO_WAY, start, end, **options)


def lights(tile):
    return JunctionRules(JunctionSetting(tile, JunctionControl.LIGHTS))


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
}


def stars_after(puzzle, sketches):
    city = puzzle.city
    for sketch in sketches:
        city = WithinTerms(sketch, puzzle).applied_to(city)
    experiment = attempt_at(puzzle, city)
    trials = [trial_of(experiment, index, True) for index in range(experiment.seeds)]
    return puzzle.stars_for(attempt_of(experiment, trials).mean_trip_s)


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
def test_each_is_solved_within_its_budget_and_doing_nothing_fails(puzzle):
    assert not read_map(puzzle.path).warnings
    assert stars_after(puzzle, []) == 0
    assert stars_after(puzzle, SOLUTIONS[puzzle.name]) == 3


def test_cutting_trips_off_wins_nothing():
    cut = [road((14, 4), (22, 4)), Bulldoze((8, 3), (8, 3)), Bulldoze((8, 5), (8, 5))]
    assert stars_after(PUZZLES[0], cut) == 0


@pytest.mark.parametrize(
    ("sketch", "reason"),
    [
        (road((8, 12), (22, 12)), "90 over the budget"),
        (StreetRules(StreetSetting((14, 2), limit_mps=30)), "limits stay"),
    ],
)
def test_what_breaks_the_terms_is_refused(sketch, reason):
    puzzle = next(each for each in PUZZLES if each.name == "second-bridge")
    with pytest.raises(RoadsimError, match=reason):
        WithinTerms(sketch, puzzle).applied_to(puzzle.city)
