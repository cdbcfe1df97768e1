"""The value network's forward pass.

A position is a block of features for each colour, for each player and for the whole game (see `layout`).
All colours go through the same first layer, as do all players, and the game's block joins each. The results
are summed by kind, so what is learnt about one colour or seat holds for the others. Two dense layers follow.
"""

from typing import Annotated

from pandemic_search.kernel.features.layout import BLOCKS, FEATURES, GAME_BLOCK, PLAYER_BLOCKS
from pandemic_search.kernel.jit.bits import members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import SPAN, differing, maximum, row, set_row, span, total, widened_row
from pandemic_search.kernel.jit.structs import Float32, Floats, Halves, Struct
from pandemic_search.kernel.rules.board import COLOR_COUNT

FIRST, SECOND, THIRD = 96, 64, 32  # widths of the layers

# The first layer's four matrices, one above the other, and the sums that they feed.
_COLOR, _PLAYER, _GAME_FOR_COLORS, _GAME_FOR_PLAYERS = (FEATURES * i for i in range(4))
_COLOR_CONTEXT, _PLAYER_CONTEXT = GAME_BLOCK, GAME_BLOCK + 1


class Network(Struct):
    """Fetching the two large matrices takes longer than multiplying by them, so they are kept in 16 bits."""

    first: Annotated[Halves, 4 * FEATURES, FIRST]
    first_bias: Annotated[Floats, 2, FIRST]
    second: Annotated[Halves, 2 * FIRST, SECOND]
    second_bias: Annotated[Floats, SECOND]
    third: Annotated[Floats, SECOND, THIRD]
    third_bias: Annotated[Floats, THIRD]
    last: Annotated[Floats, THIRD]
    last_bias: Float32


class Activations(Struct):
    features: Annotated[Floats, BLOCKS, FEATURES]
    summed: Annotated[Floats, BLOCKS, FEATURES]  # the features that `sums` stands for
    sums: Annotated[Floats, BLOCKS + 1, FIRST]
    pooled: Annotated[Floats, 2, FIRST]
    second: Annotated[Floats, SECOND]


@compiled
def restart(activations: Activations, network: Network) -> None:
    """Drops the running sums, and the rounding errors that they have gathered."""
    for block in range(BLOCKS):
        set_row(activations.features, block, 0)  # nothing else would clear a seat that this game leaves empty
        set_row(activations.summed, block, 0)
        set_row(activations.sums, block, 0)
    set_row(activations.sums, _COLOR_CONTEXT, row(network.first_bias, 0))
    set_row(activations.sums, _PLAYER_CONTEXT, row(network.first_bias, 1))


@inlined
def _update(activations: Activations, network: Network, block: int, matrix: int, target: int) -> None:
    """Neighbouring positions share most features, so only those that changed touch the first layer."""
    sums = row(activations.sums, target)
    for start in range(0, FEATURES, SPAN):
        now, before = span(activations.features, block, start), span(activations.summed, block, start)
        for i in members(differing(now, before)):
            change = activations.features[block, start + i] - activations.summed[block, start + i]
            sums = sums + widened_row(network.first, matrix + start + i) * change
    set_row(activations.sums, target, sums)


@inlined
def _pool(activations: Activations, kind: int, start: int, blocks: int) -> None:
    context = row(activations.sums, _COLOR_CONTEXT + kind)
    pooled = maximum(row(activations.sums, start) + context, 0)
    for block in range(start + 1, start + blocks):
        pooled = pooled + maximum(row(activations.sums, block) + context, 0)
    set_row(activations.pooled, kind, pooled)


@compiled
def forward(activations: Activations, network: Network, players: int) -> float:
    """The log-odds of winning, for the features now written."""
    for block in range(PLAYER_BLOCKS + players):
        _update(activations, network, block, _COLOR if block < PLAYER_BLOCKS else _PLAYER, block)
        set_row(activations.summed, block, row(activations.features, block))
    for kind in range(2):
        _update(activations, network, GAME_BLOCK, _GAME_FOR_COLORS + FEATURES * kind, _COLOR_CONTEXT + kind)
    set_row(activations.summed, GAME_BLOCK, row(activations.features, GAME_BLOCK))
    _pool(activations, 0, 0, COLOR_COUNT)
    _pool(activations, 1, PLAYER_BLOCKS, players)

    second = row(network.second_bias, 0)
    for kind in range(2):
        for start in range(0, FIRST, SPAN):
            for unit in members(differing(span(activations.pooled, kind, start), 0)):
                weights = widened_row(network.second, kind * FIRST + start + unit)
                second = second + weights * activations.pooled[kind, start + unit]
    second = maximum(second, 0)
    set_row(activations.second, 0, second)

    third = row(network.third_bias, 0)
    for unit in members(differing(second, 0)):
        third = third + row(network.third, unit) * activations.second[unit]
    return total(maximum(third, 0) * row(network.last, 0)) + network.last_bias
