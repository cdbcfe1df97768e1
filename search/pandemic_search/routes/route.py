"""A route as data. Cheap to import. Players are seat numbers, and turn numbers are the game's own."""

from dataclasses import dataclass, field

from pandemic_data.model.board import Card, City, Color, HandCard
from pandemic_data.model.moves import Action, Move


@dataclass(frozen=True)
class RouteTurn:
    player: int
    number: int
    moves: tuple[Move, ...]
    hidden_discards: tuple[int, ...] = ()  # who must also discard a card that the table was not shown
    spare: int = 0  # the actions left for other things
    reorders: bool = False  # after its draw, an event puts the worst infection cards last


@dataclass(frozen=True)
class Share:
    """A hand-over with no time set. It needs the card's own city, unless a power says otherwise."""

    card: City
    giver: int | None  # None: the card comes from the discards
    taker: int
    free: bool = field(default=False, kw_only=True)  # it takes no action, by a power or an event


@dataclass(frozen=True)
class Handover(Share):
    city: City
    turn_number: int
    player: int  # whose action it is


@dataclass(frozen=True)
class PlannedCure:
    color: Color
    player: int
    city: City
    turn_number: int
    samples: bool = False


Milestone = Handover | PlannedCure


@dataclass(frozen=True)
class Hop:
    pawn: int
    start: City
    end: City
    turn_number: int


@dataclass(frozen=True)
class Wait:
    """A pawn must be in a city for another player's action: a hand-over, or a move to join it."""

    player: int
    city: City
    since: int | None  # the turn on which it gets there; None if it is there already
    until: int


@dataclass(frozen=True)
class Keep:
    """Cards that a later turn of the route needs."""

    player: int
    cards: tuple[Card, ...]
    hand: tuple[HandCard, ...]  # all that the player holds after this turn
    firm: bool = True  # False if only the steps after `firm_until` need them


@dataclass(frozen=True)
class Meeting:
    players: tuple[int, int]
    city: City
    turn_number: int


@dataclass(frozen=True)
class Prospect:
    """The outlook for a colour that a route does not cure."""

    color: Color
    player: int  # who is closest
    held: int
    missing: int
    chance: float  # exact: that they draw all that is missing while they still have a turn to come
    shares: tuple[Share, ...]  # the hand-overs that bring it closest
    chance_after: float  # the same chance, once the hand-overs are made
    keep: tuple[City, ...]  # the cards not to spend
    unseen: int  # cards of the colour that may still be drawn
    spare: int  # how many more can be lost; below 0 the cure is impossible


@dataclass(frozen=True)
class Route:
    turns: tuple[RouteTurn, ...]  # every turn from this one on, idle ones too
    milestones: tuple[Milestone, ...] = ()  # in the order of play
    legs: tuple[Hop, ...] = ()
    waits: tuple[Wait, ...] = ()
    keep: tuple[Keep, ...] = ()
    firm_until: int | None = (
        None  # sampled play bears out the steps up to this turn; None if it was not asked
    )
    certain: bool = False  # it wins whatever is drawn
    optimal: bool = False  # the solver proved that its model holds nothing better
    timed_out: bool = False  # the solver met the bound on its work
    wins: bool = False
    prospects: tuple[Prospect, ...] = ()  # closest first
    meeting: Meeting | None = None  # the answer of `plan_meeting`
    exchange: "Route | None" = None  # with it: the soonest useful hand-over between the two

    @property
    def cures(self) -> tuple[PlannedCure, ...]:
        return tuple(step for step in self.milestones if isinstance(step, PlannedCure))

    @property
    def handovers(self) -> tuple[Handover, ...]:
        return tuple(step for step in self.milestones if isinstance(step, Handover))

    @property
    def actions(self) -> int:
        return sum(isinstance(move, Action) for turn in self.turns for move in turn.moves)

    @property
    def colors(self) -> tuple[Color, ...]:
        return tuple(cure.color for cure in self.cures)
