"""A set of named tables that compiled code takes as one argument.

numba passes a tuple of arrays by copying seven words for each, at every call of every rule. Here
a rule gets one pointer to a directory of the tables. Only numba's extension API is used.
"""

from __future__ import annotations

import hashlib
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate


class Tables:
    """Each attribute is a flat array or more Tables, and may be replaced by one of its type."""

    address: int
    _directory: Any
    _numba_type_: Any

    def __init__(self, **tables: Any) -> None:
        members = {
            name: getattr(table, "_numba_type_", None)
            or types.Array(numba.from_dtype(table.dtype), 1, "C")
            for name, table in tables.items()
        }
        directory = np.zeros((len(tables), 2), np.intp)  # an address and a length for each
        kind = _TablesType(type(self).__name__, members)
        vars(self).update(_numba_type_=kind, _directory=directory, address=directory.ctypes.data)
        for name, table in tables.items():
            setattr(self, name, table)

    def __setattr__(self, name: str, table: Any) -> None:
        entry = (table.address, 0) if isinstance(table, Tables) else (table.ctypes.data, len(table))
        self._directory[list(self._numba_type_.members).index(name)] = entry
        vars(self)[name] = table


class _TablesType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, members: dict[str, Any]) -> None:
        self.members = members
        layout = hashlib.sha256(repr(members).encode()).hexdigest()[:8]
        super().__init__(f"{name}_{layout}")


@extending.register_model(_TablesType)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.intp_t.as_pointer())


@extending.infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = _TablesType

    def generic_resolve(self, kind: _TablesType, name: str) -> Any:
        return kind.members.get(name)


def _unbox(kind: _TablesType, tables: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(tables, "address")
    directory = c.builder.bitcast(c.pyapi.long_as_voidptr(address), c.context.get_value_type(kind))
    c.pyapi.decref(address)
    return extending.NativeValue(directory)


def _member(context: Any, builder: Any, kind: _TablesType, directory: Any, name: str) -> Any:
    member, slot = kind.members[name], 2 * list(kind.members).index(name)
    address, length = (
        builder.load(builder.gep(directory, [cgutils.intp_t(word)])) for word in (slot, slot + 1)
    )
    for word in (address, length):  # no table is replaced while a kernel runs
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
    if isinstance(member, _TablesType):
        return builder.inttoptr(address, directory.type)
    array = cgutils.create_struct_proxy(member)(context, builder)
    item_bytes = ir.Constant(length.type, context.get_abi_sizeof(array.data.type.pointee))
    array.data = builder.inttoptr(address, array.data.type)
    array.nitems, array.itemsize = length, item_bytes
    array.shape = cgutils.pack_array(builder, [length])
    array.strides = cgutils.pack_array(builder, [item_bytes])
    return array._getvalue()


extending.unbox(_TablesType)(_unbox)
extending.lower_getattr_generic(_TablesType)(_member)
