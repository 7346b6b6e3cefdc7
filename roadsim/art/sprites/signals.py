"""Traffic lights: a bar on each lane that leads in, and the heads beside those lanes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.approaches import ports_of, set_back_m
from roadsim.art.sprites.effects import Box
from roadsim.art.sprites.sheet import Instances, SpriteSheet, joined
from roadsim.city.analysis.movements import movements_at
from roadsim.city.city import City
from roadsim.city.easing.alignment import Points
from roadsim.city.grid import CURB_OFFSET_M, LANE_OFFSET_M, Tile, tile_at
from roadsim.city.lanes.strips import lane_width_m, usual_row
from roadsim.city.settings import Use
from roadsim.city.stages import MOST_STAGES, TURNS, each_movement, movements
from roadsim.sim.frame import Frame, lights_for
from roadsim.sim.vehicles import Light

_LINE_AHEAD_M: Final = 0.15  # of where a lane's traffic waits
HEAD_ASIDE_M: Final = 5.15
_ARROW_ASIDE_M: Final = 5.6
_LAMPS_APART_M: Final = 2.8  # along the curb
FLASH_S: Final = 0.5
_LINE, _HEAD, _ARROW = "stop-line", "signal", "signal-arrow"  # as their sprites begin
_KINDS: Final = _LINE, _HEAD, _ARROW

_LAMP: Final = np.dtype(
    [
        *((name, np.complex128) for name in ("at", "facing")),
        ("width_share", np.float64),
        *((name, np.intp) for name in ("kind", "movements", "signal", "approach")),
        ("gives_way", np.bool_, MOST_STAGES),
    ]
)


class _Lamp(NamedTuple):
    kind: str
    movements: int  # it shows green while any of them has
    place_m: complex  # ahead of its approach's port, and to the right
    turn: int = 0
    width_share: float = 1.0


def signal_instances(sheet: SpriteSheet, frame: Frame, box: Box) -> tuple[Instances, Instances]:
    """Those that lie under the cars, and those that stand over them."""
    lights = frame.lights(*tile_at(*box[:2]), *tile_at(*box[2:]))
    if not len(lights):
        return joined([]), joined([])
    own = _own_lamps(frame.city)
    approaches = 4 * (lights[:, 1] * frame.city.width + lights[:, 0])[:, None] + np.arange(4)
    is_usual = (lights[:, 2:] >= 0) & ~np.isin(approaches, own["approach"])
    lines, heads = _usual(sheet, frame.city, approaches[is_usual], lights[:, 2:][is_usual])
    if len(own := own[np.isin(own["approach"], approaches)]):
        lit, is_line = _lit(sheet, frame, own), own["kind"] == _KINDS.index(_LINE)
        return joined([lines, lit[is_line]]), joined([heads, lit[~is_line]])
    return lines, heads


def _usual(
    sheet: SpriteSheet, city: City, approaches: NDArray[np.intp], shown: NDArray[np.int64]
) -> tuple[Instances, Instances]:
    """Of approaches that have the usual lanes, and one light for all their turns."""
    cells, ways = np.divmod(approaches, 4)
    has_two = np.flatnonzero(city.ways.flat[cells] >> (ways ^ 2) & 1 == 0)
    rows = np.append(np.arange(len(cells)), has_two)
    sides = np.repeat([1, -1], [len(cells), len(has_two)]) * city.settings.driving_side
    ports, facings = _ports(city, approaches[rows])

    def placed(kind: str, ahead_m: float, aside_m: float) -> Instances:
        at = ports + (ahead_m + 1j * sides * aside_m) * facings
        return sheet.place(_by_light(sheet, kind)[shown[rows]], at.real, at.imag, np.angle(facings))

    return placed(_LINE, _LINE_AHEAD_M, LANE_OFFSET_M), placed(_HEAD, 0, HEAD_ASIDE_M)


def _lit(sheet: SpriteSheet, frame: Frame, lamps: NDArray[np.void]) -> Instances:
    """A green arrow promises a clear way, so that of a turn that must give way flashes amber."""
    assert frame.signals is not None
    signals = frame.signals[lamps["signal"]]
    shown = lights_for(signals, lamps["movements"])
    flashes = lamps["gives_way"][np.arange(len(lamps)), signals["stage"]] & (shown == Light.GREEN)
    shown[flashes] = Light.AMBER
    numbers = np.array([_by_light(sheet, kind) for kind in _KINDS])[lamps["kind"], shown]
    if frame.time_s // FLASH_S % 2:
        numbers[flashes] = sheet.numbers([f"{_ARROW}-off"])
    placed = sheet.place(numbers, lamps["at"].real, lamps["at"].imag, np.angle(lamps["facing"]))
    placed["width"] *= lamps["width_share"]
    return placed


def _by_light(sheet: SpriteSheet, kind: str) -> NDArray[np.intp]:
    return sheet.numbers(f"{kind}-{light.name.lower()}" for light in Light)


def _ports(city: City, approaches: NDArray[np.intp]) -> tuple[Points, Points]:
    """With the facings into the junctions. An approach is 4 times a cell, plus a heading."""
    ports, outward = ports_of(city, approaches // 4, approaches % 4 ^ 2)
    return ports, -outward


@lru_cache(maxsize=2)
def _own_lamps(city: City) -> NDArray[np.void]:
    """Of the approaches that have lanes of their own, or a turn with a stage of its own."""
    controls, rows = city.controls, []
    tiles = {tile for tile in city.sections.rows if controls.index_of(tile) >= 0}
    for plan in controls.plans.values():
        tiles.update(controls.tiles_of(plan.tile) if any(s.arrows for s in plan.stages) else ())
    for tile in sorted(tiles):
        index = controls.index_of(tile)
        if (signal := int(controls.signal[index])) < 0:
            continue
        stages, junction = controls.stages_of(signal), movements_at(city, tile)
        named = reduce(or_, (stage.arrows for stage in stages))
        yielding = [junction.giving_way(s) if named else 0 for s in stages] + [0] * MOST_STAGES
        for way in (way for way in range(4) if controls.approaches[index] >> (way ^ 2) & 1):
            allowed = junction.allowed & movements(way) or movements(way)
            for lamp in _lamps_of(city, tile, way, allowed, named & allowed):
                gives_way = [lamp.kind == _ARROW and s & lamp.movements != 0 for s in yielding]
                approach = 4 * int(controls.cells[index]) + way
                what = _KINDS.index(lamp.kind), lamp.movements, signal, approach
                pose = lamp.place_m, 1j**lamp.turn, lamp.width_share
                rows.append((*pose, *what, gives_way[:MOST_STAGES]))
    lamps = np.array(rows, _LAMP)
    ports, facings = _ports(city, lamps["approach"])
    lamps["at"], lamps["facing"] = ports + lamps["at"] * facings, lamps["facing"] * facings
    return lamps


def _lamps_of(city: City, tile: Tile, way: int, allowed: int, named: int) -> Iterator[_Lamp]:
    """Each turn that a stage names has an arrow, and the others share a round head."""
    side, is_two_way = city.settings.driving_side, bool(city.ways[tile[::-1]] >> (way ^ 2) & 1)
    row = city.sections.rows.get(tile, {}).get(way ^ 2) or usual_row(is_two_way, True, side)
    marked = city.sections.lanes.get((tile, way), ())
    line_m, share = -set_back_m(row), lane_width_m(len(row)) / CURB_OFFSET_M
    # The row's own turns are those of one tile, where a stage's are those of the whole junction.
    entering = [strip for strip in row[::-1] if not strip.leaves and strip.use != Use.SHOULDER]
    for nth, strip in enumerate(entering):
        turns = marked[nth].turns if len(marked) == len(entering) else 0
        place_m = complex(line_m + _LINE_AHEAD_M, -strip.offset_m)
        yield _Lamp(_LINE, turns << TURNS * way & allowed or allowed, place_m, width_share=share)
    lamps = [(_HEAD, allowed & ~named, 0, HEAD_ASIDE_M)] if allowed & ~named else []
    lamps += [(_ARROW, movements(way, turn=t), t, _ARROW_ASIDE_M) for _, t in each_movement(named)]
    for curb in (side,) if is_two_way else (side, -side):
        for nth, (kind, own, turn, aside_m) in enumerate(lamps):
            yield _Lamp(kind, own, complex(line_m - nth * _LAMPS_APART_M, curb * aside_m), turn)
