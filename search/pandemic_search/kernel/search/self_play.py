"""Plays a game against the decks, and writes down each position with the value that it should have had.

The targets are TD(lambda) returns with the luck taken out. At each draw and Infect step the network's values
are averaged over many other ways that the cards could have fallen. Of the way that they did fall, only what
was learnt later is kept: the gap between the next position's target and its value.
"""

from typing import Annotated

from pandemic_search.kernel.features.evaluate import chance_of, evaluate_game
from pandemic_search.kernel.features.layout import BLOCKS, FEATURES
from pandemic_search.kernel.features.network import restart
from pandemic_search.kernel.jit.bits import copy, mix
from pandemic_search.kernel.jit.compiler import Floats, Struct, compiled, entry
from pandemic_search.kernel.jit.simd import row, set_row
from pandemic_search.kernel.rules.board import ALL_CURED
from pandemic_search.kernel.rules.chance import infect_cities, reseed, uniform
from pandemic_search.kernel.rules.state import ACTIONS, LOST, Game, cards_left
from pandemic_search.kernel.search.beam import search_turn
from pandemic_search.kernel.search.interrupts import reach_infection
from pandemic_search.kernel.search.worker import Worker

MAX_ROWS = 3 * 28
_DRAW_SAMPLES, _INFECT_SAMPLES, _RUNNERS_UP = 12, 8, 8


class Example(Struct):
    features: Annotated[Floats, BLOCKS, FEATURES]
    value: float  # the network's own
    ahead: float  # its mean over what can come next
    target: float


class Style(Struct):
    width: int
    exploration: float  # the share of turns that play a runner-up
    memory: float  # lambda


@compiled
def _note(worker: Worker, game: Game, example: Example) -> None:
    example.value = evaluate_game(worker.evaluator, game)
    for block in range(BLOCKS):
        set_row(example.features, block, row(worker.evaluator.work.activations.features, block))


@compiled
def _step(worker: Worker, game: Game) -> None:
    if game.decks.phase == ACTIONS:
        reach_infection(worker.interrupts, worker.evaluator, game)
    else:
        infect_cities(game)


@compiled
def _mean_ahead(worker: Worker, game: Game, samples: int) -> float:
    mean = 0.0
    for sample in range(samples):
        copy(worker.trial, game)
        reseed(worker.trial, 2 + game.decks.phase)
        worker.trial.sample = sample
        _step(worker, worker.trial)
        mean += evaluate_game(worker.evaluator, worker.trial) / samples
    return mean


@compiled
def _act(worker: Worker, game: Game, style: Style) -> float:
    """Plays a turn's actions, and returns the value of the best ones."""
    beam, roll = worker.beam, uniform(mix(mix(game.seed, -1), 0)) / max(style.exploration, 1e-9)
    ends = search_turn(beam, worker.evaluator, game, style.width, _RUNNERS_UP if roll < 1 else 1)
    won = beam.nodes[beam.best[0]].pieces.cured == ALL_CURED
    copy(game.pieces, beam.nodes[beam.best[0 if won or roll >= 1 else int(roll * ends)]].pieces)
    game.decks.actions_left = 0
    return chance_of(beam.values[beam.best[0]])


@entry
def self_play(worker: Worker, game: Game, style: Style, examples: list[Example]) -> int:
    """Plays the game to its end. Returns how many examples it wrote."""
    restart(worker.evaluator.work.activations, worker.evaluator.network)
    decks, written = game.decks, 0
    while decks.phase != LOST and game.pieces.cured != ALL_CURED:
        acting = decks.phase == ACTIONS and decks.actions_left > 0
        if decks.phase == ACTIONS and not acting and cards_left(decks) < 2:
            break
        example = examples[written]
        written += 1
        _note(worker, game, example)
        if acting:
            example.ahead = _act(worker, game, style)
        else:
            example.ahead = _mean_ahead(
                worker, game, _DRAW_SAMPLES if decks.phase == ACTIONS else _INFECT_SAMPLES
            )
            _step(worker, game)
    surprise = 0.0
    for i in range(written - 1, -1, -1):
        examples[i].target = examples[i].ahead + style.memory * surprise
        surprise = examples[i].target - examples[i].value
    return written
