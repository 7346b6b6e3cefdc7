"""The answer to "did it help?", in figures and in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

FAILURES: Final = (
    "A wrecked trip counts as the longest that arrived, and any other that failed as twice that."
)


@dataclass(frozen=True)
class Comparison:
    """Mean trip times over all seeds, counted from when each trip fell due."""

    verdict: str  # "faster", "slower" or "no clear difference"
    trips: int  # on either map
    before_s: float
    after_s: float
    change_s: float  # `after_s` less `before_s`
    ci95_s: tuple[float, float]  # of the change, over seeds
    # How many trips "arrived", were "wrecked", had "no_route" or stayed "unfinished".
    before_outcomes: dict[str, int]
    after_outcomes: dict[str, int]
    # The part of the mean that was spent waiting to set off.
    before_wait_s: float
    after_wait_s: float

    def __str__(self) -> str:
        low, high = self.ci95_s
        return (
            f"{self.verdict.capitalize()}: the mean trip goes from {self.before_s:,.1f} s to"
            f" {self.after_s:,.1f} s, a change of {self.change_s:+z,.1f} s"
            f" (95% interval {low:+z,.1f} to {high:+z,.1f} s)."
        )
