"""The pieces of a lane on an eased tile: beside its center line, in place of its pattern's.

A point is x + iy in meters.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.easing.alignment import Alignment
from roadsim.city.grid import GENTLE_M, HALF_TILE_M, STEP_X, STEP_Y
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import Exact, Flag, Rows, Whole, new_rows
from roadsim.network.network import Piece, Skeleton

LINE: Final = 0  # the `arc` of a straight


class Part:
    """Of a center line, on one tile."""

    x: Exact
    y: Exact
    cos: Exact
    sin: Exact
    end_x: Exact
    end_y: Exact
    end_cos: Exact
    end_sin: Exact
    curvature: Exact
    length_m: Exact
    arc: Whole  # the same for parts that are laid as one piece
    is_gentle: Flag


def parts_of(alignment: Alignment) -> Rows[Part]:
    arcs = alignment.parts
    parts = new_rows(Part, len(arcs.start))
    ends, facings = arcs.poses(np.arange(len(arcs.start)), arcs.length_m)
    for prefix, at, facing in (("", arcs.start, arcs.facing), ("end_", ends, facings)):
        parts[f"{prefix}x"], parts[f"{prefix}y"] = at.real, at.imag
        parts[f"{prefix}cos"], parts[f"{prefix}sin"] = facing.real, facing.imag
    parts["curvature"], parts["length_m"] = arcs.curvature, arcs.length_m
    parts["is_gentle"] = abs(arcs.curvature) < 1 / GENTLE_M
    # A long arc is cut at each radian of bearing: past half a circle, a place on it is ambiguous.
    arc = np.unique(arcs.curvature + 1j * np.floor(np.angle(arcs.facing)), return_inverse=True)[1]
    parts["arc"] = np.where(arcs.curvature == 0, LINE, arc + 1)
    return parts


@rule
def lay_beside(piece: Piece, part: Part, is_reversed: bool, right_m: float) -> float:
    """Returns its length."""
    at, facing, curvature = complex(part.x, part.y), complex(part.cos, part.sin), part.curvature
    if is_reversed:
        at, facing = complex(part.end_x, part.end_y), -complex(part.end_cos, part.end_sin)
        curvature = -curvature
    set_start(piece, at + 1j * right_m * facing, facing)
    piece.curvature, piece.is_gentle = curvature / (1 - curvature * right_m), part.is_gentle
    return part.length_m * (1 - curvature * right_m)


@rule
def slant(piece: Piece, slope: float) -> float:
    """Turn one to the right, into a taper. Returns by what factor that lengthens it."""
    turned = complex(1.0, slope)
    set_start(
        piece, complex(piece.x, piece.y), complex(piece.cos, piece.sin) * turned / abs(turned)
    )
    piece.is_gentle = False
    return abs(turned)


@rule
def port_of(skeleton: Skeleton, arm: int) -> tuple[complex, complex]:
    """Its place, and the way out there."""
    at = complex(wide(skeleton.port_x[arm]), wide(skeleton.port_y[arm]))
    return at, complex(wide(skeleton.cos[arm]), wide(skeleton.sin[arm]))


@rule
def carry_to_port(piece: Piece, port: complex, outward: complex, arm: int) -> None:
    """Turn and move a pattern's piece, so that this arm of its tile ends there."""
    turned = outward / complex(STEP_X[arm], STEP_Y[arm])
    at = port - HALF_TILE_M * outward + complex(piece.x, piece.y) * turned
    set_start(piece, at, complex(piece.cos, piece.sin) * turned)


@rule
def set_start(piece: Piece, at: complex, facing: complex) -> None:
    piece.x, piece.y, piece.cos, piece.sin = at.real, at.imag, facing.real, facing.imag
