"""How the set-up, the draws, the discards and the infections are typed."""

from collections.abc import Iterator
from typing import cast

from pandemic_advisor.grammar.commands import Topic, entry
from pandemic_advisor.grammar.cursor import CARD, DRAWN_CARD, HAND_CARD, Cursor, UnfinishedError
from pandemic_advisor.wording.text import name
from pandemic_data.errors import AmbiguousError
from pandemic_data.model import moves as m
from pandemic_data.model.board import EPIDEMIC, Card, City, DrawnCard, Edition, HandCard, Role
from pandemic_data.model.entries import AddPlayer, Entry, First, New, Resume
from pandemic_data.model.position import Phase

_OPTIONS = ("no-events", "first-edition", "in-progress")


def drawn_card(cursor: Cursor) -> DrawnCard:
    return cast("DrawnCard", cursor.take(*DRAWN_CARD))


def hand(cursor: Cursor) -> tuple[HandCard, ...]:
    return cast("tuple[HandCard, ...]", cursor.to_the_end(*HAND_CARD))


@entry(Topic.SETUP, "new", "EPIDEMICS [no-events] [first-edition] [in-progress]", "5", "Start a game.")
def new(cursor: Cursor) -> Iterator[Entry]:
    epidemics = cursor.number("the number of epidemics")
    options = {"in-progress"} if cursor.verb == "join" else set()
    while option := cursor.accept(*_OPTIONS) or (not cursor.done and cursor.keyword(*_OPTIONS)):
        options.add(option)
    edition = Edition.FIRST if "first-edition" in options else Edition.SECOND
    yield New(epidemics, "no-events" not in options, edition, "in-progress" in options)


@entry(Topic.SETUP, "player", "ROLE CARD...", "med mos man", "A player's role and hand, in seating order.")
def player(cursor: Cursor) -> Iterator[Entry]:
    role = cursor.take(Role)
    cursor.accept(":")
    yield AddPlayer(role, hand(cursor))


@entry(Topic.SETUP, "first", "ROLE", "first sci", "Who starts, if not by population.")
def first(cursor: Cursor) -> Iterator[Entry]:
    yield First(cursor.seat())


@entry(
    Topic.SETUP, "resume", "ROLE CARDS EPIDEMICS", "med 31 2", "Joining: whose turn, cards left, epidemics."
)
def resume(cursor: Cursor) -> Iterator[Entry]:
    seat = cursor.seat()
    yield Resume(
        seat, cursor.number("the number of cards left"), cursor.number("the number of epidemics drawn")
    )


@entry(Topic.CARDS, "draw d", "CARD CARD", "syd e sao", "Drew Sydney and an epidemic, in Sao Paulo.")
def draw(cursor: Cursor) -> Iterator[Entry]:
    if cursor.done and cursor.position.cards_left < 2:
        yield m.Draw(())
        return
    cards, bottom = [drawn_card(cursor)], []
    if cards[0] is EPIDEMIC and cursor.accept(":"):
        bottom.append(cursor.take(City))
    if cursor.done and not cursor.sees(*DRAWN_CARD):
        if not cursor.forcing:
            raise UnfinishedError("Type both cards that were drawn.")
    else:
        cards.append(drawn_card(cursor))
    if cards[-1] is EPIDEMIC and cursor.accept(":"):
        bottom.append(cursor.take(City))
    if cards[0] is EPIDEMIC and isinstance(cards[-1], City) and not bottom and cursor.sees(City):
        one, other = cursor.words[cursor.at - 1], cursor.word
        raise AmbiguousError(
            f"Was {name(cards[-1], cursor.position)} drawn, or is the epidemic there?",
            [f"{one} e {other}", f"{other} e {one}"],
        )
    yield m.Draw(tuple(cards))
    yield from map(m.EpidemicCard, [*bottom, *cursor.several(City, most=cards.count(EPIDEMIC) - len(bottom))])


@entry(Topic.CARDS, "epidemic e", "CITY", "sao", "The bottom infection card of an epidemic.")
def epidemic(cursor: Cursor) -> Iterator[Entry]:
    cursor.accept(":")
    yield m.EpidemicCard(cursor.take(City))


@entry(Topic.CARDS, "infect i", "CITY...", "bog kol", "Infection cards, one or several, as flipped.")
def infect(cursor: Cursor) -> Iterator[Entry]:
    # Bare cities stop at the end of the step, so that one too many is named as such.
    in_setup = cursor.position.phase is Phase.SETUP
    left = 0 if cursor.verb or cursor.forcing or in_setup else cursor.position.infections_left
    cities = (cursor.take(City), *cursor.several(City, most=left - 1 if left else None))
    if in_setup and not cursor.done:
        cursor.take(City)
    yield m.Infect(cities)


@entry(Topic.CARDS, "discard x", "[ROLE] CARD...", "x mad", "Discard down to the hand limit.")
def discard(cursor: Cursor) -> Iterator[Entry]:
    # "res" begins both the Researcher and Resilient Population: here it is the card.
    owner = None if cursor.sees(*CARD) else cursor.maybe_seat()
    while True:
        position = cursor.position
        card = cast("Card", cursor.take(*CARD))
        seats = (owner, position.holder(card), *position.over_limit, position.turn)
        yield m.Discard(next(seat for seat in seats if seat is not None), card)
        if not (cursor.position.over_limit and cursor.sees(*CARD)):
            return
