"""What `roadsim run` reports at its end, as JSON and in words."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from roadsim.mapfile.city_map import CityMap
from roadsim.sim.clock import STEP_S
from roadsim.sim.events import EventKind
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import POLICE_MODEL, Activity

if TYPE_CHECKING:
    from roadsim.runtime.game import Game


def figures_of(game: Game, events: Counter[EventKind]) -> dict[str, Any]:
    world = game.world
    models, whole = world.cars["model"], world.cars["activity"] != Activity.WRECKED
    trips = world.trip_counts._asdict()
    mean_trip_s = trips.pop("mean_trip_s")
    figures: dict[str, Any] = {
        "time_s": round(world.time_s, 3),
        "step_s": STEP_S,
        "cars": int((whole & (models != POLICE_MODEL)).sum()),
        "police": int((whole & (models == POLICE_MODEL)).sum()),
        "wrecks": int((~whole).sum()),
        "crashes": events[EventKind.CRASH],
        "mean_speed_mps": round(world.mean_speed_mps, 4),
        "car_seconds": round(world.car_seconds, 2),
        **{f"trips_{name}": count for name, count in trips.items()},
        "mean_trip_s": mean_trip_s and round(mean_trip_s, 3),
        "state_hash": game.state_hash(),
    }
    if game.shift:
        figures |= game.shift.report()._asdict()
    return figures


def summary(city: CityMap, figures: dict[str, Any]) -> str:
    name, speed = city.name, city.settings.shown_speed(figures["mean_speed_mps"])
    rows = {
        "Vehicles": "{cars:,} civilian, {police:,} police, {wrecks:,} wrecked".format(**figures),
        "Mean speed": f"{speed:.1f} {city.settings.speed_unit}",
        "Crashes": f"{figures['crashes']:,}",
    }
    if figures["trips_due"]:
        names = (outcome.name.lower() for outcome in Outcome)
        counts = {name.replace("_", " "): figures[f"trips_{name}"] for name in names}
        outcomes = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
        rows["Trips"] = f"{figures['trips_due']:,} due: {outcomes}"
    if figures["trips_arrived"]:
        rows["Mean trip"] = f"{figures['mean_trip_s']:,.1f} s"
    if "score" in figures:
        rows["Score"] = f"{figures['score']:,}"
        rows["Calls"] = "{answered} answered of {calls}".format(**figures)
    if figures.get("answered"):
        response = "mean {mean_response_s:.1f} s, 90th percentile {p90_response_s:.1f} s"
        rows["Response"] = response.format(**figures)
    rows["State hash"] = figures["state_hash"]
    lines = [f"  {label:<12}{value}" for label, value in rows.items()]
    return "\n".join([f"{name}, after {figures['time_s']:,.10g} s", *lines])
