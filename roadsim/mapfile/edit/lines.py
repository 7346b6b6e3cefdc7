"""Changes to the lines above a grid, which keep their spelling and their comments."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable

from roadsim.mapfile.edit.carrying import Moves
from roadsim.mapfile.edit.subjects import Subjects
from roadsim.mapfile.syntax.layout import SETTING, Layout
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.settings.calming_values import box_round
from roadsim.mapfile.syntax.settings.headings import HEADING, Spot, with_heading
from roadsim.mapfile.syntax.settings.line_reader import BETWEEN_PLACES
from roadsim.mapfile.syntax.settings.places import PLACE, places_in, spelled, with_places
from roadsim.mapfile.syntax.settings.setting_lines import key_of
from roadsim.mapfile.syntax.settings.words import without_comment


def parsed(line: str) -> re.Match[str]:
    found = SETTING.fullmatch(line)
    assert found
    return found


def in_order(lines: dict[int, str]) -> list[str]:
    """Each of these may stand for several."""
    return [text for number in sorted(lines) for text in lines[number].split("\n")]


def with_part(found: re.Match[str], part: str, text: str) -> str:
    return found.string[: found.start(part)] + text + found.string[found.end(part) :]


def with_value(old: re.Match[str], value: str) -> str:
    without_names = re.sub('"[^"]*"', lambda name: "_" * len(name[0]), old["value"])
    comment = old["value"][len(without_comment(without_names)) :]
    return with_part(old, "value", value + comment)


def head_moved(head: str, at: Spot, to: Spot) -> str:
    head = head if to.tile == at.tile else PLACE.sub(spelled(to.tile), head)
    if to.heading == at.heading:
        return head
    return with_heading(HEADING.sub("", head.rstrip()), to.heading)


def without_misfits(
    texts: list[str], problems: list[Problem], former: Subjects, moves: Moves
) -> list[str]:
    """Lights stay, with the usual stages, and a bus with the stops that are left.

    Trips, walks, zones and stops stay where a name that is gone was. A gateway is not given up
    for a road that would be in its way.
    """
    errors = {problem.line for problem in problems if problem.severity == "error"}
    kept = []
    for number, text in enumerate(texts, 1):
        if number not in errors or not (found := SETTING.match(text)):
            kept.append(text)
        elif re.match("lights.", without_comment(found["value"]), re.IGNORECASE):
            kept.append(with_value(found, "lights"))
        elif (key := key_of(found["head"])) == "bus":
            kept += [new for new in [_with_stops_mended(found, former, moves)] if new != text]
        elif key == "gateway" and not any(place["name"] for place in places_in(found)):
            kept.append(text)
        elif key in BETWEEN_PLACES:
            tiles = former.tiles(found["head"])
            ends = box_round(tiles) if key == "zone" else tiles
            head = f"{key} " + " to ".join(map(spelled, ends))
            kept += [with_part(found, "head", head)] * (head != found["head"])
    return kept


def _with_stops_mended(bus: re.Match[str], former: Subjects, moves: Moves) -> str:
    def moved(place: re.Match[str]) -> str:
        to = moves.get(("bus", Spot(former.tiles_of("bus", place)[0])))
        return place[0] if to is None or place["name"] else spelled(to[0].tile) if to else ""

    def pinned(place: re.Match[str]) -> str:
        return spelled(former.tiles_of("bus", place)[0]) if place["name"] else place[0]

    return text if (text := with_places(bus, moved)) != bus.string else with_places(bus, pinned)


def with_replaced(layout: Layout, subjects: Subjects, news: list[re.Match[str]]) -> list[str]:
    """The map's lines."""
    lines = dict(enumerate(layout.lines, 1))
    standing = defaultdict[Hashable, list[tuple[int, re.Match[str]]]](list)
    for number, old in layout.settings:
        standing[subjects.of(old["head"])].append((number, old))
    added: dict[Hashable, str] = {}
    for new in news:
        same = standing.pop(subject := subjects.of(new["head"]), [])
        added.pop(subject, None)
        for number, _ in same:
            del lines[number]
        if new["value"] and same:
            (number, old), standing[subject] = same[0], same[:1]
            if is_elsewhere(subjects, new, old):
                old = parsed(with_part(old, "head", new["head"]))
            lines[number] = with_value(old, new["value"])
        elif new["value"]:
            added[subject] = new[0]
    below = layout.setting_lines[-1] + 1 if layout.setting_lines else layout.row_lines[0]
    lines[below] = "\n".join([*added.values(), lines[below]])
    return in_order(lines)


def is_elsewhere(subjects: Subjects, new: re.Match[str], old: re.Match[str]) -> bool:
    """Of all that is set for a street, only a barrier stands on the very tile."""
    is_barrier = key_of(new["head"]) == "barrier"
    return is_barrier and subjects.tiles(new["head"]) != subjects.tiles(old["head"])
