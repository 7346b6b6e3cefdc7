"""What OpenStreetMap's tags say about the lanes of a road."""

from __future__ import annotations

import re
from typing import Final

from roadsim.city.grid import Turn
from roadsim.city.lanes.strips import turns_of
from roadsim.city.settings import LaneUse, Use
from roadsim.mapfile.osm.data.roads import BUSES, CARS, Tags, may_pass, sense_of, values_of

BUS_LANE: Final = LaneUse(use=Use.BUS)
_MOST_LANES: Final = 12
_TURNS: Final = {
    **dict.fromkeys(["left", "slight_left", "sharp_left"], Turn.LEFT),
    **dict.fromkeys(["right", "slight_right", "sharp_right"], Turn.RIGHT),
}


def lanes_of(tags: Tags, is_forward: bool, keep_left: bool) -> tuple[LaneUse, ...]:
    """Of one direction, from left to right as the driver sees them. None if no tag tells."""
    way = _Direction(tags, is_forward, keep_left)
    marks = way.by_lane("turn")
    rights = {key: way.by_lane(key) for key in (*CARS, *BUSES, "bicycle")}
    listed = max(map(len, [marks, *rights.values()]))
    is_marked = any(mark not in ("", "none") and "merge" not in mark for mark in marks)
    lanes = []
    for nth in range(listed or way.count("lanes")):
        own = {key: values[nth] for key, values in rights.items() if len(values) == listed > 0}
        is_for_cars = may_pass(own, CARS) is not False
        if "designated" in (own.get("bus"), own.get("psv")) or (
            not is_for_cars and may_pass(own, BUSES)
        ):
            lanes.append(BUS_LANE)
        elif is_for_cars and own.get("bicycle") != "designated":
            words = values_of(marks[nth]) if is_marked and len(marks) == listed else []
            lanes.append(LaneUse(turns_of(*(_TURNS.get(word, Turn.STRAIGHT) for word in words))))
    if BUS_LANE not in lanes and (side := way.bus_side()):
        # It is among those that are counted, but one that is not leaves cars their lane.
        others = lanes or [LaneUse()] * (1 + way.is_one_way)
        others = others[::side][:-1][::side] or others
        lanes = [*others, BUS_LANE] if side > 0 else [BUS_LANE, *others]
    return tuple(lanes)


class _Direction:
    def __init__(self, tags: Tags, is_forward: bool, keep_left: bool) -> None:
        self._tags, self._sense = tags, 1 if is_forward else -1
        self._suffix, self._other = (":forward", ":backward")[:: self._sense]
        self._curb = -1 if keep_left else 1
        self.is_one_way = sense_of(tags) == self._sense

    def by_lane(self, key: str) -> list[str]:
        whole = self._tags.get(f"{key}:lanes") if self.is_one_way else None
        text = self._tags.get(f"{key}:lanes{self._suffix}", whole)
        return [each.strip() for each in text.split("|")[:_MOST_LANES]] if text else []

    def count(self, key: str) -> int:
        """Its share of a number that may be for the whole road."""
        if key + self._suffix in self._tags:
            return self._number(key + self._suffix)
        rest = (
            self._number(key) - self._number(key + self._other) - self._number(f"{key}:both_ways")
        )
        is_shared = not (self.is_one_way or key + self._other in self._tags)
        return max(rest // (1 + is_shared), 0)

    def bus_side(self) -> int:
        """1 for a bus lane on the driver's right, -1 for one on the left, and 0 for none."""
        tags, curb = self._tags, self._curb
        has_contraflow = self.is_one_way and "no" in (
            tags.get("oneway:bus"),
            tags.get("oneway:psv"),
        )
        # Beside a one-way street, the far side is that of the oncoming buses if there are any.
        for side in (curb, -curb)[: 1 + (self.is_one_way and not has_contraflow)]:
            key = f"busway:{'right' if side * self._sense > 0 else 'left'}"
            if tags.get(key) == "lane" and tags.get(f"{key}:oneway") != str(-self._sense):
                return side
        is_told = "lane" in (tags.get("busway"), tags.get("busway:both"))
        count = max(self.count("lanes:bus"), self.count("lanes:psv"))
        return curb if is_told or count > has_contraflow else 0

    def _number(self, key: str) -> int:
        found = re.match("[0-9]{1,2}", self._tags.get(key, ""))
        return min(int(found[0]), _MOST_LANES) if found else 0
