"""Plays games on from a choice, by a search for a win and a narrow beam, and can log what each turn did."""

from typing import Annotated

from pandemic_search.kernel.jit.bits import copy, take_ticket
from pandemic_search.kernel.jit.compiler import compiled, entry
from pandemic_search.kernel.jit.structs import Int8, Struct
from pandemic_search.kernel.rules.board import ALL_CURED
from pandemic_search.kernel.rules.chance import arrange_top_cards
from pandemic_search.kernel.rules.moves import MoveList
from pandemic_search.kernel.rules.state import ACTIONS, Game, is_over
from pandemic_search.kernel.search.beam import take_turn
from pandemic_search.kernel.search.interrupts import finish_turn
from pandemic_search.kernel.search.nodes import Beam
from pandemic_search.kernel.search.win_search import QUICK_TRIES, WinSearch, search_win
from pandemic_search.kernel.search.worker import Worker

LOGGED_MOVES = 16  # the longest turn's actions, with room for events and discards


class TurnLog(Struct):
    moves: Annotated[list[int], LOGGED_MOVES]  # the last first
    cities: Annotated[list[Int8], LOGGED_MOVES]  # where the player stands after each
    length: Int8
    played: Int8  # 0 if the game was over before this turn
    epidemics: Int8  # in this turn
    broke_out: int  # cities
    later: Annotated[list[int], LOGGED_MOVES]  # the moves after the draw, in order
    later_length: Int8


@compiled
def _log_best_line(beam: Beam, player: int, log: TurnLog) -> None:
    node = beam.best[0]
    while node and log.length < LOGGED_MOVES:
        log.moves[log.length] = beam.nodes[node].move
        log.cities[log.length] = beam.nodes[node].pieces.at[player]
        log.length += 1
        node = beam.nodes[node].parent


@compiled
def _log_win(wins: WinSearch, length: int, player: int, log: TurnLog) -> None:
    log.length = min(length, LOGGED_MOVES)
    for i in range(log.length):
        log.moves[i], log.cities[i] = wins.line[length - 1 - i], wins.steps[length - i].pieces.at[player]


@compiled
def _log_cards(made: MoveList, game: Game, epidemics_before: int, log: TurnLog) -> None:
    log.played, log.broke_out = 1, game.broke_out
    log.epidemics, log.later_length = (
        game.decks.epidemics_drawn - epidemics_before,
        min(made.size, LOGGED_MOVES),
    )
    for i in range(log.later_length):
        log.later[i] = made.moves[i]


@entry
def play_out(
    worker: Worker, ticket: list[int], games: list[Game], logs: list[TurnLog], turns: int, width: int
) -> None:
    """Plays up to `turns` turns of each game, counting the one under way.

    `logs` is empty, or has `turns` zeroed logs for each game. Threads share the games out through `ticket`.
    """
    i = take_ticket(ticket)
    while i < len(games):
        game = games[i]
        for turn in range(i * turns, (i + 1) * turns):
            if is_over(game):
                break
            if game.decks.phase == ACTIONS and game.decks.actions_left:
                if game.decks.arranging:
                    arrange_top_cards(game)
                worker.wins.actions = 0
                length = search_win(worker.wins, worker.beam, game, QUICK_TRIES)
                if length > 0:
                    copy(game.pieces, worker.wins.steps[length].pieces)
                    if len(logs):
                        _log_win(worker.wins, length, game.decks.turn, logs[turn])
                else:
                    take_turn(worker.beam, worker.evaluator, game, width)
                    if len(logs):
                        _log_best_line(worker.beam, game.decks.turn, logs[turn])
            epidemics, game.broke_out, worker.interrupts.made.size = game.decks.epidemics_drawn, 0, 0
            if game.pieces.cured != ALL_CURED:
                finish_turn(worker.interrupts, worker.evaluator, game)
            if len(logs):
                _log_cards(worker.interrupts.made, game, epidemics, logs[turn])
        i = take_ticket(ticket)
