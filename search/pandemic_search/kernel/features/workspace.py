"""The working memory that the features share, and how far each pawn is from each city."""

from typing import Annotated

from pandemic_search.kernel.features.deck_odds import DeckOdds
from pandemic_search.kernel.features.network import Activations
from pandemic_search.kernel.jit.bits import copy, members
from pandemic_search.kernel.jit.compiler import compiled, inlined
from pandemic_search.kernel.jit.simd import differing, minimum, row, set_row, total
from pandemic_search.kernel.jit.structs import Floats, Int8, Struct
from pandemic_search.kernel.rules.board import ALL_CITIES, CITY_COUNT, COLOR_COUNT, MAX_SEATS
from pandemic_search.kernel.rules.cards import KEEP_FLIGHT_CARD, MOVE_OTHERS, STATION_FLIGHT
from pandemic_search.kernel.rules.state import NONE, Decks, Pieces, can, events_held, has, of_color

FAR = 9  # no city is more drives than this from another
FEW_NEEDED = 2  # cards. A cure that lacks no more is worth an errand


class Threat(Struct):
    """One colour's dangers, with the cubes, supply and shields that they were worked out for."""

    low: int
    high: int
    key: int
    now: float  # outbreaks expected before the next player acts
    soon: float  # and over the next few turns
    too_soon: float  # and before anybody could get there
    fatal_now: float  # cards expected that would lose the game, now and soon
    fatal_soon: float
    fatal: int  # the cities of those cards
    overflow: float  # cubes that must be treated before the end, if no hot city is to break out


class Cure(Struct):
    """One colour's way to a cure."""

    collector: int  # NONE once cured
    need: int  # the cards that the collector lacks
    to_draw: int  # those of them that nobody holds
    cost: float  # about how many actions it takes
    odds: float  # that the cards still lacking can be drawn
    slack: float  # turns to spare
    turn: int  # on which it could come, with the cards now held
    soonest: int  # the same by `schedule`, which tries every collector and spends other colours' cards
    giver: int  # in the first hand-over, or NONE
    giving: int  # the actions that the giver and the collector need to get to it
    taking: int
    errand: int  # the collector, the need and that hand-over in one number, to notice a change by
    key: int  # the collector and the sizes of hands that `odds` was worked out for
    involved: int  # the players who hold its cards or might collect them


class Handover(Struct):
    card: int
    city: int
    giver: int
    actor: int  # who spends the action
    flies: int  # 1 if an event's flight is spent on it
    tick: int
    price: int  # in ticks, with what that flight is worth


class Timeline(Struct):
    """Where `schedule` has got to with a cure."""

    at: Annotated[list[int], MAX_SEATS]
    next_tick: Annotated[list[int], MAX_SEATS]  # of each player's next action
    last_handover: int
    pawn_mover: int  # who may move the others' pawns, or NONE
    may_fly: int  # 1 while an event's flight is unspent
    handover: Handover  # the best next one so far


class Schedule(Struct):
    """A result of `schedule`, under a hash of all that it depends on."""

    key: int
    tick: int


class Workspace(Struct):
    activations: Activations
    drives: Annotated[Floats, CITY_COUNT, CITY_COUNT]
    to_station: Annotated[Floats, CITY_COUNT]
    distance: Annotated[Floats, MAX_SEATS, CITY_COUNT]  # in actions
    nearness: Annotated[Floats, MAX_SEATS, CITY_COUNT]  # 1 at the pawn, and 0 a little beyond a turn's walk
    cubes: Annotated[Floats, COLOR_COUNT, CITY_COUNT]
    danger: Annotated[Floats, COLOR_COUNT, CITY_COUNT]  # about how many outbreaks a city will cause soon
    exposed: Annotated[Floats, COLOR_COUNT, CITY_COUNT]  # those that its card causes now; 1 for two cubes
    all_danger: Annotated[Floats, CITY_COUNT]  # over the colours
    all_cubes: Annotated[Floats, CITY_COUNT]
    cured_cubes: Annotated[Floats, CITY_COUNT]
    unattended: Annotated[Floats, CITY_COUNT]  # the danger left when each player has taken on a city
    responder: Annotated[Floats, CITY_COUNT]  # who could treat it first, as a place in `layout.RESPONDERS`
    flips_first: Annotated[Floats, CITY_COUNT]  # how often its card is expected before then
    reach: Annotated[list[int], MAX_SEATS]  # the cities that a player could treat in a turn
    holder: Annotated[list[Int8], CITY_COUNT]  # of each card in a hand
    decks: Decks
    threats: Annotated[list[Threat], COLOR_COUNT]
    cures: Annotated[list[Cure], COLOR_COUNT]
    pieces: Pieces  # those last described
    events: int  # held in them
    spare: int  # the cards of their cured colours
    changed: int  # the players whose hands or distances differ from then
    threats_changed: bool
    cures_changed: bool  # in any `errand`
    stations: int  # those that `to_station` is for
    station_distance: float  # half the mean of `to_station`
    timeline: Timeline
    schedules: Annotated[list[Schedule], 1 << 12]
    deck_odds: DeckOdds


@compiled
def _map_stations(work: Workspace, stations: int) -> None:
    nearest = row(work.drives, 0) * 0 + FAR
    for station in members(stations):
        nearest = minimum(nearest, row(work.drives, station))
    set_row(work.to_station, 0, nearest)
    work.stations, work.station_distance = stations, total(nearest) / (2 * CITY_COUNT)


@inlined
def forget(work: Workspace) -> None:
    """Has the next position described in full."""
    work.events = NONE
    for color in range(COLOR_COUNT):
        work.threats[color].key = NONE


@inlined
def _note_changes(work: Workspace, pieces: Pieces) -> None:
    before, events = work.pieces, events_held(pieces)
    shared = (pieces.stations ^ before.stations) | (pieces.cured ^ before.cured) | (events ^ work.events)
    work.changed, work.events, work.spare = 0, events, 0
    work.threats_changed = work.cures_changed = False
    for color in range(COLOR_COUNT):
        shared |= pieces.samples[color] ^ before.samples[color]
        work.spare |= of_color(color) * has(pieces.cured, color)
    for player in range(MAX_SEATS):
        shared |= pieces.roles[player] ^ before.roles[player]
        moved = pieces.at[player] != before.at[player]
        work.changed |= (moved | (pieces.hands[player] != before.hands[player])) << player
        for card in members(pieces.hands[player] & ~before.hands[player] & ALL_CITIES):
            work.holder[card] = player
    if shared:
        work.changed = (1 << work.decks.players) - 1
        for color in range(COLOR_COUNT):
            work.cures[color].key = NONE
    copy(before, pieces)


@inlined
def _measure(work: Workspace, pieces: Pieces, player: int) -> None:
    """By road, shuttle and role, and by air with the cards of cured colours."""
    here, hand = pieces.at[player], pieces.hands[player] & ALL_CITIES
    to_station = work.to_station[here]
    distance = minimum(row(work.drives, here), row(work.to_station, 0) + (to_station + 1))
    for card in members(hand & work.spare):
        distance = minimum(minimum(distance, row(work.drives, card) + 1), work.drives[here, card] + 1)
    for card in members(hand if can(pieces, player, KEEP_FLIGHT_CARD) else 0):
        distance = minimum(distance, row(work.drives, card) + 1)
    for other in range(work.decks.players if can(pieces, player, MOVE_OTHERS) else 0):
        distance = minimum(distance, row(work.drives, pieces.at[other]) + 1)
    if can(pieces, player, STATION_FLIGHT) and hand and not work.decks.first_edition:
        distance = minimum(distance, min(to_station, 1) + (1 if hand & work.spare else 2))
    work.changed |= (differing(distance, row(work.distance, player)) != 0) << player
    set_row(work.distance, player, distance)


@compiled
def measure_distances(work: Workspace, pieces: Pieces) -> None:
    _note_changes(work, pieces)
    if pieces.stations != work.stations:
        _map_stations(work, pieces.stations)
    for player in range(work.decks.players):
        if has(work.changed, player) or can(pieces, player, MOVE_OTHERS):
            _measure(work, pieces, player)
