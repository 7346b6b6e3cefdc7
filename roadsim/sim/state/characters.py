"""How the drivers of each role behave, before any individuality."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.settings import Settings
from roadsim.compiled.records import Rows, new_rows
from roadsim.sim.state.traffic import Driver
from roadsim.sim.vehicles import Role

QUALITIES: Final = (
    "speed_factor",
    "acceleration_mps2",
    "braking_mps2",
    "headway_s",
    "min_gap_m",
    "cornering_mps2",
)
# Each quality as a multiple of the map's typical driver.
CHARACTERS: Final = {
    Role.CAREFUL: (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    Role.SLOW: (0.42, 0.8, 1.0, 1.1, 1.0, 0.9),
    Role.DELIVERY: (0.85, 0.9, 1.0, 1.0, 1.0, 0.95),
    Role.RECKLESS: (1.4, 1.7, 1.8, 0.45, 0.7, 1.65),
    Role.SPEEDER: (1.25, 1.5, 1.5, 0.7, 0.8, 1.4),
    Role.GETAWAY: (1.25, 1.8, 1.7, 0.6, 0.8, 1.6),
    Role.TOW: (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    Role.BUS: (1.0, 0.7, 0.9, 1.1, 1.0, 0.85),
}
POLICE_MPS: Final = 21.0
POLICE_QUALITIES: Final = (4.2, 4.8, 0.5, 2.0, 5.6)  # the rest, whatever the map says
# What a driver may do, and the roles that do it.
CONDUCT: Final = {
    "yields_to_sirens": tuple(role for role in Role if role != Role.GETAWAY),
    "takes_risks": (Role.RECKLESS,),
    "shuns_turns": (Role.SLOW,),
}


def characters_of(settings: Settings) -> Rows[Driver]:
    """By role."""
    pedals = settings.acceleration_mps2, settings.braking_mps2
    typical = 1, *pedals, settings.headway_s, settings.gap_m, settings.cornering_mps2
    by_role = np.array([CHARACTERS.get(role, CHARACTERS[Role.CAREFUL]) for role in Role]) * typical
    by_role[Role.POLICE] = POLICE_MPS / settings.speed_limit_mps, *POLICE_QUALITIES
    characters = new_rows(Driver, len(Role))
    for quality, values in zip(QUALITIES, by_role.T, strict=True):
        characters[quality] = values
    for habit, roles in CONDUCT.items():
        characters[habit][list(roles)] = True
    return characters
