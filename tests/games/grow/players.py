"""Scripted players. They build with the mouse's sketches, and see only what the window shows."""

import heapq
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import ACROSS, BUILDINGS, CROSSROADS, UPRIGHT, WATER, beside
from roadsim.city.settings import JunctionControl, JunctionSetting
from roadsim.games.grow.journeys import TO_A_STOP_TILES, bus_service
from roadsim.games.grow.landscapes import LANDSCAPES
from roadsim.games.grow.plots import BLOCK, FIRST_CORNER
from roadsim.games.grow.tools import Means, is_all_way_stop
from roadsim.games.grow.town import MOST_GIVEN_UP, WORKPLACES, Departure
from roadsim.games.setup import Mode, Setup
from roadsim.mapfile.building.paths import tiles_between
from roadsim.mapfile.building.roads import RoadKind
from roadsim.mapfile.building.sketches import JunctionRules, Road
from roadsim.mapfile.building.transit import AddStop, AndBack, Interval, free_bus_name
from roadsim.runtime.game import Game
from roadsim.runtime.plan import Plan
from roadsim.sim.clock import STEPS_PER_S

LOOK_S = 5  # between two looks at the jams
TURN_S = 60  # between two turns at building
SPARE_MONEY = 120  # for the next building's road
PLAYERS = {
    "Idler": {},
    "Connector": {"connects": True},
    "Planner": {"connects": True, "mends": True, "links": True, "runs_buses": True},
}


def new_game(landscape="river", seed=1):
    return Game.new(LANDSCAPES[landscape].city, Setup(seed=seed, mode=Mode.GROW))


def failing_town():
    """The plan of a game that has all its tools, and is over within a few seconds."""
    game = new_game("highway")
    town = game.growth.town
    game.world.steps, town.age_s = 900 * STEPS_PER_S, 900
    town.given_up = [Departure((0, 0), 0.0)] * (MOST_GIVEN_UP - 1)
    town.places[0].strain, town.places[0].worry_s = 0.98, 60.0
    return Plan(game.city, game.setup, game.snapshot())


@dataclass
class Player:
    game: Game
    connects: bool = False
    links: bool = False  # second ways: bridges, short cuts and flyovers
    mends: bool = False  # junctions
    runs_buses: bool = False

    def __post_init__(self):
        self.jams = np.zeros(self.game.city.tiles.shape, np.float32)  # as the overlay has them

    @property
    def town(self):
        return self.game.growth.town

    def play(self, until_s=3600):
        while not self.town.is_over and self.town.age_s < until_s:
            self.game.step(LOOK_S * STEPS_PER_S)
            self.look()
            if self.town.age_s % TURN_S == 20 and not self.town.is_over:
                self.take_turn()
        return self.town

    def look(self):
        lost = np.zeros_like(self.jams)
        self.game.world.time_lost(lost)
        self.jams += (lost - self.jams) / 12

    def take_turn(self):
        self.city = self.game.city  # as it is to be
        for wanted, move in (
            (self.connects, self.connect),
            (self.runs_buses and self.has(Means.BUSES), self.run_a_bus),
            (self.mends and self.has(Means.CONTROLS), self.mend_junctions),
            (self.links, self.link),
        ):
            if wanted:
                move()
        if self.city is not self.game.city:
            self.game.revise(self.city)

    def has(self, means):
        return means.value <= self.town.day

    def build(self, sketches, spare=SPARE_MONEY):
        """All of them or none."""
        game, city = self.game, self.city
        with suppress(RoadsimError):
            for sketch in sketches:
                city = sketch.applied_to(city)
            city, cost_of = game.growth.approved(city), game.growth.terms.cost_of
            if sketches and cost_of(city) - cost_of(game.city) <= game.growth.money - spare:
                self.city = city
                return True
        return False

    # Roads, on a plan of even blocks

    def connect(self):
        for place in [each for each in self.town.places if not each.has_road]:
            x, y = place.tile
            front = x, y + (1 if (y + 1 - FIRST_CORNER[1]) % BLOCK[1] == 0 else -1)
            path = self.cheapest(front, self.city.is_road, new_cost=1)
            self.build(self.roads_along(path), spare=0)

    def link(self):
        """From the home that is worst off, a better way to the work that it reaches worst."""
        homes = [each for each in self.town.places if each.is_home and each.has_road]
        worst_first = sorted(homes, key=lambda each: -each.strain)
        for worst in [each for each in worst_first[:2] if each.strain > 0]:
            start, goals = self.road_by(worst.tile), map(self.road_by, self.workplaces)
            paths = (self.cheapest(start, goal.__eq__, new_cost=1.6) for goal in goals)
            ways = [roads for path in paths if (roads := self.roads_along(path))]
            any(self.build(roads) for roads in ways[:3])

    def cheapest(self, start, is_goal, new_cost):
        city, has_bridges = self.city, LANDSCAPES[self.town.landscape].has_bridges
        tiles, arms, jams = city.tiles.tolist(), city.arms.tolist(), self.jams.tolist()
        queue, came = [(0.0, start, None)], {}
        while queue:
            cost, tile, before = heapq.heappop(queue)
            if tile in came:
                continue
            came[tile] = before
            if is_goal(tile):
                path = [tile]
                while came[path[-1]]:
                    path.append(came[path[-1]])
                return path[::-1]
            for way in range(4):
                x, y = to = beside(tile, way)
                across, down = (x - FIRST_CORNER[0]) % BLOCK[0], (y - FIRST_CORNER[1]) % BLOCK[1]
                if not city.contains(to) or (across if way & 1 else down):
                    continue
                if arms[tile[1]][tile[0]] >> way & 1:
                    step = 1 + 2 * jams[y][x]
                elif tiles[y][x] in BUILDINGS or (tiles[y][x] == WATER and not has_bridges):
                    continue
                else:
                    step = new_cost * (1.3 if tiles[y][x] == WATER else 1)
                heapq.heappush(queue, (cost + step, to, tile))
        return []

    def roads_along(self, path):
        """For the straights of a path that are not all there yet."""
        city, roads = self.city, []
        flies = self.links and self.has(Means.FLYOVERS)
        links = [(at, to, [beside(at, w) for w in range(4)].index(to)) for at, to in pairwise(path)]
        runs = groupby(links, lambda link: (link[2], city.arms[link[0][::-1]] >> link[2] & 1))
        for (_, is_there), (*run,) in runs:
            if not is_there:
                roads.append(Road(RoadKind.TWO_WAY, run[0][0], run[-1][1], flies))
        return roads

    def road_by(self, tile):
        """The nearest plain piece of street."""
        city = self.city
        y, x = np.nonzero(np.isin(city.arms, (ACROSS, UPRIGHT)))
        nearest = (abs(x - tile[0]) + abs(y - tile[1])).argmin()
        return int(x[nearest]), int(y[nearest])

    @property
    def workplaces(self):
        return [each.tile for each in self.town.places if each.code in WORKPLACES and each.has_road]

    # Junctions

    def mend_junctions(self):
        """The all-way stops with the longest queues."""
        stops = [each.tile for each in self.city.settings.junctions if is_all_way_stop(each)]
        for tile in sorted(stops, key=lambda tile: -sum(self.queues_at(tile)))[:3]:
            if sum(self.queues_at(tile)) > 0.4:
                self.build([JunctionRules(JunctionSetting(tile, self.remedy(tile)))])

    def queues_at(self, tile):
        """East and west of it, and north and south."""
        x, y = tile
        return self.jams[y, max(x - 4, 0) : x + 5].sum(), self.jams[max(y - 3, 0) : y + 4, x].sum()

    def remedy(self, tile):
        """The road that goes through, or that is far the busier, goes first."""
        arms, (across, upright) = self.city.arms[tile[::-1]], self.queues_at(tile)
        if arms & UPRIGHT != UPRIGHT or (arms == CROSSROADS and across > 2 * upright):
            return JunctionControl.MAIN_EAST_WEST
        if arms & ACROSS != ACROSS or upright > 2 * across:
            return JunctionControl.MAIN_NORTH_SOUTH
        return JunctionControl.LIGHTS

    # Buses

    def run_a_bus(self):
        """From the most homes that have none, by the most work, and back."""
        city, work = self.city, self.workplaces
        homes = [each for each in self.town.places if each.is_home and each.has_road]
        wants = {
            home.tile: home.households
            * sum(
                tiles_between(home.tile, at) > 16 and not bus_service(city, home.tile, at)
                for at in work
            )
            / len(work)
            for home in homes
        }
        first, served = self.best_stop(wants)
        if served < 4:
            return
        unserved = {
            at: 1
            for at in work
            if tiles_between(at, first) > 16 and not bus_service(city, first, at)
        }
        stops = [first]
        while unserved and len(stops) < 3:
            stops.append(stop := self.best_stop(unserved)[0])
            unserved = {at: 1 for at in unserved if tiles_between(at, stop) > TO_A_STOP_TILES}
        if len(stops) > 1:
            name = free_bus_name(city)
            calls = [AddStop(name, stop, first) for stop in stops[1:]]
            self.build([*calls, AndBack(name), Interval(name, 120.0)])

    def best_stop(self, wants):
        city = self.city
        y, x = np.nonzero(np.isin(city.arms, (ACROSS, UPRIGHT)))
        served = np.zeros(len(x))
        for (at_x, at_y), want in wants.items():
            away = abs(x - at_x) + abs(y - at_y)
            served += want * (away <= TO_A_STOP_TILES) * (1 - away / 100)
        best = served.argmax()
        return (int(x[best]), int(y[best])), served[best]
