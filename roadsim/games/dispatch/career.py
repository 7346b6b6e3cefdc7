"""The run of shifts, in the order in which they are meant to be played."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from roadsim.games.dispatch.calls import PRESSURES, Booking, CallKind, Pressure
from roadsim.games.scores import Board, TopTen
from roadsim.games.setup import Difficulty, Mode, Setup

_BREAK_IN, _SPEEDER, _GETAWAY, _ = CallKind


@dataclass(frozen=True)
class Assignment:
    name: str  # which saves and score files hold
    title: str
    blurb: str
    map: str
    difficulty: Difficulty
    deck: tuple[CallKind, ...]  # its first calls in order, and the mix of the rest
    targets: tuple[int, int, int]  # the score for one star, for two and for three
    seed: int
    shift_s: float = 240
    police: int | None = None
    reckless: float | None = None
    pressure: Pressure | None = None  # in place of its difficulty's
    finale: tuple[Booking, ...] = ()  # in place of all calls from half a minute before it

    @property
    def setup(self) -> Setup:
        return Setup(
            police=self.police,
            reckless=self.reckless,
            seed=self.seed,
            mode=Mode.DISPATCH,
            shift_s=self.shift_s,
            difficulty=self.difficulty,
            assignment=self.name,
        )

    @property
    def board(self) -> Board:
        return Board("career", self.name, self.title)

    def stars_for(self, score: float) -> int:
        return sum(score >= target for target in self.targets)

    def best_stars(self) -> int:
        return max((self.stars_for(e.score) for e in TopTen(self.board).entries), default=0)


CAREER: Final = (
    Assignment(
        "first-shift",
        "First shift",
        "Send the right car, and choose when all are busy",
        "classic",
        Difficulty.EASY,
        (_BREAK_IN, _BREAK_IN, _SPEEDER, _BREAK_IN),
        (800, 1400, 1700),
        seed=3,
        shift_s=180,
        reckless=0,
        # Whoever takes these in turn has no car left for the one that pays most.
        finale=(
            Booking(112, _BREAK_IN, (13, 1), False),
            Booking(114, _BREAK_IN, (1, 16), False),
            Booking(116, _BREAK_IN, (17, 15), False),
            Booking(118, _BREAK_IN, (6, 1), False),
            Booking(120, _BREAK_IN, (7, 18), False),
            Booking(124, _BREAK_IN, (10, 8), False, stakes=(1000, 40)),
        ),
    ),
    Assignment(
        "posts",
        "Far from the station",
        "Post cars where the next call may come from",
        "harbor",
        Difficulty.NORMAL,
        (_BREAK_IN,),
        (500, 1100, 1500),
        seed=7,
        shift_s=300,
        police=5,
        reckless=0,
        pressure=Pressure((0.45, 0.55), 0.5, first_call_s=30),
    ),
    Assignment(
        "patrols",
        "Speed trap",
        "Patrols find the speeders that nobody reports",
        "country",
        Difficulty.EASY,
        (_BREAK_IN, _SPEEDER),
        (1200, 1900, 2400),
        seed=7,
        reckless=0.2,
        pressure=Pressure((0.3, 0.4), 1.5),
    ),
    Assignment(
        "roadblocks",
        "The causeways",
        "Block the street ahead of a getaway car",
        "islands",
        Difficulty.EASY,
        (_GETAWAY, _BREAK_IN, _GETAWAY),
        (2500, 4400, 5800),
        seed=6,
        shift_s=300,
        police=4,
        reckless=0,
    ),
    Assignment(
        "crashes",
        "Pile-up",
        "Make each crash scene safe, and then open the road",
        "speedway",
        Difficulty.EASY,
        (_BREAK_IN,),
        (1500, 2700, 3400),
        seed=3,
    ),
    Assignment(
        "rush-hour",
        "Rush hour",
        "More calls than cars: choose the ones to let go",
        "wrenmouth",
        Difficulty.HARD,
        (_BREAK_IN, _SPEEDER, _BREAK_IN, _GETAWAY, _BREAK_IN),
        (1200, 2500, 3400),
        seed=4,
        shift_s=300,
        reckless=0.03,
    ),
)


def assignment_of(setup: Setup) -> Assignment | None:
    return next((each for each in CAREER if each.name == setup.assignment), None)


def pressure_of(setup: Setup) -> Pressure:
    assignment = assignment_of(setup)
    return (assignment and assignment.pressure) or PRESSURES[setup.difficulty]
