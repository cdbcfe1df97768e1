"""The rules of the game in brief, and those that this table plays by."""

from collections.abc import Iterator

from pandemic_advisor.wording.names import name, seat_and_role
from pandemic_advisor.wording.styled import BOLD, Rows, Shown, Text, keyed
from pandemic_advisor.wording.text import counted
from pandemic_data.model.board import EPIDEMIC_COUNTS, PLAYER_COUNTS, Edition, Event, Role
from pandemic_data.model.position import Phase, Position
from pandemic_data.model.ruleset import Ruleset, usual_hand

_IN_BRIEF = {
    "Win": "Together, by curing all four colours. A cure takes five cards of its colour, at a station.",
    "Lose": "At the eighth outbreak, or when a colour's cubes or the player cards run out.",
    "A turn": "Four actions (move, treat, build, share a card, cure), draw two cards, then flip "
    "infection cards. A hand holds seven.",
    "Sharing": "Two pawns in one city may pass that city's card.",
    "Outbreak": "A fourth cube of a colour goes to every linked city instead.",
    "Epidemic": "The bottom infection card gets three cubes, and the discards go back on top.",
}
_ROLES = {
    Role.CONTINGENCY_PLANNER: "May take back a discarded event, and play it once more.",
    Role.DISPATCHER: "May move any pawn, and send one to another's city.",
    Role.MEDIC: "Treats all cubes of a colour at once, and clears cured colours by being there.",
    Role.OPERATIONS_EXPERT: "Builds without a card.",
    Role.QUARANTINE_SPECIALIST: "Keeps new cubes out of this city and those linked to it.",
    Role.RESEARCHER: "May hand over any city card, wherever the two meet.",
    Role.SCIENTIST: "Cures with four cards.",
}
_OPERATIONS_FLIGHT = " Once a turn, may fly from a station anywhere, for any city card."
_EVENTS = {
    Event.AIRLIFT: "Takes any pawn anywhere.",
    Event.FORECAST: "Lets you order the top six infection cards.",
    Event.GOVERNMENT_GRANT: "Builds a station anywhere.",
    Event.ONE_QUIET_NIGHT: "Skips the next flipping of infection cards.",
    Event.RESILIENT_POPULATION: "Removes one infection discard for good.",
}


def house_rules(ruleset: Ruleset) -> list[str]:
    """Where the table departs from the rulebook."""
    players, hand = ruleset.players, ruleset.hand
    return [
        *[counted(ruleset.epidemics, "epidemic")] * (ruleset.epidemics not in EPIDEMIC_COUNTS),
        *[counted(players or 0, "player")] * (players not in (None, *PLAYER_COUNTS)),
        *[f"hands of {hand}"] * (players is not None and hand not in (None, usual_hand(players))),
        *["no events"] * (not ruleset.events),
    ]


def how_to_play(position: Position) -> Iterator[Shown]:
    ruleset = position.ruleset
    rows = dict(_IN_BRIEF)
    for seat, player in enumerate(position.players):
        flies = player.role is Role.OPERATIONS_EXPERT and ruleset.edition is not Edition.FIRST
        rows[seat_and_role(position, seat)] = _ROLES[player.role] + _OPERATIONS_FLIGHT * flies
    rows |= {name(event, position): _EVENTS[event] for event in sorted(position.held_events)}
    if position.infection_deck:
        house = ", ".join(house_rules(ruleset))
        edition = ", 2008 edition" * (ruleset.edition is Edition.FIRST)
        rows["This game"] = f"{ruleset.epidemics} epidemics{edition}. " + (
            f"House rules: {house}." if house else ""
        )
    yield Rows([(Text(label, BOLD), words) for label, words in rows.items()])
    if position.phase is Phase.SETUP:
        yield keyed(
            "For a house rule, say so now: `7 epidemics`, `5 players`, `3 cards each` or `no events`."
        )
