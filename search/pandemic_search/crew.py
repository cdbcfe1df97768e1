"""The threads that search, each with its own working memory."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pandemic_search.kernel import entries
from pandemic_search.kernel.worker import Worker, new_worker, positions_scored
from pandemic_search.weights import Trained

Records = NDArray[np.void]


class Crew:
    """Serves one search at a time."""

    def __init__(self, trained: Trained) -> None:
        self._weights, self.calibration = trained.weights, trained.calibration
        self._workers = [new_worker(self._weights)]
        self._pool = ThreadPoolExecutor(os.cpu_count(), "sampler")

    @property
    def lead(self) -> Worker:
        """The calling thread's."""
        return self._workers[0]

    @property
    def positions(self) -> int:
        return sum(map(positions_scored, self._workers))

    def weigh(self, games: Records) -> NDArray[np.float64]:
        """The network's chance of winning for each game."""
        chances = np.empty(len(games))
        entries.weigh(self.lead, games, chances)
        return chances

    def share(self, routine: Callable[..., None], *work: Any, threads: int | None) -> None:
        """Runs an entry point on several threads, which draw tickets from one counter for their jobs."""
        cores = os.cpu_count() or 1
        threads = min(threads or cores, cores)
        self._workers += [new_worker(self._weights) for _ in range(threads - len(self._workers))]
        ticket = np.zeros(1, np.int64)
        others = [self._pool.submit(routine, worker, ticket, *work) for worker in self._workers[1:threads]]
        try:
            routine(self.lead, ticket, *work)
        finally:
            for other in others:
                other.result()
