"""Compiles annotated Python with Numba.

A `Struct` subclass declares a C-like struct. Structs are passed by reference and live in memory that Python
allocated, so compiled code allocates nothing and counts no references. A function is compiled once, for the
types in its annotations, when a caller first needs it.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from types import SimpleNamespace
from typing import Annotated, Any, ParamSpec, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numpy.typing import NDArray

from pandemic_search.kernel.jit.cache import cache_folder

P = ParamSpec("P")
T = TypeVar("T")

Int8 = Annotated[int, np.int8]
Int32 = Annotated[int, np.int32]
Float32 = Annotated[float, np.float32]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

_CACHE_LINE = 64
_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
_GRIDS: dict[Any, Any] = {Floats: np.float32, Doubles: np.float64}
_OPTIONS = {"_nrt": False, "nogil": True, "fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class Struct:
    """Fields are scalars, structs, or arrays: `Annotated[list[int], 4]`, `Annotated[Floats, 4, 48]`."""


R = TypeVar("R", bound=Struct)


@cache
def dtype_of(kind: Any) -> Any:
    if kind in _SCALARS:
        return np.dtype(_SCALARS[kind])
    if get_origin(kind) is Annotated:
        base, *details = get_args(kind)
        if base in _SCALARS:
            return np.dtype(details[0])
        return np.dtype((_GRIDS.get(base) or dtype_of(get_args(base)[0]), tuple(details)))
    formats, offsets, size, widest = [], [], 0, 1
    for field in map(dtype_of, kind.__annotations__.values()):
        # A field that fills whole cache lines starts on one, which keeps vector loads from straddling two.
        alignment = _CACHE_LINE if field.itemsize % _CACHE_LINE == 0 else field.alignment
        size += -size % alignment
        formats.append(field)
        offsets.append(size)
        size += field.itemsize
        widest = max(widest, alignment)
    layout = {"names": list(kind.__annotations__), "formats": formats, "offsets": offsets}
    return np.dtype(cast(Any, {**layout, "itemsize": size + -size % widest}), align=True)


def allocate_many(kind: type[Struct], count: int) -> NDArray[np.void]:
    """Zeroed structs in a row, starting on a cache line."""
    dtype: np.dtype[np.void] = dtype_of(cast(Any, kind))
    room = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + count * dtype.itemsize].view(dtype)


def allocate(kind: type[R]) -> R:
    """One zeroed struct. Python reads and writes its fields through `fields`."""
    return cast(R, allocate_many(kind, 1)[0])


def fields(struct: Struct) -> Any:
    """The NumPy view of a struct, indexed by field name."""
    return struct


def _numba_type(kind: Any) -> Any:
    """In a signature, `list[T]` is a contiguous one-dimensional array."""
    if get_origin(kind) is list:
        return numba.from_dtype(dtype_of(get_args(kind)[0]))[::1]
    if get_origin(kind) is tuple:
        return numba.types.Tuple([_numba_type(part) for part in get_args(kind)])
    return numba.void if kind is None else numba.from_dtype(dtype_of(kind))


def _compile(dispatcher: Any) -> None:
    if not dispatcher.overloads:
        signature = inspect.signature(dispatcher.py_func)
        arguments = [_numba_type(parameter.annotation) for parameter in signature.parameters.values()]
        dispatcher.compile(_numba_type(signature.return_annotation)(*arguments))
        dispatcher.disable_compile()


class _Unassembled(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that waits to be linked into an entry point.

    Numba would optimise and assemble each routine along with all that it calls, at every level of the call
    tree. Doing so only for entry points halves the first launch.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _RoutineCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *details: Any) -> None:
        super().__init__(typing, target, _Unassembled(target.codegen(), "routine"), *details)


def _routine(function: Callable[P, T], **options: bool) -> Callable[P, T]:
    dispatcher = numba.njit(no_cpython_wrapper=True, pipeline_class=_RoutineCompiler, **options, **_OPTIONS)(
        function
    )
    call_template = dispatcher.get_call_template

    def compile_first(arguments: Any, keywords: Any) -> Any:
        # Left alone, Numba compiles a copy for every constant that a function is called with.
        _compile(dispatcher)
        return call_template(arguments, keywords)

    dispatcher.get_call_template = compile_first
    return cast(Callable[P, T], dispatcher)


def compiled(function: Callable[P, T]) -> Callable[P, T]:
    """A routine for other compiled code to call. Python cannot call it."""
    return _routine(function)


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """Like `compiled`, for a routine so small or so hot that a call would show in the profile."""
    return _routine(function, forceinline=True)


def _load(function: Callable[..., Any]) -> Any:
    config = numba.config
    usual = config.CACHE_DIR, config.LOOP_VECTORIZE
    # The kernel's vectors are explicit. Its other loops are so short that LLVM's vectors only slow them.
    config.CACHE_DIR, config.LOOP_VECTORIZE = str(cache_folder()), 0
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
        _compile(dispatcher)
    finally:
        config.CACHE_DIR, config.LOOP_VECTORIZE = usual
    return dispatcher


_struct_type = cache(numba.from_dtype)


class _RawStruct:
    """A struct's own bytes, as an argument.

    Numba finds a struct through its `data`, for which NumPy first spells out the whole layout. For a worker
    that takes half a millisecond of every call, with the GIL held.
    """

    def __init__(self, struct: np.void) -> None:
        self._numba_type_ = _struct_type(struct.dtype)
        self.data = np.asarray(struct).reshape(1).view(np.uint8)


def entry(function: Callable[P, T]) -> Callable[..., T]:
    """A routine for Python to call. It is kept on disk with everything that it calls, and frees the GIL."""

    loaded: list[Any] = []

    @wraps(function)
    def call(*arguments: Any) -> T:
        if not loaded:
            with global_compiler_lock:
                loaded.append(loaded[0] if loaded else _load(function))
        passed = (_RawStruct(value) if isinstance(value, np.void) else value for value in arguments)
        return cast(T, loaded[0](*passed))

    return call


def typed(decorator: Any, result: type[T]) -> Callable[[Any], Callable[..., T]]:
    """Applies one of Numba's untyped decorators, and tells the type checker what a call returns."""
    return cast(Callable[[Any], Callable[..., T]], decorator)
