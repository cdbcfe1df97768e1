"""Shares rounds of samples out among the candidates. The kernel runs them and keeps the statistics.

The next rounds go to the leader and to whichever rivals it could most easily be wrong about. A rival that is
far behind is left where it is, and comes back in if the leader falls.
"""

from bisect import bisect_left

from pandemic_search.advice import Budget
from pandemic_search.expectimax.thread_pool import ThreadPool
from pandemic_search.kernel.jit.structs import Doubles, Structs, allocate, allocate_many, fields
from pandemic_search.kernel.search import bandit
from pandemic_search.kernel.search.bandit import MAX_ROUNDS, Arm, Statistics
from pandemic_search.kernel.search.expectimax import Job, Round, Sampling

Targets = dict[int, int]  # by candidate, the rounds that it should have

QUICK_ROUNDS = 1  # come before any reply is searched
_RIVALS = 4  # the most that one batch samples besides the leader

# By term. `bench.tuning` measures how far a term's gaps between candidates differ (its signal) and scatter
# from round to round (its noise). The spread is the noise, and the trust is (noise / signal) squared. A term
# starts at about the round where its first sample tells as much as one more of term 1.
_SPREAD = (0.052, 0.095, 0.175, 0.23, 0.29, 0.31, 0.34)
_TRUST = (0.9, 1.4, 5.3, 14.0, 33.0, 80.0, 120.0)
_STARTS = (0, QUICK_ROUNDS, 4, 10, 20, 40, 70)
_SPREAD_TURNS = 14  # those spreads hold with so many turns left. They grow as the end comes near


class Bandit:
    def __init__(self, pool: ThreadPool, games: Structs, worlds: int, budget: Budget) -> None:
        """`games` has each candidate's position in each guess at the hidden hands, candidate by candidate."""
        self._pool, self._games, self._threads = pool, games, budget.threads
        self._stats, self._arms = allocate(Statistics), allocate_many(Arm, len(games) // worlds)
        self._rounds = allocate_many(Round, 0)
        self._arms["prior"] = pool.evaluate_games(games).reshape(-1, worlds).mean(axis=1)

        self._starts = _STARTS if budget.depth is None else (0, *[QUICK_ROUNDS] * budget.depth)
        self._sampling, self._worlds = allocate(Sampling), worlds
        fields(self._sampling)["seed"] = budget.seed
        terms = fields(self._stats)["terms"]
        turns = sum(games[0]["decks"]["pile_sizes"].tolist()) // 2
        terms["start"], terms["trust"], terms["spread"] = MAX_ROUNDS, _TRUST, _SPREAD
        terms["start"][: len(self._starts)] = self._starts
        terms["spread"] *= _SPREAD_TURNS / max(turns, 5)
        self._update(allocate_many(Job, 0))

    @property
    def depth(self) -> int:
        rounds = max(self.rounds)
        return max(int(rounds > 0), bisect_left(self._starts, rounds) - 1)

    def prior(self, candidate: int) -> float:
        return float(self._arms["prior"][candidate])

    def terms(self, candidate: int) -> Doubles:
        """Its samples, a row for each round."""
        return self._rounds["terms"][candidate :: len(self._arms)][: self.rounds[candidate]].copy()

    def replies_in(self, targets: Targets) -> int:
        """How many replies a batch would search, which is nearly all of its cost."""
        return sum(
            max(0, target - max(start, self.rounds[i]))
            for i, target in targets.items()
            for start in self._starts[1:]
        )

    def sample(self, targets: Targets) -> None:
        needed = max(targets.values()) * len(self._arms)
        if needed > len(self._rounds):
            earlier, self._rounds = self._rounds, allocate_many(Round, 4 * needed)
            self._rounds[: len(earlier)] = earlier
        self._arms["target"] = [max(rounds, targets.get(i, 0)) for i, rounds in enumerate(self.rounds)]
        jobs = allocate_many(Job, int(self._arms["target"].sum()) - sum(self.rounds))
        bandit.list_jobs(self._stats, self._arms, jobs)
        work = self._sampling, jobs, self._games, self._worlds, self._rounds
        self._pool.share(bandit.run_jobs, *work, threads=self._threads)
        self._update(jobs)

    def next_rounds(self, most: int) -> tuple[Targets, float]:
        """Up to `most` more rounds for the rivals most worth them, and what one round should gain."""
        priorities, led = self._priorities, self.rounds[self.leader]
        rivals = [i for i, rounds in enumerate(self.rounds) if rounds < MAX_ROUNDS and priorities[i] > 0]
        rivals.sort(key=lambda i: -priorities[i])
        targets: Targets = {}
        for i in rivals[:_RIVALS]:
            if priorities[i] > priorities[rivals[0]] / 2:
                rounds = min(self.rounds[i], led)
                step = min(max(2, rounds // 4), most) if rounds >= QUICK_ROUNDS else QUICK_ROUNDS - rounds
                targets[i] = min(rounds + step, MAX_ROUNDS)
        if not targets:
            return {}, 0.0
        return {**targets, self.leader: max(targets.values())}, priorities[rivals[0]]

    def _update(self, jobs: Structs) -> None:
        bandit.update(self._stats, self._sampling, jobs, self._arms, self._rounds)
        self.rounds: list[int] = self._arms["rounds"].tolist()
        self.values: list[float] = self._arms["value"].tolist()  # a hair outside 0 to 1, at times
        self.errors: list[float] = self._arms["error"].tolist()
        self._priorities: list[float] = self._arms["priority"].tolist()
        self.leader = int(fields(self._stats)["leader"])
        self.leader_error = float(fields(self._stats)["leader_error"])
