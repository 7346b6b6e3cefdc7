"""Each street's lanes, cut down to what a row of tiles holds. No turn is banned or freed here."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

from roadsim.city.city import City
from roadsim.city.grid import LEFT_TO_RIGHT
from roadsim.city.lanes.sections import Ground, Sections
from roadsim.city.lanes.strips import MOST_LANES, turns_of
from roadsim.city.lanes.tapers import Lanes
from roadsim.city.settings import LanesSetting, LaneUse
from roadsim.mapfile.osm.data.lanes import BUS_LANE, lanes_of
from roadsim.mapfile.osm.rules.arrows import merged, turns_in, with_turns
from roadsim.mapfile.osm.rules.chains import Chains
from roadsim.mapfile.osm.rules.locator import Direction, Locator
from roadsim.mapfile.osm.rules.losses import Ledger
from roadsim.mapfile.syntax.settings.headings import chain_at

_EVERY_TURN: Final = (LaneUse(turns_of(*LEFT_TO_RIGHT)),)
_APPROACH_TILES: Final = 3  # before a junction, within which the real arrows end
_SHARE_OF_LINES: Final = 0.6


class _Wish(NamedTuple):
    """Of one direction that has traffic."""

    direction: Direction
    is_one_way: bool
    real: Lanes
    ban: LanesSetting | None  # the line that it has already
    options: list[LanesSetting | None]  # that are left, the best first. None is for no line

    @property
    def usual(self) -> Lanes:
        return (LaneUse(),) * (1 + self.is_one_way)

    def line(self, lanes: Lanes) -> LanesSetting:
        step = self.direction.middle
        return LanesSetting(step.tile, lanes, None if self.is_one_way else step.heading)


def lanes_in(city: City, locator: Locator, ledger: Ledger) -> tuple[LanesSetting, ...]:
    """With the city's own lines, which ban turns, or with fuller ones in their place."""
    chains, settings = Chains(city), city.settings
    bans = {chain_at(city, line.tile, line.heading): line for line in settings.lanes}
    streets = []
    for street in locator.streets:
        directions = [each for each in street if each.is_open(city)]
        reals = [_real_lanes(each, settings.keep_left, ledger) for each in directions]
        if any(reals):
            streets.append([
                _Wish(each, len(reals) == 1, real, bans.pop(chains.arriving(each.end), None), [])
                for each, real in zip(directions, reals, strict=True)
            ])  # fmt: skip
    if not (wishes := [wish for street in streets for wish in street]):
        return settings.lanes

    _list_options(wishes, city, chains, ledger)
    # Gateways may be deleted. Their streets are then dead ends, and are eased otherwise.
    without = [replace(city, settings=replace(settings, gateways=()))] * bool(settings.gateways)
    _fit(streets, [each.ground for each in (city, *without)])
    for wish in wishes:
        _account_for(wish, ledger)
    return *bans.values(), *filter(None, (wish.options[0] for wish in wishes))


def _real_lanes(direction: Direction, keep_left: bool, ledger: Ledger) -> Lanes:
    """Those before its junction if they have arrows, and else those of most of it."""
    if not any(along := direction.read(partial(lanes_of, keep_left=keep_left))):
        return ()
    commonest = tuple(LaneUse(use=lane.use) for lane in Counter(along).most_common(1)[0][0])
    lanes = next(filter(turns_in, along[::-1][:_APPROACH_TILES]), commonest)
    for noun, has in _SPECIAL.items():
        if not has(lanes) and (other := next(filter(has, along), None)):
            tile = direction.real_steps[along.index(other)].tile
            ledger.lose(noun, tile, "it is only on part of its street")
    return lanes


def _list_options(wishes: list[_Wish], city: City, chains: Chains, ledger: Ledger) -> None:
    # A line with every turn shows which there are. Arrows ban turning back, which some must.
    trials = tuple(
        wish.line(_EVERY_TURN)
        for wish in wishes
        if turns_in(wish.real) and not chains.needs_turn_back(wish.direction.end)
    )
    allowed = Sections(city.ground, trials + city.settings.lanes).lanes
    for wish in wishes:
        end = wish.direction.end
        turns = turns_in(allowed.get((end.tile, end.way_in), ()))
        options = _options(wish, turns, city.settings.driving_side)
        wish.options.extend(None if each == wish.usual else wish.line(each) for each in options)
        wish.options.append(wish.ban)
    new = {line: wish for wish in wishes if not wish.ban and (line := wish.options[0])}
    by_weight = sorted(new, key=lambda line: len(set(line.lanes)) == 1)
    for line in by_weight[ledger.take_room(len(new), _SHARE_OF_LINES) :]:
        del new[line].options[:-1]


def _options(wish: _Wish, allowed: int, side: int) -> Iterator[Lanes]:
    """Ever fewer lanes. A bus lane is kept before a second one for cars."""
    cars = [lane.turns for lane in wish.real if lane != BUS_LANE]
    cars = with_turns(cars or [0] * bool(wish.real), allowed)
    for buses in (1, 0)[not _has_bus_lane(wish.real) :]:
        most = MOST_LANES - (not wish.is_one_way) - buses
        for count in range(min(len(cars), most), 0, -1):
            own = merged(cars, count, side)
            is_marked = wish.ban or len(set(own)) > 1
            lanes = tuple(LaneUse(turns if is_marked else 0) for turns in own)
            bus = (BUS_LANE,) * buses
            yield bus + lanes if wish.real[0] == BUS_LANE != wish.real[-1] else lanes + bus


def _fit(streets: list[list[_Wish]], grounds: list[Ground]) -> None:
    """Where a line does not fit, it takes its next option, or else the oncoming one does."""
    while streets:
        lines = tuple(line for street in streets for wish in street if (line := wish.options[0]))
        misfits = {line for ground in grounds for line in Sections(ground, lines).misfits}
        unsettled = []
        for street in streets:
            culprits = [wish for wish in street if wish.options[0] in misfits]
            if culprits and (able := [wish for wish in culprits + street if wish.options[1:]]):
                del able[0].options[0]
                unsettled.append(street)
        streets = unsettled


def _account_for(wish: _Wish, ledger: Ledger) -> None:
    line, tile = wish.options[0], wish.direction.steps[-1].tile
    lanes = line.lanes if line else wish.usual
    is_fewer = len(lanes) < len(wish.real)
    why = "the street has no room for it" if is_fewer else "its junction has other turns"
    missed = [noun for noun, has in _SPECIAL.items() if has(wish.real) and not has(lanes)]
    for noun in missed or ["lane"] * is_fewer:
        ledger.lose(noun, tile, why)
    ledger.kept["bus lane"] += _has_bus_lane(lanes)
    if _has_turn_lanes(wish.real) and _has_turn_lanes(lanes):
        ledger.kept["turn lane"] += sum(lane.turns > 0 for lane in lanes)


def _has_bus_lane(lanes: Lanes) -> bool:
    return BUS_LANE in lanes


def _has_turn_lanes(lanes: Lanes) -> bool:
    return len({lane.turns for lane in lanes} - {0}) > 1


_SPECIAL: Final = {"bus lane": _has_bus_lane, "turn lane": _has_turn_lanes}
