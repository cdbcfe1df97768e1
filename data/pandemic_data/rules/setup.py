"""Setting up a new game, or the table of one in progress."""

from dataclasses import replace
from enum import StrEnum

from pandemic_data.errors import IllegalError
from pandemic_data.model import decks
from pandemic_data.model import entries as e
from pandemic_data.model import happenings as h
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    COLOR_OF,
    PLAYER_COUNTS,
    POPULATION,
    SETUP_CUBES,
    City,
)
from pandemic_data.model.moves import Infect
from pandemic_data.model.position import Phase, Player, Position
from pandemic_data.model.ruleset import (
    BASE_EVENTS,
    HOUSE_EPIDEMICS,
    HOUSE_HANDS,
    HOUSE_PLAYERS,
    MAX_PLAYERS,
    Ruleset,
    usual_hand,
)
from pandemic_data.rules.corrections import recut
from pandemic_data.rules.draft import Draft
from pandemic_data.rules.outcomes import deal, flip


class Need(StrEnum):
    NEW = "new"
    PLAYER = "player"
    INFECT = "infect"
    FIRST = "first"
    RESUME = "resume"  # or one more player


PLAYERS_BY_HAND = {usual_hand(players): players for players in PLAYER_COUNTS}


def players_expected(position: Position) -> int | None:
    """How many are playing, as `new` or the size of the first hand has told."""
    return position.ruleset.players


def first_players(position: Position) -> tuple[int, ...]:
    """The seats that may start: several if the largest cities tie or a card is hidden."""
    seats = range(len(position.players))
    if position.unknown_cards:
        return tuple(seats)
    largest = [
        max((POPULATION[card] for card in player.hand if isinstance(card, City)), default=0)
        for player in position.players
    ]
    return tuple(seat for seat in seats if largest[seat] == max(largest))


def need(position: Position) -> Need | None:
    """What the set-up asks for next."""
    if position.phase is not Phase.SETUP:
        return None
    if not position.infection_deck:
        return Need.NEW
    if position.joining:
        least = position.ruleset.players or min(PLAYER_COUNTS)
        return Need.PLAYER if len(position.players) < least else Need.RESUME
    if len(position.players) != players_expected(position):
        return Need.PLAYER
    return Need.INFECT if position.infections_left else Need.FIRST


def play(draft: Draft, entry: e.Setup | Infect) -> None:
    position = draft.position
    if isinstance(entry, e.New):
        return _new(draft, entry)
    if need(position) is Need.NEW:
        raise IllegalError("A game starts with `new` and the number of epidemics, as in `new 5`.")
    match entry:
        case e.AddPlayer():
            _add_player(draft, entry)
        case e.First():
            _first(draft, entry.player)
        case e.Resume():
            _resume(draft, entry)
        case Infect():
            _infect(draft, entry)
    if need(position) is Need.FIRST:
        seats = (position.turn,) if position.first_named else first_players(position)
        if len(seats) == 1:
            draft.set(piles=decks.starting_piles(position.ruleset), first_named=False)
            draft.begin_turn(seats[0], 1)


def _new(draft: Draft, entry: e.New) -> None:
    if need(draft.position) is not Need.NEW:
        raise IllegalError("This game has already begun, and a log holds one game.")
    if entry.epidemics not in HOUSE_EPIDEMICS:
        raise IllegalError(
            f"A game has 4, 5 or 6 epidemics, or 3 or 7 as a house rule, not {entry.epidemics}."
        )
    if entry.players not in (None, *HOUSE_PLAYERS):
        raise IllegalError(f"A game has 1 to {MAX_PLAYERS} players, not {entry.players}.")
    events = BASE_EVENTS if entry.events else frozenset()
    ruleset = Ruleset(epidemics=entry.epidemics, players=entry.players, edition=entry.edition, events=events)
    draft.set(
        ruleset=ruleset,
        player_deck=ruleset.cards,
        infection_deck=(decks.ALL_CITIES,),
        infections_left=0 if entry.in_progress else len(SETUP_CUBES),
        layers_known=not entry.in_progress,
    )


def _add_player(draft: Draft, entry: e.AddPlayer) -> None:
    position, role, size = draft.position, draft.name(entry.role), len(entry.hand)
    seat, ruleset = len(position.players), position.ruleset
    if position.phase is not Phase.SETUP or seat == (ruleset.players or MAX_PLAYERS):
        raise IllegalError(f"All {seat} players are seated.")
    if entry.role not in ruleset.roles:
        raise IllegalError(f"The first edition has no {role}.")
    if position.seat(entry.role) is not None:
        raise IllegalError(f"There is already a player with the role of {role}.")
    if ruleset.hand not in (None, size):
        raise IllegalError(f"The first player has {ruleset.hand} cards, and this one {size}.")
    if not position.joining:
        players = ruleset.players or PLAYERS_BY_HAND.get(size)
        if players is None:
            raise IllegalError(
                f"Two players start with 4 cards each, three with 3 and four with 2, not {size}."
            )
        if size not in HOUSE_HANDS:
            raise IllegalError(f"A starting hand has at most {HOUSE_HANDS[-1]} cards, not {size}.")
        draft.set(ruleset=replace(ruleset, players=players, hand=size))
    draft.set(players=(*position.players, Player(entry.role)))
    for card in entry.hand:
        deal(draft, seat, card)


def _first(draft: Draft, seat: int) -> None:
    position = draft.position
    draft.player(seat)
    if position.joining:
        raise IllegalError("In a game in progress, `resume` says whose turn it is.")
    if position.phase is Phase.SETUP:
        draft.set(turn=seat, first_named=True)
    elif (position.phase, position.turn_number, position.actions_left) == (
        Phase.ACTIONS,
        1,
        ACTIONS_PER_TURN,
    ):
        draft.begin_turn(seat, 1)
    else:
        raise IllegalError("The game has begun: use `set turn` to say whose turn it is.")


def _resume(draft: Draft, entry: e.Resume) -> None:
    position = draft.position
    if not position.joining:
        raise IllegalError("`resume` ends the set-up of a game begun with `new ... in-progress`.")
    if need(position) is Need.PLAYER:
        raise IllegalError("A game has at least two players.")
    draft.player(entry.player)
    draft.set(ruleset=replace(position.ruleset, players=len(position.players)))
    recut(draft, entry.cards_left, entry.epidemics_drawn)
    drawn = max(0, position.ruleset.deck_size - entry.cards_left)
    draft.begin_turn(entry.player, drawn // 2 + 1)


def _infect(draft: Draft, entry: Infect) -> None:
    position = draft.position
    if position.joining:
        raise IllegalError("In a game in progress, enter `resume`, and then the cubes with `set cubes`.")
    if not 0 < len(entry.cities) <= position.infections_left:
        raise IllegalError(
            f"The set-up flips {len(SETUP_CUBES)} infection cards, "
            f"and this line makes {position.infections_done + len(entry.cities)}."
        )
    for city in entry.cities:
        count = SETUP_CUBES[position.infections_done]
        flip(draft, city)
        draft.set_cubes(city, COLOR_OF[city], count)
        draft.set(infections_done=position.infections_done + 1, infections_left=position.infections_left - 1)
        draft.happenings.append(h.CubesPlaced(city, COLOR_OF[city], count, count))
