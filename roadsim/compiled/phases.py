"""Kernels that another kernel calls.

numba would compile each again into its caller. A phase is compiled once, on its own, and is called
by its address. So two processes can share the compiling, and threads can be handed a phase.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Final, TypeVar, cast

import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba import extending, types

from roadsim.compiled.internals import internal, unsuitable
from roadsim.compiled.jit import is_off, kernel
from roadsim.compiled.tables import Tables

F = TypeVar("F", bound=Callable[..., None])
cgutils: Any = internal("cgutils")


def phase(function: F) -> F:
    """It takes Tables, and then only whole numbers."""
    return function if is_off() else cast(F, _Phase(function))


def link_phases(tables: Tables) -> None:
    """Compile or load the phases that take such tables, before any kernel calls one."""
    waiting = _unlinked[type(tables).__name__]
    if waiting:
        with _linking:
            while waiting:
                waiting[0].link(tables)
                del waiting[0]


class _PhaseType(types.Callable):  # type: ignore[misc]
    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return types.none(args[0], *[types.int64] * (len(args) - 1)).replace(recvr=self)

    def get_call_signatures(self) -> Any:
        return [], True

    def get_impl_key(self, signature: Any) -> Any:
        return _PhaseType


class _Phase:
    _numba_type_ = _PhaseType("phase")

    def __init__(self, function: Callable[..., None]) -> None:
        self._kernel: Any = kernel(function)
        tables, *self._numbers, _ = function.__annotations__.values()
        self.symbol = f"{function.__module__}.{function.__name__}"
        self._address = np.zeros(1, np.intp)  # which cached code finds by the symbol
        llvm.add_symbol(self.symbol, self._address.ctypes.data)
        _unlinked[getattr(tables, "__name__", str(tables))].append(self)

    def __call__(self, *arguments: Any) -> None:
        self._kernel(*arguments)

    def link(self, tables: Tables) -> None:
        kinds = tables._numba_type_, *[types.int64] * len(self._numbers)
        self._kernel.compile(kinds)
        compiled = self._kernel.overloads[kinds]
        self._address[0] = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        if not self._address[0]:
            raise unsuitable("a kernel's library gives no address for it")


_unlinked: Final[defaultdict[str, list[_Phase]]] = defaultdict(list)  # by the class of their tables
_linking: Final = threading.Lock()


@extending.register_model(_PhaseType)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.intp_t.as_pointer())


def _look_up(context: Any, builder: Any, kind: _PhaseType, called: _Phase) -> Any:
    slot = builder.module.globals.get(called.symbol)
    slot = slot or ir.GlobalVariable(builder.module, context.get_value_type(kind), called.symbol)
    return builder.load(slot)


def _call(context: Any, builder: Any, address: Any, kinds: Any, values: Any) -> Any:
    """Returns the status, which tells of an error."""
    kind = context.call_conv.get_function_type(types.none, kinds)
    function = builder.bitcast(address, kind.as_pointer())
    return context.call_conv.call_function(builder, function, types.none, kinds, values)[0]


def _call_phase(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    status = _call(context, builder, arguments[0], signature.args[1:], arguments[1:])
    with builder.if_then(status.is_error, likely=False):
        context.call_conv.return_status_propagate(builder, status)
    return context.get_dummy_value()


def _type_address_of(_: Any, pointer: Any) -> Any:
    """Of a phase or of Tables, so that a table can hold it."""

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.ptrtoint(values[0], cgutils.intp_t)

    return types.int64(pointer), lower


def _type_call_at(_: Any, address: Any, tables: Any, start: Any, stop: Any) -> Any:
    """Call a phase with tables, both by their addresses. An error in it is not passed on."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = builder.inttoptr(values[0], cgutils.voidptr_t)
        _call(context, builder, function, signature.args[1:], values[1:])
        return context.get_dummy_value()

    return types.none(*[types.int64] * 4), lower


internal("imputils:lower_constant")(_PhaseType)(_look_up)
extending.lower_builtin(_PhaseType, _PhaseType, types.VarArg(types.Any))(_call_phase)
address_of: Any = extending.intrinsic(_type_address_of)
call_at: Any = extending.intrinsic(_type_call_at)
