"""From a kernel's source to object code that needs only Python and the C library."""

import gc
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core.compiler_lock import global_compiler_lock

from vereda.kernels.compile.entry_point import EntryPoint
from vereda.kernels.compile.fingerprint import KernelSource
from vereda.kernels.compile.loader import new_machine
from vereda.kernels.compile.lowering import Library, lower, make_callable, numba_type


def compile_kernel(source: KernelSource) -> bytes:
    with global_compiler_lock:
        # Kernels cannot run uncompiled, and the collector would spend a fifth of the time.
        was_disabled, was_collecting = numba.config.DISABLE_JIT, gc.isenabled()
        numba.config.DISABLE_JIT = False
        gc.disable()
        try:
            return _object_code(_linked(source), source.name)
        finally:
            numba.config.DISABLE_JIT = was_disabled
            if was_collecting:
                gc.enable()


def _linked(source: KernelSource) -> Any:
    make_callable(source.helpers)
    lowered = lower(source.function, tuple(map(numba_type, source.kinds)))
    entry = Library()
    wrapper = entry.create_ir_module(source.name)
    EntryPoint(wrapper, source.name, lowered, source.kinds)
    entry.add_ir_module(wrapper)
    module, libraries = entry.modules[0], [lowered.library]
    for library in libraries:
        is_ours = isinstance(library, Library)
        for part in library.modules if is_ours else [library._get_module_for_linking()]:
            module.link_in(part, preserve=True)
        if is_ours:
            libraries += [each for each in dict.fromkeys(library.linked) if each not in libraries]
    return module


def _object_code(module: Any, entry_name: str) -> bytes:
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != entry_name:
            symbol.linkage = "internal"
    machine = new_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = True
    for _ in range(2):  # the first merges the helpers, and only then can loops be seen whole
        builder = llvm.create_pass_builder(machine, tuning)
        builder.getModulePassManager().run(module, builder)
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name.startswith(("numba", "NRT_", "_ZN")) and symbol.is_declaration:
            raise TypeError(f"{entry_name} needs {symbol.name}, which only Numba has.")
        if symbol.name.startswith("numba.dynamic"):
            raise TypeError(f"{entry_name} reads a global array that is too large to compile in.")
    return bytes(machine.emit_object(module))
