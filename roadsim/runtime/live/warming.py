"""Gets the compiled rules ready while a window stays alive."""

from __future__ import annotations

import gc
import sys
import threading
from functools import cache
from typing import Final

from roadsim.compiled.cache import is_warm
from roadsim.sim.compiling import fill_cache

_TURN: Final = threading.Lock()


def must_compile() -> bool:
    return "roadsim.sim.world" not in sys.modules and not is_warm()


def await_rules() -> None:
    """Load every kernel, so that none holds up a game later."""
    with _TURN:
        fill_cache()
        _warm_up()


@cache
def _warm_up() -> None:
    from roadsim.compiled.jit import is_off
    from roadsim.sim.warm_up import warm_up

    if not is_off():
        warm_up()
    gc.freeze()  # numba leaves so many objects that going through them would hold up a frame
