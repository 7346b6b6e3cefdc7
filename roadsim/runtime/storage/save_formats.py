"""What the arrays of each released save format are, and how one format becomes the next.

A format stands for files that users hold, so it is spelled out here, owes nothing to the
simulation's present records, and is never edited. To change what a save holds, write a function
from the last format's arrays to the new ones, list it in `UPGRADES`, and raise `FORMAT`.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

FORMAT: Final = 3  # the one that is written


# Format 1, of roadsim 1.0. Every array has one dimension.


class Maneuver1(IntEnum):
    CRUISE = 0
    SKIRT = 1
    OVERTAKE = 2
    SIREN_PASS = 3
    DELIVER = 4
    PARK = 5
    ENTER_TURN = 6
    TURN = 7
    RECOVER = 8
    PARKED = 9
    WRECK = 10


class Role1(IntEnum):
    CAREFUL = 0
    SLOW = 1
    DELIVERY = 2
    RECKLESS = 3
    POLICE = 4
    SPEEDER = 5
    GETAWAY = 6


class Fact1(IntEnum):
    """`police.duties` has four numbers for each fact: a car's id, this kind, and two values."""

    SUSPECT = 0  # the id that it chases, or 0
    APPROACHES = 1  # twice the times it came to its target, less 1 while it is there
    AVOIDS = 2  # a wreck's id
    TARGET = 3  # a tile's x and y, in the order of driving


def _columns(table: str, names_by_type: dict[str, str]) -> dict[str, str]:
    return {
        f"{table}.{name}": dtype for dtype, names in names_by_type.items() for name in names.split()
    }


_CAR_1: Final = {
    "float64": "x y heading cos sin last_x last_y odometer_m switch_at_m end_at_m",
    "float32": (
        "last_heading speed forward_mps slip_mps spin curvature pedal_mps2 length width along_m "
        "offset_m aim_m later_aim_m cornering_mps2 top_speed acceleration_mps2 braking_mps2 "
        "headway_s min_gap_m gap_m shunted_m maneuver_s stopped_s waited_s astray_s errand_s "
        "wrecked_s fuse_s"
    ),
    "int8": "gear lock gate berth",
    "uint8": "maneuver lamps entry planned granted role model paint activity reason refusal",
    "bool": "at_risk astray rash damaged siren wants_turn leaving drew_level aborted",
    "int16": "tile_x tile_y box_left box_top box_right box_bottom square_x square_y",
    "int64": "turns dice",
    "int32": "id waits_for refused_for quarry",
}
_SIGNAL_1: Final = {
    "float32": "elapsed_s",
    "int16": "x y",
    "uint8": "axis calls sirens",
    "bool": "amber busy",
}
ARRAYS_1: Final = {
    "world.counts": "int64",  # seed, steps, the next id, civilians wanted, wrecks due for clearing
    "world.measures": "float64",  # the reckless share, meters driven, seconds driven
    "police.units": "int64",  # an id for each place on the force, or 0 while it is vacant
    "police.fugitives": "int64",  # the ids of getaway cars
    "police.duties": "int64",
    **_columns("car", _CAR_1),
    **_columns("signal", _SIGNAL_1),
}
# How many codes each of these has, counted from 0.
_CODES_1: Final = {
    "car.maneuver": len(Maneuver1),
    "car.role": len(Role1),
    "car.model": 8,
    "car.paint": 16,
    "car.activity": 15,
    "car.reason": 10,
    "car.refusal": 10,
    "car.entry": 4,
    "signal.axis": 2,
}


def _check_format_1(arrays: Arrays) -> None:
    """Names, types, lengths and codes. Whether the numbers suit the map is the world's to check."""
    for name in sorted(arrays.keys() | ARRAYS_1.keys()):
        _require(name in arrays and arrays[name].dtype.name == ARRAYS_1.get(name), name)
        _require(arrays[name].ndim == 1 and np.isfinite(arrays[name]).all(), name)
    lengths = {"world.counts": 5, "world.measures": 3}
    lengths |= dict.fromkeys(_columns("car", _CAR_1), len(arrays["car.id"]))
    lengths |= dict.fromkeys(_columns("signal", _SIGNAL_1), len(arrays["signal.x"]))
    for name, length in lengths.items():
        _require(len(arrays[name]) == length, name)
    for name, count in _CODES_1.items():
        _require((arrays[name] < count).all(), name)
    duties = arrays["police.duties"]
    _require(len(duties) % 4 == 0 and np.isin(duties[1::4], list(Fact1)).all(), "police.duties")


def _require(holds: object, name: str) -> None:
    if not holds:
        raise ValueError(f"its {name} cannot be right")


# Format 2, of roadsim 1.1. A file may also hold arrays named `work.`, which only the version that
# wrote them reads, so that an upgrade drops them.

_CAR_2: Final = {
    "float64": "x y heading",
    "float32": (
        "speed forward_mps slip_mps spin curvature length width top_speed acceleration_mps2 "
        "braking_mps2 headway_s min_gap_m cornering_mps2 wrecked_s fuse_s errand_s ticket_s "
        "bound_x bound_y"  # where it leaves the last junction that it has reserved, or 0
    ),
    "uint8": "role model paint lamps activity",
    "bool": "parked wrecked damaged parks leaving",
    "int64": "dice",
    "int32": "id",
}
_SIGNAL_2: Final = {"float32": "elapsed_s", "int32": "x y", "uint8": "group", "bool": "amber"}
ARRAYS_2: Final = {
    "world.counts": "int64",  # seed, steps, the next id, civilians wanted
    "world.measures": "float64",
    "police.units": "int64",
    "police.fugitives": "int64",
    # As before, but the second kind counts a suspect's ignored hails. A fifth has a task (1 to 4:
    # attend, block, patrol, post), and whether the car is there.
    "police.duties": "int64",
    **_columns("car", _CAR_2),
    **_columns("signal", _SIGNAL_2),
}
# Only a world whose lights are held by an order has this: a bit for the group that has green.
HELD_ARRAYS_2: Final = {"signal.held": "uint8"}
# Only a world with trips has these. The `trip.` arrays list those that have not ended.
TRIP_ARRAYS_2: Final = {
    "travel.counts": "int64",  # the next id, the demand in percent, and a total for each outcome
    "travel.measures": "float64",  # trips an hour by a flag or else -1, and the arrivals' seconds
    "car.trip": "int64",  # an id, or 0
    "car.trip_stage": "uint8",  # it wanders, is on a trip, is coming out, or is going in
    "car.trip_m": "float32",
    "car.lost_s": "float32",
    **_columns(
        "trip",
        {
            "int64": "id",
            "float64": "due_s start_s end_s",
            "float32": "meters",
            "int32": "car from_x from_y to_x to_y",
            "uint8": "role outcome",  # waiting or under way
        },
    ),
}


def _format_2_from_1(old: Arrays) -> Arrays:
    """Keep each pose and driver. Of a car's claims, keep only where they were leading it."""
    _check_format_1(old)
    maneuver, hailed = old["car.maneuver"], old["car.berth"] >= 0
    ticketed = hailed & (old["car.role"] != Role1.POLICE)
    duties = old["police.duties"].reshape(-1, 4).copy()
    duties[duties[:, 1] == Fact1.APPROACHES, 2] = 0
    bound = _end_of_granted_legs_1(old)
    new = old | {
        "world.counts": old["world.counts"][:4],
        "police.duties": duties.ravel(),
        "car.dice": old["car.dice"] & (2**48 - 1),
        "car.parked": maneuver == Maneuver1.PARKED,
        "car.wrecked": maneuver == Maneuver1.WRECK,
        "car.parks": hailed,
        "car.ticket_s": np.maximum(old["car.errand_s"], 0.1) * (ticketed & ~old["car.leaving"]),
        "car.bound_x": bound.real,
        "car.bound_y": bound.imag,
        "signal.group": old["signal.axis"],
    }
    return {name: new[name].astype(dtype) for name, dtype in ARRAYS_2.items()}


def _end_of_granted_legs_1(old: Arrays) -> NDArray[np.complex128]:
    """As x + iy. A leg crossed one tile of 12 m, and took two bits of `turns`."""
    granted = old["car.granted"] * (old["car.maneuver"] < Maneuver1.ENTER_TURN)
    tile, facing = old["car.tile_x"] + 1j * old["car.tile_y"], 1j ** old["car.entry"].astype(int)
    for leg in range(min(int(granted.max(initial=0)), 30)):
        turned = facing * 1j ** (old["car.turns"] >> 2 * leg & 3)
        tile, facing = tile + turned * (leg + 1 < granted), np.where(leg < granted, turned, facing)
    return np.asarray((12 * tile + 6 + 6j + (6 + 2.1j) * facing) * (granted > 0), np.complex128)


# Format 3 has the arrays of format 2, and these besides. The model 9 is a bus.

# Only a world with walks has these. The `walk.` and `person.` arrays have a row for each open one.
WALK_ARRAYS_3: Final = {
    "walks.counts": "int64",  # the next id, and a total for each outcome
    "walks.measures": "float64",  # walks an hour by a flag or else -1, and the arrivals' seconds
    **_columns(
        "walk",
        {
            "int64": "id",
            "float64": "due_s start_s end_s",
            "float32": "meters wait_s",
            "int32": "person bus from_x from_y to_x to_y",  # `bus` is a line's code, or 0
            "uint8": "outcome",
        },
    ),
    **_columns(
        "person",
        {
            "float64": "x y since_s",
            "float32": "east_mps south_mps cos sin walked_m waited_s ridden_m",
            "int32": "ticket bus_id",
            # Indoors, riding, done, walking, at the curb, crossing, going in, queuing, boarding
            # or getting off.
            "uint8": "part",
        },
    ),
}
# Only a world that has had buses has these. A line's code is its name in ASCII, big-endian.
BUS_ARRAYS_3: Final = {
    "line.code": "int32",
    "line.due_s": "float64",  # when its next bus is to pull out
    **_columns(
        "car",
        {
            "int32": "line stop stop_x stop_y stop_lane",  # its next stop, from 0, or -1
            "float32": "dwell_s",
            "uint8": "riders",
            "bool": "is_open",
        },
    ),
}


def _format_3_from_2(old: Arrays) -> Arrays:
    return {name: array for name, array in old.items() if not name.startswith("work.")}


# The chain

# By the format that each reads. It returns the arrays of the next.
UPGRADES: Final[dict[int, Callable[[Arrays], Arrays]]] = {1: _format_2_from_1, 2: _format_3_from_2}


def upgraded(format: int, arrays: Arrays) -> Arrays:
    """The arrays of a save in `format`, as `FORMAT` has them. Raises ValueError for damage."""
    for older in range(format, FORMAT):
        arrays = UPGRADES[older](arrays)
    return arrays
