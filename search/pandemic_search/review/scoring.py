"""Scores one decision. A rival line is always chosen on one set of samples and measured on another."""

import math
import random
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean

from pandemic_data import rules
from pandemic_data.errors import NoAnswerError
from pandemic_data.model.moves import EpidemicCard, Move
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search import engine
from pandemic_search.advice import Advice, Budget, Plan
from pandemic_search.coaching.comparison import compare
from pandemic_search.expectimax.candidates import position_after
from pandemic_search.review.findings import FAULTS, GOOD_LEAD, Label, Line, Verdict

DEFAULT_NODES = 20_000  # for the first look at a turn
CLOSER = 4  # times the first look, for a decision that may be named
_OUTSIDE_THE_ACTIONS, _BETWEEN_CARDS = 0.3, 0.1  # these have few lines to weigh
_MOST_LOOKS = 4
_SUSPECT = 0.75 * FAULTS[Label.INACCURACY]  # a first look this near to a fault may turn out to be one
_BETTER_RIVAL = 0.01  # the lead for which a new rival is worth measuring afresh
_ORDINARY_ODDS = 1 / 20  # roughly an ordinary table's odds of winning, over the advisor's
_BOTTOM_CARDS = 8  # how many are tried, when an epidemic's city is not yet known


def score_turn(
    position: Position, played: Sequence[Move], budget: Budget, stop: threading.Event | None = None
) -> Verdict:
    """One decision, judged at `budget.level` as the review would. Setting `stop` raises KeyboardInterrupt."""
    scorer = Scorer(budget, stop)
    return scorer.confirm(scorer.first_look(position, tuple(played)))


@dataclass(frozen=True)
class Scorer:
    budget: Budget
    stop: threading.Event | None = None

    def first_look(self, position: Position, played: Line, line: int = 0, advised: bool = False) -> Verdict:
        """Finds a rival. Its gap is flattered, since it is the best of many noisy scores."""
        verdict = Verdict(position, line, played, 1.0, advised=advised)
        if position_after(position, played).result is Result.WON:
            return verdict
        advice = self._search(position, [played], look=0)
        return _compared(verdict, advice.included[0], _strongest_other(advice))

    def confirm(self, verdict: Verdict) -> Verdict:
        """The final verdict on a decision that has had its first look."""
        verdict = self._measured_again(verdict)
        if self._table_is_to_act(verdict.position):
            usual_cost = verdict.win + verdict.cost - self.win_chance(verdict.position)
            verdict = replace(verdict, usual_cost=usual_cost)
        if verdict.label in (*FAULTS, Label.GOOD_FIND) and verdict.worse is not None:
            budget = self._budget(verdict.position, _MOST_LOOKS)
            verdict = replace(
                verdict, comparison=compare(verdict.position, verdict.best, verdict.worse, budget)
            )
        return verdict

    def against(self, position: Position, played: Line, rival: Line, line: int = 0) -> Verdict:
        """The final verdict, where a strong rival is already known."""
        return self.confirm(Verdict(position, line, played, 0.0, rival, notable=True))

    def win_chance(self, position: Position) -> float:
        """At the level, or else with best play from here."""
        if position.result:
            return float(position.result is Result.WON)
        if self._table_is_to_act(position):
            return self._unsearched(position)
        with suppress(NoAnswerError):  # a hand too large to search
            if rules.has_choice(position):
                return self._search(position, [], look=0).plans[0].chance
            if position.phase in (Phase.EPIDEMIC, Phase.INFECT):
                return self._search(position, [()], look=0).included[0].chance
        return self._unsearched(position)

    def _table_is_to_act(self, position: Position) -> bool:
        """Here a search would give the chance after the best turn, which a table does not always find."""
        return self.budget.level is not None and position.turn_is_fresh

    def _unsearched(self, position: Position) -> float:
        """The network's own estimate. It knows nothing of an epidemic that is drawn and not yet played."""
        if position.result:
            return float(position.result is Result.WON)
        if position.phase is Phase.EPIDEMIC_CARD and position.infection_deck:
            bottom = sorted(position.infection_deck[-1])
            cities = random.Random(self.budget.seed).sample(bottom, min(len(bottom), _BOTTOM_CARDS))
            afters = (rules.intensify(rules.apply(position, EpidemicCard(city))) for city in cities)
            return fmean(map(self._unsearched, afters))
        return engine.win_chance(position, self.budget.level)

    def _measured_again(self, verdict: Verdict) -> Verdict:
        """Measures the gap again on fresh samples, for longer if it looks large."""
        rival, close_looks = verdict.rival, 0
        if rival is None or not (verdict.cost or verdict.notable):
            return verdict
        for look in range(1, _MOST_LOOKS):
            closely = verdict.notable
            close_looks += closely
            advice = self._search(
                verdict.position,
                [verdict.played, rival],
                look,
                size=CLOSER if closely else 1,
                routes=closely and close_looks == 1,
            )
            verdict = _compared(verdict, *advice.included)
            other = _strongest_other(advice)
            if other and lead(other, advice.included[1]) > _BETTER_RIVAL:
                rival = other.moves
            elif closely or not verdict.notable:
                break
        return verdict

    def _search(
        self, position: Position, include: list[Line], look: int, size: float = 1, routes: bool = False
    ) -> Advice:
        budget = self._budget(position, look, size, routes)
        advice = engine.advise(position, budget, include=include, stop=self.stop, plans=2)
        if self.stop and self.stop.is_set():
            raise KeyboardInterrupt
        return advice

    def _budget(self, position: Position, look: int, size: float = 1, routes: bool = False) -> Budget:
        """Each look has samples of its own."""
        seconds, nodes = self.budget.seconds, self.budget.nodes
        if seconds is None and nodes is None:
            nodes = DEFAULT_NODES
        if position.phase not in (Phase.ACTIONS, Phase.ARRANGE):
            size *= _BETWEEN_CARDS if position.infections_done and not look else _OUTSIDE_THE_ACTIONS
        return replace(
            self.budget,
            seconds=seconds and seconds * size,
            nodes=nodes and math.ceil(nodes * size),
            seed=random.Random(f"{self.budget.seed} {position.turn_number} {look}").getrandbits(32),
            routes=routes and self.budget.routes,
        )


def lead(plan: Plan, other: Plan) -> float:
    """The gap that the advisor or an ordinary table would see, whichever is wider.

    It decides where the search goes, so it must not depend on the level that was asked for.
    """

    def ordinary(win: float) -> float:
        return _ORDINARY_ODDS * win / (_ORDINARY_ODDS * win + 1 - win)

    return max(plan.win - other.win, ordinary(plan.win) - ordinary(other.win), key=abs)


def _strongest_other(advice: Advice) -> Plan | None:
    # Lines that come to the same thing share one score.
    return next((plan for plan in advice.plans if plan.win != advice.included[0].win), None)


def _compared(verdict: Verdict, played: Plan, rival: Plan | None) -> Verdict:
    if rival is None:
        return replace(verdict, win=played.chance)
    # Both margins are of gaps to the leader, whose own is nothing.
    margin = math.hypot(played.margin, rival.margin)
    gap = rival.chance - played.chance
    ahead = lead(rival, played)
    notable = not verdict.advised and (ahead >= _SUSPECT or (bool(verdict.played) and -ahead >= GOOD_LEAD))
    return replace(verdict, win=played.chance, rival=rival.moves, gap=gap, margin=margin, notable=notable)
