"""The threads that search, each with its own working memory."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pandemic_search.kernel import entrypoints
from pandemic_search.kernel.search.worker import Worker, new_worker, positions_scored
from pandemic_search.weights import Trained

Structs = NDArray[np.void]

_CORES = os.cpu_count() or 1


def new_ticket() -> NDArray[np.int64]:
    """The counter from which threads draw the numbers of their jobs."""
    return np.zeros(1, np.int64)


class ThreadPool:
    """Serves one search at a time."""

    def __init__(self, trained: Trained) -> None:
        self._weights, self.calibration = trained.weights, trained.calibration
        self.lead = new_worker(self._weights)  # the calling thread's
        self._helpers: list[tuple[ThreadPoolExecutor, Worker]] = []

    @property
    def positions(self) -> int:
        """Scored so far, outside probes: each probe keeps its own count."""
        return positions_scored(self.lead)

    @staticmethod
    def threads_for(wanted: int | None) -> int:
        return min(wanted or _CORES, _CORES)

    def evaluate_games(self, games: Structs) -> NDArray[np.float64]:
        """The network's chance of winning for each game."""
        chances = np.empty(len(games))
        entrypoints.evaluate_games(self.lead, games, chances)
        return chances

    def hand_out(self, routine: Callable[..., None], *work: Any, threads: int | None) -> list[Future[None]]:
        """Starts an entry point on each thread but the calling one, once that thread is free."""
        count = self.threads_for(threads) - 1
        while len(self._helpers) < count:
            self._helpers.append((ThreadPoolExecutor(1, "sampler"), new_worker(self._weights)))
        return [thread.submit(routine, worker, *work) for thread, worker in self._helpers[:count]]

    def share(self, routine: Callable[..., None], *work: Any, threads: int | None) -> None:
        """Runs an entry point on several threads, which draw tickets from one counter for their jobs."""
        ticket = new_ticket()
        others = self.hand_out(routine, ticket, *work, threads=threads)
        try:
            routine(self.lead, ticket, *work)
        finally:
            for other in others:
                other.result()
