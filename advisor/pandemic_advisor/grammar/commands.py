"""The one table of commands. Reading a line, help and completion all go by it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from pandemic_advisor.grammar.cursor import Cursor
from pandemic_data.model.entries import Entry

if TYPE_CHECKING:
    from pandemic_advisor.session.session import Session

Reader = Callable[[Cursor], Iterable[Entry]]
Handler = Callable[["Session", Cursor], None]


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

    @property
    def name(self) -> str:
        return self.words[0]


COMMANDS: dict[str, Command] = {}  # by each of their words


def _register(command: Command) -> None:
    for word in command.words:
        if COMMANDS.setdefault(word, command) is not command:
            raise ValueError(f"Two commands are called {word}.")


def entry(topic: Topic, words: str, usage: str, example: str, summary: str) -> Callable[[Reader], Reader]:
    def register(read: Reader) -> Reader:
        _register(Command(topic, tuple(words.split()), usage, example, summary, read=read))
        return read

    return register


def command(topic: Topic, words: str, usage: str, example: str, summary: str) -> Callable[[Handler], Handler]:
    def register(run: Handler) -> Handler:
        _register(Command(topic, tuple(words.split()), usage, example, summary, run=run))
        return run

    return register


def commands_of(topic: Topic) -> list[Command]:
    return [command for word, command in COMMANDS.items() if command.topic is topic and word == command.name]


def spelled_out(cursor: Cursor) -> bool:
    """The verb was typed as the log spells it, so it takes every word that the log would give it."""
    return cursor.verb in COMMANDS and COMMANDS[cursor.verb].name == cursor.verb
