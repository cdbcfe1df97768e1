"""Lists legal moves. Callers narrow a list by the pawns, destinations and cards that they care about."""

from typing import Annotated

from pandemic_search.kernel.jit.bits import count, members
from pandemic_search.kernel.jit.compiler import Int32, Record, compiled, inlined
from pandemic_search.kernel.rules.board import (
    AIRLIFT,
    ALL_CITIES,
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
from pandemic_search.kernel.rules.state import Decks, Table, cubes, cure_size, events_held, has, over_limit

MAX_MOVES = 2048


class MoveList(Record):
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
def _add_stations(out: MoveList, table: Table, kind: int, cities: int) -> None:
    for given_up in members(table.stations if count(table.stations) >= 6 else 1 << NOWHERE):
        _add_each(out, kind, 0, cities & ~table.stations, given_up)


@inlined
def playable_events(table: Table, decks: Decks) -> int:
    return events_held(table) & ~decks.secret


@compiled
def list_free_travel(out: MoveList, table: Table, decks: Decks, pawn: int) -> None:
    """The moves of one pawn that cost no card."""
    here = table.at[pawn]
    _add_each(out, DRIVE, pawn, LINKS[here], 0)
    if has(table.stations, here):
        _add_each(out, SHUTTLE, pawn, table.stations ^ 1 << here, 0)
    if decks.roles[decks.turn] == DISPATCHER:
        company = 0
        for other in range(decks.players):
            company |= 1 << table.at[other]
        _add_each(out, JOIN, pawn, company ^ 1 << here, 0)


@compiled
def list_flights(out: MoveList, table: Table, decks: Decks, pawn: int, direct: int, charter: int) -> None:
    """One pawn's direct and charter flights, each to its own set of destinations."""
    here, hand = table.at[pawn], table.hands[decks.turn] & ALL_CITIES & ~decks.secret
    _add_each(out, DIRECT, pawn, hand & direct & ~(1 << here), 0)
    if has(hand, here):
        _add_each(out, CHARTER, pawn, charter & ~(1 << here), 0)


@inlined
def operations_fares(table: Table, decks: Decks) -> int:
    """The cards that could pay for the Operations Expert's flight now."""
    me = decks.turn
    if decks.roles[me] != OPERATIONS_EXPERT or decks.first_edition or table.flown:
        return 0
    return table.hands[me] & ALL_CITIES & ~decks.secret if has(table.stations, table.at[me]) else 0


@compiled
def list_operations_flights(out: MoveList, table: Table, decks: Decks, fares: int, cities: int) -> None:
    for card in members(fares):
        _add_each(out, OPERATIONS_FLIGHT, 0, cities & ~(1 << table.at[decks.turn]), card)


@compiled
def _list_cures(out: MoveList, color: int, cards: int, size: int) -> None:
    chosen = cards
    while chosen:
        if count(chosen) == size:
            list_move(out, CURE, color, 0, chosen)
        chosen = chosen - 1 & cards


@compiled
def list_local_actions(out: MoveList, table: Table, decks: Decks) -> None:
    """The actions that move no pawn."""
    me = decks.turn
    here, role, known = table.at[me], decks.roles[me], ALL_CITIES & ~decks.secret
    hand = table.hands[me] & known
    for color in range(4):
        if cubes(table, color, here):
            list_move(out, TREAT, color, 0, 0)
        cards = hand >> 12 * color & ONE_COLOR
        if count(cards) >= cure_size(decks, me) and has(table.stations, here) and not has(table.cured, color):
            _list_cures(out, color, cards, cure_size(decks, me))
    if role == OPERATIONS_EXPERT or has(hand, here):
        _add_stations(out, table, BUILD, 1 << here)
    for other in range(decks.players):
        if other != me and table.at[other] == here:
            for card in members(hand if role == RESEARCHER else hand & 1 << here):
                list_move(out, GIVE, other, 0, card)
            theirs = table.hands[other] & known
            for card in members(theirs if decks.roles[other] == RESEARCHER else theirs & 1 << here):
                list_move(out, TAKE, other, 0, card)
    if role == PLANNER and not table.stored:
        for event in members(table.discarded_events):
            list_move(out, STORE, 0, 0, AIRLIFT + event)


@compiled
def list_discards(out: MoveList, table: Table, decks: Decks, player: int, cards: int) -> None:
    for card in members(table.hands[player] & cards & ~decks.secret):
        list_move(out, DISCARD, player, 0, card)


@compiled
def list_airlifts(out: MoveList, table: Table, decks: Decks, pawn: int, cities: int) -> None:
    if has(playable_events(table, decks), AIRLIFT):
        _add_each(out, PLAY_AIRLIFT, pawn, cities & ~(1 << table.at[pawn]), 0)


@compiled
def list_grants(out: MoveList, table: Table, decks: Decks, cities: int) -> None:
    if has(playable_events(table, decks), GOVERNMENT_GRANT):
        _add_stations(out, table, PLAY_GRANT, cities)


@compiled
def list_infection_events(out: MoveList, table: Table, decks: Decks, events: int) -> None:
    """Those of these events that work on the infection cards."""
    events &= playable_events(table, decks)
    if has(events, ONE_QUIET_NIGHT) and not decks.quiet_night:
        list_move(out, PLAY_QUIET_NIGHT, 0, 0, 0)
    if has(events, FORECAST):
        list_move(out, PLAY_FORECAST, 0, 0, 0)
    if has(events, RESILIENT_POPULATION):
        _add_each(out, PLAY_RESILIENT, 0, decks.discards, 0)


@compiled
def list_table_moves(out: MoveList, table: Table, decks: Decks, may_act: bool, cities: int) -> None:
    """Every move that leaves the infection cards alone. One that could go anywhere goes to these cities."""
    crowded = over_limit(table)
    if crowded >= 0:
        list_discards(out, table, decks, crowded, -1)
    elif may_act:
        list_local_actions(out, table, decks)
        for pawn in range(decks.players):
            if pawn == decks.turn or decks.roles[decks.turn] == DISPATCHER:
                list_free_travel(out, table, decks, pawn)
                list_flights(out, table, decks, pawn, ALL_CITIES, cities)
        list_operations_flights(out, table, decks, operations_fares(table, decks), cities)
    for pawn in range(decks.players):
        list_airlifts(out, table, decks, pawn, cities)
    list_grants(out, table, decks, cities)
