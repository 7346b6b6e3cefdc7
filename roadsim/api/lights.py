"""What a script may say about the stages of lights."""

from __future__ import annotations

import re
from contextlib import suppress

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import JunctionControl, JunctionSetting
from roadsim.city.stages import USUAL_STAGES
from roadsim.games.setup import LONGEST_RUN_S, number
from roadsim.mapfile.syntax.settings.stage_words import read_stage


def as_phase(phase: str | None) -> str | None:
    """A stage's own name, however a map might spell it. Anything else is the world's to refuse."""
    with suppress(ValueError):
        return read_stage(phase).name if isinstance(phase, str) else phase
    return phase


def fixed_plan(
    city: City, tile: Tile, times_s: tuple[float, ...], named_s: dict[str, float]
) -> JunctionSetting:
    """The times are bound as to a function with a parameter for each stage, and `offset_s=0`."""
    index = city.controls.index_of(tile)
    stages = (
        city.controls.stages_of(int(city.controls.signal[index])) if index >= 0 else USUAL_STAGES
    )
    names = [re.sub(r"\W+", "_", stage.name) + "_s" for stage in stages] + ["offset_s"]
    unbound = names[len(times_s) :]
    if len(times_s) > len(names) or {*unbound} - {"offset_s"} != {*named_s} - {*unbound[-1:]}:
        raise RoadsimError(
            f"set_plan takes a green for each of this junction's {len(stages)} stages, and perhaps"
            f' an offset: {", ".join(names)}. To change the stages, give set a "junction" line.'
        )
    given = [*times_s, *(named_s.get(name, 0) for name in unbound)]
    *greens_s, offset_s = (
        number(*each, 0, LONGEST_RUN_S) for each in zip(names, given, strict=True)
    )
    return JunctionSetting(tile, JunctionControl.LIGHTS, tuple(greens_s), offset_s, stages)
