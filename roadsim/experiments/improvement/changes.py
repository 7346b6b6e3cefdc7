"""The remedies that a search has confirmed, joined so that each can be taken without the rest."""

from __future__ import annotations

import math
from typing import NamedTuple

from roadsim.city.city import City
from roadsim.experiments.improvement.improvement import Suggestion
from roadsim.experiments.improvement.places import Junctions, place_name, tile_of
from roadsim.experiments.improvement.remedies import Remedy


class Change(NamedTuple):
    junctions: Junctions
    remedies: tuple[Remedy, ...]  # each was laid over those before
    saved_s: float  # in an hour
    margin_s: float  # of its 95% interval

    @property
    def lines(self) -> tuple[str, ...]:
        every = (line for remedy in self.remedies for line in remedy.lines)
        return tuple({line.partition(":")[0]: line for line in every}.values())

    def after(self, earlier: Change) -> Change:
        """As one, since it may rely on that or undo part of it."""
        both = Change(
            tuple(sorted({*earlier.junctions, *self.junctions})),
            (*earlier.remedies, *self.remedies),
            earlier.saved_s + self.saved_s,
            math.hypot(earlier.margin_s, self.margin_s),
        )
        standing = (each for each in both.remedies if set(each.lines) & set(both.lines))
        return both._replace(remedies=tuple(standing))

    def as_suggestion(self, city: City) -> Suggestion:
        return Suggestion(
            place_name(city, self.junctions),
            tuple(sorted(tile_of(city, each) for each in self.junctions)),
            ", with ".join(dict.fromkeys(remedy.what for remedy in self.remedies)),
            self.lines,
            self.saved_s,
            (self.saved_s - self.margin_s, self.saved_s + self.margin_s),
        )


def with_change(kept: list[Change], change: Change) -> list[Change]:
    others = [each for each in kept if set(each.junctions).isdisjoint(change.junctions)]
    for earlier in (each for each in kept if each not in others):
        change = change.after(earlier)
    return [*others, change]
