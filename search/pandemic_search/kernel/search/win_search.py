"""Looks for a win in this turn by trying every line that could be one. A beam might prune it."""

from typing import Annotated

from pandemic_data.model.roles import CARDS_FOR_SAMPLES, SAMPLES_FOR_CURE
from pandemic_search.kernel.jit.bits import copy, count, members
from pandemic_search.kernel.jit.compiler import compiled, linked
from pandemic_search.kernel.jit.structs import Struct
from pandemic_search.kernel.rules.board import ALL_CITIES, ALL_CURED
from pandemic_search.kernel.rules.cards import (
    CURE_SIZES,
    FREE_TAKE,
    GIVE_ANY_CARD,
    MOVE_OTHERS,
    POWERS,
    RETRIEVE,
    SAMPLE,
    STORE_EVENT,
)
from pandemic_search.kernel.rules.events import (
    BUILDING,
    FLYING,
    LENDING,
    REASSIGNING,
    RECOVERING,
    most_extra_actions,
)
from pandemic_search.kernel.rules.movegen import list_moves
from pandemic_search.kernel.rules.moves import TREAT, MoveList, kind_of
from pandemic_search.kernel.rules.play import move_pieces
from pandemic_search.kernel.rules.state import (
    NONE,
    Decks,
    Game,
    Pieces,
    can,
    cards_held,
    cure_cards,
    fingerprint,
    has,
    of_color,
    pawn_cities,
    playable_events,
    roles_in_box,
    uncured_cards,
)
from pandemic_search.kernel.search.event_uses import FOR_A_WIN, OUT_OF_ACTIONS, list_event_uses
from pandemic_search.kernel.search.nodes import Beam

MAX_LINE = 40  # five hands of twelve cards to cut down, with the actions and events
UNFINISHED = -1
QUICK_TRIES = 20_000  # about a millisecond. Nearly every search for a win ends well within it
_NEVER = 99


class WinStep(Struct):
    pieces: Pieces
    options: MoveList
    tried: int
    left: int  # of the actions that the lines now being tried may take
    actions_left: int  # in the turn, which an event may lengthen


class WinSearch(Struct):
    steps: Annotated[list[WinStep], MAX_LINE + 1]
    line: Annotated[list[int], MAX_LINE]
    actions: int  # the lines now being tried take at most so many. 0 before the search begins
    depth: int  # -1 once they have all been tried


@compiled
def _fewest_as(pieces: Pieces, decks: Decks, role: int) -> int:
    """A lower bound on a win: the cures, the hand-overs, and the pawn moves that they force.

    Most cards change hands in their own city, so each of the two pawns that is not there must make a move
    that ends there. Only a power or an event can move the giver. The player has the powers of `role` besides
    their own, and if that role gives any card, it is taken to be every giver's.
    """
    me, held = decks.turn, playable_events(pieces, decks)
    own = pieces.roles[me]
    powers = (POWERS[own] | POWERS[role]) & ~pieces.used
    events = held | (pieces.discarded if has(powers, STORE_EVENT) else 0)
    may_fetch = events & (FLYING | LENDING) != 0 or has(powers, MOVE_OTHERS) or pieces.lent_pawn != NONE
    all_give = role != own and has(POWERS[role], GIVE_ANY_CARD)
    no_move = one_move = two_moves = others = 0
    for giver in range(decks.players):
        hand = pieces.hands[giver] & ~decks.secret if giver != me else 0
        mine, theirs = 1 << pieces.at[me], 1 << pieces.at[giver]
        no_move |= hand if all_give or can(pieces, giver, GIVE_ANY_CARD) else hand & mine & theirs
        one_move |= hand & (mine | theirs if may_fetch else theirs)
        two_moves |= hand if may_fetch else 0
        others |= hand
    actions = moves = 0
    for color in members(ALL_CURED ^ pieces.cured):
        cards, discards = of_color(color), of_color(color) & pieces.discarded
        need = cure_cards(pieces, decks, me, color) - max(0, CURE_SIZES[own] - CURE_SIZES[role])
        need -= count(pieces.hands[me] & cards & (decks.told | ~decks.secret))
        if can(pieces, me, SAMPLE) and pieces.samples[color] + has(powers, SAMPLE) >= SAMPLES_FOR_CURE:
            need -= CARDS_FOR_SAMPLES
        need -= int(events & RECOVERING != 0 and discards != 0) + (
            has(powers, FREE_TAKE) and others & cards != 0
        )
        if need > 0 and has(powers, RETRIEVE) and discards:
            need, actions = need - 1, actions + 1
        need = max(0, need)
        if count((no_move | one_move | two_moves) & cards) < need:
            return _NEVER
        actions += 1 + need
        moves += max(0, need - count(no_move & cards)) + max(0, need - count((no_move | one_move) & cards))
    # An event that must first be stored takes an action, which is no better than a move.
    moves -= count(held & FLYING)
    stranded = actions > 0 and not held & (FLYING | BUILDING) and not has(pieces.stations, pieces.at[me])
    return actions + max(moves, int(stranded))


@compiled
def _fewest_actions(pieces: Pieces, decks: Decks) -> int:
    roles = roles_in_box(pieces, decks) if playable_events(pieces, decks) & REASSIGNING else 0
    fewest = _NEVER
    for role in members(roles | 1 << pieces.roles[decks.turn]):
        fewest = min(fewest, _fewest_as(pieces, decks, role))
    return fewest


@compiled
def _open(step: WinStep, decks: Decks) -> None:
    """A move that can go anywhere need only go to a station, a pawn, or the city of a useful card."""
    pieces = step.pieces
    cards = pieces.hands[decks.turn] & ALL_CITIES | cards_held(pieces) & uncured_cards(pieces)
    cities = pieces.stations | pawn_cities(pieces, decks) | cards
    step.tried = step.options.size = 0
    list_moves(step.options, pieces, decks, min(step.left, step.actions_left) > 0, cities)
    moment = FOR_A_WIN if step.actions_left else OUT_OF_ACTIONS
    list_event_uses(step.options, pieces, decks, playable_events(pieces, decks), moment, cities)


@compiled
def _first_visit(beam: Beam, step: WinStep) -> bool:
    key = fingerprint(step.pieces)
    seen = beam.seen[key & len(beam.seen) - 1]
    if seen.key == key and seen.search == beam.search and seen.node >= step.left:
        return False
    seen.key, seen.search, seen.node = key, beam.search, step.left
    return True


@compiled
def _begin(search: WinSearch, beam: Beam, game: Game, actions: int) -> None:
    beam.search = (beam.search + 1) % (1 << 31)
    copy(search.steps[0].pieces, game.pieces)
    search.actions = search.steps[0].left = actions
    search.steps[0].actions_left, search.depth = game.decks.actions_left, 0
    _open(search.steps[0], game.decks)


@linked
def search_win(search: WinSearch, beam: Beam, game: Game, tries: int) -> int:
    """Leaves a win with the fewest actions in `line`, and returns its length, or 0 if there is none.

    After so many tries it returns UNFINISHED, and the next call goes on from there.
    """
    most = game.decks.actions_left + most_extra_actions(playable_events(game.pieces, game.decks))
    for _ in range(tries):
        if not search.actions or search.depth < 0:
            actions = max(search.actions + 1, _fewest_actions(game.pieces, game.decks))
            if actions > most:
                return 0
            _begin(search, beam, game, actions)
        step, after = search.steps[search.depth], search.steps[search.depth + 1]
        if step.tried == step.options.size:
            search.depth -= 1
            continue
        move = search.line[search.depth] = step.options.moves[step.tried]
        step.tried += 1
        copy(after.pieces, step.pieces)
        cost = move_pieces(after.pieces, game.decks, move)
        after.left, after.actions_left = step.left - max(cost, 0), step.actions_left - cost
        if after.pieces.cured == ALL_CURED:
            return search.depth + 1
        # A Treat helps only if it frees a pawn.
        idle = kind_of(move) == TREAT and after.pieces.treated == step.pieces.treated
        hopeful = not idle and _fewest_actions(after.pieces, game.decks) <= after.left
        if hopeful and search.depth + 1 < MAX_LINE and _first_visit(beam, after):
            _open(after, game.decks)
            search.depth += 1
    return UNFINISHED
