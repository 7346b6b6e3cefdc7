"""Who drives what, and how."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.settings import Settings
from roadsim.compiled.records import Table
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import (
    MODELS,
    PAINTS,
    POLICE_MODEL,
    TOW_MODEL,
    TRUCK_MODEL,
    VAN_MODEL,
    Role,
)

QUALITIES: Final = (
    "speed_factor",
    "acceleration_mps2",
    "braking_mps2",
    "headway_s",
    "min_gap_m",
    "cornering_mps2",
)
# Each quality as a multiple of the map's typical driver.
CHARACTERS: Final = {
    Role.CAREFUL: (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    Role.SLOW: (0.42, 0.8, 1.0, 1.1, 1.0, 0.9),
    Role.DELIVERY: (0.85, 0.9, 1.0, 1.0, 1.0, 0.95),
    Role.RECKLESS: (1.4, 1.7, 1.8, 0.45, 0.7, 1.65),
    Role.SPEEDER: (1.25, 1.5, 1.5, 0.7, 0.8, 1.4),
    Role.GETAWAY: (1.25, 1.8, 1.7, 0.6, 0.8, 1.6),
    Role.TOW: (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
}
POLICE_MPS: Final = 21.0
POLICE_QUALITIES: Final = (4.2, 4.8, 0.5, 2.0, 5.6)  # the rest, whatever the map says
# What a driver may do, and the roles that do it.
CONDUCT: Final = {
    "yields_to_sirens": tuple(role for role in Role if role != Role.GETAWAY),
    "takes_risks": (Role.RECKLESS,),
    "shuns_turns": (Role.SLOW,),
}
SWING: Final = 0.27  # of a nose in a turn, as a share of its length
LONGEST_NOSE_M: Final = 3.2  # any longer, and it would swing into the other lane in an S-bend
PRIVATE_MODELS: Final = np.array([1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5])  # as often as they are seen
WORK_MODELS: Final = {
    Role.POLICE: POLICE_MODEL,
    Role.SLOW: TRUCK_MODEL,
    Role.DELIVERY: VAN_MODEL,
    Role.TOW: TOW_MODEL,
}
# The same by role and by model, since cars on trips are made five times a second.
_CHARACTERS: Final = np.array([CHARACTERS.get(role, CHARACTERS[Role.CAREFUL]) for role in Role])
_CONDUCT: Final = {habit: np.isin(list(Role), those) for habit, those in CONDUCT.items()}
_MODEL_OF: Final = np.array([WORK_MODELS.get(role, -1) for role in Role])
_USERS = np.array([model.user for model in MODELS])
_TURNING_DM = np.array([round(10 * model.turning_m) for model in MODELS])
_LENGTHS_M, _WIDTHS_M = np.array([(model.length_m, model.width_m) for model in MODELS]).T


def missing_roles(
    present: NDArray[np.uint8], count: int, slow_share: float, reckless_share: float
) -> NDArray[np.uint8]:
    """The roles of `count` newcomers that bring the fleet nearest to the shares asked for."""
    total = len(present) + count
    slow = int(total * slow_share + 0.6)
    wanted = {
        Role.RECKLESS: int(total * reckless_share + 0.5),
        Role.SLOW: (slow + 1) // 2,
        Role.DELIVERY: slow // 2,
    }
    have = np.bincount(present, minlength=len(Role))
    roles = [np.full(max(number - have[role], 0), role) for role, number in wanted.items()]
    return np.concatenate([*roles, np.full(count, Role.CAREFUL)])[:count].astype(np.uint8)


def add_cars(fleet: Fleet, roles: NDArray[np.uint8], random: np.random.Generator) -> slice:
    """The rows of new cars with drivers, which have yet to be placed."""
    rows, traffic = fleet.add(len(roles)), fleet.traffic
    looks, bodies = traffic.looks[rows], traffic.bodies[rows]
    looks["role"], looks["paint"] = roles, random.integers(0, PAINTS, len(roles))
    private = PRIVATE_MODELS[random.integers(0, len(PRIVATE_MODELS), len(roles))]
    looks["model"] = models = np.where(_MODEL_OF[roles] < 0, private, _MODEL_OF[roles])
    bodies["length"], bodies["width"] = _LENGTHS_M[models], _WIDTHS_M[models]
    traffic.drivers["dice"][rows] = random.integers(0, 2**48, len(roles))
    equip(traffic, rows)
    _vary_qualities(traffic.drivers[rows], roles, fleet.city.settings, random)
    return rows


def equip(traffic: Traffic, rows: slice) -> None:
    """Fill in what follows from each car's model, size and role."""
    bodies, pedals = traffic.bodies[rows], traffic.pedals[rows]
    bodies["nose_m"] = np.minimum(0.75 * bodies["length"], LONGEST_NOSE_M)
    models = traffic.looks["model"][rows]
    traffic.routes["user"][rows], bodies["turning_dm"] = _USERS[models], _TURNING_DM[models]
    bodies["sweep_dm"] = np.ceil(10 * (bodies["width"] / 2 + SWING * bodies["nose_m"]))
    pedals["gear"], pedals["switch_m"] = 1, FAR
    _set_conduct(traffic.drivers[rows], traffic.looks["role"][rows])


def cast_drivers(
    traffic: Traffic, rows: slice, settings: Settings, random: np.random.Generator
) -> None:
    """Give each driver the qualities and conduct of its role, and a little individuality."""
    drivers, roles = traffic.drivers[rows], traffic.looks["role"][rows]
    _vary_qualities(drivers, roles, settings, random)
    _set_conduct(drivers, roles)


def _vary_qualities(
    drivers: Table, roles: NDArray[np.uint8], settings: Settings, random: np.random.Generator
) -> None:
    pedals = settings.acceleration_mps2, settings.braking_mps2
    typical = 1, *pedals, settings.headway_s, settings.gap_m, settings.cornering_mps2
    by_role = _CHARACTERS * typical
    by_role[Role.POLICE] = POLICE_MPS / settings.speed_limit_mps, *POLICE_QUALITIES
    variety = settings.variety * (roles != Role.POLICE.value)
    factors = 1 + variety * random.uniform(-1, 1, (len(QUALITIES), len(roles)))
    for quality, values in zip(QUALITIES, by_role[roles].T * factors, strict=True):
        drivers[quality] = values


def _set_conduct(drivers: Table, roles: NDArray[np.uint8]) -> None:
    for habit, by_role in _CONDUCT.items():
        drivers[habit] = by_role[roles]
