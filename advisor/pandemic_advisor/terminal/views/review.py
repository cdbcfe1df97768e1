"""The review in a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from pandemic_advisor.terminal.views.layout import NARROW, Flow, Hanging
from pandemic_advisor.wording import story
from pandemic_advisor.wording.text import ALARM, GOOD, QUIET, sentence
from pandemic_search.review.findings import FAULTS, Label, Review, Verdict

_ROWS = 5
_BLOCKS, _PLAIN_BLOCKS = " ▁▂▃▄▅▆▇█", " ...::::#"
_AXIS = ("100% ", "     ", " 50% ", "     ", "  0% ")
_MOST_NOTES = 8


def _style(label: Label | None) -> str:
    return ALARM if label in FAULTS else GOOD if label else ""


@dataclass(frozen=True)
class Chart:
    """A bar for the win chance as each turn began, and one for where the game ended."""

    review: Review

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        turns = self.review.turns
        bars = [(turn.win, turn.number, story.mark_of(turn)) for turn in turns]
        bars.append((self.review.closing, 0, None))
        room = max(options.max_width - len(_AXIS[0]) - 2, 1)
        width = max(1, min(room // len(bars), 3))
        for start in range(0, len(bars), room):
            yield from self._panel(bars[start : start + room], width, options.ascii_only)
        marked = {mark for _, _, mark in bars}
        if keys := [f"{mark} {label}" for label, mark in story.MARKS.items() if label in marked]:
            yield Flow([Text(key, QUIET) for key in (" " * 3, *keys)], indent=len(_AXIS[0]))

    @staticmethod
    def _panel(bars: Sequence[tuple[float, int, Label | None]], width: int, plain: bool) -> Iterator[Text]:
        blocks = _PLAIN_BLOCKS if plain else _BLOCKS
        solid = max(width - 1, 1)
        for row, label in enumerate(_AXIS):
            line = Text.assemble((label, QUIET))
            for win, _, mark in bars:
                eighths = min(max(round(8 * (win * _ROWS - (_ROWS - 1 - row))), 0), 8)
                line.append((blocks[eighths] * solid).ljust(width), _style(mark))
            line.rstrip()
            yield line
        if any(mark for _, _, mark in bars):
            marks = (((story.MARKS[mark] if mark else "").ljust(width), _style(mark)) for _, _, mark in bars)
            line = Text.assemble(" " * len(_AXIS[0]), *marks)
            line.rstrip()
            yield line
        ticks = ""
        for i, (_, number, _) in reversed(list(enumerate(bars))):
            words = str(number) if number else "end"
            wanted = not number or not i or number % 5 == 0 or width > 2
            if wanted and (not ticks or i * width + len(words) < len(ticks) - len(ticks.lstrip())):
                ticks = " " * (i * width) + words + ticks[i * width + len(words) :]
        yield Text(f"turn {ticks}", QUIET)


@dataclass(frozen=True)
class ReviewView:
    review: Review
    footer: RenderableType | None = None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        review = self.review
        yield Text(story.headline(review), "bold")
        yield Flow(story.ledger(review), gap=" ")
        yield from _heading("Win chance as each turn began")
        yield Chart(review)

        yield from _heading("Costliest decisions, in points of win chance")
        for verdict in review.costliest():
            yield from _decision(verdict)
        if not review.costliest():
            yield Text(story.NO_FAULTS)
        if finds := review.good_finds(2):
            yield from _heading("Good finds")
            for verdict in finds:
                yield from _decision(verdict)

        for title, cards in story.extremes(review):
            yield from _heading(title)
            for luck in cards:
                change = Text(f"{story.signed(luck.change):>6} ", GOOD if luck.change > 0 else ALARM)
                yield Hanging(change, f"Turn {luck.position.turn_number}: {story.luck_words(luck)}")

        yield from _heading("Players")
        records = list(story.records(review))
        longest = max(Text(record.role).cell_len for record in records)
        for record in records:
            if options.max_width < NARROW:
                yield Text(record.role)
                yield Hanging("  ", record.words)
            else:
                role = Text(record.role)
                role.align("left", longest + 2)
                yield Hanging(role, record.words)

        if notes := story.caveats(review):
            yield from _heading("Skipped or guessed")
            yield from (Hanging("- ", note) for note in notes[:_MOST_NOTES])
            if len(notes) > _MOST_NOTES:
                yield Text(f"And {len(notes) - _MOST_NOTES} more, which the HTML page lists.")
        if self.footer:
            yield Text()
            yield self.footer


def _heading(title: str) -> Iterator[Text]:
    yield Text()
    yield Text(title, "bold")


def _decision(verdict: Verdict) -> Iterator[RenderableType]:
    where = f"Turn {verdict.turn_number}, {story.moment(verdict)}:"
    judgement = Text(story.judgement(verdict), _style(verdict.label))
    yield Flow([*where.split(), *judgement.split(" ")], gap=" ", indent=2)
    for label, words in story.details(verdict):
        yield Hanging(Text(f"  {label:<7}", QUIET), sentence(words))
