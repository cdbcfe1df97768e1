"""The public functions. Each takes a game and returns what its command prints with --json."""

from collections.abc import Mapping
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from pandemic_advisor.limits import check_budget
from pandemic_data.errors import IllegalError, PandemicError
from pandemic_data.formats import files, jsonio
from pandemic_data.formats.log import Game
from pandemic_data.formats.names import STANDARD, Names
from pandemic_data.model.board import Color, Role
from pandemic_data.model.position import Position
from pandemic_search.advice import Budget, Followed, Plan
from pandemic_search.routes.route import Route

if TYPE_CHECKING:
    from pandemic_advisor.session.plan_list import Answer

Source = str | PathLike[str] | TextIO | Mapping[str, Any]
Json = dict[str, Any]


def position(game: Source) -> Json:
    """The position where the game stands, which every function here also accepts as a game.

    A game is the name of a log or of a JSON position, an open text file of either, or a position itself.
    """
    return jsonio.position_to_json(files.position_of(load(game)))


def risk(game: Source) -> Json:
    """The odds from now until the next player acts, if no more actions or events are played."""
    return risk_json(files.position_of(load(game)))


def advise(
    game: Source,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> Json:
    """Ranked plans for the choice at hand. With `nodes` and no `seconds`, a seed repeats its answer."""
    from pandemic_advisor.session.adviser import Adviser

    budget = Budget(seconds=seconds, nodes=nodes, depth=depth, threads=threads, seed=seed)
    check_budget(budget)
    return advice_json(Adviser(budget, background=False).consult(files.decision_of(load(game))))


def route(game: Source, color: str | None = None, collector: str | None = None) -> Json:
    """The plan for the remaining cures, or for one colour, perhaps collected by one role."""
    from pandemic_advisor.session.adviser import Adviser

    now = files.position_of(load(game))
    return route_json(now, *Adviser(background=False).find_route(now, *route_question(now, color, collector)))


def meet(game: Source, first: str, second: str) -> Json:
    """The soonest meeting of two roles, in the form of a route."""
    from pandemic_search.routes.planner import plan_meeting

    now = files.position_of(load(game))
    return route_json(now, plan_meeting(now, seat_of(now, first), seat_of(now, second)))


def review_game(
    game: Source,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> Json:
    """Judges the decisions of a log. `seconds` and `nodes` are for the first look at each turn."""
    from pandemic_advisor.json_output.review import review_json
    from pandemic_advisor.session import run_review

    budget = Budget(seconds=seconds, nodes=nodes, depth=depth, threads=threads, seed=seed)
    check_budget(budget)
    return review_json(run_review.run(run_review.reviewable(load(game)), budget))


def load(game: Source, names: Names = STANDARD) -> Game | Position:
    if isinstance(game, Mapping):
        return jsonio.position_from_json(dict(game))
    if isinstance(game, str | PathLike):
        return files.load(Path(game), names)
    return files.loads(game.read(files.MAX_BYTES + 1), names)


def seat_of(now: Position, role: str, names: Names = STANDARD) -> int:
    found = names.find(role, kinds=(Role,))
    if (seat := now.seat(found)) is None:
        raise IllegalError(f"Nobody is the {now.name(found)} in this game.")
    return seat


def route_question(
    now: Position, color: str | None, collector: str | None, names: Names = STANDARD
) -> tuple[Color | None, int | None]:
    if collector is not None and color is None:
        raise PandemicError("Name the colour that this role is to collect.")
    return (
        None if color is None else names.find(color, kinds=(Color,)),
        None if collector is None else seat_of(now, collector, names),
    )


def risk_json(now: Position) -> Json:
    from pandemic_search.explain import risk_of

    odds = risk_of(now)
    return {
        "outbreak": odds.outbreak,
        "expected_outbreaks": odds.expected_outbreaks,
        "epidemic": odds.epidemic,
        "loss": odds.loss,
        "cities": {now.name(city): chance for city, chance in odds.cities.items()},
        "exact": odds.exact,
    }


def advice_json(answer: "Answer") -> Json:
    now = answer.position

    def moves(plan: Plan) -> list[Json]:
        return [jsonio.move_to_json(move, now.edition) for move in plan.moves]

    return {
        "phase": str(now.phase),
        "depth": answer.depth,
        "positions": answer.positions,
        "win_margin": answer.best.win_margin,
        "plans": [
            {
                "moves": moves(row.plan),
                "win": row.plan.win,
                "margin": row.plan.margin,
                "outbreak": row.plan.outbreak,
                "reason": row.reason,
            }
            for row in answer.rows
        ],
        "route": answer.route and route_json(now, answer.route, answer.followed),
        "after_shuffle": answer.after_shuffle and moves(answer.after_shuffle),
    }


def route_json(now: Position, route: Route, followed: Followed | None = None) -> Json:
    from pandemic_advisor.terminal.views import route as route_views

    answer = {**route_views.route_json(route, now), "followed": followed and asdict(followed)}
    if met := route.meeting:
        answer["meeting"] = {
            "players": [*met.players],
            "city": now.name(met.city),
            "turn_number": met.turn_number,
        }
        answer["exchange"] = route.exchange and route_json(now, route.exchange)
    return answer
