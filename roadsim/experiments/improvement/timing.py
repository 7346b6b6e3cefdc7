"""Fixed lights by the book: Webster's cycle and splits, and the offsets of a green wave."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from roadsim.city.easing.alignment import Reals
from roadsim.city.settings import JunctionSetting
from roadsim.city.stages import AMBER_S, WALK, cycle_s, each_movement, movements

SATURATION_PER_HOUR: Final = 1700  # of a lane with green
_LOST_S: Final = 4.0  # at each change of stage
_CYCLES_S: Final = (30, 120)
_LEAST_GREEN_S: Final = 6
_WALK_S: Final = 8


def flow_ratios(setting: JunctionSetting, loads: Reals) -> list[float]:
    """The share of the time that each stage needs.

    `loads` are cars an hour for each lane, by heading and turn. A movement with green in several
    stages is served by its arrow, or else by the first.
    """
    ratios, served = [0.0] * len(setting.stages), 0
    for nth, stage in sorted(enumerate(setting.stages), key=lambda each: not each[1].arrows):
        own = stage.arrows or stage.movements & ~served
        by_heading = np.zeros(4)
        for heading, turn in each_movement(own):
            by_heading[heading] += loads[heading, turn]
        ratios[nth], served = float(by_heading.max()) / SATURATION_PER_HOUR, served | own
    return ratios


def webster_cycle_s(ratios: list[float]) -> float:
    best_s = (1.5 * _LOST_S * len(ratios) + 5) / max(1 - sum(ratios), 0.05)
    return min(max(best_s, _CYCLES_S[0]), _CYCLES_S[1])


def with_cycle(setting: JunctionSetting, ratios: list[float], wanted_s: float) -> JunctionSetting:
    """Greens in whole seconds, which go by the ratios as far as the shortest allow."""
    least_s = np.array([_WALK_S if stage == WALK else _LEAST_GREEN_S for stage in setting.stages])
    green_s = max(round(wanted_s - AMBER_S * len(ratios)), least_s.sum())
    shares = np.add(ratios, 1e-9) / (sum(ratios) + 1e-9 * len(ratios))
    greens_s = np.maximum(np.round(shares * green_s), least_s)
    while (excess_s := greens_s.sum() - green_s) != 0:
        greens_s[np.argmax(greens_s - least_s)] -= np.sign(excess_s)
    return replace(setting, greens_s=tuple(greens_s.tolist()), offset_s=0.0)


def green_wave(
    settings: list[JunctionSetting],
    headings: Sequence[int],
    apart_s: Sequence[float],
    onward: float,
) -> list[JunctionSetting]:
    """Offsets for lights of one cycle, which a road passes with these headings.

    `onward` is the weight of that direction against the other, from 0 to 1. Each would have the
    middles of the greens a drive apart, so the wave takes their mean round the cycle.
    """
    found, middle_s = [], 0.0
    for setting, heading, drive_s in zip(settings, headings, [0.0, *apart_s], strict=True):
        greens_s = setting.greens_s or ()
        turn = 2 * math.pi / cycle_s(greens_s)
        ideal = cmath.rect(1, turn * drive_s)
        middle_s += cmath.phase(onward * ideal + (1 - onward) * ideal.conjugate()) / turn
        own = (n for n, stage in enumerate(setting.stages) if stage.movements & movements(heading))
        nth = max(own, key=greens_s.__getitem__)
        offset_s = round(middle_s - cycle_s(greens_s[:nth]) - greens_s[nth] / 2)
        found.append(replace(setting, offset_s=offset_s % cycle_s(greens_s)))
    return found
