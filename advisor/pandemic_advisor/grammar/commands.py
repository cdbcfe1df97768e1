"""The one table of commands. Reading a line, help and completion all go by it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from pandemic_advisor.grammar.cursor import Cursor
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
    read: Reader | None = None
    run: Handler | None = None
    synonyms: tuple[str, ...] = ()  # plain words for it, with hyphens for their spaces
    fillers: tuple[str, ...] = ()  # words that may stand anywhere after it, and say nothing
    shared: bool = True  # it may come from the shared page, so it names no file and opens no other game

    @property
    def name(self) -> str:
        return self.words[0]


COMMANDS: dict[str, Command] = {}  # by each of their words


def _register(command: Command) -> None:
    for word in (*command.words, *command.synonyms):
        if COMMANDS.setdefault(word, command) is not command:
            raise ValueError(f"Two commands are called {word}.")


def _phrases(listed: str) -> tuple[str, ...]:
    return tuple("-".join(phrase.replace("'", "").split()) for phrase in listed.split(",") if phrase)


def entry(
    topic: Topic, words: str, usage: str, example: str, summary: str, *, also: str = "", fillers: str = ""
) -> Callable[[Reader], Reader]:
    """Adds a verb of the log. `also` and `fillers` are phrases with commas between."""

    def register(read: Reader) -> Reader:
        about = tuple(words.split()), usage, example, summary
        _register(Command(topic, *about, read, None, _phrases(also), _phrases(fillers)))
        return read

    return register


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
        about = tuple(words.split()), usage, example, summary
        _register(Command(topic, *about, None, run, _phrases(also), _phrases(fillers), shared))
        return run

    return register


def commands_of(topic: Topic) -> list[Command]:
    return [command for word, command in COMMANDS.items() if command.topic is topic and word == command.name]


def spelled_out(cursor: Cursor) -> bool:
    """The verb was typed as the log spells it, so it takes every word that the log would give it."""
    return cursor.verb in COMMANDS and COMMANDS[cursor.verb].name == cursor.verb
