"""The plan of each set of lights, and its stages."""

from __future__ import annotations

import numpy as np

from roadsim.city.city import City
from roadsim.city.stages import USUAL_STAGES, cycle_s
from roadsim.compiled.records import Rows, new_rows
from roadsim.network.network import Plan, Stage


def plans_of(city: City) -> tuple[Rows[Plan], Rows[Stage]]:
    """Lights that have no plan of their own share the first stages."""
    plans = new_rows(Plan, len(city.controls.lights))
    plans["stages"], listed = len(USUAL_STAGES), [(stage.movements, 0.0) for stage in USUAL_STAGES]
    for signal, setting in city.controls.plans.items():
        plan, greens_s = plans[signal], setting.greens_s or (0.0,) * len(setting.stages)
        plan.first_stage, plan.stages = len(listed), len(setting.stages)
        plan.offset_s = setting.offset_s
        plan.cycle_s = cycle_s(greens_s) if setting.greens_s else 0.0
        listed += zip((stage.movements for stage in setting.stages), greens_s, strict=True)
    stages = new_rows(Stage, len(listed))
    stages["movements"], stages["green_s"] = np.array(listed).T
    return plans, stages
