"""Lines with a width on one side, which is how a direction's traffic is drawn on a map."""

from __future__ import annotations

import numpy as np

from roadsim.city.easing.alignment import Points, Reals


def lengths_along(line: Points) -> Reals:
    return np.append(0, np.cumsum(abs(np.diff(line))))


def band(line: Points, near: float, far: float) -> tuple[Points, Points]:
    """Its edges, so far to the right of the line. The far one ends early, to point the way."""
    along = lengths_along(line)
    tip = along[-1] - min(1.3 * abs(far - near), along[-1] / 2)
    marks = np.append(along[along < tip], [tip, along[-1]])
    points = np.interp(marks, along, line)
    steps = np.exp(1j * np.angle(np.diff(points)))
    ways = (np.append(steps[0], steps) + np.append(steps, steps[-1])) / 2
    miters = 1j * ways / np.maximum(abs(ways) ** 2, 0.5)
    inner, outer = points + near * miters, points + far * miters
    outer[-1] = inner[-1]
    return inner, outer
