"""Where things go on the map of the pages. templates/board.html turns these numbers into SVG."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from pandemic_data.model.board import CITIES_OF, NEIGHBORS, City, Color
from pandemic_data.model.position import Position
from pandemic_search.coaching.explain import Leg

Point = tuple[float, float]

WIDTH, HEIGHT = 1340, 690

# Spread out more evenly than on a globe, so that each city has room for its name, cubes and pawns.
SPOTS: dict[City, Point] = {
    City.SAN_FRANCISCO: (70, 205),
    City.CHICAGO: (175, 125),
    City.MONTREAL: (285, 100),
    City.NEW_YORK: (390, 130),
    City.ATLANTA: (220, 235),
    City.WASHINGTON: (335, 225),
    City.LONDON: (495, 80),
    City.ESSEN: (610, 62),
    City.ST_PETERSBURG: (735, 62),
    City.MADRID: (480, 235),
    City.PARIS: (570, 170),
    City.MILAN: (670, 150),
    City.LOS_ANGELES: (70, 320),
    City.MEXICO_CITY: (175, 360),
    City.MIAMI: (295, 335),
    City.BOGOTA: (275, 445),
    City.LIMA: (180, 520),
    City.SANTIAGO: (200, 630),
    City.BUENOS_AIRES: (320, 620),
    City.SAO_PAULO: (410, 525),
    City.LAGOS: (545, 440),
    City.KINSHASA: (585, 540),
    City.KHARTOUM: (690, 460),
    City.JOHANNESBURG: (675, 630),
    City.ALGIERS: (585, 300),
    City.ISTANBUL: (705, 245),
    City.MOSCOW: (810, 150),
    City.CAIRO: (685, 355),
    City.BAGHDAD: (800, 305),
    City.TEHRAN: (895, 215),
    City.RIYADH: (795, 420),
    City.KARACHI: (895, 345),
    City.DELHI: (985, 290),
    City.MUMBAI: (895, 455),
    City.CHENNAI: (985, 505),
    City.KOLKATA: (1070, 315),
    City.BEIJING: (1065, 100),
    City.SEOUL: (1180, 80),
    City.SHANGHAI: (1110, 205),
    City.TOKYO: (1270, 150),
    City.OSAKA: (1285, 260),
    City.TAIPEI: (1215, 310),
    City.HONG_KONG: (1150, 385),
    City.BANGKOK: (1065, 440),
    City.HO_CHI_MINH_CITY: (1155, 520),
    City.MANILA: (1270, 465),
    City.JAKARTA: (1070, 605),
    City.SYDNEY: (1270, 630),
}

_CLEARANCE = 19  # between an arrow and a city's centre
_BOW = 14
_HEAD_LENGTH, _HEAD_WIDTH = 16, 9
_LEAST_VIEW = 420, 250  # a close-up shows at least this much, so that it is plain where on the map it is
_VIEW_BORDER = 62
_PAWN_GAP = 25
_NEAR = 205


def _spans(start: City, end: City) -> Iterator[tuple[Point, Point]]:
    """A link across the Pacific runs off one side and comes back on the other."""
    (x1, y1), (x2, y2) = SPOTS[start], SPOTS[end]
    if end in NEIGHBORS[start] and _far_apart(start, end):
        shift = WIDTH if x2 < x1 else -WIDTH
        yield (x1, y1), (x2 + shift, y2)
        yield (x1 - shift, y1), (x2, y2)
    else:
        yield (x1, y1), (x2, y2)


def _far_apart(one: City, other: City) -> bool:
    return abs(SPOTS[one][0] - SPOTS[other][0]) > WIDTH / 2


def _xy(point: Point) -> str:
    return f"{point[0]:.0f} {point[1]:.0f}"


def _lines(pairs: Iterable[Leg]) -> str:
    return "".join(f"M{_xy(a)}L{_xy(b)}" for pair in pairs for a, b in _spans(*pair))


@cache
def links() -> str:
    return _lines((city, other) for city, others in NEIGHBORS.items() for other in others if city < other)


@cache
def region(color: Color) -> str:
    """Lines between the near cities of a colour. Drawn very wide, they run together into its region."""
    pairs = combinations(sorted(CITIES_OF[color]), 2)
    return _lines((a, b) for a, b in pairs if math.dist(SPOTS[a], SPOTS[b]) < _NEAR)


def pawns(position: Position) -> Iterator[tuple[int, Point]]:
    """Each seat, and the point on which its pawn stands. Pawns in one city stand in a row."""
    for seat, player in enumerate(position.players):
        row = [i for i, other in enumerate(position.players) if other.city is player.city]
        x, y = SPOTS[player.city]
        yield seat, (x + _PAWN_GAP * (row.index(seat) - (len(row) - 1) / 2), y)


def arrows(path: Sequence[Leg], side: int = 1) -> Iterator[tuple[str, str]]:
    """Each arrow's curve and head. They bow to one side, so that two paths along one link both show."""
    for leg in path:
        for start, end in _spans(*leg):
            length = math.dist(start, end)
            dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
            # A way back bows further out on the same side, so that it hides neither path.
            bow = side * (_BOW + length / 20) * (1 if leg[0] < leg[1] else -2)
            middle = (start[0] + end[0]) / 2 - dy * bow, (start[1] + end[1]) / 2 + dx * bow
            tip = _towards(end, middle, _CLEARANCE)
            neck = _towards(tip, middle, _HEAD_LENGTH)
            wing = [(a - b) * _HEAD_WIDTH / _HEAD_LENGTH for a, b in zip(tip, neck, strict=True)]
            left, right = ((neck[0] - s * wing[1], neck[1] + s * wing[0]) for s in (1, -1))
            curve = f"M{_xy(_towards(start, middle, _CLEARANCE))}Q{_xy(middle)} {_xy(neck)}"
            yield curve, f"M{_xy(tip)}L{_xy(left)}L{_xy(right)}z"


def _towards(point: Point, target: Point, distance: float) -> Point:
    share = distance / math.dist(point, target)
    return point[0] + (target[0] - point[0]) * share, point[1] + (target[1] - point[1]) * share


@dataclass(frozen=True)
class View:
    """A part of the map. As a string it is an SVG view box."""

    left: float = 0
    top: float = 0
    width: float = WIDTH
    height: float = HEIGHT

    def __str__(self) -> str:
        return " ".join(f"{number:.0f}" for number in (self.left, self.top, self.width, self.height))

    @property
    def close(self) -> bool:
        """Names can still be read when this view is as wide as a phone."""
        return self.width <= 0.6 * WIDTH


def view_of(cities: Iterable[City]) -> View:
    """The smallest view that shows all these cities well. With none, the whole map."""
    spots = [SPOTS[city] for city in cities]
    if not spots:
        return View()
    starts, sizes = [], []
    for along, least, most in zip(zip(*spots, strict=True), _LEAST_VIEW, (WIDTH, HEIGHT), strict=True):
        size = min(max(max(along) - min(along) + 2 * _VIEW_BORDER, least), most)
        starts.append(min(max((min(along) + max(along) - size) / 2, 0), most - size))
        sizes.append(size)
    return View(*starts, *sizes)


def view_of_legs(position: Position, path: Iterable[Leg]) -> View:
    """The pawn whose turn it is, and every city of these journeys."""
    return view_of([position.current.city, *(city for leg in path for city in leg)])
