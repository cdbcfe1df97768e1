"""The moves that a narrow beam does not try: those that are hardly ever part of the best line.

A reply is one noisy sample among many, so a slightly worse one in half the time is a gain. `bench tuning`
shows what a narrow beam costs and how far it falls short.
"""

from pandemic_search.kernel.jit.bits import count, lowest, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.rules.board import (
    ALL_CITIES,
    ALL_CURED,
    CITIES_PER_COLOR,
    CITY_COUNT,
    COLOR_COUNT,
    DRIVES,
    NOWHERE,
    REMOTENESS,
)
from pandemic_search.kernel.rules.events import BUILDING, FLYING, ON_DECKS, plays
from pandemic_search.kernel.rules.moves import (
    BUILD,
    CHARTER,
    DIRECT,
    GIVE,
    OPERATIONS_FLIGHT,
    TAKE,
    TAKE_FREELY,
    TREAT,
    card_of,
    city_of,
    kind_of,
    who_of,
)
from pandemic_search.kernel.rules.state import (
    INFECT,
    INTENSIFY,
    NONE,
    Decks,
    Pieces,
    cards_held,
    fewest_cure_cards,
    has,
    of_color,
    over_limit,
    pawn_cities,
    uncured_cards,
)
from pandemic_search.kernel.search.event_uses import cities_with, may_break_out

# The most log-odds that a move is expected to gain. A line further behind than that does not try it.
_LAST_STEP, _LAST_STEP_TO_KEY_CITY = 0.2, 0.6
_FLIGHT, _FLIGHT_TO_KEY_CITY = 0.05, 0.3  # for each action left
_LONE_CUBE, _STATION = 0.15, 0.3


@inlined
def _key_cities(pieces: Pieces, decks: Decks) -> int:
    """Those with a station, a pawn, or three cubes of a colour."""
    cities = pieces.stations | pawn_cities(pieces, decks)
    for color in range(COLOR_COUNT):
        cities |= pieces.low[color] & pieces.high[color]
    return cities


@compiled
def _spare_station(pieces: Pieces) -> int:
    """The one that is nearest to another, and the better placed of the two stays."""
    spare, least = 0, float(CITY_COUNT)
    for station in members(pieces.stations):
        for other in members(pieces.stations ^ 1 << station):
            if DRIVES[station, other] + REMOTENESS[other] < least:
                spare, least = station, DRIVES[station, other] + REMOTENESS[other]
    return spare


@compiled
def _is_futile_travel(pieces: Pieces, decks: Decks, move: int, left: int, behind: float) -> bool:
    kind, key = kind_of(move), has(_key_cities(pieces, decks), city_of(move))
    if kind >= CHARTER and not key and not has(cards_held(pieces) & uncured_cards(pieces), city_of(move)):
        return True
    if kind > OPERATIONS_FLIGHT:
        return False
    if kind >= DIRECT and kind != OPERATIONS_FLIGHT and who_of(move) != decks.turn:
        return True
    if kind >= DIRECT and behind > left * (_FLIGHT_TO_KEY_CITY if key else _FLIGHT):
        return True
    return left == 1 and behind > (_LAST_STEP_TO_KEY_CITY if key else _LAST_STEP)


@compiled
def _holds_a_cure(pieces: Pieces, decks: Decks) -> bool:
    for color in members(ALL_CURED ^ pieces.cured):
        if count(pieces.hands[decks.turn] & of_color(color)) >= fewest_cure_cards(
            pieces, decks, decks.turn, color
        ):
            return True
    return False


@compiled
def is_futile(pieces: Pieces, decks: Decks, move: int, left: int, behind: float) -> bool:
    """`behind` is how far the line trails the best that has used as many actions as it will have."""
    kind, who, card, here = kind_of(move), who_of(move), card_of(move), pieces.at[decks.turn]
    if (kind == BUILD or plays(move, BUILDING)) and card != NOWHERE and card != _spare_station(pieces):
        return True
    if kind <= OPERATIONS_FLIGHT or plays(move, FLYING | BUILDING):
        return _is_futile_travel(pieces, decks, move, left, behind)
    if kind == TREAT:
        return behind > _LONE_CUBE and not has(pieces.high[who], here) and not has(pieces.cured, who)
    if kind == BUILD:
        return behind > _STATION and not _holds_a_cure(pieces, decks)
    if kind in (GIVE, TAKE, TAKE_FREELY):
        # One card of an uncured colour is much like another.
        color = card // CITIES_PER_COLOR
        alike = pieces.hands[decks.turn if kind == GIVE else who] & of_color(color) & ~decks.secret
        return has(pieces.cured, color) or not has(1 << here | 1 << lowest(alike), card)
    return False


@compiled
def is_futile_interrupt(pieces: Pieces, decks: Decks, move: int) -> bool:
    """Of the events that a sampled turn might play after its draw."""
    if decks.phase == INFECT and over_limit(pieces) != NONE:
        return plays(move, FLYING | BUILDING) and pieces.hands[over_limit(pieces)] & ALL_CITIES != 0
    if decks.phase == INTENSIFY:
        return not has(cities_with(pieces, 2), city_of(move))
    return plays(move, ON_DECKS) and not may_break_out(pieces, decks)
