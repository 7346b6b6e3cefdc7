"""Shortcuts to a quick first start and fast code. They rest on numba's internals: see `try_out`.

numba optimizes every function together with all that it calls, and makes machine code of it, so
a rule at the foot of a chain is compiled again for each caller above it. Rules only ever run
inside a kernel, so here they are merely translated. A kernel gathers its rules, and is optimized
once, as a whole program.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, Final

import numba
import numpy as np
from llvmlite import binding as llvm
from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.types.functions import BaseFunction

from roadsim.compiled.widening import widen

# For parts of Python that no rule uses: closures, `with`, literal loops and array expressions.
_IDLE_PASSES: Final = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
)


def linked_kernel(function: Callable[..., Any], **flags: Any) -> Any:
    """Our code allocates nothing, so it needs no reference counts, which would slow every call."""
    return numba.njit(function, _nrt=False, pipeline_class=_KernelCompiler, **flags)


def linked_rule(function: Callable[..., Any], **flags: Any) -> Any:
    flags |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(function, _nrt=False, pipeline_class=_RuleCompiler, **flags)
    compiled.__class__ = _Rule
    specialize = compiled.get_call_template
    compiled.get_call_template = lambda args, kws: specialize(
        tuple(map(widen, args)), {name: widen(kind) for name, kind in dict(kws).items()}
    )
    return compiled


def try_out() -> None:
    """Compile and run a chain of rules. If the shortcuts do not work, this raises or crashes."""
    table = np.array([10, 20, 30])
    less = linked_rule(lambda a, b: a - b, forceinline=True)
    look_up = linked_rule(lambda row, at: table[at] + less(row.low, row.high), forceinline=False)
    total = linked_kernel(lambda rows: look_up(rows[0], rows[0].low) + look_up(rows[0], 2))
    if total(np.array([(1, 4)], [("low", "u1"), ("high", "u1")])) != 44:
        raise RuntimeError("linked rules give a wrong answer")
    if len(look_up.signatures) != 1:
        raise RuntimeError("a rule's arguments are not widened")


class _Rule(CPUDispatcher):  # type: ignore[misc]
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """A rule has no machine code of its own, so Python runs its source."""
        return self.py_func(*args, **kwargs)


class _RuleLibrary(JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> Any:
        return _NoEngine(self._codegen)

    def add_ir_module(self, module: Any) -> None:
        self._final_module.link_in(llvm.parse_assembly(str(module)))

    def finalize(self) -> None:
        # Once here is quicker than in each kernel that takes the rule.
        passes, builder = _tidying(self._codegen)
        passes.run(self._final_module, builder)
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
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
            else:  # or each of numba's two wrappers would get a copy of the kernel
                function.add_function_attribute("noinline")
        builder = self._codegen._pass_builder(opt=2)  # 3 takes longer, and gains nothing
        builder.getModulePassManager().run(module, builder)
        module.verify()
        self._finalize_final_module()


def _gathered(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    """The libraries that one needs, callers first. Only rules have yet to take in their own."""
    for needed in library._linking_libraries:
        if needed not in found:
            found[needed] = None
            if isinstance(needed, _RuleLibrary):
                _gathered(needed, found)
    return found


@cache
def _tidying(codegen: Any) -> tuple[Any, Any]:
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    return passes, codegen._pass_builder()


_Function: Final[Any] = BaseFunction
_call_type: Final = _Function.get_call_type
_call_types: Final[dict[Any, Any]] = {}


def _remembered_call_type(function: Any, context: Any, args: Any, kws: Any) -> Any:
    """numba goes through every overload of `+` or `[]` anew at each use: a quarter of its time."""
    key = function, tuple(args), tuple(dict(kws).items())
    if key not in _call_types:
        _call_types[key] = _call_type(function, context, args, kws)
    return _call_types[key]


class _RuleCompiler(Compiler):  # type: ignore[misc]
    library_class: Any = _RuleLibrary

    def __init__(self, typing: Any, target: Any, _library: Any, *rest: Any) -> None:
        library = self.library_class(target.codegen(), "roadsim")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)

    def compile_extra(self, function: Any) -> Any:
        """numba's lock is held meanwhile, so nobody else's code meets the changed method."""
        usual, _Function.get_call_type = _Function.get_call_type, _remembered_call_type
        try:
            return super().compile_extra(function)
        finally:
            _Function.get_call_type = usual

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _IDLE_PASSES]
        return [pipeline]


class _KernelCompiler(_RuleCompiler):
    library_class = _KernelLibrary


class _NoEngine:
    """A code generator that has no machine code to point at an environment."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, env: Any) -> None:
        pass
