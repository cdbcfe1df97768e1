"""The decorators that mark kernel code. A function is compiled once, for the types in its annotations."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from numba.extending import typeof_impl

from pandemic_search.kernel.jit import cache
from pandemic_search.kernel.jit.builder import Builder, Function

P = ParamSpec("P")
T = TypeVar("T")

LINKED: list[Function] = []  # in the order of their definitions, so each comes after those that it calls

_lock = threading.RLock()
_builder: Builder | None = None


def _fallback_note() -> Path:
    """Its presence spares each later launch the fast builder's failure."""
    return cache.cache_folder() / "fast-builder-failed"


def _first_builder() -> Builder:
    if os.path.exists(_fallback_note()):  # noqa: PTH110  (Path.exists raises in an unreadable folder)
        return Builder()
    try:
        from pandemic_search.kernel.jit.fast_builder import FastBuilder
    except Exception:
        return Builder()
    return FastBuilder()


def current_builder() -> Builder:
    global _builder
    _builder = _builder or _first_builder()
    return _builder


def with_builder(job: Callable[[Builder], T]) -> T:
    """If the fast builder fails at a job, the plain one does that job and all later ones."""
    global _builder
    with _lock:
        builder = current_builder()
        try:
            return job(builder)
        except Exception:
            if builder.name == Builder.name:
                raise
        _builder = Builder()
        try:
            result = job(_builder)
        except Exception:  # so the fault is the job's
            _builder = builder
            raise
        with suppress(OSError):
            _fallback_note().touch()
        return result


@dataclass(frozen=True)
class _Routine:
    """Stands for a function until compiled code calls it, and Numba asks for its type."""

    build: Callable[[Builder], Any]


typeof_impl.register(_Routine)(lambda routine, context: routine.build(current_builder()))


def compiled(function: Callable[P, T]) -> Callable[P, T]:
    """A routine for other compiled code to call. Python cannot call it."""
    return cast(Callable[P, T], _Routine(lambda builder: builder.routine(function)))


def inlined(function: Callable[P, T]) -> Callable[P, T]:
    """Like `compiled`, for a routine so small or so hot that a call would show in the profile."""
    return cast(Callable[P, T], _Routine(lambda builder: builder.routine(function, inline=True)))


def linked(function: Callable[P, T]) -> Callable[P, T]:
    """Like `compiled`, for a large routine. Its callers share one copy, which is kept on disk by itself."""
    LINKED.append(function)
    return cast(Callable[P, T], _Routine(lambda builder: builder.linked_routine(function)))


def load(builder: Builder, function: Function) -> Function:
    """An entry point's code, from the disk if it is there."""
    for routine in LINKED:
        builder.link(routine)
    return builder.entry(function)


def entry(function: Callable[P, T]) -> Callable[..., T]:
    """A routine for Python to call. It frees the GIL."""
    ready: list[Function] = []

    def first_call(builder: Builder, arguments: tuple[Any, ...]) -> T:
        code = load(builder, function)
        result = code(*map(builder.argument, arguments))  # here, so that a refused argument is noticed too
        ready.append(lambda *later: code(*map(builder.argument, later)))
        return cast(T, result)

    @wraps(function)
    def call(*arguments: Any) -> T:
        if ready:
            return cast(T, ready[0](*arguments))
        return with_builder(lambda builder: first_call(builder, arguments))

    return call


def typed(decorator: Any, result: type[T]) -> Callable[[Any], Callable[..., T]]:
    """Applies one of Numba's untyped decorators, and tells the type checker what a call returns."""
    return cast(Callable[[Any], Callable[..., T]], decorator)
