"""The tables that compiled rules read and write. A car is one row number in each of its own."""

from __future__ import annotations

from typing import Annotated, ClassVar, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.records import Byte, Exact, Flag, Long, Real, Rows, Sign, Table, Whole
from roadsim.compiled.tables import Tables
from roadsim.network.network import Network
from roadsim.sim.state.crowd import Crowd
from roadsim.sim.state.scratch import Bearings, SearchNode, ShuntNode
from roadsim.sim.state.transit import Footprint, Line, Run, Stop
from roadsim.sim.trips import Gateway, Outcome, Start, Trip

LEGS: Final = 12  # of a route that are planned at any time
SHUNT_STEPS: Final = 32  # in one gear
FAR: Final = 1e12  # a distance that is never reached
AxlePose = tuple[float, float, float, float]  # of a rear axle: x, y, cos and sin


class Body:
    """The truth about where a car is."""

    x: Exact  # of its center
    y: Exact
    heading: Exact
    cos: Exact
    sin: Exact
    last_x: Exact  # a step ago
    last_y: Exact
    last_heading: Real
    speed: Real  # over the ground, and negative in reverse
    forward_mps: Real
    slip_mps: Real  # sideways, to the right, while the tires slide
    spin: Real  # radians a second, beyond what the steering causes
    curvature: Real  # of the rear axle's path, per meter: the steering wheel's position
    length: Real
    width: Real
    nose_m: Real  # from the rear axle to the front bumper
    turning_dm: Byte  # the radius of its rear axle's path at full lock
    sweep_dm: Byte  # to either side of its way through a junction
    level: Sign  # on a flyover's tile, 1 above and -1 below
    in_driveway: Flag  # where the scenery is no obstacle


class Pedals:
    """What the driver asks of the car until its next decision."""

    switch_m: Exact  # the odometer reading from which `later_aim_m` holds
    aim_m: Real  # the offset that it steers for
    later_aim_m: Real
    pedal_mps2: Real
    swerve_mps2: Real  # the most that it asks of the tires sideways
    straight_m: Real  # along its leg, up to which it has seen that it need not steer
    gear: Sign


class Agenda:
    """Which phases have to attend to a car. The rows are small, so the others cost them nothing."""

    logged_mps: Real  # what it adds to the mean speed, or -1
    is_unusual: Flag  # marks more than its lane and its junctions
    asks_first: Flag  # at its cluster, so that the answers there begin with its row
    has_business: Flag  # a maneuver to carry on, or one to weigh
    has_stood: Flag  # for long enough to be in a deadlock
    needs_way: Flag  # for its trip
    is_in_town: Flag  # has come out of a driveway
    has_arrived: Flag
    stays_level: Flag  # cannot reach a flyover before the next decision
    at_risk: Flag  # may touch something before the next decision
    has_contact: Flag  # does so now
    is_near_people: Flag  # and is not sure to keep to its lane, or they to their footways


class Place:
    """Where the rear axle is on the route. It is derived from the body, never the other way."""

    odometer_m: Exact  # at the start of the present leg
    along_m: Exact  # from there
    piece_m: Exact  # from there to the start of the piece
    piece: Whole
    origin_x: Real  # that the piece is moved to
    origin_y: Real
    offset_m: Real  # toward the curb
    skew: Real  # the sine of the angle by which it points to the right of its lane
    inner_m: Real  # the offsets between which its body is, or soon will be
    outer_m: Real
    cell: Whole  # where it is listed, and the next car in that list
    next_in_cell: Whole
    ahead: Whole  # its neighbors in the order of its lane
    behind: Whole
    abreast: Annotated[Table, (np.int32, 2)]  # the next car further on, one lane left and right
    astray: Flag  # is not where others expect a car to be


class Route:
    """An itinerary is a list of streets. Its lanes are chosen a few legs at a time.

    A leg is a lane and the connector at its end. The first is the one that the car is on.
    """

    user: Byte  # which lanes allow it
    reserved: Byte  # legs whose connectors it holds
    kept: Byte  # legs that it has chosen as a detour
    guided: Flag  # follows an itinerary
    trespasses: Flag  # has entered a junction without leave
    passes_behind: Flag  # oncoming cars that were let into its junction before it
    on_trip: Flag  # has a journey
    leaves: Flag  # the streets before its next junction
    has_missed: Flag  # a turn, for being in the wrong lane
    planned_legs: Byte  # that lie on the way to the end of its trip
    gateway: Whole  # the junction at which its trip leaves the map, or NOBODY
    next_street: Whole  # the range of `itineraries` that is not yet in the legs
    last_street: Whole
    lanes: Annotated[Table, (np.int32, LEGS)]
    connectors: Annotated[Table, (np.int32, LEGS)]


class Driver:
    dice: Long
    speed_factor: Real  # times the lane's limit
    acceleration_mps2: Real
    braking_mps2: Real
    headway_s: Real
    min_gap_m: Real
    cornering_mps2: Real
    yields_to_sirens: Flag  # one that does not also runs a red light when the junction is clear
    takes_risks: Flag
    shuns_turns: Flag


class Wait:
    """What the driver saw at its last decision."""

    blocker: Whole  # the car that it waits for
    blocker_id: Whole
    leader: Whole  # the nearest car in its way
    gap_m: Real  # to that car, or to the scenery
    stopped_s: Real
    waited_s: Real  # at the head of a queue
    yielded_s: Real  # to people at crosswalks, of late
    hemmed_s: Real  # and to those in its way anywhere else
    visit: Whole  # by the search for circles
    next_asker: Whole  # at the same cluster of junctions
    rank_s: Real  # among those
    cluster: Whole  # or NOBODY
    reason: Byte
    refusal: Byte  # why it was last refused the junction ahead
    gate: Sign  # the leg whose junction it is next to reach, or -1
    asks: Flag  # for leave to cross it
    at_gate: Flag  # nothing else holds it back more
    moves_up: Flag  # for a siren
    stands_back_dm: Byte  # from its stop line, to leave a bus room to turn
    concessions: Byte  # times that it gave way since it was last under way


class ManeuverState:
    end_m: Exact  # odometer readings: where the maneuver is over,
    landing_m: Exact  # and where the room to pull in after a pass begins
    subject_id: Whole  # the car that it overtakes
    elapsed_s: Real
    pause_s: Real  # left of a delivery, or of a wait in which it asks for no room
    retry_s: Real  # until it looks for a way to shunt again
    held_s: Real  # for which it has stood to get in lane
    errand_s: Real  # until the next delivery, or until a tow truck has loaded
    contested: Flag  # a car is moving in the road that it asks for, or cannot keep out
    insists: Flag  # on joining or crossing a lane, so that it asks to be let in
    side: Sign  # to which it would change lane
    kind: Byte


class Shunt:
    driven_m: Real  # in this gear
    area_x: Real  # the middle of where it shunts
    area_y: Real
    from_heading: Real
    purpose: Byte
    steps: Byte
    is_final: Flag  # these steps reach the goal
    is_held: Flag  # until all else in its area has stopped
    locks: Annotated[Table, (np.int8, SHUNT_STEPS)]  # the wheel in each: -1, 0 or 1


class Intent:
    """What the driver wants. The police and the games set it."""

    turn_from_m: Exact  # the odometer reading before which it does not try to turn round again
    park_from_m: Exact  # or to reach its goal. It is 0 until a try has failed
    goal_x: Whole  # the tile to park on
    goal_y: Whole
    quarry_id: Whole  # the car that it must not pass, and its lane, unless it is behind
    quarry_lane: Whole
    block_id: Whole  # the roadblock that it has chosen its ploy for
    ticket_s: Real  # until it may drive on after being hailed
    ploy: Byte
    siren: Flag
    beacons: Flag  # flash, though it claims no right of way
    has_goal: Flag
    blocks: Flag  # the street at its goal, in place of parking there
    parks: Flag  # at the next free curb
    moves_on: Flag  # because it is parked in somebody's way
    turns_round: Flag
    halts: Flag  # where it is
    leaving: Flag  # is surplus, and goes once it has parked


class Journey:
    """Of a car on a trip."""

    trip: Long  # an id, or 0 once the trip has an outcome
    turn_m: Exact  # along the route, where it turns in. FAR unless that is before its gate
    cross_m: Exact  # along the lane that it crosses to or from a driveway
    passed_m: Exact  # the odometer reading up to which it has given up turning in
    earlier_m: Real  # driven before the odometer began
    lost_s: Real  # against a free road
    age_s: Real
    planned_s: Real  # since it last looked for the best way
    door_x: Whole  # where it is to leave the streets
    door_y: Whole
    from_x: Whole  # the driveway that it starts from
    from_y: Whole
    span: Whole  # that it turns into there, or turns in from at the end
    cross_lane: Whole  # or NOBODY
    from_way: Sign  # or NOBODY, if it came in by a gateway
    door_way: Sign  # or NOBODY, while it looks for any driveway
    shuns_crossing: Flag  # has waited in vain to turn in across the other lane
    is_errand: Flag  # it is on no trip, and is told its way


class Usage:
    """Of a street. Both sums fade with time."""

    at_s: Exact
    cars: Real  # that have driven its length
    lost_s: Real


class Looks:
    id: Whole
    role: Byte
    model: Byte
    paint: Byte
    lamps: Byte
    activity: Byte
    load: Byte  # 1 more than the model of the wreck that it carries, or 0


class Damage:
    wrecked_s: Real
    fuse_s: Real  # until it explodes, if above 0
    stranded_s: Real  # out of its lane since it was hit
    damaged: Flag


class Occupancy:
    """Who is in a lane. Like every mark, it is made anew from the cars at each decision."""

    # These two add up Reals without rounding, and so in any order.
    load_m: Exact  # taken by cars that will have to wait in it, there already or not
    inbound_m: Exact  # promised to cars that have yet to reach it
    wanted_m: Real  # kept for cars that have waited long at the junction before it
    first: Whole  # the ends of its order of cars
    last: Whole
    first_stretch: Whole
    holder: Whole  # a car that holds a connector at its end
    comer: Whole  # a car that room in it is promised to, or kept for
    siren: Whole  # a car that is clearing it, and the connector that this will take
    siren_connector: Whole
    reordered: Flag  # a car has joined or left it since the order was made
    is_held_from_afar: Flag  # a connector at its end is, by a car that has yet to reach it
    blocker: Whole  # a car that stands at an obstacle in it
    joiner: Whole  # the car that has waited longest in a driveway for room in it


class Stretch:
    """A part of a leg that a car has marked."""

    from_m: Exact
    to_m: Exact
    owner: Whole
    next: Whole
    via: Whole  # the connector of a car that is merging
    notice: Byte


class Signal:
    """The state of one set of lights. Stages count from the first of its plan."""

    elapsed_s: Real
    x: Whole  # its first tile
    y: Whole
    stage: Byte  # that has green or amber
    held: Sign  # the stage that an order has given green, or NOBODY
    amber: Flag
    busy: Flag  # a car that was let through has yet to pass the line
    walkers: Byte  # the set of the stages that people wait for
    # Sets of movements.
    movements: Whole  # of its stage
    stays: Whole  # that keep their green through this amber, into the next stage
    calls: Whole  # with traffic
    turners: Whole  # with a car that finds no gap on green
    sirens: Whole


class Happening:
    """An event, on its way out of compiled code."""

    x: Exact
    y: Exact
    kind: Whole
    car: Whole
    other: Whole


class Tally:
    steps: Long
    time_s: Exact  # of the last decision
    driven_m: Exact
    driven_s: Exact
    happenings: Long
    wrecks: Long
    stretches: Long
    footprints: Long
    searches: Long
    listed: Long  # the streets of `itineraries` that are in use
    travelers: Long  # cars that are `on_trip`
    in_town: Long  # those that have come out of driveways
    next_id: Long  # of a car
    most_cars: Long  # that there have been, before one was removed
    measured_s: Exact  # the clock of the streets' usage
    has_contact: Flag  # two bodies overlap
    has_landmarks: Flag
    is_shared: Flag  # among threads, so that marks need locks
    lacks_room: Flag  # in `itineraries`, so that some drivers have yet to find their ways


class Ledger:
    """The account of the trips."""

    counts: Annotated[Table, (np.int64, len(Outcome))]  # by outcome, since the world began
    arrived_s: Exact  # the times of those that arrived, added up
    next_id: Long
    next_coming: Long  # the first row of `coming` that has not fallen due
    most_in_town: Long  # cars that may have come out of driveways
    dice: Long  # from which each trip's driver comes


class Conditions:
    grip_mps2: Exact
    hardest_braking_mps2: Exact
    variety: Exact  # how far a civilian may differ from the character of its role, as a share
    reach_m: Exact  # of any body, from its center
    overtaking: Flag
    has_buses: Flag  # or has had


# The tables with a row for each car.
COMPONENTS: Final[dict[str, type]] = {
    "bodies": Body,
    "pedals": Pedals,
    "agenda": Agenda,
    "places": Place,
    "routes": Route,
    "drivers": Driver,
    "waits": Wait,
    "maneuvers": ManeuverState,
    "shunts": Shunt,
    "intents": Intent,
    "journeys": Journey,
    "runs": Run,
    "looks": Looks,
    "damage": Damage,
}


class Traffic(Tables):
    """All that compiled code sees."""

    groups: ClassVar = {"cars": (*COMPONENTS,), "trips": ("trips", "starts"), "ended": ("ended",)}

    network: Network
    crowd: Crowd
    conditions: Rows[Conditions]  # a single row, like the next two
    tally: Rows[Tally]
    ledger: Rows[Ledger]
    characters: Rows[Driver]  # by role
    gateways: Rows[Gateway]
    lines: Rows[Line]
    stops: Rows[Stop]
    # By car.
    bodies: Rows[Body]
    pedals: Rows[Pedals]
    agenda: Rows[Agenda]
    places: Rows[Place]
    routes: Rows[Route]
    drivers: Rows[Driver]
    waits: Rows[Wait]
    maneuvers: Rows[ManeuverState]
    shunts: Rows[Shunt]
    intents: Rows[Intent]
    journeys: Rows[Journey]
    runs: Rows[Run]
    looks: Rows[Looks]
    damage: Rows[Damage]
    itineraries: NDArray[np.int32]  # streets, for all who are guided
    signals: Rows[Signal]
    happenings: Rows[Happening]
    coming: Rows[Trip]  # drawn ahead, in the order in which they fall due
    trips: Rows[Trip]  # those that have fallen due and not ended, by id
    starts: Rows[Start]  # likewise
    ended: Rows[Trip]  # until Python puts them away
    usage: Rows[Usage]  # by street
    bearings: Rows[Bearings]  # by street, and one for the goal of a search
    # Marks, and the state of each block of them.
    occupancy: Rows[Occupancy]  # by lane
    claims: NDArray[np.uint8]  # by junction, connector and kind of claim
    first_asker: NDArray[np.int32]  # by junction, if it stands for its cluster
    first_in_cell: NDArray[np.int32]
    listed_cells: NDArray[np.int32]  # by the row that each car had when it was listed
    stretches: Rows[Stretch]
    footprints: Rows[Footprint]
    lane_blocks: NDArray[np.uint8]
    junction_blocks: NDArray[np.uint8]
    cell_locks: NDArray[np.uint8]
    # Scratch paper.
    steering: NDArray[np.int32]  # by car
    visits: Rows[SearchNode]  # by street
    heap: NDArray[np.int64]
    found: NDArray[np.int32]  # the streets of the last way found, from its end back
    shunt_nodes: Rows[ShuntNode]
    shunt_queue: NDArray[np.int32]
    shunt_seen: NDArray[np.bool_]
