"""Traffic lights that give green to whoever needs it, keep to a fixed plan, or are held."""

from __future__ import annotations

from typing import Final

from roadsim.city.stages import AMBER_S, APPROACH, TURNS
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Network, SignalPlan, Stage
from roadsim.sim.clock import DECISION_S
from roadsim.sim.state.route import connector_of, lane_of
from roadsim.sim.state.traffic import LEGS, Route, Signal, Traffic

SHORTEST_GREEN_S: Final = 3.0
LONGEST_GREEN_S: Final = 20.0  # while others wait
SHORTEST_AMBER_S: Final = 1.5
LONGEST_AMBER_S: Final = 7.0


@hot_rule
def movement_of(network: Network, route: Route, gate: int) -> int:
    """As a set of one. Its turn is that through all the tiles of a junction."""
    last = gate
    while last < LEGS - 1 and lane_of(network, route, last + 1).length_m == 0:
        last += 1
    heading = wide(connector_of(network, route, gate).way_in)
    return 1 << TURNS * heading + (connector_of(network, route, last).way_out - heading) % TURNS


@rule
def shows_green(signal: Signal, movement: int) -> bool:
    return (signal.stays if signal.amber else signal.movements) & movement != 0


@rule
def is_timed(signal: Signal, plan: SignalPlan) -> bool:
    """Whether its amber has a fixed length."""
    return plan.cycle_s > 0 or signal.held != NOBODY


@rule
def stage_of(network: Network, plan: SignalPlan, stage: int) -> Stage:
    return network.stages[plan.first_stage + stage % plan.stages]


@phase
def switch_lights(traffic: Traffic, start: int, stop: int) -> None:
    network, time_s = traffic.network, traffic.tally[0].time_s
    for row in range(start, stop):
        signal, plan = traffic.signals[row], network.plans[row]
        signal.elapsed_s = min(signal.elapsed_s + DECISION_S, 1000.0)
        if plan.cycle_s > 0 and time_s == 0:
            signal.stage, signal.amber, signal.elapsed_s = planned(network, plan, time_s)
        elif signal.amber:
            go_on_from_amber(network, signal, plan, next_stage(network, signal, plan, time_s))
        elif has_had_its_green(network, signal, plan, time_s):
            signal.amber, signal.elapsed_s = True, 0.0
            signal.stays = overlap(network, signal, plan, next_stage(network, signal, plan, time_s))
        signal.movements = stage_of(network, plan, signal.stage).movements
        signal.calls, signal.turners, signal.sirens, signal.busy = 0, 0, 0, False
        signal.walkers = 0


@rule
def go_on_from_amber(network: Network, signal: Signal, plan: SignalPlan, coming: int) -> None:
    if signal.stays and signal.stays & ~overlap(network, signal, plan, coming):
        signal.stays, signal.elapsed_s = 0, 0.0  # another stage is to follow, so all need an amber
    amber_s = LONGEST_AMBER_S if signal.busy else SHORTEST_AMBER_S
    if is_timed(signal, plan) or signal.stays:  # those who keep their green keep it busy
        amber_s = AMBER_S - DECISION_S / 2
    if signal.elapsed_s >= amber_s:
        signal.stage, signal.amber, signal.stays, signal.elapsed_s = coming, False, 0, 0.0


@rule
def overlap(network: Network, signal: Signal, plan: SignalPlan, coming: int) -> int:
    """The movements that need no amber between this stage and the coming one.

    An arrow that ends needs one. So does traffic across which a turn has to get away on amber.
    """
    now, then = stage_of(network, plan, signal.stage), stage_of(network, plan, coming)
    both = wide(now.movements & then.movements & plan.allowed) & ~wide(now.arrows & then.permitted)
    for heading in range(4):
        if wide(now.permitted) & ~wide(then.movements) & APPROACH << TURNS * (heading ^ 2):
            both &= ~(APPROACH << TURNS * heading)
    return both


@rule
def has_had_its_green(network: Network, signal: Signal, plan: SignalPlan, time_s: float) -> bool:
    if signal.sirens and signal.elapsed_s < 2 * LONGEST_GREEN_S:
        return signal.sirens & signal.movements == 0
    if signal.held != NOBODY:
        return signal.elapsed_s > SHORTEST_GREEN_S - 0.1 and signal.held != signal.stage
    if plan.cycle_s > 0:
        # Out of step, it waits for the plan or catches up.
        green_s = stage_of(network, plan, signal.stage).green_s
        is_due = signal.elapsed_s > min(SHORTEST_GREEN_S, green_s) - 2 * DECISION_S
        return is_due and due_stage(network, plan, time_s) != signal.stage
    in_use = signal.busy or signal.calls & signal.movements != 0
    is_due = signal.elapsed_s >= (LONGEST_GREEN_S if in_use else SHORTEST_GREEN_S)
    is_asked = signal.calls & ~wide(signal.movements) != 0 or signal.turners != 0
    is_asked |= signal.walkers & ~(1 << wide(signal.stage)) != 0
    return is_due and (is_asked or signal.movements == 0)


@rule
def next_stage(network: Network, signal: Signal, plan: SignalPlan, time_s: float) -> int:
    """The first in turn that is wanted. So an empty stage is skipped, and none is starved."""
    stage, asked = wide(signal.stage), wide(signal.held)
    if asked == NOBODY and plan.cycle_s > 0:
        asked = due_stage(network, plan, time_s)
    if not signal.sirens and asked not in (NOBODY, stage):
        return asked
    wanted = (signal.sirens if signal.sirens else signal.calls) & ~wide(signal.movements)
    turners, fallback = 0 if signal.sirens else wide(signal.turners), stage
    for later in range(stage + 1, stage + plan.stages):
        its = stage_of(network, plan, later)
        has_walkers = not signal.sirens and signal.walkers >> later % plan.stages & 1
        if has_walkers or its.movements & (wanted | turners & ~wide(its.permitted)):
            return later % plan.stages
        if fallback == stage and its.movements:
            fallback = later % plan.stages
    return fallback


@rule
def due_stage(network: Network, plan: SignalPlan, time_s: float) -> int:
    """The one that has green by a fixed plan, or is about to."""
    stage, amber, _ = planned(network, plan, time_s)
    return (stage + amber) % plan.stages


@rule
def planned(network: Network, plan: SignalPlan, time_s: float) -> tuple[int, bool, float]:
    """The stage whose turn it is at fixed lights, whether it has amber, and since how long."""
    since_s = (time_s - plan.offset_s + 1e-3) % plan.cycle_s
    for stage in range(plan.stages):
        green_s = wide(stage_of(network, plan, stage).green_s)
        if since_s < green_s + AMBER_S or stage == plan.stages - 1:
            break
        since_s -= green_s + AMBER_S
    return stage, since_s >= green_s, since_s - green_s * (since_s >= green_s)
