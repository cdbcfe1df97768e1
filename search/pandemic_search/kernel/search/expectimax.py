"""Expectimax by sampling: carries a choice through draws, infections and the next players' best replies.

The value of a choice is split into terms, so that each can have as many samples as its cost allows.
Term 0 is the mean, over the draw and the infections, of the network's value at the next turn's start: cheap,
and where nearly all the luck lies. Term `d` is what searching the reply at depth `d` adds to the terms before
it: dear, but small and steady.
"""

from typing import Annotated

from pandemic_search.advice import MAX_DEPTH
from pandemic_search.kernel.features.evaluate import chance_of, evaluate_game
from pandemic_search.kernel.features.network import restart
from pandemic_search.kernel.jit.bits import copy, mix
from pandemic_search.kernel.jit.compiler import Struct, compiled, inlined
from pandemic_search.kernel.rules.board import ALL_CURED
from pandemic_search.kernel.rules.chance import reseed, resolve_forecast
from pandemic_search.kernel.rules.state import ACTIONS, LOST, Game
from pandemic_search.kernel.search.beam import take_turn
from pandemic_search.kernel.search.interrupts import finish_turn
from pandemic_search.kernel.search.worker import Worker

QUICK_SAMPLES = 16
REPLY_WIDTH = 1


class Probe(Struct):
    """One round of samples for one choice. Choices meet the same cards in the same round."""

    game: int  # its place among the games
    round: int
    depth: int  # how many replies to search
    terms: Annotated[list[float], MAX_DEPTH + 1]
    positions: int  # how many it scored
    done: Annotated[list[int], 1]  # a counter, so that it is raised only after the results are written


@inlined
def _decided(game: Game) -> bool:
    return game.decks.phase == LOST or game.pieces.cured == ALL_CURED


@compiled
def _next_turn(worker: Worker, game: Game) -> float:
    """Plays on to the next turn's start, and returns the network's value there."""
    if not _decided(game):
        if game.decks.phase == ACTIONS and game.decks.actions_left:
            if game.decks.forecasting:
                resolve_forecast(game)
            take_turn(worker.beam, worker.evaluator, game, REPLY_WIDTH)
        if not _decided(game):
            finish_turn(worker.interrupts, worker.evaluator, game)
    return evaluate_game(worker.evaluator, game)


@compiled
def _mean_next_turn(worker: Worker, game: Game, seed: int, first: int) -> float:
    trial, mean = worker.trial, 0.0
    for sample in range(first, first + QUICK_SAMPLES):
        copy(trial, game)
        trial.seed, trial.sample = seed, sample
        mean += _next_turn(worker, trial)
    return mean / QUICK_SAMPLES


@compiled
def run_probe(worker: Worker, start: Game, probe: Probe, seed: int) -> None:
    restart(worker.evaluator.work.activations, worker.evaluator.network)
    probe.terms[0] = _mean_next_turn(worker, start, mix(seed, 0), QUICK_SAMPLES * probe.round)
    game, replied = worker.game, 0.0
    copy(game, start)
    game.seed, game.sample = mix(seed, 1), probe.round
    for depth in range(1, probe.depth + 1):
        if _decided(game):
            return
        if depth > 1:
            reseed(game, depth)
            probe.terms[depth] = _mean_next_turn(worker, game, mix(game.seed, 0), 0) - replied
        before = _next_turn(worker, game)
        if not _decided(game):
            replied = chance_of(take_turn(worker.beam, worker.evaluator, game, REPLY_WIDTH))
            probe.terms[depth] += replied - before
