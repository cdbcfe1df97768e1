"""The value network in NumPy, for learning: the twin of the kernel's forward pass, with its gradient."""

import numpy as np

from pandemic_search.kernel.features.layout import (
    COLOR_NAMES,
    FEATURES,
    GAME_BLOCK,
    GAME_NAMES,
    PLAYER_BLOCKS,
    PLAYER_NAMES,
)
from pandemic_search.kernel.features.network import FIRST, Network
from pandemic_search.kernel.jit.compiler import Floats, dtype_of
from pandemic_search.kernel.rules.board import COLOR_COUNT, MAX_SEATS, ROLE_COUNT
from pandemic_search.kernel.search.worker import Weights

COLOR_FEATURES, PLAYER_FEATURES, GAME_FEATURES = map(len, (COLOR_NAMES, PLAYER_NAMES, GAME_NAMES))
ROW = COLOR_COUNT * COLOR_FEATURES + MAX_SEATS * PLAYER_FEATURES + GAME_FEATURES
_SHAPES = {name: dtype_of(Network)[name].shape for name in Network.__annotations__}
_ENDS = np.cumsum([np.prod(shape, dtype=int) for shape in _SHAPES.values()])


def to_rows(features: Floats) -> Floats:
    """Flattens positions' blocks, without their unused columns."""
    players = features[:, PLAYER_BLOCKS:GAME_BLOCK, :PLAYER_FEATURES]
    parts = (features[:, :PLAYER_BLOCKS, :COLOR_FEATURES], players, features[:, GAME_BLOCK, :GAME_FEATURES])
    return np.concatenate([part.reshape(len(features), -1) for part in parts], axis=1)


def layers(flat: Floats) -> Weights:
    """Named views of one long vector of weights."""
    parts = np.split(flat, _ENDS[:-1])
    return {name: part.reshape(shape) for (name, shape), part in zip(_SHAPES.items(), parts, strict=True)}


def matrices(flat: Floats) -> list[Floats]:
    """Views of the same vector, one for each matrix that is optimised as a whole."""
    weights = layers(flat)
    colors, players, *game = np.split(weights.pop("first"), 4)
    return [
        colors[:COLOR_FEATURES],
        players[:PLAYER_FEATURES],
        *(part[:GAME_FEATURES] for part in game),
        *map(np.atleast_2d, weights.values()),
    ]


def random_weights(rng: np.random.Generator) -> Floats:
    flat = np.zeros(_ENDS[-1], np.float32)
    weights = layers(flat)
    for name, spread in (("first", 0.1), ("second", 0.03), ("third", 0.15), ("last", 0.1)):
        weights[name][:] = rng.normal(0, spread, weights[name].shape)
    weights["last_bias"][...] = -2
    return flat


class Pass:
    """A forward pass over a batch of rows, kept so that its gradient can be taken."""

    def __init__(self, flat: Floats, rows: Floats) -> None:
        self.flat, self.weights = flat, layers(flat)
        weights, size = self.weights, len(rows)
        colors, players, self.game = np.split(
            rows, [COLOR_COUNT * COLOR_FEATURES, ROW - GAME_FEATURES], axis=1
        )
        self.blocks = (colors.reshape(-1, COLOR_FEATURES), players.reshape(-1, PLAYER_FEATURES))
        first = weights["first"].reshape(4, FEATURES, FIRST)
        self.hidden = []
        for kind, blocks in enumerate(self.blocks):
            sums = (blocks @ first[kind, : blocks.shape[1]]).reshape(size, -1, FIRST)
            sums += (self.game @ first[2 + kind, :GAME_FEATURES] + weights["first_bias"][kind])[:, None]
            self.hidden.append(np.maximum(sums, 0, out=sums))
        # An empty seat has no role.
        self.hidden[1] *= self.blocks[1][:, :ROLE_COUNT].sum(axis=1).reshape(size, MAX_SEATS, 1)
        self.pooled = np.concatenate([_sum_blocks(hidden) for hidden in self.hidden], axis=1)
        self.second = np.maximum(self.pooled @ weights["second"] + weights["second_bias"], 0)
        self.third = np.maximum(self.second @ weights["third"] + weights["third_bias"], 0)
        self.log_odds: Floats = self.third @ weights["last"] + weights["last_bias"]
        self.chances: Floats = 0.5 + 0.5 * np.tanh(self.log_odds / 2)

    def gradient(self, targets: Floats) -> Floats:
        """Of the mean cross-entropy between the chances and the targets."""
        weights, flat = self.weights, np.zeros_like(self.flat)
        slopes = layers(flat)
        error = (self.chances - targets) / len(targets)
        slopes["last"][:], slopes["last_bias"][...] = error @ self.third, error.sum()
        error = np.outer(error, weights["last"]) * (self.third > 0)
        slopes["third"][:], slopes["third_bias"][:] = self.second.T @ error, error.sum(axis=0)
        error = error @ weights["third"].T * (self.second > 0)
        slopes["second"][:], slopes["second_bias"][:] = self.pooled.T @ error, error.sum(axis=0)
        first = slopes["first"].reshape(4, FEATURES, FIRST)
        for kind, blocks in enumerate(self.blocks):
            pooled = error @ weights["second"][kind * FIRST : (kind + 1) * FIRST].T
            each = pooled[:, None] * (self.hidden[kind] > 0)
            shared = _sum_blocks(each)
            first[kind, : blocks.shape[1]] = blocks.T @ each.reshape(-1, FIRST)
            first[2 + kind, :GAME_FEATURES], slopes["first_bias"][kind] = (
                self.game.T @ shared,
                shared.sum(axis=0),
            )
        return flat


def _sum_blocks(values: Floats) -> Floats:
    # Several times faster than NumPy's own sum over a short middle axis.
    return sum((values[:, i] for i in range(1, values.shape[1])), values[:, 0])
