"""The end of a trip: turning into a driveway, from either lane, or driving out by a gateway."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import STEP_X, STEP_Y, TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import (
    IN_RADIUS_M,
    LEAD_M,
    Door,
    Shape,
    is_gateway,
    is_near_side,
    is_one_lane_off,
    middle_m,
    near_span,
    next_door,
    pose_by,
    side_of,
    span_beside,
)
from roadsim.network.network import Span, spans_in
from roadsim.network.shapes import QUARTER_TURN, offset_of, pose_on
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.driving.notices import FIRM_BRAKING
from roadsim.sim.maneuvers import driveway
from roadsim.sim.maneuvers.cruise import to_go_m
from roadsim.sim.state.car import (
    begin,
    door_of,
    ease,
    is_bus,
    progress_m,
    tail_along_m,
    traits_of,
    wait_for,
)
from roadsim.sim.state.kinds import Maneuver, Reason
from roadsim.sim.state.marks import HAZARDS, mark_lane, marked_by
from roadsim.sim.state.patience import GIVING_UP_S, PATIENCE_S
from roadsim.sim.state.route import (
    RoutePiece,
    first_spot,
    lane_of,
    leaves_map_by,
    leg_length_m,
    move_to_spot,
    next_gate,
    spot_at,
)
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import SUSPECTS

TURNING_MPS: Final = 3.2
DECIDING_M: Final = 7.0  # before that
LATEST_M: Final = 0.4  # beyond it
SWEPT_M: Final = 7.0  # of its own lane, beyond it
CLEAR_OF_LANE_M: Final = 5.8  # and twice that for a bus
INDOORS_M: Final = IN_RADIUS_M * QUARTER_TURN + 1.0
OFF_THE_MAP_M: Final = TILE_M + 1.0  # from the start of a gateway's tile
LINED_UP_M: Final = 0.08
AT_DOOR_M: Final = 1.0


@hot_rule
def is_turning_in(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.ARRIVE


@hot_rule
def waits_to_cross(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.CROSS


@rule
def is_free_to(traffic: Traffic, car: int) -> bool:
    """Not a speeder that is wanted, nor one that the police have hailed."""
    is_suspect = traffic.looks[car].role in SUSPECTS
    is_wanted = is_suspect and not traffic.journeys[car].is_errand
    return not (is_wanted or traffic.intents[car].parks)


@rule
def turn_at_m(span: Span) -> float:
    """Where the turn into its driveway begins."""
    return middle_m(span) - IN_RADIUS_M


@rule
def soonest_turn_m(traffic: Traffic, car: int) -> float:
    place = traffic.places[car]
    return max(place.along_m - LATEST_M, traffic.journeys[car].passed_m - place.odometer_m)


@rule
def forget_door(traffic: Traffic, car: int) -> None:
    route = traffic.routes[car]
    traffic.journeys[car].turn_m, route.leaves, route.gateway = FAR, False, NOBODY


@hot_rule
def may_be_near(traffic: Traffic, car: int, door: Door) -> bool:
    """A glance, which spares most drivers the search."""
    body, network = traffic.bodies[car], traffic.network
    away_m = max(abs(door.x * TILE_M - body.x), abs(door.y * TILE_M - body.y))
    left_m = next_gate(network, traffic.routes[car])[1] - traffic.places[car].along_m
    return away_m < left_m + 4 * TILE_M or is_gateway(network, door)


@hot_rule
def look_for_door(traffic: Traffic, car: int) -> None:
    """Note whether the trip ends before the first junction that the car does not hold."""
    forget_door(traffic, car)
    door = door_of(traffic.journeys[car])
    if door.way != NOBODY and may_be_near(traffic, car, door) and is_free_to(traffic, car):
        find_door(traffic, car, door)


@rule
def find_door(traffic: Traffic, car: int, door: Door) -> None:
    network, route, journey = traffic.network, traffic.routes[car], traffic.journeys[car]
    leg_m = 0.0
    if is_gateway(network, door):
        for row in spans_in(network, door.x, door.y):
            if network.spans[row].piece == NOBODY:
                route.gateway = network.lanes[network.spans[row].lane].junction
    for leg in range(route.reserved + 1 + (lane_of(network, route, 0).junction == NOBODY)):
        for row in spans_in(network, journey.door_x, journey.door_y):
            span, turn_m = network.spans[row], leg_m + turn_at_m(network.spans[row])
            if span.lane != route.lanes[leg] or turn_m < soonest_turn_m(traffic, car):
                continue
            if route.gateway != NOBODY:
                route.leaves = leg == route.reserved or leg == 0
            elif turn_m < journey.turn_m and near_span(network, door) != NOBODY:
                faces_oncoming = network.pieces[span.piece].oncoming == side_of(span, door)
                is_shunned = journey.shuns_crossing and faces_oncoming
                may_cross = not is_shunned and is_one_lane_off(network, span, door)
                if may_cross or is_near_side(network, span, door):
                    journey.turn_m, journey.span = turn_m, row
        leg_m += leg_length_m(network, route, leg)


@hot_rule
def approach(traffic: Traffic, car: int) -> float:
    """Slow for the turn. Returns how far its nose will go."""
    look_for_door(traffic, car)
    body, driver, journey = traffic.bodies[car], traffic.drivers[car], traffic.journeys[car]
    if journey.turn_m == FAR:
        return FAR
    left_m = journey.turn_m - traffic.places[car].along_m
    # It is ready to stop, since it cannot know until the last meters whether the way is clear.
    pedal = arrive(driver, body.speed, left_m, 0.0)
    ease(traffic, car, max(pedal, -FIRM_BRAKING * driver.braking_mps2), Reason.NOTHING, NOBODY)
    return journey.turn_m + body.nose_m


@rule
def is_due(traffic: Traffic, car: int) -> bool:
    is_near = traffic.journeys[car].turn_m < traffic.places[car].along_m + DECIDING_M
    return is_near or traffic.routes[car].leaves


@rule
def try_to(traffic: Traffic, car: int) -> bool:
    """Turn in if it can. Returns whether it is so near that it should begin nothing else."""
    network, journey = traffic.network, traffic.journeys[car]
    if not is_due(traffic, car):
        return False
    if traffic.routes[car].leaves:
        return drive_off(traffic, car)
    span, wait = network.spans[journey.span], traffic.waits[car]
    if journey.turn_m > middle_m(span) or not is_lined_up(traffic, car, span):
        return True
    spot, end_m = way_in(traffic, car)
    if (
        marked_by(traffic, car, HAZARDS, span.lane, span.from_m, span.from_m + span.length_m)
        != NOBODY
    ):
        other = driveway.obstacle_on(traffic, car, spot, journey.turn_m, end_m)
        if other != NOBODY:
            if traffic.bodies[other].speed == 0:
                try_next_door(traffic, car, other)
            return True
    if has_run(traffic, car) and driveway.may_cross(traffic, car):
        take_driveway(traffic, car)
        driveway.reserve_crossing(traffic, car)
        if journey.cross_lane != NOBODY:
            mark_lane(traffic, journey.cross_lane).reordered = True
    elif journey.cross_lane != NOBODY and traffic.maneuvers[car].kind != Maneuver.CROSS:
        begin(traffic, car, Maneuver.CROSS)
    elif wait.stopped_s > 0 and wait.reason == Reason.NOTHING and not has_run(traffic, car):
        wait_for(traffic, car, Reason.LEADER, wide(wait.leader))
    return True


@rule
def is_lined_up(traffic: Traffic, car: int, span: Span) -> bool:
    """Whether its lane leads as good as straight from where it is to its turn."""
    network, place = traffic.network, traffic.places[car]
    piece, turn_m = network.pieces[place.piece], traffic.journeys[car].turn_m
    if piece.lane != span.lane or not piece.is_gentle:
        return False
    _, _, cos, sin = pose_on(piece, place.along_m - place.piece_m, 0.0)
    _, _, turn_cos, turn_sin = pose_by(network, span, turn_m, 0.0)
    return abs(cos * turn_sin - sin * turn_cos) * (turn_m - place.along_m) < 2 * LINED_UP_M


@rule
def way_in(traffic: Traffic, car: int) -> tuple[RoutePiece, float]:
    """Where the driveway's shape starts and ends. It notes the lane that this crosses, if any."""
    network, journey = traffic.network, traffic.journeys[car]
    span, door = network.spans[journey.span], door_of(journey)
    is_near, piece, side = (
        is_near_side(network, span, door),
        network.pieces[span.piece],
        side_of(span, door),
    )
    beside = network.spans[span_beside(network, door, journey.span, side)]
    journey.cross_lane = NOBODY if is_near else beside.lane
    journey.cross_m = middle_m(beside)
    shape = Shape.IN.value if side == piece.side else Shape.IN_ACROSS.value
    spot = driveway.place_shape(network, shape, span, turn_at_m(span), journey.turn_m - LEAD_M, 0.0)
    return spot, journey.turn_m + INDOORS_M + (0.0 if is_near else piece.width_m)


@rule
def take_driveway(traffic: Traffic, car: int) -> None:
    spot, end_m = way_in(traffic, car)
    start(traffic, car, spot, end_m)
    turn_m = traffic.places[car].odometer_m + traffic.journeys[car].turn_m
    traffic.maneuvers[car].landing_m = turn_m + CLEAR_OF_LANE_M * (1 + is_bus(traffic, car))


@rule
def has_run(traffic: Traffic, car: int) -> bool:
    """Whether it is slow enough, and the car ahead is far enough on."""
    place, turn_m = traffic.places[car], traffic.journeys[car].turn_m
    speed, firm_mps2 = traffic.bodies[car].speed, FIRM_BRAKING * traffic.drivers[car].braking_mps2
    left_m = turn_m - place.along_m
    if place.astray or speed**2 > (TURNING_MPS + 0.5) ** 2 + 2 * firm_mps2 * left_m:
        return False
    if is_being_passed(traffic, car):  # its tail would swing into the other
        return False
    if place.ahead == NOBODY:  # but for one that has just gone on into the next lane
        return traffic.waits[car].gap_m > left_m + SWEPT_M - traffic.bodies[car].nose_m
    return tail_along_m(traffic, place.ahead) > turn_m + SWEPT_M


@rule
def is_being_passed(traffic: Traffic, car: int) -> bool:
    """By a siren."""
    wait = traffic.waits[car]
    hears = wait.reason == Reason.SIREN and wait.blocker != NOBODY
    return hears and traits_of(traffic, wait.blocker).passing


@rule
def try_next_door(traffic: Traffic, car: int, blocker: int) -> None:
    """Where there is none, it has the driveway cleared while it goes round."""
    journey = traffic.journeys[car]
    network, span = traffic.network, traffic.network.spans[journey.span]
    is_with_it = network.spans[near_span(network, door_of(journey))].way == span.way
    door = next_door(network, door_of(journey), 1 if is_with_it else -1)
    if door.way != NOBODY:
        journey.door_x, journey.door_y, journey.door_way = door
    else:
        driveway.ask_to_move_on(traffic, blocker)
        drive_on(traffic, car)


@rule
def drive_on(traffic: Traffic, car: int) -> None:
    begin(traffic, car, Maneuver.CRUISE)
    pass_by(traffic, car)


@rule
def is_about_to(traffic: Traffic, car: int) -> bool:
    """Whether it has taken a driveway's shape, but is still on the line of its lane."""
    is_in_line = traffic.places[car].along_m < traffic.journeys[car].turn_m + LATEST_M
    return is_turning_in(traffic, car) and traffic.maneuvers[car].landing_m < FAR and is_in_line


@rule
def call_off(traffic: Traffic, car: int) -> None:
    network, place, route = traffic.network, traffic.places[car], traffic.routes[car]
    move_to_spot(place, spot_at(network, route, first_spot(network, route, 0, 0.0), place.along_m))
    route.leaves = False
    drive_on(traffic, car)


@rule
def pass_by_if_off_line(traffic: Traffic, car: int) -> None:
    """It cannot turn in from there, and would stand at the driveway for ever."""
    journey, place, kind = traffic.journeys[car], traffic.places[car], traffic.maneuvers[car].kind
    is_off_line = place.astray or kind in (Maneuver.MERGE, Maneuver.CHANGE_LANE)
    if is_off_line and kind != Maneuver.ARRIVE and journey.turn_m < place.along_m + AT_DOOR_M:
        pass_by(traffic, car)


@rule
def pass_by(traffic: Traffic, car: int) -> None:
    """And find another way to the driveway."""
    journey = traffic.journeys[car]
    journey.passed_m, journey.turn_m = traffic.places[car].odometer_m + journey.turn_m + 1.0, FAR
    traffic.routes[car].guided = False


@rule
def drive_off(traffic: Traffic, car: int) -> bool:
    network, place, journey = traffic.network, traffic.places[car], traffic.journeys[car]
    route, piece = traffic.routes[car], network.pieces[place.piece]
    lane = lane_of(network, route, 0)
    left_m = lane.length_m - place.along_m
    near_m = 30 + stopping_m(traffic.drivers[car], traffic.bodies[car].speed)
    heads_out = piece.cos * STEP_X[journey.door_way] + piece.sin * STEP_Y[journey.door_way] > 0.999
    is_on_last_line = piece.is_last and piece.curvature == 0 and heads_out
    if not leaves_map_by(route, lane) or left_m > (near_m if is_on_last_line else 2 * LATEST_M):
        return False
    if left_m < -TILE_M / 2:  # it is turning back into the same lane
        return False
    take_gateway(traffic, car)
    return True


@rule
def take_gateway(traffic: Traffic, car: int) -> None:
    network, journey = traffic.network, traffic.journeys[car]
    lane = lane_of(network, traffic.routes[car], 0)
    door, first = door_of(journey), network.connectors[lane.first_connector].first_piece
    journey.cross_lane = NOBODY
    spot = driveway.place_edge(
        network, offset_of(network.pieces[first]), door.way, door, lane.length_m
    )
    start(traffic, car, spot, lane.length_m + OFF_THE_MAP_M)
    traffic.maneuvers[car].landing_m = FAR


@rule
def start(traffic: Traffic, car: int, spot: RoutePiece, end_m: float) -> None:
    route, place = traffic.routes[car], traffic.places[car]
    begin(traffic, car, Maneuver.ARRIVE)
    move_to_spot(place, spot)
    route.reserved, route.leaves, traffic.bodies[car].in_driveway = 0, True, True
    traffic.maneuvers[car].end_m = place.odometer_m + end_m


@rule
def wait_to_cross(traffic: Traffic, car: int) -> None:
    maneuver = traffic.maneuvers[car]
    if not try_to(traffic, car):
        begin(traffic, car, Maneuver.CRUISE)
    elif maneuver.kind == Maneuver.CROSS:
        maneuver.insists = maneuver.elapsed_s > PATIENCE_S and has_run(traffic, car)
        if maneuver.elapsed_s > GIVING_UP_S:
            traffic.journeys[car].shuns_crossing = True
            drive_on(traffic, car)


@rule
def has_left_lane(traffic: Traffic, car: int) -> bool:
    maneuver = traffic.maneuvers[car]
    return maneuver.kind == Maneuver.ARRIVE and progress_m(traffic.places[car]) > maneuver.landing_m


@rule
def pace(traffic: Traffic, car: int) -> float:
    if traffic.maneuvers[car].landing_m == FAR:
        return FAR
    body, along_m = traffic.bodies[car], traffic.places[car].along_m
    left_m = traffic.journeys[car].turn_m - along_m
    pedal = arrive(traffic.drivers[car], body.speed, left_m, TURNING_MPS)
    ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
    return along_m + to_go_m(traffic, car) + body.nose_m


@rule
def advance(traffic: Traffic, car: int) -> None:
    step_m = traffic.bodies[car].speed * DECISION_S
    traffic.agenda[car].has_arrived = to_go_m(traffic, car) < step_m
