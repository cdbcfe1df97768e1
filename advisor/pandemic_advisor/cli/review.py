"""The `review` command."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from pandemic_advisor.cli.options import Depth, Json, NamesFile, Nodes, Seconds, Seed, Threads
from pandemic_advisor.json_output.review import review_json
from pandemic_advisor.session import run_review
from pandemic_advisor.session.background_search import COMPILING, is_compiled
from pandemic_advisor.terminal.views.review import ReviewView
from pandemic_advisor.wording.text import make_console, use_names
from pandemic_advisor.writing import check_page
from pandemic_data.formats import files
from pandemic_data.formats.names import STANDARD
from pandemic_search.advice import Budget


def review(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="The log of a game, finished or not.")],
    as_json: Json = False,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="OUT", help="Also write a page with a map of each turn.")
    ] = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    depth: Depth = None,
    threads: Threads = None,
    seed: Seed = 0,
    names: NamesFile = None,
) -> None:
    """Judge a game's decisions, and tell them apart from its luck.

    --seconds and --nodes are for the first look at each turn. A decision that looks costly gets more.
    """
    known = files.load_names(names) if names else STANDARD
    use_names(known.local)
    game = run_review.reviewable(files.load(log, known))
    if html:
        check_page(html)
    if not is_compiled():
        print(COMPILING, file=sys.stderr)

    errors = make_console(stderr=True)
    columns = (TextColumn("Reviewing"), BarColumn(), TaskProgressColumn())
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=1)
        budget = Budget(seconds, nodes, depth, threads, seed)
        found = run_review.run(game, budget, lambda share: bar.update(task, completed=share))

    if as_json:
        print(json.dumps(review_json(found)))
    else:
        make_console().print(ReviewView(found))
    if html:
        run_review.write_page(found, html)
        print(f"The page is in {html}", file=sys.stderr)
