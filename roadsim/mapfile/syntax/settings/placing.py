"""Ties each setting that is about a place to that place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, TypeVar

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.rules.flyovers import flyover_tiles
from roadsim.city.settings import TileSetting
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import MAX_LISTED, Problem
from roadsim.mapfile.syntax.settings.limits import require_within_limits
from roadsim.mapfile.syntax.settings.line_reader import LineReader, Read, about_repeat, rank
from roadsim.mapfile.syntax.settings.places import Places, spelled
from roadsim.mapfile.syntax.settings.setting_lines import PLACED_FIELDS, PlacedLine

C = TypeVar("C", bound=City)


def with_placed(
    grid: C, lines: list[PlacedLine], places: Places, layout: Layout
) -> tuple[C, list[Problem]]:
    """The city with those of the settings that fit it, and what is wrong with the others."""
    if not lines:
        return grid, []
    read, errors = LineReader(grid, places, layout).read_all(lines)
    require_within_limits(layout, read)
    # Whether lanes fit depends on the other lines, so all are tried together.
    turned = _turned_flyovers(grid, read)
    kept = [(line, setting) for line, setting in read if setting not in turned]
    tried = _with(grid, kept)
    counting, overruled, misfits = _judged(tried, kept, layout)
    errors += misfits
    if len(counting) == len(read):
        return tried, errors
    city = _with(grid, counting, tuple(sorted([*overruled, *turned], key=repr)))
    if "alignment" in vars(tried):  # which takes long, and is the same
        vars(city)["alignment"] = tried.alignment
    return city, errors


def marked_flyovers(lines: list[PlacedLine], places: Places) -> list[Tile]:
    """A marker whose line says which road is on top stands for an x."""
    own = (place for line in lines if line.field == "flyovers" for place in line.places)
    letters = {(place["letter"] or "").lower() for place in own}
    return [tile for letter, tile in places.markers if letter in letters]


def _with(grid: C, read: Read, overruled: tuple[TileSetting, ...] = ()) -> C:
    fields: dict[str, Any] = {
        field: tuple(setting for line, setting in read if line.field == field)
        for field in PLACED_FIELDS
    }
    # Whatever the order of their lines, so that an edit and its recording give the same world.
    for field in ("crossings", "gateways"):
        fields[field] = tuple(sorted(fields[field], key=lambda each: each.tile))
    fields["buses"] = tuple(sorted(fields["buses"], key=lambda each: each.code))
    return replace(grid, settings=replace(grid.settings, overruled=overruled, **fields))


def _turned_flyovers(grid: City, read: Read) -> set[TileSetting]:
    """The settings that a name overrules. Two that disagree cannot even be tried together."""
    own = [setting for line, setting in read if line.field == "flyovers"]
    named = {tile for each in own if each.named for tile in flyover_tiles(grid.forms, each.tile)}
    return {each for each in own if not each.named and each.tile in named}


def _judged(
    city: City, read: Read, layout: Layout
) -> tuple[Read, list[TileSetting], list[Problem]]:
    """Those that count, those that are overruled, and the errors.

    A line that uses a name is wrong only if it fits nowhere.
    """
    counting: dict[Hashable, tuple[PlacedLine, Any]] = {}
    overruled, faults = [], defaultdict[PlacedLine, list[str]](list)
    fitting, repeats, misfitting = set[PlacedLine](), dict[PlacedLine, str](), 0
    for nth, (line, setting) in enumerate(read):
        if len(repeats) + misfitting > MAX_LISTED:
            break
        try:
            subject = line.kind.subject(city, setting)
        except ValueError as fault:
            where = f", at {spelled(setting.tile)}," if rank(setting) else ""
            faults[line].append(f"{where} {fault}")
            misfitting += not line.uses_name
            continue
        fitting.add(line)
        # Those for a street add up, since each may give another of its name, limit and closure.
        tier = rank(setting) if line.key == "street" else ()
        subject = nth if subject is None else (line.key, subject, tier)
        if former := counting.pop(subject, None):
            if rank(former[1]) == rank(setting):
                repeats[line] = f" {about_repeat(line, former[0].number)}"
                counting[subject] = former
                continue
            overruled.append(former[1])
        counting[subject] = line, setting
    wrong = {line: own[0] for line, own in faults.items() if line not in fitting} | repeats
    errors = [
        layout.error(line.after_key[1] + fault, line.number, line.after_key[0] + 1)
        for line, fault in wrong.items()
    ]
    return list(counting.values()), overruled, errors
