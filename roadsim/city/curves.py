"""Chains of lines and arcs. A point is x + iy in meters, and angles turn to the right."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

NEGLIGIBLE_M: Final = 1e-3


class Pose(NamedTuple):
    at: complex
    facing: complex  # of length 1

    def after(self, curvature: float, length_m: float) -> Pose:
        turned = cmath.exp(1j * curvature * length_m)
        chord = (turned - 1) / (1j * curvature) if curvature else length_m
        return Pose(self.at + chord * self.facing, self.facing * turned)

    def aside(self, right_m: float) -> Pose:
        return Pose(self.at + 1j * right_m * self.facing, self.facing)

    def about(self) -> Pose:
        return Pose(self.at, -self.facing)


class Curve(NamedTuple):
    start: Pose
    bends: tuple[tuple[float, float], ...]  # the curvature and length of each piece

    @property
    def length_m(self) -> float:
        return sum(length_m for _, length_m in self.bends)

    @property
    def end(self) -> Pose:
        *_, (pose, curvature, length_m) = self.pieces()
        return pose.after(curvature, length_m)

    def pieces(self) -> Iterator[tuple[Pose, float, float]]:
        """Each piece's start, curvature and length."""
        pose = self.start
        for curvature, length_m in self.bends:
            yield pose, curvature, length_m
            pose = pose.after(curvature, length_m)

    def points(self, apart_m: float) -> NDArray[np.complex128]:
        return np.array(
            [
                pose.after(curvature, along_m).at
                for pose, curvature, length_m in self.pieces()
                for along_m in np.linspace(0, length_m, math.ceil(length_m / apart_m) + 1).tolist()
            ]
        )

    def aside(self, right_m: float) -> Curve:
        """The curve that runs beside this one."""
        bends = ((k / (1 - k * right_m), m * (1 - k * right_m)) for k, m in self.bends)
        return Curve(self.start.aside(right_m), tuple(bends))

    def reversed(self) -> Curve:
        return Curve(self.end.about(), tuple((-k, m) for k, m in self.bends[::-1]))


def chain(start: Pose, *bends: tuple[float, float]) -> Curve:
    """A curve of those pieces that have any length."""
    return Curve(start, tuple((k, m) for k, m in bends if m > NEGLIGIBLE_M))


def join(start: Pose, end: Pose, widest_m: float = math.inf) -> Curve:
    """The gentlest way between two poses: an arc and a line, or an S if they are parallel.

    `widest_m` bounds the radius of that arc.
    """
    away, turned = (end.at - start.at) / start.facing, cmath.phase(end.facing / start.facing)
    if abs(turned) > 0.01:
        after_m = away.imag / math.sin(turned)  # from where their lines cross
        before_m = away.real - after_m * math.cos(turned)
        cut_m = min(before_m, after_m, widest_m * abs(math.tan(turned / 2)))
        curvature = math.tan(turned / 2) / cut_m
        arc = curvature, turned / curvature
        return chain(start, (0.0, before_m - cut_m), arc, (0.0, after_m - cut_m))
    if abs(away.imag) < NEGLIGIBLE_M:
        return chain(start, (0.0, away.real))
    curvature = 4 * away.imag / abs(away) ** 2
    length_m = 2 * cmath.phase(away) / curvature
    return chain(start, (curvature, length_m), (-curvature, length_m))
