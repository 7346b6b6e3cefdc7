"""The movements that a junction has, and which stages suit it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from roadsim.city.city import City
from roadsim.city.grid import COMPASS, LEFT_TO_RIGHT, Tile, Turn, beside
from roadsim.city.stages import (
    EVERY_MOVEMENT,
    MOST_STAGES,
    USUAL_STAGES,
    WALK,
    Group,
    StageSetting,
    each_movement,
    movements,
)

Movement = tuple[int, Turn]  # a heading into a junction, and the turn through all its tiles


class JunctionMovements(NamedTuple):
    """As sets, with no turn back."""

    possible: int
    allowed: int  # those of them that no `lanes` line bans
    side: int  # 1 where traffic keeps right, and -1 where it keeps left

    @property
    def turn_across(self) -> Turn:
        """The one that crosses oncoming traffic."""
        return Turn.LEFT if self.side > 0 else Turn.RIGHT

    def giving_way(self, stage: StageSetting) -> int:
        """Of the allowed movements that have green, those that wait for a gap."""
        turners = {one for one, other in self._meetings(stage) if self._yields(stage, one, other)}
        return sum(movements(heading, turn=turn) for heading, turn in turners)

    def greens(self, stages: Sequence[StageSetting]) -> list[int]:
        """By stage, all that may go, so that nobody waits for a green that never comes.

        A turn back goes with the turn across, and what no stage has goes with its approach.
        """
        found = []
        for stage in stages:
            green = stage.movements & ~stage.arrows | stage.arrows & self.possible
            turners = (way for way, turn in each_movement(green) if turn == self.turn_across)
            found.append(green | movements(*turners, turn=Turn.BACK))
        unserved = EVERY_MOVEMENT & ~reduce(or_, found)
        for approach in map(movements, range(4)):
            own = [nth for nth, green in enumerate(found) if green & approach]
            for nth in own or (nth for nth, stage in enumerate(stages) if stage != WALK):
                found[nth] |= unserved & approach
        return found

    def misfit(self, stages: Sequence[StageSetting]) -> str:
        """Why the junction cannot have these, in words that follow its place. Or nothing."""
        if tuple(stages) == USUAL_STAGES:  # which any junction may have
            return ""
        if not 2 <= len(stages) <= MOST_STAGES:
            remedy = "Add one." if len(stages) < 2 else "Join some with +."
            return f"takes from 2 to {MOST_STAGES} stages, not {len(stages)}. {remedy}"
        if all(stage == WALK for stage in stages):
            return 'never gives cars green. Add a stage for them, such as "east-west".'
        return next(filter(None, map(self.stage_misfit, stages)), "") or self._never_green(stages)

    def stage_misfit(self, stage: StageSetting) -> str:
        """The same, of one stage by itself."""
        for group in stage.groups:
            if not group.movements & self.possible:
                return self._lacking(group)
        for one, other in self._meetings(stage):
            if not (self._yields(stage, one, other) or self._yields(stage, other, one)):
                remedy = "Give them separate stages"
                if one[0] == other[0] ^ 2:
                    remedy += ", or name no turn, so that it gives way"
                return (
                    f'has a conflict in the stage "{stage.name}": the ways of "{_name(one)}" and'
                    f' "{_name(other)}" cross or merge. {remedy}.'
                )
        return ""

    def _lacking(self, group: Group) -> str:
        if own := Group(group.headings).movements & self.possible:
            turns = " or ".join(dict.fromkeys(turn.name.lower() for _, turn in each_movement(own)))
            return f'has no "{group.name}": that traffic can only go {turns}. Name such a turn.'
        headings = dict.fromkeys(COMPASS[way] for way, _ in each_movement(self.possible))
        return (
            f"has no traffic that comes in heading {group.headings}, only {' or '.join(headings)}."
            " Name the way that cars go, not the side that they come from."
        )

    def _never_green(self, stages: Sequence[StageSetting]) -> str:
        waiting = self.allowed & ~reduce(or_, (stage.movements for stage in stages))
        served = self.allowed - waiting
        if whole := {way for way, _ in each_movement(waiting) if not served & movements(way)}:
            name = StageSetting(movements(*whole)).name
            return f'never gives green to traffic heading {name}. Add "{name}" to the stages.'
        for movement in each_movement(waiting):
            return (
                f'never gives green to "{_name(movement)}". Add that to the stages, or ban the'
                ' turn with a "lanes" line.'
            )
        return ""

    def _meetings(self, stage: StageSetting) -> tuple[tuple[Movement, Movement], ...]:
        return _meetings_among(stage.movements & self.allowed, self.side)

    def _yields(self, stage: StageSetting, one: Movement, other: Movement) -> bool:
        is_protected = stage.arrows & movements(one[0], turn=one[1])
        return one == (other[0] ^ 2, self.turn_across) and not is_protected


@lru_cache(maxsize=1024)
def _meetings_among(chosen: int, side: int) -> tuple[tuple[Movement, Movement], ...]:
    pairs = product(each_movement(chosen), repeat=2)
    return tuple((one, other) for one, other in pairs if _meet(one, other, side))


def _meet(one: Movement, other: Movement, side: int) -> bool:
    """Round a junction lie eight mouths, in and out by turns. A way is a chord between two."""
    (start, end), (its_start, its_end) = (
        (2 * (way ^ 2), 2 * (way + turn) + side) for way, turn in (one, other)
    )
    to_end, to_its_start, to_its_end = ((at - start) % 8 for at in (end, its_start, its_end))
    crosses = (to_its_start < to_end) != (to_its_end < to_end)
    return start != its_start and (crosses or to_end == to_its_end)


def movements_at(city: City, tile: Tile) -> JunctionMovements:
    """Of the junction that this tile is part of."""
    tiles, bans = city.controls.tiles_of(tile), city.sections.allowed_turns
    possible, allowed = (_ways_through(city, tiles, turns) for turns in ({}, bans))
    return JunctionMovements(possible, allowed, city.settings.driving_side)


def _ways_through(city: City, tiles: list[Tile], allowed: Mapping[tuple[Tile, int], int]) -> int:
    def ways_out(tile: Tile, way_in: int, passed: frozenset[Tile]) -> Iterator[int]:
        ways, turns = city.ways.item(tile[::-1]), allowed.get((tile, way_in), -1)
        for turn in LEFT_TO_RIGHT:
            way = (way_in + turn) & 3
            if ways >> way & 1 and turns >> turn & 1:
                if (onward := beside(tile, way)) not in tiles:
                    yield way
                elif onward not in passed:
                    yield from ways_out(onward, way, passed | {tile})

    found = {
        movements(heading, turn=(way - heading) & 3)
        for tile, heading in product(tiles, range(4))
        if city.controls.approaches[city.controls.index_of(tile)] >> (heading ^ 2) & 1
        for way in ways_out(tile, heading, frozenset())
        if way != heading ^ 2
    }
    return sum(found)


def _name(movement: Movement) -> str:
    return Group(COMPASS[movement[0]], movement[1]).name
