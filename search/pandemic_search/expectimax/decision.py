"""One decision being searched: its candidates, its race, and the budget that they share."""

import math
import random
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from pandemic_data.model.board import Unknown
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search.advice import DEFAULT_SECONDS, Advice, Budget, Plan
from pandemic_search.expectimax import candidates
from pandemic_search.expectimax.bandit import MAX_ROUNDS, QUICK_ROUNDS, Bandit
from pandemic_search.expectimax.candidates import Candidate, Line, gather, position_after
from pandemic_search.expectimax.hidden_hands import guess_hands
from pandemic_search.expectimax.thread_pool import ThreadPool
from pandemic_search.kernel.rules.convert import mask, to_game
from pandemic_search.kernel.rules.state import Game
from pandemic_search.kernel.search.beam import MAX_WIDTH
from pandemic_search.risk import outbreak_chance

_POSITIONS_A_SECOND = 500_000  # only sizes the beam and the field; the clock ends the search
_NODES_A_DEPTH = 250_000  # the budget when a depth is all that is given
_ROUTE_SHARE, _ROUTE_SECONDS = 0.2, 0.1  # routes get this share of a budget of at least these seconds
_MOST_ROUTE_SECONDS = 0.14
_WORLDS, _BEAM_WORLDS = 12, 3  # guesses at hidden hands
_SHOWN_ROUNDS = 20  # a plan that people will read gets this many, however far behind it is
_PATIENCE = 2.0  # the search ends when a round should gain less win chance than this, over the budget's size
_Z95 = 1.96

# Given every candidate's line, best first, the places of those to report.
Pick = Callable[[list[Line]], list[int]]


def guessed_game(position: Position, seed: int, world: int, *, secret: bool = True) -> Game:
    """The kernel's position, with one guess at the cards that the table was not shown.

    Advice must not use those cards. In a sampled future they need not be `secret`: players know their own.
    """
    if not position.unknown_cards and position.unknown_discards <= 0:
        return to_game(position)
    guess = guess_hands(position, random.Random(f"{seed} {world}"))
    if not secret:
        return to_game(guess)
    known = {card for player in position.players for card in player.hand if not isinstance(card, Unknown)}
    return to_game(guess, mask(card for player in guess.players for card in player.hand if card not in known))


class Decision:
    def __init__(
        self,
        pool: ThreadPool,
        position: Position,
        budget: Budget,
        include: Sequence[Line],
        plans: int,
        pick: Pick | None = None,
    ) -> None:
        self._began, self._positions_before = time.perf_counter(), pool.positions
        self._pool, self._position, self._budget, self._plans = pool, position, budget, plans
        self._pick = pick
        self._seconds, self._nodes = budget.seconds, budget.nodes
        if budget.seconds is None and budget.nodes is None:
            if budget.depth is None:
                self._seconds = DEFAULT_SECONDS
            else:
                self._nodes = _NODES_A_DEPTH * max(budget.depth, 1)
        self._size = min(self._nodes or math.inf, _POSITIONS_A_SECOND * (self._seconds or math.inf))
        self._worlds = _WORLDS if position.unknown_cards or position.unknown_discards > 0 else 1
        self._field: list[Candidate] = []
        self._places: dict[bytes, int] = {}
        self._risks: dict[int, float] = {}
        self._win: int | None = None
        self._routed: set[int] = set()
        self._round_seconds = 0.0

        self._choose_field()
        self._included = [(line, self._enter(self._replayed(line))) for line in include]
        self._bandit = Bandit(pool, gather(self._games()), self._worlds, budget)
        if budget.depth != 0:
            self._bandit.sample(dict.fromkeys(range(len(self._field)), 1))

    def step(self) -> bool:
        """Searches a little further. False once the budget is spent or more search would change nothing."""
        began, bandit = time.perf_counter(), self._bandit
        if self._budget.depth == 0 or (self._nodes and self._positions >= self._nodes):
            return False
        if self._win is not None and not self._included and self._plans == 1:
            return False
        targets = self._targets(8)
        if self._seconds and targets:
            affordable = (self._began + self._seconds - began) / max(self._round_seconds, 1e-6)
            if affordable < self._rounds_in(targets):
                targets = self._targets(1)
            if affordable < self._rounds_in(targets) / 2:
                return False
        if not targets:
            return False
        rounds = self._rounds_in(targets)
        bandit.sample(targets)
        self._round_seconds = (time.perf_counter() - began) / rounds
        return True

    def advice(self) -> Advice:
        bandit, ranking = self._bandit, self._ranking()
        return Advice(
            tuple(self._plan(i, self._field[i].moves) for i in ranking),
            tuple(self._plan(i, line) for line, i in self._included),
            bandit.depth,
            self._positions,
            self._stated(ranking[0], bandit.win_error)[1],
        )

    @property
    def _positions(self) -> int:
        return self._pool.positions - self._positions_before + self._bandit.positions

    def _ranking(self) -> list[int]:
        wins = self._bandit.wins.tolist()
        order = sorted(range(len(wins)), key=lambda i: (i != self._win, -wins[i]))
        if self._pick:
            return [order[place] for place in self._pick([self._field[i].moves for i in order])]
        return order[: self._plans]

    def _plan(self, i: int, moves: Line) -> Plan:
        if i not in self._risks:
            self._risks[i] = outbreak_chance(position_after(self._position, moves))
        return Plan(moves, *self._stated(i, self._bandit.errors[i]), self._risks[i], i in self._routed)

    def _stated(self, i: int, error: float) -> tuple[float, float]:
        """A candidate's win chance and the margin of an error, on the scale of real results."""
        if i == self._win:
            return 1.0, 0.0
        win, margin = float(self._bandit.wins[i]), _Z95 * float(error)
        low, middle, high = (self._pool.calibration(win + x, self._position) for x in (-margin, 0, margin))
        return middle, max(high - middle, middle - low)

    def _rounds_in(self, targets: dict[int, int]) -> int:
        return sum(target - int(self._bandit.rounds[i]) for i, target in targets.items())

    def _targets(self, most: int) -> dict[int, int]:
        bandit = self._bandit
        targets, worth = bandit.next_rounds(most)
        if worth < _PATIENCE / self._size:
            targets = {}
        rounds = bandit.rounds.tolist()
        wanted = _SHOWN_ROUNDS if self._plans > 1 or self._budget.depth or self._included else QUICK_ROUNDS
        for i in self._ranking():
            if rounds[i] < wanted and i not in targets:
                targets[i] = min(rounds[i] + 2, wanted)
        if self._included:
            # The caller's lines keep pace with the leader, until their gaps are beyond doubt.
            pace = max(rounds[bandit.leader], *targets.values(), 0)
            doubt = any(
                4 * bandit.errors[i] > bandit.wins[bandit.leader] - bandit.wins[i] > 0
                for _, i in self._included
            )
            if pace == rounds[bandit.leader] and doubt:
                pace = min(pace + most, MAX_ROUNDS)
            targets |= dict.fromkeys([bandit.leader, *(i for _, i in self._included)], pace)
        return {i: target for i, target in targets.items() if target > rounds[i]}

    def _guess(self, position: Position, world: int = 0) -> Game:
        return guessed_game(position, self._budget.seed, world)

    def _replayed(self, line: Line) -> Candidate:
        after = position_after(self._position, line)
        if after.result is Result.WON and self._win is not None:
            return self._field[self._win]
        return Candidate(line, self._guess(after))

    def _enter(self, candidate: Candidate) -> int:
        """Returns the candidate's place in the field. Lines that come to the same thing share one."""
        place = self._places.setdefault(candidate.substance, len(self._field))
        if place == len(self._field):
            self._field.append(candidate)
        return place

    def _enter_best(self, ranked: Iterable[Candidate], places: int) -> None:
        for candidate in islice(ranked, places):
            self._enter(candidate if self._worlds == 1 else self._replayed(candidate.moves))

    def _choose_field(self) -> None:
        pool, position = self._pool, self._position
        places = max(self._plans, min(round(self._size**0.25), 24))
        if position.phase is Phase.FORECAST:
            self._enter_best(
                candidates.forecast_orders(pool, guess_hands(position, random.Random(0))), places
            )
        elif position.phase is Phase.ACTIONS:
            self._choose_turns(places)
        else:
            self._enter_best(candidates.free_moves(pool, self._guess(position)), places)
        if not self._field:
            # Only cards that the table was not shown could be discarded.
            self._enter(self._replayed(()))

    def _choose_turns(self, places: int) -> None:
        pool, game = self._pool, self._guess(self._position)
        if line := candidates.winning_line(pool, game):
            self._win = self._enter(self._replayed(line))
        width = self._size / 150 if self._budget.depth == 0 else math.sqrt(self._size) / 12
        beams = min(self._worlds, _BEAM_WORLDS)
        width = max(1, min(round(width / beams), MAX_WIDTH if self._budget.depth == 0 else 64))
        for world in range(beams):
            guess = self._guess(self._position, world) if world else game
            self._enter_best(candidates.ends_of_turn(pool, guess, width, places), places)
        if self._budget.routes and self._win is None and self._size >= _ROUTE_SECONDS * _POSITIONS_A_SECOND:
            from pandemic_search.routes.planner import first_turns

            seconds = self._seconds and min(_ROUTE_SHARE * self._seconds, _MOST_ROUTE_SECONDS)
            self._routed = {
                self._enter(self._replayed(line)) for line in first_turns(self._position, seconds)
            }

    def _games(self) -> list[Game]:
        if self._worlds == 1:
            return [candidate.game for candidate in self._field]
        afters = [position_after(self._position, candidate.moves) for candidate in self._field]
        seed, worlds = self._budget.seed, range(self._worlds)
        return [guessed_game(after, seed, world, secret=False) for after in afters for world in worlds]
