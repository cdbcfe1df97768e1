"""Expected outbreaks, each city's chance and the chance of losing, with every chain followed.

Given the colour of each card, the four colours play out independently. They meet only in the outbreak count
and in the game's end. So each colour is followed alone, and the counts are combined as polynomials.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from pandemic_data.model.board import (
    CITIES,
    CITY_INDEX,
    COLORS,
    CUBES_PER_COLOR,
    MAX_CUBES,
    MAX_OUTBREAKS,
    NEIGHBORS,
)
from pandemic_data.model.position import Position
from pandemic_search.risk.schedule import COLOR_MASKS, Flip, Schedule, mask_of, moved

Counts = list[float]  # a chance for each number of outbreaks
State = tuple[bytes, tuple[int, ...], int, int]  # cubes, layers, outbreaks, the cities that broke out
Spread = tuple[bytes | None, tuple[int, ...]]  # the cubes (None: too few), the outbreaks in order

_NEIGHBORS = tuple(tuple(CITY_INDEX[other] for other in NEIGHBORS[city]) for city in CITIES)
_ALL_CITIES = (1 << len(CITIES)) - 1


class _Disease:
    """One colour's way of spreading: the rules' own, on bytes, and remembered."""

    def __init__(self, shielded: int) -> None:
        self.shielded = shielded
        self.known: dict[tuple[bytes, int, int], Spread] = {}

    def spread(self, cubes: bytes, city: int, count: int) -> Spread:
        key = cubes, city, count
        if key not in self.known:
            self.known[key] = self._spread(bytearray(cubes), [city] * count)
        return self.known[key]

    def _spread(self, cubes: bytearray, waiting: list[int]) -> Spread:
        supply, closed, chain = CUBES_PER_COLOR - sum(cubes), self.shielded, []
        for city in waiting:
            if closed >> city & 1:
                continue
            if cubes[city] == MAX_CUBES:
                closed |= 1 << city
                chain.append(city)
                waiting += _NEIGHBORS[city]
            elif supply:
                supply -= 1
                cubes[city] += 1
            else:
                return None, tuple(chain)
        return bytes(cubes), tuple(chain)


class _Track:
    """All that one colour can come to after some of the flips, given that those were of its colour."""

    def __init__(self, disease: _Disease, sizes: tuple[int, ...], room: int) -> None:
        self.disease = disease
        self.sizes = sizes  # this colour's cards in each layer
        self.room = room  # the outbreaks that lose the game
        self.states: dict[State, float] = defaultdict(float)  # those in which the game goes on
        self.alive: Counts = []  # empty for a last flip, whose states nobody needs
        self.broken: dict[int, Counts] = {}  # the part of `alive` in which a city has broken out
        # What the last flip did. An index is the colour's outbreaks before that one, or before running dry.
        self.outbreaks: Counts = [0.0] * room
        self.first_outbreaks: dict[int, Counts] = defaultdict(lambda: [0.0] * room)
        self.dry: Counts = [0.0] * room
        self._next: dict[Flip, _Track] = {}

    def then(self, flip: Flip, *, last: bool) -> "_Track":
        if flip not in self._next or not (last or self._next[flip].alive):
            self._next[flip] = self._flipped(flip, last)
        return self._next[flip]

    def _flipped(self, flip: Flip, last: bool) -> "_Track":
        sizes = list(self.sizes)
        sizes[flip.source] -= 1
        if flip.target is not None:
            sizes[flip.target] += 1
        track = _Track(self.disease, tuple(sizes), self.room)
        count, spread = 1 if flip.target is None else MAX_CUBES, self.disease.spread
        for (cubes, layers, before, broken), whole in self.states.items():
            chance, cards = whole / self.sizes[flip.source], layers[flip.source]
            plenty = last and count == 1 and sum(cubes) < CUBES_PER_COLOR
            while cards:
                card = cards & -cards
                cards ^= card
                city = card.bit_length() - 1
                if plenty and cubes[city] < MAX_CUBES:
                    continue
                after, chain = spread(cubes, city, count)
                outbreaks, now_broken = before, broken
                for city in chain[: self.room - before]:
                    track.outbreaks[outbreaks] += chance
                    if not now_broken >> city & 1:
                        track.first_outbreaks[city][outbreaks] += chance
                        now_broken |= 1 << city
                    outbreaks += 1
                if outbreaks == self.room:
                    continue
                if after is None:
                    track.dry[outbreaks] += chance
                elif not last:
                    track.states[after, moved(layers, flip, card), outbreaks, now_broken] += chance
        if not last:
            track.sum_up()
        return track

    def sum_up(self) -> None:
        ends: dict[tuple[int, int], float] = defaultdict(float)
        for (_, _, outbreaks, broken), chance in self.states.items():
            ends[outbreaks, broken] += chance
        self.alive = [0.0] * (max((outbreaks for outbreaks, _ in ends), default=0) + 1)
        for (outbreaks, broken), chance in ends.items():
            self.alive[outbreaks] += chance
            while broken:
                city = broken.bit_length() - 1
                broken ^= 1 << city
                self.broken.setdefault(city, [0.0] * len(self.alive))[outbreaks] += chance

    def spared(self, city: int) -> Counts:
        """The part of `alive` in which this city has not broken out."""
        if city not in self.broken:
            return self.alive
        return [whole - part for whole, part in zip(self.alive, self.broken[city], strict=True)]


def _product(factors: Sequence[Counts], scale: float, room: int) -> Counts:
    """The chances of each total below `room`."""
    total = [scale]
    for factor in factors:
        grown = [0.0] * min(len(total) + len(factor) - 1, room)
        for i, a in enumerate(total):
            for j, b in enumerate(factor[: room - i], i):
                grown[j] += a * b
        total = grown
    return total


def _add(total: Counts, part: Counts, sign: int = 1) -> None:
    for i, chance in enumerate(part):
        total[i] += sign * chance


class Harm:
    """The totals over the schedules added so far."""

    def __init__(self, position: Position) -> None:
        self.room = MAX_OUTBREAKS - position.outbreaks
        self.cubes = [position.cubes.of(color) for color in COLORS]
        self.diseases = [
            _Disease(_ALL_CITIES if position.eradicated(color) else mask_of(position.shielded(color)))
            for color in COLORS
        ]
        self.outbreaks = 0.0
        self.loss = 0.0
        self.cities: dict[int, float] = defaultdict(float)

    def add(self, schedule: Schedule) -> None:
        room = self.room
        # For each track: how the other colours stand when its last flip comes, and the part of that
        # in which one of them has already made a given city break out.
        others: dict[_Track, Counts] = defaultdict(lambda: [0.0] * room)
        repeats: dict[tuple[_Track, int], Counts] = defaultdict(lambda: [0.0] * room)
        tables = {self._start(schedule): schedule.chance}
        for number, flip in enumerate(schedule.flips, 1):
            following: dict[tuple[_Track, ...], float] = defaultdict(float)
            for tracks, whole in tables.items():
                size = sum(track.sizes[flip.source] for track in tracks)
                for i, track in enumerate(tracks):
                    if not track.sizes[flip.source]:
                        continue
                    chance = whole * track.sizes[flip.source] / size
                    step = track.then(flip, last=number == len(schedule.flips))
                    following[(*tracks[:i], step, *tracks[i + 1 :])] += chance
                    rest = tracks[:i] + tracks[i + 1 :]
                    alive = _product([other.alive for other in rest], chance, room)
                    _add(others[step], alive)
                    for city in {c for other in rest for c in other.broken.keys() & step.first_outbreaks}:
                        _add(repeats[step, city], alive)
                        _add(repeats[step, city], _product([t.spared(city) for t in rest], chance, room), -1)
            tables = following
        for track, counts in others.items():
            self.outbreaks += self._in_time(track.outbreaks, counts)
            self.loss += self._in_time(track.dry, counts)
            self.loss += sum(a * b for a, b in zip(track.outbreaks, reversed(counts), strict=True))
            for city, firsts in track.first_outbreaks.items():
                self.cities[city] += self._in_time(firsts, counts)
        for (track, city), counts in repeats.items():
            self.cities[city] -= self._in_time(track.first_outbreaks[city], counts)

    def _start(self, schedule: Schedule) -> tuple[_Track, ...]:
        tracks = []
        for disease, cubes, mask in zip(self.diseases, self.cubes, COLOR_MASKS, strict=True):
            layers = tuple(layer & mask for layer in schedule.layers)
            track = _Track(disease, tuple(layer.bit_count() for layer in layers), self.room)
            track.states[cubes, layers, 0, 0] = 1.0
            track.sum_up()
            tracks.append(track)
        return tuple(tracks)

    @staticmethod
    def _in_time(own: Counts, others: Counts) -> float:
        """The chance of something after so many outbreaks of its own colour, with the game still on."""
        return sum(a * b for a, b in zip(own, reversed(list(accumulate(others))), strict=True))
