"""Whether any order of the infection cards can lose the game, with nobody treating.

Trying every card at every flip would take millions of states. But a card that only adds a cube matters only
if its city breaks out later. So the search branches on outbreaks alone, and when a city is short of cubes
for one, it asks whether the flips that are still unclaimed could have brought them. Every real order of
the cards is matched or outdone by one of these lines, so "safe" is never wrong.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pandemic_data.model.board import (
    CITIES,
    CITY_INDEX,
    COLOR_INDEX,
    COLOR_OF,
    MAX_CUBES,
    MAX_OUTBREAKS,
    NEIGHBORS,
)
from pandemic_search.proofs.schedules import PUT_LAST, REORDERED, Flips, Timetable

_NEIGHBORS = tuple(tuple(CITY_INDEX[other] for other in NEIGHBORS[city]) for city in CITIES)
_COLOR = tuple(COLOR_INDEX[COLOR_OF[city]] for city in CITIES)

Unclaimed = tuple[int, ...]  # for each entry of the timetable, the flips not yet given to a city


class Plague(NamedTuple):
    """One colour, as the proof sees it. Cities are their indices."""

    cubes: bytes
    supply: int
    eradicated: bool
    shielded: frozenset[int]  # on this turn. Pawns move, so later turns count on no shield
    outbreak_steps: int = 1
    flip_doubles: bool = False  # its card puts two cubes on an empty city
    lone_cube_doubles: bool = False
    must_spare: frozenset[int] = frozenset()  # a cube in one of these would spoil the route


class _Card(NamedTuple):
    """All that decides what flips can do to a city, so that like cities are worked out once."""

    start: int  # its cubes when the search begins
    shielded: bool
    flip_doubles: bool
    lone_cube_doubles: bool
    put_last: bool  # in a reordered step


class _Node(NamedTuple):
    cubes: tuple[bytes, ...]
    piles: bytes  # where each city's card lies
    unclaimed: Unclaimed
    now: int  # the entry of the timetable in which the last outbreak came
    outbreaks: int


class WorstCase:
    def __init__(
        self,
        plagues: tuple[Plague, ...],
        piles: bytes,
        outbreaks: int,
        timetable: Timetable,
        put_last: frozenset[int],
    ) -> None:
        self._plagues, self._flips = plagues, [flips for flips, _ in timetable]
        counts = tuple(count for _, count in timetable)
        self._root = _Node(tuple(plague.cubes for plague in plagues), piles, counts, 0, outbreaks)
        self._cards = {
            city: _Card(
                p.cubes[city], city in p.shielded, p.flip_doubles, p.lone_cube_doubles, city in put_last
            )
            for city, p in enumerate(plagues[color] for color in _COLOR)
            if not p.eradicated
        }
        self._own_flips = [self._most_flips(color, timetable) for color in range(len(plagues))]
        self._histories = cache(self._histories_of)
        self._triggers = cache(self._triggers_of)
        self.nodes = 0
        self.culprits: list[int] = []  # the cities of a reordered step in the losing line found

    def is_safe(self, most_nodes: int) -> bool:
        """False, too, if it takes more nodes than that to tell."""
        if any(
            self._can_infect(color, city) for color, p in enumerate(self._plagues) for city in p.must_spare
        ):
            return False
        seen, waiting = {self._root}, [self._root]
        while waiting:
            node = waiting.pop()
            for child in self._outbreaks(node):
                self.nodes += 1
                if self.nodes > most_nodes:
                    return False
                if self._is_lost(child):
                    self.culprits = [city for city, pile in enumerate(child.piles) if pile == REORDERED]
                    return False
                if child not in seen:
                    seen.add(child)
                    waiting.append(child)
        return not self._is_lost(self._root)

    def _most_flips(self, color: int, timetable: Timetable) -> list[int]:
        """How many cards of this colour each entry of the timetable can hold."""
        lying = [self._root.piles[city] for city in self._cards if _COLOR[city] == color]
        most = []
        for flips, count in timetable:
            # Cards put last count here whichever they are, so that the proof holds again once they are known.
            most.append(min(count, lying.count(flips.source) + lying.count(PUT_LAST)))
            lying += [flips.target] * most[-1]
        return most

    def _is_lost(self, node: _Node) -> bool:
        for plague, cubes, most in zip(self._plagues, node.cubes, self._own_flips, strict=True):
            least = 1 + (plague.flip_doubles or plague.lone_cube_doubles)
            flips = zip(self._flips, node.unclaimed, most, strict=True)
            unclaimed = sum(max(entry.cubes, least) * min(left, own) for entry, left, own in flips)
            if sum(cubes) - sum(plague.cubes) + unclaimed > plague.supply:
                return True
            if any(cubes[city] for city in plague.must_spare):
                return True
        return node.outbreaks >= MAX_OUTBREAKS

    def _can_infect(self, color: int, city: int) -> bool:
        if _COLOR[city] != color or city not in self._cards:
            return False
        root = self._root
        histories = self._histories(self._cards[city], 0, root.piles[city], root.unclaimed, len(self._flips))
        return any(cubes for cubes, _, _ in histories)

    @staticmethod
    def _gain(card: _Card, cubes: int, flips: Flips) -> int:
        if (card.shielded and flips.this_turn) or (card.put_last and flips.target == REORDERED):
            return 0
        # The city may have been empty at the time of the flip, and got its one cube since.
        doubled = (card.flip_doubles and not card.start and cubes < 2) or (
            card.lone_cube_doubles and not cubes
        )
        return max(flips.cubes, 1 + doubled)

    def _histories_of(
        self, card: _Card, cubes: int, pile: int, unclaimed: Unclaimed, before: int
    ) -> list[tuple[int, int, Unclaimed]]:
        """What unclaimed flips before this entry can have done to a city without an outbreak."""
        found = [(cubes, pile, unclaimed)]
        for i, flips in enumerate(self._flips[:before]):
            gain = self._gain(card, cubes, flips)
            if flips.source == pile and unclaimed[i] and card.start + gain <= MAX_CUBES:
                more = min(cubes + gain, MAX_CUBES)
                found += self._histories(card, more, flips.target, _claimed(unclaimed, i), before)
        return found

    def _triggers_of(
        self, card: _Card, cubes: int, pile: int, unclaimed: Unclaimed
    ) -> list[tuple[int, Unclaimed]]:
        """Each entry in which a city's own card can make it break out, and the flips that this leaves."""
        return [
            (i, _claimed(left, i))
            for i, flips in enumerate(self._flips)
            for more, lying, left in self._histories(card, cubes, pile, unclaimed, i)
            if lying == flips.source and left[i] and more + self._gain(card, more, flips) > MAX_CUBES
        ]

    def _outbreaks(self, node: _Node) -> Iterator[_Node]:
        for city, card in self._cards.items():
            color = _COLOR[city]
            for i, left in self._triggers(card, node.cubes[color][city], node.piles[city], node.unclaimed):
                if i >= node.now:
                    piles = _with(node.piles, city, self._flips[i].target)
                    cubes = _with(node.cubes[color], city, MAX_CUBES)
                    yield from self._chains(
                        _Node(node.cubes, piles, left, i, node.outbreaks), color, cubes, [city], set()
                    )

    def _chains(
        self, node: _Node, color: int, start: bytes, waiting: list[int], broken: set[int]
    ) -> Iterator[_Node]:
        """The ways in which a chain can end. Each city in `waiting` is about to get a cube."""
        plague, cubes, outbreaks = self._plagues[color], bytearray(start), node.outbreaks
        shielded = plague.shielded if self._flips[node.now].this_turn else ()
        while waiting and outbreaks < MAX_OUTBREAKS:
            city = waiting.pop()
            if city in broken or city in shielded:
                continue
            if cubes[city] == MAX_CUBES:
                broken.add(city)
                outbreaks += plague.outbreak_steps
                waiting += _NEIGHBORS[city]
                continue
            if _COLOR[city] == color:
                card = self._cards[city]
                for more, pile, left in self._histories(
                    card, cubes[city], node.piles[city], node.unclaimed, node.now + 1
                ):
                    if more == MAX_CUBES:
                        fuller = _Node(node.cubes, _with(node.piles, city, pile), left, node.now, outbreaks)
                        yield from self._chains(
                            fuller, color, _with(cubes, city, more), [*waiting, city], {*broken}
                        )
            cubes[city] += 1 + (plague.lone_cube_doubles and not cubes[city])
        yield node._replace(
            cubes=(*node.cubes[:color], bytes(cubes), *node.cubes[color + 1 :]), outbreaks=outbreaks
        )


def _claimed(unclaimed: Unclaimed, entry: int) -> Unclaimed:
    return (*unclaimed[:entry], unclaimed[entry] - 1, *unclaimed[entry + 1 :])


def _with(values: bytes | bytearray, index: int, value: int) -> bytes:
    changed = bytearray(values)
    changed[index] = value
    return bytes(changed)
