"""A set of named tables that compiled code takes as one argument.

numba passes a tuple of arrays by copying seven words for each, at every call of every rule. Here
a rule gets one pointer to a directory of the tables.
"""

from __future__ import annotations

import hashlib
import operator
from collections.abc import Iterable
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types

from roadsim.compiled.internals import internal

cgutils: Any = internal("cgutils")
AttributeTemplate: Any = internal("typing.templates:AttributeTemplate")


class Tables:
    """Each attribute is a flat array or more Tables, and may be replaced by one of its type."""

    address: int
    _directory: Any
    _numba_type_: Any
    _slots: dict[str, int]
    _wholes: dict[str, Any]

    def __init__(self, **tables: Any) -> None:
        members = {
            name: getattr(table, "_numba_type_", None) or _table_type(table.dtype)
            for name, table in tables.items()
        }
        directory = np.zeros((len(tables), 2), np.intp)  # an address and a length for each
        kind = _TablesType(type(self).__name__, members)
        vars(self).update(_numba_type_=kind, _directory=directory, address=directory.ctypes.data)
        vars(self).update(_slots={name: slot for slot, name in enumerate(tables)}, _wholes={})
        for name, table in tables.items():
            setattr(self, name, table)

    def __setattr__(self, name: str, table: Any) -> None:
        entry = (table.address, 0) if isinstance(table, Tables) else (table.ctypes.data, len(table))
        self._directory[self._slots[name]] = entry
        vars(self)[name] = self._wholes[name] = table

    def show(self, names: Iterable[str], rows: int) -> None:
        """Have these tables end after so many rows. Those beyond can be shown again."""
        for name in names:
            shown = vars(self)[name] = self._wholes[name][:rows]
            self._directory[self._slots[name], 1] = len(shown)


class _TableType(types.Array):  # type: ignore[misc]
    """An array whose rows are never counted from the end, which saves over a tenth of a step."""

    def __init__(self, row: Any) -> None:
        super().__init__(row, 1, "C", name=f"table({row})")


@cache
def _table_type(dtype: np.dtype[Any]) -> _TableType:
    return _TableType(numba.from_dtype(dtype))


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
    model = context.data_model_manager[member]
    row = context.get_data_type(member.dtype)
    size = cgutils.intp_t(context.get_abi_sizeof(row))
    array = ir.Constant(model.get_value_type(), None)
    for field, value in (
        ("data", builder.inttoptr(address, row.as_pointer())),
        ("nitems", length),
        ("itemsize", size),
        ("shape", cgutils.pack_array(builder, [length])),
        ("strides", ir.Constant.literal_array([size])),
    ):
        array = model.set(builder, array, value, field)
    return array


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind, number, *_), (table, row, *_) = signature.args, arguments
    model = context.data_model_manager[kind]
    row = context.cast(builder, row, number, types.intp)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, row, model.get(builder, table, "nitems"))
    return builder.gep(model.get(builder, table, "data"), [row], inbounds=True)


def _row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    address = _address(context, builder, signature, arguments)
    return context.unpack_value(builder, signature.args[0].dtype, address)


def _set_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = signature.args[0].dtype
    value = context.cast(builder, arguments[2], signature.args[2], row)
    context.pack_value(builder, row, value, _address(context, builder, signature, arguments))
    return context.get_dummy_value()


extending.register_model(_TableType)(extending.models.ArrayModel)
extending.unbox(_TablesType)(_unbox)
extending.lower_getattr_generic(_TablesType)(_member)
extending.lower_builtin(operator.getitem, _TableType, types.Integer)(_row)
extending.lower_builtin(operator.setitem, _TableType, types.Integer, types.Any)(_set_row)
