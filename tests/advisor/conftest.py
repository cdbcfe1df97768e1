from pathlib import Path

import pytest

from prompting import QUICK, Prompt
from support import OPENING


@pytest.fixture
def prompt(tmp_path):
    """`prompt("chi t p", log=...)`: a prompt on a log, the usual opening by default, after these lines."""
    opened = []

    def open_prompt(*lines, log=OPENING, names=None, budget=QUICK):
        opened.append(Prompt(tmp_path / f"game-{len(opened)}.log", log, names, budget))
        if lines:
            opened[-1].enter(*lines)
        return opened[-1]

    yield open_prompt
    for each in opened:
        each.session.close()


@pytest.fixture(scope="session")
def whole_games():
    """Twenty games by a strong computer player, two or three at each of the nine tables."""
    return [path.read_text("utf-8") for path in sorted(Path(__file__).with_name("games").glob("*.log"))]
