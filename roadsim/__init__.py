"""A top-down city traffic simulation.

>>> import roadsim
>>> world = roadsim.World(roadsim.load_map("classic"), cars=40)
>>> world.run(10)
>>> len(world.cars)
42

The names in `__all__` are the public API. Every submodule is internal, and may change.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from roadsim.base.version import VERSION as __version__

__all__ = [
    "Calibration",
    "Call",
    "City",
    "Comparison",
    "Event",
    "EventKind",
    "Improvement",
    "Report",
    "RoadsimError",
    "Unit",
    "World",
    "__version__",
    "calibrate",
    "compare",
    "improve",
    "load_map",
    "parse_map",
]

if TYPE_CHECKING:
    from roadsim.api import (
        Call,
        City,
        Unit,
        World,
        calibrate,
        compare,
        improve,
        load_map,
        parse_map,
    )
    from roadsim.base.errors import RoadsimError
    from roadsim.experiments.calibration.calibration import Calibration
    from roadsim.experiments.comparison import Comparison
    from roadsim.experiments.improvement.improvement import Improvement
    from roadsim.games.dispatch.calls import Report
    from roadsim.sim.events import Event, EventKind
else:
    # Every command imports this package, and most need none of these.
    def __getattr__(name):
        if name in __all__:
            return getattr(importlib.import_module("roadsim.api"), name)
        raise AttributeError(f"module 'roadsim' has no attribute {name!r}")

    def __dir__():
        return __all__
