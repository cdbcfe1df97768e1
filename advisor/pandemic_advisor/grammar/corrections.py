"""How the table overrules the program: `set`, `skip`, and the questions for a game joined in progress."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import cast

from pandemic_advisor.grammar.cards import hand
from pandemic_advisor.grammar.commands import Reader, Topic, entry
from pandemic_advisor.grammar.cursor import CARD, Cursor
from pandemic_advisor.wording.text import listed, role_name
from pandemic_data.formats.log import Game
from pandemic_data.model import entries as e
from pandemic_data.model.board import ACTIONS_PER_TURN, COLOR_OF, Card, City, Color, Event, Role


def _cubes(cursor: Cursor) -> e.SetCubes:
    city = cursor.take(City)
    cursor.accept(":")
    color = cursor.maybe(Color)
    count = cursor.number("a number of cubes")
    return e.SetCubes(city, color or cursor.maybe(Color) or COLOR_OF[city], count)


def _turn(cursor: Cursor) -> e.SetTurn:
    return e.SetTurn(cursor.seat(), ACTIONS_PER_TURN if cursor.done else cursor.number("the actions left"))


def _layers(cursor: Cursor) -> e.SetInfectionDeck:
    layers = [tuple(cursor.several(City))]
    while cursor.accept("/"):
        layers.append(tuple(cursor.several(City)))
    cursor.to_the_end(City)
    return e.SetInfectionDeck(tuple(filter(None, layers)))


def _player_discard(cursor: Cursor) -> e.SetPlayerDiscard:
    return e.SetPlayerDiscard(cast("tuple[Card, ...]", cursor.to_the_end(*CARD)))


SETTINGS: dict[str, tuple[str, Callable[[Cursor], e.Entry]]] = {
    "cubes": ("CITY [COLOUR] N", _cubes),
    "pawn": ("ROLE CITY", lambda c: e.SetPawn(c.seat(), c.take(City))),
    "stations": ("CITY...", lambda c: e.SetStations(c.to_the_end(City))),
    "hand": ("ROLE CARD...", lambda c: e.SetHand(c.seat(), hand(c))),
    "stored": ("EVENT|none", lambda c: e.SetStored(None if c.done or c.accept("none") else c.take(Event))),
    "cured": ("COLOUR...", lambda c: e.SetCured(c.to_the_end(Color))),
    "outbreaks": ("N", lambda c: e.SetOutbreaks(c.number())),
    "turn": ("ROLE [ACTIONS]", _turn),
    "cards-left": ("N", lambda c: e.SetCardsLeft(c.number())),
    "epidemics-drawn": ("N", lambda c: e.SetEpidemicsDrawn(c.number())),
    "player-discard": ("CARD...", _player_discard),
    "infection-discard": ("CITY...", lambda c: e.SetInfectionDiscard(c.to_the_end(City))),
    "infection-deck": ("CITY... / CITY...", _layers),
    "infection-removed": ("CITY...", lambda c: e.SetInfectionRemoved(c.to_the_end(City))),
    "quiet-night": ("yes|no", lambda c: e.SetQuietNight(c.keyword("yes", "no") == "yes")),
}


@entry(Topic.MISTAKES, "set", "WHAT ...", "set cai 2", "The table is right: cubes, pawns, hands, decks.")
def set_(cursor: Cursor) -> Iterator[e.Entry]:
    setting = cursor.accept(*SETTINGS)
    if setting is None and cursor.sees(City):
        setting = "cubes"
    elif setting is None and cursor.sees(Role):
        setting = "pawn"
    yield SETTINGS[setting or cursor.keyword(*SETTINGS, what="something to set (`help set` lists them)")][1](
        cursor
    )
    while setting == "cubes" and cursor.sees(City):
        yield _cubes(cursor)
    cursor.finish()


@entry(Topic.MISTAKES, "skip", "draw|epidemic|intensify|infect", "skip infect", "A step the table left out.")
def skip(cursor: Cursor) -> Iterator[e.Entry]:
    yield e.Skip(e.Skippable(cursor.keyword(*e.Skippable)))


@entry(Topic.MISTAKES, "force !", "[ENTRY]", "!f par", "It happened, whatever the rules say.")
def force(cursor: Cursor) -> list[e.Entry]:
    cursor.forcing = True
    return []


def _all_pawns(cursor: Cursor) -> Iterator[e.Entry]:
    yield from [e.SetPawn(seat, cursor.take(City)) for seat in range(len(cursor.position.players))]


def _all_cubes(cursor: Cursor) -> Iterator[e.Entry]:
    if cursor.accept("none"):
        yield e.SetCubes(City.ATLANTA, Color.BLUE, 0)
    while not cursor.done:
        count = cursor.number("a city or a number of cubes")
        for city in cursor.several(City):
            yield e.SetCubes(city, cursor.take(Color) if cursor.accept(":") else COLOR_OF[city], count)


def _setting(setting: str) -> Reader:
    return lambda cursor: [SETTINGS[setting][1](cursor)]


@dataclass(frozen=True)
class Question:
    answer: type
    read: Reader
    text: str


_QUESTIONS = (
    Question(e.SetPawn, _all_pawns, "Where are the pawns? One city each for the {roles}"),
    Question(e.SetStations, _setting("stations"), "Which cities have a station? Such as `atl cai`"),
    Question(e.SetCured, _setting("cured"), "Which colours are cured? Such as `red blue`, or `none`"),
    Question(e.SetOutbreaks, _setting("outbreaks"), "How many outbreaks so far?"),
    Question(e.SetCubes, _all_cubes, "All cubes, by count: `3 cai tok 2 mia 1 del par:k` (black in Paris)"),
    Question(e.SetInfectionDiscard, _setting("infection-discard"), "The infection discards, or `none`"),
    Question(
        e.SetPlayerDiscard, _setting("player-discard"), "The player discards, or `none` to leave them unknown"
    ),
)


def open_question(game: Game) -> Question | None:
    """What is still to be asked about a game just joined. The log alone says, so undo and resume work."""
    latest = (step.entry for step in reversed(game.steps))
    answers = [type(entry) for entry in takewhile(lambda entry: isinstance(entry, e.Correction), latest)]
    if len(answers) == len(game.steps) or not isinstance(game.steps[-1 - len(answers)].entry, e.Resume):
        return None
    return next((question for question in _QUESTIONS if question.answer not in answers), None)


def question_text(question: Question, game: Game) -> str:
    position = game.position
    return question.text.format(roles=listed(role_name(position, i) for i in range(len(position.players))))
