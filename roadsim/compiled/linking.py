"""Compiles a kernel and its rules as one program.

numba optimizes every function together with all that it calls, and makes machine code of it, so
a rule at the foot of a chain is compiled again for each caller above it. Rules only ever run
inside a kernel, so here they are merely translated. A kernel gathers its rules, and is optimized
once. That nearly halves the time to compile.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Any, Final

import numba
from llvmlite import binding as llvm
from numba import types

from roadsim.compiled.internals import internal, unsuitable

_Compiler: Any = internal("compiler:Compiler")
_Dispatcher: Any = internal("registry:CPUDispatcher")
_Function: Any = internal("types.functions:BaseFunction")
_Library: Any = internal("codegen:JITCodeLibrary")

# Our code allocates nothing, so it needs no reference counts, which would slow every call.
# There is no fastmath: results must not depend on how the compiler orders a sum.
_FLAGS: Final = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Passes for parts of Python that no rule uses, such as closures. They would add a tenth.
_IDLE: Final = {"InlineClosureLikes", "DeadBranchPrune", "InlineOverloads", "NopythonRewrites"}


def linked_kernel(function: Callable[..., Any]) -> Any:
    return numba.njit(function, pipeline_class=_KernelCompiler, nogil=True, **_FLAGS)


def linked_rule(function: Callable[..., Any], inline: bool) -> Any:
    flags = _FLAGS | {"no_cpython_wrapper": True}
    compiled = numba.njit(function, pipeline_class=_RuleCompiler, forceinline=inline, **flags)
    compiled.__class__ = _Rule
    return compiled


def _widen(kind: Any) -> Any:
    """That saves a copy for each width, and rules count on it: uint8 less uint8 would wrap."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.Integer | types.IntEnumMember):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


class _Rule(_Dispatcher):  # type: ignore[misc]
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """A rule has no machine code of its own, so Python runs its source."""
        return self.py_func(*args, **kwargs)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        named = {name: _widen(kind) for name, kind in dict(kws).items()}
        return super().get_call_template(tuple(map(_widen, args)), named)


class _KernelLibrary(_Library):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        """numba would optimize each part as it comes, which adds a second."""
        self._final_module.link_in(llvm.parse_assembly(str(module)))

    def finalize(self) -> None:
        module = self._final_module
        own = {function.name for function in self.get_defined_functions()}
        for library in _gathered(self, {}):
            is_rule = isinstance(library, _RuleLibrary)
            part = library._final_module if is_rule else library._get_module_for_linking()
            module.link_in(part, preserve=True)
        for function in self.get_defined_functions():
            if function.name not in own:  # so LLVM knows every caller, and drops what none needs
                function.linkage = "internal"
            else:  # or numba's wrapper would get a copy of the kernel
                function.add_function_attribute("noinline")
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_unrolling = False  # like level 3, that takes longer and gains nothing
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(module, builder)
        module.verify()
        self._finalize_final_module()


class _RuleLibrary(_KernelLibrary):
    """It never becomes machine code, so numba finds no address in it to read or write."""

    @property
    def codegen(self) -> Any:
        idle = copy(self._codegen)
        idle.set_env = lambda *_: None
        return idle

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


def _gathered(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    """The libraries that one needs, callers first. Only rules have yet to take in their own."""
    for needed in library._linking_libraries:
        if needed not in found:
            found[needed] = None
            if isinstance(needed, _RuleLibrary):
                _gathered(needed, found)
    return found


_call_type: Final = _Function.get_call_type
_call_types: Final[dict[Any, Any]] = {}


def _remembered_call_type(function: Any, context: Any, args: Any, kws: Any) -> Any:
    """numba goes through every overload of `+` or `[]` anew at each use, which adds a sixth."""
    key = function, tuple(args), tuple(dict(kws).items())
    if key not in _call_types:
        _call_types[key] = _call_type(function, context, args, kws)
    return _call_types[key]


class _KernelCompiler(_Compiler):  # type: ignore[misc]
    library_class = _KernelLibrary

    def __init__(self, typing: Any, target: Any, _library: Any, args: Any, *rest: Any) -> None:
        if self.library_class is _RuleLibrary and any(kind != _widen(kind) for kind in args):
            raise unsuitable("a rule's arguments are not widened by get_call_template")
        library = self.library_class(target.codegen(), "roadsim")
        library.enable_object_caching()
        super().__init__(typing, target, library, args, *rest)

    def compile_extra(self, function: Any) -> Any:
        """numba's lock is held meanwhile, so nobody else's code meets the changed method."""
        usual, _Function.get_call_type = _Function.get_call_type, _remembered_call_type
        try:
            return super().compile_extra(function)
        finally:
            _Function.get_call_type = usual

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0].__name__ not in _IDLE]
        return [pipeline]


class _RuleCompiler(_KernelCompiler):
    library_class = _RuleLibrary
