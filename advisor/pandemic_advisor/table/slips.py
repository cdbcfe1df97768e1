"""What a refused line may have meant, and which earlier entry may have been the real slip."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import StrEnum
from itertools import islice
from typing import Any

from rich.text import Text

from pandemic_advisor.table.commands import COMMANDS
from pandemic_advisor.table.cursor import SHORTEST_PREFIX, Slot, Vocabulary
from pandemic_advisor.table.echo import entry_text, summary
from pandemic_advisor.table.reader import Reading
from pandemic_advisor.views.words import name
from pandemic_data import decks
from pandemic_data import moves as m
from pandemic_data.board import City, Edition, Epidemic, Unknown
from pandemic_data.entries import AddPlayer, Entry, Forced
from pandemic_data.errors import AmbiguousError, ImpossibleCardError, PandemicError
from pandemic_data.log import Game, Step
from pandemic_data.names import fold

MOST_OFFERS = 4
MOST_REPLAYS = 6  # each costs a replay of the rest of the game
MOST_WORDS_TO_GUESS = 30


@dataclass(frozen=True)
class Offer:
    """Something the table can accept with one key. Its lines are then entered as if typed."""

    label: Text
    lines: tuple[str, ...]


def _distance(typed: str, meant: str) -> int:
    from rapidfuzz.distance import OSA  # only a typo needs it

    lengths = (len(typed),) if len(typed) <= SHORTEST_PREFIX else range(len(typed) - 1, len(typed) + 2)
    return min(OSA.distance(typed, meant[:length]) for length in lengths)


def _respellings(slot: Slot, reading: Reading) -> Iterator[tuple[int, str]]:
    """Words a slip away from the one in this slot, each with its distance."""
    cursor = reading.cursor
    vocabulary, edition = cursor.vocabulary, cursor.position.edition
    typed = fold("".join(cursor.words[slot.start : slot.end]))
    limit = 1 if len(typed) < 6 else 2
    if len(typed) < 2:
        return
    for thing in (thing for kind in slot.kinds if kind is not Unknown for thing in kind):
        distance = min(_distance(typed, spelling) for spelling in vocabulary.spellings(thing, edition))
        if distance <= (limit if len(typed) >= SHORTEST_PREFIX else 0):
            yield distance, vocabulary.shortest(thing, edition)
    for keyword in slot.keywords:
        if len(keyword) > 2 and (distance := _distance(typed, fold(keyword))) <= (
            limit if len(typed) > 3 else 0
        ):
            yield distance, keyword


def _variants(reading: Reading) -> list[tuple[int, list[str]]]:
    """The line with one word of the entry at fault changed, nearest first."""
    cursor = reading.cursor
    words = cursor.words
    slots = dict.fromkeys(slot for slot in cursor.slots if cursor.clause <= slot.start < len(words))
    variants = [
        (distance, [*words[: slot.start], word, *words[slot.end :]])
        for slot in slots
        for distance, word in _respellings(slot, reading)
    ]
    if not cursor.verb and cursor.at > cursor.clause:  # a city too far to drive to
        variants += [(0, [*words[: cursor.clause], verb, *words[cursor.clause :]]) for verb in ("f", "ch")]
    return sorted((variant for variant in variants if variant[1] != words), key=lambda variant: variant[0])


def _offer(words: list[str], game: Game, vocabulary: Vocabulary) -> Offer | None:
    line = " ".join(words)
    if words[0] in COMMANDS and COMMANDS[words[0]].run:
        return Offer(Text(line), (line,))
    reading = Reading(words, game, vocabulary)
    try:
        reading.read()
    except PandemicError:
        return None
    return Offer(summary(reading.steps), (line,))


def near_lines(reading: Reading, error: PandemicError) -> list[Offer]:
    """Lines that differ from the refused one by a slip, and that are legal now."""
    words = reading.cursor.words
    if len(words) > MOST_WORDS_TO_GUESS:
        return []
    variants = _variants(reading)
    if isinstance(error, AmbiguousError):
        exact = [(0, option.split()) for option in error.options]
        variants = exact or [variant for variant in variants if not variant[0]]
    found = (_offer(variant, reading.start, reading.cursor.vocabulary) for _, variant in variants)
    return list({offer.label.plain: offer for offer in found if offer}.values())[:MOST_OFFERS]


def swapped(value: Any, old: StrEnum, new: StrEnum) -> Any:
    """An entry, or a part of one, with one name in place of another."""
    if isinstance(value, tuple):
        return tuple(swapped(item, old, new) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: swapped(getattr(value, f.name), old, new) for f in fields(value)})
    return new if value is old else value


def _shown_cards(step: Step, infection: bool) -> tuple[StrEnum, ...]:
    """The cards of one deck that an entry turned up."""
    entry: Entry = step.entry.entry if isinstance(step.entry, Forced) else step.entry
    match entry:
        case m.Infect(cities) | m.ForecastSeen(cities) | m.Arrange(cities) if infection:
            return cities
        case m.EpidemicCard(city) | m.ResilientPopulation(city) if infection:
            return (city,)
        case m.Draw(cards) | AddPlayer(_, cards) if not infection:
            return cards
    return ()


def _likeness(one: StrEnum, other: StrEnum, vocabulary: Vocabulary, edition: Edition) -> int:
    return _distance(vocabulary.shortest(one, edition), vocabulary.spellings(other, edition)[0])


def _suspects(reading: Reading, error: ImpossibleCardError) -> Iterator[tuple[Step, StrEnum, StrEnum | None]]:
    """Earlier entries, each with the card it may have got wrong and, if one is near, the right one."""
    card, position, vocabulary = error.card, reading.game.position, reading.cursor.vocabulary
    steps = reading.start.steps[::-1]

    def near(others: frozenset[Any]) -> list[StrEnum]:
        return [each for each in sorted(others) if _likeness(card, each, vocabulary, position.edition) == 1]

    in_deck = frozenset[City]().union(*position.infection_deck)
    if error.infection and card in in_deck and position.infection_deck[0] >= decks.next_infections(position):
        # The card lies under the top layer: it was probably flipped before, and typed as one that is on top.
        on_top = decks.next_infections(position)
        for wrong in near(on_top) if card not in on_top else ():
            yield from ((step, wrong, card) for step in steps if wrong in _shown_cards(step, True))
    for step in islice((step for step in steps if card in _shown_cards(step, error.infection)), 1):
        unseen = (
            frozenset[City]().union(*step.before.infection_deck) if error.infection else position.player_deck
        )
        yield from ((step, card, meant) for meant in near(unseen))
        yield step, card, None
    if error.infection and card in in_deck:
        on_top = decks.next_infections(position)
        yield from ((step, c, card) for step in steps for c in _shown_cards(step, True) if c in on_top)


def earlier_slips(reading: Reading, error: ImpossibleCardError) -> tuple[str, list[Offer]]:
    """A sentence on where an impossible card was seen before, and the mends that would make it possible."""
    if isinstance(error.card, Epidemic | Unknown):
        return "A draw may be missing or wrong: `check` counts the deck.", []
    game, vocabulary = reading.start, reading.cursor.vocabulary
    position, words = game.position, reading.cursor.words
    note, offers = "", list[Offer]()
    for step, wrong, meant in islice(_suspects(reading, error), MOST_REPLAYS):
        typed = vocabulary.shortest(wrong, position.edition)
        where = f"Line {step.line} (turn {step.before.turn_number})"
        if meant is None:
            said = entry_text(step.entry, step.before).plain
            note = f"{where} has it: {said}. If that was the slip: `fix {typed}` and the right name."
            continue
        try:
            mended = game.mend(step.line, swapped(step.entry, wrong, meant))
            Reading(words, mended, vocabulary).read()
        except PandemicError:
            continue
        label = Text(f"{where} was {name(meant, position)}, not {name(wrong, position)}: mend it")
        fix = f"fix {typed} {vocabulary.shortest(meant, position.edition)} {step.line}"
        offers.append(Offer(label, (fix, " ".join(words))))
    return note, offers[: MOST_OFFERS - 1]
