"""What is left of a decision's budget."""

import math
import threading
import time

from pandemic_search.advice import DEFAULT_SECONDS, Budget
from pandemic_search.expectimax.thread_pool import ThreadPool

POSITIONS_A_SECOND = 500_000  # about one thread's. It sizes the beam and the field; the clock ends the search
_NODES_A_DEPTH = 250_000  # the budget when a depth is all that is given


class Allowance:
    def __init__(self, budget: Budget, pool: ThreadPool, stop: threading.Event | None) -> None:
        self._pool, self.stop = pool, stop
        self._began, self._positions_before = time.perf_counter(), pool.positions
        self.seconds, self.nodes = budget.seconds, budget.nodes
        if budget.seconds is None and budget.nodes is None:
            if budget.depth is None:
                self.seconds = DEFAULT_SECONDS
            else:
                self.nodes = _NODES_A_DEPTH * max(budget.depth, 1)
        # About how many positions the whole search may score.
        self.size = min(self.nodes or math.inf, POSITIONS_A_SECOND * (self.seconds or math.inf))

    @property
    def positions(self) -> int:
        return self._pool.positions - self._positions_before

    @property
    def nodes_left(self) -> float:
        return (self.nodes or math.inf) - self.positions

    @property
    def seconds_left(self) -> float:
        return self._began + (self.seconds or math.inf) - time.perf_counter()

    @property
    def stopped(self) -> bool:
        return bool(self.stop and self.stop.is_set())

    @property
    def spent(self) -> bool:
        return self.stopped or self.nodes_left <= 0 or self.seconds_left <= 0
