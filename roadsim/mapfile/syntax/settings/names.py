"""What a name in quotes stands for: every street of that name, or where they meet another's.

Each method raises ValueError with a whole message.
"""

from __future__ import annotations

import difflib
import unicodedata
from collections import defaultdict
from functools import cache, cached_property
from itertools import product
from typing import Final, NamedTuple

from roadsim.base.text import quoted
from roadsim.city.city import City
from roadsim.city.gazetteer import Gazetteer
from roadsim.city.grid import COMPASS, ISLAND, STEP_X, STEP_Y, Tile, beside
from roadsim.city.roads import Visit
from roadsim.city.rules.barriers import Barriers
from roadsim.city.settings import BarrierKind, BarrierSetting, NamedPlace, StreetSetting
from roadsim.mapfile.syntax.settings.calming_values import BarrierValue, CrossingValue
from roadsim.mapfile.syntax.settings.headings import Spot, open_chains

# An order cannot hold a semicolon, and has a comma in its place.
_ALIKE: Final = str.maketrans("’‘“”‐‑–;", "''\"\"---,")


def folded(name: str) -> str:
    """Equal for two ways to type one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_ALIKE).split())


class _Street(NamedTuple):
    visits: list[Visit]  # from end to end
    middle: Visit  # on a tile of its own

    def reversed(self) -> _Street:
        return _Street(backward(self.visits), self.middle.reversed())

    @property
    def ends(self) -> tuple[Tile, Tile]:
        return self.visits[0].tile, self.visits[-1].tile

    def mainly_goes(self, way: int) -> bool:
        """Within about 60 degrees, so that no block of a slanting road is left out."""
        (x, y), (to_x, to_y) = self.ends
        step = complex(to_x - x, to_y - y) / complex(STEP_X[way], STEP_Y[way])
        return step.real > 0 and 2 * step.real >= abs(step.imag)


class Names:
    """Those that lines about a tile give. Every list has the longest street first."""

    def __init__(self, grid: City, settings: tuple[StreetSetting, ...]) -> None:
        self._grid, self._settings = grid, settings
        self._called, self._meetings = cache(self._find_called), cache(self._find_meetings)

    def spots(self, key: str, place: NamedPlace) -> list[Spot]:
        """Where a line with this key is to be tried."""
        if key == "junction":
            return [Spot(tile) for tile in self._meetings(place)]
        if key == "barrier":
            return [Spot(self._site_of_barrier(place))]
        if key == "crossing":
            return [Spot(self._site_of_crossing(place))]
        if key == "gateway":
            ends = {end for street in self._streets(place) for end in street.ends}
            return [Spot(end) for end in sorted(ends)]
        if key == "street" and place.heading is None:
            return [Spot(street.middle.tile) for street in self._streets(place)]
        return [Spot(each.middle.tile, each.middle.way_out) for each in self._directions(place)]

    def tiles(self, key: str, place: NamedPlace) -> list[Tile]:
        """All that a zone's box is to take in, or the one for a trip's end or a bus's stop."""
        if place.at:
            return self._meetings(place)[: None if key == "zone" else 1]
        streets = self._streets(place)
        if key == "zone":
            return [visit.tile for street in streets for visit in street.visits]
        return [streets[0].middle.tile]

    def _find_meetings(self, place: NamedPlace) -> list[Tile]:
        """A tile of each junction that the two share, and then of each flyover."""
        own, other = self._called(place.street), self._called(place.at) if place.at else None
        if other is None or folded(place.at) == folded(place.street):
            raise ValueError(
                f"a junction takes the names of two streets, as in {quoted(place.street)} at"
                ' "High Street".'
            )
        nodes, other_nodes = self._nodes(own), self._nodes(other)
        if shared := [tile for node, tile in nodes.items() if node in other_nodes]:
            return sorted(shared, key=lambda tile: (self._grid.roads.is_flyover(tile), tile))
        raise ValueError(
            f"{quoted(place.street)} does not meet {quoted(place.at)}. Name two streets that share"
            " a junction, or give it as X,Y."
        )

    def _streets(self, place: NamedPlace) -> list[_Street]:
        streets = self._called(place.street)
        if not place.at:
            return streets
        nodes = set(map(self._node, self._meetings(place)))
        if found := [each for each in streets if nodes & set(map(self._node, each.ends))]:
            return found
        raise ValueError(
            f"{quoted(place.street)} crosses {quoted(place.at)} only at a flyover. Name a street"
            " that it meets, or give its tile as X,Y."
        )

    def _directions(self, place: NamedPlace) -> list[_Street]:
        """With a second name, the approaches to that junction."""
        found = [
            each
            for street in self._streets(place)
            for each in (street, street.reversed())
            if open_chains(self._grid, each.middle.tile, each.middle.way_out)
        ]
        if place.at:
            nodes = set(map(self._node, self._meetings(place)))
            found = [each for each in found if self._node(each.ends[1]) in nodes]
            if not found:
                raise ValueError(
                    f"{quoted(place.street)} only leads away from {quoted(place.at)}. Name the"
                    " junction that it leads to."
                )

        def going(way: int) -> list[_Street]:
            arriving = [each for each in found if place.at and each.visits[-1].way_in == way]
            return arriving or [each for each in found if each.mainly_goes(way)]

        if place.heading is None or going(place.heading):
            return found if place.heading is None else going(place.heading)
        ways = " or ".join(COMPASS[way] for way in range(4) if going(way)) or "no heading"
        toward = f" into {quoted(place.at)}" * bool(place.at)
        raise ValueError(
            f"no traffic on {quoted(place.street)} goes {COMPASS[place.heading]}{toward}."
            f" Give {ways}."
        )

    def _site_of_barrier(self, place: NamedPlace) -> Tile:
        """Mid-way along the longest street that can have one. A dead end is the last resort."""
        grid = self._grid

        def drawbacks(street: _Street) -> tuple[bool, bool]:
            trial = BarrierSetting(street.middle.tile, BarrierKind.BOLLARDS)
            misfit = (
                BarrierValue().misfit(grid, trial.tile) or Barriers(grid.roads, (trial,)).misfits
            )
            return bool(misfit), min(map(grid.roads.arm_count, street.ends)) == 1

        return min(self._streets(place), key=drawbacks).middle.tile

    def _site_of_crossing(self, place: NamedPlace) -> Tile:
        """Mid-way along the longest street that can have one."""
        middles = (street.middle.tile for street in self._streets(place))
        return min(middles, key=lambda tile: bool(CrossingValue().misfit(self._grid, tile)))

    def _nodes(self, streets: list[_Street]) -> dict[Tile, Tile]:
        """The junctions and flyovers along them, each with its first tile that they touch."""
        roads = self._grid.roads
        tiles = {visit.tile for street in streets for visit in street.visits}
        nodes = (tile for tile in tiles if roads.arm_count(tile) > 2 or roads.is_flyover(tile))
        return {self._node(tile): tile for tile in sorted(nodes, reverse=True)}

    def _node(self, tile: Tile) -> Tile:
        """The same for all tiles of a junction, or of a roundabout."""
        grid = self._grid
        for x, y in product(range(tile[0] - 1, tile[0] + 2), range(tile[1] - 1, tile[1] + 2)):
            if grid.contains((x, y)) and grid.tiles.item(y, x) == ISLAND:
                return x, y
        if (index := grid.controls.index_of(tile)) < 0:
            return tile
        y, x = divmod(int(grid.controls.cells[grid.controls.junction[index]]), grid.width)
        return x, y

    def _find_called(self, name: str) -> list[_Street]:
        numbers = self._numbers.get(folded(name), [])
        if streets := list(filter(None, map(self._walked, numbers))):
            return sorted(streets, key=lambda street: (-len(street.visits), street.middle.tile))
        spelled = {folded(each.name): each.name for each in self._settings if each.name}
        typed = folded(name)
        close = difflib.get_close_matches(typed, spelled, n=1)
        close = close or [each for each in spelled if typed and typed in each]
        advice = 'Give one that name first, as in "street 3,4: Mill Lane", or use X,Y.'
        advice = f"Did you mean {quoted(spelled[close[0]])}?" if close else advice
        raise ValueError(f"no street is called {quoted(name)}. {advice}")

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        grid, numbers = self._grid, defaultdict[str, list[int]](list)
        given = (each for each in self._settings if each.name and not each.named)
        names = {grid.streets.street_at(each.tile): each.name for each in given}
        for street, name in Gazetteer(grid.tiles, grid.forms, grid.streets, names).names.items():
            numbers[folded(name)].append(street)
        return numbers

    def _walked(self, number: int) -> _Street | None:
        visits = walked(self._grid, number)
        own = [visit for visit in visits if has_one_street(self._grid, visit.tile)]
        return _Street(visits, own[len(own) // 2]) if own else None


def backward(visits: list[Visit]) -> list[Visit]:
    return [visit.reversed() for visit in visits[::-1]]


def has_one_street(grid: City, road: Tile) -> bool:
    return grid.roads.arm_count(road) < 3 and not grid.roads.is_flyover(road)


def walked(grid: City, street: int) -> list[Visit]:
    """From end to end. Empty if it has no tile of its own, as between junctions that touch."""
    (y, x), way = divmod(int(grid.streets.start[street]), grid.width), int(grid.streets.way[street])
    tile = x, y
    for _ in range(grid.streets.moves[street] + 1):
        if has_one_street(grid, tile):
            visits = grid.roads.street_through(tile, grid.roads.ways_from(tile)[0])
            return min(visits, backward(visits))
        tile = beside(tile, way)
    return []
