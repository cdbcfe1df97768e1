"""The review as the prompt asks for it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from pandemic_advisor.session import run_review
from pandemic_advisor.terminal.views.review import ReviewView
from pandemic_advisor.wording.text import QUIET
from pandemic_advisor.writing import check_page
from pandemic_data.errors import PandemicError
from pandemic_data.formats.log import Game
from pandemic_search.advice import Budget

_BAR = 16


def review_game(
    game: Game,
    budget: Budget | None,
    *,
    html: Path | None = None,
    progress: Callable[[str], None],
    stop: threading.Event,
) -> RenderableType:
    """Blocks for some seconds. `budget` is the adviser's, whose time for an answer does not apply here."""

    def show(share: float) -> None:
        progress(f"reviewing [{'#' * round(_BAR * share):.<{_BAR}}] {share:.0%}")

    run_review.reviewable(game)
    if html:
        # No saved game has such a name, so none can be overwritten.
        if html.suffix.lower() not in (".html", ".htm"):
            raise PandemicError("The page's name must end in .html, as in `review game.html`.")
        check_page(html)
    try:
        show(0)
        review = run_review.run(game, replace(budget or Budget(), seconds=None), show, stop)
    finally:
        progress("")
    turn = next((verdict.turn_number for verdict in review.costliest()), review.turns[0].number)
    footer = f"`retry {turn}` reopens that turn in a copy."
    if html:
        run_review.write_page(review, html)
        footer += f" The page is in {html.absolute()}"
    else:
        footer += " `review game.html` writes a page to share."
    return ReviewView(review, Text(footer, QUIET))
