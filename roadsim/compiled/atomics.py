"""Reads and writes that threads may make at the same time.

Each names a field of a row, or a place in a table of numbers. Plain Python has only one thread.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import extending, types

from roadsim.compiled.internals import internal

cgutils: Any = internal("cgutils")


def read(holder: Any, key: str | int) -> int:
    """With it comes all that its writer did before."""
    return int(holder[key])


def publish(holder: Any, key: str | int, value: int) -> None:
    holder[key] = value


def swap(holder: Any, key: str | int, value: int) -> int:
    """Returns the former value, as the next two do."""
    former, holder[key] = int(holder[key]), value
    return former


def add_to(holder: Any, key: str | int, value: int) -> int:
    return swap(holder, key, read(holder, key) + value)


def set_bits(holder: Any, key: str | int, value: int) -> int:
    return swap(holder, key, read(holder, key) | value)


def _field_type(holder: Any, key: Any) -> Any:
    return holder.typeof(key.literal_value) if isinstance(holder, types.Record) else holder.dtype


def _define(function: Callable[..., Any], emit: Callable[..., Any], result: Any) -> None:
    """`emit` takes a builder, an address, the field's size in bytes and any value."""

    def typer(holder: Any, key: Any, value: Any = None) -> Any:
        is_named = isinstance(key, types.StringLiteral)  # numba offers that at its second try
        return result if is_named or isinstance(holder, types.Array) else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (holder, key, *kinds), (data, place, *values) = signature.args, arguments
        field = _field_type(holder, key)
        if isinstance(holder, types.Record):
            offset, kind = holder.offset(key.literal_value), context.get_data_type(field)
            address = cgutils.get_record_member(builder, data, offset, kind)
        else:
            first = context.make_array(holder)(context, builder, data).data
            address = builder.gep(first, [context.cast(builder, place, key, types.intp)])
        values = [context.cast(builder, v, k, field) for v, k in zip(values, kinds, strict=True)]
        former = emit(builder, address, field.bitwidth // 8, *values)
        if result == types.none:
            return context.get_dummy_value()
        return context.cast(builder, former, field, result)

    extending.type_callable(function)(lambda _: typer)
    extending.lower_builtin(function, types.VarArg(types.Any))(lower)


def _change(operation: str) -> Callable[..., Any]:
    return lambda builder, address, _, value: builder.atomic_rmw(
        operation, address, value, "acq_rel"
    )


_define(read, lambda builder, at, size: builder.load_atomic(at, "acquire", size), types.int64)
_define(
    publish, lambda builder, at, size, v: builder.store_atomic(v, at, "release", size), types.none
)
_define(swap, _change("xchg"), types.int64)
_define(add_to, _change("add"), types.int64)
_define(set_bits, _change("or"), types.int64)
