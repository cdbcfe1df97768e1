"""The `bench` command: every figure on the benchmark page that the package can measure by itself."""

import os
from enum import StrEnum
from typing import Annotated

import typer

from pandemic_advisor.cli.engine import Routes, Weights
from pandemic_advisor.cli.options import Depth, Nodes, Seconds, Seed
from pandemic_data.model.board import EPIDEMIC_COUNTS, PLAYER_COUNTS
from pandemic_search.advice import Budget

_SECONDS = 0.02

Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Games at once, one thread each.")]


class Part(StrEnum):
    SEARCH = "search"
    SPEED = "speed"
    PROMPT = "prompt"
    ROUTES = "routes"
    REVIEW = "review"


class Rival(StrEnum):
    NO_ROUTES = "no-routes"
    DEPTH_0 = "depth-0"


def bench(
    part: Annotated[Part, typer.Argument(case_sensitive=False, help="What to measure.")] = Part.SEARCH,
    games: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="For each table; for other parts, in all.")
    ] = None,
    players: Annotated[list[int] | None, typer.Option(min=2, max=4, help="Only these tables.")] = None,
    epidemics: Annotated[list[int] | None, typer.Option(min=4, max=6, help="Only these levels.")] = None,
    events: Annotated[bool, typer.Option(help="Deal the event cards.")] = True,
    against: Annotated[Rival | None, typer.Option(help="Play the same deals this way too.")] = None,
    jobs: Jobs = None,
    seconds: Seconds = None,
    nodes: Nodes = None,
    depth: Depth = None,
    seed: Seed = 1_000_000,
    routes: Routes = True,
    weights: Weights = None,
) -> None:
    """Measure win rates and speed. Turns take 0.02 s unless a budget is given."""
    from dataclasses import replace

    from pandemic_advisor.bench import reports
    from pandemic_search import engine
    from pandemic_search.bench.games import deals

    with reports.CONSOLE.status("Loading the search"):
        engine.warm_up(weights)
    budget = Budget(seconds or (None if nodes else _SECONDS), nodes, depth, threads=1, routes=routes)
    tables = (players or PLAYER_COUNTS, epidemics or EPIDEMIC_COUNTS)
    match part:
        case Part.SEARCH:
            rivals = {Rival.NO_ROUTES: replace(budget, routes=False), Rival.DEPTH_0: replace(budget, depth=0)}
            dealt = deals(games or 10, seed, *tables, events=events)
            reports.strength(
                dealt, budget, rivals[against] if against else None, jobs or os.cpu_count() or 1, weights
            )
            reports.speed()
        case Part.SPEED:
            reports.speed()
        case Part.PROMPT:
            reports.prompt(reports.logs(games or 20, seed))
        case Part.ROUTES:
            reports.routes(reports.logs(games or 18, seed))
        case Part.REVIEW:
            reports.review(games or 40, seed)
