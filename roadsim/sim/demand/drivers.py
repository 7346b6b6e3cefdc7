"""Who drives what, and how."""

from __future__ import annotations

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.compiled.tables import add_row
from roadsim.network.users import User
from roadsim.sim.state.car import DICE_MASK, roll
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.traffic import FAR, Driver, Traffic
from roadsim.sim.vehicles import (
    BUS_MODEL,
    BUS_NOSE_M,
    LONGEST_NOSE_M,
    MODELS,
    PAINTS,
    POLICE_MODEL,
    SWING,
    TOW_MODEL,
    TRUCK_MODEL,
    VAN_MODEL,
    Role,
)

PRIVATE_MODELS: Final = np.array([1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5])  # as often as they are seen
WORK_MODELS: Final = {
    Role.POLICE: POLICE_MODEL,
    Role.SLOW: TRUCK_MODEL,
    Role.DELIVERY: VAN_MODEL,
    Role.TOW: TOW_MODEL,
    Role.BUS: BUS_MODEL,
}
# The same as compiled code can read it.
_MODEL_OF: Final = np.array([WORK_MODELS.get(role, NOBODY) for role in Role])
_USERS = np.array([model.user for model in MODELS])
_TURNING_DM = np.array([round(10 * model.turning_m) for model in MODELS])
_LENGTHS_M = np.array([model.length_m for model in MODELS])
_WIDTHS_M = np.array([model.width_m for model in MODELS])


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
    first, dice = len(fleet), random.integers(0, DICE_MASK, len(roles))
    fleet.make_room(len(roles))
    _add_cars(fleet.traffic, roles, dice)
    fleet.traffic.catch_up()
    return slice(first, len(fleet))


@kernel
def _add_cars(traffic: Traffic, roles: NDArray[np.uint8], dice: NDArray[np.int64]) -> None:
    for index in range(len(roles)):
        add_car(traffic, int(roles[index]), int(dice[index]))


@rule
def add_car(traffic: Traffic, role: int, dice: int) -> int:
    """Returns its row. All that is left to chance in it follows from its driver's dice."""
    car, tally = len(traffic.looks), traffic.tally[0]
    add_row(traffic, "cars")
    looks, body, driver = traffic.looks[car], traffic.bodies[car], traffic.drivers[car]
    looks.id, looks.role, driver.dice = tally.next_id, role, dice
    tally.next_id += 1
    looks.paint = int(roll(driver) * PAINTS)
    private = PRIVATE_MODELS[int(roll(driver) * len(PRIVATE_MODELS))]
    looks.model = private if _MODEL_OF[role] == NOBODY else _MODEL_OF[role]
    body.length, body.width = _LENGTHS_M[looks.model], _WIDTHS_M[looks.model]
    equip(traffic, car)
    cast_driver(traffic, car)
    return car


@kernel
def equip_cars(traffic: Traffic, start: int, stop: int) -> None:
    for car in range(start, stop):
        equip(traffic, car)


@rule
def equip(traffic: Traffic, car: int) -> None:
    """Fill in what follows from a car's model, size and role."""
    body, pedals, model = traffic.bodies[car], traffic.pedals[car], traffic.looks[car].model
    body.nose_m = min(0.75 * body.length, BUS_NOSE_M if model == BUS_MODEL else LONGEST_NOSE_M)
    is_told = traffic.looks[car].role in (Role.GETAWAY, Role.TOW) and model != BUS_MODEL
    traffic.routes[car].user = User.POLICE.value if is_told else _USERS[model]
    body.turning_dm = _TURNING_DM[model]
    body.sweep_dm = math.ceil(10 * (body.width / 2 + SWING * body.nose_m))
    pedals.gear, pedals.switch_m, pedals.straight_m = 1, FAR, -FAR
    take_conduct(traffic.drivers[car], traffic.characters[traffic.looks[car].role])


@kernel
def cast_drivers(traffic: Traffic, start: int, stop: int) -> None:
    for car in range(start, stop):
        cast_driver(traffic, car)


@rule
def cast_driver(traffic: Traffic, car: int) -> None:
    """Give a driver the qualities and conduct of its role, and a little individuality."""
    driver, role = traffic.drivers[car], wide(traffic.looks[car].role)
    usual, variety = traffic.characters[role], traffic.conditions[0].variety * (role != Role.POLICE)
    driver.speed_factor = varied(driver, usual.speed_factor, variety)
    driver.acceleration_mps2 = varied(driver, usual.acceleration_mps2, variety)
    driver.braking_mps2 = varied(driver, usual.braking_mps2, variety)
    driver.headway_s = varied(driver, usual.headway_s, variety)
    driver.min_gap_m = varied(driver, usual.min_gap_m, variety)
    driver.cornering_mps2 = varied(driver, usual.cornering_mps2, variety)
    take_conduct(driver, usual)


@rule
def varied(driver: Driver, quality: float, variety: float) -> float:
    return quality * (1 + variety * (2 * roll(driver) - 1))


@rule
def take_conduct(driver: Driver, character: Driver) -> None:
    driver.yields_to_sirens = character.yields_to_sirens
    driver.takes_risks, driver.shuns_turns = character.takes_risks, character.shuns_turns
