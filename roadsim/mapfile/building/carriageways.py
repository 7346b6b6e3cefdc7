"""Each direction of a street, with its lanes as they hold, and what a click can make of them."""

from __future__ import annotations

from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.courses import Course
from roadsim.city.grid import EAST, LEFT_TO_RIGHT, NORTH, SOUTH, WEST, Tile, Turn, beside
from roadsim.city.lanes.strips import turns_of, usual_lanes
from roadsim.city.lanes.tapers import Lanes
from roadsim.city.lanes.turns import spelled_out
from roadsim.city.roads import Visit
from roadsim.city.settings import LaneUse, Use

_STRAIGHT, _BUS = turns_of(Turn.STRAIGHT), LaneUse(0, Use.BUS)


class Carriageway(NamedTuple):
    """Its changes raise RoadsimError with the reason. None but `with_turn` bans a turn."""

    heading: int  # on the tile that was asked about
    bearing: int  # the heading as it looks, which differs on a staircase
    is_one_way: bool
    end: Visit
    offered: int  # the turns that can be marked at that end
    lanes: Lanes  # from left to right, each with its turns, though it be typed as "any"

    @property
    def banned(self) -> int:
        made = _turns_in(self.lanes)
        return self.offered & ~made if made else 0

    @property
    def typed(self) -> Lanes | None:
        """For its line. None if it needs no line."""
        unmarked = tuple(LaneUse(0, lane.use) for lane in self.lanes)
        usual = _usual(self.is_one_way)
        if unmarked.count(LaneUse()) > len(usual) or self.lanes != _implied(unmarked, self.offered):
            return self.lanes
        return None if unmarked == usual else unmarked

    def with_lane(self, side: int) -> Carriageway:
        """One more on the left (-1) or the right (1), for the turn to that side if there is one."""
        lanes = list(self.lanes[::-side])
        if all(lane == _BUS for lane in lanes):
            return self._replace(lanes=(LaneUse(self.offered), *lanes)[::-side])
        at = int(lanes[0] == _BUS)
        turn = _each(lanes[at].turns)[::-side][0] if self.offered else 0
        if turn != _STRAIGHT:
            lanes[at] = LaneUse(lanes[at].turns & ~turn or turn)
        lanes.insert(at, LaneUse(turn))
        return self._replace(lanes=tuple(lanes[::-side]))

    def without_lane(self, nth: int) -> Carriageway:
        """Its neighbor takes over any turn that would be lost."""
        if len(self.lanes) == 1:
            raise RoadsimError("That is the only lane. Make the street one-way, or close it.")
        return self._without(nth)

    def with_bus_lane(self, nth: int) -> Carriageway:
        """If it is one already, it is opened to all."""
        if self.lanes[nth] == _BUS:
            return self._without(nth).with_lane(1 if nth else -1)
        if _BUS in self.lanes:
            raise RoadsimError("A direction has one bus lane at most.")
        if 0 < nth < len(self.lanes) - 1:
            raise RoadsimError("A bus lane lies at the side of the road.")
        others = self._without(nth).lanes
        return self._replace(lanes=(*others[:nth], _BUS, *others[nth:]))

    def with_turn(self, nth: int, turn: Turn) -> Carriageway:
        """If that lane has it already, it loses it."""
        turns = self.lanes[nth].turns ^ turns_of(turn)
        if not turns:
            raise RoadsimError("A lane needs an arrow. Give it another first, or remove the lane.")
        lanes = (*self.lanes[:nth], LaneUse(turns), *self.lanes[nth + 1 :])
        try:
            spelled_out(lanes)
        except ValueError:
            raise RoadsimError(
                "That way would cross the next lane's. Change the arrows of that lane first."
            ) from None
        return self._replace(lanes=lanes)

    def _without(self, nth: int) -> Carriageway:
        lanes = [*self.lanes[:nth], *self.lanes[nth + 1 :]]
        if heirs := [at for at, lane in enumerate(lanes) if lane != _BUS]:
            heir = min(heirs, key=lambda at: abs(at - nth))
            lost = self.lanes[nth].turns & ~_turns_in(tuple(lanes))
            lanes[heir] = LaneUse(lanes[heir].turns | lost)
        return self._replace(lanes=tuple(lanes))


@lru_cache(maxsize=1)  # a card asks at every frame
def carriageways_at(city: City, tile: Tile) -> tuple[Carriageway, ...]:
    """Of a street's tile. A roundabout's ring has none."""
    if _is_ring(city, tile):
        return ()
    ways = city.roads.ways_from(tile)
    headings = ways if len(ways) > 1 else sorted((ways[0], ways[0] ^ 2))
    walks = {way: city.roads.street_through(tile, way) for way in headings}
    walks = {
        way: walk for way, walk in walks.items() if _leads(city, walk[0].tile, walk[0].way_out)
    }
    return tuple(_carriageway(city, tile, *each, len(walks) == 1) for each in walks.items())


def _carriageway(
    city: City, tile: Tile, heading: int, walk: list[Visit], is_one_way: bool
) -> Carriageway:
    # A loop's lanes are listed under whichever tile its line names.
    found = (city.sections.lanes.get((visit.tile, visit.way_in)) for visit in walk[:0:-1])
    lanes, offered = next(filter(None, found), _usual(is_one_way)), _offered_at(city, walk[-1])
    lanes = lanes if _turns_in(lanes) else _implied(lanes, offered)
    return Carriageway(heading, _bearing(walk, tile), is_one_way, walk[-1], offered, lanes)


def _bearing(walk: list[Visit], tile: Tile) -> int:
    """Over a few tiles either way. The other direction's is always the opposite."""
    tiles = [visit.tile for visit in walk]
    if walk[0].tile == walk[-1].tile == tile:  # a loop, which begins here
        (x, y), (to_x, to_y) = tiles[-2], tiles[1]
    else:
        at = tiles.index(tile)
        (x, y), (to_x, to_y) = tiles[max(at - 3, 0)], tiles[: at + 4][-1]
    if abs(to_x - x) >= abs(to_y - y):
        return EAST if to_x > x else WEST
    return SOUTH if to_y > y else NORTH


def _offered_at(city: City, end: Visit) -> int:
    """Through all the tiles of its junction that lie in line."""
    controls, (tile, way, _), offered = city.controls, end, 0
    while (index := controls.index_of(tile)) >= 0 and not _is_ring(city, end.tile):
        turns = (turn for turn in LEFT_TO_RIGHT if _leads(city, tile, (way + turn) & 3))
        offered = offered & ~_STRAIGHT | turns_of(*turns)
        if not (offered & _STRAIGHT and controls.takes_control[index]):
            break
        tile = beside(tile, way)
    return offered


def _implied(lanes: Lanes, offered: int) -> Lanes:
    """What drivers make of lanes with no arrows: they turn from the nearest."""
    if not (turns := _each(offered)) or LaneUse() not in lanes:
        return lanes
    own = [offered & _STRAIGHT] * lanes.count(LaneUse())
    own[0] |= turns[0]
    own[-1] |= turns[-1]
    marks = iter(own)
    return tuple(lane if lane == _BUS else LaneUse(next(marks) or turns[0]) for lane in lanes)


def _usual(is_one_way: bool) -> Lanes:
    return tuple(lane for _, lane in usual_lanes(is_one_way))


def _each(turns: int) -> list[int]:
    """From left to right, each as a set of one."""
    return [1 << turn for turn in LEFT_TO_RIGHT if turns >> turn & 1]


def _turns_in(lanes: Lanes) -> int:
    return reduce(or_, (lane.turns for lane in lanes), 0)


def _leads(city: City, tile: Tile, way: int) -> bool:
    return bool(city.ways[tile[::-1]] >> way & 1)


def _is_ring(city: City, tile: Tile) -> bool:
    return Course.of(int(city.courses[tile[::-1]])).is_ring
