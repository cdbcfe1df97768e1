"""The words of one typed line, read from left to right as names, numbers and commands."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn, TypeVar, cast

from pandemic_advisor.wording.text import LETTER, name
from pandemic_data.errors import AmbiguousError, IllegalError, UnreadableError
from pandemic_data.formats.names import Names, fold, quoted
from pandemic_data.model.board import (
    EPIDEMIC,
    UNKNOWN_OF,
    City,
    Color,
    Edition,
    Epidemic,
    Event,
    Role,
    Unknown,
    name_of,
)
from pandemic_data.model.position import Position

SHORTEST_PREFIX = 3
MOST_WORDS = 6  # in a name or a command

T = TypeVar("T", bound=StrEnum)
Kinds = tuple[type[StrEnum], ...]

CARD = (City, Event)
HAND_CARD = (City, Event, Unknown)
DRAWN_CARD = (City, Event, Unknown, Epidemic)

NICKNAMES: dict[str, StrEnum] = {
    "e": EPIDEMIC,
    "_": Unknown.ANY,
    "oqn": Event.ONE_QUIET_NIGHT,
    "rp": Event.RESILIENT_POPULATION,
    "ops": Role.OPERATIONS_EXPERT,
    **{letter.lower(): color for color, letter in LETTER.items()},
    **{f"_{letter.lower()}": UNKNOWN_OF[color] for color, letter in LETTER.items()},
}

_WORD = re.compile(r"[!@:?/]|[^\s,;、!@:?/]+")
_NOUNS: dict[type[StrEnum], str] = {City: "a city", Role: "a role", Color: "a colour", Event: "an event"}


class UnfinishedError(UnreadableError):
    """The line stops short: more words could make it right."""


def split(line: str) -> list[str]:
    """The words of a line, without its comment, commas and capitals."""
    plain = unicodedata.normalize("NFKC", line).replace("\ufeff", "").partition("#")[0]
    return [word.rstrip(".") for word in _WORD.findall(plain.lower()) if word.strip(".")]


def noun(kinds: Kinds) -> str:
    return _NOUNS[kinds[0]] if len(kinds) == 1 else "a card"


def either(options: Collection[str]) -> str:
    *rest, last = options
    return f"{', '.join(rest)} or {last}" if rest else last


class Vocabulary:
    """What each word can name: a whole name, three or more of its first letters, or a nickname."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._starts = {edition: self._index(edition) for edition in Edition}

    def _index(self, edition: Edition) -> dict[str, set[StrEnum]]:
        starts: dict[str, set[StrEnum]] = {}
        for thing in (*City, *Event, *Role, *Color, EPIDEMIC):
            for spelling in self.spellings(thing, edition):
                for length in range(SHORTEST_PREFIX, len(spelling) + 1):
                    starts.setdefault(spelling[:length], set()).add(thing)
        return starts

    def spellings(self, thing: StrEnum, edition: Edition) -> list[str]:
        """The folded names that this table uses for the thing, its own first."""
        return [fold(text) for text in (self.names.local.get(thing), name_of(thing, edition)) if text]

    def whole(self, text: str, kinds: Kinds) -> StrEnum | None:
        thing = NICKNAMES.get(text) or self.names.spellings.get(fold(text))
        return thing if isinstance(thing, kinds) else None

    def matches(self, text: str, kinds: Kinds, edition: Edition) -> list[StrEnum]:
        if whole := self.whole(text, kinds):
            return [whole]
        return sorted(
            thing for thing in self._starts[edition].get(fold(text), ()) if isinstance(thing, kinds)
        )

    def pieces(self, word: str, edition: Edition) -> list[str]:
        """The three-letter names that a word is made of, if there are several and it is no whole name."""
        if len(word) % SHORTEST_PREFIX or len(word) == SHORTEST_PREFIX or self.whole(word, (StrEnum,)):
            return []
        pieces = [word[i : i + SHORTEST_PREFIX] for i in range(0, len(word), SHORTEST_PREFIX)]
        return pieces if all(p.isalpha() and self.matches(p, (*CARD, Role), edition) for p in pieces) else []

    def apart(self, word: str, edition: Edition) -> list[str]:
        """Names run together, as words. "kinsha" could also begin Kinshasa, so it stays to be refused."""
        pieces = self.pieces(word, edition)
        return pieces if pieces and not self.matches(word, (StrEnum,), edition) else [word]

    def shortest(self, thing: StrEnum, edition: Edition) -> str:
        """The fewest letters that name the thing among its like."""
        kinds: Kinds = DRAWN_CARD if isinstance(thing, DRAWN_CARD) else (type(thing),)
        if isinstance(thing, Unknown):
            return next(word for word, named in NICKNAMES.items() if named is thing)
        full = self.spellings(thing, edition)[0]
        starts = (full[:length] for length in range(SHORTEST_PREFIX, len(full)))
        return next((start for start in starts if self.matches(start, kinds, edition) == [thing]), full)


@dataclass(frozen=True)
class Slot:
    """A place in the line where a name was looked for, kept for completion and for did-you-mean."""

    start: int
    end: int
    kinds: Kinds = ()
    keywords: tuple[str, ...] = ()


class Cursor:
    def __init__(
        self, words: list[str], vocabulary: Vocabulary, position: Position, commands: Collection[str]
    ) -> None:
        edition = position.edition
        self.words = [
            w for word in words for w in ([word] if word in commands else vocabulary.apart(word, edition))
        ]
        self.at = 0
        self.vocabulary = vocabulary
        self.position = position
        self.slots: list[Slot] = []
        self.clause = 0  # where the entry being read began
        self.verb = ""  # as it was typed
        self.forcing = False
        self._commands = commands

    @property
    def done(self) -> bool:
        return self.at >= len(self.words)

    @property
    def word(self) -> str:
        return "" if self.done else self.words[self.at]

    def rest(self) -> list[str]:
        words, self.at = self.words[self.at :], len(self.words)
        return words

    def finish(self) -> None:
        if not self.done:
            raise UnreadableError(f"{quoted(self.word)} does not belong after {quoted(self.verb)}.")

    def find_keyword(self, keywords: Collection[str]) -> tuple[str, int] | None:
        """The longest keyword that starts here, and where it ends. Its hyphens may be typed as spaces."""
        for end in range(min(self.at + MOST_WORDS, len(self.words)), self.at, -1):
            if (key := "-".join(self.words[self.at : end])) in keywords:
                return key, end
        return None

    def accept(self, *keywords: str) -> str | None:
        self.slots.append(Slot(self.at, self.at + 1, keywords=keywords))
        if found := self.find_keyword(keywords):
            self.at = found[1]
        return found[0] if found else None

    def keyword(self, *keywords: str, what: str = "") -> str:
        return self.accept(*keywords) or self._refuse(what or either(keywords))

    def number(self, what: str = "a number") -> int:
        if not self.sees_number():
            self._refuse(what)
        self.at += 1
        return int(self.words[self.at - 1])

    def sees_number(self, ahead: int = 0) -> bool:
        return any(word.isdecimal() for word in self.words[self.at + ahead : self.at + ahead + 1])

    def _matches(self, end: int, kinds: Kinds, start: int | None = None) -> list[StrEnum]:
        text = "".join(self.words[self.at if start is None else start : end])
        return self.vocabulary.matches(text, kinds, self.position.edition)

    def _joins(self, end: int, kinds: Kinds) -> bool:
        """Whether the words up to `end` are one name: "sao paulo" and "ho chi", but not "sao p"."""
        words = self.words[self.at : end]
        if not all(map(fold, words)) or not self._matches(end, kinds):
            return False
        if words[-1] in self._commands and len(words[-1]) < SHORTEST_PREFIX:
            return False
        if self.vocabulary.whole("".join(words), kinds):
            return True
        first_is_enough = len(self._matches(self.at + 1, kinds)) == 1
        last_is_its_own = bool(self._matches(end, (*CARD, Role), end - 1))
        return len(fold(words[-1])) >= SHORTEST_PREFIX and not (first_is_enough and last_is_its_own)

    def look(self, *kinds: type[StrEnum]) -> tuple[list[StrEnum], int]:
        """What the next name could be, and where it ends."""
        ends = range(min(self.at + MOST_WORDS, len(self.words)), self.at + 1, -1)
        end = next((end for end in ends if self._joins(end, kinds)), self.at + 1)
        self.slots.append(Slot(self.at, end, kinds))
        return self._matches(end, kinds), end

    def named(self, slot: Slot) -> StrEnum | None:
        """What a slot of the entry being read holds, if it holds one thing."""
        found = self._matches(slot.end, slot.kinds, slot.start) if slot.start >= self.clause else []
        return found[0] if len(found) == 1 and slot.end <= self.at and not self._is_verb(slot) else None

    def _is_verb(self, slot: Slot) -> bool:
        return bool(self.verb) and slot.start == self.clause

    def sees(self, *kinds: type[StrEnum]) -> bool:
        return bool(self.look(*kinds)[0])

    def take(self, *kinds: type[T]) -> T:
        found, end = self.look(*kinds)
        if not found:
            self._refuse(noun(kinds))
        if len(found) > 1:
            options = either([name(thing, self.position) for thing in found])
            raise AmbiguousError(f"{quoted(' '.join(self.words[self.at : end]))} could be {options}.")
        if end == self.at + 1 and (pieces := self.vocabulary.pieces(self.word, self.position.edition)):
            readings = (pieces[:1], pieces)
            raise AmbiguousError(
                f"{quoted(self.word)} could be {name(found[0], self.position)} or {len(pieces)} names.",
                [" ".join([*self.words[: self.at], *each, *self.words[end:]]) for each in readings],
            )
        self.at = end
        return cast("T", found[0])

    def maybe(self, *kinds: type[T]) -> T | None:
        return self.take(*kinds) if self.sees(*kinds) else None

    def several(self, *kinds: type[T], most: int | None = None) -> Iterator[T]:
        """Names for as long as they come."""
        count = 0
        while count != most and self.sees(*kinds):
            count += 1
            yield self.take(*kinds)

    def to_the_end(self, *kinds: type[T]) -> tuple[T, ...]:
        """A list that fills the rest of the line. "none" is the empty list."""
        things = () if self.accept("none") else tuple(self.several(*kinds))
        if not self.done:
            self._refuse(noun(kinds))
        return things

    def seat(self) -> int:
        role = self.take(Role)
        seat = self.position.seat(role)
        if seat is None:
            raise IllegalError(f"Nobody is playing the {name(role)}.")
        return seat

    def maybe_seat(self) -> int | None:
        return self.seat() if self.sees(Role) else None

    def _refuse(self, wanted: str) -> NoReturn:
        if self.done:
            after = f" after {quoted(self.words[-1])}" if self.words else ""
            raise UnfinishedError(f"Expected {wanted}{after}.")
        raise UnreadableError(f"{quoted(self.word)} is not {wanted}.")
