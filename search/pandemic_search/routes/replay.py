"""Plays a route through the rules, with no infections and no help from new cards."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from pandemic_data import rules
from pandemic_data.errors import IllegalError
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    COLOR_OF,
    City,
    HandCard,
    Unknown,
    color_of,
)
from pandemic_data.model.position import Phase, Position, Result
from pandemic_data.rules.actions import drive_colors
from pandemic_data.rules.draft import Draft
from pandemic_search.routes import cure_odds
from pandemic_search.routes.events import FreeFlight, FreeStation, RecoverCard, Reorder
from pandemic_search.routes.goals import Discover, Meet, TakeSample, Task, cards_needed
from pandemic_search.routes.itinerary import Merit
from pandemic_search.routes.route import (
    Handover,
    Hop,
    Keep,
    Meeting,
    Milestone,
    PlannedCure,
    Route,
    RouteTurn,
    Share,
    Wait,
)
from pandemic_search.routes.script import (
    ScriptStep,
    Station,
    card_needed,
    least_useful,
    sharing,
    station_to_move,
)


class Replay:
    """A route so far. Every move goes through the rules, which raise IllegalError if it is not allowed."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.turns = [RouteTurn(position.turn, position.turn_number, ())]
        self.ends: list[Position] = []  # of the turns that are over, before their cards
        self.given: tuple[m.Move, ...] = ()  # the moves that it was told to start with
        self.script: Sequence[ScriptStep] = ()  # the last that was followed
        self.milestones: list[Milestone] = []
        self.legs: list[Hop] = []
        self.waits: list[Wait] = []
        self.freed: list[tuple[int, City]] = []  # on which turn the strain was treated where
        self.meeting: Meeting | None = None
        self._needed: dict[HandCard, int] = {}  # the first turn after this one that needs each card
        self._turn_count = len(cure_odds.actions_by_turn(position))

    @classmethod
    def after(cls, position: Position, moves: Sequence[m.Move] | None) -> "Replay":
        """With moves, even none, this turn's actions are over. Infection cards under way are stepped over."""
        replay = cls(position)
        replay.given = tuple(moves or ())
        for move in replay.given:
            replay.play(move)
        now = replay.position
        if now.phase is not Phase.OVER:
            phase = Phase.INFECT if cure_odds.has_drawn(now) else Phase.ACTIONS
            left = max(1, now.infections_left) if phase is Phase.INFECT else 0
            replay.position = replace(now, phase=phase, epidemics_pending=0, infections_left=left)
        if moves is not None:
            replay.end_actions()
        return replay

    @property
    def turns_left(self) -> int:
        """This one included."""
        return self._turn_count - len(self.turns) + 1

    def copy(self) -> "Replay":
        twin = copy(self)
        vars(twin).update(
            (name, copy(part)) for name, part in vars(self).items() if isinstance(part, list | dict)
        )
        return twin

    def merit(self, start: "Replay") -> Merit:
        """The cures, turns and actions added since `start`."""
        cures = len(self.position.cured - start.position.cured)
        turns = self.turns[len(start.turns) - 1 :]
        moves = [move for turn in turns for move in turn.moves][len(start.turns[-1].moves) :]
        return Merit(cures, len(turns), sum(isinstance(move, m.Action) for move in moves))

    def task_steps(self) -> dict[Task, ScriptStep]:
        return {step.deed: step for step in self.script if isinstance(step.deed, Task)}

    def without_spent_cards(self, start: "Replay") -> Position:
        """The position at `start`, less the cards that the route goes on to spend."""
        spent = self.position.player_discard - start.position.player_discard
        players = (
            replace(player, hand=tuple(card for card in player.hand if card not in spent))
            for player in start.position.players
        )
        return replace(start.position, players=tuple(players))

    def route(self, firm_until: int | None = None) -> Route:
        first = self.ends[0] if self.ends else self.position
        keep = []
        for seat, player in enumerate(first.players):
            hand = (card for card in player.hand if not isinstance(card, Unknown))
            needed = {card: self._needed[card] for card in hand if card in self._needed}
            for firm in (True, False):
                cards = tuple(
                    c for c, turn in needed.items() if firm == (firm_until is None or turn <= firm_until)
                )
                keep += [Keep(seat, cards, player.hand, firm)] * bool(cards)
        return Route(
            turns=tuple(self.turns),
            milestones=tuple(self.milestones),
            legs=tuple(self.legs),
            waits=tuple(dict.fromkeys(self.waits)),
            keep=tuple(keep),
            firm_until=firm_until,
            wins=self.position.result is Result.WON,
            meeting=self.meeting,
        )

    def play(self, move: m.Move) -> None:
        before, self.position = self.position, rules.apply(self.position, move)
        turn = self.turns[-1]
        self.turns[-1] = replace(turn, moves=(*turn.moves, move), spare=self.position.actions_left)
        for pawn, (old, new) in enumerate(zip(before.players, self.position.players, strict=True)):
            if old.city is not new.city:
                self.legs.append(Hop(pawn, old.city, new.city, turn.number))
        if self.ends:
            self._needed = (
                dict.fromkeys(_cards_needed(move, before, self.position), turn.number) | self._needed
            )
        self.freed += ((turn.number, city) for city in self.position.strain_treated - before.strain_treated)
        if milestone := milestone_of(move, before):
            self.milestones.append(milestone)
        if (other := _pawn_relied_on(move, before)) is not None:
            since = max((hop.turn_number for hop in self.legs if hop.pawn == other), default=None)
            self.waits.append(Wait(other, before.players[other].city, since, turn.number))

    def end_actions(self) -> None:
        self.position = replace(self.position, actions_left=0)

    def next_turn(self) -> None:
        """The cards drawn meanwhile count as discarded, so no hand changes."""
        if self.turns_left <= 1:
            raise IllegalError("The player deck runs out first.")
        self.ends.append(end := self.position)
        draft = Draft(end)
        draft.set(skip_infection=end.skip_infection and end.infections_done > 0)
        draft.next_turn()
        self.position = now = draft.position
        self.turns.append(RouteTurn(now.turn, now.turn_number, (), spare=now.actions_left))

    def drop_hidden(self, seat: int, card: Unknown) -> None:
        """Discards a card that has no name yet."""
        players = list(self.position.players)
        hand = list(players[seat].hand)
        hand.remove(card)
        players[seat] = replace(players[seat], hand=tuple(hand))
        self.position = replace(self.position, players=tuple(players))
        self.turns[-1] = replace(self.turns[-1], hidden_discards=(*self.turns[-1].hidden_discards, seat))

    def follow(self, steps: Sequence[ScriptStep]) -> None:
        """Plays a script whose turn 0 is the present one."""
        first, self.script = len(self.turns), steps
        self._meet_hand_limit(steps)
        for i, step in enumerate(steps):
            while len(self.turns) - first < step.turn:
                self.next_turn()
            self._take(step, steps[i + 1 :])
            self._meet_hand_limit(steps[i + 1 :])

    def _take(self, step: ScriptStep, later: Sequence[ScriptStep]) -> None:
        position, deed = self.position, step.deed
        match deed:
            case Station(city, builder):
                if city not in position.stations:
                    remove = station_to_move(position, later)
                    self.play(FreeStation(city, remove) if builder is None else m.Build(remove))
            case Share():
                self.play(sharing(deed, position))
            case Discover(color, seat, samples):
                promised = set(map(card_needed, later))
                hand = position.players[seat].hand
                own = (c for c in hand if isinstance(c, City | Unknown) and color_of(c) is color)
                cards = sorted(own, key=promised.__contains__)
                self.play(m.Cure(tuple(cards[: cards_needed(position, deed)]), samples))
            case TakeSample(color):
                self.play(m.Sample(color))
            case Meet(players):
                self.meeting = Meeting(players, step.cities[0], position.turn_number)
            case m.PawnMove() | m.OperationsFlight() | FreeFlight():
                self._travel(deed, step.pawns[0])
            case Reorder():
                self._reorder()
            case m.PlayEvent() | m.Store():
                self.play(deed)

    def _reorder(self) -> None:
        """The event waits for the turn's draw, so it is not among the moves, but it leaves the hand."""
        before, turn = self.position, self.turns[-1]
        if self.ends:
            self._needed = {Reorder.event: turn.number} | self._needed
        self.position = replace(rules.apply(before, Reorder()), phase=before.phase)
        self.turns[-1] = replace(turn, reorders=True)

    def _travel(self, move: m.Move, pawn: int) -> None:
        """Adds what the model does not know of: a treat before the strain lets go, and a drive's cube."""
        position = self.position
        if position.strain and not position.may_leave(pawn):
            self.play(m.Treat(position.strain))
        if isinstance(move, m.Drive) and len(colors := drive_colors(self.position, pawn, move.to)) > 1:
            move = replace(move, color=colors[0])
        self.play(move)

    def _meet_hand_limit(self, later: Sequence[ScriptStep]) -> None:
        for seat in self.position.over_limit:
            while len(self.position.players[seat].hand) > self.position.hand_limit(seat):
                card = least_useful(self.position, seat, later)
                if isinstance(card, Unknown):
                    self.drop_hidden(seat, card)
                else:
                    self.play(m.Discard(seat, card))


def milestone_of(move: m.Move, position: Position) -> Milestone | None:
    """The cure or the hand-over that this move makes in this position."""
    seat, city, number = position.turn, position.current.city, position.turn_number
    match move:
        case m.Cure():
            return PlannedCure(move.color, seat, city, number, move.samples)
        case m.Give(other, card):
            return Handover(card, seat, other, city, number, seat)
        case m.Take(other, card) | m.FreeTake(other, card):
            return Handover(card, other, seat, city, number, seat, free=isinstance(move, m.FreeTake))
        case m.Retrieve():
            return Handover(city, None, seat, city, number, seat)
        case RecoverCard(taker, card):
            return Handover(card, None, taker, city, number, seat, free=True)
    return None


def _pawn_relied_on(move: m.Move, position: Position) -> int | None:
    """The pawn that must stand still for this move: the other party to a hand-over, or one that is joined."""
    if isinstance(move, m.Join):
        return next(seat for seat, player in enumerate(position.players) if player.city is move.to)
    return move.player if isinstance(move, m.ShareKnowledge | m.FreeTake) else None


def _cards_needed(move: m.Move, before: Position, after: Position) -> Iterator[HandCard]:
    """Those that the move takes from a hand or shows, and those that a card handed over is to join."""
    if not isinstance(move, m.Discard):
        for old, new in zip(before.players, after.players, strict=True):
            yield from (card for card in old.hand if card not in new.hand)
    if isinstance(move, m.DirectFlight):
        yield move.to
    if isinstance(step := milestone_of(move, before), Handover) and COLOR_OF[step.card] not in before.cured:
        yield from cure_odds.cards_of(before, step.taker, COLOR_OF[step.card])
