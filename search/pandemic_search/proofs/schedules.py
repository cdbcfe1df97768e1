"""Every way in which epidemics and infection steps can fall over the coming turns.

The cards are unknown, but the sizes of the infection deck's layers are not. So once the epidemics are placed,
it is known which layer each infection card comes from, and which discard pile it goes to.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pandemic_data.model.board import MAX_CUBES, REVEALED_CARDS, City
from pandemic_data.model.decks import merged, piles_after
from pandemic_data.model.position import Phase, Pile, Position
from pandemic_search.routes.cure_odds import has_drawn

REORDERED = 254  # the pile of the cards that a reordered step flips. No later step draws on it
PUT_LAST = 253  # and of an epidemic's card that such a step leaves unflipped


class Flips(NamedTuple):
    """Infection cards that come from one layer. A discard pile keeps its number when it is put on top."""

    source: int
    target: int
    cubes: int
    this_turn: bool


Timetable = tuple[tuple[Flips, int], ...]  # in order of time, each with its number of cards


class Schedule(NamedTuple):
    timetable: Timetable
    put_last: int = 0  # how many cities of its choice the table can keep out of a reordered step


def layers(position: Position) -> list[frozenset[City]]:
    """Those of the deck from the top, and then the discards. Layers that are a guess count as one."""
    deck = position.infection_deck if position.layers_known else [frozenset().union(*position.infection_deck)]
    return [*deck, position.infection_discard]


def epidemic_counts(position: Position, turns: int) -> Iterator[tuple[int, ...]]:
    """How many epidemics may strike on each of so many turns, this one first. The worst cases come first."""
    piles = position.piles
    if position.doubts:
        piles = merged(position.cards_left, sum(pile.epidemics for pile in piles))
    if not has_drawn(position):
        return _draws(piles, turns)
    return ((position.epidemics_pending, *later) for later in _draws(piles, turns - 1))


def _draws(piles: Sequence[Pile], turns: int) -> Iterator[tuple[int, ...]]:
    if not turns:
        yield ()
        return
    for count in (2, 1, 0):
        if (rest := piles_after(piles, count)) is not None:
            yield from ((count, *later) for later in _draws(rest, turns - 1))


def infection_counts(
    position: Position, epidemics: Sequence[int], limits: Sequence[int | None], *, extra_flips: bool
) -> Iterator[tuple[int, ...]]:
    """The cards that each turn may flip. Events set `limits`, and the strain may add one to any step."""
    counts, drawn = [], position.epidemics_drawn
    for turn, (struck, limit) in enumerate(zip(epidemics, limits, strict=True)):
        drawn += struck
        under_way = not turn and has_drawn(position) and not struck
        count = position.infections_left if under_way else position.ruleset.rates[drawn]
        count = count if limit is None else min(count, limit)
        may_grow = extra_flips and count > 0 and not (turn == 0 and position.extra_flip_used)
        counts.append((count + 1, count) if may_grow else (count,))
    return product(*counts)


def schedule(
    position: Position, epidemics: Sequence[int], infections: Sequence[int], *, reordered: bool = False
) -> Schedule:
    """If the last step is `reordered`, any of the cards turned up may come, but for those put last."""
    *deck, discards = layers(position)
    stack = [number for number, layer in enumerate(deck) for _ in layer]
    pile = [len(deck)] * len(discards)
    target, flips = len(deck), Counter[Flips]()
    if position.phase is Phase.EPIDEMIC:
        stack, pile, target = pile + stack, [], target + 1
    for turn, (struck, count) in enumerate(zip(epidemics, infections, strict=True)):
        room = min(REVEALED_CARDS, len(stack)) - count - struck
        chosen = reordered and turn == len(epidemics) - 1 and room >= 0
        for _ in range(struck):
            flips[Flips(stack.pop(), PUT_LAST if chosen else target, MAX_CUBES, not turn)] += 1
            stack, pile, target = [target, *pile, *stack], [], target + 1
        if chosen:
            for source, shown in Counter(stack[:REVEALED_CARDS]).items():
                flips[Flips(source, REORDERED, 1, not turn)] = min(shown, count)
            return Schedule(tuple(flips.items()), room)
        flips.update(Flips(source, target, 1, not turn) for source in stack[:count])
        stack, pile = stack[count:], pile + [target] * len(stack[:count])
    return Schedule(tuple(flips.items()))
