"""The commands that open the prompt."""

from pathlib import Path
from typing import Annotated

import typer

from pandemic_advisor.cli.options import NamesFile, Nodes, Seconds, Seed, Threads
from pandemic_data.formats import files
from pandemic_search.advice import Budget

DEMO = Path(__file__).parents[1] / "demo.log"


def play(
    log: Annotated[
        Path | None, typer.Argument(metavar="[LOG]", help="The log to continue or to start.")
    ] = None,
    names: NamesFile = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = None,
    seed: Seed = 0,
) -> None:
    """Mirror your table at the prompt, and ask for advice."""
    from pandemic_advisor.terminal import app as table

    table.play(log, names=names, budget=Budget(seconds, nodes, threads=threads, seed=seed))


def demo(
    names: NamesFile = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    threads: Threads = None,
    seed: Seed = 0,
) -> None:
    """Try the prompt on a copy of a game in progress."""
    from pandemic_advisor.terminal import app as table

    table.demo(files.read_text(DEMO), names=names, budget=Budget(seconds, nodes, threads=threads, seed=seed))


def games() -> None:
    """List the saved games."""
    from pandemic_advisor.terminal import app as table

    table.games()
