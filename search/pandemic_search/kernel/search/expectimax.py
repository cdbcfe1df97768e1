"""Expectimax by sampling: carries a choice through draws, infections and the next players' best replies.

The value of a choice is split into terms, so that each can have as many samples as its cost allows.
Term 0 is how the network's value at the next turn's start differs from its value now, in the mean over the
draw and the infections: cheap, and where nearly all the luck lies. Term `d` is what searching the reply at
depth `d` adds to the terms before it: dear, but small and steady. Together they are a truncated rollout with
the luck of each draw taken out.
"""

from typing import Annotated

from pandemic_search.advice import MAX_DEPTH
from pandemic_search.kernel.features.evaluate import CERTAIN, chance_of, evaluate_game
from pandemic_search.kernel.jit.bits import copy, mix
from pandemic_search.kernel.jit.compiler import compiled
from pandemic_search.kernel.jit.structs import Struct
from pandemic_search.kernel.rules.board import ALL_CURED, CITY_COUNT
from pandemic_search.kernel.rules.chance import arrange_top_cards
from pandemic_search.kernel.rules.moves import NO_MOVE
from pandemic_search.kernel.rules.state import ACTIONS, Game, is_over
from pandemic_search.kernel.search.beam import take_turn
from pandemic_search.kernel.search.interrupts import finish_turn, value_after
from pandemic_search.kernel.search.killers import Finding, KillerTable, note_beam, try_killers
from pandemic_search.kernel.search.win_search import QUICK_TRIES, search_win
from pandemic_search.kernel.search.worker import Worker

TERMS = MAX_DEPTH + 1
REPLY_WIDTH = 2  # from `bench.tuning`: width 1 now and then misses a cure, which swamps the other samples
_OTHER_SAMPLES, _OTHER_DEEP_SAMPLES = 7, 3  # of the cards, besides the one that is played on
_GOOD_ENOUGH = 0.75  # a killer line stands if it has this share of the odds expected
_NO_MATTER = 0.002  # or if it falls short by no more win chance than this


class Round(Struct):
    """One round of samples for one choice. Choices meet the same cards in the same round."""

    terms: Annotated[list[float], TERMS]


class Job(Struct):
    """A round to be run, and the replies that it found."""

    arm: int
    number: int
    depth: int
    fresh: int  # the set of depths at which a beam is searched, however good the killer lines look
    findings: Annotated[list[Finding], TERMS]


class Sampling(Struct):
    """What the rounds of one decision share."""

    seed: int
    killers: Annotated[list[KillerTable], TERMS * CITY_COUNT]  # by depth, and the replying player's city


@compiled
def _reply(worker: Worker, sampling: Sampling, game: Game, job: Job, depth: int, expected: float) -> float:
    """Plays the actions left, and returns the chance of winning.

    A narrow beam alone would miss some wins. It is searched only if the killer lines fall short of what the
    network `expected` of the turn.
    """
    beam, finding, worker.wins.actions = worker.beam, job.findings[depth], 0
    if search_win(worker.wins, beam, game, QUICK_TRIES) > 0:
        game.pieces.cured = ALL_CURED
        return 1.0
    finding.table = depth * CITY_COUNT + game.pieces.at[game.decks.turn]
    killer = try_killers(sampling.killers[finding.table], beam, worker.evaluator, game, worker.best, finding)
    chance = chance_of(killer)
    short = (chance + _NO_MATTER) * (1 - expected) < _GOOD_ENOUGH * expected * (1 - chance)
    if short or killer < -CERTAIN or job.fresh >> depth & 1:
        found = take_turn(beam, worker.evaluator, game, REPLY_WIDTH)
        if found >= killer:
            note_beam(beam, finding)
            return chance_of(found)
    copy(game.pieces, worker.best)
    game.decks.actions_left = 0
    return chance


@compiled
def _next_turn(worker: Worker, sampling: Sampling, game: Game, job: Job) -> float:
    """Plays on to the next turn's start, and returns the network's value there."""
    if not is_over(game):
        if game.decks.phase == ACTIONS and game.decks.actions_left:
            if game.decks.arranging:
                arrange_top_cards(game)
            _reply(worker, sampling, game, job, 0, evaluate_game(worker.evaluator, game))
        if not is_over(game):
            finish_turn(worker.interrupts, worker.evaluator, game)
    return evaluate_game(worker.evaluator, game)


@compiled
def _other_next_turns(worker: Worker, sampling: Sampling, game: Game, job: Job, depth: int) -> float:
    """The sum of the values at the next turn's start, over other cards than the game's own sample has."""
    trial, total = worker.trial, 0.0
    for other in range(_OTHER_SAMPLES if depth == 1 else _OTHER_DEEP_SAMPLES):
        copy(trial, game)
        if depth == 1:  # a sequence apart, so that the rounds' own samples are spread evenly too
            trial.seed, trial.sample = mix(sampling.seed, 0), _OTHER_SAMPLES * job.number + other
        else:
            trial.sample += 1 + other
        total += _next_turn(worker, sampling, trial, job)
    return total


@compiled
def run_round(worker: Worker, sampling: Sampling, start: Game, job: Job, result: Round) -> None:
    game = worker.game
    copy(game, start)
    game.seed, game.sample = mix(sampling.seed, 1), job.number
    replied = value_after(worker.interrupts, worker.evaluator, start, NO_MOVE)
    for depth in range(1, max(job.depth, 1) + 1):
        others = _other_next_turns(worker, sampling, game, job, depth)
        before = _next_turn(worker, sampling, game, job)
        if depth == 1:
            result.terms[0] = (others + before) / (_OTHER_SAMPLES + 1) - replied
        else:
            result.terms[depth] = (others + before) / (_OTHER_DEEP_SAMPLES + 1) - replied
        if is_over(game) or not job.depth:
            return
        replied = _reply(worker, sampling, game, job, depth, before)
        result.terms[depth] += replied - before
        if is_over(game):
            return
