"""The parts of a road network that its rules or its flyovers cut off from the rest."""

from __future__ import annotations

import numpy as np

from roadsim.city.cells import steps_on
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.joining import merge, road_networks
from roadsim.city.reach import districts_from
from roadsim.city.streets import Flags

# By whether an open street leads from the rest into the part, and whether one leads out of it.
_MESSAGES = (
    "no car can enter or leave these roads, since roads do not meet at a flyover."
    " Join them to the others, or type + over an x.",
    "cars can drive in here, but there is no way out. Turn an arrow round, or add a street that"
    " leads back.",
    "cars can drive out of here, but there is no way in. Turn an arrow round, or add a street that"
    " leads here.",
    "cars that drive in here have no way out, and the street that leads out has no way in."
    " Turn an arrow round, or add a street.",
)
_NO_ROUND_TRIP = (
    "these one-way streets leave no way out and no way back. Turn an arrow round, or add a street"
    " that closes the loop."
)
# Each of these is told which ways are missing.
_BY_CLOSURE = (
    "with this street closed, the roads beyond it have no way {}. Open it, close them too, or"
    " add another street."
)
_BY_BARRIER = "the roads beyond this barrier have no way {} for cars. Move it, or add a street."
_BY_BUS_LANE = (
    "with this street kept for buses, the roads beyond it have no way {} for cars. Give it a lane"
    ' for "any", or add another street.'
)
_BY_BAN = "banned turns leave these roads no legal way {}. Give a lane that turn, or add a street."


def cut_off_places(city: City) -> list[Tile]:
    """A tile of each island that has no gateway, and of each part that is cut off."""
    networks, roads = road_networks(city.arms), np.flatnonzero(city.arms)
    if not len(roads):
        return []
    numbers, firsts, sizes = np.unique(networks.flat[roads], return_index=True, return_counts=True)
    main = numbers[sizes.argmax()]
    cells = roads[firsts[~np.isin(numbers, [main, *networks.flat[city.gateway_cells]])]].tolist()
    cells += [] if city.is_plain else cut_off_parts(city, networks == main)
    return [(cell % city.width, cell // city.width) for cell in cells]


def cut_off_parts(city: City, network: Flags) -> dict[int, str]:
    """What to say of each part of this network that has no way to or from its largest part.

    The key is the cell where they meet.
    """
    streets, reach = city.streets, city.reach
    corners, start = np.unique(streets.start, return_inverse=True)
    end, inside = start[streets.reverse], network.ravel()[streets.start]
    sizes = np.bincount(reach.district, streets.moves * (reach.has_way_back & inside))
    main = int(sizes.argmax())
    # One direction is enough, since a driveway serves both.
    is_served = reach.has_way_back & (reach.district == main) & (sizes.max() > 0)
    is_served |= is_served[streets.reverse]
    leaves_main = np.isin(start, start[is_served])
    reaches_main = leaves_main[streets.reverse]

    # Runs outside the largest district make up one part where they meet outside it.
    runs = np.flatnonzero(inside & ~is_served)
    enters, leaves = leaves_main[runs], reaches_main[runs]  # the part
    is_apart = ~enters & ~leaves
    root = merge(len(corners), start[runs[is_apart]], end[runs[is_apart]])
    part = root[np.where(enters, end[runs], start[runs])]
    part = np.where(enters & leaves, len(corners) + streets.street[runs], part)
    is_open = city.is_open[runs]
    # A part with a gateway is meant to lead only in or out. Its flows are checked by themselves.
    at_gateway = np.isin(streets.start[runs], city.gateway_cells)

    def first_run(chosen: Flags) -> dict[int, int]:
        parts, firsts = np.unique(part[chosen], return_index=True)
        return dict(zip(parts.tolist(), runs[chosen][firsts].tolist(), strict=True))

    is_entered = np.isin(reach.district[runs], list(districts_from(reach.onward, main)))
    is_left = np.isin(reach.end_district[runs], list(districts_from(_backward(reach.onward), main)))
    ways_in = first_run(enters & is_open & is_entered)
    ways_out = first_run(leaves & is_open & is_left)
    banning = [y * city.width + x for (x, y), _ in city.sections.allowed_turns]
    at_ban = np.isin(streets.end[runs], banning)
    causes = {
        _BY_CLOSURE: first_run(enters & city.is_closed[runs]),
        _BY_BARRIER: first_run(enters & city.is_gated[runs]),
        _BY_BUS_LANE: first_run((enters | leaves) & city.is_for_buses[runs]),
        _BY_BAN: first_run(is_open & (enters & ~is_entered | at_ban & ~is_left)),
    }
    steps, found = steps_on(city.width), {}
    for each, run in first_run(is_open & ~np.isin(part, part[at_gateway])).items():
        kind = (each in ways_in) + 2 * (each in ways_out)
        message = _MESSAGES[kind] if leaves_main.any() else _NO_ROUND_TRIP
        if cause := next((cause for cause, parts in causes.items() if each in parts), None):
            run = causes[cause][each]
            message = cause.format(("in or out", "out", "in", "through")[kind])
        elif kind:
            run = ways_in[each] if each in ways_in else ways_out[each] ^ 1
        found[int(streets.start[run] + steps[streets.way[run]])] = message
    return found


def _backward(onward: dict[int, list[int]]) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for here, theres in onward.items():
        for there in theres:
            found.setdefault(there, []).append(here)
    return found
