"""Everything that the table can ask, answered from a search that thinks while they talk."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.console import Group, RenderableType
from rich.text import Text

from pandemic_advisor.session.background_search import COMPILING, Search, Thinker
from pandemic_advisor.session.plan_list import FULL_ROUTE_SECONDS, Answer, Sheet
from pandemic_advisor.terminal.views import plans as plan_views
from pandemic_advisor.terminal.views.map import Leg
from pandemic_advisor.terminal.views.route import route_view, spoiled_warning
from pandemic_advisor.wording import hints
from pandemic_advisor.wording.text import ALARM, GOOD, QUIET, listed, name, role_name
from pandemic_data import rules
from pandemic_data.errors import IllegalError, NoAnswerError
from pandemic_data.model.board import Color, Event
from pandemic_data.model.moves import Move, PlayEvent
from pandemic_data.model.position import Phase, Position
from pandemic_search.advice import Advice, Budget, Followed, Plan
from pandemic_search.explain import played
from pandemic_search.routes.planner import plan_meeting, plan_route
from pandemic_search.routes.route import Route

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
        self._thinker = Thinker(budget, lambda news: self._notify(Text(news, QUIET)))
        self.interrupt = self._thinker.interrupt
        self._sheet: Sheet | None = None
        self._watched: Position | None = None
        self._started = False
        self._told_better = False
        self._told_events: set[tuple[int, Phase, Event]] = set()

    def start(self) -> None:
        """Begin to load the search, which the prompt's first drawing should not wait for."""
        self._started = True
        if self._background:
            self._thinker.load_beside_a_prompt()
            self._resume()

    def watch(self, position: Position) -> None:
        self._watched = position
        self._resume()

    def close(self) -> None:
        self._started = False
        self._thinker.rest()

    def status(self) -> str:
        return self._thinker.status()

    def waiting(self) -> str:
        """What to say before a question that has to wait for the first launch's compiling."""
        return COMPILING if self._thinker.must_compile() else ""

    def advise(self, position: Position) -> RenderableType:
        return plan_views.PlansView(self.consult(position))

    def consult(self, position: Position) -> Answer:
        """The plans for this position, numbered and explained."""
        sheet = self._sheet_for(position)
        answer = sheet.rank(self._thinker.answer(position))
        if answer.route and len(answer.route.turns) <= LATE_TURNS:
            answer = replace(answer, followed=self._follow(position, answer.route))
        if position.phase is Phase.EPIDEMIC and (
            then := _after_shuffle(played(position, answer.best.plan.moves))
        ):
            answer = replace(answer, after_shuffle=self._thinker.compare(then, [], brief=True).plans[0])
        sheet.shown, self._told_better = answer, False
        self._resume()
        return answer

    def path(self, position: Position) -> tuple[Leg, ...]:
        """The legs of the best plan, once it has been asked for."""
        answer = self._shown(position)
        return answer.path() if answer else ()

    def plan(self, position: Position, number: int) -> tuple[Move, ...]:
        return self._sheet_for(position).row(number).plan.moves

    def why(self, position: Position, number: int | None = None) -> RenderableType:
        """With no number, the best plan."""
        sheet = self._sheet_for(position)
        if number is None or not sheet.has(number):
            best = (sheet.shown or self.consult(position)).best.number
            number = best if number is None else number
        return plan_views.why_view(sheet.row(number), sheet)

    def attempt(self, position: Position, moves: Sequence[Move]) -> RenderableType:
        """Score the table's own idea with the same draws as the best plan, and give it a number."""
        sheet = self._sheet_for(position)
        after = played(position, moves)
        if after.over_limit and after.phase in (Phase.ACTIONS, Phase.INFECT):
            who = role_name(after, after.over_limit[0])
            raise IllegalError(f"That leaves the {who} over the hand limit: add the discard to your idea.")
        shown = [sheet.shown.best.plan.moves] if sheet.shown else []
        advice = self._thinker.compare(position, [tuple(moves), *shown])
        self._resume()
        # The idea is measured against the plan on the screen, unless this search beats that one clearly.
        for rival in advice.included[1:]:
            if advice.plans[0].win - rival.win <= rival.margin:
                advice = _measured_from(rival, advice)
        return plan_views.idea_view(sheet.add_idea(advice.included[0], advice), sheet)

    def threat(self, position: Position) -> RenderableType:
        return hints.threat(position)

    def goal(self, position: Position) -> RenderableType:
        return hints.goal(position)

    def route(
        self, position: Position, color: Color | None = None, collector: int | None = None
    ) -> RenderableType:
        """Once plans are shown, the route for all colours starts with the best of them."""
        route, followed = self.find_route(position, color, collector)
        parts = [route_view(route, position)]
        if color is None and (answer := self._shown(position)) and answer.route:
            parts.insert(0, Text(f"Starting with plan {answer.best.number}:", "bold"))
        if followed:
            parts.append(plan_views.followed_text(followed))
        return Group(*parts)

    def find_route(
        self, position: Position, color: Color | None = None, collector: int | None = None
    ) -> tuple[Route, Followed | None]:
        """The route, and its risk if it wins the game."""
        answer = self._shown(position) if color is None else None
        route = self._sheet_for(position).full_route(answer.best.plan.moves) if answer else None
        route = route or plan_route(position, color=color, collector=collector, seconds=self._route_seconds)
        return route, self._follow(position, route)

    def meet(self, position: Position, first: int, second: int) -> RenderableType:
        return route_view(plan_meeting(position, first, second, seconds=self._route_seconds), position)

    def warnings(self, before: Position, after: Position) -> list[Text]:
        warning = spoiled_warning(before, after) if self.warn_cures else None
        return [Text(warning, ALARM)] if warning else []

    @property
    def _route_seconds(self) -> float | None:
        return FULL_ROUTE_SECONDS if self._thinker.timed else None

    def _resume(self) -> None:
        position = self._watched
        if self._background and self._started and position is not None and rules.has_choice(position):
            unasked = self.warn_events and position.phase is Phase.EPIDEMIC and not self._shown(position)
            self._thinker.ponder(position, self._on_update, _after_shuffle(position) if unasked else None)
        elif self._background:
            self._thinker.rest()

    def _sheet_for(self, position: Position) -> Sheet:
        if not rules.has_choice(position):
            raise NoAnswerError(f"There is nothing to choose now. {rules.awaited(position)}")
        if self._sheet is None or self._sheet.position != position:
            self._sheet = Sheet(position, timed=self._thinker.timed)
        return self._sheet

    def _shown(self, position: Position) -> Answer | None:
        sheet = self._sheet
        return sheet.shown if sheet and sheet.position == position else None

    def _follow(self, position: Position, route: Route | None) -> Followed | None:
        if not (route and route.wins and len(route.turns) > 1 and position.phase is Phase.ACTIONS):
            return None
        if notice := self.waiting():
            self._notify(Text(notice, QUIET))
        followed = self._thinker.follow(position, [turn.moves for turn in route.turns])
        self._resume()
        return followed

    def _on_update(self, search: Search) -> None:
        if search.advice is None or not (search.finished or search.seconds >= SETTLED_SECONDS):
            return
        position = search.position
        if (sheet := self._sheet) and (answer := self._shown(position)):
            if not self._told_better and sheet.position == position and sheet.beaten(search.advice):
                self._told_better = True
                number = answer.best.number
                self._notify(Text(f"More thought has found better than plan {number}: type ? to see.", GOOD))
        elif self.warn_events and not search.asked:
            keys = [(position.turn_number, position.phase, event) for event in urgent_events(search.advice)]
            if events := [key[2] for key in keys if key not in self._told_events]:
                self._told_events.update(keys)
                self._notify(_event_warning(events, position))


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
    close = [plan for plan in advice.plans if best.win - plan.win <= max(plan.margin, WORTH_A_WORD)]
    if len(close) == len(advice.plans):  # the plans that keep them may be as close, just off the list
        return []
    return [event for event in events(best) if all(event in events(plan) for plan in close)]


def _event_warning(events: Sequence[Event], position: Position) -> Text:
    when = {Phase.EPIDEMIC: "before you shuffle", Phase.ACTIONS: "this turn"}.get(position.phase, "now")
    verb = "is" if len(events) == 1 else "are"
    return Text(f"{listed(map(name, events))} {verb} worth playing {when}: type ? to see how.", GOOD)


def _measured_from(rival: Plan, advice: Advice) -> Advice:
    """The same advice with `rival` first. The sum of two margins to the old best bounds the new one."""
    idea = advice.included[0]
    return replace(advice, plans=(rival,), included=(replace(idea, margin=idea.margin + rival.margin),))
