"""The working memory that the features share, and how far each pawn is from each city."""

from typing import Annotated

from pandemic_search.kernel.features.deck_odds import Outlook
from pandemic_search.kernel.features.network import Activations
from pandemic_search.kernel.jit.bits import members
from pandemic_search.kernel.jit.compiler import Floats, Record, compiled, inlined
from pandemic_search.kernel.jit.simd import minimum, row, set_row, total
from pandemic_search.kernel.rules.board import ALL_CITIES, DISPATCHER, OPERATIONS_EXPERT
from pandemic_search.kernel.rules.state import Decks, Table, of_color


class Threat(Record):
    """One colour's dangers, with the cubes and shields that they were worked out for."""

    low: int
    high: int
    key: int
    now: float  # outbreaks expected before the next player acts
    soon: float  # and over the next few turns


class Cure(Record):
    """One colour's way to a cure."""

    collector: int  # -1 once cured
    cost: float  # about how many actions it takes
    odds: float  # that the cards still lacking can be drawn
    slack: float  # turns to spare
    key: int  # the collector and the sizes of hands that `odds` was worked out for


class Survey(Record):
    activations: Activations
    drives: Annotated[Floats, 48, 48]
    to_station: Annotated[Floats, 48]
    distance: Annotated[Floats, 4, 48]  # in actions, by pawn
    danger: Annotated[Floats, 4, 48]  # by colour
    unattended: Annotated[Floats, 48]
    decks: Decks
    outlook: Outlook
    threats: Annotated[list[Threat], 4]
    cures: Annotated[list[Cure], 4]
    stations: int  # those that `to_station` is for
    coverage: float


@inlined
def spare_cards(table: Table) -> int:
    cards = 0
    for color in members(table.cured):
        cards |= of_color(color)
    return cards


@compiled
def _map_stations(survey: Survey, stations: int) -> None:
    nearest = row(survey.drives, 0) * 0 + 9
    for station in members(stations):
        nearest = minimum(nearest, row(survey.drives, station))
    set_row(survey.to_station, 0, nearest)
    survey.stations, survey.coverage = stations, total(nearest) / 96


@compiled
def measure_distances(survey: Survey, table: Table) -> None:
    """By road, shuttle and role, and by air with the cards of cured colours."""
    decks, spare = survey.decks, spare_cards(table)
    if table.stations != survey.stations:
        _map_stations(survey, table.stations)
    to_station, dispatcher = row(survey.to_station, 0), -1
    for player in range(decks.players):
        here, hand = table.at[player], table.hands[player]
        distance = minimum(row(survey.drives, here), to_station + (survey.to_station[here] + 1))
        for card in members(hand & spare):
            distance = minimum(distance, row(survey.drives, card) + 1)
            distance = minimum(distance, survey.drives[here, card] + 1)
        if decks.roles[player] == OPERATIONS_EXPERT and hand & ALL_CITIES and not decks.first_edition:
            distance = minimum(distance, min(survey.to_station[here], 1) + (1 if hand & spare else 2))
        elif decks.roles[player] == DISPATCHER:
            dispatcher = player
        set_row(survey.distance, player, distance)
    if dispatcher >= 0:
        distance = row(survey.distance, dispatcher)
        for player in range(decks.players):
            distance = minimum(distance, row(survey.drives, table.at[player]) + 1)
        set_row(survey.distance, dispatcher, distance)
