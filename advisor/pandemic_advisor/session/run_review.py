"""What the command, the prompt and the library do alike: check the input, run the review, write the page."""

import threading
from collections.abc import Callable
from pathlib import Path

from pandemic_advisor import writing
from pandemic_advisor.session.background_search import Job
from pandemic_data.errors import NoAnswerError, UnreadableError
from pandemic_data.formats.log import Game
from pandemic_data.model.position import Position
from pandemic_data.rules import awaited
from pandemic_search.advice import Budget
from pandemic_search.review.findings import Review
from pandemic_search.review.stretches import played_steps


def reviewable(game: Game | Position) -> Game:
    """Refuses at once what would otherwise be refused only after the search had loaded."""
    if not isinstance(game, Game):
        raise UnreadableError("A JSON position has no decisions in it. A review needs the game's log.")
    if not played_steps(game):
        raise NoAnswerError(f"Nothing has been played yet. {awaited(game.position)}")
    return game


def run(
    game: Game,
    budget: Budget,
    progress: Callable[[float], None] = lambda share: None,
    stop: threading.Event | None = None,
) -> Review:
    # On a thread, since the first launch compiles for longer than Ctrl-C should wait.
    Job(_load).wait(stop or threading.Event())
    from pandemic_search.review.analysis import review

    return review(game, budget, progress=progress, stop=stop)


def _load() -> None:
    from pandemic_search import engine

    engine.warm_up()


def write_page(review: Review, path: Path) -> None:
    from pandemic_advisor.web.review_page import render

    writing.write_page(path, render(review))
