"""Runs a race's probes, and keeps the other threads busy while the leading one thinks about the results.

A probe's result depends only on its game and round, so one that was run ahead of need is as good as any.
It counts only once it is asked for, and so the search is the same on any number of threads.
"""

from collections.abc import Sequence
from concurrent.futures import Future

import numpy as np

from pandemic_search.expectimax.thread_pool import Structs, ThreadPool, new_ticket
from pandemic_search.kernel import entrypoints
from pandemic_search.kernel.jit.compiler import allocate_many
from pandemic_search.kernel.search.expectimax import Probe

Order = tuple[int, int, int]  # a probe's game, round and depth


def _probes(orders: Sequence[Order]) -> Structs:
    probes = allocate_many(Probe, len(orders))
    if orders:
        probes["game"], probes["round"], probes["depth"] = zip(*orders, strict=True)
    return probes


class Sampler:
    def __init__(self, pool: ThreadPool, games: Structs, seed: int, threads: int | None) -> None:
        self._pool, self._games, self._seed, self._threads = pool, games, seed, pool.threads_for(threads)
        self._begun: dict[Order, np.void] = {}
        self._batch: list[Order] = []
        self._ticket = new_ticket()
        self._helpers: list[Future[None]] = []
        self.positions = 0  # scored by the probes that were asked for

    def run(self, wanted: Sequence[Order], likely: Sequence[Order]) -> Structs:
        """The `wanted` probes. The other threads go on to the `likely` ones until the next call."""
        self._recall()
        missing = [order for order in wanted if order not in self._begun]
        ahead = [order for order in likely if order not in self._begun] if self._threads > 1 else []
        self._batch, self._ticket = missing + ahead, new_ticket()
        probes, earlier = _probes(self._batch), self._helpers
        self._begun.update(zip(self._batch, probes, strict=True))
        work = self._ticket, self._games, probes
        self._helpers = self._pool.hand_out(
            entrypoints.run_probes, *work, len(probes), self._seed, threads=self._threads
        )
        entrypoints.run_probes(self._pool.lead, *work, len(missing), self._seed)

        found = [self._begun.pop(order) for order in wanted]
        # A thread that sleeps is slow to wake, so this one waits only for a result that it lacks.
        for helper in (*earlier, *self._helpers):
            if not all(probe["done"][0] for probe in found):
                helper.result()
        results = np.array(found, probes.dtype)
        self.positions += int(results["positions"].sum())
        return results

    def _recall(self) -> None:
        """Takes back the probes of the last batch that no thread has begun."""
        # A ticket drawn between these two lines only has its probe run twice.
        drawn = int(self._ticket[0])
        self._ticket[0] = len(self._batch)
        for order in self._batch[drawn:]:
            del self._begun[order]
