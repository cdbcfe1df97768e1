"""Positions and moves as JSON objects."""

from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import fields
from enum import StrEnum
from typing import Any, TypeVar

from pandemic_data.errors import InvalidPositionError, UnreadableError
from pandemic_data.formats.names import STANDARD, Named, Names, fold, quoted
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    CITIES,
    EPIDEMIC_COUNTS,
    MAX_CUBES,
    MAX_OUTBREAKS,
    PLAYER_COUNTS,
    SETUP_CUBES,
    City,
    Color,
    Edition,
    Event,
    Role,
    Unknown,
    name_of,
)
from pandemic_data.model.decks import starting_piles
from pandemic_data.model.position import Cubes, Phase, Pile, Player, Position, Result
from pandemic_data.rules.validity import faults

FORMAT = 1

T = TypeVar("T")

_MOST = 1000  # far past any real count of cards or turns
_REQUIRED: Any = object()
_EXACT: dict[str, Any] = {str(thing): thing for thing in (*City, *Event, *Role, *Color, *Unknown)}
_JSON_TYPES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}
_MOVES: dict[str, Any] = {
    fold(kind.verb): kind
    for kind in (
        *(m.Drive, m.ShuttleFlight, m.DirectFlight, m.CharterFlight, m.Join, m.OperationsFlight),
        *(m.Build, m.Treat, m.Give, m.Take, m.Cure, m.Store, m.Discard, m.Arrange),
        *(m.Airlift, m.GovernmentGrant, m.OneQuietNight, m.ResilientPopulation, m.Forecast),
    )
}


def _spelt(thing: StrEnum, edition: Edition) -> str:
    return name_of(thing, edition) if thing is City.MONTREAL else str(thing)


def position_to_json(position: Position) -> dict[str, Any]:
    def listed(things: Iterable[StrEnum]) -> list[str]:
        return sorted(_spelt(thing, position.edition) for thing in things)

    cubes = {
        position.name(city): {str(color): count for color, count in here.items()}
        for city in CITIES
        if (here := position.cubes.at(city))
    }
    data: dict[str, Any] = {
        "format": FORMAT,
        "edition": str(position.edition),
        "events": position.events,
        "phase": str(position.phase),
        "result": position.result and str(position.result),
        "turn_number": position.turn_number,
        "turn": position.turn,
        "actions_left": position.actions_left,
        "operations_flight_used": position.operations_flight_used,
        "players": [
            {
                "role": str(player.role),
                "city": position.name(player.city),
                "hand": listed(player.hand),
                "stored": player.stored and str(player.stored),
            }
            for player in position.players
        ],
        "cubes": dict(sorted(cubes.items())),
        "stations": listed(position.stations),
        "cured": listed(position.cured),
        "outbreaks": position.outbreaks,
        "epidemics": position.epidemics,
        "epidemics_drawn": position.epidemics_drawn,
        "epidemics_pending": position.epidemics_pending,
        "player_deck": listed(position.player_deck),
        "piles": [
            {"size": pile.size, "epidemic": pile.epidemics > 0}
            | ({"epidemics": pile.epidemics} if pile.epidemics > 1 else {})
            for pile in position.piles
        ],
        "player_discard": listed(position.player_discard),
        "infection_deck": [listed(layer) for layer in position.infection_deck],
        "infection_discard": listed(position.infection_discard),
        "layers_known": position.layers_known,
        "infections_done": position.infections_done,
        "infections_left": position.infections_left,
        "quiet_night": position.quiet_night,
    }
    if position.forecast:
        data["forecast"] = listed(position.forecast)
    if position.first_named:
        data["first_named"] = True
    return data


def _typed(value: object, kind: type[T], what: str) -> T:
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not kind:
        raise UnreadableError(f"{what} must be {_JSON_TYPES[kind]}.")
    return value


class _Reader:
    """One JSON object. Each fault names its key."""

    def __init__(self, data: object, what: str, names: Names) -> None:
        self.data: dict[str, Any] = _typed(data, dict, what)
        self.what = what
        self.names = names

    def get(self, key: str, kind: type[T], default: T = _REQUIRED) -> T:
        value = self.data.get(key)
        if type(value) is kind:
            return value
        if value is not None:
            return _typed(value, kind, quoted(key))
        if default is _REQUIRED:
            raise UnreadableError(f"{self.what} has no {quoted(key)}.")
        return default

    def number(self, key: str, most: int, default: int = _REQUIRED, *, least: int = 0) -> int:
        value = self.get(key, int, default)
        if not least <= value <= most:
            raise UnreadableError(f"{quoted(key)} must be from {least} to {most}.")
        return value

    def choice(self, key: str, kind: type[Named], default: str = _REQUIRED) -> Named:
        word = fold(self.get(key, str, default))
        for member in kind:
            if fold(member) == word:
                return member
        raise UnreadableError(f"{quoted(key)} must be one of: {', '.join(kind)}.")

    def named(self, value: object, key: str, kinds: tuple[type[Any], ...]) -> Any:
        if isinstance(value, str) and type(thing := _EXACT.get(value)) in kinds:
            return thing
        text = _typed(value, str, f"A name in {quoted(key)}")
        try:
            return self.names.find(text, kinds)
        except UnreadableError as error:
            raise UnreadableError(f"In {quoted(key)}, {error.message}", error.suggestions) from None

    def thing(self, key: str, *kinds: type[Any]) -> Any:
        return self.named(self.get(key, str), key, kinds)

    def optional(self, key: str, *kinds: type[Any]) -> Any:
        return None if self.data.get(key) is None else self.thing(key, *kinds)

    def things(self, key: str, *kinds: type[Any]) -> tuple[Any, ...]:
        return tuple([self.named(value, key, kinds) for value in self.get(key, list)])

    def distinct(self, values: list[Any], key: str, *kinds: type[Any]) -> frozenset[Any]:
        things = [self.named(value, key, kinds) for value in values]
        unique = frozenset(things)
        if len(unique) < len(things):
            twice = max(unique, key=things.count)
            raise UnreadableError(f"{quoted(key)} lists {twice} twice.")
        return unique

    def set(self, key: str, *kinds: type[Any], default: list[Any] = _REQUIRED) -> frozenset[Any]:
        return self.distinct(self.get(key, list, default), key, *kinds)

    def each(self, key: str, what: str, read: Callable[["_Reader"], T]) -> tuple[T, ...]:
        return tuple(read(_Reader(item, what, self.names)) for item in self.get(key, list))


def _player(data: _Reader) -> Player:
    hand = data.things("hand", City, Event, Unknown)
    return Player(data.thing("role", Role), data.thing("city", City), hand, data.optional("stored", Event))


def _pile(data: _Reader) -> Pile:
    size = data.number("size", _MOST)
    most = min(size, max(EPIDEMIC_COUNTS))
    return Pile(size, data.number("epidemics", most, int(data.get("epidemic", bool))))


def _cubes(data: _Reader) -> Cubes:
    counts: dict[tuple[City, Color], int] = {}
    for name, here in data.get("cubes", dict).items():
        city = data.named(name, "cubes", (City,))
        for word, value in _typed(here, dict, f"The cubes in {city}").items():
            color = data.named(word, "cubes", (Color,))
            count = _typed(value, int, f"The count of {color} cubes in {city}")
            if not 0 <= count <= MAX_CUBES:
                raise UnreadableError(f"{city} must have from 0 to {MAX_CUBES} {color} cubes.")
            if counts.setdefault((city, color), count) != count:
                raise UnreadableError(f"'cubes' lists {city} twice.")
    return Cubes().updated(counts)


def position_from_json(data: object, names: Names = STANDARD) -> Position:
    """Read a position and check that a table could show it. Unknown keys are ignored."""
    top = _Reader(data, "The position", names)
    if (version := top.number("format", _MOST, FORMAT, least=1)) > FORMAT:
        raise UnreadableError(f"This position is in format {version}, which needs a newer pandemic-advisor.")
    players = top.each("players", "A player", _player)
    piles = tuple(pile for pile in top.each("piles", "A pile", _pile) if pile.size)
    layers = (
        _typed(layer, list, "Each layer of 'infection_deck'") for layer in top.get("infection_deck", list)
    )
    deck, discard = top.set("player_deck", City, Event), top.set("player_discard", City, Event)
    held = (card for player in players for card in (*player.hand, player.stored))
    epidemics = top.number("epidemics", max(EPIDEMIC_COUNTS), least=min(EPIDEMIC_COUNTS))
    phase = top.choice("phase", Phase)
    # If all five events were stored and played, only the odd count of other cards drawn shows them.
    in_sight = any(type(card) is Event for card in (*held, *discard, *deck))
    events = top.get("events", bool, in_sight or _drawn(players, epidemics, False, piles) % 2 == 1)
    drawn = 0 if phase is Phase.SETUP else _drawn(players, epidemics, events, piles)
    guess = max(1, drawn // 2 + (phase in (Phase.ACTIONS, Phase.FORECAST)))
    position = Position(
        phase=phase,
        result=None if top.data.get("result") is None else top.choice("result", Result),
        edition=top.choice("edition", Edition, Edition.SECOND),
        events=events,
        players=players,
        turn=top.number("turn", max(len(players) - 1, 0)),
        turn_number=top.number("turn_number", _MOST**2, guess, least=1),
        first_named=top.get("first_named", bool, False),
        actions_left=top.number("actions_left", ACTIONS_PER_TURN),
        operations_flight_used=top.get("operations_flight_used", bool, False),
        cubes=_cubes(top),
        stations=top.set("stations", City),
        cured=top.set("cured", Color),
        outbreaks=top.number("outbreaks", MAX_OUTBREAKS),
        epidemics=epidemics,
        epidemics_drawn=top.number("epidemics_drawn", epidemics),
        epidemics_pending=top.number("epidemics_pending", 2, 0),
        player_deck=deck,
        piles=piles,
        player_discard=discard,
        infection_deck=tuple(top.distinct(layer, "infection_deck", City) for layer in layers if layer),
        infection_discard=top.set("infection_discard", City),
        layers_known=top.get("layers_known", bool, True),
        infections_done=top.number("infections_done", len(SETUP_CUBES), 0),
        infections_left=top.number("infections_left", len(SETUP_CUBES), 0),
        quiet_night=top.get("quiet_night", bool, False),
        forecast=top.set("forecast", City, default=[]),
    )
    if found := faults(position):
        raise InvalidPositionError(found)
    return position


def _drawn(players: Sized, epidemics: int, events: bool, piles: Iterable[Pile]) -> int:
    """How many cards have left the player deck since the set-up."""
    start = starting_piles(len(players), epidemics, events)
    return sum(pile.size for pile in start) - sum(pile.size for pile in piles)


def move_to_json(move: m.Move, edition: Edition = Edition.SECOND) -> dict[str, Any]:
    data: dict[str, Any] = {"do": move.verb}
    for field in fields(move):
        value = getattr(move, field.name)
        if isinstance(value, tuple):
            data[field.name] = [_spelt(city, edition) for city in value]
        elif value is not None:
            data[field.name] = _spelt(value, edition) if isinstance(value, StrEnum) else value
    return data


def move_from_json(data: object) -> m.Move:
    top = _Reader(data, "The move", STANDARD)
    verb = top.get("do", str)
    if (kind := _MOVES.get(fold(verb))) is None:
        raise UnreadableError(f"{quoted(verb)} is not a move.")
    cards: Mapping[type, tuple[type, ...]] = {m.Discard: (City, Event), m.Store: (Event,)}
    values: dict[str, Any] = {}
    for key in (field.name for field in fields(kind)):
        if key in ("by", "remove") and top.data.get(key) is None:
            continue
        if key in ("pawn", "player", "by"):
            values[key] = top.number(key, max(PLAYER_COUNTS) - 1)
        elif key in ("cards", "order"):
            values[key] = top.things(key, City)
        else:
            values[key] = top.thing(key, *((Color,) if key == "color" else cards.get(kind, (City,))))
    move: m.Move = kind(**values)
    return move
