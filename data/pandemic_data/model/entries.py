"""The entries of a log that are neither moves nor outcomes: the set-up, and the table's corrections."""

from dataclasses import dataclass
from enum import StrEnum

from pandemic_data.model.board import ACTIONS_PER_TURN, Card, City, Color, Edition, Event, HandCard, Role
from pandemic_data.model.moves import Move, Outcome


@dataclass(frozen=True)
class New:
    epidemics: int
    events: bool = True
    edition: Edition = Edition.SECOND
    in_progress: bool = False  # hands may be any size, and Resume ends the set-up
    players: int | None = None  # needed when the first hand does not tell


@dataclass(frozen=True)
class AddPlayer:
    role: Role
    hand: tuple[HandCard, ...]


@dataclass(frozen=True)
class First:
    player: int


@dataclass(frozen=True)
class Resume:
    """Ends the set-up of a game in progress, at the start of this player's turn. Corrections do the rest."""

    player: int
    cards_left: int
    epidemics_drawn: int


@dataclass(frozen=True)
class NameSeat:
    """A player's own name, at any time once seated. An empty one goes back to the role."""

    player: int
    name: str


@dataclass(frozen=True)
class Pass:
    """Gives up the actions that are left. Optional, since a draw does the same."""


@dataclass(frozen=True)
class SetCubes:
    city: City
    color: Color
    count: int


@dataclass(frozen=True)
class SetPawn:
    player: int
    city: City


@dataclass(frozen=True)
class SetStations:
    cities: tuple[City, ...]


@dataclass(frozen=True)
class SetHand:
    player: int
    cards: tuple[HandCard, ...]


@dataclass(frozen=True)
class SetStored:
    card: Event | None


@dataclass(frozen=True)
class SetCured:
    colors: tuple[Color, ...]


@dataclass(frozen=True)
class SetOutbreaks:
    count: int


@dataclass(frozen=True)
class SetTurn:
    """Puts the game in this player's actions, whatever step it was in, even after it has ended."""

    player: int
    actions_left: int = ACTIONS_PER_TURN


@dataclass(frozen=True)
class SetCardsLeft:
    count: int


@dataclass(frozen=True)
class SetEpidemicsDrawn:
    count: int


@dataclass(frozen=True)
class SetStartingHand:
    """How many cards each player was dealt, which says how the piles of a joined game were cut."""

    count: int


@dataclass(frozen=True)
class SetPlayerDiscard:
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class SetInfectionDiscard:
    cities: tuple[City, ...]


@dataclass(frozen=True)
class SetInfectionDeck:
    """The top layers, top first. The rest of the deck is one layer beneath them."""

    layers: tuple[tuple[City, ...], ...]
    sure: bool = True  # false leaves them a guess


@dataclass(frozen=True)
class SetInfectionRemoved:
    """The infection cards that have left the game, as by Resilient Population."""

    cities: tuple[City, ...]


@dataclass(frozen=True)
class SetEventsRemoved:
    """The events that have left the game. Any that had, and are not named, go to the discards."""

    events: tuple[Event, ...]


@dataclass(frozen=True)
class SetQuietNight:
    due: bool


@dataclass(frozen=True)
class Gap:
    """Turns that nobody typed, the one under way included. Corrections say what they changed."""

    turns: int
    cards_left: int
    epidemics_drawn: int


class Skippable(StrEnum):
    DRAW = "draw"
    EPIDEMIC = "epidemic"  # its bottom card; Increase and Intensify still happen
    INTENSIFY = "intensify"
    INFECT = "infect"  # what is left of the step


@dataclass(frozen=True)
class Skip:
    step: Skippable


@dataclass(frozen=True)
class Forced:
    """A move or card that happened at the table although the rules forbid it."""

    entry: Move | Outcome


Setup = New | AddPlayer | First | Resume
Correction = (
    NameSeat
    | SetCubes
    | SetPawn
    | SetStations
    | SetHand
    | SetStored
    | SetCured
    | SetOutbreaks
    | SetTurn
    | SetCardsLeft
    | SetEpidemicsDrawn
    | SetStartingHand
    | SetPlayerDiscard
    | SetInfectionDiscard
    | SetInfectionDeck
    | SetInfectionRemoved
    | SetEventsRemoved
    | SetQuietNight
    | Gap
    | Skip
)
Entry = Setup | Move | Outcome | Pass | Correction | Forced
