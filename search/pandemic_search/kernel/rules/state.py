"""A position as the kernel holds it. Like the plain one, it has only what the table can know."""

from typing import Annotated

from pandemic_data.model.board import HAND_LIMIT
from pandemic_search.kernel.jit.bits import count, members, mix
from pandemic_search.kernel.jit.compiler import inlined
from pandemic_search.kernel.jit.structs import Int8, Struct
from pandemic_search.kernel.rules.board import (
    ALL_CITIES,
    ALL_EVENTS,
    CITIES_PER_COLOR,
    CITY_COUNT,
    COLOR_COUNT,
    CURE_CARDS,
    LINKS,
    MAX_EPIDEMICS,
    MAX_SEATS,
    MEDIC,
    ONE_COLOR,
    QUARANTINE_SPECIALIST,
    SCIENTIST,
)

# What comes next. ACTIONS with no action left is the moment before the draw.
ACTIONS, EPIDEMIC_CARD, INTENSIFY, INFECT, LOST = range(5)
MAX_LAYERS = CITY_COUNT
MAX_PILES = MAX_EPIDEMICS


class Pieces(Struct):
    """All that a turn's actions can change. A city holds `low + 2 * high` cubes of a colour."""

    low: Annotated[list[int], COLOR_COUNT]
    high: Annotated[list[int], COLOR_COUNT]
    hands: Annotated[list[int], MAX_SEATS]
    stations: int
    at: Annotated[list[Int8], MAX_SEATS]
    cured: Int8
    discarded_events: Int8
    stored: Int8  # the Contingency Planner's card, or 0
    flown: Int8  # the Operations Expert's flight is used


class Decks(Struct):
    """All that stays the same during a turn's actions."""

    unseen: int  # player cards
    secret: int  # cards in hand that are only a guess, which advice must not use
    discards: int  # infection cards
    layers: Annotated[list[int], MAX_LAYERS]  # of the infection deck, bottom first
    layer_count: Int8
    pile_sizes: Annotated[list[Int8], MAX_PILES]  # top first
    pile_epidemics: Annotated[list[Int8], MAX_PILES]
    epidemics: Int8
    epidemics_drawn: Int8
    epidemics_pending: Int8
    outbreaks: Int8
    players: Int8
    roles: Annotated[list[Int8], MAX_SEATS]
    first_edition: Int8
    turn: Int8
    phase: Int8
    actions_left: Int8
    flips_left: Int8
    flips_done: Int8
    quiet_night: Int8
    forecasting: Int8  # the card is played, and the six are still to be seen


class Game(Struct):
    pieces: Pieces
    decks: Decks
    seed: int  # with `sample`, decides every card still to be drawn
    sample: int


@inlined
def has(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@inlined
def of_color(color: int) -> int:
    return ONE_COLOR << CITIES_PER_COLOR * color


@inlined
def cubes(pieces: Pieces, color: int, city: int) -> int:
    return (pieces.low[color] >> city & 1) + 2 * (pieces.high[color] >> city & 1)


@inlined
def cubes_out(pieces: Pieces, color: int) -> int:
    return count(pieces.low[color]) + 2 * count(pieces.high[color])


@inlined
def set_cubes(pieces: Pieces, color: int, city: int, number: int) -> None:
    pieces.low[color] = pieces.low[color] & ~(1 << city) | (number & 1) << city
    pieces.high[color] = pieces.high[color] & ~(1 << city) | (number >> 1) << city


@inlined
def cards_held(pieces: Pieces) -> int:
    cards = 0
    for player in range(MAX_SEATS):
        cards |= pieces.hands[player]
    return cards


@inlined
def events_held(pieces: Pieces) -> int:
    return (cards_held(pieces) | 1 << pieces.stored) & ALL_EVENTS


@inlined
def cure_size(decks: Decks, player: int) -> int:
    return CURE_CARDS - (decks.roles[player] == SCIENTIST)


@inlined
def over_limit(pieces: Pieces) -> int:
    """The first player with more than seven cards, or -1."""
    for player in range(MAX_SEATS):
        if count(pieces.hands[player]) > HAND_LIMIT:
            return player
    return -1


@inlined
def discards_due(pieces: Pieces) -> int:
    due = 0
    for player in range(MAX_SEATS):
        due += max(0, count(pieces.hands[player]) - HAND_LIMIT)
    return due


@inlined
def cards_left(decks: Decks) -> int:
    height = 0
    for pile in range(MAX_PILES):
        height += decks.pile_sizes[pile]
    return height


@inlined
def shielded(pieces: Pieces, decks: Decks, color: int) -> int:
    """The cities that take no cubes of this colour."""
    cured = has(pieces.cured, color)
    if cured and not pieces.low[color] | pieces.high[color]:
        return ALL_CITIES
    cities = 0
    for player in range(decks.players):
        if decks.roles[player] == QUARANTINE_SPECIALIST:
            cities |= 1 << pieces.at[player] | LINKS[pieces.at[player]]
        elif cured and decks.roles[player] == MEDIC:
            cities |= 1 << pieces.at[player]
    return cities


@inlined
def medic_clears(pieces: Pieces, decks: Decks) -> None:
    for player in range(decks.players):
        if decks.roles[player] == MEDIC:
            for color in members(pieces.cured):
                set_cubes(pieces, color, pieces.at[player], 0)


@inlined
def fingerprint(pieces: Pieces) -> int:
    """A 64-bit hash. The small fields are packed into one word."""
    small = pieces.cured | pieces.discarded_events << 4 | pieces.stored << 9 | pieces.flown << 15
    key = 0
    for color in range(COLOR_COUNT):
        key ^= mix(pieces.low[color], pieces.high[color] + (color << 56))
    for player in range(MAX_SEATS):
        small = small << 6 | pieces.at[player]
        key ^= mix(pieces.hands[player], player << 58)
    return key ^ mix(pieces.stations, small)
