"""Which layer each infection card of this turn comes from. A set of cities is a mask, a bit for each.

The cards are unknown, but the layers' sizes are not, so only the number of epidemics changes this.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pandemic_data.model.board import CITIES, CITIES_OF, COLORS, INFECTION_RATES, City
from pandemic_data.model.decks import draw_odds
from pandemic_data.model.position import Phase, Position

_BITS = {city: 1 << i for i, city in enumerate(CITIES)}


@lru_cache(maxsize=512)
def mask_of(cities: frozenset[City]) -> int:
    return sum(map(_BITS.__getitem__, cities))


COLOR_MASKS = tuple(mask_of(CITIES_OF[color]) for color in COLORS)


class Flip(NamedTuple):
    source: int  # an index into the layers
    target: int | None  # for an epidemic's card, the layer that Intensify puts it in


class Schedule(NamedTuple):
    chance: float
    layers: tuple[int, ...]
    flips: tuple[Flip, ...]


def before_draw(position: Position) -> bool:
    return position.interrupted_phase is Phase.ACTIONS


def schedules(position: Position) -> Iterator[Schedule]:
    """One for each number of epidemics that can still come. None if the player deck has run out."""
    deck = [mask_of(layer) for layer in position.infection_deck]
    discard = mask_of(position.infection_discard)
    if seen := mask_of(position.forecast):
        deck = [part for layer in deck for part in (layer & seen, layer & ~seen) if part]
    if position.phase is Phase.EPIDEMIC:
        deck, discard = [discard, *deck], 0
    odds = enumerate(draw_odds(position)) if before_draw(position) else [(position.epidemics_pending, 1.0)]
    for epidemics, chance in odds:
        if chance:
            yield _schedule(chance, deck, discard, epidemics, _infections(position, epidemics))


def _infections(position: Position, epidemics: int) -> int:
    if position.quiet_night and not position.infections_done:
        return 0
    if epidemics or before_draw(position):
        return max(1, INFECTION_RATES[position.epidemics_drawn + epidemics] - position.infections_done)
    return position.infections_left


def _schedule(chance: float, deck: list[int], discard: int, epidemics: int, infections: int) -> Schedule:
    layers = list(deck)
    stack = [i for i, layer in enumerate(deck) for _ in range(layer.bit_count())]  # each card's layer
    flips = []
    for _ in range(epidemics):
        if stack:
            flips.append(Flip(stack.pop(), len(layers)))
            stack[:0] = [len(layers)] * (discard.bit_count() + 1)
            layers.append(discard)
            discard = 0
    flips += [Flip(source, None) for source in stack[:infections]]
    return Schedule(chance, tuple(layers), tuple(flips))


def moved(layers: tuple[int, ...], flip: Flip, card: int) -> tuple[int, ...]:
    """The layers after this card, a mask of one bit, is flipped."""
    after = list(layers)
    after[flip.source] ^= card
    if flip.target is not None:
        after[flip.target] |= card
    return tuple(after)
