"""Traffic lights that give green to whoever needs it."""

from __future__ import annotations

from typing import Final

from roadsim.jit import kernel, rule
from roadsim.sim.clock import DECISION_S
from roadsim.sim.state.traffic import Signal, Traffic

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
