"""What the review and the record share: titled sections, and a bar chart of percentages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from pandemic_advisor.wording.styled import BOLD, QUIET, Shown

_BLOCKS, _PLAIN_BLOCKS = " ▁▂▃▄▅▆▇█", " ...::::#"
_AXIS = ("100% ", "     ", " 50% ", "     ", "  0% ")
AXIS_WIDTH = len(_AXIS[0])
_WIDEST = 3


def section(title: str, *parts: Shown) -> Iterator[Shown]:
    """Nothing, if it would be empty."""
    if parts:
        yield from ("", Text(title, BOLD), *parts)


@dataclass(frozen=True)
class Bar:
    share: float
    tick: str  # under it, where there is room
    mark: str = ""
    style: str = ""


@dataclass(frozen=True)
class BarChart:
    bars: Sequence[Bar]
    unit: str  # what the ticks count, in four letters

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = max(options.max_width - AXIS_WIDTH - 2, 1)
        width = max(1, min(room // len(self.bars), _WIDEST))
        for start in range(0, len(self.bars), room):
            bars = self.bars[start : start + room]
            for line in _columns(bars, width, _PLAIN_BLOCKS if options.ascii_only else _BLOCKS):
                line.rstrip()
                yield line
            yield Text(f"{self.unit} {_ticks(bars, width)}", QUIET)


def _columns(bars: Sequence[Bar], width: int, blocks: str) -> Iterator[Text]:
    rows, solid = len(_AXIS), max(width - 1, 1)
    for row, label in enumerate(_AXIS):
        line = Text.assemble((label, QUIET))
        for bar in bars:
            eighths = min(max(round(8 * (bar.share * rows - (rows - 1 - row))), 0), 8)
            line.append((blocks[eighths] * solid).ljust(width), bar.style)
        yield line
    if any(bar.mark for bar in bars):
        yield Text.assemble(" " * AXIS_WIDTH, *((bar.mark.ljust(width), bar.style) for bar in bars))


def _ticks(bars: Sequence[Bar], width: int) -> str:
    """The first, the last and every fifth, or all under wide bars. From the right, so the last has room."""
    ticks = ""
    for i, bar in reversed(list(enumerate(bars))):
        wanted = i in (0, len(bars) - 1) or bar.tick.endswith(("0", "5")) or width == _WIDEST
        if wanted and (not ticks or i * width + len(bar.tick) < len(ticks) - len(ticks.lstrip())):
            ticks = " " * (i * width) + bar.tick + ticks[i * width + len(bar.tick) :]
    return ticks
