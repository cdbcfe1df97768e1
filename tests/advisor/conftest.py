import io
from pathlib import Path

import pytest

from pandemic_advisor.bench.keystrokes import VOCABULARY
from pandemic_advisor.grammar.cursor import Vocabulary
from pandemic_advisor.session.adviser import Adviser
from pandemic_advisor.session.saving import GameFile
from pandemic_advisor.session.session import Session, answer
from pandemic_advisor.wording.text import make_console, use_names
from pandemic_data.formats.log import replay
from pandemic_search.advice import Budget
from support import OPENING


class Prompt:
    """A session, with what it shows turned into plain text."""

    def __init__(self, path, log, names):
        budget = Budget(nodes=2000, depth=0, threads=1)
        adviser = Adviser(budget, background=False)
        self.path = path
        self.session = Session(
            replay(log).stamped(), GameFile(path), Vocabulary(names) if names else VOCABULARY, adviser, budget
        )

    @property
    def game(self):
        return self.session.game

    @property
    def position(self):
        return self.game.position

    def send(self, line):
        reply = self.session.submit(line)
        console = make_console(file=io.StringIO(), width=300)
        for shown in [*reply.shown, *([answer(reply.question)] if reply.question else [])]:
            console.print(shown)
        return console.file.getvalue()

    def enter(self, *lines):
        """Lines that must be accepted. Gives what the last one showed."""
        for line in lines:
            shown = self.send(line)
            assert not self.session.reply.refused, f"{line}: {shown}"
        return shown

    def refuse(self, line):
        before = self.game
        shown = self.send(line)
        assert self.session.reply.refused, shown
        assert self.game is before
        return shown

    def added(self, line):
        """The long forms that a line adds to the log."""
        known = len(self.game.lines)
        self.enter(line)
        return list(self.game.lines[known:])


@pytest.fixture
def prompt(tmp_path):
    """`prompt("chi t p", log=...)`: a prompt on a log, the usual opening by default, after these lines."""
    opened = []

    def open_prompt(*lines, log=OPENING, names=None):
        use_names(names.local if names else {})
        opened.append(Prompt(tmp_path / f"game-{len(opened)}.log", log, names))
        if lines:
            opened[-1].enter(*lines)
        return opened[-1]

    yield open_prompt
    use_names({})
    for each in opened:
        each.session.file.close()


@pytest.fixture(scope="session")
def whole_games():
    """Twenty games by a strong computer player, two or three at each of the nine tables."""
    return [path.read_text() for path in sorted(Path(__file__).with_name("games").glob("*.log"))]
