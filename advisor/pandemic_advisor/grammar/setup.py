"""How a game is set up: its rules, its players and its first infections, told in any order."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from pandemic_advisor.grammar.commands import Topic, entry, log_verb
from pandemic_advisor.grammar.cursor import Cursor, UnfinishedError
from pandemic_advisor.grammar.plain_words import FILLERS, LEAD_INS, phrases
from pandemic_advisor.wording.names import name
from pandemic_advisor.wording.text import counted
from pandemic_data.errors import IllegalError, Reason
from pandemic_data.formats.names import quoted, refuse_expansion
from pandemic_data.formats.notation import FORMS, HAND_CARD, NEW_OPTIONS
from pandemic_data.formats.tokenizer import Word
from pandemic_data.model import moves as m
from pandemic_data.model.board import PLAYER_COUNTS, SETUP_CUBES, City, Edition, HandCard, Role
from pandemic_data.model.entries import AddPlayer, Entry, NameSeat, New
from pandemic_data.model.position import Phase
from pandemic_data.model.ruleset import HOUSE_PLAYERS
from pandemic_data.rules.setup import PLAYERS_BY_HAND

DIFFICULTIES = {
    **dict.fromkeys(["introductory", "intro", "easy", "beginner"], 4),
    **dict.fromkeys(["standard", "normal", "medium"], 5),
    **dict.fromkeys(["heroic", "hard"], 6),
    "legendary": 7,
}
_OPTIONS = {option: option for option in NEW_OPTIONS} | {
    "without-events": "no-events",
    "under-way": "in-progress",
}
_COUNTED = {
    **dict.fromkeys(["players", "player", "people", "pawns", "of-us"], "players"),
    **dict.fromkeys(["epidemics", "epidemic", "epidemic-cards"], "epidemics"),
    **dict.fromkeys(["cards", "card", "cards-each", "card-each"], "hand"),
}
_AS_LOGGED = {f"{count}-{word}": count for count in range(10) for word in ("player", "players")}
_IS = phrases("is, am, are, play, play as, will be, will play, is playing, am playing, as")
_NOT_NAMES = {
    "i",
    "im",
    "you",
    "he",
    "she",
    "it",
    "this",
    "that",
    "who",
    "where",
    "what",
    "there",
    "first",
    "player",
    "turn",
}


def starts_rules(cursor: Cursor) -> bool:
    """Whether the next words say how the game is played, as "3 players" and "heroic" do."""
    if cursor.sees_number():
        return cursor.peek() in _COUNTED or cursor.peek() == "of"
    return bool(cursor.find_keyword([*DIFFICULTIES, *_OPTIONS, *_AS_LOGGED, "solo", "hands-of"]))


def _opening(cursor: Cursor) -> New | None:
    return next((step.entry for step in cursor.game.steps[:1] if isinstance(step.entry, New)), None)


@entry(
    Topic.SETUP,
    "new",
    FORMS["new"].usage,
    "5",
    "Start a game. For a house rule, add `5 players` or `3 cards each`.",
    also="new game, start a game, start a new game, set up, set up a game, play a game, play a new game, "
    "start, begin, there are, are, play with, are playing",
    fillers="game, with, of, are, we are, we, play, playing, on, at, mode, difficulty, each, :",
)
def new(cursor: Cursor) -> Iterator[Entry]:
    old, told = _opening(cursor), cursor.told
    counts: dict[str, int | None] = {
        "epidemics": old and old.epidemics,
        "players": told.players,
        "hand": told.hand,
    }
    options = {*told.options, *["in-progress"] * (cursor.verb == "join")}
    logged = old and old.players
    while not cursor.done:
        if word := cursor.accept(*DIFFICULTIES):
            counts["epidemics"] = DIFFICULTIES[word]
        elif word := cursor.accept(*_OPTIONS):
            options.add(_OPTIONS[word])
        elif found := cursor.find_keyword(["solo", *_AS_LOGGED]):
            logged = counts["players"] = _AS_LOGGED.get(found[0], 1)
            logged = logged if "-" in cursor.word or logged == 1 else old and old.players and logged
            cursor.move_to(found[1])
        elif cursor.accept_plain("hands-of"):
            counts["hand"] = cursor.number("a number of cards")
        else:
            count = cursor.number("a number of epidemics or players")
            counts[_COUNTED[cursor.accept_plain(*_COUNTED) or "epidemics"]] = count
    players = counts["players"]
    if players not in (None, *HOUSE_PLAYERS):
        raise IllegalError(Reason("player-count", count=players))
    cursor.told = replace(told, players=players, hand=counts["hand"], options=frozenset(options))
    if counts["epidemics"] is None:
        return
    # The log names the players only where the first hand cannot tell how many they are.
    if players and (
        players not in PLAYER_COUNTS or logged or cursor.position.ruleset.players not in (None, players)
    ):
        logged = players
    game = replace(old or New(0), epidemics=counts["epidemics"], players=logged)
    game = replace(game, events=game.events and "no-events" not in options)
    game = replace(game, in_progress=game.in_progress or "in-progress" in options)
    if "first-edition" in options:
        game = replace(game, edition=Edition.FIRST)
    cursor.told = replace(cursor.told, options=frozenset())
    if game != old:
        yield game


def _announce(cursor: Cursor, role: Role, called: str = "") -> None:
    """Keep a role, and its player's name, until its hand is told."""
    roles = dict(cursor.told.roles)
    roles[role] = called or roles.get(role, "")
    cursor.told = replace(cursor.told, roles=tuple(roles.items()))


@entry(
    Topic.SETUP,
    "player",
    "ROLE CARD...",
    "med mos man",
    "A player's role and hand, in seating order.",
    also="have, hold, start with, is dealt, was dealt, roles, players, add, add a player",
    fillers="is, are, with, have, hold, holding, start with, card, cards, :",
)
def player(cursor: Cursor) -> Iterator[Entry]:
    if cursor.verb == "player" and cursor.word.isdecimal():
        cursor.number()
    waiting = (
        None if cursor.verb == "player" or cursor.sees(Role) else next(iter(dict(cursor.told.roles)), None)
    )
    return seat_player(cursor, cursor.subject or waiting or cursor.take(Role))


def seat_player(cursor: Cursor, role: Role) -> Iterator[Entry]:
    position, opening = cursor.position, _opening(cursor)
    cards = cast("tuple[HandCard, ...]", tuple(cursor.several(*HAND_CARD)))
    # Only the log's own `player medic` is a hand of no cards. A role alone waits for its hand.
    dealt = cards or cursor.accept_plain("none", "no-cards", "nothing") or cursor.words[:-1] == ["player"]
    if not (cursor.done or cursor.sees(Role) or finds_naming(cursor)):
        cursor.refuse(HAND_CARD)
    if not dealt:
        if position.seat(role) is not None:
            raise IllegalError(Reason("role-taken", position, role=role))
        return _announce(cursor, role)
    told = cursor.told
    if opening and not position.players and not opening.in_progress:
        if told.hand not in (None, len(cards)):
            raise IllegalError(f"You said {counted(told.hand or 0, 'card')} each, and that is {len(cards)}.")
        if told.hand is not None and not (told.players or opening.players):
            raise IllegalError("First say how many play, as in `4 players`.")
        if told.players not in (None, opening.players, PLAYERS_BY_HAND.get(len(cards))):
            yield replace(opening, players=told.players)
    yield AddPlayer(role, cards)
    cursor.told = replace(told, roles=tuple(each for each in told.roles if each[0] is not role))
    if called := dict(told.roles).get(role):
        yield NameSeat(len(position.players), called)


def finds_naming(cursor: Cursor) -> tuple[int, int] | None:
    """For "Ann is the Medic": where the name ends, and where the role starts."""
    start, slots = cursor.at, len(cursor.slots)
    longest = 1 if cursor.sees(City, Role) or cursor.word in LEAD_INS else 2
    try:
        for end in range(start + 1, min(start + longest, len(cursor.words)) + 1):
            found = ((), end) if cursor.words[start] == "im" else cursor.find_phrase(_IS, end)
            if found and cursor.words[end - 1] not in FILLERS:
                cursor.move_to(found[1])
                refuse_expansion(cursor.words[cursor.at :])
                if cursor.sees(Role) and (end == start + 1 or cursor.words[start] not in _NOT_NAMES):
                    return end, cursor.at
        return None
    finally:
        cursor.at = start
        del cursor.slots[slots:]


def _called(cursor: Cursor, role: Role, called: str) -> Iterator[Entry]:
    if len(called) < 2 and called.isascii() and called:
        raise IllegalError(f"{quoted(called)} would be read as a command. Give two letters or more.")
    if cursor.position.seat(role) is None and cursor.position.phase is Phase.SETUP:
        _announce(cursor, role, called)
    else:
        yield NameSeat(cursor.seat_of(role), called)


@entry(
    Topic.SETUP,
    "name",
    "ROLE [NAME]",
    "Ann is the medic",
    "A player's own name, to be shown and typed.",
    also="is called, is named, is played by, rename",
)
def name_(cursor: Cursor) -> Iterator[Entry]:
    if cursor.verb or not (found := finds_naming(cursor)):
        cursor.fillers = None
        return (yield from _called(cursor, cursor.subject or cursor.take(Role), cursor.free_text()))
    first, after = cursor.word, cursor.words[found[0]]
    typed = (
        first.tail.removesuffix(after.tail) if isinstance(first, Word) and isinstance(after, Word) else first
    )
    cursor.at, cursor.fillers = found[1], phrases("with, have, hold, holding, card, cards, :")
    role, seated = cursor.take(Role), cursor.position.phase is not Phase.SETUP
    if first not in _NOT_NAMES:
        yield from _called(cursor, role, " ".join(typed.strip(" ,").split()))
    if not seated and cursor.position.seat(role) is None:
        yield from seat_player(cursor, role)


log_verb(
    Topic.SETUP,
    "first",
    "first sci",
    "Who starts, if not by population.",
    also="first player, go first, is first, play first, starting player",
    fillers="is, :",
)
log_verb(Topic.SETUP, "resume", "med 31 2", "Joining: whose turn, cards left, epidemics.")


def _with_cubes(cursor: Cursor) -> tuple[list[tuple[City, int]], list[City]]:
    """The cities that come with a number of cubes, before or after them, and the others."""
    counted_, plain = list[tuple[City, int]](), list[City]()
    leading = cursor.number() if cursor.sees_number() else None
    while not (cursor.done and (counted_ or plain)):
        if cursor.sees_number() and leading is None:
            count = cursor.number()
            counted_, plain = [*counted_, *((city, count) for city in plain)], []
        elif cursor.sees_number():
            leading = cursor.number()
        elif leading is None:
            plain.append(cursor.take(City))
        else:
            counted_.append((cursor.take(City), leading))
    if counted_ and plain:
        raise UnfinishedError(f"How many cubes has {name(plain[0], cursor.position)}?")
    return counted_, plain


def first_infections(cursor: Cursor) -> Iterator[Entry]:
    """Cities in the order flipped, or in any order with their cubes: "cairo 3" or "3 cubes on cairo"."""
    position, waiting = cursor.position, list(cursor.told.cubes)
    due = SETUP_CUBES[position.infections_done :]
    counted_, plain = _with_cubes(cursor)
    for city, count in counted_:
        if city in dict(waiting) or city in position.infection_discard:
            raise IllegalError(Reason("named-twice", position, card=city))
        waiting.append((city, count))
        if sum(n == count for _, n in waiting) > due.count(count):
            why = "Three cities each start with 3, 2 and 1 cubes"
            raise IllegalError(f"{why}, which leaves no {count} for {name(city, position)}.")
    cities = []
    for count in due:
        if fitting := next((each for each in waiting if each[1] == count), None):
            waiting.remove(fitting)
        elif not plain:
            break
        cities.append(fitting[0] if fitting else plain.pop(0))
    cursor.told = replace(cursor.told, cubes=tuple(waiting))
    if cities or plain:
        yield m.Infect((*cities, *plain))
