"""The report's maps, as shapes for SVG. All show the same tiles, on a sheet of the same width."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
import shapely

from roadsim.art.picture import Area
from roadsim.city.easing.alignment import Points
from roadsim.city.grid import TILE_M, Tile
from roadsim.experiments.bands import band, lengths_along
from roadsim.experiments.comparison import KEPT, StreetVolume
from roadsim.experiments.judging.breakdown import StreetDelay
from roadsim.experiments.judging.edits import edited_tiles
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.judging.segments import Segment
from roadsim.experiments.report.lettering import Lettering
from roadsim.experiments.report.templates import faded_picture

SHEET: Final = (1000, 860)  # its width, and its greatest height
TEXT_SIZES: Final = {"wide": 14, "narrow": 29}  # for the whole page, and for half of it or a phone
MOST_FIGURES: Final = {"wide": 12, "narrow": 4}
MOST_DRAWN: Final = 4000  # segments. The quietest are left out of a larger city
LEAST_TILES: Final = 64  # across, where only a part of the map is shown
_MARGIN_TILES: Final = 10
_GAP: Final = 1.0  # between a band and the center line


class Street(NamedTuple):
    volume: StreetVolume
    segment: Segment
    line: Points  # on the sheet


class Bands(NamedTuple):
    """Their widths are in proportion to what they show."""

    widest: float
    greatest: float

    def width(self, amount: float) -> float:
        return max(self.widest * abs(amount) / self.greatest, 1.0) if amount else 0.0

    @property
    def sample(self) -> float:
        """A round amount, for the key."""
        return _round_below(self.greatest)


class StreetMaps:
    def __init__(
        self, findings: Findings, changes: list[StreetVolume], delays: list[StreetDelay]
    ) -> None:
        """`changes` are the greatest in the volumes, in their order."""
        self._findings, self._changes, self._delays = findings, changes, delays
        self.city, streets = findings.experiment.after, findings.comparison.streets
        self._pairs = list(zip(streets, findings.segments.all, strict=True))
        self._is_edited = edited_tiles(findings.experiment)
        self.area = _, _, columns, rows = self._area()
        self.tile = min(SHEET[0] / columns, SHEET[1] / rows)  # its side on the sheet
        self.width, self.height = columns * self.tile, rows * self.tile
        self.left = (SHEET[0] - self.width) / 2
        self.picture = faded_picture(self.city, self.area)
        self.scale_m = _round_below(SHEET[0] / 5 / self.tile * TILE_M)
        self.scale = self.scale_m / TILE_M * self.tile
        self.north_degrees = origin.turn_degrees if (origin := self.city.settings.origin) else 0.0
        widest, shown = min(max(0.6 * self.tile, 10), 16), [each.volume for each in self.streets]
        volumes = (max(each.before_per_hour, each.after_per_hour) for each in shown)
        self.volume_bands = Bands(widest, max([1, *volumes]))
        self.change_bands = Bands(widest, max([1, *(abs(_clear_change(each)) for each in shown)]))
        self.delay_bands = Bands(widest, abs(delays[0].delay_s.change) if delays else 1)

    @cached_property
    def streets(self) -> list[Street]:
        """Those in view: first the greatest clear changes, and then the busiest."""
        x, y, columns, rows = self.area
        seen = [
            (volume, segment)
            for volume, segment in self._pairs
            if any(0 <= own[0] - x < columns and 0 <= own[1] - y < rows for own in segment.tiles)
        ]
        seen.sort(key=lambda pair: (-abs(_clear_change(pair[0])), -pair[0].after_per_hour))
        line_of = self._findings.segments.center_line
        return [
            Street(volume, segment, self._on_sheet(line_of(segment) / TILE_M))
            for volume, segment in seen[:MOST_DRAWN]
        ]

    def outline(self, line: Points, width: float) -> str:
        """Of a band, on the side that traffic keeps to."""
        if not width:
            return ""
        side = self.city.settings.driving_side
        near, far = band(line, side * _GAP, side * (_GAP + width))
        return _path([*near, *far[-2::-1]]) + "z"

    def delayed(self) -> Iterator[tuple[StreetDelay, str]]:
        """Each with its center line."""
        owners = {tile: index for index, each in enumerate(self._delays) for tile in each.tiles}
        lines = [""] * len(self._delays)
        for volume, _, line in self.streets:
            if (volume.x, volume.y) in owners:
                lines[owners[volume.x, volume.y]] += _path(line)
        return zip(self._delays, lines, strict=True)

    def center_lines(self, *statuses: str) -> str:
        """Both directions give the same line, so that their dashes fall together."""
        lines = (each.line for each in self.streets if each.volume.status in statuses)
        paths = (min(_path(line), _path(line[::-1])) for line in lines)
        return "".join(dict.fromkeys(paths))

    @cached_property
    def edits(self) -> str:
        """A path round the edited tiles, but for the streets that only one map has."""
        is_edited = self._is_edited.copy()
        for volume, segment in self._pairs:
            for x, y in filter(self.city.contains, segment.tiles if volume.status != KEPT else ()):
                is_edited[y, x] = False
        is_edited = np.pad(is_edited, 1)
        tops = np.argwhere(is_edited[1:, 1:-1] != is_edited[:-1, 1:-1]) @ (1j, 1)
        lefts = np.argwhere(is_edited[1:-1, 1:] != is_edited[1:-1, :-1]) @ (1j, 1)
        edges = np.vstack([tops[:, None] + (0, 1), lefts[:, None] + (0, 1j)])
        return "".join(map(_path, self._on_sheet(edges)))

    @property
    def judged_area(self) -> str:
        if not self._findings.comparison.area:
            return ""
        left, top, right, bottom = np.add(self._findings.comparison.area, (0, 0, 1, 1))
        corners = np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])
        return _path(self._on_sheet(corners)) + "z"

    def lettering(self, layout: str, of_changes: bool) -> Lettering:
        """Names. On the map of changes, the greatest come first, with their figures."""
        sheet = Lettering(TEXT_SIZES[layout], shapely.box(0, 0, SHEET[0], self.height))
        side, bands = self.city.settings.driving_side, self.change_bands
        named = [each for each in self.streets if each.volume.name]
        named = [each for each in named if not each.segment.is_ring]
        lengths: dict[str, float] = defaultdict(float)
        for volume, _, line in named:
            lengths[volume.name] += lengths_along(line)[-1] / 2  # most are there both ways

        def write_name(street: Street) -> None:
            volume = street.volume
            width = bands.width(_clear_change(volume))
            width = width if of_changes else self.volume_bands.width(volume.after_per_hour)
            clearance = max(width + _GAP, 0.35 * self.tile)
            sheet.write(volume.name, "name", street.line, (-side * clearance, side * clearance))

        figured = self._changes[: MOST_FIGURES[layout] * of_changes]
        for street in (each for each in self.streets if each.volume in figured):
            if street.volume.name:
                write_name(street)
            change, words = street.volume.change_per_hour, street.volume.figures[2]
            kind, clearance = "loss" if change > 0 else "gain", bands.width(change) + _GAP
            sheet.write(words.replace("-", "−"), kind, street.line, [side * clearance])
        for street in (each for each in named if each.volume.is_clear):
            write_name(street)
        sheet.keep_off([each.line for each in self.streets if each.volume.is_clear])
        for street in named:
            is_straight_enough = abs(street.line[-1] - street.line[0]) > sheet.size
            name = street.volume.name
            if is_straight_enough and lengths[name] > 0.7 * sheet.length_of(name):
                write_name(street)
        return sheet

    def _on_sheet(self, points: Points) -> Points:
        """From tiles."""
        return np.asarray((points - complex(*self.area[:2])) * self.tile + self.left)

    def _area(self) -> Area:
        """All that was edited or clearly changed, with its surroundings. Else the whole map."""
        box, size = self._findings.comparison.area, np.array([self.city.width, self.city.height])
        tiles: list[Tile] = [
            *np.argwhere(self._is_edited)[:, ::-1].tolist(),
            *((box[:2], box[2:]) if box else ()),
            *(tile for volume, segment in self._pairs if volume.is_clear for tile in segment.tiles),
            *(tile for street in self._delays for tile in street.tiles),
        ] or [(0, 0), tuple(size)]
        least, most = np.min(tiles, axis=0), np.max(tiles, axis=0) + 1
        span = most - least + 2 * _MARGIN_TILES
        columns = max(span[0], LEAST_TILES, span[1] * SHEET[0] // SHEET[1])
        span = np.minimum([columns, max(span[1], columns * 3 // 5)], size)
        x, y = ((least + most - span) // 2).clip(0, size - span).tolist()
        return x, y, int(span[0]), int(span[1])


def _clear_change(volume: StreetVolume) -> float:
    return volume.change_per_hour * volume.is_clear


def _path(points: Iterable[complex]) -> str:
    return "M" + " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _round_below(amount: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(amount))
    return max((step * power for step in (2, 5) if step * power <= amount), default=power)
