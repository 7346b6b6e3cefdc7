"""The rules of Grow. People set out, are on time or late, and places appear and give up."""

from __future__ import annotations

import copy
from random import Random
from typing import TYPE_CHECKING, Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import BUILDINGS
from roadsim.compiled.records import Table, new_rows
from roadsim.games.grow import town as rules
from roadsim.games.grow.journeys import JOURNEYS_AN_HOUR, Outing, outings
from roadsim.games.grow.landscapes import LANDSCAPES, landscape_of
from roadsim.games.grow.plots import newcomer, note_roads
from roadsim.games.grow.terms import Terms, too_dear
from roadsim.games.grow.town import GATEWAY, HOUSEHOLDS, Departure, Journey, Place, Town
from roadsim.mapfile.city_map import CityMap
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.trips import Outcome, Trip
from roadsim.sim.vehicles import Role

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

BUILDING_S: Final = 60  # between two batches of new buildings
FIRST_BUILDING_S: Final = 10
BATCH: Final = 3  # of chances of one
_MEMORY: Final = 0.75  # the share of a place's punctuality that a journey leaves as it was
_MOST_WORRY_S: Final = 60.0


class Growth:
    """Its game calls `send_out` before any steps, `hear` after them, and `tick` each second."""

    def __init__(self, town: Town, city: CityMap, seed: int) -> None:
        self.town, self._seed = town, seed
        land = LANDSCAPES.get(town.landscape)
        if not (land and (town.is_over or _fits(town, city, land.city))):
            raise RoadsimError("its town does not fit its landscape.")
        self._spent = self.terms.cost_of(city) if not town.is_over else 0
        self._served: Simulation | None = None  # the world that has been told of its journeys

    @classmethod
    def begin(cls, city: CityMap, seed: int) -> Growth:
        places = [
            Place((x, y), code := int(city.tiles[y, x]), HOUSEHOLDS.get(code, 0))
            for y, x in np.argwhere(np.isin(city.tiles, BUILDINGS)).tolist()
        ]
        places += (
            Place(each.tile, GATEWAY, round(each.per_hour / JOURNEYS_AN_HOUR))
            for each in city.settings.gateways
        )
        return cls(Town(landscape_of(city).name, places), city, seed)

    def copy(self) -> Growth:
        twin = copy.copy(self)
        twin.town = self.town.copy()
        return twin

    @property
    def terms(self) -> Terms:
        return Terms.of(self.town)

    @property
    def money(self) -> int:
        """Only what stands is paid for, so building and taking down again costs nothing."""
        return self.town.earned - self._spent

    def approved(self, city: CityMap) -> CityMap:
        """What an edit comes to. Raises RoadsimError, if it may not be made."""
        city = self.terms.approved(city)
        if (price := self.terms.cost_of(city) - self._spent) > max(self.money, 0):
            raise RoadsimError(too_dear(price, self.money))
        return city

    def move_to(self, world: Simulation, city: CityMap) -> None:
        self._spent = self.terms.cost_of(city)
        note_roads(self.town, city)
        self.hear(world)

    def send_out(self, world: Simulation) -> None:
        """In place of the map's own trips and walks, which know nothing of buses or of waiting."""
        is_due = world.steps % STEPS_PER_S == 0
        if not is_due and world is self._served:
            return
        due = list(outings(self.town, world.city, self._random("outings"))) if is_due else []
        trips = [each for each in due if each.is_driven]
        walks = [each for each in due if not each.is_driven]
        for own, known, newest in (
            (trips, self.town.trips, world.trips_due),
            (walks, self.town.walks, world.walks_due),
        ):
            for number, each in enumerate(own, newest + 1):
                known[number] = Journey(each.home, world.time_s + each.allowed_s)
        world.follow_timetable(_rows(trips, world.time_s), _rows(walks, world.time_s))
        self._served = world

    def hear(self, world: Simulation) -> None:
        """Of the journeys that have ended."""
        for log, known in ((world.trip_log, self.town.trips), (world.walk_log, self.town.walks)):
            rows = log() if known else _rows([], 0.0)
            ended = rows[(rows["outcome"] > Outcome.UNDER_WAY) & (rows["id"] >= min(known or [0]))]
            for number, outcome, end_s in ended[["id", "outcome", "end_s"]].tolist():
                if journey := known.pop(number, None):
                    self._judge(journey, outcome == Outcome.ARRIVED and end_s <= journey.deadline_s)

    def tick(self, city: CityMap) -> CityMap:
        """Returns the city, which may have grown."""
        town, before = self.town, self.terms
        town.age_s += 1
        for known in (town.trips, town.walks):
            for number in [each for each in known if known[each].deadline_s < town.age_s]:
                self._judge(known.pop(number), is_on_time=False)
        for place in list(town.places):
            _bear(place)
            if place.strain == 1 and not town.is_over:
                self._give_up(place)
        if town.age_s % rules.DAY_S == 0:
            town.earned += rules.DAILY_MONEY
        if town.age_s % BUILDING_S == FIRST_BUILDING_S and not town.is_over:
            random = self._random("plots")
            for _ in range(BATCH):
                town.places += filter(None, [newcomer(town, city, self._seed, random)])
        return city if self.terms == before else self.terms.settled(city)

    def _judge(self, journey: Journey, is_on_time: bool) -> None:
        town = self.town
        town.on_time += is_on_time
        town.late += not is_on_time
        town.earned += rules.FARE * is_on_time
        if home := next((each for each in town.places if each.tile == journey.home), None):
            home.on_time += is_on_time
            home.late += not is_on_time

    def _give_up(self, place: Place) -> None:
        """A building is left for good. By a gateway, others come."""
        self.town.given_up.append(Departure(place.tile, float(self.town.age_s)))
        place.strain = 0.0
        if place.code != GATEWAY:
            self.town.places.remove(place)

    def _random(self, purpose: str) -> Random:
        """It depends on the seed and the second alone, so there is nothing to save."""
        return Random(f"{self._seed} {self.town.age_s} {purpose}")


def _fits(town: Town, city: CityMap, land: CityMap) -> bool:
    return city.tiles.shape == land.tiles.shape and all(
        city.contains(each.tile) and each.code in (GATEWAY, *BUILDINGS) for each in town.places
    )


def _bear(place: Place) -> None:
    """One second of a place's patience."""
    if heard := place.on_time + place.late:
        kept = _MEMORY**heard
        place.punctuality = min(1.0, kept * place.punctuality + (1 - kept) * place.on_time / heard)
        worry_s = place.worry_s + rules.WORRY_S * place.late / max(place.households, 1)
        place.worry_s, place.on_time, place.late = min(worry_s, _MOST_WORRY_S), 0, 0
    if place.is_losing_patience:
        place.strain = min(1.0, place.strain + 1 / rules.PATIENCE_S)
        place.worry_s = max(0.0, place.worry_s - 1)
    else:
        place.strain = max(0.0, place.strain - 1 / rules.RECOVERY_S)


def _rows(due: list[Outing], time_s: float) -> Table:
    rows = new_rows(Trip, len(due))[:]
    if due:
        rows["due_s"], rows["role"] = time_s, Role.CAREFUL
        ends = np.array([(*each.start, *each.goal) for each in due]).T
        rows["from_x"], rows["from_y"], rows["to_x"], rows["to_y"] = ends
    return rows
