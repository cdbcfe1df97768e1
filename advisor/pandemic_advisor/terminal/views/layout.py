"""Two ways to fit words to a terminal of any width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

NARROW = 60  # below this many columns, names are cut short and columns are stacked


@dataclass(frozen=True)
class Flow:
    """Items side by side, broken between items and never inside one. Later lines are indented."""

    items: Sequence[Text | str]
    gap: str = "  "
    indent: int = 0

    def lines(self, width: int) -> Iterator[Text]:
        line, empty = Text(), True
        for item in (Text(item) if isinstance(item, str) else item for item in self.items if item):
            if not empty and line.cell_len + len(self.gap) + item.cell_len > width:
                yield line
                line, empty = Text(" " * self.indent), True
            line.append("" if empty else self.gap).append_text(item)
            empty = False
        yield line

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.lines(options.max_width):
            line.rstrip()
            yield line


@dataclass(frozen=True)
class Hanging:
    """A paragraph wrapped to the right of its label."""

    label: Text | str
    body: Text | str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        label, body = Text.assemble(self.label), Text.assemble(self.body)
        for i, line in enumerate(body.wrap(console, max(options.max_width - label.cell_len, 1))):
            line.rstrip()
            yield Text.assemble(" " * label.cell_len if i else label, line)
