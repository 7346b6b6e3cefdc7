"""The files of a scenario, with the settings that tie them together."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple
from xml.etree.ElementTree import Element

from roadsim.city.settings import Settings
from roadsim.compiled.records import Table
from roadsim.experiments.exports.sumo import demand
from roadsim.experiments.exports.sumo.edges import Edges
from roadsim.experiments.exports.sumo.elements import document, element
from roadsim.experiments.exports.sumo.roads import Roads
from roadsim.experiments.watching.directions import Directions
from roadsim.sim.clock import DECISION_S
from roadsim.sim.routing.guidance import THINKING_S
from roadsim.sim.routing.search import TURNING_BACK_S
from roadsim.sim.world import Simulation

NETWORK: Final = "town.net.xml"  # which netconvert makes
BLOCKED_S: Final = 30  # in a junction, after which others drive past, or a gridlock would last


class Scenario(NamedTuple):
    files: dict[str, bytes]  # by name
    counts: dict[str, int]  # of what is in them, by its noun


def scenario_of(world: Simulation, trips: Table, seconds: float) -> Scenario:
    """The world has not run, so that its streets are empty. Buses set off for `seconds`."""
    settings, edges = world.city.settings, Edges(Directions(world.city, world.network))
    roads = Roads(edges)
    routed = list(demand.trips_of(edges, world, trips))
    buses = list(demand.bus_lines(edges, world, seconds))
    additions = *demand.vehicle_types(settings), *demand.bus_stops(edges, world)
    contents = {
        "town.nod.xml": ("nodes", roads.nodes()),
        "town.edg.xml": ("edges", roads.edges()),
        "town.con.xml": ("connections", roads.connections()),
        "town.tll.xml": ("tlLogics", roads.lights()),
        "town.add.xml": ("additional", additions),
        "town.rou.xml": ("routes", routed),
        "town.bus.xml": ("routes", buses),
        "town.netccfg": ("configuration", _options(_for_netconvert(settings))),
        "town.sumocfg": ("configuration", _options(_for_sumo(world.seed))),
    }
    return Scenario(
        {name: document(*content, settings.credit) for name, content in contents.items()},
        {
            "edge": len(edges.all),
            "signal": len(world.network.plans),
            "bus line": len(buses),
            "trip": len(routed),
        },
    )


def _for_netconvert(settings: Settings) -> dict[str, object]:
    placing = "proj.utm" if settings.origin else "offset.disable-normalization"
    return {
        "node-files": "town.nod.xml",
        "edge-files": "town.edg.xml",
        "connection-files": "town.con.xml",
        "tllogic-files": "town.tll.xml",
        "output-file": NETWORK,
        "output.street-names": "true",
        placing: "true",
        "lefthand": str(settings.keep_left).lower(),
        "no-turnarounds": "true",  # but those that are listed
        "roundabouts.guess": "false",
        "junctions.limit-turn-speed": settings.cornering_mps2,
    }


def _for_sumo(seed: int) -> dict[str, object]:
    """With no end, it runs until all have arrived."""
    return {
        "net-file": NETWORK,
        "route-files": "town.rou.xml,town.bus.xml",
        "additional-files": "town.add.xml",
        "step-length": DECISION_S,
        "seed": seed % 2**31,
        "device.rerouting.period": THINKING_S,
        "weights.turnaround-penalty": TURNING_BACK_S,
        "ignore-junction-blocker": BLOCKED_S,
        "aggregate-warnings": 5,
        "duration-log.statistics": "true",
        "no-step-log": "true",
    }


def _options(values: dict[str, object]) -> Iterator[Element]:
    return (element(name, value=value) for name, value in values.items())
