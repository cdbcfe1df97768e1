"""The log's grammar: one row for each verb, which reads it, writes it and says how it goes."""

from collections.abc import Callable
from dataclasses import fields
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from pandemic_data.errors import AmbiguousError, Reason, UnreadableError
from pandemic_data.formats.names import STANDARD, Names, fold, near, refuse_expansion, unreadable
from pandemic_data.formats.tokenizer import MAX_LINE, Words, check_length, words_of
from pandemic_data.model import entries as e
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    COLOR_OF,
    Card,
    City,
    Color,
    Edition,
    Epidemic,
    Event,
    Role,
    Unknown,
    slug,
)
from pandemic_data.model.decks import hidden_as
from pandemic_data.model.position import Position

__all__ = ["FORMS", "MAX_LINE", "NEW_OPTIONS", "VERBS", "discarder", "format_entry", "parse_entry"]

CARD = (City, Event)
HAND_CARD = (*CARD, Unknown)
DRAWN_CARD = (*HAND_CARD, Epidemic)
NEW_OPTIONS = ("no-events", "first-edition", "in-progress")
_PLAYERS = [f"{count}-{word}" for count in range(10) for word in ("player", "players")]


class Field(NamedTuple):
    """How one field of an entry is spelt. What `write` gives may be a name, a number, a tuple or None."""

    usage: str
    read: Callable[[Words], object]
    write: Callable[[Any, Position], object] = lambda value, _: value


class Form(NamedTuple):
    kinds: tuple[type, ...]
    usage: str
    read: Callable[[Words], e.Entry]
    write: Callable[[Any, Position], object]


def _form(kind: type[Any], *parts: Field) -> Form:
    """An entry that is spelt as its fields, in their order."""
    named = list(
        zip((f.name for f in sorted(fields(kind), key=lambda f: f.kw_only is True)), parts, strict=True)
    )
    return Form(
        (kind,),
        " ".join(part.usage for part in parts),
        lambda words: kind(**{name: part.read(words) for name, part in named}),
        lambda entry, position: tuple(part.write(getattr(entry, name), position) for name, part in named),
    )


def _one(usage: str, *kinds: type[StrEnum]) -> Field:
    return Field(usage, lambda words: words.take(*kinds))


def _list(usage: str, *kinds: type[StrEnum]) -> Field:
    return Field(usage, lambda words: words.to_the_end(*kinds))


def _number(usage: str) -> Field:
    return Field(usage, lambda words: words.number())


def _role(seat: int, position: Position) -> Role:
    return position.players[seat].role


def _read_layers(words: Words) -> tuple[tuple[City, ...], ...]:
    layers = [tuple(words.several(City))]
    while words.accept("/"):
        layers.append(tuple(words.several(City)))
    if not (words.done or words.find_keyword(["unsure"])):
        words.refuse((City,))
    return tuple(filter(None, layers))


_CITY, _COUNT = _one("CITY", City), _number("COUNT")
_CITIES = Field("CITY...", lambda words: (words.take(City), *words.to_the_end(City)))
_ANY_CITIES = _list("[CITY...]", City)
_SEAT = Field("ROLE", lambda words: words.seat(), _role)
_PAWN = Field(
    "[ROLE]", lambda words: words.pawn(), lambda seat, at: None if seat == at.turn else _role(seat, at)
)
_STATION = Field(
    "[CITY]", lambda words: None if words.done or words.find_keyword(["by"]) else words.take(City)
)
_BY = Field(
    "[by ROLE]", lambda words: words.by(), lambda seat, at: None if seat is None else ("by", _role(seat, at))
)
_ACTIONS = Field(
    "[ACTIONS-LEFT]",
    lambda words: ACTIONS_PER_TURN if words.done else words.number(),
    lambda count, _: None if count == ACTIONS_PER_TURN else count,
)
_LAYERS = Field(
    "[CITY...] [/ CITY...]...",
    _read_layers,
    lambda layers, _: tuple(x for layer in layers for x in ("/", layer))[1:],
)
_STORED = Field("[EVENT]", lambda words: None if words.done or words.accept("none") else words.take(Event))
_YES = Field(
    "yes | no", lambda words: words.keyword("yes", "no") == "yes", lambda yes, _: "yes" if yes else "no"
)
_SURE = Field(
    "[unsure]", lambda words: not words.accept("unsure"), lambda sure, _: None if sure else "unsure"
)
_STEP = Field(" | ".join(e.Skippable), lambda words: e.Skippable(words.keyword(*e.Skippable)))


def _read_new(words: Words) -> e.New:
    epidemics, options = words.number(), set[str]()
    while not words.done:
        options.add(words.keyword(*NEW_OPTIONS, *_PLAYERS * options.isdisjoint(_PLAYERS)))
    players = next((int(option[0]) for option in options if option in _PLAYERS), None)
    edition = Edition.FIRST if "first-edition" in options else Edition.SECOND
    return e.New(epidemics, "no-events" not in options, edition, "in-progress" in options, players)


def _write_new(entry: e.New, _: Position) -> object:
    flags = (not entry.events, entry.edition is Edition.FIRST, entry.in_progress)
    seats = entry.players and f"{entry.players}-player{'s' * (entry.players > 1)}"
    return entry.epidemics, seats, *(word for word, on in zip(NEW_OPTIONS, flags, strict=True) if on)


def discarder(position: Position, card: Card) -> int:
    """Who discards a card when no role is named."""
    if (holder := position.holder(card)) is not None:
        return holder
    seats = [seat for seat in position.over_limit if hidden_as(position, seat, card)]
    if len(seats) > 1:
        raise AmbiguousError(
            Reason("who-discards", position, card=card), [slug(_role(i, position)) for i in seats]
        )
    return (*seats, *position.over_limit, position.turn)[0]


def _read_discard(words: Words) -> m.Discard:
    seat = words.maybe_seat()
    card: Any = words.take(*CARD)
    return m.Discard(discarder(words.position, card) if seat is None else seat, card)


def _write_discard(move: m.Discard, position: Position) -> object:
    return None if position.holder(move.card) == move.player else _role(move.player, position), move.card


def _read_forecast(words: Words) -> m.Forecast | m.Arrange:
    if words.done or words.find_keyword(["by"]):
        return m.Forecast(by=words.by())
    order = (words.take(City), *words.several(City))
    if words.find_keyword(["by"]):
        raise UnreadableError(Reason("forecast-by"))
    return m.Arrange(order + words.to_the_end(City))


def _write_forecast(move: m.Forecast | m.Arrange, position: Position) -> object:
    return move.order if isinstance(move, m.Arrange) else _BY.write(move.by, position)


def _read_cubes(words: Words) -> e.SetCubes:
    city, color, count = words.take(City), words.maybe(Color), words.number()
    return e.SetCubes(city, color or words.maybe(Color) or COLOR_OF[city], count)


def _read_forced(words: Words) -> e.Forced:
    entry = _read(words)
    if not isinstance(entry, m.Move | m.Outcome):
        raise UnreadableError(Reason("cannot-force"))
    return e.Forced(entry)


_PAWN_MOVES = (m.Drive, m.ShuttleFlight, m.DirectFlight, m.CharterFlight, m.Join)
FORMS = {
    "new": Form(
        (e.New,), "EPIDEMICS [N-players] [no-events] [first-edition] [in-progress]", _read_new, _write_new
    ),
    "player": _form(e.AddPlayer, _one("ROLE", Role), _list("CARD...", *HAND_CARD)),
    "first": _form(e.First, _SEAT),
    "name": _form(e.NameSeat, _SEAT, Field("[NAME]", lambda words: words.free_text())),
    "resume": _form(e.Resume, _SEAT, _number("CARDS-LEFT"), _number("EPIDEMICS-DRAWN")),
    **{kind.verb: _form(kind, _PAWN, _CITY) for kind in _PAWN_MOVES},
    "operations-flight": _form(m.OperationsFlight, _CITY, _one("CARD", City)),
    "build": _form(m.Build, _STATION),
    "treat": _form(m.Treat, _one("COLOUR", Color)),
    "give": _form(m.Give, _SEAT, _one("CARD", City)),
    "take": _form(m.Take, _SEAT, _one("CARD", City)),
    "cure": _form(m.Cure, _list("CARD...", City)),
    "store": _form(m.Store, _one("EVENT", Event)),
    "discard": Form((m.Discard,), "[ROLE] CARD", _read_discard, _write_discard),
    "pass": _form(e.Pass),
    "draw": _form(m.Draw, _list("CARD CARD", *DRAWN_CARD)),
    "epidemic": _form(m.EpidemicCard, _CITY),
    "infect": _form(m.Infect, _CITIES),
    "airlift": _form(m.Airlift, _PAWN._replace(write=_role), _CITY, _BY),
    "government-grant": _form(m.GovernmentGrant, _CITY, _STATION, _BY),
    "one-quiet-night": _form(m.OneQuietNight, _BY),
    "resilient-population": _form(m.ResilientPopulation, _CITY, _BY),
    "forecast": Form((m.Forecast, m.Arrange), "CITY... | [by ROLE]", _read_forecast, _write_forecast),
    "forecast-seen": _form(m.ForecastSeen, _CITIES),
    "force": Form((e.Forced,), "ENTRY", _read_forced, lambda forced, at: format_entry(forced.entry, at)),
    "skip": _form(e.Skip, _STEP),
    "gap": _form(e.Gap, _number("TURNS"), _number("CARDS-LEFT"), _number("EPIDEMICS-DRAWN")),
    "set cubes": Form(
        (e.SetCubes,), "CITY [COLOUR] COUNT", _read_cubes, lambda cubes, _: (*vars(cubes).values(),)
    ),
    "set pawn": _form(e.SetPawn, _SEAT, _CITY),
    "set stations": _form(e.SetStations, _list("CITY...", City)),
    "set hand": _form(e.SetHand, _SEAT, _list("[CARD...]", *HAND_CARD)),
    "set stored": _form(e.SetStored, _STORED),
    "set cured": _form(e.SetCured, _list("[COLOUR...]", Color)),
    "set outbreaks": _form(e.SetOutbreaks, _COUNT),
    "set turn": _form(e.SetTurn, _SEAT, _ACTIONS),
    "set cards-left": _form(e.SetCardsLeft, _COUNT),
    "set epidemics-drawn": _form(e.SetEpidemicsDrawn, _COUNT),
    "set starting-hand": _form(e.SetStartingHand, _COUNT),
    "set player-discard": _form(e.SetPlayerDiscard, _list("[CARD...]", *CARD)),
    "set infection-discard": _form(e.SetInfectionDiscard, _ANY_CITIES),
    "set infection-deck": _form(e.SetInfectionDeck, _LAYERS, _SURE),
    "set infection-removed": _form(e.SetInfectionRemoved, _ANY_CITIES),
    "set events-removed": _form(e.SetEventsRemoved, _list("[EVENT...]", Event)),
    "set quiet-night": _form(e.SetQuietNight, _YES),
}
VERBS = {verb: form.usage for verb, form in FORMS.items()}
_VERB_OF = {kind: verb for verb, form in FORMS.items() for kind in form.kinds}


def parse_entry(text: str, position: Position, names: Names = STANDARD) -> e.Entry:
    """Read one line. The position only says who sits where and who holds what; the rules come later."""
    check_length(text)
    words = Words(words_of(text), position, names)
    entry = _read(words)
    if not words.done:
        raise UnreadableError(Reason("word-too-many", text=words.word, usage=words.usage))
    return entry


def _read(words: Words) -> e.Entry:
    if words.done:
        raise UnreadableError(Reason("entry-missing"))
    if verb := words.accept(*FORMS):
        words.usage = f"{verb} {VERBS[verb]}".strip()
        return FORMS[verb].read(words)
    if words.accept("set"):
        settings = {fold(verb[4:]): verb for verb in FORMS if verb.startswith("set ")}
        why = Reason("not-a-setting", settings=[verb[4:] for verb in settings.values()])
        raise unreadable(why, near(words.word, settings))
    refuse_expansion(words.words[words.at :])
    raise unreadable(Reason("not-an-entry", text=words.word), near(words.word, {fold(v): v for v in FORMS}))


def format_entry(entry: e.Entry, position: Position) -> str:
    """The line that `parse_entry` reads back as this entry, in the position before it."""
    verb = _VERB_OF[type(entry)]
    return _spelt((verb, FORMS[verb].write(entry, position)), position.edition)


def _spelt(part: object, edition: Edition) -> str:
    if isinstance(part, tuple):
        return " ".join(filter(None, map(partial(_spelt, edition=edition), part)))
    if isinstance(part, StrEnum):
        return slug(part, edition)
    return "" if part is None else str(part)
