"""Gets the compiled rules ready while a window stays alive."""

from __future__ import annotations

import atexit
import gc
import sys
import threading
from contextlib import suppress
from functools import cache
from typing import Final

from roadsim import jit
from roadsim.assets import user_cache_folder
from roadsim.errors import RoadsimError
from roadsim.files import require_writable
from roadsim.runtime.worker import Worker

_TURN: Final = threading.Lock()


def must_compile() -> bool:
    return "roadsim.sim.world" not in sys.modules and not jit.is_warm()


def await_rules() -> None:
    """Load every kernel, so that none holds up a game later."""
    with _TURN:
        if must_compile():
            _compile_elsewhere()
        _warm_up()


def _compile_elsewhere() -> None:
    """Compiling holds Python's lock for seconds on end, so another process fills the cache."""
    compiler = Worker()
    atexit.register(compiler.stop)
    with suppress(RoadsimError):  # then this process compiles, and the window stutters
        require_writable(user_cache_folder() / "compiled-code")
        compiler.call(_warm_up)
    compiler.stop()


@cache
def _warm_up() -> None:
    from roadsim.sim.warm_up import warm_up

    warm_up()
    gc.freeze()  # numba leaves so many objects that going through them would hold up a frame
