"""The people's phases: marking where they are, choosing each one's next step, and taking it."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.compiled.tables import add_row, copy_row, keep_rows
from roadsim.network.footways.tables import place_on, point_on
from roadsim.network.ground import is_by_line, is_on_road
from roadsim.network.network import spans_in, tile_of
from roadsim.sim.clock import DECISION_S
from roadsim.sim.junctions.crosswalks import hears_siren, holdup_at, keep_time, mark_crosswalk
from roadsim.sim.people import riding
from roadsim.sim.people.dodging import raise_alarm
from roadsim.sim.people.planning import come_out, dice_of, go_on, set_outcome
from roadsim.sim.people.sight import list_person
from roadsim.sim.people.striding import follow_footway, go_to
from roadsim.sim.people.wayfinding import note_next_turn
from roadsim.sim.state.crowd import Crowd, Part
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.trips import Outcome
from roadsim.sim.walks import Holdup

OFF_LINE_M: Final = 0.7  # toward the road, from where a person has strayed,
OFF_FOOTWAY_M: Final = 2.0  # and in any direction
STRAY_M: Final = 2.5  # round one who has, within which drivers watch out
CORNER_M: Final = 0.25  # before a footway's end, where a person turns into the next
HURRY: Final = 1.8  # times its pace, on a crosswalk that a siren is bound for


@phase
def survey_people(traffic: Traffic) -> None:
    crowd = traffic.crowd
    crowd.register[0].round += 1
    file_ended_walks(crowd)
    mark_people(traffic)


@rule
def file_ended_walks(crowd: Crowd) -> None:
    """The last row takes the place of each."""
    counts = crowd.register[0].counts
    left = len(crowd.walks) - counts[Outcome.WAITING.value] - counts[Outcome.UNDER_WAY.value]
    person = len(crowd.walks)
    while left > 0:
        person -= 1
        if crowd.walkers[person].part == Part.OVER:
            add_row(crowd, "ended")
            crowd.ended[len(crowd.ended) - 1], left = crowd.walks[person], left - 1
            copy_row(crowd, "people", person, len(crowd.walks) - 1)
            keep_rows(crowd, "people", len(crowd.walks) - 1)


@rule
def mark_people(traffic: Traffic) -> None:
    crowd = traffic.crowd
    riding.survey_buses(traffic)
    for person in range(len(crowd.walkers)):
        walker = crowd.walkers[person]
        if walker.part >= Part.WALKING:
            list_person(traffic, person)
            if not walker.settled and has_strayed(traffic, person):
                mark_stray(traffic, person)
        if walker.part in (Part.AT_CURB, Part.CROSSING):
            row = crowd.ways.footways[walker.footway].crosswalk
            has_set_off = walker.part == Part.CROSSING
            waited_s = 0.0 if has_set_off else traffic.tally[0].time_s - crowd.plans[person].since_s
            mark_crosswalk(traffic, row, has_set_off, waited_s)
        elif walker.part == Part.RIDING or walker.part >= Part.QUEUING:
            riding.count_in(traffic, person)


@hot_rule
def has_strayed(traffic: Traffic, person: int) -> bool:
    """Whether a car that keeps to its lane and minds the crosswalks could meet this person."""
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    footway = crowd.ways.footways[walker.footway]
    along_m, right_m = place_on(footway, feet.x, feet.y)
    to_road_m = right_m * footway.curb if footway.crosswalk == NOBODY else abs(right_m)
    if walker.part == Part.AT_CURB:
        to_road_m = max(along_m, to_road_m - 0.2)
    is_far = max(abs(right_m), -along_m, along_m - footway.length_m) > OFF_FOOTWAY_M
    is_far = is_far and is_on_road(traffic.network, feet.x, feet.y)
    return footway.is_exposed or is_far or to_road_m > OFF_LINE_M


@rule
def mark_stray(traffic: Traffic, person: int) -> None:
    network, crowd, feet = traffic.network, traffic.crowd, traffic.crowd.feet[person]
    now = crowd.register[0].round
    reach_m = STRAY_M + TILE_M * is_by_line(network, crowd.walkers[person].cell)
    for y in range(tile_of(feet.y - reach_m), tile_of(feet.y + reach_m) + 1):
        for x in range(tile_of(feet.x - reach_m), tile_of(feet.x + reach_m) + 1):
            for row in spans_in(network, x, y):
                span = network.spans[row]
                watch, to_m = crowd.watches[span.lane], span.from_m + span.length_m
                if watch.strayed != now:
                    watch.strayed, watch.from_m, watch.to_m = now, span.from_m, to_m
                watch.from_m = min(wide(watch.from_m), span.from_m)
                watch.to_m = max(wide(watch.to_m), to_m)


@phase
def walk(traffic: Traffic) -> None:
    """After the drivers have decided, so that people know of every junction that is granted."""
    crowd = traffic.crowd
    crowd.register[0].alarms = 0
    for car in range(len(traffic.agenda)):
        if traffic.agenda[car].is_near_people:
            raise_alarm(traffic, car)
    for person in range(len(crowd.walkers)):
        walker = crowd.walkers[person]
        if walker.settled > 1 and crowd.spots[walker.cell].alarmed != crowd.register[0].round:
            keep_going(crowd, person)
            continue
        walker.holdup, walker.settled = Holdup.NOTHING.value, 0
        if walker.part == Part.INDOORS:
            come_out(traffic, person)
        if walker.part in (Part.WALKING, Part.CROSSING, Part.ALIGHTING):
            walk_on(traffic, person)
        if walker.part != Part.WALKING:
            attend(traffic, person)


@hot_rule
def keep_going(crowd: Crowd, person: int) -> None:
    """As most people can at every other decision, which halves what they cost."""
    feet, walker = crowd.feet[person], crowd.walkers[person]
    walker.walked_m += (feet.east_mps * walker.cos + feet.south_mps * walker.sin) * DECISION_S
    walker.settled -= 1


@hot_rule
def walk_on(traffic: Traffic, person: int) -> None:
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    while True:
        footway = crowd.ways.footways[walker.footway]
        along_m, is_last = place_on(footway, feet.x, feet.y)[0], walker.footway == walker.last
        if along_m < (walker.last_m - 2 * CORNER_M if is_last else footway.length_m - CORNER_M):
            break
        if is_last:
            return leave_footway(traffic, person)
        take_next_footway(traffic, person)
        if walker.part == Part.AT_CURB:
            return None
    speed = wide(walker.pace_mps)
    if walker.part == Part.CROSSING:
        keep_time(traffic, footway.crosswalk)
        speed *= HURRY if hears_siren(traffic, crowd.ways.crosswalks[footway.crosswalk]) else 1.0
    return follow_footway(traffic, person, along_m, speed)


@rule
def take_next_footway(traffic: Traffic, person: int) -> None:
    crowd, footways = traffic.crowd, traffic.crowd.ways.footways
    walker, plan = crowd.walkers[person], crowd.plans[person]
    if walker.turn == NOBODY and plan.goes_on:
        go_on(traffic, person)
    footway = footways[walker.footway]
    if walker.turn != NOBODY and footways[walker.turn].start == footway.end:
        walker.footway = walker.turn
        note_next_turn(crowd, person)
    elif footway.onward != NOBODY:
        walker.footway = footway.onward
    else:  # only a damaged save leads here
        walker.last, walker.last_m = walker.footway, 0.0
    if footways[walker.footway].crosswalk != NOBODY:
        walker.part, plan.since_s = Part.AT_CURB.value, traffic.tally[0].time_s
    elif walker.part == Part.CROSSING:
        walker.part = Part.WALKING.value


@rule
def leave_footway(traffic: Traffic, person: int) -> None:
    if traffic.crowd.plans[person].stop == NOBODY:
        traffic.crowd.walkers[person].part = Part.GOING_IN.value
    else:
        riding.join_queue(traffic, person)


@rule
def attend(traffic: Traffic, person: int) -> None:
    """To whatever a person does besides following a footway."""
    walker, plan = traffic.crowd.walkers[person], traffic.crowd.plans[person]
    if walker.part == Part.AT_CURB:
        wait_at_curb(traffic, person)
    elif walker.part == Part.GOING_IN:
        if go_to(traffic, person, plan.door_x, plan.door_y) and not walker.is_dodging:
            set_outcome(traffic, person, Outcome.ARRIVED.value)
    elif walker.part == Part.QUEUING:
        riding.queue(traffic, person)
    elif walker.part == Part.BOARDING:
        riding.board(traffic, person)
    elif walker.part == Part.RIDING:
        riding.ride(traffic, person)
    elif walker.part == Part.ALIGHTING:
        plan.door_s -= DECISION_S
        walker.part = Part.ALIGHTING.value if plan.door_s > DECISION_S else Part.WALKING.value


@rule
def wait_at_curb(traffic: Traffic, person: int) -> None:
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    footway = crowd.ways.footways[walker.footway]
    keep_time(traffic, footway.crosswalk)
    walker.holdup = holdup_at(traffic, footway.crosswalk)
    if walker.holdup == Holdup.NOTHING:
        walker.part = Part.CROSSING.value
        follow_footway(traffic, person, place_on(footway, feet.x, feet.y)[0], walker.pace_mps)
        return
    dice = dice_of(crowd, person)  # so that each has a place of its own
    x, y = point_on(footway, 0.2 - 0.3 * (dice >> 24 & 3), 0.36 * ((dice >> 22 & 3) - 1.5))
    if go_to(traffic, person, x, y) and not walker.is_dodging:
        walker.cos, walker.sin = footway.cos, footway.sin
