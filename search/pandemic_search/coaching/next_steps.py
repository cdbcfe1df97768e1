"""The next steps of the route that the sampled play bears out, kept steady from one turn to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from pandemic_search.coaching.comparison import Option
from pandemic_search.coaching.continuation import Act, Expectation, Goal
from pandemic_search.routes.route import Route

MOST_STEPS = 2
_IN_DOUBT = 0.2
_STILL_LIKELY = 0.5  # lower than the chance that a new step needs, so that sampling noise drops none


@dataclass(frozen=True)
class Promise:
    """A cure or a hand-over that the table was told to expect."""

    goal: Goal
    turn_number: int


@dataclass(frozen=True)
class Change:
    """A promise that the best plan does not keep."""

    promise: Promise
    now: Expectation | None  # when it comes instead, if within the round
    in_doubt: bool = False  # it is no longer likely, but far from ruled out


def promise_of(expected: Expectation, option: Option) -> Promise:
    return Promise(expected.deed.goal, option.facts.before.turn_number + expected.within)


def standing(option: Option, promises: Sequence[Promise]) -> list[Expectation]:
    """The earlier promises that are still to be expected after this plan."""
    found = (
        option.play.expectation(p.goal, _STILL_LIKELY) for p in promises if p.goal not in option.idea.goals
    )
    return [expected for expected in found if expected]


def next_steps(best: Option, route: Route | None, promises: Sequence[Promise]) -> tuple[Expectation, ...]:
    """In order of time. A step that was promised keeps its place, even if a new route would do without it."""
    planned: set[Goal] = set()
    if route:
        planned.update((Act.HANDOVER, handover.card) for handover in route.handovers)
        planned.update((Act.CURE, cure.color) for cure in route.cures)
    steps = {expected.deed.goal: expected for expected in standing(best, promises)}
    for expected in best.play.expects:
        # A route that was cut short rules nothing out, so that the steps do not hang on the machine's speed.
        if expected.deed.goal in planned or (route and route.timed_out):
            steps.setdefault(expected.deed.goal, expected)
    kept = list(steps.values())[:MOST_STEPS]
    return tuple(sorted(kept, key=lambda step: (step.within, step.deed.act is Act.CURE)))


def changes(best: Option, promises: Sequence[Promise]) -> tuple[Change, ...]:
    """Those of cures first."""
    if best.facts.after.result:
        return ()
    found = []
    for promise in promises:
        now = best.play.expectation(promise.goal, _STILL_LIKELY)
        on_time = now and promise_of(now, best).turn_number <= promise.turn_number
        if not on_time and promise.goal not in best.idea.goals:
            found.append(Change(promise, now, best.play.chance(promise.goal, best.play.round) >= _IN_DOUBT))
    return tuple(sorted(found, key=lambda change: change.promise.goal[0] is not Act.CURE))
