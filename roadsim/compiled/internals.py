"""All that we use of numba beyond its public interface, checked before any of it is used.

Code that is linked wrongly ends the process rather than raise, so no other numba is tried.
"""

from __future__ import annotations

import inspect
from pkgutil import resolve_name
from typing import Any, Final

import numba

from roadsim.base.errors import RoadsimError

TESTED: Final = "0.68.1"  # pyproject.toml allows the others of its minor version

# In `numba.core`: what each has. A function has its parameters and the names in its code.
USED: Final = {
    # linking.py
    "codegen:CodeLibrary": "codegen _finalized enable_object_caching",
    "codegen:CodeLibrary.__init__": "codegen name _codegen",
    "codegen:CPUCodeLibrary": "get_defined_functions _get_module_for_linking",
    "codegen:CPUCodeLibrary.__init__": "_final_module _linking_libraries",
    "codegen:JITCodeLibrary": "add_ir_module finalize _finalize_final_module",
    "codegen:CPUCodegen._init": "_tm",
    "compiler:Compiler": "compile_extra define_pipelines",
    "compiler:Compiler.__init__": "typingctx targetctx library args",
    "compiler_machinery:PassManager.__init__": "passes",
    "cpu:CPUContext.get_executable": "get_pointer_to_function codegen set_env",
    "cpu:CPUTargetOptions": "_nrt forceinline no_cpython_wrapper no_cfunc_wrapper",
    "registry:CPUDispatcher": "get_call_template enable_caching stats",
    "types.functions:BaseFunction.get_call_type": "context args kws",
    # keeping.py
    "caching:Cache": "save_overload load_overload _load_overload",
    "caching:CacheImpl.__init__": "CACHE_LOCATOR_CLASSES from_function",
    "caching:InTreeCacheLocator": "ensure_cache_path",
    "caching:InTreeCacheLocator.get_cache_path": "_cache_path",
    "caching:Cache.__init__": "_cache_file",
    "caching:IndexDataCacheFile": "_open_for_write",
    "dispatcher:Dispatcher.enable_caching": "_cache",
    # tables.py, atomics.py, prefetch.py and phases.py
    "base:BaseContext": "cast make_array pack_value unpack_value enable_boundscheck "
    "get_abi_sizeof get_data_type get_value_type get_dummy_value",
    "cgutils": "intp_t int32_t voidptr_t pack_array get_record_member do_boundscheck "
    "memset raw_memmove alloca_once",
    "datamodel.models:ArrayModel.__init__": "data nitems itemsize shape strides",
    "cpu:CPUContext": "call_conv",
    "callconv:CPUCallConv": "get_function_type call_function return_status_propagate",
    "compiler:CompileResult": "library fndesc",
    "funcdesc:FunctionDescriptor": "llvm_func_name",
    "imputils:lower_constant": "",
    "typing.templates:Signature": "replace recvr",
    "typing.templates:AttributeTemplate": "generic_resolve",
}


def unsuitable(cause: str) -> RoadsimError:
    return RoadsimError(
        f"roadsim cannot compile with numba {numba.__version__}: {cause}. "
        f'Install one that it can use: pip install --force-reinstall "numba=={TESTED}"'
    )


def check() -> None:
    if numba.__version__.split(".")[:2] != TESTED.split(".")[:2]:
        raise unsuitable(f"it uses the internals of {TESTED}")
    for path, names in USED.items():
        try:
            holder = internal(path)
        except (ImportError, AttributeError):
            raise unsuitable(f"numba.core.{path} is gone") from None
        code = getattr(inspect.unwrap(holder), "__code__", None)
        found = (*code.co_varnames, *code.co_names, *code.co_consts) if code else dir(holder)
        for name in names.split():
            if name not in found:
                raise unsuitable(f"numba.core.{path} no longer has {name}")


def internal(path: str) -> Any:
    return resolve_name(f"numba.core.{path}")


check()
