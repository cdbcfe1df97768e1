"""One open game: each typed line goes in, is saved, and comes back as something to show."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from pandemic_advisor.grammar import suggestions
from pandemic_advisor.grammar.cursor import Vocabulary, either, split
from pandemic_advisor.grammar.reader import Reading
from pandemic_advisor.grammar.stage import Stage, stage_of
from pandemic_advisor.grammar.suggestions import Offer
from pandemic_advisor.session.adviser import Adviser
from pandemic_advisor.session.saving import GameFile
from pandemic_advisor.terminal.views.layout import Hanging
from pandemic_advisor.wording.echo import KEY, echo, keyed, summary
from pandemic_advisor.wording.text import ALARM, QUIET
from pandemic_data.errors import IllegalError, ImpossibleCardError, PandemicError, UnreadableError
from pandemic_data.formats.log import Game
from pandemic_data.formats.notation import MAX_LINE
from pandemic_search.advice import Budget

STOPPED = "Stopped. The game is as it was."


def printable(line: str) -> str:
    return "".join(c if c.isprintable() else " " if c.isspace() else "" for c in line)


def answer(question: Callable[[], RenderableType]) -> RenderableType:
    try:
        return question()
    except PandemicError as error:
        return keyed(error.message, ALARM)
    except KeyboardInterrupt:
        return Text(STOPPED, QUIET)
    except Exception as error:  # a fault in an answer must not end the game
        return Text(
            f"That could not be answered ({type(error).__name__}: {error}). The game is unharmed.", ALARM
        )


@dataclass
class Reply:
    shown: list[RenderableType] = field(default_factory=list)
    question: Callable[[], RenderableType] | None = None  # slow, so the caller chooses its thread
    prefill: str = ""  # to be put at the prompt for editing
    refused: bool = False


@dataclass(frozen=True)
class Change:
    """What one typed line did, for undo and redo."""

    before: Game
    after: Game
    label: Text


class Session:
    def __init__(
        self,
        game: Game,
        file: GameFile,
        vocabulary: Vocabulary,
        adviser: Adviser,
        budget: Budget | None = None,
    ) -> None:
        self.budget = budget
        self.game = game
        self.file = file
        self.vocabulary = vocabulary
        self.adviser = adviser
        self.reply = Reply()
        self._typed = ""
        self.offers: list[Offer] = []
        self.done: list[Change] = []
        self.undone: list[Change] = []
        self.unsaved = False
        self.show_map: bool | None = None
        self.leaving = False
        self.progress = ""  # of a long question, set from its thread
        self.last_refused: list[str] = []
        self.listed_games: list[Path] = []

    def submit(self, line: str) -> Reply:
        """Never raises for what was typed: a line is either taken whole or changes nothing."""
        self.reply = Reply()
        typed = printable(line[:MAX_LINE])
        if len(line) > MAX_LINE:
            self._refuse(UnreadableError(f"That line is too long: the limit is {MAX_LINE:,} characters."))
        elif words := split(typed):
            offer, self.offers = self.chosen(words), []
            for each in offer.lines if offer else [typed]:
                if not self.reply.refused:
                    self._typed = each
                    self._run(split(each))
        return self.reply

    def chosen(self, words: list[str]) -> Offer | None:
        """The offer that these words accept. While several are open, a number picks one and not a plan."""
        if len(self.offers) == 1:
            return self.offers[0] if words in (["y"], ["yes"]) else None
        return next((offer for i, offer in enumerate(self.offers, 1) if words == [str(i)]), None)

    def names_a_plan(self, words: list[str]) -> bool:
        return (
            len(words) == 1
            and words[0].isdecimal()
            and stage_of(self.game) not in (Stage.NEW, Stage.QUESTIONS)
        )

    def _run(self, words: list[str]) -> None:
        if words in (["!"], ["force"]) and self.last_refused:
            words = ["!", *self.last_refused]
        elif self.names_a_plan(words):
            words = ["played", *words]
        self.last_refused = []
        reading = Reading(words, self.game, self.vocabulary)
        try:
            command = reading.command()
            if command and command.run:
                command.run(self, reading.cursor)
                return
        except PandemicError as error:
            self._refuse(error)
            return
        reading = Reading(words, self.game, self.vocabulary)
        try:
            self.advance(reading.read())
        except PandemicError as error:
            self._refuse(error)
            self._suggest(reading, error)

    def _refuse(self, error: PandemicError) -> None:
        self.reply.refused = True
        self.say(keyed(error.message, ALARM))

    def _suggest(self, reading: Reading, error: PandemicError) -> None:
        words = reading.cursor.words
        offers = suggestions.near_lines(reading, error)
        if isinstance(error, ImpossibleCardError):
            note, mends = suggestions.earlier_slips(reading, error)
            offers = [*mends, *offers][: suggestions.MOST_OFFERS]
            if note and not mends:
                self.say(keyed(note))
        if isinstance(error, UnreadableError) and not offers and (near := suggestions.near_words(reading)):
            self.say(Text(f"Did you mean {either(near)}?"))
        if reading.steps:
            self.say(Text("Nothing on that line was entered.", QUIET))
        self.offer("Did you mean", offers)
        if isinstance(error, IllegalError) and self._can_force(words):
            self.last_refused = words
            self.say(keyed("If the table is right, `!` enters it as typed.", QUIET))

    def _can_force(self, words: list[str]) -> bool:
        try:
            Reading(["!", *words], self.game, self.vocabulary).read()
        except PandemicError:
            return False
        return True

    def path_argument(self) -> Path:
        """What follows the command, as it was typed: a file's name keeps its capitals and spaces."""
        try:
            return Path(self._typed.strip().partition(" ")[2].strip(" \"'")).expanduser()
        except RuntimeError as error:  # a home folder that does not exist
            raise UnreadableError(str(error)) from None

    def say(self, *shown: RenderableType) -> None:
        self.reply.shown += shown

    def ask(self, question: Callable[[], RenderableType]) -> None:
        self.reply.question = question

    def offer(self, heading: str, offers: Iterable[Offer]) -> None:
        self.offers = list(offers)
        if len(self.offers) == 1:
            self.say(Text.assemble(f"{heading}: ", self.offers[0].label, "? Type ", ("y", KEY), " for yes."))
        elif self.offers:
            self.say(Text(f"{heading}:"))
            self.say(*(Hanging(Text(f"{i:>3} ", KEY), each.label) for i, each in enumerate(self.offers, 1)))

    def advance(self, game: Game) -> None:
        """Take a game that goes on from this one, and echo its new entries."""
        before = self.game
        steps = game.steps[len(before.steps) :]
        if not steps:
            raise UnreadableError("There is nothing on that line to enter.")
        self.change(game, summary(steps))
        for step in steps:
            self.say(*echo(step))
        self.say(*self.adviser.warnings(before.position, game.position))
        if game.position.result and not before.position.result:
            self.offer("Go through the game", [Offer(Text("review it now"), ("review",))])

    def change(self, game: Game, label: Text) -> None:
        self.done.append(Change(self.game, game, label))
        self.undone.clear()
        self.become(game)

    def become(self, game: Game) -> None:
        self.game = game
        self.save()

    def save(self) -> None:
        try:
            aside = self.file.write(self.game.text)
        except (OSError, PandemicError) as error:
            if not self.unsaved:
                why = error.strerror or error if isinstance(error, OSError) else error
                self.say(Text(f"Not saved to {self.file.path}: {why}", ALARM))
                self.say(
                    keyed("The game goes on in memory. Each entry tries again; `save FILE` saves elsewhere.")
                )
            self.unsaved = True
            return
        if aside:
            self.say(Text(f"Something else had changed the log. That version is kept as {aside}", ALARM))
        if self.unsaved:
            self.say(Text(f"Saved again, with everything so far, to {self.file.path}"))
        self.unsaved = False

    def switch(self, game: Game, file: GameFile) -> None:
        """Put this game away and go on with another."""
        self.file.close()
        self.game, self.file, self.unsaved = game, file, False
        self.done, self.undone = [], []
