"""Who drives what, and how."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.grid import LANE_OFFSET_M
from roadsim.mapfile.settings import Settings
from roadsim.sim.claims import NEVER
from roadsim.sim.records import CAR, NOBODY, Table
from roadsim.sim.vehicles import MODELS, PAINTS, POLICE_MODEL, TRUCK_MODEL, VAN_MODEL, Role

# A driver's traits, each with the map setting that gives its typical value.
TRAITS: Final = {
    "top_speed": "speed_limit_mps",
    "acceleration_mps2": "acceleration_mps2",
    "braking_mps2": "braking_mps2",
    "headway_s": "headway_s",
    "min_gap_m": "gap_m",
    "cornering_mps2": "cornering_mps2",
}
# Each trait as a multiple of the map's typical driver.
CHARACTERS: Final = {
    Role.CAREFUL: (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    Role.SLOW: (0.42, 0.8, 1.0, 1.1, 1.0, 0.9),
    Role.DELIVERY: (0.85, 0.9, 1.0, 1.0, 1.0, 0.95),
    Role.RECKLESS: (1.4, 1.7, 1.8, 0.45, 0.7, 1.65),
    Role.SPEEDER: (1.25, 1.5, 1.5, 0.7, 0.8, 1.4),
    Role.GETAWAY: (1.25, 1.8, 1.7, 0.6, 0.8, 1.6),
}
POLICE_TRAITS: Final = (21.0, 4.2, 4.8, 0.5, 2.6, 5.6)
HARDEST_PLANNED_MPS2: Final = 6.0  # nobody counts on more grip than this, whatever the map says
PRIVATE_MODELS: Final = (1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5)  # as often as they are seen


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


def new_cars(
    roles: NDArray[np.uint8], first_id: int, settings: Settings, random: np.random.Generator
) -> Table:
    """Cars with drivers, which have yet to be placed."""
    count = len(roles)
    cars = np.zeros(count, CAR)
    cars["id"], cars["role"] = np.arange(first_id, first_id + count), roles
    cars["dice"] = random.integers(0, 2**63, count)
    cars["paint"] = random.integers(0, PAINTS, count)
    cars["model"] = np.select(
        [roles == Role.POLICE, roles == Role.SLOW, roles == Role.DELIVERY],
        [POLICE_MODEL, TRUCK_MODEL, VAN_MODEL],
        random.choice(PRIVATE_MODELS, count),
    )
    cars["length"] = np.array([model.length_m for model in MODELS])[cars["model"]]
    cars["width"] = np.array([model.width_m for model in MODELS])[cars["model"]]
    cars["gear"], cars["gate"], cars["berth"], cars["blocker"] = 1, -1, -1, NOBODY
    cars["aim_m"] = cars["later_aim_m"] = LANE_OFFSET_M
    cars["switch_at_m"] = cars["end_at_m"] = NEVER
    cast_drivers(cars, settings, random)
    return cars


def cast_drivers(cars: Table, settings: Settings, random: np.random.Generator) -> None:
    """Give each car the traits of its role, and a little individuality."""
    typical = np.array([getattr(settings, name) for name in TRAITS.values()])
    by_role = np.empty((len(Role), len(TRAITS)))
    for role, character in CHARACTERS.items():
        by_role[role] = typical * character
    by_role[Role.POLICE] = POLICE_TRAITS
    variety = np.where(cars["role"] == Role.POLICE, 0, settings.variety)
    for column, trait in enumerate(TRAITS):
        cars[trait] = by_role[cars["role"], column] * (
            1 + variety * random.uniform(-1, 1, len(cars))
        )
    for trait in ("acceleration_mps2", "braking_mps2", "cornering_mps2"):
        cars[trait] = np.minimum(cars[trait], HARDEST_PLANNED_MPS2)
