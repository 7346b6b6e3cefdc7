"""Tiny towns with bus lines, and a record of each bus's calls."""

from roadsim.city.grid import TILE_M
from roadsim.mapfile.reader import parse_city
from roadsim.sim.vehicles import Role
from roadsim.sim.world import Simulation
from tests.sim.stage import Watch
from tests.sim.towns import drawn

STREET = drawn("g" * 30, "-" * 30, "g" * 30)
BLOCKS = drawn(
    "1111111111111111",
    "1+------+-----+1",
    "1|111111|11111|1",
    "1|111111|11111|1",
    "1|111111|11111|1",
    "1+------+-----+1",
    "1111111111111111",
)


def town(drawing, *settings):
    return parse_city(drawn("slow: 30%", *settings, "", drawing))


class Service(Watch):
    def __init__(self, drawing, *settings, cars=0, police=0, seed=1):
        city = town(drawing, *settings)
        super().__init__(Simulation(city, cars=cars, police=police, reckless=0, seed=seed))
        self.calls = {}  # by bus, the tiles at which it has opened its doors
        self.seen_s = {}  # by bus, when it first was
        self._open = set()

    @property
    def buses(self):
        return self.world.cars[self.world.cars["role"] == Role.BUS]

    @property
    def stops(self):
        return self.world._traffic.stops

    def edit(self, city, offset=(0, 0)):
        self.world, self._last = self.world.moved_to(city, offset), None

    def finish(self, seconds):
        """Whether the last bus has gone in time."""
        lines = self.world._traffic.lines
        return self.run(seconds, until=lambda: not len(self.buses) and (lines["due_s"] > 1e9).all())

    def _inspect(self):
        super()._inspect()
        buses = self.buses
        for bus in buses:
            self.seen_s.setdefault(int(bus["id"]), self.world.time_s)
            calls = self.calls.setdefault(int(bus["id"]), [])
            if bus["is_open"] and bus["id"] not in self._open:
                calls.append((int(bus["x"] // TILE_M), int(bus["y"] // TILE_M)))
        self._open = set(buses["id"][buses["is_open"]])
