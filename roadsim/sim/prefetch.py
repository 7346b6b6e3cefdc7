"""Asking for memory before it is needed. In a large city, the serial phases mostly wait for it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from roadsim.jit import rule
from roadsim.sim.records import Car, Scene
from roadsim.sim.scene import square_at

TURNS_AHEAD: Final = 8  # of a loop, which is about as long as memory takes to answer
_CACHE_LINE_BYTES: Final = 64


def _prefetch(_typing: Any, record: Any) -> tuple[Any, Any]:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address, whole = arguments[0], ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, whole, whole, whole])
        hint = builder.module.declare_intrinsic("llvm.prefetch", fnty=shape)
        for offset in (*range(0, record.size, _CACHE_LINE_BYTES), record.size - 1):
            line = builder.gep(address, [whole(0), whole(offset)])
            reading, keep_near, is_data = whole(0), whole(3), whole(1)
            builder.call(hint, [builder.bitcast(line, address.type), reading, keep_near, is_data])

    return types.void(record), emit


# Starts loading a record into the processor's cache. It is a hint, and changes no result.
prefetch: Callable[[object], None] = intrinsic(_prefetch)


@rule
def prefetch_squares(scene: Scene, car: Car) -> None:
    """Those of the car's tile and its four neighbors."""
    prefetch(square_at(scene, car.tile_x, car.tile_y))
    for step in (-1, 1):
        prefetch(square_at(scene, car.tile_x + step, car.tile_y))
        prefetch(square_at(scene, car.tile_x, car.tile_y + step))
