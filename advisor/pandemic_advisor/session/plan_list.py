"""The plans shown for one position. A number, once given, means the same moves until the position changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from pandemic_advisor.terminal.views.route import next_meeting
from pandemic_advisor.wording.reasons import reason
from pandemic_data.errors import NoAnswerError
from pandemic_data.model.board import City
from pandemic_data.model.moves import Move
from pandemic_data.model.position import Phase, Position
from pandemic_search.advice import Advice, Followed, Plan
from pandemic_search.explain import meetings_set_up, played
from pandemic_search.routes.planner import plan_route
from pandemic_search.routes.route import Route

SHOWN_PLANS = 3
BEST_ROUTE_SECONDS, OTHER_ROUTE_SECONDS, FULL_ROUTE_SECONDS = 0.12, 0.04, 0.8


@dataclass(frozen=True)
class Row:
    number: int
    plan: Plan
    best: Plan  # the best plan of the search that scored this one
    win_margin: float  # of that best plan
    reason: str = ""
    meeting: str | None = None

    @property
    def gap(self) -> float:
        return self.best.win - self.plan.win

    @property
    def too_close(self) -> bool:
        # As printed: "0.3 ±0.3" must not pass for a clear gap.
        return round(abs(self.gap), 3) <= max(round(self.plan.margin, 3), 0.001)


@dataclass(frozen=True)
class Answer:
    """One reply to "what should we do?"."""

    position: Position
    rows: tuple[Row, ...]  # best first
    depth: int
    positions: int
    route: Route | None  # starts with the best plan
    replaced: int | None = None  # the plan that the reply before this one had as best
    followed: Followed | None = None  # how the route fares, if it wins
    after_shuffle: Plan | None = None  # what follows the best plan, once Intensify is done

    @property
    def best(self) -> Row:
        return self.rows[0]

    def path(self) -> tuple[tuple[City, City], ...]:
        """Each leg that a pawn travels in the best plan."""
        legs, position = [], self.position
        for move in self.best.plan.moves:
            before, position = position, played(position, [move])
            for old, new in zip(before.players, position.players, strict=True):
                if old.city is not new.city:
                    legs.append((old.city, new.city))
        return tuple(legs)


class Sheet:
    def __init__(self, position: Position, *, timed: bool = True) -> None:
        self.position = position
        self.shown: Answer | None = None
        self._timed = timed
        self._rows: dict[Position, Row] = {}  # by where their moves lead
        self._routes: dict[tuple[Move, ...], Route] = {}

    def has(self, number: int) -> bool:
        return any(row.number == number for row in self._rows.values())

    def row(self, number: int) -> Row:
        numbers = {row.number: row for row in self._rows.values()}
        if not numbers:
            raise NoAnswerError("No plan has been shown for this position. Type ? to see the plans.")
        if number not in numbers:
            raise NoAnswerError(f"There is no plan {number}, only {', '.join(map(str, sorted(numbers)))}.")
        return numbers[number]

    def rank(self, advice: Advice) -> Answer:
        rows = tuple(self._enter(plan, advice, first_number=1) for plan in advice.plans[:SHOWN_PLANS])
        replaced = self.shown.best.number if self.shown and self.shown.best.number != rows[0].number else None
        route = self.route(rows[0].plan.moves)
        return Answer(self.position, rows, advice.depth, advice.positions, route, replaced)

    def number_of(self, moves: Sequence[Move]) -> int | None:
        row = self._rows.get(self._end(moves))
        return row.number if row else None

    def add_idea(self, plan: Plan, advice: Advice) -> Row:
        # The first numbers are kept for the advisor's plans, so that 1 starts as its best.
        return self._enter(plan, advice, first_number=SHOWN_PLANS + 1)

    def same(self, first: Sequence[Move], second: Sequence[Move]) -> bool:
        return self._end(first) == self._end(second)

    def beaten(self, advice: Advice) -> bool:
        """This later advice puts the plan shown as best behind another, beyond the margin."""
        if not self.shown or advice.positions <= self.shown.positions:
            return False
        best, shown = advice.plans[0], self.shown.best.plan
        again = next((plan for plan in advice.plans if self.same(plan.moves, shown.moves)), advice.plans[-1])
        return best.win - again.win > again.margin

    def route(self, moves: tuple[Move, ...], seconds: float = BEST_ROUTE_SECONDS) -> Route | None:
        """The route that starts with these moves. None outside the actions, or if they end the game."""
        if (
            self.position.phase is not Phase.ACTIONS
            or played(self.position, moves).phase is not Phase.ACTIONS
        ):
            return None
        if moves not in self._routes:
            # Where the answer must repeat, the solver's work is limited in place of its time.
            limit, effort = (seconds, 1.0) if self._timed else (None, seconds / FULL_ROUTE_SECONDS)
            self._routes[moves] = plan_route(self.position, seconds=limit, effort=effort, after=moves)
        return self._routes[moves]

    def full_route(self, moves: tuple[Move, ...]) -> Route | None:
        """The same, solved again with more time if the quick solve beside the advice ran out of it."""
        quick = self.route(moves)
        if quick and quick.timed_out:
            del self._routes[moves]
        return self.route(moves, FULL_ROUTE_SECONDS)

    def _end(self, moves: Sequence[Move]) -> Position:
        # Lines that differ only in their order, or in actions wasted, are one plan.
        return replace(played(self.position, moves), actions_left=0, operations_flight_used=False)

    def _enter(self, plan: Plan, advice: Advice, first_number: int) -> Row:
        end, best = self._end(plan.moves), advice.plans[0]
        if old := self._rows.get(end):
            row = replace(
                old, plan=replace(plan, moves=old.plan.moves), best=best, win_margin=advice.win_margin
            )
        else:
            taken = {row.number for row in self._rows.values()}
            number = next(n for n in count(first_number) if n not in taken)
            route = self.route(plan.moves, BEST_ROUTE_SECONDS if plan is best else OTHER_ROUTE_SECONDS)
            meetings = meetings_set_up(self.position, plan.moves, route) if route else ()
            meeting = next_meeting(replace(route, handovers=meetings), self.position) if route else None
            row = Row(
                number, plan, best, advice.win_margin, reason(self.position, plan.moves, meeting), meeting
            )
        self._rows[end] = row
        return row
