"""A set of lights as SUMO's program, in which each phase has a letter for each link."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from roadsim.city.grid import Turn
from roadsim.city.stages import AMBER_S, movements
from roadsim.compiled.records import new_rows
from roadsim.experiments.exports.sumo.elements import element
from roadsim.experiments.exports.sumo.links import Link
from roadsim.network.network import Network, SignalPlan, Stage, is_for_cars
from roadsim.sim.junctions.signals import (
    LONGEST_GREEN_S,
    SHORTEST_GREEN_S,
    overlap,
    stage_of,
)
from roadsim.sim.state.traffic import Signal


def program_of(network: Network, signal: int, name: str, links: list[Link]) -> Element:
    plan = network.plans[signal]
    kind = "static" if plan.cycle_s else "actuated"
    phases = _phases(network, plan, links)
    return element("tlLogic", *phases, id=name, type=kind, programID=0, offset=plan.offset_s)


def _phases(network: Network, plan: SignalPlan, links: list[Link]) -> Iterator[Element]:
    """Nobody walks in SUMO, so lights that respond to queues skip a stage for people."""
    stages = [n for n in range(plan.stages) if plan.cycle_s or stage_of(network, plan, n).movements]
    signal = new_rows(Signal, 1)[0]
    for signal.stage, coming in zip(stages, [*stages[1:], stages[0]], strict=True):
        stage, stays = stage_of(network, plan, signal.stage), overlap(network, signal, plan, coming)
        green = _state(network, stage, links)
        if plan.cycle_s:
            yield element("phase", duration=stage.green_s, state=green)
        else:
            limits = {"minDur": SHORTEST_GREEN_S, "maxDur": LONGEST_GREEN_S}
            yield element("phase", duration=LONGEST_GREEN_S, state=green, **limits)
        amber = (
            letter if letter == "r" or stays & _movement_of(link) else "y"
            for letter, link in zip(green, links, strict=True)
        )
        yield element("phase", duration=AMBER_S, state="".join(amber))


def _state(network: Network, stage: Stage, links: list[Link]) -> str:
    """G is for a link that goes first, and g for one that gives way."""
    letters, taken = "", set()
    for link in links:
        lane = link.target.id, link.to_lane
        if not stage.movements & _movement_of(link):
            letters += "r"
        elif lane in taken or _gives_way(network, stage, link):
            letters += "g"
        else:
            letters += "G"
            taken.add(lane)
    return letters


def _gives_way(network: Network, stage: Stage, link: Link) -> bool:
    """To oncoming traffic, or to a bus lane that it turns across."""
    curb_turn = Turn.RIGHT if network.extent[0].side > 0 else Turn.LEFT
    if link.turn == curb_turn:
        inside = link.source.lanes[: link.from_lane]
        return not all(is_for_cars(network.lanes[row]) for row in inside)
    return link.turn == Turn.BACK or not (
        link.turn == Turn.STRAIGHT or stage.arrows & _movement_of(link)
    )


def _movement_of(link: Link) -> int:
    return movements(link.heading, turn=link.turn)
