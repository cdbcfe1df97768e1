"""Positions and moves as JSON objects."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from enum import StrEnum
from itertools import product
from typing import Any

from pandemic_data.errors import InvalidPositionError, Reason, UnreadableError
from pandemic_data.formats.json_reader import Reader, typed
from pandemic_data.formats.json_reader import parse_json as parse_json
from pandemic_data.formats.names import STANDARD, Names, fold
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    CITIES,
    MAX_CUBES,
    MAX_OUTBREAKS,
    SETUP_CUBES,
    City,
    Color,
    Edition,
    Event,
    Role,
    Unknown,
    name_of,
)
from pandemic_data.model.decks import piles_at
from pandemic_data.model.position import Cubes, Phase, Pile, Player, Position, Result
from pandemic_data.model.ruleset import (
    BASE_EVENTS,
    HOUSE_EPIDEMICS,
    HOUSE_HANDS,
    MAX_EPIDEMICS,
    MAX_PLAYERS,
    Ruleset,
    usual_hand,
)
from pandemic_data.rules.setup import PLAYERS_BY_HAND
from pandemic_data.rules.validity import faults, tidy_name

FORMAT = 1

_MOST = 1000  # far past any real count of cards or turns
_MOVES = {fold(kind.verb): kind for kind in m.MOVES}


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
            | ({"name": position.seat_names[seat]} if seat in position.seat_names else {})
            for seat, player in enumerate(position.players)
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
    if not position.piles_known:
        data["piles_known"] = False
    if position.miscut:
        data["miscut"] = True
    ruleset = position.ruleset
    if position.phase is Phase.SETUP:
        if ruleset.players:
            data["player_count"] = ruleset.players
    elif ruleset.hand != usual_hand(len(position.players)):
        data["starting_hand"] = ruleset.hand
    return data


def _player(data: Reader) -> Player:
    hand = data.things("hand", City, Event, Unknown)
    return Player(data.thing("role", Role), data.thing("city", City), hand, data.optional("stored", Event))


def _name(data: Reader) -> str:
    return tidy_name(data.get("name", str, ""))


def _pile(data: Reader) -> Pile:
    size = data.number("size", _MOST)
    most = min(size, MAX_EPIDEMICS)
    return Pile(size, data.number("epidemics", most, int(data.get("epidemic", bool))))


def _cubes(data: Reader) -> Cubes:
    counts: dict[tuple[City, Color], int] = {}
    for name, here in data.get("cubes", dict).items():
        city = data.named(name, "cubes", (City,))
        for word, value in typed(here, dict, Reason("cubes-in", city=city)).items():
            color = data.named(word, "cubes", (Color,))
            count = typed(value, int, Reason("count-in", color=color, city=city))
            if not 0 <= count <= MAX_CUBES:
                raise UnreadableError(Reason("json-cubes", city=city, color=color))
            if (city, color) in counts:  # under two spellings
                raise UnreadableError(Reason("listed-twice", key="cubes", thing=city))
            counts[city, color] = count
    return Cubes().updated(counts)


def position_from_json(data: object, names: Names = STANDARD) -> Position:
    """Read a position and check that a table could show it. Unknown keys are ignored."""
    top = Reader(data, Reason("the-position"), names)
    if (version := top.number("format", _MOST, FORMAT, least=1)) > FORMAT:
        raise UnreadableError(Reason("later-position", version=version))
    players = top.each("players", Reason("a-player"), _player)
    piles = tuple(pile for pile in top.each("piles", Reason("a-pile"), _pile) if pile.size)
    layers = (typed(layer, list, Reason("a-layer")) for layer in top.get("infection_deck", list))
    deck, discard = top.set("player_deck", City, Event), top.set("player_discard", City, Event)
    held = (card for player in players for card in (*player.hand, player.stored))
    phase = top.choice("phase", Phase)
    events_seen = any(type(card) is Event for card in (*held, *discard, *deck))
    ruleset = _ruleset(top, phase, players, piles, events_seen)
    drawn = 0 if phase is Phase.SETUP else ruleset.deck_size - sum(pile.size for pile in piles)
    guess = max(1, drawn // 2 + (phase in (Phase.ACTIONS, Phase.FORECAST)))
    position = Position(
        phase=phase,
        result=None if top.data.get("result") is None else top.choice("result", Result),
        ruleset=ruleset,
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
        epidemics_drawn=top.number("epidemics_drawn", ruleset.epidemics),
        epidemics_pending=top.number("epidemics_pending", 2, 0),
        player_deck=deck,
        piles=piles,
        piles_known=top.get("piles_known", bool, True),
        miscut=top.get("miscut", bool, False),
        player_discard=discard,
        infection_deck=tuple(top.distinct(layer, "infection_deck", City) for layer in layers if layer),
        infection_discard=top.set("infection_discard", City),
        layers_known=top.get("layers_known", bool, True),
        infections_done=top.number("infections_done", len(SETUP_CUBES), 0),
        infections_left=top.number("infections_left", len(SETUP_CUBES), 0),
        quiet_night=top.get("quiet_night", bool, False),
        forecast=top.set("forecast", City, default=[]),
        seat_names={
            seat: name for seat, name in enumerate(top.each("players", Reason("a-player"), _name)) if name
        },
        local_names=names.local,
    )
    if found := faults(position):
        raise InvalidPositionError(found)
    return position


def _ruleset(
    top: Reader, phase: Phase, players: tuple[Player, ...], piles: tuple[Pile, ...], events_seen: bool
) -> Ruleset:
    """The rules as given. What an engine's position leaves out is worked out from the cards."""
    ruleset = Ruleset(
        epidemics=top.number("epidemics", MAX_EPIDEMICS, least=HOUSE_EPIDEMICS[0]),
        players=len(players),
        hand=usual_hand(len(players)),
        edition=top.choice("edition", Edition, Edition.SECOND),
        events=frozenset(),
    )
    height = sum(pile.size for pile in piles)
    if phase is Phase.SETUP:
        joining = not top.get("layers_known", bool, True)
        hand = None if joining or not players else len(players[0].hand)
        told = top.number("player_count", MAX_PLAYERS, PLAYERS_BY_HAND.get(hand or 0, 0))
        ruleset = replace(ruleset, players=told or None, hand=hand)
    elif "starting_hand" in top.data:
        untold = top.data["starting_hand"] is None
        ruleset = replace(ruleset, hand=None if untold else top.number("starting_hand", HOUSE_HANDS[-1]))
    # If all five events were stored and played, only the odd count of other cards drawn shows them.
    events = top.get("events", bool, events_seen or (ruleset.deck_size - height) % 2 == 1)
    ruleset = replace(ruleset, events=BASE_EVENTS if events else frozenset())
    # A position that names its format was written by this program, which tells any unusual hand.
    if phase is Phase.SETUP or "starting_hand" in top.data or "format" in top.data:
        return ruleset
    return _nearest_deal(ruleset, piles, events_sure=events_seen or "events" in top.data)


def _nearest_deal(ruleset: Ruleset, piles: tuple[Pile, ...], *, events_sure: bool) -> Ruleset:
    """The ruleset most like this one from which draws of two cards can leave these piles."""
    boxes = [ruleset.events] if events_sure else [ruleset.events, frozenset()]
    hands = sorted(HOUSE_HANDS, key=lambda hand: abs(hand - (ruleset.hand or 0)))
    height, to_come = sum(pile.size for pile in piles), sum(pile.epidemics for pile in piles)
    for hand, box in product(hands, boxes):
        deal = replace(ruleset, hand=hand, events=box)
        if (deal.deck_size - height) % 2 == 0 and piles_at(deal, height, to_come) == piles:
            return deal
    return ruleset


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
    top = Reader(data, Reason("the-move"), STANDARD)
    verb = top.get("do", str)
    if (kind := _MOVES.get(fold(verb))) is None:
        raise UnreadableError(Reason("not-a-move", text=verb))
    cards: Mapping[type, tuple[type, ...]] = {m.Discard: (City, Event), m.Store: (Event,)}
    values: dict[str, Any] = {}
    for key in (field.name for field in fields(kind)):
        if key in ("by", "remove") and top.data.get(key) is None:
            continue
        if key in ("pawn", "player", "by"):
            values[key] = top.number(key, MAX_PLAYERS - 1)
        elif key in ("cards", "order"):
            values[key] = top.things(key, City)
        else:
            values[key] = top.thing(key, *((Color,) if key == "color" else cards.get(kind, (City,))))
    return kind(**values)
