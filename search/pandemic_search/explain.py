"""What a line of moves changes, worked out by playing it through the rules. No words, and no search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

from pandemic_data import rules
from pandemic_data.model.board import COLOR_OF, COLORS, MAX_CUBES, City, Color, HandCard
from pandemic_data.model.moves import Arrange, Cure, Move, PlayEvent, ShareKnowledge, Take
from pandemic_data.model.position import Phase, Position, cure_size
from pandemic_search.risk import Risk, risk
from pandemic_search.routes.cure_odds import closest, held
from pandemic_search.routes.route import Handover, Route
from pandemic_search.routes.travel import roads

AT_RISK = 0.01
NEAR = 2  # moves from a city that leave time to treat there on the pawn's next turn


@dataclass(frozen=True)
class Treated:
    city: City
    color: Color
    before: int
    after: int


@dataclass(frozen=True)
class Collection:
    """One player's cards towards one cure."""

    color: Color
    player: int
    held: int
    needed: int

    @property
    def missing(self) -> int:
        return max(0, self.needed - self.held)


@dataclass(frozen=True)
class Approach:
    """A pawn that ends `steps` drives or shuttles from a city, nearer than it began."""

    player: int
    city: City
    steps: int


@dataclass(frozen=True)
class Effects:
    before: Position
    after: Position
    risk_before: Risk
    risk_after: Risk | None  # None once the game is won
    cured: tuple[Color, ...]
    eradicated: tuple[Color, ...]
    treated: tuple[Treated, ...]  # the fullest cities first
    built: tuple[City, ...]
    gathered: tuple[Collection, ...]  # hands that were given a card, as they end
    set_back: tuple[Collection, ...]  # cures whose best hand is now further off, as they end
    spent: tuple[HandCard, ...]  # flown with, built with, played or discarded
    guarded: tuple[City, ...]  # at risk before, and now shielded by a pawn
    deferred: tuple[City, ...]  # full cities that a Forecast put beyond the coming Infect step
    to_cure: tuple[Approach, ...]  # holders of a whole cure, to a station
    to_treat: tuple[Approach, ...]  # to a city of 2 or 3 cubes


# The screen, the hints and every plan ask about the same few positions.
risk_of = lru_cache(maxsize=64)(risk)


def played(position: Position, moves: Sequence[Move]) -> Position:
    return reduce(rules.apply, moves, position)


def collection(position: Position, color: Color, player: int | None = None) -> Collection:
    """This player's cards of the colour, or those of the player closest to its cure."""
    seat = closest(position, color) if player is None else player
    return Collection(color, seat, held(position, seat, color), cure_size(position.players[seat].role))


def collections(position: Position) -> list[Collection]:
    """The best hand for each colour still to cure, nearest first."""
    found = [collection(position, color) for color in COLORS if color not in position.cured]
    return sorted(found, key=lambda hand: hand.missing)


def nearest_station(position: Position, player: int) -> Approach | None:
    if not position.stations:
        return None
    way, city = roads(position.stations), position.players[player].city
    return Approach(player, way.nearest_station(city), way.to_station[city])


def full_cities(position: Position) -> list[tuple[City, Color]]:
    """Where one more cube would be an outbreak."""
    return [(city, color) for city, color, count in position.cubes.items() if count == MAX_CUBES]


def meetings_set_up(before: Position, moves: Sequence[Move], route: Route) -> tuple[Handover, ...]:
    """The route's hand-overs in the coming round that these moves bring a pawn towards, or wait for."""
    after = played(before, moves)
    way = roads(after.stations)

    def helped(seat: int, city: City) -> bool:
        was, now = way[before.players[seat].city][city], way[after.players[seat].city][city]
        return now < was or (now == 0 and seat == before.turn)

    return tuple(
        handover
        for handover in route.handovers
        if 0 < handover.turn_number - before.turn_number <= len(before.players)
        and (helped(handover.giver, handover.city) or helped(handover.taker, handover.city))
    )


def effects(before: Position, moves: Sequence[Move]) -> Effects:
    """Raises IllegalError if the moves cannot be played."""
    after = played(before, moves)
    risk_before = risk_of(before)
    treated = [
        Treated(city, color, count, after.cubes[city, color])
        for city, color, count in before.cubes.items()
        if after.cubes[city, color] < count
    ]
    return Effects(
        before=before,
        after=after,
        risk_before=risk_before,
        risk_after=None if after.phase is Phase.OVER else risk_of(after),
        cured=tuple(color for color in COLORS if color in after.cured - before.cured),
        eradicated=tuple(color for color in COLORS if after.eradicated(color) > before.eradicated(color)),
        treated=tuple(sorted(treated, key=lambda cubes: (-cubes.before, cubes.after))),
        built=tuple(sorted(after.stations - before.stations)),
        gathered=tuple(_gathered(before, moves, after)),
        set_back=tuple(
            hand for hand in collections(after) if hand.missing > collection(before, hand.color).missing
        ),
        spent=_spent(before, moves, after),
        guarded=tuple(
            city
            for city, chance in risk_before.cities.items()
            if chance >= AT_RISK and city in after.shielded(COLOR_OF[city]) - before.shielded(COLOR_OF[city])
        ),
        deferred=_deferred(moves, after),
        to_cure=tuple(_to_cure(before, after)),
        to_treat=tuple(_to_treat(before, after)),
    )


def _gathered(before: Position, moves: Sequence[Move], after: Position) -> Iterator[Collection]:
    shares = (move for move in moves if isinstance(move, ShareKnowledge))
    takers = (
        (COLOR_OF[move.card], before.turn if isinstance(move, Take) else move.player) for move in shares
    )
    for color, seat in dict.fromkeys(takers):
        hand = collection(after, color, seat)
        if color not in after.cured and hand.held > collection(before, color, seat).held:
            yield hand


def _spent(before: Position, moves: Sequence[Move], after: Position) -> tuple[HandCard, ...]:
    for_cures = {card for move in moves if isinstance(move, Cure) for card in move.cards}
    events = [move.event for move in moves if isinstance(move, PlayEvent)]
    gone = sorted(after.player_discard - before.player_discard - for_cures - set(events))
    return (*gone, *events)


def _deferred(moves: Sequence[Move], after: Position) -> tuple[City, ...]:
    flips = after.infections_left or after.infection_rate
    late = [city for move in moves if isinstance(move, Arrange) for city in move.order[flips:]]
    return tuple(city for city in late if after.cubes[city, COLOR_OF[city]] == MAX_CUBES)


def _to_cure(before: Position, after: Position) -> Iterator[Approach]:
    for seat in dict.fromkeys(hand.player for hand in collections(after) if not hand.missing):
        was, now = nearest_station(before, seat), nearest_station(after, seat)
        if now and (was is None or now.steps < was.steps):
            yield now


def _to_treat(before: Position, after: Position) -> Iterator[Approach]:
    for seat, (old, new) in enumerate(zip(before.players, after.players, strict=True)):
        was, now = roads(before.stations)[old.city], roads(after.stations)[new.city]
        targets = [
            (-count, now[city], city)
            for city, color, count in after.cubes.items()
            if count >= 2 and count == before.cubes[city, color] and now[city] < min(was[city], NEAR + 1)
        ]
        if targets and old.city is not new.city:
            _, steps, city = min(targets)
            yield Approach(seat, city, steps)
