"""What is drawn over the live map: each plan on show, and the route's meeting plan."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from statistics import mean

from pandemic_advisor.web import board
from pandemic_advisor.web.scene import Scene
from pandemic_advisor.wording.advice.answer import Row
from pandemic_advisor.wording.advice.route import RouteShown, meeting_plan
from pandemic_advisor.wording.names import name, seat_name
from pandemic_advisor.wording.text import moves_words, sentence
from pandemic_data import rules
from pandemic_data.model import moves as m
from pandemic_data.model.arguments import ArgType, args_of
from pandemic_data.model.board import City, Role
from pandemic_data.model.position import Position
from pandemic_search.coaching import explain
from pandemic_search.routes.route import Handover, Route

_ABOVE, _BELOW = 44, 40  # units of the map between a city and its label, which clear its pawns or its name
_NEAR_THE_EDGE = 140


@dataclass(frozen=True)
class Overlay:
    key: str
    title: str
    caption: Sequence[str]
    legs: Mapping[Role | None, Sequence[explain.Leg]]  # by the pawn in whose colour they are drawn
    notes: Mapping[City, Sequence[str]]  # what happens in each city
    passed: Mapping[City, str]  # the numbers of the moves that only pass through
    cities: Collection[City]  # to be kept in view

    def label_style(self, city: City) -> str:
        """Labels lie outwards from the middle of the overlay, but inwards from the edges of the map."""
        x, y = board.SPOTS[city]
        upper = y <= mean(board.SPOTS[each][1] for each in self.cities)
        above = y > board.HEIGHT - _NEAR_THE_EDGE or (upper and y > _NEAR_THE_EDGE)
        left, top = x / board.WIDTH, (y - _ABOVE if above else y + _BELOW) / board.HEIGHT
        lean = 0.5 if 0.2 < left < 0.8 else left
        return f"left: {left:.1%}; top: {top:.1%}; translate: {-lean:.0%} {-above:.0%}"


def overlays(scene: Scene) -> list[Overlay]:
    """The first is drawn until another is chosen, so a route that was asked for last comes first."""
    plans = [_plan(scene.plans.position, row) for row in scene.plans.rows] if scene.plans else []
    route = [_route(scene.game.decision, scene.route)] if scene.route else []
    route_first = isinstance(next(scene.advice, None), RouteShown)
    return [each for each in (route + plans if route_first else plans + route) if each.cities]


def _plan(position: Position, row: Row) -> Overlay:
    """The moves are numbered, and told beside the city where they are made."""
    notes: dict[City, list[tuple[str, str]]] = defaultdict(list)
    now, first, stops = position, 1, set[City]()
    for move, run in groupby(row.plan.moves):
        moves, city = [*run], _where(move, now)
        numbers = f"{first}-{first + len(moves) - 1}" if moves[1:] else str(first)
        notes[city].append((numbers, _briefly(moves, now)))
        now, first = reduce(rules.apply, moves, now), first + len(moves)
        if not isinstance(move, m.Drive) or first > len(row.plan.moves):
            stops.add(city)
    return Overlay(
        str(row.number),
        f"Plan {row.number}",
        [sentence(row.words)],
        {None: explain.legs(position, row.plan.moves)},
        {city: [". ".join(note) for note in notes[city]] for city in notes if city in stops},
        {city: ", ".join(numbers for numbers, _ in notes[city]) for city in notes if city not in stops},
        {position.current.city, *notes},
    )


def _where(move: m.Move, position: Position) -> City:
    places = (city for arg in args_of(type(move)) if arg.type is ArgType.CITY for city in arg.values(move))
    return next(places, position.current.city)


def _briefly(moves: Sequence[m.Move], position: Position) -> str:
    """The label stands on the city, so it does not name it again."""
    words, city = moves_words(moves, position, cure_cards=False), name(_where(moves[0], position), position)
    return sentence(words.replace(f" to {city}", " here").replace(f" in {city}", " here"))


def _route(position: Position, route: Route) -> Overlay:
    legs: dict[Role | None, list[explain.Leg]] = defaultdict(list)
    notes: dict[City, list[str]] = defaultdict(list)
    for hop in route.legs:
        legs[position.players[hop.pawn].role].append((hop.start, hop.end))
    for wait in route.waits:
        notes[wait.city].append(f"{seat_name(position, wait.player)} waits")
    for step in route.milestones:
        if isinstance(step, Handover):
            deed = f"{seat_name(position, step.taker)} gets {name(step.card, position)}"
        else:
            deed = f"{seat_name(position, step.player)} cures {name(step.color, position)}"
        notes[step.city].append(f"Turn {step.turn_number}: {deed}")
    if meeting := route.meeting:
        notes[meeting.city].append(f"Turn {meeting.turn_number}: they meet")
    return Overlay("route", "Route", meeting_plan(route, position), legs, notes, {}, [*notes])
