"""One page that plots each count against its flow, and shows where it is. It fetches nothing."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Final

import numpy as np

from roadsim.base.files import write_bytes
from roadsim.experiments.calibration.calibration import GOOD_GEH, Calibration
from roadsim.experiments.report.templates import faded_picture, page_of

_STEPS: Final = (20, 50, 100, 200, 500, 1000, 2000, 5000)  # between the marks of an axis
_MOST_MARKS: Final = 6


def write_report(path: Path, calibration: Calibration) -> None:
    counts = calibration.counts
    most = max(max(c.per_hour, c.simulated_per_hour, c.withheld_per_hour or 0) for c in counts)
    step = next((step for step in _STEPS if most < step * _MOST_MARKS), _STEPS[-1])
    top = step * (math.floor(most / step) + 1)
    page = page_of(
        "calibration/report.html",
        result=calibration,
        good_geh=GOOD_GEH,
        marks=range(0, top + 1, step),
        band=_band(top),
        picture=faded_picture(calibration.city),
    )
    write_bytes(path, page)


def _band(top: float) -> list[tuple[float, float]]:
    """The outline of the counts and flows that match, up to the top of both axes."""
    counts, half = top * np.linspace(0, 1, 40) ** 2, GOOD_GEH**2 / 4
    flows = np.minimum(counts + half + np.sqrt(half**2 + 4 * half * counts), top)
    upper = list(zip(counts.tolist(), flows.tolist(), strict=True))
    return [(0, 0), *upper, *((flow, count) for count, flow in reversed(upper))]
