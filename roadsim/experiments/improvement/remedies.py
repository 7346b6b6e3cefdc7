"""What an engineer would try at a junction, or along a road with lights, given its traffic."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.analysis.movements import movements_at
from roadsim.city.easing.alignment import Reals
from roadsim.city.grid import COMPASS, Tile, Turn, beside
from roadsim.city.settings import JunctionControl, JunctionSetting, LanesSetting
from roadsim.city.stages import USUAL_STAGES
from roadsim.experiments.improvement import timing
from roadsim.experiments.improvement.scope import Scope
from roadsim.mapfile.building.carriageways import Carriageway, carriageways_at
from roadsim.mapfile.building.lights import Lights
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import junction_setting_at, line_for, with_line_for

# In cars an hour. Outside these, a remedy is not worth a run.
_MOST_FOR_STOP_SIGNS: Final = 700
_LEAST_FOR_LIGHTS: Final = 400
_LEAST_FOR_A_LANE: Final = 30
_LEAST_FOR_AN_ARROW: Final = 80
_LEAST_ONCOMING: Final = 150
_MOST_BANNED_SHARE: Final = 0.25  # of an approach's cars
_LEAST_MAIN_SHARE: Final = 0.35  # of a junction's cars, on a road that may be its main one
_LONGER: Final = 1.6  # than Webster's cycle, which takes no account of turns that block


class Remedy(NamedTuple):
    what: str
    lines: tuple[str, ...]
    detoured: float = 0.0  # cars an hour
    detour_s: float = 0.0  # for each, at most. No watch of the junction would see it


class Approach(NamedTuple):
    heading: int  # into the junction
    tile: Tile  # the last of its street
    way: Carriageway

    def setting(self, changed: Carriageway) -> LanesSetting:
        heading = None if changed.is_one_way else changed.heading
        return LanesSetting(self.tile, changed.typed or changed.lanes, heading)


class Junction:
    """`turning` has its cars an hour, by heading and turn."""

    def __init__(self, city: CityMap, tile: Tile, turning: Reals) -> None:
        self.city, self.turning = city, turning
        self.lights = Lights(junction_setting_at(city, tile), movements_at(city, tile))
        self.setting = self.lights.setting
        self.approaches = list(_approaches(city, tile))

    @property
    def has_lights(self) -> bool:
        return self.setting.control == JunctionControl.LIGHTS

    @property
    def flow_ratios(self) -> list[float]:
        loads = self.turning.copy()
        for heading, _, way in self.approaches:
            for turn in Turn:
                lanes = sum(lane.turns >> turn & 1 for lane in way.lanes)
                loads[heading, turn] /= max(lanes, 1)
        return timing.flow_ratios(self.setting, loads)

    def with_cycle(self, cycle_s: float) -> JunctionSetting:
        return timing.with_cycle(self.setting, self.flow_ratios, cycle_s)

    def remedies(self, scope: Scope) -> Iterator[Remedy]:
        """Some may change nothing, or not fit."""
        yield from self._greens()
        if scope.is_retiming:
            return
        if not (self.has_lights and scope.has_people):
            yield from self._simpler_controls()
        if self.has_lights or self.turning.sum() > _LEAST_FOR_LIGHTS:
            yield self._remedy("lights that respond to queues", self._responsive)
        across = self.lights.junction.turn_across
        yield from self._turn_lanes(across)
        yield from self._turn_lanes(Turn(across ^ 2))
        yield from self._bans(across)

    def _remedy(self, what: str, *settings: JunctionSetting | LanesSetting) -> Remedy:
        own = (each for each in settings if each != self.setting)
        return Remedy(what, tuple(line_for(self.city, each) for each in own))

    def _simpler_controls(self) -> Iterator[Remedy]:
        tile, by_heading = self.setting.tile, self.turning.sum(axis=1)
        mains = [n for n in (0, 1) if by_heading[n::2].sum() > _LEAST_MAIN_SHARE * by_heading.sum()]
        for road in mains:
            main = JunctionSetting(tile, JunctionControl(JunctionControl.MAIN_EAST_WEST + road))
            yield self._remedy(f"priority for {USUAL_STAGES[road].name}", main)
        if len(mains) == 2 and by_heading.sum() < _MOST_FOR_STOP_SIGNS:
            yield self._remedy("stop signs", JunctionSetting(tile, JunctionControl.STOP))
        if self.setting.stages != USUAL_STAGES:
            yield self._remedy("two stages", JunctionSetting(tile, JunctionControl.LIGHTS))

    @property
    def _responsive(self) -> JunctionSetting:
        return replace(self.lights.responsive(), control=JunctionControl.LIGHTS)

    def _greens(self) -> Iterator[Remedy]:
        if self.has_lights:
            cycle_s = timing.webster_cycle_s(self.flow_ratios)
            for factor in (1, _LONGER):
                yield self._remedy("other greens", self.with_cycle(factor * cycle_s))

    def _turn_lanes(self, turn: Turn) -> Iterator[Remedy]:
        """For all approaches that want one and have room, and then with an arrow."""
        city, lanes, name = self.city, {}, turn.name.lower()
        for approach in self.approaches:
            heading, way = approach.heading, approach.way
            others = self.turning[heading].sum() - self.turning[heading, turn]
            is_shared = any(own >> turn & 1 and own != 1 << turn for own, _ in way.lanes)
            if is_shared and min(self.turning[heading, turn], others) >= _LEAST_FOR_A_LANE:
                setting = approach.setting(way.with_lane(-1 if turn == Turn.LEFT else 1))
                with suppress(RoadsimError):
                    city, lanes[heading] = with_line_for(city, setting), setting
        if lanes:
            yield self._remedy(f"a {name}-turn lane {_listed(lanes)}", *lanes.values())
        if turn != self.lights.junction.turn_across:
            return
        if lanes and (self.setting.greens_s or not self.has_lights):
            what = f"a {name}-turn lane {_listed(lanes)}, and lights that respond to queues"
            yield self._remedy(what, *lanes.values(), self._responsive)
        heading = int(np.argmax(self.turning[:, turn] * self._is_opposed))
        if self.turning[heading, turn] >= _LEAST_FOR_AN_ARROW and self._is_opposed[heading]:
            with suppress(RoadsimError):
                lights = self.lights._replace(setting=self._responsive)
                arrows = lights.with_arrows(USUAL_STAGES[heading & 1].name)
                what = f"a protected {name} turn" + " with its lane" * bool(lanes)
                yield self._remedy(what, *lanes.values(), arrows)

    def _bans(self, turn: Turn) -> Iterator[Remedy]:
        """Of the turn that holds up the most cars for each of its own."""
        shares = self.turning[:, turn] / self.turning.sum(axis=1).clip(min=1)
        wanted = (a for a in self.approaches if 0 < shares[a.heading] <= _MOST_BANNED_SHARE)
        opposed = (each for each in wanted if self._is_opposed[each.heading])
        if approach := max(opposed, key=lambda a: self.turning[a.heading].sum(), default=None):
            way = approach.way
            with suppress(RoadsimError):
                for nth in [n for n, lane in enumerate(way.lanes) if lane.turns >> turn & 1]:
                    way = way.with_turn(nth, turn)
                what = f"no {turn.name.lower()} turn {_listed([approach.heading])}"
                detoured = float(self.turning[approach.heading, turn])
                yield self._remedy(what, approach.setting(way))._replace(detoured=detoured)

    @property
    def _is_opposed(self) -> np.ndarray:
        """By heading."""
        return np.roll(self.turning[:, Turn.STRAIGHT], 2) >= _LEAST_ONCOMING


def waves(
    junctions: list[Junction], headings: Sequence[int], apart_s: Sequence[float]
) -> Iterator[Remedy]:
    """For lights in a row, which a road passes with these headings and these drives between."""
    onward, back = (
        sum(each.turning[way ^ flip].sum() for each, way in zip(junctions, headings, strict=True))
        for flip in (0, 2)
    )
    least_s = max(timing.webster_cycle_s(each.flow_ratios) for each in junctions)
    # Both directions have their wave if the lights are half a cycle apart.
    both_ways_s = 2 * float(np.mean(apart_s))
    cycles_s = least_s, _LONGER * least_s, *[both_ways_s] * (least_s < both_ways_s < 2 * least_s)
    # By its ends, since a slanting road may pass a junction with either of two headings.
    east, south = np.subtract(junctions[-1].setting.tile, junctions[0].setting.tile)
    way = int(np.argmax([east, south, -east, -south]))
    what = f"a green wave {COMPASS[way ^ 2 * (back > onward)]}bound"
    for cycle_s in cycles_s:
        settings = [each.with_cycle(cycle_s) for each in junctions]
        for weight in (float(onward >= back), onward / (onward + back)):
            wave = timing.green_wave(settings, headings, apart_s, weight)
            yield Remedy(what, tuple(line_for(junctions[0].city, each) for each in wave))


def _approaches(city: CityMap, tile: Tile) -> Iterator[Approach]:
    controls = city.controls
    for own in controls.tiles_of(tile):
        for arm in range(4):
            last = beside(own, arm)
            is_approach = controls.approaches[controls.index_of(own)] >> arm & 1
            if is_approach and not city.roads.is_flyover(last) and controls.index_of(last) < 0:
                for way in carriageways_at(city, last):
                    if way.end[:2] == (own, arm ^ 2):
                        yield Approach(arm ^ 2, last, way)


def _listed(headings: Iterable[int]) -> str:
    *others, last = (f"{COMPASS[heading]}bound" for heading in sorted(headings))
    listed = f"{', '.join(others)} and {last}" if others else last
    return "on every approach" if len(others) == 3 else listed
