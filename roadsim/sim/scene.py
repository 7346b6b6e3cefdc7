"""Making a scene, and the small questions that every rule asks of it."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.jit import rule
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import CROSSROADS, TILE_M
from roadsim.network.junctions import ARM_COUNT, is_junction
from roadsim.network.lanes import STRAIGHT, Leg, length_m, next_leg, turn_of
from roadsim.network.routes import Arms
from roadsim.sim.records import (
    CAR,
    NOBODY,
    REPORT,
    SIGNAL,
    SQUARE,
    TALLY,
    Car,
    Maneuver,
    Scene,
    Square,
)

LONGEST_NOSE_M: Final = 3.45  # any longer, and it would swing into the other lane in an S-bend
MAX_REPORTS: Final = 4096  # in one step


def empty_scene(city: City, arms: Arms) -> Scene:
    blank = np.zeros(1, SQUARE)
    blank["signal"] = blank["first"] = blank["taker"] = blank["holder"] = NOBODY
    # Copying whole rows as bytes is many times faster than assigning records.
    count = (city.height + 2) * (city.width + 2)
    squares = np.tile(blank.view(np.uint8), count).view(SQUARE).reshape(city.height + 2, -1)
    squares["solid"] = np.pad(city.tiles > CROSSROADS, 1, constant_values=True)
    squares["arms"][1:-1, 1:-1] = arms

    # Junctions that touch are crossed in one go, which lights inside them would prevent.
    junction = np.pad(ARM_COUNT[arms] > 2, 1)
    touches = junction[:-2, 1:-1] | junction[2:, 1:-1] | junction[1:-1, :-2] | junction[1:-1, 2:]
    rows, columns = np.nonzero((arms == CROSSROADS) & ~touches & city.settings.lights)
    signals = np.zeros(len(rows), SIGNAL)
    signals["x"], signals["y"], signals["axis"] = columns, rows, (rows + columns) & 1
    squares["signal"][rows + 1, columns + 1] = np.arange(len(rows))

    tally = np.zeros(1, TALLY)
    tally["overtaking"] = city.settings.overtaking
    marked = np.empty(squares.size, np.int32)
    return Scene(np.zeros(0, CAR), squares, signals, marked, np.zeros(MAX_REPORTS, REPORT), tally)


@rule
def clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@rule
def tile_of(coordinate_m: float) -> int:
    return int(coordinate_m * (1 / TILE_M) + 8) - 8  # rounds down just off the map too


@rule
def square_at(scene: Scene, x: int, y: int) -> Square:
    """A tile's square. Anything off the map is the border, so no number can index outside."""
    height, width = scene.squares.shape
    square: Square = scene.squares[min(max(y + 1, 0), height - 1), min(max(x + 1, 0), width - 1)]
    return square


@rule
def square_to_mark(scene: Scene, x: int, y: int) -> Square:
    """A tile's square, noted so that its marks are wiped at the next decision."""
    square = square_at(scene, x, y)
    if not square.marked:
        square.marked = True
        tally = scene.tally[0]
        scene.marked[tally.marked] = min(max(y + 1, 0), 0x7FFF) << 16 | min(max(x + 1, 0), 0x7FFF)
        tally.marked += 1
    return square


@rule
def report(scene: Scene, kind: int, car: Car, other_id: int) -> None:
    tally = scene.tally[0]
    if tally.reports < len(scene.reports):
        entry = scene.reports[tally.reports]
        entry.kind, entry.car, entry.other, entry.x, entry.y = kind, car.id, other_id, car.x, car.y
        tally.reports += 1


@rule
def id_of(scene: Scene, row: int) -> int:
    return int(scene.cars[row].id) if row != NOBODY else 0


@rule
def leg_of(car: Car) -> Leg:
    return Leg(car.tile_x + 0, car.tile_y + 0, car.entry + 0, car.turns)


@rule
def leg_ahead(car: Car, index: int) -> tuple[Leg, float]:
    """A later leg of the car's way, and the distance from its rear axle to that leg's start."""
    leg, distance_m = leg_of(car), -float(car.along_m)
    for _ in range(index):
        distance_m += length_m(leg)
        leg = next_leg(leg)
    return leg, distance_m


@rule
def at_junction(scene: Scene, leg: Leg) -> bool:
    return is_junction(square_at(scene, leg.x, leg.y).arms)


@rule
def is_dead_end(scene: Scene, leg: Leg) -> bool:
    return bool(ARM_COUNT[square_at(scene, leg.x, leg.y).arms] == 1)


@rule
def is_open_straight(scene: Scene, leg: Leg) -> bool:
    return turn_of(leg) == STRAIGHT and not at_junction(scene, leg)


@rule
def axle_m(car: Car) -> float:
    """From the body's center back to the rear axle. Long vehicles overhang at the rear."""
    return min(car.length * 0.25, LONGEST_NOSE_M - car.length / 2)


@rule
def nose_m(car: Car) -> float:
    """From the rear axle to the front bumper."""
    return car.length / 2 + axle_m(car)


@rule
def tail_m(car: Car) -> float:
    return car.length / 2 - axle_m(car)


@rule
def axle_of(car: Car) -> tuple[float, float]:
    back_m = axle_m(car)
    return car.x - back_m * car.cos, car.y - back_m * car.sin


@rule
def progress_m(car: Car) -> float:
    return car.odometer_m + car.along_m


@rule
def travels(car: Car, leg: Leg) -> bool:
    """Whether a car is in the flow of this leg's lane."""
    on_leg = car.tile_x == leg.x and car.tile_y == leg.y and car.entry == leg.entry
    return on_leg and car.maneuver < Maneuver.TURN


@rule
def goes_same_way(one: Car, other: Car) -> bool:
    return one.cos * other.cos + one.sin * other.sin > 0.5


@rule
def is_fixture(car: Car) -> bool:
    """Whether a car will stay where it is for a good while."""
    return car.maneuver >= Maneuver.PARKED or (
        car.maneuver == Maneuver.DELIVER and progress_m(car) > car.end_at_m - 1
    )


@rule
def roll(car: Car) -> float:
    """A number from 0 up to 1. Each car has its own stream, so threads cannot reorder draws."""
    state = np.uint64(car.dice) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    car.dice = int(np.int64(state))
    return float(state >> np.uint64(11)) / 2.0**53
