"""The chance of one or more outbreaks, quickly.

Until the first outbreak no chain matters, so cities fall into a few classes: those that would break out,
those that would drain each short supply, and the rest. One card stands in for each class.
"""

from pandemic_data.model.board import CITIES_OF, COLORS, MAX_CUBES
from pandemic_data.model.position import Phase, Position
from pandemic_search.risk.schedule import COLOR_MASKS, Flip, mask_of, moved, schedules

Supplies = tuple[tuple[int, int], ...]  # a colour's mask and its cubes left, for the colours that may run out


def outbreak_chance(position: Position) -> float:
    if position.phase in (Phase.SETUP, Phase.OVER):
        return 0.0
    levels = [0] * (MAX_CUBES + 1)  # the cities that a card can harm, by the cubes of their own colour
    supplies = []
    for color, mask in zip(COLORS, COLOR_MASKS, strict=True):
        if not position.eradicated(color):
            supplies.append((mask, position.supply(color)))
            exposed, first = mask & ~mask_of(position.shielded(color)), (mask & -mask).bit_length() - 1
            for i, count in enumerate(position.cubes.of(color)[first : first + len(CITIES_OF[color])], first):
                levels[count] |= exposed & 1 << i
    total = 0.0
    for chance, layers, flips in schedules(position):
        most = sum(1 if flip.target is None else MAX_CUBES for flip in flips)
        short = tuple((mask, left) for mask, left in supplies if left < most)
        total += chance * _first(flips, layers, levels, short)
    return min(total, 1.0)


def _first(flips: tuple[Flip, ...], layers: tuple[int, ...], levels: list[int], short: Supplies) -> float:
    if not flips:
        return 0.0
    flip, later = flips[0], flips[1:]
    cards = layers[flip.source]
    clean, one, two, full = levels
    epidemic = flip.target is not None
    needed = MAX_CUBES if epidemic else 1
    breaking, taking = (one | two | full, clean) if epidemic else (full, clean | one | two)
    rest = cards & ~breaking
    if epidemic:
        for mask, left in short:  # topping a city up may lose the game before it breaks out
            breaking &= ~(mask & (one * (left < 2) | two * (left < 1)))
    hits: float = (cards & breaking).bit_count()
    if not later:
        return hits / cards.bit_count()

    classes = []
    for i, (mask, left) in enumerate(short):
        if left >= needed:
            classes.append((rest & taking & mask, (*short[:i], (mask, left - needed), *short[i + 1 :])))
        rest &= ~(taking & mask)
    classes += [(rest & taking, short), (rest & ~taking, short)] if epidemic else [(rest, short)]
    for members, supplies in classes:
        if members:
            card = members & -members
            after = [clean ^ card, one, two, full | card] if epidemic and card & clean else levels
            hits += members.bit_count() * _first(later, moved(layers, flip, card), after, supplies)
    return hits / cards.bit_count()
