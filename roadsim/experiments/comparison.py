"""The answer to "did it help?", in figures and in words."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from typing import Final, NamedTuple

UNCLEAR: Final = "no clear difference"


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

    @property
    def has_failures(self) -> bool:
        return min(self.before_outcomes["arrived"], self.after_outcomes["arrived"]) < self.journeys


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
    before_bus_share: float | None  # of the walks
    after_bus_share: float | None

    headline: str  # the verdicts in a few words, such as "People gain, drivers lose"

    @classmethod
    def of(cls, changes: dict[Travelers, Change], bus_shares: list[float | None]) -> Comparison:
        drivers, people = (changes.get(each, _UNTIMED) for each in (DRIVERS, PEOPLE))
        figures = drivers[0] or people[0], *drivers[1:], *people, *bus_shares, _headline(changes)
        return cls(*figures)  # type: ignore[arg-type]

    @property
    def changes(self) -> dict[Travelers, Change]:
        """Of those who were timed."""
        figures, size = astuple(self), len(Change._fields)
        both = {DRIVERS: Change(*figures[:size]), PEOPLE: Change(*figures[size : 2 * size])}
        return {travelers: change for travelers, change in both.items() if change.journeys}

    def details(self, travelers: Travelers) -> list[tuple[str, str, str]]:
        """The rows of a table: what is counted, and how much on BEFORE and on AFTER."""
        change = self.changes[travelers]
        rows = [
            (name.replace("_", " ").capitalize(), f"{count:,}", f"{change.after_outcomes[name]:,}")
            for name, count in change.before_outcomes.items()
        ]
        if travelers == PEOPLE and (self.before_bus_share or self.after_bus_share):
            rows.append(("By bus", f"{self.before_bus_share:.0%}", f"{self.after_bus_share:.0%}"))
        waits = f"{change.before_wait_s:,.1f} s", f"{change.after_wait_s:,.1f} s"
        return [*rows, (travelers.wait, *waits)]

    def __str__(self) -> str:
        lines = []
        for travelers, change in self.changes.items():
            whom, (low, high) = f" for {travelers.who}" * bool(self.walks), change.ci95_s
            lines.append(
                f"{change.verdict.capitalize()}{whom}: the mean {travelers.journey} goes from"
                f" {change.before_s:,.1f} s to {change.after_s:,.1f} s, a change of"
                f" {change.change_s:+z,.1f} s (95% interval {low:+z,.1f} to {high:+z,.1f} s)."
            )
        is_trade = {self.verdict, self.walk_verdict} == {"faster", "slower"}
        return "\n".join([f"{self.headline}."] * is_trade + lines)


def _headline(changes: dict[Travelers, Change]) -> str:
    whom = {change.verdict: travelers.who for travelers, change in changes.items()}
    if len(whom) == 1:
        (verdict,) = whom
        return verdict.capitalize() + " for all" * (len(changes) > 1 and verdict != UNCLEAR)
    if UNCLEAR in whom:
        (verdict,) = whom.keys() - {UNCLEAR}
        return f"{verdict} for {whom[verdict]}".capitalize()
    return f"{whom['faster']} gain, {whom['slower']} lose".capitalize()
