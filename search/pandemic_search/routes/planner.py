"""Plans routes. Cheap to import: OR-Tools is loaded by the first solve, or by `load_solver`."""

import importlib
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pandemic_data import rules
from pandemic_data.board import COLOR_OF, Color, Role
from pandemic_data.errors import IllegalError, NoAnswerError
from pandemic_data.moves import Move
from pandemic_data.position import Phase, Position
from pandemic_search.routes import goals, outlook
from pandemic_search.routes.goals import Goal
from pandemic_search.routes.itinerary import Merit
from pandemic_search.routes.replay import Replay
from pandemic_search.routes.route import Prospect, Route
from pandemic_search.routes.script import script

SECONDS = 0.85
WORK = 0.3  # CP-SAT's deterministic time for a route, which is about as long as SECONDS
CANDIDATE_WORK = 0.02
SHARES_AHEAD = 2  # the hand-overs planned for a colour that still waits for draws
SHORT_HORIZON = 3

_loaded = False


def load_solver() -> None:
    global _loaded
    importlib.import_module("pandemic_search.routes.solver")
    _loaded = True


class _Planner:
    """Solves one model after another out of one allowance."""

    def __init__(self, seconds: float | None, work: float) -> None:
        self.deadline = math.inf if seconds is None else time.monotonic() + seconds
        self.work = work
        self.solved = False
        self.refused = 0  # solutions that the rules did not accept

    @property
    def spent(self) -> bool:
        return self.work <= 0 or time.monotonic() >= self.deadline

    def extend(
        self, start: Replay, goal: Goal, horizon: int, beat: Merit | None = None, share: float = 1.0
    ) -> tuple[Replay | None, bool]:
        """The best way on from `start`, if one is found, and whether the search was complete."""
        from pandemic_search.routes.solver import solve

        now, horizon = time.monotonic(), min(horizon, start.turns_left)
        deadline = now + (self.deadline - now) * share
        solution = solve(start.position, goal, horizon, beat or Merit(), self.work * share, deadline)
        self.work -= solution.work
        self.solved = True
        if solution.itinerary is None:
            return None, solution.proved
        replay = start.copy()
        try:
            replay.follow(script(start.position, solution.itinerary))
        except IllegalError:
            self.refused += 1
            return None, False
        return replay, solution.proved

    def reach(self, start: Replay, goal: Goal, share: float = 1.0) -> tuple[Replay | None, bool]:
        """Looks two rounds ahead, and to the end of the deck if that is not enough."""
        near = 2 * len(start.position.players) + 1
        whole = Merit(goal.most)
        if near < start.turns_left:
            replay, proved = self.extend(start, goal, near, whole, share)
            if replay or not proved:
                return replay, proved
        return self.extend(start, goal, start.turns_left, share=share)

    def _one_by_one(self, start: Replay, colors: Sequence[Color]) -> Replay:
        """A quick first route, which takes each colour only when the last is cured."""
        replay = start
        for i, color in enumerate(colors):
            position = replay.position
            seats = goals.collectors(position, color, replay.turns_left)
            if seats and position.phase is not Phase.OVER:
                goal = goals.cure_goal(position, {color: seats[:1]}, helpers=False)
                later = {c for s in range(len(position.players)) for c in outlook.cards_of(position, s)}
                keep = goal.keep | {card for card in later if COLOR_OF[card] in colors[i + 1 :]}
                replay = self.reach(replay, replace(goal, keep=keep), 0.3)[0] or replay
        return replay

    def cure(self, start: Replay, colors: Sequence[Color], collector: int | None) -> tuple[Replay, bool]:
        """Each model is wider than the last, and is asked only for something better in no more turns."""
        position = start.position

        def choices(horizon: int) -> dict[Color, list[int]]:
            found = {}
            for color in colors:
                seats = [s for s in goals.collectors(position, color, horizon) if collector in (None, s)]
                if seats:
                    needs = [goals.shares_needed(position, seat, color) for seat in seats]
                    most = math.inf if horizon <= SHORT_HORIZON else needs[0] + 1
                    found[color] = [seat for seat, need in zip(seats, needs, strict=True) if need <= most]
            return found

        able = choices(start.turns_left)
        if not able:
            return start, True
        colors = sorted(able, key=lambda color: goals.shares_needed(position, able[color][0], color))
        first = {color: able[color][:1] for color in colors}

        def horizon(replay: Replay) -> int:
            merit = replay.merit(start)
            return merit.turns if merit.score == len(colors) else start.turns_left

        if len(colors) == 1:
            found, proved = self.reach(start, goals.cure_goal(position, first), 0.6)
            best = found or start
            wider = {
                c: s
                for c, seats in choices(horizon(best)).items()
                if (s := [x for x in seats if x not in first[c]])
            }
        else:
            best = self._one_by_one(start, colors)
            proved = True
            if choices(horizon(best)) != first:
                found, _ = self.extend(
                    start, goals.cure_goal(position, first), horizon(best), best.merit(start), 0.7
                )
                best = found or best
            wider = choices(horizon(best))
        if wider:
            found, complete = self.extend(
                start, goals.cure_goal(position, wider), horizon(best), best.merit(start)
            )
            best, proved = found or best, proved and complete
        return best, proved

    def gather(self, start: Replay, prospect: Prospect, most: int) -> tuple[Replay | None, bool]:
        shares = outlook.shares_for(start.position, prospect.player, prospect.color)
        return self.reach(start, goals.share_goal(start.position, shares, min(most, len(prospect.shares))))


def _begin(position: Position, after: Sequence[Move] | None) -> Replay:
    if position.phase in (Phase.SETUP, Phase.OVER):
        raise NoAnswerError(rules.awaited(position))
    replay = Replay(position)
    for move in after or ():
        replay.play(move)
    replay.skip_cards(end_actions=after is not None)
    return replay


def _worth_gathering(prospect: Prospect) -> bool:
    return bool(prospect.shares) and prospect.spare >= 0 and prospect.chance_after > 0


def _prospects(position: Position, color: Color | None, collector: int | None) -> list[Prospect]:
    found = outlook.prospects(position, collector)
    return [prospect for prospect in found if color in (None, prospect.color)]


def plan_route(
    position: Position,
    *,
    seconds: float | None = SECONDS,
    color: Color | None = None,
    collector: int | None = None,
    after: Sequence[Move] | None = None,
    effort: float = 1.0,
) -> Route:
    """The most cures from the cards in hand, then the fewest turns, then the fewest actions.

    If no cure can be made, the hand-overs that bring one closest. `color` and `collector` narrow the
    question, and `after` fixes this turn's moves. `effort` scales the solver's allowance of work. With
    `seconds=None` that is the only limit, so the answer repeats.
    """
    start = _begin(position, after)
    if color in position.cured:
        raise NoAnswerError(f"{color.capitalize()} is already cured.")
    if start.position.phase is Phase.OVER:
        return start.route()
    load_solver()
    planner = _Planner(seconds, WORK * effort)
    colors = [c for c in outlook.uncured(start.position) if color in (None, c)]
    best, proved = planner.cure(start, colors, collector)
    if best is start:
        hopeful = filter(_worth_gathering, _prospects(start.position, color, collector))
        if prospect := next(hopeful, None):
            found, complete = planner.gather(start, prospect, len(prospect.shares) if color else SHARES_AHEAD)
            best, proved = found or start, proved and complete
    route = best.route()
    left = _prospects(best.without_spent_cards(start), color, collector)
    return replace(
        route,
        optimal=proved and planner.solved,
        timed_out=not proved and not planner.refused,
        winnable=outlook.can_be_won(start.position),
        prospects=tuple(prospect for prospect in left if prospect.color not in route.colors),
    )


def plan_meeting(position: Position, first: int, second: int, *, seconds: float | None = SECONDS) -> Route:
    """The soonest that two pawns can stand in one city and, as `exchange`, their soonest useful hand-over."""
    start = _begin(position, None)
    if first == second:
        raise NoAnswerError("A meeting takes two different players.")
    load_solver()
    planner, position = _Planner(seconds, WORK), start.position

    def answer(goal: Goal, share: float) -> Route:
        found, proved = planner.reach(start, goal, share)
        return replace((found or start).route(), optimal=proved, timed_out=not proved and not planner.refused)

    route = answer(goals.meeting_goal(position, first, second), 0.5)
    shares = [
        share
        for giver, taker in ((first, second), (second, first))
        for color in outlook.uncured(position)
        if 0 < outlook.missing(position, taker, color) <= outlook.missing(position, giver, color)
        for share in outlook.shares_for(position, taker, color)
        if share.giver == giver and outlook.spare(position, color) >= 0
    ]
    exchange = answer(goals.share_goal(position, shares, 1), 1.0) if shares else None
    return replace(route, exchange=exchange if exchange and exchange.handovers else None)


def _candidate_goals(position: Position) -> Iterator[Goal]:
    """The goals that this turn can serve, the nearest cure first."""
    horizon = len(outlook.actions_by_turn(position))
    moves_others = position.current.role is Role.DISPATCHER
    able = {c: seats for c in outlook.uncured(position) if (seats := goals.collectors(position, c, horizon))}
    found = []
    for prospect in outlook.prospects(position):
        seats = able.get(prospect.color, [])
        if seats and goals.shares_needed(position, seats[0], prospect.color) <= SHARES_AHEAD:
            found.append(goals.cure_goal(position, {prospect.color: seats[:1]}, helpers=False))
        elif _worth_gathering(prospect) and prospect.missing - len(prospect.shares) <= 1:
            shares = outlook.shares_for(position, prospect.player, prospect.color)
            found.append(replace(goals.share_goal(position, shares, 1), helpers=False))
    for goal in sorted(found, key=lambda goal: (not goal.cures, goal.stages)):
        if moves_others or any(position.turn in goals.involved(task) for task in goal.tasks):
            yield goal
    if len(able) > 1:
        yield goals.cure_goal(position, {color: seats[:1] for color, seats in able.items()}, helpers=False)


def first_turns(position: Position, seconds: float | None) -> list[tuple[Move, ...]]:
    """This turn's moves in the route to each cure, for the search to weigh. Actions may be left over.

    With `seconds` it gives what it has found by then, and nothing until `load_solver` has been called.
    """
    if position.phase is not Phase.ACTIONS or not position.actions_left:
        return []
    if seconds is not None and not _loaded:
        return []
    planner, start = _Planner(seconds, CANDIDATE_WORK), Replay(position)
    found = []
    for goal in _candidate_goals(position):
        if planner.spent:
            break
        replay, _ = planner.extend(start, goal, 2 * len(position.players) + 1, Merit(goal.most))
        if replay and replay.turns[0].moves and not replay.turns[0].hidden_discards:
            found.append(replay.turns[0].moves)
    return list(dict.fromkeys(found))
