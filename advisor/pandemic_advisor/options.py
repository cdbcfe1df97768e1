"""Command-line options that several commands share, each refusing values that make no sense."""

from typing import Annotated

import typer

MOST_SECONDS = 3600


def _checked_seconds(seconds: float | None) -> float | None:
    # Written so that "nan", which passes a plain range check, fails it.
    if seconds is not None and not 0 < seconds <= MOST_SECONDS:
        raise typer.BadParameter(f"give more than 0 and at most {MOST_SECONDS}.")
    return seconds


Seconds = Annotated[
    float | None, typer.Option("--seconds", callback=_checked_seconds, help="Time to think for each answer.")
]
Nodes = Annotated[
    int | None,
    typer.Option("--nodes", min=1, max=10**10, help="Positions to score. Repeatable without --seconds."),
]
Depth = Annotated[
    int | None, typer.Option("--depth", min=0, max=8, help="Chance steps to search past this turn.")
]
Threads = Annotated[
    int | None, typer.Option("--threads", min=1, max=256, help="Threads to use. All cores by default.")
]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**32 - 1, help="Seed for the sampled draws.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
