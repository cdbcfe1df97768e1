"""The one table of commands. Reading a line, help and completion all go by it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from pandemic_advisor.grammar.cursor import Cursor
from pandemic_advisor.grammar.plain_words import Phrase, phrase, phrases
from pandemic_data.formats.notation import FORMS
from pandemic_data.model.entries import Entry

Reader = Callable[[Cursor], Iterable[Entry]]
Handler = Callable[[Any, Cursor], None]  # takes the session, which is a layer above this one
H = TypeVar("H", bound=Handler)


class Topic(StrEnum):
    SETUP = "setup"
    ACTIONS = "actions"
    CARDS = "cards"
    EVENTS = "events"
    ADVICE = "advice"
    MISTAKES = "mistakes"
    GAME = "game"


@dataclass(frozen=True)
class Command:
    """Either `read` gives entries for the log, several to a line, or `run` takes the whole line."""

    topic: Topic
    words: tuple[str, ...]  # the long form, then the short ones
    usage: str
    example: str
    summary: str
    also: str  # plain phrases for it, with commas between. A verb counts in any of its forms
    fillers: tuple[Phrase, ...]  # may stand anywhere after it, and say nothing
    read: Reader | None = None
    run: Handler | None = None
    shared: bool = True  # it may come from the shared page, so it names no file and opens no other game

    @property
    def name(self) -> str:
        return self.words[0]

    @property
    def names_a_file(self) -> bool:
        return any(mark in self.usage for mark in ("FILE", "PAGE"))


COMMANDS: dict[str, Command] = {}  # by each of their words
PHRASES: dict[Phrase, list[Command]] = {}  # one phrase may have both an entry and a whole-line command


def _register(command: Command) -> None:
    for word in command.words:
        if COMMANDS.setdefault(word, command) is not command:
            raise ValueError(f"Two commands are called {word}.")
    for key in {*map(phrase, command.words), *phrases(command.also)}:
        PHRASES.setdefault(key, []).append(command)


def entry(
    topic: Topic, words: str, usage: str, example: str, summary: str, *, also: str = "", fillers: str = ""
) -> Callable[[Reader], Reader]:
    """Adds a verb that may leave out what the position can tell, or stand for several entries."""

    def register(read: Reader) -> Reader:
        _register(Command(topic, tuple(words.split()), usage, example, summary, also, phrases(fillers), read))
        return read

    return register


def log_verb(
    topic: Topic, words: str, example: str, summary: str, *, also: str = "", fillers: str = ""
) -> None:
    """Adds a verb that the log's own grammar reads."""
    form = FORMS[words.split()[0]]
    entry(topic, words, form.usage, example, summary, also=also, fillers=fillers)(lambda c: [form.read(c)])


def command(
    topic: Topic,
    words: str,
    usage: str,
    example: str,
    summary: str,
    *,
    also: str = "",
    fillers: str = "",
    shared: bool = False,
) -> Callable[[H], H]:
    """Adds a command that takes a whole line."""

    def register(run: H) -> H:
        about = tuple(words.split()), usage, example, summary, also, phrases(fillers)
        _register(Command(topic, *about, run=run, shared=shared))
        return run

    return register


def commands_of(topic: Topic) -> list[Command]:
    return [command for word, command in COMMANDS.items() if command.topic is topic and word == command.name]
