"""The turns that each lane is marked for, and what they come to on each tile of its junction.

Each function raises ValueError with words that follow a place.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from roadsim.city.grid import LEFT_TO_RIGHT, Tile, Turn
from roadsim.city.lanes.strips import turn_words, turns_of
from roadsim.city.settings import LaneUse, Use


class Fork(NamedTuple):
    """One of the tiles of a junction that lie in line with an approach."""

    tile: Tile
    turns: int  # that lead on from it, with no turn back
    feeders: int  # the turns by which that approach would reach the side roads that lead into it


def spelled_out(lanes: tuple[LaneUse, ...]) -> tuple[LaneUse, ...]:
    """From left to right. Beside marked lanes, "any" is each turn that crosses none of theirs."""
    if not any(lane.turns for lane in lanes):
        return lanes
    own = [lane.turns for lane in lanes if lane.use == Use.TRAFFIC]
    spans = [_span(turns) if turns else (1, 1) for turns in own]
    for nth, turns in enumerate(own):
        leftmost = spans[nth - 1][1] if nth else 0
        rightmost = spans[nth + 1][0] if nth + 1 < len(own) else 2
        own[nth] = turns or turns_of(*LEFT_TO_RIGHT[min(leftmost, rightmost) : rightmost + 1])
    for left, right in pairwise(own):
        if _span(left)[1] > _span(right)[0]:
            raise ValueError(
                f'has "{turn_words(left)}" to the left of "{turn_words(right)}", so their ways'
                " would cross. List the lanes from left to right, as the driver sees them."
            )
    marks = iter(own)
    return tuple(LaneUse(next(marks)) if lane.use == Use.TRAFFIC else lane for lane in lanes)


def _span(turns: int) -> tuple[int, int]:
    places = [nth for nth, turn in enumerate(LEFT_TO_RIGHT) if turns >> turn & 1]
    return places[0], places[-1]


def turns_offered(forks: list[Fork]) -> int:
    """Through all the tiles."""
    straight, found = turns_of(Turn.STRAIGHT), 0
    for fork in forks:
        found = found & ~straight | fork.turns
    return found


def fitted(lanes: tuple[LaneUse, ...], forks: list[Fork]) -> tuple[LaneUse, ...]:
    """Without the turns that their junction lacks."""
    offered = turns_offered(forks)
    for lane in lanes:
        if lane.turns and not lane.turns & offered:
            ways = f"only {turn_words(offered, 'and')}" if offered else "no way on"
            raise ValueError(
                f'has a lane for "{turn_words(lane.turns)}", but its junction has {ways}. Give'
                " each lane a turn that is there."
            )
    return tuple(lane._replace(turns=lane.turns & offered) for lane in lanes)


def at_each_fork(lanes: tuple[LaneUse, ...], forks: list[Fork]) -> list[tuple[LaneUse, ...]]:
    """A turn that is made on a later tile goes straight over the earlier ones.

    A lane whose cars have all turned off goes on as the nearest one does that still has any.
    """
    straight, feeders, found = turns_of(Turn.STRAIGHT), 0, []
    for nth, fork in enumerate(forks):
        later = turns_offered(forks[nth + 1 :]) if forks[nth + 1 :] else straight
        own = [
            (lane.turns & ~straight | straight * bool(lane.turns & later)) & fork.turns
            for lane in lanes
        ]
        if any(lane.turns for lane in lanes) and not any(own):
            break
        banned = fork.turns & ~turns_of(*(t for t in Turn for turns in own if turns >> t & 1))
        # Those from the side share the way here. For them only a turn back may be lost.
        if any(own) and any(feeders >> t & 1 and banned & ~turns_of(t) for t in Turn):
            raise ValueError(
                f"cannot ban {turn_words(banned, 'and')}, since its junction has several tiles,"
                " and cars from the side share that way. Give a lane that turn."
            )
        marked = [(place, turns) for place, turns in enumerate(own) if turns]
        for place, lane in enumerate(lanes):
            if lane.turns and not own[place]:
                own[place] = min(marked, key=lambda each: abs(each[0] - place))[1]
        found.append(
            tuple(LaneUse(turns, lane.use) for turns, lane in zip(own, lanes, strict=True))
        )
        feeders |= fork.feeders
    return found
