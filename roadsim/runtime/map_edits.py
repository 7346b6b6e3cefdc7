"""From an order to the city that it makes, and back."""

from __future__ import annotations

from itertools import groupby

from roadsim.mapfile.city import City
from roadsim.mapfile.differences import differences
from roadsim.mapfile.edits import with_closure, with_setting, with_typed
from roadsim.sim.orders import MapEdit, Put, SetClosed, SetSetting, Together


def edited(city: City, edit: MapEdit) -> City:
    match edit:
        case Put(tile, characters):
            return with_typed(city, (tile, characters))
        case SetSetting(line):
            return with_setting(city, line)
        case SetClosed(tile, is_closed):
            return with_closure(city, tile, is_closed)
    # Half of a diagonal or a roundabout is no sound map, so neighboring puts are typed as one.
    for _, group in groupby(edit.edits, type):
        parts = list(group)
        if runs := [(part.tile, part.characters) for part in parts if isinstance(part, Put)]:
            city = with_typed(city, *runs)
        else:
            for part in parts:
                city = edited(city, part)
    return city


def order_between(old: City, new: City) -> MapEdit | None:
    """None if they differ only in their comments and markers."""
    deleted, runs, added = differences(old, new)
    edits: list[Put | SetSetting] = [*map(SetSetting, deleted), *(Put(*run) for run in runs)]
    edits += map(SetSetting, added)
    return Together(tuple(edits)) if len(edits) > 1 else next(iter(edits), None)
