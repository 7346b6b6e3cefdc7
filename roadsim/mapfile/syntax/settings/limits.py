"""How many lines of a kind a map may hold, and how much traffic they may ask for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, Final

from roadsim.city.settings import MAX_GATEWAYS, MAX_TRIPS
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import MapError
from roadsim.mapfile.syntax.settings.bus_value import MAX_BUS_LINES
from roadsim.mapfile.syntax.settings.setting_lines import PlacedLine

# Each line of these kinds costs a look at the whole map.
_MOST_LINES: Final = {"bus": MAX_BUS_LINES, "zone": 1000, "gateway": MAX_GATEWAYS}


def require_within_limits(layout: Layout, read: Iterable[tuple[PlacedLine, Any]]) -> None:
    """Each line comes with its setting, or with None while it is only counted."""
    rates, counts = defaultdict[str, float](float), Counter[str]()
    for line, setting in read:
        counts[line.key] += 1
        rates[line.key] += getattr(setting, "per_hour", 0)
        if rates[line.key] > MAX_TRIPS:
            what = "gateways" if line.key == "gateway" else line.key
            excess = f"{what} add up to over {MAX_TRIPS:,} an hour. Lower a rate."
        elif line.key in _MOST_LINES and counts[line.key] > _MOST_LINES[line.key]:
            excess = f"there are over {_MOST_LINES[line.key]:,} {line.key} lines. Delete some."
        else:
            continue
        column = line.found.start("value") + 1
        raise MapError([layout.error(f"with this line, {excess}", line.number, column)])
