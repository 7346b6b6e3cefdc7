"""Traffic lights that give green to whoever needs it, keep to a fixed plan, or are held."""

from __future__ import annotations

from typing import Final

from roadsim.city.settings import AMBER_S
from roadsim.compiled.jit import kernel, rule
from roadsim.sim.clock import DECISION_S
from roadsim.sim.state.traffic import Signal, Traffic

SHORTEST_GREEN_S: Final = 3.0
LONGEST_GREEN_S: Final = 20.0  # while the other road waits
SHORTEST_AMBER_S: Final = 1.5
LONGEST_AMBER_S: Final = 7.0


@rule
def shows_green(signal: Signal, group: int) -> bool:
    return signal.group == group and not signal.amber


@rule
def is_timed(signal: Signal) -> bool:
    """Whether its amber has a fixed length."""
    return signal.greens_s[0] > 0 or signal.held != 0


@kernel
def switch_lights(traffic: Traffic, start: int, stop: int) -> None:
    time_s = traffic.tally[0].time_s
    for row in range(start, stop):
        signal = traffic.signals[row]
        signal.elapsed_s = min(signal.elapsed_s + DECISION_S, 1000.0)
        if signal.greens_s[0] > 0 and time_s == 0:
            signal.group, signal.amber, signal.elapsed_s = planned(signal, time_s)
        elif signal.amber:
            amber_s = LONGEST_AMBER_S if signal.busy else SHORTEST_AMBER_S
            if signal.elapsed_s >= (AMBER_S - DECISION_S / 2 if is_timed(signal) else amber_s):
                signal.group, signal.amber, signal.elapsed_s = 1 - signal.group, False, 0.0
        elif has_had_its_green(signal, time_s):
            signal.amber, signal.elapsed_s = True, 0.0
        signal.calls, signal.sirens, signal.busy = 0, 0, False


@rule
def has_had_its_green(signal: Signal, time_s: float) -> bool:
    if signal.sirens and signal.elapsed_s < 2 * LONGEST_GREEN_S:
        return not signal.sirens >> signal.group & 1
    if signal.held:
        return signal.elapsed_s > SHORTEST_GREEN_S - 0.1 and not signal.held >> signal.group & 1
    if signal.greens_s[0] > 0:
        group, amber, _ = planned(signal, time_s)
        # Out of step, it waits for the plan or catches up.
        least_s = min(SHORTEST_GREEN_S, signal.greens_s[signal.group]) - 2 * DECISION_S
        return amber == (group == signal.group) and signal.elapsed_s > least_s
    in_use = signal.busy or signal.calls >> signal.group & 1
    is_due = signal.elapsed_s >= (LONGEST_GREEN_S if in_use else SHORTEST_GREEN_S)
    return is_due and signal.calls >> (1 - signal.group) & 1 == 1


@rule
def planned(signal: Signal, time_s: float) -> tuple[int, bool, float]:
    """The group whose turn it is at fixed lights, whether it has amber, and since how long."""
    first_s, second_s = float(signal.greens_s[0]), float(signal.greens_s[1])
    since_s = (time_s - signal.offset_s + 1e-3) % (first_s + second_s + 2 * AMBER_S)
    group = int(since_s >= first_s + AMBER_S)
    since_s, green_s = since_s - group * (first_s + AMBER_S), second_s if group else first_s
    return group, since_s >= green_s, since_s - green_s * (since_s >= green_s)
