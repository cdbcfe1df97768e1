"""A position: everything the table can know, and nothing that it cannot."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    CITIES,
    CITY_INDEX,
    COLOR_INDEX,
    COLORS,
    CUBES_PER_COLOR,
    HAND_LIMIT,
    NEIGHBORS,
    Card,
    City,
    Color,
    Edition,
    Event,
    HandCard,
    Role,
    Unknown,
    name_of,
)
from pandemic_data.model.ruleset import Ruleset


class Phase(StrEnum):
    SETUP = "setup"
    ACTIONS = "actions"
    EPIDEMIC_CARD = "epidemic-card"  # the bottom infection card is awaited
    EPIDEMIC = "epidemic"  # between Infect and Intensify
    INFECT = "infect"  # the hand limit, then each infection card
    FORECAST = "forecast"  # the card is played and the order is awaited
    OVER = "over"


class Result(StrEnum):
    WON = "won"
    OUTBREAKS = "outbreaks"
    CUBES = "cubes"
    CARDS = "cards"


class Doubt(StrEnum):
    """Why the odds of a position are an estimate."""

    MERGED_PILES = "merged-piles"  # the player deck was not cut as the rules say
    GUESSED_PILES = "guessed-piles"  # a joined game, whose starting hand was not told
    GUESSED_LAYERS = "guessed-layers"  # of the infection deck


@dataclass(frozen=True, slots=True)
class Cubes:
    """The cubes on the map: `cubes[city, color]`. `counts` has a byte for each city, colour after colour."""

    counts: bytes = bytes(len(COLORS) * len(CITIES))

    def __getitem__(self, key: tuple[City, Color]) -> int:
        return self.counts[COLOR_INDEX[key[1]] * len(CITIES) + CITY_INDEX[key[0]]]

    def __repr__(self) -> str:
        return "Cubes(" + ", ".join(f"{city} {n} {color}" for city, color, n in self.items()) + ")"

    def of(self, color: Color) -> bytes:
        """One colour's count in each city, in the order of CITIES."""
        start = COLOR_INDEX[color] * len(CITIES)
        return self.counts[start : start + len(CITIES)]

    def total(self, color: Color) -> int:
        return sum(self.of(color))

    def at(self, city: City) -> dict[Color, int]:
        return {color: n for color in COLORS if (n := self[city, color])}

    def items(self) -> Iterator[tuple[City, Color, int]]:
        for i, n in enumerate(self.counts):
            if n:
                yield CITIES[i % len(CITIES)], COLORS[i // len(CITIES)], n

    def updated(self, changes: Mapping[tuple[City, Color], int]) -> "Cubes":
        counts = bytearray(self.counts)
        for (city, color), n in changes.items():
            counts[COLOR_INDEX[color] * len(CITIES) + CITY_INDEX[city]] = n
        return Cubes(bytes(counts))


@dataclass(frozen=True, slots=True)
class Player:
    role: Role
    city: City = City.ATLANTA
    hand: tuple[HandCard, ...] = ()  # kept in alphabetical order
    stored: Event | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "hand", tuple(sorted(self.hand)))


@dataclass(frozen=True, slots=True)
class Pile:
    """A run of the player deck. `size` counts its epidemics, of which only merged piles have several."""

    size: int
    epidemics: int


@dataclass(frozen=True, kw_only=True)
class Position:
    phase: Phase = Phase.SETUP
    result: Result | None = None
    ruleset: Ruleset = field(default_factory=Ruleset)
    players: tuple[Player, ...] = ()
    turn: int = 0
    turn_number: int = 1
    first_named: bool = False  # in set-up only: `turn` was chosen by the table
    actions_left: int = ACTIONS_PER_TURN
    operations_flight_used: bool = False
    cubes: Cubes = Cubes()
    stations: frozenset[City] = frozenset({City.ATLANTA})
    cured: frozenset[Color] = frozenset()
    outbreaks: int = 0
    epidemics_drawn: int = 0  # those whose Increase is done
    epidemics_pending: int = 0  # drawn, but their bottom card is still to come
    player_deck: frozenset[Card] = frozenset()  # every unseen card, those behind Unknown cards too
    piles: tuple[Pile, ...] = ()  # top first
    piles_known: bool = True  # false when the piles were merged, or worked out from a guess at the deal
    miscut: bool = False  # a forced draw has shown that the deck was not cut as the rules say
    player_discard: frozenset[Card] = frozenset()
    infection_deck: tuple[frozenset[City], ...] = ()  # layers, top first, each in unknown order
    infection_discard: frozenset[City] = frozenset()
    layers_known: bool = True  # false once the layers are a guess, as in a game joined in progress
    infections_done: int = 0
    infections_left: int = 0
    quiet_night: bool = False  # the next Infect step to begin is skipped
    forecast: frozenset[City] = frozenset()  # in the forecast phase, the six cards once seen
    # What the table calls things. No rule reads these two.
    seat_names: Mapping[int, str] = field(default_factory=dict, hash=False)
    local_names: Mapping[StrEnum, str] = field(default_factory=dict, hash=False, repr=False)

    @property
    def edition(self) -> Edition:
        return self.ruleset.edition

    @property
    def events(self) -> bool:
        """Whether event cards were shuffled in."""
        return bool(self.ruleset.events)

    @property
    def epidemics(self) -> int:
        return self.ruleset.epidemics

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """Every cause that makes the odds an estimate. With none, they are exact."""
        found = []
        most = max((pile.epidemics for pile in self.piles), default=0)
        if most and not self.piles_known and self.ruleset.hand is None and not self.miscut:
            found.append(Doubt.GUESSED_PILES)
        elif most > 1 or (most and not self.piles_known):
            found.append(Doubt.MERGED_PILES)
        if not self.layers_known:
            found.append(Doubt.GUESSED_LAYERS)
        return tuple(found)

    @property
    def current(self) -> Player:
        return self.players[self.turn]

    @property
    def infection_rate(self) -> int:
        return self.ruleset.rates[self.epidemics_drawn]

    @property
    def cards_left(self) -> int:
        """The height of the player deck, epidemics included."""
        return sum(pile.size for pile in self.piles)

    @property
    def unknown_cards(self) -> int:
        """How many cards in hands the table was not shown."""
        return sum(isinstance(card, Unknown) for player in self.players for card in player.hand)

    @property
    def unknown_discards(self) -> int:
        """How many unseen cards are neither in the deck nor in a hand: discards that nobody entered."""
        if self.phase is Phase.SETUP:
            return 0
        in_deck = sum(pile.size - pile.epidemics for pile in self.piles)
        return len(self.player_deck) - in_deck - self.unknown_cards

    @property
    def held_events(self) -> frozenset[Event]:
        """The events known to be in a hand or stored."""
        cards = (card for player in self.players for card in (*player.hand, player.stored))
        return frozenset(card for card in cards if isinstance(card, Event))

    @property
    def over_limit(self) -> tuple[int, ...]:
        """The seats of the players who must discard."""
        return tuple(i for i, player in enumerate(self.players) if len(player.hand) > HAND_LIMIT)

    @property
    def joining(self) -> bool:
        """This is the set-up of a game already in progress."""
        return self.phase is Phase.SETUP and not self.layers_known

    @property
    def between_epidemics(self) -> bool:
        """The first of two epidemics is finished (it set the flips to come), so events may be played."""
        return self.phase is Phase.EPIDEMIC_CARD and self.infections_left > 0

    @property
    def interrupted_phase(self) -> Phase:
        """The phase that goes on once a Forecast is arranged."""
        if self.epidemics_pending:
            return Phase.EPIDEMIC_CARD
        return Phase.INFECT if self.infections_left else Phase.ACTIONS

    def seat(self, role: Role) -> int | None:
        return next((i for i, player in enumerate(self.players) if player.role is role), None)

    def holder(self, card: Card) -> int | None:
        """The seat of the player known to hold or store this card."""
        return next((i for i, p in enumerate(self.players) if card in p.hand or card is p.stored), None)

    def supply(self, color: Color) -> int:
        return CUBES_PER_COLOR - self.cubes.total(color)

    def eradicated(self, color: Color) -> bool:
        return color in self.cured and not self.cubes.total(color)

    def shielded(self, color: Color) -> frozenset[City]:
        """The cities that the Quarantine Specialist and the Medic keep free of new cubes of this colour."""
        cities: set[City] = set()
        for player in self.players:
            if player.role is Role.QUARANTINE_SPECIALIST:
                cities.update((player.city, *NEIGHBORS[player.city]))
            elif player.role is Role.MEDIC and color in self.cured:
                cities.add(player.city)
        return frozenset(cities)

    def name(self, thing: StrEnum) -> str:
        """A city, card, role or colour in its standard spelling, which files and JSON use."""
        return name_of(thing, self.edition)


def cure_size(role: Role) -> int:
    return 4 if role is Role.SCIENTIST else 5
