"""What happens in a step. Python calls one kernel for many of them."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.threads import Crew, share
from roadsim.sim.clock import STEPS_PER_DECISION, STEPS_PER_S
from roadsim.sim.deadlock import break_deadlocks
from roadsim.sim.demand.departures import start_buses
from roadsim.sim.demand.journeys import end_journeys, find_ways, let_trips_fall_due
from roadsim.sim.demand.starting import start_journeys
from roadsim.sim.drive import count_cars, drive
from roadsim.sim.driving.showing import show_intentions
from roadsim.sim.junctions.right_of_way import grant_junctions
from roadsim.sim.junctions.signals import switch_lights
from roadsim.sim.maneuvers.dispatch import advance_maneuvers
from roadsim.sim.people.moving import move_people
from roadsim.sim.people.planning import let_walks_fall_due
from roadsim.sim.people.walking import survey_people, walk
from roadsim.sim.physics.crashes import collide, find_contact
from roadsim.sim.physics.motion import move
from roadsim.sim.routing.usage import measure_usage
from roadsim.sim.state.fleet import SPARE_ROWS, spare_rows
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.survey import survey
from roadsim.sim.transit.swinging import extend_swaths

USAGE_STEPS: Final = 40
MANY_CARS: Final = 1000  # from which it pays to keep their rows sorted


@kernel
def run_steps(traffic: Traffic, crew: Crew, until: int, last: int) -> None:
    """At least one, and up to the count `until`. Nobody looks at the world before `last`."""
    tally = traffic.tally[0]
    while True:
        take_step(traffic, crew, tally.steps, last - tally.steps <= STEPS_PER_DECISION)
        tally.steps += 1
        if tally.steps == until or needs_python(traffic, tally.steps):
            return


@rule
def take_step(traffic: Traffic, crew: Crew, steps: int, is_seen: bool) -> None:
    is_decision = steps % STEPS_PER_DECISION == 0
    if is_decision:
        decide(traffic, crew, steps, is_seen)
    share(crew, move, traffic, len(traffic.bodies))
    share(crew, find_contact, traffic, len(traffic.bodies))
    collide(traffic)
    if len(traffic.crowd.feet):
        move_people(traffic)
    if is_decision:
        find_ways(traffic)
    let_trips_fall_due(traffic, (steps + 1) / STEPS_PER_S)
    let_walks_fall_due(traffic.crowd, (steps + 1) / STEPS_PER_S)


@rule
def decide(traffic: Traffic, crew: Crew, steps: int, is_seen: bool) -> None:
    traffic.tally[0].time_s = steps / STEPS_PER_S
    end_journeys(traffic)
    if steps % USAGE_STEPS == 0:
        measure_usage(traffic, USAGE_STEPS)
    survey(traffic, crew)
    if len(traffic.crowd.feet):
        survey_people(traffic)
    share(crew, switch_lights, traffic, len(traffic.signals))
    share(crew, drive, traffic, len(traffic.bodies))
    if is_seen:
        share(crew, show_intentions, traffic, len(traffic.bodies))
    count_cars(traffic)
    share(crew, grant_junctions, traffic, len(traffic.bodies))
    advance_maneuvers(traffic)
    if traffic.conditions[0].has_buses:
        extend_swaths(traffic)
    if steps % STEPS_PER_S == 0:
        break_deadlocks(traffic)
    start_buses(traffic)
    start_journeys(traffic)
    if len(traffic.crowd.feet):
        walk(traffic)


@rule
def needs_python(traffic: Traffic, steps: int) -> bool:
    """To tell of events, to make room, or once a second to see to wrecks and to sorting."""
    tally = traffic.tally[0]
    if tally.happenings > 0 or tally.lacks_room or spare_rows(traffic) < SPARE_ROWS:
        return True
    return steps % STEPS_PER_S == 0 and (tally.wrecks > 0 or len(traffic.bodies) >= MANY_CARS)
