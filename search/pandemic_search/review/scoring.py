"""Scores one decision. A rival line is always chosen on one set of samples and measured on another."""

import math
import random
import threading
from dataclasses import dataclass, replace

from pandemic_data import rules
from pandemic_data.model.position import Phase, Position, Result
from pandemic_search import engine
from pandemic_search.advice import Advice, Budget, Plan
from pandemic_search.expectimax.candidates import position_after
from pandemic_search.review.findings import FAULTS, GOOD_LEAD, Label, Line, Verdict
from pandemic_search.review.stretches import Choice

DEFAULT_NODES = 60_000  # for the first look at a turn
CLOSER = 4  # times the first look, for a decision that may be named
_OUTSIDE_THE_ACTIONS, _BETWEEN_CARDS = 0.3, 0.1  # these have few lines to weigh
_MOST_LOOKS = 4
_SUSPECT = 0.75 * FAULTS[Label.INACCURACY]
_BETTER_RIVAL = 0.01


@dataclass(frozen=True)
class Judge:
    budget: Budget
    stop: threading.Event | None = None

    def glance(self, choice: Choice) -> Verdict:
        """Finds a rival. Its gap is flattered, since it is the best of many noisy scores."""
        verdict = Verdict(choice.before, choice.line, choice.played, 1.0)
        if position_after(choice.before, choice.played).result is Result.WON:
            return verdict
        advice = self._search(choice.before, [choice.played], look=0)
        return _compared(verdict, advice.included[0], _strongest_other(advice))

    def confirm(self, verdict: Verdict) -> Verdict:
        """Measures the gap again on fresh samples, for longer if it looks large."""
        rival, close_looks = verdict.rival, 0
        if rival is None or not (verdict.cost or is_notable(verdict)):
            return verdict
        for look in range(1, _MOST_LOOKS):
            closely = is_notable(verdict)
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
            if other and other.win - advice.included[1].win > _BETTER_RIVAL:
                rival = other.moves
            elif closely or not is_notable(verdict):
                break
        return verdict

    def win_chance(self, position: Position) -> float:
        """With best play from here."""
        if position.result:
            return float(position.result is Result.WON)
        if rules.has_choice(position):
            return self._search(position, [], look=0).plans[0].win
        if position.phase is Phase.FORECAST:  # its cards are not yet seen
            return engine.win_chance(position)
        return self._search(position, [()], look=0).included[0].win

    def _search(
        self, position: Position, include: list[Line], look: int, size: float = 1, routes: bool = False
    ) -> Advice:
        seconds, nodes = self.budget.seconds, self.budget.nodes
        if seconds is None and nodes is None:
            nodes = DEFAULT_NODES
        if position.phase not in (Phase.ACTIONS, Phase.FORECAST):
            size *= _BETWEEN_CARDS if position.infections_done and not look else _OUTSIDE_THE_ACTIONS
        budget = replace(
            self.budget,
            seconds=seconds and seconds * size,
            nodes=nodes and math.ceil(nodes * size),
            seed=random.Random(f"{self.budget.seed} {position.turn_number} {look}").getrandbits(32),
            routes=routes and self.budget.routes,
        )
        advice = engine.advise(position, budget, include=include, stop=self.stop, plans=2)
        if self.stop and self.stop.is_set():
            raise KeyboardInterrupt
        return advice


def is_notable(verdict: Verdict) -> bool:
    """Whether it might be named, as a fault or as a good find."""
    return verdict.gap >= _SUSPECT or (bool(verdict.played) and -verdict.gap >= GOOD_LEAD)


def _strongest_other(advice: Advice) -> Plan | None:
    # Lines that come to the same thing share one score.
    return next((plan for plan in advice.plans if plan.win != advice.included[0].win), None)


def _compared(verdict: Verdict, played: Plan, rival: Plan | None) -> Verdict:
    if rival is None:
        return replace(verdict, win=played.win)
    # Both margins are of gaps to the leader, whose own is nothing.
    margin = math.hypot(played.margin, rival.margin)
    return replace(verdict, win=played.win, rival=rival.moves, gap=rival.win - played.win, margin=margin)
