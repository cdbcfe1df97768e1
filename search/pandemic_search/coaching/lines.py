"""What idea a line of moves stands for, whether two are one idea, and what a player would think of first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from pandemic_data import rules
from pandemic_data.model import moves as m
from pandemic_data.model.board import COLOR_OF, COLORS, MAX_CUBES, MAX_STATIONS, City, Color, Role, color_of
from pandemic_data.model.position import Phase, Position, Result, cure_size
from pandemic_search.coaching.continuation import Act, Deed, Goal
from pandemic_search.routes.cure_odds import cards_of, held, missing
from pandemic_search.routes.travel import roads

Line = tuple[m.Move, ...]

NEAR = 2  # pawns that end within so many moves of each other have gone to the same part of the board
_NEARLY_A_CURE = 2  # cards missing


def deed_of(move: m.Move, player: int, city: City) -> Deed | None:
    """What this move achieves, when that player makes it in that city."""
    match move:
        case m.Cure(cards):
            return Deed(Act.CURE, COLOR_OF[cards[0]], player, city)
        case m.Give(other, card):
            return Deed(Act.HANDOVER, card, player, city, giver=player, taker=other)
        case m.Take(other, card):
            return Deed(Act.HANDOVER, card, player, city, giver=other, taker=player)
        case m.Build():
            return Deed(Act.BUILD, city, player, city)
        case m.GovernmentGrant(site):
            return Deed(Act.BUILD, site, player, site)
        case m.Treat():
            return Deed(Act.TREAT, city, player, city)
    return None


@dataclass(frozen=True)
class Idea:
    """A line, without the details that a player would not count as another idea."""

    moves: Line
    after: Position
    deeds: tuple[Deed, ...]
    treated: frozenset[City]  # by an action, or by the Medic's presence
    gist: frozenset[object]  # cures, hand-overs, events, and the kinds of card discarded
    progress: frozenset[Color]  # cured, or brought near a cure by a hand-over

    @property
    def goals(self) -> set[Goal]:
        return {deed.goal for deed in self.deeds}

    @property
    def cures(self) -> list[Goal]:
        return [deed.goal for deed in self.deeds if deed.act is Act.CURE]

    @property
    def work(self) -> frozenset[City]:
        """The cities that it treats or builds in."""
        return self.treated.union(deed.city for deed in self.deeds if deed.act is Act.BUILD)


@lru_cache(maxsize=512)
def idea_of(position: Position, moves: Line) -> Idea:
    after, deeds = position, []
    gist: set[object] = set()
    progress: set[Color] = set()
    for move in moves:
        after = rules.apply(after, move)
        if deed := deed_of(move, position.turn, after.current.city):
            deeds.append(deed)
        match move:
            case m.Arrange(order):
                gist.add(frozenset(order[: position.infections_left or position.infection_rate]))
            case m.Discard(player, card) if position.phase is not Phase.ACTIONS:
                gist.add((player, "cured" if color_of(card) in position.cured else color_of(card) or card))
            case m.Store():
                gist.add(move)
            case m.PlayEvent():
                gist.add(move.event)
            case m.ShareKnowledge() if deed and deed.taker is not None:
                if held(after, deed.taker, deed.color) > 1:
                    gist.add((deed.color, deed.taker))
                if missing(after, deed.taker, deed.color) <= _NEARLY_A_CURE and deed.color not in after.cured:
                    progress.add(deed.color)
            case m.Cure() if deed:
                gist.add(deed.goal)
                progress.add(deed.color)
    treated = frozenset(city for city, color, n in position.cubes.items() if after.cubes[city, color] < n)
    return Idea(moves, after, tuple(deeds), treated, frozenset(gist), frozenset(progress))


def same_idea(position: Position, first: Line, second: Line) -> bool:
    """One is the other with something left out, or they do the same things in the same part of the board."""
    a, b = idea_of(position, first), idea_of(position, second)
    if a.after.result is Result.WON and b.after.result is Result.WON:
        return True
    if position.phase is not Phase.ACTIONS and not (first and second):
        return first == second  # outside the actions, playing nothing is the usual choice
    if _within(first, second) or _within(second, first):
        return True
    if a.gist != b.gist:
        return False
    if a.work and a.work == b.work:
        return True
    way = roads(a.after.stations)
    apart = max(way[x.city][y.city] for x, y in zip(a.after.players, b.after.players, strict=True))
    one_errand = a.work <= b.work or b.work <= a.work or bool(a.work & b.work - {position.current.city})
    return one_errand and apart <= (NEAR if a.deeds and b.deeds else 1)


def idles(position: Position, moves: Line) -> bool:
    """It does nothing but travel, and gives up actions where there is no hand-over to wait for."""
    idea = idea_of(position, moves)
    after = idea.after
    if after.phase is not Phase.ACTIONS or not after.actions_left or idea.deeds or idea.gist:
        return False
    return after.holder(after.current.city) is None


def undoes_itself(moves: Line) -> bool:
    """A card is given and taken back, which only gets rid of another through the hand limit."""
    given = {(move.player, move.card) for move in moves if isinstance(move, m.Give)}
    return any(isinstance(move, m.Take) and (move.player, move.card) in given for move in moves)


def _within(part: Line, whole: Line) -> bool:
    def loosely(moves: Line) -> Counter[object]:
        # Which cards pay for a cure is a detail.
        return Counter(COLOR_OF[move.cards[0]] if isinstance(move, m.Cure) else move for move in moves)

    return loosely(part) <= loosely(whole)


def end_of(position: Position, moves: Line) -> Position:
    """The same for lines that differ only in their order, or in actions wasted."""
    return settled_end(idea_of(position, moves).after)


def settled_end(after: Position) -> Position:
    return replace(after, actions_left=0, operations_flight_used=False)


@lru_cache(maxsize=16)
def obvious_starts(position: Position) -> dict[Goal, Line]:
    """A cure in hand and three cubes underfoot, each with the moves that see to it."""
    if position.phase is not Phase.ACTIONS or not position.actions_left or position.over_limit:
        return {}
    starts: dict[Goal, Line] = {(Act.CURE, color): line for color, line in _cures_in_hand(position)}
    here = position.current.city
    for color, count in position.cubes.at(here).items():
        if count == MAX_CUBES:
            starts[Act.TREAT, here] = (m.Treat(color),)
    return starts


def _cures_in_hand(position: Position) -> Iterator[tuple[Color, Line]]:
    player, way = position.current, roads(position.stations)
    for color in COLORS:
        cards, size = cards_of(position, position.turn, color), cure_size(player.role)
        if color in position.cured or len(cards) < size:
            continue
        paid = sorted(cards, key=lambda card: card is player.city)[:size]
        builds = player.role is Role.OPERATIONS_EXPERT or player.city in set(player.hand) - set(paid)
        if way.to_station[player.city] < position.actions_left:
            walk = way.walk(position.turn, player.city, way.nearest_station(player.city))
            yield color, (*walk, m.Cure(tuple(paid)))
        elif builds and position.actions_left > 1 and len(position.stations) < MAX_STATIONS:
            yield color, (m.Build(), m.Cure(tuple(paid)))


def achieves(position: Position, moves: Line, goal: Goal) -> bool:
    idea = idea_of(position, moves)
    return goal[1] in idea.treated if goal[0] is Act.TREAT else goal in idea.goals
