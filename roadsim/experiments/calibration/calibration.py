"""What a fit has come to. Loads no compiled code."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final

from roadsim.base.text import counted
from roadsim.mapfile.city_map import CityMap

GOOD_GEH: Final = 5.0


@dataclass(frozen=True)
class FittedCount:
    line: int  # of the table
    name: str  # of its street, or ""
    x: int
    y: int
    heading: str  # as the map is drawn
    per_hour: float
    simulated_per_hour: float
    geh: float
    withheld_per_hour: float | None  # by a fit that was told no count of its street
    withheld_geh: float | None

    @property
    def place(self) -> str:
        return f"{self.name} {self.x},{self.y} {self.heading}".lstrip()


@dataclass(frozen=True)
class Calibration:
    """Counts beside the flows of the map that was fitted to them. It prints in words."""

    city: CityMap = field(repr=False)
    counts: list[FittedCount]  # in the table's order
    changed_lines: int
    added_lines: int
    warnings: list[str]

    @property
    def matched(self) -> int:
        return sum(count.geh < GOOD_GEH for count in self.counts)

    @property
    def withheld_matched(self) -> int | None:
        """None if only one street was counted."""
        own = [count.withheld_geh for count in self.counts if count.withheld_geh is not None]
        return sum(geh < GOOD_GEH for geh in own) if own else None

    @property
    def headline(self) -> str:
        return f"{self.matched:,} of {counted(len(self.counts), 'count')} matched"

    @property
    def about_uncounted(self) -> str:
        if self.withheld_matched is None:
            return "One counted street cannot show how well the others are known. Count more."
        missed = sum(abs((c.withheld_per_hour or 0) - c.per_hour) for c in self.counts)
        total = sum(count.per_hour for count in self.counts)
        share = f" ({missed / total:.0%})" if total else ""
        return (
            f"With each street's counts withheld in turn, {self.withheld_matched:,} of"
            f" {len(self.counts):,} matched.\nSo streets with no count are off by about"
            f" {missed / len(self.counts):,.0f} an hour{share}, if they are like those with one."
        )

    def __str__(self) -> str:
        return f"{self.headline}, with a GEH under {GOOD_GEH:g}.\n{self.about_uncounted}"
