"""Plain text with named styles, and the blocks that it is laid out in. Each front end draws them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pandemic_advisor.wording.names import name, short_name
from pandemic_advisor.wording.text import LETTER
from pandemic_data.model.board import Color, DrawnCard, Event, Unknown, color_of
from pandemic_data.model.position import Position

# A style is one or more of these names, or a `Color`, with spaces between.
BOLD = "bold"
QUIET = "quiet"
GOOD = "good"
ALARM = "alarm"
KEY = "key"  # to be typed as it stands
PATH = "path"  # where a plan leads, on a map

# What a reply is made of: a string, a `Text`, a block, or a typed reply that each front end has a view for.
Shown: TypeAlias = object
Part: TypeAlias = "Text | str | tuple[str, str]"


_TO_TYPE = re.compile(r"(?<!\w)`([^`]+)`")  # a stray backquote, as in a player's name, stays


class Span(NamedTuple):
    text: str
    style: str


@dataclass(frozen=True, init=False)
class Text:
    """Runs of words, each with its style. Nothing in them is ever read as markup."""

    spans: tuple[Span, ...]

    def __init__(self, text: str = "", style: str = "") -> None:
        object.__setattr__(self, "spans", (Span(text, style),) if text else ())

    @staticmethod
    def assemble(*parts: Part, style: str = "") -> "Text":
        """One text from texts, strings and (string, style) pairs. `style` lies under all of them."""
        spans: list[Span] = []
        for part in parts:
            piece = Text(part) if isinstance(part, str) else Text(*part) if isinstance(part, tuple) else part
            spans += (Span(span.text, f"{style} {span.style}".strip()) for span in piece.spans)
        text = Text()
        object.__setattr__(text, "spans", tuple(spans))
        return text

    def join(self, items: Iterable[Part]) -> "Text":
        return Text.assemble(*[part for item in items for part in (self, item)][1:])

    @property
    def plain(self) -> str:
        return "".join(span.text for span in self.spans)

    def __add__(self, other: Part) -> "Text":
        return Text.assemble(self, other)

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __str__(self) -> str:
        return self.plain


@dataclass(frozen=True)
class Hanging:
    """A paragraph wrapped to the right of its label."""

    label: Text | str
    body: Text | str


@dataclass(frozen=True)
class Flow:
    """Items side by side, broken between items and never inside one. Later lines are indented."""

    items: Sequence[Text | str]
    gap: str = "  "
    indent: int = 0


@dataclass(frozen=True)
class Rows:
    """Cells in columns, of which the last wraps. Where that is too wide, each row runs on as a paragraph."""

    rows: Sequence[Sequence[Text | str]]
    indent: int = 0


@dataclass(frozen=True, init=False)
class Group:
    """Several things, one under another."""

    parts: tuple[Shown, ...]

    def __init__(self, *parts: Shown) -> None:
        object.__setattr__(self, "parts", parts)


def keyed(words: str, style: str = "") -> Text:
    """A sentence in which what stands between backquotes is to be typed."""
    return Text.assemble(*((part, KEY if i % 2 else style) for i, part in enumerate(_TO_TYPE.split(words))))


def card_text(card: DrawnCard, position: Position, *, short: bool = False) -> Text:
    """A card in its colour, with the colour's letter beside it."""
    color = color_of(card)
    label = "?" if isinstance(card, Unknown) else (short_name if short else name)(card, position)
    if color is None:
        return Text(label, GOOD if isinstance(card, Event) else "")
    return Text(f"{label} {LETTER[color]}", color)


def cubes_text(color: Color, count: int) -> Text:
    return Text(f"{count}{LETTER[color]}", f"{BOLD} {color}")
