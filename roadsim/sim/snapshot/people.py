"""The walks of a world, and the people on them. Only a world that has any stores these arrays.

As with cars, there is a lasting part, from which people find their ways anew on any map, and a
working part with which they go on exactly as they would have.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile
from roadsim.city.settings import MAX_TRIPS
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import NOBODY, Table
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import Flows, dice_of_seed
from roadsim.sim.demand.walking import Walking
from roadsim.sim.people import riding
from roadsim.sim.people.planning import cast_person, footing_now, guessed_s, set_out
from roadsim.sim.people.sight import is_on_foot, list_person
from roadsim.sim.people.striding import SETTLED
from roadsim.sim.snapshot.arrays import Limits, Snapshot, require, require_within, take
from roadsim.sim.state.crowd import LONG_AGO_S, PERSON, TURNS, Crowd, Part
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.trips import HAS_ENDED, Outcome
from roadsim.sim.walks import Holdup

_LASTING: Final = (
    *("x", "y", "east_mps", "south_mps", "cos", "sin", "part", "walked_m", "waited_s"),
    *("ridden_m", "since_s", "ticket", "bus_id"),
)
_DERIVED: Final = ("cell", "next_in_cell", "bus_guess")
MOST_PEOPLE: Final = 4_000_000
OFF_THE_MAP_M: Final = 100.0
AT_STOP_S: Final = 12.0  # on foot


def _columns(crowd: Crowd, is_lasting: bool) -> Iterator[tuple[str, str, Table]]:
    """The name in a snapshot, the field's own name and the live column."""
    for table in PERSON:
        for field in getattr(crowd, table).dtype.names:
            if is_lasting == (table == "walks" or field in _LASTING) and field not in _DERIVED:
                prefix = "walk" if table == "walks" else "person" if is_lasting else "work.person"
                yield f"{prefix}.{field}", field, getattr(crowd, table)[field]


def pack_people(fleet: Fleet, walking: Walking) -> Snapshot:
    register, per_hour = walking.ledger, walking.flows.per_hour
    if not walking and per_hour is None:
        return {}
    return {
        "walks.counts": np.array([register.next_id, *register.counts * HAS_ENDED], np.int64),
        "walks.measures": np.array([-1.0 if per_hour is None else per_hour, register.arrived_s]),
        **{name: column for name, _, column in _columns(fleet.traffic.crowd, True)},
    }


def pack_people_work(fleet: Fleet, walking: Walking) -> Snapshot:
    crowd = fleet.traffic.crowd
    if not walking:
        return {}
    opened = np.flatnonzero(crowd.uses["opens_s"] > LONG_AGO_S)
    return {
        "work.people.layout": _layout(fleet),
        "work.crosswalks": opened.astype(np.int32),
        "work.crosswalks.opens_s": crowd.uses["opens_s"][opened],
        **{name: column.reshape(-1) for name, _, column in _columns(crowd, False)},
    }


def _layout(fleet: Fleet) -> Table:
    """Changes whenever a stored number could come to mean something else."""
    crowd, stops = fleet.traffic.crowd, fleet.traffic.stops
    fields = [
        (name, column.dtype.str, column.shape[1:]) for name, _, column in _columns(crowd, False)
    ]
    places = [stops[name].round(1).tolist() for name in ("x", "y", "line")]
    layout = hashlib.sha256(repr((fields, list(Part.__members__), places)).encode())
    for name in ("end", "crosswalk"):
        layout.update(np.ascontiguousarray(crowd.ways.footways[name]).data)
    return np.frombuffer(layout.digest(), np.uint8)


def moved_people(lasting: Snapshot, city: City, offset: Tile) -> Snapshot:
    """On an edited map. A place that has fallen off it is now at its edge."""
    moved = {}
    for axis, by, size in zip("xy", offset, (city.width, city.height), strict=True):
        if f"person.{axis}" in lasting:
            edges_m = -OFF_THE_MAP_M, size * TILE_M + OFF_THE_MAP_M
            moved[f"person.{axis}"] = (lasting[f"person.{axis}"] + by * TILE_M).clip(*edges_m)
            for name in (f"walk.from_{axis}", f"walk.to_{axis}"):
                moved[name] = (lasting[name] + by).clip(0, size - 1)
    return moved


def unpack_people(
    snapshot: Snapshot, fleet: Fleet, walking: Walking, seed: int, steps: int
) -> None:
    """After the cars."""
    if "walks.counts" not in snapshot:
        return
    crowd, register = fleet.traffic.crowd, walking.ledger
    counts = take(snapshot, "walks.counts", np.int64, 1 + len(Outcome))
    per_hour, register.arrived_s = take(snapshot, "walks.measures", np.float64, 2).tolist()
    ids = take(snapshot, "walk.id", np.int64)
    require(0 <= counts.min() <= counts.max() < 2**31 and per_hour <= MAX_TRIPS, "walks.counts")
    require(len(np.unique(ids)) == len(ids) <= MOST_PEOPLE, "walk.id")
    register.next_id, register.dice = max(int(counts[0]), 1), dice_of_seed(seed)
    walking.flows = Flows(fleet.city, None if per_hour < 0 else per_hour, on_foot=True)
    if not walking:
        return
    walking.make_room(len(ids))
    crowd.show("people", len(ids))
    _fill(snapshot, crowd, True, _lasting_limits(fleet.city, register.next_id))
    outcomes, parts = crowd.walks["outcome"], crowd.walkers["part"]
    is_right = (outcomes == Outcome.WAITING) == (parts == Part.INDOORS)
    require((is_right & (HAS_ENDED[outcomes] == (parts == Part.OVER))).all(), "person.part")
    register.counts = np.where(HAS_ENDED, counts[1:], np.bincount(outcomes, minlength=len(Outcome)))
    fleet.traffic.tally[0].time_s = steps / STEPS_PER_S
    if np.array_equal(snapshot.get("work.people.layout", ()), _layout(fleet)):
        _unpack_work(snapshot, fleet)
    else:
        _find_ways(fleet.traffic)
    _list_people(fleet.traffic)


def _lasting_limits(city: City, next_id: int) -> Limits:
    return {
        **dict.fromkeys(("from_x", "to_x"), (0, city.width - 1)),
        **dict.fromkeys(("from_y", "to_y"), (0, city.height - 1)),
        **dict.fromkeys(("east_mps", "south_mps"), (-5, 5)),
        **dict.fromkeys(("cos", "sin"), (-1.001, 1.001)),
        "x": (-OFF_THE_MAP_M, city.width * TILE_M + OFF_THE_MAP_M),
        "y": (-OFF_THE_MAP_M, city.height * TILE_M + OFF_THE_MAP_M),
        "id": (1, next_id - 1),
        "outcome": (0, max(Outcome)),
        "part": (0, max(Part)),
        "ticket": (0, 2**30),
        "bus": (0, 2**24),
    }


def _fill(snapshot: Snapshot, crowd: Crowd, is_lasting: bool, limits: Limits) -> None:
    for name, field, column in _columns(crowd, is_lasting):
        values = take(snapshot, name, column.dtype, column.size)
        require_within(values, limits.get(field, (-FAR, FAR)), name)
        column[:] = values.reshape(column.shape)


def _unpack_work(snapshot: Snapshot, fleet: Fleet) -> None:
    traffic, crowd = fleet.traffic, fleet.traffic.crowd
    footways, walkers, plans = crowd.ways.footways, crowd.walkers, crowd.plans
    last = max(len(footways) - 1, 0)
    limits: Limits = {
        **dict.fromkeys(("footway", "last", "turns"), (0, last)),
        **dict.fromkeys(("stop", "last_stop"), (NOBODY, max(len(traffic.stops) - 1, 0))),
        **dict.fromkeys(("next_turn", "turn_count"), (0, TURNS)),
        **dict.fromkeys(("door_x", "door_y", "last_m"), (-1e5, 1e5)),
        "turn": (NOBODY, last),
        "pace_mps": (0, 3),
        "keeps_m": (0, 1),
        "swerve": (-16, 16),
        "settled": (0, SETTLED),
        "holdup": (0, max(Holdup)),
    }
    _fill(snapshot, crowd, False, limits)
    parts = walkers["part"]
    is_out = (parts != Part.INDOORS) & (parts != Part.OVER)
    require(
        not is_out.any() or (len(footways) and walkers["pace_mps"][is_out].min() > 0.1), "people"
    )
    crosses = np.isin(parts, (Part.AT_CURB, Part.CROSSING))
    require((footways["crosswalk"][walkers["footway"][crosses]] != NOBODY).all(), "work.person")
    stops, waits = plans["stop"][is_out], np.isin(parts[is_out], (Part.QUEUING, Part.BOARDING))
    require((stops < len(traffic.stops)).all() and (stops[waits] != NOBODY).all(), "work.person")
    opened = take(snapshot, "work.crosswalks", np.int32)
    require_within(opened, (0, len(crowd.uses) - 1), "work.crosswalks")
    crowd.uses["opens_s"][opened] = take(
        snapshot, "work.crosswalks.opens_s", np.float64, len(opened)
    )


@kernel
def _find_ways(traffic: Traffic) -> None:
    """One who is still best off at the same stop keeps its place in the queue."""
    crowd = traffic.crowd
    riding.survey_buses(traffic)
    for person in range(len(crowd.walks)):
        feet, walker, plan = crowd.feet[person], crowd.walkers[person], crowd.plans[person]
        if walker.part in (Part.INDOORS, Part.OVER):
            continue
        cast_person(traffic, person)
        was_at_stop = walker.part in (Part.QUEUING, Part.BOARDING)
        if walker.part == Part.RIDING:
            riding.choose_last_stop(traffic, person)
        elif set_out(traffic, person, footing_now(traffic, person), crowd.walks[person].bus == 0):
            stays = was_at_stop and plan.stop != NOBODY
            if stays and guessed_s(traffic, person, plan.stop, feet.x, feet.y) < AT_STOP_S:
                walker.part = Part.QUEUING.value


@kernel
def _list_people(traffic: Traffic) -> None:
    """Restore the lists that keep vehicles off people between two surveys."""
    traffic.crowd.register[0].round += 1
    for person in range(len(traffic.crowd.feet)):
        if is_on_foot(traffic.crowd, person):
            list_person(traffic, person)
