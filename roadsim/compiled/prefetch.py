"""A hint to the processor, for loops over tables that are larger than its cache.

With 10,000 cars it saves about a twentieth of a step.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import extending, types

from roadsim.compiled.internals import internal
from roadsim.compiled.records import Rows, Table

cgutils: Any = internal("cgutils")
_TO_READ, _KEEP_CLOSE, _DATA = 0, 3, 1  # the arguments of llvm.prefetch
_SMALL_BYTES = 32  # a longer row often lies in two cache lines


def prefetch(table: Rows[Any] | Table, row: int) -> None:
    """Have a row fetched from memory meanwhile. It changes nothing, and the row need not exist."""


def _type(_: Any) -> Any:
    return lambda table, row: types.none


def _compile(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    first = builder.bitcast(builder.gep(table.data, [row]), cgutils.voidptr_t)
    size = context.get_abi_sizeof(table.data.type.pointee)
    hints = [cgutils.int32_t(hint) for hint in (_TO_READ, _KEEP_CLOSE, _DATA)]
    kind = ir.FunctionType(ir.VoidType(), [first.type, *(hint.type for hint in hints)])
    function = builder.module.declare_intrinsic("llvm.prefetch", kind.args[:1], kind)
    for offset in {0, size - 1 if size > _SMALL_BYTES else 0}:
        builder.call(function, [builder.gep(first, [cgutils.intp_t(offset)]), *hints])
    return context.get_dummy_value()


extending.type_callable(prefetch)(_type)
extending.lower_builtin(prefetch, types.Array, types.Integer)(_compile)
