"""The signs that stand by the road: for banned turns, and for the limits of zones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

import numpy as np

from roadsim.art.approaches import ports_of, set_back_m
from roadsim.art.sprites.effects import Box
from roadsim.art.sprites.sheet import Instances, SpriteSheet, joined
from roadsim.city.analysis.movements import movements_at
from roadsim.city.city import City
from roadsim.city.courses import Style
from roadsim.city.rules.limits import runs_in
from roadsim.city.stages import each_movement, movements
from roadsim.city.streets import Indices

_ASIDE_M: Final = 6.3  # from the center line
_APART_M: Final = 4.6
_BAN_BACK_M: Final = 7.0  # from the stop line, which leaves room for lights
_LIMIT_AHEAD_M: Final = 4.5  # into the street
_DIGIT_M: Final = 1.1  # from one to the next
_NARROWER: Final = 0.8  # are three digits


def sign_instances(sheet: SpriteSheet, city: City, box: Box) -> Instances:
    signs = _signs(sheet, city)
    x, y = signs["x"], signs["y"]
    return np.asarray(signs[(box[0] <= x) & (x <= box[2]) & (box[1] <= y) & (y <= box[3])])


@lru_cache(maxsize=2)
def _signs(sheet: SpriteSheet, city: City) -> Instances:
    return joined([] if city.is_plain else [*_bans(sheet, city), *_limits(sheet, city)])


def _bans(sheet: SpriteSheet, city: City) -> Iterator[Instances]:
    """Each lies as its driver sees it, so that its arrow points at the street that is banned."""
    for (tile, way), lanes in city.sections.lanes.items():
        if not any(lane.turns for lane in lanes):
            continue
        junction = movements_at(city, tile)
        banned = each_movement(junction.possible & ~junction.allowed & movements(way))
        if names := [f"no-{turn.name.lower()}" for _, turn in banned]:
            back_m = _BAN_BACK_M + set_back_m(city.sections.rows[tile][way ^ 2])
            cells = np.array([tile[1] * city.width + tile[0]])
            ports, outward = ports_of(city, cells, np.array([way ^ 2]))
            aside_m = -1j * city.settings.driving_side * _ASIDE_M
            at = ports + outward * (back_m + _APART_M * np.arange(len(names)) + aside_m)
            yield sheet.place(sheet.numbers(names), at.real, at.imag, np.angle(-outward))


def _limits(sheet: SpriteSheet, city: City) -> Iterator[Instances]:
    """They stand upright, to be read."""
    if not len(runs := _first_runs(city)):
        return
    ports, facings = ports_of(city, city.streets.start[runs], city.streets.way[runs])
    places = ports + facings * (_LIMIT_AHEAD_M + 1j * city.settings.driving_side * _ASIDE_M)
    limits = (city.limits_mps[runs] * city.settings.shown_speed(1)).round().astype(np.intp)
    for limit in np.unique(limits).tolist():
        at, digits = places[limits == limit], str(limit)
        yield sheet.place("limit", at.real, at.imag)
        share = _NARROWER if len(digits) > 2 else 1
        for nth, digit in enumerate(digits):
            east_m = (nth - (len(digits) - 1) / 2) * _DIGIT_M * share
            yield sheet.place(f"digit-{digit}", at.real + east_m, at.imag, scale=share)


def _first_runs(city: City) -> Indices:
    """Of the streets with a zone's limit or one direction's, that cars reach from another limit."""
    settings, streets = city.settings, city.streets
    chains: list[np.ndarray] = [streets.chain[runs_in(streets, zone)] for zone in settings.zones]
    one_sided = (s for s in settings.streets if s.limit_mps and s.heading is not None)
    chains += [streets.chains_at(setting.tile, setting.heading) for setting in one_sided]
    if not chains:
        return np.zeros(0, np.intp)
    controls, limits_mps = city.controls, city.limits_mps
    on_ring = city.courses.flat[streets.start] >= Style.RING_CORNER << 12
    is_street = ~city.is_barred & ~streets.is_link & ~(on_ring & on_ring[streets.reverse])
    runs = np.flatnonzero(is_street & np.isin(streets.chain, np.concatenate(chains)))

    def junctions(cells: Indices) -> Indices:
        return controls.junction[np.searchsorted(controls.cells, cells)]

    # The least and the greatest limit by which each junction is reached.
    arriving = np.flatnonzero(~city.is_barred & ~streets.is_link & streets.ends_at_junction)
    least, most = (np.full(len(controls.cells), start) for start in (np.inf, -np.inf))
    for bounds, pick in ((least, np.minimum), (most, np.maximum)):
        pick.at(bounds, junctions(streets.end[arriving]), limits_mps[arriving])
    leaving = runs[streets.ends_at_junction[runs ^ 1]]
    own, of = limits_mps[leaving], junctions(streets.start[leaving])
    is_new = (least[of] < own) | (most[of] > own)
    return np.append(leaving[is_new], runs[np.isin(streets.start[runs], city.gateway_cells)])
