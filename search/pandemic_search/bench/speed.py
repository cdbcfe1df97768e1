"""Fixed searches, for the node-count signature and for positions a second."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pandemic_data.model.position import Position
from pandemic_search import engine
from pandemic_search.advice import Budget

REPEATS = 7


@dataclass(frozen=True)
class Speed:
    positions: int  # the signature: it changes when what is searched changes, and not with the threads
    seconds: float


def _timed(position: Position, threads: int, nodes: int) -> Speed:
    began = time.perf_counter()
    advice = engine.advise(position, Budget(nodes=nodes, threads=threads, routes=False))
    return Speed(advice.positions, time.perf_counter() - began)


def search_speeds(positions: Iterable[Position], threads: Sequence[int], nodes: int = 300_000) -> list[Speed]:
    """One for each number of threads. They take turns, and other load only slows, so the quickest counts."""
    engine.warm_up()
    quickest = []
    for position in positions:
        repeats = [[_timed(position, count, nodes) for count in threads] for _ in range(REPEATS)]
        quickest.append([min(runs, key=lambda run: run.seconds) for runs in zip(*repeats, strict=True)])
    return [
        Speed(sum(run.positions for run in runs), sum(run.seconds for run in runs))
        for runs in zip(*quickest, strict=True)
    ]
