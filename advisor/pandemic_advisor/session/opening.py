"""Makes a session that knows every command. A module adds its commands by being imported here."""

from pandemic_advisor.session import (  # noqa: F401
    advising,
    catching_up,
    editing,
    help,
    library,
    practice,
    preferences,
    puzzles,
    questions,
    reviewing,
    sharing,
)
from pandemic_advisor.session.saving import GameFile
from pandemic_advisor.session.session import Session
from pandemic_advisor.session.settings import load_settings
from pandemic_data.formats.log import Game
from pandemic_data.formats.names import STANDARD, Names
from pandemic_search.advice import Budget


def open_session(
    game: Game,
    file: GameFile,
    names: Names = STANDARD,
    budget: Budget | None = None,
    *,
    background: bool = False,
) -> Session:
    """With `background`, the search thinks between lines once the session is started."""
    session = Session(game, file, names, budget, load_settings(), background=background)
    session.answering = catching_up.answer
    session.mode = practice.DealingMode()
    return session
