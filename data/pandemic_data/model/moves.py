"""What players choose (moves) and what the decks bring (outcomes). Players and pawns are seat numbers."""

from dataclasses import dataclass, field
from typing import ClassVar, get_args

from pandemic_data.model.board import Card, City, Color, DrawnCard, Event


@dataclass(frozen=True)
class PawnMove:
    """The base of the five actions that take a pawn to a city."""

    verb: ClassVar[str]
    pawn: int
    to: City


class Drive(PawnMove):
    verb = "drive"


class ShuttleFlight(PawnMove):
    verb = "shuttle"


class DirectFlight(PawnMove):
    verb = "direct"


class CharterFlight(PawnMove):
    verb = "charter"


class Join(PawnMove):
    """The Dispatcher sends a pawn to a city that has another."""

    verb = "join"


@dataclass(frozen=True)
class OperationsFlight:
    verb: ClassVar[str] = "operations-flight"
    to: City
    card: City


@dataclass(frozen=True)
class Build:
    verb: ClassVar[str] = "build"
    remove: City | None = None


@dataclass(frozen=True)
class Treat:
    verb: ClassVar[str] = "treat"
    color: Color


@dataclass(frozen=True)
class ShareKnowledge:
    """The base of Give and Take. `player` is the one whose turn it is not."""

    verb: ClassVar[str]
    player: int
    card: City


class Give(ShareKnowledge):
    verb = "give"


class Take(ShareKnowledge):
    verb = "take"


@dataclass(frozen=True)
class Cure:
    verb: ClassVar[str] = "cure"
    cards: tuple[City, ...]

    def __post_init__(self) -> None:
        # The same cards in another order are the same move.
        object.__setattr__(self, "cards", tuple(sorted(self.cards)))


@dataclass(frozen=True)
class Store:
    verb: ClassVar[str] = "store"
    card: Event


@dataclass(frozen=True)
class Discard:
    verb: ClassVar[str] = "discard"
    player: int
    card: Card


@dataclass(frozen=True)
class PlayEvent:
    """The base of the five events. `by` is needed only when the card comes from a hidden hand."""

    verb: ClassVar[str]
    event: ClassVar[Event]
    by: int | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Airlift(PlayEvent):
    verb = "airlift"
    event = Event.AIRLIFT
    pawn: int
    to: City


@dataclass(frozen=True)
class GovernmentGrant(PlayEvent):
    verb = "government-grant"
    event = Event.GOVERNMENT_GRANT
    city: City
    remove: City | None = None


class OneQuietNight(PlayEvent):
    verb = "one-quiet-night"
    event = Event.ONE_QUIET_NIGHT


@dataclass(frozen=True)
class ResilientPopulation(PlayEvent):
    verb = "resilient-population"
    event = Event.RESILIENT_POPULATION
    city: City


class Forecast(PlayEvent):
    """Plays the card. ForecastSeen may follow; Arrange must."""

    verb = "forecast"
    event = Event.FORECAST


@dataclass(frozen=True)
class Arrange:
    """The Forecast's six cards in their new order, top first."""

    verb: ClassVar[str] = "arrange"
    order: tuple[City, ...]


@dataclass(frozen=True)
class Draw:
    """The two player cards, which end the actions. No cards: the deck has run out."""

    cards: tuple[DrawnCard, ...]


@dataclass(frozen=True)
class EpidemicCard:
    """The bottom infection card: Increase and Infect, but not yet Intensify."""

    city: City


@dataclass(frozen=True)
class Infect:
    """Infection cards in the order flipped, at set-up or in one Infect step."""

    cities: tuple[City, ...]


@dataclass(frozen=True)
class ForecastSeen:
    """The six cards that a Forecast turned up."""

    cities: tuple[City, ...]


Action = PawnMove | OperationsFlight | Build | Treat | ShareKnowledge | Cure | Store
Move = Action | Discard | PlayEvent | Arrange
Outcome = Draw | EpidemicCard | Infect | ForecastSeen

# Every kind of move that has a verb, so that a new one needs no further listing.
MOVES: tuple[type[Move], ...] = tuple(
    kind for base in get_args(Move) for kind in base.__subclasses__() or [base]
)
