"""Sets of cities and cards as 64-bit masks, and the machine instructions that work on them.

Each function is a Numba intrinsic: it gives the call's signature and a routine that emits LLVM code.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from pandemic_search.kernel.jit.compiler import typed

WORD = ir.IntType(64)


def _trailing_zeros(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.true_bit)


@typed(intrinsic, int)
def count(_: Any, mask: Any) -> Any:
    """How many members the set has."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@typed(intrinsic, int)
def lowest(_: Any, mask: Any) -> Any:
    """The first member of a set that is not empty."""
    return types.int64(types.int64), lambda context, builder, signature, args: _trailing_zeros(builder, *args)


@typed(intrinsic, int)
def mix(_: Any, first: Any, second: Any) -> Any:
    """A hash of two words: the halves of their wide product, folded together."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        salted = map(builder.xor, args, (WORD(0x2D358DCCAA6C78A5), WORD(0x4B33A62ED433D4A3)))
        product = builder.mul(*(builder.zext(word, wide) for word in salted))
        return builder.xor(builder.trunc(product, WORD), builder.trunc(builder.lshr(product, wide(64)), WORD))

    return types.int64(types.int64, types.int64), emit


@typed(intrinsic, int)
def stride(_: Any, start: Any, step: Any, steps: Any) -> Any:
    """`start + step * steps`, wrapping round: Numba's own arithmetic may assume that nothing overflows."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(args[0], builder.mul(args[1], args[2]))

    return types.int64(types.int64, types.int64, types.int64), emit


@typed(intrinsic, type(None))
def copy(_: Any, target: Any, source: Any) -> Any:
    """Overwrites one struct with another of its kind."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memmove(builder, args[0], args[1], WORD(target.size), 1)
        return context.get_dummy_value()

    return types.void(target, target), emit


@typed(intrinsic, int)
def take_ticket(_: Any, counter: Any) -> Any:
    """Adds one to an array's first number and gives what it was, safely while other threads do the same."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = context.make_array(counter)(context, builder, args[0]).data
        return builder.atomic_rmw("add", place, WORD(1), "acq_rel")

    return types.int64(counter), emit


class _Members(types.SimpleIteratorType):  # type: ignore[misc]
    """The state of a loop over a mask: a pointer to the members still to come."""

    def __init__(self) -> None:
        super().__init__("members", types.int64)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@typed(intrinsic, range)
def members(_: Any, mask: Any) -> Any:
    """Loops over a set, lowest member first."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once_value(builder, args[0])

    return _Members()(types.int64), emit


def _next_member(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    rest = builder.load(args[0])
    more = builder.icmp_unsigned("!=", rest, WORD(0))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_trailing_zeros(builder, rest))
        builder.store(builder.and_(rest, builder.sub(rest, WORD(1))), args[0])


lower_builtin("iternext", _Members)(iternext_impl(RefType.UNTRACKED)(_next_member))
