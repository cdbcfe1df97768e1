"""The long form of an entry: one line of a log, read and written."""

from enum import StrEnum

from pandemic_data.errors import AmbiguousError, UnreadableError
from pandemic_data.formats.names import STANDARD, Names, fold, quoted
from pandemic_data.formats.tokenizer import MAX_LINE, VERBS, Words, check_length
from pandemic_data.model import entries as e
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    COLOR_OF,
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

__all__ = ["MAX_LINE", "VERBS", "format_entry", "parse_entry"]


_OPTIONS = {fold(option): option for option in ("no-events", "first-edition", "in-progress")}
_PLAYERS = {f"{count}{word}": count for count in range(10) for word in ("player", "players")}
_PAWN_MOVES = {k.verb: k for k in (m.Drive, m.ShuttleFlight, m.DirectFlight, m.CharterFlight, m.Join)}


def parse_entry(text: str, position: Position, names: Names = STANDARD) -> e.Entry:
    """Read one line. The position only says who sits where and who holds what; the rules come later."""
    check_length(text)
    words = Words(text, position, names)
    forced = words.read_verb() == "force"
    verb = words.read_verb() if forced else words.verb
    entry: e.Entry | None = _move(words, verb) or _event(words, verb) or _outcome(words, verb)
    if forced:
        if not isinstance(entry, m.Move | m.Outcome):
            raise UnreadableError("Only a move or a card can be forced.")
        entry = e.Forced(entry)
    entry = entry or _setup(words, verb) or _correction(words, verb)
    if words.rest:
        raise words.wrong(f"{quoted(words.rest[0])} is one word too many.")
    return entry


def _move(words: Words, verb: str) -> m.Move | None:
    if kind := _PAWN_MOVES.get(verb):
        pawn = words.optional_seat()
        return kind(words.position.turn if pawn is None else pawn, words.city())
    match verb:
        case "operations-flight":
            return m.OperationsFlight(words.city(), words.city())
        case "build":
            return m.Build(words.last_city())
        case "treat":
            return m.Treat(words.thing(Color))
        case "give" | "take":
            return (m.Give if verb == "give" else m.Take)(words.seat(), words.city())
        case "cure":
            return m.Cure(words.things(City))
        case "store":
            return m.Store(words.thing(Event))
        case "discard":
            seat, card = words.optional_seat(), words.thing(City, Event)
            return m.Discard(_discarder(words.position, card) if seat is None else seat, card)
    return None


def _discarder(position: Position, card: City | Event) -> int:
    if (holder := position.holder(card)) is not None:
        return holder
    seats = [seat for seat in position.over_limit if hidden_as(position, seat, card)]
    if len(seats) > 1:
        roles = [slug(position.players[seat].role) for seat in seats]
        raise AmbiguousError(f"Who discards {position.name(card)}? Write `discard ROLE CARD`.", roles)
    return (*seats, *position.over_limit, position.turn)[0]


def _event(words: Words, verb: str) -> m.Move | None:
    match verb:
        case "airlift":
            return m.Airlift(words.seat(), words.city(), by=words.by())
        case "government-grant":
            return m.GovernmentGrant(words.city(), words.last_city(), by=words.by())
        case "one-quiet-night":
            return m.OneQuietNight(by=words.by())
        case "resilient-population":
            return m.ResilientPopulation(words.city(), by=words.by())
        case "forecast":
            order = words.things(City, until="by")
            if order and words.rest:
                raise UnreadableError("Write `forecast by ROLE` on a line of its own, before the cities.")
            return m.Arrange(order) if order else m.Forecast(by=words.by())
    return None


def _outcome(words: Words, verb: str) -> m.Outcome | None:
    match verb:
        case "draw":
            return m.Draw(words.things(City, Event, Unknown, Epidemic))
        case "epidemic":
            return m.EpidemicCard(words.city())
        case "infect":
            return m.Infect((words.city(), *words.things(City)))
        case "forecast-seen":
            return m.ForecastSeen((words.city(), *words.things(City)))
    return None


def _setup(words: Words, verb: str) -> e.Setup | e.Pass | None:
    match verb:
        case "new":
            epidemics, options, players = words.number(), set(), None
            while words.rest:
                if players is None and words.peek(_PLAYERS)[1]:
                    players = words.one_of(_PLAYERS)
                else:
                    options.add(words.one_of(_OPTIONS))
            edition = Edition.FIRST if "first-edition" in options else Edition.SECOND
            return e.New(epidemics, "no-events" not in options, edition, "in-progress" in options, players)
        case "player":
            return e.AddPlayer(words.thing(Role), words.things(City, Event, Unknown))
        case "first":
            return e.First(words.seat())
        case "resume":
            return e.Resume(words.seat(), words.number(), words.number())
        case "pass":
            return e.Pass()
    return None


def _correction(words: Words, verb: str) -> e.Correction:
    match verb.removeprefix("set "):
        case "name":
            return e.NameSeat(words.seat(), words.free_text())
        case "starting-hand":
            return e.SetStartingHand(words.number())
        case "cubes":
            city = words.city()
            return e.SetCubes(city, words.optional(Color) or COLOR_OF[city], words.number())
        case "pawn":
            return e.SetPawn(words.seat(), words.city())
        case "stations":
            return e.SetStations(words.things(City))
        case "hand":
            return e.SetHand(words.seat(), words.things(City, Event, Unknown))
        case "stored":
            return e.SetStored(words.thing(Event) if words.rest else None)
        case "cured":
            return e.SetCured(words.things(Color))
        case "outbreaks":
            return e.SetOutbreaks(words.number())
        case "turn":
            return e.SetTurn(words.seat(), words.number() if words.rest else ACTIONS_PER_TURN)
        case "cards-left":
            return e.SetCardsLeft(words.number())
        case "epidemics-drawn":
            return e.SetEpidemicsDrawn(words.number())
        case "player-discard":
            return e.SetPlayerDiscard(words.things(City, Event))
        case "infection-discard":
            return e.SetInfectionDiscard(words.things(City))
        case "infection-removed":
            return e.SetInfectionRemoved(words.things(City))
        case "infection-deck":
            layers = [words.things(City, until="/")]
            while words.rest:
                del words.rest[0]
                layers.append(words.things(City, until="/"))
            return e.SetInfectionDeck(tuple(filter(None, layers)))
        case "quiet-night":
            return e.SetQuietNight(words.one_of({"yes": True, "no": False}))
    return e.Skip(words.one_of({str(step): step for step in e.Skippable}))


_SET_VERBS: dict[type, str] = {
    e.SetCubes: "cubes",
    e.SetStations: "stations",
    e.SetStored: "stored",
    e.SetCured: "cured",
    e.SetOutbreaks: "outbreaks",
    e.SetCardsLeft: "cards-left",
    e.SetEpidemicsDrawn: "epidemics-drawn",
    e.SetStartingHand: "starting-hand",
    e.SetPlayerDiscard: "player-discard",
    e.SetInfectionDiscard: "infection-discard",
    e.SetInfectionRemoved: "infection-removed",
}
_PLAIN_VERBS: dict[type, str] = {
    e.AddPlayer: "player",
    e.Pass: "pass",
    e.Skip: "skip",
    m.Draw: "draw",
    m.EpidemicCard: "epidemic",
    m.Infect: "infect",
    m.ForecastSeen: "forecast-seen",
    m.Arrange: "forecast",
    **{kind: f"set {word}" for kind, word in _SET_VERBS.items()},
}


def format_entry(entry: e.Entry, position: Position) -> str:
    """The line that `parse_entry` reads back as this entry, in the position before it."""

    def spell(part: object) -> str:
        if isinstance(part, tuple):
            return " ".join(filter(None, map(spell, part)))
        if isinstance(part, StrEnum):
            return slug(part, position.edition)
        return "" if part is None else str(part)

    return spell(_parts(entry, position))


def _parts(entry: e.Entry, position: Position) -> tuple[object, ...]:
    def role(seat: int) -> Role:
        return position.players[seat].role

    match entry:
        case e.Forced(inner):
            return "force", _parts(inner, position)
        case e.New(epidemics, events, edition, in_progress, players):
            flags = (not events, edition is Edition.FIRST, in_progress)
            seats = players and f"{players}-player{'s' * (players > 1)}"
            return (
                "new",
                epidemics,
                seats,
                *(word for word, on in zip(_OPTIONS.values(), flags, strict=True) if on),
            )
        case e.NameSeat(seat, name):
            return "name", role(seat), name
        case e.First(seat):
            return "first", role(seat)
        case e.Resume(seat, cards_left, epidemics_drawn):
            return "resume", role(seat), cards_left, epidemics_drawn
        case m.PawnMove(pawn, to):
            return entry.verb, None if pawn == position.turn else role(pawn), to
        case m.ShareKnowledge(seat, card):
            return entry.verb, role(seat), card
        case m.Discard(seat, discarded):
            return entry.verb, None if position.holder(discarded) == seat else role(seat), discarded
        case m.PlayEvent():
            fields = [role(v) if key == "pawn" else v for key, v in vars(entry).items() if key != "by"]
            return entry.verb, *fields, None if entry.by is None else ("by", role(entry.by))
        case m.OperationsFlight() | m.Build() | m.Treat() | m.Cure() | m.Store():
            return entry.verb, *vars(entry).values()
        case e.SetPawn(seat, city):
            return "set pawn", role(seat), city
        case e.SetHand(seat, cards):
            return "set hand", role(seat), cards
        case e.SetTurn(seat, actions_left):
            return "set turn", role(seat), None if actions_left == ACTIONS_PER_TURN else actions_left
        case e.SetInfectionDeck(layers):
            return "set infection-deck", *[part for layer in layers for part in ("/", layer)][1:]
        case e.SetQuietNight(due):
            return "set quiet-night", "yes" if due else "no"
    return _PLAIN_VERBS[type(entry)], *vars(entry).values()
