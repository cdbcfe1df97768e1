"""Runs a race's probes, and keeps the other threads busy while the leading one thinks about the results.

A probe's result depends only on its game and round, so one that was run ahead of need is as good as any.
It counts only once it is asked for, and so the search is the same on any number of threads.
"""

from collections.abc import Sequence

import numpy as np

from pandemic_search.crew import Crew, Records, new_ticket
from pandemic_search.kernel import entries
from pandemic_search.kernel.futures import Probe
from pandemic_search.kernel.jit import allocate_many

Order = tuple[int, int, int]  # a probe's game, round and depth


def _probes(orders: Sequence[Order]) -> Records:
    probes = allocate_many(Probe, len(orders))
    if orders:
        probes["game"], probes["round"], probes["depth"] = zip(*orders, strict=True)
    return probes


class Prober:
    def __init__(self, crew: Crew, games: Records, seed: int, threads: int | None) -> None:
        self._crew, self._games, self._seed, self._threads = crew, games, seed, crew.threads_for(threads)
        self._begun: dict[Order, np.void] = {}
        self._ahead: list[Order] = []
        self._ahead_probes, self._ahead_ticket = _probes([]), new_ticket()
        self.positions = 0  # scored by the probes that were asked for

    def run(self, wanted: Sequence[Order], likely: Sequence[Order]) -> Records:
        """The `wanted` probes. The other threads go on to the `likely` ones until the next call."""
        self._recall()
        missing = [order for order in wanted if order not in self._begun]
        probes = _probes(missing)
        # Each thread works in order, so its share ends after any probe that it had begun ahead.
        self._crew.share(
            entries.run_probes,
            self._games,
            probes,
            self._seed,
            threads=self._threads,
            then=self._next(likely),
        )
        if len(missing) < len(wanted):
            self._begun.update(zip(missing, probes, strict=True))
            probes = _probes(wanted)
            for i, order in enumerate(wanted):
                probes[i] = self._begun.pop(order)
        self.positions += int(probes["positions"].sum())
        return probes

    def _recall(self) -> None:
        # A ticket drawn between these two lines only has its probe run twice.
        begun = int(self._ahead_ticket[0])
        self._ahead_ticket[0] = len(self._ahead)
        self._begun.update(zip(self._ahead[:begun], self._ahead_probes, strict=False))

    def _next(self, likely: Sequence[Order]) -> tuple[object, ...]:
        if self._threads == 1:
            return ()
        self._ahead = [order for order in likely if order not in self._begun]
        self._ahead_probes, self._ahead_ticket = _probes(self._ahead), new_ticket()
        return self._ahead_ticket, self._games, self._ahead_probes, self._seed
