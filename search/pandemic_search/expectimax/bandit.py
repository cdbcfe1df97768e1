"""Shares samples out among the candidates, and keeps the margin of each gap.

All candidates meet the same cards in the same round, so a gap is known far better than either side of it.
The next rounds go to the leader and to whichever rivals it could most easily be wrong about. A rival that is
far behind is left where it is, and comes back in if the leader falls.
"""

from bisect import bisect_right

import numpy as np
from numpy.typing import NDArray

from pandemic_search.advice import MAX_DEPTH, Budget
from pandemic_search.expectimax.sampler import Order, Sampler
from pandemic_search.expectimax.thread_pool import Structs, ThreadPool

Numbers = NDArray[np.float64]

MAX_ROUNDS = 4096
QUICK_ROUNDS = 2  # come before any reply is searched
_RIVALS = 4  # the most that one step samples besides the leader
_ROUNDS_AHEAD = 2  # what spare threads may run before it is asked for
_DEEPER_AT = (QUICK_ROUNDS, 20, 100, 400, 1000, 2000)  # the round at which each depth joins in
# For each term: how many rounds the shallower estimate is worth, and a round's usual spread, over p(1 - p).
# Both come from the scatter of gaps within and between candidates, on positions from played games.
_TRUST = np.array([0.3, 3.0, *[8.0] * (MAX_DEPTH - 1)])
_SPREAD = np.array([0.03, 0.13, *[0.2] * (MAX_DEPTH - 1)])
_SPREAD_ROUNDS = 3  # and how many rounds that usual spread is worth


class Bandit:
    def __init__(self, pool: ThreadPool, games: Structs, worlds: int, budget: Budget) -> None:
        """`games` has each candidate's position in each guess at the hidden hands, candidate by candidate."""
        self._sampler, self._worlds, depth = (
            Sampler(pool, games, budget.seed, budget.threads),
            worlds,
            budget.depth,
        )
        self._priors: Numbers = pool.evaluate_games(games).reshape(-1, worlds)
        self._starts = [0, *(_DEEPER_AT if depth is None else [QUICK_ROUNDS] * depth)]
        self._terms = np.zeros((len(self._priors), 16, len(self._starts)))
        self.rounds = np.zeros(len(self._priors), np.int64)
        self.leader = int(np.argmax(self._priors.mean(axis=1)))
        self._update()

    @property
    def positions(self) -> int:
        return self._sampler.positions

    @property
    def depth(self) -> int:
        rounds = int(self.rounds.max())
        return max(int(rounds > 0), sum(start < rounds for start in self._starts[1:]))

    def sample(self, targets: dict[int, int]) -> None:
        """Brings each of these candidates up to so many rounds."""
        work = [(i, n) for i, target in targets.items() for n in range(self.rounds[i], target)]
        work.sort(key=lambda probe: -probe[1])
        front = sorted(targets, key=lambda i: -self.wins[i])[:_RIVALS]
        likely = [self._order(i, targets[i] + n) for n in range(_ROUNDS_AHEAD) for i in front]
        probes = self._sampler.run([self._order(i, n) for i, n in work], likely)
        candidates, rounds = np.array(work).T
        if rounds[0] >= self._terms.shape[1]:
            self._terms = np.pad(self._terms, ((0, 0), (0, rounds[0]), (0, 0)))
        probes["terms"][:, 0] -= self._priors.flat[probes["game"]]
        self._terms[candidates, rounds] = probes["terms"][:, : len(self._starts)]
        np.maximum.at(self.rounds, candidates, rounds + 1)
        self._update()

    def next_rounds(self, most: int) -> tuple[dict[int, int], float]:
        """Up to `most` more rounds for the rivals most worth them, and what one round should gain."""
        z = (self.wins[self.leader] - self.wins) / np.maximum(self.errors, 1e-12)
        # The expected loss from passing over each rival, near enough: the tail of a normal curve.
        regret = self.errors * 0.4 * np.exp(-1.25 * z - 0.3 * z * z)
        worth = np.where(self.rounds < MAX_ROUNDS, regret / (self.rounds + 4), 0)
        targets: dict[int, int] = {}
        for i in np.argsort(-worth, kind="stable")[:_RIVALS].tolist():
            if worth[i] > worth.max() / 2:
                rounds = min(int(self.rounds[i]), int(self.rounds[self.leader]))
                step = min(max(2, rounds // 3), most) if rounds >= QUICK_ROUNDS else QUICK_ROUNDS - rounds
                targets[i] = min(rounds + step, MAX_ROUNDS)
        if targets:
            targets[self.leader] = max(targets.values())
        return targets, float(worth.max())

    def _order(self, candidate: int, round_: int) -> Order:
        return (
            candidate * self._worlds + round_ % self._worlds,
            round_,
            bisect_right(self._starts, round_) - 1,
        )

    def _update(self) -> None:
        priors = self._priors.mean(axis=1)
        # The candidate with most rounds shares all of every other's, so the rest are measured against it.
        anchor = self.leader if self.rounds[self.leader] == self.rounds.max() else int(np.argmax(self.rounds))
        terms = self._terms[:, : self.rounds[anchor], : max(2, self.depth + 1)]
        gaps, errors = self._gaps(terms, anchor, priors)
        own, gaps[anchor], self.win_error = gaps[anchor], 0, float(errors[anchor])
        self.wins: Numbers = np.clip(priors + own + gaps, 0, 1)
        self.leader = int(np.argmax(self.wins))
        self.errors: Numbers = errors if self.leader == anchor else self._gaps(terms, self.leader, priors)[1]
        self.errors[self.leader] = 0

    def _gaps(self, terms: Numbers, other: int, priors: Numbers) -> tuple[Numbers, Numbers]:
        """Each candidate's gap to another, with its error. That other's place holds its own sum instead."""
        gaps = terms - terms[other]
        gaps[other] = terms[other]
        return self._estimate(gaps, np.minimum(self.rounds, self.rounds[other]), (priors + priors[other]) / 2)

    def _estimate(
        self, terms: Numbers, rounds: NDArray[np.int64], chances: Numbers
    ) -> tuple[Numbers, Numbers]:
        """Each row's sum of terms over its first rounds, shrunk towards nothing, and that sum's error."""
        kinds = terms.shape[2]
        terms = terms * (np.arange(terms.shape[1]) < rounds[:, None])[:, :, None]
        counts = np.maximum(rounds[:, None] - self._starts[:kinds], 0)
        sums, squares = terms.sum(axis=1), np.einsum("irk,irk->ik", terms, terms)
        usual = np.multiply.outer(chances * (1 - chances), _SPREAD[:kinds]) ** 2
        scatter = np.maximum(squares - sums * sums / np.maximum(counts, 1), 0)
        variance = (scatter + _SPREAD_ROUNDS * usual) / (np.maximum(counts - 1, 0) + _SPREAD_ROUNDS)
        weights = counts + _TRUST[:kinds]
        return (sums / weights).sum(axis=1), np.sqrt((variance / weights).sum(axis=1))
