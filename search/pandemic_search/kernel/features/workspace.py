"""The working memory that the features share, and how far each pawn is from each city."""

from typing import Annotated

from pandemic_search.kernel.features.deck_odds import DeckOdds
from pandemic_search.kernel.features.network import Activations
from pandemic_search.kernel.jit.bits import copy, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import differing, minimum, row, set_row, total
from pandemic_search.kernel.jit.structs import Floats, Struct
from pandemic_search.kernel.rules.board import (
    ALL_CITIES,
    CITY_COUNT,
    COLOR_COUNT,
    DISPATCHER,
    MAX_SEATS,
    OPERATIONS_EXPERT,
)
from pandemic_search.kernel.rules.state import Decks, Pieces, of_color

FAR = 9  # no city is more drives than this from another


class Threat(Struct):
    """One colour's dangers, with the cubes and shields that they were worked out for."""

    low: int
    high: int
    key: int
    now: float  # outbreaks expected before the next player acts
    soon: float  # and over the next few turns
    fatal_now: float  # cards expected that would lose the game, over the same two spans
    fatal_soon: float
    overflow: float  # cubes that must be treated before the end, if no hot city is to break out


class Cure(Struct):
    """One colour's way to a cure."""

    collector: int  # -1 once cured
    cost: float  # about how many actions it takes
    odds: float  # that the cards still lacking can be drawn
    slack: float  # turns to spare
    key: int  # the collector and the sizes of hands that `odds` was worked out for
    involved: int  # the players who hold its cards or might collect them


class Workspace(Struct):
    activations: Activations
    drives: Annotated[Floats, CITY_COUNT, CITY_COUNT]
    to_station: Annotated[Floats, CITY_COUNT]
    distance: Annotated[Floats, MAX_SEATS, CITY_COUNT]  # in actions
    danger: Annotated[Floats, COLOR_COUNT, CITY_COUNT]  # about how many outbreaks a city will cause soon
    all_danger: Annotated[Floats, CITY_COUNT]  # over the colours
    unattended: Annotated[Floats, CITY_COUNT]  # what is left of that when each player has taken on a city
    decks: Decks
    deck_odds: DeckOdds
    threats: Annotated[list[Threat], COLOR_COUNT]
    cures: Annotated[list[Cure], COLOR_COUNT]
    pieces: Pieces  # those last described
    changed: int  # the players whose hands or distances differ from then
    stations: int  # those that `to_station` is for
    station_distance: float  # half the mean of `to_station`


@inlined
def spare_cards(pieces: Pieces) -> int:
    cards = 0
    for color in members(pieces.cured):
        cards |= of_color(color)
    return cards


@compiled
def _map_stations(work: Workspace, stations: int) -> None:
    nearest = row(work.drives, 0) * 0 + FAR
    for station in members(stations):
        nearest = minimum(nearest, row(work.drives, station))
    set_row(work.to_station, 0, nearest)
    work.stations, work.station_distance = stations, total(nearest) / (2 * CITY_COUNT)


@inlined
def _note_changes(work: Workspace, pieces: Pieces) -> None:
    before, everyone = work.pieces, (1 << work.decks.players) - 1
    work.changed = everyone if pieces.stations != before.stations or pieces.cured != before.cured else 0
    for player in range(MAX_SEATS):
        moved = pieces.at[player] != before.at[player]
        work.changed |= (moved | (pieces.hands[player] != before.hands[player])) << player
    copy(before, pieces)


@compiled
def measure_distances(work: Workspace, pieces: Pieces) -> None:
    """By road, shuttle and role, and by air with the cards of cured colours."""
    decks, spare = work.decks, spare_cards(pieces)
    _note_changes(work, pieces)
    if pieces.stations != work.stations:
        _map_stations(work, pieces.stations)
    to_station = row(work.to_station, 0)
    for player in range(decks.players):
        here, hand = pieces.at[player], pieces.hands[player]
        distance = minimum(row(work.drives, here), to_station + (work.to_station[here] + 1))
        for card in members(hand & spare):
            distance = minimum(distance, row(work.drives, card) + 1)
            distance = minimum(distance, work.drives[here, card] + 1)
        if decks.roles[player] == OPERATIONS_EXPERT and hand & ALL_CITIES and not decks.first_edition:
            distance = minimum(distance, min(work.to_station[here], 1) + (1 if hand & spare else 2))
        elif decks.roles[player] == DISPATCHER:
            for other in range(decks.players):
                distance = minimum(distance, row(work.drives, pieces.at[other]) + 1)
            work.changed |= (differing(distance, row(work.distance, player)) != 0) << player
        set_row(work.distance, player, distance)
