"""Sets cars on a tiny map by hand, and watches every moment for cheating."""

import numba
import numpy as np

from roadsim.city.grid import EAST, TILE_M
from roadsim.compiled.records import NOBODY, new_rows
from roadsim.mapfile.reader import parse_city
from roadsim.network.network import connectors_of, spans_in
from roadsim.sim.clock import DECISION_S, STEPS_PER_DECISION
from roadsim.sim.demand.drivers import add_cars, equip_cars
from roadsim.sim.demand.placing import Seat, seat_cars
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Nuke
from roadsim.sim.state.fleet import show_stages
from roadsim.sim.state.route import lane_of, plan_from
from roadsim.sim.state.traffic import COMPONENTS
from roadsim.sim.survey import list_cells
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import Simulation

STALLED = {"top_speed": 0.01, "acceleration_mps2": 0.0001}


class Actor:
    """One car's live fields, from whichever table has them."""

    def __init__(self, world, car_id):
        vars(self).update(_world=world, _id=car_id)

    def _row_with(self, name):
        tables = (getattr(self._world._traffic, table) for table in COMPONENTS)
        return next(t for t in tables if name in t.dtype.names)[self._world._fleet.row(self._id)]

    def __getattr__(self, name):
        return self._row_with(name)[name]

    def __setattr__(self, name, value):
        if name == "top_speed":
            name, value = "speed_factor", value / self._world.city.settings.speed_limit_mps
        self._row_with(name)[name] = value


@numba.njit(cache=True)
def _pairs_that_overlap(cars, slack_m):
    """By their shadows on every side's axis. It shares no code with the physics that it checks."""
    pairs = []
    for i, one in enumerate(cars):
        for j in range(i + 1, len(cars)):
            other = cars[j]
            east, south = other.x - one.x, other.y - one.y
            if max(abs(east), abs(south)) > one.length + other.length:
                continue
            depth_m = np.inf
            for side in range(4):
                axis = (one.heading if side < 2 else other.heading) + side * np.pi / 2
                reach_m = -abs(east * np.cos(axis) + south * np.sin(axis))
                for car in (one, other):
                    along, across = np.cos(car.heading - axis), np.sin(car.heading - axis)
                    reach_m += (car.length * abs(along) + car.width * abs(across)) / 2
                depth_m = min(depth_m, reach_m)
            if depth_m > slack_m:
                pairs.append((i, j))
    return pairs


def overlapping(cars, slack_m=0.05, city=None):
    """Pairs of ids whose bodies overlap. In a `city`, those on two levels of a flyover do not."""

    def meet(one, other):
        if city is None or one["underneath"] == other["underneath"]:
            return True
        middle = complex(one["x"] + other["x"], one["y"] + other["y"]) / 2
        return not city.decks.cover(np.array([middle]), TILE_M / 2).any()

    pairs = ((cars[i], cars[j]) for i, j in _pairs_that_overlap(cars, slack_m))
    return [(one["id"], other["id"]) for one, other in pairs if meet(one, other)]


@numba.njit(cache=True)
def _compare(before, cars):
    """The first car that has vanished or 0, the longest stop, and the cars that went too far.

    Each of those comes with the speed that it lacked to cover the distance in a decision.
    """
    vanished, longest_stop_s, jumps = 0, 0.0, []
    for row, was in enumerate(before):
        if row >= len(cars) or cars[row].id != was.id:
            row = 0
            while row < len(cars) and cars[row].id != was.id:
                row += 1
        if row < len(cars):
            car = cars[row]
            top_mps = max(abs(car.speed), abs(was.speed)) + 1.2
            top_mps = 50.0 if car.activity == Activity.WRECKED else top_mps
            lacks_mps = np.hypot(car.x - was.x, car.y - was.y) / DECISION_S - top_mps
            if lacks_mps > 0:
                jumps.append((car.id, lacks_mps))
        elif was.activity != Activity.WRECKED and was.activity != Activity.ARRIVING:
            vanished = vanished or was.id
    for car in cars:
        if car.activity != Activity.PARKED and car.activity != Activity.WRECKED:
            longest_stop_s = max(longest_stop_s, car.stopped_s)
    return vanished, longest_stop_s, jumps


class Watch:
    """Runs a world, and fails at the first overlap, jump, vanished car or unprovoked contact."""

    def __init__(self, world, contact_allowed=False):
        self.world = world
        self.contact_allowed = contact_allowed
        self.events = []
        self.longest_stop_s = 0.0
        self.activities = {}  # the set that each car has shown
        self._last = None

    def run(self, seconds, until=None, each=None):
        """Whether `until` came true in time."""
        for _ in range(round(seconds / DECISION_S)):
            self.world.step(STEPS_PER_DECISION)
            self._inspect()
            if each:
                each()
            if until and until():
                return True
        return False

    def seen(self, kind):
        return [event for event in self.events if event.kind == kind]

    def _inspect(self):
        world, cars = self.world, self.world.cars
        events = world.take_events()
        self.events += events
        contacts = [e for e in events if e.kind in (EventKind.BUMP, EventKind.CRASH)]
        assert self.contact_allowed or not contacts, f"{contacts[0]} at {world.time_s} s"
        overlaps = overlapping(cars, city=world.city)
        assert not overlaps, f"overlap at {world.time_s} s: {overlaps}"
        vanished, stop_s, jumps = _compare(cars if self._last is None else self._last, cars)
        assert not vanished, f"car {vanished} vanished at {world.time_s} s"
        for car_id, lacks_mps in jumps:  # a push can come and go between two looks
            is_pushed = world._traffic.damage[world._fleet.row(car_id)].damaged
            is_pushed |= any(car_id in (e.car, e.other) for e in contacts)
            assert is_pushed and lacks_mps <= 3, f"car {car_id} jumped at {world.time_s} s"
        self._last, self.longest_stop_s = cars, max(self.longest_stop_s, stop_s)
        if len(cars) <= 30:
            for car_id, activity in zip(
                cars["id"].tolist(), cars["activity"].tolist(), strict=True
            ):
                self.activities.setdefault(car_id, set()).add(activity)


def _heading_of(piece):
    return round(np.arctan2(piece.sin, piece.cos) / (np.pi / 2)) % 4


def show_stage(world, stage):
    show_stages(world._traffic.network, world._traffic.signals, stage)


class Stage(Watch):
    def __init__(self, drawing, settings="", seed=1, contact_allowed=False):
        """With None for `settings`, the `drawing` is a whole map."""
        lines = [] if settings is None else [*filter(None, settings.split(", ")), ""]
        city = parse_city("\n".join([*lines, drawing]))
        super().__init__(Simulation(city, cars=0, police=0, reckless=0, seed=seed), contact_allowed)
        self._random = np.random.default_rng(seed)

    def add(self, tile, heading, turns=(), nose_m=8.6, speed=0.0, role=Role.CAREFUL, **fields):
        """A car that entered a street's `tile` in direction `heading`, with its next `turns`.

        On a one-way street, `lane=1` puts it in the second lane.
        """
        network = self.world._traffic.network
        spans = (network.spans[row] for row in spans_in(network, *tile))
        spans = [span for span in spans if _heading_of(network.pieces[span.piece]) == heading]
        return self.add_in(spans[fields.pop("lane", 0)], turns, nose_m, speed, role, **fields)

    def add_in(self, span, turns=(), nose_m=8.6, speed=0.0, role=Role.CAREFUL, **fields):
        world, traffic = self.world, self.world._traffic
        network, parked = traffic.network, fields.pop("parked", False)
        rows = add_cars(world._fleet, np.array([role], np.uint8), self._random)
        car_id, route = int(traffic.looks[rows.start].id), traffic.routes[rows.start]
        for name, value in {
            "speed": speed,
            "forward_mps": speed,
            "parks": parked,
            **fields,
        }.items():
            setattr(self.car(car_id), name, value)
        equip_cars(traffic, rows.start, rows.stop)

        seats = new_rows(Seat, 1)
        seats[0] = span.from_m + nose_m, span.lane, NOBODY
        seat_cars(traffic, rows.start, seats, parked)
        for leg, turn in enumerate(turns):
            ways = connectors_of(lane_of(network, route, leg))
            usual = (way for way in ways if network.connectors[way].is_usual)
            (route.connectors[leg],) = (w for w in usual if network.connectors[w].turn == turn)
            plan_from(traffic, route, traffic.drivers[rows.start], leg + 1)
        route.guided = fields.get("guided", False)
        list_cells(traffic)
        if role == Role.POLICE:
            world._police.units.append(car_id)
        else:
            world._population.wanted += 1
        return car_id

    def add_at(self, x_m, y, heading, **details):
        """A car on an east-west straight, by the x of its nose."""
        tile_x = int((x_m + (-3.6 if heading == EAST else 3.6)) // TILE_M)
        nose_m = x_m - TILE_M * tile_x if heading == EAST else TILE_M * (tile_x + 1) - x_m
        return self.add((tile_x, y), heading, nose_m=nose_m, **details)

    def push(self, car_id, meters):
        """Move a car that is on a junction's threshold so far along its way into it."""
        traffic, row = self.world._traffic, self.world._fleet.row(car_id)
        route, seats = traffic.routes[row], new_rows(Seat, 1)
        nose_m = traffic.places[row].along_m + traffic.bodies[row].nose_m
        seats[0] = nose_m + meters, route.lanes[0], route.connectors[0]
        seat_cars(traffic, row, seats, False)
        list_cells(traffic)

    def queue(self, x_m, y, heading, count, spacing_m=6.4, **details):
        step_m = -spacing_m if heading == 0 else spacing_m
        return [self.add_at(x_m + i * step_m, y, heading, **details) for i in range(count)]

    def wreck(self, car_id):
        self.world.apply(Nuke(car_id))
        return car_id

    def car(self, car_id):
        return Actor(self.world, car_id)

    def tile(self, car_id):
        return self.world.city.tile_under(self.car(car_id).x, self.car(car_id).y)

    def heading(self, car_id):
        """The nearest of the four directions."""
        return round(self.car(car_id).heading / (np.pi / 2)) % 4

    def run_until_each(self, seconds, ids, condition):
        """Whether every one of these cars met the condition at some moment, in time."""
        left = set(ids)

        def all_did():
            left.difference_update([car_id for car_id in left if condition(car_id)])
            return not left

        return self.run(seconds, until=all_did)
