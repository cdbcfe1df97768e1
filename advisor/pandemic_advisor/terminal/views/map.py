"""The board as a diagram: cities on a grid where no two links cross, with their pieces under their names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text as RichText

from pandemic_advisor.terminal.console import drawn, rich_text
from pandemic_advisor.wording.names import name, seat_name, short_name
from pandemic_advisor.wording.styled import BOLD, PATH, QUIET, Flow, Text, cubes_text
from pandemic_advisor.wording.text import LETTER
from pandemic_data.model.board import COLOR_OF, MAX_CUBES, NEIGHBORS, City, Color
from pandemic_data.model.position import Position
from pandemic_search.coaching.explain import Leg

# Each city by its initials, or by three letters. Linked cities are next to each other, or in a free line.
_GRID = """
    SF  CHI MON NY  LON ESS .   SP  .   .   .   .   .
    LA  .   ATL WAS MAD PAR MIL .   MOS .   BEI SEO TOK
    .   MC  MIA .   .   ALG .   IST TEH .   .   SHA OSA
    .   LIM BOG .   .   .   CAI BAG KAR DEL KOL HK  TAI
    .   SAN BA  SAO .   LAG KHA RIY MUM CHE BAN HCM MAN
    .   .   .   .   .   KIN JOH .   .   .   JAK .   SYD
"""
_INITIALS = {
    "SF": City.SAN_FRANCISCO,
    "NY": City.NEW_YORK,
    "SP": City.ST_PETERSBURG,
    "LA": City.LOS_ANGELES,
    "MC": City.MEXICO_CITY,
    "HK": City.HONG_KONG,
    "BA": City.BUENOS_AIRES,
    "HCM": City.HO_CHI_MINH_CITY,
    "SAN": City.SANTIAGO,
}
_CODES = {city.name[:3]: city for city in City} | _INITIALS
PLACES: dict[City, tuple[int, int]] = {
    _CODES[code]: (column, row)
    for row, line in enumerate(_GRID.strip().splitlines())
    for column, code in enumerate(line.split())
    if code != "."
}
_COLUMNS, _ROWS = 13, 6
_PACIFIC = {City.SAN_FRANCISCO: (City.TOKYO, City.MANILA), City.LOS_ANGELES: (City.SYDNEY,)}
# Where each region's letter stands, so that the map can be read without colour.
_REGIONS = {Color.BLUE: (6, 0), Color.YELLOW: (4, 5), Color.BLACK: (9, 2), Color.RED: (11, 0)}

# The characters from one city to the next, across and down.
_NARROWEST, _WIDEST = 6, 14
_LOW, _TALL = 3, 4
_ROOMY = 9  # the least width at which the taller grid looks right

MIN_WIDTH = _COLUMNS * _NARROWEST
MIN_HEIGHT = _ROWS * _LOW + 1  # with the legend
STATION, CUBE, PAWN, STOP = "⌂", "■", "@", "»"


class _Canvas:
    """Styled characters on the grid. What is written later covers what was there."""

    def __init__(self, across: int, down: int) -> None:
        self.across, self.down = across, down
        self.width = _COLUMNS * across
        self.cells = [[(" ", "")] * self.width for _ in range((_ROWS - 1) * down + 2)]
        self._worded: set[tuple[int, int]] = set()

    def spot(self, place: tuple[int, int]) -> tuple[int, int]:
        return place[0] * self.across + self.across // 2, place[1] * self.down

    def link(self, one: City, other: City, style: str) -> None:
        (x, y), (to_x, to_y) = sorted(
            (self.spot(PLACES[one]), self.spot(PLACES[other])), key=itemgetter(1, 0)
        )
        level, upright = "━┃" if style == PATH else "─│"
        if y == to_y:
            self.cells[y][x:to_x] = [(level, style)] * (to_x - x)
            return
        step, slant = (1, "╲") if to_x > x else (-1, "╱")  # noqa: RUF001 (a box-drawing stroke)
        rows = range(y + 1, to_y)
        columns = range(x + 2 * step, to_x - step, step)  # clear of the upright links at both ends
        if len(columns) >= len(rows):  # a stair: each slant runs on along the foot of its row
            starts = [round(i * (len(columns) - 1) / (len(rows) - 1)) for i in range(len(rows))]
            for row, start, end in zip(rows, starts, [*starts[1:], len(columns)], strict=True):
                for column in columns[start:end]:
                    self.cells[row][column] = (slant if column == columns[start] else "_", style)
            return
        slanted = range(x + step, to_x - step, step)
        strokes = [(x, upright)] * (len(rows) - len(slanted)) + [(column, slant) for column in slanted]
        for row, (column, stroke) in zip(rows, strokes, strict=True):
            self.cells[row][column] = (stroke, style)

    def run_off(self, city: City, edge: int, arrow: str) -> None:
        x, y = self.spot(PLACES[city])
        for column in range(min(x, edge), max(x, edge) + 1):
            self.cells[y][column] = (arrow if column == edge else "─", QUIET)

    def write(self, x: int, y: int, text: Text) -> None:
        """Words centred on a column, or as near to it as other words allow."""
        length = cell_len(text.plain)
        starts = sorted(range(self.width - length + 1), key=lambda start: abs(start - x + length // 2))
        free = (s for s in starts if self._worded.isdisjoint((s + i, y) for i in range(-1, length + 1)))
        column = next(free, starts[0])
        for words, style in text.spans:
            for letter in words:
                size = cell_len(letter)
                if not size:  # an accent that is a character of its own
                    self.cells[y][column - 1] = (self.cells[y][column - 1][0] + letter, style)
                for i in range(size):
                    self.cells[y][column] = ("" if i else letter, style)
                    self._worded.add((column, y))
                    column += 1

    def lines(self) -> Iterator[RichText]:
        for row in self.cells:
            runs = (
                ("".join(letter for letter, _ in run), style) for style, run in groupby(row, itemgetter(1))
            )
            line = rich_text(Text.assemble(*runs))
            line.rstrip()
            yield line


@dataclass(frozen=True)
class Map:
    """Grows with the terminal. `path` is the legs of the advised turn; `rows` is the height allowed."""

    position: Position
    path: Sequence[Leg] = ()
    rows: int | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if options.max_width < MIN_WIDTH or options.ascii_only:
            yield f"The map needs a Unicode terminal of {MIN_WIDTH} columns or more."
            return
        rows = options.size.height if self.rows is None else self.rows
        across = min(options.max_width // _COLUMNS, _WIDEST)
        canvas = _Canvas(across, _TALL if across >= _ROOMY and rows > _ROWS * _TALL else _LOW)
        self._draw_links(canvas)
        self._draw_pacific(canvas)
        for city, place in PLACES.items():
            canvas.write(*canvas.spot(place), self._label(city, across))
        for city in PLACES:
            self._draw_pieces(canvas, city)
        for color, place in _REGIONS.items():
            x, y = canvas.spot(place)
            canvas.write(x, y + 1, Text(f"({LETTER[color]})", color))
        yield from canvas.lines()
        yield drawn(Flow(self._legend()))

    def _draw_links(self, canvas: _Canvas) -> None:
        travelled = set(map(frozenset, self.path))
        for city, neighbors in NEIGHBORS.items():
            for other in neighbors:
                if (
                    city < other
                    and other not in _PACIFIC.get(city, ())
                    and city not in _PACIFIC.get(other, ())
                ):
                    canvas.link(city, other, PATH if {city, other} in travelled else QUIET)

    def _draw_pacific(self, canvas: _Canvas) -> None:
        """These links run off the edges, and an empty corner says where they lead."""
        for row, (west, easts) in enumerate(_PACIFIC.items(), len(canvas.cells) - len(_PACIFIC)):
            canvas.run_off(west, 0, "←")
            for east in easts:
                canvas.run_off(east, canvas.width - 1, "→")
            ends = ", ".join(short_name(east, self.position) for east in easts)
            canvas.write(0, row, Text(f"{short_name(west, self.position)} ↔ {ends}", QUIET))

    def _label(self, city: City, across: int) -> Text:
        position, color = self.position, COLOR_OF[city]
        label = name(city, position)
        station = STATION * (city in position.stations)
        if across == _NARROWEST or cell_len(station + label) >= across:
            label = short_name(city, position, across - 3)
            label = set_cell_size(label, min(cell_len(label), across - 2)).rstrip()
        cubes = max(position.cubes.at(city).values(), default=0)
        style = f"{color} {BOLD} reverse" if cubes == MAX_CUBES else f"{color} {BOLD}" if cubes else color
        return Text.assemble((station, BOLD), (label, style))

    def _draw_pieces(self, canvas: _Canvas, city: City) -> None:
        """Cubes, and beside them or below them the pawns and the plan's stops."""
        position = self.position
        counts = position.cubes.at(city)
        own = Text(CUBE * counts.pop(COLOR_OF[city], 0), f"{BOLD} {COLOR_OF[city]}")
        cubes = Text.assemble(own, *(cubes_text(color, count) for color, count in counts.items()))
        here = "".join(
            mark for mark, p in zip(self._pawn_marks(), position.players, strict=True) if p.city is city
        )
        stops = "".join(f"{STOP}{number}" for number, (_, end) in enumerate(self.path, 1) if end is city)
        visitors = Text.assemble((here and PAWN + here, f"{BOLD} reverse"), (stops, PATH))
        together = cubes + visitors
        x, y = canvas.spot(PLACES[city])
        apart = cell_len(together.plain) >= canvas.across and y + 2 < len(canvas.cells)
        for row, text in enumerate(filter(None, (cubes, visitors) if apart else (together,)), y + 1):
            canvas.write(x, row, text)

    def _pawn_marks(self) -> list[str]:
        """The players' initials, or their seats' numbers if two share one."""
        seats = range(len(self.position.players))
        initials = [seat_name(self.position, seat)[0].upper() for seat in seats]
        return initials if len(set(initials)) == len(initials) else [str(seat + 1) for seat in seats]

    def _legend(self) -> list[Text]:
        position = self.position
        pawns = [f"{PAWN}{mark} {seat_name(position, seat)}" for seat, mark in enumerate(self._pawn_marks())]
        keys = [f"{CUBE} cube", f"{STATION} station", *[f"{STOP}1 the plan's stops"] * bool(self.path)]
        return [Text(key, QUIET) for key in (*pawns, *keys)]
