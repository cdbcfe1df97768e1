"""Scores a position: writes its features, and asks the network."""

import math

from pandemic_search.kernel.features.cures import describe_cure
from pandemic_search.kernel.features.deck_odds import MOST_NEEDED, work_out_odds
from pandemic_search.kernel.features.network import Network, forward
from pandemic_search.kernel.features.players import describe_cover, describe_players, describe_seats
from pandemic_search.kernel.features.schedule import describe_schedule
from pandemic_search.kernel.features.threats import describe_threat
from pandemic_search.kernel.features.whole_game import (
    describe_decks,
    describe_finish,
    describe_means,
    describe_totals,
)
from pandemic_search.kernel.features.workspace import Workspace, forget, measure_distances
from pandemic_search.kernel.jit.bits import copy, count
from pandemic_search.kernel.jit.compiler import compiled, inlined, linked
from pandemic_search.kernel.jit.structs import Struct
from pandemic_search.kernel.rules.board import ALL_CURED, COLOR_COUNT, MAX_SEATS
from pandemic_search.kernel.rules.state import ACTIONS, LOST, Decks, Game, Pieces, has, of_color

CERTAIN = 30.0  # the log-odds of a game that is decided


class Evaluator(Struct):
    network: Network
    work: Workspace
    positions: int  # scored so far
    consolation: float  # early in training, what a lost game is worth if it came close


@linked
def prepare(evaluator: Evaluator, decks: Decks, turn_start: bool) -> None:
    """Sets the decks against which `evaluate` scores pieces."""
    work = evaluator.work
    copy(work.decks, decks)
    work_out_odds(work.deck_odds, decks, turn_start)
    describe_decks(work)
    describe_seats(work)
    forget(work)


@compiled
def describe(work: Workspace, pieces: Pieces) -> None:
    measure_distances(work, pieces)
    for color in range(COLOR_COUNT):
        describe_threat(work, pieces, color)
        if describe_cure(work, pieces, color):
            describe_schedule(work, pieces, color)
    describe_players(work, pieces)
    for color in range(COLOR_COUNT):
        describe_cover(work, pieces, color)
    describe_means(work, pieces)
    describe_totals(work, pieces)
    describe_finish(work, pieces)


@inlined
def exp(power: float) -> float:
    """Good to seven figures, and the same on every system, which the C library's is not."""
    small = min(max(power, -600.0), 600.0) / 1024
    result = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(10):
        result *= result
    return result


@inlined
def chance_of(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


@compiled
def loss_value(evaluator: Evaluator, pieces: Pieces) -> float:
    """Nothing, once training is under way. Before any game is won, progress is all there is to learn from."""
    progress = 0.0
    for color in range(COLOR_COUNT if evaluator.consolation else 0):
        most = 0
        for player in range(MAX_SEATS):
            most = max(most, min(count(pieces.hands[player] & of_color(color)), MOST_NEEDED))
        progress += 1.0 if has(pieces.cured, color) else 0.6 * (most / MOST_NEEDED) ** 2
    return evaluator.consolation * progress / COLOR_COUNT


@linked
def evaluate(evaluator: Evaluator, pieces: Pieces) -> float:
    """The log-odds of winning with these pieces, with the decks last prepared."""
    if pieces.cured == ALL_CURED:
        return CERTAIN
    if not evaluator.work.deck_odds.turns:
        worth = loss_value(evaluator, pieces)
        return math.log(worth / (1 - worth)) if worth else count(pieces.cured) - CERTAIN
    evaluator.positions += 1
    describe(evaluator.work, pieces)
    return forward(evaluator.work.activations, evaluator.network, evaluator.work.decks.players)


@inlined
def is_turn_start(decks: Decks) -> bool:
    """Any actions left count as a whole turn's."""
    return decks.phase == ACTIONS and decks.actions_left > 0


@compiled
def evaluate_game(evaluator: Evaluator, game: Game) -> float:
    """The chance of winning."""
    if game.pieces.cured == ALL_CURED:
        return 1.0
    if game.decks.phase == LOST:
        return loss_value(evaluator, game.pieces)
    prepare(evaluator, game.decks, is_turn_start(game.decks))
    return chance_of(evaluate(evaluator, game.pieces))
