"""One decision being searched: its field, the rounds that the field gets, and the plans that come of them."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pandemic_data.model.position import Position
from pandemic_search.advice import Advice, Budget, Plan
from pandemic_search.expectimax.allowance import Allowance
from pandemic_search.expectimax.bandit import QUICK_ROUNDS, Bandit, Targets
from pandemic_search.expectimax.candidates import Line, position_after
from pandemic_search.expectimax.field import Field
from pandemic_search.expectimax.table_odds import TableOdds
from pandemic_search.expectimax.thread_pool import ThreadPool
from pandemic_search.kernel.search.bandit import MAX_ROUNDS
from pandemic_search.proofs.wins import Prover
from pandemic_search.risk import outbreak_chance
from pandemic_search.routes.route import Route

_SHOWN_ROUNDS = 10  # a plan that people will read gets this many, however far behind it is
_LEAST_GAIN = 3e-6  # the search ends when a round should gain less win chance. A large budget lowers it
_MOST_ROUNDS = 32  # for one candidate in a batch
_BATCH_POSITIONS = 30_000  # about 50 ms of one thread: a stop waits for the batch under way
_FIRST_BATCH = 12  # candidates at a time, in the round that they all get
_DOUBT = 4  # standard errors within which a caller's line is still compared with the leader
_PROVED = 3  # so many of the best candidates are put to the prover, besides those reported
_NEARLY_WON = 0.985  # below this, a proof mostly fails, and is tried only for somebody who would read it
_Z95 = 1.96

# Given every candidate's line, best first, the places of those to report.
Pick = Callable[[list[Line]], list[int]]


@dataclass(frozen=True)
class Request:
    """What the caller wants to read, beside the best plan."""

    plans: int = 1
    include: Sequence[Line] = ()
    pick: Pick | None = None


class Decision:
    def __init__(
        self,
        pool: ThreadPool,
        position: Position,
        budget: Budget,
        request: Request,
        stop: threading.Event | None = None,
        level_pool: ThreadPool | None = None,
    ) -> None:
        """`level_pool` holds the network of the budget's level, if that is not the advisor's own."""
        self._position, self._budget, self._request = position, budget, request
        self._allowance = Allowance(budget, pool, stop)
        self._risks: dict[int, float] = {}
        self._reply_positions, self._reply_seconds = 150.0, 0.0003  # a guess, until a batch has been timed

        self._field = Field(pool, position, budget, self._allowance, request.plans)
        prove = budget.routes and (not self._best_only or self._field.best_chance() > _NEARLY_WON)
        self._prover = Prover(position) if prove else None
        self._proofs: dict[int, Route] = {}
        for line in self._prover.lines() if self._prover and self._field.win is None else ():
            self._prove(self._field.enter(line), line)
        self._included = [self._field.enter(line) for line in request.include]
        games, worlds = self._field.games(), self._field.worlds
        self._bandit, self._calibration = Bandit(pool, games, worlds, budget), pool.trained.calibration
        self._table = level_pool and TableOdds(level_pool, position, games, worlds, budget)
        everyone = range(len(self._field.candidates) if budget.depth != 0 and not self._settled else 0)
        for start in everyone[::_FIRST_BATCH]:
            if not self._allowance.stopped:
                self._bandit.sample(dict.fromkeys(everyone[start : start + _FIRST_BATCH], 1))

    def step(self) -> bool:
        """Searches a little further. False once the budget is spent or more search would change nothing."""
        allowance = self._allowance
        if self._budget.depth == 0 or allowance.spent or self._settled:
            return False
        affordable = allowance.seconds_left / self._reply_seconds
        room = min(affordable, min(allowance.nodes_left, _BATCH_POSITIONS) / self._reply_positions)
        targets = self._next_batch(room)
        replies = self._bandit.replies_in(targets)
        if not targets or replies > 2 * affordable:
            return False
        began, positions = time.perf_counter(), allowance.positions
        self._bandit.sample(targets)
        if replies:
            self._reply_positions = max(allowance.positions - positions, 1) / replies
            self._reply_seconds = max(time.perf_counter() - began, 1e-6) / replies
        return True

    def advice(self) -> Advice:
        if not self._allowance.stopped:
            for i in self._ranking()[:1] if self._best_only else (*self._order()[:_PROVED], *self._ranking()):
                self._prove(i, self._field.candidates[i].moves)
            for i, line in zip(self._included, self._request.include, strict=True):
                self._prove(i, line)
        bandit, ranking = self._bandit, self._ranking()
        return Advice(
            tuple(self._plan(i, self._field.candidates[i].moves) for i in ranking),
            tuple(map(self._plan, self._included, self._request.include)),
            bandit.depth,
            self._allowance.positions,
            self._margin(self._shown, ranking[0], bandit.leader_error),
        )

    @property
    def _best_only(self) -> bool:
        return self._request.plans == 1 and not self._request.include

    @property
    def _settled(self) -> bool:
        """Only the best plan is wanted, and it is certain to win."""
        return self._best_only and (self._field.win is not None or bool(self._proofs))

    def _prove(self, i: int, line: Line) -> None:
        """A proof holds for all lines to the same position, but it starts with this one, so this is shown."""
        if self._prover and i not in self._proofs and (proof := self._prover.prove(line)):
            self._proofs[i] = proof
            self._field.candidates[i] = replace(self._field.candidates[i], moves=line)

    def _turns_to_win(self, i: int) -> float:
        return 0 if i == self._field.win else len(self._proofs[i].turns) if i in self._proofs else math.inf

    def _is_certain(self, i: int) -> bool:
        return self._turns_to_win(i) < math.inf

    def _next_batch(self, room: float) -> Targets:
        shown, most = self._ranking(), _MOST_ROUNDS
        while self._bandit.replies_in(targets := self._targets(most, shown)) > room and most > 1:
            most //= 2
        return targets

    def _targets(self, most: int, shown: list[int]) -> Targets:
        bandit, rounds, included = self._bandit, self._bandit.rounds, self._included
        targets, gain = bandit.next_rounds(most)
        if gain < min(_LEAST_GAIN, 1 / self._allowance.size):
            targets = {}
        wanted = _SHOWN_ROUNDS if self._budget.depth or not self._best_only else QUICK_ROUNDS
        for i in shown:
            if rounds[i] < wanted and i not in targets:
                targets[i] = min(rounds[i] + min(most, 2), wanted)
        if included:
            # The caller's lines keep pace with the leader, until their gaps are beyond doubt.
            pace, best = max(rounds[bandit.leader], *targets.values(), 0), bandit.values[bandit.leader]
            doubt = any(_DOUBT * bandit.errors[i] > best - bandit.values[i] > 0 for i in included)
            if pace == rounds[bandit.leader] and doubt:
                pace = min(pace + most, MAX_ROUNDS)
            targets |= dict.fromkeys([bandit.leader, *included], pace)
        # A candidate that has fallen far behind catches up over several batches.
        return {
            i: min(target, rounds[i] + max(most, 2)) for i, target in targets.items() if target > rounds[i]
        }

    def _order(self) -> list[int]:
        values = self._bandit.values
        return sorted(range(len(values)), key=lambda i: (self._turns_to_win(i), -values[i]))

    def _ranking(self) -> list[int]:
        order, field = self._order(), self._field
        if self._request.pick:
            return [order[place] for place in self._request.pick([field.candidates[i].moves for i in order])]
        return order[: self._request.plans]

    def _plan(self, i: int, moves: Line) -> Plan:
        if i not in self._risks:
            self._risks[i] = outbreak_chance(position_after(self._position, moves))
        error = self._bandit.errors[i]
        return Plan(
            moves,
            self._stated(i),
            self._margin(self._shown, i, error),
            self._risks[i],
            from_route=i in self._field.routed,
            table_win=None if self._budget.level is None else self._shown(i),
            search_margin=self._margin(self._stated, i, error),
            certain=self._is_certain(i),
            proof=self._proofs.get(i),
        )

    def _stated(self, i: int, shift: float = 0.0) -> float:
        """A candidate's win chance, on the scale of real results."""
        value = min(max(self._bandit.values[i] + shift, 0.0), 1.0)
        return 1.0 if self._is_certain(i) else self._calibration(value, self._position)

    def _shown(self, i: int, shift: float = 0.0) -> float:
        """The same for the table. Its chance is sampled for the best candidate whose win is not certain."""
        if not self._table or self._is_certain(i):
            return self._stated(i, shift)
        best = next(j for j in self._order() if not self._is_certain(j))
        return self._table.chance(best, self._stated(best), self._stated(i, shift))

    def _margin(self, chance: Callable[[int, float], float], i: int, error: float) -> float:
        low, middle, high = (chance(i, side * _Z95 * error) for side in (-1, 0, 1))
        return max(high - middle, middle - low)
