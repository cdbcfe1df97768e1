"""The `engine` command: one JSON position a line in, one JSON reply a line out."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from pandemic_advisor.cli.options import Depth, Nodes, Seconds, Seed, Threads
from pandemic_data.errors import PandemicError
from pandemic_data.formats import files, jsonio
from pandemic_data.model.position import Position
from pandemic_search.advice import Advice, Budget

Weights = Annotated[
    Path | None,
    typer.Option("--weights", metavar="FILE", help="Weights from `train`, in place of the shipped."),
]
Routes = Annotated[bool, typer.Option(help="Add the first turns of cure routes to the candidates.")]


def engine(
    seconds: Seconds = None,
    nodes: Nodes = None,
    depth: Depth = None,
    threads: Threads = None,
    seed: Seed = 0,
    routes: Routes = True,
    weights: Weights = None,
) -> None:
    """Answer JSON positions on standard input, one a line."""
    from pandemic_search import protocol

    budget = Budget(seconds, nodes, depth, threads, seed, routes)
    protocol.get_ready(budget, weights)
    failed = False
    # The limit keeps a line without end from filling the memory.
    for number, line in enumerate(iter(lambda: sys.stdin.buffer.readline(files.MAX_BYTES + 1), b""), 1):
        if not line.strip():
            continue
        try:
            position = jsonio.position_from_json(files.parse_json(line.decode("utf-8-sig", "replace")))
            answer = _answer(position, protocol.reply(position, budget))
        except PandemicError as error:
            print(f"pandemic-advisor: line {number}: {error.message}", file=sys.stderr)
            answer, failed = {"error": error.message}, True
        print(json.dumps(answer), flush=True)
    raise typer.Exit(failed)


def _answer(position: Position, advice: Advice) -> dict[str, Any]:
    plan = advice.plans[0]
    moves = [jsonio.move_to_json(move, position.edition) for move in plan.moves]
    return {"moves": moves, "win": plan.win, "outbreak": plan.outbreak, "positions": advice.positions}
