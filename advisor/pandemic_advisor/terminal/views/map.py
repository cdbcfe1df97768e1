"""The board as a coloured map: links in Braille dots, with cubes, pawns, stations and a path on top."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from pandemic_advisor.wording.text import LETTER, PATH, QUIET, name, short_name, style
from pandemic_data.model.board import COLOR_OF, NEIGHBORS, City, Color
from pandemic_data.model.position import Position

Leg = tuple[City, City]

MIN_WIDTH, MAX_WIDTH = 78, 150
MIN_HEIGHT, MAX_HEIGHT = 21, 31  # with the legend
STATION = "⌂"

# Column and row on the smallest map. The row under each name is kept for its cubes and pawns.
PLACES: dict[City, tuple[int, int]] = {
    City.SAN_FRANCISCO: (4, 4),
    City.CHICAGO: (10, 1),
    City.MONTREAL: (17, 1),
    City.NEW_YORK: (24, 2),
    City.ATLANTA: (13, 5),
    City.WASHINGTON: (21, 5),
    City.LONDON: (30, 0),
    City.ESSEN: (38, 0),
    City.ST_PETERSBURG: (46, 0),
    City.MADRID: (29, 6),
    City.PARIS: (34, 3),
    City.MILAN: (41, 3),
    City.LOS_ANGELES: (4, 8),
    City.MEXICO_CITY: (10, 9),
    City.MIAMI: (18, 8),
    City.BOGOTA: (16, 12),
    City.LIMA: (9, 14),
    City.SANTIAGO: (9, 18),
    City.BUENOS_AIRES: (18, 18),
    City.SAO_PAULO: (24, 15),
    City.LAGOS: (32, 12),
    City.KINSHASA: (34, 15),
    City.KHARTOUM: (41, 13),
    City.JOHANNESBURG: (40, 18),
    City.ALGIERS: (35, 8),
    City.ISTANBUL: (43, 6),
    City.MOSCOW: (50, 3),
    City.CAIRO: (41, 10),
    City.BAGHDAD: (48, 8),
    City.TEHRAN: (54, 5),
    City.RIYADH: (48, 13),
    City.KARACHI: (53, 10),
    City.DELHI: (58, 8),
    City.MUMBAI: (54, 14),
    City.CHENNAI: (58, 16),
    City.KOLKATA: (63, 7),
    City.BEIJING: (63, 0),
    City.SEOUL: (70, 0),
    City.SHANGHAI: (65, 4),
    City.TOKYO: (74, 3),
    City.OSAKA: (75, 6),
    City.TAIPEI: (71, 8),
    City.HONG_KONG: (66, 10),
    City.BANGKOK: (62, 12),
    City.MANILA: (74, 13),
    City.HO_CHI_MINH_CITY: (68, 15),
    City.JAKARTA: (64, 18),
    City.SYDNEY: (74, 18),
}
# Where each region's letter stands, so that the map can be read without colour.
_REGIONS = {Color.BLUE: (1, 0), Color.YELLOW: (25, 19), Color.BLACK: (53, 1), Color.RED: (68, 20)}
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


class _Canvas:
    """Cells of text over a grid of dots, two across and four down in each cell."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.dots: dict[tuple[int, int], tuple[int, str]] = {}
        self.letters: dict[tuple[int, int], tuple[str, str]] = {}

    def line(self, start: tuple[int, int], end: tuple[int, int], pen: str, *, thick: bool = False) -> None:
        """Dots between the middles of two cells. What runs off one side comes back on the other."""
        across, down = 2 * (end[0] - start[0]), 4 * (end[1] - start[1])
        steps = max(abs(across), abs(down), 1)
        for step in range(steps + 1):
            x = round(2 * start[0] + across * step / steps) % (2 * self.width)
            y = round(4 * start[1] + 1 + down * step / steps)
            cell = (x // 2, y // 4)
            bits, old_pen = self.dots.get(cell, (0, pen))
            if thick:
                bits = (bits if old_pen == pen else 0) | sum(_DOTS[y % 4]) | sum(_DOTS[y % 4 ^ 1])
            self.dots[cell] = (bits | _DOTS[y % 4][x % 2], pen)

    def write(self, place: tuple[int, int], parts: Sequence[tuple[str, str]]) -> None:
        """Styled words centred on a cell, slid to the right of any that are there already."""
        length = sum(cell_len(words) for words, _ in parts)
        column, row = max(0, place[0] - length // 2), min(place[1], self.height - 1)
        while any((column + i, row) in self.letters for i in range(-1, length)):
            column += 1
        column = min(column, self.width - length)
        for words, pen in parts:
            for letter in words:
                for i in range(cell_len(letter)):  # a wide letter takes the next cell too
                    self.letters[column, row] = ("" if i else letter, pen)
                    column += 1

    def cell(self, place: tuple[int, int]) -> tuple[int, int]:
        return round(place[0] * self.width / MIN_WIDTH), round(place[1] * (self.height - 2) / 18)

    def link(self, start: City, end: City, pen: str, *, thick: bool = False) -> None:
        west, east = sorted((self.cell(PLACES[start]), self.cell(PLACES[end])))
        if end in NEIGHBORS[start] and east[0] - west[0] > self.width / 2:  # across the Pacific
            west = (west[0] + self.width, west[1])
        self.line(west, east, pen, thick=thick)

    def segments(self) -> Iterator[Segment]:
        rows: list[dict[int, tuple[str, str]]] = [{} for _ in range(self.height)]
        for (column, row), (bits, pen) in self.dots.items():
            rows[row][column] = (chr(0x2800 + bits), pen)
        for (column, row), letter in self.letters.items():
            rows[row][column] = letter
        for cells in rows:
            line = (cells.get(column, (" ", "")) for column in range(max(cells, default=-1) + 1))
            for pen, run in groupby(line, itemgetter(1)):
                yield Segment("".join(map(itemgetter(0), run)), Style.parse(pen) if pen else None)
            yield Segment.line()


@lru_cache(maxsize=32)
def _links(width: int, height: int) -> dict[tuple[int, int], tuple[int, str]]:
    """The dots of the 93 links, which are the same after every entry."""
    canvas = _Canvas(width, height)
    for city, neighbors in NEIGHBORS.items():
        for other in filter(city.__lt__, neighbors):
            canvas.link(city, other, style(COLOR_OF[city]) if COLOR_OF[city] is COLOR_OF[other] else QUIET)
    return canvas.dots


@dataclass(frozen=True)
class Map:
    """Grows with the terminal. `path` is the legs of the advised turn; `rows` is the height allowed."""

    position: Position
    path: Sequence[Leg] = ()
    rows: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if options.max_width < MIN_WIDTH or options.ascii_only:
            yield Text(f"The map needs a Unicode terminal of {MIN_WIDTH} columns or more.")
            return
        rows = options.size.height - 3 if self.rows is None else self.rows
        canvas = _Canvas(min(options.max_width, MAX_WIDTH), min(max(rows, MIN_HEIGHT), MAX_HEIGHT) - 1)
        canvas.dots.update(_links(canvas.width, canvas.height))
        for start, end in self.path:
            canvas.link(start, end, PATH, thick=True)
        for city in sorted(PLACES, key=PLACES.__getitem__):
            column, row = canvas.cell(PLACES[city])
            canvas.write((column, row), self._label(city, canvas.width))
            canvas.write((column, row + 1), self._pieces(city))
        for color, place in _REGIONS.items():
            canvas.write(canvas.cell(place), [(f"({LETTER[color]})", style(color))])
        yield from canvas.segments()
        yield self._legend()

    def _label(self, city: City, width: int) -> list[tuple[str, str]]:
        label = name(city, self.position)
        room = 3 + (width - MIN_WIDTH) // 6
        if cell_len(label) > room:
            label = short_name(city, self.position, 3 if label.isascii() else 2)
        pen = PATH if any(city is end for _, end in self.path) else f"bold {style(COLOR_OF[city])}"
        return [(STATION * (city in self.position.stations), "bold"), (label, pen)]

    def _pieces(self, city: City) -> list[tuple[str, str]]:
        cubes = [
            (f"{count}{LETTER[color]}", f"bold {style(color)}" + " reverse" * (count == 3))
            for color, count in self.position.cubes.at(city).items()
        ]
        pawns = "".join(player.role[0].upper() for player in self.position.players if player.city is city)
        return [*cubes, (pawns and f"@{pawns}", "bold reverse")]

    def _legend(self) -> Text:
        pawns = [f"@{player.role[0].upper()} {name(player.role)}" for player in self.position.players]
        keys = [f"{STATION} station", *["⠶⠶ path"] * bool(self.path), *pawns]
        return Text("  ".join(keys), QUIET, no_wrap=True, overflow="ellipsis")
