"""The turns of lanes that lie side by side, from left to right. Each lane's are a set of bits."""

from __future__ import annotations

from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Final

from roadsim.city.grid import LEFT_TO_RIGHT
from roadsim.city.lanes.strips import turns_of
from roadsim.city.lanes.tapers import Lanes

_TURNS: Final = [turns_of(turn) for turn in LEFT_TO_RIGHT]
_LEFT, _STRAIGHT, _RIGHT = _TURNS
_LOADS: Final = {_LEFT: 1.0, _STRAIGHT: 3.0, _RIGHT: 1.0}  # on a usual approach


def turns_in(lanes: Lanes) -> int:
    return reduce(or_, (lane.turns for lane in lanes), 0)


def with_turns(marks: list[int], allowed: int) -> list[int]:
    """So that they have just these between them. One that none has goes to the nearest lane."""
    if not (marks and allowed):
        return [0] * len(marks)
    leftmost, *_, rightmost = _listed(allowed) * 2
    lanes = [
        own & allowed or _STRAIGHT & allowed or (leftmost if 2 * nth < len(marks) else rightmost)
        for nth, own in enumerate(marks)
    ]
    first_right = next((nth for nth, own in enumerate(lanes) if own & _RIGHT), -1)
    for turn, nth in ((_STRAIGHT, first_right), (_LEFT, 0), (_RIGHT, -1)):
        lanes[nth] |= turn & allowed & ~reduce(or_, lanes)
    for left, right in pairwise(map(_listed, lanes)):
        if _TURNS.index(left[-1]) > _TURNS.index(right[0]):  # their ways would cross
            return with_turns([0] * len(marks), allowed)
    return lanes


def merged(lanes: list[int], count: int, side: int) -> list[int]:
    """The neighbors with the least traffic become one, and of equals those nearer the curb."""
    while len(lanes) > count:
        shares = {
            turn: _LOADS[turn] / (sum(own & turn > 0 for own in lanes) or 1) for turn in _LOADS
        }
        loads = [sum(shares[turn] for turn in _listed(own)) for own in lanes]
        at = min(range(len(lanes) - 1)[::-side], key=lambda nth: loads[nth] + loads[nth + 1])
        lanes = [*lanes[:at], lanes[at] | lanes[at + 1], *lanes[at + 2 :]]
    return lanes


def _listed(turns: int) -> list[int]:
    return [turn for turn in _TURNS if turns & turn]
