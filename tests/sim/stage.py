"""Sets cars on a tiny map by hand, and watches every moment for cheating."""

import numpy as np

from roadsim.mapfile.grid import tile_at
from roadsim.mapfile.reader import parse_city
from roadsim.sim.clock import DECISION_S, STEPS_PER_DECISION
from roadsim.sim.drivers import new_cars
from roadsim.sim.events import EventKind
from roadsim.sim.orders import Nuke
from roadsim.sim.placing import place
from roadsim.sim.survey import enlist_all
from roadsim.sim.vehicles import Activity, Role
from roadsim.sim.world import World


def overlapping(cars, slack_m=0.05):
    """Pairs of ids whose bodies overlap, by projecting corners on every side's axis."""
    center = cars["x"] + 1j * cars["y"]
    first, second = np.nonzero(np.triu(np.abs(center[:, None] - center) < 5.7, 1))
    if not len(first):
        return []
    facing = np.exp(1j * cars["heading"])
    signs = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])
    local = cars["length"][:, None] * signs[:, 0] + 1j * cars["width"][:, None] * signs[:, 1]
    corners = center[:, None] + facing[:, None] * local / 2
    axes = np.stack([facing[first], 1j * facing[first], facing[second], 1j * facing[second]], 1)
    a, b = ((corners[i][:, None, :] / axes[:, :, None]).real for i in (first, second))
    depth = np.minimum(a.max(2) - b.min(2), b.max(2) - a.min(2)).min(1)
    return [
        (cars["id"][i], cars["id"][j])
        for i, j in zip(*np.stack([first, second])[:, depth > slack_m], strict=True)
    ]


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
        now = {name: cars[name] for name in ("id", "x", "y", "heading", "speed", "length", "width")}
        now["wreck"] = cars["activity"] == Activity.WRECKED
        order = np.argsort(now["id"])
        now = {name: values[order] for name, values in now.items()}
        whole = {name: values[~now["wreck"]] for name, values in now.items()}
        assert not overlapping(whole), f"overlap at {world.time_s} s: {overlapping(whole)}"
        if (last := self._last) is not None:
            stayed, was_there = np.isin(last["id"], now["id"]), np.isin(now["id"], last["id"])
            assert last["wreck"][~stayed].all(), f"a car vanished at {world.time_s} s"
            moved_m = np.hypot(*(now[k][was_there] - last[k][stayed] for k in "xy"))
            fastest = np.maximum(abs(now["speed"][was_there]), abs(last["speed"][stayed]))
            allowed_m = np.where(now["wreck"][was_there], 50, fastest + 1.2) * DECISION_S
            assert (moved_m <= allowed_m).all(), f"a car jumped at {world.time_s} s"
        self._last = now

        events = world.take_events()
        self.events += events
        contacts = [e for e in events if e.kind in (EventKind.BUMP, EventKind.CRASH)]
        assert self.contact_allowed or not contacts, f"{contacts[0]} at {world.time_s} s"
        driving = ~np.isin(cars["activity"], (Activity.PARKED, Activity.WRECKED))
        self.longest_stop_s = max(self.longest_stop_s, cars["stopped_s"][driving].max(initial=0))
        if len(cars) <= 30:
            for car_id, activity in zip(
                cars["id"].tolist(), cars["activity"].tolist(), strict=True
            ):
                self.activities.setdefault(car_id, set()).add(activity)


class Stage(Watch):
    def __init__(self, drawing, settings="", seed=1, contact_allowed=False):
        lines = [line.strip() for line in settings.split(",") if line.strip()]
        city = parse_city("\n".join([*lines, "", drawing]))
        super().__init__(World(city, cars=0, police=0, reckless=0, seed=seed), contact_allowed)
        self._random = np.random.default_rng(seed)

    def add(
        self,
        tile,
        heading,
        turns=(0,),
        nose_m=8.6,
        speed=0.0,
        role=Role.CAREFUL,
        parked=False,
        **fields,
    ):
        """A car that entered `tile` in direction `heading`. `turns` start with that tile's."""
        world, fleet = self.world, self.world._fleet
        cars = new_cars(
            np.array([role], np.uint8), fleet.next_id, world.city.settings, self._random
        )
        place(cars, np.array([[*tile, heading, turns[0], round(nose_m * 10)]], np.int32), parked)
        cars["turns"] = sum(turn << 2 * index for index, turn in enumerate(turns))
        cars["planned"], cars["speed"], cars["forward_mps"] = len(turns), speed, speed
        for name, value in fields.items():
            cars[name] = value
        fleet.add(cars)
        enlist_all(fleet.scene)
        if role == Role.POLICE:
            world._police.units.append(int(cars["id"][0]))
        else:
            world._population.wanted += 1
        return int(cars["id"][0])

    def add_at(self, x_m, y, heading, **details):
        """A car on an east-west straight, by the x of its nose."""
        axle_m = x_m + (-3.6 if heading == 0 else 3.6)
        tile_x = int(axle_m // 12)
        nose_m = x_m - 12 * tile_x if heading == 0 else 12 * (tile_x + 1) - x_m
        return self.add((tile_x, y), heading, nose_m=nose_m, **details)

    def queue(self, x_m, y, heading, count, spacing_m=6.4, **details):
        step_m = -spacing_m if heading == 0 else spacing_m
        return [self.add_at(x_m + i * step_m, y, heading, **details) for i in range(count)]

    def wreck(self, car_id):
        self.world.apply(Nuke(car_id))
        return car_id

    def car(self, car_id):
        return self.world.car(car_id)

    def tile(self, car_id):
        return tile_at(self.car(car_id).x, self.car(car_id).y)

    def run_until_each(self, seconds, ids, condition):
        """Whether every one of these cars met the condition at some moment, in time."""
        left = set(ids)

        def all_did():
            left.difference_update([car_id for car_id in left if condition(car_id)])
            return not left

        return self.run(seconds, until=all_did)
