"""Moves packed into integers, and what each does."""

from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.rules.board import AIRLIFT, MEDIC, NOWHERE, OPERATIONS_EXPERT
from pandemic_search.kernel.rules.state import Decks, Game, Table, cubes, has, medic_clears, set_cubes

# Kinds of move, in three runs: pawn moves, the other actions, and free moves. Events follow the cards' order.
DRIVE, SHUTTLE, JOIN, DIRECT, CHARTER, OPERATIONS_FLIGHT = range(6)
BUILD, TREAT, GIVE, TAKE, CURE, STORE = range(6, 12)
DISCARD, PLAY_AIRLIFT, PLAY_FORECAST, PLAY_GRANT, PLAY_QUIET_NIGHT, PLAY_RESILIENT = range(12, 18)
NO_MOVE = -1


@inlined
def pack(kind: int, who: int, city: int, card: int) -> int:
    """`who` is a player, or a colour for TREAT and CURE.

    `card` is the station given up for BUILD and PLAY_GRANT, and a set of the colour's twelve cards for CURE.
    """
    return kind | who << 8 | city << 16 | card << 24


@inlined
def kind_of(move: int) -> int:
    return move & 0xFF


@inlined
def who_of(move: int) -> int:
    return move >> 8 & 3


@inlined
def city_of(move: int) -> int:
    return move >> 16 & 0xFF


@inlined
def actions_used(move: int) -> int:
    return int(kind_of(move) < DISCARD)


@compiled
def _spend_event(table: Table, card: int) -> None:
    if table.stored == card:
        table.stored = 0
        return
    for player in range(4):
        table.hands[player] &= ~(1 << card)
    table.discarded_events |= 1 << card - AIRLIFT


@inlined
def _place_station(table: Table, city: int, given_up: int) -> None:
    table.stations |= 1 << city
    if given_up != NOWHERE:
        table.stations ^= 1 << given_up


@compiled
def move_on_table(table: Table, decks: Decks, move: int) -> None:
    """Makes a legal move. What an event does to the infection cards is left to `play`."""
    kind, who, city, card = kind_of(move), who_of(move), city_of(move), move >> 24
    me = decks.turn
    here = table.at[me]
    if kind <= OPERATIONS_FLIGHT:
        if kind >= DIRECT:
            table.hands[me] ^= 1 << (city if kind == DIRECT else table.at[who] if kind == CHARTER else card)
        table.flown |= kind == OPERATIONS_FLIGHT
        table.at[me if kind == OPERATIONS_FLIGHT else who] = city
    elif kind == TREAT:
        all_at_once = decks.roles[me] == MEDIC or has(table.cured, who)
        set_cubes(table, who, here, 0 if all_at_once else cubes(table, who, here) - 1)
    elif kind == BUILD:
        if decks.roles[me] != OPERATIONS_EXPERT:
            table.hands[me] ^= 1 << here
        _place_station(table, here, card)
    elif kind <= TAKE:
        table.hands[me] ^= 1 << card
        table.hands[who] ^= 1 << card
    elif kind == CURE:
        table.hands[me] ^= card << 12 * who
        table.cured |= 1 << who
    elif kind == STORE:
        table.stored = card
        table.discarded_events ^= 1 << card - AIRLIFT
    elif kind == DISCARD and card < AIRLIFT:
        table.hands[who] ^= 1 << card
    else:
        event = card if kind == DISCARD else kind - PLAY_AIRLIFT + AIRLIFT
        _spend_event(table, event)
        if kind == PLAY_AIRLIFT:
            table.at[who] = city
        elif kind == PLAY_GRANT:
            _place_station(table, city, card)
    if table.cured:
        medic_clears(table, decks)


@compiled
def play(game: Game, move: int) -> None:
    decks, kind = game.decks, kind_of(move)
    move_on_table(game.table, decks, move)
    decks.actions_left -= actions_used(move)
    if kind == PLAY_QUIET_NIGHT:
        decks.quiet_night = 1
    elif kind == PLAY_RESILIENT:
        decks.discards ^= 1 << city_of(move)
    elif kind == PLAY_FORECAST:
        decks.forecasting = 1
