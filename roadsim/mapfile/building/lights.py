"""A junction's lights, and what a click can make of their stages."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import Final, NamedTuple

from roadsim.base.errors import RoadsimError
from roadsim.city.analysis.movements import JunctionMovements, movements_at
from roadsim.city.city import City
from roadsim.city.grid import Tile, Turn
from roadsim.city.settings import JunctionSetting
from roadsim.city.stages import (
    MOST_STAGES,
    WALK,
    Group,
    StageSetting,
    cycle_s,
    each_movement,
    movements,
)
from roadsim.mapfile.edit.edits import junction_setting_at

_ROUND_GREEN_S: Final = 20.0
_ARROW_GREEN_S: Final = 10.0
_WALK_S: Final = 8.0


class Lights(NamedTuple):
    """Each change returns a setting that the map accepts, or raises RoadsimError with why not."""

    setting: JunctionSetting
    junction: JunctionMovements

    def fixed(self) -> JunctionSetting:
        greens_s = self.setting.greens_s or tuple(map(_usual_green_s, self.setting.stages))
        return replace(self.setting, greens_s=greens_s)

    def responsive(self) -> JunctionSetting:
        return replace(self.setting, greens_s=None, offset_s=0.0)

    def with_green(self, nth: int, green_s: float) -> JunctionSetting:
        timed = self._timed
        timed[nth] = timed[nth][0], green_s
        return self._with(timed)

    def with_offset(self, offset_s: float) -> JunctionSetting:
        return self._replace(setting=replace(self.setting, offset_s=offset_s))._with(self._timed)

    def place_for_arrows(self, headings: str) -> int:
        """They lead: the turning cars go first, and then the road's own stage."""
        ahead, stages = Group(headings, Turn.STRAIGHT).movements, self.setting.stages
        return next((nth for nth, stage in enumerate(stages) if stage.movements & ahead), 0)

    def with_arrows(self, headings: str) -> JunctionSetting:
        """With a stage that protects one road's turns across oncoming traffic."""
        word = self.junction.turn_across.name.lower()
        if not (turns := self.junction.giving_way(StageSetting.of(Group(headings)))):
            raise RoadsimError(f"No {word} turn off the {headings} road meets oncoming traffic.")
        if any(stage.arrows & turns == turns for stage in self.setting.stages):
            raise RoadsimError(f"A stage protects those {word} turns already.")
        ways = [way for way, _ in each_movement(turns)]
        # If only one side turns, the rest of that side may as well go too.
        stage = StageSetting(turns if len(ways) > 1 else movements(*ways), turns)
        return self._with_stage(self.place_for_arrows(headings), stage)

    def with_walk(self) -> JunctionSetting:
        if WALK in self.setting.stages:
            raise RoadsimError("There is a walk stage already.")
        return self._with_stage(len(self.setting.stages), WALK)

    def with_one_approach(self) -> JunctionSetting:
        """With a stage for the next approach that has none to itself."""
        stages = self.setting.stages
        own = [StageSetting(movements(way)) for way, _ in each_movement(self.junction.allowed)]
        return self._with_stage(len(stages), min(own, key=stages.count, default=WALK))

    def without_stage(self, nth: int) -> JunctionSetting:
        if len(timed := self._timed) <= 2:
            raise RoadsimError("Lights need two stages. Add another first.")
        del timed[nth]
        return self._with(timed)

    def with_stage_moved(self, nth: int, to: int) -> JunctionSetting:
        timed = self._timed
        timed.insert(to, timed.pop(nth))
        return self._with(timed)

    def with_movement(self, nth: int, heading: int, turn: Turn) -> JunctionSetting:
        """If that stage has it already, it loses it."""
        timed, one = self._timed, movements(heading, turn=turn)
        was, green_s = timed[nth]
        stage = self._showing(was, heading, was.movements ^ one)
        if was.movements & one and self.junction.stage_misfit(stage):
            # Only a round green can give way, so the turn across goes with the rest.
            across = movements(heading, turn=self.junction.turn_across)
            stage = self._showing(was, heading, stage.movements & ~across)
        timed[nth] = stage, green_s
        return self._with(timed)

    def _showing(self, stage: StageSetting, heading: int, wanted: int) -> StageSetting:
        """To one approach: a round green if all its turns are wanted, and else arrows."""
        approach = movements(heading)
        own = approach & self.junction.allowed
        green, arrows = (approach, 0) if wanted & own == own else (wanted & own,) * 2
        return StageSetting(stage.movements & ~approach | green, stage.arrows & ~approach | arrows)

    @property
    def _timed(self) -> list[tuple[StageSetting, float]]:
        return list(zip(self.setting.stages, self.fixed().greens_s or (), strict=True))

    def _with_stage(self, nth: int, stage: StageSetting) -> JunctionSetting:
        if len(timed := self._timed) == MOST_STAGES:
            raise RoadsimError(f"Lights have {MOST_STAGES} stages at most. Remove one first.")
        timed.insert(nth, (stage, _usual_green_s(stage)))
        return self._with(timed)

    def _with(self, timed: list[tuple[StageSetting, float]]) -> JunctionSetting:
        stages, greens_s = zip(*timed, strict=True)
        if misfit := self.junction.misfit(stages):
            is_starved = not any(map(self.junction.stage_misfit, stages))
            remedy = "Give it green in another stage first." if is_starved else ""
            raise RoadsimError(f"The junction then {misfit.partition('. ')[0]}. {remedy}".strip())
        if not self.setting.greens_s:
            return replace(self.setting, stages=stages)
        offset_s = self.setting.offset_s % cycle_s(greens_s)
        return replace(self.setting, stages=stages, greens_s=greens_s, offset_s=offset_s)


@lru_cache(maxsize=1)  # a card asks at every frame
def lights_at(city: City, tile: Tile) -> Lights:
    return Lights(junction_setting_at(city, tile), movements_at(city, tile))


def _usual_green_s(stage: StageSetting) -> float:
    return _WALK_S if stage == WALK else _ARROW_GREEN_S if stage.arrows else _ROUND_GREEN_S
