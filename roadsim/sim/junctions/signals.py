"""Traffic lights that give green to whoever needs it."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel, rule
from roadsim.records import Rows
from roadsim.sim.clock import DECISION_S
from roadsim.sim.state.traffic import Signal, Traffic
from roadsim.sim.vehicles import Light

SHORTEST_GREEN_S: Final = 3.0
LONGEST_GREEN_S: Final = 20.0  # while the other road waits
SHORTEST_AMBER_S: Final = 1.5
LONGEST_AMBER_S: Final = 7.0


@rule
def shows_green(signal: Signal, group: int) -> bool:
    return signal.group == group and not signal.amber


@kernel
def switch_lights(traffic: Traffic) -> None:
    for row in range(len(traffic.signals)):
        signal = traffic.signals[row]
        signal.elapsed_s = min(signal.elapsed_s + DECISION_S, 1000.0)
        if signal.amber:
            if signal.elapsed_s >= (LONGEST_AMBER_S if signal.busy else SHORTEST_AMBER_S):
                signal.group, signal.amber, signal.elapsed_s = 1 - signal.group, False, 0.0
        elif signal.sirens and signal.elapsed_s < 2 * LONGEST_GREEN_S:
            if not signal.sirens >> signal.group & 1:
                signal.amber, signal.elapsed_s = True, 0.0
        elif signal.calls >> (1 - signal.group) & 1:
            in_use = signal.busy or signal.calls >> signal.group & 1
            if signal.elapsed_s >= (LONGEST_GREEN_S if in_use else SHORTEST_GREEN_S):
                signal.amber, signal.elapsed_s = True, 0.0
        signal.calls, signal.sirens, signal.busy = 0, 0, False


def lights_within(
    signals: Rows[Signal], left: int, top: int, right: int, bottom: int
) -> NDArray[np.int64]:
    rows = signals[slice(*np.searchsorted(signals["y"], (top, bottom + 1)))]
    rows = rows[(left <= rows["x"]) & (rows["x"] <= right)]
    go = np.where(rows["amber"], Light.AMBER, Light.GREEN)
    shown = [np.where(rows["group"] == way & 1, go, Light.RED) for way in range(4)]
    return np.stack([rows["x"], rows["y"], *shown], axis=1).astype(np.int64)
