"""Everything that the table can ask, answered from a search that thinks while they talk."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from pandemic_advisor.session.background_search import COMPILING, BackgroundSearch, Search
from pandemic_advisor.session.plan_list import PlanList, Promises
from pandemic_advisor.wording import hints, why
from pandemic_advisor.wording.answer import Answer, Row
from pandemic_advisor.wording.names import name, who
from pandemic_advisor.wording.route import followed_words, route_view, spoiled_warning
from pandemic_advisor.wording.styled import ALARM, BOLD, GOOD, QUIET, Group, Shown, Text
from pandemic_advisor.wording.text import listed
from pandemic_data import rules
from pandemic_data.errors import IllegalError, NoAnswerError
from pandemic_data.formats.log import Step
from pandemic_data.model.board import City, Color, Event
from pandemic_data.model.entries import Entry, Pass
from pandemic_data.model.moves import Move, PlayEvent
from pandemic_data.model.position import Phase, Position
from pandemic_search.advice import Advice, Budget, Followed, Plan
from pandemic_search.coaching.comparison import options
from pandemic_search.coaching.lines import Line, end_of
from pandemic_search.coaching.shortlist import shortlist
from pandemic_search.explain import played
from pandemic_search.routes.planner import plan_meeting, plan_route
from pandemic_search.routes.route import Route

# With the search's own time, these two keep advice within a second.
PLAY_SECONDS, ROUTE_SECONDS = 0.22, 0.12
ENDINGS_SECONDS, FULL_ROUTE_SECONDS = 0.8, 0.8
SETTLED_SECONDS = 0.5  # earlier answers change too often to be worth an interruption
LATE_TURNS = 8  # a longer winning route is no more than a sketch, and is followed only on request
WORTH_A_WORD = 0.01  # the least that an unasked event must gain


class Adviser:
    """Each question takes the position in which the table has its choice.

    With `background`, the watched position is searched all along, and `notify` is called from that thread.
    """

    def __init__(
        self,
        budget: Budget | None = None,
        *,
        background: bool = True,
        notify: Callable[[Text], None] | None = None,
    ) -> None:
        self.warn_events = self.warn_cures = True
        self._background = background
        self._notify = notify or (lambda _: None)
        self._search = BackgroundSearch(budget, lambda news: self._notify(Text(news, QUIET)))
        self.interrupt = self._search.interrupt
        self._list: PlanList | None = None
        self._promises = Promises()
        self._watched: Position | None = None
        self._started = False
        self._told_better = False
        self._told_events: set[tuple[int, Phase, Event]] = set()

    def start(self) -> None:
        """Begin to load the search, which the prompt's first drawing should not wait for."""
        self._started = True
        if self._background:
            self._search.load_beside_a_prompt()
            self._resume()

    def watch(self, position: Position) -> None:
        self._watched = position
        self._resume()

    def close(self) -> None:
        self._started = False
        self._search.rest()

    def status(self) -> str:
        return self._search.status()

    def waiting(self) -> str:
        """What to say before a question that has to wait for the first launch's compiling."""
        return COMPILING if self._search.must_compile() else ""

    @property
    def level(self) -> int | None:
        return self._search.budget.level

    def set_level(self, level: int) -> None:
        """The plans on show were scored for another table, so they are dropped."""
        if level != self.level:
            self._search.set_level(level)
            self._list = None
            self._resume()

    def advise(self, position: Position, history: Sequence[Step] = ()) -> Answer:
        """`history` tells which earlier plan was played, and so what the table is expecting."""
        plans = self._list_for(position)
        advice, promises = self._search.answer(position), self._promises.open(position, history)
        with self._engine(PLAY_SECONDS) as budget:
            promised = [promise.goal for promise in promises]
            found = shortlist(
                position, advice, budget, promised=promised, shown=plans.first, stop=self.interrupt
            )
            best = found.options[0]
            route = self._route_after(position, best.moves, ROUTE_SECONDS) if best.play.expects else None
            then = _after_shuffle(best.facts.after) if position.phase is Phase.EPIDEMIC else None
            after_shuffle = then and self._search.compare(then, [], brief=True).plans[0]
            self._search.heed_interrupt()
            answer = replace(
                plans.show(found, advice, self.level, route, promises), after_shuffle=after_shuffle
            )
            plans.shown, self._told_better = answer, False
        self._promises.note(answer, promises)
        return answer

    def consult(self, position: Position) -> Answer:
        """The same, with what only programs are given: always the route, and its odds if it soon wins."""
        answer = self.advise(position)
        if not answer.route:
            answer = replace(answer, route=self._route_after(position, answer.best.plan.moves, ROUTE_SECONDS))
        if answer.route and len(answer.route.turns) <= LATE_TURNS:
            return replace(answer, followed=self._follow(position, answer.route))
        return answer

    def best_entries(self, position: Position) -> list[Entry]:
        """The best plan as entries for the log, without reasons and without showing it."""
        self._list_for(position)
        return entries_of(position, shortlist(position, self._search.answer(position), None).plans[0].moves)

    def shown(self, position: Position) -> Answer | None:
        plans = self._list
        return plans.shown if plans and plans.position == position else None

    def path(self, position: Position) -> tuple[tuple[City, City], ...]:
        """The legs of the best plan, once it has been asked for."""
        answer = self.shown(position)
        return answer.path() if answer else ()

    def plan(self, position: Position, number: int) -> Line:
        return self._list_for(position).row(number).plan.moves

    def hint(self, position: Position) -> Shown | None:
        """None once this position has had its hint, when the plans are due."""
        if not rules.has_choice(position):
            return hints.threat(position)
        plans = self._list_for(position)
        again, plans.hinted = plans.hinted, True
        return None if again else hints.hint(position)

    def why(self, position: Position, numbers: Sequence[int] = (), history: Sequence[Step] = ()) -> Shown:
        """One plan, the best if none is named, against its nearest rival. Or two, side by side."""
        plans = self._list_for(position)
        if not plans.shown and not (numbers and all(map(plans.has, numbers))):
            self.advise(position, history)
        row, *others = map(plans.row, dict.fromkeys(numbers or [1]))
        if others:
            return self._side_by_side(position, row, others[0])
        rival = 2 if row.number == 1 else 1
        obvious = plans.shown.obvious if plans.shown and row.number == 1 else ()
        return why.explained(
            position, row, plans.row(rival) if plans.has(rival) else None, obvious, self.level
        )

    def attempt(self, position: Position, moves: Sequence[Move]) -> Shown:
        """Score the table's own idea with the same draws as plan 1, give it a number, and compare the two."""
        plans, line = self._list_for(position), tuple(moves)
        after = played(position, line)
        if after.over_limit and after.phase in (Phase.ACTIONS, Phase.INFECT):
            player = who(position, after.over_limit[0])
            raise IllegalError(f"That leaves {player} over the hand limit: add the discard to your idea.")
        if not plans.find(line):
            self._score(plans, line)
        row = plans.find(line)
        assert row
        if row.number == 1:
            return Group(Text("That is plan 1, the best found.", GOOD), self.why(position, [1]))
        return self._side_by_side(position, row, plans.row(1))

    def route(self, position: Position, color: Color | None = None, collector: int | None = None) -> Shown:
        """Once plans are shown, the route for all colours starts with the best of them."""
        route, followed = self.find_route(position, color, collector)
        parts = [route_view(route, position)]
        answer = self.shown(position) if color is None else None
        if answer and route.turns and route.turns[0].moves == answer.best.plan.moves:
            parts.insert(0, Text("Starting with plan 1:", BOLD))
        if followed:
            parts.append(Text(followed_words(followed)))
        return Group(*parts)

    def find_route(
        self, position: Position, color: Color | None = None, collector: int | None = None
    ) -> tuple[Route, Followed | None]:
        """The route, and its risk if it wins the game."""
        answer = self.shown(position) if color is None else None
        route = answer.route if answer else None
        if answer and (route is None or route.timed_out):
            route = self._route_after(position, answer.best.plan.moves, FULL_ROUTE_SECONDS)
        route = route or plan_route(position, color=color, collector=collector, seconds=self._route_seconds)
        return route, self._follow(position, route)

    def meet(self, position: Position, first: int, second: int) -> Shown:
        return route_view(plan_meeting(position, first, second, seconds=self._route_seconds), position)

    def warnings(self, before: Position, after: Position) -> list[Text]:
        warning = spoiled_warning(before, after) if self.warn_cures else None
        return [Text(warning, ALARM)] if warning else []

    @property
    def _route_seconds(self) -> float | None:
        return FULL_ROUTE_SECONDS if self._search.timed else None

    @contextmanager
    def _engine(self, seconds: float) -> Iterator[Budget]:
        """Takes the engine from the background search for a while. Gives a budget of so many seconds."""
        self._search.rest()
        try:
            self._search.load().wait(self.interrupt)
            yield self._search.lasting(seconds)
        finally:
            self._resume()

    def _score(self, plans: PlanList, line: Line) -> None:
        position, first = plans.position, plans.first
        with self._engine(PLAY_SECONDS) as budget:
            advice = self._search.compare(position, [line] if first is None else [line, first])
            idea, rival = advice.included[0], advice.plans[0] if first is None else advice.included[1]
            if end_of(position, line) == end_of(position, rival.moves):
                rival = idea
            lines = [line, rival.moves]
            option, best = options(position, lines, budget, stop=self.interrupt)
        self._search.heed_interrupt()
        if first is None:
            plans.add_first(rival, best, advice.win_margin)
        if rival is not idea:
            plans.add_idea(idea, option, rival)

    def _side_by_side(self, position: Position, first: Row, second: Row) -> Shown:
        with self._engine(ENDINGS_SECONDS) as budget:
            lines = [first.plan.moves, second.plan.moves]
            ends = options(position, lines, budget, to_the_end=True, stop=self.interrupt)
        self._search.heed_interrupt()
        return why.side_by_side(position, first, second, ends, self.level)

    def _route_after(self, position: Position, moves: Line, seconds: float) -> Route | None:
        """The route that starts with these moves. None outside the actions, or if they end the game."""
        if position.phase is not Phase.ACTIONS or played(position, moves).phase is not Phase.ACTIONS:
            return None
        # Where the answer must repeat, the solver's work is limited in place of its time.
        limit, effort = (seconds, 1.0) if self._search.timed else (None, seconds / FULL_ROUTE_SECONDS)
        return plan_route(position, seconds=limit, effort=effort, after=moves)

    def _resume(self) -> None:
        position = self._watched
        if self._background and self._started and position is not None and rules.has_choice(position):
            unasked = self.warn_events and position.phase is Phase.EPIDEMIC and not self.shown(position)
            self._search.ponder(position, self._on_update, _after_shuffle(position) if unasked else None)
        elif self._background:
            self._search.rest()

    def _list_for(self, position: Position) -> PlanList:
        if not rules.has_choice(position):
            raise NoAnswerError(f"There is nothing to choose now. {rules.awaited(position)}")
        if self._list is None or self._list.position != position:
            self._list = PlanList(position)
        return self._list

    def _follow(self, position: Position, route: Route) -> Followed | None:
        if not (route.wins and len(route.turns) > 1 and position.phase is Phase.ACTIONS):
            return None
        if notice := self.waiting():
            self._notify(Text(notice, QUIET))
        with self._engine(PLAY_SECONDS) as budget:
            from pandemic_search import engine

            return engine.follow(position, [turn.moves for turn in route.turns], budget)

    def _on_update(self, search: Search) -> None:
        if search.advice is None or not (search.finished or search.seconds >= SETTLED_SECONDS):
            return
        position = search.position
        if (plans := self._list) and self.shown(position):
            if not self._told_better and plans.position == position and plans.beaten(search.advice):
                self._told_better = True
                self._notify(Text("More thought has found better than plan 1: type ? to see.", GOOD))
        elif self.warn_events and not search.asked:
            keys = [(position.turn_number, position.phase, event) for event in urgent_events(search.advice)]
            if events := [key[2] for key in keys if key not in self._told_events]:
                self._told_events.update(keys)
                self._notify(_event_warning(events, position))


def entries_of(position: Position, moves: Line) -> list[Entry]:
    """A plan's moves, and a pass for any actions that it leaves."""
    after = played(position, moves)
    unspent = position.phase is after.phase is Phase.ACTIONS and after.actions_left and not after.over_limit
    return [*moves, Pass()] if unspent else [*moves]


def _after_shuffle(position: Position) -> Position | None:
    """Any choice that follows Intensify, which needs no entry: the table never gets to ask there."""
    after = rules.intensify(position)
    more = after.over_limit or after.held_events - {Event.RESILIENT_POPULATION}
    return after if more and rules.has_choice(after) else None


def urgent_events(advice: Advice) -> list[Event]:
    """The events of the best plan, if every plan that keeps them is clearly worse."""

    def events(plan: Plan) -> list[Event]:
        return [move.event for move in plan.moves if isinstance(move, PlayEvent)]

    best = advice.plans[0]
    close = [plan for plan in advice.plans if best.chance - plan.chance <= max(plan.margin, WORTH_A_WORD)]
    if len(close) == len(advice.plans):  # the plans that keep them may be as close, just off the list
        return []
    return [event for event in events(best) if all(event in events(plan) for plan in close)]


def _event_warning(events: Sequence[Event], position: Position) -> Text:
    when = {Phase.EPIDEMIC: "before you shuffle", Phase.ACTIONS: "this turn"}.get(position.phase, "now")
    verb = "is" if len(events) == 1 else "are"
    cards = listed(name(event, position) for event in events)
    return Text(f"{cards} {verb} worth playing {when}: type ? to see how.", GOOD)
