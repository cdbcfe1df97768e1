"""The state of the table on one screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderResult
from rich.rule import Rule
from rich.segment import Segment, SegmentLines

from pandemic_advisor.terminal.console import drawn
from pandemic_advisor.terminal.views import map as board_map
from pandemic_advisor.terminal.views.deck import next_epidemic, top_of_deck
from pandemic_advisor.terminal.views.layout import NARROW
from pandemic_advisor.wording.deck import estimate_mark
from pandemic_advisor.wording.how_to_play import in_force
from pandemic_advisor.wording.names import name, seat_and_role, seat_name, short_name
from pandemic_advisor.wording.styled import (
    ALARM,
    BOLD,
    GOOD,
    QUIET,
    Flow,
    Group,
    Shown,
    Text,
    card_text,
    cubes_text,
)
from pandemic_advisor.wording.text import LETTER, counted, percent
from pandemic_data.model.board import COLOR_INDEX, COLORS, MAX_OUTBREAKS, Event, HandCard, Unknown, color_of
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search.coaching.explain import Leg, risk_of

HIGH_RISK = 0.25
FEW_CARDS = 6  # three more draws
SHORT_SEAT_NAME = 8  # columns

_STEPS = {
    Phase.EPIDEMIC_CARD: "epidemic",
    Phase.EPIDEMIC: "before Intensify",
    Phase.STRAIN: "name the strain",
    Phase.ARRANGE: "order the cards",
}
_ENDINGS = {
    Result.WON: "Won: all four cures",
    Result.OUTBREAKS: "Lost to outbreaks",
    Result.CUBES: "Lost: a supply of cubes ran out",
    Result.CARDS: "Lost: the player deck ran out",
}


class _Part(Enum):
    """In the order in which they are drawn."""

    TURN = auto()
    SUPPLY = auto()
    RISK = auto()
    HANDS = auto()
    SHORT_HANDS = auto()
    DECK = auto()
    SHORT_DECK = auto()
    EPIDEMIC = auto()
    PIECES = auto()


_ALWAYS = frozenset({_Part.TURN, _Part.RISK})
# What else is shown, from the fullest screen to the barest. The pieces go first: the real board has them.
_LAYOUTS = (
    {_Part.SUPPLY, _Part.HANDS, _Part.DECK, _Part.EPIDEMIC, _Part.PIECES},
    {_Part.SUPPLY, _Part.HANDS, _Part.DECK, _Part.EPIDEMIC},
    {_Part.SUPPLY, _Part.HANDS, _Part.DECK},
    {_Part.SUPPLY, _Part.HANDS, _Part.SHORT_DECK},
    {_Part.SUPPLY, _Part.SHORT_HANDS, _Part.SHORT_DECK},
    {_Part.SUPPLY, _Part.HANDS},
    {_Part.HANDS},
    {_Part.SHORT_HANDS},
)


@dataclass(frozen=True)
class Screen:
    """Gives up detail until it fits, but never the turn, the risk and the hands.

    `map=None`: a map if there is room. `rows=None`: there is no limit, unless a terminal's height is one.
    """

    position: Position
    plans: Shown | None = None
    path: Sequence[Leg] = ()
    map: bool | None = None
    rows: int | None = None
    odds: bool = True  # false while the position is only partly entered
    advised: bool = False  # plans are in view elsewhere, each with its own chance of losing

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        def lines(shown: Shown) -> list[list[Segment]]:
            return console.render_lines(drawn(shown), options.reset_height(), pad=False)

        @cache
        def part(which: _Part) -> list[list[Segment]]:
            return lines(Group(*self._part(which, options.max_width)))

        def fitted(rows: float, layouts: Sequence[set[_Part]]) -> list[list[Segment]]:
            for layout in layouts:
                table = [line for which in _Part if which in layout | _ALWAYS for line in part(which)]
                if len(table) <= rows:
                    break
            return table

        plans = lines(Group(Rule(style=QUIET), self.plans)) if self.plans else []
        limit = self.rows
        if limit is None and options.is_terminal and self.plans:
            limit = options.size.height - 1  # the shell's prompt follows
        rows = float("inf") if limit is None else limit - len(plans)
        board: list[list[Segment]] = []
        if self.map or (self.map is None and _draws_maps(options)):
            table = fitted(float("inf"), _LAYOUTS[1:])
            spare = (options.size.height - 1 if limit is None else limit) - len(plans) - len(table)
            if self.map or spare >= board_map.MIN_HEIGHT:
                board = lines(board_map.Map(self.position, self.path, spare))
        yield SegmentLines([*board, *fitted(rows - len(board), _LAYOUTS), *plans], new_lines=True)

    def _part(self, which: _Part, width: int) -> Iterator[Shown]:
        position, narrow = self.position, width < NARROW
        odds = self.odds and position.phase not in (Phase.SETUP, Phase.OVER)
        match which:
            case _Part.TURN:
                yield _turn(position)
            case _Part.SUPPLY:
                yield _supply(position, odds)
            case _Part.RISK if odds:
                yield _risk(position, width, loss=not (self.plans or self.advised))
            case _Part.HANDS | _Part.SHORT_HANDS:
                yield from _players(position, narrow or which is _Part.SHORT_HANDS)
            case _Part.DECK | _Part.SHORT_DECK if odds:
                yield from top_of_deck(position, short=narrow or which is _Part.SHORT_DECK)
            case _Part.EPIDEMIC if odds:
                yield next_epidemic(position)
            case _Part.PIECES:
                yield from _pieces(position, narrow)


def _draws_maps(options: ConsoleOptions) -> bool:
    return options.is_terminal and not options.ascii_only and options.max_width >= board_map.MIN_WIDTH


def _turn(position: Position) -> Flow:
    near_the_end = position.outbreaks >= MAX_OUTBREAKS - 2
    items = [
        Text(_heading(position), BOLD),
        Text(f"Outbreaks {position.outbreaks}/{MAX_OUTBREAKS}", ALARM if near_the_end else ""),
        Text(f"Rate {position.infection_rate}"),
    ]
    if position.phase is not Phase.SETUP:
        items.append(Text(f"Cards {position.cards_left}", ALARM if position.cards_left < FEW_CARDS else ""))
    return Flow(items)


def _heading(position: Position) -> str:
    if position.phase is Phase.SETUP:
        return "Set-up"
    if position.result:
        return f"Turn {position.turn_number}  {_ENDINGS[position.result]}"
    if position.phase is Phase.ACTIONS:
        step = counted(position.actions_left, "action") if position.actions_left else "draw"
    elif position.phase is Phase.INFECT:
        step = "hand limit" if position.over_limit else f"{position.infections_left} to infect"
    else:
        step = _STEPS[position.phase]
    return f"Turn {position.turn_number}: {seat_name(position, position.turn)}, {step}"


def _supply(position: Position, odds: bool) -> Flow:
    supplies = [Text(f"{position.supply(color)}{LETTER[color]}", color) for color in COLORS]
    cures = [
        Text(LETTER[color] + " (eradicated)" * position.eradicated(color), f"{BOLD} {color}")
        for color in COLORS
        if color in position.cured
    ]
    epidemics = f"Epidemics {position.epidemics_drawn}/{position.epidemics}"
    if odds and position.phase is Phase.ACTIONS:
        risk = risk_of(position)
        epidemics += f", {'' if risk.exact else '~'}{percent(risk.epidemic)} this draw"
    return Flow(
        [
            Text(" ").join(["Supply", *supplies]),
            Text(" ").join(["Cured", *(cures or [Text("none")])]),
            epidemics,
            *(Text(note, BOLD) for note in in_force(position)),
        ]
    )


def _risk(position: Position, width: int, *, loss: bool) -> Flow:
    """With as many of the likeliest cities as fit on the line."""
    risk = risk_of(position)
    outbreak = Text(f"Outbreak risk {percent(risk.outbreak)}", ALARM if risk.outbreak >= HIGH_RISK else BOLD)
    acting = position.phase is Phase.ACTIONS and position.actions_left and risk.outbreak
    items = [
        outbreak + (" if you pass" if acting else ""),
        Text(estimate_mark(risk.doubts).strip()),
        Text(f"Loss {percent(risk.loss)}" if loss and risk.loss else "", ALARM),
    ]
    for city, chance in risk.cities.items():
        item = Text.assemble(card_text(city, position, short=width < NARROW), f" {percent(chance)}")
        if cell_len(Text("  ").join(filter(None, [*items, item])).plain) > width or chance < 0.01:
            break
        items.append(item)
    return Flow(items)


def _players(position: Position, short: bool) -> Iterator[Flow]:
    naming, seats = short_name if short else name, range(len(position.players))
    names = [_short_seat(position, seat) if short else seat_and_role(position, seat) for seat in seats]
    cities = [naming(player.city, position) for player in position.players]
    for seat, player in enumerate(position.players):
        playing = seat == position.turn and position.phase not in (Phase.SETUP, Phase.OVER)
        label = Text.assemble(
            (("> " if playing else "  ") + _padded(names, seat) + " ", BOLD if playing else ""),
            (_padded(cities, seat) + " ", QUIET),
        )
        cards = list(_hand(player.hand, position, short))
        if player.stored:
            cards.append(Text(f"[{(short_name if short else name)(player.stored, position)}]", GOOD))
        if player.samples:
            samples = (cubes_text(color, count) for color, count in Counter(player.samples).items())
            cards.append(Text(" ").join([Text("samples", QUIET), *samples]))
        yield Flow([label, *cards], gap=" ", indent=cell_len(label.plain) + 1)


def _short_seat(position: Position, seat: int) -> str:
    role = short_name(position.players[seat].role, position)
    if own := position.seat_names.get(seat):
        return f"{set_cell_size(own, SHORT_SEAT_NAME).rstrip()} ({role})"
    return role


def _padded(names: Sequence[str], index: int) -> str:
    return set_cell_size(names[index], max(map(cell_len, names)))


def _hand(hand: Sequence[HandCard], position: Position, short: bool) -> Iterator[Text]:
    """The cards by colour, each colour led by its count and letter: "2K Cairo, Delhi"."""
    for color in (*COLORS, None):
        cards = [card for card in hand if color_of(card) is color]
        for i, card in enumerate(cards):
            label = "?" if isinstance(card, Unknown) else (short_name if short else name)(card, position)
            comma = "" if short else "," if i + 1 < len(cards) else " "
            text = Text(label + comma, color or (GOOD if isinstance(card, Event) else ""))
            yield Text.assemble(cubes_text(color, len(cards)), " ", text) if color and not i else text


def _pieces(position: Position, short: bool) -> Iterator[Flow]:
    naming = short_name if short else name
    cubes = sorted(position.cubes.items(), key=lambda item: (-item[2], COLOR_INDEX[item[1]]))
    items = [Text.assemble(f"{naming(city, position)} ", cubes_text(color, n)) for city, color, n in cubes]
    if items:
        yield Flow([Text("Cubes", QUIET), *items], indent=0 if short else 7)
    stations = [naming(city, position) for city in sorted(position.stations)]
    yield Flow([Text("Stations", QUIET), *(stations or ["none"])], indent=10)
