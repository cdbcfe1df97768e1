"""Whether any draw or infection can lose the game, or spoil a route, before the route's last turn.

Only this turn's treats and shields are counted on. That costs a few proofs, but it makes a proof last:
whatever falls, the next turn's question finds the win certain again, by whichever route it picks.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    CITIES,
    CITY_INDEX,
    COLOR_INDEX,
    COLOR_OF,
    COLORS,
    MAX_CUBES_LOST,
    City,
    Color,
    Strain,
)
from pandemic_data.model.decks import strains_to_come
from pandemic_data.model.position import Doubt, Position
from pandemic_data.model.roles import Power
from pandemic_search.proofs import schedules
from pandemic_search.proofs.schedules import Schedule
from pandemic_search.proofs.worst_case import Plague, WorstCase
from pandemic_search.routes.cure_odds import has_drawn
from pandemic_search.routes.replay import Replay

MOST_NODES = 3000  # for one proof: about a tenth of a second
_NODES_A_CASE = 10  # what it costs to set up a search
_REMOVED = 255  # the pile of an infection card that has left the game

Case = tuple[tuple[Plague, ...], tuple[Schedule, ...]]  # the table needs one of the schedules to be safe


def is_safe(now: Position, replay: Replay) -> bool:
    """`now` is the position after this decision's moves, and `replay` goes on from it to the winning turn."""
    if Doubt.UNKNOWN_STRAIN in now.doubts:
        return False
    limits = [_flip_limit(end) for end in replay.ends]
    plagues = [_plague(now, replay, color) for color in COLORS]
    orders = (False, True) if replay.turns[-2].reorders else (False,)
    cases: dict[Case, None] = {}
    for epidemics in schedules.epidemic_counts(now, len(limits)):
        for color, coming in _strain_cases(now, sum(epidemics)):
            case, cards = plagues[:], now.strain_cards | coming
            if color:
                if (
                    Strain.COMPLEX_MOLECULAR_STRUCTURE in coming
                    and color in replay.position.cured - now.cured
                ):
                    return False
                case[COLOR_INDEX[color]] = _virulent(case[COLOR_INDEX[color]], replay, color, cards, coming)
            extra = (
                color is not None and Strain.RATE_EFFECT in cards and not case[COLOR_INDEX[color]].eradicated
            )
            for flips in schedules.infection_counts(now, epidemics, limits, extra_flips=extra):
                ways = tuple(schedules.schedule(now, epidemics, flips, reordered=order) for order in orders)
                cases[tuple(case), ways] = None
            if len(cases) * _NODES_A_CASE > MOST_NODES:
                return False
    lying = {city: number for number, layer in enumerate(schedules.layers(now)) for city in layer}
    return _all_safe(tuple(cases), bytes(lying.get(city, _REMOVED) for city in CITIES), now.outbreaks)


@lru_cache(maxsize=128)
def _all_safe(cases: tuple[Case, ...], piles: bytes, outbreaks: int) -> bool:
    nodes = MOST_NODES

    def is_safe_with(plagues: tuple[Plague, ...], schedule: Schedule, last: frozenset[int]) -> bool:
        """A losing line is stopped only if one of its cities is put last too."""
        nonlocal nodes
        search = WorstCase(plagues, piles, outbreaks, schedule.timetable, last)
        safe = search.is_safe(nodes)
        nodes -= search.nodes + _NODES_A_CASE
        more = (city for city in search.culprits if len(last) < schedule.put_last and city not in last)
        return safe or any(is_safe_with(plagues, schedule, last | {city}) for city in more)

    return all(any(is_safe_with(plagues, way, frozenset()) for way in ways) for plagues, ways in cases)


def _flip_limit(end: Position) -> int | None:
    if end.infect_step_skipped:
        return 0
    return None if end.rate_capped_until is None else 1


def _later_moves(replay: Replay) -> Iterator[m.Move]:
    return (move for turn in replay.turns[1:] for move in turn.moves)


def _plague(now: Position, replay: Replay, color: Color) -> Plague:
    # A sample leaves room in its city for another cube, and gives none back to the supply.
    supply = now.supply(color) - sum(move == m.Sample(color) for move in _later_moves(replay))
    shielded = frozenset(CITY_INDEX[city] for city in now.shielded(color))
    return Plague(now.cubes.of(color), supply, now.eradicated(color), shielded)


def _strain_cases(now: Position, epidemics: int) -> Iterator[tuple[Color | None, frozenset[Strain]]]:
    """Each colour that the strain may be, with each set of its cards that so many epidemics may bring."""
    if not now.ruleset.virulent:
        yield None, frozenset()
        return
    for cards in combinations(strains_to_come(now), epidemics - now.epidemics_pending * has_drawn(now)):
        for color in [now.strain] if now.strain else COLORS:
            yield color, frozenset((*cards, *now.strain_pending))


def _virulent(
    plague: Plague, replay: Replay, color: Color, cards: frozenset[Strain], coming: frozenset[Strain]
) -> Plague:
    """The strain at its worst: a card that may come counts as if it were in force already."""
    cubes, eradicated = list(plague.cubes), plague.eradicated
    if Strain.HIDDEN_POCKET in coming and any(end.eradicated(color) for end in replay.ends):
        cubes = [max(count, COLOR_OF[city] is color) for city, count in zip(CITIES, cubes, strict=True)]
        eradicated = False
    uncounted = Strain.UNCOUNTED_POPULATIONS in coming
    cubes = [2 if uncounted and count == 1 else count for count in cubes]
    lost = MAX_CUBES_LOST * (Strain.UNACCEPTABLE_LOSS in coming)
    held = _left_untreated(replay, color) if Strain.GOVERNMENT_INTERFERENCE in cards else ()
    return Plague(
        cubes=bytes(cubes),
        supply=plague.supply - lost - (sum(cubes) - sum(plague.cubes)),
        eradicated=eradicated,
        shielded=plague.shielded,
        outbreak_steps=1 + (Strain.SLIPPERY_SLOPE in cards),
        flip_doubles=Strain.CHRONIC_EFFECT in cards,
        lone_cube_doubles=uncounted,
        must_spare=frozenset(CITY_INDEX[city] for city in held),
    )


def _left_untreated(replay: Replay, strain: Color) -> set[City]:
    """The cities that a pawn leaves on a later turn, where a cube of the strain would hold it."""
    start, cities = replay.ends[0], set()
    for turn in replay.turns[1:]:
        hops = [hop for hop in replay.legs if hop.turn_number == turn.number]
        treated = {city for number, city in replay.freed if number == turn.number}
        for hop in hops:
            clears = strain in start.cured and all(
                p.can(hop.pawn, Power.CLEAR_CURED) for p in (start, replay.position)
            )
            if not clears and hop.start not in treated:
                cities.add(hop.start)
    return cities
