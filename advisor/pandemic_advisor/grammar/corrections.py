"""How the table overrules the program: `set`, `skip`, and the questions for a game joined in progress."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from pandemic_advisor.grammar.commands import Reader, Topic, entry, log_verb
from pandemic_advisor.grammar.cursor import Cursor
from pandemic_advisor.wording.names import role_name
from pandemic_advisor.wording.text import listed
from pandemic_data.formats.log import Game
from pandemic_data.formats.notation import FORMS
from pandemic_data.model import entries as e
from pandemic_data.model.board import COLOR_OF, City, Color, Role

SETTINGS = {verb.removeprefix("set "): form for verb, form in FORMS.items() if verb.startswith("set ")}


@entry(
    Topic.MISTAKES,
    "set",
    "WHAT ...",
    "set cai 2",
    "The table is right: cubes, pawns, hands, decks.",
    fillers="to, in, at, on, is, are, have, cube, :",
)
def set_(cursor: Cursor) -> Iterator[e.Entry]:
    setting = cursor.accept(*SETTINGS)
    if setting is None and cursor.sees(City, Role):
        setting = "cubes" if cursor.sees(City) else "pawn"
    form = SETTINGS[setting or cursor.keyword(*SETTINGS, what="something to set (`help set` lists them)")]
    cursor.fillers = (*(cursor.fillers or ()), ("cubes",))
    yield form.read(cursor)
    while setting == "cubes" and cursor.sees(City):
        yield form.read(cursor)
    cursor.finish()


log_verb(Topic.MISTAKES, "gap", "gap 4 30 2", "Turns that nobody typed. `catch up` writes it for you.")
log_verb(Topic.MISTAKES, "skip", "skip infect", "A step the table left out.", fillers="step")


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
    return lambda cursor: [SETTINGS[setting].read(cursor)]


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
