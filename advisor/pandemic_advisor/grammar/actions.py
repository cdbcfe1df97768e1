"""How the eight actions and the five events are typed."""

from collections.abc import Iterator

from pandemic_advisor.grammar.commands import Topic, entry, spelled_out
from pandemic_advisor.grammar.cursor import Cursor, UnfinishedError, either
from pandemic_advisor.wording.text import LETTER, counted, name, role_name
from pandemic_data.errors import IllegalError, UnreadableError
from pandemic_data.formats.names import quoted
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    COLOR_OF,
    COLORS,
    FORECAST_CARDS,
    MAX_STATIONS,
    NEIGHBORS,
    City,
    Color,
    Event,
    Role,
)
from pandemic_data.model.entries import Entry, Pass
from pandemic_data.model.position import Phase, Position, cure_size

_FLIGHTS: dict[str, type[m.PawnMove]] = {
    "f": m.DirectFlight,
    "direct": m.DirectFlight,
    "ch": m.CharterFlight,
    "charter": m.CharterFlight,
}


def free_move(position: Position, pawn: int, to: City) -> m.PawnMove:
    """The move that needs no card. Where several would do they come to the same, so none is a guess."""
    start = position.players[pawn].city
    if to not in NEIGHBORS[start] and to is not start:
        if {start, to} <= position.stations:
            return m.ShuttleFlight(pawn, to)
        if position.current.role is Role.DISPATCHER and any(p.city is to for p in position.players):
            return m.Join(pawn, to)
    return m.Drive(pawn, to)


def _pawn_and_city(cursor: Cursor) -> tuple[int, City]:
    pawn = cursor.maybe_seat()
    cursor.accept("to", ":")
    return cursor.position.turn if pawn is None else pawn, cursor.take(City)


@entry(Topic.ACTIONS, "drive", "[ROLE] CITY", "par", "Drive or ferry. The city alone is enough.")
def drive(cursor: Cursor) -> Iterator[Entry]:
    yield m.Drive(*_pawn_and_city(cursor))


@entry(Topic.ACTIONS, "shuttle", "[ROLE] CITY", "cai", "Shuttle Flight. The city alone is enough.")
def shuttle(cursor: Cursor) -> Iterator[Entry]:
    yield m.ShuttleFlight(*_pawn_and_city(cursor))


@entry(Topic.ACTIONS, "direct f fly", "[ROLE] CITY", "f par", "Direct Flight, with that city's card.")
def direct(cursor: Cursor) -> Iterator[Entry]:
    yield m.DirectFlight(*_pawn_and_city(cursor))


@entry(Topic.ACTIONS, "charter ch", "[ROLE] CITY", "ch par", "Charter Flight, with this city's card.")
def charter(cursor: Cursor) -> Iterator[Entry]:
    yield m.CharterFlight(*_pawn_and_city(cursor))


@entry(Topic.ACTIONS, "operations-flight o", "CITY CARD", "o par:mad", "The Operations Expert's flight.")
def operations_flight(cursor: Cursor) -> Iterator[Entry]:
    to = cursor.take(City)
    cursor.accept(":")
    yield m.OperationsFlight(to, cursor.take(City))


@entry(Topic.ACTIONS, "@", "ROLE [f|ch] CITY", "@med par", "The Dispatcher moves another pawn.")
def dispatch(cursor: Cursor) -> Iterator[Entry]:
    pawn = cursor.seat()
    flight = cursor.accept(*_FLIGHTS)
    to = cursor.take(City)
    yield _FLIGHTS[flight](pawn, to) if flight else free_move(cursor.position, pawn, to)


@entry(Topic.ACTIONS, "join", "[ROLE] CITY", "join med cai", "The Dispatcher sends a pawn to another.")
def join(cursor: Cursor) -> Iterator[Entry]:
    yield m.Join(*_pawn_and_city(cursor))


@entry(Topic.ACTIONS, "treat t tt ttt", "[COLOUR]", "t, tt, t:k", "Treat once, twice; treat black.")
def treat(cursor: Cursor) -> Iterator[Entry]:
    position, times = cursor.position, 1 if spelled_out(cursor) else len(cursor.verb)
    color = cursor.take(Color) if cursor.accept(":") else cursor.maybe(Color)
    if color is None:
        here = position.current.city
        present = list(position.cubes.at(here)) or [COLOR_OF[here]]
        if len(present) > 1:
            options = either(
                [f"{cursor.verb}:{LETTER[color].lower()} for {name(color)}" for color in present]
            )
            raise UnfinishedError(f"{name(here, position)} has more than one colour. Type {options}.")
        color = present[0]
    yield from [m.Treat(color)] * times


def _moved_station(cursor: Cursor) -> City | None:
    if len(cursor.position.stations) >= MAX_STATIONS and not cursor.forcing:
        cursor.accept(":")
        if cursor.done and not cursor.sees(City):
            raise UnfinishedError("All six stations are out. Add the city whose station is moved.")
        return cursor.take(City)
    if cursor.accept(":"):
        return cursor.take(City)
    return cursor.maybe(City) if spelled_out(cursor) else None


@entry(Topic.ACTIONS, "build b", "[CITY]", "b", "Build here. With six out, name the station to move.")
def build(cursor: Cursor) -> Iterator[Entry]:
    yield m.Build(_moved_station(cursor))


def _partner(cursor: Cursor) -> int:
    position = cursor.position
    if (seat := cursor.maybe_seat()) is not None:
        return seat
    here = position.current.city
    others = [i for i, player in enumerate(position.players) if player.city is here and i != position.turn]
    if not others:
        raise IllegalError(f"Nobody else is in {name(here, position)}.")
    if len(others) > 1:
        raise UnfinishedError(f"Say with whom: the {either([role_name(position, i) for i in others])}.")
    return others[0]


def _shared_card(cursor: Cursor, giver: int) -> City:
    """A city after the role is the card if the Researcher gives it or it is this city. Else it is a move."""
    here = cursor.position.current.city
    if cursor.accept(":"):
        return cursor.take(City)
    any_card = spelled_out(cursor) or cursor.position.players[giver].role is Role.RESEARCHER
    return (cursor.maybe(City) if any_card or cursor.look(City)[0] == [here] else None) or here


@entry(Topic.ACTIONS, "give g", "[ROLE] [CARD]", "g sci", "Give this city's card, or the one named.")
def give(cursor: Cursor) -> Iterator[Entry]:
    yield m.Give(_partner(cursor), _shared_card(cursor, cursor.position.turn))


@entry(Topic.ACTIONS, "take tk", "[ROLE] [CARD]", "tk res:cai", "Take this city's card, or the one named.")
def take(cursor: Cursor) -> Iterator[Entry]:
    partner = _partner(cursor)
    yield m.Take(partner, _shared_card(cursor, partner))


def _cards_follow(cursor: Cursor) -> bool:
    """Four cities in a row cannot be moves, since the cure takes one of the four actions."""
    start = cursor.at
    count = len(list(cursor.several(City, most=4)))
    cursor.at = start
    return count == 4 or (count > 0 and spelled_out(cursor))


@entry(Topic.ACTIONS, "cure c", "[CARD... | keep CARD...]", "c, c keep mad", "Discover a cure.")
def cure(cursor: Cursor) -> Iterator[Entry]:
    position = cursor.position
    size = cure_size(position.current.role)
    named = cursor.maybe(Color)
    if cursor.accept(":") or _cards_follow(cursor):
        cards = (cursor.take(City), *cursor.several(City, most=None if cursor.forcing else size - 1))
        if len(cards) < size and cursor.done and not cursor.forcing:
            raise UnfinishedError(f"A cure takes {size} cards; that is {len(cards)}.")
        yield m.Cure(cards)
        return
    hand = [card for card in position.current.hand if isinstance(card, City)]
    sets = ([card for card in hand if COLOR_OF[card] is color] for color in ([named] if named else COLORS))
    held = max(sets, key=len)
    if len(held) < size:
        who = role_name(position, position.turn)
        raise UnfinishedError(f"The {who} is not known to hold {size} cards of a colour. List them after c.")
    if spare := len(held) - size:
        if not cursor.accept("keep"):
            kept = " ".join(cursor.vocabulary.shortest(card, position.edition) for card in held[:spare])
            raise UnfinishedError(
                f"That leaves {counted(spare, 'card')} over. Say which, as in: c keep {kept}"
            )
        for card in [cursor.take(City) for _ in range(spare)]:
            if card not in held:
                raise IllegalError(f"{name(card, position)} is not one of the cards for this cure.")
            held.remove(card)
    yield m.Cure(tuple(held))


@entry(Topic.ACTIONS, "store s", "EVENT", "s air", "The Contingency Planner stores an event.")
def store(cursor: Cursor) -> Iterator[Entry]:
    yield m.Store(cursor.take(Event))


@entry(Topic.ACTIONS, "pass p", "", "p", "Give up the actions that are left.")
def pass_(cursor: Cursor) -> Iterator[Entry]:
    yield Pass()


def _by(cursor: Cursor) -> int | None:
    return cursor.seat() if cursor.accept("by") else None


@entry(Topic.EVENTS, "airlift air", "[ROLE] CITY [by ROLE]", "air med tok", "Airlift a pawn to a city.")
def airlift(cursor: Cursor) -> Iterator[Entry]:
    yield m.Airlift(*_pawn_and_city(cursor), by=_by(cursor))


@entry(Topic.EVENTS, "government-grant gov", "CITY [CITY] [by ROLE]", "gov lim", "Government Grant there.")
def government_grant(cursor: Cursor) -> Iterator[Entry]:
    yield m.GovernmentGrant(cursor.take(City), _moved_station(cursor), by=_by(cursor))


@entry(Topic.EVENTS, "one-quiet-night oqn", "[by ROLE]", "oqn", "One Quiet Night.")
def one_quiet_night(cursor: Cursor) -> Iterator[Entry]:
    yield m.OneQuietNight(by=_by(cursor))


@entry(Topic.EVENTS, "resilient-population rp", "CITY [by ROLE]", "rp cai", "Resilient Population.")
def resilient_population(cursor: Cursor) -> Iterator[Entry]:
    yield m.ResilientPopulation(cursor.take(City), by=_by(cursor))


def six_cities(cursor: Cursor) -> tuple[City, ...]:
    cities = (cursor.take(City), *cursor.several(City, most=FORECAST_CARDS - 1))
    if len(cities) < min(FORECAST_CARDS, sum(map(len, cursor.position.infection_deck))):
        if cursor.done:
            raise UnfinishedError(f"A Forecast has six cards; that is {len(cities)}.")
        raise UnreadableError(f"{quoted(cursor.word)} is not a city.")
    return cities


def _forecast(cursor: Cursor, step: m.Arrange | m.ForecastSeen | None) -> Iterator[Entry]:
    by = _by(cursor)
    if step is None and cursor.position.phase is Phase.FORECAST:
        raise UnfinishedError("Add the six cities in their new order, top first.")
    if step is None or by is not None:
        yield m.Forecast(by=by)
    if step:
        yield step


@entry(
    Topic.EVENTS, "forecast for", "[CITY...] [by ROLE]", "for", "Forecast; add the new order if it is set."
)
def forecast(cursor: Cursor) -> Iterator[Entry]:
    return _forecast(cursor, m.Arrange(six_cities(cursor)) if cursor.sees(City) else None)


@entry(
    Topic.EVENTS, "forecast-seen seen", "CITY... [by ROLE]", "seen ...", "A Forecast's six cards as found."
)
def forecast_seen(cursor: Cursor) -> Iterator[Entry]:
    return _forecast(cursor, m.ForecastSeen(six_cities(cursor)))
