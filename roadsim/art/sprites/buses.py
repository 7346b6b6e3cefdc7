"""What tells a bus line: its color, the name on its buses and stops, their doors and shelters."""

from __future__ import annotations

import string
from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from roadsim.art.caching import cached_by_first
from roadsim.art.color.colors import line_paint, paint_row
from roadsim.art.sprites.cars import Poses
from roadsim.art.sprites.effects import Box
from roadsim.art.sprites.people import enlargement
from roadsim.art.sprites.sheet import Instances, SpriteSheet, cells, joined, snapped
from roadsim.city.city import City
from roadsim.city.easing.alignment import Points
from roadsim.city.settings import MAX_LINE_NAME, line_name
from roadsim.compiled.records import Table
from roadsim.sim import vehicles
from roadsim.sim.frame import Frame

LETTERS: Final = string.digits + string.ascii_uppercase
_NAMES_FROM_PX_PER_M: Final = 2.2
_LETTER_M: Final = 0.9  # from one to the next
_DOORS_AHEAD: Final = np.array([[vehicles.FRONT_DOOR], [vehicles.BACK_DOOR]])
_SHELTER_M: Final = -1.2 + 1.45j  # ahead of its stop, and behind the sidewalk's line
_SIGN_M: Final = 2.4 + 1.5j  # likewise
_BAY_M: Final = -3.2 - 1.7j
_MOST_PLATES: Final = 4  # at one shelter


def in_livery(city: City, cars: Table) -> Table:
    """The same cars, with each bus in its line's paint."""
    if not cars["line"].any():
        return cars
    cars = cars.copy()
    for code in np.unique(cars["line"][cars["line"] > 0]).tolist():
        cars["paint"][cars["line"] == code] = line_paint(city.settings, code)
    return cars


def bus_instances(sheet: SpriteSheet, city: City, poses: Poses, px_per_m: float) -> Instances:
    """What goes over their bodies."""
    buses = poses.where((poses.cars["line"] > 0) & (poses.cars["lamps"] & vehicles.WRECKED == 0))
    if not len(buses.cars):
        return joined([])
    standing, side = buses.where(buses.cars["is_open"] != 0), city.settings.driving_side
    x, y, heading = standing.at(_DOORS_AHEAD, side)
    doors = sheet.place("bus-door", x, y, heading + np.pi * (side < 0), owner=standing.ids)
    if px_per_m < _NAMES_FROM_PX_PER_M:
        return joined([doors])
    each = zip(buses.cars["line"], buses.x + 1j * buses.y, buses.opacity(0), strict=True)
    plates = [_named(sheet, city, *bus, px_per_m) for bus in each]
    for plate, bus in zip(plates, buses.ids, strict=True):
        plate["owner"] = bus
    return joined([doors, *plates])


def shelter_places(city: City, stops: Table) -> Points:
    return np.asarray(_beside(city, *_poses(stops), _SHELTER_M))


def stop_instances(
    sheet: SpriteSheet, frame: Frame, box: Box, px_per_m: float
) -> tuple[Instances, Instances]:
    """The bays on the road, and the shelters."""
    city, drawn = frame.city, []
    for stops in frame.shelters_within(*box):
        lines, (at, ahead) = tuple(stops["line"].tolist()), _poses(stops)
        drawn.append(_stop(city, sheet, lines, at[0], ahead[0], px_per_m))
    return joined(bay for bay, _ in drawn), joined(shelter for _, shelter in drawn)


@cached_by_first
def _stop(
    city: City,
    sheet: SpriteSheet,
    lines: tuple[int, ...],
    at: complex,
    ahead: complex,
    px_per_m: float,
) -> tuple[Instances, Instances]:
    """Beside its shelter stand the names of all its lines."""
    codes = list(dict.fromkeys(city.settings.buses[line].code for line in lines))
    shelter, sign, bay = (_beside(city, at, ahead, m) for m in (_SHELTER_M, _SIGN_M, _BAY_M))
    heading, row = np.angle(complex(ahead) * city.settings.driving_side), _row(city, codes[0])
    parts = [sheet.place("shelter", shelter.real, shelter.imag, heading, row=row)]
    if px_per_m >= _NAMES_FROM_PX_PER_M:
        parts += _signs(sheet, city, codes[:_MOST_PLATES], sign, complex(ahead), px_per_m)
    return sheet.place("bus-bay", bay.real, bay.imag, heading), joined(parts)


def _poses(stops: Table) -> tuple[Points, Points]:
    return stops["x"] + 1j * stops["y"], stops["cos"] + 1j * stops["sin"]


def _beside(city: City, at: Any, ahead: Any, offset_m: complex) -> Any:
    return at + complex(offset_m.real, offset_m.imag * city.settings.driving_side) * ahead


def _signs(
    sheet: SpriteSheet, city: City, codes: list[int], at: complex, ahead: complex, px_per_m: float
) -> Iterator[Instances]:
    at -= ahead * sheet.size_m("line-plate-1")[0] / 2
    for code in codes:
        plate = _plate(sheet, code)[0]
        along_m = abs(ahead.real) * plate["length"] + abs(ahead.imag) * plate["width"]
        half = ahead * float(along_m) * enlargement(px_per_m) / 2
        yield _named(sheet, city, code, at + half, 1.0, px_per_m)
        at += 2 * half


def _named(
    sheet: SpriteSheet, city: City, code: int, at: complex, alpha: float, px_per_m: float
) -> Instances:
    """A line's name, upright so that it can be read."""
    plate = _plate(sheet, code).copy()
    for field in ("x", "length", "width"):
        plate[field] *= enlargement(px_per_m)
    plate["x"] += at.real
    plate["y"], plate["row"], plate["alpha"] = at.imag, _row(city, code), alpha
    return snapped(plate, px_per_m)


@cached_by_first
def _plate(sheet: SpriteSheet, code: int) -> Instances:
    """With its letters, round the origin. A damaged save may hold any code."""
    letters = np.array([LETTERS.find(c) for c in line_name(code).upper()[:MAX_LINE_NAME]]).clip(0)
    east_m = (np.arange(len(letters)) - (len(letters) - 1) / 2) * _LETTER_M
    name = cells(sheet.place("line-letters", east_m, 0), letters, len(LETTERS))
    return joined([sheet.place(f"line-plate-{len(letters)}", 0, 0), name])


def _row(city: City, code: int) -> int:
    return paint_row(line_paint(city.settings, code))
