"""What a search for better junctions has come to. Loads no compiled code."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Final

from roadsim.base.text import counted
from roadsim.city.grid import Tile
from roadsim.experiments.comparison import Comparison
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import layout_of, with_setting, with_text
from roadsim.mapfile.edit.lines import in_order
from roadsim.mapfile.syntax.settings.places import spelled
from roadsim.mapfile.syntax.settings.words import without_comment

USUAL_BUDGET_S: Final = 120
BUDGETS_S: Final = (1, 24 * 3600)
_FORMER_COMMENT: Final = re.compile(r"\s+; improved\b.*")


@dataclass(frozen=True)
class Suggestion(Sketch):
    """A change at one junction, or along one road. It may be taken without the others."""

    place: str
    junctions: tuple[Tile, ...]
    what: str
    lines: tuple[str, ...]
    saved_s: float  # in an hour, of the delay there to drivers and people together
    ci95_s: tuple[float, float]

    @property
    def reason(self) -> str:
        """For the comment on each of its lines."""
        first, last = map(spelled, (self.junctions[0], self.junctions[-1]))
        where = f"at {first}" if first == last else f"from {first} to {last}"
        return f"improved {where}: {self.what}. It {self.gain}."

    @property
    def gain(self) -> str:
        minutes = (time_s / 60 for time_s in (self.saved_s, *self.ci95_s))
        return "saves {:,.0f} minutes of delay an hour ({:,.0f} to {:,.0f})".format(*minutes)

    def is_taken_on(self, city: CityMap) -> bool:
        return self.reason in city.text

    def applied_to(self, city: CityMap) -> CityMap:
        """Each line that it adds or alters says why, and what it took the place of."""
        layout, had = layout_of(new := with_setting(city, *self.lines)), layout_of(city)
        former = {old["head"]: without_comment(old["value"]) for _, old in had.settings}
        lines = dict(enumerate(layout.lines, 1))
        for number, found in layout.settings:
            if (was := former.get(found["head"])) != without_comment(found["value"]):
                comment = self.reason + (f" Was: {was}" if was else "")
                lines[number] = f"{_FORMER_COMMENT.sub('', lines[number]).rstrip()}  ; {comment}"
        return with_text(new, "\n".join(in_order(lines)))


@dataclass(frozen=True)
class Improvement:
    """It prints in words."""

    original: CityMap = field(repr=False)
    suggestions: list[Suggestion] = field(default_factory=list)  # the greatest gain first
    comparison: Comparison | None = None  # of all together, if there was time for it
    bottlenecks: list[str] = field(default_factory=list)  # of the original, the worst first
    ideas_tried: int = 0
    rounds: int = 0  # that it finished
    is_exhausted: bool = False  # it ended for want of ideas, and not of time

    @cached_property
    def city(self) -> CityMap:
        return reduce(lambda city, each: each.applied_to(city), self.suggestions, self.original)

    @property
    def changes(self) -> list[str]:
        """The lines of `city` that are new."""
        had = set(self.original.text.split("\n"))
        return [line.strip() for line in self.city.text.split("\n") if line not in had]

    @property
    def headline(self) -> str:
        if self.suggestions:
            return f"{counted(len(self.suggestions), 'change')} would help"
        if self.is_exhausted:
            return "Nothing helps"
        return "Nothing that was tried helps" if self.rounds else "No answer yet"

    @property
    def about_the_search(self) -> str:
        if not self.rounds:
            return "The search ended before it could confirm anything."
        if self.is_exhausted and not self.ideas_tried:
            return "No junction with much delay could be run another way."
        more = "" if self.is_exhausted else ", and a longer one may find more"
        return f"The search tried {counted(self.ideas_tried, 'idea')}{more}."

    def __str__(self) -> str:
        lines = [f"{self.headline}. {self.about_the_search}"]
        for each in self.suggestions:
            lines += ["", each.place, f"  {each.what.capitalize()}.", f"  It {each.gain}."]
        if self.comparison:
            lines += ["", "All together, on seeds that the search never saw:", str(self.comparison)]
        elif self.bottlenecks and not self.suggestions:
            lines += ["", "Most time is lost here:", *(f"  {each}" for each in self.bottlenecks)]
        return "\n".join(lines)
