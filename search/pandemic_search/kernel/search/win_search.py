"""Looks for a win in this turn by trying every line that could be one. A beam might prune it."""

from typing import Annotated

from pandemic_search.kernel.jit.bits import copy, count, members
from pandemic_search.kernel.jit.compiler import Struct, compiled
from pandemic_search.kernel.rules.board import AIRLIFT, ALL_CITIES, ALL_CURED, GOVERNMENT_GRANT
from pandemic_search.kernel.rules.movegen import MoveList, list_piece_moves, playable_events
from pandemic_search.kernel.rules.moves import TREAT, actions_used, kind_of, move_pieces
from pandemic_search.kernel.rules.state import (
    Decks,
    Game,
    Pieces,
    cards_held,
    cure_size,
    fingerprint,
    has,
    of_color,
)
from pandemic_search.kernel.search.beam import Beam

MAX_LINE = 24
_NEVER = 99


class Step(Struct):
    pieces: Pieces
    options: MoveList
    tried: int
    left: int


class WinSearch(Struct):
    steps: Annotated[list[Step], MAX_LINE + 1]
    line: Annotated[list[int], MAX_LINE]


@compiled
def _fewest_actions(pieces: Pieces, decks: Decks) -> int:
    """A lower bound: a cure for each colour, a hand-over for each card lacking, and a way to a station."""
    me, size, actions = decks.turn, cure_size(decks, decks.turn), 0
    for color in members(ALL_CURED ^ pieces.cured):
        known = of_color(color) & ~decks.secret
        if count(cards_held(pieces) & known) < size:
            return _NEVER
        actions += 1 + max(0, size - count(pieces.hands[me] & known))
    free_ride = playable_events(pieces, decks) & (1 << AIRLIFT | 1 << GOVERNMENT_GRANT)
    return actions + (actions > 0 and not free_ride and not has(pieces.stations, pieces.at[me]))


@compiled
def _open(step: Step, decks: Decks) -> None:
    """A move that can go anywhere need only go to a station, a pawn, or the city of a useful card."""
    pieces = step.pieces
    cities = pieces.stations | pieces.hands[decks.turn]
    for color in members(ALL_CURED ^ pieces.cured):
        cities |= cards_held(pieces) & of_color(color)
    for player in range(decks.players):
        cities |= 1 << pieces.at[player]
    step.tried = step.options.size = 0
    list_piece_moves(step.options, pieces, decks, step.left > 0, cities & ALL_CITIES)


@compiled
def _first_visit(beam: Beam, step: Step) -> bool:
    key = fingerprint(step.pieces)
    seen = beam.seen[key & len(beam.seen) - 1]
    if seen.key == key and seen.search == beam.search and seen.node >= step.left:
        return False
    seen.key, seen.search, seen.node = key, beam.search, step.left
    return True


@compiled
def _win_within(search: WinSearch, beam: Beam, game: Game, actions: int) -> int:
    beam.search = (beam.search + 1) % (1 << 31)
    copy(search.steps[0].pieces, game.pieces)
    search.steps[0].left = actions
    _open(search.steps[0], game.decks)
    depth = 0
    while depth >= 0:
        step, after = search.steps[depth], search.steps[depth + 1]
        if step.tried == step.options.size:
            depth -= 1
            continue
        move = search.line[depth] = step.options.moves[step.tried]
        step.tried += 1
        copy(after.pieces, step.pieces)
        move_pieces(after.pieces, game.decks, move)
        after.left = step.left - actions_used(move)
        if after.pieces.cured == ALL_CURED:
            return depth + 1
        hopeful = kind_of(move) != TREAT and _fewest_actions(after.pieces, game.decks) <= after.left
        if hopeful and depth + 1 < MAX_LINE and _first_visit(beam, after):
            _open(after, game.decks)
            depth += 1
    return 0


@compiled
def search_win(search: WinSearch, beam: Beam, game: Game) -> int:
    """Leaves a win with the fewest actions in `line`. Returns its length, or 0 if there is none."""
    for actions in range(max(1, _fewest_actions(game.pieces, game.decks)), game.decks.actions_left + 1):
        length = _win_within(search, beam, game, actions)
        if length:
            return length
    return 0
