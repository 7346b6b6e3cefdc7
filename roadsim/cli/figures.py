"""What `roadsim run` reports at its end, as JSON and in words."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from roadsim.mapfile.city_map import CityMap
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import EventKind
from roadsim.sim.trips import Outcome, TripCounts
from roadsim.sim.vehicles import BUS_MODEL, POLICE_MODEL, Activity

if TYPE_CHECKING:
    from roadsim.runtime.game import Game


def figures_of(game: Game, events: Counter[EventKind], bus_share: float | None) -> dict[str, Any]:
    world = game.world
    models, whole = world.cars["model"], world.cars["activity"] != Activity.WRECKED
    figures: dict[str, Any] = {
        "time_s": round(world.time_s, 3),
        "step_s": STEP_S,
        "cars": int((whole & (models != POLICE_MODEL) & (models != BUS_MODEL)).sum()),
        "buses": int((whole & (models == BUS_MODEL)).sum()),
        "police": int((whole & (models == POLICE_MODEL)).sum()),
        "wrecks": int((~whole).sum()),
        "people": len(world.people),
        "crashes": events[EventKind.CRASH],
        "mean_speed_mps": round(world.mean_speed_mps, 4),
        "car_seconds": round(world.car_seconds, 2),
        **_counts("trip", world.trip_counts),
        **_counts("walk", world.walk_counts),
        "bus_share": bus_share and round(bus_share, 4),
        "state_hash": game.state_hash(),
    }
    del figures["walks_wrecked"]  # none ever is
    if game.shift:
        figures |= game.shift.report()._asdict()
    if town := game.growth and game.growth.town:
        figures |= {"day": town.day, "on_time": town.on_time, "given_up": len(town.given_up)}
    return figures


def _counts(journey: str, counts: TripCounts) -> dict[str, Any]:
    named = counts._asdict()
    mean_s = named.pop("mean_trip_s")
    figures = {f"{journey}s_{name}": count for name, count in named.items()}
    return figures | {f"mean_{journey}_s": mean_s and round(mean_s, 3)}


def summary(city: CityMap, figures: dict[str, Any]) -> str:
    name, speed = city.name, city.settings.shown_speed(figures["mean_speed_mps"])
    buses = f"{figures['buses']:,} bus{'es' * (figures['buses'] > 1)}, " * bool(figures["buses"])
    vehicles = "{cars:,} civilian, {0}{police:,} police, {wrecks:,} wrecked"
    rows = {
        "Vehicles": vehicles.format(buses, **figures),
        "Mean speed": f"{speed:.1f} {city.settings.speed_unit}",
        "Crashes": f"{figures['crashes']:,}",
    }
    for journey in ("trip", "walk"):
        if due := figures[f"{journey}s_due"]:
            names = (outcome.name.lower() for outcome in Outcome)
            counts = {name.replace("_", " "): figures.get(f"{journey}s_{name}") for name in names}
            outcomes = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
            rows[f"{journey}s".capitalize()] = f"{due:,} due: {outcomes}"
        if figures[f"{journey}s_arrived"]:
            rows[f"Mean {journey}"] = f"{figures[f'mean_{journey}_s']:,.1f} s"
    if figures["bus_share"] is not None and (city.settings.buses or figures["bus_share"]):
        rows["By bus"] = f"{figures['bus_share']:.0%} of the walks that arrived"
    if "day" in figures:
        town = "day {day}: {on_time:,} on time, {given_up} places given up"
        rows["Town"] = town.format(**figures)
    if "score" in figures:
        rows["Score"] = f"{figures['score']:,}"
        rows["Calls"] = "{answered} answered of {calls}".format(**figures)
    if figures.get("answered"):
        response = "mean {mean_response_s:.1f} s, 90th percentile {p90_response_s:.1f} s"
        rows["Response"] = response.format(**figures)
    rows["State hash"] = figures["state_hash"]
    lines = [f"  {label:<12}{value}" for label, value in rows.items()]
    return "\n".join([f"{name}, after {figures['time_s']:,.10g} s", *lines])
