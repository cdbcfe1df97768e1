"""How moves, chances and lists are written, wherever they are shown."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import groupby

from pandemic_advisor.wording.names import name, who
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    COLOR_OF,
    City,
    Color,
)
from pandemic_data.model.position import Position

LETTER = {Color.BLUE: "U", Color.YELLOW: "Y", Color.BLACK: "K", Color.RED: "R"}


def percent(chance: float) -> str:
    """Whole percents, but never "0%" or "100%" for what is only nearly so."""
    if 1e-12 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1 - 1e-12:
        return ">99%"
    return f"{abs(chance):.0%}"


def points(chance: float) -> str:
    """A gap or a margin, in points of percentage."""
    return f"{100 * chance:.1f}"


def margin_words(margin: float) -> str:
    """Never "±0.0" for what is only nearly certain."""
    return f"±{points(max(margin, 0.001) if margin else 0)}"


def estimate(chance: float, margin: float) -> str:
    return f"{percent(min(max(chance, 0.001), 0.999) if margin else chance)} {margin_words(margin)}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    """Items joined as in a sentence: "a, b and c"."""
    *rest, last = list(items) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def move_words(move: m.Move, position: Position) -> str:
    """One move as an instruction to the player whose turn it is: "drive to Paris"."""

    def named(thing: StrEnum) -> str:
        return name(thing, position)

    def moving(station: City | None) -> str:
        return f", moving the one in {named(station)}" if station else ""

    match move:
        case m.PawnMove(pawn, to):
            verb = {"direct": "fly", "join": "dispatch"}.get(move.verb, move.verb)
            whom = "" if pawn == position.turn else f" {who(position, pawn)}"
            return f"{verb}{whom} to {named(to)}"
        case m.OperationsFlight(to, card):
            return f"fly to {named(to)} with the {named(card)} card"
        case m.Build(remove):
            return f"build a station{moving(remove)}"
        case m.Treat(color):
            return f"treat {named(color)}"
        case m.Give(player, card):
            return f"give {named(card)} to {who(position, player)}"
        case m.ShareKnowledge(player, card):
            return f"take {named(card)} from {who(position, player)}"
        case m.Cure(cards):
            return f"cure {named(COLOR_OF[cards[0]])} ({', '.join(map(named, cards))})"
        case m.Store(card):
            return f"store {named(card)}"
        case m.Discard(player, card):
            verb = "discard" if player == position.turn else f"{who(position, player)} discards"
            return f"{verb} {named(card)}"
        case m.Airlift(pawn, to):
            return f"{named(move.event)} {who(position, pawn)} to {named(to)}"
        case m.GovernmentGrant(city, remove):
            return f"{named(move.event)} in {named(city)}{moving(remove)}"
        case m.ResilientPopulation(city):
            return f"{named(move.event)} on {named(city)}"
        case m.PlayEvent():
            return f"play {named(move.event)}"
        case m.Arrange(order):
            return f"order, top first: {', '.join(map(named, order))}"


def _run_of(move: m.Move) -> object:
    """Moves that are told as one share this key."""
    match move:
        case m.Drive(pawn):
            return pawn
        case m.Join(_, to):
            return m.Join, to
        case m.ShareKnowledge(player):
            return type(move), player
    return move


def moves_words(moves: Sequence[m.Move], position: Position, *, cure_cards: bool = True) -> str:
    """A line of moves, with a run of drives, treats, hand-overs or dispatches told as one."""
    parts = []
    for _, group in groupby(moves, _run_of):
        first, *rest = group
        words = move_words(first, position)
        if isinstance(first, m.Drive):
            words += "".join(f" → {name(move.to, position)}" for move in rest if isinstance(move, m.Drive))
        elif isinstance(first, m.Join) and rest:
            pawns = (who(position, move.pawn) for move in (first, *rest) if isinstance(move, m.Join))
            words = f"dispatch {listed(pawns)} to {name(first.to, position)}"
        elif isinstance(first, m.ShareKnowledge):
            cards = (
                name(move.card, position) for move in (first, *rest) if isinstance(move, m.ShareKnowledge)
            )
            words = words.replace(name(first.card, position), listed(cards), 1)
        elif isinstance(first, m.Cure) and not cure_cards:
            words = f"cure {name(COLOR_OF[first.cards[0]], position)}"
        elif rest:
            words += " twice" if len(rest) == 1 else f" {len(rest) + 1} times"
        parts.append(words)
    return ", ".join(parts) or "pass"
