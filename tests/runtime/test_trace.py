import csv
from types import SimpleNamespace

import numpy as np
import pytest

from roadsim.runtime.trace import Trace
from roadsim.sim.vehicles import MODELS, Activity

PLACES = {"x": 3, "y": 3, "heading": 4, "speed": 3, "length": 2, "width": 2}
CAR = [("id", "i4"), ("model", "u1"), ("activity", "u1"), *((name, "f8") for name in PLACES)]


def random_cars(count):
    chance = np.random.default_rng(count)
    cars = np.zeros(count, CAR)
    cars["id"] = chance.permutation(count) * 997 + 1
    cars["model"] = chance.integers(len(MODELS), size=count)
    cars["activity"] = chance.integers(len(Activity), size=count)
    for name in PLACES:
        cars[name] = chance.uniform(-4.9, 4.9, count) * 10.0 ** chance.integers(-5, 5, count)
    return cars


def plainly_formatted(time_s, car):
    words = [f"{time_s:.1f}", str(car["id"]), MODELS[car["model"]].name]
    words.append(Activity(car["activity"]).name.lower())
    return words + [f"{car[name]:z.{places}f}" for name, places in PLACES.items()]


@pytest.mark.parametrize("count", [0, 1, 2000])
def test_compiled_formatting_agrees_with_pythons_own(tmp_path, count):
    cars, trace = random_cars(count), Trace(tmp_path / "trace.csv")
    for steps in (0, 1, 2, 3, 1_999_999_996):
        trace.add(SimpleNamespace(steps=steps, cars=cars))
    trace.close()
    with open(tmp_path / "trace.csv", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["time", "id", "kind", "state", *PLACES]
    by_id = np.sort(cars, order="id")
    assert rows == [plainly_formatted(time_s, car) for time_s in (0, 99_999_999.8) for car in by_id]
