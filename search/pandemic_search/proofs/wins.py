"""Proves that a line of moves wins: by a route with cards now in hand, which no draw can stop."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import chain, permutations, product

from pandemic_data import rules
from pandemic_data.errors import IllegalError
from pandemic_data.model.board import color_of
from pandemic_data.model.moves import Arrange, Move, PlayEvent, Store
from pandemic_data.model.position import Phase, Position, Result
from pandemic_data.model.roles import Power
from pandemic_search.proofs.safety import is_safe
from pandemic_search.routes import cure_odds, goals
from pandemic_search.routes.attempts import Attempts
from pandemic_search.routes.events import SPARING, Reorder
from pandemic_search.routes.replay import Replay
from pandemic_search.routes.route import Route
from pandemic_search.routes.script import ScriptStep

WORK = 0.04  # CP-SAT's deterministic time for the routes after one line
_ROUNDS = 2  # a win that is further off is not looked for
_IN_EPIDEMIC = (Phase.EPIDEMIC_CARD, Phase.EPIDEMIC)  # the turn's discards and events are still to come

Line = tuple[Move, ...]


class Prover:
    """For one decision. It costs next to nothing until the hands hold the cards for all remaining cures."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._proofs: dict[Line, Route | None] = {}
        self._fewest = 2  # no route wins in fewer turns, this one included, unless a line wins at once

    def lines(self) -> list[Line]:
        """This decision's moves in the quickest win, if that is certain. They may leave actions unused."""
        return self._lines[:]

    def prove(self, line: Sequence[Move]) -> Route | None:
        """The quickest certain win that starts with these moves, and gives up any actions that they leave."""
        line = tuple(line)
        self.lines()  # finds the fewest turns, which saves each proof the shorter tries
        if line not in self._proofs:
            proof = self._proof(line)
            self._proofs[line] = _certain(proof) if proof else None
        return self._proofs[line]

    @cached_property
    def _lines(self) -> list[Line]:
        position = self._position
        if not _in_hand(position):
            return []
        if position.phase is Phase.ARRANGE:
            return self._safe_order()
        if position.phase in _IN_EPIDEMIC:
            return [()]
        start = Replay.after(position, None)
        attempts = _attempts(start)
        while self._fewest <= len(attempts[0].actions):
            if self._fewest > 2 and not any(_safe(position, start, _idle(self._fewest), first=0)):
                break
            if win := _win(attempts, self._fewest):
                return self._first_turns(start, win)
            self._fewest += 1
        return []

    def _first_turns(self, start: Replay, win: Replay) -> list[Line]:
        for safe in _safe(self._position, start, win.script, first=0):
            if not safe.turns[0].hidden_discards:
                self._proofs[line := self._line_of(safe)] = _certain(safe)
                return [line]
        return []

    def _line_of(self, replay: Replay) -> Line:
        """Once the cards are drawn, the event that reorders this turn's infections is due."""
        turn = replay.turns[0]
        return (
            (*turn.moves, Reorder()) if turn.reorders and self._position.phase is Phase.INFECT else turn.moves
        )

    def _safe_order(self) -> list[Line]:
        """An order of the cards turned up that leaves a win for the next turn, as a proof may promise."""
        position = self._position
        cards = sorted(position.revealed, key=lambda city: (sum(position.cubes.at(city).values()), city))
        if position.interrupted_phase is not Phase.INFECT or not cards:
            return []
        if not _win(_attempts(Replay.after(position, [Arrange(tuple(cards))])), 2):
            return []
        flipped = min(position.infections_left + position.ruleset.virulent, len(cards))
        for first in permutations(cards, flipped):
            line = (Arrange((*first, *(city for city in cards if city not in first))),)
            if proof := self._proof(line):
                self._proofs[line] = _certain(proof)
                return [line]
        return []

    def _proof(self, whole: Line) -> Replay | None:
        due = self._position.phase is Phase.INFECT and whole[-1:] == (Reorder(),)
        line = whole[:-1] if due else whole  # the route adds that event itself
        now = reduce(rules.apply, line, self._position)
        if now.result is Result.WON:
            return Replay.after(self._position, line)
        if now.phase in (Phase.OVER, Phase.ARRANGE) or not _in_hand(now):
            return None
        start, first = Replay.after(self._position, line), int(now.phase not in _IN_EPIDEMIC)
        attempts = _attempts(start)
        # The model does not know every event, so a line with one may beat its quickest win.
        fewest = 2 if any(isinstance(move, PlayEvent) for move in line) else self._fewest
        for turns in range(fewest, len(attempts[0].actions) + 1):
            if not any(_safe(self._position, start, _idle(turns), first)):
                break
            if win := _win(attempts, turns):
                proofs = _safe(self._position, start, win.script, first)
                return next((proof for proof in proofs if not first or self._line_of(proof) == whole), None)
        return None


def _certain(replay: Replay) -> Route:
    return replace(replay.route(), certain=True, optimal=True)


def _attempts(start: Replay) -> list[Attempts]:
    turns = 1 + _ROUNDS * len(start.position.players)
    swaps = dict.fromkeys((None, goals.cheaper_role(start.position)))
    return [Attempts(start, WORK, turns, swap=swap) for swap in swaps]


def _win(attempts: Sequence[Attempts], turns: int) -> Replay | None:
    return next(filter(None, (each.cure_all(turns) for each in attempts)), None)


def _in_hand(position: Position) -> bool:
    """Whether each remaining cure could be made, in time, with the cards in hand."""
    if swap := goals.cheaper_role(position):
        players = [*position.players]
        players[swap.player] = replace(players[swap.player], role=swap.role)
        if _in_hand(replace(position, players=tuple(players))):
            return True
    # The colour with fewest cards in hand is the likeliest to settle it.
    held = Counter(color_of(card) for player in position.players for card in player.hand)
    colors = sorted(cure_odds.uncured(position), key=held.__getitem__)
    actions = cure_odds.actions_by_turn(position)
    return all(goals.collectors(position, color, actions) for color in colors)


def _idle(turns: int) -> list[ScriptStep]:
    """A script that only lets the turns go by, to tell whether a route of that length is worth a solve."""
    return [ScriptStep(turns - 1, None)]


def _safe(position: Position, start: Replay, script: Sequence[ScriptStep], first: int) -> Iterator[Replay]:
    """The safe ways to play a script. Events that spare infection cards may join it from turn `first` on."""
    turns = range(max(first, _flips_no_more(start.position)), script[-1].turn)
    sparing = (_ways_to_play(start.position, event, turns) for event in SPARING)
    for reordering, *chosen in product(_ways_to_reorder(start.position, turns.stop - 1), *sparing):
        replay = start.copy()
        try:
            replay.follow(sorted(chain(script, *chosen, reordering), key=lambda step: step.turn))
        except IllegalError:
            continue
        if not replay.ends or is_safe(_before_cards(position, replay), replay):
            yield replay


def _flips_no_more(position: Position) -> bool:
    """Then an event that spares infection cards belongs to the next turn."""
    return position.phase is Phase.INFECT and (position.infect_step_skipped or not position.infections_left)


def _ways_to_play(position: Position, event: PlayEvent, turns: range) -> Iterator[list[ScriptStep]]:
    """Not at all; or on one of these turns, from a hand or after it is taken back from the discards."""
    yield []
    if event.event in position.held_events:
        yield from ([ScriptStep(turn, event)] for turn in turns)
    elif event.event in position.player_discard:
        for turn in turns:
            if position.can(cure_odds.seat_at(position, turn), Power.STORE_EVENT):
                stored = ScriptStep(turn, Store(event.event))
                yield from ([stored, ScriptStep(later, event)] for later in range(turn, turns.stop))


def _ways_to_reorder(position: Position, last: int) -> Iterator[list[ScriptStep]]:
    """A new order leaves the worst cards near the top, so it serves only for the `last` Infect step."""
    ways = _ways_to_play(position, Reorder(), range(_flips_no_more(position), last + 1))
    return (way for way in ways if not way or way[-1].turn == last)


def _before_cards(position: Position, replay: Replay) -> Position:
    """The replay has stepped over any epidemic under way, and the proof must not."""
    moves = replay.turns[0].moves
    if position.phase is Phase.EPIDEMIC_CARD or position.phase is Phase.EPIDEMIC:
        moves = replay.given
    return reduce(rules.apply, moves, position)
