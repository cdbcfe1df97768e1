"""The verbs of the log, and a reader that takes the words of one line from the left."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, TypeVar

from pandemic_data.errors import IllegalError, UnreadableError
from pandemic_data.formats.names import Names, fold, near, quoted, unreadable
from pandemic_data.model.board import City, Role
from pandemic_data.model.position import Position

T = TypeVar("T")

MAX_LINE = 1000

VERBS = {
    "new": "EPIDEMICS [N-players] [no-events] [first-edition] [in-progress]",
    "player": "ROLE CARD...",
    "first": "ROLE",
    "name": "ROLE [NAME]",
    "resume": "ROLE CARDS-LEFT EPIDEMICS-DRAWN",
    "drive": "[ROLE] CITY",
    "shuttle": "[ROLE] CITY",
    "direct": "[ROLE] CITY",
    "charter": "[ROLE] CITY",
    "join": "[ROLE] CITY",
    "operations-flight": "CITY CARD",
    "build": "[CITY]",
    "treat": "COLOUR",
    "give": "ROLE CARD",
    "take": "ROLE CARD",
    "cure": "CARD...",
    "store": "EVENT",
    "discard": "[ROLE] CARD",
    "pass": "",
    "draw": "CARD CARD",
    "epidemic": "CITY",
    "infect": "CITY...",
    "airlift": "ROLE CITY [by ROLE]",
    "government-grant": "CITY [CITY] [by ROLE]",
    "one-quiet-night": "[by ROLE]",
    "resilient-population": "CITY [by ROLE]",
    "forecast": "CITY... | [by ROLE]",
    "forecast-seen": "CITY...",
    "force": "ENTRY",
    "skip": "draw | epidemic | intensify | infect",
    "set cubes": "CITY [COLOUR] COUNT",
    "set pawn": "ROLE CITY",
    "set stations": "CITY...",
    "set hand": "ROLE [CARD...]",
    "set stored": "[EVENT]",
    "set cured": "[COLOUR...]",
    "set outbreaks": "COUNT",
    "set turn": "ROLE [ACTIONS-LEFT]",
    "set cards-left": "COUNT",
    "set epidemics-drawn": "COUNT",
    "set starting-hand": "COUNT",
    "set player-discard": "[CARD...]",
    "set infection-discard": "[CITY...]",
    "set infection-deck": "CITY... [/ CITY...]...",
    "set infection-removed": "[CITY...]",
    "set quiet-night": "yes | no",
}

_FOLDED_VERBS = {fold(verb): verb for verb in VERBS}
_WORD = re.compile(r"/|[^\s,;/，、]+")  # noqa: RUF001 (the commas of Chinese and Japanese)
_LONGEST_NAME = 6  # words


def check_length(text: str) -> None:
    if len(text) > MAX_LINE:
        raise UnreadableError(f"A line has at most {MAX_LINE:,} characters, and this one has {len(text):,}.")


def words_of(text: str) -> list[str]:
    """The words of a line, without its comment."""
    return _WORD.findall(text.partition("#")[0])


class Words:
    """The words of one line, taken from the left. A name may be spread over several."""

    def __init__(self, text: str, position: Position, names: Names) -> None:
        self.text = text.partition("#")[0]
        self.rest = words_of(text)
        self.position = position
        self.names = names
        self.verb = ""

    def wrong(self, what: str) -> UnreadableError:
        return UnreadableError(f"{what} Write `{f'{self.verb} {VERBS[self.verb]}'.strip()}`.")

    def peek(self, table: Mapping[str, T]) -> tuple[T | None, int]:
        """The longest run of words that the table knows, and its length."""
        for count in range(min(len(self.rest), _LONGEST_NAME), 0, -1):
            # A stray mark such as `?` may have been meant as a card, so no name swallows it.
            parts = [fold(word) or "?" for word in self.rest[:count] if word not in "-."]
            if (key := "".join(parts)) in table:
                return table[key], count
        return None, 0

    def keyword(self, table: Mapping[str, T]) -> T | None:
        found, count = self.peek(table)
        del self.rest[:count]
        return found

    def read_verb(self) -> str:
        if not self.rest:
            raise UnreadableError("The entry is missing.")
        if verb := self.keyword(_FOLDED_VERBS):
            self.verb = verb
            return verb
        if fold(self.rest[0]) == "set":
            things = {key[3:]: verb for key, verb in _FOLDED_VERBS.items() if verb.startswith("set ")}
            listed = ", ".join(verb.split()[1] for verb in things.values())
            raise unreadable(f"`set` is followed by one of: {listed}.", near("".join(self.rest[1:2]), things))
        raise unreadable(f"{quoted(self.rest[0])} is not an entry.", near(self.rest[0], _FOLDED_VERBS))

    def optional(self, *kinds: type[StrEnum]) -> Any:
        thing, _ = self.peek(self.names.spellings)
        return self.keyword(self.names.spellings) if isinstance(thing, kinds) else None

    def thing(self, *kinds: type[StrEnum]) -> Any:
        if not self.rest:
            raise self.wrong("Something is missing.")
        count = self.peek(self.names.spellings)[1] or 1
        thing = self.names.find(" ".join(self.rest[:count]), kinds)
        del self.rest[:count]
        return thing

    def things(self, *kinds: type[StrEnum], until: str | None = None) -> tuple[Any, ...]:
        found = []
        while self.rest and self.rest[0].lower() != until:
            found.append(self.thing(*kinds))
        return tuple(found)

    def city(self) -> City:
        city: City = self.thing(City)
        return city

    def last_city(self) -> City | None:
        return self.city() if self.rest and self.rest[0].lower() != "by" else None

    def seat(self) -> int:
        role = self.thing(Role)
        seat = self.position.seat(role)
        if seat is None:
            raise IllegalError(f"Nobody is playing the {self.position.name(role)}.")
        return seat

    def optional_seat(self) -> int | None:
        return self.seat() if isinstance(self.peek(self.names.spellings)[0], Role) else None

    def by(self) -> int | None:
        return self.seat() if self.keyword({"by": True}) else None

    def number(self) -> int:
        if not self.rest:
            raise self.wrong("A number is missing.")
        word = self.rest.pop(0)
        if not word.isdecimal() or len(word) > 4:
            raise self.wrong(f"{quoted(word)} is not a count.")
        return int(word)

    def free_text(self) -> str:
        """The rest of the line as it was typed, commas and all."""
        starts = [word.start() for word in _WORD.finditer(self.text)]
        text = self.text[starts[-len(self.rest)] :] if self.rest else ""
        self.rest.clear()
        return " ".join(text.split())

    def one_of(self, table: Mapping[str, T]) -> T:
        found = self.keyword(table)
        if found is None:
            raise self.wrong(f"{quoted(self.rest[0])} does not fit." if self.rest else "A word is missing.")
        return found
