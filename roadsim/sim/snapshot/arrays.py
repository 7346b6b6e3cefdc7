"""Checking a snapshot's arrays before compiled code, which checks nothing, sees them."""

from __future__ import annotations

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.sim.vehicles import BUS_MODEL, MODELS, PAINTS, Activity, Role

Snapshot = dict[str, NDArray[Any]]
Limits = dict[str, tuple[float, float]]


def copied(snapshot: Snapshot) -> Snapshot:
    """What is packed may be a live column, which the next step changes."""
    return {name: values.copy() for name, values in snapshot.items()}


def digest(snapshot: Snapshot) -> str:
    """Field by field, since records have padding."""
    state = hashlib.sha256()
    for name, values in sorted(snapshot.items()):
        state.update(f"{name}{values.shape}".encode())
        state.update(np.ascontiguousarray(values).data)
    return state.hexdigest()[:32]


def require(holds: object, what: str) -> None:
    if not holds:
        raise RoadsimError(f"its {what} cannot be right. Use an earlier copy of this save.")


def take(snapshot: Snapshot, name: str, dtype: Any, length: int | None = None) -> NDArray[Any]:
    values = snapshot.get(name, np.zeros(()))
    fits = values.ndim == 1 and values.dtype == dtype and length in (None, len(values))
    require(fits and np.isfinite(values).all(), name)
    return values


def require_within(values: NDArray[Any], limits: tuple[float, float], name: str) -> None:
    require(values.size == 0 or limits[0] <= values.min() <= values.max() <= limits[1], name)


def field_limits(width_m: float, height_m: float) -> Limits:
    """By field, for whichever table has it. Any other number may be as large as a distance."""
    traits = "top_speed", "speed_factor", "acceleration_mps2", "braking_mps2", "cornering_mps2"
    return {
        **dict.fromkeys((*traits, "headway_s", "min_gap_m"), (0.005, 200)),
        **dict.fromkeys(("speed", "forward_mps", "slip_mps"), (-200, 200)),
        **dict.fromkeys(("cos", "sin", "skew", "curvature", "gear", "locks"), (-1.001, 1.001)),
        **dict.fromkeys(("x", "last_x", "bound_x"), (-12, width_m + 12)),
        **dict.fromkeys(("y", "last_y", "bound_y"), (-12, height_m + 12)),
        **dict.fromkeys(("heading", "last_heading", "spin"), (-10, 10)),
        "length": (3, MODELS[BUS_MODEL].length_m + 0.01),
        "width": (1, 3),
        "nose_m": (1, 5),
        "model": (0, len(MODELS) - 1),
        "paint": (0, PAINTS - 1),
        "role": (0, max(Role)),
        "activity": (0, max(Activity)),
        "dice": (0, 2**48),
    }
