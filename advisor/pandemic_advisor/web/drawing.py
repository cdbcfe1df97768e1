"""Where things go in the page's chart and maps. The template turns these numbers into SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from pandemic_advisor.terminal.views.map import PLACES
from pandemic_data import rules
from pandemic_data.model.board import NEIGHBORS, City
from pandemic_data.model.position import Position
from pandemic_search.review.findings import Line, Review, Verdict

Point = tuple[int, int]
Leg = tuple[City, City]

MAP_WIDTH, MAP_HEIGHT = 1060, 600
SPOTS = {city: (12 + 13 * column, 46 + 29 * row) for city, (column, row) in PLACES.items()}
CHART_LEFT, CHART_RIGHT, CHART_TOP, CHART_BOTTOM = 66, 690, 20, 260

_CLEARANCE = 13  # between an arrow and a city's centre
_BOW = 16
_CLOSE_UP = (440, 720)  # the least width of a close-up, and the most that is still worth showing
_CLOSE_UP_BORDER = 70


def _spans(start: City, end: City) -> Iterator[tuple[Point, Point]]:
    """A link across the Pacific runs off one side and comes back on the other."""
    (x1, y1), (x2, y2) = SPOTS[start], SPOTS[end]
    if end in NEIGHBORS[start] and abs(x2 - x1) > MAP_WIDTH / 2:
        shift = MAP_WIDTH if x2 < x1 else -MAP_WIDTH
        yield (x1, y1), (x2 + shift, y2)
        yield (x1 - shift, y1), (x2, y2)
    else:
        yield (x1, y1), (x2, y2)


def links() -> str:
    pairs = ((city, other) for city, others in NEIGHBORS.items() for other in others if city < other)
    return "".join(f"M{a[0]} {a[1]}L{b[0]} {b[1]}" for pair in pairs for a, b in _spans(*pair))


def legs(position: Position, moves: Line) -> list[Leg]:
    return [
        (old.city, new.city)
        for before, after in pairwise(accumulate(moves, rules.apply, initial=position))
        for old, new in zip(before.players, after.players, strict=True)
        if old.city is not new.city
    ]


def arrows(path: Sequence[Leg], side: int) -> Iterator[str]:
    """Curves that bow to one side, so that two paths along one link can both be seen."""
    for leg in path:
        for (x1, y1), (x2, y2) in _spans(*leg):
            length = math.hypot(x2 - x1, y2 - y1)
            dx, dy = (x2 - x1) / length, (y2 - y1) / length
            # A way back bows further out on the same side, so that it hides neither path.
            bow = side * (_BOW + length / 20) * (1 if leg[0] < leg[1] else -2)
            middle = (x1 + x2) / 2 - dy * bow, (y1 + y2) / 2 + dx * bow
            start, end = _towards((x1, y1), middle), _towards((x2, y2), middle)
            yield f"M{start}Q{middle[0]:.0f} {middle[1]:.0f} {end}"


def _towards(point: Point, target: tuple[float, float]) -> str:
    share = _CLEARANCE / math.dist(point, target)
    return " ".join(f"{a + (b - a) * share:.0f}" for a, b in zip(point, target, strict=True))


@dataclass(frozen=True)
class Paths:
    """One decision on the map."""

    position: Position
    played: list[Leg]
    better: list[Leg]

    @classmethod
    def of(cls, verdict: Verdict) -> "Paths":
        position = verdict.position
        return cls(
            position, legs(position, verdict.played), legs(position, verdict.best if verdict.cost else ())
        )

    @property
    def close_up(self) -> str | None:
        """A view box round both paths, for a narrow screen. None if they span most of the board."""
        cities = [self.position.current.city, *(city for leg in (*self.played, *self.better) for city in leg)]
        xs, ys = zip(*(SPOTS[city] for city in cities), strict=True)
        width = max(max(xs) - min(xs) + 2 * _CLOSE_UP_BORDER, _CLOSE_UP[0])
        height = min(max(max(ys) - min(ys) + 2 * _CLOSE_UP_BORDER, 300), MAP_HEIGHT)
        if width > _CLOSE_UP[1]:
            return None
        left = min(max((min(xs) + max(xs) - width) // 2, 0), MAP_WIDTH - width)
        top = min(max((min(ys) + max(ys) - height) // 2, 0), MAP_HEIGHT - height)
        return f"{left} {top} {width} {height}"


def chart_height(chance: float) -> int:
    return round(CHART_BOTTOM - chance * (CHART_BOTTOM - CHART_TOP))


def chart_points(review: Review) -> list[Point]:
    """One for the start of each turn, and one for the end."""
    chances = [*(turn.win for turn in review.turns), review.closing]
    step = (CHART_RIGHT - CHART_LEFT) / (len(chances) - 1)
    return [(round(CHART_LEFT + i * step), chart_height(chance)) for i, chance in enumerate(chances)]
