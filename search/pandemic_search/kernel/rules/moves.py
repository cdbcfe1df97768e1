"""Moves packed into integers, and what each does."""

from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.rules.board import (
    AIRLIFT,
    CITIES_PER_COLOR,
    MAX_SEATS,
    MEDIC,
    NOWHERE,
    OPERATIONS_EXPERT,
)
from pandemic_search.kernel.rules.state import Decks, Game, Pieces, cubes, has, medic_clears, set_cubes

# Kinds of move, in three runs: pawn moves, the other actions, and free moves. Events follow the cards' order.
DRIVE, SHUTTLE, JOIN, DIRECT, CHARTER, OPERATIONS_FLIGHT = range(6)
BUILD, TREAT, GIVE, TAKE, CURE, STORE = range(6, 12)
DISCARD, PLAY_AIRLIFT, PLAY_FORECAST, PLAY_GRANT, PLAY_QUIET_NIGHT, PLAY_RESILIENT = range(12, 18)
NO_MOVE = -1


@inlined
def pack(kind: int, who: int, city: int, card: int) -> int:
    """`who` is a player, or a colour for TREAT and CURE.

    `card` is the station given up for BUILD and PLAY_GRANT, and a set among the colour's cards for CURE.
    """
    return kind | who << 8 | city << 16 | card << 24


@inlined
def kind_of(move: int) -> int:
    return move & 0xFF


@inlined
def who_of(move: int) -> int:
    return move >> 8 & 0xFF


@inlined
def city_of(move: int) -> int:
    return move >> 16 & 0xFF


@inlined
def actions_used(move: int) -> int:
    return int(kind_of(move) < DISCARD)


@compiled
def _spend_event(pieces: Pieces, card: int) -> None:
    if pieces.stored == card:
        pieces.stored = 0
        return
    for player in range(MAX_SEATS):
        pieces.hands[player] &= ~(1 << card)
    pieces.discarded_events |= 1 << card - AIRLIFT


@inlined
def _place_station(pieces: Pieces, city: int, given_up: int) -> None:
    pieces.stations |= 1 << city
    if given_up != NOWHERE:
        pieces.stations ^= 1 << given_up


@compiled
def move_pieces(pieces: Pieces, decks: Decks, move: int) -> None:
    """Makes a legal move. What an event does to the infection cards is left to `play`."""
    kind, who, city, card = kind_of(move), who_of(move), city_of(move), move >> 24
    me = decks.turn
    here = pieces.at[me]
    if kind <= OPERATIONS_FLIGHT:
        if kind >= DIRECT:
            pieces.hands[me] ^= 1 << (city if kind == DIRECT else pieces.at[who] if kind == CHARTER else card)
        pieces.flown |= kind == OPERATIONS_FLIGHT
        pieces.at[me if kind == OPERATIONS_FLIGHT else who] = city
    elif kind == TREAT:
        all_at_once = decks.roles[me] == MEDIC or has(pieces.cured, who)
        set_cubes(pieces, who, here, 0 if all_at_once else cubes(pieces, who, here) - 1)
    elif kind == BUILD:
        if decks.roles[me] != OPERATIONS_EXPERT:
            pieces.hands[me] ^= 1 << here
        _place_station(pieces, here, card)
    elif kind <= TAKE:
        pieces.hands[me] ^= 1 << card
        pieces.hands[who] ^= 1 << card
    elif kind == CURE:
        pieces.hands[me] ^= card << CITIES_PER_COLOR * who
        pieces.cured |= 1 << who
    elif kind == STORE:
        pieces.stored = card
        pieces.discarded_events ^= 1 << card - AIRLIFT
    elif kind == DISCARD and card < AIRLIFT:
        pieces.hands[who] ^= 1 << card
    else:
        event = card if kind == DISCARD else kind - PLAY_AIRLIFT + AIRLIFT
        _spend_event(pieces, event)
        if kind == PLAY_AIRLIFT:
            pieces.at[who] = city
        elif kind == PLAY_GRANT:
            _place_station(pieces, city, card)
    if pieces.cured:
        medic_clears(pieces, decks)


@compiled
def play(game: Game, move: int) -> None:
    decks, kind = game.decks, kind_of(move)
    move_pieces(game.pieces, decks, move)
    decks.actions_left -= actions_used(move)
    if kind == PLAY_QUIET_NIGHT:
        decks.quiet_night = 1
    elif kind == PLAY_RESILIENT:
        decks.discards ^= 1 << city_of(move)
    elif kind == PLAY_FORECAST:
        decks.forecasting = 1
