"""The answer to "did it help?", in figures and in words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Final, NamedTuple, Self

from roadsim.experiments.experiment import MOST_SEEDS, Box

UNCLEAR: Final = "no clear difference"
SLIGHT: Final = 0.01  # of the mean time. No seeds are asked for to find a smaller change
KEPT, NEW, REMOVED = "kept", "new", "removed"


class Travelers(NamedTuple):
    """The words for those who are timed together."""

    who: str
    journey: str
    wait: str
    failures: str


DRIVERS: Final = Travelers(
    "drivers",
    "trip",
    "Mean wait to set off",
    "A wrecked trip counts as the longest that arrived, and any other that failed as twice that.",
)
PEOPLE: Final = Travelers(
    "people",
    "walk",
    "Mean time standing",
    "A walk that failed counts as twice the longest that arrived.",
)


class Change(NamedTuple):
    """In the trips, or in the walks. Comparison has these fields for each, in this order."""

    verdict: str
    journeys: int
    before_s: float
    after_s: float
    change_s: float
    ci95_s: tuple[float, float]
    before_outcomes: dict[str, int]
    after_outcomes: dict[str, int]
    before_wait_s: float
    after_wait_s: float
    wait_ci95_s: tuple[float, float] | None
    missed_s: float | None
    seeds_to_settle: int | None

    @property
    def has_failures(self) -> bool:
        return min(self.before_outcomes["arrived"], self.after_outcomes["arrived"]) < self.journeys

    @property
    def sought_s(self) -> float:
        """The change that `seeds_to_settle` would find."""
        return max(abs(self.change_s), SLIGHT * self.before_s)


@dataclass(frozen=True)
class StreetVolume:
    """One direction of a street, from a junction on either map to the next."""

    name: str  # or ""
    x: int  # a tile near its middle, on AFTER
    y: int
    heading: str  # there, with north at the top of the grid
    status: str  # "kept", "new" or "removed"
    before_per_hour: float
    after_per_hour: float
    ci95_per_hour: tuple[float, float]  # of the change
    is_clear: bool

    @property
    def change_per_hour(self) -> float:
        return self.after_per_hour - self.before_per_hour

    @property
    def label(self) -> str:
        street = f"{self.name or 'Street'} at {self.x},{self.y}, {self.heading}bound"
        return street if self.status == KEPT else f"{street} ({self.status})"

    @property
    def figures(self) -> tuple[str, str, str]:
        """Before, after, and the change with its margin."""
        decimals = int(self.is_clear and abs(self.change_per_hour) < 10)  # or it could read 5 ± 5
        before, after = (f"{n:,.0f}" for n in (self.before_per_hour, self.after_per_hour))
        return before, after, with_margin(self.ci95_per_hour, decimals)


_UNTIMED: Final = (None, 0, *[None] * (len(Change._fields) - 2))


@dataclass(frozen=True)
class Comparison:
    """Mean times over all seeds, counted from when each trip or walk fell due.

    With no trips to compare, or no walks, their number is 0 and their figures are None.
    """

    verdict: str  # "faster", "slower" or "no clear difference". With no trips, that of the walks
    trips: int  # on either map
    before_s: float | None
    after_s: float | None
    change_s: float | None  # `after_s` less `before_s`
    ci95_s: tuple[float, float] | None  # of the change, over seeds
    # How many trips "arrived", were "wrecked", had "no_route" or stayed "unfinished".
    before_outcomes: dict[str, int] | None
    after_outcomes: dict[str, int] | None
    # The part of the mean that was spent waiting to set off.
    before_wait_s: float | None
    after_wait_s: float | None
    wait_ci95_s: tuple[float, float] | None
    # With no clear difference: the greatest change that the interval allows, either way,
    missed_s: float | None
    # and the seeds that would find the change that was seen, or one of 1% if that is more.
    seeds_to_settle: int | None

    # The same for people, on foot and by bus.
    walk_verdict: str | None
    walks: int
    before_walk_s: float | None
    after_walk_s: float | None
    walk_change_s: float | None
    walk_ci95_s: tuple[float, float] | None
    before_walk_outcomes: dict[str, int] | None
    after_walk_outcomes: dict[str, int] | None
    # Spent standing, by those who arrived.
    before_walk_wait_s: float | None
    after_walk_wait_s: float | None
    walk_wait_ci95_s: tuple[float, float] | None
    walk_missed_s: float | None
    walk_seeds_to_settle: int | None
    before_bus_share: float | None  # of the walks
    after_bus_share: float | None
    bus_share_ci95: tuple[float, float] | None

    headline: str  # the verdicts in a few words, such as "People gain, drivers lose"
    seeds: int
    area: Box | None  # that the trips and walks pass, if not all were judged
    streets: list[StreetVolume] = field(repr=False)  # with all their traffic, whatever the area

    @classmethod
    def of(cls, changes: dict[Travelers, Change], bus_shares: tuple[Any, ...], **rest: Any) -> Self:
        drivers, people = (changes.get(each, _UNTIMED) for each in (DRIVERS, PEOPLE))
        figures = drivers[0] or people[0], *drivers[1:], *people, *bus_shares, _headline(changes)
        return cls(*figures, **rest)  # type: ignore[arg-type]

    @property
    def changes(self) -> dict[Travelers, Change]:
        """Of those who were timed."""
        figures, size = [getattr(self, each.name) for each in fields(self)], len(Change._fields)
        both = {DRIVERS: Change(*figures[:size]), PEOPLE: Change(*figures[size : 2 * size])}
        return {travelers: change for travelers, change in both.items() if change.journeys}

    @property
    def has_traffic(self) -> bool:
        return any(street.before_per_hour or street.after_per_hour for street in self.streets)

    @property
    def scope(self) -> str:
        """Who was judged, if not all."""
        if not self.area:
            return ""
        journeys = " and ".join(f"{travelers.journey}s" for travelers in self.changes)
        return "Of the {} that pass {},{} to {},{}, on either map".format(journeys, *self.area)

    def details(self, travelers: Travelers) -> list[tuple[str, str, str, str]]:
        """The rows of a table: what is counted, how much on BEFORE and on AFTER, and the change."""
        change, rows = self.changes[travelers], []
        for name, count in change.before_outcomes.items():
            counts = f"{count:,}", f"{change.after_outcomes[name]:,}"
            rows.append((name.replace("_", " ").capitalize(), *counts, ""))
        shares = self.before_bus_share, self.after_bus_share
        if travelers == PEOPLE and self.bus_share_ci95 and any(shares):
            points = with_margin([100 * end for end in self.bus_share_ci95], 0)
            rows.append(("By bus", f"{shares[0]:.0%}", f"{shares[1]:.0%}", f"{points}%"))
        if change.wait_ci95_s:
            waits = f"{change.before_wait_s:,.1f} s", f"{change.after_wait_s:,.1f} s"
            rows.append((travelers.wait, *waits, f"{with_margin(change.wait_ci95_s)} s"))
        return rows

    def doubts(self, travelers: Travelers) -> list[str]:
        """With no clear difference: what could have been missed, and what would settle it."""
        change = self.changes[travelers]
        (low, high), needed = change.ci95_s, change.seeds_to_settle
        if needed is None:
            return []
        if low == high:
            return [f"Every seed gave the same mean {travelers.journey} on both maps."]
        missed = (
            f"A gain of up to {-low:z,.1f} s or a loss of up to {high:z,.1f} s"
            " could have been missed."
        )
        if needed <= self.seeds:
            return [missed, f"That settles it: these seeds would find a change of {SLIGHT:.0%}."]
        sought = f"a change of {change.sought_s:,.1f} s"
        advice = " That is over the limit, so ask for more seconds too." * (needed > MOST_SEEDS)
        return [missed, f"About {needed:,} seeds would settle whether there is {sought}.{advice}"]

    def __str__(self) -> str:
        lines = []
        for travelers, change in self.changes.items():
            whom, (low, high) = f" for {travelers.who}" * bool(self.walks), change.ci95_s
            lines.append(
                f"{change.verdict.capitalize()}{whom}: the mean {travelers.journey} goes from"
                f" {change.before_s:,.1f} s to {change.after_s:,.1f} s, a change of"
                f" {change.change_s:+z,.1f} s (95% interval {low:+z,.1f} to {high:+z,.1f} s)."
            )
            lines += self.doubts(travelers)
        is_trade = {self.verdict, self.walk_verdict} == {"faster", "slower"}
        return "\n".join(
            [f"{self.scope}:"] * bool(self.area) + [f"{self.headline}."] * is_trade + lines
        )


def with_margin(ci95: Sequence[float], decimals: int = 1) -> str:
    """A change and its 95% interval, as "+4.2 ± 1.3"."""
    low, high = ci95
    return f"{(low + high) / 2:+z,.{decimals}f} ± {(high - low) / 2:,.{decimals}f}"


def _headline(changes: dict[Travelers, Change]) -> str:
    whom = {change.verdict: travelers.who for travelers, change in changes.items()}
    if len(whom) == 1:
        (verdict,) = whom
        return verdict.capitalize() + " for all" * (len(changes) > 1 and verdict != UNCLEAR)
    if UNCLEAR in whom:
        (verdict,) = whom.keys() - {UNCLEAR}
        return f"{verdict} for {whom[verdict]}".capitalize()
    return f"{whom['faster']} gain, {whom['slower']} lose".capitalize()
