"""Which roads differ between the two maps of an experiment."""

from __future__ import annotations

import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import Tile
from roadsim.city.stages import USUAL_STAGES
from roadsim.experiments.experiment import Experiment
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax.settings.setting_lines import head_and_value, placed_settings


def edited_lines(experiment: Experiment) -> list[tuple[str, str, str]]:
    """The head of each line about a place that differs, with its two values. A missing one is "".

    If the town has moved on its grid, so has every line, and none is listed.
    """
    old, new = (
        dict(head_and_value(each, city.settings) for each in placed_settings(city.settings))
        for city in experiment.cities
    )
    lines = ((head, old.get(head, ""), new.get(head, "")) for head in new | old)
    return [] if any(experiment.offset) else [line for line in lines if line[1] != line[2]]


def edited_tiles(experiment: Experiment) -> NDArray[np.bool_]:
    """By [y, x] on AFTER: whether a road was built, removed or altered, or has other rules."""
    former = experiment.as_on_after(_road_codes(experiment.before))
    return np.asarray(former != _road_codes(experiment.after))


def _road_codes(city: CityMap) -> np.ndarray:
    """Equal for two tiles that those who use them would find alike."""
    codes = city.exits.astype(np.int64) + 16 * city.arms.astype(np.int64)
    codes.ravel()[city.controls.cells] += 256 * city.controls.kinds.astype(np.int64)
    codes += city.upper_arms.astype(np.int64) << 12
    for tile, rule in _rules_of(city):
        codes[tile[::-1]] += zlib.crc32(repr(rule).encode()) << 16
    y, x = np.nonzero((city.arms > 0) & (np.bitwise_count(city.arms) <= 2) & (not city.is_plain))
    for way in range(4 if len(x) else 0):
        own_x, own_y = (each[city.ways[y, x] >> way & 1 > 0] for each in (x, y))
        limits_mps = city.limits_mps[city.streets.runs_at(own_x, own_y, np.full(len(own_x), way))]
        change = np.rint(10 * (limits_mps - city.settings.speed_limit_mps)).astype(np.int64)
        codes[own_y, own_x] += change << 16 + 11 * way
    return codes


def _rules_of(city: CityMap) -> Iterator[tuple[Tile, object]]:
    """What its lines say of single tiles, in terms that stay the same if the map is shifted."""
    for lights in city.controls.plans.values():
        if lights.greens_s or lights.stages != USUAL_STAGES:
            for tile in city.controls.tiles_of(lights.tile):
                yield tile, (lights.stages, lights.greens_s, lights.offset_s)
    yield from ((tile, sorted(rows.items())) for tile, rows in city.sections.rows.items())
    yield from ((barrier.tile, barrier.kind) for barrier in city.settings.barriers)
    yield from ((crossing.tile, crossing.kind) for crossing in city.settings.crossings)
    for line in city.settings.buses:
        yield from (
            (stop, (line.name, line.every_s, line.from_s, line.to_s)) for stop in line.stops
        )
