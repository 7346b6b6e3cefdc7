"""A puzzle's terms: what may be built, and what earns a star."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from roadsim.base.assets import MAPS
from roadsim.base.errors import RoadsimError
from roadsim.city.grid import Tile
from roadsim.games.prices import cost_of
from roadsim.games.scores import Board, TopTen
from roadsim.mapfile.building.sketches import Vetted
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import load_city


class Lesson(NamedTuple):
    """A step of the first puzzle. The first that is not done is shown."""

    words: str
    tiles: tuple[Tile, ...]  # to click, or to drag between
    is_done: Callable[[CityMap], bool]


@dataclass(frozen=True)
class Puzzle:
    name: str  # of its map
    title: str
    blurb: str
    budget: int
    targets_s: tuple[int, int, int]  # the mean journey for one star, for two and for three
    lessons: tuple[Lesson, ...] = ()

    @property
    def path(self) -> Path:
        return MAPS / "puzzles" / f"{self.name}.map"

    @cached_property
    def city(self) -> CityMap:
        return load_city(self.path)

    def cost_of(self, city: CityMap) -> int:
        return cost_of(city, self.city)

    def score_s(self, mean_s: float, is_jammed: bool) -> float:
        """However well the others fare, a street that is jammed leaves one star at most."""
        return max(mean_s, self.targets_s[0]) if is_jammed else mean_s

    def stars_for(self, score_s: float | None) -> int:
        return sum(score_s is not None and score_s <= each for each in self.targets_s)

    def best_s(self) -> float | None:
        return next((entry.score for entry in self.top_ten().entries), None)

    def top_ten(self) -> TopTen:
        return TopTen(Board("puzzle", self.name, self.title, "seconds", lowest_wins=True))


@dataclass(frozen=True)
class WithinTerms(Vetted):
    puzzle: Puzzle

    def applied_to(self, city: CityMap) -> CityMap:
        new = self.sketch.applied_to(city)
        own, given = new.settings, self.puzzle.city.settings
        is_faster = any(zone.limit_mps > given.speed_limit_mps for zone in own.zones)
        if is_faster or any(street.limit_mps for street in own.streets):
            raise RoadsimError("In a puzzle, speed limits stay, unless a zone lowers them.")
        if own.walks != given.walks:
            raise RoadsimError("In a puzzle, the walks stay as they are.")
        if len(own.barriers) < len(given.barriers):
            raise RoadsimError("Cars may not use this street. Its barrier can change, but not go.")
        if (over := self.puzzle.cost_of(new) - self.puzzle.budget) > 0:
            raise RoadsimError(f"That would be {over} over the budget.")
        return new
