"""What a search may change. It is checked before anything runs, and loads no compiled code."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.base.text import quoted
from roadsim.city.settings import JunctionControl, NamedPlace
from roadsim.experiments.experiment import Experiment
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax.settings.names import Names


class Scope(NamedTuple):
    is_open: NDArray[np.bool_]  # by junction
    is_retiming: bool  # so that only greens and offsets change
    has_people: bool  # whose safety no run measures, so that no lights or stages are taken away

    @classmethod
    def of(cls, plan: Experiment, street: str | None = None, retime: bool = False) -> Scope:
        city = plan.before
        is_open = city.controls.takes_control.copy()
        if retime:
            is_open &= city.controls.kinds == JunctionControl.LIGHTS
        if street is not None:
            is_open &= _is_along(city, street)
        if (retime or street) and not is_open.any():
            where = "this map" if street is None else quoted(street)
            what = "lights to retime" if retime else "junction to improve"
            raise RoadsimError(f"{where} has no {what}.", city.source)
        return cls(is_open, retime, bool(plan.walks or city.settings.walks))


def _is_along(city: CityMap, street: str) -> NDArray[np.bool_]:
    try:
        tiles = Names(city, city.settings.streets).tiles("zone", NamedPlace(street))
    except ValueError as error:
        raise RoadsimError(str(error).replace(", or use X,Y", ""), city.source) from None
    controls = city.controls
    own = [controls.junction[index] for index in map(controls.index_of, tiles) if index >= 0]
    return np.isin(controls.junction, own)
