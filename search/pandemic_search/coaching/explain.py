"""What a line of moves changes, worked out by playing it through the rules. No words, and no search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate, pairwise

from pandemic_data import rules
from pandemic_data.model.board import COLORS, City, Color, HandCard
from pandemic_data.model.moves import Cure, Move, PlayEvent
from pandemic_data.model.position import Phase, Position
from pandemic_search.risk import Risk, risk
from pandemic_search.routes.cure_odds import closest, held, missing

Leg = tuple[City, City]


@dataclass(frozen=True)
class Collection:
    """One player's cards towards one cure."""

    color: Color
    player: int
    held: int
    needed: int

    @property
    def missing(self) -> int:
        return max(0, self.needed - self.held)


@dataclass(frozen=True)
class Effects:
    before: Position
    after: Position
    risk_after: Risk | None  # None once the game is won
    cured: tuple[Color, ...]
    eradicated: tuple[Color, ...]
    built: tuple[City, ...]
    spent: tuple[HandCard, ...]  # flown with, built with, played or discarded


# The screen, the hints and every plan ask about the same few positions.
risk_of = lru_cache(maxsize=64)(risk)


def played(position: Position, moves: Sequence[Move]) -> Position:
    return reduce(rules.apply, moves, position)


def legs(position: Position, moves: Sequence[Move]) -> tuple[Leg, ...]:
    """Each journey of a pawn in these moves."""
    return tuple(
        (old.city, new.city)
        for before, after in pairwise(accumulate(moves, rules.apply, initial=position))
        for old, new in zip(before.players, after.players, strict=True)
        if old.city is not new.city
    )


def collection(position: Position, color: Color, player: int | None = None) -> Collection:
    """This player's cards of the colour, or those of the player closest to its cure."""
    seat = closest(position, color) if player is None else player
    count, lacking = held(position, seat, color), missing(position, seat, color)
    return Collection(color, seat, count, min(count + lacking, position.cure_size(seat, color)))


def collections(position: Position) -> list[Collection]:
    """The best hand for each colour still to cure, nearest first."""
    found = [collection(position, color) for color in COLORS if color not in position.cured]
    return sorted(found, key=lambda hand: hand.missing)


def effects(before: Position, moves: Sequence[Move]) -> Effects:
    """Raises IllegalError if the moves cannot be played."""
    after = played(before, moves)
    return Effects(
        before=before,
        after=after,
        risk_after=None if after.phase is Phase.OVER else risk_of(after),
        cured=tuple(color for color in COLORS if color in after.cured - before.cured),
        eradicated=tuple(color for color in COLORS if after.eradicated(color) > before.eradicated(color)),
        built=tuple(sorted(after.stations - before.stations)),
        spent=_spent(before, moves, after),
    )


def _spent(before: Position, moves: Sequence[Move], after: Position) -> tuple[HandCard, ...]:
    for_cures = {card for move in moves if isinstance(move, Cure) for card in move.cards}
    events = [move.event for move in moves if isinstance(move, PlayEvent)]
    gone = sorted(after.player_discard - before.player_discard - for_cures - set(events))
    return (*gone, *events)
