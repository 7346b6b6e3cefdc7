"""Counts that cannot all be true: two of one street, or those round a junction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

import numpy as np

from roadsim.experiments.calibration.calibration import GOOD_GEH
from roadsim.experiments.calibration.fitting import geh
from roadsim.experiments.calibration.routes import turns_of
from roadsim.experiments.calibration.sites import Count
from roadsim.experiments.watching.directions import Directions

Note = tuple[int, str]  # a line of the table, and what is wrong with it
Links = dict[int, set[int]]  # between directions


def believed(directions: Directions, counts: list[Count]) -> list[Count]:
    """Where a street's disagree, each is raised to its highest, since a counter errs by missing."""
    highest = {
        count: max(each.per_hour for each in own)
        for own in _by_direction(directions, counts).values()
        if any(_on_one_street(own))
        for count in own
    }
    return [count._replace(per_hour=highest.get(count, count.per_hour)) for count in counts]


def contradictions(directions: Directions, counts: list[Count]) -> list[Note]:
    counted = _by_direction(directions, counts)
    notes = [note for own in counted.values() for note in _on_one_street(own)]
    onward, backward = _links(directions)
    inside = {at for at, each in enumerate(directions.all) if each.is_link or each.is_ring}
    for links, words in ((onward, "go into a junction, but only {} leave it"),
                         (backward, "leave a junction, but only {} go into it")):  # fmt: skip
        beyond = {at: _beyond(at, links, inside - set(counted)) for at in counted}
        notes += _at_junctions(counted, beyond, words)
    return sorted(set(notes))


def _by_direction(directions: Directions, counts: list[Count]) -> dict[int, list[Count]]:
    direction_of = {
        move: at for at, own in enumerate(directions.all) for move in own.moves.tolist()
    }
    counted = defaultdict[int, list[Count]](list)
    for count in counts:
        counted[direction_of[count.move]].append(count)
    return counted


def _on_one_street(counts: list[Count]) -> Iterator[Note]:
    low, high = (pick(counts, key=lambda each: each.per_hour) for pick in (min, max))
    if geh(low.per_hour, high.per_hour) >= GOOD_GEH:
        yield (
            min(low.line, high.line),
            f"the counts on {_lines([low, high])} contradict each other: they are"
            f" {low.per_hour:,.0f} and {high.per_hour:,.0f} an hour on one street, with no junction"
            " between them. The higher is fitted. Check their places and headings.",
        )


def _at_junctions(counted: dict[int, list[Count]], beyond: Links, words: str) -> Iterator[Note]:
    """Where every way on from some streets is counted, those ways carry all that these do."""
    closed = {at: ways for at, ways in beyond.items() if ways and ways <= counted.keys()}
    for own in closed.values():
        together = own.union(*(ways for ways in closed.values() if ways & own))
        for ways in (own, together):
            feeding = [other for other, its in closed.items() if its <= ways]
            more, less = (
                sum(fmean(count.per_hour for count in counted[each]) for each in side)
                for side in (feeding, ways)
            )
            if more > less and geh(more, less) >= GOOD_GEH:
                named = [count for each in (*feeding, *ways) for count in counted[each]]
                yield (
                    min(count.line for count in named),
                    f"the counts on {_lines(named)} contradict each other: {more:,.0f} an hour"
                    f" {words.format(f'{less:,.0f}')}. Check their places and headings.",
                )
                break


def _links(directions: Directions) -> tuple[Links, Links]:
    """By the turns at junctions, other than turning back: onward, and the same reversed."""
    last = {each.street: at for at, each in enumerate(directions.all)}
    first = {each.street: at for at, each in reversed(list(enumerate(directions.all)))}
    onward, backward = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    turns = turns_of(directions.network)
    for before, after in np.column_stack([turns.before, turns.after])[~turns.is_back].tolist():
        onward[last[before]].add(first[after])
        backward[first[after]].add(last[before])
    return onward, backward


def _beyond(start: int, links: Links, inside: set[int]) -> set[int]:
    """The streets on the far side of a junction, which may have links or a ring inside it."""
    reached = list(links[start])
    for at in reached:
        reached += links[at] - set(reached) if at in inside else ()
    return set(reached) - inside


def _lines(counts: Iterable[Count]) -> str:
    *some, last = sorted({count.line for count in counts})
    return f"lines {', '.join(map(str, some))} and {last}"
