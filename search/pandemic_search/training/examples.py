"""What the network learns from. An example keeps its position, which is smaller than its features."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from pandemic_data.model.board import MAX_OUTBREAKS
from pandemic_search.kernel.features.evaluate import describe, is_turn_start, prepare
from pandemic_search.kernel.features.layout import BLOCKS, FEATURES, GAME_BLOCK, PLAYER_BLOCKS
from pandemic_search.kernel.jit.compiler import entry
from pandemic_search.kernel.jit.simd import row, set_row
from pandemic_search.kernel.jit.structs import Float32, Floats, Shorts, Struct, Structs, allocate_many, fields
from pandemic_search.kernel.rules.board import ALL_CURED, COLOR_COUNT
from pandemic_search.kernel.rules.state import ACTIONS, LOST, Game
from pandemic_search.kernel.search.worker import Worker
from pandemic_search.network.outlook import COLUMNS, LONGEST_GAME, LOSSES

_RETRY_TURNS, _SOME_HOPE, _IN_DOUBT = 10, 0.25, 0.08


class Example(Struct):
    game: Game
    value: Float32  # the network's own
    ahead: Float32  # its mean over what can come next
    target: (
        Float32  # may fall outside 0 to 1, with the luck out. Clipping it would pull the mean to the middle
    )
    weakness: Float32  # of the game's players
    retry: bool  # a later game may start here
    labels: Annotated[Floats, COLUMNS]  # for the heads; NaN where the game does not tell


class Block(Struct):
    features: Annotated[Shorts, FEATURES]


@entry
def _describe(worker: Worker, examples: list[Example], places: list[int], blocks: list[Block]) -> None:
    for i in range(len(places)):
        game = examples[places[i]].game
        prepare(worker.evaluator, game.decks, is_turn_start(game.decks))
        describe(worker.evaluator.work, game.pieces)
        for block in range(BLOCKS):
            if block < PLAYER_BLOCKS + game.decks.players or block == GAME_BLOCK:
                features = row(worker.evaluator.work.activations.features, block)
                set_row(blocks[block * len(places) + i].features, 0, features)


def features_of(worker: Worker, examples: Structs, places: NDArray[np.int64]) -> Shorts:
    """Of the examples at these places, as `Pass` takes them."""
    blocks = allocate_many(Block, BLOCKS * len(places))
    _describe(worker, examples, places, blocks)
    return blocks.view(np.int16).reshape(BLOCKS, -1, FEATURES)


def _turn_starts(examples: Structs) -> NDArray[np.bool_]:
    decks = examples["game"]["decks"]
    return np.asarray((decks["phase"] == ACTIONS) & (decks["actions_left"] > 0))


def mark_retries(examples: Structs) -> None:
    """One game's turns where the network errs most: before a loss, or in doubt near the deck's end."""
    starts, values = _turn_starts(examples), examples["value"]
    lost = examples["ahead"][-1] < 0.5  # the last chance is the game's result, even if it stopped early
    before_loss = lost & (np.cumsum(starts) > starts.sum() - _RETRY_TURNS) & (values > _SOME_HOPE)
    late = examples["game"]["decks"]["pile_sizes"].sum(axis=1) <= 2 * _RETRY_TURNS
    examples["retry"] = starts & (before_loss | late & (np.minimum(values, 1 - values) > _IN_DOUBT))
    examples["retry"][0] = False  # or a retry's own start would breed


def label(examples: Structs, end: Game) -> None:
    """Writes what became of a game that was played to its end."""
    decks, cured = fields(end)["decks"], fields(end)["pieces"]["cured"]
    then, labels = examples["game"]["decks"], np.full((len(examples), COLUMNS), np.nan)
    outbreaks = min(decks["outbreaks"], MAX_OUTBREAKS)
    if cured != ALL_CURED:
        broke_out, struck = outbreaks == MAX_OUTBREAKS, decks["phase"] == LOST
        labels[:, : len(LOSSES)] = broke_out, struck and not broke_out, not struck
    labels[:, len(LOSSES)] = (outbreaks - then["outbreaks"]) / MAX_OUTBREAKS
    turns = np.cumsum(_turn_starts(examples))
    for color, cure in enumerate(np.hsplit(labels[:, len(LOSSES) + 1 :], COLOR_COUNT)):
        (before,) = np.nonzero(~examples["game"]["pieces"]["cured"] >> color & 1)
        cure[before, 0] = cured >> color & 1
        if cured >> color & 1 and len(before):
            cure[before, 1] = (turns[before[-1]] - turns[before]) / LONGEST_GAME
    examples["labels"] = labels
