"""The puzzles, in the order in which they are meant to be played."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import ACROSS
from roadsim.city.settings import JunctionControl
from roadsim.games.puzzles.puzzle import Lesson, Puzzle
from roadsim.mapfile.city_map import CityMap


def _has_no_stop_sign(city: CityMap) -> bool:
    return JunctionControl.STOP not in city.controls.kinds


def _has_no_gap(city: CityMap) -> bool:
    return bool((city.arms[4, 14:23] & ACROSS == ACROSS).all())


PUZZLES: Final = (
    Puzzle(
        "first-fix",
        "First fix",
        "Learn the tools on a stop sign and a detour",
        budget=120,
        targets_s=(65, 40, 31),
        lessons=(
            Lesson("Click this junction, and give it lights", ((8, 4),), _has_no_stop_sign),
            Lesson("Drag a road across this gap", ((14, 4), (22, 4)), _has_no_gap),
        ),
    ),
    Puzzle("green-light", "Green light", "The lights favor the wrong streets", 40, (45, 33, 27)),
    Puzzle("wrong-way", "Wrong way", "One-way streets send everyone round", 60, (57, 42, 37)),
    Puzzle("second-bridge", "Second bridge", "One bridge is not enough", 340, (56, 44, 42)),
    Puzzle("crosstown", "Crosstown", "Two trunk roads, and one set of lights", 200, (60, 35, 27)),
    Puzzle("school-run", "School run", "The children go a long way round", 20, (70, 45, 34)),
    Puzzle("left-behind", "Left behind", "Left turns hold up the whole street", 80, (75, 45, 37)),
    Puzzle("rat-run", "Rat run", "Through traffic shuns the bypass", 20, (42, 34, 30)),
    Puzzle(
        "round-the-block", "Round the block", "A few drivers stop all the rest", 40, (70, 42, 36)
    ),
    Puzzle("long-walk", "Long walk", "Five minutes on foot to the works", 90, (125, 112, 98)),
)
