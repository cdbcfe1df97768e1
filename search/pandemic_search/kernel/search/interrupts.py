"""Plays the rest of a turn after its actions, with the discards and events that the network scores best."""

from pandemic_search.kernel.features.evaluate import Evaluator, chance_of, evaluate, evaluate_game, prepare
from pandemic_search.kernel.jit.bits import copy
from pandemic_search.kernel.jit.compiler import compiled, linked
from pandemic_search.kernel.jit.structs import Struct
from pandemic_search.kernel.rules.chance import (
    arrange_top_cards,
    draw,
    infect_bottom_card,
    infect_cities,
    intensify,
    reseed,
)
from pandemic_search.kernel.rules.events import ON_DECKS, REVEALING, plays
from pandemic_search.kernel.rules.movegen import list_discards, worth_discarding
from pandemic_search.kernel.rules.moves import NO_MOVE, MoveList
from pandemic_search.kernel.rules.play import move_pieces, play
from pandemic_search.kernel.rules.state import (
    ACTIONS,
    EPIDEMIC_CARD,
    INFECT,
    INTENSIFY,
    LOST,
    NONE,
    Game,
    over_limit,
)
from pandemic_search.kernel.search.event_uses import BEFORE_CARD, BEFORE_INTENSIFY, FULL_HAND, list_free_moves
from pandemic_search.kernel.search.pruning import is_futile_interrupt

_REVEAL_SAMPLES = 3  # ways that the top cards might fall, in weighing an event that reveals them


class Interrupts(Struct):
    options: MoveList
    trial: Game
    made: MoveList  # the moves played since the draw


@compiled
def list_interrupts(out: MoveList, game: Game) -> None:
    """The discards and events worth weighing now."""
    pieces, decks = game.pieces, game.decks
    out.size = 0
    crowded = over_limit(pieces) if decks.phase == INFECT else NONE
    if crowded != NONE:
        list_discards(out, pieces, decks, crowded, worth_discarding(pieces, decks, crowded))
        list_free_moves(out, pieces, decks, FULL_HAND)
    elif decks.phase == INTENSIFY:
        list_free_moves(out, pieces, decks, BEFORE_INTENSIFY)
    elif decks.flips_left:  # an event may have ended the step, and the turn with it
        list_free_moves(out, pieces, decks, BEFORE_CARD)


@linked
def value_after(scratch: Interrupts, evaluator: Evaluator, game: Game, move: int) -> float:
    """The chance of winning after a free move, or NO_MOVE, with any new order or Intensify carried out."""
    trial = scratch.trial
    samples = _REVEAL_SAMPLES if game.decks.arranging or plays(move, REVEALING) else 1
    worth = 0.0
    for sample in range(samples):
        copy(trial, game)
        if move != NO_MOVE:
            play(trial, move)
        if trial.decks.arranging:
            # The choice must not see the cards that will really be turned up.
            reseed(trial, 1)
            trial.sample = sample
            arrange_top_cards(trial)
        if trial.decks.phase == INTENSIFY:
            intensify(trial.decks)
        worth += evaluate_game(evaluator, trial) / samples
    return worth


@compiled
def _best_interrupt(scratch: Interrupts, evaluator: Evaluator, game: Game) -> int:
    options, kept = scratch.options, 0
    list_interrupts(options, game)
    for i in range(options.size):
        options.moves[kept] = options.moves[i]
        kept += not is_futile_interrupt(game.pieces, game.decks, options.moves[i])
    if not kept:
        return NO_MOVE
    forced = game.decks.phase == INFECT and over_limit(game.pieces) >= 0
    best, best_worth = NO_MOVE, -1.0 if forced else value_after(scratch, evaluator, game, NO_MOVE)
    prepared = False
    for i in range(kept):
        move = options.moves[i]
        if plays(move, ON_DECKS):
            worth, prepared = value_after(scratch, evaluator, game, move), False
        else:
            if not prepared:
                prepare(evaluator, game.decks, False)
            copy(scratch.trial.pieces, game.pieces)
            move_pieces(scratch.trial.pieces, game.decks, move)
            worth, prepared = chance_of(evaluate(evaluator, scratch.trial.pieces)), True
        if worth > best_worth:
            best, best_worth = move, worth
    return best


@compiled
def _interrupt(scratch: Interrupts, evaluator: Evaluator, game: Game) -> None:
    while True:
        move = _best_interrupt(scratch, evaluator, game)
        if move == NO_MOVE:
            return
        play(game, move)
        scratch.made.moves[scratch.made.size] = move
        scratch.made.size += 1
        if game.decks.arranging:
            arrange_top_cards(game)


@linked
def reach_infection(scratch: Interrupts, evaluator: Evaluator, game: Game) -> None:
    """From a choice just made, on to the moment before the next infection card."""
    decks = game.decks
    scratch.made.size = 0
    if decks.arranging:
        arrange_top_cards(game)
    if decks.phase == INFECT:
        return
    if decks.phase == ACTIONS:
        draw(game)
    elif decks.phase == INTENSIFY:
        intensify(decks)
    while decks.phase == EPIDEMIC_CARD:
        infect_bottom_card(game)
        if decks.phase == INTENSIFY:
            _interrupt(scratch, evaluator, game)
            intensify(decks)
    if decks.phase == INFECT:
        _interrupt(scratch, evaluator, game)


@compiled
def finish_turn(scratch: Interrupts, evaluator: Evaluator, game: Game) -> None:
    reach_infection(scratch, evaluator, game)
    if game.decks.phase != LOST:
        infect_cities(game)
