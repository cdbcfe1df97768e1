"""Lays out the rows above the typed line: the table, the transcript and the hint."""

from dataclasses import dataclass, field
from functools import cache
from io import StringIO
from itertools import takewhile

from prompt_toolkit.formatted_text import StyleAndTextTuples
from rich.console import RenderableType
from rich.style import Style
from rich.text import Text

from pandemic_advisor.table import guide
from pandemic_advisor.table.echo import KEY, keyed
from pandemic_advisor.table.mending import unfit_count
from pandemic_advisor.table.session import Session
from pandemic_advisor.table.stage import Stage, expectation, stage_of
from pandemic_advisor.views.layout import Flow
from pandemic_advisor.views.screen import PROMPT_ROWS, Screen
from pandemic_advisor.views.words import ALARM, QUIET, counted, make_console

Rows = list[StyleAndTextTuples]

TRANSCRIPT_ROWS = 9  # kept for the echo and the plans before the table takes more
TALL_TRANSCRIPT_ROWS = 13
LEAST_TABLE_ROWS = 3
MOST_HINT_ROWS = 3
KEPT_BLOCKS = 2000


@cache
def _pen(style: Style | None) -> str:
    if style is None:
        return ""
    pens = [name for name in ("bold", "italic", "underline", "reverse") if getattr(style, name)]
    if style.color and not style.color.is_default:
        pens.append(style.color.get_truecolor().hex)
    return " ".join(pens)


def render(shown: RenderableType, width: int, height: int) -> Rows:
    """What rich would print on a terminal of this size, as prompt_toolkit draws it."""
    console = make_console(
        file=StringIO(), force_terminal=True, width=width, height=height, legacy_windows=False
    )
    lines = console.render_lines(shown, console.options.reset_height(), pad=False)
    return [[(_pen(segment.style), segment.text) for segment in line] for line in lines]


def _is_counters(row: StyleAndTextTuples) -> bool:
    """The rows above the players, which are what stays of the table beside a long answer."""
    return not "".join(fragment[1] for fragment in row).startswith((" ", ">"))


@dataclass
class _Block:
    shown: RenderableType
    size: tuple[int, int] = (0, 0)
    rows: Rows = field(default_factory=list)

    def at(self, width: int, height: int) -> Rows:
        if self.size != (width, height):
            self.size, self.rows = (width, height), render(self.shown, width, height)
        return self.rows


class Frame:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.status = ""
        self.choices: list[str] = []  # what Tab found
        self._typed = ""
        self._blocks: list[_Block] = []
        self._latest = 0  # how many blocks the latest reply has
        self._scroll: int | None = None  # rows above the end; None shows the latest reply from its top
        self._below = self._page = 0
        self._tables: dict[object, Rows] = {}

    def begin(self, typed: Text) -> None:
        del self._blocks[:-KEPT_BLOCKS]
        self._latest, self._scroll = 0, None
        self.add(typed)

    def add(self, *shown: RenderableType) -> None:
        self._blocks += map(_Block, shown)
        self._latest += len(shown)

    def typing(self, text: str) -> None:
        self._typed, self.choices = text, []

    def page(self, direction: int, *, or_close: bool = False) -> None:
        """Scroll by a page. Enter at the end of a long answer gives the rows back to the table."""
        if or_close and not self._below:
            self._latest = 0
        self._scroll = max(0, self._below - direction * max(1, self._page - 1))

    def draw(self, width: int, height: int) -> Rows:
        hint = render(self._hint(), width, height)[: min(MOST_HINT_ROWS, max(1, height // 4))]
        room = max(0, height - len(hint) - 1)
        latest = sum(
            len(block.at(width, height)) for block in self._blocks[len(self._blocks) - self._latest :]
        )
        kept = TALL_TRANSCRIPT_ROWS if height >= 30 else TRANSCRIPT_ROWS
        # The typed line at the top of a reply may scroll away; the reply itself may not.
        table = self._table(width, room - 1 - max(kept, latest - 1))
        if len(table) > (most := max(0, room - max(latest, 4))):
            table = list(takewhile(_is_counters, table))[:most]
        table = [*table, [(_pen(Style.parse(QUIET)), "─" * width)]] if len(table) >= LEAST_TABLE_ROWS else []
        self._page = room - len(table)
        scroll = max(0, latest - 1 - self._page) if self._scroll is None else self._scroll
        rows: Rows = []
        for block in reversed(self._blocks):
            if len(rows) >= self._page + scroll:
                break
            rows[:0] = block.at(width, height)
        self._below = min(scroll, max(0, len(rows) - self._page))
        rows = rows[: len(rows) - self._below][-self._page :] if self._page else []
        blank: Rows = [[]] * (self._page - len(rows))
        return [*table, *rows, *blank, *render(self._rule(width), width, height), *hint]

    def _table(self, width: int, rows: int) -> Rows:
        session = self.session
        if stage_of(session.game) is Stage.NEW:
            return []
        screen = Screen(
            session.game.position, path=session.adviser.path(session.game.decision), map=session.show_map
        )
        key = (screen, width, rows)
        if key not in self._tables:
            self._tables = {key: render(screen, width, max(rows, 1) + PROMPT_ROWS)}
        return self._tables[key]

    def _rule(self, width: int) -> Text:
        """The line above the hint, which carries what must stay in view."""
        session = self.session
        unfit = unfit_count(session.game)
        notes = [
            Text("NOT SAVED", ALARM) if session.unsaved else None,
            Text(f"{counted(unfit, 'line')} unfit", ALARM) if unfit else None,
            keyed(f"{self._below} more: `Enter`") if self._below else None,
            Text(self.status, QUIET) if self.status else None,
        ]
        text = Text.assemble(*(part for note in notes if note for part in (("─ ", QUIET), note, " ")))
        text.append("─" * (width - text.cell_len), QUIET)
        text.truncate(width)
        return text

    def _hint(self) -> RenderableType:
        session = self.session
        if self.choices:
            return Flow([Text(choice, KEY) for choice in self.choices])
        if reading := guide.preview(session, self._typed):
            return reading
        if len(session.offers) > 1:
            return keyed(f"Choose with `1` to `{len(session.offers)}`, or type something else", QUIET)
        return keyed(expectation(session.game), QUIET)
