"""A set of named tables that compiled code takes as one argument.

numba passes a tuple of arrays by copying seven words for each, at every call of every rule. Here
a rule gets one pointer to a directory of the tables.
"""

from __future__ import annotations

import hashlib
import operator
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types

from roadsim.compiled.internals import internal
from roadsim.compiled.records import R, Rows, raw

cgutils: Any = internal("cgutils")
AttributeTemplate: Any = internal("typing.templates:AttributeTemplate")
_ONE: Any = cgutils.intp_t(1)


class Tables:
    """Each attribute is a flat array or more Tables, and may be replaced by one of its type.

    The tables of a group share their row numbers. A kernel may change how many rows those show,
    within the room that Python has made, after which Python must `catch_up`.
    """

    groups: ClassVar[dict[str, tuple[str, ...]]] = {}
    address: int
    _directory: Any
    _lengths: memoryview  # of the directory, which is quicker than numpy for one number
    _numba_type_: Any
    _slots: dict[str, int]
    _wholes: dict[str, Any]

    def __init__(self, **tables: Any) -> None:
        members = tuple(
            (name, getattr(table, "_numba_type_", None) or _table_type(table.dtype))
            for name, table in tables.items()
        )
        directory = np.zeros((len(tables), 2), np.intp)  # an address and a length for each
        kind = _tables_type(type(self).__name__, members, tuple(self.groups.items()))
        vars(self).update(_numba_type_=kind, _directory=directory, address=directory.ctypes.data)
        vars(self).update(_slots={name: slot for slot, name in enumerate(tables)}, _wholes={})
        vars(self).update(_lengths=directory.reshape(-1).data[1::2])
        for name, table in tables.items():
            setattr(self, name, table)

    def __setattr__(self, name: str, table: Any) -> None:
        entry = (table.address, 0) if isinstance(table, Tables) else (table.ctypes.data, len(table))
        self._directory[self._slots[name]] = entry
        vars(self)[name] = self._wholes[name] = table

    def room(self, group: str) -> int:
        """The most rows that its tables can show."""
        return len(self._wholes[self.groups[group][0]])

    def make_room(self, group: str, rows: int) -> None:
        for name in self.groups[group]:
            shown = getattr(self, name)
            whole = np.zeros(rows, shown.dtype)
            raw(whole)[: len(shown)] = raw(shown)
            setattr(self, name, whole)
        self.show(group, len(shown))

    def show(self, group: str, rows: int) -> None:
        """Have its tables end after so many rows. Any that this adds hold what they last did."""
        shown, wholes = vars(self), self._wholes
        for name in self.groups[group]:
            shown[name], self._lengths[self._slots[name]] = wholes[name][:rows], rows

    def catch_up(self) -> None:
        shown, wholes = vars(self), self._wholes
        for names in self.groups.values():
            if (rows := self._lengths[self._slots[names[0]]]) != len(shown[names[0]]):
                for name in names:
                    shown[name] = wholes[name][:rows]


def add_row(tables: Tables, group: str) -> None:
    """A blank one, at the end. There must be room for it."""
    tables.show(group, len(getattr(tables, tables.groups[group][0])) + 1)
    for name in tables.groups[group]:
        raw(getattr(tables, name))[-1:] = b""


def keep_rows(tables: Tables, group: str, rows: int) -> None:
    tables.show(group, rows)


def copy_row(tables: Tables, group: str, to: int, source: int) -> None:
    for name in tables.groups[group]:
        rows = raw(getattr(tables, name))
        rows[to] = rows[source]


def scratch_copy(table: Rows[R], row: int) -> R:
    """Of a row. In compiled code it is on the stack, and lasts until the rule that asks returns."""
    return cast(R, table[row : row + 1].copy()[0])


class _TableType(types.Array):  # type: ignore[misc]
    """An array whose rows are never counted from the end, which saves over a tenth of a step."""

    def __init__(self, row: Any) -> None:
        super().__init__(row, 1, "C", name=f"table({row})")


@cache
def _table_type(dtype: np.dtype[Any]) -> _TableType:
    return _TableType(numba.from_dtype(dtype))


class _TablesType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, members: dict[str, Any], groups: dict[str, Any]) -> None:
        self.members, self.groups = members, groups
        layout = hashlib.sha256(repr((members, groups)).encode()).hexdigest()[:8]
        super().__init__(f"{name}_{layout}")


@cache
def _tables_type(name: str, members: tuple[Any, ...], groups: tuple[Any, ...]) -> _TablesType:
    return _TablesType(name, dict(members), dict(groups))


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


def _entry(builder: Any, kind: _TablesType, directory: Any, name: str) -> list[Any]:
    """Where the directory holds a table's address, and its length."""
    slot = 2 * list(kind.members).index(name)
    return [builder.gep(directory, [cgutils.intp_t(word)]) for word in (slot, slot + 1)]


def _member(context: Any, builder: Any, kind: _TablesType, directory: Any, name: str) -> Any:
    member, is_grouped = kind.members[name], any(name in each for each in kind.groups.values())
    address, length = map(builder.load, _entry(builder, kind, directory, name))
    for word in (address,) if is_grouped else (address, length):  # no kernel replaces a table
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


def _scratch_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    row = signature.return_type
    room = cgutils.alloca_once(builder, context.get_data_type(row))
    room.align = 8
    context.pack_value(builder, row, _row(context, builder, signature, arguments), room)
    return context.unpack_value(builder, row, room)


def _add_row(context: Any, builder: Any, kind: _TablesType, directory: Any, name: str) -> None:
    table = context.make_array(kind.members[name])(
        context, builder, _member(context, builder, kind, directory, name)
    )
    cgutils.memset(builder, builder.gep(table.data, [table.nitems]), table.itemsize, 0)
    _set_length(context, builder, kind, directory, name, builder.add(table.nitems, _ONE))


def _set_length(_: Any, builder: Any, kind: Any, directory: Any, name: str, rows: Any) -> None:
    builder.store(rows, _entry(builder, kind, directory, name)[1])


def _copy_row(context: Any, builder: Any, kind: Any, directory: Any, name: str, *rows: Any) -> None:
    signature = types.none(kind.members[name], types.intp)
    table = _member(context, builder, kind, directory, name)
    to, source = (_address(context, builder, signature, (table, row)) for row in rows)
    size = cgutils.intp_t(context.get_abi_sizeof(to.type.pointee))
    cgutils.raw_memmove(builder, to, source, size, 1)


def _define_for_group(function: Callable[..., None], emit: Callable[..., None]) -> None:
    """`emit` does the work for one table."""

    def typer(tables: Any, group: Any, row: Any = None, other_row: Any = None) -> Any:
        return types.none if isinstance(group, types.StringLiteral) else None  # at a second try

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (kind, group, *kinds), (directory, _, *rows) = signature.args, arguments
        rows = [context.cast(builder, *row, types.intp) for row in zip(rows, kinds, strict=True)]
        for name in kind.groups[group.literal_value]:
            emit(context, builder, kind, directory, name, *rows)
        return context.get_dummy_value()

    extending.type_callable(function)(lambda _: typer)
    extending.lower_builtin(function, types.VarArg(types.Any))(lower)


_define_for_group(add_row, _add_row)
_define_for_group(keep_rows, _set_length)
_define_for_group(copy_row, _copy_row)
extending.type_callable(scratch_copy)(lambda _: lambda table, row: table.dtype)
extending.lower_builtin(scratch_copy, _TableType, types.Integer)(_scratch_copy)
extending.register_model(_TableType)(extending.models.ArrayModel)
extending.unbox(_TablesType)(_unbox)
extending.lower_getattr_generic(_TablesType)(_member)
extending.lower_builtin(operator.getitem, _TableType, types.Integer)(_row)
extending.lower_builtin(operator.setitem, _TableType, types.Integer, types.Any)(_set_row)
