"""From an order to the city that it makes, and back."""

from __future__ import annotations

from itertools import groupby

from roadsim.base.text import with_plain_spaces
from roadsim.mapfile.checks.name_review import name_warnings
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.differences import differences
from roadsim.mapfile.edit.edits import with_closure, with_setting, with_typed
from roadsim.mapfile.syntax.layout import lay_out
from roadsim.sim.orders import MapEdit, Put, SetClosed, SetSetting, Together


def edited(city: CityMap, edit: MapEdit) -> CityMap:
    match edit:
        case Put(tile, characters):
            return with_typed(city, (tile, characters))
        case SetSetting(line):
            return with_setting(city, line)
        case SetClosed(tile, is_closed):
            return with_closure(city, tile, is_closed)
    # Half of a diagonal or a roundabout is no sound map, so neighboring puts are typed as one.
    # So are neighboring settings, since one line may need another.
    for _, group in groupby(edit.edits, type):
        parts = list(group)
        if runs := [(part.tile, part.characters) for part in parts if isinstance(part, Put)]:
            city = with_typed(city, *runs)
        elif lines := [part.line for part in parts if isinstance(part, SetSetting)]:
            city = with_setting(city, *lines)
        else:
            for part in parts:
                city = edited(city, part)
    return city


def edit_warnings(edit: MapEdit) -> list[str]:
    """For one that has been made."""
    parts = edit.edits if isinstance(edit, Together) else [edit]
    lines = (with_plain_spaces(part.line) for part in parts if isinstance(part, SetSetting))
    return [warning.message for line in lines for warning in name_warnings(lay_out(line, None))]


def order_between(old: CityMap, new: CityMap) -> MapEdit | None:
    """None if they differ only in their comments and markers."""
    runs, deleted, added = differences(old, new)
    edits: list[Put | SetSetting] = [
        *(Put(*run) for run in runs),
        *map(SetSetting, deleted + added),
    ]
    return Together(tuple(edits)) if len(edits) > 1 else next(iter(edits), None)
