"""The threads that search, each with its own working memory."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from pandemic_search.kernel import entries
from pandemic_search.kernel.worker import Weights, Worker, new_worker, positions_scored

Records = NDArray[np.void]


class Crew:
    """Serves one search at a time."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._workers = [new_worker(weights)]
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

    def probe(self, games: Records, probes: Records, seed: int, threads: int | None) -> None:
        cores = os.cpu_count() or 1
        threads = min(threads or cores, cores, len(probes))
        self._workers += [new_worker(self._weights) for _ in range(threads - len(self._workers))]
        work = (games, probes, np.zeros(1, np.int64), seed)
        others = [self._pool.submit(entries.run_probes, worker, *work) for worker in self._workers[1:threads]]
        try:
            entries.run_probes(self.lead, *work)
        finally:
            for other in others:
                other.result()
