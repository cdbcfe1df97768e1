"""The state of the table on one screen, and the risk in full."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.rule import Rule
from rich.segment import SegmentLines
from rich.text import Text

from pandemic_advisor.terminal.views import map as board_map
from pandemic_advisor.terminal.views.layout import NARROW, Flow
from pandemic_advisor.terminal.views.plans import PlansView
from pandemic_advisor.wording.text import (
    ALARM,
    GOOD,
    LETTER,
    QUIET,
    card_text,
    counted,
    cubes_text,
    name,
    percent,
    role_name,
    short_name,
    style,
)
from pandemic_data.model.board import COLOR_INDEX, COLORS, MAX_OUTBREAKS, Event, HandCard, Unknown, color_of
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search.explain import risk_of

PROMPT_ROWS = 2  # the prompt and the line under it
HIGH_RISK = 0.25

_STEPS = {
    Phase.EPIDEMIC_CARD: "epidemic",
    Phase.EPIDEMIC: "before Intensify",
    Phase.FORECAST: "Forecast",
}
_ENDINGS = {
    Result.WON: "Won: all four cures",
    Result.OUTBREAKS: "Lost to outbreaks",
    Result.CUBES: "Lost: a supply of cubes ran out",
    Result.CARDS: "Lost: the player deck ran out",
}


@dataclass(frozen=True)
class Screen:
    """Gives up detail, least useful first, until it fits the terminal. `map=None`: a map if there is room."""

    position: Position
    plans: RenderableType | None = None
    path: Sequence[board_map.Leg] = ()
    map: bool | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows = options.size.height - PROMPT_ROWS
        for screen in self._layouts(options.max_width):
            lines = console.render_lines(screen, options.reset_height(), pad=False)
            spare = rows - len(lines)
            if spare >= 0 or not options.is_terminal:
                break
        room = spare >= board_map.MIN_HEIGHT and options.max_width >= board_map.MIN_WIDTH
        if self.map or (self.map is None and room and options.is_terminal and not options.ascii_only):
            yield board_map.Map(self.position, self.path, spare)
        yield SegmentLines(lines, new_lines=True)

    def _layouts(self, width: int) -> Iterator[RenderableType]:
        position, plans, narrow = self.position, self.plans, width < NARROW
        top = [*_counters(position), *_risk_line(position, width)]

        def layout(plans: RenderableType | None, *, short: bool, board: bool) -> RenderableType:
            parts = [*top, *_players(position, short), *(_board(position, short) if board else ())]
            return Group(*parts, *([Rule(style=QUIET), plans] if plans else []))

        yield layout(plans, short=narrow, board=True)
        yield layout(plans, short=narrow, board=False)
        yield layout(plans, short=True, board=False)
        if isinstance(plans, PlansView):
            yield layout(replace(plans, route=False), short=True, board=False)
            yield layout(replace(plans, route=False, brief=True), short=True, board=False)


def _counters(position: Position) -> Iterator[RenderableType]:
    near_the_end = position.outbreaks >= MAX_OUTBREAKS - 2
    first = [
        Text(_heading(position), "bold"),
        Text(f"Outbreaks {position.outbreaks}/{MAX_OUTBREAKS}", ALARM if near_the_end else ""),
        Text(f"Rate {position.infection_rate}"),
    ]
    if position.phase is not Phase.SETUP:
        first.append(Text(f"Cards {position.cards_left}", ALARM if position.cards_left < 6 else ""))
    yield Flow(first)
    supplies = [Text(f"{position.supply(color)}{LETTER[color]}", style(color)) for color in COLORS]
    cures = [
        Text(LETTER[color] + " (eradicated)" * position.eradicated(color), f"bold {style(color)}")
        for color in COLORS
        if color in position.cured
    ]
    epidemics = f"Epidemics {position.epidemics_drawn}/{position.epidemics}"
    if position.phase is Phase.ACTIONS:
        epidemics += f", {percent(risk_of(position).epidemic)} this draw"
    yield Flow(
        [
            Text(" ").join([Text("Supply"), *supplies]),
            Text(" ").join([Text("Cured"), *(cures or [Text("none")])]),
            epidemics,
            Text(f"{name(Event.ONE_QUIET_NIGHT)} is due", GOOD) if position.quiet_night else "",
        ]
    )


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
    return f"Turn {position.turn_number}: {role_name(position, position.turn)}, {step}"


def _risk_line(position: Position, width: int) -> Iterator[RenderableType]:
    if position.phase in (Phase.SETUP, Phase.OVER):
        return
    risk = risk_of(position)
    label = f"Outbreak risk {percent(risk.outbreak)}" + ("" if risk.exact else " (estimate)")
    items = [Text(label, ALARM if risk.outbreak >= HIGH_RISK else "bold")]
    if risk.loss:
        items.append(Text(f"Loss {percent(risk.loss)}", ALARM))
    for city, chance in risk.cities.items():
        item = Text.assemble(card_text(city, position, short=width < NARROW), f" {percent(chance)}")
        fits = sum(text.cell_len + 2 for text in items) + item.cell_len <= width
        if city is next(iter(risk.cities)) or (fits and chance >= 0.01):
            items.append(item)
        else:
            break
    yield Flow(items)


def _players(position: Position, short: bool) -> Iterator[RenderableType]:
    naming = short_name if short else name
    roles = [naming(player.role, position) for player in position.players]
    cities = [naming(player.city, position) for player in position.players]
    for seat, player in enumerate(position.players):
        playing = seat == position.turn and position.phase not in (Phase.SETUP, Phase.OVER)
        label = Text.assemble(
            ("> " if playing else "  ") + _padded(roles, seat) + " ", style="bold" if playing else ""
        ) + Text(_padded(cities, seat) + " ", QUIET)
        cards = list(_hand(player.hand, position, short))
        if player.stored:
            cards.append(Text(f"[{naming(player.stored, position)}]", GOOD))
        yield Flow([label, *cards], gap=" ", indent=label.cell_len + 1)


def _padded(names: Sequence[str], index: int) -> str:
    return names[index] + " " * (max(map(cell_len, names)) - cell_len(names[index]))


def _hand(hand: Sequence[HandCard], position: Position, short: bool) -> Iterator[Text]:
    """The cards by colour, each colour led by its count and letter: "2K Cairo, Delhi"."""
    for color in (*COLORS, None):
        cards = [card for card in hand if color_of(card) is color]
        for i, card in enumerate(cards):
            label = "?" if isinstance(card, Unknown) else (short_name if short else name)(card, position)
            comma = "" if short else "," if i + 1 < len(cards) else " "
            text = Text(label + comma, style(color) if color else GOOD if isinstance(card, Event) else "")
            yield Text.assemble(cubes_text(color, len(cards)), " ", text) if color and not i else text


def _board(position: Position, short: bool) -> Iterator[RenderableType]:
    naming = short_name if short else name
    cubes = sorted(position.cubes.items(), key=lambda item: (-item[2], COLOR_INDEX[item[1]]))
    items = [Text.assemble(f"{naming(city, position)} ", cubes_text(color, n)) for city, color, n in cubes]
    if items:
        yield Flow([Text("Cubes", QUIET), *items], indent=0 if short else 7)
    stations = [naming(city, position) for city in sorted(position.stations)]
    yield Flow([Text("Stations", QUIET), *(stations or ["none"])], indent=10)


def risk_view(position: Position) -> RenderableType:
    """Raises NoAnswerError in set-up and once the game is over."""
    risk = risk_of(position)
    quality = "exact" if risk.exact else "an estimate: the order of the infection deck is not known"
    figures = {
        "Outbreak": _fine_percent(risk.outbreak),
        "Expected outbreaks": f"{risk.expected_outbreaks:.2f} ",
        "Epidemic": _fine_percent(risk.epidemic),
        "Losing the game": _fine_percent(risk.loss),
    }
    lines: list[RenderableType] = [
        Text(f"Until the next player acts, if nothing more is played ({quality}):")
    ]
    lines += [Text.assemble(f"  {label:<19}", (f"{figure:>7}", "bold")) for label, figure in figures.items()]
    likely = {city: chance for city, chance in risk.cities.items() if chance >= 0.005}
    for city, chance in likely.items():
        label = card_text(city, position)
        label.align("left", max(19, label.cell_len))
        lines.append(
            Text.assemble("  ", label, f"{_fine_percent(chance):>7} ", ("█" * round(10 * chance), ALARM))
        )
    if rest := len(risk.cities) - len(likely):
        lines.append(Text(f"  {rest} {'more ' * bool(likely)}under 0.5%", QUIET))
    return Group(*lines)


def _fine_percent(chance: float) -> str:
    return "<0.1%" if 1e-12 < chance < 0.001 else ">99.9%" if 0.999 < chance < 1 - 1e-12 else f"{chance:.1%}"
