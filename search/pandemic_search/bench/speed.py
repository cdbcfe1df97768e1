"""Fixed searches, for the node-count signature and for positions a second."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from pandemic_data.position import Position
from pandemic_search import engine
from pandemic_search.advice import Budget


@dataclass(frozen=True)
class Speed:
    positions: int  # the signature: it changes when what is searched changes, and not with the threads
    seconds: float


def search_speed(positions: Iterable[Position], threads: int, nodes: int = 300_000) -> Speed:
    engine.warm_up()
    budget, began = Budget(nodes=nodes, threads=threads, routes=False), time.perf_counter()
    scored = sum(engine.advise(position, budget).positions for position in positions)
    return Speed(scored, time.perf_counter() - began)
