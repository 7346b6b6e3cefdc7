"""The state of the lights: in a save, and over an edit of their stages."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.grid import Tile
from roadsim.compiled.records import NOBODY, Table
from roadsim.sim.snapshot.arrays import Snapshot, take
from roadsim.sim.state.fleet import Fleet, show_stages
from roadsim.sim.state.traffic import Traffic

SIGNAL_FIELDS: Final = ("x", "y", "amber", "elapsed_s")


def pack_signals(signals: Table) -> Snapshot:
    """In a save, `group` is the stage, and `held` counts stages from 1."""
    stored = {name: signals[name] for name in SIGNAL_FIELDS} | {"group": signals["stage"]}
    if (signals["held"] != NOBODY).any():
        stored["held"] = (signals["held"] + 1).astype(np.uint8)
    return {f"signal.{name}": values for name, values in stored.items()}


def unpack_signals(snapshot: Snapshot, traffic: Traffic) -> None:
    """Lights that the snapshot does not know start afresh."""
    signals, count = traffic.signals, len(take(snapshot, "signal.x", np.int32))
    kinds = {name: signals.dtype[name] for name in SIGNAL_FIELDS}
    kinds |= dict.fromkeys(("group", "held")[: 1 + ("signal.held" in snapshot)], np.dtype(np.uint8))
    stored = {name: take(snapshot, f"signal.{name}", kind, count) for name, kind in kinds.items()}
    own, theirs = _at_same_places(signals[:], stored["x"], stored["y"])
    for name in SIGNAL_FIELDS:
        signals[name][own] = stored[name][theirs]
    signals["stage"][own] = stored["group"][theirs]
    show_stages(traffic.network, signals, signals["stage"])
    if "held" in stored:
        held = stored["held"][theirs].astype(int) - 1
        signals["held"][own] = np.where(held < traffic.network.plans["stages"][own], held, NOBODY)


def carry_stages(former: Fleet, fleet: Fleet, offset: Tile) -> None:
    """Where an edit has changed the stages, their numbers mean something else.

    A stage that is still there goes on. If it is gone, the most alike shows its amber.
    """
    old, new = former.traffic.signals, fleet.traffic.signals
    controls, former_controls = fleet.city.controls, former.city.controls
    if not (controls.plans or former_controls.plans):
        return
    own, theirs = _at_same_places(new[:], old["x"] + offset[0], old["y"] + offset[1])
    has_plan = np.isin(own, [*controls.plans]) | np.isin(theirs, [*former_controls.plans])
    for row, former_row in zip(own[has_plan].tolist(), theirs[has_plan].tolist(), strict=True):
        stages, former_stages = controls.stages_of(row), former_controls.stages_of(former_row)
        if stages == former_stages:
            continue
        signal, was = new[row], old[former_row]
        shown, held = (
            former_stages[was.stage],
            None if was.held == NOBODY else former_stages[was.held],
        )
        signal.held, signal.stays = stages.index(held) if held in stages else NOBODY, 0
        if shown in stages:
            signal.stage = stages.index(shown)
        else:
            unlike = [(stage.movements ^ shown.movements).bit_count() for stage in stages]
            signal.stage, signal.amber, signal.elapsed_s = unlike.index(min(unlike)), True, 0.0
    show_stages(fleet.traffic.network, new, new["stage"])


def _at_same_places(signals: Table, x: Table, y: Table) -> tuple[Table, Table]:
    """The rows of these signals that lie at one of those tiles, and which of the tiles that is."""
    places = signals["y"].astype(np.int64) << 32 | signals["x"], y.astype(np.int64) << 32 | x
    return np.intersect1d(*places, return_indices=True)[1:]
