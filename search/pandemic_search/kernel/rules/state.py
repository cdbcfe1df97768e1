"""A position as the kernel holds it. Like the plain one, it has only what the table can know."""

from typing import Annotated

from pandemic_search.kernel.jit.bits import count, members, mix
from pandemic_search.kernel.jit.compiler import Int8, Record, inlined
from pandemic_search.kernel.rules.board import (
    ALL_CITIES,
    ALL_EVENTS,
    LINKS,
    MEDIC,
    ONE_COLOR,
    QUARANTINE_SPECIALIST,
    SCIENTIST,
)

# What comes next. ACTIONS with no action left is the moment before the draw.
ACTIONS, EPIDEMIC_CARD, INTENSIFY, INFECT, LOST = range(5)
MAX_LAYERS = 48
MAX_PILES = 6


class Table(Record):
    """All that a turn's actions can change. A city holds `low + 2 * high` cubes of a colour."""

    low: Annotated[list[int], 4]
    high: Annotated[list[int], 4]
    hands: Annotated[list[int], 4]
    stations: int
    at: Annotated[list[Int8], 4]
    cured: Int8
    discarded_events: Int8
    stored: Int8  # the Contingency Planner's card, or 0
    flown: Int8  # the Operations Expert's flight is used


class Decks(Record):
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
    roles: Annotated[list[Int8], 4]
    first_edition: Int8
    turn: Int8
    phase: Int8
    actions_left: Int8
    flips_left: Int8
    flips_done: Int8
    quiet_night: Int8
    forecasting: Int8  # the card is played, and the six are still to be seen


class Game(Record):
    table: Table
    decks: Decks
    seed: int  # with `sample`, decides every card still to be drawn
    sample: int


@inlined
def has(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@inlined
def of_color(color: int) -> int:
    return ONE_COLOR << 12 * color


@inlined
def cubes(table: Table, color: int, city: int) -> int:
    return (table.low[color] >> city & 1) + 2 * (table.high[color] >> city & 1)


@inlined
def cubes_out(table: Table, color: int) -> int:
    return count(table.low[color]) + 2 * count(table.high[color])


@inlined
def set_cubes(table: Table, color: int, city: int, number: int) -> None:
    table.low[color] = table.low[color] & ~(1 << city) | (number & 1) << city
    table.high[color] = table.high[color] & ~(1 << city) | (number >> 1) << city


@inlined
def cards_held(table: Table) -> int:
    return table.hands[0] | table.hands[1] | table.hands[2] | table.hands[3]


@inlined
def events_held(table: Table) -> int:
    return (cards_held(table) | 1 << table.stored) & ALL_EVENTS


@inlined
def cure_size(decks: Decks, player: int) -> int:
    return 4 if decks.roles[player] == SCIENTIST else 5


@inlined
def over_limit(table: Table) -> int:
    """The first player with more than seven cards, or -1."""
    for player in range(4):
        if count(table.hands[player]) > 7:
            return player
    return -1


@inlined
def cards_left(decks: Decks) -> int:
    height = 0
    for pile in range(MAX_PILES):
        height += decks.pile_sizes[pile]
    return height


@inlined
def shielded(table: Table, decks: Decks, color: int) -> int:
    """The cities that take no cubes of this colour."""
    cured = has(table.cured, color)
    if cured and not table.low[color] | table.high[color]:
        return ALL_CITIES
    cities = 0
    for player in range(decks.players):
        if decks.roles[player] == QUARANTINE_SPECIALIST:
            cities |= 1 << table.at[player] | LINKS[table.at[player]]
        elif cured and decks.roles[player] == MEDIC:
            cities |= 1 << table.at[player]
    return cities


@inlined
def medic_clears(table: Table, decks: Decks) -> None:
    for player in range(decks.players):
        if decks.roles[player] == MEDIC:
            for color in members(table.cured):
                set_cubes(table, color, table.at[player], 0)


@inlined
def fingerprint(table: Table) -> int:
    small = table.cured | table.discarded_events << 4 | table.stored << 9 | table.flown << 15
    key = 0
    for i in range(4):
        small = small << 6 | table.at[i]
        key ^= mix(mix(table.low[i], table.high[i] + (i << 56)), table.hands[i])
    return key ^ mix(table.stations, small)
