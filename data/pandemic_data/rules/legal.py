"""Every move that the rules allow, with the cards that are known to be held."""

from collections.abc import Iterator
from itertools import combinations, permutations

from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    CITIES,
    CITIES_OF,
    COLORS,
    MAX_STATIONS,
    NEIGHBORS,
    City,
    Edition,
    Event,
    Role,
    Unknown,
)
from pandemic_data.model.position import Phase, Player, Position, cure_size


def legal_moves(position: Position) -> list[m.Move]:
    if position.phase is Phase.FORECAST:
        orders = permutations(sorted(position.forecast)) if position.forecast else ()
        return [m.Arrange(order) for order in orders]
    return [*legal_actions(position), *legal_events(position), *legal_discards(position)]


def legal_actions(position: Position) -> list[m.Action]:
    if position.phase is not Phase.ACTIONS or not position.actions_left or position.over_limit:
        return []
    return [*_travel(position), *_in_place(position), *_shares(position)]


def legal_discards(position: Position) -> list[m.Discard]:
    if position.phase not in (Phase.ACTIONS, Phase.INFECT):
        return []
    return [
        m.Discard(seat, card)
        for seat in position.over_limit
        for card in position.players[seat].hand
        if not isinstance(card, Unknown)
    ]


def legal_events(position: Position) -> list[m.PlayEvent]:
    held = position.held_events
    if position.phase is Phase.EPIDEMIC:
        held &= {Event.RESILIENT_POPULATION}
    elif position.phase not in (Phase.ACTIONS, Phase.INFECT) and not position.between_epidemics:
        return []
    moves: list[m.PlayEvent] = []
    if Event.AIRLIFT in held:
        for pawn, player in enumerate(position.players):
            moves += [m.Airlift(pawn, to) for to in CITIES if to is not player.city]
    if Event.FORECAST in held:
        moves.append(m.Forecast())
    if Event.GOVERNMENT_GRANT in held:
        sites = [city for city in CITIES if city not in position.stations]
        moves += [m.GovernmentGrant(city, remove) for city in sites for remove in _movable(position)]
    if Event.ONE_QUIET_NIGHT in held and not position.quiet_night:
        moves.append(m.OneQuietNight())
    if Event.RESILIENT_POPULATION in held:
        moves += map(m.ResilientPopulation, sorted(position.infection_discard))
    return moves


def _city_cards(player: Player) -> list[City]:
    return [card for card in player.hand if isinstance(card, City)]


def _movable(position: Position) -> list[City | None]:
    """The choices for the station that a new one takes the place of."""
    return [*sorted(position.stations)] if len(position.stations) >= MAX_STATIONS else [None]


def _travel(position: Position) -> Iterator[m.Action]:
    me, cards = position.current, _city_cards(position.current)
    dispatcher = me.role is Role.DISPATCHER
    for pawn in range(len(position.players)) if dispatcher else [position.turn]:
        start = position.players[pawn].city
        yield from (m.Drive(pawn, to) for to in NEIGHBORS[start])
        if start in position.stations:
            yield from (m.ShuttleFlight(pawn, to) for to in sorted(position.stations - {start}))
        yield from (m.DirectFlight(pawn, to) for to in cards if to is not start)
        if start in cards:
            yield from (m.CharterFlight(pawn, to) for to in CITIES if to is not start)
        if dispatcher:
            yield from (m.Join(pawn, to) for to in sorted({p.city for p in position.players} - {start}))
    if (
        me.role is Role.OPERATIONS_EXPERT
        and position.edition is not Edition.FIRST
        and not position.operations_flight_used
        and me.city in position.stations
    ):
        yield from (m.OperationsFlight(to, card) for card in cards for to in CITIES if to is not me.city)


def _in_place(position: Position) -> Iterator[m.Action]:
    me = position.current
    yield from map(m.Treat, position.cubes.at(me.city))
    if me.city in position.stations:
        for color in COLORS:
            if color not in position.cured:
                cards = [card for card in _city_cards(me) if card in CITIES_OF[color]]
                yield from map(m.Cure, combinations(cards, cure_size(me.role)))
    elif me.city in me.hand or me.role is Role.OPERATIONS_EXPERT:
        yield from map(m.Build, _movable(position))
    if me.role is Role.CONTINGENCY_PLANNER and not me.stored:
        yield from (m.Store(card) for card in Event if card in position.player_discard)


def _shares(position: Position) -> Iterator[m.Action]:
    me = position.current
    for seat, other in enumerate(position.players):
        if seat != position.turn and other.city is me.city:
            for share, giver in ((m.Give, me), (m.Take, other)):
                for card in _city_cards(giver):
                    if card is me.city or giver.role is Role.RESEARCHER:
                        yield share(seat, card)
