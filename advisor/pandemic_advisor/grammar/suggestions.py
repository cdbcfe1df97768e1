"""What a refused line may have meant, and which earlier entry may have been the real slip."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import StrEnum
from itertools import islice
from typing import Any

from pandemic_advisor.grammar.commands import COMMANDS
from pandemic_advisor.grammar.cursor import CARD, SHORTEST_PREFIX, Slot, Vocabulary
from pandemic_advisor.grammar.reader import Reading
from pandemic_advisor.wording.echo import entry_text, summary
from pandemic_advisor.wording.styled import Text
from pandemic_advisor.wording.text import name
from pandemic_data.errors import AmbiguousError, ImpossibleCardError, PandemicError
from pandemic_data.formats.log import UNFIT, Game, Step
from pandemic_data.formats.names import fold
from pandemic_data.model import decks
from pandemic_data.model import moves as m
from pandemic_data.model.board import DrawnCard, Epidemic, Role, Unknown, color_of
from pandemic_data.model.entries import AddPlayer, Entry, Forced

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
    for keyword in (keyword for keyword in slot.keywords if not keyword.startswith("what-")):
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
    if not cursor.verb:  # it may have been left out
        before, after = words[: cursor.clause], words[cursor.clause :]
        variants += [(0, [*before, verb, *after]) for verb in ("f", "ch", "@", "x")]
        variants += [(0, [*before, "rp", *after[1:]])] * (after[:1] == ["res"])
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


def near_words(reading: Reading) -> list[str]:
    """What the word at fault is close to, for when no change of one word makes the whole line legal."""
    cursor = reading.cursor
    slots = (slot for slot in cursor.slots if slot.start == cursor.at)
    found = sorted({each for slot in slots for each in _respellings(slot, reading)})
    things = [cursor.vocabulary.matches(word, (*CARD, Role), cursor.position.edition) for _, word in found]
    named = (
        name(thing[0], cursor.position) if thing else word
        for thing, (_, word) in zip(things, found, strict=True)
    )
    return [] if found and not found[0][0] else list(dict.fromkeys(named))[:MOST_OFFERS]


def unfit_count(game: Game) -> int:
    return sum(line.startswith(UNFIT) for line in game.lines)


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


def _slips_of(card: DrawnCard, others: Iterable[DrawnCard], reading: Reading) -> list[DrawnCard]:
    """The cards most easily typed or misread for this one: a letter apart, or alike in initial and colour."""
    vocabulary, edition = reading.cursor.vocabulary, reading.cursor.position.edition
    typed = vocabulary.shortest(card, edition)

    def unlikeness(other: DrawnCard) -> int:
        spelling = vocabulary.spellings(other, edition)[0]
        alike = (spelling[0] == typed[0]) + (color_of(other) is color_of(card))
        return 2 * _distance(typed, spelling) - alike

    return sorted(
        (other for other in sorted(others) if other is not card and unlikeness(other) <= 2), key=unlikeness
    )


def _suspects(reading: Reading, error: ImpossibleCardError) -> Iterator[tuple[Step, StrEnum, StrEnum | None]]:
    """Earlier entries, each with the card it may have got wrong and, if one is near, the right one."""
    card, position, steps = error.card, reading.game.position, reading.start.steps[::-1]
    if error.infection and any(card in layer for layer in position.infection_deck[1:]):
        # The card lies under the top layer: it may have been flipped before, and typed as one that is on top.
        for wrong in _slips_of(card, decks.next_infections(position), reading):
            yield from ((step, wrong, card) for step in steps if wrong in _shown_cards(step, True))
    for step in islice((step for step in steps if card in _shown_cards(step, error.infection)), 1):
        yield step, card, None
        unseen = decks.ALL_CITIES - step.before.infection_discard if error.infection else position.player_deck
        yield from ((step, card, meant) for meant in _slips_of(card, unseen, reading))


def earlier_slips(reading: Reading, error: ImpossibleCardError) -> tuple[str, list[Offer]]:
    """A sentence on where an impossible card was seen before, and the mends that would make it possible."""
    if isinstance(error.card, Epidemic | Unknown):
        return "A draw may be missing or wrong: `check` counts the deck.", []
    game, vocabulary = reading.start, reading.cursor.vocabulary
    position, words = game.position, reading.cursor.words
    note, offers = "If an earlier card was mistyped, `log` lists them and `fix` mends one.", list[Offer]()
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
        if unfit_count(mended) > unfit_count(game):
            continue
        label = Text(f"{where} was {name(meant, position)}, not {name(wrong, position)}: mend it")
        fix = f"fix {typed} {vocabulary.shortest(meant, position.edition)} {step.line}"
        offers.append(Offer(label, (fix, " ".join(words))))
    return note, offers[: MOST_OFFERS - 1]
