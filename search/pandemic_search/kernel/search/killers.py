"""Killer lines: the replies that were best in other samples of the same decision.

The player who replies starts from the same city with much the same hand in every sample, so a few lines
hold the best reply to nearly all of them. Scoring those takes an eighth of the time of a beam.

A batch of rounds only reads the tables, and `remember` adds its findings afterwards, in a fixed order.
So the result is the same on any number of threads.
"""

from typing import Annotated

from pandemic_search.kernel.features.evaluate import CERTAIN, Evaluator, evaluate, prepare
from pandemic_search.kernel.jit.bits import copy, mix
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.structs import Int32, Struct
from pandemic_search.kernel.rules.movegen import list_flights, list_free_travel, list_moves
from pandemic_search.kernel.rules.moves import (
    CHARTER,
    DISCARD,
    MoveList,
    city_of,
    event_of,
    kind_of,
    who_of,
)
from pandemic_search.kernel.rules.play import move_pieces
from pandemic_search.kernel.rules.state import (
    NONE,
    Decks,
    Game,
    Pieces,
    may_steer,
    over_limit,
    playable_events,
)
from pandemic_search.kernel.search.event_uses import FOR_A_WIN, list_event_uses
from pandemic_search.kernel.search.nodes import Beam, sort_ends

_LINE_MOVES = 8  # a longer line is not kept
_KILLERS = 24  # in a table
_FROM_A_BEAM = 4
_RUNNER_UP_AGE = 4  # for each place behind the best, in replies


class Killer(Struct):
    moves: Annotated[list[int], _LINE_MOVES]  # the last first
    key: int  # a hash of them
    length: Int32
    last_used: Int32


class KillerTable(Struct):
    lines: Annotated[list[Killer], _KILLERS]
    size: Int32
    clock: Int32


class Finding(Struct):
    """The best lines of one reply, best first, for the table that it read."""

    lines: Annotated[list[Killer], _FROM_A_BEAM]
    size: Int32
    table: Int32


@compiled
def _is_legal(options: MoveList, pieces: Pieces, decks: Decks, move: int, left: int) -> bool:
    pawn, city, options.size = who_of(move), 1 << city_of(move), 0
    if event_of(move):
        event = playable_events(pieces, decks) & 1 << event_of(move)
        for moment in range(FOR_A_WIN if event else 0):
            list_event_uses(options, pieces, decks, event, moment, city)
    elif kind_of(move) > CHARTER:
        list_moves(options, pieces, decks, left > 0, city)
    elif left and may_steer(pieces, decks, pawn) and over_limit(pieces) == NONE:
        list_free_travel(options, pieces, decks, pawn)
        list_flights(options, pieces, decks, pawn, city, city)
    for i in range(options.size):  # noqa: SIM110  (Numba compiles no generators)
        if options.moves[i] == move:
            return True
    return False


@inlined
def _follow(options: MoveList, pieces: Pieces, decks: Decks, line: Killer) -> bool:
    """Plays the line, if it is legal here. A discard that is not needed here is left out."""
    left = decks.actions_left
    for i in range(line.length - 1, -1, -1):
        move = line.moves[i]
        if _is_legal(options, pieces, decks, move, left):
            left -= move_pieces(pieces, decks, move)
        elif kind_of(move) != DISCARD:
            return False
    return over_limit(pieces) == NONE


@compiled
def try_killers(
    table: KillerTable, beam: Beam, evaluator: Evaluator, game: Game, best: Pieces, finding: Finding
) -> float:
    """Leaves the best legal line's pieces in `best`, and returns its log-odds."""
    prepare(evaluator, game.decks, False)
    best_value = -2 * CERTAIN
    for i in range(table.size):
        copy(beam.trial, game.pieces)
        if _follow(beam.options, beam.trial, game.decks, table.lines[i]):
            value = evaluate(evaluator, beam.trial)
            if value > best_value:
                best_value, finding.size = value, 1
                copy(best, beam.trial)
                copy(finding.lines[0], table.lines[i])
    return best_value


@compiled
def note_beam(beam: Beam, finding: Finding) -> None:
    """Takes the best lines of the beam just searched for the finding."""
    finding.size = 0
    for place in range(sort_ends(beam, _FROM_A_BEAM)):
        line, node = finding.lines[finding.size], beam.best[place]
        line.length = line.key = 0
        while node and line.length < _LINE_MOVES:
            line.moves[line.length] = beam.nodes[node].move
            line.key, line.length = mix(line.key, beam.nodes[node].move), line.length + 1
            node = beam.nodes[node].parent
        finding.size += not node


@compiled
def remember(table: KillerTable, finding: Finding) -> None:
    """A new line takes the place of the one that has gone unused for longest. Runners-up start out older."""
    table.clock += 1
    for rank in range(finding.size):
        place, used = 0, table.clock - _RUNNER_UP_AGE * rank
        for i in range(table.size):
            if table.lines[i].key == finding.lines[rank].key:
                place, used = i, max(used, table.lines[i].last_used)
                break
            if table.lines[i].last_used < table.lines[place].last_used:
                place = i
        else:
            if table.size < _KILLERS:
                place, table.size = table.size, table.size + 1
        copy(table.lines[place], finding.lines[rank])
        table.lines[place].last_used = used
