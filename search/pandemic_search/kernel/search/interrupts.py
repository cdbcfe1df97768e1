"""Plays the rest of a turn after its actions, with the discards and events that the network scores best."""

from pandemic_search.kernel.features.evaluate import Evaluator, chance_of, evaluate, evaluate_game, prepare
from pandemic_search.kernel.jit.bits import copy
from pandemic_search.kernel.jit.compiler import compiled, linked
from pandemic_search.kernel.jit.structs import Struct
from pandemic_search.kernel.rules.board import (
    AIRLIFT,
    ALL_CITIES,
    FORECAST,
    GOVERNMENT_GRANT,
    ONE_QUIET_NIGHT,
    RESILIENT_POPULATION,
)
from pandemic_search.kernel.rules.chance import (
    draw,
    infect_bottom_card,
    infect_cities,
    intensify,
    reseed,
    resolve_forecast,
)
from pandemic_search.kernel.rules.movegen import (
    MoveList,
    list_airlifts,
    list_discards,
    list_grants,
    list_infection_events,
)
from pandemic_search.kernel.rules.moves import (
    NO_MOVE,
    PLAY_FORECAST,
    PLAY_QUIET_NIGHT,
    PLAY_RESILIENT,
    kind_of,
    move_pieces,
    play,
)
from pandemic_search.kernel.rules.state import (
    ACTIONS,
    EPIDEMIC_CARD,
    INFECT,
    INTENSIFY,
    LOST,
    Game,
    events_held,
    has,
    over_limit,
)
from pandemic_search.kernel.search.beam import shields, worth_visiting

_FORECAST_SAMPLES = 3  # ways that the six cards might fall, in weighing a Forecast. Just chosen


class Interrupts(Struct):
    options: MoveList
    trial: Game


@compiled
def list_interrupts(out: MoveList, game: Game) -> None:
    """The free moves worth weighing now. An event that is as good later waits, unless a hand is full."""
    pieces, decks = game.pieces, game.decks
    out.size = 0
    if decks.phase == INTENSIFY:
        list_infection_events(out, pieces, decks, 1 << RESILIENT_POPULATION)
        return
    crowded = over_limit(pieces) if decks.phase == INFECT else -1
    hand = pieces.hands[crowded] if crowded >= 0 else 0
    if crowded >= 0:
        list_discards(out, pieces, decks, crowded, ALL_CITIES if hand & ALL_CITIES & ~decks.secret else -1)
        events = hand
    elif decks.phase == INFECT and not decks.quiet_night:
        events = 1 << FORECAST | (not decks.flips_done) << ONE_QUIET_NIGHT
    else:
        events = 0
    list_infection_events(out, pieces, decks, events)
    for pawn in range(decks.players):
        if has(hand, AIRLIFT) or (crowded < 0 and shields(pieces, decks, pawn)):
            list_airlifts(out, pieces, decks, pawn, worth_visiting(pieces, decks))
    if has(hand, GOVERNMENT_GRANT):
        list_grants(out, pieces, decks, worth_visiting(pieces, decks))


@compiled
def value_after(scratch: Interrupts, evaluator: Evaluator, game: Game, move: int) -> float:
    """The chance of winning after a free move, or NO_MOVE, with any Forecast or Intensify carried out."""
    trial = scratch.trial
    samples = _FORECAST_SAMPLES if game.decks.forecasting or kind_of(move) == PLAY_FORECAST else 1
    worth = 0.0
    for sample in range(samples):
        copy(trial, game)
        if move != NO_MOVE:
            play(trial, move)
        if trial.decks.forecasting:
            # The choice must not see the cards that the Forecast will really turn up.
            reseed(trial, 1)
            trial.sample = sample
            resolve_forecast(trial)
        if trial.decks.phase == INTENSIFY:
            intensify(trial.decks)
        worth += evaluate_game(evaluator, trial) / samples
    return worth


@compiled
def _best_interrupt(scratch: Interrupts, evaluator: Evaluator, game: Game) -> int:
    list_interrupts(scratch.options, game)
    if not scratch.options.size:
        return NO_MOVE
    forced = game.decks.phase == INFECT and over_limit(game.pieces) >= 0
    best, best_worth = NO_MOVE, -1.0 if forced else value_after(scratch, evaluator, game, NO_MOVE)
    prepared = False
    for i in range(scratch.options.size):
        move = scratch.options.moves[i]
        if kind_of(move) in (PLAY_FORECAST, PLAY_QUIET_NIGHT, PLAY_RESILIENT):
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
    while events_held(game.pieces) or over_limit(game.pieces) >= 0:
        move = _best_interrupt(scratch, evaluator, game)
        if move == NO_MOVE:
            return
        play(game, move)
        if game.decks.forecasting:
            resolve_forecast(game)


@linked
def reach_infection(scratch: Interrupts, evaluator: Evaluator, game: Game) -> None:
    """From a choice just made, on to the moment before the next infection card."""
    decks = game.decks
    if decks.forecasting:
        resolve_forecast(game)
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
