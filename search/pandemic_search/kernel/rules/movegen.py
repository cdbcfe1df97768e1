"""Lists legal moves. Callers narrow a list by the pawns, destinations and cards that they care about."""

from typing import Annotated

from pandemic_data.model.board import MAX_STATIONS
from pandemic_search.kernel.jit.bits import count, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.structs import Int32, Struct
from pandemic_search.kernel.rules.board import (
    AIRLIFT,
    ALL_CITIES,
    CITIES_PER_COLOR,
    COLOR_COUNT,
    DISPATCHER,
    FORECAST,
    GOVERNMENT_GRANT,
    LINKS,
    NOWHERE,
    ONE_COLOR,
    ONE_QUIET_NIGHT,
    OPERATIONS_EXPERT,
    PLANNER,
    RESEARCHER,
    RESILIENT_POPULATION,
)
from pandemic_search.kernel.rules.moves import (
    BUILD,
    CHARTER,
    CURE,
    DIRECT,
    DISCARD,
    DRIVE,
    GIVE,
    JOIN,
    OPERATIONS_FLIGHT,
    PLAY_AIRLIFT,
    PLAY_FORECAST,
    PLAY_GRANT,
    PLAY_QUIET_NIGHT,
    PLAY_RESILIENT,
    SHUTTLE,
    STORE,
    TAKE,
    TREAT,
    pack,
)
from pandemic_search.kernel.rules.state import Decks, Pieces, cubes, cure_size, events_held, has, over_limit

MAX_MOVES = 2048  # five pawns, every event and all six stations built come to under 1,000


class MoveList(Struct):
    moves: Annotated[list[int], MAX_MOVES]
    size: Int32


@inlined
def list_move(out: MoveList, kind: int, who: int, city: int, card: int) -> None:
    out.moves[out.size] = pack(kind, who, city, card)
    out.size += 1


@compiled
def _add_each(out: MoveList, kind: int, who: int, cities: int, card: int) -> None:
    for city in members(cities):
        list_move(out, kind, who, city, card)


@compiled
def _add_stations(out: MoveList, pieces: Pieces, kind: int, cities: int) -> None:
    for given_up in members(pieces.stations if count(pieces.stations) >= MAX_STATIONS else 1 << NOWHERE):
        _add_each(out, kind, 0, cities & ~pieces.stations, given_up)


@inlined
def playable_events(pieces: Pieces, decks: Decks) -> int:
    return events_held(pieces) & ~decks.secret


@compiled
def list_free_travel(out: MoveList, pieces: Pieces, decks: Decks, pawn: int) -> None:
    """The moves of one pawn that cost no card."""
    here = pieces.at[pawn]
    _add_each(out, DRIVE, pawn, LINKS[here], 0)
    if has(pieces.stations, here):
        _add_each(out, SHUTTLE, pawn, pieces.stations ^ 1 << here, 0)
    if decks.roles[decks.turn] == DISPATCHER:
        company = 0
        for other in range(decks.players):
            company |= 1 << pieces.at[other]
        _add_each(out, JOIN, pawn, company ^ 1 << here, 0)


@compiled
def list_flights(out: MoveList, pieces: Pieces, decks: Decks, pawn: int, direct: int, charter: int) -> None:
    """One pawn's direct and charter flights, each to its own set of destinations."""
    here, hand = pieces.at[pawn], pieces.hands[decks.turn] & ALL_CITIES & ~decks.secret
    _add_each(out, DIRECT, pawn, hand & direct & ~(1 << here), 0)
    if has(hand, here):
        _add_each(out, CHARTER, pawn, charter & ~(1 << here), 0)


@inlined
def operations_fares(pieces: Pieces, decks: Decks) -> int:
    """The cards that could pay for the Operations Expert's flight now."""
    me = decks.turn
    if decks.roles[me] != OPERATIONS_EXPERT or decks.first_edition or pieces.flown:
        return 0
    return pieces.hands[me] & ALL_CITIES & ~decks.secret if has(pieces.stations, pieces.at[me]) else 0


@compiled
def list_operations_flights(out: MoveList, pieces: Pieces, decks: Decks, fares: int, cities: int) -> None:
    for card in members(fares):
        _add_each(out, OPERATIONS_FLIGHT, 0, cities & ~(1 << pieces.at[decks.turn]), card)


@compiled
def _list_cures(out: MoveList, color: int, cards: int, size: int) -> None:
    chosen = cards
    while chosen:
        if count(chosen) == size:
            list_move(out, CURE, color, 0, chosen)
        chosen = chosen - 1 & cards


@compiled
def list_local_actions(out: MoveList, pieces: Pieces, decks: Decks) -> None:
    """The actions that move no pawn."""
    me = decks.turn
    here, role, known = pieces.at[me], decks.roles[me], ALL_CITIES & ~decks.secret
    hand = pieces.hands[me] & known
    for color in range(COLOR_COUNT):
        if cubes(pieces, color, here):
            list_move(out, TREAT, color, 0, 0)
        cards = hand >> CITIES_PER_COLOR * color & ONE_COLOR
        if (
            count(cards) >= cure_size(decks, me)
            and has(pieces.stations, here)
            and not has(pieces.cured, color)
        ):
            _list_cures(out, color, cards, cure_size(decks, me))
    if role == OPERATIONS_EXPERT or has(hand, here):
        _add_stations(out, pieces, BUILD, 1 << here)
    for other in range(decks.players):
        if other != me and pieces.at[other] == here:
            for card in members(hand if role == RESEARCHER else hand & 1 << here):
                list_move(out, GIVE, other, 0, card)
            theirs = pieces.hands[other] & known
            for card in members(theirs if decks.roles[other] == RESEARCHER else theirs & 1 << here):
                list_move(out, TAKE, other, 0, card)
    if role == PLANNER and not pieces.stored:
        for event in members(pieces.discarded_events):
            list_move(out, STORE, 0, 0, AIRLIFT + event)


@compiled
def list_discards(out: MoveList, pieces: Pieces, decks: Decks, player: int, cards: int) -> None:
    for card in members(pieces.hands[player] & cards & ~decks.secret):
        list_move(out, DISCARD, player, 0, card)


@compiled
def list_airlifts(out: MoveList, pieces: Pieces, decks: Decks, pawn: int, cities: int) -> None:
    if has(playable_events(pieces, decks), AIRLIFT):
        _add_each(out, PLAY_AIRLIFT, pawn, cities & ~(1 << pieces.at[pawn]), 0)


@compiled
def list_grants(out: MoveList, pieces: Pieces, decks: Decks, cities: int) -> None:
    if has(playable_events(pieces, decks), GOVERNMENT_GRANT):
        _add_stations(out, pieces, PLAY_GRANT, cities)


@compiled
def list_infection_events(out: MoveList, pieces: Pieces, decks: Decks, events: int) -> None:
    """Those of these events that work on the infection cards."""
    events &= playable_events(pieces, decks)
    if has(events, ONE_QUIET_NIGHT) and not decks.quiet_night:
        list_move(out, PLAY_QUIET_NIGHT, 0, 0, 0)
    if has(events, FORECAST):
        list_move(out, PLAY_FORECAST, 0, 0, 0)
    if has(events, RESILIENT_POPULATION):
        _add_each(out, PLAY_RESILIENT, 0, decks.discards, 0)


@compiled
def list_piece_moves(out: MoveList, pieces: Pieces, decks: Decks, may_act: bool, cities: int) -> None:
    """Every move that leaves the infection cards alone. One that could go anywhere goes to these cities."""
    crowded = over_limit(pieces)
    if crowded >= 0:
        list_discards(out, pieces, decks, crowded, -1)
    elif may_act:
        list_local_actions(out, pieces, decks)
        for pawn in range(decks.players):
            if pawn == decks.turn or decks.roles[decks.turn] == DISPATCHER:
                list_free_travel(out, pieces, decks, pawn)
                list_flights(out, pieces, decks, pawn, ALL_CITIES, cities)
        list_operations_flights(out, pieces, decks, operations_fares(pieces, decks), cities)
    for pawn in range(decks.players):
        list_airlifts(out, pieces, decks, pawn, cities)
    list_grants(out, pieces, decks, cities)
