"""A builder that compiles in a fraction of the time, and calls more cheaply, through Numba's inner classes.

Nothing else in the kernel uses those. If a new Numba changes them, `compiler` turns to the plain builder.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any, ClassVar

import numba
import numpy as np
from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.cpython import slicing

from pandemic_search.kernel.jit.builder import Builder, Function, signature_of


class _Unassembled(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that waits to be linked into its callers.

    Numba would optimise and assemble each routine along with all that it calls, at every level of the call
    tree. Here that is done once, at the top.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _RoutineCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *details: Any) -> None:
        super().__init__(typing, target, _Unassembled(target.codegen(), "routine"), *details)


_struct_type = cache(numba.from_dtype)


class _RawStruct:
    """A struct's own bytes, as an argument.

    Numba finds a struct through its `data`, for which NumPy first spells out the whole layout. For a worker
    that takes half a millisecond of every call, with the GIL held.
    """

    def __init__(self, struct: np.void) -> None:
        self._numba_type_ = _struct_type(struct.dtype)
        self.data = np.asarray(struct).reshape(1).view(np.uint8)


@contextmanager
def _no_negative_indices() -> Iterator[None]:
    """The kernel uses none, and Numba's test for them costs three instructions at every subscript."""
    with global_compiler_lock:  # so that nobody else's code is compiled meanwhile
        usual, slicing.fix_index = slicing.fix_index, lambda builder, index, size: index
        try:
            yield
        finally:
            slicing.fix_index = usual


def _symbol(function: Function) -> str:
    return f"{function.__module__}.{function.__name__}"


class FastBuilder(Builder):
    name = "fast"
    links = True
    # No reference counts, and no passes that look for array expressions.
    options: ClassVar[dict[str, Any]] = {**Builder.options, "_nrt": False, "no_rewrites": True}
    routine_options: ClassVar[dict[str, Any]] = {
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "pipeline_class": _RoutineCompiler,
    }

    def __init__(self) -> None:
        super().__init__()
        self._linked: dict[Function, Any] = {}

    def linked_routine(self, function: Function) -> Any:
        return numba.types.ExternalFunction(_symbol(function), signature_of(function))

    def link(self, function: Function, *, stub: bool = False) -> None:
        if function not in self._linked:
            code = self._linked[function] = None if stub else self._cached(function, numba.cfunc)
            binding.add_symbol(_symbol(function), code.address if code else 1)

    def argument(self, value: Any) -> Any:
        return _RawStruct(value) if isinstance(value, np.void) else value

    def _cached(self, function: Function, decorator: Any) -> Any:
        with _no_negative_indices():
            return super()._cached(function, decorator)
