"""What is in the box and how it is dealt: the edition, the difficulty and the house rules."""

from dataclasses import dataclass

from pandemic_data.model.board import CITIES, HAND_LIMIT, INFECTION_RATES, Card, Edition, Event, Role

# What house rules may choose. The rulebook's own ranges are PLAYER_COUNTS and EPIDEMIC_COUNTS.
HOUSE_PLAYERS = range(1, 6)
HOUSE_EPIDEMICS = range(3, 8)
HOUSE_HANDS = range(HAND_LIMIT + 1)
MAX_PLAYERS = HOUSE_PLAYERS[-1]
MAX_EPIDEMICS = HOUSE_EPIDEMICS[-1]

# The boxes are listed out, so that a new member of Event or Role changes no game that was dealt without it.
BASE_EVENTS = frozenset(
    {Event.AIRLIFT, Event.FORECAST, Event.GOVERNMENT_GRANT, Event.ONE_QUIET_NIGHT, Event.RESILIENT_POPULATION}
)
_FIRST_ROLES = (Role.MEDIC, Role.SCIENTIST, Role.RESEARCHER, Role.DISPATCHER, Role.OPERATIONS_EXPERT)
ROLES_OF = {
    Edition.FIRST: _FIRST_ROLES,
    Edition.SECOND: (*_FIRST_ROLES, Role.QUARANTINE_SPECIALIST, Role.CONTINGENCY_PLANNER),
}


def usual_hand(players: int) -> int:
    """The cards dealt to each player when no house rule says otherwise."""
    return max(2, 6 - players)


@dataclass(frozen=True, kw_only=True)
class Ruleset:
    epidemics: int = 4
    players: int | None = None  # None until the set-up has told
    hand: int | None = None  # dealt to each; None until told, which in a joined game may be never
    edition: Edition = Edition.SECOND
    events: frozenset[Event] = BASE_EVENTS  # those shuffled into the player deck
    rates: tuple[int, ...] = INFECTION_RATES  # by the number of epidemics drawn

    @property
    def roles(self) -> tuple[Role, ...]:
        return ROLES_OF[self.edition]

    @property
    def cards(self) -> frozenset[Card]:
        """The player cards, epidemics aside."""
        return frozenset((*CITIES, *self.events))

    @property
    def dealt(self) -> int:
        """How many cards the starting hands took. A hand that was not told is taken to be the usual one."""
        players = self.players or 0
        return players * (usual_hand(players) if self.hand is None else self.hand)

    @property
    def deck_size(self) -> int:
        """The height of the player deck before the first draw, epidemics included."""
        return len(CITIES) + len(self.events) - self.dealt + self.epidemics
