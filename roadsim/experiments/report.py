"""One page that says whether a change helped, whom and where. It fetches nothing."""

from __future__ import annotations

import base64
import io
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

import jinja2
import numpy as np
from PIL import ImageEnhance

from roadsim.art.picture import Easel
from roadsim.art.tiles.tileset import tileset_for
from roadsim.base.files import write_bytes
from roadsim.base.text import printable
from roadsim.base.version import VERSION
from roadsim.city.grid import Tile, beside
from roadsim.city.stages import USUAL_STAGES
from roadsim.experiments.breakdown import (
    JourneyChange,
    journey_changes,
    new_street_tiles,
    street_changes,
)
from roadsim.experiments.comparison import Travelers
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.findings import Findings, Floats
from roadsim.mapfile.city_map import CityMap

SAME_S: Final = 5  # a trip or walk whose time changed by less neither gained nor lost
LISTED: Final = 6  # on either side of a table
PICTURE_PX: Final = 1600
_BARS: Final = 12  # on either side of the middle one
_BAR_WIDTHS_S: Final = (2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600)


class Bar(NamedTuple):
    change_s: int  # at its middle
    journeys: int


class Spread(NamedTuple):
    """Of the changes in the trips' times, or in the walks'."""

    gained: float  # a share
    lost: float
    bars: list[Bar]
    winners: list[JourneyChange]
    losers: list[JourneyChange]


def write_report(path: Path, findings: Findings) -> None:
    experiment, streets = findings.experiment, street_changes(findings)
    page = page_of(
        "report.html",
        experiment=experiment,
        result=findings.comparison,
        names=names_of(experiment),
        new_streets=_outline(experiment.after, new_street_tiles(experiment)),
        same_s=SAME_S,
        spreads={travelers: _spread(findings, travelers) for travelers in findings.times_s},
        better=[each for each in streets if each.change_s < 0][:LISTED],
        worse=[each for each in streets[::-1] if each.change_s > 0][:LISTED],
        streets=[(each, _outline(experiment.after, each.tiles)) for each in streets],
        greatest_s=max((abs(each.change_s) for each in streets), default=0),
        edited=_edited_tiles(experiment),
        picture=faded_picture(experiment.after),
    )
    write_bytes(path, page)


def page_of(template: str, **values: object) -> bytes:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters["s"] = lambda time_s: f"{time_s:z,.1f}\N{NBSP}s"
    pages.filters["signed"] = lambda time_s: f"{time_s:+z,.1f}\N{NBSP}s".replace("-", "−")
    pages.filters["count"] = "{:,}".format
    return pages.get_template(template).render(values, version=VERSION).encode(errors="replace")


def names_of(experiment: Experiment) -> tuple[str, str]:
    """Two versions of a town often share its name, so their files tell them apart."""
    before, after = (
        printable(city.source.name) if city.source else city.name
        for city in (experiment.before, experiment.after)
    )
    return before, after


def _spread(findings: Findings, travelers: Travelers) -> Spread:
    changes_s = np.diff(np.hstack(findings.times_s[travelers]), axis=0)[0]
    journeys = journey_changes(findings, travelers)
    return Spread(
        float((changes_s <= -SAME_S).mean()),
        float((changes_s >= SAME_S).mean()),
        _histogram(changes_s),
        [each for each in journeys if each.change_s <= -1][:LISTED],
        [each for each in journeys[::-1] if each.change_s >= 1][:LISTED],
    )


def _histogram(changes_s: Floats) -> list[Bar]:
    """The outermost bars take in all that lies beyond."""
    reach_s = np.quantile(abs(changes_s), 0.98)
    width_s = next((s for s in _BAR_WIDTHS_S if s * _BARS >= reach_s), _BAR_WIDTHS_S[-1])
    places = np.rint(changes_s / width_s).clip(-_BARS, _BARS).astype(int) + _BARS
    counts = np.bincount(places, minlength=2 * _BARS + 1).tolist()
    return [Bar((place - _BARS) * width_s, count) for place, count in enumerate(counts)]


def _outline(city: CityMap, tiles: Iterable[Tile]) -> str:
    """An SVG path from side to side of each tile, in tiles."""
    strokes = []
    for x, y in tiles:
        others = [beside((x, y), way) for way in range(4) if city.arms[y, x] >> way & 1]
        sides = [f"{(x + to_x + 1) / 2:g} {(y + to_y + 1) / 2:g}" for to_x, to_y in others]
        strokes.append(f"M{sides[0]}L{sides[1] if len(sides) > 1 else f'{x + 0.5} {y + 0.5}'}")
    return "".join(strokes)


def _edited_tiles(experiment: Experiment) -> str:
    """An SVG path round the roads that were removed or altered, or have other rules."""
    former = experiment.as_on_after(_road_codes(experiment.before))
    is_edited = former != _road_codes(experiment.after)
    for x, y in new_street_tiles(experiment):
        is_edited[y, x] = False
    is_edited = np.pad(is_edited, 1)
    tops = np.argwhere(is_edited[1:, 1:-1] != is_edited[:-1, 1:-1])
    lefts = np.argwhere(is_edited[1:-1, 1:] != is_edited[1:-1, :-1])
    return "".join([*(f"M{x} {y}h1" for y, x in tops), *(f"M{x} {y}v1" for y, x in lefts)])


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


def faded_picture(city: CityMap) -> str:
    image = Easel(city, tileset_for(city), daylight="day", fit_px=PICTURE_PX).draw()
    image = ImageEnhance.Color(image).enhance(0.35)
    file = io.BytesIO()
    image.point(lambda level: 110 + level * 145 // 255).save(file, "JPEG", quality=85)
    return base64.b64encode(file.getvalue()).decode()
