"""The watch that most tests rest on does notice each kind of cheating."""

import numpy as np
import pytest

from roadsim.city.grid import EAST
from tests.sim.stage import STALLED, Stage
from tests.sim.towns import loop


def shift(stage, car_id, meters):
    stage.car(car_id).x += meters


def remove(stage, car_id, _):
    stage.world._fleet.remove(np.array([stage.world._fleet.row(car_id)]))


@pytest.mark.parametrize(
    ("cheat", "meters", "complaint"),
    [(shift, -1, "jumped"), (shift, 28, "overlap"), (remove, 0, "vanished")],
)
def test_a_car_that_cheats_is_noticed(cheat, meters, complaint):
    stage = Stage(loop(30))
    car, _ = (stage.add_at(x_m, 0, EAST, **STALLED) for x_m in (60, 90))
    stage.run(1)
    cheat(stage, car, meters)
    stage.world._frame = None
    with pytest.raises(AssertionError, match=complaint):
        stage._inspect()
