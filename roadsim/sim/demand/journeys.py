"""The phases in which trips fall due, find their ways and end."""

from __future__ import annotations

from roadsim.compiled.jit import rule
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.sim.maneuvers import turn_in
from roadsim.sim.routing import guidance
from roadsim.sim.state.car import is_bus
from roadsim.sim.state.fleet import remove_car
from roadsim.sim.state.ledger import end_trip, file_ended_trips, open_trip
from roadsim.sim.state.route import drop_itinerary
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.transit.ways import guide_bus
from roadsim.sim.trips import Outcome


@rule
def let_trips_fall_due(traffic: Traffic, time_s: float) -> None:
    ledger, coming = traffic.ledger[0], traffic.coming
    while ledger.next_coming < len(coming) and coming[ledger.next_coming].due_s <= time_s:
        trip = coming[ledger.next_coming]
        open_trip(
            traffic, trip.due_s, trip.role, (trip.from_x, trip.from_y), (trip.to_x, trip.to_y)
        )
        ledger.next_coming += 1


@phase
def end_journeys(traffic: Traffic) -> None:
    """Just before a survey, since the cars that have turned in go."""
    for car in range(len(traffic.agenda) - 1, -1, -1):
        if traffic.agenda[car].has_arrived:
            traffic.agenda[car].has_arrived = False
            if turn_in.is_turning_in(traffic, car):  # still
                end_trip(traffic, car, Outcome.ARRIVED.value)
                remove_car(traffic, car)


@phase
def find_ways(traffic: Traffic) -> None:
    """It breaks off if the itineraries lack room, and goes on when it is called again."""
    tally = traffic.tally[0]
    tally.lacks_room = False
    for car in range(len(traffic.agenda)):
        if not traffic.agenda[car].needs_way:
            continue
        if not guidance.has_room_for_way(traffic):
            tally.lacks_room = True
            return
        traffic.agenda[car].needs_way = False
        if not guidance.is_due(traffic, car):
            continue
        if is_bus(traffic, car):
            guide_bus(traffic, car)
        elif not guidance.guide(traffic, car):
            end_trip(traffic, car, Outcome.NO_ROUTE.value)
            traffic.journeys[car].door_way = NOBODY
            drop_itinerary(traffic.routes[car])
    file_ended_trips(traffic)
