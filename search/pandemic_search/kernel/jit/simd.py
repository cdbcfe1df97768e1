"""Explicit vectors of 32-bit floats, which LLVM fits to whatever registers the CPU has.

A vector is one whole row of a struct's `Floats` or `Halves` field, and takes its width from that field.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pandemic_search.kernel.jit.bits import WORD
from pandemic_search.kernel.jit.compiler import typed
from pandemic_search.kernel.jit.structs import Floats, Halves

SPAN = 48
_LANES = 16
_CHUNK = ir.VectorType(ir.FloatType(), _LANES)
_INDEX = ir.IntType(32)
_PAIRS = ir.VectorType(_INDEX, _LANES)  # two halves in each lane
_LaneWise = Callable[[Any, Any, Any], Any]

if TYPE_CHECKING:
    Vector = Floats
else:
    Vector = object


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.chunks = width // _LANES
        super().__init__(f"vector{width}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, ir.ArrayType(_CHUNK, kind.chunks))


def _shuffle(builder: Any, chunk: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(chunk, chunk, ir.VectorType(_INDEX, _LANES)(order))


def _chunks(context: Any, builder: Any, kind: Any, value: Any, count: int) -> list[Any]:
    """A vector's pieces. A number stands for a vector with that number in every lane."""
    if isinstance(kind, _Vector):
        return list(cgutils.unpack_tuple(builder, value, count))
    number = context.cast(builder, value, kind, types.float32)
    return [_shuffle(builder, builder.insert_element(_CHUNK(None), number, _INDEX(0)), [0] * _LANES)] * count


def _pairs(context: Any, builder: Any, signature: Any, args: Any) -> list[tuple[Any, ...]]:
    count = signature.args[0].chunks
    both = (_chunks(context, builder, *operand, count) for operand in zip(signature.args, args, strict=True))
    return list(zip(*both, strict=True))


def _row_start(context: Any, builder: Any, kind: Any, matrix: Any, index: Any) -> Any:
    data = context.make_array(kind)(context, builder, matrix).data
    return builder.gep(data, [builder.mul(index, WORD(kind.shape[-1]))])


def _row_chunks(context: Any, builder: Any, kind: Any, matrix: Any, index: Any) -> list[Any]:
    start = builder.bitcast(_row_start(context, builder, kind, matrix, index), _CHUNK.as_pointer())
    return [builder.gep(start, [WORD(i)]) for i in range(kind.shape[-1] // _LANES)]


@typed(intrinsic, Vector)
def row(_: Any, matrix: Any, index: Any) -> Any:
    """Loads a row. A field of one dimension has only row 0."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = _row_chunks(context, builder, matrix, *args)
        return cgutils.pack_array(builder, [builder.load(place, align=4) for place in places])

    return _Vector(matrix.shape[-1])(matrix, types.int64), emit


def to_halves(matrix: Floats) -> Halves:
    """Rounds to the top 16 bits (bfloat16), and pairs each number with the one that is a chunk further on.

    A shift and a mask then widen two chunks, which any processor can do.
    """
    halves = ((np.asarray(matrix, np.float32).view(np.uint32) + 0x8000) >> 16).astype(np.uint16)
    return halves.reshape(-1, 2, _LANES).swapaxes(1, 2).reshape(matrix.shape)


@typed(intrinsic, Vector)
def widened_row(_: Any, matrix: Any, index: Any) -> Any:
    """Loads a row of `Halves`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.bitcast(_row_start(context, builder, matrix, *args), _PAIRS.as_pointer())
        chunks: list[Any] = []
        for i in range(matrix.shape[-1] // (2 * _LANES)):
            pairs = builder.load(builder.gep(start, [WORD(i)]), align=4)
            chunks += (
                builder.shl(pairs, _PAIRS([16] * _LANES)),
                builder.and_(pairs, _PAIRS([-1 << 16] * _LANES)),
            )
        return cgutils.pack_array(builder, [builder.bitcast(chunk, _CHUNK) for chunk in chunks])

    return _Vector(matrix.shape[-1])(matrix, types.int64), emit


@typed(intrinsic, type(None))
def set_row(_: Any, matrix: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = _row_chunks(context, builder, matrix, *args[:2])
        for place, chunk in zip(places, _chunks(context, builder, vector, args[2], len(places)), strict=True):
            builder.store(chunk, place, align=4)
        return context.get_dummy_value()

    return types.void(matrix, types.int64, vector), emit


@typed(intrinsic, type(None))
def put(_: Any, matrix: Any, index: Any, columns: Any, numbers: Any) -> Any:
    """Writes a tuple of numbers and truth values into a run of a row's columns, which must be as long."""
    if len(columns) != len(numbers):
        raise TypeError(f"{len(numbers)} numbers for {len(columns)} columns")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.gep(
            _row_start(context, builder, matrix, *args[:2]), [builder.extract_value(args[2], 0)]
        )
        for i, kind in enumerate(numbers):
            number = context.cast(builder, builder.extract_value(args[3], i), kind, types.float32)
            builder.store(number, builder.gep(start, [WORD(i)]))
        return context.get_dummy_value()

    return types.void(matrix, types.int64, columns, numbers), emit


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _smaller(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


def _lane_by_lane(combine: _LaneWise) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = _pairs(context, builder, signature, args)
        return cgutils.pack_array(builder, [combine(builder, *pair) for pair in pairs])

    return emit


def _across_lanes(combine: _LaneWise) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        chunk = reduce(lambda a, b: combine(builder, a, b), cgutils.unpack_tuple(builder, args[0]))
        for half in (8, 4, 2, 1):
            chunk = combine(builder, chunk, _shuffle(builder, chunk, [i ^ half for i in range(_LANES)]))
        return builder.fpext(builder.extract_element(chunk, _INDEX(0)), ir.DoubleType())

    return emit


def _true_lanes(comparison: str) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = WORD(0)
        for i, pair in enumerate(_pairs(context, builder, signature, args)):
            flags = builder.bitcast(builder.fcmp_ordered(comparison, *pair), ir.IntType(_LANES))
            mask = builder.or_(mask, builder.shl(builder.zext(flags, WORD), WORD(i * _LANES)))
        return mask

    return emit


@typed(intrinsic, Vector)
def maximum(_: Any, vector: Any, other: Any) -> Any:
    return vector(vector, other), _lane_by_lane(_larger)


@typed(intrinsic, Vector)
def minimum(_: Any, vector: Any, other: Any) -> Any:
    return vector(vector, other), _lane_by_lane(_smaller)


@typed(intrinsic, float)
def total(_: Any, vector: Any) -> Any:
    return types.float64(vector), _across_lanes(ir.IRBuilder.fadd)


@typed(intrinsic, float)
def highest(_: Any, vector: Any) -> Any:
    return types.float64(vector), _across_lanes(_larger)


@typed(intrinsic, int)
def differing(_: Any, vector: Any, other: Any) -> Any:
    """The set of lanes in which two vectors of at most 64 lanes differ."""
    return types.int64(vector, other), _true_lanes("!=")


@typed(intrinsic, Vector)
def span(_: Any, matrix: Any, index: Any, column: Any) -> Any:
    """Loads SPAN numbers of a row from this column on, for rows too wide for one mask."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        start = builder.gep(_row_start(context, builder, matrix, *args[:2]), [args[2]])
        chunks = ir.ArrayType(_CHUNK, SPAN // _LANES)
        return builder.load(builder.bitcast(start, chunks.as_pointer()), align=4)

    return _Vector(SPAN)(matrix, types.int64, types.int64), emit


def _define(symbol: Any, combine: _LaneWise) -> None:
    """Lets `vector + x`, `vector - x` and `vector * x` take a vector or a number on the right."""
    type_callable(symbol)(lambda context: lambda left, right: left if isinstance(left, _Vector) else None)
    for right in (_Vector, types.Number):
        lower_builtin(symbol, _Vector, right)(_lane_by_lane(combine))


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
