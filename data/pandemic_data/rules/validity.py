"""What makes a position one that no table could show."""

from collections import Counter
from collections.abc import Iterator

from pandemic_data.model import decks
from pandemic_data.model.board import (
    COLORS,
    CUBES_PER_COLOR,
    MAX_OUTBREAKS,
    MAX_STATIONS,
    SETUP_CUBES,
    Card,
    City,
    Role,
    Unknown,
)
from pandemic_data.model.position import Phase, Position
from pandemic_data.model.ruleset import MAX_PLAYERS

MAX_SEAT_NAME = 20
_MOST_SHOWN = 8
_JOINERS = "\u200c\u200d"  # not printable to Python, but part of Persian and Indic names, and of emoji


def is_seat_name(text: str) -> bool:
    """Whether a log can hold this name and a terminal can show it."""
    shown = all(char.isprintable() or char in _JOINERS for char in text)
    return shown and 0 < len(text) <= MAX_SEAT_NAME and "#" not in text and text == " ".join(text.split())


def faults(position: Position) -> list[str]:
    """The first few things wrong with a position, each as a clause. Single numbers are taken as in range."""
    if len(position.players) > MAX_PLAYERS:
        return [f"there are {len(position.players)} players"]
    return [*_pieces(position), *_cards(position), *_phase(position)][:_MOST_SHOWN]


def _pieces(position: Position) -> Iterator[str]:
    roles = [player.role for player in position.players]
    if not roles and position.phase is not Phase.SETUP:
        yield "there are no players"
    if len(set(roles)) < len(roles):
        yield "two players have the same role"
    for player in position.players:
        if player.role not in position.ruleset.roles:
            yield f"the first edition has no {position.name(player.role)}"
        if player.stored and player.role is not Role.CONTINGENCY_PLANNER:
            yield f"the {position.name(player.role)} stores an event"
    if not all(map(is_seat_name, position.seat_names.values())):
        yield "a player's 'name' is too long, or cannot be shown"
    for color in COLORS:
        if position.supply(color) < 0:
            yield f"more than {CUBES_PER_COLOR} {color} cubes are on the map"
    if not 1 <= len(position.stations) <= MAX_STATIONS:
        yield f"there are {len(position.stations)} research stations"


def _cards(position: Position) -> Iterator[str]:
    cards: list[Card] = [*position.player_deck, *position.player_discard]
    for player in position.players:
        cards += [card for card in (*player.hand, player.stored) if card and not isinstance(card, Unknown)]
    infections: list[City] = [*position.infection_discard]
    for layer in position.infection_deck:
        infections += layer
    for kind, places in (("player", cards), ("infection", infections)):
        if len(set(places)) < len(places):
            for card in sorted(card for card, count in Counter(places).items() if count > 1):
                yield f"the {kind} card {position.name(card)} is in two places"
    if not position.ruleset.cards.issuperset(cards):
        yield "a game without events has an event card"
    if position.unknown_cards:
        for color, spare in decks.spare_unseen(position).items():
            if spare < 0:
                yield f"the hands hide more {color} cards than 'player_deck' has"
    if position.unknown_discards < 0:
        yield "'player_deck' has too few cards for the piles"
    if len(position.piles) > position.epidemics:
        yield f"there are {len(position.piles)} piles for {position.epidemics} epidemics"
    in_piles = sum(pile.epidemics for pile in position.piles)
    total = in_piles + position.epidemics_drawn + position.epidemics_pending
    if total != position.epidemics and position.phase is not Phase.SETUP:
        yield f"the epidemics drawn, pending and in the piles come to {total}, not {position.epidemics}"


def _phase(position: Position) -> Iterator[str]:
    phase, flips = position.phase, position.infections_done + position.infections_left
    if (phase is Phase.OVER) != (position.result is not None):
        yield "'result' and the phase 'over' go together"
    if phase is Phase.OVER:
        return
    if position.outbreaks >= MAX_OUTBREAKS or len(position.cured) == len(COLORS):
        yield "the game has ended, but the phase is not 'over'"
    if phase is Phase.SETUP:
        if flips not in (0, len(SETUP_CUBES)):
            yield f"the set-up flips {flips} infection cards"
        return
    if position.infections_left > max(position.ruleset.rates):
        yield f"{position.infections_left} infection cards are still to come"
    if (
        phase in (Phase.ACTIONS, Phase.INFECT, Phase.EPIDEMIC_CARD)
        and phase is not position.interrupted_phase
    ):
        yield f"the phase '{phase}' does not fit 'epidemics_pending' and 'infections_left'"
    elif phase is Phase.EPIDEMIC and not position.infections_left:
        yield "no infection card is to follow the epidemic"
    elif position.interrupted_phase is Phase.ACTIONS and position.infections_done:
        yield "infection cards are counted during the actions"
    if position.forecast:
        sure, possible = decks.forecast_range(position)
        if phase is not Phase.FORECAST:
            yield "'forecast' is given outside the forecast phase"
        elif len(position.forecast) != decks.forecast_size(position) or not (
            sure <= position.forecast <= possible
        ):
            yield "'forecast' is not the top six infection cards"
